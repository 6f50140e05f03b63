//! Finds the line of a values file that a rendered field came from.
//!
//! Templates are not read. A line counts if it has the field's value, under the field's own key or else nowhere but there.

use serde_json::Value;

use super::{Document, Location};

/// `values` come weakest first. A field that has no line of its own gets that of the nearest one above it.
pub(super) fn origin(rendered: &Value, pointer: &str, values: &[Document]) -> Option<Location> {
    let tokens: Vec<_> = pointer.split('/').skip(1).collect();
    (1..=tokens.len()).rev().find_map(|length| {
        let tokens = &tokens[..length];
        let wanted = rendered.pointer(&format!("/{}", tokens.join("/")))?;
        values.iter().rev().find_map(|file| Some(file.locate(&find(&file.value, tokens, wanted)?)))
    })
}

fn find(values: &Value, tokens: &[&str], wanted: &Value) -> Option<String> {
    let mut places = Vec::new();
    collect(values, String::new(), wanted, &mut places);
    let shared = |place: &String| place.rsplit('/').zip(tokens.iter().rev()).take_while(|(a, b)| a == *b).count();
    // Within a list, the list's name and the position must fit too: another rack may have the same value.
    let first_index = tokens.iter().position(|token| token.parse::<usize>().is_ok());
    let needed = first_index.map_or(1, |index| tokens.len() - index.saturating_sub(1));
    let best = places.iter().map(shared).max()?;
    let is_renamed = first_index.is_none() && places.len() == 1 && !wanted.is_boolean() && !wanted.is_number();
    places.retain(|place| shared(place) == best);
    places.pop().filter(|_| places.is_empty() && (best >= needed || is_renamed))
}

/// The JSON pointers of all that equals `wanted`.
fn collect(value: &Value, pointer: String, wanted: &Value, places: &mut Vec<String>) {
    if value == wanted {
        return places.push(pointer);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        collect(field, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), wanted, places);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect(item, format!("{pointer}/{index}"), wanted, places);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::manifest::parse_value;

    #[test]
    fn a_field_is_traced_by_its_key_or_by_a_value_that_stands_once() {
        let defaults = parse_value("image:\n  tag: 6.2.3\nracks:\n- members: 1\n", "defaults").unwrap();
        let own = parse_value("db:\n  racks:\n  - members: 3\n  - members: 1\n  - members: 3\n", "own").unwrap();
        let racks = json!([{"members": 3}, {"members": 1}, {"members": 1}]);
        let rendered = json!({"spec": {"version": "6.2.3", "datacenter": {"racks": racks}}});
        let values = [defaults, own];
        let line = |pointer| origin(&rendered, pointer, &values).map(|location| location.to_string());
        assert_eq!(line("/spec/version").unwrap(), "defaults:2");
        assert_eq!(line("/spec/datacenter/racks/1/members").unwrap(), "own:4");
        assert_eq!(line("/spec/datacenter/racks/0/resources").unwrap(), "own:3");
        // As when `--set` has overridden it.
        assert_eq!(line("/spec/datacenter/racks/2/members"), None);
    }
}
