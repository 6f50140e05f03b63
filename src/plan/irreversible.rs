//! The steps of a route that no later change takes back.

use serde::Serialize;

use crate::checks::Context;
use crate::checks::cpu_reshard::{self, TabletUse};
use crate::engine::route::{Outcome, Route, StepKind};
use crate::scylladb::upgrade::Minor;
use crate::scylladb::version::Version;
use crate::util::words;

#[derive(Clone, Debug, Serialize)]
pub struct Irreversible {
    pub kind: IrreversibleKind,
    pub message: String,
    pub pods: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum IrreversibleKind {
    Upgrade,
    MoreCpu,
    Decommission,
    DataDeleted,
    Replace,
    VolumesGrown,
    ClusterDeleted,
}

/// Those of the gated route. Where only the safe route gets through, that is the one that will be taken.
pub fn of(context: &Context) -> Vec<Irreversible> {
    let gets_through = |route: &Route| route.outcome == Outcome::Completes;
    let route = if !gets_through(context.route) && gets_through(context.safe) { context.safe } else { context.route };
    let context = &Context { route, ..*context };
    let by_step = [
        (StepKind::Decommission, IrreversibleKind::Decommission, "Decommissioning", "deletes the data there"),
        (StepKind::Delete, IrreversibleKind::DataDeleted, "Removing", "deletes data that is not handed over"),
        (StepKind::Replace, IrreversibleKind::Replace, "Replacing", "deletes the data there"),
    ];
    let of_steps = by_step.into_iter().filter_map(|(step, kind, doing, loss)| {
        let pods = pods_of(context, step, |_| true);
        (!pods.is_empty()).then(|| Irreversible {
            kind,
            message: format!("{doing} {} {loss}.", words::list(&pods)),
            pods,
        })
    });
    upgrade(context).into_iter().chain(more_cpu(context)).chain(of_steps).chain(grown_volumes(context)).collect()
}

fn pods_of(context: &Context, kind: StepKind, is_in: impl Fn(&str) -> bool) -> Vec<String> {
    let steps = context.route.steps_of(kind).filter(|step| step.rack.as_deref().is_some_and(&is_in));
    steps.filter_map(|step| step.pod.clone()).collect()
}

/// A patch can be rolled back. Of a tag that is no version, that cannot be told.
fn upgrade(context: &Context) -> Option<Irreversible> {
    let (before, to) = (context.before(), &context.desired().spec.version);
    let from = &before.cluster.spec.version;
    let message = match (before.node_versions().first(), Version::from_tag(to)) {
        (Some(oldest), Some(new)) if Minor::of(new).is_after(Minor::of(*oldest)) => {
            format!("After the upgrade from ScyllaDB {oldest} to {new}, the only way back is a restore.")
        }
        (Some(oldest), Some(new)) if Minor::of(new) != Minor::of(*oldest) => {
            format!("ScyllaDB {new} may not read the data of {oldest}, and the only way back is then a restore.")
        }
        (None, _) | (_, None) if from != to => {
            format!("Going from {from} to {to} may be a ScyllaDB upgrade, from which the only way back is a restore.")
        }
        _ => return None,
    };
    let pods = pods_of(context, StepKind::Restart, |_| true);
    (!pods.is_empty() && !context.input.work().stands_alone()).then_some(Irreversible {
        kind: IrreversibleKind::Upgrade,
        message,
        pods,
    })
}

fn more_cpu(context: &Context) -> Option<Irreversible> {
    let racks = cpu_reshard::racks_with_more_shards(context);
    let pods = pods_of(context, StepKind::Restart, |rack| racks.contains(rack));
    let message = match cpu_reshard::tablet_use(context).filter(|_| !pods.is_empty())? {
        TabletUse::Known(_) => "With tablets, a node that has run with more CPU does not start with less.",
        TabletUse::Possible => {
            "If any keyspace uses tablets, a node that has run with more CPU does not start with less."
        }
    };
    Some(Irreversible { kind: IrreversibleKind::MoreCpu, message: message.into(), pods })
}

fn grown_volumes(context: &Context) -> Option<Irreversible> {
    (context.route.count(StepKind::Grow) > 0).then(|| Irreversible {
        kind: IrreversibleKind::VolumesGrown,
        message: "A volume that has grown never shrinks.".into(),
        pods: Vec::new(),
    })
}
