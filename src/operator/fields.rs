//! Every field of a ScyllaCluster: its type, its default, the release that brought it, and what it needs.

use super::release::{OLDEST, Release, v};
use crate::k8s::path::{Path, Segment};

/// What it takes for a new value to have its effect. Whether a release restarts pods is found by projection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    NewPod,
    /// A new process. Not every release makes one.
    Restart,
    JoiningNode,
    Scaling,
    Nothing,
    /// Set on the operator's objects in place, and on pods by replacing them.
    Inherited,
    Ignored,
    Immutable,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub need: Need,
    pub why: &'static str,
}

/// A Kubernetes type that the spec embeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Embedded {
    NodeAffinity,
    PodAffinity,
    Toleration,
    Volume,
    VolumeMount,
    ResourceClaim,
}

impl Embedded {
    pub fn name(self) -> &'static str {
        match self {
            Self::NodeAffinity => "NodeAffinity",
            Self::PodAffinity => "PodAffinity",
            Self::Toleration => "Toleration",
            Self::Volume => "Volume",
            Self::VolumeMount => "VolumeMount",
            Self::ResourceClaim => "ResourceClaim",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Text,
    Flag,
    Int32,
    Int64,
    TextMap,
    QuantityMap,
    List(&'static Shape),
    Object(&'static [Field]),
    Kubernetes(Embedded),
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub since: Release,
    /// The CRD's default, as JSON, and the release that dropped it.
    default: Option<(&'static str, Option<Release>)>,
    pub required: bool,
    /// A field without a rule follows that of the field above it.
    pub rule: Option<Rule>,
}

pub(super) const fn field(name: &'static str, shape: Shape) -> Field {
    Field { name, shape, since: OLDEST, default: None, required: false, rule: None }
}

impl Field {
    /// From operator 1.`minor`.
    pub(super) const fn since(mut self, minor: u32) -> Self {
        self.since = v(minor, 0);
        self
    }

    const fn or(mut self, json: &'static str) -> Self {
        self.default = Some((json, None));
        self
    }

    const fn or_before(mut self, minor: u32, json: &'static str) -> Self {
        self.default = Some((json, Some(v(minor, 0))));
        self
    }

    const fn required(mut self) -> Self {
        self.required = true;
        self
    }

    pub(super) const fn needs(mut self, need: Need, why: &'static str) -> Self {
        self.rule = Some(Rule { need, why });
        self
    }

    pub fn default_in(&self, release: Release) -> Option<&'static str> {
        let (json, dropped) = self.default?;
        (release >= self.since && dropped.is_none_or(|dropped| release < dropped)).then_some(json)
    }
}

impl Shape {
    /// The named fields of an object, or of a list's items.
    pub fn fields(&self) -> &'static [Field] {
        match self {
            Object(fields) => fields,
            List(item) => item.fields(),
            _ => &[],
        }
    }
}

/// The rule for a path; none for a field that the table lacks.
pub fn rule_for(path: &Path) -> Option<Rule> {
    let mut fields = ROOT;
    let mut rule = None;
    for segment in path.segments() {
        // Below a map or an embedded type, every key follows the same rule.
        if let (Segment::Key(key), false) = (segment, fields.is_empty()) {
            let found = fields.iter().find(|field| field.name == key)?;
            fields = found.shape.fields();
            rule = found.rule.or(rule);
        }
    }
    rule
}

use Need::*;
use Shape::*;

const TEXTS: Shape = List(&Text);

pub const ROOT: &[Field] = &[field("metadata", Object(METADATA)), field("spec", Object(SPEC))];

const METADATA: &[Field] = &[
    field("labels", TextMap)
        .needs(Inherited, "Pods inherit the cluster's labels unless spec.podMetadata.labels is set."),
    field("annotations", TextMap)
        .needs(Inherited, "Pods inherit the cluster's annotations unless spec.podMetadata.annotations is set."),
];

#[rustfmt::skip]
pub const SPEC: &[Field] = &[
    field("version", Text).needs(NewPod, "It is the tag of the ScyllaDB image."),
    field("repository", Text).or(r#""docker.io/scylladb/scylla""#).needs(NewPod, "It is the name of the ScyllaDB image."),
    field("agentVersion", Text).or(r#""latest""#).needs(NewPod, "It is the tag of the Manager agent's image, which runs in the same pod."),
    field("agentRepository", Text).or(r#""docker.io/scylladb/scylla-manager-agent""#)
        .needs(NewPod, "It is the name of the Manager agent's image, which runs in the same pod."),
    field("scyllaArgs", Text).needs(Restart, "ScyllaDB reads its arguments when it starts."),
    field("developerMode", Flag).needs(Restart, "ScyllaDB reads developer mode when it starts."),
    field("cpuset", Flag).needs(Restart, "CPU pinning is set when ScyllaDB starts; from operator 1.15 the field is ignored."),
    field("externalSeeds", TEXTS).needs(JoiningNode, "Only a joining node reads the seeds, but they are part of the pod's command."),
    field("forceRedeploymentReason", Text).needs(NewPod, "It is a pod annotation whose purpose is to force a restart."),
    field("sysctls", TEXTS).needs(NewPod, "An init container sets the sysctls."),
    field("imagePullSecrets", List(&Object(&[field("name", Text)]))).needs(NewPod, "Pull secrets are part of the pod."),
    field("readinessGates", List(&Object(&[field("conditionType", Text).required()]))).since(12)
        .needs(NewPod, "Readiness gates are part of the pod."),
    field("minTerminationGracePeriodSeconds", Int32).since(12).needs(NewPod, "It is the length of a sleep in the pod's preStop hook."),
    field("minReadySeconds", Int32).since(12).needs(Nothing, "It is set on the StatefulSets, outside the pod template."),
    field("automaticOrphanedNodeCleanup", Flag).needs(Nothing, "Only the operator reads it, when a Kubernetes node is lost."),
    field("enableParallelNodeOperations", Flag).since(22)
        .needs(Nothing, "The operator makes each StatefulSet anew around its running pods."),
    field("dnsDomains", TEXTS).needs(Nothing, "The domains go into certificates and Ingresses, which are updated in place."),
    field("genericUpgrade", Object(&[field("failureStrategy", Text).or(r#""Retry""#), field("pollInterval", Text).or(r#""1s""#)]))
        .needs(Ignored, "No supported release reads genericUpgrade."),
    field("podMetadata", Object(&[field("labels", TextMap), field("annotations", TextMap)])).since(12)
        .needs(NewPod, "Pod labels and annotations are part of the pod template."),
    field("network", Object(NETWORK)).needs(NewPod, "Network settings are part of the pod."),
    field("alternator", Object(ALTERNATOR)).needs(NewPod, "Alternator's ports and settings are fixed when a pod starts."),
    field("exposeOptions", Object(EXPOSE)).needs(Nothing, "Services and Ingresses are updated in place."),
    field("backups", List(&Object(BACKUP))).needs(Nothing, "Backup tasks live in ScyllaDB Manager, not in the pods."),
    field("repairs", List(&Object(REPAIR))).needs(Nothing, "Repair tasks live in ScyllaDB Manager, not in the pods."),
    field("datacenter", Object(&[
        field("name", Text).needs(Immutable, "The datacenter's name is recorded in every node's data."),
        field("racks", List(&Object(RACK))).needs(Scaling, "Each rack is a StatefulSet, and its position in the list is a pod label."),
    ])),
];

#[rustfmt::skip]
const NETWORK: &[Field] = &[
    field("hostNetworking", Flag).needs(NewPod, "Host networking is part of the pod."),
    field("dnsPolicy", Text).needs(NewPod, "The DNS policy is part of the pod."),
    field("ipFamilies", TEXTS).since(20).needs(Inherited, "The first IP family is part of the pod; the others only reach Services."),
    field("ipFamilyPolicy", Text).since(20).or(r#""SingleStack""#).needs(Nothing, "The IP family policy is set on the Services in place."),
];

#[rustfmt::skip]
const ALTERNATOR: &[Field] = &[
    field("port", Int32),
    field("writeIsolation", Text).needs(Restart, "ScyllaDB reads Alternator's write isolation when it starts."),
    field("insecureEnableHTTP", Flag).since(12),
    field("insecureDisableAuthorization", Flag).since(12),
    field("servingCertificate", Object(&[
        field("type", Text),
        field("operatorManagedOptions", Object(&[field("additionalDNSNames", TEXTS), field("additionalIPAddresses", TEXTS)])),
        field("userManagedOptions", Object(&[field("secretName", Text)])).needs(Ignored, "No supported release mounts this Secret."),
    ])).since(12).or(r#"{"type":"OperatorManaged"}"#).needs(Nothing, "The certificate is reissued in place, and ScyllaDB reloads it."),
];

#[rustfmt::skip]
const BROADCAST: Shape = Object(&[
    field("type", Text).needs(Immutable, "Nodes and clients know each node by the address that it broadcasts."),
    field("podIP", Object(&[field("source", Text).or(r#""Status""#)])).needs(Ignored, "No supported release reads podIP.source."),
]);

#[rustfmt::skip]
const EXPOSE: &[Field] = &[
    field("cql", Object(&[field("ingress", Object(&[
        field("disabled", Flag).needs(Nothing, "Ingresses are added or removed in place; from operator 1.15 the field is ignored."),
        field("ingressClassName", Text),
        field("annotations", TextMap),
        field("labels", TextMap).since(12),
    ]))])),
    field("nodeService", Object(&[
        field("type", Text).required().needs(Immutable, "A node's Service may be the address that it broadcasts."),
        field("annotations", TextMap),
        field("labels", TextMap).since(12),
        field("externalTrafficPolicy", Text),
        field("internalTrafficPolicy", Text),
        field("allocateLoadBalancerNodePorts", Flag),
        field("loadBalancerClass", Text),
    ])).or(r#"{"type":"ClusterIP"}"#),
    field("broadcastOptions", Object(&[
        field("nodes", BROADCAST).or(r#"{"type":"ServiceClusterIP"}"#),
        field("clients", BROADCAST).or(r#"{"type":"ServiceClusterIP"}"#),
    ])),
];

/// The fields of a Manager task: those that all tasks have, then its own.
macro_rules! task {
    ($($own:expr),* $(,)?) => {
        &[
            field("name", Text),
            field("dc", TEXTS),
            field("keyspace", TEXTS),
            field("startDate", Text).or_before(13, r#""now""#),
            field("interval", Text).or_before(13, r#""0""#),
            field("cron", Text).since(13),
            field("timezone", Text).since(13),
            field("numRetries", Int64).or("3"),
            field("retryWait", Text).since(19),
            $($own),*
        ]
    };
}

const BACKUP: &[Field] = task![
    field("location", TEXTS),
    field("rateLimit", TEXTS),
    field("retention", Int64).or("3"),
    field("snapshotParallel", TEXTS),
    field("uploadParallel", TEXTS),
];

const REPAIR: &[Field] = task![
    field("failFast", Flag),
    field("host", Text),
    field("ignoreDownHosts", Flag).since(18),
    field("intensity", Text).or(r#""1""#),
    field("parallel", Int64).or("0"),
    field("smallTableThreshold", Text).or(r#""1GiB""#),
];

const RESOURCES: Shape = Object(&[
    field("limits", QuantityMap),
    field("requests", QuantityMap),
    field("claims", List(&Kubernetes(Embedded::ResourceClaim))),
]);

const OBJECT_METADATA: Shape = Object(&[field("labels", TextMap), field("annotations", TextMap)]);

#[rustfmt::skip]
const RACK: &[Field] = &[
    field("name", Text).needs(Scaling, "A rack under another name is another rack."),
    field("members", Int32).needs(Scaling, "It is the number of nodes in the rack."),
    field("storage", Object(&[field("capacity", Text), field("storageClassName", Text), field("metadata", OBJECT_METADATA).since(12)]))
        .needs(Immutable, "A StatefulSet's volume claims cannot be changed."),
    field("resources", RESOURCES).needs(NewPod, "ScyllaDB's CPU and memory are part of the pod."),
    field("agentResources", RESOURCES).or(r#"{"requests":{"cpu":"50m","memory":"10M"}}"#)
        .needs(NewPod, "The Manager agent's CPU and memory are part of the pod."),
    field("placement", Object(&[
        field("nodeAffinity", Kubernetes(Embedded::NodeAffinity)),
        field("podAffinity", Kubernetes(Embedded::PodAffinity)),
        field("podAntiAffinity", Kubernetes(Embedded::PodAffinity)),
        field("tolerations", List(&Kubernetes(Embedded::Toleration))),
    ])).needs(NewPod, "Affinity and tolerations are part of the pod, in the order written."),
    field("volumes", List(&Kubernetes(Embedded::Volume))).needs(NewPod, "Volumes are part of the pod; from operator 1.15, only those that are mounted."),
    field("volumeMounts", List(&Kubernetes(Embedded::VolumeMount))).needs(NewPod, "ScyllaDB's volume mounts are part of the pod."),
    field("agentVolumeMounts", List(&Kubernetes(Embedded::VolumeMount))).needs(NewPod, "The Manager agent's volume mounts are part of the pod."),
    field("scyllaConfig", Text).needs(NewPod, "The name of the ConfigMap with scylla.yaml is part of the pod; its contents are not."),
    field("scyllaAgentConfig", Text).needs(NewPod, "The name of the Secret with the agent's settings is part of the pod; its contents are not."),
    field("exposeOptions", Object(&[field("nodeService", OBJECT_METADATA)])).since(16).needs(Nothing, "The rack's Services are updated in place."),
];

/// Keys inside embedded Kubernetes types that only later CRDs serve, each with the key above it.
pub const LATER_EMBEDDED_KEYS: &[(&str, &str, Release)] = &[
    ("podAffinityTerm", "matchLabelKeys", v(11, 3)),
    ("podAffinityTerm", "mismatchLabelKeys", v(11, 3)),
    ("requiredDuringSchedulingIgnoredDuringExecution", "matchLabelKeys", v(11, 3)),
    ("requiredDuringSchedulingIgnoredDuringExecution", "mismatchLabelKeys", v(11, 3)),
    ("spec", "volumeAttributesClassName", v(11, 3)),
    ("sources", "clusterTrustBundle", v(11, 3)),
    ("claims", "request", v(16, 0)),
    ("volumeMounts", "recursiveReadOnly", v(16, 0)),
    ("agentVolumeMounts", "recursiveReadOnly", v(16, 0)),
    ("volumes", "image", v(16, 0)),
    ("sources", "podCertificate", v(19, 0)),
    ("podCertificate", "userAnnotations", v(19, 2)),
];
