//! Checks a spec against the field table and fills in its defaults, as the API server does.

use k8s_openapi::api::core::v1 as core;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::fields::{Embedded, Field, LATER_EMBEDDED_KEYS, SPEC, Shape};
use super::release::Release;
use crate::k8s::path::{Path, Segment};
use crate::k8s::quantity::Quantity;
use crate::util::spelling::likely;

#[derive(Clone, Debug, PartialEq)]
pub struct Issue {
    pub path: Path,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    Unknown {
        likely: Option<String>,
    },
    /// A real field, of a later release.
    TooNew {
        since: Release,
    },
    Missing,
    BadQuantity,
    WrongType {
        expected: String,
    },
}

/// Drops nulls, applies the CRD's defaults, and reports what the CRD would not take.
pub fn conform(spec: &mut Value, release: Release) -> Vec<Issue> {
    conform_to(SPEC, "spec", spec, release)
}

/// The same for any object with these fields, found under the key `root`.
pub fn conform_to(fields: &'static [Field], root: &str, value: &mut Value, release: Release) -> Vec<Issue> {
    let mut walk = Walk { release, path: Path::of(root), issues: Vec::new() };
    walk.value(&Shape::Object(fields), value);
    walk.issues
}

/// The values in a spec for which the table has no field.
pub fn unruled(spec: &Value) -> Vec<Value> {
    fn collect(fields: &[Field], value: &Value, found: &mut Vec<Value>) {
        match value {
            _ if fields.is_empty() => {}
            Value::Array(items) => items.iter().for_each(|item| collect(fields, item, found)),
            Value::Object(entries) => {
                for (key, value) in entries {
                    match fields.iter().find(|field| field.name == key) {
                        Some(field) => collect(field.shape.fields(), value, found),
                        None => found.push(json!({ key: value })),
                    }
                }
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    collect(SPEC, spec, &mut found);
    found
}

struct Walk {
    release: Release,
    path: Path,
    issues: Vec<Issue>,
}

impl Walk {
    fn report(&mut self, problem: Problem) {
        self.issues.push(Issue { path: self.path.clone(), problem });
    }

    fn below(&mut self, segment: Segment, visit: impl FnOnce(&mut Self)) {
        self.path.push(segment);
        visit(self);
        self.path.pop();
    }

    fn value(&mut self, shape: &Shape, value: &mut Value) {
        match (shape, &mut *value) {
            (Shape::Text, Value::String(_)) | (Shape::Flag, Value::Bool(_)) => {}
            (Shape::Int64, Value::Number(number)) if number.is_i64() => {}
            (Shape::Int32, Value::Number(number)) if number.as_i64().is_some_and(|n| i32::try_from(n).is_ok()) => {}
            (Shape::List(item_shape), Value::Array(items)) => {
                let of_racks = self.path.last_key() == Some("racks");
                for (index, item) in items.iter_mut().enumerate() {
                    let rack =
                        if of_racks { item["name"].as_str().map(|name| Segment::Rack(name.to_owned())) } else { None };
                    self.below(rack.unwrap_or(Segment::Index(index)), |walk| walk.value(item_shape, item));
                }
            }
            (Shape::Object(fields), Value::Object(entries)) => self.object(fields, entries),
            (Shape::TextMap | Shape::QuantityMap, Value::Object(entries)) => {
                entries.retain(|_, value| !value.is_null());
                for (key, value) in entries {
                    self.below(Segment::Key(key.clone()), |walk| match shape {
                        Shape::TextMap => walk.value(&Shape::Text, value),
                        _ => walk.quantity(value),
                    });
                }
            }
            (Shape::Kubernetes(kind), Value::Object(_)) => self.embedded(*kind, value),
            _ => self.report(Problem::WrongType { expected: expectation(shape).to_owned() }),
        }
    }

    fn object(&mut self, fields: &[Field], entries: &mut Map<String, Value>) {
        entries.retain(|_, value| !value.is_null());
        for field in fields {
            if entries.contains_key(field.name) {
                continue;
            }
            if let Some(default) = field.default_in(self.release).and_then(|json| serde_json::from_str(json).ok()) {
                entries.insert(field.name.to_owned(), default);
            } else if field.required {
                self.below(Segment::Key(field.name.to_owned()), |walk| walk.report(Problem::Missing));
            }
        }
        for (key, value) in entries {
            self.below(Segment::Key(key.clone()), |walk| match fields.iter().find(|field| field.name == key) {
                Some(field) => {
                    if walk.release < field.since {
                        walk.report(Problem::TooNew { since: field.since });
                    }
                    walk.value(&field.shape, value);
                }
                None => walk.unknown(key, fields.iter().map(|field| field.name)),
            });
        }
    }

    fn unknown<'a>(&mut self, key: &str, known: impl IntoIterator<Item = &'a str>) {
        self.report(Problem::Unknown { likely: likely(key, known).map(str::to_owned) });
    }

    /// The CRD takes an integer or a string, so `cpu: 0.5` is refused although a pod would take it.
    fn quantity(&mut self, value: &Value) {
        if !(value.is_string() || value.is_i64()) {
            self.report(Problem::WrongType { expected: "a whole number or a quoted quantity".to_owned() });
        } else if Quantity::from_json(value).is_err() {
            self.report(Problem::BadQuantity);
        }
    }

    /// A round trip through the Kubernetes type drops unknown keys and adds required ones.
    fn embedded(&mut self, kind: Embedded, value: &mut Value) {
        fn round_trip<T: DeserializeOwned + Serialize>(value: &Value) -> serde_json::Result<Value> {
            serde_json::to_value(T::deserialize(value)?)
        }
        drop_nulls(value);
        let understood = match kind {
            Embedded::NodeAffinity => round_trip::<core::NodeAffinity>(value),
            Embedded::PodAffinity => round_trip::<core::PodAffinity>(value),
            Embedded::Toleration => round_trip::<core::Toleration>(value),
            Embedded::Volume => round_trip::<core::Volume>(value),
            Embedded::VolumeMount => round_trip::<core::VolumeMount>(value),
            Embedded::ResourceClaim => round_trip::<core::ResourceClaim>(value),
        };
        let parent = self.path.segments().iter().rev().find_map(|segment| match segment {
            Segment::Key(key) => Some(key.clone()),
            _ => None,
        });
        match understood {
            Ok(understood) => self.compare(&parent.unwrap_or_default(), value, &understood),
            Err(error) => self.report(Problem::WrongType { expected: format!("a valid {} ({error})", kind.name()) }),
        }
    }

    fn compare(&mut self, parent: &str, written: &Value, understood: &Value) {
        match (written, understood) {
            (Value::Array(written), Value::Array(understood)) => {
                for (index, (written, understood)) in written.iter().zip(understood).enumerate() {
                    self.below(Segment::Index(index), |walk| walk.compare(parent, written, understood));
                }
            }
            (Value::Object(written), Value::Object(understood)) => {
                let added = understood.keys().filter(|key| !written.contains_key(*key));
                for key in added.filter(|key| !is_optional_in_the_crd(parent, key)) {
                    self.below(Segment::Key(key.clone()), |walk| walk.report(Problem::Missing));
                }
                for (key, value) in written {
                    let later = LATER_EMBEDDED_KEYS.iter().find(|(above, name, _)| (*above, *name) == (parent, key));
                    self.below(Segment::Key(key.clone()), |walk| match (understood.get(key), later) {
                        (Some(_), Some(&(_, _, since))) if walk.release < since => {
                            walk.report(Problem::TooNew { since })
                        }
                        (Some(understood), _) => walk.compare(key, value, understood),
                        // Dropped from Kubernetes, and from the CRD with the first of the later keys.
                        (None, _)
                            if (parent, key.as_str()) == ("resources", "claims")
                                && walk.release < LATER_EMBEDDED_KEYS[0].2 => {}
                        (None, _) => walk.unknown(key, COMMON_EMBEDDED_KEYS.split(' ').filter(|known| known != key)),
                    });
                }
            }
            _ => {}
        }
    }
}

/// References to other objects have a `name` that the Rust types always write and the CRD does not ask for.
fn is_optional_in_the_crd(parent: &str, key: &str) -> bool {
    key == "name" && matches!(parent, "configMap" | "secret" | "secretRef" | "nodePublishSecretRef")
}

const COMMON_EMBEDDED_KEYS: &str = "name key operator value values effect tolerationSeconds mountPath subPath readOnly \
    configMap secret secretName emptyDir hostPath path type items defaultMode optional persistentVolumeClaim claimName \
    projected sources sizeLimit medium requiredDuringSchedulingIgnoredDuringExecution \
    preferredDuringSchedulingIgnoredDuringExecution nodeSelectorTerms matchExpressions matchFields matchLabels \
    labelSelector topologyKey podAffinityTerm preference weight namespaces namespaceSelector";

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            entries.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

fn expectation(shape: &Shape) -> &'static str {
    match shape {
        Shape::Text => "a string",
        Shape::Flag => "true or false",
        Shape::Int32 | Shape::Int64 => "a whole number",
        Shape::List(_) => "a list",
        Shape::TextMap | Shape::QuantityMap | Shape::Object(_) | Shape::Kubernetes(_) => "a mapping",
    }
}
