//! Changes of ScyllaDB's version.

use std::collections::BTreeSet;

use super::Context;
use crate::engine::route::StepKind;
use crate::finding::{Finding, FindingId, Severity};
use crate::object::path::Path;
use crate::operator::labels;
use crate::scylladb::upgrade::Minor;
use crate::scylladb::version::Version;
use crate::words;

fn at_version(finding: Finding) -> Finding {
    finding.at(Path::of("spec.version"))
}

fn wanted(context: &Context) -> Option<Version> {
    Version::from_tag(&context.desired().spec.version)
}

fn changes_version(context: &Context) -> bool {
    context.before().cluster.spec.version != context.desired().spec.version
}

/// The versions that nodes have been started with, which in an unfinished upgrade are not the spec's.
fn running(context: &Context) -> BTreeSet<Version> {
    let nodes = context.before().racks.iter().flat_map(|rack| rack.nodes.runs());
    nodes.filter_map(|(_, node)| Version::from_tag(node.labels.get(labels::VERSION)?)).collect()
}

pub fn path(context: &Context) -> Vec<Finding> {
    let Some(to) = wanted(context) else { return Vec::new() };
    let running = running(context);
    let concerns_this_change = changes_version(context) || context.moves_nodes();
    let steps = running.iter().filter_map(|&from| unsupported(from, to, &running));
    steps
        .chain(joins_midway(context, to, &running))
        .map(|finding| at_version(finding).info_unless(concerns_this_change))
        .collect()
}

fn unsupported(from: Version, to: Version, running: &BTreeSet<Version>) -> Option<Finding> {
    let (old, new) = (Minor::of(from), Minor::of(to));
    let is_rollback = || running.iter().any(|&version| Minor::of(version) == new);
    let (severity, message, remedy) = match () {
        () if old.upgrades_to(new) || (old == new && (from <= to || running.contains(&to))) => return None,
        () if old == new => (
            Severity::Warning,
            format!(
                "This goes back from ScyllaDB {from} to {to}. Even for a patch, only the rollback of an unfinished upgrade is documented."
            ),
            "Read the release notes of the patches in between, and take a backup first.".to_owned(),
        ),
        () if old.is_after(new) && is_rollback() => (
            Severity::Warning,
            format!(
                "This rolls back an unfinished upgrade to ScyllaDB {from}, which is possible only while a node is still on {new}."
            ),
            "Follow the rollback procedure of that upgrade's guide for each node that was upgraded.".to_owned(),
        ),
        () if old.is_after(new) => (
            Severity::Error,
            format!(
                "ScyllaDB cannot be downgraded from {from} to {to}: every node has started {old}, which is the point of no return. The operator does not check."
            ),
            format!("Stay on {old}, or restore a backup into a new cluster on {new}."),
        ),
        () if new.is_too_new() => (
            Severity::Warning,
            format!("ScyllaDB {new} is newer than this plugin knows, and may not be reachable from {old} in one step."),
            "Check ScyllaDB's upgrade guide, or upgrade the plugin.".to_owned(),
        ),
        () => (
            Severity::Error,
            format!("ScyllaDB does not support an upgrade from {from} straight to {to}. The operator does not check."),
            match old.path_to(new) {
                Some(path) => {
                    let path: Vec<_> = path.iter().map(Minor::to_string).collect();
                    format!("Upgrade to {}, and let each finish on every node.", path.join(", then "))
                }
                None => format!("No supported upgrades lead from {old} to {new}; choose another release."),
            },
        ),
    };
    Some(Finding::new(FindingId::UpgradePath, message, remedy).with_severity(severity))
}

