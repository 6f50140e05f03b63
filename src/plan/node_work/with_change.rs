//! The work that goes with a change of the spec: `--restart-for-config` and `--replace-nodes`.

use std::collections::BTreeSet;

use super::NodesAtHand;
use super::config_edits::{config_edits, sides, undoing};
use crate::checks::unschedulable_pod::volume_can_follow;
use crate::engine::node_work::replace::{self, ReplaceStage};
use crate::input::changes::{self, Class};
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::kind::Kind;
use crate::model::node_work::{Chore, Eviction, FoundAs, NodeTask, NodeWork};
use crate::model::state::{NodeRef, State};
use crate::observe::particulars;
use crate::operator::pod_inputs::Input;
use crate::operator::spec::RackSpec;
use crate::scylladb::config;

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "The change")]
pub struct ChangeExtras {
    /// Also write the input's ConfigMaps that racks refer to, and restart the nodes that need it to see a change
    #[arg(long)]
    pub restart_for_config: bool,
    /// Replace each node whose volume cannot follow its new placement, which deletes that node's data
    #[arg(long)]
    pub replace_nodes: bool,
}

/// `earlier` is the work of an unfinished apply that is given a new manifest.
pub fn forward(input: &PlanInput, surroundings: &Surroundings, extras: ChangeExtras, earlier: &NodeWork) -> NodeWork {
    let nodes = NodesAtHand { state: &input.before, objects: &surroundings.current };
    let mut work = NodeWork { outset: earlier.outset.clone(), ..NodeWork::default() };
    let replaces = extras.replace_nodes || (earlier.replaces_nodes() && !earlier.is_an_abort);
    work.tasks = replacements(input, nodes, replaces, earlier);
    if !extras.restart_for_config && earlier.reconfigured_racks.is_empty() && earlier.config_maps.is_empty() {
        return work;
    }
    work.config_maps = config_edits(input, surroundings, earlier);
    let anew = reconfigured_racks(input, surroundings);
    let racks = &anew | &earlier.reconfigured_racks;
    for node_ref in nodes.in_order().filter(|node_ref| racks.contains(&nodes.state.racks[node_ref.rack].name)) {
        work.outset.note(nodes.state.pod_name(node_ref), nodes.particulars(node_ref));
    }
    for node_ref in staying(input, nodes, &racks) {
        let task = restart(nodes, node_ref, earlier);
        let task = if anew.contains(&nodes.state.racks[node_ref.rack].name) {
            Some(task)
        } else {
            earlier.task_of(&task.pod).cloned()
        };
        work.tasks
            .extend(task.filter(|task| matches!(task.chore, Chore::Evict { .. }) && work.task_of(&task.pod).is_none()));
    }
    NodeWork { reconfigured_racks: racks, ..work }
}

/// `input` is on its way back. Nodes are replaced on that way only if the user asks for it again.
pub fn back(input: &PlanInput, surroundings: &Surroundings, extras: ChangeExtras, earlier: &NodeWork) -> NodeWork {
    if earlier.is_empty() && !extras.replace_nodes {
        return NodeWork::default();
    }
    let nodes = NodesAtHand { state: &input.before, objects: &surroundings.current };
    let replaces = extras.replace_nodes || (earlier.replaces_nodes() && earlier.is_an_abort);
    let mut work =
        NodeWork { tasks: replacements(input, nodes, replaces, earlier), is_an_abort: true, ..earlier.clone() };
    let restarts: Vec<_> = if earlier.is_an_abort {
        earlier.tasks.iter().filter(|task| matches!(task.chore, Chore::Evict { .. })).cloned().collect()
    } else {
        for edit in &mut work.config_maps {
            *edit = undoing(edit, surroundings.current.get(Kind::ConfigMap, &input.id().namespace, &edit.name));
        }
        let started = staying(input, nodes, &earlier.reconfigured_racks)
            .filter(|&node_ref| has_started_since(earlier, nodes, node_ref));
        started.map(|node_ref| restart(nodes, node_ref, earlier)).collect()
    };
    for task in restarts {
        if work.task_of(&task.pod).is_none() {
            work.tasks.push(task);
        }
    }
    work
}

/// Just before settings are written: only a pod that starts after this has read them.
pub fn note_pods(work: &mut NodeWork, state: &State) {
    for task in &mut work.tasks {
        if let Chore::Evict { pod_uid, .. } = &mut task.chore {
            *pod_uid = state.particulars.of(&task.pod).pod_uid;
        }
    }
}

