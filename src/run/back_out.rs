//! Where `--abort` goes: to the starting object, except for what cannot be undone.

use serde_json::{Value, json};

use super::events::PlanNote;
use super::journal::Journal;
use crate::engine::goal::Restoration;
use crate::engine::{requests, stages};
use crate::k8s::meta::Metadata;
use crate::k8s::path::Path;
use crate::k8s::quantity::millis;
use crate::model::state::{Rack, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_inputs::Input;
use crate::operator::release::Behaviour;
use crate::operator::{capacity, handoff};
use crate::scylladb::database::Database;
use crate::scylladb::keyspace::Distribution;
use crate::scylladb::version::Version;
use crate::util::json::{Lenient, Strings};

pub struct BackOut {
    pub target: ScyllaCluster,
    pub restoration: Restoration,
    /// What stays as it is now, and why.
    pub kept: Vec<PlanNote>,
}

pub fn back_out(state: &State, start: &ScyllaCluster, journal: &Journal, database: &Database) -> BackOut {
    let current = &state.cluster;
    let mut kept = Vec::new();
    let then = Path::racks().get(start.body());
    let now = Path::racks().get(current.body());
    let added = now.items().iter().filter(|rack| start.rack(rack["name"].text()).is_none());
    let mut racks = Vec::new();
    for rack in then.items().iter().chain(added) {
        let name = rack["name"].text();
        let mut rack = rack.clone();
        let members = committed_members(state, name);
        let at_start = start.members_of(name);
        if members != at_start {
            kept.push(PlanNote::KeepsMembers { rack: name.to_owned(), members, at_start });
            Path::of("members").set(&mut rack, json!(members));
        }
        if (journal.grown_racks.contains(name)
            || state.rack(name).is_some_and(|running| has_used_more_cpu(running, &rack["resources"])))
            && may_have_tablets(state, database)
        {
            kept.push(PlanNote::KeepsResources { rack: name.to_owned() });
            // An earlier abort may have written the old resources already.
            let written = &now.named(name)["resources"];
            let asked_for = Path::rack(name).key("resources").get(&journal.desired);
            let grown = if shards(written) > shards(&rack["resources"]) { written } else { asked_for };
            Path::of("resources").set(&mut rack, grown.clone());
        }
        let size = millis(capacity::of(start.body(), name));
        let written = Some(capacity::of(current.body(), name)).filter(|written| millis(written) > size);
        let largest = state.volumes.racks.get(name).and_then(|volumes| volumes.requests).map(|[_, most]| most);
        if journal.settings.grows_volumes && size.is_some() && (written.is_some() || largest > size) {
            let capacity = written.map(|written| written.text().to_owned());
            kept.push(PlanNote::KeepsVolumes { rack: name.to_owned(), capacity });
        }
        if members > 0 || (start.rack(name).is_some() && current.rack(name).is_some()) {
            racks.push(rack);
        }
    }
    let mut target = capacity::as_in(current, &start.with([(Path::racks(), racks.into())]));
    if state.report.upgrading || state.is_upgrade_to(&start.spec.version) {
        kept.push(PlanNote::KeepsVersion(current.spec.version.clone()));
        target = stages::upgrade(&target, current);
    }
    let newcomers = state
        .nodes(|_| true)
        .filter(|(node_ref, _)| node_ref.ordinal >= start.members_of(&state.racks[node_ref.rack].name));
    let newcomers = newcomers.map(|(node_ref, _)| state.pod_name(node_ref)).collect();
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
pub fn outgrown<'a>(state: &'a State, target: &ScyllaCluster, database: &Database) -> Option<&'a Rack> {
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
    let knows_tablets = state.running_version().is_none_or(Version::has_tablets);
    knows_tablets && database.requirements.iter().any(|requirement| requirement.distribution != Distribution::Vnodes)
}

fn leftovers(state: &State, target: &ScyllaCluster, inherited: &Metadata) -> Metadata {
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
