//! The plan for a ScyllaOperatorConfig. It restarts the operator's helpers across the fleet.
//!
//! Only the node-exporter image restarts ScyllaDB's pods, and each cluster that it reaches has a plan of its own.

use serde_json::{Value, json};

use super::{Plan, PlanOperation, Side};
use crate::checks::evidence_missing;
use crate::checks::operator_config::{FLEET_RESTART, OPERATOR_CONFIG_STATUS, UNSUPPORTED_OVERRIDE, UTILS_IMAGE_UNFIT};
use crate::checks::unknown_field::UNKNOWN_FIELD;
use crate::client::dry_run::DryRun;
use crate::engine::route::{Outcome, Route, Step, StepKind};
use crate::input::changes::{Change, Class};
use crate::input::evidence::{self, Missing};
use crate::input::surroundings::Surroundings;
use crate::input::transition;
use crate::k8s::diff::{self, Edit};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::{Id, Metadata};
use crate::k8s::path::Path;
use crate::k8s::write::{self, Via};
use crate::manifest::{Document, ManifestError};
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::finding::{Finding, Severity};
use crate::model::settings::{RouteKind, Settings};
use crate::model::state::{MOST_MEMBERS, State};
use crate::model::target::Target;
use crate::observe::document;
use crate::operator::admission::Rejection;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::config::{CONFIG_KIND, CONFIG_SPEC, NAME, REACHES, Reach, unfit_for_tuning};
use crate::operator::fields::Need;
use crate::operator::node_exporter::{self, IMAGE_FIELD, ImageChange};
use crate::operator::release::{Behaviour, Release};
use crate::operator::schema::{self, Problem};
use crate::util::json::{self, Lenient, or_empty};

#[derive(Clone, Debug)]
pub struct ConfigInput {
    pub manifest: Document,
    /// The current object, if there is one.
    pub stored: Option<Value>,
    /// Its labels, annotations and spec after the write.
    pub desired: Value,
    pub release: Release,
    pub via: Via,
    settings: Settings,
    rejections: Vec<Rejection>,
    assumptions: Vec<Assumption>,
    missing: Vec<Missing>,
}

/// What the operator has made of a ScyllaOperatorConfig.
#[derive(Debug, PartialEq, Eq)]
pub enum Publication {
    Published,
    /// The operator has not got to this generation, and whatever depends on it waits. Nothing is broken.
    Awaited,
    Degraded(String),
}

pub fn publication(stored: &Value, release: Release) -> Publication {
    let generation = stored["metadata"]["generation"].as_i64();
    let degraded = stored.condition("Degraded");
    let is_current = |seen: &Value| seen["observedGeneration"].as_i64() >= generation;
    if degraded["status"] == "True" && (degraded["observedGeneration"].is_null() || is_current(degraded)) {
        Publication::Degraded(degraded["message"].text().replace('\n', " "))
    } else if !release.does(Behaviour::PublishesConfig)
        || is_current(&stored["status"]) && stored.condition("Progressing")["status"] != "True"
    {
        Publication::Published
    } else {
        Publication::Awaited
    }
}

impl ConfigInput {
    pub fn new(manifest: Document, objects: &Inventory, settings: Settings) -> Result<Self, ManifestError> {
        let mut assumptions = Vec::new();
        let any_cluster = objects.everywhere(Kind::ScyllaCluster).next().map_or_else(|| Id::new("", ""), Id::of);
        let operator = transition::operator(&any_cluster, objects, &settings, &mut assumptions);
        let release = operator.map_err(|cause| ManifestError::at(manifest.location(), cause))?.release;
        let current =
            objects.everywhere(Kind::ScyllaOperatorConfig).find(|stored| stored.name() == manifest.name()).cloned();
        let stored = or_empty(&current);
        let via = settings.via.or(Via::read_off(stored)).unwrap_or(Via::ClientSide);

        let mut desired = write::merged(stored, &manifest.value, via);
        if desired["spec"].is_null() {
            desired["spec"] = json!({});
        }
        let issues = schema::conform_to(CONFIG_SPEC, "spec", &mut desired["spec"], release);
        let mut rejections = Vec::new();
        for issue in issues {
            match &issue.problem {
                Problem::WrongType { expected } => return Err(document::wrong_type(&manifest, &issue.path, expected)),
                _ if write::came_from_a_cluster(stored) && !issue.path.get(stored).is_null() => {}
                _ => rejections.push(Rejection::of_issue(issue, release)),
            }
        }
        let missing = match settings.operator_version {
            Some(_) => Vec::new(),
            None => Vec::from_iter(evidence::missing_operator(objects)),
        };
        Ok(Self { manifest, stored: current, desired, release, via, settings, rejections, assumptions, missing })
    }

