//! What `status` says of hosts and claims, and what it waits for.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};
use testbed::{Boot, ControlPlane, Failure, Json, Namespace, Storage, User, hosted_cluster, wait_until};

use crate::common::{Run, items, text};
use crate::support::{assert_documented, documented_roles, edited, plan, plugin, run, running};

const RACKS: [(&str, u32); 3] = [("a", 1), ("b", 1), ("c", 1)];

fn status(user: &User) -> Value {
    let run = run(user, "status c --no-probe -o json").exits(0);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["clusters"][0].take()
}

#[test]
fn status_heeds_the_hosts() {
    let ns = Namespace::on_own_hosts();
    ns.roll_out(&hosted_cluster(&RACKS, Storage::Local));
    let (reader, host) = (ns.user(&documented_roles("read-only.yaml")), ns.host_of("c-dc-b-0"));
    let node =
        json!({"pod": "c-dc-b-0", "rack": "b", "up": true, "rollout": "updated", "host": host, "hostTrouble": null});
    assert_eq!(status(&reader)["nodes"][1], node);
    run(&reader, "status c --no-probe").says("Restart: yes, any one node").says(&format!("c-dc-b-0 yes {host} "));

    ns.hosts().cordon(&host);
    wait_until("the cordon to show", || status(&reader)["nodes"][1]["hostTrouble"] == "cordoned");
    let shown = run(&reader, "status c --no-probe").stdout;
    let racks = status(&reader)["racks"].take();
    for answer in ["restartBlockedBy", "drainBlockedBy"] {
        assert!(text(&racks[1][answer]).ends_with(&format!("tied to the host {host}, which is cordoned")), "{racks:#}");
        assert!(racks[0][answer].is_null(), "{racks:#}");
    }
    let blind = status(&ns.user(&documented_roles("read-only.yaml")[..1]));
    assert!(
        blind["racks"][1]["restartBlockedBy"].is_null() && blind["assumptions"].to_string().contains("read nodes"),
        "{blind:#}"
    );

    ns.hosts().delete(&host);
    wait_until("the lost host to show", || !items(&status(&reader)["findings"]).is_empty());
    let remedy = status(&reader)["findings"][0]["remedy"].take();
    assert!(text(&remedy).contains(&format!("`kubectl scylla replace c c-dc-b-0 -n {}`", ns.name)), "{remedy}");
    run(&reader, "status c --no-probe").says("Fix: A new pod c-dc-b-0 cannot be scheduled");
    assert_documented(&ns, &shown, "status.md", "status");
}

#[test]
fn the_rescue_of_a_deleted_claim_keeps_the_data() {
    let ns = Namespace::on_own_hosts();
    let cluster = hosted_cluster(&RACKS, Storage::Local);
    ns.roll_out(&cluster);
    let (pod, claim) = ("c-dc-a-0", "data-c-dc-a-0");
    let doomed = ns.get("PersistentVolumeClaim", claim);
    ns.delete("PersistentVolumeClaim", claim);
    wait_until("the claim to show", || status(&ns.admin)["findings"][0]["id"] == "claim-terminating");
    let remedy = status(&ns.admin)["findings"][0]["remedy"].take();
    assert_eq!(plan(&ns.admin, &cluster, "--no-probe").finding("claim-terminating")["remedy"], remedy);

    let commands: Vec<_> = text(&remedy).split('`').filter_map(|part| part.strip_prefix("kubectl ")).collect();
    let follow =
        |command: &str| Run::of(&mut ns.admin.kubectl(command.split(' ').map(|word| word.trim_matches('\'')))).exits(0);
    let hosts = ["host-0", "host-3"];
    follow(commands[0]);
    hosts.iter().for_each(|host| ns.hosts().cordon(host));
    wait_until("the eviction", || ns.evict(pod).is_ok());
    let new_claim = || ns.find("PersistentVolumeClaim", claim).filter(|new| new.uid() != doomed.uid());
    wait_until("the new claim", || new_claim().is_some());
    follow(commands[1]);
    wait_until("the new claim to be bound", || new_claim().is_some_and(|new| new["status"]["phase"] == "Bound"));
    hosts.iter().for_each(|host| ns.hosts().uncordon(host));
    ns.wait_ready(pod, true);
    assert_eq!(ns.history().boots_of(pod), [Boot::WithData]);
}

