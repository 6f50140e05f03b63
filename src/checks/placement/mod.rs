//! Where pods run, and whether they could run again.

mod hosts;

use std::collections::BTreeMap;

use serde_json::Value;

use super::Context;
use crate::availability::database::Standing;
use crate::engine::route::StepKind;
use crate::engine::state::State;
use crate::finding::{Finding, FindingId, Severity};
use crate::json::Lenient;
use crate::object::path::Path;
use crate::object::spec::Rack;
use crate::snapshot::inventory::Kind;
use crate::words;

fn host_of<'a>(context: &'a Context, pod: &str) -> Option<&'a str> {
    context.existing(Kind::Pod, pod)?["spec"]["nodeName"].as_str()
}

pub fn shared_hosts(context: &Context) -> Vec<Finding> {
    let (now, later) = (crowded(context, context.before()), crowded(context, &context.route.end));
    let finding = |(host, (pods, Standing { demand, margin })): (&&str, &(Vec<String>, Standing))| {
        let others = if later.len() > 1 { format!(" {} hosts are like that.", later.len()) } else { String::new() };
        let message = format!(
            "{} share the host {host}. Without it, {} has {} and needs {}.{others}",
            words::list(pods),
            demand.describe(),
            words::count(margin.live as usize, "live replica"),
            margin.needed
        );
        let remedy = "Give the racks a required podAntiAffinity on kubernetes.io/hostname. A node on a local disk moves only by being replaced.";
        Finding::new(FindingId::SharedHost, message, remedy).info_unless(!now.contains_key(host))
    };
    later.iter().min_by_key(|(host, _)| now.contains_key(*host)).map(finding).into_iter().collect()
}

/// The hosts with several pods whose loss together is a loss of quorum.
fn crowded<'a>(context: &'a Context, state: &State) -> BTreeMap<&'a str, (Vec<String>, Standing)> {
    let mut seats_by_host = BTreeMap::<_, Vec<_>>::new();
    for (seat, _) in state.nodes(|_| true) {
        if let Some(host) = host_of(context, &state.pod_name(seat)) {
            seats_by_host.entry(host).or_default().push(seat);
        }
    }
    let shared = seats_by_host.into_iter().filter(|(_, seats)| seats.len() > 1);
    let fatal = shared.filter_map(|(host, seats)| {
        let mut census = state.census(None);
        census.bring_up();
        seats.iter().for_each(|seat| census.racks[seat.rack].down += 1);
        let standing = context.database.availability(&census, None).lost()?.clone();
        Some((host, (seats.iter().map(|&seat| state.pod_name(seat)).collect(), standing)))
    });
    fatal.collect()
}

/// Why no host would take a pod.
enum Homeless {
    /// Its volume is on a host that is not there.
    HostGone,
    /// Its volume is on this host, which objects.
    Tied { host: String, objection: String },
    /// One host's objection, for all. An autoscaler may yet add a host.
    NoHost { example: Option<(String, String)> },
}

pub fn unschedulable(context: &Context) -> Vec<Finding> {
    if context.world.current.everywhere(Kind::Node).next().is_none() {
        return Vec::new();
    }
    let starts = context.route.steps.iter().filter(|step| matches!(step.action, StepKind::Add | StepKind::Restart));
    let mut pods_by_rack = BTreeMap::<_, Vec<_>>::new();
    for (rack, pod) in starts.filter_map(|step| step.rack.as_deref().zip(step.pod.as_deref())) {
        pods_by_rack.entry(rack).or_default().push(pod);
    }
    let of_rack = |rack: &Rack| match pods_by_rack.get(rack.name.as_str()) {
        Some(_) if moved(context, rack).is_some_and(|finding| finding.severity == Severity::Error) => None,
        Some(started) => first_homeless(context, rack, started.iter().copied()),
        None => {
            let pods: Vec<_> =
                (0..rack.size()).map(|ordinal| context.desired().pod_name(&rack.name, ordinal)).collect();
            let tied = pods.iter().map(String::as_str).filter(|pod| context.volume_of(pod).is_some());
            first_homeless(context, rack, tied).map(|finding| finding.with_severity(Severity::Info))
        }
    };
    context.desired().racks().iter().filter_map(of_rack).collect()
}

/// A pod keeps its volume, which stays where it was made. This needs no Nodes at hand.
pub fn moved_racks(context: &Context) -> Vec<Finding> {
    context.desired().racks().iter().filter_map(|rack| moved(context, rack)).collect()
}

