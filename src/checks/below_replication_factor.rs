//! Fewer nodes or racks than the keyspaces need, at the end or on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::needs::nothing_more;
use super::shared::resizes::{Resize, racks_in_use, resizes};
use super::shared::tablets;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::scylladb::database::{Database, QuorumRequirement};
use crate::scylladb::keyspace::{Distribution, FIRST_WITH_RACK_LISTS, Factor, Keyspace, KeyspaceOrigin, Replication};
use crate::scylladb::replicas::Datacenter;
use crate::util::words;

pub const BELOW_REPLICATION_FACTOR: FindingKind = FindingKind {
    id: "below-replication-factor",
    severity: Severity::Warning,
    meaning: "A scale-down leaves fewer nodes than a keyspace has replicas, at the end or on the way; ScyllaDB's own keyspaces count too. The decommission may fail, or else the data is left with fewer copies than quorum is counted from.",
    advice: "Lower the keyspace's replication factor first, or keep the nodes.",
};

pub const CHECK: Check = Check {
    defines: &[BELOW_REPLICATION_FACTOR],
    needs: nothing_more,
    run: &[below_replication, dip_below_replication, stranded_tablets, unseen_rack_lists],
};

pub const RELIST: &str = "Take the rack out of each keyspace's list of racks first, with ALTER KEYSPACE.";

/// Keyspaces that have more replicas than there are nodes for them.
struct Shortfall<'a> {
    nodes: u32,
    factor: u32,
    requirements: Vec<&'a QuorumRequirement>,
}

impl Shortfall<'_> {
    /// As in `2 nodes for the 3 replicas of shop`.
    fn describe(&self) -> String {
        let named = self.requirements.iter().filter(|requirement| requirement.named_keyspaces().is_some());
        let keyspaces: BTreeSet<_> = named.flat_map(|requirement| &requirement.keyspaces).collect();
        let of = if keyspaces.is_empty() { String::new() } else { format!(" of {}", words::list(&keyspaces)) };
        format!("{} for the {} replicas{of}", words::count(self.nodes as usize, "node"), self.factor)
    }
}

fn shortfalls<'a>(database: &'a Database, node_counts: &Datacenter) -> Vec<Shortfall<'a>> {
    let elsewhere =
        database.data_peers().into_iter().map(|peer| peer.nodes()).chain(database.unseen(node_counts).into_values());
    let elsewhere = elsewhere.fold(0, u32::saturating_add);
    let mut groups = BTreeMap::<_, Vec<&QuorumRequirement>>::new();
    for requirement in &database.requirements {
        let spans_datacenters = matches!(requirement.replication, Replication::Simple(_));
        let nodes = node_counts.nodes().saturating_add(if spans_datacenters { elsewhere } else { 0 });
        let factor = requirement.replication.factor_in(&node_counts.name).replicas();
        if nodes < factor {
            groups.entry((nodes, factor)).or_default().push(requirement);
        }
    }
    groups.into_iter().map(|((nodes, factor), requirements)| Shortfall { nodes, factor, requirements }).collect()
}

/// The nodes with data, before the route and after it.
fn at_rest(context: &Context) -> [Datacenter; 2] {
    [context.before(), &context.route.end].map(|state| context.database.arbiters.without(&state.node_counts()))
}

fn below_replication(context: &Context) -> Vec<Finding> {
    let [start, end] = at_rest(context);
    if end.nodes() >= start.nodes() {
        return Vec::new();
    }
    let finding = |shortfall: Shortfall| {
        let Shortfall { nodes, factor, .. } = shortfall;
        let message = format!(
            "This leaves {}. ScyllaDB may refuse or abort the decommission; if it does not, quorum is still counted from {factor}.",
            shortfall.describe()
        );
        let remedy = format!("Keep the nodes, or first lower the replication to {nodes} with ALTER KEYSPACE.");
        Finding::new(BELOW_REPLICATION_FACTOR, message, remedy)
    };
    shortfalls(context.database, &end).into_iter().map(finding).collect()
}

