//! Follows `scyllaArgs` and `sysctls`, which end up on command lines, through the operator and the ScyllaDB image.

use super::Context;
use super::launch::{self, Hazard};
use crate::finding::{Finding, FindingId, Severity};
use crate::object::Cluster;
use crate::object::path::Path;
use crate::object::spec::Spec;
use crate::operator::release::{Behaviour, Release};
use crate::scylladb::args::{self, Note, Parsed};
use crate::scylladb::flags::{self, Certainty};
use crate::scylladb::version::Version;

pub fn flags(context: &Context) -> Vec<Finding> {
    launch::judge(context, |cluster, release| hazards(cluster, release, context.former_release()))
}

/// The operator joins them, unquoted, into the shell command of an init container.
pub fn sysctls(context: &Context) -> Vec<Finding> {
    let falls_apart = |setting: &&String| {
        let is_plain = !setting.contains(['"', '\'', '\\', ';', '&', '|', '$', '`', '#']);
        is_plain
            && setting.split_whitespace().any(|word| {
                !word.starts_with('-')
                    && word.split_once('=').is_none_or(|(key, value)| key.is_empty() || value.is_empty())
            })
    };
    let hazard = |setting: &String| {
        let message = format!(
            "A shell splits the sysctl {setting:?} at its blanks, and `sysctl -w` fails on what is no key=value. The pod never starts."
        );
        let remedy = "Write key=value with no blank, and put a value that has blanks in quotes: key=\"1 2 3\".";
        Hazard {
            cause: setting.clone(),
            finding: Finding::new(FindingId::RolloutStuck, message, remedy).at(Path::of("spec.sysctls")),
        }
    };
    launch::judge(context, |cluster, _| cluster.spec.sysctls.iter().filter(falls_apart).map(hazard).collect())
}

/// The flags that reach ScyllaDB.
pub fn in_force(spec: &Spec, release: Release) -> Parsed {
    let mut parsed = args::parse(&spec.scylla_args);
    parsed.flags.retain(|flag, _| !release.ignores_flag(flag, spec));
    parsed
}

fn hazards(cluster: &Cluster, release: Release, former: Release) -> Vec<Hazard> {
    let (spec, parsed) = (&cluster.spec, args::parse(&cluster.spec.scylla_args));
    let hazard = |cause: String, finding: Finding| Hazard {
        cause: format!("{} {} {cause}", finding.id, finding.severity),
        finding: finding.at(Path::of("spec.scyllaArgs")),
    };
    let of_flags = parsed.flags.keys().filter_map(|flag| {
        let value = parsed.value(flag);
        let finding = clash(flag, spec, release, former)
            .or_else(|| duplicate(flag, &spec.version))
            .or_else(|| io_tuning(flag))
            .or_else(|| interference(flag, value))?;
        Some(hazard(format!("{flag} {value:?}"), finding))
    });
    let of_notes = parsed
        .notes
        .iter()
        .filter_map(|note| Some(hazard(format!("{note:?}"), mangled(note, &parsed, spec, release)?)));
    of_flags.chain(of_notes).collect()
}

/// A flag that the operator sets too.
fn clash(flag: &str, spec: &Spec, release: Release, former: Release) -> Option<Finding> {
    if !release.sets_flag(flag, spec) {
        return None;
    }
    let remedy = match flag {
        "smp" => "Remove it; the number of shards follows each rack's resources.limits.cpu.",
        "overprovisioned" | "cpuset" => "Remove it; it follows from whether the pod has whole CPUs of its own.",
        "developer-mode" => "Remove it, and set spec.developerMode.",
        "seeds" => "Remove it, and list the nodes of other datacenters in spec.externalSeeds.",
        "broadcast-address" | "broadcast-rpc-address" => "Remove it; it follows spec.exposeOptions.broadcastOptions.",
        "alternator-port" | "alternator-write-isolation" => "Remove it, and use spec.alternator.",
        _ => "Remove it.",
    };
    let is_ignored = release.ignores_flag(flag, spec);
    let (id, fate, former_fate) = match is_ignored {
        true => (FindingId::ScyllaArgsIgnored, "is ignored: it is set by", "was in force"),
        false => (FindingId::ScyllaArgsOverride, "replaces the value that is set by", "was ignored"),
    };
    let turn = match former.ignores_flag(flag, spec) == is_ignored {
        true => String::new(),
        false => format!(" Under operator {former} it {former_fate}."),
    };
    Some(Finding::new(id, format!("--{flag} {fate} operator {release}.{turn}"), remedy))
}

fn duplicate(flag: &str, tag: &str) -> Option<Finding> {
    let (severity, passes, exits) = match flags::is_duplicated(flag, Version::from_tag(tag))? {
        Certainty::Known => (Severity::Error, "passes", "exits"),
        Certainty::Likely => (Severity::Error, "may pass", "then exits"),
        Certainty::Possible => (Severity::Warning, "may pass", "then exits"),
    };
    let message = format!(
        "The image of ScyllaDB {tag} {passes} --{flag} itself, and ScyllaDB {exits} because it \"cannot be specified more than once\"."
    );
    let upgrade = flags::first_to_accept(flag).map(|first| format!(", or first upgrade to ScyllaDB {first} or later"));
    let instead = match flag {
        flags::DEFAULT_LOG_LEVEL => "--logger-log-level=NAME=LEVEL works for one logger.",
        _ => "It cannot be set in scylla.yaml instead.",
    };
    let remedy = format!("Remove the flag{}. {instead}", upgrade.unwrap_or_default());
    Some(Finding::new(FindingId::ScyllaArgsDuplicate, message, remedy).with_severity(severity))
}

