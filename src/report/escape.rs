//! Text for Markdown that stays text: it makes no markup, link, mention or line of its own.

use crate::util::words;

/// A sentence. What it has in backquotes becomes code.
pub fn prose(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return literal(text);
    }
    let piece = |(index, piece)| if index % 2 == 0 { literal(piece) } else { code(piece) };
    text.split('`').enumerate().map(piece).collect()
}

pub fn code(text: &str) -> String {
    // A backquote would end a code span, and a bar the table cell around it.
    if text.is_empty() || text.contains(['`', '|']) {
        format!("<code>{}</code>", literal(text))
    } else {
        format!("`{}`", words::inert(text))
    }
}

pub fn fenced(language: &str, lines: &str) -> String {
    let longest_run = lines.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{lines}\n{fence}")
}

fn literal(text: &str) -> String {
    let text = words::inert(text);
    let mut escaped = String::with_capacity(text.len());
    for (offset, c) in text.char_indices() {
        let before = &text[..offset];
        let after = &text[offset + c.len_utf8()..];
        let is_inside_a_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '|' => escaped.push_str("&#124;"),
            // Mentions, references and bare links are looked for after escapes are undone. A word joiner breaks them.
            '@' | '#' | '!' => escaped.extend(['\\', c].into_iter().chain("&#8288;".chars())),
            ':' if after.starts_with("//") => escaped.push_str(":&#8288;"),
            '.' if before.get(offset.saturating_sub(3)..).is_some_and(|end| end.eq_ignore_ascii_case("www")) => {
                escaped.push_str("&#8288;.")
            }
            '_' if is_inside_a_word => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
