//! Classifies each changed field. Whether it restarts pods is found by projecting the templates with and without it.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::plan_input::PlanInput;
use crate::k8s::diff::{self, Edit};
use crate::k8s::path::Path;
use crate::k8s::quantity::millis;
use crate::k8s::write;
use crate::manifest::Location;
use crate::model::settings::RouteKind;
use crate::operator::capacity;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::config::CONFIG_KIND;
use crate::operator::fields::{self, Need, Rule};
use crate::operator::node_exporter::{IMAGE_FIELD, ImageChange};
use crate::operator::release::Behaviour;
use crate::operator::template::Template;
use crate::operator::{handoff, labels};
use crate::util::json::{self, Lenient};
use crate::util::words;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub path: Path,
    pub before: Value,
    pub after: Value,
    pub class: Class,
    pub restarts_pods: bool,
    /// The pods that this release restarts for it.
    pub pods: Vec<String>,
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// For `spec.scyllaArgs`: a row for each flag that changes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Change>,
}

/// What a field needs, as opposed to what the operator does for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub enum Class {
    RolloutTriggering,
    BootstrapOnly,
    NextRestart,
    Scaling,
    InPlace,
    NoEffect,
    Rejected,
    Unknown,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::RolloutTriggering => "rollout-triggering",
            Self::BootstrapOnly => "bootstrap-only",
            Self::NextRestart => "next-restart",
            Self::Scaling => "scaling",
            Self::InPlace => "in-place",
            Self::NoEffect => "no-effect",
            Self::Rejected => "rejected",
            Self::Unknown => "unknown",
        })
    }
}

impl From<Class> for String {
    fn from(class: Class) -> Self {
        class.to_string()
    }
}

impl Change {
    pub fn new(Edit { path, before, after }: Edit, class: Class, reason: String, pods: Vec<String>) -> Self {
        let restarts_pods = !pods.is_empty();
        Self { path, before, after, class, restarts_pods, pods, reason, location: None, flags: Vec::new() }
    }

    /// Whether it is the same amount in another notation.
    pub fn is_respelled_quantity(&self) -> bool {
        is_respelled_quantity(&self.path, &self.before, &self.after)
    }

    /// The ScyllaDBDatacenter's annotation that keeps this removed setting in force.
    pub fn kept_by(&self) -> Option<&'static str> {
        if self.class == Class::NoEffect { kept_by(&self.path, &self.before, &self.after) } else { None }
    }
}

pub fn classify(input: &PlanInput) -> Vec<Change> {
    let classifier = Classifier::new(input);
    let (recorded, edits): (Vec<_>, Vec<_>) =
        without_incidental_defaults(input, diff::edits(input.before.cluster.body(), input.desired.body()))
            .into_iter()
            .partition(|edit| edit.path == write::last_applied_path());
    let mut changes: Vec<_> =
        of_the_fleet(input).into_iter().chain(edits.into_iter().map(|edit| classifier.change(edit))).collect();

    // kubectl's own annotation changes with every edit. It is listed where it restarts a pod that nothing else does.
    let explained: BTreeSet<_> = changes.iter().flat_map(|change| change.pods.clone()).collect();
    let is_in_the_manifest = input.recorder.is_none();
    let recorded = recorded.into_iter().map(|edit| classifier.change(edit));
    changes
        .extend(recorded.filter(|change| is_in_the_manifest || change.pods.iter().any(|pod| !explained.contains(pod))));
    changes
}

/// Drops the CRD defaults that only come or go with the object around a field that the user did change.
fn without_incidental_defaults(input: &PlanInput, edits: Vec<Edit>) -> Vec<Edit> {
    let is_incidental = |edit: &Edit| {
        let path = &edit.path;
        let value = if edit.before.is_null() { &edit.after } else { &edit.before };
        let known = [
            ("spec.network", "ipFamilyPolicy", "SingleStack"),
            ("spec.alternator", "servingCertificate.type", "OperatorManaged"),
        ];
        known.into_iter().any(|(parent, key, default)| {
            let parent = Path::of(parent);
            let comes_or_goes =
                [&input.before.cluster, &input.desired].iter().any(|side| parent.get(side.body()).is_null());
            let has_company = edits.iter().any(|other| other.path != *path && other.path.starts_with(&parent));
            value == default && comes_or_goes && has_company && *path == parent.keys(key)
        })
    };
    edits.iter().filter(|edit| !is_incidental(edit)).cloned().collect()
}

