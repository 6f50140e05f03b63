//! `scylla.yaml` and the flags, option by option.
//!
//! A value can be a secret, so only names go into a finding or a row.

mod encryption;
mod faults;
mod logins;
mod neighbours;
mod permanent;
mod requirements;
mod rows;

use super::context::started_racks;
use super::needs::nothing_more;
use super::shared::launch;
use super::shared::startup::{coming, former, running, with_doubt};
use super::unready_pod::CURE_NOT_DELIVERED;
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::spec::RackSpec;
use crate::operator::startup::{Startup, populated};
use crate::scylladb::config::{self, ScyllaYaml};
pub use rows::rows;

pub const SCYLLA_OPTION_IGNORED: FindingKind = FindingKind {
    id: "scylla-option-ignored",
    severity: Severity::Warning,
    meaning: "A setting in scylla.yaml does nothing: it is unknown or misspelled, unused in this release of ScyllaDB, of the wrong type, or overridden by a flag. ScyllaDB starts without it.",
    advice: "Correct the setting, or remove it.",
};

pub const SCYLLA_OPTION_INVALID: FindingKind = FindingKind {
    id: "scylla-option-invalid",
    severity: Severity::Error,
    meaning: "ScyllaDB exits at its start: a flag is unknown to this release or has a value of the wrong type, or a setting needs another that is missing. Or it starts, and never turns Ready. It is a warning where the release's options or the rack's ConfigMap are not at hand.",
    advice: "The finding names the option.",
};

pub const SCYLLA_OPTION_PERMANENT: FindingKind = FindingKind {
    id: "scylla-option-permanent",
    severity: Severity::Error,
    meaning: "A setting changes that a node with data must keep: a feature that the cluster has enabled, its tokens, its partitioner, or where its data is. The node refuses to start, or starts empty.",
    advice: "Keep the old value. For another, add a datacenter or a cluster that has it, and move the data.",
};

pub const SCYLLA_OPTION_SPLITS: FindingKind = FindingKind {
    id: "scylla-option-splits",
    severity: Severity::Error,
    meaning: "A setting cannot change one node at a time: a node that has the new value cannot talk to one that has the old, so the rollout splits the cluster. That is so for encryption between nodes, and for their ports.",
    advice: "Make the change in the steps that the finding gives, with a full rollout after each.",
};

pub const DATA_OFF_VOLUME: FindingKind = FindingKind {
    id: "data-off-volume",
    severity: Severity::Error,
    meaning: "A directory of ScyllaDB's is on no volume that outlives the pod, so each restart wipes it. It is a warning for the commit log and hints.",
    advice: "Keep the directory under /var/lib/scylla.",
};

pub const LOGINS_CHANGED: FindingKind = FindingKind {
    id: "logins-changed",
    severity: Severity::Warning,
    meaning: "The authenticator or the authorizer changes so that clients which work now are refused by each node that restarts, or so that anybody is let in.",
    advice: "Go through the transitional authenticator or authorizer, and move the clients while that runs.",
};

pub const CHECK: Check = Check {
    defines: &[
        SCYLLA_OPTION_IGNORED,
        SCYLLA_OPTION_INVALID,
        SCYLLA_OPTION_PERMANENT,
        SCYLLA_OPTION_SPLITS,
        DATA_OFF_VOLUME,
        LOGINS_CHANGED,
    ],
    // The ConfigMaps are read for `config_not_applied`.
    needs: nothing_more,
    run: &[faults::of_flags, of_racks],
};

/// How one rack's nodes start, before the change and after it.
struct RackSettings<'a> {
    context: &'a Context<'a>,
    /// None for a new cluster, and where the old file is not at hand to compare with. For a new rack, another's.
    old: Option<Startup<'a>>,
    /// What an unfinished apply knows nodes to run on. The first of them is `old`.
    running: Vec<Startup<'a>>,
    /// What a node that restarts by itself gets.
    stored: Option<Startup<'a>>,
    new: Startup<'a>,
}

