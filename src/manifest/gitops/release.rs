//! Objects that have a chart rendered: Flux's HelmRelease, Argo CD's Application and ApplicationSet, and k3s's HelmChart.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::charts::chart_name;
use super::side::{Deployed, GitOpsSide};
use super::tree::{Tree, contents};
use super::{is_of_argo, is_of_flux};
use crate::k8s::kind::KIND;
use crate::manifest::Document;
use crate::util::json::Lenient;

const CHART: &str = "scylla";
const OPERATOR_CHART: &str = "scylla-operator";
/// The operator's other charts, which hold no database of the user's.
const SIBLING_CHARTS: [&str; 2] = [OPERATOR_CHART, "scylla-manager"];
/// What Helm reads of a chart's folder.
const CHART_FILES: [&str; 8] = [
    "Chart.yaml",
    "Chart.lock",
    "requirements.yaml",
    ".helmignore",
    "values.yaml",
    "templates/*",
    "charts/*",
    "files/*",
];

pub(super) fn is_release(document: &Document) -> bool {
    is_helm_release(document)
        || is_k3s_chart(document)
        || (is_of_argo(document) && matches!(document.kind(), "Application" | "ApplicationSet"))
}

pub(super) fn is_application(document: &Document) -> bool {
    is_of_argo(document) && document.kind() == "Application"
}

fn is_k3s_chart(document: &Document) -> bool {
    document.api_version().starts_with("helm.cattle.io/") && document.kind() == "HelmChart"
}

pub(super) fn is_helm_release(document: &Document) -> bool {
    is_of_flux(document) && document.kind() == "HelmRelease"
}

/// What the name of a release's chart tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Chart {
    Sibling,
    /// It may still wrap the scylla chart, which its values would show.
    Other,
    Scylla,
}

impl Chart {
    /// From a name, a folder, an archive or an OCI address. `given` are the names of the charts of `--chart`.
    pub fn named(reference: &str, given: &[String]) -> Self {
        match chart_name(reference) {
            name if SIBLING_CHARTS.contains(&name) => Self::Sibling,
            name if name == CHART || (!name.is_empty() && given.iter().any(|own| own == name)) => Self::Scylla,
            _ => Self::Other,
        }
    }

    /// `shows_it` is asked where the name does not tell.
    pub fn may_make_a_cluster(self, shows_it: impl FnOnce() -> bool) -> bool {
        self == Self::Scylla || (self == Self::Other && shows_it())
    }
}

/// A release, with the objects that its chart comes from.
pub(super) struct ChartRelease<'a> {
    pub document: &'a Document,
    /// The OCIRepository or HelmChart of a HelmRelease, and the repository behind that, as far as they are at hand.
    pub origins: Vec<Deployed>,
    given: &'a [String],
}

impl<'a> ChartRelease<'a> {
    pub fn new(release: &'a Deployed, side: &'a GitOpsSide) -> Self {
        let find = |reference: &Value| {
            let namespace = reference["namespace"].as_str().or(release.document.namespace());
            side.look_up(release, reference["kind"].text(), reference["name"].text(), namespace)
        };
        let spec = release.spec();
        let mut origins = find(&spec["chartRef"]);
        let repositories = origins.iter().map(|chart| &chart.spec()["sourceRef"]);
        let repositories: Vec<_> = repositories.chain([&spec["chart"]["spec"]["sourceRef"]]).flat_map(find).collect();
        origins.extend(repositories);
        Self { document: &release.document, origins, given: &side.charts }
    }

    pub fn chart(&self) -> Chart {
        let spec = &self.document.value["spec"];
        let named = |reference: &str| Chart::named(reference, self.given);
        if is_k3s_chart(self.document) {
            return named(spec["chart"].text());
        }
        if is_helm_release(self.document) {
            let oci = self.origins.iter().filter(|origin| origin.document.kind() == "OCIRepository");
            let mut names: Vec<_> = oci.map(|origin| origin.spec()["url"].text()).collect();
            names.extend(self.flux_charts().map(|chart| chart["chart"].text()).filter(|name| !name.is_empty()));
            // Without the object that it refers to, that object's name is all there is to go by.
            let own = spec["chartRef"]["name"].text();
            return names.into_iter().map(named).max().unwrap_or_else(|| match named(own) {
                Chart::Other => named(own.trim_end_matches("-chart")),
                chart => chart,
            });
        }
        let is_listed = spec["generators"].to_string().contains(&format!(":\"{CHART}\""));
        let of_source = |source: &Value| {
            if is_listed && source["chart"].text().contains("{{") {
                Chart::Scylla
            } else {
                argo_chart(source, self.given)
            }
        };
        let with_content =
            self.argo_sources().filter(|source| source["chart"].is_string() || source["path"].is_string());
        with_content.map(of_source).max().unwrap_or(Chart::Other)
    }

