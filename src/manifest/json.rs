//! One JSON value to a tree.
//!
//! serde_json reports no positions for valid input, so it is fed through a cursor that counts
//! lines, one byte at a time.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::error::{Cause, Fault};
use super::limits::{ParseLimits, check_nesting};
use super::scalar;
use super::tree::{Located, Mapping};

/// Reads the object that `text` starts with, and returns it with the text after it.
pub(super) fn read<'a>(
    text: &'a str,
    lines_above: usize,
    budget: &mut ParseLimits,
) -> Result<(Located, &'a str), Fault> {
    let cursor =
        Cursor { text, offset: Cell::new(0), line: Cell::new(lines_above + 1), token_line: Cell::new(lines_above + 1) };
    let mut reader = JsonReader { cursor: &cursor, budget, depth: 0, fault: None };
    match reader.deserialize(&mut serde_json::Deserializer::from_reader(&cursor)) {
        Ok(node) => Ok((node, text.get(cursor.offset.get()..).unwrap_or_default())),
        Err(error) => Err(reader.fault.unwrap_or_else(|| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            Cause::Json(cause.into()).on(lines_above + error.line())
        })),
    }
}

struct Cursor<'a> {
    text: &'a str,
    offset: Cell<usize>,
    line: Cell<usize>,
    /// The line of the last byte that was not blank: a number ends only at the byte after it.
    token_line: Cell<usize>,
}

impl Cursor<'_> {
    fn last_number(&self) -> &str {
        let read = self.text.get(..self.offset.get()).unwrap_or_default();
        let is_delimiter = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '-' | '.');
        let mut tokens = read.trim_end_matches(is_delimiter).rsplit(is_delimiter);
        tokens.next().unwrap_or_default()
    }
}

impl io::Read for &Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let next = self.text.as_bytes().get(self.offset.get());
        let (Some(slot), Some(&byte)) = (buffer.first_mut(), next) else {
            return Ok(0);
        };
        *slot = byte;
        self.offset.update(|offset| offset + 1);
        match byte {
            b'\n' => self.line.update(|line| line + 1),
            _ => self.token_line.set(self.line.get()),
        }
        Ok(1)
    }
}

struct JsonReader<'a> {
    cursor: &'a Cursor<'a>,
    budget: &'a mut ParseLimits,
    depth: usize,
    /// Keeps our own error, which serde would reduce to a string.
    fault: Option<Fault>,
}

impl JsonReader<'_> {
    fn line(&self) -> usize {
        self.cursor.token_line.get()
    }

    fn check<E: de::Error>(&mut self, result: Result<(), Cause>, line: usize) -> Result<(), E> {
        result.map_err(|cause| {
            self.fault = Some(cause.on(line));
            E::custom("refused")
        })
    }

    fn spend<E: de::Error>(&mut self) -> Result<(), E> {
        let spent = self.budget.spend(1);
        self.check(spent, self.line())
    }

    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        self.check(check_nesting(self.depth), self.line())
    }

    fn number(&self, value: Value) -> Located {
        Located::spelled(value, self.line(), self.cursor.last_number())
    }
}

impl<'de> DeserializeSeed<'de> for &mut JsonReader<'_> {
    type Value = Located;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Located, D::Error> {
        self.spend()?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut JsonReader<'_> {
    type Value = Located;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Located, E> {
        Ok(Located::leaf(Value::Null, self.line()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Located, E> {
        Ok(Located::spelled(value.into(), self.line(), &value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Located, E> {
        Ok(self.number(value.into()))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Located, E> {
        match i64::try_from(value) {
            Ok(value) => self.visit_i64(value),
            Err(_) => self.visit_f64(value as f64),
        }
    }

    fn visit_f64<E>(self, value: f64) -> Result<Located, E> {
        Ok(self.number(scalar::float(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Located, E> {
        Ok(Located::leaf(value.into(), self.line()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Located, A::Error> {
        let line = self.line();
        self.descend()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.depth -= 1;
        Ok(Located::list(items, line))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Located, A::Error> {
        let line = self.line();
        self.descend()?;
        let mut mapping = Mapping::default();
        while let Some(key) = access.next_key()? {
            let key_line = self.line();
            self.spend()?;
            let value = access.next_value_seed(&mut *self)?;
            self.check(mapping.insert(key, key_line, value), key_line)?;
        }
        self.depth -= 1;
        let spent = self.budget.spend(mapping.overhead());
        self.check(spent, line)?;
        Ok(mapping.finish(line))
    }
}