#[test]
fn the_pods_of_other_namespaces_are_read_only_where_they_matter_and_may_be_denied() {
    let ns = Namespace::on_shared_hosts();
    let cluster = hosted_cluster(&RACKS, Storage::Network);
    ns.roll_out(&cluster);
    let roles = documented_roles("read-only.yaml");
    let user = ns.user(&roles[..roles.len() - 1]);
    let restarted = plan(
        &user,
        &edited(&cluster, |cluster| cluster["spec"]["forceRedeploymentReason"] = "again".into()),
        "--no-probe",
    );
    assert!(
        restarted.alarms().is_empty() && !restarted.assumes("Not allowed to read"),
        "{:#}",
        restarted["assumptions"]
    );
    assert!(user.requests().iter().all(|request| !["storageclasses", "namespaces"].contains(&&*request.resource)));

    let larger = edited(&cluster, |cluster| {
        let resources = &mut cluster["spec"]["datacenter"]["racks"][0]["resources"];
        ["requests", "limits"].iter().for_each(|bound| resources[bound]["memory"] = "16Gi".into());
    });
    let blind = plan(&user, &larger, "--no-probe");
    assert!(
        blind.alarms().is_empty() && blind.assumes("Not allowed to read the pods of other namespaces"),
        "{:#}",
        blind["findings"]
    );
    assert!(!plan(&ns.user(&roles), &larger, "--no-probe").assumes("Not allowed to read"));
}

#[test]
fn the_first_published_role_still_plans_with_no_warning() {
    let ns = Namespace::on_shared_hosts();
    // With it, the cleanup Jobs of a rack that fills its hosts would be worth a warning.
    let without_anti_affinity = |cluster: &mut Value| {
        cluster["spec"]["datacenter"]["racks"][0]["placement"].as_object_mut().unwrap().remove("podAntiAffinity");
    };
    let cluster = edited(&hosted_cluster(&RACKS, Storage::Local), without_anti_affinity);
    ns.roll_out(&cluster);
    let user = ns.user(&documented_roles("../../testdata/roles/read-only-1.yaml"));
    let changes: [fn(&mut Value); 3] = [
        |rack| rack["placement"]["tolerations"] = json!([{"key": "dedicated", "operator": "Exists"}]),
        |rack| ["requests", "limits"].iter().for_each(|bound| rack["resources"][bound]["memory"] = "16Gi".into()),
        |rack| rack["members"] = 2.into(),
    ];
    for (position, change) in changes.into_iter().enumerate() {
        let desired = edited(&cluster, |cluster| change(&mut cluster["spec"]["datacenter"]["racks"][0]));
        let plan = plan(&user, &desired, "--no-probe --via server-side");
        assert!(plan.alarms().is_empty(), "change {position}: {:#}", plan["findings"]);
    }
    assert!(status(&user)["racks"][0]["restartBlockedBy"].is_null());
}

#[test]
fn status_waits_until_every_node_is_up_and_nothing_is_pending() {
    let (ns, _) = running(&[("a", 2)]);
    run(&ns.admin, "status c --no-probe --wait").exits(0);

    ns.kubelet.fail_pod("c-dc-a-1", Failure::NotReady);
    ns.patch("ScyllaCluster", "c", json!({"spec": {"forceRedeploymentReason": "again"}}));
    let late = run(&ns.admin, "status c --no-probe -o json --wait 1s").exits(3).says("the time is up");
    assert!(serde_json::from_str::<Value>(&late.stdout).unwrap()["clusters"][0]["pending"].is_string());

    let mut waiter = plugin(&ns.admin, "status c --no-probe --wait=3m")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(waiter.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("c-dc-a-1 is not Ready")));
    ns.set_unreachable(true);
    ns.cut_connections();
    assert!(lines.any(|line| !line.unwrap().contains("c-dc-a-1 is not Ready")), "it outlasts an outage");
    ns.set_unreachable(false);
    ns.kubelet.heal();
    assert!(waiter.wait().unwrap().success());
    assert!(ns.is_rolled_out("c"));

    run(&Namespace::shared().admin, "status --wait").exits(1).says("no ScyllaCluster to wait for");
}

#[test]
fn the_requests_for_all_namespaces_do_not_grow_with_the_clusters() {
    let plane = ControlPlane::dedicated();
    let first = plane.namespace();
    run(&first.admin, "status")
        .says(&format!("There is no ScyllaCluster in the namespace {} of the context", first.name));
    let add = |ns: &Namespace| ns.roll_out(&testbed::cluster(&[("a", 1)]));
    let requests = || {
        ["status -A --no-probe", "plan -A --no-probe --fail-on never"].map(|command| {
            let before = first.admin.requests().len();
            run(&first.admin, command).exits(0);
            first.admin.requests().len() - before
        })
    };
    add(&first);
    let for_one = requests();
    let others = [(); 4].map(|()| plane.namespace());
    others.iter().for_each(add);
    assert_eq!(requests(), for_one);

    others[2].kubelet.fail_now("c-dc-a-0", Failure::NotReady);
    others[2].wait_ready("c-dc-a-0", false);
    let worst = format!("STATE {}/c 0/1 c-dc-a-0 is not Ready", others[2].name);
    run(&first.admin, "status -A --no-probe").says(&worst).says(&format!("{}/c 1/1 settled", first.name));
}
