//! How a rack's nodes start, before the change and after it.

use crate::checks::Context;
use crate::checks::context::started_racks;
use crate::engine::route::StepKind;
use crate::k8s::kind::Kind;
use crate::model::finding::Finding;
use crate::operator::spec::RackSpec;
use crate::operator::startup::{Startup, populated};

/// A rack as it has run so far, or for a new one the first.
pub fn former<'a>(context: &'a Context, rack: &RackSpec) -> Option<Startup<'a>> {
    let cluster = &context.before().cluster;
    let rack = populated(cluster).find(|old| old.name == rack.name).or(populated(cluster).next())?;
    Some(Startup::new(cluster, rack, context.former_release(), context.existing(Kind::ConfigMap, rack.config_map())))
}

/// How an unfinished apply knows a rack's nodes to have started, the oldest first. What others have done to a ConfigMap
/// since does not hold up a run that brings it to no node.
pub fn running<'a>(context: &'a Context, rack: &RackSpec) -> Vec<Startup<'a>> {
    let starts_a_node = !started_racks(&context.route.steps).is_empty() || context.route.count(StepKind::Upgrade) > 0;
    if starts_a_node || context.writes_config() { context.input.running(&rack.name) } else { Vec::new() }
}

/// For a finding that rests on [`running`]. A file that was written after a node's start is not what that runs on.
pub fn with_doubt(finding: Finding) -> Finding {
    let doubt =
        "The nodes are taken to run on what their ConfigMap had when the apply began. If they never read that, pass";
    Finding { remedy: format!("{} {doubt} --allow {}.", finding.remedy, finding.kind.id), ..finding }
}

pub fn coming<'a>(context: &'a Context, rack: &'a RackSpec) -> Startup<'a> {
    Startup::new(context.desired(), rack, context.release(), context.coming_config_map(rack.config_map()))
}

/// The racks that are to have nodes with data.
pub fn data_racks<'a>(context: &'a Context) -> impl Iterator<Item = &'a RackSpec> {
    populated(context.desired()).filter(|rack| !coming(context, rack).is_arbiter())
}
