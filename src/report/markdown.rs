//! The plan as a pull-request comment: the verdict and the changes first, the details folded, and never too long to post.

use std::io::{self, Write};

use super::changes::{self, ChangeRow};
use super::escape::{code, fenced, prose};
use super::fleet::{self, FLEET_HEADER};
use super::steps::{self, StepTable};
use super::table::{Detail, ReportExtent};
use super::verdict::{self, Mood};
use super::{diff, findings, stages};
use crate::model::finding::{Finding, Severity};
use crate::plan::Plan;
use crate::plan::next_step::NextStep;
use crate::util::words;

/// GitHub takes 65,536 characters. The rest is left for the summary and for what a workflow adds.
const MOST_BYTES: usize = 60_000;

/// Further changed fields are folded.
const MOST_UNFOLDED: usize = 12;

/// Makes blocks of Markdown, each of which is shown whole or not at all.
type Tier<'a> = &'a dyn Fn(&Plan) -> Vec<String>;

pub fn write(out: &mut dyn Write, plans: &[Plan], detail: Detail) -> io::Result<()> {
    let mut shown = fleet::worst_first(plans);
    shown.retain(|plan| plans.len() == 1 || verdict::is_noteworthy(plan));
    let (mut room, mut is_cut) = (MOST_BYTES, false);
    if plans.len() != 1 {
        writeln!(out, "## {}\n", verdict::summary(plans))?;
    }
    if !fleet::are_few(plans) {
        let (overview, listed) = overview(&shown);
        let overview =
            overview + &fleet::next_step(&shown).map(|next| format!("\n\n{}", next_step(next))).unwrap_or_default();
        writeln!(out, "{overview}\n")?;
        (room, is_cut) = (room.saturating_sub(overview.len()), listed < shown.len());
        let is_said_in_its_line = |plan: &Plan| plan.passes && verdict::label(plan).1 == Mood::Good;
        shown.retain(|plan| detail.extent == ReportExtent::Everything || detail.has_diff || !is_said_in_its_line(plan));
    }

    // Every verdict gets its room before any finding does, and every finding before any detail.
    let tiers: [Tier; 4] = [&heading, &first_changes, &alarms, &|plan| details(plan, detail)];
    let mut texts = vec![String::new(); shown.len()];
    for (depth, tier) in tiers.into_iter().enumerate() {
        for (plan, text) in shown.iter().zip(&mut texts).filter(|(_, text)| depth == 0 || !text.is_empty()) {
            for block in tier(plan) {
                match room.checked_sub(block.len() + 2) {
                    Some(left) => (room, *text) = (left, format!("{text}{block}\n\n")),
                    None => is_cut = true,
                }
            }
        }
    }
    write!(out, "{}", texts.concat())?;
    if is_cut {
        writeln!(
            out,
            "_Some of this plan is left out, to fit in a comment. `-o table` and `-o json` have all of it._"
        )?;
    }
    Ok(())
}

/// One line for each of as many plans as fit in half of the room, and how many those are.
fn overview(plans: &[&Plan]) -> (String, usize) {
    let row = |plan: &&Plan| {
        let [label, cluster, effect] = fleet::row(plan);
        vec![format!("{} {label}", sign(plan)), code(&cluster), prose(&effect)]
    };
    let mut room = MOST_BYTES / 2;
    let fits = |row: &Vec<String>| room.checked_sub(row.concat().len() + 12).inspect(|left| room = *left).is_some();
    let rows: Vec<_> = plans.iter().map(row).take_while(fits).collect();
    let listed = rows.len();
    (table(&FLEET_HEADER, rows), listed)
}

fn sign(plan: &Plan) -> &'static str {
    match verdict::label(plan).1 {
        Mood::Good => "🟢",
        Mood::Wary => "🟡",
        Mood::Bad => "🔴",
    }
}

fn heading(plan: &Plan) -> Vec<String> {
    let gate = if plan.passes { verdict::gate(plan).to_owned() } else { format!("**{}**", verdict::gate(plan)) };
    let lasting = verdict::cannot_be_undone(plan).map(|text| format!("\n\n**Cannot be undone:** {}", prose(&text)));
    let next = plan.next.as_ref().map(|next| format!("\n\n{}", next_step(next)));
    vec![format!(
        "### {} {}: {} {} ({})\n\n{} {gate}{}{}",
        sign(plan),
        verdict::label(plan).0,
        plan.target.kind,
        code(&plan.target.to_string()),
        prose(&plan.target.circumstances(&plan.operator_release)),
        prose(&verdict::sentences(plan).join(" ")),
        lasting.unwrap_or_default(),
        next.unwrap_or_default(),
    )]
}