/// The sidecar keeps the result of a node's first disk benchmark, and passes it at every later start.
fn io_tuning(flag: &str) -> Option<Finding> {
    let (id, fate) = match flag {
        "io-setup" => (FindingId::ScyllaArgsIgnored, "is ignored on a node that has the result of a disk benchmark"),
        "io-properties-file" => (
            FindingId::ScyllaArgsIgnored,
            "is ignored on a node that has the result of a disk benchmark, and may crash one that runs the benchmark",
        ),
        "io-properties" => {
            (FindingId::ScyllaArgsDuplicate, "may crash a node that also has the result of a disk benchmark")
        }
        _ => return None,
    };
    let remedy = "Remove it, and mount your own figures at /etc/scylla.d/io_properties.yaml.";
    Some(Finding::new(id, format!("--{flag} {fate}."), remedy).with_severity(Severity::Warning))
}

fn interference(flag: &str, value: Option<&str>) -> Option<Finding> {
    let message = format!("--{flag} {}.", flags::interference(flag, value)?);
    let remedy = match flag {
        "cluster-name" | "endpoint-snitch" | "dc" | "rack" => "Keep it only if the nodes were first started with it.",
        _ => "Remove it, and leave that setting to the operator.",
    };
    Some(Finding::new(FindingId::ScyllaArgsOverride, message, remedy))
}

fn mangled(note: &Note, parsed: &Parsed, spec: &Spec, release: Release) -> Option<Finding> {
    let or_in_yaml = |remedy: String, flag: &str| match flags::yaml_key(flag) {
        Some(key) => format!("{remedy}, or set {key} in the scylla.yaml of the racks' ConfigMap."),
        None => format!("{remedy}."),
    };
    let (severity, message, remedy) = match note {
        Note::CutAtHyphen { flag, .. }
        | Note::Valueless { flag, .. }
        | Note::Repeated { flag, .. }
        | Note::QuotedBlank { flag }
            if release.ignores_flag(flag, spec) =>
        {
            return None;
        }
        Note::CutAtHyphen { flag, written, kept } => (
            Severity::Warning,
            format!("The value of --{flag} is cut at its first hyphen: ScyllaDB gets {kept:?}, not {written:?}."),
            or_in_yaml(format!("Write --{flag}={written}"), flag),
        ),
        // A later one of the same name has taken its place.
        Note::Valueless { flag, .. } if parsed.value(flag).is_some() => return None,
        Note::Valueless { flag, lost } => {
            let (severity, fate) = match release.does(Behaviour::PassesBareFlags) {
                false => (Severity::Error, format!("Operator {release} passes it as --{flag}=, and ScyllaDB exits")),
                true if flags::needs_a_value(flag) => (Severity::Error, "ScyllaDB exits without one".to_owned()),
                true if lost.is_some() => (Severity::Warning, "ScyllaDB may exit without one".to_owned()),
                true => return None,
            };
            let (cause, remedy) = match lost {
                Some(lost) => (format!("does not get {lost} as its value"), format!("Write --{flag}={lost}")),
                None => {
                    ("has no value".to_owned(), format!("Write --{flag}=VALUE if it takes a value, else remove it"))
                }
            };
            (severity, format!("--{flag} {cause}. {fate}."), or_in_yaml(remedy, flag))
        }
        Note::Repeated { flag, lost } if *lost == *parsed.flags.get(flag)? => return None,
        Note::Repeated { flag, lost } => (
            Severity::Warning,
            format!("--{flag} is given more than once, and only the last counts: {:?} is dropped.", lost.as_ref()?),
            or_in_yaml("Give it once".into(), flag),
        ),
        Note::StrayWord { word } => (
            Severity::Warning,
            format!("{word:?} belongs to no flag, and is dropped."),
            "Write each flag as --name=value, with one value. A list of values goes in scylla.yaml.".into(),
        ),
        Note::QuotedBlank { flag } => (
            Severity::Error,
            format!(
                "The blank in the value of --{flag} may break the image's command line, which then loses the seeds."
            ),
            or_in_yaml("Use a value with no blank".into(), flag),
        ),
        Note::BlankInName { flag } if flag.trim_end().contains(char::is_whitespace) => (
            Severity::Error,
            format!("Only a space or = ends a flag's name, so {flag:?} is taken as one, and ScyllaDB may exit."),
            "Separate the flags with spaces; in YAML, use >- and not |.".into(),
        ),
        Note::BlankInName { flag } => (
            Severity::Warning,
            format!("The name {flag:?} takes in the line break after it, and may not be understood."),
            "In YAML, use >- and not > or |.".into(),
        ),
    };
    Some(Finding::new(FindingId::ScyllaArgsMangled, message, remedy).with_severity(severity))
}
