//! The plan as GitHub Actions workflow commands, which show as annotations on a pull request.

use std::io::{self, Write};

use super::annotation::{Resolver, annotations};
use super::verdict;
use crate::manifest::Location;
use crate::model::finding::Severity;
use crate::plan::Plan;
use crate::util::words;

pub fn write(out: &mut dyn Write, plans: &[Plan], resolve: Resolver) -> io::Result<()> {
    for annotation in annotations(plans) {
        let command = match annotation.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "notice",
        };
        let place = place(annotation.location, resolve);
        writeln!(out, "::{command} {place}title={}::{}", annotation.rule(), data(&annotation.message))?;
    }
    writeln!(out, "{}", verdict::summary(plans))
}

/// Why there is no plan.
pub fn write_error(
    out: &mut dyn Write,
    message: &str,
    location: Option<&Location>,
    resolve: Resolver,
) -> io::Result<()> {
    let place = location.map(|location| place(location, resolve)).unwrap_or_default();
    writeln!(out, "::error {place}title=no-plan::{}", data(&words::inert(message)))
}

fn place(location: &Location, resolve: Resolver) -> String {
    match (resolve(&location.file), location.line) {
        (None, _) => String::new(),
        (Some(file), 0) => format!("file={},", property(&file)),
        (Some(file), line) => format!("file={},line={line},", property(&file)),
    }
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
