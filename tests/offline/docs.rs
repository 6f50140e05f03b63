//! The docs show what the plugin prints. `scripts/generate` rewrites them to that.

use crate::common::Run;
use crate::support::{plugin, root};

/// Runs each `console` block of a page in `folder`.
fn shows_real_output(page: &str, prompt: &str, folder: &str) {
    let (path, prompt) = (root().join(page), format!("```console\n$ {prompt} "));
    let text = std::fs::read_to_string(&path).unwrap();
    let mut pieces = text.split(&prompt);
    let mut fresh = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (command, rest) = piece.split_once('\n').unwrap();
        let (_, prose) = rest.split_once("```\n").unwrap();
        let run = Run::of(plugin(command).current_dir(root().join(folder)));
        fresh += &format!("{prompt}{command}\n{}{}```\n{prose}", run.stdout, run.stderr);
    }
    assert!(text.contains(&prompt));
    if std::env::var_os("REGENERATE").is_some() {
        return std::fs::write(path, fresh).unwrap();
    }
    assert!(text == fresh, "{page} is out of date; run scripts/generate");
}

#[test]
fn generated_files_are_current() {
    shows_real_output("README.md", "kubectl scylla", "");
    shows_real_output("docs/plan.md", "kubectl scylla", "");
    shows_real_output("docs/incidents.md", "kubectl scylla", "testdata/incidents");
    shows_real_output("docs/scheduling.md", "kubectl scylla", "testdata/cases");
}