/// What is wrong with an option.
struct OptionHazard {
    option: &'static str,
    finding: Finding,
}

impl OptionHazard {
    fn new(option: &'static str, kind: FindingKind, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { option, finding: Finding::new(kind, message, remedy) }
    }

    fn led_by(mut self, lead: &str) -> Self {
        self.finding.message = format!("{lead} {}", self.finding.message);
        self
    }

    fn into_warning(self) -> Self {
        Self { finding: self.finding.with_severity(Severity::Warning), ..self }
    }
}

fn of_racks(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::<Finding>::new();
    for settings in RackSettings::all(context) {
        for finding in settings.findings() {
            let is_alike = |known: &&mut Finding| {
                known.message == finding.message || [known.kind, finding.kind] == [CURE_NOT_DELIVERED; 2]
            };
            match findings.iter_mut().find(is_alike) {
                Some(known) if known.severity < finding.severity => *known = finding,
                Some(_) => {}
                None => findings.push(finding),
            }
        }
    }
    findings
}

impl<'a> RackSettings<'a> {
    fn all(context: &'a Context<'a>) -> impl Iterator<Item = Self> {
        populated(context.desired()).map(|rack| Self::of(context, rack))
    }

    fn of(context: &'a Context<'a>, rack: &'a RackSpec) -> Self {
        let new = coming(context, rack);
        let is_seen = |side: &Startup| side.config_map.is_some() || context.lacks_config_map(side.rack.config_map());
        let is_comparable = |old: &Startup| {
            let is_renamed = old.rack.config_map() != rack.config_map();
            let had_none = context.surroundings.has_past || (is_renamed && old.rack.scylla_config.is_empty());
            let is_new_and_bare = old.rack.name != rack.name && rack.scylla_config.is_empty();
            let are_at_hand = match is_seen(&new) {
                true => is_seen(old) || had_none,
                false if is_renamed => is_seen(old) && is_new_and_bare,
                false => !is_seen(old),
            };
            are_at_hand && !old.has_an_unread_file() && !new.has_an_unread_file()
        };
        let running: Vec<_> = running(context, rack).into_iter().filter(is_comparable).collect();
        let stored = former(context, rack).filter(is_comparable);
        Self { context, old: running.first().or(stored.as_ref()).cloned(), running, stored, new }
    }

    /// What is wrong with the new settings beside the earlier ones.
    fn hazards_of_the_change(&self) -> Vec<OptionHazard> {
        let (Some(old), new) = (&self.old, &self.new) else { return Vec::new() };
        let mut hazards = permanent::of_the_node(old, new);
        if old.rack.name != new.rack.name {
            return hazards;
        }
        let sides = || self.running.iter().chain(&self.stored);
        // The database has only what all of its nodes have.
        let nodes: Vec<_> = self.context.input.running_nodes().filter(|node| !node.has_an_unread_file()).collect();
        let is_everywhere = |hazard: &OptionHazard| {
            nodes.iter().all(|node| permanent::of_the_database(node, new).iter().any(|it| it.finding == hazard.finding))
        };
        hazards.extend(sides().flat_map(|side| permanent::of_the_database(side, new)).filter(is_everywhere));
        // Going back to what nodes still run on makes no new split, and may end one. A volume may still go missing.
        let goes_back = self.running.first().is_some_and(|oldest| oldest.is_alike(new));
        let of_traffic = sides().flat_map(|side| encryption::of_change(self.context, side, new));
        hazards.extend(of_traffic.filter(|hazard| !goes_back || hazard.finding.kind == SCYLLA_OPTION_INVALID));
        if !self.running.is_empty() {
            hazards =
                Vec::from_iter(hazards.into_iter().map(|it| OptionHazard { finding: with_doubt(it.finding), ..it }));
        }
        hazards.extend(logins::of_change(old, new));
        hazards
    }

