//! The object before and after, as a unified diff of YAML with defaults filled in.

use similar::TextDiff;

use crate::plan::Plan;
use crate::words;

pub fn lines(plan: &Plan) -> Vec<String> {
    let yaml = |side: &serde_json::Value| {
        if side.is_null() { String::new() } else { serde_yaml::to_string(side).unwrap_or_default() }
    };
    let [before, after] = plan.objects.each_ref().map(yaml);
    let unified = TextDiff::from_lines(&before, &after).unified_diff().header("current", "desired").to_string();
    unified.lines().map(words::inert).collect()
}