fn next_step(next: &NextStep) -> String {
    match next {
        NextStep::Run(command) => format!("**Next:** {}", code(command)),
        NextStep::Do(advice) => format!("**Next:** {}", prose(advice)),
    }
}

fn first_changes(plan: &Plan) -> Vec<String> {
    let shown = changed_fields(changes::rows(plan).iter().take(MOST_UNFOLDED));
    if shown.is_empty() { Vec::new() } else { vec![shown] }
}

fn alarms(plan: &Plan) -> Vec<String> {
    findings::merged(&plan.findings).iter().filter(|finding| finding.severity > Severity::Info).map(finding).collect()
}

fn finding(finding: &Finding) -> String {
    let place = finding.location.as_ref().map(|location| format!(" at {}", code(&location.to_string())));
    format!(
        "- **{}** `{}`{}{}: {}\n\n  Fix: {}{}",
        finding.severity,
        finding.kind,
        prose(&verdict::excuse(finding)),
        place.unwrap_or_default(),
        prose(&finding.message),
        prose(&finding.remedy),
        statements(&finding.statements),
    )
}

/// A block inside a finding's list item.
fn statements(statements: &[String]) -> String {
    const MOST: usize = 30;
    if statements.is_empty() {
        return String::new();
    }
    let mut lines: Vec<_> = statements.iter().take(MOST).map(|statement| words::inert(statement)).collect();
    lines.extend((statements.len() > MOST).then(|| format!("-- and {} more, with -o json", statements.len() - MOST)));
    format!("\n\n  {}", fenced("sql", &lines.join("\n")).replace('\n', "\n  "))
}

fn details(plan: &Plan, detail: Detail) -> Vec<String> {
    let all = findings::merged(&plan.findings);
    let notes = all.iter().filter(|finding| finding.severity == Severity::Info).map(finding);
    let diff = if detail.has_diff { diff::lines(plan) } else { Vec::new() };
    let mut sections = vec![("More changes", changed_fields(changes::rows(plan).iter().skip(MOST_UNFOLDED)))];
    sections.extend(steps::tables(plan, detail.extent).into_iter().map(route));
    sections.extend([
        ("Stages", bullets(&stages::sentences(plan))),
        ("Notes", notes.collect::<Vec<_>>().join("\n")),
        ("Assumptions", bullets(&plan.assumptions)),
        ("Diff", if diff.is_empty() { String::new() } else { fenced("diff", &diff.join("\n")) }),
    ]);
    let folded = |(title, body): (&str, String)| format!("<details><summary>{title}</summary>\n\n{body}\n\n</details>");
    sections.into_iter().filter(|(_, body)| !body.is_empty()).map(folded).collect()
}

fn changed_fields<'a>(rows: impl Iterator<Item = &'a ChangeRow<'a>>) -> String {
    let cells = |row: &ChangeRow| {
        let values: Vec<_> = row.differences().iter().map(|difference| code(&difference.to_string())).collect();
        vec![code(&row.field), values.join("<br>"), changes::effect(std::slice::from_ref(row)), prose(&row.reason())]
    };
    table(&["FIELD", "CHANGE", "EFFECT", "WHY"], rows.map(cells))
}

fn route(StepTable { title, header, rows, notes }: StepTable) -> (&'static str, String) {
    let steps = table(&header, rows.iter().map(|row| row.iter().map(|cell| prose(cell)).collect()));
    (title, format!("{steps}\n\n{}", prose(&notes.join(" "))).trim().to_owned())
}

fn bullets(sentences: &[impl ToString]) -> String {
    sentences.iter().map(|sentence| format!("- {}", prose(&sentence.to_string()))).collect::<Vec<_>>().join("\n")
}

/// Nothing, if there are no rows.
fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("\n| {} |", row.join(" | "))).collect();
    if rows.is_empty() { rows } else { format!("| {} |\n|{}{rows}", header.join(" | "), "---|".repeat(header.len())) }
}
