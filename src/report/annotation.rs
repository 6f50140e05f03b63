//! Plans as remarks on lines of the repository, for the formats that CI systems read.

use super::{changes, verdict};
use crate::manifest::Location;
use crate::model::finding::{Finding, Severity};
use crate::model::target::Target;
use crate::plan::Plan;
use crate::plan::next_step::NextStep;
use crate::util::words;

/// Gives a file's path from the root of the repository; none for what is no file in it, such as a pipe.
pub type Resolver<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct Annotation<'a> {
    pub cluster: &'a Target,
    /// None for the verdict on the plan as a whole.
    pub finding: Option<&'a Finding>,
    pub severity: Severity,
    pub message: String,
    pub location: &'a Location,
}

/// The rule under which a verdict is filed.
pub const VERDICT: &str = "verdict";

impl Annotation<'_> {
    pub fn rule(&self) -> &'static str {
        self.finding.map_or(VERDICT, |finding| finding.kind.id)
    }
}

/// The most severe come first, since GitHub shows only so many.
pub fn annotations(plans: &[Plan]) -> Vec<Annotation<'_>> {
    let mut annotations = Vec::new();
    for plan in plans.iter().filter(|plan| verdict::is_noteworthy(plan) || !plan.findings.is_empty()) {
        annotations.extend(plan.findings.iter().map(|finding| of_finding(plan, finding)));
        annotations.push(of_verdict(plan));
    }
    annotations.sort_by_key(|annotation| std::cmp::Reverse(annotation.severity));
    annotations
}

fn of_finding<'a>(plan: &'a Plan, finding: &'a Finding) -> Annotation<'a> {
    let message = format!("{}{}: {} Fix: {}", plan.target, verdict::excuse(finding), finding.message, finding.remedy);
    let message = finding.statements.iter().fold(message, |message, statement| format!("{message} {statement}"));
    Annotation {
        cluster: &plan.target,
        finding: Some(finding),
        severity: if finding.allowed { Severity::Info } else { finding.severity },
        message: words::inert(&message),
        location: finding.location.as_ref().unwrap_or(&plan.source),
    }
}

/// A gate can refuse a plan that has no finding, as `--fail-on restart` does.
fn of_verdict(plan: &Plan) -> Annotation<'_> {
    let (severity, gate) = if plan.passes { (Severity::Info, "") } else { (Severity::Error, " The gate refuses it.") };
    let label = verdict::label(plan).0;
    let sentences = verdict::sentences(plan).join(" ");
    let assumed: Vec<_> = plan.assumptions.iter().map(ToString::to_string).collect();
    let parts = [
        ("Cannot be undone", verdict::cannot_be_undone(plan).unwrap_or_default()),
        ("Changes", changes_in_a_line(plan)),
        ("Next", plan.next.as_ref().map(next_step).unwrap_or_default()),
        ("Assumed", assumed.join(" ")),
    ];
    let parts = parts.iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!(" {name}: {text}"));
    let message = words::inert(&format!("{label}: {}. {sentences}{gate}{}", plan.target, String::from_iter(parts)));
    Annotation { cluster: &plan.target, finding: None, severity, message, location: &plan.source }
}

fn changes_in_a_line(plan: &Plan) -> String {
    let rows = changes::rows(plan).into_iter().map(|row| row.lines());
    let listed = words::list(rows.map(|(field, places)| [field, places.join(", ")].join(" ").trim_end().to_owned()));
    if listed.is_empty() { listed } else { listed + "." }
}

fn next_step(next: &NextStep) -> String {
    match next {
        NextStep::Run(command) => format!("`{command}`."),
        NextStep::Do(advice) => advice.clone(),
    }
}
