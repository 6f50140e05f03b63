//! One cluster to plan: what it is now, and what writing the manifest would make of it.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::answers::Probing;
use super::evidence::{self, DryRun, Evidence, Missing};
use super::keyspaces;
use super::reading::{self, require_whole, stray_keys};
use super::schema_dump;
use super::settings::Settings;
use crate::assumption::{Assumption, AssumptionId};
use crate::availability::keyspace::Keyspace;
use crate::availability::replicas::Datacenter;
use crate::engine::decision::{Goal, Restoration};
use crate::engine::nodes::Health;
use crate::engine::state::State;
use crate::finding::{Finding, Severity};
use crate::json::Lenient;
use crate::manifest::{Document, Error, Location};
use crate::object::path::Path;
use crate::object::write::{self, LAST_APPLIED, Recorder, Via};
use crate::object::{Cluster, Id, injected};
use crate::operator::Operator;
use crate::operator::admission::{self, Rejection};
use crate::operator::release::{Behaviour, NEWEST, Release};
use crate::operator::schema::{self, Issue, Problem};
use crate::operator::template::Template;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::ring::Keyspaces;
use crate::snapshot;
use crate::snapshot::inventory::{Inventory, Kind};
use crate::words;

/// What the manifest and Kubernetes' objects alone show. That is enough to tell what else to ask for.
#[derive(Clone, Debug)]
pub struct Transition {
    pub settings: Settings,
    pub manifest: Document,
    /// The current ScyllaCluster as it was given; null if there is none.
    pub stored: Value,
    pub before: State,
    /// What the direct write makes of it.
    pub desired: Arc<Cluster>,
    /// What the safe route makes of it.
    pub target: Arc<Cluster>,
    /// The templates that `desired` asks for, by rack.
    pub coming: Vec<Arc<Template>>,
    pub via: Via,
    /// Who rewrites the last-applied annotation in the direct write, if anyone does.
    pub recorder: Option<Recorder>,
    pub rejections: Vec<Rejection>,
    /// Fields that the cluster serves and we have no rule for.
    pub unruled: Vec<Issue>,
    pub assumptions: Vec<Assumption>,
    /// What was found while it was being read.
    pub notices: Vec<Finding>,
    /// In the plan of an operator upgrade, the release that is left. `before` then has the new one already.
    pub leaving: Option<Release>,
}