    /// What chooses the operator's version, if that is what it deploys.
    pub fn operator_version(&self) -> Option<Value> {
        let spec = &self.document.value["spec"];
        let is_it = |reference: &Value| chart_name(reference.text()) == OPERATOR_CHART;
        let of_flux = self.flux_charts().filter(|own| is_it(&own["chart"]));
        let oci = self.origins.iter().filter(|origin| origin.document.kind() == "OCIRepository").map(Deployed::spec);
        let of_argo = self.argo_sources().filter(|own| {
            is_it(&own["chart"]) || (own["repoURL"].text().starts_with("oci://") && is_it(&own["repoURL"]))
        });
        let mut versions = (of_flux.map(|own| json!([own["version"], spec["values"]["image"]])))
            .chain(oci.filter(|own| is_it(&own["url"])).map(|own| json!([own["ref"], spec["values"]["image"]])))
            .chain(of_argo.map(|own| json!([own["targetRevision"], own["helm"]["valuesObject"]["image"]])));
        versions.next()
    }

    /// The files that it reads, from the top of their repository. A `*` or a `{{template}}` stands for any text.
    pub fn files(&self) -> Vec<String> {
        let mut files = Vec::new();
        for chart in self.flux_charts().filter(|chart| chart["sourceRef"]["kind"] != "HelmRepository") {
            files.extend(chart["chart"].as_str().into_iter().flat_map(chart_in));
            let named = chart["valuesFiles"].items().iter().chain([&chart["valuesFile"], &chart["chart"]]);
            files.extend(named.filter_map(Value::as_str).map(str::to_owned));
        }
        files.extend(self.argo_sources().flat_map(argo_files));
        files.extend(generator_files(&self.document.value["spec"]["generators"]));
        files
    }

    fn flux_charts(&self) -> impl Iterator<Item = &Value> {
        let charts = self.origins.iter().filter(|origin| origin.document.kind() == "HelmChart");
        charts.map(Deployed::spec).chain([&self.document.value["spec"]["chart"]["spec"]])
    }

    fn argo_sources(&self) -> impl Iterator<Item = &'a Value> {
        let spec = &self.document.value["spec"];
        let spec = if self.document.kind() == "ApplicationSet" { &spec["template"]["spec"] } else { spec };
        spec["sources"].items().iter().chain([&spec["source"]])
    }
}

/// The name and contents of each file that these paths stand for, with the path that led to it. A chart brings those of
/// the repository that it depends on.
pub(super) fn read_all(mut paths: Vec<String>, tree: &Tree) -> Vec<(String, String, Value)> {
    let mut seen = BTreeSet::new();
    let mut files = Vec::new();
    while let Some(path) = paths.pop() {
        for (name, file) in tree.files(&path).into_iter().filter(|(_, file)| seen.insert(file.clone())) {
            let value = contents(&file);
            let dependencies = value["dependencies"].items().iter();
            let folders = dependencies.filter_map(|own| own["repository"].text().strip_prefix("file://"));
            paths.extend(folders.flat_map(|folder| chart_in(&format!("{path}/../{folder}"))));
            files.push((path.clone(), name, value));
        }
    }
    files
}

pub(super) fn chart_in(folder: &str) -> Vec<String> {
    CHART_FILES.iter().map(|file| format!("{folder}/{file}")).collect()
}

pub(super) fn argo_chart(source: &Value, given: &[String]) -> Chart {
    let [chart, path, url] = ["chart", "path", "repoURL"].map(|key| source[key].text());
    if !chart.is_empty() {
        Chart::named(chart, given)
    } else if url.starts_with("oci://") {
        Chart::named(url, given)
    } else if source["helm"].is_object() || url.contains("/scylla-operator") {
        Chart::named(path, given)
    } else {
        // A folder called `scylla` mostly holds plain manifests. If it is a chart, its files say so.
        Chart::Other
    }
}

