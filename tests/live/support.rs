//! Runs the plugin as `kubectl scylla`, for a user of the test bed.

use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;
use testbed::{Namespace, User};

use crate::common::{PLUGIN, Plan, Run};

/// `kubectl scylla ARGUMENTS`, in the user's home folder.
pub fn plugin(user: &User, arguments: &str) -> Command {
    user.kubectl_with(PLUGIN, ["scylla"].into_iter().chain(arguments.split_whitespace()))
}

pub fn run(user: &User, arguments: &str) -> Run {
    Run::of(&mut plugin(user, arguments))
}

/// Runs a command such as `plan` or `apply --safe --yes` with `-f` for this manifest.
pub fn run_with(user: &User, arguments: &str, desired: &Value) -> Run {
    user.write_file("desired.yaml", desired);
    run(user, &format!("{arguments} -f desired.yaml"))
}

pub fn plan(user: &User, desired: &Value, flags: &str) -> Plan {
    run_with(user, &format!("plan -o json {flags}"), desired).plan()
}

/// Runs one of kubectl's own commands, such as `apply --server-side`, on this manifest.
#[track_caller]
pub fn kubectl(user: &User, arguments: &str, object: &Value) -> Run {
    user.write_file("object.yaml", object);
    Run::of(&mut user.kubectl(arguments.split_whitespace().chain(["-f", "object.yaml"]))).exits(0)
}

/// A new namespace in which the test bed's cluster `c` has rolled out, and that cluster's manifest.
pub fn running(racks: &[(&str, u32)]) -> (Namespace, Value) {
    let (namespace, cluster) = (Namespace::shared(), testbed::cluster(racks));
    namespace.roll_out(&cluster);
    (namespace, cluster)
}

/// A copy with a change.
pub fn edited(object: &Value, edit: impl FnOnce(&mut Value)) -> Value {
    let mut copy = object.clone();
    edit(&mut copy);
    copy
}

/// The Roles and ClusterRoles in a file of `docs/rbac`, for [`Namespace::user`].
pub fn documented_roles(file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rbac").join(file)).unwrap();
    let objects = serde_yaml::Deserializer::from_str(&text).map(|document| Value::deserialize(document).unwrap());
    objects.filter(|object| object["rules"].is_array()).collect()
}

/// The block `name` of the manual's page shows what was printed, but for the names that differ from run to run.
#[track_caller]
pub fn assert_documented(ns: &Namespace, printed: &str, page: &str, name: &str) {
    if ns.release().is_real {
        return;
    }
    let plan = printed.replace(&ns.name, "scylla");
    let mut hosts = Vec::new();
    let numbered = |found: &regex::Captures| {
        hosts.extend((!hosts.contains(&found[0].to_owned())).then(|| found[0].to_owned()));
        format!("host-{}", hosts.iter().position(|host| *host == found[0]).unwrap())
    };
    let plan = regex::Regex::new(r"host-\d").unwrap().replace_all(&plan, numbered).into_owned();
    let plan = regex::Regex::new(r"( 6\.2\.2 +)[a-z0-9]+").unwrap().replace_all(&plan, "${1}5f7c9d8b64").into_owned();
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page);
    let block = regex::Regex::new(&format!(r"(?s)(<!-- {name} -->\n```\n).*?(```\n)")).unwrap();
    let page = std::fs::read_to_string(&path).unwrap();
    assert!(block.is_match(&page), "{} has no block {name}", path.display());
    let fresh =
        block.replace(&page, |found: &regex::Captures| format!("{}{}\n{}", &found[1], plan.trim_end(), &found[2]));
    if std::env::var_os("REGENERATE").is_some() {
        return std::fs::write(&path, &*fresh).unwrap();
    }
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words(&fresh) == words(&page),
        "{} does not show this; run the test with REGENERATE=1:\n{plan}",
        path.display()
    );
}
