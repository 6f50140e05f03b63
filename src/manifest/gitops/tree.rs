//! The files around one side's manifests, in which Flux and Argo CD find their folders, charts and values.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use regex::bytes::{Regex, RegexBuilder};
use serde_json::Value;
use walkdir::WalkDir;

use super::hindrance::Hindrance;
use crate::manifest::git::{self, Checkout};
use crate::manifest::source::Renderer;
use crate::manifest::{
    Depth, Document, ManifestError, Source, files, folder, kustomization, parse_value, read_text, repository_root,
};

type Objects = Rc<[Document]>;

/// All its paths are real ones, with no link in them.
#[derive(Default)]
pub struct Tree {
    /// Where the paths of a repository are looked for, likeliest first.
    tops: Vec<Top>,
    /// The paths of the other side, where both are on one disk.
    others: Vec<PathBuf>,
    /// The folders that were read as plain files, so that their kustomizations were not built.
    unbuilt: Vec<(PathBuf, Depth)>,
    /// The names of the repositories that git fetches from.
    remotes: Vec<String>,
    reference: Option<String>,
    by_file: RefCell<BTreeMap<PathBuf, Result<Objects, Hindrance>>>,
    by_name: RefCell<BTreeMap<Arc<str>, Option<PathBuf>>>,
    by_kind: RefCell<BTreeMap<String, Objects>>,
    /// Keeps a revision's files on disk.
    _checkouts: Vec<Checkout>,
}

struct Top {
    folder: PathBuf,
    /// The same in the work tree.
    original: PathBuf,
    /// It may be any folder of a repository, and so hold a path with any number of its first parts left out.
    is_partial: bool,
}

impl Top {
    fn whole(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), original: folder.to_owned(), is_partial: false }
    }

    fn ends<'a>(&self, parts: &'a [String]) -> impl Iterator<Item = &'a [String]> + use<'a> {
        let left_out = if self.is_partial { 0..parts.len() } else { 0..1 };
        left_out.map(move |count| &parts[count..])
    }
}

