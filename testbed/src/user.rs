//! Someone who runs kubectl, with given permissions and a record of their requests.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs};

use serde_json::{Value, json};

use crate::json::Json;
use crate::plane::{self, AUDIT_LOG, Servers};
use crate::{Api, api, wait_until};

/// One request for a resource, from the API server's audit log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub verb: String,
    /// The plural name, with any subresource: `pods`, `pods/eviction`.
    pub resource: String,
    pub name: String,
    pub dry_run: bool,
    pub user_agent: String,
}

impl Request {
    /// Whether this could change the cluster. Dry runs and access reviews can't.
    pub fn is_write(&self) -> bool {
        let reads = matches!(self.verb.as_str(), "get" | "list" | "watch");
        !(reads || self.dry_run || self.resource.ends_with("reviews"))
    }
}

pub struct User {
    /// The name that the API server knows this user by.
    pub name: String,
    /// Its context's namespace is the test's.
    pub kubeconfig: PathBuf,
    own_kubeconfig: Value,
    home: PathBuf,
    audit_log: PathBuf,
}

impl User {
    /// The real kubectl, with no input and nothing from this machine's environment.
    pub fn kubectl(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut kubectl = self.command(plane::binary("kubectl"));
        kubectl.args(args);
        kubectl
    }

    /// The same, with the folder of the program `plugin` on the PATH.
    pub fn kubectl_with(&self, plugin: impl AsRef<Path>, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut kubectl = self.kubectl(args);
        kubectl.env("PATH", search_path(plugin.as_ref().parent()));
        kubectl
    }

    /// Any program, in the environment that kubectl gets. It runs in this user's home folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.home).stdin(Stdio::null()).env_clear();
        command.env("HOME", &self.home).env("KUBECONFIG", &self.kubeconfig);
        command.env("PATH", search_path(None));
        command
    }

    /// Writes `object` as YAML into the home folder, where commands find it by `name`.
    pub fn write_file(&self, name: &str, object: &Value) -> PathBuf {
        let path = self.home.join(name);
        fs::write(&path, serde_yaml::to_string(object).unwrap()).unwrap();
        path
    }

    /// Replaces this user's kubeconfig with one that has a context of each name, with that user's cluster and token.
    /// The first is the current one.
    pub fn use_contexts(&self, contexts: &[(&str, &User)]) {
        let mut merged = json!({"apiVersion": "v1", "kind": "Config", "current-context": contexts[0].0});
        for key in ["clusters", "users", "contexts"] {
            let entry = |(name, user): &(&str, &User)| {
                let mut entry = user.own_kubeconfig[key][0].clone();
                entry["name"] = json!(name);
                if key == "contexts" {
                    entry["context"]["cluster"] = json!(name);
                    entry["context"]["user"] = json!(name);
                }
                entry
            };
            merged[key] = contexts.iter().map(entry).collect();
        }
        fs::write(&self.kubeconfig, serde_yaml::to_string(&merged).unwrap()).unwrap();
    }

    /// Every request for a resource that this user has made, allowed or not, in order.
    pub fn requests(&self) -> Vec<Request> {
        let log = fs::read_to_string(&self.audit_log).unwrap_or_default();
        let lines = log.lines().filter(|line| line.contains(&self.name));
        let entries = lines.filter_map(|line| serde_json::from_str::<Value>(line).ok());
        entries
            .filter(|entry| entry["user"]["username"] == self.name && entry["objectRef"].is_object())
            .map(|entry| {
                let target = &entry["objectRef"];
                let resource = [&target["resource"], &target["subresource"]].map(Json::text);
                Request {
                    verb: entry["verb"].text().into(),
                    resource: resource.join("/").trim_end_matches('/').into(),
                    name: target["name"].text().into(),
                    dry_run: entry["requestURI"].text().contains("dryRun=All"),
                    user_agent: entry["userAgent"].text().into(),
                }
            })
            .collect()
    }

    pub(crate) fn create(servers: &Servers, port: u16, namespace: &str, roles: &[Value]) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        let account = format!("user-{}", NEXT.fetch_add(1, Ordering::Relaxed));
        let api = &servers.api;
        let object = json!({"kind": "ServiceAccount", "metadata": {"name": account}});
        api.create(namespace, &object).unwrap();
        let path = api::path("ServiceAccount", namespace, &account) + "/token";
        let request = json!({"spec": {"expirationSeconds": 24 * 60 * 60}});
        let token = &api.request("POST", &path, Some(&request)).unwrap()["status"]["token"];

        let home = servers.folder().join(&account);
        let kubeconfig = plane::kubeconfig(servers.folder(), port, token.text(), namespace);
        let user = Self {
            own_kubeconfig: serde_yaml::from_str(&kubeconfig).unwrap(),
            name: format!("system:serviceaccount:{namespace}:{account}"),
            kubeconfig: home.join("kubeconfig"),
            audit_log: servers.folder().join(AUDIT_LOG),
            home,
        };
        fs::create_dir(&user.home).unwrap();
        fs::write(&user.kubeconfig, kubeconfig).unwrap();
        for (index, role) in roles.iter().enumerate() {
            let namespace = role["metadata"]["namespace"].as_str().unwrap_or(namespace);
            user.grant(api, namespace, &format!("{account}-{index}"), role);
        }
        user
    }

    /// Binds a copy of `role` under a name of its own, since tests share the cluster's names.
    fn grant(&self, api: &Api, namespace: &str, name: &str, role: &Value) {
        let kind = role["kind"].text();
        let copy = json!({"kind": kind, "metadata": {"name": name}, "rules": role["rules"]});
        let binding = json!({
            "kind": format!("{kind}Binding"),
            "metadata": {"name": name},
            "roleRef": {"kind": kind, "name": name},
            "subjects": [{"kind": "User", "name": self.name}],
        });
        for object in [copy, binding] {
            api.create(namespace, &object).unwrap();
        }

        // The authorizer learns of a binding a moment later.
        let rule = &role["rules"][0];
        let Some(resource) = rule["resources"][0].as_str() else {
            return;
        };
        let (resource, subresource) = resource.split_once('/').unwrap_or((resource, ""));
        let review = json!({"kind": "SubjectAccessReview", "spec": {
            "user": self.name,
            "resourceAttributes": {
                "namespace": namespace,
                "verb": rule["verbs"][0],
                "group": rule["apiGroups"][0],
                "resource": resource,
                "subresource": subresource,
                "name": rule["resourceNames"][0],
            },
        }});
        wait_until("a role to take effect", || api.create("", &review).unwrap()["status"]["allowed"] == true);
    }
}

fn search_path(plugins: Option<&Path>) -> std::ffi::OsString {
    let kubectl = plane::binary("kubectl");
    let system = ["/usr/bin", "/bin"].map(Path::new);
    env::join_paths(plugins.into_iter().chain(kubectl.parent()).chain(system)).unwrap()
}
