//! What a change in the number of nodes or racks leaves behind, or runs into.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::resizes::{Resize, racks_in_use, resizes};
use super::{Context, claim_name, resources, started_racks};
use crate::availability::database::{Database, Demand};
use crate::availability::keyspace::{Distribution, Replication};
use crate::availability::replicas::Datacenter;
use crate::engine::route::StepKind;
use crate::finding::{Finding, FindingId};
use crate::json::Lenient;
use crate::object::path::Path;
use crate::operator::labels;
use crate::operator::release::Behaviour;
use crate::snapshot::inventory::Kind;
use crate::words;

fn pods_of<'a>(context: &Context<'a>, kind: StepKind) -> impl Iterator<Item = &'a str> {
    context.route.steps_of(kind).filter_map(|step| step.pod.as_deref())
}

/// Keyspaces that have more replicas than there are nodes for them.
struct Shortfall<'a> {
    nodes: u32,
    factor: u32,
    demands: Vec<&'a Demand>,
}

impl Shortfall<'_> {
    /// As in `2 nodes for the 3 replicas of shop`.
    fn describe(&self) -> String {
        let named = self.demands.iter().filter(|demand| demand.subject().is_some());
        let keyspaces: BTreeSet<_> = named.flat_map(|demand| &demand.keyspaces).collect();
        let of = if keyspaces.is_empty() { String::new() } else { format!(" of {}", words::list(&keyspaces)) };
        format!("{} for the {} replicas{of}", words::count(self.nodes as usize, "node"), self.factor)
    }
}

fn shortfalls<'a>(database: &'a Database, census: &Datacenter) -> Vec<Shortfall<'a>> {
    let elsewhere = database.peers.iter().map(Datacenter::nodes).chain(database.unseen(census).into_values());
    let elsewhere = elsewhere.fold(0, u32::saturating_add);
    let mut groups = BTreeMap::<_, Vec<&Demand>>::new();
    for demand in &database.demands {
        let spans_datacenters = matches!(demand.replication, Replication::Simple(_));
        let nodes = census.nodes().saturating_add(if spans_datacenters { elsewhere } else { 0 });
        let factor = demand.replication.factor_in(&census.name).replicas();
        if nodes < factor {
            groups.entry((nodes, factor)).or_default().push(demand);
        }
    }
    groups.into_iter().map(|((nodes, factor), demands)| Shortfall { nodes, factor, demands }).collect()
}

pub fn below_replication(context: &Context) -> Vec<Finding> {
    let end = context.route.end.census(None);
    if end.nodes() >= context.before().census(None).nodes() {
        return Vec::new();
    }
    let finding = |shortfall: Shortfall| {
        let Shortfall { nodes, factor, .. } = shortfall;
        let message = format!(
            "This leaves {}. ScyllaDB may refuse or abort the decommission; if it does not, quorum is still counted from {factor}.",
            shortfall.describe()
        );
        let remedy = format!("Keep the nodes, or first lower the replication to {nodes} with ALTER KEYSPACE.");
        Finding::new(FindingId::BelowReplicationFactor, message, remedy)
    };
    shortfalls(context.database, &end).into_iter().map(finding).collect()
}

/// The operator scales racks in the order of their list, so one may shrink before the next grows.
pub fn dip_below_replication(context: &Context) -> Vec<Finding> {
    let Some(lowest) = resizes(context).min_by_key(|resize| resize.after.nodes()) else { return Vec::new() };
    let nodes_at_rest = context.before().census(None).nodes().min(context.route.end.census(None).nodes());
    if lowest.after.nodes() >= nodes_at_rest {
        return Vec::new();
    }
    let finding = |shortfall: Shortfall| {
        let tablets = if shortfall.demands.iter().any(|demand| resources::may_have_tablets(context, demand)) {
            "If any keyspace uses tablets, ScyllaDB refuses that, and the operator never gets to the new nodes. Otherwise"
        } else {
            "ScyllaDB may refuse or abort that; if it does not,"
        };
        let message = format!(
            "{} is decommissioned before the new nodes join, which leaves {}. {tablets} quorum is still counted from {} meanwhile.",
            lowest.step.pod.as_deref().unwrap_or_default(),
            shortfall.describe(),
            shortfall.factor
        );
        let remedy =
            "Add the new nodes first, in a change of their own. `kubectl scylla apply --safe` takes that order.";
        Finding::new(FindingId::BelowReplicationFactor, message, remedy)
    };
    shortfalls(context.database, &lowest.after).into_iter().map(finding).collect()
}

/// Keyspaces that are known to use tablets stop the route. This is for those that nothing is known of.
pub fn stranded_tablets(context: &Context) -> Vec<Finding> {
    let strands_tablets = |resize: &Resize| {
        // Too few nodes are a finding of their own.
        let unknown = context.database.demands.iter().filter(|demand| {
            resources::may_have_tablets(context, demand)
                && demand.replication.factor_in(&resize.after.name).replicas() <= resize.after.nodes()
        });
        let as_tablets =
            unknown.map(|demand| Arc::new(Demand { distribution: Distribution::Tablets, ..(**demand).clone() }));
        let database = Database { demands: as_tablets.collect(), ..Database::default() };
        database.stranded_tablets(&resize.before, resize.rack).is_some()
    };
    let empties_a_rack = |resize: &Resize| {
        resize.step.action == StepKind::Decommission && racks_in_use(&resize.after) < racks_in_use(&resize.before)
    };
    let Some(refused) = resizes(context).filter(empties_a_rack).find(strands_tablets) else { return Vec::new() };
    let message = format!(
        "If any keyspace uses tablets, ScyllaDB refuses to decommission the last node of rack {}: another rack would get two of its replicas.",
        refused.rack
    );
    let remedy = "Pass --schema to tell. With tablets, first add the rack that takes its place.";
    vec![Finding::new(FindingId::BelowReplicationFactor, message, remedy)]
}