impl Tree {
    /// What is around `sources`. `others` are those of the other side, if that is in files too.
    pub fn of_work_tree(sources: &[Source], others: &[Source]) -> Self {
        let others: Vec<_> = others.iter().filter_map(|other| other.path.canonicalize().ok()).collect();
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let (mut own, mut partial, mut shared) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let real = source.path.canonicalize().ok().filter(|real| real.is_dir() || real.is_file());
            let path = real.unwrap_or_else(|| here.clone());
            let start = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
            let root = repository_root(start);
            if let Some(root) = root.filter(|_| others.is_empty()) {
                own.push(Top::whole(root));
                continue;
            }
            let limit = root.unwrap_or(if start.starts_with(&here) && here.parent().is_some() { &here } else { start });
            let above: Vec<_> = start.ancestors().take_while(|folder| folder.starts_with(limit)).collect();
            for folder in above.into_iter().rev() {
                let is_shared = others.iter().any(|other| other.starts_with(folder));
                if is_shared { &mut shared } else { &mut own }.push(Top::whole(folder));
            }
            partial.extend(source.path.is_dir().then(|| Top { is_partial: true, ..Top::whole(start) }));
        }
        let tops = own.into_iter().chain(partial).chain(shared).collect();
        let unbuilt = sources.iter().filter_map(|source| unbuilt(*source, source.path)).collect();
        Self { others, ..Self::new(tops, unbuilt) }
    }

    /// The whole repositories that `sources` are in, at a git revision.
    pub fn of_revision(sources: &[Source], reference: &str) -> Result<Self, ManifestError> {
        let mut checkouts = BTreeMap::<_, Checkout>::new();
        let mut tops = Vec::new();
        let mut folders = Vec::new();
        for source in sources {
            let (revision, relative) = source.revision(reference)?;
            if !checkouts.contains_key(&revision.root) {
                let checkout = revision.check_out_all(&relative).map_err(|cause| cause.in_path(source.path))?;
                tops.push(Top { original: revision.root.clone(), ..Top::whole(&checkout.root) });
                checkouts.insert(revision.root.clone(), checkout);
            }
            folders.extend(unbuilt(*source, &checkouts[&revision.root].root.join(relative)));
        }
        let reference = Some(reference.to_owned());
        Ok(Self { reference, _checkouts: checkouts.into_values().collect(), ..Self::new(tops, folders) })
    }

    fn new(mut tops: Vec<Top>, unbuilt: Vec<(PathBuf, Depth)>) -> Self {
        let mut seen = std::collections::BTreeSet::new();
        tops.retain(|top| seen.insert((top.folder.clone(), top.is_partial)));
        let repositories = tops.iter().filter(|top| top.original.join(".git").exists());
        let urls = repositories.flat_map(|top| git::remote_urls(&top.original));
        let remotes = urls.filter_map(|url| repository_name(&url)).collect();
        Self { tops, unbuilt, remotes, ..Self::default() }
    }

    pub(super) fn is_a_revision(&self) -> bool {
        self.reference.is_some()
    }

    /// False where the address is plainly another repository's. A fork or a mirror keeps the name.
    pub(super) fn may_be_at(&self, url: &str) -> bool {
        self.remotes.is_empty() || repository_name(url).is_none_or(|name| self.remotes.contains(&name))
    }

    /// A file or folder, by its path from the top of the repository.
    pub(super) fn find(&self, path: &str) -> Result<PathBuf, Hindrance> {
        let parts = parts_of(path).ok_or_else(|| Hindrance::Outside(path.to_owned()))?;
        let mut places = self.readings(&parts).into_iter().map(|(top, end)| top.join(end.join("/")));
        let found = places.find(|place| place.exists()).ok_or_else(|| Hindrance::NoFile(parts.join("/")))?;
        self.confine(&found).ok_or_else(|| Hindrance::Outside(path.to_owned()))
    }

    /// Each top with the end of the path that it may hold, likeliest first.
    fn readings<'p>(&self, parts: &'p [String]) -> Vec<(&Path, &'p [String])> {
        let start: PathBuf = parts.iter().take_while(|part| !part.contains('*')).collect();
        let (partial, whole): (Vec<_>, Vec<_>) = self.tops.iter().partition(|top| top.is_partial);
        // A path that leads into neither side's folder means just what it says.
        let is_of_a_side =
            |path: &Path| self.is_the_other_sides(path) || partial.iter().any(|top| path.starts_with(&top.folder));
        let is_literal =
            whole.iter().map(|top| top.folder.join(&start)).any(|path| path.exists() && !is_of_a_side(&path));
        let is_used = |top: &&Top| match top.is_partial {
            true => !is_literal,
            false => partial.is_empty() || !self.is_the_other_sides(&top.folder.join(&start)),
        };
        let tops = self.tops.iter().filter(is_used);
        tops.flat_map(|top| top.ends(parts).map(|end| (top.folder.as_path(), end))).collect()
    }

    /// The real path, if that is in the repository and not git's own.
    pub(super) fn confine(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        let inside = self.tops.iter().find_map(|top| real.strip_prefix(&top.folder).ok())?;
        inside.iter().all(|part| part != ".git").then_some(real)
    }

    pub(super) fn is_the_other_sides(&self, file: &Path) -> bool {
        self.others.iter().any(|other| file.starts_with(other))
    }

    /// Whether the other side finds this very file too.
    pub(super) fn is_shared(&self, file: &Path) -> bool {
        let is_own = |top: &&Top| !self.others.iter().any(|other| other.starts_with(&top.folder));
        !self.tops.iter().filter(is_own).any(|top| file.starts_with(&top.folder))
    }

    /// The files that a path may stand for, by their names. A `*` or a `{{template}}` stands for any text.
    pub(super) fn files(&self, path: &str) -> Vec<(String, PathBuf)> {
        let parts = parts_of(&without_templates(path)).unwrap_or_default();
        let starts = self.readings(&parts).into_iter();
        // A lone `*` would take in the whole folder.
        let starts = starts.filter(|(_, end)| !end.is_empty() && **end != ["*"]);
        let found = starts.map(|(top, end)| matching(top, end)).find(|files| !files.is_empty());
        found.into_iter().flatten().filter_map(|(name, file)| Some((name, self.confine(&file)?))).collect()
    }

    pub(super) fn unbuilt_kustomizations(&self) -> Vec<PathBuf> {
        // These folders have just been read, with any error reported.
        let files = self.unbuilt.iter().flat_map(|(dir, depth)| folder::manifests_in(dir, *depth).unwrap_or_default());
        files.filter(|file| kustomization::is_named(file)).collect()
    }

    /// The file that a document was read from, or whose kustomization built it.
    pub(super) fn file_of(&self, document: &Document) -> Option<PathBuf> {
        self.by_name
            .borrow_mut()
            .entry(document.location().file)
            .or_insert_with_key(|name| self.file_named(name))
            .clone()
    }

    fn file_named(&self, name: &str) -> Option<PathBuf> {
        let Some(reference) = &self.reference else { return self.confine(Path::new(name)) };
        let original = git::resolve(Path::new(name.strip_prefix(&format!("{reference}:"))?)).ok()?;
        self.confine(
            &self.tops.iter().find_map(|top| Some(top.folder.join(original.strip_prefix(&top.original).ok()?)))?,
        )
    }

    /// A file's path from its top, which is the same on both sides.
    pub(super) fn relative(&self, file: &Path) -> String {
        let inside = self.tops.iter().find_map(|top| file.strip_prefix(&top.folder).ok());
        inside.unwrap_or(file).to_string_lossy().replace('\\', "/")
    }

    /// What messages call a file.
    pub(super) fn name(&self, file: &Path) -> String {
        let original = self.tops.iter().find_map(|top| Some(top.original.join(file.strip_prefix(&top.folder).ok()?)));
        let path = from_here(original.as_deref().unwrap_or(file));
        let revision = self.reference.as_ref().map(|reference| format!("{reference}:")).unwrap_or_default();
        format!("{revision}{}", path.display())
    }

    pub(super) fn objects_in(&self, file: &Path) -> Result<Objects, Hindrance> {
        let read = || Ok(folder::load_among_others(file, Path::new(&self.name(file)))?.into());
        self.by_file.borrow_mut().entry(file.to_owned()).or_insert_with(read).clone()
    }

    /// Those of the whole repository, as their files have them.
    pub(super) fn objects_of_kind(&self, kind: &str) -> Objects {
        let search = || {
            let tops = self.tops.iter().filter(|top| self.is_a_revision() || top.folder.join(".git").exists());
            let files = tops.flat_map(|top| folder::manifests_in(&top.folder, Depth::Recursive).unwrap_or_default());
            let files = files.filter_map(|file| self.confine(&file)).filter(|file| !self.is_the_other_sides(file));
            let files = files.filter(|file| file.is_file() && read_text(file).is_ok_and(|text| text.contains(kind)));
            let objects = files.flat_map(|file| self.objects_in(&file).unwrap_or_default().to_vec());
            objects.filter(|object| object.kind() == kind).collect()
        };
        self.by_kind.borrow_mut().entry(kind.to_owned()).or_insert_with(search).clone()
    }
}

