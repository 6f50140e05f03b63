//! What a Helm command renders with no cluster, in the work tree or at a git revision.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::command::{HelmCommand, HelmVerb};
use crate::k8s;
use crate::k8s::kind::KIND;
use crate::manifest::files::decode;
use crate::manifest::place::Workplace;
use crate::manifest::{Cause, Document, Location, ManifestError, SourceTree, parse, parse_value, program, read_text};
use crate::util::json::{self, Lenient};

/// What the output is called where no values file can stand for it.
pub(super) const OUTPUT: &str = "<helm>";

/// `helm template` does not take these, or would contact the cluster.
const NEED_A_CLUSTER: [&str; 12] = [
    "cleanup-on-fail",
    "dry-run",
    "hide-notes",
    "hide-secret",
    "history-max",
    "install",
    "output",
    "render-subchart-notes",
    "reset-then-reuse-values",
    "reset-values",
    "reuse-values",
    "server-side",
];

impl HelmCommand {
    pub fn template(&self, tree: SourceTree) -> Result<Vec<Document>, ManifestError> {
        if let Some(flag) = ["reuse-values", "reset-then-reuse-values"].into_iter().find(|flag| self.has(flag)) {
            let cause =
                format!("--{flag} takes values from the release, so it can be planned only against the cluster");
            return Err(ManifestError::at(Location::whole_file(OUTPUT), cause));
        }
        let place = Workplace::of(tree)?;
        let command = match tree {
            SourceTree::WorkTree => self.as_template(),
            SourceTree::Revision(_) => self.as_template().for_the_past(&place)?,
        };
        let name = place.name(OUTPUT);
        let output = program::output(place.enter(&mut command.process()));
        let output = output.map_err(|cause| cause.in_path(Path::new(&name)))?;
        let values = command.values(&place.folder, |file| place.name(file));
        let objects = objects(without_progress(&decode(&output, &name)?), &name, self.namespace().as_deref(), &values)?;
        if let SourceTree::Revision(_) = tree {
            self.refuse_values_from_outside(&objects, &place)?;
        }
        Ok(objects)
    }

    /// A file outside the repository is the same on both sides. That is right for secrets, and hides any change of a cluster.
    fn refuse_values_from_outside(&self, objects: &[Document], place: &Workplace) -> Result<(), ManifestError> {
        let clusters = objects.iter().filter(|object| object.kind() == KIND);
        let in_a_cluster: BTreeSet<_> = clusters.flat_map(|cluster| json::scalars(&cluster.value["spec"])).collect();
        for path in self.listed("values").map(Path::new).filter(|path| path.is_file() && place.copy_of(path).is_none())
        {
            let values = parse_value(&read_text(path)?, &path.to_string_lossy())?;
            if !json::scalars(&values.value).is_disjoint(&in_a_cluster) {
                return Err(Cause::ValuesFromOutside.in_path(path));
            }
        }
        Ok(())
    }

    fn as_template(&self) -> Self {
        let template = Self { verb: HelmVerb::Template, ..self.clone() };
        match self.verb {
            HelmVerb::Template => template,
            HelmVerb::Install => template.without(&NEED_A_CLUSTER),
            HelmVerb::Upgrade => template.without(&NEED_A_CLUSTER).with("is-upgrade", None),
        }
    }

    fn for_the_past(self, place: &Workplace) -> Result<Self, ManifestError> {
        if let Some((pipe, _)) = self.piped.first() {
            return Err(Cause::PipeHasNoPast.in_path(Path::new(pipe)));
        }
        for path in self.files().chain([self.chart()]).map(Path::new) {
            // Whether it is new or was renamed, nothing here says what the command was then.
            if place.copy_of(path).is_some_and(|copy| path.exists() && !copy.exists()) {
                return Err(Cause::NotInRevision.in_path(path));
            }
        }
        let command = self.with_paths(|path| {
            let path = Path::new(path);
            let is_outside = path.exists() && place.copy_of(path).is_none();
            if is_outside { path.canonicalize().ok() } else { place.copy_of(path).filter(|_| path.is_absolute()) }
        });
        let chart = place.folder.join(command.chart());
        if place.is_scratch(&chart) {
            let name = place.name(command.chart());
            ensure_dependencies(command.helm(), &chart).map_err(|cause| cause.in_path(Path::new(&name)))?;
        }
        Ok(command)
    }
}

/// Has Helm fetch the charts that a chart's folder depends on and lacks, as git seldom holds them. It writes there, so
/// it is only for a scratch copy.
pub fn ensure_dependencies(mut helm: Command, chart: &Path) -> Result<(), Cause> {
    let declared = |file: &str| {
        let document = parse_value(&read_text(&chart.join(file)).ok()?, file).ok()?;
        Some(document.value["dependencies"].items().to_vec())
    };
    let present: Vec<_> = chart.join("charts").read_dir().into_iter().flatten().flatten().collect();
    let is_present = |dependency: &Value| {
        present.iter().any(|entry| entry.file_name().to_string_lossy().starts_with(dependency["name"].text()))
    };
    if ["Chart.yaml", "requirements.yaml"].into_iter().filter_map(declared).flatten().all(|own| is_present(&own)) {
        return Ok(());
    }
    program::output(helm.args(["dependency", "build", "--"]).arg(chart)).map(drop)
}

/// Helm tells of the charts that it fetches on the same stream.
fn without_progress(output: &str) -> &str {
    match output.split_once("\n---\n") {
        Some((before, objects)) if !before.contains("apiVersion") => objects,
        _ => output,
    }
}

/// The objects of a rendered chart. Those that name no namespace go to the release's.
pub(super) fn objects(
    manifest: &str,
    name: &str,
    namespace: Option<&str>,
    values: &[Document],
) -> Result<Vec<Document>, ManifestError> {
    let in_the_release = |mut object: Document| {
        if object.namespace().is_none() {
            k8s::path::Path::of("metadata.namespace").set(&mut object.value, namespace.into());
        }
        object.traced_to(values.to_vec())
    };
    Ok(parse(manifest, name)?.into_iter().map(in_the_release).collect())
}