/// The operator scales racks in the order of their list, so one may shrink before the next grows.
fn dip_below_replication(context: &Context) -> Vec<Finding> {
    let Some(lowest) = resizes(context).min_by_key(|resize| resize.after.nodes()) else { return Vec::new() };
    if at_rest(context).iter().any(|at_rest| lowest.after.nodes() >= at_rest.nodes()) {
        return Vec::new();
    }
    let finding = |shortfall: Shortfall| {
        let tablets = if shortfall
            .requirements
            .iter()
            .any(|requirement| tablets::may_have_tablets(context, requirement))
        {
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
        Finding::new(BELOW_REPLICATION_FACTOR, message, remedy)
    };
    shortfalls(context.database, &lowest.after).into_iter().map(finding).collect()
}

/// Keyspaces that are known to use tablets stop the route. This is for those that nothing is known of.
fn stranded_tablets(context: &Context) -> Vec<Finding> {
    let strands_tablets = |resize: &Resize| {
        // Too few nodes are a finding of their own.
        let unknown = context.database.requirements.iter().filter(|requirement| {
            tablets::may_have_tablets(context, requirement)
                && requirement.replication.factor_in(&resize.after.name).replicas() <= resize.after.nodes()
        });
        let as_tablets = unknown.map(|requirement| {
            Arc::new(QuorumRequirement { distribution: Distribution::Tablets, ..(**requirement).clone() })
        });
        let tablets_stay_in_their_rack = context.database.tablets_stay_in_their_rack;
        let database =
            Database { requirements: as_tablets.collect(), tablets_stay_in_their_rack, ..Database::default() };
        database.stranded_tablets(&resize.before, resize.rack).is_some()
    };
    let Some(refused) = resizes(context).filter(empties_a_rack).find(strands_tablets) else { return Vec::new() };
    let (why, cure) = match context.database.tablets_stay_in_their_rack {
        true => ("they move only within their rack", RELIST),
        false => {
            ("another rack would get two of its replicas", "With tablets, first add the rack that takes its place.")
        }
    };
    let message = format!(
        "If any keyspace uses tablets, ScyllaDB refuses to decommission the last node of rack {}: {why}.",
        refused.rack
    );
    vec![Finding::new(BELOW_REPLICATION_FACTOR, message, format!("Pass --schema to tell. {cure}"))]
}

/// The nodes show how many replicas a keyspace has, and not whether it names their racks.
fn unseen_rack_lists(context: &Context) -> Vec<Finding> {
    let has_lists = context.before().running_version().is_some_and(|version| version.at_least(FIRST_WITH_RACK_LISTS));
    let may_have_one = |keyspace: &&Keyspace| {
        let factor = keyspace.replication.factor_in(&context.desired().spec.datacenter.name);
        (keyspace.distribution, keyspace.origin) == (Distribution::Tablets, KeyspaceOrigin::Count)
            && matches!(factor, Factor::Count(1..))
    };
    let keyspaces = words::list(context.input.keyspaces().iter().filter(may_have_one).map(|keyspace| &keyspace.name));
    let finding = |emptied: Resize| {
        let message = format!(
            "If {keyspaces} has a list of racks, ScyllaDB refuses to decommission the last node of rack {}.",
            emptied.rack
        );
        Finding::new(BELOW_REPLICATION_FACTOR, message, format!("Pass a schema dump as --schema to tell. {RELIST}"))
    };
    let emptied = resizes(context).find(empties_a_rack).filter(|_| has_lists && !keyspaces.is_empty());
    emptied.map(finding).into_iter().collect()
}

fn empties_a_rack(resize: &Resize) -> bool {
    resize.step.action == StepKind::Decommission && racks_in_use(&resize.after) < racks_in_use(&resize.before)
}
