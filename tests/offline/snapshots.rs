//! The plan of every scenario in `testdata`, on both routes and in every format, so that a change of output shows as a diff.
//!
//! `INSTA_UPDATE=always cargo test --test offline snapshots` rewrites `snapshots/`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Map, Value};

use crate::common::items;
use crate::project::Project;
use crate::support::root;

const CHANGE: &str = "-f desired.yaml --current current.yaml";

/// Plans a scenario in a repository of its own, and leaves a report in each format in a file of that name.
fn plan(folder: &str, arguments: &str, route: &str) -> (Project, i32) {
    let project = Project::new();
    for file in fs::read_dir(root().join("testdata").join(folder)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), project.path(file.file_name().to_str().unwrap())).unwrap();
    }
    let reports = "--report json=json --report markdown=markdown --report github=github --report sarif=sarif";
    let run = project.run(&format!("plan {arguments} --route {route} {reports}"));
    assert_eq!(run.stderr, "", "{folder}");
    project.write("table", &run.stdout);
    (project, run.code)
}

fn report(project: &Project, format: &str) -> String {
    fs::read_to_string(project.path(format)).unwrap()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The keys of each plan that the route changes. The steps of both routes are in either report, and are long.
fn difference(direct: &str, safe: &str) -> String {
    let (direct, safe) = (parsed(direct), parsed(safe));
    assert_eq!(items(&direct["plans"]).len(), items(&safe["plans"]).len());
    let mut text = String::new();
    for (direct, safe) in items(&direct["plans"]).iter().zip(items(&safe["plans"])) {
        let keys: BTreeSet<_> = [direct, safe].iter().flat_map(|plan| plan.as_object().unwrap().keys()).collect();
        let changed = keys.into_iter().filter(|&key| direct[key] != safe[key]);
        let changed: Map<_, _> = changed.map(|key| (key.clone(), safe[key].clone())).collect();
        text += &format!("{:#}\n", Value::Object(changed));
    }
    text
}

/// The list of rules is the same in every log, and has a snapshot of its own.
fn without_rules(sarif: &str) -> String {
    let mut log = parsed(sarif);
    log["runs"][0]["tool"] = "[tool]".into();
    format!("{log:#}\n")
}

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

fn assert_scenario(folder: &str, arguments: &str) {
    let (direct, direct_status) = plan(folder, arguments, "direct");
    let (safe, safe_status) = plan(folder, arguments, "safe");
    for format in ["table", "json", "markdown", "github", "sarif"] {
        let (direct, safe) = (report(&direct, format), report(&safe, format));
        let (direct, safe) = match format {
            "json" => (direct.clone(), format!("(the keys that differ)\n{}", difference(&direct, &safe))),
            "sarif" => (without_rules(&direct), without_rules(&safe)),
            _ => (direct, safe),
        };
        let command = format!("$ kubectl scylla plan {arguments} -o {format}");
        assert_snapshot(
            &format!("{}-{format}", folder.rsplit('/').next().unwrap()),
            &format!(
                "{command} --route direct\n{direct}[exit {direct_status}]\n\n\
                 {command} --route safe\n{safe}[exit {safe_status}]\n"
            ),
        );
    }
}

#[test]
fn incidents() {
    let folders = fs::read_dir(root().join("testdata/incidents")).unwrap().map(Result::unwrap);
    for folder in folders {
        let name = folder.file_name().into_string().unwrap();
        // Written client-side, every change restarts every pod, which would drown what most of these are about.
        let arguments = match name.as_str() {
            "01-seeds" => format!("{CHANGE} --operator-version 1.11 --rf 3"),
            "02-duplicate-flag" => format!("{CHANGE} --operator-version 1.11"),
            "03-cleanup-blocks-drains" => format!("{CHANGE} --operator-version 1.14 --via server-side"),
            "06-client-side-apply" => CHANGE.to_owned(),
            "18-operator-upgrade" => "-A --current current.yaml --to-operator-version 1.21".to_owned(),
            _ if folder.path().join("schema.cql").exists() => format!("{CHANGE} --via server-side --schema schema.cql"),
            _ => format!("{CHANGE} --via server-side"),
        };
        assert_scenario(&format!("incidents/{name}"), &arguments);
    }
}

#[test]
fn other_scenarios() {
    assert_scenario("founding", &format!("{CHANGE} --rf 3 --diff"));
    assert_scenario("cases/move-member-between-racks", &format!("{CHANGE} --via server-side --rf 3"));
    assert_scenario("habits", "-f as-written.yaml --current clean.yaml --via server-side");
    assert_scenario("operator-config", CHANGE);
    assert_scenario("ready-is-not-up", CHANGE);
}

#[test]
fn sarif_rules() {
    let (project, _) = plan("founding", CHANGE, "direct");
    let mut tool = parsed(&report(&project, "sarif"))["runs"][0]["tool"].take();
    assert_eq!(tool["driver"]["version"].take(), env!("CARGO_PKG_VERSION"));
    assert_snapshot("sarif-rules", &format!("{tool:#}"));
}
