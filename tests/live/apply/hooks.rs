//! The hook chart under real Helm, and Argo CD's manifests. Each Job runs with its own ServiceAccount and nothing more.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use testbed::{Failure, JobPlayer, Keyspace};

use super::deployers::Deployer::{self, Helm3, Helm4};
use super::events::recorded;
use super::*;
use crate::common::PLUGIN;

const BEFORE: &str = "c-sync-before";
const AFTER: &str = "c-sync-after";
const IMAGE: &str = "kubectl-scylla";
const NO_STEPS: [&str; 0] = [];

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A release of `testdata/hooked`, installed into an empty namespace.
struct Hooked {
    jobs: JobPlayer,
    bench: Bench,
    helm: PathBuf,
}

impl Hooked {
    /// None if that Helm is not there.
    fn install(helm: Deployer, racks: &[(&str, u32)]) -> Option<Self> {
        let helm = helm.helm_program().filter(|_| helm.is_installed())?;
        let ns = Namespace::shared();
        let copy =
            |from: &str, to: &str| Run::of(ns.admin.command("cp").arg("-R").arg(in_project(from)).arg(to)).exits(0);
        copy("testdata/hooked", "chart");
        Run::of(ns.admin.command("mkdir").arg("chart/charts")).exits(0);
        copy("deploy/chart", "chart/charts/kubectl-scylla-hooks");
        let jobs = JobPlayer::start(&ns, IMAGE, PLUGIN);
        let bench = Bench { user: ns.user(&documented_roles("apply.yaml")), cluster: testbed::cluster(racks), ns };
        let release = Self { jobs, bench, helm };
        release.upgrade(&release.bench.cluster, "--install").exits(0);
        release.said(BEFORE, "nothing is held");
        release.said(AFTER, "nothing is held");
        release.bench.ns.wait_rolled_out("c");
        release.bench.ns.mark();
        Some(release)
    }

    fn helm(&self, arguments: &str) -> Command {
        let mut helm = self.bench.ns.admin.command(&self.helm);
        helm.args(arguments.split_whitespace());
        helm
    }

    fn upgrading(&self, cluster: &Value, flags: &str) -> Command {
        self.bench.ns.admin.write_file("values.yaml", &json!({"spec": cluster["spec"]}));
        self.helm(&format!("upgrade db ./chart --values values.yaml {flags}"))
    }

    fn upgrade(&self, cluster: &Value, flags: &str) -> Run {
        Run::of(&mut self.upgrading(cluster, flags))
    }

    fn last_log(&self, job: &str) -> String {
        self.jobs.logs(job).pop().unwrap_or_default()
    }

    #[track_caller]
    fn said(&self, job: &str, words: &str) {
        assert!(self.last_log(job).contains(words), "{job} did not say {words:?}");
    }

    #[track_caller]
    fn wait_for(&self, words: &str) {
        wait_until(&format!("the Job to say {words:?}"), || self.last_log(AFTER).contains(words));
    }

    /// Upgrades, and does something meanwhile.
    fn upgrade_while(&self, cluster: &Value, flags: &str, meanwhile: impl FnOnce()) -> Run {
        let mut helm = self.upgrading(cluster, flags);
        let helm = std::thread::spawn(move || Run::of(&mut helm));
        meanwhile();
        helm.join().unwrap()
    }

    /// The memory limit of each node.
    fn memories(&self) -> Vec<String> {
        self.bench.memories().into_iter().filter(|memory| !memory.is_empty()).collect()
    }

    #[track_caller]
    fn assert_last_event(&self, start: &str) {
        let events = recorded(&self.bench.ns);
        assert!(events.last().is_some_and(|event| event.starts_with(start)), "{events:#?}");
    }
}

