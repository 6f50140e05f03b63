//! The changed fields as rows: one for all racks that change alike, and of a long value the part that differs.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::input::changes::{Change, Class};
use crate::k8s::path::{Path, Segment};
use crate::k8s::write;
use crate::plan::Plan;
use crate::util::groups::grouped;
use crate::util::json::Lenient;
use crate::util::words;

/// A value up to this long is shown whole.
const SHORT: usize = 40;
const LONGEST: usize = 200;
/// How much of two long strings is kept on either side of their difference.
const CONTEXT: usize = 16;
const MOST_DIFFERENCES: usize = 6;

pub struct ChangeRow<'a> {
    pub field: String,
    /// The first of those that it stands for.
    pub change: &'a Change,
    group: Vec<&'a Change>,
    /// As they are named in `field`.
    racks: String,
}

/// One place in which two values differ.
#[derive(Debug, PartialEq, Eq)]
pub struct ValueDifference {
    /// Inside the field, as in `[0].key`. Empty for the whole of it.
    pub place: String,
    pub before: String,
    pub after: String,
}

pub fn rows(plan: &Plan) -> Vec<ChangeRow<'_>> {
    let groups = grouped(&plan.changes, |change| {
        let alone = row(vec![change], 0, Some(""));
        (alone.lines(), change.class.to_string(), alone.reason())
    });
    groups.into_iter().map(|group| row(group, plan.racks, None)).collect()
}

/// `racks` takes the place of their names.
fn row<'a>(group: Vec<&'a Change>, all_racks: usize, racks: Option<&str>) -> ChangeRow<'a> {
    let names: Vec<_> = group.iter().filter_map(|change| change.path.rack_name()).collect();
    let are_all = names.len() > 1 && names.len() == all_racks && !is_a_whole_rack(&group[0].path);
    let racks = racks.or(are_all.then_some("*")).map_or_else(|| names.join(","), str::to_owned);
    ChangeRow { field: in_racks(&group[0].path, &racks).to_string(), change: group[0], group, racks }
}

fn is_a_whole_rack(path: &Path) -> bool {
    matches!(path.segments().last(), Some(Segment::Rack(_)))
}

/// Of rows that have one class, as in `rollout-triggering, restarts 3 pods`.
pub fn effect(rows: &[ChangeRow]) -> String {
    let pods: BTreeSet<_> = rows.iter().flat_map(|row| &row.group).flat_map(|change| &change.pods).collect();
    match rows[0].change {
        Change { class, restarts_pods: true, .. } => format!("{class}, restarts {}", words::count(pods.len(), "pod")),
        Change { class, .. } => class.to_string(),
    }
}

fn in_racks(path: &Path, racks: &str) -> Path {
    path.segments().iter().fold(Path::default(), |path, segment| match segment {
        Segment::Rack(_) => path.then(Segment::Rack(racks.to_owned())),
        other => path.then(other.clone()),
    })
}

impl ChangeRow<'_> {
    /// Why it has that effect, and what is special about any of its flags.
    pub fn reason(&self) -> String {
        let special = self.change.flags.iter().filter(|flag| flag.class != self.change.class);
        let flags = special.map(|flag| format!(" {} is {}: {}", flag.path, flag.class, flag.reason));
        let own = format!("racks[{}]", self.change.path.rack_name().unwrap_or_default());
        let reason = self.change.reason.replace(&own, &format!("racks[{}]", self.racks));
        let counts = self.change.class == Class::Scaling && self.group.len() > 1;
        let each = counts.then(|| format!(" That is in each of {} racks.", self.group.len()));
        reason + &each.unwrap_or_default() + &flags.collect::<String>()
    }

    /// None for kubectl's own annotation, which is the whole manifest again.
    pub fn differences(&self) -> Vec<ValueDifference> {
        let Change { path, before, after, .. } = self.change;
        if *path == write::last_applied_path() {
            return Vec::new();
        }
        if is_a_whole_rack(path) {
            let size = |rack: &Value| match rack.is_null() {
                true => "(no such rack)".to_owned(),
                false => words::count(rack["members"].count().unwrap_or(0) as usize, "member"),
            };
            return vec![ValueDifference { place: String::new(), before: size(before), after: size(after) }];
        }
        // An option of ScyllaDB's has words in place of its values.
        if path.segments().iter().any(|segment| matches!(segment, Segment::Name(_))) {
            let [before, after] = [before, after].map(|value| value.as_str().unwrap_or("(unset)").to_owned());
            return vec![ValueDifference { place: String::new(), before, after }];
        }
        let mut all = differences(String::new(), before, after);
        if all.len() > MOST_DIFFERENCES {
            let more = format!("({} more places; see --diff)", all.split_off(MOST_DIFFERENCES - 1).len());
            all.push(ValueDifference { place: more, before: String::new(), after: String::new() });
        }
        all
    }

    /// The field with its values, on one line if they differ in one place.
    pub fn lines(&self) -> (String, Vec<String>) {
        match &self.differences()[..] {
            [only] if only.place.is_empty() => (format!("{}: {only}", self.field), Vec::new()),
            all => (self.field.clone(), all.iter().map(ToString::to_string).collect()),
        }
    }
}

