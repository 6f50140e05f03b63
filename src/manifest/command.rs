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
    if let Some(path) = place.leads_to_the_work_tree(line) {
        return Err(Cause::SameOnBothSides.in_path(Path::new(&path)));
    }
    let in_the_output = |cause: Cause| cause.in_path(Path::new(&name));
    let text = decode(&program::output(place.enter(&mut shell(line))).map_err(in_the_output)?, &name)?;
    if text.trim().is_empty() {
        return Err(in_the_output(Cause::NoOutput));
    }
    Ok(parse(&text, &name)?.into_iter().map(|object| object.traced_to(Vec::new())).collect())
}

/// Not every `sh` can fail a pipeline for its first command, whose output would then pass for the whole.
#[cfg(unix)]
fn shell(line: &str) -> Command {
    let has_bash = Path::new("/bin/bash").exists();
    let mut shell = Command::new(if has_bash { "/bin/bash" } else { "/bin/sh" });
    shell.args(has_bash.then_some(["-o", "pipefail"]).into_iter().flatten()).args(["-e", "-c", line]);
    shell
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(shell.arg("/C"), line);
    shell
}
