//! A datacenter that goes while keyspaces still name it.

use super::needs::nothing_more;
use super::shared::alterations::Alterations;
use super::{Check, Context};
use crate::input::databases::Peer;
use crate::input::plan_input::PlanInput;
use crate::input::profile::Profile;
use crate::k8s::inventory::Inventory;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::scylladb::cql::alter::Factors;
use crate::scylladb::database::EVERY_KEYSPACE;
use crate::scylladb::keyspace::{Distribution, Factor, Keyspace, Replication};
use crate::util::words;

pub const DATACENTER_IN_USE: FindingKind = FindingKind {
    id: "datacenter-in-use",
    severity: Severity::Error,
    meaning: "One datacenter of several is emptied or removed while keyspaces still name it. ScyllaDB may refuse the last decommissions. If not, the replicas that it lacks still count towards QUORUM, and data that was only there is lost.",
    advice: "Move its clients, repair, and alter each keyspace to no replicas there. Then lower members to 0, and only then remove the ScyllaCluster.",
};

pub const CHECK: Check = Check { defines: &[DATACENTER_IN_USE], needs: nothing_more, run: &[emptied] };

fn emptied(context: &Context) -> Vec<Finding> {
    let is_emptied = context.desired().size() == 0 && context.before().node_counts().nodes() > 0;
    Vec::from_iter(
        is_emptied.then(|| still_named(context.input, context.peers, &context.surroundings.current)).flatten(),
    )
}

/// For a datacenter that is to have no node.
pub fn still_named(input: &PlanInput, peers: &[Peer], objects: &Inventory) -> Option<Finding> {
    let own = &input.desired.spec.datacenter.name;
    let has_others = |factors: &Factors| factors.iter().any(|(name, factor)| name != own && factor.replicas() > 0);
    // A cluster that is removed is not asked, but the nodes of any other datacenter know the same keyspaces.
    let known = input.keyspaces();
    let witness = peers.iter().filter_map(|peer| peer.profile.as_ref()).find(|peer| !peer.keyspaces.is_empty());
    let shown = witness.into_iter().flat_map(|peer| peer.keyspaces.iter());
    let keyspaces = known.iter().chain(shown.filter(|shown| known.iter().all(|keyspace| keyspace.name != shown.name)));
    let by_name = keyspaces.filter_map(|keyspace| match &keyspace.replication {
        Replication::PerDatacenter(factors) => Some((keyspace, factors)),
        _ => None,
    });
    if peers.is_empty() && !by_name.clone().any(|(_, factors)| has_others(factors)) {
        return None;
    }
    let here: Vec<_> = by_name.filter(|(keyspace, _)| keyspace.replication.factor_in(own).replicas() > 0).collect();
    if here.is_empty() {
        return None;
    }
    let (shared, only_here): (Vec<_>, Vec<_>) = here.iter().copied().partition(|(_, factors)| has_others(factors));
    let mut alterations = Alterations::new(input, peers);
    for (keyspace, factors) in shared {
        alterations.change_here(keyspace, factors, &Factor::Count(0));
    }
    let mut message =
        format!("Datacenter {own} would have no node, and is still in the replication of {}.", names(&here));
    if !only_here.is_empty() {
        message +=
            &format!(" No other has a replica of {}: replicate that elsewhere first, or drop it.", names(&only_here));
    }
    let has_tablets = |(keyspace, _): &(&Keyspace, _)| keyspace.distribution == Distribution::Tablets;
    let repair = match (here.iter().any(has_tablets), here.iter().all(has_tablets)) {
        (_, true) => "`nodetool cluster repair`",
        (true, false) => "`nodetool repair -pr` on each of its nodes and `nodetool cluster repair` on one",
        (false, _) => "`nodetool repair -pr` on each of its nodes",
    };
    let remedy = format!(
        "Move its clients, run {repair}, and take it out of each keyspace, system_distributed and system_traces too. Then lower members to 0."
    );
    let stored = Profile::new(&input.before, objects).names.unwrap_or_default();
    Some(alterations.attach(Finding::new(DATACENTER_IN_USE, message, remedy), &stored))
}

fn names(keyspaces: &[(&Keyspace, &Factors)]) -> String {
    let name = |(keyspace, _): &(&Keyspace, _)| match keyspace.name.as_str() {
        EVERY_KEYSPACE => "every keyspace".to_owned(),
        name => name.to_owned(),
    };
    words::list(keyspaces.iter().map(name))
}
