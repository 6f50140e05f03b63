//! Counting and listing things in sentences.

use std::fmt::Display;

/// `1 pod`, `2 pods`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b, c and 7 more`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    const MOST: usize = 4;
    let mut words: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if words.len() > MOST {
        let more = words.split_off(MOST - 1).len();
        words.push(format!("{more} more"));
    }
    match words.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

/// A value on one line, cut to about `most` characters.
pub fn brief(value: &serde_json::Value, most: usize) -> String {
    let text = match value {
        serde_json::Value::Null => "(unset)".to_owned(),
        other => other.to_string(),
    };
    text.char_indices().nth(most).map_or_else(|| text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

/// One word of a command that we print, quoted so that a shell takes it as text.
pub fn shell(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=@,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Text from a manifest or a cluster with its control characters spelled out, so that it cannot drive a terminal.
/// CI runners take `##[` for a command.
pub fn inert(text: &str) -> String {
    let is_active = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().fold(String::with_capacity(text.len()), |mut safe, c| {
        if c == '[' && safe.ends_with("##") {
            safe.push_str("\\[")
        } else if is_active(c) {
            safe.extend(c.escape_default())
        } else {
            safe.push(c)
        }
        safe
    })
}
