use super::*;

#[test]
fn the_pods_of_every_cluster_move_and_the_hosts_stay_cordoned() {
    let site = Site::new(Namespace::on_own_hosts(), Storage::Network, &["drain"]);
    let hosts = site.ns.hosts();
    let [first, second] = [A, B].map(|pod| site.ns.host_of(pod));
    let spare = if first == "host-0" { "host-3" } else { "host-0" };
    hosts.cordon(spare);
    let other = Site::new(site.ns.plane.namespace(), Storage::Network, &[]);
    assert_eq!(other.ns.host_of(A), first);

    site.run("drain host-9").exits(1).says("there is no host host-9");
    site.run(&format!("drain {first}")).exits(3).says("unschedulable-pod");
    site.run(&format!("drain {spare}")).exits(0).says("no ScyllaDB pod is on this host");
    hosts.uncordon(spare);
    wait_until("the plan to see the host", || site.run(&format!("drain {first} --dry-run")).code == 0);
    other.ns.set_maintenance(C, true);
    site.run(&format!("drain {first} --dry-run")).exits(3).says("gate-shut").says("in maintenance");
    other.ns.set_maintenance(C, false);
    other.ns.wait_rolled_out("c");
    wait_until("the gate to open", || site.run(&format!("drain {first} {second} --dry-run")).code == 0);
    site.assert_nothing_was_written();

    site.run(&format!("drain {first} {second}")).exits(0).says("no ScyllaDB pod is on this host");
    assert!(hosts.is_cordoned(&first) && hosts.is_cordoned(&second));
    assert_eq!(site.stops(), [A, B]);
    for site in [&site, &other] {
        site.assert_settled();
        assert!([A, B, C].iter().all(|pod| ![&first, &second].contains(&&site.ns.host_of(pod))));
        assert_eq!(site.ns.history().boots_of(A), [Boot::WithData]);
        assert_eq!(site.claims_deleted(), NONE);
    }
    assert_eq!(site.ns.history().most_down, 1);
}

#[test]
fn a_local_volume_is_refused_unless_its_host_returns_or_goes() {
    let site = Site::new(Namespace::on_own_hosts(), Storage::Local, &["drain"]);
    let hosts = site.ns.hosts();
    let [first, second] = [A, B].map(|pod| site.ns.host_of(pod));
    site.run(&format!("drain {first}")).exits(3).says("tied-to-host");
    site.run(&format!("drain {first} {second} --will-return")).exits(3).says("would all stay down");
    site.run(&format!("drain {first} --replace-nodes")).exits(1).says("delete persistentvolumeclaims");
    let dry_run = site.run(&format!("drain {first} --will-return --dry-run")).exits(0);
    site.assert_nothing_was_written();

    site.run(&format!("drain {first} --will-return --max-steps 0")).exits(4);
    assert!(hosts.is_cordoned(&first));
    site.abort().exits(0);
    assert!(!hosts.is_cordoned(&first));

    site.run(&format!("drain {first} --will-return")).exits(0).says("stays down");
    assert!(hosts.is_cordoned(&first) && !site.has_journal());
    site.run(&format!("drain {second} --will-return")).exits(3).says("gate-shut");
    assert!(!hosts.is_cordoned(&second));
    // Its pod has left, and its data has not.
    site.run(&format!("drain {first} --dry-run")).exits(3).says("tied-to-host");
    site.run(&format!("drain {first} --will-return --dry-run")).exits(0);

    // A drain that has cordoned nothing leaves another's cordon.
    site.run(&format!("drain {second} --will-return --allow gate-shut --step-timeout 1s")).exits(4);
    site.run(&format!("drain {second} --will-return --dry-run")).exits(3).says("has an unfinished apply");
    hosts.cordon(&second);
    site.abort().exits(0);
    assert!(hosts.is_cordoned(&second));
    hosts.uncordon(&second);
    hosts.uncordon(&first);
    site.assert_settled();
    assert_eq!(site.ns.history().boots_of(A), [Boot::WithData]);

    let user = site.ns.user(&[documented_roles("drain.yaml"), documented_roles("replace.yaml")].concat());
    let drain = unattended(&format!("drain {second} --replace-nodes"));
    wait_until("the gate to open", || support::run(&user, &format!("{drain} --dry-run")).code == 0);
    support::run(&user, &drain).exits(0);
    site.assert_replaced(&[B]);
    assert!(hosts.is_cordoned(&second) && site.ns.host_of(B) != second);
    assert_documented(&site, &dry_run, "drain.md", "drain");
}

#[test]
fn a_pod_that_may_be_streaming_or_cannot_end_is_not_evicted_and_one_that_has_left_its_disk_is_replaced() {
    let site = Site::new(Namespace::on_own_hosts(), Storage::Local, &["drain", "replace"]);
    let (hosts, host) = (site.ns.hosts(), site.ns.host_of(A));
    let reboot = format!("drain {host} --will-return");
    let is_refused = |why: &str| {
        wait_until(why, || site.run(&format!("{reboot} --dry-run")).stdout.contains(why));
        site.run(&reboot).exits(3).says(why);
    };
    site.ns.kubelet.fail_now(A, Failure::NotReady);
    is_refused("c-dc-a-0 is not Ready");
    site.ns.kubelet.heal();
    hosts.kill(&host);
    is_refused("no kubelet would end");
    site.assert_nothing_was_written();

    hosts.revive(&host);
    site.ns.wait_rolled_out("c");
    wait_until("the gate to open", || site.run(&format!("{reboot} --dry-run")).code == 0);
    site.run(&reboot).exits(0);
    site.run(&format!("drain {host} --replace-nodes")).exits(0);
    site.assert_replaced(&[A]);
}

#[test]
fn a_node_that_has_no_pod_just_now_is_not_cordoned_off_its_volume() {
    let cluster = testbed::hosted_cluster(TWO_RACKS, Storage::Local);
    let site = Site::of(Namespace::on_own_hosts(), cluster, &["drain", "restart", "replace"]);
    let host = site.ns.host_of("c-dc-a-1");
    assert_ne!(host, site.ns.host_of(A));
    // Its StatefulSet makes no new one while a lower pod is not Ready.
    site.ns.kubelet.fail_now(A, Failure::NotReady);
    site.ns.wait_ready(A, false);
    site.ns.delete("Pod", "c-dc-a-1");
    wait_until("the pod to go", || site.ns.find("Pod", "c-dc-a-1").is_none());

    site.run(&format!("drain {host} --will-return")).exits(3).says("gate-shut");
    site.run(&format!("drain {host}")).exits(3).says("tied-to-host");
    for command in ["restart c c-dc-a-0", "replace c c-dc-a-0"] {
        site.run(command).exits(3).says("makes none until c-dc-a-0 is Ready");
    }
    site.assert_nothing_was_written();
}
