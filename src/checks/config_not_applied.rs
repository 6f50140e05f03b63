//! The racks' own scylla.yaml, which nodes read when they start and the operator does not watch.
//!
//! A ConfigMap can hold anything, so none of its keys or contents go into these findings.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::context::started_racks;
use super::needs::{Outlook, Wanted};
use super::pending_restart::{PENDING_RESTART, RESTART_ADVICE};
use super::{Check, Context};
use crate::engine::route::Outcome;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::views::Pod;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::spec::RackSpec;
use crate::scylladb::config::{self, ScyllaYaml, files, mean_the_same};
use crate::util::json::Lenient;
use crate::util::words;

pub const CONFIG_NOT_APPLIED: FindingKind = FindingKind {
    id: "config-not-applied",
    severity: Severity::Warning,
    meaning: "A rack's ConfigMap is missing, has no key scylla.yaml, or changes while nothing restarts. Nodes read it only when they start, and start without it if it is not there. It is an error where they cannot start: scylla.yaml is no valid YAML, or a ConfigMap that a volume mounts is missing; and where one that changes is immutable.",
    advice: "Store the settings under scylla.yaml, and apply them with `apply --safe --restart-for-config`.",
};

pub const CHECK: Check = Check { defines: &[CONFIG_NOT_APPLIED], needs, run: &[config_maps] };

fn needs(outlook: &Outlook) -> Vec<Wanted> {
    // By name, so that a plan for one cluster fetches no other ConfigMap.
    let racks = outlook.transition.before.cluster.racks().iter().chain(outlook.transition.desired.racks());
    racks.map(|rack| Wanted::One(Kind::ConfigMap, rack.config_map().into())).collect()
}

fn config_maps(context: &Context) -> Vec<Finding> {
    let mut racks_by_name = BTreeMap::<_, Vec<_>>::new();
    for rack in context.desired().racks().iter().filter(|rack| rack.size() > 0) {
        racks_by_name.entry(rack.config_map()).or_default().push(rack);
    }
    let finding = |(name, racks): (&str, Vec<&RackSpec>)| {
        let path = Path::rack(&racks.first()?.name).key("scyllaConfig");
        let [existing, written] = [context.existing(Kind::ConfigMap, name), context.written(Kind::ConfigMap, name)];
        let usage = Usage { context, name, racks, existing, written };
        let checks = [
            Usage::invalid,
            Usage::immutable,
            Usage::missing,
            Usage::pruned,
            Usage::misfiled,
            Usage::shared,
            Usage::edited,
            Usage::edited_earlier,
        ];
        Some(checks.iter().find_map(|check| check(&usage))?.at(path))
    };
    racks_by_name.into_iter().filter_map(finding).collect()
}

/// A ConfigMap, and the racks that name it.
struct Usage<'a> {
    context: &'a Context<'a>,
    name: &'a str,
    racks: Vec<&'a RackSpec>,
    existing: Option<&'a Value>,
    written: Option<&'a Value>,
}

