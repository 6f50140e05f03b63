//! Certificates, proxies and exec plugins. The real kubectl says which kubeconfigs must work, and which must not.

mod certificates;
mod servers;

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::common::{PLUGIN, Run};
use certificates::{Certificate, Shape};
use servers::{Caller, Server, api_server, proxy};

/// A home folder with a kubeconfig in it.
struct Home {
    folder: tempfile::TempDir,
    cluster: Value,
    user: Value,
    environment: Vec<(&'static str, String)>,
}

impl Home {
    fn new(server: &Server<Caller>, authority: &Certificate) -> Self {
        let cluster = json!({
            "server": format!("https://127.0.0.1:{}", server.port),
            "certificate-authority-data": BASE64_STANDARD.encode(authority.pem()),
        });
        Self { folder: tempfile::tempdir().unwrap(), cluster, user: json!({"token": "t"}), environment: Vec::new() }
    }

    fn use_certificate(&mut self, certificate: &str, key: &str) {
        let [certificate, key] = [certificate, key].map(|pem| BASE64_STANDARD.encode(pem));
        self.user = json!({"client-certificate-data": certificate, "client-key-data": key});
    }

    /// An exec plugin that prints each of these in turn, and then fails.
    fn use_plugin(&mut self, statuses: &[Value]) {
        let version = "client.authentication.k8s.io/v1";
        for (index, status) in statuses.iter().enumerate() {
            let credential = json!({"apiVersion": version, "kind": "ExecCredential", "status": status});
            std::fs::write(self.folder.path().join(format!("credential-{index}")), credential.to_string()).unwrap();
        }
        let script = "set -- credential-*; cat $1 && rm $1";
        self.user = json!({"exec": {"apiVersion": version, "command": "sh", "args": ["-c", script], "interactiveMode": "Never"}});
    }

    fn run(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Run {
        let kubeconfig = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
            "clusters": [{"name": "c", "cluster": self.cluster}],
            "users": [{"name": "u", "user": self.user}],
        });
        std::fs::write(self.folder.path().join("kubeconfig"), kubeconfig.to_string()).unwrap();
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env_clear().envs(self.environment.clone());
        command.env("HOME", self.folder.path()).env("PATH", "/usr/bin:/bin");
        Run::of(command.args(arguments).args(["--kubeconfig", "kubeconfig"]))
    }

    fn status(&self) -> Run {
        self.run(PLUGIN, &["status"])
    }

    /// Runs the plugin, which must succeed or fail as kubectl does.
    #[track_caller]
    fn both_exit(&self, code: i32) -> Run {
        let assets = std::env::var_os("KUBEBUILDER_ASSETS").expect("KUBEBUILDER_ASSETS: run this with scripts/test");
        self.run(std::path::Path::new(&assets).join("kubectl"), &["get", "--raw", "/"]).exits(code);
        self.status().exits(code)
    }
}

fn open_server(certificate: &Certificate) -> Server<Caller> {
    api_server(certificate, &[], |_| true)
}

#[test]
fn a_server_may_be_its_own_authority_and_is_still_verified() {
    let own = Certificate::new(Shape::OwnAuthority);
    let server = open_server(&own);
    Home::new(&server, &own).both_exit(0);

    let mut misnamed = Home::new(&server, &own);
    misnamed.cluster["tls-server-name"] = "other.invalid".into();
    misnamed.both_exit(1).says("not valid for name");
    let other = Certificate::new(Shape::OwnAuthority);
    Home::new(&server, &other).both_exit(1).says("invalid peer certificate");
    let without_the_key = open_server(&Certificate { key: other.key, ..own.clone() });
    Home::new(&without_the_key, &own).both_exit(1).says("BadSignature");

    for (shape, cause) in
        [(Shape::Expired, "Expired"), (Shape::NotValidYet, "NotValidYet"), (Shape::ForClientsOnly, "InvalidPurpose")]
    {
        let own = Certificate::new(shape);
        let server = open_server(&own);
        Home::new(&server, &own).both_exit(1).says(cause);
        assert_eq!(server.seen(), []);
    }
}

