//! Where `--abort` goes: to the starting object, except for what cannot be undone.

use serde_json::{Value, json};

use super::journal::Journal;
use crate::availability::database::Database;
use crate::availability::keyspace::Distribution;
use crate::engine::decision::Restoration;
use crate::engine::state::{Rack, State};
use crate::engine::{requests, stages};
use crate::json::{Lenient, Strings};
use crate::object::path::Path;
use crate::object::spec::millis;
use crate::object::{Cluster, Metadata};
use crate::operator::handoff;
use crate::operator::release::Behaviour;
use crate::operator::template::Input;
use crate::scylladb::version::Version;
use crate::words;

pub struct BackOut {
    pub target: Cluster,
    pub restoration: Restoration,
    /// What stays as it is now, and why.
    pub kept: Vec<String>,
}

pub fn back_out(state: &State, start: &Cluster, journal: &Journal, database: &Database) -> BackOut {
    let (current, mut kept) = (&state.cluster, Vec::new());
    let (then, now) = (Path::racks().get(start.body()), Path::racks().get(current.body()));
    let added = now.items().iter().filter(|rack| start.rack(rack["name"].text()).is_none());
    let mut racks = Vec::new();
    for rack in then.items().iter().chain(added) {
        let (name, mut rack) = (rack["name"].text(), rack.clone());
        let (members, at_start) = (committed_members(state, name), start.members_of(name));
        if members != at_start {
            let nodes = words::count(members as usize, "node");
            kept.push(format!(
                "Rack {name} keeps its {nodes}, not {at_start}: an add or a decommission is never undone."
            ));
            Path::of("members").set(&mut rack, json!(members));
        }
        if (journal.grown_racks.contains(name)
            || state.rack(name).is_some_and(|running| has_used_more_cpu(running, &rack["resources"])))
            && may_have_tablets(state, database)
        {
            kept.push(format!("Rack {name} keeps its resources: a node has run with more CPU, and with tablets it may not start with less."));
            // An earlier abort may have written the old resources already.
            let written = &now.named(name)["resources"];
            let asked_for = Path::rack(name).key("resources").get(&journal.desired);
            let grown = if shards(written) > shards(&rack["resources"]) { written } else { asked_for };
            Path::of("resources").set(&mut rack, grown.clone());
        }
        if members > 0 || (start.rack(name).is_some() && current.rack(name).is_some()) {
            racks.push(rack);
        }
    }
    let mut target = start.with([(Path::racks(), racks.into())]);
    if state.report.upgrading || state.is_upgrade_to(&start.spec.version) {
        kept.push(format!("ScyllaDB stays at {}: an upgrade is never undone.", current.spec.version));
        target = stages::upgrade(&target, current);
    }
    let newcomers =
        state.nodes(|_| true).filter(|(seat, _)| seat.ordinal >= start.members_of(&state.racks[seat.rack].name));
    let newcomers = newcomers.map(|(seat, _)| state.pod_name(seat)).collect();
    BackOut {
        restoration: Restoration { leftovers: leftovers(state, &target, &journal.inheritable), newcomers },
        target,
        kept,
    }
}

/// An add or a decommission can be called off only until it has begun.
fn committed_members(state: &State, name: &str) -> u32 {
    let written = state.cluster.members_of(name);
    match state.rack(name) {
        None => written,
        Some(rack) if !requests::has_begun(rack, written) => rack.replicas,
        Some(_) => written.max(stages::running_members(state, name)),
    }
}

/// A rack that may no longer go back to `target`: a node has come up with more CPU since the abort was planned.
pub fn outgrown<'a>(state: &'a State, target: &Cluster, database: &Database) -> Option<&'a Rack> {
    if !may_have_tablets(state, database) {
        return None;
    }
    let has_outgrown =
        |rack: &&Rack| target.rack(&rack.name).is_some_and(|old| has_used_more_cpu(rack, &old.resources));
    state.racks.iter().find(has_outgrown)
}

/// Only a node that is up can be given tablets for its new shards.
pub fn has_used_more_cpu(rack: &Rack, old_resources: &Value) -> bool {
    rack.nodes.runs().any(|(_, node)| {
        node.is_ready() && shards(node.revision.template.get(Input::Resources)) > shards(old_resources)
    })
}

fn shards(resources: &Value) -> Option<i128> {
    millis(&resources["limits"]["cpu"]).map(|millis| (millis + 999) / 1000)
}

fn may_have_tablets(state: &State, database: &Database) -> bool {
    let knows_tablets = state.running_version().is_none_or(|version| version.at_least(Version::new(6, 0, 0)));
    knows_tablets && database.demands.iter().any(|demand| demand.distribution != Distribution::Vnodes)
}

fn leftovers(state: &State, target: &Cluster, inherited: &Metadata) -> Metadata {
    if !state.operator.release.does(Behaviour::UsesDatacenter) {
        return Metadata::default();
    }
    let wanted = handoff::inheritable(target, inherited, state.operator.release);
    let surplus = |present: &Strings, wanted: &Strings| {
        present
            .iter()
            .filter(|(key, _)| !wanted.contains_key(*key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    };
    Metadata {
        labels: surplus(&state.inheritable.labels, &wanted.labels),
        annotations: surplus(&state.inheritable.annotations, &wanted.annotations),
    }
}
