//! What the manifest and Kubernetes' objects alone show of one cluster: what it is now, and what a write makes of it.

use std::sync::Arc;

use serde_json::Value;

use super::{evidence, schema_dump, writing};
use crate::client::dry_run::DryRun;
use crate::k8s::injected;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::views::{StatefulSet, View};
use crate::k8s::write::{self, LAST_APPLIED, Recorder, Via};
use crate::manifest::{Document, Location, ManifestError};
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::finding::Finding;
use crate::model::settings::Settings;
use crate::model::state::State;
use crate::observe;
use crate::observe::document::{self, require_whole, stray_keys};
use crate::operator::admission::{self, Ground, Rejection};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::node_exporter::{self, ImageChange};
use crate::operator::release::{Behaviour, NEWEST, Release};
use crate::operator::schema::{self, Issue, Problem};
use crate::operator::template::Template;
use crate::operator::{Operator, parallel};
use crate::util::json::{Lenient, or_empty};
use crate::util::words;

/// What the manifest and Kubernetes' objects alone show. That is enough to tell what else to ask for.
#[derive(Clone, Debug)]
pub struct Transition {
    pub settings: Settings,
    pub manifest: Document,
    /// The current ScyllaCluster as it was given, if there is one.
    pub stored: Option<Value>,
    pub before: State,
    /// What the direct write makes of it.
    pub desired: Arc<ScyllaCluster>,
    /// What the safe route makes of it.
    pub after_safe: Arc<ScyllaCluster>,
    /// The templates that `desired` asks for, by rack.
    pub desired_templates: Vec<Arc<Template>>,
    pub via: Via,
    /// Who rewrites the last-applied annotation in the direct write, if anyone does.
    pub recorder: Option<Recorder>,
    pub rejections: Vec<Rejection>,
    /// What the webhook would refuse in the next write that changes something.
    pub dormant_rejections: Vec<Rejection>,
    /// Fields that the cluster serves and we have no rule for.
    pub unruled: Vec<Issue>,
    pub assumptions: Vec<Assumption>,
    /// What was found while it was being read.
    pub notices: Vec<Finding>,
    /// In the plan of an operator upgrade, the release that is left. `before` then has the new one already.
    pub leaving: Option<Release>,
    /// The same input changes the node-exporter image of its pods. `before` then has the new one already.
    pub node_exporter: Option<ImageChange>,
}

impl Transition {
    /// `current` is the current ScyllaCluster, and `objects` whatever else is known to be there.
    pub fn new(
        id: Id,
        manifest: Document,
        current: Option<&Document>,
        objects: &Inventory,
        settings: Settings,
    ) -> Result<Self, ManifestError> {
        let mut assumptions = Vec::new();
        let operator = operator(&id, objects, &settings, &mut assumptions)
            .map_err(|cause| ManifestError::at(manifest.location(), cause))?;
        let release = operator.release;
        let (manifest, current) = writing::marked(&id, manifest, current);
        let current = current.as_ref();
        let current_object = current.map(|current| current.value.clone());
        let stored = or_empty(&current_object);
        let via = writing::via(current_object.as_ref(), &manifest, &settings, release, &mut assumptions);
        let recorder = via.recorder(stored);
        let recorded = write::as_recorded(stored, &manifest.value, via);
        if let Some(note) = injected::note(stored, &manifest.value, via) {
            assumptions.push(Assumption::new(AssumptionId::ForeignMetadata, note));
        }

        let clean = write::without_server_fields(&manifest.value);
        require_whole(&manifest)?;
        let (mut desired, issues) = document::read_as(&id, write::merged(stored, &clean, via), &manifest, release)?;
        // Left to the webhook, the field would be taken off again by the next write of the safe route.
        if current.is_none() && parallel::is_on_by_default(&desired, release) {
            desired = desired.with([(Path::of(parallel::FIELD), true.into())]);
        }
        let before = match current {
            Some(current) => {
                require_whole(current)?;
                let mut cluster = document::read(&id, current, release)?;
                // An old manifest stands for the object that applying it has made.
                let former = current.writer.as_ref().and_then(|writer| writer.via).filter(|_| settings.via.is_none());
                if let Some(recorder) = recorder
                    && former.is_none_or(|former| former == via)
                    && !write::came_from_a_cluster(stored)
                {
                    cluster = cluster.recording(stored, recorder);
                }
                let operator = observe::operator_as_shown(operator, &cluster, objects);
                observe::build(Some(stored), cluster, objects, operator)
            }
            None => observe::before_creation(&desired, objects, operator),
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
                write::came_from_a_cluster(stored) && !issue.path.get(stored).is_null()
            }
            _ => false,
        };
        let (unruled, refused): (Vec<_>, Vec<_>) = issues.into_iter().chain(stray_keys(&clean)).partition(is_served);
        let mut rejections: Vec<_> = refused.into_iter().map(|issue| Rejection::of_issue(issue, release)).collect();
        let mut refusals = admission::review(before.exists.then_some(&*before.cluster), &desired, release);
        // The webhook hears only of a write that changes something.
        if !before.exists || desired != *before.cluster {
            rejections.append(&mut refusals);
        }
        let emptied =
            before.cluster.racks().iter().filter(|rack| rack.size() == 0 && desired.rack(&rack.name).is_none());
        rejections.extend(emptied.filter_map(|rack| admission::review_removal(&rack.name, stored)));