impl Transition {
    /// `current` is the current ScyllaCluster, and `objects` whatever else is known to be there.
    pub fn new(
        id: Id,
        manifest: Document,
        current: Option<&Document>,
        objects: &Inventory,
        settings: Settings,
    ) -> Result<Self, Error> {
        let mut assumptions = Vec::new();
        let operator = operator(&id, objects, &settings, &mut assumptions)
            .map_err(|cause| Error::at(manifest.location(), cause))?;
        let release = operator.release;
        let stored = current.map_or(Value::Null, |current| current.value.clone());
        let via = via(&stored, &manifest.value, &settings, release, &mut assumptions);
        let recorder = via.recorder(&stored);
        let recorded = write::as_recorded(&stored, &manifest.value, via);
        if let Some(note) = injected::note(&stored, &manifest.value, via) {
            assumptions.push(Assumption::new(AssumptionId::ForeignMetadata, note));
        }

        let clean = write::without_server_fields(&manifest.value);
        require_whole(&manifest)?;
        let (mut desired, issues) = reading::read_as(&id, write::merged(&stored, &clean, via), &manifest, release)?;
        let before = match current {
            Some(current) => {
                require_whole(current)?;
                let mut cluster = reading::read(&id, current, release)?;
                if let Some(recorder) = recorder.filter(|_| !write::came_from_a_cluster(&stored)) {
                    cluster = cluster.recording(&stored, recorder);
                }
                let operator = snapshot::operator_as_shown(operator, &cluster, objects);
                snapshot::build(&stored, cluster, objects, operator)
            }
            None => snapshot::before_creation(&desired, objects, operator),
        };
        let is_its_own_export = write::came_from_a_cluster(&manifest.value) && desired == *before.cluster;
        let pods_inherit = release.does(Behaviour::InheritsMetadata)
            && desired.spec.pod_metadata.annotations.as_ref().is_none_or(|own| own.is_empty());
        match recorder {
            // All of the file is recorded, even the `status: {}` that a generator left in it.
            Some(recorder) if !is_its_own_export => desired = desired.recording(&recorded, recorder),
            Some(_) if pods_inherit => assumptions.push(Assumption::new(AssumptionId::UnchangedExport, "The manifest is an unchanged export, and is not written: a `kubectl apply` of this very file would rewrite the last-applied annotation and restart every pod.")),
            _ => {}
        }

        let is_served = |issue: &Issue| match issue.problem {
            Problem::Unknown { likely: None } if release.is_newer_than_known() => true,
            Problem::Unknown { .. } | Problem::TooNew { .. } => {
                write::came_from_a_cluster(&stored) && !issue.path.get(&stored).is_null()
            }
            _ => false,
        };
        let (unruled, refused): (Vec<_>, Vec<_>) = issues.into_iter().chain(stray_keys(&clean)).partition(is_served);
        let mut rejections: Vec<_> = refused.into_iter().map(|issue| Rejection::of_issue(issue, release)).collect();
        let mut refusals = admission::review(Some(&*before.cluster).filter(|_| before.exists), &desired, release);
        // The webhook hears only of a write that changes something.
        if !before.exists || desired != *before.cluster {
            rejections.append(&mut refusals);
        }
        let notices = refusals.iter().map(for_the_next_change).collect();
        let emptied =
            before.cluster.racks().iter().filter(|rack| rack.size() == 0 && desired.rack(&rack.name).is_none());
        rejections.extend(emptied.filter_map(|rack| admission::review_removal(&rack.name, &stored)));

        // The safe route ends on the annotation that `kubectl apply` would write, so that the next one changes nothing.
        let desired = Arc::new(desired);
        let target = match recorder.is_none() && stored.annotation(LAST_APPLIED).is_some() && desired != before.cluster
        {
            true => Arc::new(desired.recording(&recorded, Recorder::Kubectl)),
            false => desired.clone(),
        };
        let coming = before.project(&desired);
        let subject = Self::unwritten(manifest, stored, before, via, settings, assumptions);
        Ok(Self { desired, target, coming, recorder, rejections, unruled, notices, ..subject }.noting_gaps(objects))
    }

    /// A cluster with no change to its manifest, for what is pending on it or is about to be.
    pub fn as_it_is(id: Id, current: &Document, objects: &Inventory, settings: Settings) -> Result<Self, Error> {
        let mut assumptions = Vec::new();
        let operator = operator(&id, objects, &settings, &mut assumptions)
            .map_err(|cause| Error::at(current.location(), cause))?;
        require_whole(current)?;
        let (stored, cluster) = (&current.value, reading::read(&id, current, operator.release)?);
        let operator = snapshot::operator_as_shown(operator, &cluster, objects);
        let before = snapshot::build(stored, cluster, objects, operator);
        let via = settings.via.or(Via::read_off(stored)).unwrap_or(Via::ClientSide);
        Ok(Self::unwritten(current.clone(), stored.clone(), before, via, settings, assumptions).noting_gaps(objects))
    }

    fn unwritten(
        manifest: Document,
        stored: Value,
        before: State,
        via: Via,
        settings: Settings,
        assumptions: Vec<Assumption>,
    ) -> Self {
        Self {
            settings,
            manifest,
            stored,
            desired: before.cluster.clone(),
            target: before.cluster.clone(),
            coming: before.required.clone(),
            before,
            via,
            recorder: None,
            rejections: Vec::new(),
            unruled: Vec::new(),
            assumptions,
            notices: Vec::new(),
            leaving: None,
        }
    }

    /// Under another operator. Its image is every pod's sidecar, so every pod template changes.
    pub fn with_operator(mut self, release: Release) -> Self {
        if release != self.before.operator.release {
            self.leaving = Some(self.before.operator.release);
            self.before.operator = Operator { release, image: Some(format!("scylla-operator:{release}")) };
            self.before.write(self.before.cluster.clone());
            self.before.exists = !self.stored.is_null();
            self.coming = self.before.project(&self.desired);
        }
        self
    }

