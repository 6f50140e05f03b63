//! Nodes that have outlived their ScyllaCluster or their StatefulSet, as after `kubectl delete --cascade=orphan`.
//!
//! The operator takes over whatever carries its cluster's name, and makes it fit the spec. It decommissions the nodes that
//! the spec lacks. A StatefulSet that it has to create cannot be held, and at once stops or restarts the pods that do not
//! fit. So we create a ScyllaCluster over such nodes only as they run, and refuse where that cannot be shown.

use serde_json::{Value, json};

use super::adoption;
use crate::k8s::path::Path;
use crate::model::nodes::{Node, NodeCondition, RevisionSource};
use crate::model::orphans::OrphanMismatch;
use crate::model::state::{Rack, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::dead_ends;
use crate::operator::pod_inputs::Input;
use crate::operator::template::{Difference, Template};

/// The ScyllaCluster to create: `desired`, with the members, seeds and bookkeeping keys that the nodes have now.
///
/// Where there are no nodes, that is one with no members. The rest follows by the ordinary route.
pub fn as_they_run(state: &State, desired: &ScyllaCluster) -> ScyllaCluster {
    let members = desired.racks().iter().map(|wanted| {
        let there = state.rack(&wanted.name).map_or(0, |rack| rack.replicas);
        (Path::rack(&wanted.name).key("members"), json!(there))
    });
    let mut edits: Vec<_> = members.collect();
    for (wanted, predicted) in desired.racks().iter().zip(state.project(desired)) {
        if let Some(running) = state.rack(&wanted.name).map(|rack| &rack.revision.template) {
            edits.extend(predicted.differences(running).iter().filter_map(|difference| keep(running, difference)));
        }
    }
    desired.with(edits)
}

/// The edit of a ScyllaCluster that keeps what `running` has, if the ordinary route can change that with no restart.
fn keep(running: &Template, difference: &Difference) -> Option<(Path, Value)> {
    let value = running.value_of(difference);
    match difference {
        Difference::Input(Input::Seeds) => {
            let seeds = value.as_str().map(|seeds| seeds.split(',').collect::<Vec<_>>());
            Some((Path::of("spec.externalSeeds"), json!(seeds)))
        }
        Difference::Label(key) if adoption::is_bookkeeping(key) => Some((Path::of("metadata.labels").key(key), value)),
        Difference::Annotation(key) if adoption::is_bookkeeping(key) => {
            Some((Path::of("metadata.annotations").key(key), value))
        }
        _ => None,
    }
}

/// Why the safe route does not create `desired` over the nodes that are there.
pub fn against_creating(state: &State, desired: &ScyllaCluster) -> Vec<OrphanMismatch> {
    let members = desired.racks().iter().map(|rack| (Path::rack(&rack.name).key("members"), json!(rack.size())));
    mismatches(state, &as_they_run(state, desired).with(members))
}

/// What the operator would do to the orphaned nodes if `cluster` were stored.
pub fn mismatches(state: &State, cluster: &ScyllaCluster) -> Vec<OrphanMismatch> {
    let mut mismatches = state.mismatches.clone();
    let mut orphaned = state.racks.iter().filter(|rack| !state.exists || rack.lacks_stateful_set).peekable();
    if orphaned.peek().is_none() {
        return mismatches;
    }
    let templates = state.project(cluster);
    for rack in orphaned {
        let name = rack.name.clone();
        let Some(position) = cluster.racks().iter().position(|wanted| wanted.name == name) else {
            mismatches.extend((rack.replicas > 0).then_some(OrphanMismatch::RackMissing { rack: name }));
            continue;
        };
        let wanted = cluster.members_of(&name);
        if wanted < rack.replicas {
            mismatches.push(OrphanMismatch::FewerMembers { rack: name, there: rack.replicas, wanted });
        }
        mismatches.extend(restart(state, rack, cluster, &templates[position]));
    }
    // The label does nothing while there is no ScyllaCluster, so it would be our write that wipes the node.
    let replacing = state.nodes(|node| node.condition == Some(NodeCondition::Replacing));
    mismatches.extend(replacing.map(|(node_ref, _)| OrphanMismatch::Replacing { pod: state.pod_name(node_ref) }));
    if state.report.upgrading || state.nodes(Node::is_departing).next().is_some() {
        mismatches.push(OrphanMismatch::Busy);
    }
    mismatches
}

/// Why the pods of an orphaned rack would restart, or might.
fn restart(state: &State, rack: &Rack, cluster: &ScyllaCluster, predicted: &Template) -> Option<OrphanMismatch> {
    let name = rack.name.clone();
    // A StatefulSet can be held, so only its own template counts. Without one, each pod's does.
    let revisions: Vec<_> = match rack.lacks_stateful_set {
        true => rack.nodes.runs().filter(|(_, node)| node.has_pod()).map(|(_, node)| &node.revision).collect(),
        false => vec![&rack.revision],
    };
    if revisions.is_empty() {
        return None;
    }
    let version = cluster.spec.version.split('@').next().unwrap_or_default();
    if rack.lacks_stateful_set && dead_ends::is_hooked_upgrade(&rack.version, version) {
        return Some(OrphanMismatch::SkippedUpgrade { rack: name, running: rack.version.clone() });
    }
    if let Some(other) = revisions.iter().find(|revision| *revision.template != *predicted) {
        return Some(OrphanMismatch::Template { rack: name, differences: other.template.differences(predicted) });
    }
    let is_proven = state.operator.image.is_some()
        && revisions.iter().all(|revision| matches!(revision.source, RevisionSource::Observed { .. }))
        && revisions.windows(2).all(|pair| std::sync::Arc::ptr_eq(pair[0], pair[1]));
    (rack.lacks_stateful_set && !is_proven).then_some(OrphanMismatch::Unproven { rack: name })
}