impl Usage<'_> {
    /// Whether this route writes other files into it.
    fn is_rewritten(&self) -> bool {
        let is_part_of_the_work = self.context.input.work().config_maps.iter().any(|edit| edit.name == self.name);
        let differs = self.written.is_some() && files(self.existing) != files(self.written);
        differs && (is_part_of_the_work || self.context.writes_config())
    }

    fn immutable(&self) -> Option<Finding> {
        (self.is_rewritten() && self.existing?["immutable"] == true).then(|| {
            let message = format!("ConfigMap {} is immutable, so the API server refuses its new contents.", self.name);
            let remedy = "Put them in a ConfigMap of another name, and give that as the racks' scyllaConfig.";
            Finding::new(CONFIG_NOT_APPLIED, message, remedy).with_severity(Severity::Error)
        })
    }

    fn shared(&self) -> Option<Finding> {
        let id = &self.context.desired().id;
        let reads_it = |cluster: &&Value| {
            let racks = ScyllaCluster::new(Id::of(cluster), cluster).map(|cluster| cluster.spec.datacenter.racks);
            cluster.name() != id.name && racks.unwrap_or_default().iter().any(|rack| rack.config_map() == self.name)
        };
        // A resume has no input, and may have written it already.
        let is_changed = self.is_rewritten() || self.written.is_none();
        self.context.input.work().config_maps.iter().find(|edit| edit.name == self.name && is_changed)?;
        let others = self.context.surroundings.current.all(Kind::ScyllaCluster, &id.namespace).filter(reads_it);
        let others = Some(words::list(others.map(|cluster| cluster.name()))).filter(|others| !others.is_empty())?;
        let message = format!(
            "ScyllaCluster {others} reads ConfigMap {} too, and its nodes take the new settings when they next start.",
            self.name
        );
        let remedy = "One run restarts the clusters whose manifests it is given, and a resume only one. Give the others a \
                      `kubectl scylla restart` afterwards, or a ConfigMap of their own.";
        Some(Finding::new(CONFIG_NOT_APPLIED, message, remedy))
    }

    fn invalid(&self) -> Option<Finding> {
        // The safe route does not write the input's ConfigMap, which may be the cure.
        let in_use =
            [self.context.coming_config_map(self.name), self.existing.filter(|_| !self.context.writes_config())];
        let line = in_use.into_iter().flatten().find_map(|map| match config::settings(map) {
            ScyllaYaml::Invalid { line } => Some(line),
            _ => None,
        })?;
        let message = format!(
            "The scylla.yaml of ConfigMap {} is no valid YAML mapping, at its line {line}. A node of rack {} that starts with it never comes up.",
            self.name,
            self.rack_names()
        );
        let is_edited = self.written.is_some() && files(self.existing) != files(self.written);
        let strikes = is_edited || self.is_newly_named() || self.starts_a_node();
        let finding = Finding::new(CONFIG_NOT_APPLIED, message, "Apply a corrected one before any node starts.");
        Some(finding.with_severity(Severity::Error).info_unless(strikes))
    }

    fn missing(&self) -> Option<Finding> {
        // The default name is in most examples, with no ConfigMap behind it.
        let is_meant = self.name != RackSpec::default().config_map();
        let loses_settings = self.racks.iter().any(|rack| {
            let former = self.context.before().cluster.rack(&rack.name);
            former.is_some_and(|former| self.context.existing(Kind::ConfigMap, former.config_map()).is_some())
        });
        if self.existing.or(self.written).is_some() || !(is_meant || loses_settings) {
            return None;
        }
        let whereabouts = if self.context.lacks_config_map(self.name) {
            "does not exist"
        } else if loses_settings {
            "is not among those at hand, unlike the one it replaces"
        } else {
            return None;
        };
        let message = format!(
            "ConfigMap {} {whereabouts}. The nodes of rack {} start without it, on default settings.",
            self.name,
            self.rack_names()
        );
        let remedy = "Create it with the key scylla.yaml before any node starts, or correct scyllaConfig.";
        Some(Finding::new(CONFIG_NOT_APPLIED, message, remedy).info_unless(self.is_newly_named()))
    }

    fn pruned(&self) -> Option<Finding> {
        (self.context.surroundings.has_past && self.existing.is_some() && self.written.is_none()).then(|| {
            let message = format!(
                "ConfigMap {} is no longer in the input. Once it is pruned, each node of rack {} that starts has default settings.",
                self.name,
                self.rack_names()
            );
            Finding::new(CONFIG_NOT_APPLIED, message, "Put it back, unless something else now deploys it.")
        })
    }

    fn misfiled(&self) -> Option<Finding> {
        let config_map = self.written.or(self.existing)?;
        let keys = |map: &Value| {
            ["data", "binaryData"].iter().filter_map(|key| Some(map[key].as_object()?.len())).sum::<usize>()
        };
        let [settings, snitch] = files(Some(config_map));
        if settings.is_some() || keys(config_map) == usize::from(snitch.is_some()) {
            return None;
        }
        let is_edited = self
            .existing
            .is_none_or(|existing| ["data", "binaryData"].iter().any(|key| existing[key] != config_map[key]));
        let message = format!(
            "ConfigMap {} has no key scylla.yaml, so the nodes of rack {} will never read its settings.",
            self.name,
            self.rack_names()
        );
        let finding = Finding::new(CONFIG_NOT_APPLIED, message, "Store them under the key scylla.yaml.");
        Some(finding.info_unless(is_edited || self.is_newly_named()))
    }

    fn edited(&self) -> Option<Finding> {
        let is_comparable =
            self.written.is_some() && (self.existing.is_some() || self.context.lacks_config_map(self.name));
        if !is_comparable || mean_the_same(self.existing, self.written) {
            return None;
        }
        let context = self.context;
        let name = self.name;
        if !context.writes_config() && self.starts_a_node() {
            let message = format!(
                "The safe route writes only the ScyllaCluster, so nodes would start without the new contents of ConfigMap {name}."
            );
            return Some(Finding::new(
                CONFIG_NOT_APPLIED,
                message,
                "Pass --restart-for-config, or apply the ConfigMap first; that restarts nothing.",
            ));
        }
        let pods = self.untouched_pods();
        let message = format!(
            "ConfigMap {name} changes, but nothing restarts {}. Each node keeps its old settings until it next starts.",
            words::list(&pods)
        );
        (!pods.is_empty()).then(|| Finding::new(CONFIG_NOT_APPLIED, message, PENDING_RESTART.advice))
    }

    fn edited_earlier(&self) -> Option<Finding> {
        if files(self.existing) == [None, None] {
            return None;
        }
        let edited = config::written_at(self.existing?)?;
        let started = |pod: Pod| pod.scylla_started_at().is_some_and(|time| time < edited);
        let mut pods = self.untouched_pods();
        pods.retain(|pod| self.context.node(pod).pod.is_some_and(started));
        let message = format!(
            "ConfigMap {} was last written at {edited}, after the start of {}. Its settings may be pending there.",
            self.name,
            words::list(&pods)
        );
        let remedy = format!("{RESTART_ADVICE}`{}`.", self.context.input.command("restart"));
        (!pods.is_empty()).then(|| Finding::new(CONFIG_NOT_APPLIED, message, remedy).with_severity(Severity::Info))
    }

    /// The pods that stay, and that the route does not restart. None if it does not get to its end.
    fn untouched_pods(&self) -> Vec<String> {
        let before = self.context.before();
        let route = self.context.route;
        if route.outcome != Outcome::Completes {
            return Vec::new();
        }
        let restarted: BTreeSet<_> = route
            .steps
            .iter()
            .filter(|step| step.action.starts_a_node())
            .filter_map(|step| step.pod.as_ref())
            .collect();
        let pods = self.racks.iter().flat_map(|rack| {
            let staying = before.rack(&rack.name).map_or(0, |running| running.nodes.count()).min(rack.size());
            (0..staying).map(|ordinal| before.cluster.pod_name(&rack.name, ordinal))
        });
        pods.filter(|pod| !restarted.contains(pod)).collect()
    }

    fn starts_a_node(&self) -> bool {
        let started = started_racks(&self.context.route.steps);
        self.racks.iter().any(|rack| started.contains(rack.name.as_str()))
    }

    /// Whether no rack has named it so far, or one that stays turns to it.
    fn is_newly_named(&self) -> bool {
        let former = &self.context.before().cluster;
        former.racks().iter().all(|rack| rack.config_map() != self.name)
            || self.racks.iter().filter_map(|rack| former.rack(&rack.name)).any(|rack| rack.config_map() != self.name)
    }

    fn rack_names(&self) -> String {
        words::list(self.racks.iter().map(|rack| &rack.name))
    }
}