    pub fn id(&self) -> &Id {
        &self.desired.id
    }

    /// Takes the API server's word on which fields it serves, and on anything else that it refuses.
    fn with_dry_run(mut self, dry_run: DryRun) -> Self {
        match dry_run {
            DryRun::Accepted => {
                let mut spec = self.desired.body()["spec"].clone();
                let issues = schema::conform(&mut spec, self.leaving.unwrap_or(self.before.operator.release));
                self.unruled = issues
                    .into_iter()
                    .filter(|issue| matches!(issue.problem, Problem::Unknown { .. } | Problem::TooNew { .. }))
                    .collect();
                self.rejections.retain(|rejection| self.unruled.iter().all(|issue| issue.path != rejection.path));
            }
            DryRun::Refused(message) if self.rejections.is_empty() => {
                self.rejections.push(Rejection::of_dry_run(&message))
            }
            DryRun::Refused(_) => {}
            DryRun::NotTried(why) | DryRun::Unanswered(why) => self.assumptions.push(Assumption::new(
                AssumptionId::NoDryRun,
                format!("No server-side dry run ({why}), so only the operator's own admission rules were checked."),
            )),
        }
        self
    }

    /// Where a field, or else the object, stands in the manifest.
    pub fn locate(&self, path: Option<&Path>) -> Option<Location> {
        reading::locate(&self.manifest, path)
    }

    fn noting_gaps(mut self, objects: &Inventory) -> Self {
        self.assumptions.extend(evidence::assume_nothing_amiss(&evidence::unread_objects(&self, objects)));
        self.note_gaps(objects);
        if let Some(keyspaces) = &mut self.settings.keyspaces {
            self.assumptions.extend(schema_dump::interpret(keyspaces, &self.before, objects));
        }
        self
    }

    /// Says what the objects at hand left open.
    fn note_gaps(&mut self, objects: &Inventory) {
        let (cluster, release) = (&self.before.cluster, self.before.operator.release);
        let Id { namespace, name } = &cluster.id;
        if !self.before.exists {
            return self.assumptions.push(Assumption::new(
                AssumptionId::Creation,
                format!("There is no current ScyllaCluster {}, so this creates it.", cluster.id),
            ));
        }
        let has_pods = objects.prefixed(Kind::Pod, namespace, &cluster.stateful_set_name("")).next().is_some();
        if !has_pods && !objects.is_complete(Kind::Pod, namespace) {
            let source = if self.stored["status"]["racks"].is_object() {
                "as the status counts them"
            } else {
                "up and on the current spec"
            };
            self.assumptions
                .push(Assumption::new(AssumptionId::NoPods, format!("No pods were seen: nodes are {source}.")));
        }
        if !write::ownership_is_known(&self.stored) && release.does(Behaviour::InheritsMetadata) {
            let wanted = crate::object::Metadata::of(&self.manifest.value);
            let labels = cluster.metadata.labels.keys().filter(|key| !wanted.labels.contains_key(*key));
            let kept = words::list(
                labels.chain(cluster.metadata.annotations.keys().filter(|key| !wanted.annotations.contains_key(*key))),
            );
            if !kept.is_empty() {
                self.assumptions.push(Assumption::new(AssumptionId::ForeignMetadata, format!("The manifest lacks {kept}, which another manager is taken to have set and which stays (--show-managed-fields would tell).")));
            }
        }
        let is_unmanaged = |(_, set): (_, &Value)| set["metadata"]["managedFields"].is_null();
        if self.desired != *cluster && snapshot::stateful_sets(cluster, objects).any(is_unmanaged) {
            self.assumptions.push(Assumption::new(
                AssumptionId::NoHandEdits,
                "Nobody has added to a StatefulSet's pod by hand (--show-managed-fields would tell).",
            ));
        }
        let lacks_datacenter =
            release.does(Behaviour::UsesDatacenter) && objects.get(Kind::ScyllaDBDatacenter, namespace, name).is_none();
        if lacks_datacenter && write::came_from_a_cluster(&self.stored) {
            self.assumptions.push(Assumption::new(
                AssumptionId::NoDatacenter,
                "No ScyllaDBDatacenter was seen: no key of an earlier spec is left on it.",
            ));
        }
    }
}