/// `--wait` comes between the write and the second hook, so it must end while the racks are held.
fn seeds_memory_and_no_change(helm: Deployer) {
    let Some(release) = Hooked::install(helm, TWO_RACKS) else { return };
    let bench = &release.bench;
    let seeded = bench.with(new_seeds);
    release.upgrade(&seeded, "--wait").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), NO_STEPS);
    assert!(bench.ns.get("StatefulSet", "c-dc-b")["spec"]["template"].to_string().contains("10.0.0.2"));

    let scylla = bench.ns.serve_scylla();
    scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 3)]));
    let larger = edited(&seeded, more_memory);
    release.upgrade(&larger, "--wait --set hooks.probe=true").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-0", "c-dc-b-0"]);
    assert_eq!((release.memories(), bench.ns.history().most_down), (vec!["16Gi".to_owned(); 3], 1));
    assert!(!scylla.requests().is_empty());
    release.assert_last_event("Normal SyncDone: the sync is rolled out");

    // No change needs neither the operator nor every node.
    let revisions = bench.ns.names("ControllerRevision");
    bench.ns.kubelet.fail_now("c-dc-b-0", Failure::NotReady);
    release.upgrade(&larger, "--wait").exits(0);
    release.assert_last_event("Normal SyncDone: the sync changed nothing");
    assert_eq!(bench.partitions(), [(0, 2), (0, 1)]);
    bench.ns.kubelet.heal();
    bench.assert_settled();
    assert_eq!((bench.stops().len(), bench.ns.names("ControllerRevision")), (3, revisions));
}

#[test]
fn helm_3_adopts_for_seeds_steps_for_memory_and_passes_no_change() {
    seeds_memory_and_no_change(Helm3);
}

#[test]
fn helm_4_adopts_for_seeds_steps_for_memory_and_passes_no_change() {
    seeds_memory_and_no_change(Helm4);
}

#[test]
fn a_refused_sync_leaves_a_loud_hold_and_the_next_ends_it() {
    let Some(release) = Hooked::install(Helm3, THREE_RACKS) else { return };
    let (bench, larger) = (&release.bench, release.bench.with(more_memory));
    release.upgrade(&larger, "--set hooks.policy.version=1,hooks.policy.rf=2").exits(1).says("post-upgrade");
    release.said(AFTER, "quorum-loss");
    release.assert_last_event("Warning SyncFailed: the sync has no safe route");
    assert_eq!((release.jobs.logs(AFTER).len(), bench.stops()), (2, vec![]), "a refusal is not tried again");
    bench.assert_held();
    support::run(&bench.user, "status c --no-probe").exits(0).says("HELD").says("for a sync");

    // This one writes nothing new, and must not take the hold for an idle one.
    release.upgrade(&larger, "").exits(0);
    bench.assert_settled();
    assert_eq!((bench.stops().len(), bench.ns.history().most_down), (3, 1));
}

#[test]
fn an_evicted_or_killed_job_goes_on_from_its_journal() {
    let Some(release) = Hooked::install(Helm4, THREE_RACKS) else { return };
    let bench = &release.bench;
    bench.ns.kubelet.fail_pod("c-dc-a-0", Failure::NotReady);
    let killing = || {
        release.wait_for("c-dc-a-0 is not Ready");
        let is_it = |pod: &Value| pod["metadata"]["labels"]["job-name"] == AFTER && pod["status"]["phase"] == "Running";
        let pod = bench.ns.list("Pod").into_iter().find(is_it).unwrap();
        bench.ns.evict(text(&pod["metadata"]["name"])).unwrap();
        release.wait_for("This apply was started by");
        release.wait_for("waiting: c-dc-a-0 is not Ready");
        release.jobs.kill();
        bench.ns.kubelet.heal();
    };
    release.upgrade_while(&bench.with(more_memory), "", killing).exits(0);
    let [_install, evicted, _killed, last] = &release.jobs.logs(AFTER)[..] else { panic!("not three pods") };
    assert!(evicted.contains("paused: interrupted") && last.contains("This apply was started by"));
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-b-0", "c-dc-c-0"]);
    assert_eq!(bench.ns.history().most_down, 1);
}

