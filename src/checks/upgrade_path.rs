//! Changes of ScyllaDB's version that it does not support.

use std::collections::BTreeSet;

use super::needs::nothing_more;
use super::shared::joining::{profiles, starts_a_datacenter};
use super::shared::version::{at_version, changes_version, is_upgraded_alike, wanted};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::input::profile::Profile;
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

pub const CHECK: Check = Check {
    defines: &[UPGRADE_PATH],
    needs: nothing_more,
    run: &[path, repository, ahead_of_others, others_stay_behind, scales_while_mixed, replaces_while_mixed],
};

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

fn minors(versions: &BTreeSet<Version>) -> BTreeSet<Minor> {
    versions.iter().copied().map(Minor::of).collect()
}

/// The release that the same input leaves another datacenter on.
fn goal_of(peer: &Profile) -> Option<Minor> {
    Version::from_tag(&peer.cluster.spec.version).map(Minor::of)
}

/// An upgrade is one of the whole database, so it starts from the oldest release that any datacenter runs.
fn ahead_of_others(context: &Context) -> Vec<Finding> {
    let own = minors(&context.before().node_versions());
    let is_new = |new: &Minor| changes_version(context) && !own.is_empty() && !own.contains(new);
    let Some(new) = wanted(context).map(Minor::of).filter(is_new) else { return Vec::new() };
    let finding = |(name, peer): (&str, &Profile)| {
        // What our own nodes run has been judged already.
        let old = *minors(&peer.versions).difference(&own).find(|old| new.is_after(**old) && !old.upgrades_to(new))?;
        let (severity, verdict) = match new.is_too_new() {
            true => (Severity::Warning, format!("{new} is newer than this plugin knows")),
            false => (Severity::Error, "no supported upgrade has those two run side by side".to_owned()),
        };
        let message = format!("This starts ScyllaDB {new} while datacenter {name} still runs {old}, and {verdict}.");
        let remedy = format!("First finish the earlier upgrade in datacenter {name}, in an apply of its own.");
        Some(at_version(Finding::new(UPGRADE_PATH, message, remedy).with_severity(severity)))
    };
    profiles(context).filter_map(finding).collect()
}

fn others_stay_behind(context: &Context) -> Vec<Finding> {
    let running = minors(&context.before().node_versions());
    let is_an_upgrade = |new: &Minor| running.iter().any(|&old| new.is_after(old));
    let Some(new) = wanted(context).map(Minor::of).filter(is_an_upgrade) else { return Vec::new() };
    let behind = profiles(context).filter(|(_, peer)| goal_of(peer).is_some_and(|goal| new.is_after(goal)));
    let behind = words::list(behind.map(|(name, _)| name).filter(|name| !is_upgraded_alike(context, name)));
    let message = format!("Datacenter {behind} stays on a release before {new}, so the upgrade is not over with this.");
    let remedy = "Upgrade every datacenter. Until then, add or remove no node, and use no new feature.";
    Vec::from_iter(
        (!behind.is_empty())
            .then(|| at_version(Finding::new(UPGRADE_PATH, message, remedy).with_severity(Severity::Info))),
    )
}

/// No operator knows of another datacenter's release. The gate does, for the members of a database.
fn scales_while_mixed(context: &Context) -> Vec<Finding> {
    if !context.scales() || (!context.is_direct() && context.input.membership().is_some()) {
        return Vec::new();
    }
    // The operator scales before it upgrades, and the safe route afterwards.
    let mut own = if context.is_direct() { minors(&context.before().node_versions()) } else { BTreeSet::new() };
    own.extend(wanted(context).map(Minor::of));
    let finding = |(name, peer): (&str, &Profile)| {
        let running = minors(&peer.versions);
        let coming = goal_of(peer).filter(|goal| context.is_direct() && !running.contains(goal));
        // For a new datacenter, `datacenter-mismatch` tells of what runs there now.
        let mut theirs = running.into_iter().filter(|_| !starts_a_datacenter(context)).chain(coming);
        let (theirs, ours) = theirs.find_map(|theirs| Some((theirs, own.iter().find(|ours| **ours != theirs)?)))?;
        let message = format!(
            "A node would join or leave with ScyllaDB {ours} here and {theirs} in datacenter {name}. None should while releases are mixed."
        );
        let remedy = "Change the number of nodes before or after the upgrade of all datacenters.";
        Some(Finding::new(UPGRADE_PATH, message, remedy).with_severity(Severity::Warning))
    };
    Vec::from_iter(profiles(context).find_map(finding))
}

/// An upgrade with hooks comes after the replaces. A patch is in the pod template, and so comes with them.
fn replaces_while_mixed(context: &Context) -> Vec<Finding> {
    let to = &context.desired().spec.version;
    let comes_with_them = context.input.work().replaces_nodes() && !context.before().is_upgrade_to(to);
    let message = format!("Each replacement would join on ScyllaDB {to}, while the others run an earlier patch.");
    let finding = Finding::new(UPGRADE_PATH, message, "Change the version in an apply of its own, before or after.");
    Vec::from_iter(
        (comes_with_them && changes_version(context)).then(|| at_version(finding).with_severity(Severity::Warning)),
    )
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
