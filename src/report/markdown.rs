//! The plan as a pull-request comment: the verdict first, the details folded, and never too long to post.

use std::io::{self, Write};

use super::escape::{code, fenced, prose};
use super::table::Detail;
use super::verdict::{self, Mood};
use super::{diff, stages, steps};
use crate::engine::route::Route;
use crate::input::changes::Change;
use crate::k8s::write;
use crate::model::finding::{Finding, Severity};
use crate::plan::Plan;
use crate::util::words;

/// GitHub takes 65,536 characters. The rest is left for the summary and for what a workflow adds.
const MOST_BYTES: usize = 60_000;

/// Makes blocks of Markdown, each of which is shown whole or not at all.
type Tier<'a> = &'a dyn Fn(&Plan) -> Vec<String>;

pub fn write(out: &mut dyn Write, plans: &[Plan], detail: Detail) -> io::Result<()> {
    let mut shown: Vec<_> = plans.iter().filter(|plan| plans.len() == 1 || verdict::is_noteworthy(plan)).collect();
    shown.sort_by_key(|plan| (plan.passes, std::cmp::Reverse(plan.severity())));
    if plans.len() != 1 {
        writeln!(out, "## {}\n", verdict::summary(plans))?;
    }

    // Every verdict gets its room before any finding does, and every finding before any detail.
    let tiers: [Tier; 3] = [&heading, &alarms, &|plan| details(plan, detail)];
    let mut texts = vec![String::new(); shown.len()];
    let mut room = MOST_BYTES;
    let mut is_cut = false;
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

fn heading(plan: &Plan) -> Vec<String> {
    let (label, mood) = verdict::label(plan);
    let sign = match mood {
        Mood::Good => "🟢",
        Mood::Wary => "🟡",
        Mood::Bad => "🔴",
    };
    let gate = if plan.passes { verdict::gate(plan).to_owned() } else { format!("**{}**", verdict::gate(plan)) };
    vec![format!(
        "### {sign} {label}: {} {} ({})\n\n{} {gate}",
        plan.target.kind,
        code(&plan.target.to_string()),
        prose(&plan.target.circumstances(&plan.operator_release)),
        prose(&verdict::sentences(plan).join(" ")),
    )]
}

fn alarms(plan: &Plan) -> Vec<String> {
    plan.findings.iter().filter(|finding| finding.severity > Severity::Info).map(finding).collect()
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
    let notes = plan.findings.iter().filter(|finding| finding.severity == Severity::Info).map(finding);
    let diff = if detail == Detail::WithDiff { diff::lines(plan) } else { Vec::new() };
    let sections = [
        ("Assumptions", bullets(&plan.assumptions)),
        ("Changes", table(["FIELD", "BEFORE", "AFTER", "CLASS", "RESTARTS", "WHY"], plan.changes.iter().map(change))),
        ("Direct route (kubectl, Helm, Argo CD, Flux)", route(plan, &plan.direct)),
        ("Safe route (kubectl scylla apply --safe)", route(plan, &plan.safe)),
        ("Stages", bullets(&stages::sentences(plan))),
        ("Notes", notes.collect::<Vec<_>>().join("\n")),
        ("Diff", if diff.is_empty() { String::new() } else { fenced("diff", &diff.join("\n")) }),
    ];
    let folded = |(title, body): (&str, String)| format!("<details><summary>{title}</summary>\n\n{body}\n\n</details>");
    sections.into_iter().filter(|(_, body)| !body.is_empty()).map(folded).collect()
}

fn change(change: &Change) -> [String; 6] {
    let is_shown = change.path != write::last_applied_path();
    let value = |value| if is_shown { code(&words::brief(value, 110)) } else { String::new() };
    [
        code(&change.path.to_string()),
        value(&change.before),
        value(&change.after),
        change.class.to_string(),
        if change.restarts_pods { words::count(change.pods.len(), "pod") } else { "no".into() },
        prose(&change.reason),
    ]
}

fn route(plan: &Plan, route: &Route) -> String {
    let steps = table(steps::HEADER, steps::rows(route).into_iter().map(|row| row.map(|cell| prose(&cell))));
    let ending = verdict::ending(plan, route).map(|ending| prose(&ending)).unwrap_or_default();
    format!("{steps}\n\n{ending}").trim().to_owned()
}

fn bullets(sentences: &[impl ToString]) -> String {
    sentences.iter().map(|sentence| format!("- {}", prose(&sentence.to_string()))).collect::<Vec<_>>().join("\n")
}

/// Nothing, if there are no rows.
fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows.map(|row| format!("\n| {} |", row.join(" | "))).collect();
    if rows.is_empty() { rows } else { format!("| {} |\n|{}{rows}", header.join(" | "), "---|".repeat(N)) }
}
