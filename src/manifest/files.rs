//! Files, folders and standard input to text and objects.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use walkdir::WalkDir;

use super::limits::MAX_FILE_BYTES;
use super::objects::{Strays, parse_with};
use super::{Cause, Document, Error, Location};

const STDIN: &str = "-";

/// How far to look into a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Shallow,
    Recursive,
}

impl Depth {
    pub(super) fn levels(self) -> usize {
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
        if path != STDIN && path.is_dir() {
            for file in manifests_in(path, depth)? {
                documents.extend(load_file(&file, Strays::Skip)?);
            }
        } else {
            documents.extend(load_file(path, Strays::Refuse)?);
        }
    }
    Ok(documents)
}

/// The text of a file, a pipe, or standard input for `-`. A byte order mark selects UTF-16.
pub fn read_text(path: &Path) -> Result<String, Error> {
    refuse_url(path)?;
    let name = display_name(path);
    if path == STDIN {
        return read_from(io::stdin().lock(), &name);
    }
    let file = File::open(path).map_err(|error| Error::io(path, error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > MAX_FILE_BYTES as u64 {
        return Err(Cause::TooLarge.in_path(path));
    }
    read_from(file, &name)
}

pub(super) fn read_from(source: impl Read, name: &str) -> Result<String, Error> {
    let fail = |cause: Cause| cause.at(Location::whole_file(name));
    let mut bytes = Vec::new();
    let read = source
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes);
    if read.map_err(|error| fail(Cause::Io(error)))? > MAX_FILE_BYTES {
        return Err(fail(Cause::TooLarge));
    }
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if malformed {
        let valid = text.split('\u{fffd}').next().unwrap_or_default();
        let line = valid.split('\n').count();
        return Err(Cause::Encoding(encoding.name()).on(line).in_file(name));
    }
    Ok(text.into_owned())
}

pub(super) fn load_file(path: &Path, strays: Strays) -> Result<Vec<Document>, Error> {
    parse_with(&read_text(path)?, &display_name(path), strays)
}

pub(super) fn manifests_in(folder: &Path, depth: Depth) -> Result<Vec<PathBuf>, Error> {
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

fn display_name(path: &Path) -> String {
    if path == STDIN {
        return "<stdin>".into();
    }
    path.to_string_lossy().into_owned()
}
