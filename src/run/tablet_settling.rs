//! Waits for tablets to spread onto a node that was added.
//!
//! With tablets a new node is up at once, and gets its data afterwards. The balancer also moves tablets as a matter
//! of routine, which is no reason to wait, so this looks only from an add until the first quiet spell.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

use super::job::ApplyJob;
use crate::client::probe;
use crate::k8s::path::Path;
use crate::model::state::State;
use crate::scylladb::database::Database;
use crate::scylladb::gossip::RingAnomaly;
use crate::scylladb::keyspace::Distribution;
use crate::util::json::or_empty;

/// The balancer works in rounds, so one empty list may be only the moment between two.
const QUIET: Duration = Duration::from_secs(3);

pub struct TabletSettling {
    /// How many nodes each rack had when the tablets were last at rest.
    members: BTreeMap<String, u32>,
    quiet_since: Option<Instant>,
}

impl TabletSettling {
    /// Counts from where the apply began, since the run that this one resumes may have added a node.
    pub fn new(job: &ApplyJob) -> Self {
        let at_start =
            |rack: &str| Path::rack(rack).key("members").get(or_empty(&job.journal.start)).as_u64().unwrap_or(0);
        let racks = job.input.before.racks.iter();
        let members = racks.map(|rack| (rack.name.clone(), at_start(&rack.name).min(rack.replicas.into()) as u32));
        Self { members: members.collect(), quiet_since: None }
    }

    pub fn is_due(&self, state: &State) -> bool {
        state.racks.iter().any(|rack| rack.replicas > self.members.get(&rack.name).copied().unwrap_or(0))
    }

    /// Takes in how many tablets are on the move, which is None if the release does not tell. Returns what to wait for.
    pub fn note(
        &mut self,
        state: &State,
        database: &Database,
        moves: Result<Option<usize>, probe::ProbeError>,
    ) -> Option<RingAnomaly> {
        let quiet_since = self.quiet_since.take();
        let has_joined = state.anomalies.is_empty()
            && state.racks.iter().all(|rack| rack.nodes.count() == rack.replicas)
            && state.nodes(|node| node.trouble().is_some()).next().is_none();
        let has_tablets =
            database.requirements.iter().any(|requirement| requirement.distribution == Distribution::Tablets);
        match moves {
            Ok(Some(count @ 1..)) => return Some(RingAnomaly::TabletsSettling(count)),
            Err(_) => return None,
            // The moves have yet to begin, and the gate is shut already.
            Ok(_) if !has_joined => return None,
            Ok(Some(0)) if has_tablets && quiet_since.is_none_or(|since| since.elapsed() < QUIET) => {
                self.quiet_since = quiet_since.or_else(|| Some(Instant::now()));
                return Some(RingAnomaly::TabletsSettling(0));
            }
            Ok(_) => {}
        }
        self.members = state.racks.iter().map(|rack| (rack.name.clone(), rack.replicas)).collect();
        None
    }
}
