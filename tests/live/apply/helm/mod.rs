//! `plan` and `apply --safe` in front of the real Helm 3 and 4.
//!
//! The chart is `testdata/helm/db`, or the operator's own where `SCYLLA_CHART` names its folder.

mod endings;
mod guards;
mod settings;
mod upgrades;

use std::path::{Path, PathBuf};

use super::deployers::Deployer::{self, Helm3, Helm4};
use super::*;

const RECORD: &str = "c-kubectl-scylla-helm";
const AGENT: &str = "scylla-agent-config-secret";

/// A release `db` with the cluster `c`, and a user who may upgrade it.
struct Release {
    bench: Bench,
    helm: &'static str,
    chart: PathBuf,
}

/// What Helm itself needs for this chart.
pub(super) fn helm_role() -> Value {
    let all = |group: &str, resources: &[&str]| json!({"apiGroups": [group], "resources": resources, "verbs": ["*"]});
    let rules =
        [all("", &["secrets", "configmaps", "serviceaccounts"]), all("scylla.scylladb.com", &["scyllaclusters"])];
    json!({"kind": "Role", "rules": rules})
}

pub(super) fn own_chart() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/helm/db")
}

fn operators_chart() -> Option<PathBuf> {
    std::env::var_os("SCYLLA_CHART").map(PathBuf::from)
}

/// Each Helm that is installed. One that is not is said aloud.
fn for_each_helm(test: impl Fn(&'static str) + Sync) {
    let helms = [("helm3", Helm3), ("helm4", Helm4)];
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    std::thread::scope(|scope| {
        for (helm, _) in helms.into_iter().filter(|(_, deployer)| deployer.is_installed()) {
            let test = &test;
            std::thread::Builder::new().name(format!("{name} {helm}")).spawn_scoped(scope, move || test(helm)).unwrap();
        }
    });
}

/// For what does not depend on which Helm it is. Each run of Helm is costly, so the tests take turns.
fn with_helm(deployer: Deployer, test: impl Fn(&'static str)) {
    if deployer.is_installed() {
        test(if deployer == Helm3 { "helm3" } else { "helm4" });
    }
}

impl Release {
    fn to_install(helm: &'static str, chart: PathBuf) -> Self {
        let ns = Namespace::shared();
        let user = ns.user(&[documented_roles("apply.yaml"), vec![helm_role()]].concat());
        Self { bench: Bench { ns, user, cluster: Value::Null }, helm, chart }
    }

    /// Of our own chart.
    fn new(helm: &'static str, values: Value) -> Self {
        Self::to_install(helm, own_chart()).installed(values)
    }

    /// Of either chart, with one rack `a`.
    fn of_any_chart(helm: &'static str, members: u32) -> Self {
        let release = Self::to_install(helm, operators_chart().unwrap_or_else(own_chart));
        let values = release.values(members, "8Gi", "10.0.0.1");
        release.installed(values)
    }

    fn values(&self, members: u32, memory: &str, seed: &str) -> Value {
        if self.chart == own_chart() {
            return json!({"racks": [{"name": "a", "members": members}], "memory": memory, "seeds": [seed]});
        }
        let rack = edited(&testbed::rack("a", members), |rack| rack["resources"]["limits"]["memory"] = memory.into());
        let images = ["6.2.2", "3.4.0"].map(|tag| json!({"tag": tag}));
        json!({"fullnameOverride": "c", "datacenter": "dc", "scyllaImage": images[0], "agentImage": images[1], "racks": [rack], "externalSeeds": [seed]})
    }

    fn installed(self, values: Value) -> Self {
        self.bench.user.write_file("values.yaml", &values);
        self.helm(&format!("install db {} -f values.yaml", self.chart.display())).exits(0);
        self.bench.ns.wait_rolled_out("c");
        self.bench.ns.mark();
        self
    }

    fn helm(&self, arguments: &str) -> Run {
        Run::of(self.bench.user.command(self.helm).args(arguments.split_whitespace()))
    }

    /// Runs what [`Self::upgrade`] gives, with no plugin in front.
    fn directly(&self, upgrade: &str) -> Run {
        self.helm(upgrade.split_once(self.helm).unwrap().1)
    }

    /// Writes the values, and gives what follows our own flags.
    fn upgrade_to(&self, values: &Value) -> String {
        self.bench.user.write_file("values.yaml", values);
        self.upgrade("-f values.yaml")
    }

    fn upgrade(&self, flags: &str) -> String {
        format!("-- {} upgrade db {} {flags}", self.helm, self.chart.display())
    }

    fn plan(&self, arguments: &str) -> Run {
        support::run(&self.bench.user, &format!("plan --no-probe -o json {arguments}"))
    }

    /// The status of each revision.
    fn history(&self) -> Vec<String> {
        let history: Value = serde_json::from_str(&self.helm("history db -o json").exits(0).stdout).unwrap();
        items(&history).iter().map(|revision| text(&revision["status"]).to_owned()).collect()
    }

    fn spec(&self) -> Value {
        self.bench.ns.get("ScyllaCluster", "c")["spec"].clone()
    }

    fn settings(&self) -> String {
        text(&self.bench.ns.get("ConfigMap", "settings")["data"]["scylla.yaml"]).to_owned()
    }

    /// The release's own values plan no change, and nothing of ours is left.
    #[track_caller]
    fn assert_agrees(&self) {
        self.bench.assert_settled();
        assert_eq!(self.bench.ns.find("Secret", RECORD), None);
        let plan = self.plan(&self.upgrade("--reuse-values")).exits(0).plan();
        assert_eq!(plan["changes"], json!([]));
        assert!(!plan.assumes("Helm leaves"), "{:#}", plan["assumptions"]);
    }

    /// Runs the command that `run` has printed after these words, as a shell would.
    #[track_caller]
    fn follow(&self, run: &Run, words: &str) -> Run {
        let line = run.stdout.lines().find_map(|line| Some(line.split_once(words)?.1.trim()));
        let line = line.unwrap_or_else(|| panic!("no {words:?} in {run:?}"));
        let line = line.replacen("kubectl scylla apply --safe", &format!("{} {APPLY}", crate::common::PLUGIN), 1);
        Run::of(self.bench.user.command("sh").args(["-c", &line]))
    }
}