fn unbuilt(source: Source, path: &Path) -> Option<(PathBuf, Depth)> {
    match source.renderer {
        Renderer::Files(depth) if path.is_dir() => Some((path.canonicalize().ok()?, depth)),
        _ => None,
    }
}

/// None for a folder on this machine, whose name says nothing.
fn repository_name(url: &str) -> Option<String> {
    let name = url.trim_end_matches('/').rsplit(['/', ':']).next()?.trim_end_matches(".git");
    (url.contains(':') && !url.starts_with("file:") && !url.contains('{')).then(|| name.to_lowercase())
}

fn from_here(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().or_else(|_| path::absolute(".")).unwrap_or_default();
    let up =
        here.ancestors().enumerate().find_map(|(steps, above)| Some((steps, above, path.strip_prefix(above).ok()?)));
    match up {
        Some((steps, above, rest)) if steps == 0 || repository_root(above).is_some() => {
            std::iter::repeat_n("..", steps).collect::<PathBuf>().join(rest)
        }
        _ => path.to_owned(),
    }
}

/// With a `*` for each template, variable and other kind of wildcard.
fn without_templates(path: &str) -> String {
    static UNKNOWN: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?-u)\{\{.*?\}\}|\$\{[^}]*\}|\$\w+|\?|\[[^\]]*\]").ok());
    let replaced = UNKNOWN.as_ref().map(|unknown| unknown.replace_all(path.as_bytes(), b"*"));
    replaced.map_or_else(|| path.to_owned(), |pattern| String::from_utf8_lossy(&pattern).into_owned())
}

/// The parts of a path, with `.` and `..` resolved. None if it leads above its top.
fn parts_of(path: &str) -> Option<Vec<String>> {
    let mut parts = Vec::<String>::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            // A `*` may stand for any number of folders.
            ".." if parts.is_empty() && path.contains('*') => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part.to_owned()),
        }
    }
    Some(parts)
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
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !folder::is_gits_own(entry) || entry.depth() == 0);
    let named = walk.flatten().filter_map(|entry| {
        let name = entry.path().strip_prefix(top).ok()?.to_string_lossy().replace('\\', "/");
        Some((name, entry.into_path()))
    });
    named.filter(|(name, file)| pattern.is_match(name.as_bytes()) && file.is_file()).collect()
}

pub(super) fn bytes(file: &Path) -> Result<Vec<u8>, ManifestError> {
    let opened = File::open(file).map_err(|error| ManifestError::io(file, error))?;
    files::read_limited(opened).map_err(|cause| cause.in_path(file))
}

/// A file as [`settled`] has it, or its bytes if it is no text. One that cannot be read equals no other.
pub(super) fn contents(file: &Path) -> Value {
    match bytes(file) {
        Ok(bytes) => {
            files::decode(&bytes, "").map_or_else(|_| bytes.escape_ascii().to_string().into(), |text| settled(&text))
        }
        Err(error) => error.to_string().into(),
    }
}

/// YAML without its comments and layout, so that only a change of meaning is a change. Other text stays as it is.
pub(super) fn settled(text: &str) -> Value {
    match parse_value(text, "") {
        Ok(document) if !document.value.is_string() => document.value,
        _ => text.replace("\r\n", "\n").into(),
    }
}
