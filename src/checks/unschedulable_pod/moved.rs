//! Racks that move away from their volumes.

use super::wording::Commands;
use super::{UNSCHEDULABLE_POD, is_left_to_the_work};
use crate::checks::Context;
use crate::engine::route::StepKind;
use crate::k8s::path::Path;
use crate::k8s::scheduling::node_selector::{conflict, is_area, is_local, required};
use crate::k8s::views::Volume;
use crate::model::finding::{Finding, Severity};
use crate::operator::spec::RackSpec;

/// A pod keeps its volume, which stays where it was made. This needs no Nodes at hand.
pub fn moved_racks(context: &Context) -> Vec<Finding> {
    context.desired().racks().iter().filter_map(|rack| moved(context, rack)).collect()
}

pub fn moved(context: &Context, rack: &RackSpec) -> Option<Finding> {
    let former = required(&context.before().cluster.rack(&rack.name)?.placement);
    let restarts = context.route.steps_of(StepKind::Restart).filter(|step| step.rack.as_ref() == Some(&rack.name));
    let has_hosts = context.hosts().next().is_some();
    let (pod, key, is_certain) = restarts.filter_map(|step| step.pod.as_ref()).find_map(|pod| {
        let reach = context.volume_of(pod).map(Volume::reach);
        match (reach, conflict(reach.unwrap_or(former), required(&rack.placement))) {
            // The hosts at hand tell more.
            (Some(reach), _) if has_hosts && is_local(reach) => None,
            (_, Some(key)) => Some((pod, key, reach.is_some() || is_area(key) || key.ends_with("hostname"))),
            (Some(reach), None) if is_local(reach) => Some((pod, conflict(former, required(&rack.placement))?, false)),
            _ => None,
        }
    })?;
    if is_left_to_the_work(context, pod) {
        return None;
    }
    let (severity, fate) = match is_certain {
        true => (Severity::Error, "cannot follow"),
        false => (Severity::Warning, "cannot follow if it is a local disk"),
    };
    let message = format!(
        "Rack {} moves to hosts with another {key}. The volume of {pod} {fate}, and the new pod stays Pending.",
        rack.name
    );
    let command = Commands::of(context.input).replace_nodes(context.input.id());
    let remedy = format!("Move it with `{command}`, which rebuilds each node on a new volume.");
    Some(
        Finding::new(UNSCHEDULABLE_POD, message, remedy)
            .with_severity(severity)
            .at(Path::rack(&rack.name).key("placement")),
    )
}