/// In one rack nothing else keeps the old template from the updated pods.
#[test]
fn a_rollback_stops_the_job_that_helm_gave_up_on_and_goes_back_one_node_at_a_time() {
    let Some(release) = Hooked::install(Helm3, &[("a", 3)]) else { return };
    let bench = &release.bench;
    let flags = "--timeout 15s --set hooks.args={--soak=1h}";
    release.upgrade(&bench.with(more_memory), flags).exits(1).says("post-upgrade");
    release.wait_for("soaking");
    assert_eq!(bench.stops(), ["c-dc-a-2"]);

    bench.ns.kubelet.fail_now("c-dc-a-0", Failure::NotReady);
    let mut rollback = release.helm("rollback db 1");
    let rollback = std::thread::spawn(move || Run::of(&mut rollback));
    release.wait_for("c-dc-a-0 is not Ready");
    wait_until("the next Job", || release.jobs.logs(AFTER).len() == 3);
    assert!(release.jobs.logs(AFTER)[1].contains("paused: interrupted"));
    assert_eq!(bench.partitions(), [(3, 3)]);
    bench.ns.kubelet.heal();
    rollback.join().unwrap().exits(0);
    release.said(AFTER, "restart c-dc-a-2");
    bench.assert_settled();
    assert_eq!(release.memories(), ["8Gi"; 3]);
    assert_eq!(bench.stops(), ["c-dc-a-2", "c-dc-a-2"]);
}

fn goes_back_by_itself(helm: Deployer, flag: &str) {
    let Some(release) = Hooked::install(helm, &[("a", 3)]) else { return };
    let bench = &release.bench;
    let run = release.upgrade(&bench.with(more_memory), &format!("{flag} --set hooks.args={{--max-steps=1}}"));
    run.exits(1).says("has been rolled back");
    bench.assert_settled();
    assert_eq!(release.memories(), ["8Gi"; 3]);
    assert_eq!(bench.stops(), ["c-dc-a-2", "c-dc-a-2"]);
}

#[test]
fn helm_3s_own_rollback_after_a_pause_restarts_only_the_updated_node() {
    goes_back_by_itself(Helm3, "--atomic");
}

#[test]
fn helm_4s_own_rollback_after_a_pause_restarts_only_the_updated_node() {
    goes_back_by_itself(Helm4, "--rollback-on-failure");
}

#[test]
fn a_rack_that_a_sync_adds_waits_behind_the_hold_and_then_joins() {
    let bench = Bench::new(TWO_RACKS);
    support::run(&bench.user, "hook before c").exits(0);
    bench.ns.edit("ScyllaCluster", "c", |cluster| {
        let rack = edited(&racks(cluster)[1], |rack| rack["name"] = "c".into());
        racks(cluster).push(rack);
    });
    wait_until("the new rack's Service", || bench.ns.find("Service", "c-dc-c-0").is_some());
    // As for a sync that is tried again.
    support::run(&bench.user, "hook before c").exits(0);
    support::run(&bench.user, "hook after c -- --no-probe").exits(0);
    bench.assert_settled();
    assert_eq!(bench.ns.history().steps(), ["add c-dc-c-0"]);
}

#[test]
fn a_revert_of_members_that_a_paused_run_had_written_back_decommissions_nothing() {
    let Some(release) = Hooked::install(Helm4, &[("a", 3), ("b", 1)]) else { return };
    let bench = &release.bench;
    let smaller = bench.with(|cluster| racks(cluster)[0]["members"] = 2.into());
    release.upgrade(&smaller, "--set hooks.args={--max-steps=0}").exits(1);
    release.assert_last_event("Warning ApplyPaused: --max-steps is reached; the next step is: decommission c-dc-a-2");

    release.upgrade(&bench.cluster, "--force-conflicts").exits(0);
    release.said(BEFORE, "members is undone, unless this one writes it again");
    bench.assert_settled();
    assert_eq!(bench.ns.history().steps(), NO_STEPS);

    release.upgrade(&smaller, "").exits(0);
    bench.assert_settled();
    assert_eq!(bench.ns.history().steps(), ["decommission c-dc-a-2"]);
    // The fields that the Job wrote are Helm's again.
    release.upgrade(&bench.with(more_memory), "--no-hooks").exits(0);
}

