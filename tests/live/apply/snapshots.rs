//! What `apply` and `status` print, in both formats, so that a change of output shows as a diff.
//!
//! `INSTA_UPDATE=always cargo test --test live snapshots` rewrites `snapshots/`.

use regex::Regex;

use super::*;

const FORMATS: [&str; 2] = ["table", "json"];

const USER: &str = "system:serviceaccount:";
const TIME: &str = "[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}Z";

/// What differs from run to run, and what stands for it.
const REDACTIONS: [(&str, &str); 10] = [
    (r"took [0-9ms ]+ to", "took SOME TIME to"),
    (r"about [0-9ms ]+ left", "about SOME TIME left"),
    (r"system:serviceaccount:[a-z0-9:-]+ on [^ ]+ \(pid [0-9]+\)", "USER on HOST (pid PID)"),
    (TIME, "TIME"),
    (r"test-[0-9]{4}", "NAMESPACE"),
    (r"127\.0\.0\.1:[0-9]+", "127.0.0.1:PORT"),
    (r#"(Revision": "c-dc-[a-z]-)[a-z0-9]+"#, "${1}HASH"),
    // In the table of racks. Hashes differ in length, and so does the column.
    (r"( 6\.2\.2 +)[a-z0-9]+( -> )[a-z0-9]+", "${1}HASH${2}HASH"),
    (r"( 6\.2\.2 +)[a-z0-9]+", "${1}HASH"),
    (r"(REVISION|HASH|pending\))  +", "$1  "),
];

fn replace(text: &str, pattern: &str, replacement: &str) -> String {
    Regex::new(pattern).unwrap().replace_all(text, replacement).into_owned()
}

/// Joins the lines of each paragraph from where it names a user, since the host and pid wrap it differently each time.
fn unwrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines() {
        let words = line.trim_start();
        let may_continue = line.starts_with(' ') && !words.starts_with("Fix:") && !words.starts_with(['"', '}', ']']);
        match lines.last_mut() {
            Some(last) if may_continue && (last.contains(USER) || words.starts_with(USER)) => {
                *last += &format!(" {words}")
            }
            _ => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}

fn assert_snapshot(name: &str, run: &Run, stdout: &str) {
    let mut text = unwrapped(&format!("{stdout}{}[exit {}]", run.stderr, run.code));
    for (pattern, replacement) in REDACTIONS {
        text = replace(&text, pattern, replacement);
    }
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

/// Leaves out what depends on timing: each wait, and the second `deliver` of a rack whose first overtook the write.
fn assert_events(name: &str, format: &str, run: &Run) {
    let mut lines: Vec<String> = Vec::new();
    for line in run.stdout.lines() {
        let line = replace(line, TIME, "TIME");
        let is_wait = line.contains("/c: waiting: ") || line.contains(r#""event":"waiting""#);
        let is_delivery = line.contains("/c: deliver rack ") || line.contains(r#""action":"deliver","cluster""#);
        if is_wait || (is_delivery && lines.contains(&line)) {
            continue;
        }
        if line.contains(r#""event":"plan""#) {
            // As one line, it would make a diff that nobody can read.
            lines.push(format!("{:#}", serde_json::from_str::<Value>(&line).unwrap()));
        } else {
            lines.push(line);
        }
    }
    assert_snapshot(&format!("apply-{name}-{format}"), run, &(lines.join("\n") + "\n"));
}

fn assert_status(name: &str, bench: &Bench) {
    wait_until("the controllers to come to rest", || is_at_rest(&bench.ns));
    for format in FORMATS {
        let run = support::run(&bench.user, &format!("status c --no-probe -o {format}"));
        assert_snapshot(&format!("status-{name}-{format}"), &run, &run.stdout);
    }
}

/// Whether the status of each StatefulSet has caught up with its pods, and the operator's with those.
fn is_at_rest(ns: &Namespace) -> bool {
    let number = |value: &Value| value.as_u64().unwrap_or(0);
    let (sets, pods) = (ns.list("StatefulSet"), ns.list("Pod"));
    let mut awaited = None;
    for set in &sets {
        let (status, replicas) = (&set["status"], number(&set["spec"]["replicas"]));
        let is_updated =
            |pod: &&Value| pod["metadata"]["labels"]["controller-revision-hash"] == status["updateRevision"];
        let updated = pods.iter().filter(is_updated).count() as u64;
        if status["observedGeneration"] != set["metadata"]["generation"]
            || number(&status["readyReplicas"]) != replicas
            || number(&status["updatedReplicas"]) != updated
            || (updated == replicas && status["currentRevision"] != status["updateRevision"])
        {
            return false;
        }
        if updated + number(&set["spec"]["updateStrategy"]["rollingUpdate"]["partition"]) != replicas {
            awaited = awaited.or(Some(text(&set["metadata"]["name"])));
        }
    }
    let cluster = ns.get("ScyllaCluster", "c");
    let progressing =
        items(&cluster["status"]["conditions"]).iter().find(|condition| condition["type"] == "Progressing");
    let message = progressing.map_or("", |condition| text(&condition["message"]));
    let has_reported = match awaited {
        Some(set) => message.starts_with(&format!("Waiting for StatefulSet {set} to roll out.")),
        None => !message.contains("StatefulSet"),
    };
    has_reported && cluster["status"]["observedGeneration"] == cluster["metadata"]["generation"]
}

/// None under a real operator, whose release and messages are not the stand-in's.
fn bench(racks: &[(&str, u32)]) -> Option<Bench> {
    let ns = Namespace::shared();
    if ns.release().is_real {
        skip("the snapshots are of the stand-in operator");
        return None;
    }
    Some(Bench::of(ns, testbed::cluster(racks)))
}

fn assert_change(name: &str, racks: &[(&str, u32)], change: fn(&mut Value)) {
    for format in FORMATS {
        let Some(bench) = bench(racks) else { return };
        assert_events(name, format, &bench.apply(&bench.with(change), &format!("-o {format}")));
    }
}

#[test]
fn a_restart() {
    assert_change("restart", TWO_RACKS, more_memory);
}

#[test]
fn an_adoption() {
    assert_change("adoption", TWO_RACKS, new_seeds);
}

#[test]
fn an_add() {
    assert_change("add", &[("a", 3)], |cluster| racks(cluster)[0]["members"] = 4.into());
}

#[test]
fn a_decommission() {
    assert_change("decommission", &[("a", 4)], |cluster| racks(cluster)[0]["members"] = 3.into());
}

#[test]
fn a_pause_and_an_abort() {
    for format in FORMATS {
        let Some(bench) = bench(TWO_RACKS) else { return };
        assert_events("pause", format, &bench.apply(&bench.with(more_memory), &format!("--max-steps 1 -o {format}")));
        wait_until("the controllers to come to rest", || is_at_rest(&bench.ns));
        if format == "table" {
            assert_status("paused", &bench);
        }
        assert_events("abort", format, &bench.go(&format!("--abort c -o {format}")));
    }
}

#[test]
fn a_settled_and_a_held_cluster() {
    let Some(bench) = bench(TWO_RACKS) else { return };
    assert_status("settled", &bench);
    support::run(&bench.user, "hold c").exits(0);
    assert_status("held", &bench);
}