/// The planner's input for one cluster: its [`Transition`], with all the evidence about it. Nothing changes it once built.
#[derive(Clone, Debug)]
pub struct Subject {
    transition: Transition,
    /// Set when the safe route goes back to where an apply began.
    restoration: Option<Restoration>,
    keyspaces: Arc<[Keyspace]>,
    seen_keyspaces: Option<Arc<[Keyspace]>>,
    seen_datacenters: Vec<Datacenter>,
    named_peers: Vec<Id>,
    probing: Probing,
    missing: Vec<Missing>,
}

/// The transition's fields can be read through a subject, and never written.
impl Deref for Subject {
    type Target = Transition;

    fn deref(&self) -> &Transition {
        &self.transition
    }
}

impl Subject {
    /// `objects` are those that the transition was made from.
    pub fn new(mut transition: Transition, evidence: Evidence, objects: &Inventory) -> Self {
        let Evidence { notes, dry_run, unread_extras, scylladb, earlier_keyspaces, named_peers } = evidence;
        let unread = evidence::unread_objects(&transition, objects);
        let mut missing: Vec<_> = unread.into_iter().cloned().map(Missing::Objects).collect();
        missing.extend(unread_extras.iter().filter_map(Missing::extra));
        if transition.settings.operator_version.is_none() {
            missing.extend(evidence::missing_operator(objects));
        }

        transition.assumptions.extend(notes.assumptions);
        transition.notices.extend(notes.findings);
        if let Some(DryRun::Unanswered(why)) = &dry_run {
            missing.push(Missing::DryRun(why.clone()));
        }
        if let Some(dry_run) = dry_run {
            transition = transition.with_dry_run(dry_run);
        }
        transition.assumptions.extend(unread_extras.iter().map(evidence::assume_extra));

        let probing = scylladb.probing();
        let learned = scylladb.learn(transition.before, objects);
        transition.before = learned.state;
        let judged =
            keyspaces::judge(&transition, learned.keyspaces.as_ref(), &learned.names, earlier_keyspaces.as_deref());
        transition.assumptions.extend(learned.assumptions.into_iter().chain(judged.assumptions));
        missing.extend(learned.missing.into_iter().chain(judged.missing));
        Self {
            transition,
            restoration: None,
            keyspaces: judged.keyspaces,
            seen_keyspaces: learned.keyspaces.map(|seen| seen.read.into()).or(earlier_keyspaces),
            seen_datacenters: learned.datacenters,
            named_peers,
            probing,
            missing,
        }
    }

    /// The same cluster on its way to exactly this object, which was admitted before.
    pub fn toward(self, target: Arc<Cluster>, restoration: Option<Restoration>) -> Self {
        let coming = self.before.project(&target);
        Self {
            transition: Transition { coming, desired: target.clone(), target, ..self.transition },
            restoration,
            ..self
        }
    }

    /// Another transition of the same cluster, on the same evidence.
    pub fn with_transition(&self, transition: Transition) -> Self {
        Self { transition, ..self.clone() }
    }

    /// The same transition, by a later reading of the keyspaces. What is missing is what that reading lacks.
    pub fn with_keyspaces(&self, seen: &Keyspaces, names: &DatacenterNames) -> Self {
        let judged = keyspaces::judge(self, Some(seen), names, None);
        Self { keyspaces: judged.keyspaces, missing: Vec::from_iter(judged.missing), ..self.clone() }
    }

    pub fn restoration(&self) -> Option<&Restoration> {
        self.restoration.as_ref()
    }

    /// Those that were given, seen or assumed. Empty if nothing tells of any.
    pub fn keyspaces(&self) -> &[Keyspace] {
        &self.keyspaces
    }

