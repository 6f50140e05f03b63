//! What it means that `DESCRIBE` printed no `tablets` clause for a keyspace with NetworkTopologyStrategy.
//!
//! Before 6.0 there are no tablets. 6.0 to 6.2 print no clause for a keyspace that has tablets, and `'enabled': false`
//! for one that has none, unless `enable_tablets` is turned off: they then print none at all. Later releases print a
//! clause either way, so a dump without one was made earlier, and we cannot tell by which release.

use std::sync::Arc;

use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::state::State;
use crate::operator::spec::RackSpec;
use crate::scylladb::args;
use crate::scylladb::config::{self, ScyllaYaml};
use crate::scylladb::keyspace::{Distribution, Keyspace};
use crate::util::words;

/// Leaves no keyspace as [`Distribution::Unprinted`].
pub fn interpret(keyspaces: &mut Arc<[Keyspace]>, state: &State, objects: &Inventory) -> Option<Assumption> {
    let is_unprinted = |keyspace: &Keyspace| keyspace.distribution == Distribution::Unprinted;
    let names = words::list(keyspaces.iter().filter(|keyspace| is_unprinted(keyspace)).map(|keyspace| &keyspace.name));
    if names.is_empty() {
        return None;
    }
    let release = state.running_version().filter(|version| version.major == 6 && !turns_tablets_off(state, objects));
    for keyspace in Arc::make_mut(keyspaces).iter_mut().filter(|keyspace| is_unprinted(keyspace)) {
        keyspace.distribution = if release.is_some() { Distribution::Tablets } else { Distribution::Unknown };
    }
    let message = format!(
        "Tablets for {names}, since ScyllaDB {} describes such a keyspace with no tablets clause (add `tablets = {{'enabled': false}}` to the schema if there are none).",
        release?
    );
    Some(Assumption::new(AssumptionId::TabletsByNoClause, message))
}

/// The image's own scylla.yaml turns them on.
fn turns_tablets_off(state: &State, objects: &Inventory) -> bool {
    let cluster = &state.cluster;
    let in_its_file = |rack: &RackSpec| {
        let config_map = objects.get(Kind::ConfigMap, &cluster.id.namespace, rack.config_map());
        matches!(config_map.map(config::settings), Some(ScyllaYaml::Read(file)) if file["enable_tablets"] == false)
    };
    matches!(args::parse(&cluster.spec.scylla_args).value("enable-tablets"), Some("false" | "0"))
        || cluster.racks().iter().any(in_its_file)
}
