//! A cluster's status, for people and for programs.

use std::io::{self, Write};

use colored::Colorize;

use super::json::FORMAT_VERSION;
use super::{events, text};
use crate::model::target::command;
use crate::run::journal::Direction;
use crate::run::status::{RackStatus, Status};
use crate::util::words;

pub fn write_json(out: &mut dyn Write, statuses: &[Status]) -> io::Result<()> {
    writeln!(out, "{:#}", serde_json::json!({"formatVersion": FORMAT_VERSION, "clusters": statuses}))
}

pub fn write(out: &mut dyn Write, statuses: &[Status]) -> io::Result<()> {
    let reports: Vec<_> = statuses.iter().map(|status| lines(status).join("\n")).collect();
    writeln!(out, "{}", if reports.is_empty() { "There is no ScyllaCluster.".into() } else { reports.join("\n\n") })
}

fn lines(status: &Status) -> Vec<String> {
    let title = format!("{} {} (operator {})", status.target.kind, status.target.id, status.operator_release);
    let mut lines: Vec<_> = text::wrap(&title, "", "  ").iter().map(|line| line.bold().to_string()).collect();
    lines.extend(
        alerts(status)
            .iter()
            .flat_map(|alert| text::wrap(alert, "", "  "))
            .map(|line| line.yellow().bold().to_string()),
    );
    lines.push(String::new());
    lines.extend(text::columns(
        ["RACK", "READY", "UPDATED", "VERSION", "REVISION", "PARTITION"],
        status.racks.iter().map(row),
    ));
    lines.push(String::new());

    let quorum = status.availability.tightest().map(|quorum_status| {
        format!(
            "{} has {} and needs {}",
            quorum_status.requirement.describe(),
            words::count(quorum_status.margin.live as usize, "live replica"),
            quorum_status.margin.needed
        )
    });
    let operator = &status.operator;
    let activity = operator.degraded.as_ref().map(|message| format!("Degraded: {message}"));
    let activity = activity
        .or(operator.upgrading.then(|| "upgrading ScyllaDB".into()))
        .or(operator.progressing.as_ref().map(|message| format!("Progressing: {message}")));
    let facts = [
        ("Nodes:    ", (!status.troubles.is_empty()).then(|| words::list(&status.troubles))),
        ("Quorum:   ", quorum),
        ("Restart:  ", Some(possibility(status, |rack| &rack.restart_blocked_by))),
        ("Drain:    ", Some(possibility(status, |rack| &rack.drain_blocked_by))),
        ("Operator: ", activity),
    ];
    let assumed = status.assumptions.iter().map(|assumption| ("Assumed:  ", Some(assumption.to_string())));
    for (label, fact) in facts.into_iter().chain(assumed) {
        lines
            .extend(fact.iter().flat_map(|fact| text::wrap(fact, &format!("  {label}"), &" ".repeat(label.len() + 2))));
    }
    lines
}

fn alerts(status: &Status) -> Vec<String> {
    let id = &status.target.id;
    let holder = status
        .racks
        .iter()
        .find_map(|rack| rack.held_by.as_ref())
        .map(|holder| format!(" by {holder}"))
        .unwrap_or_default();
    let ending = if status.apply.is_none() {
        format!(" End the hold with `{}`.", command("apply --safe", id))
    } else {
        String::new()
    };
    let is_running = status.apply.as_ref().is_some_and(|apply| apply.running.is_some());
    let warnings = events::warnings(&status.unguarded);
    let held = match (status.held, warnings.is_empty()) {
        (false, _) if status.apply.is_none() => None,
        // What a live run has asked for is behind its gate.
        _ if is_running => None,
        (true, true) => Some(format!("HELD{holder}: no change reaches the pods.{ending}")),
        (true, false) => Some(format!("PARTLY HELD{holder}: {}.{ending}", warnings.join("; and "))),
        (false, true) => None,
        (false, false) => Some(format!("NOT HELD: {}.", warnings.join("; and "))),
    };
    let unreadable = status.journal_error.as_ref().map(|error| format!("UNFINISHED: {error}."));
    let apply = status.apply.as_ref().map(|apply| {
        let what = if apply.direction == Direction::Back { "The abort of the apply" } else { "The apply" };
        let started = format!("{what} that {} started at {}", apply.started_by, apply.started_at);
        let next = format!("Go on with `{}`, or go back with --abort.", command("apply --safe --resume", id));
        match (&apply.running, &apply.paused) {
            (Some(runner), _) => format!("RUNNING: {started} is being run by {runner}."),
            (None, Some(reason)) => format!("PAUSED: {started} is paused ({reason}). {next}"),
            (None, None) => format!("PAUSED: {started} was cut off. {next}"),
        }
    });
    apply.into_iter().chain(unreadable).chain(held).collect()
}

fn row(rack: &RackStatus) -> [String; 6] {
    let hash = |revision: &str| revision.rsplit('-').next().unwrap_or_default().to_owned();
    let mut revision = hash(&rack.current_revision);
    if rack.update_revision != rack.current_revision {
        revision = format!("{revision} -> {}", hash(&rack.update_revision));
    }
    if rack.template_pending {
        revision.push_str(" (a change is pending)");
    }
    let partition = format!("{}{}", rack.partition, if rack.held { " (held)" } else { "" });
    [
        rack.name.clone(),
        format!("{}/{}", rack.ready, rack.members),
        format!("{}/{}", rack.updated, rack.members),
        rack.version.clone(),
        revision,
        partition,
    ]
}

/// Whether any node, no node, or those of some racks can go, with the first reason against.
fn possibility(status: &Status, obstacle: impl Fn(&RackStatus) -> &Option<String>) -> String {
    let (blocked, free): (Vec<_>, Vec<_>) =
        status.racks.iter().filter(|rack| rack.ready > 0).partition(|rack| obstacle(rack).is_some());
    match (blocked.first().and_then(|rack| obstacle(rack).as_ref()), free.is_empty()) {
        (None, true) => "no: no node is up".into(),
        (None, false) => "yes, any one node".into(),
        (Some(reason), true) => format!("no: {reason}"),
        (Some(reason), false) => {
            format!("only in rack {}; elsewhere, {reason}", words::list(free.iter().map(|rack| &rack.name)))
        }
    }
}
