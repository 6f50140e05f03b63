//! Settings that a node with data must keep.

use super::requirements::{data_directories, data_option};
use super::{OptionHazard, SCYLLA_OPTION_PERMANENT};
use crate::operator::startup::Startup;
use crate::scylladb::options::features::{self, FeatureSwitch};
use crate::scylladb::options::is_used;
use crate::scylladb::version::Version;

const KEEP_THE_FEATURE: &str =
    "Keep it. A feature that a cluster has enabled cannot be turned off, even if nothing uses it.";

/// What a node has stored of its own. For a new rack, `old` is another rack.
pub fn of_the_node(old: &Startup, new: &Startup) -> Vec<OptionHazard> {
    [tokens, sharding, data_directory].iter().filter_map(|rule| rule(old, new)).collect()
}

/// What all nodes must have alike. `old` may be any rack of any datacenter.
pub fn of_the_database(old: &Startup, new: &Startup) -> Vec<OptionHazard> {
    let mut hazards = Vec::from_iter(partitioner(old, new));
    if let Some((from, to)) = old.version().zip(new.version()) {
        hazards.extend(features::SWITCHES.iter().filter_map(|switch| switched_off(switch, (old, from), (new, to))));
        let dropped = features::lasting(to).filter(|name| old.has_experimental(name) && !new.has_experimental(name));
        hazards.extend(dropped.map(|name| {
            let message = format!(
                "{} no longer has {name}. The cluster has enabled that feature, so a node refuses to start without it.",
                features::EXPERIMENTAL
            );
            OptionHazard::new(features::EXPERIMENTAL, SCYLLA_OPTION_PERMANENT, message, KEEP_THE_FEATURE)
        }));
    }
    hazards
}

fn switched_off(
    &FeatureSwitch { option, on, default, until }: &FeatureSwitch,
    (old, from): (&Startup, Version),
    (new, to): (&Startup, Version),
) -> Option<OptionHazard> {
    let is_on = |side: &Startup| side.switch(option).unwrap_or(default) == on;
    let decides = is_used(option, from) && is_used(option, to) && to.open_source_equivalent() < until;
    let message = format!("{option} turns off a feature that the cluster has enabled, so a node refuses to start.");
    (decides && is_on(old) && !is_on(new))
        .then(|| OptionHazard::new(option, SCYLLA_OPTION_PERMANENT, message, KEEP_THE_FEATURE))
}

fn hazard(option: &'static str, fate: &str) -> OptionHazard {
    OptionHazard::new(
        option,
        SCYLLA_OPTION_PERMANENT,
        format!("{option} changes. {fate}"),
        SCYLLA_OPTION_PERMANENT.advice,
    )
}

fn differs(old: &Startup, new: &Startup, option: &str, default: &str) -> bool {
    let [old, new] = [old, new].map(|side| side.text(option).unwrap_or(default.into()));
    // A class is the same with or without its package.
    old.rsplit('.').next() != new.rsplit('.').next()
}

fn partitioner(old: &Startup, new: &Startup) -> Option<OptionHazard> {
    differs(old, new, "partitioner", "Murmur3Partitioner")
        .then(|| hazard("partitioner", "All data is placed by the old one, and a node refuses to start with another."))
}

fn tokens(old: &Startup, new: &Startup) -> Option<OptionHazard> {
    if !differs(old, new, "num_tokens", "256") || new.is_arbiter() {
        return None;
    }
    let is_checked = old.rack.name == new.rack.name && !new.version().is_some_and(Version::has_tablets);
    Some(match is_checked {
        true => hazard("num_tokens", "A node that has joined refuses to start with another number of tokens."),
        false => {
            let fate = "Nodes that have joined keep their tokens, or refuse to start without consistent topology changes. Each new node gets another share of the vnode data than they have.";
            hazard("num_tokens", fate).into_warning()
        }
    })
}

fn sharding(old: &Startup, new: &Startup) -> Option<OptionHazard> {
    let option = "murmur3_partitioner_ignore_msb_bits";
    let fate = "Each node rewrites all of its vnode data as it starts, which may outlast its startup probe.";
    (old.rack.name == new.rack.name && differs(old, new, option, "12")).then(|| hazard(option, fate).into_warning())
}

fn data_directory(old: &Startup, new: &Startup) -> Option<OptionHazard> {
    let kept = data_directories(new);
    let is_left = old.rack.name == new.rack.name && data_directories(old).iter().any(|old| !kept.contains(old));
    let option = if new.setting(data_option(new)).is_some() { data_option(new) } else { data_option(old) };
    is_left.then(|| hazard(option, "Nothing moves the data, so each node starts without it."))
}
