//! How the hooks sign their holds, which is all that they tell one another.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use crate::k8s::write;
use crate::model::state::{Rack, State};

const MARK: &str = ", for a sync";

/// The name in which either hook acts, so that every hold of theirs is known as a sync's.
pub fn for_a_sync(who: &str) -> String {
    format!("{who}{MARK}")
}

pub fn is_a_syncs(holder: &str) -> bool {
    holder.contains(MARK)
}

/// For a cluster that may have anything pending.
pub fn open(who: &str) -> String {
    format!("{} since {}", for_a_sync(who), crate::util::clock::now())
}

/// For a cluster that nothing held, with the object as it was before the sync.
pub fn sealed(who: &str, stored: &Value) -> String {
    format!("{}{}", open(who), seal(stored))
}

/// Only hooks of one build compare it, and a mismatch merely costs time.
fn seal(stored: &Value) -> String {
    let mut hasher = DefaultHasher::new();
    write::user_part(stored).to_string().hash(&mut hasher);
    format!(" from {:016x}", hasher.finish())
}

/// Who holds the cluster, if that is not a hook: someone who ran `hold` counts on it until they end it.
pub fn other_holder(state: &State) -> Option<&str> {
    state.racks.iter().filter_map(|rack| rack.holder.as_deref()).find(|holder| !is_a_syncs(holder))
}

/// Whether the hold has kept nothing back, so that ending it leaves the cluster as if there had been none.
pub fn kept_nothing_back(state: &State, stored: &Value) -> bool {
    let seal = seal(stored);
    let is_as_it_was = |rack: &Rack| {
        let is_sealed = rack.holder.as_ref().is_some_and(|holder| holder.ends_with(&seal));
        (is_sealed || !rack.is_restrained()) && rack.frontier() == 0 && !rack.nudged && !state.awaits_template(rack)
    };
    state.racks.iter().all(is_as_it_was) && !state.awaits_scaling() && !state.is_upgrade_to(&state.cluster.spec.version)
}
