//! Contexts that lead elsewhere than the user thinks, and rights that differ between them.

use super::*;

#[test]
fn a_context_that_leads_to_the_wrong_or_the_same_cluster_is_noticed() {
    let (near, far) = Sides::namespaces();
    // Each side is a database of its own.
    let _nodes = [&near, &far].map(Namespace::serve_scylla);
    let sides = Sides::roll_out((near, datacenter("us", 3)), (far, datacenter("eu", 1)));
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    us.user.use_contexts(&[("us", &us.user), ("eu", &eu.user), ("alias", &us.user)]);
    let apply = |flags: &str| support::run(&us.user, &format!("apply --safe --yes {flags}"));
    apply("-f us.yaml --peer-context eu").exits(1).says("know no node of datacenter");
    apply("-f us.yaml --peer-context alias").exits(1).says("the contexts us and alias lead to the same ScyllaCluster");
    apply("-f us.yaml --peer-context ue").exits(1).says(r#"it has no context "ue""#);
    apply(BOTH).exits(1).says("name the other's context with --peer-context");
    us.user.write_file("renamed.yaml", &datacenter("america", 3));
    apply("-f renamed.yaml --peer-context eu --no-probe").exits(3).says("REJECTED");

    let policy = |first: &str, second: &str| {
        let member =
            |(datacenter, context)| json!({"cluster": format!("{}/c@{datacenter}", us.ns.name), "context": context});
        us.user.write_file(
            ".kubectl-scylla.yaml",
            &json!({"version": 2, "databases": {"shop": ([("us", first), ("eu", second)].map(member))}}),
        );
    };
    policy("eu", "us");
    apply("-f us.yaml").exits(1).says("the context eu should have datacenter us");
    policy("prod-us", "prod-eu");
    apply("-f us.yaml").exits(1).says("but this is the context us");
    sides.assert_untouched();

    // A prune is for our own context.
    let prune = |file| support::run(&us.user, &format!("plan -f {file} --no-probe --peer-context eu --prune"));
    prune("us.yaml").exits(0);
    prune("eu.yaml").exits(3).says("/c@us is no longer in the input");

    // A ScyllaCluster that has been made anew is not the one of the saved plan.
    support::run(&us.user, "plan -f us.yaml --no-probe --peer-context eu --out plan.json").exits(0);
    eu.ns.delete("ScyllaCluster", "c");
    eu.ns.create(&eu.cluster);
    us.go("--plan plan.json").exits(1).says("the context eu has another ScyllaCluster of that name");
    sides.assert_untouched();
}

#[test]
fn reading_the_far_side_is_enough_for_a_plan_and_locking_it_for_an_apply() {
    let sides = Sides::new(3, 1);
    let Sides { us, eu } = &sides;
    sides.write(new_seeds);
    let mut roles = documented_roles("read-only.yaml");
    us.user.use_contexts(&[("us", &us.user), ("eu", &eu.ns.user(&roles))]);
    let plan =
        support::run(&us.user, "plan -f us.yaml -o json --no-probe --route safe --peer-context eu").exits(0).plan();
    assert!(
        plan.assumes("One database with datacenter eu")
            && plan.alarms().iter().all(|alarm| !alarm.contains("evidence"))
    );
    sides
        .start("-f us.yaml")
        .finish()
        .exits(1)
        .says("in datacenter eu (context eu): not permitted")
        .says("create leases");

    us.user.use_contexts(&[("us", &us.user), ("eu", &eu.ns.user(&[]))]);
    sides.start("-f us.yaml --allow evidence-missing").finish().exits(3).says("in the context eu (not permitted)");
    sides.assert_untouched();

    roles.extend(documented_roles("peer.yaml"));
    us.user.use_contexts(&[("us", &us.user), ("eu", &eu.ns.user(&roles))]);
    sides.start("-f us.yaml").finish().exits(0);
    sides.assert_settled();
}

#[test]
fn a_prune_is_stopped_by_the_replicas_that_the_other_members_nodes_show() {
    let (near, far) = Sides::namespaces();
    let nodes = near.serve_scylla_with(&far);
    let sides = Sides::roll_out((near, datacenter("us", 1)), (far, datacenter("eu", 1)));
    sides.write(|_| {});
    let prune = |factors| {
        nodes.iter().for_each(|scylla| scylla.set_keyspace("shop", testbed::Keyspace::Vnodes(factors)));
        support::run(&sides.eu.user, "plan -f us.yaml --peer-context away --prune --allow cluster-removed")
    };
    prune(&[("us", 1), ("eu", 1)]).exits(3).says("Datacenter eu would have no node").says("'eu': 0, 'us': 1};");
    prune(&[("us", 1)]).exits(0);
}
