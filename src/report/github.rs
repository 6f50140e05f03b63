//! The plan as GitHub Actions workflow commands, which show as annotations on a pull request.

use std::io::{self, Write};

use super::annotation::{Resolver, annotations};
use super::verdict;
use crate::finding::Severity;
use crate::plan::Plan;

pub fn write(out: &mut dyn Write, plans: &[Plan], resolve: Resolver) -> io::Result<()> {
    for annotation in annotations(plans) {
        let command = match annotation.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "notice",
        };
        let place = match (resolve(&annotation.location.file), annotation.location.line) {
            (None, _) => String::new(),
            (Some(file), 0) => format!("file={},", property(&file)),
            (Some(file), line) => format!("file={},line={line},", property(&file)),
        };
        writeln!(out, "::{command} {place}title={}::{}", annotation.rule(), data(&annotation.message))?;
    }
    writeln!(out, "{}", verdict::summary(plans))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
