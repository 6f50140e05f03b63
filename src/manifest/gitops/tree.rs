//! The files around one side's manifests, in which releases find their values and charts.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{self, Path, PathBuf};

use regex::bytes::RegexBuilder;
use serde_json::Value;
use walkdir::WalkDir;

use super::is_release;
use crate::manifest::git::Checkout;
use crate::manifest::source::Renderer;
use crate::manifest::{
    Depth, Document, ManifestError, Source, files, folder, kustomization, parse_value, repository_root,
};

#[derive(Default)]
pub struct Tree {
    tops: Tops,
    /// The folders that were read as plain files, so that their kustomizations were not built.
    unbuilt: Vec<(PathBuf, Depth)>,
    kustomizations: OnceCell<Vec<Kustomization>>,
    /// Keeps a revision's files on disk.
    _checkouts: Vec<Checkout>,
}

/// A kustomization that was not built.
pub(super) struct Kustomization {
    pub file: PathBuf,
    pub value: Value,
    /// The releases in the files that it includes.
    pub releases: Vec<Document>,
}

impl Kustomization {
    fn read(file: PathBuf) -> Self {
        let mut releases = Vec::new();
        for included in kustomization::reach(&file) {
            let documents = folder::load_among_others(&included, &included).unwrap_or_default();
            releases.extend(documents.into_iter().filter(is_release));
        }
        Self { value: kustomization::read(&file), file, releases }
    }
}

/// Where the paths that releases name are looked for.
enum Tops {
    Repositories(Vec<PathBuf>),
    /// Each is some folder of a repository, so it holds a path with any number of its first parts left out.
    Folders(Vec<PathBuf>),
}

impl Default for Tops {
    fn default() -> Self {
        Self::Folders(Vec::new())
    }
}

impl Tree {
    /// What is in the folders among `sources`.
    pub fn of_folders(sources: &[Source]) -> Self {
        let folders = sources.iter().map(|source| source.path.to_owned()).filter(|path| path.is_dir());
        let unbuilt = sources.iter().filter_map(|source| unbuilt(*source, source.path.to_owned()));
        Self { tops: Tops::Folders(folders.collect()), unbuilt: unbuilt.collect(), ..Self::default() }
    }

    /// The whole repositories that `sources` are in.
    pub fn of_work_tree(sources: &[Source]) -> Self {
        let top = |source: &Source| Some(repository_root(&path::absolute(source.path).ok()?)?.to_owned());
        let mut tops: Vec<_> = sources.iter().filter_map(top).collect();
        tops.dedup();
        Self { tops: Tops::Repositories(tops), ..Self::of_folders(sources) }
    }

    /// The same at a git revision.
    pub fn of_revision(sources: &[Source], reference: &str) -> Result<Self, ManifestError> {
        let mut checkouts = BTreeMap::<_, Checkout>::new();
        let mut folders = Vec::new();
        for source in sources {
            let (revision, relative) = source.revision(reference)?;
            if !checkouts.contains_key(&revision.root) {
                let checkout = revision.check_out_all(&relative).map_err(|cause| cause.in_path(source.path))?;
                checkouts.insert(revision.root.clone(), checkout);
            }
            folders.extend(unbuilt(*source, checkouts[&revision.root].root.join(relative)));
        }
        let tops = Tops::Repositories(checkouts.values().map(|checkout| checkout.root.clone()).collect());
        Ok(Self { tops, unbuilt: folders, _checkouts: checkouts.into_values().collect(), ..Self::default() })
    }

    /// The contents of the files that a path may stand for, by their names.
    pub(super) fn files(&self, path: &str) -> Result<BTreeMap<String, Value>, ManifestError> {
        let parts = parts_of(path);
        let (tops, most_left_out) = match &self.tops {
            Tops::Repositories(tops) => (tops, 0),
            Tops::Folders(tops) => (tops, parts.len()),
        };
        let mut found = BTreeMap::new();
        for top in tops {
            let ends = (0..=most_left_out).map(|left_out| &parts[left_out..]);
            // A lone `*` would take in the whole folder.
            let mut matches = ends.filter(|end| !end.is_empty() && **end != ["*"]).map(|end| matching(top, end));
            for (name, file) in matches.find(|files| !files.is_empty()).unwrap_or_default() {
                found.insert(name, contents(&file)?);
            }
        }
        Ok(found)
    }

    pub(super) fn kustomizations(&self) -> &[Kustomization] {
        self.kustomizations.get_or_init(|| {
            // These folders have just been read, with any error reported.
            let files =
                self.unbuilt.iter().flat_map(|(dir, depth)| folder::manifests_in(dir, *depth).unwrap_or_default());
            files.filter(|file| kustomization::is_named(file)).map(Kustomization::read).collect()
        })
    }
}

fn unbuilt(source: Source, path: PathBuf) -> Option<(PathBuf, Depth)> {
    match source.renderer {
        Renderer::Files(depth) if path.is_dir() => Some((path, depth)),
        _ => None,
    }
}

/// The parts of a path, with `.` and `..` resolved and a `*` for each template. It never leads above its top.
fn parts_of(path: &str) -> Vec<String> {
    let mut pieces = path.split("{{");
    let mut pattern = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        pattern.push('*');
        pattern.push_str(piece.split_once("}}").map_or("", |(_, rest)| rest));
    }
    let mut parts = Vec::new();
    for part in pattern.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part.to_owned()),
        }
    }
    parts
}

/// A `*` spans folders, since a template may stand for several.
fn matching(top: &Path, parts: &[String]) -> Vec<(String, PathBuf)> {
    let start: PathBuf = parts.iter().take_while(|part| !part.contains('*')).collect();
    let pattern = parts.join("/");
    if !pattern.contains('*') {
        let file = top.join(start);
        return if file.is_file() { vec![(pattern, file)] } else { Vec::new() };
    }
    let pattern: Vec<_> = pattern.replace("**/", "*").split('*').map(regex::escape).collect();
    let Ok(pattern) = RegexBuilder::new(&format!("^{}$", pattern.join("(?-u:.)*"))).build() else { return Vec::new() };
    let walk = WalkDir::new(top.join(start))
        .into_iter()
        .filter_entry(|entry| !folder::is_gits_own(entry) || entry.depth() == 0);
    let named = walk.flatten().filter_map(|entry| {
        let name = entry.path().strip_prefix(top).ok()?.to_string_lossy().replace('\\', "/");
        Some((name, entry.into_path()))
    });
    named.filter(|(name, file)| pattern.is_match(name.as_bytes()) && file.is_file()).collect()
}

/// A file as [`settled`] has it, or its bytes if it is no text.
pub(super) fn contents(file: &Path) -> Result<Value, ManifestError> {
    let opened = File::open(file).map_err(|error| ManifestError::io(file, error))?;
    let bytes = files::read_limited(opened).map_err(|cause| cause.in_path(file))?;
    Ok(match files::decode(&bytes, "") {
        Ok(text) => settled(&text),
        Err(_) => bytes.escape_ascii().to_string().into(),
    })
}

/// YAML without its comments and layout, so that only a change of meaning is a change. Other text stays as it is.
pub(super) fn settled(text: &str) -> Value {
    match parse_value(text, "") {
        Ok(document) if !document.value.is_string() => document.value,
        _ => text.replace("\r\n", "\n").into(),
    }
}
