//! Splits a file into documents where kubectl does, and reads each as JSON or YAML.

use regex::bytes::Regex;

use super::error::{Cause, Fault};
use super::limits::{MAX_FILE_BYTES, ParseLimits, check_values};
use super::tree::Located;
use super::{json, yaml};

/// The documents of a file, less the empty ones.
pub(super) fn read(text: &str) -> Result<Vec<Located>, Fault> {
    if text.len() > MAX_FILE_BYTES {
        return Err(Cause::TooLarge.on(0));
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    check_values(text).map_err(|cause| cause.on(0))?;
    let mut budget = ParseLimits::FULL;
    let mut nodes = Vec::new();
    let mut section = Section { text, lines_above: 0 };
    let mut start = 0;
    let mut end = 0;
    for (index, line) in text.split_inclusive('\n').enumerate() {
        check_characters(line).map_err(|cause| cause.on(index + 1))?;
        if is_separator(line).map_err(|cause| cause.on(index + 1))? {
            section.text = &text[start..end];
            section.read(&mut budget, &mut nodes)?;
            section.lines_above = index + 1;
            start = end + line.len();
        }
        end += line.len();
    }
    section.text = &text[start..];
    section.read(&mut budget, &mut nodes)?;
    Ok(nodes)
}

/// The YAML parser would take a NUL for the end of the file, and drop the rest.
fn check_characters(line: &str) -> Result<(), Cause> {
    let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\t' | b'\r' | b'\n');
    if line.bytes().any(is_control) {
        return Err(Cause::Yaml("control characters are not allowed".into()));
    }
    Ok(())
}

fn is_separator(line: &str) -> Result<bool, Cause> {
    match line.strip_prefix("---").map(str::trim) {
        None => Ok(false),
        Some(rest) if rest.is_empty() || rest.starts_with('#') => Ok(true),
        Some(_) => Err(Cause::Yaml("only a comment may follow `---`".into())),
    }
}

/// The text between two `---` lines.
#[derive(Clone, Copy)]
struct Section<'a> {
    text: &'a str,
    lines_above: usize,
}

impl<'a> Section<'a> {
    fn read(self, budget: &mut ParseLimits, nodes: &mut Vec<Located>) -> Result<(), Fault> {
        let mut rest = self;
        while !rest.text.trim_ascii_start().is_empty() {
            let (node, after) = rest.first(budget).map_err(|fault| rest.explain(fault))?;
            if !node.value.is_null() {
                nodes.push(node);
            }
            let consumed = &rest.text[..rest.text.len() - after.len()];
            rest.lines_above += consumed.bytes().filter(|&byte| byte == b'\n').count();
            rest.text = after;
        }
        Ok(())
    }

    /// The first document, and the text after it. Only JSON leaves any.
    fn first(self, budget: &mut ParseLimits) -> Result<(Located, &'a str), Fault> {
        let as_yaml =
            |budget| self.check_line_breaks().and_then(|()| Ok((yaml::read(self.text, self.lines_above, budget)?, "")));
        let Some(body) = self.text.trim_ascii_start().strip_prefix('{') else {
            return as_yaml(budget);
        };
        let looks_like_json = body.trim_ascii_start().starts_with('"');
        match json::read(self.text, self.lines_above, budget) {
            Err(fault) if matches!(fault.cause, Cause::Json(_)) => {
                as_yaml(budget).map_err(|yaml: Fault| match yaml.cause {
                    Cause::Yaml(_) if looks_like_json => fault,
                    _ => yaml,
                })
            }
            result => result,
        }
    }

    /// kubectl breaks lines at these, even in a comment, and so reads what no editor or review shows.
    fn check_line_breaks(self) -> Result<(), Fault> {
        let at = if self.text.is_ascii() { None } else { self.text.find(['\u{85}', '\u{2028}', '\u{2029}']) };
        let cause = || Cause::Yaml("an invisible line break (U+0085, U+2028 or U+2029); remove or escape it".into());
        at.map_or(Ok(()), |at| Err(cause().on(self.lines_above + self.text[..at].split('\n').count())))
    }

    /// Names the likely reason behind a fault, and keeps confidential text out of it.
    fn explain(self, fault: Fault) -> Fault {
        match fault.cause {
            Cause::Yaml(_) | Cause::Json(_) => match self.template_line(fault.line) {
                Some(line) => Cause::Template.on(line),
                None => self.slip(fault.line).unwrap_or(fault),
            },
            Cause::DuplicateKey { first, .. } if self.may_be_confidential() => {
                Cause::DuplicateKey { key: None, first }.on(fault.line)
            }
            _ => fault,
        }
    }

    /// A usual slip, such as what pasting from a web page leaves behind, on or just above `fault_line`.
    fn slip(self, fault_line: usize) -> Option<Fault> {
        let lines = (self.lines_above + 1..=fault_line).zip(self.text.lines());
        lines.filter(|(number, _)| number + 2 >= fault_line).find_map(|(number, line)| {
            let cause = match line.trim_ascii_start() {
                line if line.starts_with("```") => "remove the Markdown code fence",
                line if line.starts_with("//") => "`//` starts no comment in YAML or JSON",
                line if line.starts_with("*/") => "put a key that starts with `*` in quotes",
                line if line.starts_with('\u{a0}') || line.contains(":\u{a0}") => {
                    "replace the no-break space with a plain one"
                }
                _ => return None,
            };
            Some(Cause::Yaml(cause.into()).on(number))
        })
    }

    /// The line of a template action that can account for a syntax error on `fault_line`.
    fn template_line(self, fault_line: usize) -> Option<usize> {
        // An action where a key, an item or a value starts, or quotes within a quoted action.
        let action = Regex::new(r#"(?-u)^\s*(- +)*([^\s"'#]+: +)?\{\{|^[^#]*"[^"]*\{\{[^}]*""#).ok()?;
        // The parser notices the damage on the line of the action or soon after.
        let nearby = fault_line.saturating_sub(2)..=fault_line;
        let lines = (self.lines_above + 1..).zip(self.text.lines());
        let mut lines = lines.filter(|(number, _)| nearby.contains(number));
        let (number, _) = lines.find(|(_, line)| line.contains("{{") && action.is_match(line.as_bytes()))?;
        Some(number)
    }

    fn may_be_confidential(self) -> bool {
        self.text.split("kind").skip(1).any(|after| {
            let kind = after.trim_start_matches(|c: char| !c.is_alphabetic());
            kind.starts_with("Secret") || kind.starts_with("ConfigMap")
        })
    }
}
