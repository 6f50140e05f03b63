//! Ways in which changes have gone wrong for users, each beside its nearest harmless neighbour.
//!
//! The scenarios are in `testdata/incidents`. A neighbour is its scenario with a few words replaced.

mod arbiters;
mod arguments;
mod budgets;
mod cases;
mod config;
mod connections;
mod database;
mod datacenters;
mod every_finding;
mod neighbours;
mod next_operator;
mod options;
mod placement;
mod rack_lists;
mod resources;
mod rollouts;
mod scaling;
mod scheduling;
mod seeds;
mod selectors;
mod startup;
mod storage;
mod upgrades;

use crate::common::{Plan, items, text};
use crate::support::{exports, plan_texts, root, survey};

const NO_ALARM: [&str; 0] = [];

#[derive(Clone)]
struct Scenario {
    current: String,
    desired: String,
    schema: Option<String>,
}

/// The scenario whose folder starts with this number. Without a desired manifest, nothing changes.
fn incident(number: u32) -> Scenario {
    let mut folders = std::fs::read_dir(root().join("testdata/incidents")).unwrap().map(Result::unwrap);
    let folder = folders.find(|folder| folder.file_name().to_string_lossy().starts_with(&format!("{number:02}-")));
    let folder = folder.expect("a scenario of that number").path();
    let read = |file| std::fs::read_to_string(folder.join(file)).ok();
    let current = read("current.yaml").unwrap();
    let desired = read("desired.yaml").unwrap_or_else(|| first_document(&current));
    Scenario { current, desired, schema: read("schema.cql") }
}

/// Three healthy nodes of ScyllaDB 2025.1.5, and no change.
fn healthy() -> Scenario {
    incident(6).unchanged()
}

/// A folder of `testdata/cases`.
fn case(name: &str) -> Scenario {
    let read = |file| std::fs::read_to_string(root().join("testdata/cases").join(name).join(file)).ok();
    Scenario {
        current: read("current.yaml").unwrap(),
        desired: read("desired.yaml").unwrap(),
        schema: read("schema.cql"),
    }
}

fn first_document(text: &str) -> String {
    text.split("---\n").next().unwrap().to_owned()
}

#[track_caller]
fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?} in:\n{text}");
    text.replace(old, new)
}

impl Scenario {
    #[track_caller]
    fn current(&self, old: &str, new: &str) -> Self {
        Self { current: replaced(&self.current, old, new), ..self.clone() }
    }

    #[track_caller]
    fn desired(&self, old: &str, new: &str) -> Self {
        Self { desired: replaced(&self.desired, old, new), ..self.clone() }
    }

    #[track_caller]
    fn both(&self, old: &str, new: &str) -> Self {
        self.current(old, new).desired(old, new)
    }

    /// Adds a line to the desired spec.
    fn setting(&self, line: &str) -> Self {
        self.desired("  datacenter:\n", &format!("  {line}\n  datacenter:\n"))
    }

    /// Adds a line to the spec on both sides.
    fn having(&self, line: &str) -> Self {
        self.both("  datacenter:\n", &format!("  {line}\n  datacenter:\n"))
    }

    fn restarting(&self) -> Self {
        self.setting("forceRedeploymentReason: again")
    }

    fn unchanged(&self) -> Self {
        Self { desired: first_document(&self.current), ..self.clone() }
    }

    /// Adds an object that is there now.
    fn beside(&self, object: &str) -> Self {
        Self { current: format!("{}---\n{object}\n", self.current), ..self.clone() }
    }

    /// Adds an object to the input.
    fn writing(&self, object: &str) -> Self {
        Self { desired: format!("{}---\n{object}\n", self.desired), ..self.clone() }
    }

    fn with_schema(&self, schema: Option<&str>) -> Self {
        Self { schema: schema.map(str::to_owned), ..self.clone() }
    }

    /// Written server-side, unless the flags say otherwise.
    #[track_caller]
    fn plan(&self, flags: &str) -> Plan {
        let file = tempfile::NamedTempFile::new().unwrap();
        let schema = self.schema.as_ref().map(|schema| {
            std::fs::write(&file, schema).unwrap();
            format!("--schema {}", file.path().display())
        });
        let via = if flags.contains("--via") { "" } else { "--via server-side" };
        plan_texts(&self.current, &self.desired, &format!("-o json {via} {} {flags}", schema.unwrap_or_default()))
            .plan()
    }

    /// Asserts that both routes have exactly these errors and warnings, and returns the direct one's plan.
    #[track_caller]
    fn raises<const N: usize>(&self, flags: &str, alarms: [&str; N]) -> Plan {
        let [direct, safe] = ["direct", "safe"].map(|route| self.plan(&format!("--route {route} {flags}")));
        assert_eq!(direct.alarms(), alarms, "{:#}", direct["findings"]);
        assert_eq!(safe.alarms(), alarms, "on the safe route: {:#}", safe["findings"]);
        direct
    }

    #[track_caller]
    fn is_harmless(&self, flags: &str) -> Plan {
        self.raises(flags, NO_ALARM)
    }
}

fn ids(plan: &Plan) -> Vec<&str> {
    items(&plan["findings"]).iter().map(|finding| text(&finding["id"])).collect()
}

#[test]
fn ordinary_changes_raise_nothing() {
    let cluster = healthy()
        .both("2025.1.5", "6.2.2")
        .both("        storage:", "        scyllaConfig: scylla-config\n        storage:");
    let changes = [
        cluster.clone(),
        cluster.restarting(),
        cluster.desired("members: 3", "members: 5"),
        cluster.current("members: 3", "members: 5"),
        cluster.desired("8Gi", "16Gi"),
        cluster.desired("6.2.2", "6.2.3"),
        cluster.desired("6.2.2", "2025.1.5"),
        cluster.desired("6.2.2", "2025.1.5").desired("members: 3", "members: 4"),
        cluster.desired("3.4.0", "3.5.0"),
        cluster.desired("scylla-config", "other-config"),
        cluster.setting("scyllaArgs: --memory=4G --compaction-static-shares 100"),
        Scenario { current: "{apiVersion: v1, kind: List, items: []}".into(), ..cluster.clone() },
    ];
    for change in changes {
        for operator in ["", "--operator-version 1.11", "--operator-version 1.14"] {
            change.is_harmless(operator);
        }
        // Its client Service selects the cleanup pods that follow any scaling.
        let plan = change.plan("--operator-version 1.18");
        let scales = change.current.contains("members: 5") || !change.desired.contains("members: 3");
        assert_eq!(plan.alarms(), Vec::from_iter(scales.then_some("warning cleanup-jobs")));
    }
}

#[test]
fn exported_clusters_raise_nothing_when_they_roll() {
    for (release, export) in exports("steady", &["1.14", "1.21"]) {
        let upgrade = if release == "1.14" { "1.15" } else { "1.21.2" };
        for route in ["direct", "safe"] {
            let plan = survey(&export, &format!("--to-operator-version {upgrade} --route {route}"));
            assert_eq!((plan.steps(route).len(), plan.alarms()), (3, Vec::new()), "{:#}", plan["findings"]);
        }
    }
}
