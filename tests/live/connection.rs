//! The kubeconfig and kubectl's connection flags.

use std::io::Read;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use testbed::{Namespace, User};

use crate::common::{Run, text};
use crate::support::{documented_roles, edited, plugin, run, run_with};

fn kubeconfig_of(user: &User) -> Value {
    serde_yaml::from_str(&std::fs::read_to_string(&user.kubeconfig).unwrap()).unwrap()
}

/// Plans a new cluster, which needs a working connection and nothing else.
fn connect(user: &User, flags: &str) -> Run {
    run_with(user, &format!("plan -o json {flags}"), &testbed::cluster(&[("a", 3)]))
}

fn connect_with(user: &User, edit: impl FnOnce(&mut Value), flags: &str) -> Run {
    user.write_file("other", &edited(&kubeconfig_of(user), edit));
    connect(user, &format!("--kubeconfig other {flags}"))
}

#[test]
fn flags_choose_the_context_cluster_user_and_namespace() {
    let ns = Namespace::shared();
    let with_bad_default = |config: &mut Value| {
        let context = json!({"name": "bad", "context": {"cluster": "gone", "user": "gone", "namespace": "other"}});
        config["contexts"].as_array_mut().unwrap().push(context);
        config["current-context"] = "bad".into();
    };
    let namespace =
        |flags| connect_with(&ns.admin, with_bad_default, flags).exits(0).plan()["target"]["namespace"].clone();
    assert_eq!(namespace("--context testbed"), ns.name);
    assert_eq!(namespace("--cluster testbed --user tester"), "other");
    assert_eq!(namespace("--context testbed -n chosen"), "chosen");
    connect_with(&ns.admin, with_bad_default, "").exits(1).says("no cluster \"gone\"");
    connect(&ns.admin, "--context typo").exits(1).says("no context \"typo\"");
}

#[test]
fn flags_alone_make_a_connection() {
    let ns = Namespace::shared();
    let config = kubeconfig_of(&ns.admin);
    let (cluster, token) = (&config["clusters"][0]["cluster"], text(&config["users"][0]["user"]["token"]));
    let (server, authority) = (text(&cluster["server"]), text(&cluster["certificate-authority"]));
    let with = |flags: &str| connect_with(&ns.admin, |config| *config = json!({}), &format!("-s {server} {flags}"));

    with(&format!("--token {token} --certificate-authority {authority}")).exits(0);
    with(&format!("--token {token} --insecure-skip-tls-verify")).exits(0);
    connect(&ns.admin, "--tls-server-name kubernetes.default").exits(0);
    connect(&ns.admin, "--tls-server-name wrong.example").exits(1).says("certificate");
    connect(&ns.admin, "--token wrong").exits(1).says("Unauthorized");
}

#[test]
fn the_files_in_kubeconfig_are_merged() {
    let ns = Namespace::shared();
    let mut config = kubeconfig_of(&ns.admin);
    ns.admin.write_file("users", &json!({"users": std::mem::replace(&mut config["users"], json!([]))}));
    ns.admin.write_file("rest", &config);
    ns.admin.write_file("desired.yaml", &testbed::cluster(&[("a", 3)]));
    Run::of(plugin(&ns.admin, "plan -f desired.yaml").env("KUBECONFIG", "absent:rest:users")).exits(0);
}

#[test]
fn exec_and_oidc_credentials_work() {
    let ns = Namespace::shared();
    let token = kubeconfig_of(&ns.admin)["users"][0]["user"]["token"].clone();
    let as_user = |user: Value| connect_with(&ns.admin, |config| config["users"][0]["user"] = user, "");
    let version = "client.authentication.k8s.io/v1";
    let exec = |script: &str| {
        let credential = json!({"apiVersion": version, "kind": "ExecCredential", "status": {"token": token}});
        let env = [json!({"name": "CREDENTIAL", "value": credential.to_string()})];
        json!({"exec": {"apiVersion": version, "command": "sh", "args": ["-c", script], "env": env, "interactiveMode": "Never"}})
    };
    as_user(exec("printf %s \"$CREDENTIAL\"")).exits(0);
    as_user(exec("echo please log in >&2; exit 1")).exits(1).says("please log in");
    // A service account's token is a JWT that has not expired, so no issuer is asked for another.
    as_user(json!({"auth-provider": {"name": "oidc", "config": {"id-token": token}}})).exits(0);
}

#[test]
fn impersonation_takes_on_the_other_users_permissions() {
    let ns = Namespace::shared();
    let reader = ns.user(&documented_roles("read-only.yaml"));
    assert!(connect(&ns.admin, &format!("--as {}", reader.name)).exits(0).plan().assumes("not permitted"));
    connect(&ns.admin, "--as nobody").exits(1).says("User \"nobody\" cannot");
    connect(&ns.admin, "--as nobody --as-group system:masters").exits(0);

    let rules = [json!({"apiGroups": [""], "resources": ["users"], "verbs": ["impersonate"]})];
    let impersonator = ns.user(&[json!({"kind": "ClusterRole", "rules": rules})]);
    connect(&impersonator, "--as nobody --as-uid 7").exits(1).says("cannot impersonate resource \"uids\"");
}

#[test]
fn a_silent_server_times_out_and_gets_no_token_in_the_clear() {
    let ns = Namespace::shared();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let started = Instant::now();
    let flags = format!("--server http://{} --request-timeout 1", silent.local_addr().unwrap());
    connect(&ns.admin, &flags).exits(1).says("no answer from the API server in 1s");
    assert!(started.elapsed() < Duration::from_secs(20));

    let mut request = String::new();
    silent.accept().unwrap().0.read_to_string(&mut request).unwrap();
    assert!(request.starts_with("GET ") && !request.to_lowercase().contains("authorization"));
}

#[test]
fn a_broken_kubeconfig_is_never_a_reason_to_try_other_credentials() {
    let ns = Namespace::shared();
    let home = ns.admin.kubeconfig.parent().unwrap();
    std::fs::create_dir(home.join(".kube")).unwrap();
    std::fs::copy(&ns.admin.kubeconfig, home.join(".kube/config")).unwrap();
    std::fs::write(home.join("broken"), "clusters: [").unwrap();
    std::fs::write(home.join("empty"), "").unwrap();
    ns.admin.write_file("desired.yaml", &testbed::cluster(&[("a", 3)]));

    for file in ["broken", "empty", "absent"] {
        run(&ns.admin, &format!("plan -f desired.yaml --kubeconfig {file}")).exits(1).says("cannot use the kubeconfig");
        let mut by_variable = plugin(&ns.admin, "plan -f desired.yaml");
        Run::of(by_variable.env("KUBECONFIG", file)).exits(1).says("cannot use the kubeconfig");
    }
    assert_eq!(ns.admin.requests(), []);
    Run::of(plugin(&ns.admin, "plan -f desired.yaml").env_remove("KUBECONFIG")).exits(0);
}
