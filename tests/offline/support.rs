//! Runs the plugin on files, with no kubeconfig in reach.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{PLUGIN, Plan, Run, skip};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The plugin, in the project's folder and with an empty environment.
pub fn plugin(arguments: &str) -> Command {
    let mut command = Command::new(PLUGIN);
    command
        .args(arguments.split_whitespace())
        .current_dir(root())
        .env_clear()
        .env("KUBECONFIG", "testdata/no-such-kubeconfig");
    command
}

pub fn run(arguments: &str) -> Run {
    Run::of(&mut plugin(arguments))
}

/// Runs `plan` on two texts.
pub fn plan_texts(current: &str, desired: &str, flags: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("current.yaml"), current).unwrap();
    std::fs::write(folder.path().join("desired.yaml"), desired).unwrap();
    Run::of(plugin(&format!("plan -f desired.yaml --current current.yaml {flags}")).current_dir(folder.path()))
}

pub fn list(objects: &[Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

/// The plans for two sets of objects.
pub fn plans(current: &[Value], desired: &[Value], flags: &str) -> Vec<Plan> {
    plan_texts(&list(current), &list(desired), &format!("-o json {flags}")).plans()
}

/// The plan for one cluster, written server-side unless the flags say otherwise.
pub fn plan(current: &Value, desired: &Value, flags: &str) -> Plan {
    let via = if flags.contains("--via") { "" } else { "--via server-side" };
    plan_texts(&current.to_string(), &desired.to_string(), &format!("-o json {via} {flags}")).plan()
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&std::fs::read_to_string(root().join(path)).unwrap()).unwrap()
}

/// A path in the folder of outside material beside the checkout. Its absence is said aloud.
pub fn outside(path: &str) -> Option<PathBuf> {
    let path = root().join("../shared").join(path);
    if !path.exists() {
        skip(&format!("the part that needs {}", path.display()));
    }
    path.exists().then_some(path)
}

/// `kubectl get -o yaml` of a cluster in some state, by the operator release that it tells: the test bed's own export,
/// and then those of real operators that are beside the checkout.
pub fn exports(state: &str, real_releases: &[&'static str]) -> Vec<(&'static str, String)> {
    let own = ("1.21", root().join(format!("testdata/exports/{state}.yaml")));
    let real = |&release| Some((release, outside(&format!("live-state/{release}-{state}.yaml"))?));
    let files = [own].into_iter().chain(real_releases.iter().filter_map(real));
    files.map(|(release, file)| (release, std::fs::read_to_string(file).unwrap())).collect()
}

/// The plan for the one cluster of an export, with no manifest.
pub fn survey(export: &str, flags: &str) -> Plan {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, export).unwrap();
    Run::of(plugin(&format!("plan -A -o json {flags} --current")).arg(file.path())).plan()
}

/// A copy with a change.
pub fn edited(object: &Value, edit: impl FnOnce(&mut Value)) -> Value {
    let mut copy = object.clone();
    edit(&mut copy);
    copy
}

pub fn rack(cluster: &mut Value, index: usize) -> &mut Value {
    &mut cluster["spec"]["datacenter"]["racks"][index]
}
