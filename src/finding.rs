//! Findings, and the registry of their ids that `explain`, `--allow` and the reference page share.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::manifest::Location;
use crate::object::path::Path;
use crate::operator::schema::likely;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub id: FindingId,
    pub severity: Severity,
    pub message: String,
    pub remedy: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Path>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Excused by `--allow` or the policy file: shown, but not gated.
    pub allowed: bool,
    #[serde(rename = "allowedBecause", skip_serializing_if = "Option::is_none")]
    pub allowed_because: Option<String>,
}

impl Finding {
    /// A finding of its id's usual severity.
    pub fn new(id: FindingId, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            id,
            severity: id.severity(),
            message: message.into(),
            remedy: remedy.into(),
            path: None,
            location: None,
            allowed: false,
            allowed_because: None,
        }
    }

    pub fn at(self, path: Path) -> Self {
        Self { path: Some(path), ..self }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// What was there before, and neither worsens with this change nor stands in its way, is only `info`.
    pub fn info_unless(self, concerns_this_change: bool) -> Self {
        if concerns_this_change { self } else { self.with_severity(Severity::Info) }
    }
}

macro_rules! registry {
    ($($variant:ident $name:literal $severity:ident $meaning:literal $remedy:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(into = "&str", try_from = "String")]
        pub enum FindingId { $($variant),* }

        impl FindingId {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// The usual severity.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity),* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning),* }
            }

            /// What usually helps; each finding carries a remedy for its own case.
            pub fn advice(self) -> &'static str {
                match self { $(Self::$variant => $remedy),* }
            }
        }
    };
}

