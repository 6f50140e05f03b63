//! A row of the plan for each option that changes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::RackSettings;
use super::faults::{as_a_flag, in_words, why_ignored};
use crate::checks::Context;
use crate::input::changes::{Change, Class};
use crate::k8s::diff::Edit;
use crate::k8s::path::{Path, Segment};
use crate::operator::startup::Startup;
use crate::scylladb::version::Version;
use crate::scylladb::{args, options};

/// These are read only as a node joins. `num_tokens` is so from 6.1; earlier releases refuse another value.
const BOOTSTRAP_ONLY: [&str; 8] = [
    "auto_bootstrap",
    "consistent_rangemovement",
    "ignore_dead_nodes_for_replace",
    "initial_token",
    "num_tokens",
    "replace_address",
    "replace_address_first_boot",
    "replace_node_first_boot",
];

/// The rows of the spec, with those of the flags in them, and then those of the files. Those of an option say whether
/// there is a value, and never which.
pub fn rows(context: &Context) -> Vec<Change> {
    let with_flags = |change: &Change| match change.path == Path::of("spec.scyllaArgs") {
        true => Change { flags: of_flags(context, change), ..change.clone() },
        false => change.clone(),
    };
    let of_files = RackSettings::all(context).flat_map(|settings| of_file(&settings));
    let by_path: BTreeMap<_, _> = of_files.map(|row| (row.path.clone(), row)).collect();
    context.changes.iter().map(with_flags).chain(by_path.into_values()).collect()
}

fn of_file(settings: &RackSettings) -> Vec<Change> {
    let new = &settings.new;
    let Some(old) = settings.old.as_ref().filter(|old| old.rack.name == new.rack.name) else { return Vec::new() };
    let names: BTreeSet<_> = old.setting_names().chain(new.setting_names()).collect();
    let row = |name: &str| {
        let [before, after] = [old, new].map(|side| side.file().get(name));
        let is_in_force = |side: &Startup| side.file().get(name).is_some() && why_ignored(side, name).is_none();
        let (class, reason) = match why_ignored(if after.is_some() { new } else { old }, name) {
            Some(why) if is_in_force(old) => (Class::NextRestart, format!("It {why}, so the default takes its place.")),
            Some(why) => (Class::NoEffect, format!("It {why}.")),
            None => class_of(name, new.version()),
        };
        let path = Path::of("ConfigMap").then(Segment::Name(new.rack.config_map().into())).key(name);
        let location = settings.context.input.locate(Some(&settings.file_path()));
        (before != after)
            .then(|| Change { location, ..unvalued(path, [before, after].map(|it| it.is_some()), class, reason) })
    };
    names.into_iter().filter_map(row).collect()
}

/// The pods that restart are listed once, in `whole`.
fn of_flags(context: &Context, whole: &Change) -> Vec<Change> {
    let spec = &context.desired().spec;
    let version = Version::from_tag(&spec.version);
    let [old, new] = [&context.before().cluster.spec, spec].map(|spec| args::parse(&spec.scylla_args));
    let flags: BTreeSet<_> = old.flags.keys().chain(new.flags.keys()).collect();
    let row = |flag: &String| {
        let fault = new.flags.get(flag).and_then(|_| options::fault_as_flag(flag, new.value(flag), version));
        let (class, reason) = match (fault, class_of(&flag.replace('-', "_"), version)) {
            _ if context.release().ignores_flag(flag, spec) => (Class::NoEffect, "The operator overrides it.".into()),
            (Some(fault), _) => (whole.class, format!("It {}.", in_words(fault, &spec.version, as_a_flag))),
            (None, (Class::NextRestart, reason)) => (whole.class, reason),
            (None, other) => other,
        };
        let sides = [&old, &new].map(|side| side.flags.contains_key(flag));
        let row = unvalued(whole.path.clone().then(Segment::Name(format!("--{flag}"))), sides, class, reason);
        Change { restarts_pods: whole.restarts_pods, ..row }
    };
    flags.into_iter().filter(|flag| old.flags.get(*flag) != new.flags.get(*flag)).map(row).collect()
}

fn class_of(name: &str, version: Option<Version>) -> (Class, String) {
    let is_checked_at_start = name == "num_tokens" && !version.is_some_and(Version::has_raft_topology);
    if BOOTSTRAP_ONLY.contains(&name) && !is_checked_at_start {
        (Class::BootstrapOnly, "Only a joining node reads it.".into())
    } else {
        (Class::NextRestart, "Each node reads it when it next starts.".into())
    }
}

fn unvalued(path: Path, [was_set, is_set]: [bool; 2], class: Class, reason: String) -> Change {
    let [before, after] = match (was_set, is_set) {
        (true, true) => [Some("(a value)"), Some("(another value)")],
        _ => [was_set, is_set].map(|is_set| is_set.then_some("(a value)")),
    }
    .map(Value::from);
    Change::new(Edit { path, before, after }, class, reason, Vec::new())
}
