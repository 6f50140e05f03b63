//! The plan for a cluster that is no longer in the input.

use super::irreversible::{Irreversible, IrreversibleKind};
use super::{Plan, PlanOperation, Side};
use crate::checks::cluster_removed::CLUSTER_REMOVED;
use crate::checks::datacenter_in_use;
use crate::engine::route::{Outcome, Route};
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::finding::Finding;
use crate::util::words;

pub fn plan(input: &PlanInput, surroundings: &Surroundings) -> Plan {
    let before = &input.before;
    let settings = &input.settings;
    let release = before.operator.release;
    let nodes = before.cluster.size() as usize;
    let message = format!(
        "{} is no longer in the input. A tool that prunes deletes it, and stops its {} at once.",
        input.target(surroundings),
        words::count(nodes, "node")
    );
    let remedy = "Put it back. If it is meant to go, allow cluster-removed for it in the policy file or with --allow.";
    let peers = input.membership().map_or(&[][..], |membership| &membership.peers);
    let in_use = datacenter_in_use::still_named(input, peers, &surroundings.current);
    let findings = std::iter::once(Finding::new(CLUSTER_REMOVED, message, remedy)).chain(in_use);
    Plan {
        target: input.target(surroundings),
        operation: PlanOperation::Delete,
        operator_version: release.minor_name(),
        operator_release: release.to_string(),
        via: input.via,
        route: settings.route,
        passes: true,
        irreversible: vec![Irreversible {
            kind: IrreversibleKind::ClusterDeleted,
            message: "Deleting the cluster stops every node, and its Services lose their addresses.".into(),
            pods: Vec::new(),
        }],
        next: None,
        apply: None,
        is_of_a_release: false,
        safe_route_is_open: false,
        changes: Vec::new(),
        replication: Vec::new(),
        direct: Route { quorum_lost: nodes > 0, ..Route::barred(Outcome::Completes, before) },
        safe: Route {
            explanation: Some("`apply --safe` never deletes a cluster.".into()),
            ..Route::barred(Outcome::Refused, before)
        },
        findings: findings.map(|finding| Finding { location: input.locate(None), ..finding }).collect(),
        assumptions: vec![Assumption::new(
            AssumptionId::Prune,
            "Whatever writes the input also deletes what it no longer holds.",
        )],
        location: input.locate(None),
        source: input.manifest.location(),
        staging: None,
        racks: 0,
        sides: [Side::Cluster(before.cluster.clone()), Side::Absent],
    }
    .gated(settings)
}
