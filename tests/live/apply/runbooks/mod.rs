//! `restart`, `replace` and `drain`, and what an apply does of the same. Each runs with exactly its documented Roles.

mod config;
mod drain;
mod edited_config;
mod kills;
mod new_pool;
mod other_pods;
mod replace;
mod restart;

use testbed::{Boot, Failure, Keyspace, Scylla, Storage};

use super::*;

const A: &str = "c-dc-a-0";
const B: &str = "c-dc-b-0";
const C: &str = "c-dc-c-0";
const NONE: [&str; 0] = [];

/// A cluster on hosts, with ScyllaDB's API and three replicas of `shop`.
struct Site {
    bench: Bench,
    scylla: Arc<Scylla>,
}

impl std::ops::Deref for Site {
    type Target = Bench;

    fn deref(&self) -> &Bench {
        &self.bench
    }
}

impl Site {
    /// One node in each of three zones.
    fn new(ns: Namespace, storage: Storage, roles: &[&str]) -> Self {
        Self::of(ns, testbed::hosted_cluster(THREE_RACKS, storage), roles)
    }

    fn of(ns: Namespace, cluster: Value, roles: &[&str]) -> Self {
        let scylla = ns.serve_scylla();
        scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 3)]));
        ns.roll_out(&cluster);
        let roles: Vec<_> = roles.iter().flat_map(|name| documented_roles(&format!("{name}.yaml"))).collect();
        Self { bench: Bench { user: ns.user(&roles), ns, cluster }, scylla }
    }

    fn run(&self, command: &str) -> Run {
        support::run(&self.user, &unattended(command))
    }

    fn begin(&self, command: &str) -> Background {
        Background::start(&self.user, &unattended(command))
    }

    fn resume(&self) -> Run {
        self.run("apply --safe --resume c")
    }

    fn abort(&self) -> Run {
        self.run("apply --safe --abort c")
    }

    fn has_journal(&self) -> bool {
        self.ns.find("ConfigMap", "c-kubectl-scylla").is_some()
    }

    fn claims_deleted(&self) -> Vec<String> {
        self.ns.history().claims_deleted
    }

    fn has_replace_labels(&self, pod: &str) -> bool {
        self.ns.get("Service", pod)["metadata"]["labels"].to_string().contains("replac")
    }

    #[track_caller]
    fn assert_nothing_was_written(&self) {
        let requests = self.user.requests();
        assert_eq!(
            Vec::from_iter(requests.iter().filter(|request| request.is_write()).map(|request| &request.resource)),
            NONE
        );
    }

    /// Each of these, and no other, lost its claim once and started once, as a replacement.
    #[track_caller]
    fn assert_replaced(&self, pods: &[&str]) {
        self.assert_settled();
        let history = self.ns.history();
        assert_eq!(history.claims_deleted, Vec::from_iter(pods.iter().map(|pod| format!("data-{pod}"))));
        for pod in pods {
            assert_eq!(history.boots_of(pod), [Boot::Replacement], "{pod}");
            assert!(!self.has_replace_labels(pod));
        }
        assert!(history.most_down <= 1, "{:#?}", history.lines());
        assert_eq!(self.scylla.down(), NONE);
    }
}

fn unattended(command: &str) -> String {
    let timeout = if command.contains("--step-timeout") { "" } else { "--step-timeout 150s" };
    format!("{command} --yes {timeout}")
}

#[track_caller]
pub(super) fn assert_documented(site: &Bench, run: &Run, page: &str, name: &str) {
    support::assert_documented(&site.ns, run.stdout.split("\nContext:").next().unwrap(), page, name);
}