        // The safe route ends on the annotation that `kubectl apply` would write, so that the next one changes nothing.
        let desired = Arc::new(desired);
        let after_safe =
            match recorder.is_none() && stored.annotation(LAST_APPLIED).is_some() && desired != before.cluster {
                true => Arc::new(desired.recording(&recorded, Recorder::Kubectl)),
                false => desired.clone(),
            };
        let desired_templates = before.project(&desired);
        let input = Self::unwritten(manifest, current_object, before, via, settings, assumptions);
        Ok(Self {
            desired,
            after_safe,
            desired_templates,
            recorder,
            rejections,
            unruled,
            dormant_rejections: refusals,
            ..input
        }
        .noting_gaps(objects))
    }

    /// A cluster with no change to its manifest, for what is pending on it or is about to be.
    pub fn as_it_is(
        id: Id,
        current: &Document,
        objects: &Inventory,
        settings: Settings,
    ) -> Result<Self, ManifestError> {
        let mut assumptions = Vec::new();
        let operator = operator(&id, objects, &settings, &mut assumptions)
            .map_err(|cause| ManifestError::at(current.location(), cause))?;
        require_whole(current)?;
        let stored = &current.value;
        let cluster = document::read(&id, current, operator.release)?;
        let operator = observe::operator_as_shown(operator, &cluster, objects);
        let before = observe::build(Some(stored), cluster, objects, operator);
        let via = settings.via.or(Via::read_off(stored)).unwrap_or(Via::ClientSide);
        Ok(Self::unwritten(current.clone(), Some(stored.clone()), before, via, settings, assumptions)
            .noting_gaps(objects))
    }

    fn unwritten(
        manifest: Document,
        stored: Option<Value>,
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
            after_safe: before.cluster.clone(),
            desired_templates: before.required.clone(),
            before,
            via,
            recorder: None,
            rejections: Vec::new(),
            dormant_rejections: Vec::new(),
            unruled: Vec::new(),
            assumptions,
            notices: Vec::new(),
            leaving: None,
            node_exporter: None,
        }
    }

    /// Under another operator. Its image is every pod's sidecar, so every pod template changes.
    pub fn with_operator(mut self, release: Release) -> Self {
        if release != self.before.operator.release {
            self.leaving = Some(self.before.operator.release);
            self.before.operator = Operator { image: Some(format!("scylla-operator:{release}")), ..release.into() };
            self.project_anew();
        }
        self
    }

    pub fn with_node_exporter(mut self, change: &ImageChange) -> Self {
        let runs_it = node_exporter::runs_beside(&self.before.cluster.spec.version, self.before.operator.release);
        if runs_it && self.before.exists {
            self.node_exporter = Some(change.clone());
            self.before.operator.node_exporter_image = Some(change.after.as_str().unwrap_or("the default").into());
            self.project_anew();
        }
        self
    }

    fn project_anew(&mut self) {
        self.before.write(self.before.cluster.clone());
        self.before.exists = self.stored.is_some();
        self.desired_templates = self.before.project(&self.desired);
    }

    /// Whether the operator, and not the manifest, has another pod template for every rack.
    pub fn rolls_with_the_fleet(&self) -> bool {
        self.leaving.is_some() || self.node_exporter.is_some()
    }

    /// Whether its plan takes long enough to be worth a second thread.
    pub fn has_many_racks(&self) -> bool {
        self.desired.racks().len().max(self.before.racks.len()) > 16
    }

    pub fn id(&self) -> &Id {
        &self.desired.id
    }

    /// Whether the safe route gets where this is refused in one write.
    pub fn gets_past(&self, rejection: &Rejection) -> bool {
        rejection.ground == Ground::RackNotEmpty || self.grows_past(rejection)
    }

    pub fn grows_past(&self, rejection: &Rejection) -> bool {
        rejection.ground == Ground::LargerCapacity && self.settings.grows_volumes
    }

    /// Takes the API server's word on which fields it serves, and on anything else that it refuses.
    pub(super) fn with_dry_run(mut self, dry_run: DryRun) -> Self {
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
            DryRun::Refused(message) if self.rejections.iter().all(|rejection| self.grows_past(rejection)) => {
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
        document::locate(&self.manifest, path)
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
        let cluster = &self.before.cluster;
        let release = self.before.operator.release;
        let Id { namespace, name } = &cluster.id;
        if !self.before.exists {
            return self.assumptions.push(Assumption::new(
                AssumptionId::Creation,
                format!("There is no current ScyllaCluster {}, so this creates it.", cluster.id),
            ));
        }
        if self.before.is_parallel_by_default {
            self.assumptions.push(Assumption::new(
                AssumptionId::ParallelOperations,
                "Parallel node operations are on, as in a cluster that this operator has created (the live object tells).",
            ));
        }
        let has_pods = objects.prefixed(Kind::Pod, namespace, &cluster.stateful_set_name("")).next().is_some();
        if !has_pods && !objects.is_complete(Kind::Pod, namespace) {
            let source = if or_empty(&self.stored)["status"]["racks"].is_object() {
                "as the status counts them"
            } else {
                "up and on the current spec"
            };
            self.assumptions
                .push(Assumption::new(AssumptionId::NoPods, format!("No pods were seen: nodes are {source}.")));
        }
        if !write::ownership_is_known(or_empty(&self.stored)) && release.does(Behaviour::InheritsMetadata) {
            let wanted = crate::k8s::meta::Metadata::of(&self.manifest.value);
            let labels = cluster.metadata.labels.keys().filter(|key| !wanted.labels.contains_key(*key));
            let kept = words::list(
                labels.chain(cluster.metadata.annotations.keys().filter(|key| !wanted.annotations.contains_key(*key))),
            );
            if !kept.is_empty() {
                self.assumptions.push(Assumption::new(AssumptionId::ForeignMetadata, format!("The manifest lacks {kept}, which another manager is taken to have set and which stays (--show-managed-fields would tell).")));
            }
        }
        let is_unmanaged = |(_, set): (_, StatefulSet)| set.json()["metadata"]["managedFields"].is_null();
        if self.desired != *cluster && observe::stateful_sets(cluster, objects).any(is_unmanaged) {
            self.assumptions.push(Assumption::new(
                AssumptionId::NoHandEdits,
                "Nobody has added to a StatefulSet's pod by hand (--show-managed-fields would tell).",
            ));
        }
        let lacks_datacenter =
            release.does(Behaviour::UsesDatacenter) && objects.get(Kind::ScyllaDBDatacenter, namespace, name).is_none();
        if lacks_datacenter && self.stored.as_ref().is_some_and(write::came_from_a_cluster) {
            self.assumptions.push(Assumption::new(
                AssumptionId::NoDatacenter,
                "No ScyllaDBDatacenter was seen: no key of an earlier spec is left on it.",
            ));
        }
    }
}

pub fn operator(
    id: &Id,
    objects: &Inventory,
    settings: &Settings,
    assumptions: &mut Vec<Assumption>,
) -> Result<Operator, String> {
    let release = match settings.operator_version.map(Ok).or_else(|| observe::detect_release(id, objects)) {
        Some(release) => release.map_err(|error| error.to_string())?,
        None => {
            assumptions.push(Assumption::new(
                AssumptionId::OperatorVersion,
                format!("Operator {}, the newest released (set it with --operator-version).", NEWEST.minor_name()),
            ));
            NEWEST
        }
    };
    Ok(Operator { image: observe::sidecar_image(objects), ..release.into() })
}
