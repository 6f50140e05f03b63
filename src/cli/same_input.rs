//! The arguments of this `plan` that `apply` takes too, for the command that the plan advises.

use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::manifest::helm::HelmCommand;
use crate::manifest::is_a_pipe;
use crate::util::words;

/// A report may be posted anywhere, so words stand in for what may hold a secret.
const HIDDEN_VALUES: [(&str, &str); 3] = [("token", "TOKEN"), ("render", "COMMAND"), ("server", "URL")];

/// The command line as it was parsed.
pub struct Typed {
    pub cli: Command,
    pub matches: ArgMatches,
}

impl Typed {
    /// Flags of the connection and the database are all kept: without one, the command might reach another cluster.
    pub fn for_apply(&self, helm: Option<&HelmCommand>) -> String {
        let Self { cli, matches } = self;
        let (Some(given), Some(apply)) = (matches.subcommand_matches("plan"), cli.find_subcommand("apply")) else {
            return String::new();
        };
        let is_kept = |argument: &&Arg| {
            let id = argument.get_id().as_str();
            !["output", "helm", "verbosity"].contains(&id)
                && given.ids().any(|given| given == id)
                && given.value_source(id) == Some(ValueSource::CommandLine)
        };
        let own = apply.get_arguments().filter(|argument| !argument.is_global_set());
        let mut words = Vec::new();
        for argument in own.chain(cli.get_arguments()).filter(is_kept) {
            let id = argument.get_id().as_str();
            let flag = match argument.get_short() {
                Some(short) => format!("-{short}"),
                None => format!("--{}", argument.get_long().unwrap_or(id)),
            };
            let joint = if argument.is_require_equals_set() { "=" } else { " " };
            for value in given.get_raw(id).into_iter().flatten().map(|value| value.to_string_lossy()) {
                let value = HIDDEN_VALUES.iter().find(|(hidden, _)| *hidden == id).map_or(&*value, |(_, word)| word);
                let value =
                    if id == "filename" && (value == "-" || is_a_pipe(Path::new(value))) { "FILE" } else { value };
                words.push(match argument.get_action().takes_values() {
                    true => format!("{flag}{joint}{}", words::shell(value)),
                    false => flag.clone(),
                });
            }
        }
        words.extend(helm.map(|helm| format!("-- {}", helm.shown(&Default::default()))));
        words.join(" ")
    }
}
