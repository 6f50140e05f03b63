//! `kill -9` after each write of each operation. The sweeps are long, and so left to `--ignored`.

use super::config::{APPLY_CONFIG, NEW, OLD, assert_settings, tuned};
use super::*;
use crate::apply::crashes::Tripwire;

/// False if the run had no such write.
fn killed(site: &Site, write: usize, command: &str) -> bool {
    Tripwire::set(&site.user, write).kills_command(&site.user, &unattended(command), "")
}

/// One after the other, since some take a control plane each.
fn after_each_write(at_least: usize, attempt: impl Fn(usize) -> bool) {
    let writes = (1..).take_while(|&write| attempt(write)).count();
    assert!(writes >= at_least, "only {writes} writes");
}

#[test]
fn a_replace_that_is_killed_with_its_labels_set_is_taken_back_by_an_abort() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace"]);
    // The journal, the Lease, the labels.
    assert!(killed(&site, 3, "replace c c-dc-a-0 --allow healthy-node") && site.has_replace_labels(A));
    site.abort().exits(0);
    assert!(!site.has_replace_labels(A));
    assert_eq!((site.claims_deleted().len(), site.stops().len()), (0, 0));
}

#[test]
#[ignore = "a sweep"]
fn a_restart_resumes_from_every_write() {
    after_each_write(6, |write| {
        let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["restart"]);
        let killed = killed(&site, write, "restart c");
        site.resume().exits(0);
        site.assert_settled();
        assert_eq!(
            (site.stops(), site.ns.history().most_down),
            (vec![A.into(), B.into(), C.into()], 1),
            "write {write}"
        );
        killed
    });
}

#[test]
#[ignore = "a sweep"]
fn a_replace_resumes_from_every_write() {
    after_each_write(6, |write| {
        let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace"]);
        let killed = killed(&site, write, "replace c c-dc-a-0 --allow healthy-node");
        site.resume().exits(0);
        site.assert_replaced(&[A]);
        killed
    });
}

#[test]
#[ignore = "a sweep"]
fn a_replace_is_aborted_from_every_write_and_never_leaves_a_new_member() {
    after_each_write(5, |write| {
        let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace"]);
        let killed = killed(&site, write, "replace c c-dc-a-0 --allow healthy-node") && site.has_journal();
        if killed {
            site.abort().exits(0);
        }
        if site.claims_deleted().is_empty() {
            assert!(!site.has_replace_labels(A) && site.stops().is_empty(), "write {write}");
        } else if site.stops().is_empty() {
            site.ns.evict(A).unwrap();
        }
        if killed && !site.claims_deleted().is_empty() {
            wait_until("the replace to end", || !site.has_replace_labels(A));
            site.assert_replaced(&[A]);
        }
        killed
    });
}

#[test]
#[ignore = "a sweep"]
fn a_drain_resumes_from_every_write() {
    after_each_write(9, |write| {
        let mut cluster = testbed::hosted_cluster(THREE_RACKS, Storage::Local);
        racks(&mut cluster)[0]["storage"]["storageClassName"] = Storage::Network.class().into();
        let site = Site::of(Namespace::on_own_hosts(), cluster, &["drain", "replace"]);
        let hosts = [A, B].map(|pod| site.ns.host_of(pod));
        let killed = killed(&site, write, &format!("drain {} --replace-nodes", hosts.join(" ")));
        site.resume().exits(0);
        site.assert_replaced(&[B]);
        assert_eq!(site.stops(), [A, B], "write {write}");
        assert!(hosts.iter().all(|host| site.ns.hosts().is_cordoned(host)), "write {write}");
        killed
    });
}

#[test]
#[ignore = "a sweep"]
fn new_settings_resume_and_abort_from_every_write() {
    after_each_write(6, |write| {
        let site = tuned();
        let was_killed = killed(&site, write, APPLY_CONFIG);
        site.resume().exits(0);
        site.assert_settled();
        assert_settings(&site, NEW);
        assert_eq!(site.stops(), [A, B], "write {write}");

        let site = tuned();
        if killed(&site, write, APPLY_CONFIG) && site.has_journal() {
            let restarted = site.stops();
            site.abort().exits(0);
            site.assert_settled();
            assert_settings(&site, OLD);
            assert_eq!(site.stops(), [restarted.clone(), restarted].concat(), "write {write}");
        }
        was_killed
    });
}

#[test]
#[ignore = "a sweep"]
fn a_move_to_a_new_pool_resumes_from_every_write() {
    after_each_write(14, |write| {
        let site = new_pool::moving(Namespace::on_own_hosts(), 2);
        let killed = killed(&site, write, new_pool::MOVE);
        site.resume().exits(0);
        site.assert_replaced(&["c-dc-a-1", A]);
        assert_eq!(site.stops(), ["c-dc-a-1", A], "write {write}");
        killed
    });
}

#[test]
fn a_move_that_is_killed_with_a_claim_deleted_goes_on_with_that_replace() {
    let site = new_pool::moving(Namespace::on_own_hosts(), 2);
    let deletion = Tripwire::at(&site.user, "DELETE /api/v1/");
    assert!(deletion.kills_command(&site.user, &unattended(new_pool::MOVE), ""));
    let resumed = site.run("apply --safe --resume c -o json").exits(0);
    assert_eq!(announced(&resumed), ["replace c-dc-a-1", "replace c-dc-a-0"]);
    site.assert_replaced(&["c-dc-a-1", A]);
}