pub fn deleted_volumes(context: &Context) -> Vec<Finding> {
    let mut claims_by_policy = BTreeMap::<_, Vec<_>>::new();
    for pod in pods_of(context, StepKind::Decommission).chain(pods_of(context, StepKind::Delete)) {
        claims_by_policy.entry(reclaim_policy(context, pod)).or_default().push(claim_name(pod));
    }
    let finding = |(policy, claims): (Option<&str>, Vec<String>)| {
        let keep = FindingId::VolumesDeleted.advice();
        let (fate, remedy) = match policy {
            Some("Retain") => (
                "The reclaim policy is Retain, so the data stays on disk".into(),
                "Delete the released volumes when they are no longer needed.",
            ),
            Some(policy) => (format!("The reclaim policy is {policy}, so the data is erased"), keep),
            None => ("The reclaim policy was not seen; by default the data is erased".into(), keep),
        };
        Finding::new(
            FindingId::VolumesDeleted,
            format!(
                "The operator deletes {}: {}. {fate}.",
                words::count(claims.len(), "volume claim"),
                words::list(claims)
            ),
            remedy,
        )
    };
    claims_by_policy.into_iter().map(finding).collect()
}

fn reclaim_policy<'a>(context: &'a Context, pod: &str) -> Option<&'a str> {
    let of_class = || {
        let class =
            context.existing(Kind::StorageClass, context.claim_of(pod)?["spec"]["storageClassName"].as_str()?)?;
        Some(class["reclaimPolicy"].as_str().unwrap_or("Delete"))
    };
    context.volume_of(pod).and_then(|volume| volume["spec"]["persistentVolumeReclaimPolicy"].as_str()).or_else(of_class)
}

/// A new node that takes the name of one whose scale-down has not quite ended.
pub fn reused_seats(context: &Context) -> Vec<Finding> {
    let before = context.before();
    // A creation over old claims has a check of its own.
    if !before.exists {
        return Vec::new();
    }
    let finding = |(pod, rack): (&str, &str)| {
        let ordinal: u32 = pod.rsplit('-').next()?.parse().ok()?;
        // Below the StatefulSet's replicas, what is there was made for this very node.
        before.rack(rack).is_none_or(|rack| ordinal >= rack.replicas).then(|| reused_seat(context, pod))?
    };
    let added = context.route.steps_of(StepKind::Add).filter_map(|step| step.pod.as_deref().zip(step.rack.as_deref()));
    added.filter_map(finding).collect()
}

fn reused_seat(context: &Context, pod: &str) -> Option<Finding> {
    let is_marked =
        context.existing(Kind::Service, pod).is_some_and(|service| service.label(labels::DECOMMISSIONED).is_some());
    let claim = context.claim_of(pod);
    let is_going = claim.is_some_and(|claim| !claim["metadata"]["deletionTimestamp"].is_null());
    if context.existing(Kind::Pod, pod).is_some() || is_going || (is_marked && claim.is_some()) {
        let message = format!(
            "The scale-down that removed {pod} has not ended. A node that takes its name now may be decommissioned in its place, or lose its volume."
        );
        let remedy = "Keep members lowered until its pod, Service and volume claim are all gone.";
        let is_awaited = !context.is_direct() && context.before().racks.iter().any(|rack| !rack.leftovers.is_empty());
        return Some(Finding::new(FindingId::DecommissionInFlight, message, remedy).info_unless(!is_awaited));
    }
    if is_marked {
        let message = format!(
            "The Service {pod} is left from a node that was decommissioned, and still labelled so. The new node of that name would count as decommissioned, and a scale-down would delete its volume at once."
        );
        let remedy =
            format!("Wait for the operator to delete it, or run `{}`.", context.kubectl("delete service", pod));
        return Some(Finding::new(FindingId::StaleDecommissionLabel, message, remedy));
    }
    let claim = claim?.name();
    let message = format!(
        "{pod} would start on the claim {claim}, which is there already. If that holds a node that has left the cluster, ScyllaDB may refuse to start."
    );
    let remedy = format!("If its data is not needed, first run `{}`.", context.kubectl("delete pvc", claim));
    Some(Finding::new(FindingId::LeftoverVolume, message, remedy))
}

pub fn shifted_racks(context: &Context) -> Vec<Finding> {
    let (former, desired) = (context.before().cluster.racks(), context.desired());
    let Some(position) = former.iter().position(|rack| desired.rack(&rack.name).is_none()) else { return Vec::new() };
    let restarted = started_racks(context.route.steps_of(StepKind::Restart));
    let shifted = former.iter().enumerate().skip(position).filter(|(index, rack)| {
        restarted.contains(rack.name.as_str()) && desired.racks().get(*index).is_none_or(|now| now.name != rack.name)
    });
    let shifted = words::list(shifted.map(|(_, rack)| &rack.name));
    if shifted.is_empty() {
        return Vec::new();
    }
    let removed = &former[position].name;
    let may_crash = context.is_direct() && context.release().does(Behaviour::CrashesOnRackShift);
    let message = format!(
        "Removing rack {removed} moves rack {shifted} up the list. A rack's position is a pod label, so all pods there restart.{}",
        if may_crash { " The operator may also crash over it, and be restarted." } else { "" }
    );
    let remedy = format!("Keep rack {removed} with `members: 0`, which costs nothing.");
    vec![Finding::new(FindingId::RackShift, message, remedy).at(Path::racks()).info_unless(context.is_direct())]
}
