//! `docs/incidents.md` shows what the plugin prints. `UPDATE_DOCS=1` rewrites it to that.

use crate::common::Run;
use crate::support::{plugin, root};

const PROMPT: &str = "```console\n$ kubectl scylla ";

#[test]
fn the_walkthrough_shows_real_output() {
    let path = root().join("docs/incidents.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let mut pieces = page.split(PROMPT);
    let mut fresh = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (command, rest) = piece.split_once('\n').unwrap();
        let (_, prose) = rest.split_once("```\n").unwrap();
        let run = Run::of(plugin(command).current_dir(root().join("testdata/incidents")));
        fresh += &format!("{PROMPT}{command}\n{}{}```\n{prose}", run.stdout, run.stderr);
    }
    assert!(page.matches(PROMPT).count() >= 4);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, fresh).unwrap();
    }
    assert!(page == fresh, "docs/incidents.md is out of date; run this test with UPDATE_DOCS=1");
}
