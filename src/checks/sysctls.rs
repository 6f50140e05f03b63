//! Sysctls that keep a pod from starting.

use super::needs::nothing_more;
use super::rollout_stuck::ROLLOUT_STUCK;
use super::shared::launch::{self, Hazard};
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::Finding;

pub const CHECK: Check = Check { defines: &[], needs: nothing_more, run: &[sysctls] };

/// The operator joins them, unquoted, into the shell command of an init container.
fn sysctls(context: &Context) -> Vec<Finding> {
    let falls_apart = |setting: &&String| {
        let is_plain = !setting.contains(['"', '\'', '\\', ';', '&', '|', '$', '`', '#']);
        is_plain
            && setting.split_whitespace().any(|word| {
                !word.starts_with('-')
                    && word.split_once('=').is_none_or(|(key, value)| key.is_empty() || value.is_empty())
            })
    };
    let hazard = |setting: &String| {
        let message = format!(
            "A shell splits the sysctl {setting:?} at its blanks, and `sysctl -w` fails on what is no key=value. The pod never starts."
        );
        let remedy = "Write key=value with no blank, and put a value that has blanks in quotes: key=\"1 2 3\".";
        Hazard {
            cause: setting.clone(),
            finding: Finding::new(ROLLOUT_STUCK, message, remedy).at(Path::of("spec.sysctls")),
        }
    };
    launch::judge(context, |cluster, _| cluster.spec.sysctls.iter().filter(falls_apart).map(hazard).collect())
}
