//! The command line: its arguments, its exit statuses, and one file for each command.

mod apply;
mod completion;
mod configuration;
mod current;
mod desired;
mod explain;
#[cfg(test)]
mod generated;
mod hold;
mod options;
mod output;
mod past;
mod plan;
mod retry;
mod selection;
mod sources;
mod stage_files;
mod status;
mod unplannable;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use colored::Colorize;

use crate::cluster::connection::Connection;
use crate::{cluster, manifest, words};

/// Says what a ScyllaCluster change will do, and makes it one node at a time.
#[derive(Debug, Parser)]
#[command(name = "kubectl-scylla", bin_name = "kubectl scylla", version, max_term_width = 80, after_help = EXIT_STATUSES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    connection: Connection,
}

const EXIT_STATUSES: &str = "Exit status:
  0  passes the gate
  1  could not plan or apply
  2  passes, and there are changes (only with --detailed-exitcode)
  3  refused by the gate
  4  apply is paused";

#[derive(Debug, Subcommand)]
enum Command {
    Plan(plan::Arguments),
    Apply(apply::Arguments),
    Hold(hold::Arguments),
    Status(status::Arguments),
    Explain(explain::Arguments),
    Completion(completion::Arguments),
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
pub enum Error {
    #[error(transparent)]
    Input(#[from] manifest::Error),
    #[error(transparent)]
    Cluster(#[from] cluster::Error),
    #[error(transparent)]
    Apply(#[from] crate::apply::Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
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
    let exit = match Cli::try_parse() {
        Ok(cli) => execute(cli).unwrap_or_else(|error| {
            complain("error", &error.to_string());
            Exit::Failed
        }),
        // clap's own status for a usage error is 2, which here means that there are changes.
        Err(usage) if usage.print().is_err() || usage.use_stderr() => Exit::Failed,
        Err(_) => Exit::Passed,
    };
    ExitCode::from(exit as u8)
}

fn execute(Cli { command, connection }: Cli) -> Result<Exit, Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let exit = runtime.block_on(async {
        match command {
            Command::Plan(arguments) => plan::run(arguments, &connection).await,
            Command::Apply(arguments) => apply::run(arguments, &connection).await,
            Command::Hold(arguments) => hold::run(arguments, &connection).await,
            Command::Status(arguments) => status::run(arguments, &connection).await,
            Command::Explain(arguments) => explain::run(arguments),
            Command::Completion(arguments) => completion::run(arguments),
        }
    });
    // A credential helper or a prompt may still be blocking a thread.
    runtime.shutdown_background();
    exit
}

/// One line on stderr.
pub fn complain(level: &str, message: &str) {
    use io::Write;
    let level = if io::stderr().is_terminal() { level.red().bold() } else { level.normal() };
    let _ = writeln!(io::stderr(), "{level}: {}", words::inert(message));
}

/// Writes to stdout. A reader that has seen enough, such as `head`, does not change the exit status.
pub fn print(write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| io::Write::flush(&mut out)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