registry! {
    BelowReplicationFactor "below-replication-factor" Warning
        "A scale-down leaves fewer nodes than a keyspace has replicas, at the end or on the way; ScyllaDB's own keyspaces count too. The decommission may fail, or else the data is left with fewer copies than quorum is counted from."
        "Lower the keyspace's replication factor first, or keep the nodes.";
    ClaimTerminating "claim-terminating" Error
        "A node's volume claim has been deleted, and lasts only as long as its pod. The next restart wipes that node, and it starts as a new member. No override opens the gate. It is a warning for a change that moves no node."
        "Set the volume's reclaim policy to Retain at once. Then bind it to a new claim, or replace the node.";
    CleanupJobs "cleanup-jobs" Info
        "After nodes join or leave, the operator runs a cleanup Job for the others, and reports Progressing until those end."
        "Allow time for them.";
    ClientSideApply "client-side-apply" Warning
        "Pods inherit the ScyllaCluster's metadata, so kubectl's last-applied annotation or a chart's version label turns any edit into a restart of every pod."
        "Set spec.podMetadata.annotations (or labels) to a fixed, non-empty map, or always apply server-side. Once the object has the annotation, that takes a --field-manager other than kubectl.";
    ClusterRemoved "cluster-removed" Error
        "A ScyllaCluster is no longer in the input. A tool that prunes deletes it, with all of its pods."
        "Put it back, or allow the finding for that cluster.";
    ConfigNotApplied "config-not-applied" Warning
        "A rack's ConfigMap is missing, has no key scylla.yaml, or changes while nothing restarts. Nodes read it only when they start, and start without it if it is not there. It is an error where they cannot start: scylla.yaml is no valid YAML, or a ConfigMap that a volume mounts is missing."
        "Store the settings under scylla.yaml, and change spec.forceRedeploymentReason with them.";
    ConnectionsCut "connections-cut" Error
        "The pods run, but nodes cannot reach one another, or clients cannot reach them: through a Service's traffic policy, a NetworkPolicy, or Alternator's authorization. It is a warning where that depends on what is not at hand."
        "The finding names the setting.";
    CpuReshard "cpu-reshard" Warning
        "The number of shards changes, so each node reshards its data before it serves, which can outlast the startup probe. With fewer shards, a node that holds tablets refuses to start; that is an error where a keyspace is known to use tablets."
        "Use `apply --safe`, and allow for slow starts. To shrink nodes that hold tablets, move to a new rack.";
    CrdsBehind "crds-behind" Warning
        "The ScyllaCluster CRD is older than the operator. Helm never upgrades CRDs."
        "Apply the CRDs of each release with `kubectl apply --server-side`, before its operator.";
    DatabaseUnsettled "database-unsettled" Warning
        "ScyllaDB shows what no pod does: its nodes disagree on the schema, one is joining or leaving, or one is down that is in another datacenter or has no pod. The operator takes no notice, and `apply --safe` waits. It is an error when the change adds or decommissions a node while one is down, which ScyllaDB refuses."
        "Let it settle; `nodetool status` and `nodetool describecluster` show it. Bring back a node that is down, or remove it with `nodetool removenode` if it is gone for good.";
    DecommissionInFlight "decommission-in-flight" Error
        "A node is leaving, and that cannot be undone. Raising `members` now wedges the rack."
        "Wait until its pod, Service and volume claim are gone, then scale up.";
    EvidenceMissing "evidence-missing" Warning
        "Something that could change the verdict was asked for and could not be read: Kubernetes objects, or ScyllaDB's answers. The plan takes it to show nothing amiss. `apply --safe` asks again, and stops no node until it has it."
        "Grant the permission or mend what the message names, and plan again. `--allow evidence-missing` goes on without it.";
    FloatingTag "floating-tag" Warning
        "The operator's image tag can move, so a restart of its pod can be an upgrade that nobody planned. A tag that names a minor is only `info`."
        "Pin the image to a full version or a digest.";
    LeftoverVolume "leftover-volume" Warning
        "A new node would start on the volume claim of an earlier one. ScyllaDB may refuse the data of a node that has left."
        "Delete the claim first, unless its node is still a member.";
    MemoryPerShard "memory-per-shard" Error
        "Outside developer mode, ScyllaDB exits with less than 1 GiB for each shard. There is a shard for each CPU of the limit, and at least 1.5 GiB of the memory limit is held back first."
        "Raise the memory limit or lower the CPU limit. For a test cluster, set spec.developerMode.";
    NoCurrentCluster "no-current-cluster" Warning
        "`--current` has no ScyllaCluster at all, or git does not track the manifest. So it is planned as a creation, which is always safe."
        "Check the path, and pass -R if the manifests are in folders below it. To plan a creation, pass `--current /dev/null`, or add the file to git.";
    NodeIdentity "node-identity" Error
        "A flag or a ConfigMap gives nodes another cluster name, datacenter, rack or snitch than they were first started with. ScyllaDB stores those, and refuses to start with others."
        "Keep the value that the nodes were first started with, even if it overrides the operator's.";
    OperatorConfigStatus "operator-config-status" Warning
        "The ScyllaOperatorConfig is Degraded. It is only `info` when the operator has just not published its status yet: other controllers then wait, and nothing is broken."
        "Correct what the Degraded condition names; for a status that is not published, check that the operator runs.";
    OperatorUpgradePath "operator-upgrade-path" Error
        "The operator upgrade skips a minor, goes backwards, or leads to a release that will not start with this cluster."
        "Upgrade one minor at a time, and let every cluster finish rolling in between.";
    OrphanedNodes "orphaned-nodes" Error
        "Nodes have outlived their ScyllaCluster or their StatefulSet, and the manifest does not fit them. The operator takes them over, and then stops, decommissions or restarts them with no gate. It is a warning where the direct route only restarts them."
        "Write the ScyllaCluster as its nodes run now, and make the change in a second apply.";
    PdbBlocked "pdb-blocked" Warning
        "A PodDisruptionBudget allows no eviction, so node drains hang; or the pods have none, so drains are not limited at all. A budget never slows the operator's rollouts, which delete pods."
        "The finding names the pods or budgets that are in the way.";
    PendingRestart "pending-restart" Info
        "The change takes effect only when a node next starts, and this release does not restart for it."
        "Change spec.forceRedeploymentReason with it, so that it is tried now and not in the next incident.";
    QuorumLoss "quorum-loss" Error
        "During a step, some data has fewer live replicas than the consistency level needs, so reads and writes of it fail. The message says which case it is: unsafe now because of nodes that are down, a topology that can never restart safely, or one that is already without quorum."
        "Bring nodes back or add nodes first, or avoid the restart with `apply --safe`. `--allow quorum-loss` accepts the outage.";
    RackEmptied "rack-emptied" Error
        "A rack has no `members`, which means 0: all of its nodes would be decommissioned."
        "Put `members` back, or write `members: 0` if that is meant.";
    RackHeld "rack-held" Warning
        "A StatefulSet has a partition above 0, which keeps every later change from reaching pods. It is an error when this change is such a one."
        "End the hold with `apply --safe NAME`, or `apply --safe --resume NAME` for a paused apply.";
    RackShift "rack-shift" Warning
        "A rack is removed from ahead of others. A rack's position is a pod label, so those restart; from operator 1.15 the operator can also crash over it."
        "Keep the rack with `members: 0`, or use `apply --safe`.";
    RaftMajorityLoss "raft-majority-loss" Warning
        "During a step, Raft group 0 may have no majority. Schema and topology changes stop; reads and writes go on. It is an error on the safe route, whose gate it shuts."
        "Run three or more nodes.";
    RedundantRollout "redundant-rollout" Warning
        "The operator restarts pods for a change that no running node needs."
        "`apply --safe` adopts the pods without a restart.";
    Rejected "rejected" Error
        "The API server or the operator's webhook refuses the manifest, and nothing changes."
        "The finding names the way that works instead.";
    RemovalIgnored "removal-ignored" Warning
        "From operator 1.15, a setting that is removed stays on the ScyllaDBDatacenter, and so on the pods."
        "Remove the annotation from the ScyllaDBDatacenter as well, under a hold.";
    RepeatedRollout "repeated-rollout" Warning
        "An Alternator change reaches the pod template in two parts, and the first rack may be restarted once for each."
        "`apply --safe` waits for both parts, and restarts each pod once.";
    RestartBudget "restart-budget" Error
        "The route restarts more pods of one cluster than `--max-restarts`, or `maxRestarts` in the policy file, allows."
        "Change one rack at a time, or raise the budget for this change with `--max-restarts`.";
    RfRackInvalid "rf-rack-invalid" Error
        "With `rf_rack_valid_keyspaces`, a keyspace that uses tablets must have one replica or one in each rack, or nodes refuse to start. It is a warning where it is not known whether any uses tablets."
        "Keep as many racks as the keyspace has replicas. Pass --schema to tell which keyspaces use tablets.";
    RolloutInFlight "rollout-in-flight" Warning
        "An earlier change has not reached every pod yet. Its remaining steps are part of this plan."
        "Let it finish first, or take it over with `apply --safe`.";
    RolloutStuck "rollout-stuck" Error
        "The manifest is accepted, but the operator never finishes with it."
        "The finding names the cause and its cure.";
    ScyllaArgsDuplicate "scylla-args-duplicate" Error
        "A flag in `scyllaArgs` is one that the ScyllaDB image passes too, and ScyllaDB exits when it gets a flag twice. Up to operator 1.14 nothing restarts for `scyllaArgs`, so the crash comes at the next restart."
        "Remove the flag, or upgrade to an image that takes it.";
    ScyllaArgsIgnored "scylla-args-ignored" Warning
        "A flag in `scyllaArgs` never reaches ScyllaDB, because the operator sets it too and wins."
        "Remove the flag, and use the field that the operator derives it from.";
    ScyllaArgsMangled "scylla-args-mangled" Warning
        "The operator's sidecar does not split `scyllaArgs` as a shell would: it cuts values at a hyphen, drops stray words and keeps the last of a repeated flag. It is an error where ScyllaDB then cannot start."
        "Write each flag once, as `--name=value` with no blank in the value, or move the setting to scylla.yaml.";
    ScyllaArgsOverride "scylla-args-override" Warning
        "A flag in `scyllaArgs` replaces a setting that the operator depends on. Operators 1.16.3 and 1.17.1 to 1.19.2 let even their own flags be replaced."
        "Remove the flag.";
    SelectorMismatch "selector-mismatch" Error
        "During some steps, or for good, a Service, PodDisruptionBudget or NetworkPolicy does not select the pods that it is meant for. A selector changes at once, and pods get their labels one at a time."
        "Label the pods first, then change the selector, and remove the old label last.";
    SettingUnused "setting-unused" Warning
        "A datacenter, keyspace or cluster that the schema or the policy file names is not among those planned, so the plan rests on an assumption in its place."
        "Correct the name.";
    SharedHost "shared-host" Warning
        "Nodes that hold replicas of the same data run on one Kubernetes node, so losing that host loses quorum."
        "Give the racks a required podAntiAffinity on kubernetes.io/hostname.";
    StaleDecommissionLabel "stale-decommission-label" Error
        "A member's Service carries `scylla/decommissioned` although the node should stay. A scale-down then skips the decommission and deletes the node's volume."
        "Check with `nodetool status` that the node is still a member, then remove the label.";
    StopBudget "stop-budget" Warning
        "`minTerminationGracePeriodSeconds` uses up the 900 seconds that a pod has to stop, so ScyllaDB is killed and not shut down."
        "Keep it well below 900.";
    SupportMatrix "support-matrix" Warning
        "The operator's support matrix does not list this ScyllaDB release. It is a warning only where an operator upgrade ends the support."
        "Upgrade ScyllaDB to a release that both operators list.";
    TemplateEdited "template-edited" Warning
        "Someone has edited a StatefulSet's pod template. The operator leaves that until it next has any reason to write the StatefulSet, such as a new member. Then the edit is lost, and the pods restart."
        "Put the setting in the ScyllaCluster with this change, or make sure that it is no longer needed.";
    UnexpectedTemplate "unexpected-template" Error
        "During `apply --safe`, the operator delivered a pod template other than the predicted one. The run pauses with every rack held."
        "Read the difference. Resume with `--allow unexpected-template` to restart for it, or abort.";
    UnknownField "unknown-field" Error
        "The manifest has a field that this release's CRD lacks. kubectl refuses it; Helm and other lenient clients drop it silently."
        "Correct the spelling or the indentation, or upgrade the operator and its CRDs.";
    UnknownOperator "unknown-operator" Warning
        "The operator is newer than any that this plugin knows, and is planned as the newest known."
        "Upgrade the plugin.";
    UnreadyPod "unready-pod" Error
        "A pod is not Ready, or its node is in maintenance or being replaced. The operator updates no rack until that ends, and then starts by itself. It is a warning on the safe route, which waits."
        "Bring the pod back. If this change is the cure, `apply --safe` can repair that one pod.";
    UnschedulablePod "unschedulable-pod" Error
        "No Kubernetes node could take a pod that this change starts. It is a warning unless the pod's volume ties it to a host, since an autoscaler may add one."
        "Uncordon the host or correct the placement. If the host is lost, replace the ScyllaDB node.";
    UnsupportedKind "unsupported-kind" Error
        "The input has a ScyllaDBDatacenter, a ScyllaDBCluster, an object of Flux or Argo CD that may patch a ScyllaCluster, or a release of the scylla chart that is not known to be unchanged. Those cannot be planned. The command fails unless this is allowed."
        "Review those objects by hand, and pass `--allow unsupported-kind` to plan the rest.";
    UnsupportedOverride "unsupported-override" Warning
        "The ScyllaOperatorConfig pins an image or version that the operator would choose itself. ScyllaDB does not support a cluster that does, and its fixes and compatibility become yours to see to."
        "Remove the field. To pull from a private registry, mirror the operator's own image there and configure the nodes' registry mirror.";
    UpgradeHooks "upgrade-hooks" Info
        "The change is a ScyllaDB upgrade, which the operator runs with its hooks: schema agreement, snapshots and drains. Once the last node has started the new release, the only way back is a restore."
        "Take a backup first, and follow status.upgrade.";
    UpgradePath "upgrade-path" Error
        "ScyllaDB does not support going from the running release to this one. The operator does not check. It is a warning for a patch downgrade, for the rollback of an unfinished upgrade, and for nodes that join in the middle of one."
        "Go through the releases that the finding names, and let each finish on every node.";
    VolumesDeleted "volumes-deleted" Info
        "The operator deletes the volume claim of each node that it decommissions. The volume's reclaim policy decides whether the data goes with it."
        "To keep a volume, set its persistentVolumeReclaimPolicy to Retain first.";
}

#[derive(Debug, thiserror::Error)]
#[error("`{name}` is not a finding id{}", likely.map(|id| format!("; did you mean {id}?")).unwrap_or_default())]
pub struct UnknownFindingId {
    name: String,
    likely: Option<&'static str>,
}

impl FromStr for FindingId {
    type Err = UnknownFindingId;

    fn from_str(name: &str) -> Result<Self, UnknownFindingId> {
        let ids = Self::ALL.iter().copied();
        let unknown = || UnknownFindingId { name: name.to_owned(), likely: likely(name, ids.clone().map(Self::name)) };
        ids.clone().find(|id| id.name() == name).ok_or_else(unknown)
    }
}

impl TryFrom<String> for FindingId {
    type Error = UnknownFindingId;

    fn try_from(name: String) -> Result<Self, UnknownFindingId> {
        name.parse()
    }
}

impl From<FindingId> for &'static str {
    fn from(id: FindingId) -> Self {
        id.name()
    }
}

impl fmt::Display for FindingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