#[test]
fn a_sync_brings_the_cure_of_a_node_that_is_down_and_then_an_upgrade() {
    let Some(release) = Hooked::install(Helm4, THREE_RACKS) else { return };
    let (bench, larger) = (&release.bench, release.bench.with(more_memory));
    bench.ns.kubelet.fail_now("c-dc-b-0", Failure::OomKilled);
    release.upgrade(&larger, "--wait").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-b-0", "c-dc-a-0", "c-dc-c-0"]);

    if bench.ns.release().is_real {
        return skip("the upgrade hooks of a real operator need a real ScyllaDB");
    }
    bench.ns.mark();
    release.upgrade(&edited(&larger, |cluster| cluster["spec"]["version"] = "2025.1.0".into()), "--wait").exits(0);
    bench.assert_settled();
    assert_eq!((bench.stops().len(), bench.ns.history().most_down), (3, 1));
    assert!(recorded(&bench.ns).contains(&"Normal ApplyStep: upgrade".to_owned()));
}

#[test]
fn the_hooks_have_nothing_to_do_when_the_plugin_has_made_helms_change() {
    let Some(release) = Hooked::install(Helm4, THREE_RACKS) else { return };
    let bench = &release.bench;
    let helm = release.upgrading(&bench.with(new_seeds), "");
    let mut apply = support::plugin(&bench.ns.admin, &format!("{APPLY} --"));
    Run::of(apply.arg(helm.get_program()).args(helm.get_args())).exits(0);
    release.said(AFTER, "the sync changed nothing");
    bench.assert_settled();
    assert_eq!(bench.stops(), NO_STEPS);
}

#[test]
fn what_a_person_has_begun_is_left_to_them() {
    let bench = Bench::new(THREE_RACKS);
    let hook = |arguments: &str| support::run(&bench.user, &format!("hook {arguments}"));
    hook("after typo").exits(3).says("there is no ScyllaCluster");
    hook("after c -- --sook 1m").exits(1).says("--sook");

    bench.user.write_file("policy.yaml", &json!({"version": 1, "rff": 3}));
    hook("after c -- --policy policy.yaml").exits(1).says("rff");

    // A `hold` that finds a sync's in place must outlast it.
    hook("before c").exits(0);
    support::run(&bench.user, "hold c").exits(0);
    hook("after c").exits(0).says("waits behind the hold of");
    bench.assert_held();

    // So must one behind which its owner has paused.
    bench.ns.edit("ScyllaCluster", "c", more_memory);
    bench.go("c --max-steps 0").exits(4);
    hook("after c").exits(0).says("waits behind the hold of");
    hook("before c").exits(0);
    hook("after c").exits(0).says("waits behind the hold of");
    bench.assert_held();

    bench.apply(&bench.with(more_memory), "--max-steps 0").exits(4);
    hook("before c").exits(3).says("has an unfinished apply");
    hook("after c").exits(3).says("has an unfinished apply");
    assert!(bench.ns.find("ConfigMap", "c-kubectl-scylla").is_some() && bench.stops().is_empty());
}

#[test]
fn a_scale_down_that_waits_behind_the_hold_is_judged_on_the_nodes() {
    let bench = Bench::new(&[("a", 3), ("b", 1)]);
    support::run(&bench.user, "hook before c").exits(0);
    let after = |flags: &str| support::run(&bench.user, &format!("hook after c -- --no-probe {flags}"));
    bench.ns.edit("ScyllaCluster", "c", |cluster| racks(cluster)[1]["members"] = Value::Null);
    after("").exits(3).says("error: rack-emptied");
    bench.ns.edit("ScyllaCluster", "c", |cluster| {
        (racks(cluster)[0]["members"], racks(cluster)[1]["members"]) = (1.into(), 1.into())
    });
    after("--dry-run").says("warning: below-replication-factor").exits(1).says("the racks are still held");

    // A pause leaves racks that have their new template, which the operator takes to be rolled out. A second try of the
    // sync writes `members` again, and that must wait as it did the first time.
    let sync = |cluster: &mut Value| {
        racks(cluster)[0]["members"] = 2.into();
        more_memory(cluster);
    };
    bench.ns.edit("ScyllaCluster", "c", sync);
    after("--max-steps 0").exits(4);
    support::run(&bench.user, "hook before c").exits(0).says("members is undone");
    assert_eq!(bench.partitions(), [(99_999, 3), (99_999, 1)]);
    bench.ns.edit("ScyllaCluster", "c", sync);
    after("--max-steps 0").exits(4);
    assert_eq!(bench.ns.history().steps(), NO_STEPS);

    after("").exits(0).says("decommission c-dc-a-2");
    bench.assert_settled();
    assert_eq!(bench.ns.history().most_down, 1);
}

