//! Where a release's chart comes from: the repository, `--chart`, or what `helm pull` fetches.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use serde_json::Value;
use walkdir::WalkDir;

use super::hindrance::Hindrance;
use super::scratch::Scratch;
use super::tree::{self, Tree};
use crate::manifest::helm::ensure_dependencies;
use crate::manifest::{Cause, folder, program};
use crate::util::json::Lenient;

/// `--chart [NAME[@VERSION]=]CHART`
#[derive(Clone, Debug)]
pub struct GivenChart {
    name: Option<String>,
    version: Option<String>,
    chart: String,
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is no chart folder or archive, and neither REPOSITORY/NAME nor an oci:// address")]
pub struct BadChart(String);

impl FromStr for GivenChart {
    type Err = BadChart;

    fn from_str(text: &str) -> Result<Self, BadChart> {
        let labelled = text.rsplit_once('=').filter(|_| !Path::new(text).exists());
        let (label, chart) = labelled.map_or((None, text), |(label, chart)| (Some(label), chart));
        let (name, version) = label.and_then(|label| label.split_once('@')).unzip();
        let path = Path::new(chart);
        let is_a_name = chart.starts_with("oci://")
            || (chart.split('/').count() == 2 && !chart.starts_with(['.', '/']) && !chart.ends_with(".tgz"));
        if !(path.is_file() || path.join("Chart.yaml").is_file() || (is_a_name && !path.exists())) {
            return Err(BadChart(chart.to_owned()));
        }
        Ok(Self {
            name: name.or(label).map(str::to_owned),
            version: version.map(str::to_owned),
            chart: chart.to_owned(),
        })
    }
}

impl GivenChart {
    /// What releases call it, as far as that can be told without Helm.
    pub(super) fn name(&self) -> String {
        let file = Path::new(&self.chart).join("Chart.yaml");
        let own = file.is_file().then(|| tree::contents(&file)["name"].text().to_owned());
        self.name.clone().or(own).unwrap_or_else(|| chart_name(&self.chart).to_owned())
    }
}

/// From a name, a folder, an archive or an OCI address.
pub(super) fn chart_name(reference: &str) -> &str {
    let last = last_part(reference);
    let Some(stem) = last.strip_suffix(".tgz") else { return last };
    let is_a_version = |rest: &str| rest.trim_start_matches(['-', 'v']).starts_with(char::is_numeric);
    let ends = || stem.match_indices('-').map(|(at, _)| at);
    let end = ends().find(|&at| is_exact(&stem[at + 1..])).or_else(|| ends().find(|&at| is_a_version(&stem[at..])));
    &stem[..end.unwrap_or(stem.len())]
}

pub(super) struct WantedChart {
    pub name: String,
    /// A version, a range, a digest or a git revision.
    pub version: String,
    pub origin: Result<ChartOrigin, Hindrance>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ChartOrigin {
    /// A folder or an archive in the repository.
    Here(PathBuf),
    Repository {
        url: String,
        name: String,
    },
    Registry {
        url: String,
        is_plain_http: bool,
    },
    /// What the user calls it in their own Helm.
    Named(String),
}

impl WantedChart {
    /// From a name, a path or an address.
    pub fn new(reference: &str, version: &str, origin: Result<ChartOrigin, Hindrance>) -> Self {
        let version = if version == "*" { "" } else { version };
        Self { name: last_part(reference).to_owned(), version: version.to_owned(), origin }
    }

    pub fn is_here(&self) -> bool {
        matches!(self.origin, Ok(ChartOrigin::Here(_)))
    }

    pub fn has_an_exact_version(&self) -> bool {
        is_exact(&self.version)
    }

