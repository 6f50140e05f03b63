//! Kubernetes label selectors.

use std::fmt;

use serde_json::Value;

use crate::json::{Lenient, Strings};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector(Vec<(String, Test)>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Test {
    In(Vec<String>),
    NotIn(Vec<String>),
    Exists,
    DoesNotExist,
}

impl Selector {
    pub fn of_labels(labels: &Strings) -> Self {
        Self(labels.iter().map(|(key, value)| (key.clone(), Test::In(vec![value.clone()]))).collect())
    }

    /// From `matchLabels` and `matchExpressions`. A null selector selects nothing, and an empty one everything.
    pub fn parse(selector: &Value) -> Option<Self> {
        selector.as_object()?;
        let mut parsed = Self::of_labels(&selector["matchLabels"].strings());
        for expression in selector["matchExpressions"].items() {
            let values = expression["values"].items().iter().map(|value| value.text().to_owned()).collect();
            let test = match expression["operator"].text() {
                "In" => Test::In(values),
                "NotIn" => Test::NotIn(values),
                "Exists" => Test::Exists,
                "DoesNotExist" => Test::DoesNotExist,
                _ => return None,
            };
            parsed.0.push((expression["key"].text().to_owned(), test));
        }
        Some(parsed)
    }

    /// Also requires that `key` is absent.
    pub fn without(mut self, key: &str) -> Self {
        self.0.push((key.to_owned(), Test::DoesNotExist));
        self
    }

    pub fn mentions(&self, key: &str) -> bool {
        self.0.iter().any(|(tested, _)| tested == key)
    }

    pub fn matches(&self, labels: &Strings) -> bool {
        self.matches_by(|key| labels.get(key).map(String::as_str))
    }

    pub fn matches_by<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.0.iter().all(|(key, test)| {
            let is_among =
                |values: &[String]| label(key).is_some_and(|value| values.iter().any(|known| known == value));
            match test {
                Test::In(values) => is_among(values),
                Test::NotIn(values) => !is_among(values),
                Test::Exists => label(key).is_some(),
                Test::DoesNotExist => label(key).is_none(),
            }
        })
    }
}

/// As `kubectl get --selector` takes it.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.0.iter().map(|(key, test)| match test {
            Test::In(values) if values.len() == 1 => format!("{key}={}", values.concat()),
            Test::In(values) => format!("{key} in ({})", values.join(",")),
            Test::NotIn(values) => format!("{key} notin ({})", values.join(",")),
            Test::Exists => key.clone(),
            Test::DoesNotExist => format!("!{key}"),
        });
        f.write_str(&terms.collect::<Vec<_>>().join(","))
    }
}