    fn findings(&self) -> Vec<Finding> {
        let of_one_side = |side: &Startup| -> Vec<_> {
            [requirements::hazards, encryption::hazards, logins::hazards].into_iter().flat_map(|of| of(side)).collect()
        };
        let mut lasting = of_one_side(&self.new);
        let earlier: Vec<_> = self.running.iter().chain(&self.stored).flat_map(of_one_side).collect();
        let mut of_the_change = self.hazards_of_the_change();
        let is_told_already = |hazard: &OptionHazard| {
            of_the_change.iter().any(|told| (told.option, told.finding.kind) == (hazard.option, hazard.finding.kind))
        };
        let cure = self.undelivered_cure(&earlier, &lasting);
        lasting.retain(|hazard| !is_told_already(hazard));
        let neighbourly: Vec<_> =
            neighbours::hazards(self).into_iter().filter(|hazard| !is_told_already(hazard)).collect();
        of_the_change.extend(neighbourly);
        for OptionHazard { finding, .. } in &mut lasting {
            let strikes = finding.severity == Severity::Error && self.starts_a_node();
            if !strikes && earlier.iter().any(|hazard| hazard.finding.message == finding.message) {
                finding.severity = Severity::Info;
            }
        }
        let hazards = lasting.into_iter().chain(of_the_change).map(|hazard| self.placed(hazard));
        hazards.chain(cure).chain(faults::of_file(self)).collect()
    }

    /// A ConfigMap that is corrected in place needs no new pod: the container reads it when it next restarts.
    fn undelivered_cure(&self, earlier: &[OptionHazard], lasting: &[OptionHazard]) -> Option<Finding> {
        let old = former(self.context, self.new.rack).filter(|old| old.rack.name == self.new.rack.name)?;
        let is_renamed = old.rack.config_map() != self.new.rack.config_map();
        let is_cured = |hazard: &&OptionHazard| {
            (hazard.finding.kind, hazard.finding.severity) == (SCYLLA_OPTION_INVALID, Severity::Error)
                && (is_renamed || old.has_flag(hazard.option))
                && lasting.iter().all(|lasting| lasting.finding.message != hazard.finding.message)
        };
        let is_invalid = old.config_map.is_some_and(|map| matches!(config::settings(map), ScyllaYaml::Invalid { .. }));
        let fault = match earlier.iter().find(is_cured) {
            Some(hazard) => &hazard.finding.message,
            None if is_invalid && is_renamed => "Its scylla.yaml is no valid YAML mapping.",
            None => return None,
        };
        launch::undelivered(self.context, fault, Some(&self.file_path()))
    }

    fn placed(&self, OptionHazard { option, finding }: OptionHazard) -> Finding {
        let is_a_flag = self.new.has_flag(option) || self.old.as_ref().is_some_and(|old| old.has_flag(option));
        let finding = finding.at(if is_a_flag { Path::of("spec.scyllaArgs") } else { self.file_path() });
        let name = self.new.rack.config_map();
        // The default name seldom has a ConfigMap behind it, but may where the other racks or datacenters have one.
        let is_by_comparison = [SCYLLA_OPTION_SPLITS, SCYLLA_OPTION_PERMANENT].contains(&finding.kind) && !is_a_flag;
        let is_meant = !self.new.rack.scylla_config.is_empty() || is_by_comparison;
        if self.new.config_map.is_some() || !is_meant || self.context.lacks_config_map(name) {
            return finding;
        }
        let message = format!("{} ConfigMap {name} is not at hand, and may say otherwise.", finding.message);
        Finding { message, severity: finding.severity.min(Severity::Warning), ..finding }
    }

    fn file_path(&self) -> Path {
        Path::rack(&self.new.rack.name).key("scyllaConfig")
    }

    fn starts_a_node(&self) -> bool {
        started_racks(&self.context.route.steps).contains(self.new.rack.name.as_str())
    }
}
