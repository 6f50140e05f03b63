//! Files, pipes and standard input to text and objects.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::limits::MAX_FILE_BYTES;
use super::objects::{Strays, parse_with};
use super::{Cause, Depth, Document, ManifestError, folder};

pub(super) const STDIN: &str = "-";

/// The objects in a file, a folder or `-`.
pub fn load(path: &Path, depth: Depth) -> Result<Vec<Document>, ManifestError> {
    load_as(path, display_name(path), depth)
}

/// The text of a file, a pipe, or standard input for `-`. A byte order mark selects UTF-16.
pub fn read_text(path: &Path) -> Result<String, ManifestError> {
    read_text_as(path, display_name(path))
}

/// Loads `path`, which the user knows as `shown_as`.
pub(super) fn load_as(path: &Path, shown_as: &Path, depth: Depth) -> Result<Vec<Document>, ManifestError> {
    if path == STDIN || !path.is_dir() {
        let text = read_text_as(path, shown_as)?;
        if text.trim_ascii().is_empty() && is_a_pipe(path) {
            return Err(Cause::EmptyPipe.in_path(shown_as));
        }
        return parse_with(&text, &shown_as.to_string_lossy(), Strays::Refuse);
    }
    folder::load(path, shown_as, depth)
}

pub fn is_a_pipe(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|about| std::os::unix::fs::FileTypeExt::is_fifo(&about.file_type())) {
        return true;
    }
    path == STDIN
}

pub(super) fn read_text_as(path: &Path, shown_as: &Path) -> Result<String, ManifestError> {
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

pub(super) fn decode(bytes: &[u8], name: &str) -> Result<String, ManifestError> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if malformed {
        let valid = text.split('\u{fffd}').next().unwrap_or_default();
        let line = valid.split('\n').count();
        return Err(Cause::Encoding(encoding.name()).on(line).in_file(name));
    }
    Ok(text.into_owned())
}

pub(super) fn refuse_url(path: &Path) -> Result<(), ManifestError> {
    match path.to_string_lossy().split_once("://") {
        Some(("http" | "https", _)) => Err(Cause::Url.in_path(path)),
        _ => Ok(()),
    }
}

fn display_name(path: &Path) -> &Path {
    if path == STDIN { Path::new("<stdin>") } else { path }
}
