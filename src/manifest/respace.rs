//! Adds the white space that YAML 1.2 demands and kubectl does not.
//!
//! kubectl takes lines inside brackets or quotes at any indentation, and a comment right after a
//! closing quote or bracket. A space in those places changes no value and no line number.

use saphyr_parser::ScanError;

use super::limits::MAX_FILE_BYTES;

const MAX_PADDING: usize = 256;

/// The text with spaces added where the parser stopped, if that may help.
pub(super) fn repair(text: &str, error: &ScanError) -> Option<String> {
    // The parser also counts a lone CR as a line, so its position would not be ours.
    if text.split('\r').skip(1).any(|after| !after.starts_with('\n')) {
        return None;
    }
    let lines = text.split_inclusive('\n');
    let above = lines.take(error.marker().line().checked_sub(1)?);
    let line = above.map(str::len).sum();
    let (column, _) = text[line..].char_indices().nth(error.marker().col())?;
    let at = line + column;
    let (places, width) = match error.info() {
        "invalid indentation" | "invalid indentation in flow construct" => (vec![line], padding(&text[..line])),
        "invalid indentation in quoted scalar" => {
            let breaks = quoted(&text[at..])?.match_indices('\n');
            let lines = breaks.map(|(offset, _)| at + offset + 1);
            (lines.collect(), padding(&text[..at]))
        }
        info if info.starts_with("comments must be separated") => (vec![at], 1),
        _ => return None,
    };
    if places.len() * width > MAX_FILE_BYTES {
        return None;
    }
    let mut repaired = String::new();
    let mut start = 0;
    for place in places {
        repaired += &text[start..place];
        repaired += &" ".repeat(width);
        start = place;
    }
    Some(repaired + &text[start..])
}

/// Deeper than any block that `above` opens.
fn padding(above: &str) -> usize {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-', '?', ':']).len();
    MAX_PADDING.min(above.lines().map(indent).max().unwrap_or(0) + 1)
}

/// The quoted scalar that `text` starts with, up to its closing quote.
fn quoted(text: &str) -> Option<&str> {
    let mut chars = text.char_indices().peekable();
    let (_, quote) = chars.next().filter(|(_, c)| matches!(c, '"' | '\''))?;
    while let Some((offset, c)) = chars.next() {
        let escapes = match quote {
            '"' => c == '\\',
            _ => c == quote && chars.peek().is_some_and(|(_, next)| *next == quote),
        };
        if escapes {
            chars.next();
        } else if c == quote {
            return Some(&text[..offset]);
        }
    }
    None
}
