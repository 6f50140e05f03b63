//! Completion, through the real kubectl and the helper in `completions/`.

use std::path::Path;

use crate::common::{PLUGIN, Run};
use crate::support::running;

#[test]
fn kubectl_completes_flags_finding_ids_and_cluster_names() {
    let (ns, _) = running(&[("a", 1)]);
    let helpers = Path::new(env!("CARGO_MANIFEST_DIR")).join("completions");
    let path = std::env::join_paths([&helpers, Path::new(PLUGIN).parent().unwrap()]).unwrap();
    let complete = |line: &str| {
        let mut kubectl = ns.admin.kubectl(["__complete", "scylla"].into_iter().chain(line.split(' ')));
        let output = Run::of(kubectl.env("PATH", &path)).exits(0).stdout;
        output.lines().map(|line| line.split('\t').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(complete("plan --fail"), ["--fail-on", ":4"]);
    assert_eq!(complete("plan --allow quorum-l"), ["quorum-loss", ":4"]);
    assert_eq!(complete("status "), ["c", ":4"]);
    assert_eq!(complete("status -n elsewhere "), [":4"]);
}
