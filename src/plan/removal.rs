//! The plan for a cluster that is no longer in the input.

use super::subject::Subject;
use super::{Operation, Plan, Side, Target};
use crate::assumption::{Assumption, AssumptionId};
use crate::engine::route::{Outcome, Route};
use crate::finding::{Finding, FindingId};
use crate::object::KIND;
use crate::words;

pub fn plan(subject: &Subject) -> Plan {
    let (before, settings) = (&subject.before, &subject.settings);
    let (release, nodes) = (before.operator.release, before.cluster.size() as usize);
    let message = format!(
        "{} is no longer in the input. A tool that prunes deletes it, and stops its {} at once.",
        subject.id(),
        words::count(nodes, "node")
    );
    let remedy = "Put it back. If it is meant to go, allow cluster-removed for it in the policy file or with --allow.";
    let finding =
        Finding { location: subject.locate(None), ..Finding::new(FindingId::ClusterRemoved, message, remedy) };
    Plan {
        target: Target { kind: KIND, id: subject.id().clone() },
        operation: Operation::Delete,
        operator_version: release.minor_name(),
        operator_release: release.to_string(),
        via: subject.via,
        route: settings.route,
        passes: true,
        changes: Vec::new(),
        replication: Vec::new(),
        direct: Route { quorum_lost: nodes > 0, ..Route::barred(Outcome::Completes, before) },
        safe: Route {
            explanation: Some("`apply --safe` never deletes a cluster.".into()),
            ..Route::barred(Outcome::Refused, before)
        },
        findings: vec![finding],
        assumptions: vec![Assumption::new(
            AssumptionId::Prune,
            "Whatever writes the input also deletes what it no longer holds.",
        )],
        location: subject.locate(None),
        source: subject.manifest.location(),
        staging: None,
        sides: [Side::Cluster(before.cluster.clone()), Side::Absent],
    }
    .gated(settings)
}
