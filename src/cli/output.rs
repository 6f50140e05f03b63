//! The flags that say how plans are reported, and writing those reports.

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::CliError;
use crate::load::LoadError;
use crate::manifest;
use crate::plan::Plan;
use crate::report::table::{self, Detail, ReportExtent};
use crate::report::{github, json, markdown, sarif};
use crate::util::terminal::print;

#[derive(Debug, clap::Args)]
pub struct Output {
    /// The format of the report
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
    /// Also write a report to a file, as in markdown=plan.md; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file)]
    report: Vec<(Format, PathBuf)>,
    /// Show every step of both routes with what the PodDisruptionBudget allows, and every cluster of a fleet
    #[arg(long)]
    details: bool,
    /// Add a diff of the object as YAML
    #[arg(long)]
    diff: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For a terminal
    Table,
    /// For programs
    Json,
    /// For a pull-request comment
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

fn format_and_file(text: &str) -> Result<(Format, PathBuf), &'static str> {
    let parsed =
        text.split_once('=').and_then(|(format, file)| Some((Format::from_str(format, false).ok()?, file.into())));
    parsed
        .filter(|(_, file): &(_, PathBuf)| file != "-")
        .ok_or("write one of table, json, markdown, github and sarif, then `=` and a file")
}

impl Output {
    pub fn has_diff(&self) -> bool {
        self.diff
    }

    /// `reference` is the git revision that the files of removed clusters are named with.
    pub fn write(&self, plans: &[Plan], reference: Option<&str>) -> Result<(), CliError> {
        let extent = if self.details { ReportExtent::Everything } else { ReportExtent::Summary };
        let detail = Detail { extent, has_diff: self.diff };
        let resolve = |file: &str| resolve(file, reference);
        let render = |format, out: &mut dyn io::Write| match format {
            Format::Table => table::write(out, plans, detail),
            Format::Json => json::write(out, plans),
            Format::Markdown => markdown::write(out, plans, detail),
            Format::Github => github::write(out, plans, &resolve),
            Format::Sarif => sarif::write(out, plans, &resolve),
        };
        print(|out| render(self.output, out))?;
        colored::control::set_override(false);
        for (format, file) in &self.report {
            let mut text = Vec::new();
            let written = render(*format, &mut text).and_then(|()| std::fs::write(file, text));
            written.map_err(|error| CliError::Usage(format!("cannot write {}: {error}", file.display())))?;
        }
        Ok(())
    }

    /// A pull request shows its annotations, and not the job's log.
    pub fn annotate(&self, error: &CliError) {
        if self.output == Format::Github {
            let location =
                if let CliError::Load(LoadError::Manifest(error)) = error { Some(&error.location) } else { None };
            let _ = print(|out| github::write_error(out, &error.to_string(), location, &|file| resolve(file, None)));
        }
    }
}

fn resolve(file: &str, reference: Option<&str>) -> Option<String> {
    let former = reference.and_then(|reference| file.strip_prefix(reference)?.strip_prefix(':'));
    manifest::path_in_repository(former.map(Path::new).or(Some(Path::new(file)).filter(|file| file.is_file()))?)
}
