//! Plays ScyllaDB's sidecar: reports each node's identity, token ring and decommission on its
//! member Service.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::api::Result;
use crate::json::Json;
use crate::mirror::Mirror;
use crate::names::{CLEANED_RING, CURRENT_RING, DECOMMISSIONED, HOST_ID, SERVICE_TYPE};
use crate::workers::{PerNamespace, Queue, Workers};

#[derive(Default)]
struct State {
    hold_decommissions: bool,
    decommission_delay: Duration,
    leaving_since_by_uid: HashMap<String, Instant>,
    scaling_changes_ring: bool,
    ring: u32,
}

/// The sidecars of one namespace. By default decommissions finish at once and no cleanup is due.
pub struct Sidecar {
    namespace: String,
    /// A host ID then comes from the node's volume, once it has joined.
    has_hosts: bool,
    queue: Arc<Queue>,
    state: Mutex<State>,
}

impl Sidecar {
    /// While held, a requested decommission stays in flight.
    pub fn hold_decommissions(&self, hold: bool) {
        self.change(|state| state.hold_decommissions = hold);
    }

    /// A requested decommission stays in flight for this long.
    pub fn set_decommission_delay(&self, delay: Duration) {
        self.change(|state| state.decommission_delay = delay);
    }

    /// Changes the token ring now, so that every node needs a cleanup Job.
    pub fn change_ring(&self) {
        self.change(|state| state.ring += 1);
    }

    /// From now on each node that joins or leaves changes the ring, as in a real database.
    pub fn change_ring_on_scaling(&self) {
        self.change(|state| state.scaling_changes_ring = true);
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock().unwrap());
        self.queue.add(&self.namespace, Duration::ZERO);
    }

    pub(crate) fn play(mirror: &Arc<Mirror>, has_hosts: bool) -> (Arc<PerNamespace<Self>>, Workers) {
        let queue = Arc::<Queue>::default();
        let shared = queue.clone();
        let sidecars = PerNamespace::new(move |namespace| Self {
            namespace: namespace.into(),
            has_hosts,
            queue: shared.clone(),
            state: Mutex::default(),
        });
        let all = sidecars.clone();
        let workers = Workers::start(mirror, queue, &["Service", "StatefulSet"], move |mirror, namespace| {
            let sidecar = all.get(namespace);
            let services = mirror.list("Service", namespace);
            // The Services of a new rack come before its StatefulSet, and have no sidecar yet.
            let has_a_rack =
                |name: &str| name.rsplit_once('-').and_then(|(set, _)| mirror.get("StatefulSet", namespace, set));
            let members = services.iter().filter(|s| s.label(SERVICE_TYPE) == Some("member"));
            let mut members = members.filter(|s| s.annotation(HOST_ID).is_some() || has_a_rack(s.name()).is_some());
            members.try_for_each(|service| sidecar.tend(mirror, service))
        });
        (sidecars, workers)
    }

    fn may_leave(&self, state: &mut State, service: &Value) -> bool {
        let since = *state.leaving_since_by_uid.entry(service.uid().into()).or_insert_with(Instant::now);
        let wait = state.decommission_delay.saturating_sub(since.elapsed());
        if !wait.is_zero() {
            self.queue.add(&self.namespace, wait);
        }
        wait.is_zero() && !state.hold_decommissions
    }

    fn tend(&self, mirror: &Mirror, service: &Value) -> Result<()> {
        let mut state = self.state.lock().unwrap();
        let host_id = service.annotation(HOST_ID);
        if self.has_hosts && host_id.is_none() {
            return Ok(());
        }
        let joins = host_id.is_none() || service.annotation(CURRENT_RING).is_none();
        let leaves = service.label(DECOMMISSIONED) == Some("false") && self.may_leave(&mut state, service);
        let ring = state.ring + u32::from(state.scaling_changes_ring && (joins || leaves));
        let hash = format!("ring-{ring}");
        let metadata = if joins {
            json!({"annotations": {HOST_ID: host_id.unwrap_or(service.uid()), CURRENT_RING: hash, CLEANED_RING: hash}})
        } else if leaves {
            json!({"labels": {DECOMMISSIONED: "true"}})
        } else if service.annotation(CURRENT_RING) != Some(&hash) {
            json!({"annotations": {CURRENT_RING: hash}})
        } else {
            return Ok(());
        };
        mirror.patch(service, "", json!({"metadata": metadata}))?;
        state.ring = ring;
        Ok(())
    }
}
