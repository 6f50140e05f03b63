//! A cluster's status, for people and for programs.

use std::cmp::Reverse;
use std::io::{self, Write};

use colored::Colorize;

use super::json::FORMAT_VERSION;
use super::{events, rollout, text};
use crate::engine::rest::BLOCKING_PARTITION;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::member::MemberLabel;
use crate::model::target::member_command;
use crate::run::journal::Direction;
use crate::run::rollout::NodeMark;
use crate::run::status::{HostTrouble, PodStatus, RackStatus, Status};
use crate::util::words;

pub fn write_json(out: &mut dyn Write, statuses: &[Status]) -> io::Result<()> {
    writeln!(out, "{:#}", serde_json::json!({"formatVersion": FORMAT_VERSION, "clusters": statuses}))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Scrolls,
    /// The status must fit, so the hosts and the assumptions are left out.
    IsRedrawn,
}

/// Of more databases than these, each cluster gets one line.
const MOST_IN_FULL: usize = 4;

/// `place` says where clusters were looked for, as in `in the namespace db`.
pub fn write(out: &mut dyn Write, statuses: &[Status], place: &str, screen: Screen) -> io::Result<()> {
    let databases = statuses.chunk_by(|one, other| !one.members.is_empty() && one.members == other.members);
    let reports = match databases.clone().count() {
        0 => vec![text::indented(&format!("There is no ScyllaCluster {place}."), 0)],
        1..=MOST_IN_FULL => databases.map(|members| lines(members, screen)).collect(),
        _ => vec![fleet(statuses), vec!["Name a cluster for its racks and nodes.".into()]],
    };
    writeln!(out, "{}", Vec::from_iter(reports.iter().map(|lines| lines.join("\n"))).join("\n\n"))
}

/// Those with nodes down come first, and then the others that have anything pending.
fn fleet(statuses: &[Status]) -> Vec<String> {
    let mut sorted: Vec<_> = statuses.iter().collect();
    sorted.sort_by_key(|status| (Reverse(status.troubles.len()), status.pending.is_none(), !status.held));
    let row = |status: &Status| {
        let up = status.nodes.iter().filter(|node| node.up).count();
        let state = status.pending.clone().unwrap_or(if status.held { "held" } else { "settled" }.into());
        [status.target.to_string(), format!("{up}/{}", status.nodes.len()), state]
    };
    text::rows(&["CLUSTER", "UP", "STATE"], sorted.into_iter().map(row))
}

/// One cluster, or the members of one database.
fn lines(members: &[Status], screen: Screen) -> Vec<String> {
    let titles = members.iter().flat_map(|status| text::wrap(&status.target.title(&status.operator_release), "", "  "));
    let mut lines: Vec<_> = titles.map(|line| line.bold().to_string()).collect();
    let alerts = [unread, apply, unreadable_journal, hold].into_iter().flat_map(|alert| of_each(members, alert));
    lines.extend(alerts.flat_map(|alert| text::wrap(&alert, "", "  ")).map(|line| line.yellow().bold().to_string()));
    lines.push(String::new());
    let rows = members.iter().flat_map(|status| status.racks.iter().map(|rack| row(status, rack)));
    lines.extend(text::columns(&["RACK", "READY", "UPDATED", "VERSION", "REVISION", "PARTITION"], rows));
    lines.push(String::new());
    let picture = rollout::picture(&Vec::from_iter(members.iter().flat_map(marks)));
    if !picture.is_empty() {
        lines.extend(picture);
        lines.push(String::new());
    }
    let pods: Vec<_> = members.iter().flat_map(|status| &status.nodes).map(pod_row).collect();
    if !pods.is_empty() && screen == Screen::Scrolls {
        lines.extend(text::columns(&["POD", "UP", "HOST"], pods));
        lines.push(String::new());
    }

    let facts: [(_, Fact); 5] = [
        ("Nodes:    ", |status| (!status.troubles.is_empty()).then(|| words::list(&status.troubles))),
        ("Quorum:   ", quorum),
        ("Restart:  ", |status| Some(possibility(status, |rack| &rack.restart_blocked_by))),
        ("Drain:    ", |status| Some(possibility(status, |rack| &rack.drain_blocked_by))),
        ("Operator: ", activity),
    ];
    let facts =
        facts.into_iter().flat_map(|(label, fact)| of_each(members, fact).into_iter().map(move |fact| (label, fact)));
    let findings = members.iter().flat_map(|status| &status.findings);
    let fixes = findings.map(|finding| ("Fix:      ", format!("{} {}", finding.message, finding.remedy)));
    for (label, fact) in facts.chain(fixes).chain(
        assumptions(members)
            .into_iter()
            .filter(|_| screen == Screen::Scrolls)
            .map(|assumption| ("Assumed:  ", assumption)),
    ) {
        lines.extend(text::wrap(&fact, &format!("  {label}"), &" ".repeat(label.len() + 2)));
    }
    lines
}

