//! After a pause, an abort or a `kill -9`, the release and the cluster agree, or the command for that is printed.

use super::*;
use crate::apply::crashes::{Tripwire, after_each_write};

const AGREE: &str = "to make them agree:";

fn bigger() -> Value {
    json!({"memory": "16Gi", "config": "a: 2", "token": "t"})
}

fn paused(helm: &'static str, steps: u32) -> (Release, Run) {
    let release = Release::new(helm, json!({"config": "a: 1"}));
    let run = release.bench.go(&format!("--max-steps {steps} {}", release.upgrade_to(&bigger()))).exits(4);
    (release, run)
}

#[test]
fn a_resume_without_the_helm_command_prints_it() {
    with_helm(Helm3, |helm| {
        let (release, pause) = paused(helm, 1);
        pause.says(&format!("--resume c -n {} -- {helm} upgrade db", release.bench.ns.name));
        release.bench.go(&release.upgrade_to(&bigger())).exits(1).says("has an unfinished apply");
        let resumed = release.bench.go("--resume c").exits(0).says("the cluster and its Helm release db differ");
        assert_eq!(release.history().len(), 1);

        release.follow(&resumed, AGREE).exits(0);
        release.follow(&resumed, AGREE).exits(0);
        release.assert_agrees();
        assert_eq!((release.history().len(), release.bench.stops().len()), (2, 3));
    });
}

#[test]
fn an_abort_puts_back_what_pods_read_and_leaves_the_release_alone() {
    for_each_helm(|helm| {
        let (release, _) = paused(helm, 1);
        release.bench.ns.patch("ConfigMap", "settings", json!({"data": {"theirs": "x"}}));
        let aborted = release.bench.go(&format!("--abort c {}", release.upgrade(""))).exits(0);
        assert_eq!(release.bench.ns.get("ConfigMap", "settings")["data"]["theirs"], "x");
        assert!(!aborted.stdout.contains(AGREE), "{}", aborted.stdout);
        release.assert_agrees();
        assert_eq!((release.settings(), release.bench.ns.find("Secret", AGENT)), ("a: 1".into(), None));
        assert_eq!((release.history().len(), release.bench.memories()), (1, vec!["8Gi".to_owned(); 3]));

        release.directly(&release.upgrade_to(&json!({"config": "a: 3"}))).exits(0);
        assert_eq!(release.settings(), "a: 3");
    });
}

#[test]
fn an_abort_that_keeps_a_node_says_that_the_release_lacks_it() {
    let helm = "helm3";
    if Helm3.is_installed() {
        let release = Release::new(helm, json!({}));
        let upgrade = release.upgrade_to(&json!({"racks": [{"name": "a", "members": 5}]}));
        release.bench.go(&format!("--max-steps 1 {upgrade}")).exits(4);
        let aborted = release.bench.go("--abort c").exits(0).says("keeps its 4 nodes");
        release.upgrade_to(&json!({"racks": [{"name": "a", "members": 4}]}));
        release.follow(&aborted, AGREE).exits(0);
        release.assert_agrees();
        assert_eq!(release.bench.ns.history().steps(), ["add c-dc-a-3"]);
    }
}

#[test]
fn an_abort_notices_that_helm_was_run_by_itself_meanwhile() {
    if Helm3.is_installed() {
        let (release, _) = paused("helm3", 0);
        release.directly(&release.upgrade_to(&bigger())).exits(0);
        let aborted = release.bench.go("--abort c").exits(0);
        release.follow(&aborted, AGREE).exits(0);
        release.assert_agrees();
        assert_eq!((release.settings(), release.bench.memories()), ("a: 2".into(), vec!["16Gi".to_owned(); 3]));
    }
}

#[test]
fn a_resume_with_the_old_values_takes_the_change_back() {
    for_each_helm(|helm| {
        let (release, pause) = paused(helm, 0);
        release.upgrade_to(&json!({"config": "a: 1"}));
        release.follow(&pause, "to go on:").exits(0);
        release.assert_agrees();
        assert_eq!((release.settings(), release.bench.ns.find("Secret", AGENT)), ("a: 1".into(), None));
        assert_eq!((release.bench.stops().len(), release.bench.memories()), (0, vec!["8Gi".to_owned(); 3]));
    });
}

#[test]
fn helm_is_not_run_with_values_that_were_edited_on_the_way() {
    with_helm(Helm4, |helm| {
        let release = Release::new(helm, json!({}));
        let upgrade = release.upgrade_to(&json!({"memory": "16Gi"}));
        let mut run = Background::start(&release.bench.user, &format!("{APPLY} --soak 1s {upgrade}"));
        run.wait_for(": restart c-dc-a-2");
        release.upgrade_to(&json!({"memory": "16Gi", "racks": [{"name": "a", "members": 1}]}));
        run.finish()
            .exits(1)
            .says("Helm was not run, since it would now change spec.datacenter.racks[a].members")
            .says(AGREE);
        assert_eq!((release.history().len(), release.bench.memories().len()), (1, 3));
        release.bench.go("--abort c").exits(1).says("give its command the old values");
        release.bench.apply(&testbed::cluster(&[("a", 4)]), "").exits(1).says("unfinished apply of a Helm command");
    });
}

/// Helm goes through the same wire, so its own writes are among those that the run is killed after.
fn killed_after(helm: &'static str, write: usize, from: u32, memory: &str) -> bool {
    let release = Release::of_any_chart(helm, from);
    let values = edited(&release.values(3, memory, "10.0.0.2"), |values| values["config"] = "a: 2".into());
    let upgrade = release.upgrade_to(&values);
    let killed = Tripwire::set(&release.bench.user, write).kills(&release.bench.user, &upgrade);
    let mut resumed = release.bench.go(&format!("--resume {upgrade}"));
    if let Some((_, remedy)) = resumed.stderr.split_once("remove that revision with `") {
        Run::of(release.bench.user.command("sh").args(["-c", remedy.split('`').next().unwrap()])).exits(0);
        resumed = release.bench.go(&format!("--resume {upgrade}"));
    }
    resumed.exits(0);
    release.assert_agrees();
    assert_eq!(release.history().last().unwrap(), "deployed", "killed after write {write}");
    let history = release.bench.ns.history();
    let stops = if memory == "8Gi" { 0 } else { from as usize + 1 };
    assert_eq!((release.bench.stops().len(), history.most_down), (stops, stops.min(1)), "killed after write {write}");
    assert_eq!(release.bench.memories(), [memory; 3]);
    killed
}

#[test]
fn both_changes_survive_a_kill() {
    for_each_helm(|helm| {
        let (early, late) = if helm == "helm3" { (4, 20) } else { (13, 16) };
        assert!(killed_after(helm, early, 3, "8Gi"));
        assert!(killed_after(helm, late, 4, "16Gi"));
    });
}

#[test]
#[ignore = "a long sweep; docs/verification.md has its command"]
fn an_upgrade_survives_a_kill_after_every_write() {
    with_helm(Helm4, |helm| after_each_write(15, |write| killed_after(helm, write, 3, "8Gi")));
}

#[test]
fn an_abort_after_a_kill_before_the_journal_puts_the_objects_back() {
    if Helm4.is_installed() {
        let release = Release::new("helm4", json!({"config": "a: 1"}));
        // The Lease, the originals, the record, and then the ConfigMap.
        assert!(Tripwire::set(&release.bench.user, 4).kills(&release.bench.user, &release.upgrade_to(&bigger())));
        assert_eq!(release.settings(), "a: 2");
        release.bench.go("--abort c").exits(0);
        release.assert_agrees();
        assert_eq!(release.settings(), "a: 1");
    }
}
