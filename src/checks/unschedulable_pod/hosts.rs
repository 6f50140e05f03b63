//! The scheduler's filters that do not depend on other pods: whether a Kubernetes node could take a pod at all.

use serde_json::Value;

use crate::k8s::quantity::millis;
use crate::k8s::views::{Host, Taint, View};
use crate::operator::spec::RackSpec;
use crate::util::json::Lenient;

const CORDON: Taint = Taint { key: "node.kubernetes.io/unschedulable", value: "", effect: "NoSchedule" };

/// Why a host would not take a pod of this rack, to follow the host's name in a sentence.
pub fn objection(host: Host, rack: &RackSpec, is_cordoned: bool) -> Option<String> {
    let tolerations = rack.placement["tolerations"].items();
    let repels = |taint: &Taint| {
        taint.effect != "PreferNoSchedule" && !tolerations.iter().any(|toleration| tolerates(toleration, taint))
    };
    if is_cordoned && repels(&CORDON) {
        return Some("is cordoned".into());
    }
    if let Some(taint) = host.taints().find(repels) {
        return Some(format!("has the taint {}, which the rack does not tolerate", taint.key));
    }
    if !satisfies(host, required(rack)) {
        return Some("does not match the rack's node affinity".into());
    }
    ["cpu", "memory"].into_iter().find_map(|resource| {
        // A limit with no request is the request too.
        let request = |of: &Value| millis(&of["requests"][resource]).or(millis(&of["limits"][resource])).unwrap_or(0);
        let allocatable = host.allocatable(resource)?;
        (request(&rack.resources) + request(&rack.agent_resources) > allocatable)
            .then(|| format!("has less {resource} than the pod requests"))
    })
}

fn tolerates(toleration: &Value, taint: &Taint) -> bool {
    let fits = |field: &str, value: &str| toleration[field].text().is_empty() || toleration[field] == value;
    // The numeric operators are taken to match, so that they raise no false alarm.
    let compares_values = matches!(toleration["operator"].text(), "" | "Equal");
    fits("key", taint.key)
        && fits("effect", taint.effect)
        && (!compares_values || toleration["value"].text() == taint.value)
}

/// Whether a host meets a node selector; a missing one asks for nothing.
pub fn satisfies(host: Host, selector: &Value) -> bool {
    let meets = |term: &Value| {
        let mut labels = term["matchExpressions"].items().iter();
        labels.all(|test| passes(test, host.label(test["key"].text())))
            && term["matchFields"].items().iter().all(|test| passes(test, Some(host.name())))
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

pub fn required(rack: &RackSpec) -> &Value {
    &rack.placement["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
}

/// Whether a label names an area, in which more hosts can be made.
pub fn is_area(key: &str) -> bool {
    key.contains("zone") || key.contains("region")
}