    pub fn id(&self) -> Id {
        Id::new("", self.manifest.name())
    }

    /// What to write, with the annotation that the next `kubectl apply` would leave.
    pub fn object(&self) -> Value {
        let mut object = json!({"apiVersion": Kind::ScyllaOperatorConfig.api_version(), "kind": CONFIG_KIND, "metadata": self.desired["metadata"], "spec": self.desired["spec"]});
        object["metadata"]["name"] = self.manifest.name().into();
        if let Some(recorder) = self.via.recorder(or_empty(&self.stored)) {
            let recorded = write::as_recorded(or_empty(&self.stored), &self.manifest.value, self.via);
            write::last_applied_path().set(&mut object, recorder.record(&recorded, "").into());
        }
        object
    }

    pub fn with_dry_run(mut self, dry_run: DryRun) -> Self {
        if let DryRun::Unanswered(why) = &dry_run {
            self.missing.push(Missing::DryRun(why.clone()));
        }
        match dry_run {
            DryRun::Accepted => self.rejections.clear(),
            DryRun::Refused(message) if self.rejections.is_empty() => {
                self.rejections.push(Rejection::of_dry_run(&message))
            }
            DryRun::Refused(_) => {}
            DryRun::NotTried(why) | DryRun::Unanswered(why) => self
                .assumptions
                .push(Assumption::new(AssumptionId::NoDryRun, format!("No server-side dry run ({why})."))),
        }
        self
    }

    /// None unless pods get another image.
    pub fn node_exporter_change(&self) -> Option<ImageChange> {
        let change = self.changes(&Surroundings::default()).into_iter().find(is_a_new_exporter)?;
        Some(ImageChange { before: change.before, after: change.after })
    }

    /// Whether the pods of this ScyllaCluster have that image.
    pub fn reaches(&self, cluster: &Value) -> bool {
        node_exporter::runs_beside(cluster["spec"]["version"].text(), self.release)
    }

    fn current(&self) -> Value {
        let stored = or_empty(&self.stored);
        json!({"metadata": Metadata::of(stored), "spec": stored["spec"].as_object().cloned().unwrap_or_default()})
    }

    fn changes(&self, surroundings: &Surroundings) -> Vec<Change> {
        let edits = diff::edits(&self.current(), &self.desired).into_iter();
        edits
            .filter(|edit| edit.path != write::last_applied_path())
            .map(|edit| self.change(edit, surroundings))
            .collect()
    }

    /// `surroundings` has the NodeConfigs, ScyllaDBMonitorings and ScyllaClusters, as far as they are known.
    pub fn plan(&self, surroundings: &Surroundings) -> Plan {
        let current = self.current();
        let changes = self.changes(surroundings);
        let mut findings = self.findings(&changes);
        if !changes.is_empty() {
            findings.extend(evidence_missing::finding(&self.missing));
        }
        for finding in &mut findings {
            finding.location = document::locate(&self.manifest, finding.path.as_ref());
        }

        let mut assumptions = self.assumptions.clone();
        if or_empty(&self.stored)["status"].is_null() && !changes.is_empty() {
            assumptions.push(Assumption::new(
                AssumptionId::NoStatus,
                "No status was seen: a new value differs from the operator's default.",
            ));
        }
        let route = self.route(&changes);
        Plan {
            target: Target { kind: CONFIG_KIND, id: self.id(), context: surroundings.context.clone(), member: None },
            operation: if self.stored.is_none() { PlanOperation::Create } else { PlanOperation::Update },
            operator_version: self.release.minor_name(),
            operator_release: self.release.to_string(),
            via: self.via,
            route: self.settings.route,
            passes: true,
            irreversible: Vec::new(),
            next: None,
            apply: None,
            is_of_a_release: false,
            safe_route_is_open: route.outcome == Outcome::Completes,
            changes,
            replication: Vec::new(),
            direct: route.clone(),
            safe: route,
            findings,
            assumptions,
            location: document::locate(&self.manifest, None),
            source: self.manifest.location(),
            staging: None,
            racks: 0,
            sides: [&current, &self.desired].map(|side| Side::Other(json!({"spec": side["spec"]}))),
        }
        .gated(&self.settings)
    }