    pub fn is_the_same_as(&self, other: &Self) -> bool {
        (&self.name, &self.version, self.origin.as_ref().ok())
            == (&other.name, &other.version, other.origin.as_ref().ok())
    }
}

impl ChartOrigin {
    /// Any other scheme would have Helm run a plugin.
    pub fn in_repository(url: &str, name: &str, is_plain_http: bool) -> Result<Self, Hindrance> {
        let is_plain = |part: &str| {
            part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        };
        if !name.split('/').all(is_plain) {
            return Err(Hindrance::unusable("name of a chart", name));
        }
        match url.split_once("://") {
            Some(("http" | "https", _)) => Ok(Self::Repository { url: url.to_owned(), name: name.to_owned() }),
            _ => Self::in_registry(&format!("{}/{name}", url.trim_end_matches('/')), is_plain_http),
        }
    }

    pub fn in_registry(url: &str, is_plain_http: bool) -> Result<Self, Hindrance> {
        match url.starts_with("oci://") {
            true => Ok(Self::Registry { url: url.to_owned(), is_plain_http }),
            false => Err(Hindrance::NotRendered("a chart from any but an http, https or oci address")),
        }
    }
}

/// Whether a chart of `--chart` may stand in for another version of itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StandIn {
    /// The version does not change, so none can be hidden.
    Allowed,
    /// There is no earlier version to go by, so only a chart that claims none may.
    IfUnversioned,
    Refused,
}

impl StandIn {
    fn admits(self, version: &str) -> bool {
        // The operator's source has this, until a chart is published.
        self == Self::Allowed || (self == Self::IfUnversioned && version == "0.0.0")
    }
}

#[derive(Default)]
pub struct Charts {
    given: Vec<GivenChart>,
    /// Each is fetched once, so that a range means the same on both sides.
    pulled: RefCell<BTreeMap<(ChartOrigin, String), Result<Scratch, Hindrance>>>,
}

impl Charts {
    pub fn new(given: &[GivenChart]) -> Self {
        Self { given: given.to_vec(), ..Self::default() }
    }

    /// A copy in `scratch`, which is a folder with its dependencies or an archive.
    pub(super) fn copy(
        &self,
        wanted: &WantedChart,
        stand_in: StandIn,
        tree: &Tree,
        scratch: &Scratch,
        warnings: &mut Vec<String>,
    ) -> Result<PathBuf, Hindrance> {
        if let Ok(ChartOrigin::Here(path)) = &wanted.origin {
            return copy_chart(path, &|path| tree.confine(path), scratch);
        }
        let anywhere = |path: &Path| path.canonicalize().ok();
        let mut others = Vec::new();
        for given in &self.given {
            let Some(path) = anywhere(Path::new(&given.chart)) else {
                if given.name.as_deref().unwrap_or(last_part(&given.chart)) == wanted.name {
                    return self.pull(ChartOrigin::Named(given.chart.clone()), &wanted.version, scratch);
                }
                continue;
            };
            let about = about(&path, scratch)?;
            let version = given.version.clone().unwrap_or_else(|| version_of(&about));
            if given.name.as_deref().unwrap_or(about["name"].text()) != wanted.name {
            } else if is_same_version(&version, &wanted.version) {
                return copy_chart(&path, &anywhere, scratch);
            } else if given.version.is_none() {
                others.push((path, version));
            }
        }
        if let [(path, version)] = &others[..]
            && stand_in.admits(version)
        {
            let stands_in = format!("{} {version} of --chart stands in for {}", wanted.name, wanted.version);
            warnings.extend((!wanted.version.is_empty()).then_some(stands_in));
            return copy_chart(path, &anywhere, scratch);
        }
        wanted.origin.clone().and_then(|origin| self.pull(origin, &wanted.version, scratch)).map_err(|why| match others
            .pop()
        {
            _ if matches!(why, Hindrance::NoProgram(_) | Hindrance::Outside(_)) => why,
            Some((_, given)) => Hindrance::OtherVersion {
                why: why.into(),
                name: wanted.name.clone(),
                given,
                wanted: wanted.version.clone(),
            },
            None => Hindrance::NoChart { why: why.into(), name: wanted.name.clone() },
        })
    }

