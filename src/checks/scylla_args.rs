//! Follows `scyllaArgs` through the operator and the ScyllaDB image.

use super::needs::nothing_more;
use super::shared::launch::{self, Hazard};
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::release::{Behaviour, Release};
use crate::operator::spec::Spec;
use crate::scylladb::args::{self, Note, Parsed};
use crate::scylladb::flags::{self, Certainty};
use crate::scylladb::version::Version;

pub const SCYLLA_ARGS_DUPLICATE: FindingKind = FindingKind {
    id: "scylla-args-duplicate",
    severity: Severity::Error,
    meaning: "A flag in `scyllaArgs` is one that the ScyllaDB image passes too, and ScyllaDB exits when it gets a flag twice. Up to operator 1.14 nothing restarts for `scyllaArgs`, so the crash comes at the next restart.",
    advice: "Remove the flag, or upgrade to an image that takes it.",
};

pub const SCYLLA_ARGS_IGNORED: FindingKind = FindingKind {
    id: "scylla-args-ignored",
    severity: Severity::Warning,
    meaning: "A flag in `scyllaArgs` never reaches ScyllaDB, because the operator sets it too and wins.",
    advice: "Remove the flag, and use the field that the operator derives it from.",
};

pub const SCYLLA_ARGS_MANGLED: FindingKind = FindingKind {
    id: "scylla-args-mangled",
    severity: Severity::Warning,
    meaning: "The operator's sidecar does not split `scyllaArgs` as a shell would: it cuts values at a hyphen, drops stray words and keeps the last of a repeated flag. It is an error where ScyllaDB then cannot start.",
    advice: "Write each flag once, as `--name=value` with no blank in the value, or move the setting to scylla.yaml.",
};

pub const SCYLLA_ARGS_OVERRIDE: FindingKind = FindingKind {
    id: "scylla-args-override",
    severity: Severity::Warning,
    meaning: "A flag in `scyllaArgs` replaces a setting that the operator depends on. Operators 1.16.3 and 1.17.1 to 1.19.2 let even their own flags be replaced.",
    advice: "Remove the flag.",
};

pub const CHECK: Check = Check {
    defines: &[SCYLLA_ARGS_DUPLICATE, SCYLLA_ARGS_IGNORED, SCYLLA_ARGS_MANGLED, SCYLLA_ARGS_OVERRIDE],
    needs: nothing_more,
    run: &[flags],
};

fn flags(context: &Context) -> Vec<Finding> {
    launch::judge(context, |cluster, release| hazards(cluster, release, context.former_release()))
}

fn hazards(cluster: &ScyllaCluster, release: Release, former: Release) -> Vec<Hazard> {
    let spec = &cluster.spec;
    let parsed = args::parse(&cluster.spec.scylla_args);
    let hazard = |cause: String, finding: Finding| Hazard {
        cause: format!("{} {} {cause}", finding.kind, finding.severity),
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
        true => (SCYLLA_ARGS_IGNORED, "is ignored: it is set by", "was in force"),
        false => (SCYLLA_ARGS_OVERRIDE, "replaces the value that is set by", "was ignored"),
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
    Some(Finding::new(SCYLLA_ARGS_DUPLICATE, message, remedy).with_severity(severity))
}

/// The sidecar keeps the result of a node's first disk benchmark, and passes it at every later start.
fn io_tuning(flag: &str) -> Option<Finding> {
    let (id, fate) = match flag {
        "io-setup" => (SCYLLA_ARGS_IGNORED, "is ignored on a node that has the result of a disk benchmark"),
        "io-properties-file" => (
            SCYLLA_ARGS_IGNORED,
            "is ignored on a node that has the result of a disk benchmark, and may crash one that runs the benchmark",
        ),
        "io-properties" => (SCYLLA_ARGS_DUPLICATE, "may crash a node that also has the result of a disk benchmark"),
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
    Some(Finding::new(SCYLLA_ARGS_OVERRIDE, message, remedy))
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
    Some(Finding::new(SCYLLA_ARGS_MANGLED, message, remedy).with_severity(severity))
}
