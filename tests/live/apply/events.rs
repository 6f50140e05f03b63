//! The Kubernetes Events of an apply.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use super::*;

/// Ours, in order, as `Type Reason: message`.
pub fn recorded(ns: &Namespace) -> Vec<String> {
    let events = ns.plane.api().request("GET", &format!("/api/v1/namespaces/{}/events", ns.name), None).unwrap();
    let ours = items(&events["items"]).iter().filter(|event| event["source"]["component"] == "kubectl-scylla");
    ours.map(|event| format!("{} {}: {}", text(&event["type"]), text(&event["reason"]), text(&event["message"])))
        .collect()
}

#[test]
fn progress_and_pauses_are_events_that_kubectl_describes() {
    let bench = Bench::new(THREE_RACKS);
    bench.apply(&bench.with(more_memory), "--max-steps 1").exits(4);
    bench.go("--resume c").exits(0);
    let expected = [
        &format!("Normal ApplyStarted: started by {}", bench.user.name),
        "Normal ApplyStep: restart c-dc-a-0 (1 of 3)",
        "Warning ApplyPaused: --max-steps is reached; the next step is: restart c-dc-b-0. Every rack is held",
        "Normal ApplyStarted: resumed by",
        "Normal ApplyStep: restart c-dc-b-0 (1 of 2)",
        "Normal ApplyStep: restart c-dc-c-0 (2 of 2)",
        "Normal ApplyDone: the change is made",
    ];
    let events = recorded(&bench.ns);
    let all_begin_so = events.iter().zip(expected).all(|(event, start)| event.starts_with(start));
    assert!(events.len() == expected.len() && all_begin_so, "{events:#?}");
    Run::of(&mut bench.ns.admin.kubectl(["describe", "scyllacluster", "c"])).exits(0).says("ApplyPaused");
}

#[test]
fn a_role_without_events_sees_no_difference() {
    let bench = Bench::new(THREE_RACKS);
    let mut roles = documented_roles("apply.yaml");
    roles[0]["rules"].as_array_mut().unwrap().retain(|rule| rule["resources"] != json!(["events"]));
    let user = bench.ns.user(&roles);
    assert_eq!(support::run_with(&user, APPLY, &bench.with(new_seeds)).exits(0).stderr, "");
    bench.assert_settled();
    assert!(!user.requests().iter().any(|request| request.is_write() && request.resource == "events"));
}

#[test]
fn events_that_hang_hold_up_no_step() {
    const HANG: Duration = Duration::from_secs(30);
    let bench = Bench::new(THREE_RACKS);
    let (ns, silent) = (&bench.ns, TcpListener::bind("127.0.0.1:0").unwrap());
    let webhooks = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";
    let webhook = json!({
        "name": "silent.example.com",
        "clientConfig": {"url": format!("https://{}", silent.local_addr().unwrap())},
        "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["events"], "operations": ["CREATE"]}],
        "matchConditions": [{"name": "ours", "expression": format!("request.userInfo.username == '{}'", bench.user.name)}],
        "timeoutSeconds": HANG.as_secs(),
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    });
    let configuration = json!({"metadata": {"name": ns.name}, "webhooks": [webhook]});
    ns.plane.api().request("POST", webhooks, Some(&configuration)).unwrap();

    let mut run = bench.start(&bench.with(new_seeds), "");
    run.wait_for("the change is made");
    let done = Instant::now();
    assert_eq!(run.finish().exits(0).stderr, "");
    assert!(done.elapsed() < HANG / 6);
    bench.assert_settled();
    // The run has five to send, and was over while one of them hung.
    let sent =
        bench.user.requests().iter().filter(|request| request.is_write() && request.resource == "events").count();
    assert!(recorded(ns).len() < sent && sent < 5, "{sent} were sent");
}
