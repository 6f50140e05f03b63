//! What Helm says of a release in a cluster, and the one call that has it write.

use std::path::Path;
use std::process::{Command, Stdio};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::command::{HelmCommand, HelmVerb};
use super::template::{OUTPUT, objects};
use crate::k8s::helm::{HelmWrite, mark_as_released};
use crate::k8s::kind::{API_VERSION, KIND};
use crate::k8s::meta::Id;
use crate::manifest::files::decode;
use crate::manifest::{Cause, Document, ManifestError, program};
use crate::util::words;

/// These have a failed upgrade rolled back, which would write the old ScyllaCluster with no gate. Both imply `--wait`.
const ROLL_BACK: [&str; 2] = ["atomic", "rollback-on-failure"];

/// The next revision of a release, from Helm's own dry run.
#[derive(Clone, Debug)]
pub struct HelmPreview {
    pub release: String,
    pub namespace: String,
    pub revision: u64,
    pub write: HelmWrite,
    pub objects: Vec<Document>,
    /// Those that run before Helm writes the other objects.
    pub early_hooks: Vec<Document>,
    /// None for a first install.
    pub deployed: Option<DeployedRevision>,
}

/// The revision that Helm compares the next one with.
#[derive(Clone, Debug)]
pub struct DeployedRevision {
    pub number: u64,
    pub objects: Vec<Document>,
}

#[derive(Deserialize)]
struct DryRunRelease {
    name: String,
    namespace: String,
    version: u64,
    #[serde(default)]
    manifest: String,
    #[serde(default)]
    hooks: Vec<DryRunHook>,
    #[serde(default)]
    apply_method: String,
}

impl DryRunRelease {
    /// The objects of a manifest, with all that Helm adds to them.
    fn as_written(&self, manifest: &str, name: &str, values: &[Document]) -> Result<Vec<Document>, ManifestError> {
        let mut objects = objects(manifest, name, Some(&self.namespace), values)?;
        for object in &mut objects {
            mark_as_released(&mut object.value, &self.name, &self.namespace);
        }
        Ok(objects)
    }
}

#[derive(Deserialize)]
struct DryRunHook {
    manifest: String,
    events: Vec<String>,
}

#[derive(Deserialize)]
struct HistoryEntry {
    revision: u64,
    status: String,
}

impl HelmCommand {
    /// Changes nothing in the cluster.
    pub fn preview(&self) -> Result<HelmPreview, ManifestError> {
        let dry_run = self.clone().without(&["dry-run", "output", "hide-secret"]);
        let dry_run = dry_run.with("dry-run", Some("server")).with("output", Some("json"));
        let next: DryRunRelease = json_of(&mut dry_run.process()).map_err(|error| self.explain(error))?;
        if self.verb == HelmVerb::Install && self.has_a_history(&next.name) && !self.has("replace") {
            let cause = format!(
                "Helm would fail, since there is a release {} already; use `helm upgrade --install`",
                next.name
            );
            return Err(Cause::Invalid(cause).in_path(Path::new(OUTPUT)));
        }
        let event = if next.version == 1 { "pre-install" } else { "pre-upgrade" };
        let is_early = |hook: &&DryRunHook| hook.events.iter().any(|own| own == event) && !self.has("no-hooks");
        let early_hooks: Vec<_> = next.hooks.iter().filter(is_early).map(|hook| hook.manifest.as_str()).collect();
        Ok(HelmPreview {
            write: if next.apply_method == "ssa" { HelmWrite::ServerSide } else { HelmWrite::Patch },
            objects: next.as_written(&next.manifest, OUTPUT, &self.values(Path::new("."), str::to_owned))?,
            early_hooks: next.as_written(&early_hooks.join("\n---\n"), OUTPUT, &[])?,
            deployed: if next.version == 1 { None } else { self.deployed(&next)? },
            revision: next.version,
            release: next.name,
            namespace: next.namespace,
        })
    }

    /// The dry run of an install does not look whether its name is taken.
    fn has_a_history(&self, release: &str) -> bool {
        text_of(self.connected().args(["history", release])).is_ok()
    }

    fn deployed(&self, next: &DryRunRelease) -> Result<Option<DeployedRevision>, ManifestError> {
        let history: Vec<HistoryEntry> = json_of(self.connected().args(["history", &next.name, "--output=json"]))?;
        let last = history.last().filter(|last| last.status != "uninstalled");
        let Some(entry) = history.iter().rfind(|entry| entry.status == "deployed").or(last) else { return Ok(None) };
        let revision = format!("--revision={}", entry.revision);
        let manifest = text_of(self.connected().args(["get", "manifest", &next.name, &revision]))?;
        let name = format!("revision {} of the release {}", entry.revision, next.name);
        Ok(Some(DeployedRevision { number: entry.revision, objects: next.as_written(&manifest, &name, &[])? }))
    }

