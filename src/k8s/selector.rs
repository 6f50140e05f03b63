//! Kubernetes label selectors.

use std::fmt;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelectorRequirement;
use kube::core::{Expression, SelectorExt};
use serde::Deserialize;
use serde_json::Value;

use crate::util::json::{Lenient, Strings};

/// kube's requirements, which it matches and spells. Its own `Selector` cannot be asked which keys it tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector(Vec<Expression>);

impl Selector {
    pub fn of_labels(labels: &Strings) -> Self {
        Self(labels.iter().map(|(key, value)| Expression::Equal(key.clone(), value.clone())).collect())
    }

    /// From `matchLabels` and `matchExpressions`. A null selector selects nothing, and an empty one everything.
    pub fn parse(selector: &Value) -> Option<Self> {
        selector.as_object()?;
        let mut parsed = Self::of_labels(&selector["matchLabels"].strings());
        for requirement in selector["matchExpressions"].items() {
            parsed.0.push(match LabelSelectorRequirement::deserialize(requirement).ok()?.try_into().ok()? {
                // One spelling for both, so that they compare equal.
                Expression::In(key, values) if values.len() == 1 => {
                    Expression::Equal(key, values.into_iter().collect())
                }
                expression => expression,
            });
        }
        Some(parsed)
    }

    /// Also requires that `key` is absent.
    pub fn without(mut self, key: &str) -> Self {
        self.0.push(Expression::DoesNotExist(key.to_owned()));
        self
    }

    /// Also requires this label.
    pub fn with(self, key: &str, value: &str) -> Self {
        self.and(Expression::Equal(key.to_owned(), value.to_owned()))
    }

    /// Also requires that `key` has another value, or none.
    pub fn with_other_than(self, key: &str, value: &str) -> Self {
        self.and(Expression::NotIn(key.to_owned(), [value.to_owned()].into()))
    }

    fn and(mut self, expression: Expression) -> Self {
        if !self.0.contains(&expression) {
            self.0.push(expression);
        }
        self
    }

    /// Whether it selects everything.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn mentions(&self, key: &str) -> bool {
        self.keys().any(|tested| tested == key)
    }

    pub fn matches(&self, labels: &Strings) -> bool {
        self.0.iter().all(|expression| expression.matches(labels))
    }

    /// For labels that are not at hand as a map.
    pub fn matches_by<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.matches(&self.keys().filter_map(|key| Some((key.to_owned(), label(key)?.to_owned()))).collect())
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        use Expression::*;
        self.0.iter().map(
            |(In(key, _) | NotIn(key, _) | Equal(key, _) | NotEqual(key, _) | Exists(key) | DoesNotExist(key))| {
                key.as_str()
            },
        )
    }
}

/// As `kubectl get --selector` takes it.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        kube::core::Selector::from_iter(self.0.iter().cloned()).fmt(f)
    }
}
