//! A command of the user's that prints manifests. It comes only from the command line, and never from a file.

use std::path::Path;
use std::process::Command;

use super::files::decode;
use super::helm::HelmCommand;
use super::place::Workplace;
use super::{Cause, Document, ManifestError, SourceTree, parse, program};

/// The command itself may hold a secret, so messages do not quote it.
const OUTPUT: &str = "<render>";

#[derive(Clone, Debug)]
pub enum RenderCommand {
    Shell(String),
    Helm(HelmCommand),
    /// What Helm's dry run against the cluster has rendered.
    Previewed(Vec<Document>),
}

impl RenderCommand {
    pub fn render(&self, tree: SourceTree) -> Result<Vec<Document>, ManifestError> {
        match self {
            Self::Shell(line) => run_in_a_shell(line, &Workplace::of(tree)?),
            Self::Helm(helm) => helm.template(tree),
            Self::Previewed(objects) => Ok(objects.clone()),
        }
    }

    pub fn output_name(&self) -> &'static str {
        match self {
            Self::Shell(_) => "the output of --render",
            Self::Helm(_) | Self::Previewed(_) => "what Helm renders",
        }
    }
}

fn run_in_a_shell(line: &str, place: &Workplace) -> Result<Vec<Document>, ManifestError> {
    let name = place.name(OUTPUT);
    let words = line.split(|c: char| c.is_whitespace() || "=,<'\"".contains(c)).map(Path::new);
    let is_in_the_work_tree =
        |path: &&Path| path.is_absolute() && place.copy_of(path).is_some_and(|copy| copy.exists());
    if let Some(path) = words.into_iter().find(is_in_the_work_tree) {
        return Err(Cause::SameOnBothSides.in_path(path));
    }
    let in_the_output = |cause: Cause| cause.in_path(Path::new(&name));
    let text = decode(&program::output(place.enter(&mut shell(line))).map_err(in_the_output)?, &name)?;
    // The status of a pipeline is that of its last command, so this may be the only sign of a failure.
    if text.trim().is_empty() {
        return Err(in_the_output(Cause::NoOutput));
    }
    Ok(parse(&text, &name)?.into_iter().map(|object| object.traced_to(Vec::new())).collect())
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-e", "-c", line]);
    shell
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(shell.arg("/C"), line);
    shell
}