    /// As the nodes last showed them, now or for the saved plan or journal that this goes on from.
    pub fn seen_keyspaces(&self) -> Option<&Arc<[Keyspace]>> {
        self.seen_keyspaces.as_ref()
    }

    /// The other datacenters that its nodes list.
    pub fn seen_datacenters(&self) -> &[Datacenter] {
        &self.seen_datacenters
    }

    pub fn named_peers(&self) -> &[Id] {
        &self.named_peers
    }

    pub fn probing(&self) -> Probing {
        self.probing
    }

    /// What could not be read, whether or not it matters to this change.
    pub fn missing(&self) -> &[Missing] {
        &self.missing
    }

    pub fn goal(&self) -> Goal {
        // Only a pod that is plainly broken is replaced unasked, unless it is our own canary that is being taken back.
        let is_canary =
            |pod: &String| self.restoration.as_ref().is_some_and(|restoration| !restoration.newcomers.contains(pod));
        let down = self.before.nodes(|node| !node.is_ready()).map(|(seat, node)| (self.before.pod_name(seat), node));
        let broken =
            down.filter(|(pod, node)| matches!(node.health, Health::Broken(_)) || is_canary(pod)).map(|(pod, _)| pod);
        Goal {
            cluster: self.target.clone(),
            allowed: self.settings.allowed.clone(),
            adopt_keys: self.settings.adopt_keys.clone(),
            repairs: broken.chain(self.settings.repairs.clone()).collect(),
            restoration: self.restoration.clone(),
            open_ended: self.settings.open_ended,
        }
    }
}

fn for_the_next_change(rejection: &Rejection) -> Finding {
    let finding = crate::checks::of_rejection(rejection).with_severity(Severity::Info);
    Finding { message: format!("The next change would be rejected: {}", finding.message), ..finding }
}

pub fn operator(
    id: &Id,
    objects: &Inventory,
    settings: &Settings,
    assumptions: &mut Vec<Assumption>,
) -> Result<Operator, String> {
    let release = match settings.operator_version.map(Ok).or_else(|| snapshot::detect_release(id, objects)) {
        Some(release) => release.map_err(|error| error.to_string())?,
        None => {
            assumptions.push(Assumption::new(
                AssumptionId::OperatorVersion,
                format!("Operator {}, the newest known (set it with --operator-version).", NEWEST.minor_name()),
            ));
            NEWEST
        }
    };
    Ok(Operator { release, image: snapshot::sidecar_image(objects) })
}

fn via(
    stored: &Value,
    manifest: &Value,
    settings: &Settings,
    release: Release,
    assumptions: &mut Vec<Assumption>,
) -> Via {
    if stored.is_null()
        && settings.via.is_none()
        && let Some(via) = Via::named_by(manifest)
    {
        let note = "Written as by the tool whose metadata the manifest has, and not client-side (set it with --via).";
        assumptions.push(Assumption::new(AssumptionId::WriteMethod, note));
        return via;
    }
    let (via, note) = match (settings.via, Via::read_off(stored)) {
        (Some(Via::ServerSide), Some(Via::ClientSide)) if write::server_side_manager(stored).is_none() => (
            Via::ServerSide,
            Assumption::new(
                AssumptionId::FieldManager,
                "The field manager is `kubectl`: only under that name does a server-side apply rewrite the last-applied annotation.",
            ),
        ),
        (Some(via), _) | (None, Some(via @ (Via::ClientSide | Via::Helm))) => return via,
        (None, Some(Via::ServerSide)) if stored.annotation(LAST_APPLIED).is_some() => return Via::ServerSide,
        (None, Some(Via::ServerSide)) => (
            Via::ServerSide,
            Assumption::new(
                AssumptionId::WriteMethod,
                "Written server-side, since the object has no last-applied annotation (set it with --via).",
            ),
        ),
        (None, None) => (
            Via::ClientSide,
            Assumption::new(
                AssumptionId::WriteMethod,
                "Written client-side, as kubectl and Argo CD do by default (set it with --via).",
            ),
        ),
    };
    if release.does(Behaviour::InheritsMetadata) || settings.via.is_none() {
        assumptions.push(note);
    }
    via
}
