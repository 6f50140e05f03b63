//! The fields in which two objects differ. Racks pair up by name; every other list is one value.

use std::collections::BTreeSet;

use serde_json::Value;

use super::path::{Path, Segment};
use crate::util::json::Lenient;

/// A null side is an absent one.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path: Path,
    pub before: Value,
    pub after: Value,
}

pub fn edits(before: &Value, after: &Value) -> Vec<Edit> {
    let mut found = Vec::new();
    compare(Path::default(), before, after, &mut found);
    found
}

/// The fields that differ, for a sentence; none if there are none.
pub fn summary(before: &Value, after: &Value) -> Option<String> {
    Some(crate::util::words::list(edits(before, after).into_iter().map(|edit| edit.path)))
        .filter(|fields| !fields.is_empty())
}

/// The JSON merge patch that makes `before` into `after`.
pub fn merge_patch(before: &Value, after: &Value) -> Value {
    let (Value::Object(old), Value::Object(new)) = (before, after) else { return after.clone() };
    let changed = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key));
    Value::Object(changed.map(|key| (key.clone(), merge_patch(&before[key], &after[key]))).collect())
}

fn compare(path: Path, before: &Value, after: &Value, found: &mut Vec<Edit>) {
    if before == after {
        return;
    }
    if path.last_key() == Some("racks") && path == Path::racks() {
        return compare_racks(before, after, found);
    }
    let both_objects = [before, after].iter().all(|side| side.is_object() || side.is_null());
    let keys: BTreeSet<_> =
        [before, after].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys()).collect();
    if !both_objects || keys.is_empty() {
        return found.push(Edit { path, before: before.clone(), after: after.clone() });
    }
    for key in keys {
        compare(path.clone().then(Segment::Key(key.clone())), &before[key], &after[key], found);
    }
}

fn compare_racks(before: &Value, after: &Value, found: &mut Vec<Edit>) {
    let names = |racks: &Value| racks.items().iter().map(|rack| rack["name"].text().to_owned()).collect::<Vec<_>>();
    let old = names(before);
    let new = names(after);
    let kept_old = old.iter().filter(|name| new.contains(name));
    if !kept_old.eq(new.iter().filter(|name| old.contains(name))) {
        found.push(Edit { path: Path::racks(), before: old.clone().into(), after: new.clone().into() });
    }
    let mut seen = BTreeSet::new();
    for name in new.iter().chain(&old).filter(|name| seen.insert(*name)) {
        let path = Path::rack(name);
        let before = before.named(name);
        let after = after.named(name);
        if before.is_null() || after.is_null() {
            found.push(Edit { path, before: before.clone(), after: after.clone() });
        } else {
            compare(path, before, after, found);
        }
    }
}
