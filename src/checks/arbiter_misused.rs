//! `join_ring: false` where it does not make a working arbiter.

use super::needs::nothing_more;
use super::shared::joining::{joins_a_database, starts_a_datacenter};
use super::shared::startup::{coming, data_racks, former};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::startup::populated;
use crate::scylladb::keyspace::Replication;
use crate::scylladb::version::Version;
use crate::util::words;

pub const ARBITER_MISUSED: FindingKind = FindingKind {
    id: "arbiter-misused",
    severity: Severity::Error,
    meaning: "`join_ring: false` is set where it makes no arbiter: on a release that ignores it, on the first node of a database, or on nodes that own tokens already. It is a warning where a keyspace asks a datacenter of arbiters for replicas.",
    advice: "Add arbiters as a new datacenter, with external seeds, on ScyllaDB 6.2 or later, and give them no replicas.",
};

pub const CHECK: Check =
    Check { defines: &[ARBITER_MISUSED], needs: nothing_more, run: &[joining, owning_tokens, asked_for_replicas] };

fn joining(context: &Context) -> Vec<Finding> {
    let desired = context.desired();
    let mut added =
        context.route.steps_of(StepKind::Add).filter_map(|step| Some((step.pod.as_ref()?, step.rack.as_ref()?)));
    let Some((pod, rack)) = added.next().and_then(|(pod, rack)| Some((pod, desired.rack(rack)?))) else {
        return Vec::new();
    };
    let startup = coming(context, rack);
    let message = match Version::from_tag(&desired.spec.version) {
        _ if !startup.declines_tokens() => return Vec::new(),
        Some(version) if !startup.is_arbiter() => {
            format!(
                "ScyllaDB {version} ignores join_ring, so {pod} joins with tokens, and does not start again after an upgrade."
            )
        }
        _ if starts_a_datacenter(context) && !joins_a_database(context) => {
            format!(
                "{pod} has join_ring off and no external seeds. ScyllaDB does not start a database with an arbiter."
            )
        }
        _ => return Vec::new(),
    };
    vec![Finding::new(ARBITER_MISUSED, message, ARBITER_MISUSED.advice)]
}

/// The setting came after the nodes did, in an earlier change.
fn owning_tokens(context: &Context) -> Vec<Finding> {
    let disproved = populated(context.desired()).filter(|rack| {
        coming(context, rack).is_arbiter()
            && former(context, rack).is_some_and(|was| was.rack.name == rack.name && was.is_arbiter())
            && !context.input.arbiter_racks().contains(&rack.name)
    });
    let racks = words::list(disproved.map(|rack| &rack.name));
    let message = format!(
        "Rack {racks} has join_ring off, but its nodes were started with it on. A node that owns tokens refuses to start so."
    );
    let finding = Finding::new(ARBITER_MISUSED, message, "Take the setting back before any of them restarts.");
    Vec::from_iter((!racks.is_empty()).then_some(finding))
}

fn asked_for_replicas(context: &Context) -> Vec<Finding> {
    let own = &context.desired().spec.datacenter.name;
    let is_arbiter = starts_a_datacenter(context) || context.database.arbiters.fill(&context.before().node_counts());
    if !is_arbiter || context.desired().size() == 0 || data_racks(context).next().is_some() {
        return Vec::new();
    }
    let asking = context.input.keyspaces().iter().filter(|keyspace| {
        matches!(keyspace.replication, Replication::PerDatacenter(_))
            && keyspace.replication.factor_in(own).replicas() > 0
    });
    let keyspaces = words::list(asking.map(|keyspace| &keyspace.name));
    let message = format!(
        "The replication of {keyspaces} names datacenter {own}, whose arbiters hold no data. Those replicas count towards QUORUM, and never answer."
    );
    let finding = Finding::new(ARBITER_MISUSED, message, format!("Set the factor of {own} to 0."));
    Vec::from_iter((!keyspaces.is_empty()).then(|| finding.with_severity(Severity::Warning)))
}
