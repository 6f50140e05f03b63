//! Changes of ScyllaDB's version that it does not support.

use std::collections::BTreeSet;

use super::needs::nothing_more;
use super::shared::version::{at_version, changes_version, wanted};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::labels;
use crate::scylladb::upgrade::Minor;
use crate::scylladb::version::Version;
use crate::util::words;

pub const UPGRADE_PATH: FindingKind = FindingKind {
    id: "upgrade-path",
    severity: Severity::Error,
    meaning: "ScyllaDB does not support going from the running release to this one. The operator does not check. It is a warning for a patch downgrade, for the rollback of an unfinished upgrade, and for nodes that join in the middle of one.",
    advice: "Go through the releases that the finding names, and let each finish on every node.",
};

pub const CHECK: Check = Check { defines: &[UPGRADE_PATH], needs: nothing_more, run: &[path, repository] };

fn path(context: &Context) -> Vec<Finding> {
    let Some(to) = wanted(context) else { return Vec::new() };
    let running = context.before().node_versions();
    let concerns_this_change = changes_version(context) || context.moves_nodes();
    let steps = running.iter().filter_map(|&from| unsupported(from, to, &running));
    steps
        .chain(joins_midway(context, to, &running))
        .map(|finding| at_version(finding).info_unless(concerns_this_change))
        .collect()
}

fn unsupported(from: Version, to: Version, running: &BTreeSet<Version>) -> Option<Finding> {
    let old = Minor::of(from);
    let new = Minor::of(to);
    let is_rollback = || running.iter().any(|&version| Minor::of(version) == new);
    let (severity, message, remedy) = if old.upgrades_to(new) || (old == new && (from <= to || running.contains(&to))) {
        return None;
    } else if old == new {
        (
            Severity::Warning,
            format!(
                "This goes back from ScyllaDB {from} to {to}. Even for a patch, only the rollback of an unfinished upgrade is documented."
            ),
            "Read the release notes of the patches in between, and take a backup first.".to_owned(),
        )
    } else if old.is_after(new) && is_rollback() {
        (
            Severity::Warning,
            format!(
                "This rolls back an unfinished upgrade to ScyllaDB {from}, which is possible only while a node is still on {new}."
            ),
            "Follow the rollback procedure of that upgrade's guide for each node that was upgraded.".to_owned(),
        )
    } else if old.is_after(new) {
        (
            Severity::Error,
            format!(
                "ScyllaDB cannot be downgraded from {from} to {to}: every node has started {old}, which is the point of no return. The operator does not check."
            ),
            format!("Stay on {old}, or restore a backup into a new cluster on {new}."),
        )
    } else if new.is_too_new() {
        (
            Severity::Warning,
            format!("ScyllaDB {new} is newer than this plugin knows, and may not be reachable from {old} in one step."),
            "Check ScyllaDB's upgrade guide, or upgrade the plugin.".to_owned(),
        )
    } else {
        (
            Severity::Error,
            format!("ScyllaDB does not support an upgrade from {from} straight to {to}. The operator does not check."),
            match old.path_to(new) {
                Some(path) => {
                    let path: Vec<_> = path.iter().map(Minor::to_string).collect();
                    format!("Upgrade to {}, and let each finish on every node.", path.join(", then "))
                }
                None => format!("No supported upgrades lead from {old} to {new}; choose another release."),
            },
        )
    };
    Some(Finding::new(UPGRADE_PATH, message, remedy).with_severity(severity))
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
    Some(Finding::new(UPGRADE_PATH, message, remedy).with_severity(Severity::Warning))
}

/// Enterprise releases, which ended with 2024.2, have a repository of their own.
fn repository(context: &Context) -> Vec<Finding> {
    const REPOSITORIES: [&str; 2] = ["scylladb/scylla", "scylladb/scylla-enterprise"];
    let before = context.before();
    let spec = &context.desired().spec;
    let is_new = before.exists && before.cluster.spec.image() != spec.image();
    if !is_new {
        return Vec::new();
    }
    let Some(version) = wanted(context) else { return Vec::new() };
    let given = spec.repository.trim_start_matches("docker.io/");
    let right = REPOSITORIES[usize::from(version.is_enterprise())];
    let message = format!(
        "ScyllaDB {version} is published in {right}, so {} may not exist. The pull comes after the node has stopped.",
        spec.image()
    );
    let finding = Finding::new(UPGRADE_PATH, message, format!("Set spec.repository to docker.io/{right} with it."));
    Vec::from_iter(
        (given != right && REPOSITORIES.contains(&given)).then(|| at_version(finding).with_severity(Severity::Warning)),
    )
}
