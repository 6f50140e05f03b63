//! One YAML document to a tree: scalars, anchors and merge keys.

use std::borrow::Cow;
use std::collections::HashMap;

use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, StrInput, Tag};
use serde_json::Value;

use super::error::{Cause, Fault};
use super::limits::{BYTES_PER_VALUE, MAPPING_OVERHEAD, ParseLimits, check_nesting};
use super::scalar;
use super::tree::{Located, Mapping};

/// Reads the document in `text`, which has `lines_above` lines above it in its file.
pub(super) fn read(text: &str, lines_above: usize, budget: &mut ParseLimits) -> Result<Located, Fault> {
    let mut text = Cow::Borrowed(text);
    loop {
        let mut options = Options::default();
        options.set_emit_comments(false);
        let mut reader = YamlReader {
            parser: Parser::new_from_str_with_options(&text, options),
            scan_error: None,
            lines_above,
            anchors: HashMap::new(),
            budget: *budget,
        };
        let fault = match reader.document() {
            Ok(node) => {
                *budget = reader.budget;
                return Ok(node);
            }
            Err(fault) => fault,
        };
        let error = reader.scan_error.take();
        drop(reader);
        let line = fault.line;
        let repaired = error.and_then(|error| separate_comment(&text, &error)).ok_or(fault)?;
        budget.spend_on_rereading(repaired.len()).map_err(|cause| cause.on(line))?;
        text = Cow::Owned(repaired);
    }
}

/// kubectl takes a comment right after a closing quote or bracket, where the parser wants a space.
fn separate_comment(text: &str, error: &ScanError) -> Option<String> {
    let (at, _) = text.char_indices().nth(error.marker().index())?;
    (*error.kind() == ErrorKind::CommentNotSeparated).then(|| format!("{} {}", &text[..at], &text[at..]))
}

struct YamlReader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    scan_error: Option<ScanError>,
    lines_above: usize,
    anchors: HashMap<usize, (Located, Extent)>,
    budget: ParseLimits,
}

impl<'a> YamlReader<'a> {
    fn document(&mut self) -> Result<Located, Fault> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd, line) => {
                    return Ok(root.unwrap_or(Located::leaf(Value::Null, line)));
                }
                (Event::StreamStart | Event::DocumentStart(..) | Event::DocumentEnd, _) => {}
                (event, line) if root.is_none() => root = Some(self.node(event, line, 0)?),
                // kubectl drops such a document without a word.
                (_, line) => return Err(syntax("a new document must start with `---`", line)),
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, usize), Fault> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.lines_above + span.start.line())),
            Some(Err(error)) => Err(self.scan_fault(error)),
            None => Err(syntax("unexpected end", self.lines_above + 1)),
        }
    }

    fn scan_fault(&mut self, error: ScanError) -> Fault {
        let line = self.lines_above + error.marker().line();
        let cause = match error.kind() {
            ErrorKind::RecursionLimitExceeded => Cause::TooDeep,
            // What follows a backquote is taken from the input, which may be a Secret.
            _ => Cause::Yaml(error.info().split(": `").next().unwrap_or_default().into()),
        };
        self.scan_error = Some(error);
        cause.on(line)
    }

    /// Reads the value that starts with `event`, inside `depth` collections.
    fn node(&mut self, event: Event<'a>, line: usize, depth: usize) -> Result<Located, Fault> {
        let here = |cause: Cause| cause.on(line);
        self.budget.spend(1).map_err(here)?;
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let node = scalar_node(text, style, tag.as_deref(), line);
                (node.map_err(here)?, anchor)
            }
            Event::SequenceStart(_, anchor, _) => (self.list(line, depth + 1)?, anchor),
            Event::MappingStart(_, anchor, _) => (self.mapping(line, depth + 1)?, anchor),
            Event::Alias(anchor) => return self.alias(anchor, line, depth).map_err(here),
            _ => return Err(syntax("expected a value", line)),
        };
        if anchor != 0 {
            let extent = Extent::of(&node.value);
            self.budget.spend_on_copy(extent.values).map_err(here)?;
            self.anchors.insert(anchor, (node.clone(), extent));
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, line: usize, depth: usize) -> Result<Located, Cause> {
        let unfinished = || Cause::Yaml("an anchor contains an alias of itself".into());
        let (node, extent) = self.anchors.get(&anchor).ok_or_else(unfinished)?;
        check_nesting(depth + extent.levels)?;
        self.budget.spend_on_copy(extent.values)?;
        let mut copy = node.clone();
        copy.origin.line = line;
        Ok(copy)
    }

    fn list(&mut self, line: usize, depth: usize) -> Result<Located, Fault> {
        check_nesting(depth).map_err(|cause| cause.on(line))?;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Located::list(items, line)),
                (event, line) => items.push(self.node(event, line, depth)?),
            }
        }
    }

    fn mapping(&mut self, line: usize, depth: usize) -> Result<Located, Fault> {
        check_nesting(depth).map_err(|cause| cause.on(line))?;
        let mut mapping = Mapping::default();
        loop {
            let (event, key_line) = self.next()?;
            let key = match event {
                Event::MappingEnd => {
                    self.budget.spend(mapping.overhead()).map_err(|cause| cause.on(line))?;
                    return Ok(mapping.finish(line));
                }
                Event::Scalar(key, ScalarStyle::Plain, ..) if key == "<<" => None,
                event => Some(self.key(event, key_line, depth)?),
            };
            let (event, value_line) = self.next()?;
            let value = self.node(event, value_line, depth)?;
            match key {
                Some(key) => mapping.insert(key, key_line, value),
                None => merge(&mut mapping, value),
            }
            .map_err(|cause| cause.on(key_line))?;
        }
    }

    fn key(&mut self, event: Event<'a>, line: usize, depth: usize) -> Result<String, Fault> {
        match self.node(event, line, depth)?.value {
            Value::String(key) => Ok(key),
            key @ (Value::Bool(_) | Value::Number(_)) => Ok(key.to_string()),
            _ => Err(syntax("a key must be a string, number or boolean", line)),
        }
    }
}

