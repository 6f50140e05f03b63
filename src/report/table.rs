//! The plan for people.

use std::io::{self, Write};

use colored::{ColoredString, Colorize};

use super::text::{self, WIDTH};
use super::verdict::{self, Mood};
use super::{diff, stages, steps};
use crate::engine::route::{Route, StepKind};
use crate::input::changes::Change;
use crate::k8s::write;
use crate::model::finding::{Finding, Severity};
use crate::model::settings::RouteKind;
use crate::plan::Plan;
use crate::util::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Plain,
    WithDiff,
}

pub fn write(out: &mut dyn Write, plans: &[Plan], detail: Detail) -> io::Result<()> {
    if plans.len() != 1 {
        writeln!(out, "{}", verdict::summary(plans).bold())?;
        let refused =
            plans.iter().filter(|plan| !plan.passes).map(|plan| format!("{} {}", verdict::label(plan).0, plan.target));
        refused.flat_map(|line| text::indented(&line, 2)).try_for_each(|line| writeln!(out, "{line}"))?;
    }
    let render = |plan| {
        let sections = sections(plan, detail).into_iter().filter(|lines| !lines.is_empty());
        sections.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
    };
    for report in crate::util::parallel::map(plans, render) {
        if plans.len() != 1 {
            writeln!(out, "\n{}", "=".repeat(WIDTH))?;
        }
        writeln!(out, "{report}")?;
    }
    Ok(())
}

fn sections(plan: &Plan, detail: Detail) -> Vec<Vec<String>> {
    if plan.operation.is_a_runbook() {
        return vec![
            heading(plan),
            section("Steps", route(plan, &plan.safe)),
            section("Findings", plan.findings.iter().flat_map(finding).collect()),
            section("Assumptions", bullets(&plan.assumptions)),
        ];
    }
    let gated = if plan.route == RouteKind::Safe { " of the safe route" } else { "" };
    let rolls = plan.direct.count(StepKind::Restart) > 0 && plan.direct.steps.iter().any(|step| !step.pdb.is_empty());
    let mut direct = route(plan, &plan.direct);
    if rolls {
        direct.extend(text::indented(
            "The PDB holds back drains, not this rollout: the pods are deleted, not evicted.",
            2,
        ));
    }
    vec![
        heading(plan),
        section("Changes", changes(&plan.changes)),
        section("Diff", if detail == Detail::WithDiff { coloured_diff(plan) } else { Vec::new() }),
        section("Direct route (kubectl, Helm, Argo CD, Flux)", direct),
        section("Safe route (kubectl scylla apply --safe)", route(plan, &plan.safe)),
        section(&format!("Findings{gated}"), plan.findings.iter().flat_map(finding).collect()),
        section("Stages", bullets(&stages::sentences(plan))),
        section("Assumptions", bullets(&plan.assumptions)),
    ]
}

fn bullets(sentences: &[impl ToString]) -> Vec<String> {
    sentences.iter().flat_map(|sentence| text::wrap(&sentence.to_string(), "  - ", "    ")).collect()
}

fn section(title: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { [vec![title.bold().to_string()], lines].concat() }
}

fn paint(text: &str, mood: Mood) -> ColoredString {
    match mood {
        Mood::Good => text.green(),
        Mood::Wary => text.yellow(),
        Mood::Bad => text.red(),
    }
}

fn heading(plan: &Plan) -> Vec<String> {
    let (label, mood) = verdict::label(plan);
    let title = format!("{label}: {}", plan.target.title(&plan.operator_release));
    let title = text::wrap(&title, "", "  ").into_iter().map(|line| paint(&line, mood).bold().to_string());
    let surprise = (plan.passes == (mood == Mood::Bad)).then(|| verdict::gate(plan).to_owned());
    title
        .chain(verdict::sentences(plan).iter().chain(&surprise).flat_map(|sentence| text::indented(sentence, 0)))
        .collect()
}

/// One line for each field, with its values and its reason below it.
fn changes(changes: &[Change]) -> Vec<String> {
    const LONGEST_PATH: usize = 48;
    if changes.is_empty() {
        return Vec::new();
    }
    let short_path = |change: &Change| {
        let path = words::inert(&change.path.to_string());
        let excess = path.chars().count().saturating_sub(LONGEST_PATH);
        let is_plain = excess == 0 && path.is_ascii();
        if is_plain {
            path
        } else {
            format!("...{}", path.chars().skip(excess + 3).filter(char::is_ascii).collect::<String>())
        }
    };
    let restarts =
        |change: &Change| if change.restarts_pods { words::count(change.pods.len(), "pod") } else { "no".into() };
    let rows = changes.iter().map(|change| [short_path(change), change.class.to_string(), restarts(change)]);
    let mut table = text::rows(["FIELD", "CLASS", "RESTARTS"], rows).into_iter();
    let mut lines: Vec<_> = table.next().into_iter().collect();
    for (position, (change, row)) in changes.iter().zip(table).enumerate() {
        lines.push(row);
        if short_path(change).starts_with("...") {
            lines.extend(text::indented(&change.path.to_string(), 6));
        }
        if change.path != write::last_applied_path() {
            lines.extend(text::indented(
                &format!("{} -> {}", words::brief(&change.before, 110), words::brief(&change.after, 110)),
                6,
            ));
        }
        // Neighbours with one reason give it once, below the last of them.
        if changes.get(position + 1).is_none_or(|next| next.reason != change.reason) {
            lines.extend(text::indented(&change.reason, 6).into_iter().map(|line| line.dimmed().to_string()));
        }
    }
    lines
}

fn coloured_diff(plan: &Plan) -> Vec<String> {
    let paint = |line: String| {
        let pieces = textwrap::core::break_words([textwrap::core::Word::from(&line)], WIDTH).into_iter();
        let colour = |piece: &str| match line.chars().next() {
            Some('+') => piece.green(),
            Some('-') => piece.red(),
            Some('@') => piece.cyan(),
            _ => piece.normal(),
        };
        pieces.map(|piece| colour(&text::no_command(piece.to_string())).to_string()).collect::<Vec<_>>()
    };
    diff::lines(plan).into_iter().flat_map(paint).collect()
}

fn route(plan: &Plan, route: &Route) -> Vec<String> {
    let mut lines = if route.steps.is_empty() { Vec::new() } else { text::columns(steps::HEADER, steps::rows(route)) };
    for line in lines.iter_mut().filter(|line| line.contains("LOST")) {
        *line = line.red().to_string();
    }
    lines.extend(verdict::ending(plan, route).iter().flat_map(|ending| text::indented(ending, 2)));
    lines
}

pub fn finding(finding: &Finding) -> Vec<String> {
    let severity = finding.severity.to_string();
    let severity = match finding.severity {
        Severity::Error => paint(&severity, Mood::Bad),
        Severity::Warning => paint(&severity, Mood::Wary),
        Severity::Info => severity.normal(),
    };
    let allowed = if finding.allowed { " (allowed)" } else { "" };
    let message = match &finding.location {
        Some(location) if finding.path.is_some() => format!("{} ({location})", finding.message),
        _ => finding.message.clone(),
    };
    let message = text::indented(&message, 6);
    [
        vec![format!("  {severity}: {}{allowed}", finding.kind.id.bold())],
        message,
        text::wrap(&finding.remedy, "      Fix: ", "           "),
        finding.statements.iter().map(|statement| format!("           {}", words::inert(statement))).collect(),
        finding
            .allowed_because
            .iter()
            .flat_map(|reason| text::wrap(reason, "      Allowed: ", "           "))
            .collect(),
    ]
    .concat()
}