/// What is no field of the cluster, and gives every rack another pod template.
fn of_the_fleet(input: &PlanInput) -> Vec<Change> {
    let desired = &input.desired;
    let change = |path: Path, before: Value, after: Value, reason: &str| {
        let kept = desired.racks().iter().filter(|rack| input.before.rack(&rack.name).is_some());
        let pods: Vec<_> =
            kept.flat_map(|rack| (0..rack.size()).rev().map(|ordinal| desired.pod_name(&rack.name, ordinal))).collect();
        let reason = format!("{reason}, and all clusters roll at the same time.");
        Change::new(Edit { path, before, after }, Class::RolloutTriggering, reason, pods)
    };
    let upgrade = input.leaving.map(|leaving| {
        let [from, to] = [leaving, input.before.operator.release].map(|release| release.to_string().into());
        change(Path::of("operator"), from, to, "The operator's image is the sidecar of every ScyllaDB pod")
    });
    let exporter = input.node_exporter.clone().map(|ImageChange { before, after }| {
        let path = Path::of(CONFIG_KIND).key("spec").key(IMAGE_FIELD);
        change(path, before, after, "It is the image of a container in every pod")
    });
    upgrade.into_iter().chain(exporter).collect()
}

struct Classifier<'a> {
    input: &'a PlanInput,
    /// The racks on both sides whose templates differ, each with both.
    changed: Vec<(&'a str, &'a Template, &'a Template)>,
}

impl<'a> Classifier<'a> {
    fn new(input: &'a PlanInput) -> Self {
        let pairs = input.desired.racks().iter().zip(&input.desired_templates);
        let kept = pairs
            .filter_map(|(rack, new)| Some((rack.name.as_str(), &**input.before.required_of(&rack.name)?, &**new)));
        // A hand edit may have made the change already.
        let is_there = |rack: &str, new: &Template| {
            input
                .before
                .rack(rack)
                .is_some_and(|rack| rack.operator_template.is_some() && *rack.revision.template == *new)
        };
        Self { input, changed: kept.filter(|(rack, old, new)| old != new && !is_there(rack, new)).collect() }
    }

