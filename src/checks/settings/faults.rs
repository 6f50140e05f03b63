//! Options that the release does not take as they are written.

use super::{RackSettings, SCYLLA_OPTION_IGNORED, SCYLLA_OPTION_INVALID};
use crate::checks::Context;
use crate::checks::shared::launch::{self, Hazard};
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, Severity};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::release::Release;
use crate::operator::startup::{Startup, flags_in_force};
use crate::scylladb::options::{self, OptionFault};
use crate::scylladb::version::Version;
use crate::util::words;

/// More than these are counted, and not told one by one.
const MOST_TOLD: usize = 8;

pub fn of_flags(context: &Context) -> Vec<Finding> {
    launch::judge(context, flag_hazards)
}

fn flag_hazards(cluster: &ScyllaCluster, release: Release) -> Vec<Hazard> {
    let tag = &cluster.spec.version;
    let version = Version::from_tag(tag);
    let parsed = flags_in_force(&cluster.spec, release);
    let hazard = |flag: &String| {
        let fault = options::fault_as_flag(flag, parsed.value(flag), version)?;
        let is_certain = options::are_all_known(version) || matches!(fault, OptionFault::WrongType(_));
        let (severity, exits) = if is_certain { (Severity::Error, "exits") } else { (Severity::Warning, "may exit") };
        let message = format!("--{flag} {}. ScyllaDB {exits} on it.", in_words(fault, tag, as_a_flag));
        let finding = Finding::new(SCYLLA_OPTION_INVALID, message, "Correct the flag, or remove it.");
        Some(Hazard {
            cause: format!("{flag} {fault:?}"),
            finding: finding.with_severity(severity).at(Path::of("spec.scyllaArgs")),
        })
    };
    // A name with a blank in it is `scylla-args-mangled`.
    parsed.flags.keys().filter(|flag| !flag.contains(char::is_whitespace)).filter_map(hazard).collect()
}

pub fn as_a_flag(name: &str) -> String {
    format!("--{}", name.replace('_', "-"))
}

/// To follow the option's name in a sentence. `spell` writes another option as this one is given.
pub fn in_words(fault: OptionFault, tag: &str, spell: fn(&str) -> String) -> String {
    match fault {
        OptionFault::Unknown { likely: Some(likely) } => format!("is no option (did you mean {}?)", spell(likely)),
        OptionFault::Unknown { likely: None } => "is no option".into(),
        OptionFault::TooNew { since } => format!("came with ScyllaDB {since}, after {tag}"),
        OptionFault::Unused => format!("is unused in ScyllaDB {tag}"),
        OptionFault::WrongType(expected) => format!("is of the wrong type: it takes {}", expected.in_words()),
        OptionFault::UnknownFeature => format!("names a feature that ScyllaDB {tag} does not have"),
    }
}

/// Why a setting of the file does nothing, to follow its name in a sentence.
pub fn why_ignored(side: &Startup, name: &str) -> Option<String> {
    let value = side.file().get(name)?;
    if side.is_overridden_by_the_operator(name) {
        return Some("is overridden by a flag that the operator or the image passes".into());
    }
    let fault = options::fault_in_file(name, value, side.version());
    let by_flag = || side.has_flag(name).then(|| format!("is overridden by {} in spec.scyllaArgs", as_a_flag(name)));
    fault.map(|fault| in_words(fault, &side.cluster.spec.version, str::to_owned)).or_else(by_flag)
}

/// One finding for the settings that this change brings or edits, and one for those that were there.
pub fn of_file(settings: &RackSettings) -> Vec<Finding> {
    let new = &settings.new;
    let ignored = new.setting_names().filter_map(|name| Some((name, why_ignored(new, name)?)));
    let (edited, kept): (Vec<_>, Vec<_>) = ignored.partition(|(name, _)| match &settings.old {
        Some(old) => old.file().get(*name) != new.file().get(*name) || is_lost(old, new, name),
        None => settings.context.written(Kind::ConfigMap, new.rack.config_map()).is_some(),
    });
    let finding = |(ignored, severity): (Vec<(&str, String)>, Severity)| {
        let mut told: Vec<_> = ignored.iter().take(MOST_TOLD).map(|(name, why)| format!("{name} {why}")).collect();
        told.extend((ignored.len() > MOST_TOLD).then(|| format!("and {} more", ignored.len() - MOST_TOLD)));
        let message = format!(
            "ScyllaDB passes over {} in ConfigMap {}: {}.",
            words::count(ignored.len(), "setting"),
            new.rack.config_map(),
            told.join("; ")
        );
        Finding::new(SCYLLA_OPTION_IGNORED, message, SCYLLA_OPTION_IGNORED.advice)
            .with_severity(severity)
            .at(settings.file_path())
    };
    let groups = [(edited, Severity::Warning), (kept, Severity::Info)];
    groups.into_iter().filter(|(ignored, _)| !ignored.is_empty()).map(finding).collect()
}

/// An upgrade that retires an option is no surprise. One that makes it drop a whole list of features is.
fn is_lost(old: &Startup, new: &Startup, name: &str) -> bool {
    let fault = |side: &Startup| options::fault_in_file(name, &side.file()[name], side.version());
    fault(new) == Some(OptionFault::UnknownFeature) && fault(old).is_none()
}
