//! Racks and replication that ScyllaDB does not allow together, for keyspaces with tablets.

use super::context::started_racks;
use super::needs::nothing_more;
use super::shared::resizes::{racks_in_use, resizes};
use super::shared::startup::{coming, data_racks, former};
use super::shared::{launch, tablets};
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::startup::{Startup, populated};
use crate::scylladb::database::QuorumRequirement;
use crate::scylladb::keyspace::{Distribution, FIRST_WITH_RACK_LISTS, Factor, Keyspace, KeyspaceOrigin};
use crate::util::words;

pub const RF_RACK_INVALID: FindingKind = FindingKind {
    id: "rf-rack-invalid",
    severity: Severity::Error,
    meaning: "A keyspace that uses tablets must have one replica, one in each rack, or a list of racks, if `rf_rack_valid_keyspaces` is on or, from ScyllaDB 2026.1, if it has a view or an index. With `enforce_rack_list` it must have a list. Otherwise nodes refuse to start or to join. It is a warning where the keyspaces are not known well enough.",
    advice: "Keep as many racks as the keyspace has replicas, or give it a list of racks first. Pass the output of `DESCRIBE SCHEMA` as --schema.",
};

pub const CHECK: Check = Check { defines: &[RF_RACK_INVALID], needs: nothing_more, run: &[rack_rules] };

/// Keyspaces that have, or may have, tablets and a number of replicas in this datacenter.
struct Counted<'a> {
    requirement: &'a QuorumRequirement,
    replicas: u32,
    /// Those that we know by name.
    keyspaces: Vec<&'a Keyspace>,
}

impl<'a> Counted<'a> {
    fn all(context: &'a Context) -> impl Iterator<Item = Self> {
        context.database.requirements.iter().filter_map(|requirement| {
            let datacenter = &context.desired().spec.datacenter.name;
            let Factor::Count(replicas @ 1..) = requirement.replication.factor_in(datacenter) else { return None };
            let keyspaces = context.input.keyspaces().iter().filter(|it| requirement.keyspaces.contains(&it.name));
            (requirement.distribution == Distribution::Tablets || tablets::may_have_tablets(context, requirement))
                .then(|| Self { requirement, replicas, keyspaces: keyspaces.collect() })
        })
    }

    fn name(&self) -> String {
        match self.requirement.distribution {
            Distribution::Tablets => self.requirement.named_keyspaces().unwrap_or("a keyspace".into()),
            _ => "any keyspace with tablets".into(),
        }
    }

    /// Whether the number is what ScyllaDB has, and does not stand for a list of as many racks.
    fn is_surely_a_number(&self, now: &Startup) -> bool {
        let is_so = |keyspace: &&Keyspace| match keyspace.origin {
            KeyspaceOrigin::Dump => true,
            KeyspaceOrigin::Script => !now.makes_rack_lists(),
            KeyspaceOrigin::Count => false,
        };
        !now.has_at_least(FIRST_WITH_RACK_LISTS) || self.keyspaces.iter().any(is_so)
    }

    /// `fault` follows the keyspaces' name.
    fn finding(&self, now: &Startup, rule: &str, fault: &str, fate: &str) -> Finding {
        let is_a_number = self.is_surely_a_number(now);
        let doubt =
            if is_a_number { "" } else { " That is not so if it has a list of racks, which only a schema dump shows." };
        let is_certain = is_a_number && self.requirement.distribution == Distribution::Tablets;
        Finding::new(
            RF_RACK_INVALID,
            format!("{rule}, and {} {fault}. {fate}{doubt}", self.name()),
            RF_RACK_INVALID.advice,
        )
        .with_severity(if is_certain { Severity::Error } else { Severity::Warning })
    }
}

fn rack_rules(context: &Context) -> Vec<Finding> {
    let strictness = |side: &Startup| (side.enforces_rack_lists(), side.wants_valid_racks());
    let Some(new) = data_racks(context).map(|rack| coming(context, rack)).max_by_key(strictness) else {
        return Vec::new();
    };
    let Some(old) = former(context, new.rack) else { return Vec::new() };
    // Nodes that run with `enforce_rack_list` prove that every number stands for a list.
    let counted =
        Counted::all(context).filter(|counted| !old.enforces_rack_lists() || counted.is_surely_a_number(&old));
    let finding = |counted: Counted| {
        let rules = [lacks_a_list, invalid, undelivered_cure];
        rules.iter().find_map(|rule| rule(context, &counted, &old, &new))
    };
    counted.filter_map(finding).max_by_key(|finding| finding.severity).into_iter().collect()
}