    fn pull(&self, origin: ChartOrigin, version: &str, scratch: &Scratch) -> Result<PathBuf, Hindrance> {
        let mut pulled = self.pulled.borrow_mut();
        let entry = pulled.entry((origin, version.to_owned())).or_insert_with_key(|(origin, _)| pull(origin, version));
        let unpacked =
            entry.as_ref().map_err(Hindrance::clone)?.path("unpacked").read_dir()?.flatten().map(|entry| entry.path());
        let chart = unpacked.into_iter().find(|folder| folder.join("Chart.yaml").is_file());
        copy_chart(
            &chart.ok_or_else(|| Hindrance::Failed("helm pull gave no chart".into()))?,
            &|path| path.canonicalize().ok(),
            scratch,
        )
    }
}

/// The user's own, with no plugin to run and no cluster to contact.
pub(super) fn helm(scratch: &Scratch) -> Command {
    let mut helm = helm_with_plugins(scratch);
    helm.env("HELM_PLUGINS", scratch.path("no-plugins"));
    helm
}

fn helm_with_plugins(scratch: &Scratch) -> Command {
    let mut helm = Command::new(env::var_os("HELM_BIN").filter(|path| !path.is_empty()).unwrap_or("helm".into()));
    helm.env("KUBECONFIG", scratch.path("no-kubeconfig")).env_remove("HELM_DEBUG");
    helm
}

fn pull(origin: &ChartOrigin, version: &str) -> Result<Scratch, Hindrance> {
    let scratch = Scratch::new()?;
    let mut helm = if matches!(origin, ChartOrigin::Named(_)) { helm_with_plugins(&scratch) } else { helm(&scratch) };
    helm.args(["pull", "--untar", "--untardir"]).arg(scratch.path("unpacked"));
    let is_a_digest = version.starts_with("sha256:");
    // A tag has `_` for the `+` of a version.
    helm.args((!version.is_empty() && !is_a_digest).then(|| format!("--version={}", version.replace('_', "+"))));
    let pinned = |address: &str| if is_a_digest { format!("{address}@{version}") } else { address.to_owned() };
    match origin {
        ChartOrigin::Repository { url, name } => helm.arg(format!("--repo={url}")).args(["--", name]),
        ChartOrigin::Registry { url, is_plain_http } => {
            helm.args(is_plain_http.then_some("--plain-http")).arg("--").arg(pinned(url))
        }
        ChartOrigin::Named(name) => helm.arg("--").arg(pinned(name)),
        ChartOrigin::Here(_) => return Err(Hindrance::Failed("a chart of the repository is not pulled".into())),
    };
    program::output(&mut helm).map_err(without_passwords)?;
    Ok(scratch)
}

/// An address may have one before its host.
fn without_passwords(mut cause: Cause) -> Hindrance {
    if let Cause::ProgramFailed { message, .. } = &mut cause {
        let word = |word: &str| match word.split_once("://").zip(word.rsplit_once('@')) {
            Some(((scheme, _), (_, host))) if !host.starts_with("sha256:") => format!("{scheme}://{host}"),
            _ => word.to_owned(),
        };
        *message = message.split(' ').map(word).collect::<Vec<_>>().join(" ");
    }
    cause.into()
}

/// Its Chart.yaml.
pub(super) fn about(chart: &Path, scratch: &Scratch) -> Result<Value, Hindrance> {
    if chart.is_dir() {
        return Ok(tree::contents(&chart.join("Chart.yaml")));
    }
    let shown = program::output(helm(scratch).args(["show", "chart", "--"]).arg(chart))?;
    Ok(tree::settled(&String::from_utf8_lossy(&shown)))
}

fn version_of(about: &Value) -> String {
    about["version"].as_str().map_or_else(|| about["version"].to_string(), str::to_owned)
}

type Confine<'a> = &'a dyn Fn(&Path) -> Option<PathBuf>;

fn copy_chart(chart: &Path, confine: Confine, scratch: &Scratch) -> Result<PathBuf, Hindrance> {
    let copy = scratch.place_of(chart);
    if chart.is_file() {
        return scratch.write(copy, tree::bytes(chart)?);
    } else if copy.join("Chart.yaml").exists() {
        return Ok(copy);
    }
    let name = |path: &Path| path.strip_prefix(chart.parent().unwrap_or(chart)).unwrap_or(path).display().to_string();
    let declared =
        |file: &str| confine(&chart.join(file)).map(|file| tree::contents(&file)["dependencies"].items().to_vec());
    let dependencies: Vec<_> = ["Chart.yaml", "requirements.yaml"].into_iter().filter_map(declared).flatten().collect();
    for entry in WalkDir::new(chart).follow_links(true).into_iter().filter_entry(|entry| !folder::is_gits_own(entry)) {
        let entry = entry.map_err(std::io::Error::from)?;
        let real = confine(entry.path()).ok_or_else(|| Hindrance::Outside(name(entry.path())))?;
        let inside = entry.path().strip_prefix(chart).unwrap_or(entry.path());
        if real.is_file() && !is_stale(inside, &dependencies) {
            scratch.write(copy.join(inside), tree::bytes(&real)?)?;
        }
    }
    for path in dependencies.iter().filter_map(|own| own["repository"].text().strip_prefix("file://")) {
        let real = confine(&chart.join(path)).filter(|_| Path::new(path).is_relative());
        let below = copy_chart(&real.ok_or_else(|| Hindrance::Outside(path.to_owned()))?, confine, scratch)?;
        // Helm follows the path from the copy, where it must lead to the copy.
        if copy.join(path).canonicalize().ok() != below.canonicalize().ok() {
            return Err(Hindrance::Outside(path.to_owned()));
        }
    }
    fetch_dependencies(&copy, &dependencies, scratch).map_err(without_passwords)?;
    Ok(copy)
}

/// An archive that `helm dependency build` left in a work tree would hide a change of the dependency.
fn is_stale(file: &Path, dependencies: &[Value]) -> bool {
    let archive = file.strip_prefix("charts").ok().and_then(Path::to_str).and_then(|name| name.strip_suffix(".tgz"));
    let is_outdated = |dependency: &Value| {
        let version =
            archive?.strip_prefix(dependency["name"].text())?.strip_prefix('-').filter(|own| is_exact(own))?;
        let wanted = dependency["version"].text();
        Some(
            dependency["repository"].text().starts_with("file://")
                || (is_exact(wanted) && !is_same_version(version, wanted)),
        )
    };
    dependencies.iter().filter_map(is_outdated).min() == Some(true)
}

/// With a Chart.lock, Helm wants each repository added first. That is done in a list of our own, as Argo CD does it.
fn fetch_dependencies(chart: &Path, dependencies: &[Value], scratch: &Scratch) -> Result<(), Cause> {
    match ensure_dependencies(helm(scratch), chart) {
        Err(Cause::ProgramFailed { message, .. }) if message.contains("no repository definition") => {}
        result => return result,
    }
    let with_own_list = || {
        let mut helm = helm(scratch);
        helm.env("HELM_REPOSITORY_CONFIG", scratch.path("repositories.yaml"))
            .env("HELM_REPOSITORY_CACHE", scratch.path("cache"));
        helm
    };
    let urls = dependencies.iter().map(|own| own["repository"].text()).filter(|url| url.starts_with("http"));
    for (index, url) in urls.enumerate() {
        program::output(with_own_list().args(["repo", "add", "--force-update", "--", &format!("r{index}"), url]))?;
    }
    ensure_dependencies(with_own_list(), chart)
}

fn last_part(reference: &str) -> &str {
    reference.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

fn is_exact(version: &str) -> bool {
    semver::Version::parse(version.trim_start_matches('v')).is_ok()
}

fn is_same_version(one: &str, other: &str) -> bool {
    one.trim_start_matches('v') == other.trim_start_matches('v')
}
