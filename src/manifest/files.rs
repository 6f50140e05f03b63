//! Files, folders and standard input to text and objects.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use walkdir::WalkDir;

use super::limits::MAX_FILE_BYTES;
use super::objects::{Strays, parse_with};
use super::{Cause, Document, Error, kustomization};

pub(super) const STDIN: &str = "-";

/// How far to look into a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Shallow,
    Recursive,
}

impl Depth {
    fn levels(self) -> usize {
        match self {
            Self::Shallow => 1,
            Self::Recursive => usize::MAX,
        }
    }
}

/// The objects in a file, a folder or `-`.
pub fn load(path: &Path, depth: Depth) -> Result<Vec<Document>, Error> {
    load_as(path, display_name(path), depth)
}

/// The text of a file, a pipe, or standard input for `-`. A byte order mark selects UTF-16.
pub fn read_text(path: &Path) -> Result<String, Error> {
    read_text_as(path, display_name(path))
}

/// Loads `path`, which the user knows as `shown_as`.
pub(super) fn load_as(path: &Path, shown_as: &Path, depth: Depth) -> Result<Vec<Document>, Error> {
    if path == STDIN || !path.is_dir() {
        let text = read_text_as(path, shown_as)?;
        if text.trim_ascii().is_empty() && is_a_pipe(path) {
            return Err(Cause::EmptyPipe.in_path(shown_as));
        }
        return parse_with(&text, &shown_as.to_string_lossy(), Strays::Refuse);
    }
    let mut documents = Vec::new();
    for file in manifests_in(path, depth)? {
        let name = shown_as.join(file.strip_prefix(path).unwrap_or(&file));
        if !kustomization::is_named(&file) {
            documents.extend(load_among_others(&file, &name)?);
        } else if kustomization::changes_a_cluster(&file) {
            return Err(Cause::Unbuilt.in_path(&name));
        }
    }
    Ok(documents)
}

/// A fault in a file that has nothing to do with ScyllaDB, such as a template of another chart, stops nothing.
fn load_among_others(file: &Path, shown_as: &Path) -> Result<Vec<Document>, Error> {
    const SIGNS: [&str; 4] = ["scyllacluster", "scylladb.com", "scylla/cluster", "racks"];
    let (bytes, name) = (read_bytes(file).map_err(|cause| cause.in_path(shown_as))?, shown_as.to_string_lossy());
    decode(&bytes, &name).and_then(|text| parse_with(&text, &name, Strays::Skip)).or_else(|error| {
        // Without its zero bytes, UTF-16 reads well enough for this.
        let text = String::from_utf8_lossy(&bytes).replace('\0', "").to_lowercase();
        if SIGNS.iter().any(|sign| text.contains(sign)) { Err(error) } else { Ok(Vec::new()) }
    })
}

fn is_a_pipe(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|about| std::os::unix::fs::FileTypeExt::is_fifo(&about.file_type())) {
        return true;
    }
    path == STDIN
}

fn read_text_as(path: &Path, shown_as: &Path) -> Result<String, Error> {
    refuse_url(path)?;
    let bytes = read_bytes(path).map_err(|cause| cause.in_path(shown_as))?;
    decode(&bytes, &shown_as.to_string_lossy())
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Cause> {
    if path == STDIN {
        return read_limited(io::stdin().lock());
    }
    let file = File::open(path).map_err(Cause::Io)?;
    if file.metadata().map_err(Cause::Io)?.len() > MAX_FILE_BYTES as u64 {
        return Err(Cause::TooLarge);
    }
    read_limited(file)
}

pub(super) fn read_limited(source: impl Read) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    let mut source = source.take(MAX_FILE_BYTES as u64 + 1);
    if source.read_to_end(&mut bytes).map_err(Cause::Io)? > MAX_FILE_BYTES {
        return Err(Cause::TooLarge);
    }
    Ok(bytes)
}

pub(super) fn decode(bytes: &[u8], name: &str) -> Result<String, Error> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if malformed {
        let valid = text.split('\u{fffd}').next().unwrap_or_default();
        let line = valid.split('\n').count();
        return Err(Cause::Encoding(encoding.name()).on(line).in_file(name));
    }
    Ok(text.into_owned())
}

pub(super) fn manifests_in(folder: &Path, depth: Depth) -> Result<Vec<PathBuf>, Error> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth.levels());
    let entries = walk.sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Error::io(&path, error.into())
        })?;
        if (has_manifest_extension(entry.path()) || kustomization::is_named(entry.path())) && !entry.path().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

pub(super) fn has_manifest_extension(path: &Path) -> bool {
    let extension = path.extension().and_then(OsStr::to_str);
    matches!(extension, Some("yaml" | "yml" | "json"))
}

pub(super) fn refuse_url(path: &Path) -> Result<(), Error> {
    match path.to_string_lossy().split_once("://") {
        Some(("http" | "https", _)) => Err(Cause::Url.in_path(path)),
        _ => Ok(()),
    }
}

fn display_name(path: &Path) -> &Path {
    if path == STDIN { Path::new("<stdin>") } else { path }
}
