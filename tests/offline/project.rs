//! A user's repository in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::common::Run;
use crate::support::{edited, plugin};

pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.git("init --quiet --initial-branch=main");
        project
    }

    /// With `old.yaml` and `new.yaml`, for [`Self::plan`].
    pub fn changing(current: &[Value], desired: &[Value]) -> Self {
        let project = Self::new();
        project.manifests("old.yaml", current).manifests("new.yaml", desired);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    pub fn manifests(&self, name: &str, objects: &[Value]) -> &Self {
        let yaml = |object| serde_yaml::to_string(object).unwrap();
        self.write(name, &objects.iter().map(yaml).collect::<Vec<_>>().join("---\n"))
    }

    pub fn commit(&self) {
        self.git("add --all");
        self.git("-c user.name=test -c user.email=test@example.invalid commit --quiet --message=test");
    }

    pub fn git(&self, arguments: &str) {
        Run::of(self.command("git").args(arguments.split(' '))).exits(0);
    }

    /// A program with the plugin, git and the test bed's kubectl on its PATH, and no other settings.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env_clear().env("PATH", search_path()).env("KUBECONFIG", self.path("none"));
        command
    }

    pub fn run_in(&self, folder: &str, arguments: &str) -> Run {
        Run::of(plugin(arguments).current_dir(self.path(folder)).env("PATH", search_path()))
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.run_in(".", arguments)
    }

    pub fn plan(&self, flags: &str) -> Run {
        self.run(&format!("plan -f new.yaml --current old.yaml {flags}"))
    }

    /// Whether the program is there. Its absence is said aloud, past the test runner's capture.
    pub fn has(&self, program: &str) -> bool {
        let found = std::env::split_paths(&search_path()).any(|folder| folder.join(program).is_file());
        if !found {
            crate::common::skip(&format!("there is no {program}"));
        }
        found
    }
}

fn search_path() -> std::ffi::OsString {
    let plugin = Path::new(crate::common::PLUGIN).parent().map(Path::to_owned);
    let (assets, system) = (std::env::var_os("KUBEBUILDER_ASSETS"), std::env::var_os("PATH").unwrap_or_default());
    std::env::join_paths(plugin.into_iter().chain(assets.map(PathBuf::from)).chain(std::env::split_paths(&system)))
        .unwrap()
}

/// A cluster with one rack `a` in datacenter `dc`.
pub fn cluster(id: &str, members: u32) -> Value {
    let (namespace, name) = id.split_once('/').unwrap();
    edited(&testbed::cluster(&[("a", members)]), |c| c["metadata"] = json!({"namespace": namespace, "name": name}))
}

/// The same cluster with a change that needs every pod restarted.
pub fn redeployed(cluster: &Value) -> Value {
    edited(cluster, |cluster| cluster["spec"]["forceRedeploymentReason"] = json!("again"))
}
