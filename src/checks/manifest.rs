//! What is wrong with the manifest itself.

use super::Context;
use crate::engine::route::StepKind;
use crate::engine::stages;
use crate::finding::{Finding, FindingId, Severity};
use crate::object::diff;
use crate::object::path::Path;
use crate::operator::admission::{Ground, Rejection};
use crate::operator::handoff;
use crate::operator::release::{Behaviour, NEWEST};
use crate::operator::schema::Problem;
use crate::plan::changes::Class;
use crate::words;

pub fn rejections(context: &Context) -> Vec<Finding> {
    let applies = |rejection: &&Rejection| context.is_direct() || rejection.ground != Ground::RackNotEmpty;
    context.subject.rejections.iter().filter(applies).map(of_rejection).collect()
}

pub fn of_rejection(Rejection { path, ground, complaint, remedy }: &Rejection) -> Finding {
    let id = if *ground == Ground::UnknownField { FindingId::UnknownField } else { FindingId::Rejected };
    Finding::new(id, format!("{path} {complaint}"), remedy).at(path.clone())
}

/// Fields that are served although we do not know them, where they change.
pub fn unruled_fields(context: &Context) -> Vec<Finding> {
    let changed = context
        .subject
        .unruled
        .iter()
        .filter(|issue| context.changes.iter().any(|change| change.path.overlaps(&issue.path)));
    let findings = changed.map(|issue| {
        let path = &issue.path;
        let (severity, message, remedy) = match &issue.problem {
            Problem::Unknown { likely: Some(name) } if path.get(&context.subject.stored).is_null() => (
                Severity::Error,
                format!("{path} is accepted by this cluster, but looks like a misspelling of {name}."),
                format!("Rename it to {name}."),
            ),
            Problem::TooNew { since } => {
                let message = format!("{path} is accepted by the CRD, but operator {} ignores it.", context.release());
                (Severity::Warning, message, format!("Upgrade the operator to {}.", since.minor_name()))
            }
            _ => (
                Severity::Warning,
                format!("There is no rule for {path}; it is counted as a restart."),
                "Upgrade the plugin.".to_owned(),
            ),
        };
        Finding::new(FindingId::UnknownField, message, remedy).with_severity(severity).at(path.clone())
    });
    findings.collect()
}

pub fn emptied_racks(context: &Context) -> Vec<Finding> {
    let unset = context.desired().racks().iter().filter(|rack| rack.members.is_none());
    let emptied = unset
        .map(|rack| (&rack.name, context.before().cluster.members_of(&rack.name)))
        .filter(|(_, members)| *members > 0);
    let finding = |(rack, members): (&String, u32)| {
        let message = format!(
            "Rack {rack} has no members field, which means 0. Its {} would be decommissioned, and the data deleted.",
            words::count(members as usize, "node")
        );
        Finding::new(
            FindingId::RackEmptied,
            message,
            format!("Put `members: {members}` back, or write `members: 0` if that is meant."),
        )
        .at(Path::rack(rack).key("members"))
    };
    emptied.map(finding).collect()
}

/// Changes that do less than their author will expect.
pub fn without_effect(context: &Context) -> Vec<Finding> {
    let id = &context.desired().id;
    let kept =
        context.changes.iter().filter(|_| context.release().does(Behaviour::UsesDatacenter)).filter_map(|change| {
            let (name, namespace) = (words::shell(&id.name), words::shell(&id.namespace));
            let remove = format!("kubectl annotate scylladbdatacenter {name} -n {namespace} {}-", change.kept_by()?);
            let message = format!("{} stays in force: the ScyllaDBDatacenter keeps it as an annotation.", change.path);
            let remedy = format!(
                "Afterwards run `{}`, `{remove}` and `{}`.",
                super::command("hold", id),
                super::command("apply --safe", id)
            );
            Some(Finding::new(FindingId::RemovalIgnored, message, remedy).at(change.path.clone()))
        });
    let size = context.desired().size() as usize;
    let all_restart = context.route.count(StepKind::Restart) >= size
        || context.changes.iter().any(|change| change.pods.len() == size && context.is_direct());
    let pending =
        context.changes.iter().filter(|change| change.class == Class::NextRestart && !all_restart).map(|change| {
            let message = format!("{} takes effect on each node only when that next restarts.", change.path);
            Finding::new(FindingId::PendingRestart, message, FindingId::PendingRestart.advice()).at(change.path.clone())
        });
    kept.chain(pending).collect()
}

pub fn unknown_operator(context: &Context) -> Vec<Finding> {
    let release = context.release();
    let message = || {
        format!(
            "Operator {} is newer than this plugin knows, and is planned as {}.",
            release.minor_name(),
            NEWEST.minor_name()
        )
    };
    let finding = || {
        Finding::new(
            FindingId::UnknownOperator,
            message(),
            "Upgrade the plugin, and read the operator's release notes.",
        )
    };
    release.is_newer_than_known().then(finding).into_iter().collect()
}

/// The webhook removes a rack only on a status that is up to date. That must be known before the rack is emptied.
pub fn removal_behind_a_lagging_status(context: &Context) -> Vec<Finding> {
    let (before, stored) = (context.before(), &context.subject.stored);
    let removed =
        before.cluster.racks().iter().find(|rack| rack.size() > 0 && context.desired().rack(&rack.name).is_none());
    let Some(rack) = removed.filter(|_| !context.is_direct() && context.release().does(Behaviour::CopiesGeneration))
    else {
        return Vec::new();
    };
    let lags = stored["status"]["observedGeneration"]
        .as_i64()
        .is_some_and(|seen| Some(seen) < stored["metadata"]["generation"].as_i64());
    let first_write = diff::edits(before.cluster.body(), stages::settings(before, context.desired()).body());
    let mut in_the_spec = first_write.iter().filter(|edit| edit.path.starts_with(&Path::of("spec"))).peekable();
    let will_lag = in_the_spec.peek().is_some() && in_the_spec.all(|edit| handoff::skips_the_datacenter(&edit.path));
    let message = format!(
        "Rack {} could be emptied but not removed: on operator {} the status {} behind the spec for good, and the webhook waits for it.",
        rack.name,
        context.release(),
        if lags { "is" } else { "would fall" },
    );
    let remedy = "Set its members to 0 for now, and remove it after upgrading the operator to 1.19.2, 1.20.1 or later.";
    Vec::from_iter(
        (lags || will_lag).then(|| Finding::new(FindingId::Rejected, message, remedy).at(Path::rack(&rack.name))),
    )
}