/// A replace that has deleted its claim is seen through, wherever the apply now goes. One that has not is planned anew.
fn replacements(input: &PlanInput, nodes: NodesAtHand, replaces: bool, earlier: &NodeWork) -> Vec<NodeTask> {
    if !replaces && earlier.tasks.is_empty() {
        return Vec::new();
    }
    let state = &State { particulars: particulars::of(nodes.state, earlier, nodes.objects), ..nodes.state.clone() };
    let task = |node_ref: NodeRef| {
        let pod = state.pod_name(node_ref);
        let is_due = replaces && must_leave_its_volume(input, nodes, node_ref);
        let Some(task @ NodeTask { chore: Chore::Replace(old) | Chore::Spare(old), .. }) = earlier.task_of(&pod) else {
            return nodes.replacement(node_ref).filter(|task| is_due && task.found != FoundAs::Replacing);
        };
        let chore = match replace::stage(state, &pod, old) {
            ReplaceStage::Doomed | ReplaceStage::Joining => Chore::Replace(old.clone()),
            ReplaceStage::Marked if is_due => Chore::Replace(old.clone()),
            ReplaceStage::Marked => Chore::Spare(old.clone()),
            _ => return nodes.replacement(node_ref).filter(|task| is_due && task.found != FoundAs::Replacing),
        };
        Some(NodeTask { chore, ..task.clone() })
    };
    nodes.in_order().filter_map(task).collect()
}

fn must_leave_its_volume(input: &PlanInput, nodes: NodesAtHand, node_ref: NodeRef) -> bool {
    let rack = &nodes.state.racks[node_ref.rack].name;
    let position = input.desired.racks().iter().position(|listed| listed.name == *rack && listed.size() > 0);
    let is_moved = position.zip(nodes.state.node(node_ref)).is_some_and(|(position, node)| {
        node.revision.template.get(Input::Affinity) != input.desired_templates[position].get(Input::Affinity)
    });
    let is_stranded = position.is_some()
        && nodes.state.node(node_ref).is_some_and(|node| nodes.particulars(node_ref).is_stranded(&node.health));
    (is_moved || is_stranded)
        && !volume_can_follow(nodes.objects, &input.desired, rack, &nodes.state.pod_name(node_ref))
}

/// The nodes of these racks that are not to be decommissioned.
fn staying<'a>(
    input: &'a PlanInput,
    nodes: NodesAtHand<'a>,
    racks: &'a BTreeSet<String>,
) -> impl Iterator<Item = NodeRef> {
    nodes.in_order().filter(move |node_ref| {
        let rack = &nodes.state.racks[node_ref.rack].name;
        racks.contains(rack) && node_ref.ordinal < input.desired.members_of(rack)
    })
}

/// Only our own canary is restarted while it is down: any other pod may be streaming its data.
fn restart(nodes: NodesAtHand, node_ref: NodeRef, earlier: &NodeWork) -> NodeTask {
    let task = nodes.eviction(node_ref, Eviction::Restart);
    let is_a_canary = earlier.outset.has(&task.pod) && has_started_since(earlier, nodes, node_ref);
    if is_a_canary { task } else { NodeTask { found: FoundAs::Up, ..task } }
}

fn has_started_since(earlier: &NodeWork, nodes: NodesAtHand, node_ref: NodeRef) -> bool {
    earlier.outset.has_started_since(&nodes.state.pod_name(node_ref), &nodes.particulars(node_ref))
}

/// The racks whose nodes would start with other settings than they have, though their pod template may be the same.
fn reconfigured_racks(input: &PlanInput, surroundings: &Surroundings) -> BTreeSet<String> {
    let pending: Vec<_> =
        changes::classify(input).into_iter().filter(|change| change.class == Class::NextRestart).collect();
    let is_reconfigured = |rack: &&RackSpec| {
        let [existing, written] = sides(input, surroundings, rack.config_map());
        (written.is_some() && !config::mean_the_same(existing, written))
            || pending.iter().any(|change| change.path.rack_name().is_none_or(|name| name == rack.name))
    };
    input.desired.racks().iter().filter(is_reconfigured).map(|rack| rack.name.clone()).collect()
}