fn lacks_a_list(context: &Context, counted: &Counted, old: &Startup, new: &Startup) -> Option<Finding> {
    let strikes = !old.enforces_rack_lists() || !started_racks(&context.route.steps).is_empty();
    (new.enforces_rack_lists() && strikes).then(|| Finding {
        remedy:
            "First give each keyspace with tablets a list of as many racks as it has replicas, with ALTER KEYSPACE."
                .into(),
        ..counted.finding(old, "enforce_rack_list is on", "has a number of replicas", "Nodes refuse to start then.")
    })
}

fn undelivered_cure(context: &Context, counted: &Counted, old: &Startup, new: &Startup) -> Option<Finding> {
    let is_valid = counted.replicas == 1 || counted.replicas as usize == racks_before(context);
    let option = match (old.enforces_rack_lists(), old.wants_valid_racks() && !is_valid) {
        (true, _) if !new.enforces_rack_lists() => "enforce_rack_list",
        (_, true) if !new.wants_valid_racks() => "rf_rack_valid_keyspaces",
        _ => return None,
    };
    let is_certain = counted.requirement.distribution == Distribution::Tablets && counted.is_surely_a_number(old);
    let needs_a_new_pod = old.has_flag(option) || old.rack.config_map() != new.rack.config_map();
    let fault = format!("{option} is on, and {} does not meet it.", counted.name());
    launch::undelivered(context, &fault, None).filter(|_| is_certain && needs_a_new_pod)
}

fn invalid(context: &Context, counted: &Counted, old: &Startup, new: &Startup) -> Option<Finding> {
    let has_views = counted.keyspaces.iter().any(|keyspace| keyspace.has_views);
    let is_enforced =
        |side: &Startup| side.wants_valid_racks() || (has_views && side.has_at_least(FIRST_WITH_RACK_LISTS));
    let (racks, when) = match (rack_count(context), is_enforced(old)) {
        (RackChange::None(_), true) => return None,
        (RackChange::None(racks) | RackChange::Lasting(racks), _) => (racks, ""),
        (RackChange::OnTheWay(racks), _) => (racks, " on the way"),
    };
    if counted.replicas == 1 || counted.replicas as usize == racks {
        return None;
    }
    let fault = format!("would have {} replicas in {}{when}", counted.replicas, words::count(racks, "rack"));
    let fate = "Nodes refuse to start then, and from ScyllaDB 2026.1 the change of racks is refused.";
    if is_enforced(new) {
        let rule = if new.wants_valid_racks() {
            "RF-rack validity is enforced"
        } else {
            "A view or an index enforces RF-rack validity"
        };
        return Some(counted.finding(old, rule, &fault, fate));
    }
    // Only a schema shows views.
    let may_have_views = counted.keyspaces.iter().all(|keyspace| keyspace.origin == KeyspaceOrigin::Count);
    let was_valid = counted.replicas as usize == racks_before(context);
    (may_have_views && was_valid && new.has_at_least(FIRST_WITH_RACK_LISTS)).then(|| {
        let fate = "If it has one, ScyllaDB refuses the change of racks.";
        counted.finding(old, "A view or an index enforces RF-rack validity", &fault, fate).with_severity(Severity::Info)
    })
}

/// The number of racks with data that the keyspaces must be valid for.
enum RackChange {
    None(usize),
    Lasting(usize),
    /// While one rack takes the place of another, there is one more or one less.
    OnTheWay(usize),
}

fn rack_count(context: &Context) -> RackChange {
    let racks = data_racks(context).count();
    if racks != racks_before(context) {
        return RackChange::Lasting(racks);
    }
    let mut counts = resizes(context).map(|resize| (racks_in_use(&resize.before), racks_in_use(&resize.after)));
    counts
        .find(|&(from, to)| from == racks && to != racks)
        .map_or(RackChange::None(racks), |(_, to)| RackChange::OnTheWay(to))
}

fn racks_before(context: &Context) -> usize {
    populated(&context.before().cluster).filter(|rack| !context.input.arbiter_racks().contains(&rack.name)).count()
}
