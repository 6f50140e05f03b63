//! `kubectl scylla completion`: scripts for shells, and the helper through which kubectl completes a plugin.

pub mod dynamic;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;

use super::{Cli, CliError, Exit};
use crate::checks;
use crate::operator::release::KNOWN;
use crate::report::reference;
use crate::util::terminal::print;

/// Print a script for completion with the Tab key
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CompletionArguments {
    /// What the script is for
    #[arg(value_name = "TARGET")]
    target: CompletionTarget,
}

const EXAMPLES: &str = "Examples:
  # For `kubectl scylla`, in any shell where kubectl's own completion works
  kubectl scylla completion kubectl > ~/.local/bin/kubectl_complete-scylla
  chmod +x ~/.local/bin/kubectl_complete-scylla

  # For `kubectl-scylla`, run directly
  source <(kubectl-scylla completion bash)";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum CompletionTarget {
    /// The program kubectl_complete-scylla, which kubectl runs
    Kubectl,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

const PROGRAM: &str = env!("CARGO_PKG_NAME");

const KUBECTL_HELPER: &str = r#"#!/bin/sh
# kubectl runs this, from the PATH, to complete `kubectl scylla`.
exec kubectl-scylla __complete "$@"
"#;

pub fn run(CompletionArguments { target }: CompletionArguments) -> Result<Exit, CliError> {
    print(|out| out.write_all(&script(target)))?;
    Ok(Exit::Passed)
}

pub fn script(target: CompletionTarget) -> Vec<u8> {
    let shell = match target {
        CompletionTarget::Kubectl => return KUBECTL_HELPER.into(),
        CompletionTarget::Bash => Shell::Bash,
        CompletionTarget::Zsh => Shell::Zsh,
        CompletionTarget::Fish => Shell::Fish,
        CompletionTarget::Powershell => Shell::PowerShell,
    };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), PROGRAM, &mut script);
    // For bash, clap_complete spells a hyphenated program in two ways, and then matches no subcommand.
    String::from_utf8_lossy(&script).replace("kubectl__subcmd__scylla", "kubectl__scylla").into()
}

/// The command line, with suggestions for the values that it parses in its own way.
fn command() -> Command {
    Cli::command().mut_subcommands(|command| command.mut_args(with_suggestions))
}

fn with_suggestions(argument: Arg) -> Arg {
    let findings = checks::kinds().into_iter().map(|kind| PossibleValue::new(kind.id));
    let values: Vec<_> = match argument.get_id().as_str() {
        "allow" => findings.collect(),
        "topic" => {
            findings.chain(reference::fields().into_iter().map(|entry| PossibleValue::new(entry.path))).collect()
        }
        "operator_version" | "to_operator_version" => KNOWN.map(|release| release.minor_name().into()).into(),
        _ => return argument,
    };
    argument.value_parser(PossibleValuesParser::new(values))
}
