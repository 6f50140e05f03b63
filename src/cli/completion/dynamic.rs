//! `__complete WORD... PARTIAL`, which answers kubectl in Cobra's protocol: candidates, and then `:DIRECTIVE`.
//!
//! kubectl shows whatever goes to stderr in the middle of the user's line, so nothing here ever fails.

use std::sync::mpsc;
use std::time::Duration;

use clap::{Arg, Args, Command, FromArgMatches, ValueHint};

use crate::cli::Exit;
use crate::client::connection::Connection;
use crate::load::survey;
use crate::util::terminal::print;

pub const COMMAND: &str = "__complete";

/// How long a key press may wait for the API server.
const PATIENCE: Duration = Duration::from_secs(2);

const OFFER_FILES: u8 = 0;
const OFFER_NO_FILES: u8 = 4;

struct Candidate {
    word: String,
    help: String,
}

/// What the words before the partial one come to.
struct Line<'a> {
    command: &'a Command,
    /// The flag that the next word is the value of.
    awaiting: Option<&'a Arg>,
    positionals: usize,
    /// The flags that say how to reach the cluster, each as `--name=value`.
    connection: Vec<String>,
}

pub fn run(words: &[String]) -> Exit {
    let mut root = crate::cli::completion::command();
    root.build();
    let (partial, before) = words.split_last().map_or(("", words), |(partial, before)| (partial, before));
    let line = before.iter().fold(Line::new(&root), |line, word| line.read(word));
    let candidates = line.candidates(partial);
    let _ = print(|out| {
        for Candidate { word, help } in candidates.iter().flatten() {
            writeln!(out, "{}", format!("{word}\t{help}").trim_end())?;
        }
        writeln!(out, ":{}", if candidates.is_some() { OFFER_NO_FILES } else { OFFER_FILES })
    });
    Exit::Passed
}

impl<'a> Line<'a> {
    fn new(command: &'a Command) -> Self {
        Self { command, awaiting: None, positionals: 0, connection: Vec::new() }
    }

    fn read(mut self, word: &str) -> Self {
        match (self.awaiting.take(), self.flag(word)) {
            (Some(flag), _) => self.note(flag, Some(word)),
            (None, Some((flag, None))) if flag.get_action().takes_values() && !flag.is_require_equals_set() => {
                self.awaiting = Some(flag)
            }
            (None, Some((flag, value))) => self.note(flag, value),
            (None, None) => match self.command.find_subcommand(word) {
                Some(command) => self.command = command,
                None => self.positionals += usize::from(!word.starts_with('-')),
            },
        }
        self
    }

    /// The flag that a word is, and the value that is joined to it.
    fn flag<'w>(&self, word: &'w str) -> Option<(&'a Arg, Option<&'w str>)> {
        let mut flags = self.command.get_arguments();
        if let Some(long) = word.strip_prefix("--") {
            let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
            return Some((flags.find(|flag| flag.get_long() == Some(name))?, value));
        }
        let mut letters = word.strip_prefix('-')?.chars();
        let short = letters.next()?;
        let rest = letters.as_str();
        let value = (!rest.is_empty()).then(|| rest.trim_start_matches('='));
        Some((flags.find(|flag| flag.get_short() == Some(short))?, value))
    }

    fn note(&mut self, flag: &Arg, value: Option<&str>) {
        if let Some(name) = flag.get_long()
            && flag.is_global_set()
        {
            self.connection.push(value.map_or(format!("--{name}"), |value| format!("--{name}={value}")));
        }
    }

    /// None where the shell should offer files.
    fn candidates(&self, partial: &str) -> Option<Vec<Candidate>> {
        let (mut candidates, partial) = match (self.awaiting, self.flag(partial)) {
            (Some(flag), _) => (self.values(flag, partial)?, partial),
            // kubectl's scripts put the `--flag=` back themselves.
            (None, Some((flag, Some(value)))) if partial.contains('=') => (self.values(flag, value)?, value),
            _ if partial.starts_with('-') => (self.flags(), partial),
            _ => match self.command.get_positionals().nth(self.positionals) {
                Some(positional) => (self.values(positional, partial)?, partial),
                None if self.command.has_subcommands() => (self.subcommands(), partial),
                None => (self.flags(), partial),
            },
        };
        candidates.retain(|candidate| candidate.word.starts_with(partial));
        Some(candidates)
    }

    fn subcommands(&self) -> Vec<Candidate> {
        let shown = self.command.get_subcommands().filter(|command| !command.is_hide_set());
        shown.map(|command| Candidate::new(command.get_name().into(), command.get_about())).collect()
    }

    fn flags(&self) -> Vec<Candidate> {
        let shown = self.command.get_arguments().filter(|flag| !flag.is_hide_set());
        shown.filter_map(|flag| Some(Candidate::new(format!("--{}", flag.get_long()?), flag.get_help()))).collect()
    }

    fn values(&self, argument: &Arg, partial: &str) -> Option<Vec<Candidate>> {
        if matches!(argument.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath) {
            return None;
        }
        let is_named = |names: &[clap::builder::Str]| names.iter().any(|name| name == "NAME");
        if !argument.is_global_set() && argument.get_value_names().is_some_and(is_named) {
            let names = cluster_names(self.connection.clone()).unwrap_or_default();
            return Some(names.into_iter().map(|name| Candidate::new(name, None)).collect());
        }
        let listed = argument.get_value_delimiter().and_then(|comma| partial.rfind(comma));
        let listed = listed.map_or("", |last| &partial[..=last]);
        let values = argument.get_possible_values().into_iter();
        Some(values.map(|value| Candidate::new(format!("{listed}{}", value.get_name()), value.get_help())).collect())
    }
}

impl Candidate {
    fn new(word: String, help: Option<&clap::builder::StyledStr>) -> Self {
        let help = help.map(ToString::to_string).unwrap_or_default();
        Self { word, help: help.lines().next().unwrap_or_default().to_owned() }
    }
}

fn cluster_names(flags: Vec<String>) -> Option<Vec<String>> {
    let parser = Connection::augment_args(Command::new(COMMAND)).no_binary_name(true).args_override_self(true);
    let connection = Connection::from_arg_matches(&parser.try_get_matches_from(flags).ok()?).ok()?;
    let list = move || {
        tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?.block_on(async {
            let api = connection.open().await.ok()?;
            survey::cluster_ids(&api, &api.namespace).await.ok()
        })
    };
    // On a thread of its own, since a credential helper can block where no timer reaches it.
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(list()));
    let names = receiver.recv_timeout(PATIENCE).ok()??.into_iter().map(|id| id.name);
    // The shell puts a candidate on the command line as it is.
    Some(names.filter(|name| crate::util::words::shell(name) == *name).collect())
}