fn moved(context: &Context, rack: &Rack) -> Option<Finding> {
    let former = hosts::required(context.before().cluster.rack(&rack.name)?);
    let restarts = context.route.steps_of(StepKind::Restart).filter(|step| step.rack.as_ref() == Some(&rack.name));
    let has_hosts = context.world.current.everywhere(Kind::Node).next().is_some();
    let (pod, key, is_certain) = restarts.filter_map(|step| step.pod.as_ref()).find_map(|pod| {
        let reach = context.volume_of(pod).map(|volume| &volume["spec"]["nodeAffinity"]["required"]);
        match (reach, hosts::conflict(reach.unwrap_or(former), hosts::required(rack))) {
            // The hosts at hand tell more.
            (Some(reach), _) if has_hosts && hosts::is_local(reach) => None,
            (_, Some(key)) => Some((pod, key, reach.is_some() || hosts::is_area(key) || key.ends_with("hostname"))),
            (Some(reach), None) if hosts::is_local(reach) => {
                Some((pod, hosts::conflict(former, hosts::required(rack))?, false))
            }
            _ => None,
        }
    })?;
    let (severity, fate) = match is_certain {
        true => (Severity::Error, "cannot follow"),
        false => (Severity::Warning, "cannot follow if it is a local disk"),
    };
    let message = format!(
        "Rack {} moves to hosts with another {key}. The volume of {pod} {fate}, and the new pod stays Pending.",
        rack.name
    );
    let remedy = "Add a rack with the new placement, and then empty this one.";
    Some(
        Finding::new(FindingId::UnschedulablePod, message, remedy)
            .with_severity(severity)
            .at(Path::rack(&rack.name).key("placement")),
    )
}

/// A rollout stops at the first such pod, so that is the one to report.
fn first_homeless<'a>(context: &Context, rack: &Rack, mut pods: impl Iterator<Item = &'a str>) -> Option<Finding> {
    // Pods whose volumes reach the same hosts fare alike.
    let mut last_reach = None;
    let (pod, homeless) = pods.find_map(|pod| {
        let reach = context.volume_of(pod).map_or(&Value::Null, |volume| &volume["spec"]["nodeAffinity"]["required"]);
        if last_reach.replace(reach) == Some(reach) {
            return None;
        }
        Some((pod, homeless(context, rack, pod, reach)?))
    })?;
    let (severity, cause, remedy) = match homeless {
        Homeless::HostGone => (
            Severity::Error,
            "its volume is tied to a host that is gone".to_owned(),
            format!(
                "Replace the node first, which rebuilds its data from the others: `{} scylla/replace=`.",
                context.kubectl("label service", pod)
            ),
        ),
        Homeless::Tied { host, objection } => (
            Severity::Error,
            format!("its volume is tied to the host {host}, which {objection}"),
            format!(
                "Make that host fit first, or move the node with `{} scylla/replace=`.",
                context.kubectl("label service", pod)
            ),
        ),
        Homeless::NoHost { example } => (
            Severity::Warning,
            match example {
                Some((host, objection)) => {
                    format!("no host that is there now would take it; {host}, for one, {objection}")
                }
                None => "no host that is there now can reach its volume".to_owned(),
            },
            "Correct the rack's placement or resources, or add such a host first.".to_owned(),
        ),
    };
    let verb = if severity == Severity::Error { "cannot" } else { "may not" };
    let finding =
        Finding::new(FindingId::UnschedulablePod, format!("A new pod {pod} {verb} be scheduled: {cause}."), remedy);
    Some(finding.with_severity(severity).at(Path::rack(&rack.name)))
}

/// `reach` is the node selector of the pod's volume.
fn homeless(context: &Context, rack: &Rack, pod: &str, reach: &Value) -> Option<Homeless> {
    // Its present host nearly always does, which spares the search.
    let present = host_of(context, pod).and_then(|host| context.existing(Kind::Node, host));
    let mut example = None;
    for host in present.into_iter().chain(context.world.current.everywhere(Kind::Node)) {
        if hosts::satisfies(host, reach) {
            let objection = hosts::objection(host, rack)?;
            example.get_or_insert_with(|| (host.name().to_owned(), objection));
        }
    }
    Some(match (hosts::is_local(reach), example) {
        (true, None) => Homeless::HostGone,
        (true, Some((host, objection))) => Homeless::Tied { host, objection },
        (false, example) => Homeless::NoHost { example },
    })
}
