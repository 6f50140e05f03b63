//! The command line: its arguments, its exit statuses, and one file for each command.

mod apply;
mod completion;
#[cfg(test)]
mod examples;
mod explain;
#[cfg(test)]
mod generated;
mod hold;
mod hook;
mod log;
pub mod options;
mod output;
mod plan;
mod same_input;
mod selection;
mod stage_files;
mod status;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::client::ClientError;
use crate::client::connection::Connection;
use crate::load::LoadError;
use crate::manifest::ManifestError;
use crate::util::terminal::complain;
use same_input::Typed;

/// Says what a ScyllaCluster change will do, and makes it one node at a time.
#[derive(Debug, Parser)]
#[command(name = "kubectl-scylla", bin_name = "kubectl scylla", version, max_term_width = 80, after_help = EXIT_STATUSES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    connection: Connection,
    /// Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too
    #[arg(
        short = 'v',
        long = "v",
        global = true,
        value_name = "N",
        default_value_t = 0,
        hide_default_value = true,
        hide_short_help = true,
        help_heading = "Logging"
    )]
    verbosity: u32,
}

const EXIT_STATUSES: &str = "Exit status:
  0  passes the gate
  1  could not plan or apply
  2  passes, and there are changes (only with --detailed-exitcode)
  3  refused by the gate
  4  apply is paused";

#[derive(Debug, Subcommand)]
enum Command {
    Plan(plan::PlanArguments),
    Apply(apply::ApplyArguments),
    Restart(apply::runbooks::RestartArguments),
    Replace(apply::runbooks::ReplaceArguments),
    Drain(apply::drain::DrainArguments),
    Hold(hold::HoldArguments),
    Hook(hook::HookArguments),
    Status(status::StatusArguments),
    Explain(explain::ExplainArguments),
    Completion(completion::CompletionArguments),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    Changes = 2,
    Refused = 3,
    Paused = 4,
}

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Apply(#[from] crate::run::RunError),
    #[error(transparent)]
    Hook(#[from] crate::run::hooks::HookError),
    #[error(transparent)]
    Work(#[from] crate::plan::node_work::WorkError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
}

impl From<ManifestError> for CliError {
    fn from(error: ManifestError) -> Self {
        Self::Load(error.into())
    }
}

impl From<ClientError> for CliError {
    fn from(error: ClientError) -> Self {
        Self::Load(error.into())
    }
}

/// Runs the plugin with this process's arguments.
pub fn run() -> ExitCode {
    // Half a command line is not for the parser.
    let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    if words.next().as_deref() == Some(completion::dynamic::COMMAND) {
        return ExitCode::from(completion::dynamic::run(&words.collect::<Vec<_>>()) as u8);
    }
    // The colour library lets CLICOLOR_FORCE win, but whoever sets NO_COLOR means it.
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        colored::control::set_override(false);
    }
    let exit = match parse() {
        Ok((cli, typed)) => execute(cli, &typed).unwrap_or_else(|error| {
            complain("error", &error.to_string());
            Exit::Failed
        }),
        // clap's own status for a usage error is 2, which here means that there are changes.
        Err(usage) if usage.print().is_err() || usage.use_stderr() => Exit::Failed,
        Err(_) => Exit::Passed,
    };
    ExitCode::from(exit as u8)
}

fn parse() -> Result<(Cli, Typed), clap::Error> {
    let mut cli = Cli::command();
    let matches = cli.try_get_matches_from_mut(std::env::args_os())?;
    Ok((Cli::from_arg_matches(&matches)?, Typed { cli, matches }))
}

fn execute(Cli { command, connection, verbosity }: Cli, typed: &Typed) -> Result<Exit, CliError> {
    log::start(verbosity);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let exit = runtime.block_on(async {
        match command {
            Command::Plan(arguments) => plan::run(arguments, &connection, typed).await,
            Command::Apply(arguments) => apply::run(arguments, &connection).await,
            Command::Restart(arguments) => apply::runbooks::restart(arguments, &connection).await,
            Command::Replace(arguments) => apply::runbooks::replace(arguments, &connection).await,
            Command::Drain(arguments) => apply::drain::run(arguments, &connection).await,
            Command::Hold(arguments) => hold::run(arguments, &connection).await,
            Command::Hook(arguments) => hook::run(arguments, &connection).await,
            Command::Status(arguments) => status::run(arguments, &connection).await,
            Command::Explain(arguments) => explain::run(arguments),
            Command::Completion(arguments) => completion::run(arguments),
        }
    });
    // A credential helper or a prompt may still be blocking a thread.
    runtime.shutdown_background();
    exit
}