fn scalar_node(text: Cow<str>, style: ScalarStyle, tag: Option<&Tag>, line: usize) -> Result<Located, Cause> {
    let value = match (tag, style) {
        (Some(tag), _) => match tag.suffix_in_namespace("tag:yaml.org,2002:") {
            Some(standard_type) => scalar::tagged(&standard_type, &text)?,
            None => None,
        },
        (None, ScalarStyle::Plain) if uses_helm_values(&text) => return Err(Cause::Template),
        (None, ScalarStyle::Plain) => scalar::plain(&text)?,
        _ => None,
    };
    Ok(match value {
        Some(value @ (Value::Bool(_) | Value::Number(_))) => Located::spelled(value, line, &text),
        Some(value) => Located::leaf(value, line),
        // A fresh string, because the parser's own has spare capacity.
        None => Located::leaf(Value::from(&*text), line),
    })
}

/// `db-{{ .Release.Name }}` is valid YAML. So is an alert's `{{ $labels.pod }}`, which must pass.
pub(super) fn uses_helm_values(text: &str) -> bool {
    text.split_once("{{").is_some_and(|(_, action)| {
        let builtins = [".Values.", ".Release.", ".Chart.", "include \""];
        builtins.iter().any(|builtin| action.contains(builtin))
    })
}

fn merge(mapping: &mut Mapping, value: Located) -> Result<(), Cause> {
    let sources = match value.value {
        Value::Array(_) => value.into_items(),
        _ => vec![value],
    };
    // The first source wins, so it is merged last.
    for source in sources.into_iter().rev() {
        if !source.value.is_object() {
            return Err(Cause::Yaml("`<<` takes a mapping or a list of them".into()));
        }
        mapping.merge(source);
    }
    Ok(())
}

fn syntax(message: &str, line: usize) -> Fault {
    Cause::Yaml(message.into()).on(line)
}

/// What a copy of a value costs.
#[derive(Clone, Copy)]
struct Extent {
    values: usize,
    levels: usize,
}

impl Extent {
    fn of(value: &Value) -> Self {
        match value {
            Value::Array(items) => Self::around(items.iter().map(Self::of)),
            Value::Object(fields) => {
                let overhead = Self { values: MAPPING_OVERHEAD, levels: 0 };
                Self::around(
                    fields.iter().flat_map(|(key, value)| [Self::of_text(key), Self::of(value)]).chain([overhead]),
                )
            }
            scalar => Self::of_text(scalar.as_str().unwrap_or_default()),
        }
    }

    fn of_text(text: &str) -> Self {
        let values = 1 + text.len() / BYTES_PER_VALUE;
        Self { values, levels: 0 }
    }

    fn around(children: impl Iterator<Item = Self>) -> Self {
        let empty = Self { values: 1, levels: 1 };
        children.fold(empty, |total, child| Self {
            values: total.values + child.values,
            levels: total.levels.max(child.levels + 1),
        })
    }
}