/// Those that one source reads, other than manifests.
pub(super) fn argo_files(source: &Value) -> Vec<String> {
    let folder = source["path"].as_str();
    let mut files: Vec<_> = folder.into_iter().flat_map(chart_in).collect();
    let parameters = source["helm"]["fileParameters"].items().iter().map(|parameter| &parameter["path"]);
    let named = source["helm"]["valueFiles"].items().iter().chain(parameters).map(Lenient::text);
    for file in named.chain([".argocd-source*", "*sonnet"]) {
        if file.starts_with(['$', '/']) && !file.trim_start_matches(['$', '{']).starts_with("ARGOCD_") {
            // `$values/` names another source, and both forms start at the top of a repository.
            files.extend(file.split_once('/').map(|(_, path)| path.to_owned()));
        } else {
            files.extend(folder.map(|folder| format!("{folder}/{file}")));
        }
    }
    files
}

/// The files from which an ApplicationSet takes its parameters.
fn generator_files(generators: &Value) -> Vec<String> {
    let files = flattened(generators).into_iter().flat_map(|generator| generator["git"]["files"].items());
    files.map(|file| file["path"].text().to_owned()).collect()
}

/// Generators nest.
fn flattened(generators: &Value) -> Vec<&Value> {
    let nested = generators.items().iter().flat_map(|own| [&own["matrix"], &own["merge"]]);
    generators.items().iter().chain(nested.flat_map(|own| flattened(&own["generators"]))).collect()
}

/// The folders of this repository that an ApplicationSet may deploy. A `*` or a `{{template}}` stands for any text.
pub(super) fn folders_of_a_set(set: &Value, tree: &Tree) -> Vec<String> {
    let mut generated: Vec<_> = generator_files(&set["generators"]).iter().map(|file| format!("{file}/..")).collect();
    for generator in flattened(&set["generators"]) {
        let folders = generator["git"]["directories"].items().iter().filter(|folder| folder["exclude"] != true);
        generated.extend(folders.map(|folder| folder["path"].text().to_owned()));
        let elements = generator["list"]["elements"].items().iter().filter_map(Value::as_object).flatten();
        generated.extend(elements.filter_map(|(_, value)| value.as_str().map(str::to_owned)));
    }
    let spec = &set["template"]["spec"];
    let sources = spec["sources"].items().iter().chain([&spec["source"]]);
    let paths = sources.filter(|own| tree.may_be_at(own["repoURL"].text())).filter_map(|own| own["path"].as_str());
    paths.flat_map(|path| if path.starts_with("{{") { generated.clone() } else { vec![path.to_owned()] }).collect()
}

/// Whether it is a release that takes its chart from this folder.
pub fn has_its_chart_in(document: &Document, folder: &Path) -> bool {
    let spec = &document.value["spec"];
    let flux = Some(&spec["chart"]["spec"]).filter(|chart| chart["sourceRef"]["kind"] != "HelmRepository");
    let argo = spec["sources"].items().iter().chain([&spec["source"]]).map(|source| &source["path"]);
    let mut paths =
        argo.chain(flux.map(|chart| &chart["chart"])).map(|path| path.text().trim_start_matches(['.', '/']));
    is_release(document) && paths.any(|path| !path.is_empty() && folder.ends_with(path))
}

/// Whether there is, at any depth, what only the scylla chart or one that wraps it has.
pub(super) fn shows_scylla(value: &Value) -> bool {
    match value {
        Value::Object(fields) => {
            let is_the_chart = |chart: &Value| chart["name"] == CHART && !chart["version"].is_null();
            fields.contains_key("scyllaImage")
                || value["racks"].items().iter().any(|rack| !rack["members"].is_null())
                || (value["apiVersion"].is_string() && is_the_chart(value))
                || value["dependencies"].items().iter().any(is_the_chart)
                || fields.values().any(shows_scylla)
        }
        Value::Array(items) => items.iter().any(shows_scylla),
        // A parameter such as `racks[0].members`, or a template or values that are no YAML yet.
        Value::String(text) => {
            let has_racks = text.contains("racks[") || text.contains("racks:");
            let is_a_template =
                text.contains("{{") && text.lines().any(|line| line.strip_prefix("kind: ") == Some(KIND));
            is_a_template || (has_racks && (text.contains("members") || text.contains(KIND)))
        }
        _ => false,
    }
}
