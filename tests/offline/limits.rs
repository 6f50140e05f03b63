//! Input beyond each limit of docs/input.md is refused with little memory.

use serde_json::json;

use crate::common::Run;
use crate::project::{Project, cluster};
use crate::support::{edited, rack};

#[test]
fn each_limit_is_refused_in_half_a_gigabyte() {
    let double = |level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    let long_name = edited(&cluster("a/x", 10_000), |cluster| rack(cluster, 0)["name"] = json!("a".repeat(200_000)));
    let project = Project::changing(&[cluster("a/x", 3)], &[]);
    for (text, cause) in [
        (" ".repeat(65 << 20), "limit of 64 MiB"),
        ("[".repeat(100_000), "limit of 100 levels"),
        (format!("a0: &a0 x\n{}", (1..60).map(double).collect::<String>()), "aliases expand beyond"),
        (format!("[{}1]", "1,".repeat(4_100_000)), "limit of 4000000 values"),
        (format!("[{}1]", r#"{"a":1},"#.repeat(500_000)), "limit of 4000000 values"),
        // Block mappings have no punctuation of their own, so these are counted as they are read.
        (
            format!("- a:\n{}", (1..30).map(|depth| " ".repeat(depth + 2) + "a:\n").collect::<String>()).repeat(15_000),
            "limit of 4000000 values",
        ),
        (format!("- \"{}\"#note\n", "x".repeat(100)).repeat(3_000), "put one before each `#`"),
        (cluster("a/x", 1 << 30).to_string(), "the limits are 10000 and 200"),
        (long_name.to_string(), "limit of 253 bytes"),
    ] {
        project.write("new.yaml", &text);
        let capped = "ulimit -v 524288 && exec kubectl-scylla plan -f new.yaml --current old.yaml";
        Run::of(project.command("bash").args(["-c", capped])).exits(1).says(cause);
    }
}