fn marks(status: &Status) -> impl Iterator<Item = (String, Vec<NodeMark>)> {
    let racks = status.nodes.chunk_by(|one, other| one.rack == other.rack);
    racks.map(|nodes| (rack_name(status, &nodes[0].rack), nodes.iter().map(|node| node.rollout).collect()))
}

fn rack_name(status: &Status, rack: &str) -> String {
    datacenter(status).map_or_else(|| rack.to_owned(), |datacenter| format!("{datacenter}/{rack}"))
}

type Fact = fn(&Status) -> Option<String>;

/// Once if it is the same for all, and otherwise for each datacenter.
fn of_each(members: &[Status], fact: Fact) -> Vec<String> {
    let facts: Vec<_> = members.iter().map(fact).collect();
    if facts.iter().all(|fact| *fact == facts[0]) {
        return facts.into_iter().take(1).flatten().collect();
    }
    members.iter().zip(facts).filter_map(|(status, fact)| Some(format!("{}: {}", datacenter(status)?, fact?))).collect()
}

fn datacenter(status: &Status) -> Option<&str> {
    status.target.member.as_ref().map(|member| member.datacenter.as_str())
}

fn assumptions(members: &[Status]) -> Vec<String> {
    // The members that are shown together need not be said to be one database.
    let is_plain_to_see = |status: &Status, assumption: &Assumption| {
        members.len() > 1 && assumption.id == AssumptionId::OneDatabase && status.peers < members.len()
    };
    let mut lines = Vec::new();
    for status in members {
        for assumption in status.assumptions.iter().filter(|assumption| !is_plain_to_see(status, assumption)) {
            let line = match datacenter(status) {
                Some(name) if !members.iter().all(|other| other.assumptions.contains(assumption)) => {
                    format!("{name}: {assumption}")
                }
                _ => assumption.to_string(),
            };
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    lines
}

fn quorum(status: &Status) -> Option<String> {
    let quorum_status = status.availability.tightest()?;
    let live = words::count(quorum_status.margin.live as usize, "live replica");
    Some(format!("{} has {live} and needs {}", quorum_status.requirement.describe(), quorum_status.margin.needed))
}

fn activity(Status { operator, .. }: &Status) -> Option<String> {
    let degraded = operator.degraded.as_ref().map(|message| format!("Degraded: {message}"));
    degraded
        .or(operator.upgrading.then(|| "upgrading ScyllaDB".into()))
        .or(operator.progressing.as_ref().map(|message| format!("Progressing: {message}")))
}

fn unread(status: &Status) -> Option<String> {
    (!status.unread_members.is_empty()).then(|| format!("NOT SEEN: {}.", words::list(&status.unread_members)))
}

fn unreadable_journal(status: &Status) -> Option<String> {
    status.journal_error.as_ref().map(|error| format!("UNFINISHED: {error}."))
}

fn hold(status: &Status) -> Option<String> {
    let holder = status
        .racks
        .iter()
        .find_map(|rack| rack.held_by.as_ref())
        .map(|holder| format!(" by {holder}"))
        .unwrap_or_default();
    let ending = if status.apply.is_none() {
        format!(" End the hold with `{}`.", command(status, "apply --safe"))
    } else {
        String::new()
    };
    let is_running = status.apply.as_ref().is_some_and(|apply| apply.running.is_some());
    let warnings = events::warnings(&status.unguarded);
    match (status.held, warnings.is_empty()) {
        (false, _) if status.apply.is_none() => None,
        // What a live run has asked for is behind its gate.
        _ if is_running => None,
        (true, true) => Some(format!("HELD{holder}: no change reaches the pods.{ending}")),
        (true, false) => Some(format!("PARTLY HELD{holder}: {}.{ending}", warnings.join("; and "))),
        (false, true) => None,
        (false, false) => Some(format!("NOT HELD: {}.", warnings.join("; and "))),
    }
}

fn apply(status: &Status) -> Option<String> {
    let apply = status.apply.as_ref()?;
    let what = if apply.direction == Direction::Back { "The abort of the apply" } else { "The apply" };
    let to = if apply.datacenters.is_empty() {
        String::new()
    } else {
        format!(" to datacenters {}", words::list(&apply.datacenters))
    };
    let started = format!("{what}{to} that {} started at {}", apply.started_by, apply.started_at);
    let next = match apply.direction {
        Direction::Forward => {
            format!("Go on with `{}`, or go back with --abort.", command(status, "apply --safe --resume"))
        }
        Direction::Back => format!("Finish it with `{}`.", command(status, "apply --safe --abort")),
    };
    Some(match (&apply.running, &apply.paused) {
        (Some(runner), _) => {
            format!("RUNNING: {what}{to} that began at {} is being run by {runner}.", apply.started_at)
        }
        (None, Some(reason)) => format!("PAUSED: {started} is paused ({reason}). {next}"),
        (None, None) if apply.lock_unread => {
            format!("UNFINISHED: {started} is running or was cut off; its Lease, which tells, could not be read.")
        }
        (None, None) => format!("PAUSED: {started} was cut off. {next}"),
    })
}

/// It works from any member, so all are given that of the first.
fn command(status: &Status, verb: &str) -> String {
    match status.members.first() {
        Some(first) => member_command(verb, &first.id, Some(&MemberLabel::new(first, &status.members))),
        None => status.target.command(verb),
    }
}

fn row(status: &Status, rack: &RackStatus) -> [String; 6] {
    let hash = |revision: &str| revision.rsplit('-').next().unwrap_or_default().to_owned();
    let mut revision = hash(&rack.current_revision);
    if rack.update_revision != rack.current_revision {
        revision = format!("{revision} -> {}", hash(&rack.update_revision));
    }
    if rack.template_pending {
        revision.push_str(" (a change is pending)");
    }
    let partition = match rack.partition {
        BLOCKING_PARTITION => "all (held)".to_owned(),
        partition => format!("{partition}{}", if rack.held { " (held)" } else { "" }),
    };
    [
        rack_name(status, &rack.name),
        format!("{}/{}", rack.ready, rack.members),
        format!("{}/{}", rack.updated, rack.members),
        rack.version.clone(),
        revision,
        partition,
    ]
}

fn pod_row(node: &PodStatus) -> [String; 3] {
    let trouble = node.host_trouble.map_or("", |trouble| match trouble {
        HostTrouble::Gone => " (gone)",
        HostTrouble::NotReady => " (not Ready)",
        HostTrouble::Cordoned => " (cordoned)",
    });
    let host = format!("{}{trouble}", node.host.as_deref().unwrap_or("<none>"));
    [node.pod.clone(), if node.up { "yes" } else { "no" }.to_owned(), host]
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
