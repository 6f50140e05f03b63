//! The object before and after, as a unified diff of YAML with defaults filled in.

use similar::TextDiff;

use crate::k8s::write;
use crate::plan::{Plan, Side};
use crate::util::words;

pub fn lines(plan: &Plan) -> Vec<String> {
    let [before, after] = plan.sides.each_ref().map(yaml);
    let unified = TextDiff::from_lines(&before, &after).unified_diff().header("current", "desired").to_string();
    unified.lines().map(words::inert).collect()
}

fn yaml(side: &Side) -> String {
    let object = match side {
        Side::Absent => return String::new(),
        Side::Cluster(cluster) => cluster.with([(write::last_applied_path(), serde_json::Value::Null)]).manifest(),
        Side::Other(object) => object.clone(),
    };
    serde_yaml::to_string(&object).unwrap_or_default()
}
