//! `kubectl scylla explain`.

use super::{CliError, Exit};
use crate::checks;
use crate::model::finding::FindingKind;
use crate::report::reference::{self, FieldEntry};
use crate::report::text;
use crate::util::spelling::likely;
use crate::util::terminal::print;

/// Say what a field of a ScyllaCluster needs, or what a finding means
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ExplainArguments {
    /// A field's path or the end of it, or a finding's id [default: list them]
    #[arg(value_name = "FIELD|FINDING-ID")]
    topic: Option<String>,
}

const EXAMPLES: &str = "Examples:
  kubectl scylla explain spec.externalSeeds
  kubectl scylla explain 'spec.datacenter.racks[a].members'
  kubectl scylla explain quorum-loss";

pub fn run(ExplainArguments { topic }: ExplainArguments) -> Result<Exit, CliError> {
    let sections = topic.as_deref().map_or_else(|| Ok(index()), explain)?;
    let sections: Vec<_> = sections.iter().map(|lines| lines.join("\n")).collect();
    print(|out| writeln!(out, "{}", sections.join("\n\n")))?;
    Ok(Exit::Passed)
}

fn explain(topic: &str) -> Result<Vec<Vec<String>>, CliError> {
    if let Ok(kind) = checks::kind_named(topic) {
        return Ok(vec![finding(kind)]);
    }
    let found = reference::fields_at(topic);
    if !found.is_empty() {
        return Ok(found.iter().map(field).collect());
    }
    let all = reference::fields();
    let last = topic.rsplit('.').next().unwrap_or_default();
    let names = all.iter().map(|entry| entry.field.name).chain(checks::kinds().into_iter().map(|kind| kind.id));
    let hint = likely(last, names)
        .map_or("`kubectl scylla explain` lists them".into(), |name| format!("did you mean {name}?"));
    Err(CliError::Usage(format!("`{topic}` is neither a field nor a finding id; {hint}")))
}

fn index() -> Vec<Vec<String>> {
    let findings = reference::findings().into_iter().map(|kind| format!("  {:<8} {kind}", kind.severity));
    let fields = reference::fields().into_iter().filter(|entry| entry.field.rule.is_some());
    let fields = fields.map(|entry| format!("  {}", entry.path));
    vec![
        ["Findings".into()].into_iter().chain(findings).collect(),
        ["Fields".into()].into_iter().chain(fields).collect(),
    ]
}

fn finding(kind: FindingKind) -> Vec<String> {
    let facts =
        [("Severity", kind.severity.to_string()), ("Meaning", kind.meaning.into()), ("Fix", kind.advice.into())];
    entry(kind.id, facts.map(|(name, fact)| (name, Some(fact))))
}

fn field(field: &FieldEntry) -> Vec<String> {
    let inside: Vec<_> = field.field.shape.fields().iter().map(|inner| inner.name).collect();
    let facts = [
        ("Type", Some(field.type_name())),
        ("Since", field.since().map(|release| format!("operator {release}"))),
        ("Default", field.default()),
        ("Class", field.rule.map(|rule| reference::usual_class(rule.need).into())),
        ("Why", field.rule.map(|rule| rule.why.into())),
        ("Fields", (!inside.is_empty()).then(|| inside.join(", "))),
    ];
    entry(&field.path, facts)
}

fn entry<const N: usize>(title: &str, facts: [(&str, Option<String>); N]) -> Vec<String> {
    let fact = |(name, fact): (&str, Option<String>)| {
        Some(text::wrap(&fact?, &format!("  {:<10}", format!("{name}:")), &" ".repeat(12)))
    };
    [title.to_owned()].into_iter().chain(facts.into_iter().filter_map(fact).flatten()).collect()
}