    fn change(&self, edit: Edit) -> Change {
        let input = self.input;
        let racks = self.racks_changed_by(&edit);
        let (class, reason) = self.class(&edit, !racks.is_empty());
        let pods_of = |rack: &'a str| {
            (0..input.desired.members_of(rack)).rev().map(move |ordinal| input.desired.pod_name(rack, ordinal))
        };
        let pods: Vec<_> =
            if class == Class::Rejected { Vec::new() } else { racks.into_iter().flat_map(pods_of).collect() };
        Change { location: input.locate(Some(&edit.path)), ..Change::new(edit, class, reason, pods) }
    }

    /// The racks whose templates this edit changes on its own, or together with the others.
    fn racks_changed_by(&self, edit: &Edit) -> Vec<&'a str> {
        if is_about_whole_racks(&edit.path) {
            let moved = self
                .changed
                .iter()
                .filter(|(_, old, new)| old.label(labels::RACK_ORDINAL) != new.label(labels::RACK_ORDINAL));
            let list = if edit.before.is_null() { &self.input.desired } else { &self.input.before.cluster };
            let position = |name: &str| list.racks().iter().position(|rack| rack.name == name);
            return moved
                .map(|(rack, ..)| *rack)
                .filter(|rack| position(rack) > edit.path.rack_name().and_then(position))
                .collect();
        }
        if edit.path == write::last_applied_path() {
            let recorded = |template: &'a Template| template.metadata.annotations.get(write::LAST_APPLIED);
            return self
                .changed
                .iter()
                .filter(|(_, old, new)| recorded(old) != recorded(new))
                .map(|(rack, ..)| *rack)
                .collect();
        }
        let candidates: Vec<_> =
            self.changed.iter().filter(|(rack, ..)| edit.path.rack_name().is_none_or(|name| name == *rack)).collect();
        let is_a_count = edit.path.rack_name().is_some_and(|rack| edit.path == Path::rack(rack).key("members"));
        if candidates.is_empty() || is_a_count {
            return Vec::new();
        }
        let what_if = |cluster: &ScyllaCluster, value: &Value| {
            let cluster = cluster.with([(edit.path.clone(), value.clone())]);
            let is_concerned = |rack: &str| edit.path.rack_name().is_none_or(|name| name == rack);
            let names = cluster.racks().iter().map(|rack| rack.name.clone()).filter(|rack| is_concerned(rack));
            names
                .zip(self.input.before.project_racks(&cluster, is_concerned))
                .collect::<std::collections::BTreeMap<_, _>>()
        };
        let alone = what_if(&self.input.before.cluster, &edit.after);
        let without = std::cell::LazyCell::new(|| what_if(&self.input.desired, &edit.before));
        let is_changed = |(rack, old, new): &&&(&str, &Template, &Template)| {
            alone.get(*rack).is_none_or(|alone| **alone != **old)
                || without.get(*rack).is_none_or(|without| **without != **new)
        };
        candidates.iter().filter(is_changed).map(|(rack, ..)| *rack).collect()
    }

    fn class(&self, edit: &Edit, changes_template: bool) -> (Class, String) {
        let input = self.input;
        let path = &edit.path;
        let refuses = |at: &Path| {
            path.overlaps(at) && *at != Path::of("spec") && (*at == Path::racks()) == (*path == Path::racks())
        };
        let is_safe = input.settings.route == RouteKind::Safe;
        let grows = || (Class::InPlace, "The volumes grow under their running pods.".into());
        if let Some(rejection) = input.rejections.iter().find(|rejection| refuses(&rejection.path)) {
            if input.grows_past(rejection) && is_safe {
                return grows();
            }
            return (Class::Rejected, format!("{} {}", rejection.path, rejection.complaint));
        }
        // The target of an apply that is picked up is not admitted again, and so has no rejection.
        let is_capacity = path.rack_name().is_some_and(|rack| *path == capacity::path(rack));
        if is_capacity && is_safe && input.settings.grows_volumes && millis(&edit.after) > millis(&edit.before) {
            return grows();
        }
        let Some(rule) = fields::rule_for(path) else {
            return (
                Class::Unknown,
                "The cluster serves this field, but there is no rule for it; it is counted as a restart.".into(),
            );
        };
        if rule.need == Need::Scaling {
            return scaling(edit, changes_template);
        }
        let (class, reason) =
            if changes_template { with_a_restart(edit, rule) } else { self.without_a_restart(edit, rule) };
        (class, reason.to_owned())
    }

    fn without_a_restart(&self, edit: &Edit, rule: Rule) -> (Class, &'static str) {
        let release = self.input.before.operator.release;
        let uses_datacenter = release.does(Behaviour::UsesDatacenter);
        let path = &edit.path;
        let key = edit.path.last_key().unwrap_or_default();
        let is_metadata = path.starts_with(&Path::of("metadata"));
        let is_map_entry = path.segments().iter().rev().nth(1).is_some_and(|parent| {
            matches!(parent, crate::k8s::path::Segment::Key(name) if name == "labels" || name == "annotations")
        });
        let is_pointer = matches!(key, "minReadySeconds" | "allocateLoadBalancerNodePorts" | "ingress");
        let alternator_is_off =
            self.input.desired.spec.alternator.as_ref().is_none_or(|alternator| alternator.port <= 0);
        match rule.need {
            _ if json::is_blank(&edit.before) && json::is_blank(&edit.after) && !is_map_entry && !is_pointer => {
                (Class::NoEffect, "An empty value means the same as none.")
            }
            _ if is_respelled_quantity(path, &edit.before, &edit.after) => {
                (Class::NoEffect, "It is the same amount, and reaches the pod in the same spelling.")
            }
            _ if uses_datacenter
                && (kept_by(path, &edit.before, &edit.after).is_some() || (is_metadata && edit.after.is_null())) =>
            {
                (
                    Class::NoEffect,
                    "From operator 1.15 the removal goes no further: the ScyllaDBDatacenter keeps the old value, and so do the pods.",
                )
            }
            Need::Inherited if is_metadata => {
                (Class::InPlace, "It is set on the ScyllaCluster, and the pods do not inherit it.")
            }
            Need::Nothing if key == "disabled" && uses_datacenter => (Class::NoEffect, rule.why),
            Need::Inherited | Need::Nothing => (Class::InPlace, rule.why),
            Need::Ignored => (Class::NoEffect, rule.why),
            Need::JoiningNode => (Class::BootstrapOnly, rule.why),
            Need::Restart if key == "cpuset" && uses_datacenter => (Class::NoEffect, rule.why),
            Need::Restart
                if key == "writeIsolation" && (release.does(Behaviour::ManagesConfig) || alternator_is_off) =>
            {
                (
                    Class::NoEffect,
                    "It changes nothing that ScyllaDB is started with; before operator 1.12, Alternator needs a port.",
                )
            }
            Need::Restart if !uses_datacenter => {
                (Class::NextRestart, "This release restarts nothing for it; each node picks it up when it next starts.")
            }
            _ if key == "volumes" && uses_datacenter => (
                Class::NoEffect,
                "From operator 1.15, only volumes that are mounted reach the pod, and those are unchanged.",
            ),
            _ if self.changed.is_empty() && self.input.before.racks.is_empty() => (Class::RolloutTriggering, rule.why),
            _ => (
                Class::NoEffect,
                "The pod template comes out the same: this is a default spelled out, or a value that the operator overrides.",
            ),
        }
    }
}

