//! Settings that need something else: another setting, or a volume.

use std::path::{Path, PathBuf};

use super::{DATA_OFF_VOLUME, OptionHazard, SCYLLA_OPTION_INVALID};
use crate::operator::startup::{DATA_VOLUME, Startup};
use crate::scylladb::options::{self, features};
use crate::scylladb::version::Version;
use crate::util::json::Lenient;

pub fn hazards(side: &Startup) -> Vec<OptionHazard> {
    let rules = [functions, tokens, gossip_topology, alternator, ldap, no_clients];
    rules.iter().filter_map(|rule| rule(side)).chain(directories(side)).collect()
}

fn exits(option: &'static str, fault: &str, remedy: &str) -> OptionHazard {
    OptionHazard::new(option, SCYLLA_OPTION_INVALID, format!("{option} {fault}, so ScyllaDB exits."), remedy)
}

fn functions(side: &Startup) -> Option<OptionHazard> {
    let option = "enable_user_defined_functions";
    let lacks_feature = side.switch(option) == Some(true) && !side.has_experimental("udf");
    let remedy = format!("Add udf to {} in the same change.", features::EXPERIMENTAL);
    lacks_feature.then(|| exits(option, "needs the experimental feature udf", &remedy))
}

fn tokens(side: &Startup) -> Option<OptionHazard> {
    let has_none = side.text("num_tokens").as_deref() == Some("0") && side.setting("initial_token").is_none();
    let remedy = "Remove it. For a node that holds no data, set join_ring to false.";
    (has_none && !side.is_arbiter()).then(|| exits("num_tokens", "leaves a node with no token", remedy))
}

fn gossip_topology(side: &Startup) -> Option<OptionHazard> {
    let option = "force_gossip_topology_changes";
    side.switch(option).filter(|is_on| *is_on)?;
    // The image's own file names a mode, which wins over `enable_tablets`.
    let has_tablets = match side.version()? {
        version if options::is_used("tablets_mode_for_new_keyspaces", version) => {
            side.text("tablets_mode_for_new_keyspaces").as_deref() != Some("disabled")
        }
        version => version >= Version::new(2025, 1, 0) && side.switch("enable_tablets") != Some(false),
    };
    let remedy = "Remove it, or turn tablets off for new keyspaces.";
    has_tablets.then(|| exits(option, "is on while tablets are", remedy))
}

/// With `spec.alternator` the operator sets the isolation.
fn alternator(side: &Startup) -> Option<OptionHazard> {
    let is_on = |port: &&str| side.text(port).is_some_and(|port| port != "0");
    let port = ["alternator_port", "alternator_https_port"].into_iter().find(is_on)?;
    let lacks_isolation =
        side.cluster.spec.alternator.is_none() && side.setting("alternator_write_isolation").is_none();
    lacks_isolation.then(|| exits(port, "needs alternator_write_isolation", "Set that too, or use spec.alternator."))
}

fn ldap(side: &Startup) -> Option<OptionHazard> {
    let asks_ldap = side.text("role_manager").is_some_and(|class| class.to_lowercase().ends_with("ldaprolemanager"));
    let lacks_url = side.text("ldap_url_template").is_none_or(|template| template.is_empty());
    (asks_ldap && lacks_url).then(|| exits("role_manager", "needs ldap_url_template", "Set that in the same change."))
}

/// The readiness probe asks whether CQL is served.
fn no_clients(side: &Startup) -> Option<OptionHazard> {
    let switches = [("maintenance_mode", true), ("start_native_transport", false)];
    let (option, _) = switches.into_iter().find(|(option, shuts)| side.switch(option) == Some(*shuts))?;
    let message = format!("With this {option} a node serves no CQL, so its pod never turns Ready.");
    Some(OptionHazard::new(option, SCYLLA_OPTION_INVALID, message, "Remove the setting."))
}

fn work_directory(side: &Startup) -> PathBuf {
    side.text("workdir").unwrap_or(DATA_VOLUME.into()).into()
}

pub fn data_directories(side: &Startup) -> Vec<PathBuf> {
    match side.setting("data_file_directories").filter(|list| !list.items().is_empty()) {
        Some(list) => list.items().iter().map(|directory| options::text(directory).into()).collect(),
        None => vec![work_directory(side).join("data")],
    }
}

/// The option that decides where the data is.
pub fn data_option(side: &Startup) -> &'static str {
    if side.setting("data_file_directories").is_some() { "data_file_directories" } else { "workdir" }
}

fn directories(side: &Startup) -> Vec<OptionHazard> {
    let hazard = |option: &'static str, loss: &str| {
        let message = format!("{option} is on no volume that outlives the pod, so {loss}.");
        OptionHazard::new(option, DATA_OFF_VOLUME, message, DATA_OFF_VOLUME.advice)
    };
    let mut hazards = Vec::new();
    if data_directories(side).iter().any(|directory| !side.keeps(directory)) {
        hazards.push(hazard(data_option(side), "each restart wipes the node's data"));
    }
    for option in ["commitlog_directory", "schema_commitlog_directory", "hints_directory", "view_hints_directory"] {
        if side.text(option).is_some_and(|directory| !directory.is_empty() && !side.keeps(Path::new(&directory))) {
            hazards.push(hazard(option, "a crash loses the writes that are only there").into_warning());
        }
    }
    hazards
}
