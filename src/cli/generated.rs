//! The files that are made from the code, and the test that keeps them current. `scripts/generate` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use clap::{Command, CommandFactory};

use super::Cli;
use super::completion::{CompletionTarget, script};
use crate::model::finding::FindingKind;
use crate::report::reference::{self, FieldEntry};

/// These hold nothing else, so a page for a command that is gone does not linger.
const FOLDERS: [&str; 2] = ["completions", "man"];

#[test]
fn generated_files_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = files();
    let listed = FOLDERS.into_iter().flat_map(|folder| {
        let entries = fs::read_dir(root.join(folder)).into_iter().flatten();
        entries.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    });
    let names: Vec<_> = listed.filter(|name| !files.contains_key(name)).chain(files.keys().cloned()).collect();
    let is_stale = |name: &&String| fs::read(root.join(name)).ok().as_ref() != files.get(*name);
    if std::env::var_os("REGENERATE").is_some() {
        FOLDERS.iter().for_each(|folder| fs::create_dir_all(root.join(folder)).unwrap());
        for name in names.iter().filter(is_stale) {
            files
                .get(name)
                .map_or_else(|| fs::remove_file(root.join(name)), |text| fs::write(root.join(name), text))
                .unwrap();
        }
    }
    let stale: Vec<_> = names.iter().filter(is_stale).collect();
    assert!(stale.is_empty(), "run scripts/generate, to bring these up to date: {stale:?}");
}

fn files() -> BTreeMap<String, Vec<u8>> {
    let files = [
        ("completions/kubectl_complete-scylla", script(CompletionTarget::Kubectl)),
        ("completions/kubectl-scylla.bash", script(CompletionTarget::Bash)),
        ("completions/_kubectl-scylla", script(CompletionTarget::Zsh)),
        ("completions/kubectl-scylla.fish", script(CompletionTarget::Fish)),
        ("completions/kubectl-scylla.ps1", script(CompletionTarget::Powershell)),
        ("docs/assumptions.md", assumptions_page().into()),
        ("docs/fields.md", fields_page().into()),
        ("docs/findings.md", findings_page().into()),
    ];
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let commands = root.get_subcommands().filter(|command| !command.is_hide_set()).chain([&root]);
    files.map(|(name, text)| (name.to_owned(), text)).into_iter().chain(commands.map(man_page)).collect()
}

fn man_page(command: &Command) -> (String, Vec<u8>) {
    let about = |command: Command| clap_mangen::Man::new(command).source(env!("CARGO_PKG_NAME"));
    // A flag that the short help leaves out would have no description.
    let page = about(command.clone().mut_args(|flag| flag.hide_short_help(false)));
    let brief = about(command.clone().mut_args(|flag| if flag.is_global_set() { flag.hide(true) } else { flag }));
    let mut text = Vec::new();
    page.render(&mut text).unwrap();
    let mut synopsis = Vec::new();
    brief.render(&mut synopsis).unwrap();
    let [text, brief] = [text, synopsis].map(|bytes| String::from_utf8(bytes).unwrap());
    let head = |text: &str| text.find(".SH DESCRIPTION").unwrap();
    let text = format!("{}{}", &brief[..head(&brief)], &text[head(&text)..]);
    let text = text
        .replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n.nf\n")
        .replace(".SH EXTRA\nExit status:\n", ".SH \"EXIT STATUS\"\n.nf\n");
    let see_also = if command.has_subcommands() {
        ""
    } else {
        ".fi\n.SH \"SEE ALSO\"\nkubectl\\-scylla(1), for the exit statuses\n"
    };
    (format!("man/{}", page.get_filename()), (text + see_also).into())
}

fn fields_page() -> String {
    let row = |entry: FieldEntry| {
        // An object with no rule of its own is described by the rows of its fields.
        if entry.field.rule.is_none() && !entry.field.shape.fields().is_empty() {
            return None;
        }
        let rule = entry.rule?;
        let why = entry.field.rule.map_or("", |rule| rule.why);
        let since = entry.since().unwrap_or_default();
        let default = entry.default().unwrap_or_default();
        let class = reference::usual_class(rule.need);
        Some(format!("| `{}` | {} | {since} | {default} | {class} | {why} |\n", entry.path, entry.type_name()))
    };
    let rows: String = reference::fields().into_iter().filter_map(row).collect();
    format!(
        "<!-- Made from src/operator/fields.rs by scripts/generate. -->
# Fields

What a change to each field of a ScyllaCluster usually needs. `kubectl scylla explain FIELD` prints one entry.
A plan can differ, since it compares the pod templates that one operator release builds before and after:
a default that is spelled out has `no-effect`, for example.

A row without a reason follows the field that it is in. \"Since\" is the first operator release with the field.

| Field | Type | Since | Default | Usual class | Why |
|---|---|---|---|---|---|
{rows}"
    )
}

fn assumptions_page() -> String {
    let row = |(id, meaning): &(&str, &str)| format!("| `{id}` | {meaning} |\n");
    let rows: String = crate::model::assumption::AssumptionId::MEANINGS.iter().map(row).collect();
    format!(
        "<!-- Made from src/model/assumption.rs by scripts/generate. -->
# Assumptions

What a plan takes for granted, where nobody said it and nothing showed it. In the JSON of `plan` and `status`,
`assumptionIds` has the id of each message in `assumptions`, in the same order. The ids stay; the words may change.

| Id | What is taken for granted |
|---|---|
{rows}"
    )
}

fn findings_page() -> String {
    let section = |kind: FindingKind| {
        format!("\n## {kind}\n\nUsual severity: `{}`. {}\n\n**Fix:** {}\n", kind.severity, kind.meaning, kind.advice)
    };
    let sections: String = reference::findings().into_iter().map(section).collect();
    format!(
        "<!-- Made from src/checks by scripts/generate. -->
# Findings

An `error` is an outage, data loss, or a change that will not land. A `warning` is probably not what was meant.
What was there before, and neither worsens with the change nor stands in its way, is only `info`.

`kubectl scylla explain ID` prints one entry. `--allow ID`, or the [policy file](ci.md#the-policy-file), excuses a finding,
which is still shown.
{sections}"
    )
}
