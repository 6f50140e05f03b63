//! The plan for people.

use std::io::{self, Write};

use colored::{ColoredString, Colorize};

use super::changes::{self, ChangeRow};
use super::fleet::{self, FLEET_HEADER};
use super::steps::{self, StepTable};
use super::text::{self, WIDTH};
use super::verdict::{self, Mood};
use super::{diff, findings, stages};
use crate::input::changes::Class;
use crate::model::finding::{Finding, Severity};
use crate::model::settings::RouteKind;
use crate::plan::Plan;
use crate::plan::next_step::NextStep;
use crate::util::words;

#[derive(Clone, Copy, Debug)]
pub struct Detail {
    pub extent: ReportExtent,
    pub has_diff: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportExtent {
    /// What happens to nodes, and of a fleet one line for each cluster.
    Summary,
    /// The same for an apply, which has no direct route.
    SafeRoute,
    /// Every step of both routes, for every cluster.
    Everything,
}

pub fn write(out: &mut dyn Write, plans: &[Plan], detail: Detail) -> io::Result<()> {
    if let [plan] = plans {
        return writeln!(out, "{}", report(plan, detail));
    }
    writeln!(out, "{}", verdict::summary(plans).bold())?;
    let mut sorted = fleet::worst_first(plans);
    if !sorted.is_empty() {
        writeln!(out, "{}", text::rows(&FLEET_HEADER, sorted.iter().map(|plan| fleet::row(plan))).join("\n"))?;
    }
    if detail.extent != ReportExtent::Everything && !detail.has_diff {
        if !fleet::are_few(plans) {
            let next = fleet::next_step(&sorted).map(next_step).unwrap_or_default();
            let hint = "Add --details for each cluster's changes, findings and steps.".to_owned();
            return writeln!(out, "\n{}", [next, vec![hint]].concat().join("\n"));
        }
        sorted.retain(|plan| verdict::is_noteworthy(plan));
    }
    sorted.into_iter().try_for_each(|plan| writeln!(out, "\n{}\n{}", "=".repeat(WIDTH), report(plan, detail)))
}

fn report(plan: &Plan, Detail { extent, has_diff }: Detail) -> String {
    let is_of_one_route = plan.route == RouteKind::Safe && extent != ReportExtent::SafeRoute;
    let mut sections = vec![
        heading(plan, extent),
        section("Changes", changed_fields(&changes::rows(plan))),
        section("Diff", if has_diff { coloured_diff(plan) } else { Vec::new() }),
        section(
            if is_of_one_route { "Findings of the safe route" } else { "Findings" },
            findings::merged(&plan.findings).iter().flat_map(finding).collect(),
        ),
    ];
    sections.extend(steps::tables(plan, extent).into_iter().map(route));
    sections.push(section("Stages", bullets(&stages::sentences(plan))));
    sections.push(section("Assumptions", bullets(&plan.assumptions)));
    let sections = sections.into_iter().filter(|lines| !lines.is_empty());
    sections.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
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

fn heading(plan: &Plan, extent: ReportExtent) -> Vec<String> {
    let (label, mood) = verdict::label(plan);
    let title = format!("{label}: {}", plan.target.title(&plan.operator_release));
    let title = text::wrap(&title, "", "  ").into_iter().map(|line| paint(&line, mood).bold().to_string());
    let sentences = match extent {
        ReportExtent::SafeRoute => verdict::of_the_safe_route(plan),
        ReportExtent::Summary | ReportExtent::Everything => {
            let surprise = (plan.passes == (mood == Mood::Bad)).then(|| verdict::gate(plan).to_owned());
            verdict::sentences(plan).into_iter().chain(surprise).collect()
        }
    };
    let lasting = verdict::cannot_be_undone(plan).map(|text| text::wrap(&text, "Cannot be undone: ", "  "));
    title
        .chain(sentences.iter().flat_map(|sentence| text::indented(sentence, 0)))
        .chain(lasting.into_iter().flatten().map(|line| paint(&line, Mood::Wary).bold().to_string()))
        .chain(plan.next.iter().flat_map(next_step))
        .collect()
}

/// A command stays on one line, to be copied.
fn next_step(next: &NextStep) -> Vec<String> {
    match next {
        NextStep::Run(command) => vec![format!("Next: {}", words::inert(command))],
        NextStep::Do(advice) => text::wrap(advice, "Next: ", "  "),
    }
}

/// Each field with its values. Neighbours that have one effect for one reason give it once, below the last of them.
fn changed_fields(rows: &[ChangeRow]) -> Vec<String> {
    let why = |row: &ChangeRow| (row.change.class, row.change.restarts_pods, row.reason());
    let mut lines = Vec::new();
    for alike in rows.chunk_by(|one, other| why(one) == why(other) && one.change.class != Class::Scaling) {
        for (field, places) in alike.iter().map(ChangeRow::lines) {
            lines.extend(text::wrap_path(&field, "  ", "    "));
            lines.extend(places.iter().flat_map(|place| text::wrap_path(place, "    ", "      ")));
        }
        let effect = format!("{}. {}", changes::effect(alike), alike[0].reason());
        lines.extend(text::indented(&effect, 6).into_iter().map(|line| line.dimmed().to_string()));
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

fn route(StepTable { title, header, rows, notes }: StepTable) -> Vec<String> {
    let mut lines = if rows.is_empty() { Vec::new() } else { text::columns(&header, rows) };
    for line in lines.iter_mut().filter(|line| line.contains("LOST")) {
        *line = line.red().to_string();
    }
    lines.extend(notes.iter().flat_map(|note| text::indented(note, 2)));
    section(title, lines)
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
