//! One value of the policy file, read so that a complaint names its line.

use std::fmt::Display;
use std::str::FromStr;

use clap::ValueEnum;
use serde_json::Value;

use crate::manifest::{Document, ManifestError};
use crate::util::spelling::likely;

#[derive(Clone)]
pub struct PolicyEntry<'a> {
    pub key: &'a str,
    pub value: &'a Value,
    document: &'a Document,
    pointer: String,
}

impl<'a> PolicyEntry<'a> {
    pub fn root(document: &'a Document) -> Self {
        Self { key: "policy", value: &document.value, document, pointer: String::new() }
    }

    pub fn refuse(&self, cause: impl Display) -> ManifestError {
        ManifestError::at(self.document.locate(&self.pointer), format!("{}: {cause}", self.key))
    }

    pub fn refuse_key(&self, known: &[&str]) -> ManifestError {
        match likely(self.key, known.iter().copied()) {
            Some(likely) => self.refuse(format!("no such key here; did you mean {likely}?")),
            None => self.refuse(format!("no such key here; the keys are {}", known.join(", "))),
        }
    }

    /// The entries of a mapping. A key with nothing below it has none.
    pub fn fields(&self) -> Result<Vec<Self>, ManifestError> {
        let field = |(key, value): (&'a String, _)| {
            let pointer = format!("{}/{}", self.pointer, key.replace('~', "~0").replace('/', "~1"));
            Self { key, value, pointer, ..*self }
        };
        match self.value {
            Value::Object(fields) => Ok(fields.iter().map(field).collect()),
            Value::Null => Ok(Vec::new()),
            _ => Err(self.refuse("expected a mapping")),
        }
    }

    /// The items of a list. A single value is a list of one.
    pub fn items(&self) -> Vec<Self> {
        let item = |(index, value)| Self { value, pointer: format!("{}/{index}", self.pointer), ..*self };
        match self.value {
            Value::Array(items) => items.iter().enumerate().map(item).collect(),
            Value::Null => Vec::new(),
            _ => vec![self.clone()],
        }
    }

    /// A scalar as it was written, so that `1.20` is not taken for 1.2.
    pub fn text(&self) -> Result<&'a str, ManifestError> {
        let text = self.value.as_str().or_else(|| self.document.spelling(&self.pointer)).map(str::trim);
        text.filter(|text| !text.is_empty()).ok_or_else(|| self.refuse("expected one value"))
    }

    pub fn parse<T: FromStr<Err: Display>>(&self) -> Result<T, ManifestError> {
        self.text()?.parse().map_err(|error| self.refuse(error))
    }

    pub fn count(&self) -> Result<u32, ManifestError> {
        self.parse().map_err(|_| self.refuse("expected a whole number, 0 or more"))
    }

    /// One of the words that the flag of the same meaning takes.
    pub fn choice<T: ValueEnum>(&self) -> Result<T, ManifestError> {
        T::from_str(self.text()?, true).map_err(|_| {
            let choices = T::value_variants().iter().filter_map(T::to_possible_value);
            let names: Vec<_> = choices.map(|choice| choice.get_name().to_owned()).collect();
            self.refuse(format!("expected one of {}", names.join(", ")))
        })
    }
}
