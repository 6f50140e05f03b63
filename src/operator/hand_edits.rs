//! What someone other than the operator has put in the pod template of a StatefulSet that is at rest.
//!
//! The operator compares only a hash of what it last wrote, so such an edit stays until it next has a reason to write.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::labels;
use super::pod_inputs::Input;
use super::template::Template;
use crate::k8s::meta::Metadata;
use crate::k8s::views::{StatefulSet, View};
use crate::k8s::write::MANAGER;
use crate::util::json::Strings;

/// `predicted` with the edits that `live`, the template of `set`, has.
pub fn put_into(predicted: &Template, live: &Template, set: StatefulSet) -> Template {
    let mut edited = predicted.clone();
    let inherited = Metadata::of(set.json());
    add_foreign(&mut edited.metadata.annotations, &live.metadata.annotations, &inherited.annotations);
    add_foreign(&mut edited.metadata.labels, &live.metadata.labels, &inherited.labels);

    let entries = set.managed_fields();
    let claims: Vec<_> = entries.iter().filter_map(editors_claim).collect();
    // What differs although nobody edited it is an admission webhook's doing, which it will do again.
    if entries.is_empty() || !claims.is_empty() {
        Input::curable().for_each(|input| edited.set(input, live.get(input).clone()));
    }
    let others: BTreeSet<_> =
        claims.into_iter().flat_map(claimed_fields).filter(|field| !is_compared_by_value(field)).collect();
    edited.set(Input::HandEdits, json!(others));
    edited
}

/// Who owns such a field says nothing: an editor goes on owning it after the spec has been brought into line.
fn is_compared_by_value(field: &str) -> bool {
    Input::ALL.iter().filter_map(|input| input.row().cure?.key()).any(|key| key == field)
}

/// What pods inherit is on the StatefulSet too, so a key that is only in its template is foreign.
fn add_foreign(predicted: &mut Strings, live: &Strings, inherited: &Strings) {
    for (key, value) in live.iter().filter(|(key, _)| !inherited.contains_key(*key) && !key.contains(labels::DOMAIN)) {
        predicted.entry(key.clone()).or_insert_with(|| value.clone());
    }
}

/// The part of the pod's spec that a field manager owns, unless that is us, the operator or a restore from a backup.
fn editors_claim(entry: &Value) -> Option<&Value> {
    let fields = &entry["fieldsV1"];
    let wrote_it_whole = !fields["f:spec"]["f:selector"].is_null()
        || !fields["f:metadata"]["f:annotations"][format!("f:{}", labels::MANAGED_HASH)].is_null();
    if entry["manager"] == MANAGER || wrote_it_whole {
        return None;
    }
    fields["f:spec"]["f:template"].get("f:spec")
}

/// The fields of a pod or of its containers in a tree of managed fields.
fn claimed_fields(claim: &Value) -> Vec<&str> {
    let fields = claim.as_object().into_iter().flatten();
    fields
        .flat_map(|(key, below)| match key.strip_prefix("f:") {
            Some("containers" | "initContainers") | None => claimed_fields(below),
            Some(field) => vec![field],
        })
        .collect()
}