#[test]
fn no_sync_begins_while_a_node_is_leaving_and_a_pause_then_can_be_resumed() {
    let bench = Bench::new(&[("a", 3), ("b", 1)]);
    bench.ns.sidecar.hold_decommissions(true);
    bench.ns.edit("ScyllaCluster", "c", |cluster| racks(cluster)[0]["members"] = 2.into());
    wait_until("the decommission to begin", || {
        bench.ns.get("Service", "c-dc-a-2")["metadata"]["labels"]["scylla/decommissioned"] == "false"
    });
    support::run(&bench.user, "hook before c").exits(3).says("c-dc-a-2 is leaving");
    assert_eq!(bench.partitions(), [(0, 3), (0, 1)]);

    // A pause holds the other rack, and behind that the operator never removes the node.
    bench.go("c --step-timeout 1s").exits(4);
    bench.ns.sidecar.hold_decommissions(false);
    support::run(&bench.user, "hook before c").exits(3).says("finish that with `kubectl scylla apply --safe --resume");
    bench.go("--resume c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.ns.history().steps(), ["decommission c-dc-a-2"]);
}

/// Argo CD deletes and applies the hooks of a phase wave by wave, and waits for its Jobs. Here kubectl does.
#[test]
fn argo_cds_manifests_step_through_a_sync_and_through_one_that_failed_between_them() {
    let ns = Namespace::shared();
    ns.serve_scylla();
    let jobs = JobPlayer::start(&ns, IMAGE, PLUGIN);
    let manifests = std::fs::read_to_string(in_project("deploy/argocd/hooks.yaml")).unwrap();
    let manifests = manifests.replace("CLUSTER", "c").replace("IMAGE", IMAGE);
    let mut hooks: Vec<_> = serde_yaml::Deserializer::from_str(&manifests).flat_map(Value::deserialize).collect();
    let annotation =
        |hook: &Value, key: &str| hook["metadata"]["annotations"][format!("argocd.argoproj.io/{key}")].clone();
    hooks.sort_by_key(|hook| text(&annotation(hook, "sync-wave")).parse::<i32>().unwrap());
    let phase = |ns: &Namespace, phase: &str, job: &str| {
        let of_phase: Vec<_> = hooks.iter().filter(|hook| annotation(hook, "hook") == phase).collect();
        let list = json!({"apiVersion": "v1", "kind": "List", "items": of_phase});
        support::kubectl(&ns.admin, "delete --ignore-not-found", &list);
        support::kubectl(&ns.admin, "apply", &list);
        wait_until(job, || ns.get("Job", job)["status"]["succeeded"] == 1);
    };

    let cluster = testbed::cluster(THREE_RACKS);
    Deployer::ArgoClientSide.sync(&ns, &cluster);
    ns.wait_rolled_out("c");
    ns.mark();
    let bench = Bench { user: ns.user(&[]), cluster, ns };
    phase(&bench.ns, "PreSync", BEFORE);
    Deployer::ArgoClientSide.sync(&bench.ns, &bench.with(new_seeds));
    bench.assert_held();

    phase(&bench.ns, "PreSync", BEFORE);
    phase(&bench.ns, "PostSync", AFTER);
    bench.assert_settled();
    assert!(jobs.logs(AFTER)[0].contains("adopt c-dc-c-0"));
    assert_eq!(bench.stops(), NO_STEPS);
}
