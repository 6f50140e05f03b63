//! `kill -9` after a write to either side, and a resume from the other context.

use super::*;
use crate::apply::crashes::{Tripwire, after_each_write};

/// Each side adopts a pod and restarts another.
fn prepared() -> Sides {
    let with_two_racks = |name| with_racks(name, &[("a", 1), ("b", 2)]);
    let sides = Sides::of(with_two_racks("us"), with_two_racks("eu"));
    sides.write(|cluster| {
        new_seeds(cluster);
        racks(cluster)[0]["resources"]["limits"]["memory"] = "16Gi".into();
    });
    sides
}

/// Runs in the context of `eu`, whose journal is written first. False if the run ended first, with fewer writes.
fn kills(Sides { us, eu }: &Sides, write: usize, arguments: &str) -> bool {
    kills_from([("eu", eu), ("us", us)], write, arguments)
}

/// The same in the first of these contexts.
pub(super) fn kills_from([(own, here), (peer, there)]: [(&str, &Bench); 2], write: usize, arguments: &str) -> bool {
    let near = Tripwire::set(&here.user, write);
    let far = near.beside(&there.user);
    let cluster =
        |name, wire: &Tripwire| json!({"name": name, "cluster": {"server": format!("http://127.0.0.1:{}", wire.port)}});
    let context = |name| json!({"name": name, "context": {"cluster": name, "namespace": here.ns.name}});
    let kubeconfig =
        json!({"clusters": [cluster(own, &near), cluster(peer, &far)], "contexts": [context(own), context(peer)]});
    here.user.write_file("wired.yaml", &kubeconfig);
    near.kills(&here.user, &format!("--kubeconfig wired.yaml --context {own} --peer-context {peer} {arguments}"))
}

fn resumes_after(write: usize) -> bool {
    let sides = prepared();
    let killed = kills(&sides, write, BOTH);
    sides.us.go("--resume c --peer-context eu").exits(0);
    sides.assert_settled();
    let history = sides.history();
    assert_eq!(history.steps(), ["restart c-us-a-0", "restart c-eu-a-0"], "killed after write {write}");
    assert_eq!(history.most_down, 1, "killed after write {write}");
    assert_eq!([sides.us.memories(), sides.eu.memories()], [["16Gi", "8Gi", "8Gi"]; 2], "killed after write {write}");
    killed
}

/// Once the first journal has turned back, a resume goes back in both.
fn goes_on_with_an_abort_after(write: usize) -> bool {
    let sides = prepared();
    sides.start(&format!("{BOTH} --max-steps 1")).finish().exits(4);
    let killed = kills(&sides, write, "--abort c");
    let has_turned = sides.eu.ns.find("ConfigMap", JOURNAL).is_none() || journal(&sides.eu)["direction"] == "back";
    sides.us.go(&format!("{} c --peer-context eu", if has_turned { "--resume" } else { "--abort" })).exits(0);
    sides.assert_settled();
    assert_eq!([sides.us.memories(), sides.eu.memories()], [["8Gi"; 3]; 2], "killed after write {write}");
    assert_eq!((sides.history().most_down, sides.eu.stops().len()), (1, 0), "killed after write {write}");
    killed
}

/// The first write is one journal with no other, and the third one Lease with no other.
#[test]
fn a_run_that_is_killed_between_the_two_journals_or_the_two_leases_resumes_from_the_other_context() {
    std::thread::scope(|scope| {
        [1, 3].into_iter().for_each(|write| drop(scope.spawn(move || assert!(resumes_after(write)))))
    });
}

#[test]
fn an_abort_that_is_killed_between_the_two_journals_goes_back_in_both() {
    assert!(goes_on_with_an_abort_after(3));
}

#[test]
#[ignore = "takes minutes; run it with `scripts/test --test live members::kills -- --ignored --test-threads 1`"]
fn resume_from_the_other_context_reaches_the_same_end_from_every_write() {
    after_each_write(30, resumes_after);
}

#[test]
#[ignore = "takes minutes; see above"]
fn an_abort_reaches_the_start_of_both_from_every_write() {
    after_each_write(15, goes_on_with_an_abort_after);
}

/// These control planes bind no claim, so only the objects are created again.
fn grows_after(write: usize, meanwhile: impl Fn(&Sides)) -> bool {
    let Sides { mut us, mut eu } = Sides::new(2, 1);
    (us.user, eu.user) = (us.ns.user(&grow::roles()), eu.ns.user(&grow::roles()));
    let sides = Sides::joined(us, eu);
    sides.write(grow::larger);
    let killed = kills(&sides, write, &format!("{BOTH} --grow-volumes"));
    meanwhile(&sides);
    sides.us.go("--resume c --peer-context eu").exits(0);
    [&sides.us, &sides.eu].into_iter().for_each(|side| grow::assert_has_capacity(side, "200Gi"));
    assert_eq!(sides.history().lines(), [""; 0], "killed after write {write}");
    killed
}

#[test]
fn a_member_that_is_deleted_to_grow_is_told_from_the_other_by_its_journal() {
    assert!(grows_after(10, |sides| {
        wait_until("the ScyllaCluster to go", || sides.us.ns.find("ScyllaCluster", "c").is_none());
        sides.eu.go("--resume c --dry-run").exits(1).says("datacenter us of").says("was not found");
    }));
}

#[test]
#[ignore = "takes minutes; docs/verification.md has the command"]
fn volumes_grow_in_both_from_every_write() {
    after_each_write(25, |write| grows_after(write, |_| ()));
}
