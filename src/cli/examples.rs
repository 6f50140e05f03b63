//! Holds each command that the manual and `--help` show to the command line.

use std::path::Path;

use clap::{CommandFactory, Parser};

use super::Cli;

/// The arguments of each `kubectl scylla` that starts a line or a condition, up to a comment, a pipe, a redirection or an optional part.
fn commands(text: &str) -> Vec<Vec<String>> {
    let command = regex::Regex::new(r"(?m)^\s*(?:\$ |until |- )?kubectl scylla ([^#|;>\[\n]*)").unwrap();
    let word = regex::Regex::new(r#"(?:'[^']*'|"[^"]*"|\S)+"#).unwrap();
    let words = |line: &str| word.find_iter(line).map(|word| word.as_str().replace(['\'', '"'], "")).collect();
    command.captures_iter(&text.replace("\\\n", " ")).map(|found| words(&found[1])).collect()
}

#[test]
fn every_example_is_a_command_that_there_is() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = walkdir::WalkDir::new(root.join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let pages = files.filter(|path| path.is_file()).chain([root.join("README.md")]);
    let mut texts: Vec<_> = pages.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    texts.extend(Cli::command().get_subcommands().filter_map(|command| Some(command.get_after_help()?.to_string())));
    let examples: Vec<_> = texts.iter().flat_map(|text| commands(text)).collect();
    let fault = |words: &Vec<String>| {
        let error = Cli::try_parse_from(["kubectl-scylla".to_owned()].iter().chain(words)).err()?;
        // A chart's file is looked for as the flag is parsed.
        (error.use_stderr() && !error.to_string().contains("is no chart folder"))
            .then(|| format!("{}: {error}", words.join(" ")))
    };
    assert_eq!(Vec::from_iter(examples.iter().filter_map(fault)), [""; 0]);
    assert!(examples.len() > 80, "{}", examples.len());
}