    /// The uid that Helm sees a ScyllaCluster with, which tells whether it is in the same Kubernetes cluster as we are.
    pub fn uid_of(&self, id: &Id) -> Result<Option<String>, ManifestError> {
        let lookup = format!(
            r#"# uid=({{{{ dig "metadata" "uid" "" (lookup "{API_VERSION}" "{KIND}" .Values.namespace .Values.name) }}}})"#
        );
        let write_chart = || {
            let chart = tempfile::tempdir()?;
            std::fs::create_dir(chart.path().join("templates"))?;
            std::fs::write(chart.path().join("Chart.yaml"), "{apiVersion: v2, name: lookup, version: 1.0.0}")?;
            std::fs::write(chart.path().join("values.yaml"), json!(id).to_string())?;
            std::fs::write(chart.path().join("templates/lookup.yaml"), lookup)?;
            Ok(chart)
        };
        let chart = write_chart().map_err(|error| ManifestError::io(Path::new(OUTPUT), error))?;
        let output = text_of(self.connected().args(["template", "--dry-run=server"]).arg(chart.path()))?;
        let uid = output.split_once("uid=(").and_then(|(_, rest)| rest.split_once(')'));
        Ok(uid.map(|(uid, _)| uid.to_owned()).filter(|uid| !uid.is_empty()))
    }

    pub fn is_a_dry_run(&self) -> bool {
        self.has("dry-run") && self.value("dry-run") != Some("none")
    }

    pub fn rolls_back_on_failure(&self) -> bool {
        ROLL_BACK.iter().any(|flag| self.has(flag))
    }

    /// Runs the command for real, but never lets it roll back. What it says goes to stderr.
    pub fn run(&self) -> Result<(), ManifestError> {
        let mut command = self.clone().without(&ROLL_BACK);
        if self.rolls_back_on_failure() && !self.has("wait") {
            command = command.with("wait", None);
        }
        let program = self.program.clone();
        let cause = match command.process().stdin(Stdio::null()).stdout(std::io::stderr()).status() {
            Ok(status) if status.success() => return Ok(()),
            Ok(status) => Cause::ProgramFailed { program, message: status.to_string() },
            Err(source) => Cause::CannotRun { program, source },
        };
        Err(cause.in_path(Path::new(OUTPUT)))
    }

    /// Helm with only the flags that say which cluster and namespace to talk to.
    fn connected(&self) -> Command {
        let mut helm = self.helm();
        let is_about_the_connection = |name: &str| name == "namespace" || name.starts_with("kube");
        helm.args(self.all_flags().filter(|flag| is_about_the_connection(&flag.name)).flat_map(|flag| flag.words()));
        helm
    }

    /// A killed Helm leaves its revision pending. The usual advice for that is a rollback, which is harmful here.
    fn explain(&self, mut error: ManifestError) -> ManifestError {
        if let Cause::ProgramFailed { message, .. } = &mut error.cause
            && message.contains("another operation")
        {
            let release = self.words().next().unwrap_or_default();
            let pending =
                format!("owner=helm,name={release},status in (pending-install,pending-upgrade,pending-rollback)");
            let namespace = words::shell(&self.namespace().unwrap_or_default());
            *message += &format!(
                ". If no Helm is running, remove that revision with `kubectl delete secret -n {namespace} -l {}` and run this again; a rollback would write the old ScyllaCluster with no gate",
                words::shell(&pending)
            );
        }
        error
    }
}

fn text_of(helm: &mut Command) -> Result<String, ManifestError> {
    decode(&program::output(helm).map_err(|cause| cause.in_path(Path::new(OUTPUT)))?, OUTPUT)
}

/// The answer is the last line. Those before it tell of charts that were fetched.
fn json_of<T: DeserializeOwned>(helm: &mut Command) -> Result<T, ManifestError> {
    let output = text_of(helm)?;
    let not_understood = |_| Cause::Invalid("Helm's answer is not that of Helm 3.13 or later".into());
    let answer = serde_json::from_str(output.trim_end().lines().last().unwrap_or_default());
    answer.map_err(|error| not_understood(error).in_path(Path::new(OUTPUT)))
}
