//! Text for an 80-column terminal. Whatever passes through here cannot drive the terminal.

use comfy_table::{ContentArrangement, Table, presets};

use crate::util::words;

pub const WIDTH: usize = 80;

/// Wraps at blanks only, so that names and flags stay whole.
pub fn wrap(text: &str, first: &str, rest: &str) -> Vec<String> {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first)
        .subsequent_indent(rest)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::wrap(&words::inert(text), options).into_iter().map(|line| no_command(line.into())).collect()
}

/// The same for a text that starts with a field's path, which is broken at its dots if it must be.
pub fn wrap_path(text: &str, first: &str, rest: &str) -> Vec<String> {
    let path = text.split(' ').next().unwrap_or_default();
    let room = WIDTH - first.len();
    let dot =
        path.match_indices('.').map(|(at, _)| at).rfind(|at| (1..=room).contains(at)).filter(|_| path.len() > room);
    match dot {
        Some(dot) => [wrap(&text[..dot], first, rest), wrap_path(&text[dot..], rest, rest)].concat(),
        None => wrap(text, first, rest),
    }
}

/// GitHub Actions takes a line of a job's log that starts with `::` for a command.
pub fn no_command(line: String) -> String {
    if line.trim_start().starts_with("::") { line.replacen("::", "\\::", 1) } else { line }
}

pub fn indented(text: &str, indent: usize) -> Vec<String> {
    let indent = " ".repeat(indent);
    wrap(text, &indent, &indent)
}

/// Borderless columns, indented by two. Cells wrap only if the whole would not fit.
pub fn columns(header: &[&str], rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>) -> Vec<String> {
    arrange(ContentArrangement::Dynamic, header, rows)
}

/// The same with exactly one line for each row.
pub fn rows(header: &[&str], rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>) -> Vec<String> {
    arrange(ContentArrangement::Disabled, header, rows)
}

fn arrange(
    arrangement: ContentArrangement,
    header: &[&str],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
) -> Vec<String> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(arrangement).set_width(WIDTH as u16);

    let rows = rows.into_iter().map(|row| Vec::from_iter(row.into_iter().map(|cell| words::inert(&cell))));
    table.set_header(header.to_vec()).add_rows(rows);
    table.lines().map(|line| no_command(format!(" {}", line.trim_end()))).collect()
}