    fn change(&self, Edit { path, before, after }: Edit, surroundings: &Surroundings) -> Change {
        let key = if path.starts_with(&Path::of("spec")) { path.last_key() } else { None };
        let rule = CONFIG_SPEC.iter().find(|field| Some(field.name) == key).and_then(|field| field.rule);
        let reach = REACHES.iter().find(|reach| Some(reach.field) == key);
        let in_effect = reach.and_then(|reach| or_empty(&self.stored)["status"][reach.status].as_str());
        let now = in_effect.map(|value| format!(" In effect now: {value}.")).unwrap_or_default();
        let (class, reason) = match rule {
            _ if self.rejections.iter().any(|rejection| path.starts_with(&rejection.path)) => (Class::Rejected, "This release does not take it.".into()),
            _ if self.manifest.name() != NAME => (Class::NoEffect, format!("The operator reads only the ScyllaOperatorConfig named {NAME}.")),
            _ if key.is_none() => (Class::InPlace, "Nothing inherits this object's metadata.".into()),
            None => (Class::Unknown, "The cluster serves this field, but there is no rule for it; it is counted as a restart of every ScyllaDB pod.".into()),
            Some(_) if json::is_blank(&before) && json::is_blank(&after) && key == Some(CONFIG_SPEC[0].name) => (Class::NoEffect, "An empty value means the same as none.".into()),
            Some(_) if in_effect.is_some() && in_effect == after.as_str() => {
                (Class::NoEffect, "This value is in effect already. It is now pinned, and no longer follows the operator's default.".into())
            }
            Some(rule) if rule.need == Need::Nothing => (Class::InPlace, format!("{}{now}", rule.why)),
            Some(rule) if key == Some(IMAGE_FIELD) => (Class::RolloutTriggering, format!("{}{now}", rule.why)),
            Some(rule) => (Class::RolloutTriggering, format!("{} No ScyllaDB pod restarts.{now}", rule.why)),
        };
        let pods = match reach {
            Some(_) if class == Class::RolloutTriggering && key == Some(IMAGE_FIELD) => self.pods_reached(surroundings),
            Some(reach) if class == Class::RolloutTriggering => workloads(reach, &surroundings.current),
            _ => Vec::from_iter((class == Class::Unknown).then(|| "perhaps every ScyllaDB pod".to_owned())),
        };
        let location = document::locate(&self.manifest, Some(&path));
        Change { location, ..Change::new(Edit { path, before, after }, class, reason, pods) }
    }

    /// Files may hold only some of the fleet.
    fn pods_reached(&self, surroundings: &Surroundings) -> Vec<String> {
        let stored = surroundings.current.everywhere(Kind::ScyllaCluster).filter(|cluster| self.reaches(cluster));
        let mut pods = Vec::new();
        for cluster in stored.filter_map(|stored| ScyllaCluster::new(Id::of(stored), stored).ok()) {
            for rack in cluster.racks() {
                let names =
                    (0..rack.size().min(MOST_MEMBERS)).rev().map(|ordinal| cluster.pod_name(&rack.name, ordinal));
                pods.extend(names.map(|name| Id::new(&cluster.id.namespace, &name).to_string()));
            }
        }
        if pods.is_empty() && surroundings.context.is_none() {
            pods.push("every pod that runs ScyllaDB 2026.3 or later".into());
        }
        pods
    }

    /// Quorum is for the clusters' own plans to judge, so both routes are this one.
    fn route(&self, changes: &[Change]) -> Route {
        let nowhere = State::vacant(self.release.into());
        if !self.rejections.is_empty() {
            return Route::barred(Outcome::Rejected, &nowhere);
        }
        let (of_nodes, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| is_a_new_exporter(change));
        let workloads: std::collections::BTreeSet<_> = others.iter().flat_map(|change| &change.pods).collect();
        let pods = of_nodes.iter().flat_map(|change| &change.pods);
        let restarted = pods.map(|pod| Step {
            pod: Some(pod.clone()),
            detail: None,
            ..Step::outside(StepKind::Restart, String::new())
        });
        let write = (!changes.is_empty() || self.stored.is_none())
            .then(|| Step::outside(StepKind::Write, format!("the {CONFIG_KIND}")));
        let replaced = workloads.into_iter().map(|workload| Step::outside(StepKind::Replace, workload.clone()));
        Route {
            steps: write.into_iter().chain(replaced).chain(restarted).collect(),
            ..Route::barred(Outcome::Completes, &nowhere)
        }
    }

