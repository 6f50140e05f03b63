//! Files, folders and standard input to text and objects.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use walkdir::WalkDir;

use super::limits::MAX_FILE_BYTES;
use super::objects::{Strays, parse_with};
use super::{Cause, Document, Error};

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

/// The objects in files, folders and `-`, in the order given.
pub fn load(paths: &[PathBuf], depth: Depth) -> Result<Vec<Document>, Error> {
    let mut documents = Vec::new();
    for path in paths {
        documents.extend(load_as(path, display_name(path), depth)?);
    }
    Ok(documents)
}

/// The text of a file, a pipe, or standard input for `-`. A byte order mark selects UTF-16.
pub fn read_text(path: &Path) -> Result<String, Error> {
    read_text_as(path, display_name(path))
}

/// Loads `path`, which the user knows as `shown_as`.
pub(super) fn load_as(path: &Path, shown_as: &Path, depth: Depth) -> Result<Vec<Document>, Error> {
    let load_file =
        |file: &Path, name: &Path, strays| parse_with(&read_text_as(file, name)?, &name.to_string_lossy(), strays);
    if path == STDIN || !path.is_dir() {
        return load_file(path, shown_as, Strays::Refuse);
    }
    let mut documents = Vec::new();
    for file in manifests_in(path, depth)? {
        let name = shown_as.join(file.strip_prefix(path).unwrap_or(&file));
        documents.extend(load_file(&file, &name, Strays::Skip)?);
    }
    Ok(documents)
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

fn manifests_in(folder: &Path, depth: Depth) -> Result<Vec<PathBuf>, Error> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth.levels());
    let entries = walk.sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| !is_hidden(entry.file_name())) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Error::io(&path, error.into())
        })?;
        if has_manifest_extension(entry.path()) && !entry.path().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

pub(super) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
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
