//! Comparisons with the real kubectl, and plans against a real API server.

use std::time::Duration;

use testbed::{ControlPlane, Keyspace, Namespace};

use crate::PLUGIN;
use crate::inputs::{Change, with_new_seeds};
use crate::measure::{Targets, side_by_side};
use crate::offline::THREE_RACKS;

pub fn run(targets: &mut Targets) {
    let plane = ControlPlane::dedicated();
    let [small, large] = [1, 10].map(|members| {
        let (namespace, cluster) = (plane.namespace(), testbed::cluster(&["a", "b", "c"].map(|rack| (rack, members))));
        namespace.roll_out(&cluster);
        namespace.admin.write_file("desired.yaml", &with_new_seeds(&cluster));
        namespace
    });

    let (one, version) = (Change::new(1, &THREE_RACKS, 1), small.admin.kubectl(["version", "--client"]));
    let costs = side_by_side(21, [one.plan("table"), (version, 0)]);
    targets.ratio("One cluster / `kubectl version --client`", costs, 1.0 / 3.0);

    let [few, many] = [&small, &large].map(requests);
    targets.at_most("API requests with 30 pods; the target is those with 3", many, few, many.to_string());
    for (pods, Namespace { admin, .. }) in [(3, &small), (30, &large)] {
        let mut diff = admin.kubectl(["diff", "-f", "desired.yaml"]);
        // It warns on every run that the object was not created by `kubectl apply`.
        diff.stderr(std::process::Stdio::null());
        let mut direct = admin.command(PLUGIN);
        direct.args(PLAN);
        let through_kubectl = admin.kubectl_with(PLUGIN, ["scylla"].iter().chain(&PLAN));
        let [direct, through_kubectl, diff] = side_by_side(21, [(direct, 0), (through_kubectl, 0), (diff, 1)]);
        targets.ratio(&format!("Live `kubectl-scylla plan` / `kubectl diff`, {pods} pods"), [direct, diff], 0.5);
        // No target: most of it is kubectl starting, before it hands over to the plugin.
        let ratio = through_kubectl.wall_ms / diff.wall_ms;
        println!("| The same as `kubectl scylla plan` | {ratio:.2} ({:.1} ms) | | |", through_kubectl.wall_ms);
    }
}

/// From afar, with the probe.
pub fn run_probe(targets: &mut Targets) {
    let (namespace, cluster) = (ControlPlane::dedicated().namespace(), testbed::cluster(&THREE_RACKS));
    let scylla = namespace.serve_scylla();
    (0..200).for_each(|number| scylla.set_keyspace(&format!("k{number}"), Keyspace::Vnodes(&[("dc", 3)])));
    namespace.roll_out(&cluster);
    namespace.admin.write_file("desired.yaml", &with_new_seeds(&cluster));
    namespace.set_round_trip(Duration::from_millis(50));
    let plan = || {
        let mut command = namespace.admin.command(PLUGIN);
        command.args(["plan", "--fail-on=never", "-f", "desired.yaml", "-o", "json"]);
        command
    };
    assert!(String::from_utf8(plan().output().unwrap().stdout).unwrap().contains("k199"));
    let [cost] = side_by_side(5, [(plan(), 0)]);
    targets.time("Live plan with the probe, 200 keyspaces, 50 ms away", cost, 3000.0);
}

const PLAN: [&str; 5] = ["plan", "--no-probe", "--fail-on=never", "-f", "desired.yaml"];

fn requests(Namespace { admin, .. }: &Namespace) -> f64 {
    let before = admin.requests().len();
    assert!(admin.command(PLUGIN).args(PLAN).output().unwrap().status.success());
    (admin.requests().len() - before) as f64
}