fn with_a_restart(edit: &Edit, rule: Rule) -> (Class, &'static str) {
    match rule.need {
        Need::JoiningNode => (Class::BootstrapOnly, rule.why),
        _ if edit.path == write::last_applied_path() => {
            (Class::RolloutTriggering, "`kubectl apply` records the whole manifest here, and pods inherit it.")
        }
        _ if is_respelled_quantity(&edit.path, &edit.before, &edit.after) => {
            (Class::RolloutTriggering, "It is the same amount, but the pod template keeps its notation and so changes.")
        }
        // Only the default that comes with turning Alternator on.
        Need::Nothing | Need::Ignored => (
            Class::RolloutTriggering,
            "It comes or goes with spec.alternator, whose certificate is mounted in the pod.",
        ),
        _ => (Class::RolloutTriggering, rule.why),
    }
}

fn scaling(edit: &Edit, moves_racks: bool) -> (Class, String) {
    let members = |side: &Value| if side.is_object() { side["members"].count() } else { side.count() }.unwrap_or(0);
    let before = members(&edit.before);
    let after = members(&edit.after);
    let nodes = words::count(before.abs_diff(after) as usize, "node");
    let shift = if moves_racks { " The racks after it change position, which is a pod label." } else { "" };
    match (edit.path.rack_name(), is_about_whole_racks(&edit.path)) {
        (None, _) => (Class::RolloutTriggering, "A rack's position in the list is a label on its pods.".into()),
        (_, true) if edit.before.is_null() => (Class::Scaling, format!("A new rack of {nodes}.{shift}")),
        (_, true) => (Class::Scaling, format!("The empty rack's StatefulSet is deleted.{shift}")),
        _ if after > before => (Class::Scaling, format!("It adds {nodes}, one at a time.")),
        _ if after < before => {
            (Class::Scaling, format!("It decommissions {nodes} from the top, and deletes the data there."))
        }
        _ => (Class::NoEffect, "The rack has no members either way.".into()),
    }
}

fn is_about_whole_racks(path: &Path) -> bool {
    *path == Path::racks() || path.rack_name().is_some_and(|name| *path == Path::rack(name))
}

fn is_respelled_quantity(path: &Path, before: &Value, after: &Value) -> bool {
    let is_resource = path.rack_name().is_some_and(|rack| {
        ["resources", "agentResources"].iter().any(|key| path.starts_with(&Path::rack(rack).key(key)))
    });
    is_resource && millis(before).is_some() && millis(before) == millis(after)
}

fn kept_by(path: &Path, before: &Value, after: &Value) -> Option<&'static str> {
    let (annotation, _) = handoff::CARRIED_FIELDS.into_iter().find(|(_, field)| *path == Path::of(field))?;
    (!json::is_blank(before) && json::is_blank(after)).then_some(annotation)
}