#[test]
fn a_client_certificate_may_be_of_version_1() {
    let (own, client) = (Certificate::new(Shape::OwnAuthority), Certificate::new(Shape::Version1));
    let server = api_server(&own, std::slice::from_ref(&client), |caller| caller.certificate.is_some());
    let mut home = Home::new(&server, &own);
    home.use_certificate(&client.pem(), &client.key_pem());
    home.both_exit(0);
}

#[test]
fn a_client_key_that_cannot_be_used_is_named_as_the_cause() {
    let [own, client] = [Shape::OwnAuthority; 2].map(Certificate::new);
    let mut home = Home::new(&open_server(&own), &own);
    home.use_certificate(&client.pem(), &own.key_pem());
    home.both_exit(1).says("the client key is not that of the client certificate");
    home.use_certificate(&client.pem(), &Certificate { key: b"\x30\x00".to_vec(), ..client.clone() }.key_pem());
    home.status().exits(1).says("takes only client keys of RSA");
}

#[test]
fn the_environments_proxy_is_for_other_hosts_and_the_kubeconfigs_for_all() {
    let own = Certificate::new(Shape::OwnAuthority);
    let server = open_server(&own);
    let proxy = proxy(server.port);
    let mut home = Home::new(&server, &own);
    home.environment = vec![
        ("HTTPS_PROXY", format!("me:p%40ss@127.0.0.1:{}", proxy.port)),
        ("NO_PROXY", "10.0.0.0/99,<local>".into()),
    ];
    home.both_exit(0);
    assert_eq!(proxy.seen(), [""; 0]);

    let loopback = std::mem::replace(&mut home.cluster["server"], "https://api.invalid".into());
    home.both_exit(0);
    let password = BASE64_STANDARD.encode("me:p@ss");
    let is_as_asked = |head: &String| head.starts_with("CONNECT api.invalid:443") && head.contains(&password);
    assert!(proxy.seen().len() >= 2 && proxy.seen().iter().all(is_as_asked), "{:?}", proxy.seen());

    let before = proxy.seen().len();
    home.cluster["server"] = loopback;
    home.cluster["proxy-url"] = format!("http://127.0.0.1:{}", proxy.port).into();
    home.environment = vec![("NO_PROXY", "*".into())];
    home.both_exit(0);
    assert!(proxy.seen().len() >= before + 2);
}

#[test]
fn an_exec_plugin_is_run_once_while_its_token_is_good_and_again_when_it_is_refused() {
    let own = Certificate::new(Shape::OwnAuthority);
    let server = api_server(&own, &[], |caller| caller.token.as_deref() == Some("good"));
    let mut home = Home::new(&server, &own);
    home.use_plugin(&[json!({"token": "good", "expirationTimestamp": "2999-01-01T00:00:00+02:00"})]);
    home.status().exits(0);
    home.use_plugin(&[json!({"token": "revoked"}), json!({"token": "good"})]);
    home.status().exits(0);
    home.use_plugin(&[json!({"token": "revoked"}), json!({"token": "wrong"})]);
    home.status().exits(1).says("Unauthorized");
    home.use_plugin(&[json!({"token": "revoked"})]);
    home.status().exits(1).says("the exec plugin sh failed");
}

#[test]
fn an_exec_plugins_certificate_is_renewed_when_it_expires_or_is_refused() {
    let own = Certificate::new(Shape::OwnAuthority);
    let clients = [Shape::Version1; 2].map(Certificate::new);
    let [old, new] =
        clients.each_ref().map(|one| json!({"clientCertificateData": one.pem(), "clientKeyData": one.key_pem()}));
    let [as_old, as_new] = clients.each_ref().map(|one| Caller { certificate: Some(one.der.clone()), token: None });

    let was_asked = AtomicBool::new(false);
    let server = api_server(&own, &clients, move |_| was_asked.swap(true, Ordering::Relaxed));
    let mut home = Home::new(&server, &own);
    home.use_plugin(&[old.clone(), new.clone()]);
    home.status().exits(0);
    assert_eq!(server.seen()[..2], [as_old, as_new.clone()]);

    let server = api_server(&own, &clients, |_| true);
    let mut home = Home::new(&server, &own);
    let mut expired = old;
    expired["expirationTimestamp"] = "2001-01-01T00:00:00Z".into();
    home.use_plugin(&[expired, new]);
    home.status().exits(0);
    assert_eq!(server.seen()[0], as_new);
}
