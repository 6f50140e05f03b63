//! `-v N`.

use serde_json::{Value, json};

use super::{Bench, THREE_RACKS, more_memory};
use crate::common::text;
use crate::support::{edited, run_with};

#[test]
fn each_level_adds_its_lines_to_stderr() {
    let bench = Bench::new(THREE_RACKS);
    let desired = bench.with(more_memory);
    let plan = |flags: &str| run_with(&bench.user, &format!("plan --no-probe -o json {flags}"), &desired);
    let [quiet, decisions, requests] = ["", "-v 4", "--v=6"].map(plan);

    assert_eq!(quiet.stderr, "");
    assert_eq!([&decisions.stdout, &requests.stdout], [&quiet.stdout; 2]);
    assert!(decisions.stderr.contains(r#"phase "restart" decides: restart c-dc-a-0"#), "{}", decisions.stderr);
    assert!(!decisions.stderr.contains("GET "), "{}", decisions.stderr);
    assert!(requests.stderr.lines().any(|line| line.contains("GET ") && line.contains("/statefulsets")));

    let uid = format!("(pod {}, host ", text(&bench.ns.get("Pod", "c-dc-a-0")["metadata"]["uid"]));
    let nodes = bench.apply(&desired, "-v 2").exits(0).stderr;
    let uid_is_named = |line: &str| line.contains("restart c-dc-a-0") && line.contains(&uid);
    assert!(nodes.lines().any(uid_is_named) && !nodes.contains("decides"), "{nodes}");
}

#[test]
fn watches_and_port_forwards_are_requests_too() {
    let ns = testbed::Namespace::shared();
    ns.serve_scylla();
    let bench = Bench::of(ns, testbed::cluster(THREE_RACKS));
    let desired = bench.with(more_memory);
    let log = run_with(&bench.ns.admin, "plan -v 6", &desired).stderr;
    assert!(log.contains("port-forward to c-dc-a-0: "), "{log}");
    let log = bench.apply(&desired, "-v 6").exits(0).stderr;
    assert!(log.lines().any(|line| line.contains("/pods?") && line.contains("watch=true")), "{log}");
}

#[test]
fn no_credential_or_config_map_value_is_logged() {
    const SECRET: &str = "a-password-in-scylla-yaml";
    let cluster = edited(&testbed::cluster(THREE_RACKS), |cluster| {
        cluster["spec"]["datacenter"]["racks"][0]["scyllaConfig"] = "mine".into()
    });
    let ns = testbed::Namespace::shared();
    let data = json!({"scylla.yaml": format!("ldap_bind_passwd: {SECRET}")});
    ns.create(&json!({"kind": "ConfigMap", "metadata": {"name": "mine"}, "data": data}));
    let bench = Bench::of(ns, cluster);
    let kubeconfig: Value = serde_yaml::from_str(&std::fs::read_to_string(&bench.user.kubeconfig).unwrap()).unwrap();
    let token = text(&kubeconfig["users"][0]["user"]["token"]);

    let log = bench.apply(&bench.with(more_memory), "-v 10").exits(0).stderr;
    assert!(log.contains("/configmaps/mine") && log.contains("PATCH "), "{log}");
    assert!(!token.is_empty() && !log.contains(token) && !log.contains(SECRET), "{log}");
}
