//! The registries of fields and findings as entries to look up, for `explain` and the reference pages.

use crate::checks;
use crate::model::finding::FindingKind;
use crate::operator::config;
use crate::operator::fields::{self, Field, Need, Rule, Shape};
use crate::operator::release::{KNOWN, NEWEST_KNOWN, OLDEST};

#[derive(Clone, Debug)]
pub struct FieldEntry {
    /// Keys joined by dots, with nothing for the items of lists.
    pub path: String,
    pub field: &'static Field,
    /// Its own, or that of the nearest field above it.
    pub rule: Option<Rule>,
}

/// Every field, each before those inside it.
pub fn fields() -> Vec<FieldEntry> {
    fn add(entries: &mut Vec<FieldEntry>, fields: &'static [Field], above: Option<&FieldEntry>) {
        for field in fields {
            let path = above.map_or(field.name.to_owned(), |above| format!("{}.{}", above.path, field.name));
            let entry = FieldEntry { path, field, rule: field.rule.or(above.and_then(|above| above.rule)) };
            entries.push(entry.clone());
            add(entries, field.shape.fields(), Some(&entry));
        }
    }
    let mut entries = Vec::new();
    add(&mut entries, fields::ROOT, None);
    add(&mut entries, config::CONFIG_ROOT, None);
    entries
}

/// The fields that a path can mean. It may be as a plan prints it, or only its end.
pub fn fields_at(path: &str) -> Vec<FieldEntry> {
    let outside_brackets = path.split('[').map(|part| part.rsplit(']').next().unwrap_or_default());
    let path = format!(".{}", outside_brackets.collect::<String>().trim_matches('.'));
    let is_inside = |entry: &FieldEntry| {
        let is_open = matches!(entry.field.shape, Shape::TextMap | Shape::QuantityMap | Shape::Kubernetes(_))
            || matches!(entry.field.shape, Shape::List(Shape::Kubernetes(_)));
        is_open && path.starts_with(&format!(".{}.", entry.path))
    };
    fields().into_iter().filter(|entry| format!(".{}", entry.path).ends_with(&path) || is_inside(entry)).collect()
}

impl FieldEntry {
    pub fn type_name(&self) -> String {
        type_name(&self.field.shape)
    }

    /// The release that brought it, unless all that are supported have it.
    pub fn since(&self) -> Option<String> {
        (self.field.since > OLDEST).then(|| self.field.since.minor_name())
    }

    /// The CRD's default, with the last release that has it if that is not the newest.
    pub fn default(&self) -> Option<String> {
        let (last, json) = KNOWN.iter().rev().find_map(|&release| Some((release, self.field.default_in(release)?)))?;
        Some(if last == NEWEST_KNOWN { format!("`{json}`") } else { format!("`{json}` up to {}", last.minor_name()) })
    }
}

fn type_name(shape: &Shape) -> String {
    match shape {
        Shape::Text => "string".into(),
        Shape::Flag => "boolean".into(),
        Shape::Int32 | Shape::Int64 => "integer".into(),
        Shape::TextMap => "map of strings".into(),
        Shape::QuantityMap => "map of quantities".into(),
        Shape::List(item) => format!("list of {}s", type_name(item)),
        Shape::Object(_) => "object".into(),
        Shape::Kubernetes(embedded) => embedded.name().into(),
    }
}

/// The class that a change to such a field usually gets.
pub fn usual_class(need: Need) -> &'static str {
    match need {
        Need::NewPod => "rollout-triggering",
        Need::Restart => "rollout-triggering or next-restart, by release",
        Need::JoiningNode => "bootstrap-only",
        Need::Scaling => "scaling",
        Need::Nothing => "in-place",
        Need::Inherited => "rollout-triggering if it reaches the pods, or else in-place",
        Need::Ignored => "no-effect",
        Need::Immutable => "rejected",
    }
}

/// The most severe first, and then by name.
pub fn findings() -> Vec<FindingKind> {
    let mut kinds = checks::kinds();
    kinds.sort_by_key(|kind| (std::cmp::Reverse(kind.severity), kind.id));
    kinds
}
