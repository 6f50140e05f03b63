//! The plan as SARIF 2.1.0, for code scanning.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::annotation::{Annotation, Resolver, VERDICT, annotations};
use crate::checks;
use crate::model::finding::Severity;
use crate::plan::Plan;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn write(out: &mut dyn Write, plans: &[Plan], resolve: Resolver) -> io::Result<()> {
    let verdict = rule(
        VERDICT,
        Severity::Info,
        "What the change does as a whole, and whether it passes the gate.",
        "Run `kubectl scylla plan` to see every step.",
    );
    let rules = checks::kinds().into_iter().map(|kind| rule(kind.id, kind.severity, kind.meaning, kind.advice));
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.chain([verdict]).collect::<Vec<_>>(),
    });
    let results: Vec<_> = annotations(plans).iter().map(|annotation| result(annotation, resolve)).collect();
    let log =
        json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]});
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn rule(id: &str, severity: Severity, meaning: &str, advice: &str) -> Value {
    json!({
        "id": id,
        "shortDescription": {"text": id},
        "fullDescription": {"text": meaning},
        "help": {"text": advice},
        "defaultConfiguration": {"level": level(severity)},
    })
}

fn result(annotation: &Annotation, resolve: Resolver) -> Value {
    // Code scanning refuses a result without a file, so what is in none keeps the name that it has.
    let file = resolve(&annotation.location.file).unwrap_or_else(|| annotation.location.file.to_string());
    let mut result = json!({
        "ruleId": annotation.rule(),
        "level": level(annotation.severity),
        "message": {"text": plain(&annotation.message)},
        "locations": [{
            "physicalLocation": {
                "artifactLocation": {"uri": uri(&file)},
                "region": {"startLine": annotation.location.line.max(1)},
            },
            "logicalLocations": [{"fullyQualifiedName": annotation.cluster.to_string(), "kind": "resource"}],
        }],
    });
    if let Some(finding) = annotation.finding.filter(|finding| finding.allowed) {
        let justification = finding.allowed_because.as_deref().unwrap_or("--allow");
        result["suppressions"] = json!([{"kind": "external", "justification": justification}]);
    }
    result
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

/// In a SARIF message, square brackets make links and braces make placeholders.
fn plain(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}")
}

fn uri(path: &str) -> String {
    let encode = |part: &str| form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>().replace('+', "%20");
    path.split('/').map(encode).collect::<Vec<_>>().join("/")
}
