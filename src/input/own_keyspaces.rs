//! Keyspaces that look like users' data, and that no client depends on.

use super::plan_input::PlanInput;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::scylladb::database::Weight;
use crate::scylladb::keyspace::Keyspace;
use crate::scylladb::version::Version;

const AUDIT: &str = "audit";

/// The keyspaces that quorum is kept for. One that the policy file gives a level always is.
pub fn essential(input: &PlanInput, assumptions: &mut Vec<Assumption>) -> Vec<Keyspace> {
    let mut keyspaces = input.keyspaces().to_vec();
    keyspaces.retain(|Keyspace { name, .. }| {
        let why = why_not_essential(input, name).filter(|_| !input.settings.consistency_by_keyspace.contains_key(name));
        let message =
            |why| format!("No client depends on the keyspace {name}: {why} (if one does, list it under `keyspaces` in the policy file).");
        assumptions.extend(why.map(|why| Assumption::new(AssumptionId::OwnKeyspace, message(why))));
        why.is_none()
    });
    keyspaces
}

fn why_not_essential(input: &PlanInput, name: &str) -> Option<&'static str> {
    let options = input.options();
    if name == AUDIT {
        return options.audits_into_a_table.then_some("it is ScyllaDB's own audit log");
    }
    // The nodes list it only while logins read it.
    let is_listed = input.seen_keyspaces().is_some_and(|seen| seen.iter().any(|keyspace| keyspace.name == name));
    if !Weight::is_auth(name) || is_listed {
        None
    } else if options.lets_anybody_in {
        Some("there are no logins")
    } else {
        let is_in_raft = input.before.running_version().is_some_and(Version::has_raft_topology);
        (is_in_raft && !options.forces_gossip_topology).then_some("this release keeps roles in Raft")
    }
}
