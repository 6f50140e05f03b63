//! The sizes that a datacenter passes through on a route. ScyllaDB judges each join and removal as it comes, so a
//! route can fail although its end is sound.

use crate::checks::Context;
use crate::engine::route::{Step, StepKind};
use crate::scylladb::replicas::{Datacenter, RackCount};

/// A step in which a node with data joins or leaves. Only the numbers of nodes are followed, not which are down.
pub struct Resize<'a> {
    pub step: &'a Step,
    pub rack: &'a str,
    pub before: Datacenter,
    pub after: Datacenter,
}

pub fn resizes<'a>(context: &Context<'a>) -> impl Iterator<Item = Resize<'a>> {
    let arbiters = &context.database.arbiters;
    let mut node_counts = arbiters.without(&context.before().node_counts());
    node_counts.bring_up();
    context.route.steps.iter().filter_map(move |step| {
        let change = match step.action {
            StepKind::Add => 1,
            StepKind::Decommission | StepKind::Delete => -1,
            _ => return None,
        };
        let rack = step.rack.as_deref().filter(|rack| !arbiters.has(&node_counts.name, rack))?;
        let before = node_counts.clone();
        match node_counts.racks.iter_mut().find(|count| count.name == rack) {
            Some(count) => count.nodes = count.nodes.saturating_add_signed(change),
            None => node_counts.racks.push(RackCount { name: rack.to_owned(), nodes: 1, down: 0 }),
        }
        Some(Resize { step, rack, before, after: node_counts.clone() })
    })
}

/// How many racks have a node.
pub fn racks_in_use(node_counts: &Datacenter) -> usize {
    node_counts.racks.iter().filter(|rack| rack.nodes > 0).count()
}
