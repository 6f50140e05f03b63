//! Node selectors, as a pod's node affinity and a volume's have them.

use serde_json::Value;

use crate::k8s::views::{Host, View};
use crate::util::json::Lenient;

/// Whether a host meets a node selector; a missing one asks for nothing.
pub fn satisfies(host: Host, selector: &Value) -> bool {
    let meets = |term: &Value| {
        let (labels, fields) = (term["matchExpressions"].items(), term["matchFields"].items());
        // An empty term matches no host.
        labels.len() + fields.len() > 0
            && labels.iter().all(|test| passes(test, host.label(test["key"].text())))
            && fields.iter().all(|test| passes(test, Some(host.name())))
    };
    let terms = selector["nodeSelectorTerms"].items();
    terms.is_empty() || terms.iter().any(meets)
}

fn passes(test: &Value, value: Option<&str>) -> bool {
    let is_listed = || value.is_some_and(|value| test["values"].items().iter().any(|listed| listed == value));
    let numbers = || value?.parse::<i64>().ok().zip(test["values"][0].text().parse::<i64>().ok());
    match test["operator"].text() {
        "In" => is_listed(),
        "NotIn" => !is_listed(),
        "Exists" => value.is_some(),
        "DoesNotExist" => value.is_none(),
        "Gt" => numbers().is_some_and(|(value, bound)| value > bound),
        "Lt" => numbers().is_some_and(|(value, bound)| value < bound),
        _ => true,
    }
}

/// Whether a volume's node selector ties it to hosts, and not just to a zone in which more can be made.
pub fn is_local(selector: &Value) -> bool {
    selector["nodeSelectorTerms"].items().iter().any(|term| {
        let is_wide = |test: &Value| is_area(test["key"].text());
        !term["matchFields"].items().is_empty() || !term["matchExpressions"].items().iter().all(is_wide)
    })
}

/// A label for which two node selectors want different values, if no host can meet both.
pub fn conflict<'a>(one: &'a Value, other: &'a Value) -> Option<&'a str> {
    let lists = |term: &'a Value| term["matchExpressions"].items().iter().filter(|test| test["operator"] == "In");
    let exclude_each_other = |one: &Value, other: &Value| {
        one["key"] == other["key"] && one["values"].items().iter().all(|value| !other["values"].items().contains(value))
    };
    let between = |one, other| lists(one).find(|test| lists(other).any(|against| exclude_each_other(test, against)));
    let terms = |selector: &'a Value| selector["nodeSelectorTerms"].items();
    let pairs = terms(one).iter().flat_map(|one| terms(other).iter().map(move |other| between(one, other)));
    pairs.collect::<Option<Vec<_>>>()?.first().map(|test| test["key"].text())
}

/// The node selector of an `affinity`.
pub fn required(affinity: &Value) -> &Value {
    &affinity["nodeAffinity"][super::REQUIRED]
}

/// Whether a label names an area, in which more hosts can be made.
pub fn is_area(key: &str) -> bool {
    key.contains("zone") || key.contains("region")
}
