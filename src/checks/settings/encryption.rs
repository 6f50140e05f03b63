//! How nodes and clients reach a node: encryption and ports.

use std::path::Path;

use serde_json::Value;

use super::{OptionHazard, SCYLLA_OPTION_IGNORED, SCYLLA_OPTION_INVALID, SCYLLA_OPTION_SPLITS};
use crate::checks::Context;
use crate::checks::connections_cut::CONNECTIONS_CUT;
use crate::operator::startup::{Startup, populated};
use crate::scylladb::options::encryption::{Distance, EncryptionMode, FIRST_WITH_TRANSITION, InternodeEncryption};
use crate::scylladb::options::{text, truth};
use crate::scylladb::version::Version;

pub const SERVER: &str = "server_encryption_options";
const CLIENT: &str = "client_encryption_options";

/// The Enterprise releases were not read, and are taken at their word.
fn has_transition(side: &Startup) -> bool {
    side.version().is_none_or(|version| version.is_enterprise() || version >= FIRST_WITH_TRANSITION)
}

fn entry(side: &Startup, option: &str, key: &str) -> Option<String> {
    side.setting(option)?.get(key).filter(|value| **value != Value::Null).map(text)
}

/// None if it names a mode that there is not.
fn mode(side: &Startup) -> Option<EncryptionMode> {
    let name = entry(side, SERVER, "internode_encryption");
    name.map_or(Some(EncryptionMode::None), |name| EncryptionMode::named(&name, has_transition(side)))
}

fn encryption(side: &Startup) -> InternodeEncryption {
    let has_certificate = entry(side, SERVER, "certificate").is_some();
    InternodeEncryption::new(mode(side).unwrap_or(EncryptionMode::None), has_certificate, has_transition(side))
}

pub fn talk(one: &Startup, other: &Startup, distance: Distance) -> bool {
    encryption(one).talks_with(encryption(other), distance)
}

pub fn hazards(side: &Startup) -> Vec<OptionHazard> {
    let is_for_clients = entry(side, CLIENT, "enabled").and_then(|enabled| truth(&enabled)) == Some(true);
    let is_for_nodes = encryption(side).mode != EncryptionMode::None;
    let in_use = [(SERVER, is_for_nodes), (CLIENT, is_for_clients)].into_iter().filter(|(_, is_on)| *is_on);
    let mut hazards: Vec<_> = in_use.filter_map(|(option, _)| certificate(side, option)).collect();
    if mode(side).is_none() {
        let message =
            format!("The internode_encryption of {SERVER} is no mode of this release, so nothing is encrypted.");
        hazards.push(OptionHazard::new(SERVER, SCYLLA_OPTION_IGNORED, message, "Use none, dc, rack or all."));
    }
    hazards
}

fn certificate(side: &Startup, option: &'static str) -> Option<OptionHazard> {
    let remedy = "Mount a Secret with the certificate and its key in the rack, and name both files.";
    let hazard = |fault: String| OptionHazard::new(option, SCYLLA_OPTION_INVALID, format!("{option} {fault}."), remedy);
    ["certificate", "keyfile"].into_iter().find_map(|key| match entry(side, option, key) {
        None => Some(hazard(format!("turns encryption on with no {key}, so ScyllaDB exits"))),
        Some(file) if !side.mounts(Path::new(&file)) => Some(
            hazard(format!("has a {key} on no volume of the pod; ScyllaDB exits unless its image has it"))
                .into_warning(),
        ),
        Some(_) => None,
    })
}

pub fn of_change(context: &Context, old: &Startup, new: &Startup) -> Vec<OptionHazard> {
    let distances = distances(context);
    let (was, is) = (encryption(old), encryption(new));
    let mut hazards = Vec::new();
    if distances.iter().any(|&distance| !was.talks_with(is, distance)) {
        let message = format!(
            "The internode_encryption of {SERVER} changes so that a node that has restarted and one that has not cannot talk. The cluster splits until the last has restarted, and the rollout may never get there."
        );
        let remedy = order(was.mode, is.mode, has_transition(old) && has_transition(new));
        hazards.push(OptionHazard::new(SERVER, SCYLLA_OPTION_SPLITS, message, remedy));
    }
    for option in
        [SERVER, CLIENT].into_iter().filter(|option| entry(old, option, "keyfile") == entry(new, option, "keyfile"))
    {
        let is_faulty =
            |side| self::hazards(side).iter().any(|it| it.option == option && it.finding.kind == SCYLLA_OPTION_INVALID);
        let was_mounted = entry(old, option, "keyfile")
            .is_some_and(|file| old.mounts(Path::new(&file)) && !new.mounts(Path::new(&file)));
        if was_mounted && is_faulty(new) {
            let message = format!("The volume with the keyfile of {option} is no longer mounted, so ScyllaDB exits.");
            hazards.push(OptionHazard::new(option, SCYLLA_OPTION_INVALID, message, "Keep the volume and its mount."));
        }
    }
    let is_moved = |option, default: &str| {
        let [old, new] = [old, new].map(|side| side.text(option).unwrap_or(default.into()));
        old != new && new != default
    };
    let between_nodes = [("storage_port", "7000", true), ("ssl_storage_port", "7001", is.mode != EncryptionMode::None)];
    for (option, default, is_in_use) in between_nodes {
        if is_in_use && !distances.is_empty() && is_moved(option, default) {
            let message =
                format!("{option} changes. Each node dials the others on its own port, so the cluster splits.");
            hazards.push(OptionHazard::new(option, SCYLLA_OPTION_SPLITS, message, "Keep the port."));
        }
    }
    let expected = [
        ("native_transport_port", "9042", "The Services send clients to 9042"),
        ("api_port", "10000", "The probes and the sidecar ask on 10000, so the pod never turns Ready"),
    ];
    // As a flag, `api-port` is a `scylla-args-override`.
    for (option, default, fate) in
        expected.into_iter().filter(|(option, ..)| *option != "api_port" || !new.has_flag(option))
    {
        if is_moved(option, default) {
            hazards.push(OptionHazard::new(
                option,
                CONNECTIONS_CUT,
                format!("{option} changes. {fate}."),
                "Keep the port.",
            ));
        }
    }
    hazards
}

/// Those at which the database has two nodes.
fn distances(context: &Context) -> Vec<Distance> {
    let clusters = [&*context.before().cluster, context.desired()];
    let has_peers = !context.peers.is_empty() || !context.desired().spec.external_seeds.is_empty();
    let present = [
        (Distance::SameRack, clusters.iter().any(|cluster| populated(cluster).any(|rack| rack.size() > 1))),
        (Distance::OtherRack, clusters.iter().any(|cluster| populated(cluster).count() > 1)),
        (Distance::OtherDatacenter, has_peers),
    ];
    present.into_iter().filter(|(_, is_present)| *is_present).map(|(distance, _)| distance).collect()
}

fn order(from: EncryptionMode, to: EncryptionMode, has_transition: bool) -> String {
    let steps = match (from, to) {
        _ if !has_transition => {
            let Version { major, minor, .. } = FIRST_WITH_TRANSITION;
            return format!(
                "Before ScyllaDB {major}.{minor} no order works without downtime. Upgrade first, and then go through the mode transitional."
            );
        }
        (EncryptionMode::None, _) => {
            "the certificate and keyfile with the mode none; then transitional; then the mode you want"
        }
        (_, EncryptionMode::None) => "transitional; then none, with the certificate kept; then no certificate",
        _ => "transitional; then the mode you want",
    };
    format!("Roll every datacenter once for each of these: {steps}.")
}
