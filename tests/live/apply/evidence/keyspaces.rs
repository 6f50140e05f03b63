//! Keyspaces that were given, and those that the nodes show.

use testbed::Fault;

use super::*;

const PROBING_APPLY: &str = "apply --safe --yes --step-timeout 150s";

fn one_cpu(cluster: &mut Value) {
    let resources = &mut racks(cluster)[0]["resources"];
    (resources["requests"]["cpu"], resources["limits"]["cpu"]) = (1.into(), 1.into());
}

/// As the first release wrote it, with what the nodes had shown in the place of the user's word.
fn into_first_release(record: &mut Value) {
    let seen = record.as_object_mut().unwrap().remove("seenKeyspaces").unwrap();
    record["settings"].as_object_mut().unwrap().remove("keyspacesFrom").unwrap();
    record["settings"]["keyspaces"] = seen;
}

#[test]
fn a_saved_plan_asks_the_nodes_again() {
    let rig = Rig::new();
    let path = rig.bench.ns.admin.write_file("plan.json", &Value::Null);
    let apply = |flags: &str| rig.run(&format!("{PROBING_APPLY} --dry-run --plan plan.json {flags}"));
    rig.run("plan -f desired.yaml --out plan.json").exits(0);
    let saved: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(saved["plans"][0]["settings"]["keyspaces"], Value::Null);
    apply("").exits(0);

    rig.scylla.set_keyspace("scratch", Keyspace::Vnodes(&[("dc", 1)]));
    apply("").exits(3).says("LOCAL_QUORUM on scratch");

    let mut old = edited(&saved, |file| into_first_release(&mut file["plans"][0]));
    std::fs::write(&path, old.to_string()).unwrap();
    apply("").exits(3).says("LOCAL_QUORUM on scratch");
    apply("--rf 3").exits(0).says("the nodes show fewer replicas of scratch");

    // What the nodes showed still counts where they cannot be asked again.
    rig.run("plan -f desired.yaml --out plan.json").exits(3);
    apply("--no-probe").exits(3).says("LOCAL_QUORUM on scratch");

    // An old file may hold the user's word, which is then the stricter.
    rig.scylla.set_keyspace("scratch", Keyspace::Vnodes(&[("dc", 3)]));
    apply("").exits(0);
    old["plans"][0]["settings"]["keyspaces"][0]["replication"] = json!({"perDatacenter": {"dc": 2}});
    std::fs::write(&path, old.to_string()).unwrap();
    apply("").exits(3).says("LOCAL_QUORUM on shop");
}

#[test]
fn a_resumed_apply_asks_the_nodes_again() {
    let rig = Rig::new();
    rig.run(&format!("{PROBING_APPLY} -f desired.yaml --max-steps 0")).exits(4);
    rig.scylla.set_keyspace("scratch", Keyspace::Vnodes(&[("dc", 1)]));
    let resume = || rig.run(&format!("{PROBING_APPLY} --resume c"));
    resume().exits(3).says("LOCAL_QUORUM on scratch");

    rig.bench.ns.edit("ConfigMap", "c-kubectl-scylla", |config_map| {
        let mut journal = serde_json::from_str(text(&config_map["data"]["journal.json"])).unwrap();
        into_first_release(&mut journal);
        config_map["data"]["journal.json"] = journal.to_string().into();
    });
    resume().exits(3).says("LOCAL_QUORUM on scratch");
    assert_eq!(rig.bench.stops(), [""; 0]);
    rig.run(&format!("{PROBING_APPLY} --abort c")).exits(0);
}

#[test]
fn giving_the_replication_does_not_hide_tablets() {
    let rig = Rig::new();
    let admin = &rig.bench.ns.admin;
    let fewer_shards = rig.bench.with(one_cpu);
    let schema = "CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'dc': 3};";
    std::fs::write(admin.write_file("schema.cql", &Value::Null), schema).unwrap();
    let alarms = |flags| support::plan(admin, &fewer_shards, flags).alarms();
    for flags in ["--rf 3", "--schema schema.cql"] {
        rig.scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 3)]));
        assert_eq!(alarms(flags), ["warning cpu-reshard"], "{flags}");
        rig.scylla.set_keyspace("shop", Keyspace::Tablets(&[("dc", 3)]));
        assert_eq!(alarms(flags), ["error cpu-reshard"], "{flags}");
    }

    // A schema says nothing about a keyspace that was made after it.
    rig.scylla.set_keyspace("scratch", Keyspace::Vnodes(&[("dc", 1)]));
    rig.run("plan -f desired.yaml --schema schema.cql").exits(3).says("LOCAL_QUORUM on scratch");

    // With the replication given, keyspaces that cannot be read matter only where tablets would.
    rig.scylla.fail("storage_service/keyspaces", Fault::Status(500));
    assert!(alarms("--rf 3").contains(&"warning evidence-missing".to_owned()));
    assert_eq!(support::plan(admin, &rig.bench.with(more_memory), "--rf 3").alarms(), [""; 0]);
}

#[test]
fn tablets_that_are_first_seen_during_the_run_still_count() {
    let rig = Rig::new();
    let fewer_shards = rig.bench.with(one_cpu);
    rig.bench.ns.admin.write_file("desired.yaml", &fewer_shards);
    rig.scylla.set_keyspace("shop", Keyspace::Tablets(&[("dc", 3)]));
    rig.scylla.fail("", Fault::Status(500));
    let mut run = rig.start(&format!("{PROBING_APPLY} -f desired.yaml"));
    run.wait_for("waiting: ScyllaDB has yet to say");
    rig.scylla.heal();
    let run = run.finish();
    assert_eq!(rig.bench.stops(), [""; 0]);
    run.exits(4).says("paused: cpu-reshard");
}