/// The operator creates a new rack with the new version, before it upgrades the others.
fn joins_midway(context: &Context, to: Version, running: &BTreeSet<Version>) -> Option<Finding> {
    let old = running.iter().map(|&version| Minor::of(version)).find(|&minor| minor != Minor::of(to))?;
    let last_restart = context.route.steps.iter().rposition(|step| step.action == StepKind::Restart)?;
    let early = context.route.steps[..last_restart].iter().filter(|step| {
        let version = step.labels.as_ref().and_then(|labels| Version::from_tag(labels.get(labels::VERSION)?));
        step.action == StepKind::Add && version == Some(to)
    });
    let pods = Some(words::list(early.filter_map(|step| step.pod.as_ref()))).filter(|pods| !pods.is_empty())?;
    let message = format!(
        "{pods} would join on ScyllaDB {to} while other nodes run {old}. No node should be added during an upgrade."
    );
    let remedy = "Add the nodes after the upgrade, as `kubectl scylla apply --safe` does.";
    Some(Finding::new(FindingId::UpgradePath, message, remedy).with_severity(Severity::Warning))
}

/// Enterprise releases, which ended with 2024.2, have a repository of their own.
pub fn repository(context: &Context) -> Vec<Finding> {
    const REPOSITORIES: [&str; 2] = ["scylladb/scylla", "scylladb/scylla-enterprise"];
    let (before, spec) = (context.before(), &context.desired().spec);
    let is_new = before.exists && before.cluster.spec.image() != spec.image();
    let Some(version) = wanted(context).filter(|_| is_new) else { return Vec::new() };
    let (given, right) =
        (spec.repository.trim_start_matches("docker.io/"), REPOSITORIES[usize::from(version.is_enterprise())]);
    let message = format!(
        "ScyllaDB {version} is published in {right}, so {} may not exist. The pull comes after the node has stopped.",
        spec.image()
    );
    let finding =
        Finding::new(FindingId::UpgradePath, message, format!("Set spec.repository to docker.io/{right} with it."));
    Vec::from_iter(
        (given != right && REPOSITORIES.contains(&given)).then(|| at_version(finding).with_severity(Severity::Warning)),
    )
}

pub fn hooks(context: &Context) -> Vec<Finding> {
    let (before, spec) = (context.before(), &context.desired().spec);
    let is_upgrade = changes_version(context) && before.is_upgrade_to(&spec.version);
    let Some(to) = wanted(context).filter(|_| is_upgrade) else { return Vec::new() };
    let last = context.route.steps.iter().zip(1..).filter(|(step, _)| step.action == StepKind::Restart).last();
    let last = last.and_then(|(step, number)| Some(format!("{} (step {number})", step.pod.as_ref()?)));
    let message = format!(
        "This is a ScyllaDB upgrade with hooks: the operator waits for schema agreement, then drains and snapshots each node before it restarts. Once {} starts {to}, the only way back is a restore.{}",
        last.as_deref().unwrap_or("the last node"),
        Minor::of(to).precondition().map(|text| format!(" {text}")).unwrap_or_default()
    );
    let remedy = format!(
        "Take a backup first. The member counts look fine while a hook runs, so follow `{} -o jsonpath='{{.status.upgrade}}'`.",
        context.kubectl("get scyllacluster", &context.desired().id.name)
    );
    vec![at_version(Finding::new(FindingId::UpgradeHooks, message, remedy))]
}

/// Many clusters run well outside the matrix, so this is raised only when one of the two versions changes.
pub fn support(context: &Context) -> Vec<Finding> {
    let (release, former) = (context.release(), context.former_release());
    let is_a_new_pair = release != former || changes_version(context);
    let unlisted = wanted(context).filter(|&version| is_a_new_pair && !release.supports(version));
    let finding = |version: Version| {
        let message = format!(
            "Operator {} does not list ScyllaDB {} as supported, but {}.",
            release.minor_name(),
            Minor::of(version),
            words::list(release.supported())
        );
        let finding = Finding::new(
            FindingId::SupportMatrix,
            message,
            if release == former {
                "Upgrade the operator first, or choose one of those."
            } else {
                "Upgrade ScyllaDB to one of those."
            },
        );
        at_version(finding).info_unless(former.supports(version))
    };
    unlisted.map(finding).into_iter().collect()
}
