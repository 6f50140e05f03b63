//! One YAML document to a tree: scalars, anchors and merge keys.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;
use std::str::Chars;

use saphyr_parser::{BufferedInput, Event, Parser, ScalarStyle, ScanError, Tag};
use serde_json::Value;

use super::error::{Cause, Fault};
use super::limits::{BYTES_PER_VALUE, MAPPING_OVERHEAD, MAX_INLINE_PUNCTUATION, ParseLimits, check_nesting};
use super::tree::{Located, Mapping};
use super::{respace, scalar};

/// Reads the document in `text`, which has `lines_above` lines above it in its file.
pub(super) fn read(text: &str, lines_above: usize, budget: &mut ParseLimits) -> Result<Located, Fault> {
    let mut text = Cow::Borrowed(text);
    loop {
        let lookahead = Cell::new(0);
        let mut reader = YamlReader {
            parser: Parser::new_from_iter(Metered { chars: text.chars(), punctuation: &lookahead }),
            lookahead: &lookahead,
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
        let repaired = error.and_then(|error| respace::repair(&text, &error)).ok_or(fault)?;
        budget.spend_on_rereading(repaired.len()).map_err(|cause| cause.on(line))?;
        text = Cow::Owned(repaired);
    }
}

/// Ends the input early if the parser reads too far without an event. It keeps every token of a
/// bracketed collection that might turn out to be a key, before any other limit can apply.
struct Metered<'a> {
    chars: Chars<'a>,
    punctuation: &'a Cell<usize>,
}

impl Iterator for Metered<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        let next = self.chars.next()?;
        if next.is_ascii_punctuation() {
            self.punctuation.update(|count| count + 1);
        }
        (self.punctuation.get() <= MAX_INLINE_PUNCTUATION).then_some(next)
    }
}

struct YamlReader<'a> {
    parser: Parser<'a, BufferedInput<Metered<'a>>>,
    lookahead: &'a Cell<usize>,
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
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, line) if root.is_none() => root = Some(self.node(event, line, 0)?),
                // kubectl drops such a document without a word.
                (_, line) => return Err(syntax("a new document must start with `---`", line)),
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, usize), Fault> {
        let event = self.parser.next_event();
        if self.lookahead.take() > MAX_INLINE_PUNCTUATION {
            return Err(Cause::InlineTooLarge.on(self.lines_above + 1));
        }
        match event {
            Some(Ok((event, span))) => Ok((event, self.lines_above + span.start.line())),
            Some(Err(error)) => Err(self.scan_fault(error)),
            None => Err(syntax("unexpected end", self.lines_above + 1)),
        }
    }

    fn scan_fault(&mut self, error: ScanError) -> Fault {
        let line = self.lines_above + error.marker().line();
        // What follows a backquote is taken from the input, which may be a Secret.
        let cause = match error.info().split(": `").next().unwrap_or_default() {
            "recursion limit exceeded" => Cause::TooDeep,
            message => Cause::Yaml(message.into()),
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
            Event::SequenceStart(anchor, _) => (self.list(line, depth + 1)?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping(line, depth + 1)?, anchor),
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
        (Some(tag), _) if tag.is_yaml_core_schema() => scalar::tagged(&tag.suffix, &text)?,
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