    fn findings(&self, changes: &[Change]) -> Vec<Finding> {
        let rejected = self.rejections.iter().map(crate::checks::rejected::of_rejection);
        let unruled = changes.iter().filter(|change| change.class == Class::Unknown).map(|change| {
            let message = format!(
                "There is no rule for {}. It may restart the pods of every ScyllaCluster at once.",
                change.path
            );
            let remedy = "Upgrade the plugin; or run `kubectl scylla hold -A` first, and allow this finding.";
            Finding::new(UNKNOWN_FIELD, message, remedy).at(change.path.clone())
        });
        let overrides = REACHES.iter().filter_map(|reach| {
            let path = Path::of("spec").key(reach.field);
            let burden = reach.burden?;
            let value = path.get(&self.desired).as_str()?;
            let message = format!(
                "{path} pins {value:?} for every ScyllaDBMonitoring. ScyllaDB does not support a cluster that sets it, and operator upgrades no longer \
                move it. It is then for you to see to its security fixes, and {burden}."
            );
            let is_new = changes.iter().any(|change| change.path == path);
            Some(Finding::new(UNSUPPORTED_OVERRIDE, message, UNSUPPORTED_OVERRIDE.advice).at(path).info_unless(is_new))
        });
        let of_images = [self.utils_image_finding(changes), self.fleet_finding(changes)].into_iter().flatten();
        rejected.chain(unruled).chain(overrides).chain(of_images).chain(self.status_finding()).collect()
    }

    fn utils_image_finding(&self, changes: &[Change]) -> Option<Finding> {
        let path = Path::of("spec.scyllaUtilsImage");
        let image = path.get(&self.desired).as_str()?;
        let message = format!("{image} {}. The Jobs that tune the hosts fail with it.", unfit_for_tuning(image)?);
        let is_new = changes.iter().any(|change| change.path == path);
        Some(Finding::new(UTILS_IMAGE_UNFIT, message, UTILS_IMAGE_UNFIT.advice).at(path).info_unless(is_new))
    }

    fn fleet_finding(&self, changes: &[Change]) -> Option<Finding> {
        let change = changes.iter().find(|change| is_a_new_exporter(change) && change.restarts_pods)?;
        let message = "Every pod that runs ScyllaDB 2026.3 or later restarts for the node-exporter image, in every cluster of this Kubernetes cluster.";
        let finding = Finding::new(FLEET_RESTART, message, FLEET_RESTART.advice).at(change.path.clone());
        Some(finding.info_unless(self.settings.route == RouteKind::Direct))
    }

    fn status_finding(&self) -> Option<Finding> {
        let (severity, message, remedy) = match publication(or_empty(&self.stored), self.release) {
            Publication::Awaited if write::came_from_a_cluster(or_empty(&self.stored)) => (
                Severity::Info,
                "The operator has not published the status of the current spec yet. What depends on it is waiting, not broken.".to_owned(),
                "Wait. If it stays so, check that the operator is running.",
            ),
            Publication::Degraded(why) => {
                (Severity::Warning, format!("The {CONFIG_KIND} is Degraded, which waiting will not cure: {why}"), "Correct what the message names.")
            }
            _ => return None,
        };
        Some(Finding::new(OPERATOR_CONFIG_STATUS, message, remedy).with_severity(severity))
    }
}

fn is_a_new_exporter(change: &Change) -> bool {
    change.class == Class::RolloutTriggering && change.path == Path::of("spec").key(IMAGE_FIELD)
}

/// The workloads that a field reaches, by name where the fleet is known.
fn workloads(reach: &Reach, objects: &Inventory) -> Vec<String> {
    let Some((kind, what)) = reach.restarts else { return Vec::new() };
    if !objects.is_complete(kind, "") && objects.everywhere(kind).next().is_none() {
        return vec![format!("{what} of every {kind}")];
    }
    let is_external =
        |owner: &&Value| what == "Prometheus" && owner["spec"]["components"]["prometheus"]["mode"] == "External";
    objects
        .everywhere(kind)
        .filter(|owner| !is_external(owner))
        .map(|owner| format!("{what} of {kind} {}", Id::of(owner)))
        .collect()
}