impl std::fmt::Display for ValueDifference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self { place, before, .. } if before.is_empty() => f.write_str(place),
            Self { place, before, after } if place.is_empty() => write!(f, "{before} -> {after}"),
            Self { place, before, after } => write!(f, "{place}: {before} -> {after}"),
        }
    }
}

fn differences(place: String, before: &Value, after: &Value) -> Vec<ValueDifference> {
    let is_long = [before, after].iter().any(|value| value.to_string().len() > SHORT);
    let [before, after] = match (before, after) {
        _ if before == after => return Vec::new(),
        (Value::Object(old), Value::Object(new)) if is_long => {
            let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
            return keys
                .into_iter()
                .flat_map(|key| differences(format!("{place}.{key}"), &before[key], &after[key]))
                .collect();
        }
        (Value::Array(old), Value::Array(new)) if is_long => return of_lists(&place, old, new),
        (Value::String(old), Value::String(new)) if is_long => of_strings(old, new),
        _ => [before, after].map(|value| words::brief(value, LONGEST)),
    };
    vec![ValueDifference { place, before, after }]
}

fn of_lists(place: &str, old: &[Value], new: &[Value]) -> Vec<ValueDifference> {
    let (start, end) = common_ends(old, new);
    let [old, new] = [old, new].map(|list| &list[start..list.len() - end]);
    let of_item = |index: usize| {
        let [old, new] = [old, new].map(|list| list.get(index).unwrap_or(&Value::Null));
        differences(format!("{place}[{}]", start + index), old, new)
    };
    (0..old.len().max(new.len())).flat_map(of_item).collect()
}

fn of_strings(old: &str, new: &str) -> [String; 2] {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.chars()));
    let (start, end) = common_ends(&old, &new);
    let [start, end] = [start, end].map(|common| common.saturating_sub(CONTEXT));
    [old, new].map(|text| {
        let [lead, tail] = [start, end].map(|cut| if cut > 0 { "..." } else { "" });
        words::brief(&format!("{lead}{}{tail}", String::from_iter(&text[start..text.len() - end])).into(), LONGEST)
    })
}

/// How many items are the same at the start, and how many others at the end.
fn common_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    (start, end)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(before: Value, after: Value) -> Vec<String> {
        differences(String::new(), &before, &after).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn a_long_value_shows_the_part_that_differs() {
        let term = |pool| json!({"matchExpressions": [{"key": "cloud.google.com/gke-nodepool", "values": [pool]}]});
        assert_eq!(
            shown(json!([term("old")]), json!([term("new")])),
            [r#"[0].matchExpressions[0].values: ["old"] -> ["new"]"#]
        );
        assert_eq!(
            shown(json!([term("a"), "x", term("b")]), json!([term("a"), term("b")])),
            [r#"[1]: "x" -> (unset)"#]
        );
        let text = |middle| json!(format!("{}{middle}{}", "ü".repeat(100), "b".repeat(100)));
        let part = |middle| format!("\"...{}{middle}{}...\"", "ü".repeat(16), "b".repeat(16));
        assert_eq!(shown(text("1"), text("22")), [format!("{} -> {}", part("1"), part("22"))]);
        assert_eq!(shown(json!(["a"]), json!(["b"])), [r#"["a"] -> ["b"]"#]);
    }
}
