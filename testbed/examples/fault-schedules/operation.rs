//! The operations other than a plain apply: what each starts from, its command, and what it must leave.

use serde_json::{Value, json};
use testbed::{Json, Namespace, Storage};

/// The node that is replaced, or whose host is drained.
pub const SUBJECT: &str = "c-dc-a-0";
const OLD_SETTINGS: &str = "compaction_throughput_mb_per_sec: 10\n";
const NEW_SETTINGS: &str = "compaction_throughput_mb_per_sec: 20\n";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Restart,
    ReplaceDead,
    ReplaceHealthy,
    DrainToMove,
    DrainForAReboot,
    DrainForGood,
    NewSettings,
    NewPool,
}

/// What was there before the first run.
pub struct Outset {
    host: String,
    pods: Vec<Value>,
    claims: Vec<Value>,
}

impl Operation {
    pub const ALL: [Self; 8] = [
        Self::Restart,
        Self::ReplaceDead,
        Self::ReplaceHealthy,
        Self::DrainToMove,
        Self::DrainForAReboot,
        Self::DrainForGood,
        Self::NewSettings,
        Self::NewPool,
    ];

    /// Whether it is an apply, which has a manifest and holds the racks.
    pub fn is_an_apply(self) -> bool {
        matches!(self, Self::NewSettings | Self::NewPool)
    }

    pub fn roles(self) -> &'static [&'static str] {
        const APPLY: &str = include_str!("../../../docs/rbac/apply.yaml");
        const RESTART: &str = include_str!("../../../docs/rbac/restart.yaml");
        const REPLACE: &str = include_str!("../../../docs/rbac/replace.yaml");
        const DRAIN: &str = include_str!("../../../docs/rbac/drain.yaml");
        match self {
            Self::Restart => &[RESTART],
            Self::ReplaceDead | Self::ReplaceHealthy => &[REPLACE],
            Self::DrainToMove | Self::DrainForAReboot => &[DRAIN],
            Self::DrainForGood => &[DRAIN, REPLACE],
            Self::NewSettings => &[APPLY, RESTART],
            Self::NewPool => &[APPLY, REPLACE],
        }
    }

    /// Each seed has pools of its own, so that its cordons reach no other.
    pub fn start(self, racks: &[(&str, u32)], seed: u64) -> Value {
        let storage = if self == Self::DrainToMove { Storage::Network } else { Storage::Local };
        let mut cluster = testbed::hosted_cluster(racks, storage);
        for (index, (name, _)) in racks.iter().enumerate() {
            cluster["spec"]["datacenter"]["racks"][index]["placement"] = testbed::placement(name, &pool(seed, "old"));
        }
        cluster
    }

    pub fn desired(self, mut cluster: Value, seed: u64) -> Value {
        if self == Self::NewPool {
            cluster["spec"]["datacenter"]["racks"][0]["placement"] = testbed::placement("a", &pool(seed, "new"));
        }
        cluster
    }

    /// Before the cluster is created.
    pub fn prepare(self, ns: &Namespace, racks: &[(&str, u32)], seed: u64) {
        let add = |zone: &str, count: u32, pool: String| {
            (0..count).for_each(|index| ns.hosts().add(&format!("{pool}-{zone}-{index}"), zone, &pool))
        };
        racks.iter().for_each(|&(zone, members)| add(zone, members + 1, pool(seed, "old")));
        match self {
            Self::NewPool => add("a", racks[0].1, pool(seed, "new")),
            Self::NewSettings => drop(ns.create(&config_map(OLD_SETTINGS))),
            _ => {}
        }
    }

    /// Once it has rolled out.
    pub fn set_out(self, ns: &Namespace) -> Outset {
        if self == Self::ReplaceDead {
            ns.lose_disk(SUBJECT);
        }
        Outset { host: ns.host_of(SUBJECT), pods: ns.list("Pod"), claims: ns.list("PersistentVolumeClaim") }
    }

    pub fn new_settings() -> Value {
        config_map(NEW_SETTINGS)
    }

    pub fn command(self, Outset { host, .. }: &Outset) -> String {
        match self {
            Self::Restart => "restart c".into(),
            Self::ReplaceDead | Self::ReplaceHealthy => format!("replace c {SUBJECT} --allow healthy-node"),
            Self::DrainToMove => format!("drain {host}"),
            Self::DrainForAReboot => format!("drain {host} --will-return"),
            Self::DrainForGood => format!("drain {host} --replace-nodes"),
            Self::NewSettings | Self::NewPool => format!("apply --safe -f desired.yaml {}", self.flags()),
        }
    }

    /// What a resume with a manifest, or an abort, is given again.
    pub fn flags(self) -> &'static str {
        match self {
            Self::NewSettings => "--restart-for-config",
            Self::NewPool => "--replace-nodes",
            _ => "",
        }
    }

    /// What is still to do after it has ended well.
    pub fn shortfall(self, ns: &Namespace, outset: &Outset) -> Option<String> {
        let is_still_there = |kind: &str, old: &Value| {
            ns.find(kind, old.name()).is_some_and(|now| now["metadata"]["uid"] == old["metadata"]["uid"])
        };
        let old_pod = || outset.pods.iter().find(|pod| is_still_there("Pod", pod));
        let old_claim = |of: &str| {
            let mut claims = outset.claims.iter().filter(|claim| claim.name().starts_with(&format!("data-{of}")));
            claims.find(|claim| is_still_there("PersistentVolumeClaim", claim))
        };
        let left = match self {
            Self::NewSettings if ns.get("ConfigMap", "scylla-config")["data"]["scylla.yaml"] != NEW_SETTINGS => {
                return Some("the settings are the old ones".into());
            }
            Self::Restart | Self::NewSettings => old_pod().cloned(),
            Self::ReplaceDead | Self::ReplaceHealthy => old_claim(SUBJECT).cloned(),
            Self::NewPool => old_claim("c-dc-a-").cloned(),
            Self::DrainToMove | Self::DrainForAReboot | Self::DrainForGood => {
                if !ns.hosts().is_cordoned(&outset.host) {
                    return Some(format!("{} is not cordoned", outset.host));
                }
                ns.list("Pod").into_iter().find(|pod| pod["spec"]["nodeName"] == outset.host)
            }
        };
        left.map(|object| format!("{} is as it was", object.name()))
    }

    /// What the user does afterwards.
    pub fn bring_host_back(ns: &Namespace, outset: &Outset) {
        ns.hosts().uncordon(&outset.host);
    }
}

fn pool(seed: u64, age: &str) -> String {
    format!("{age}-{seed}")
}

fn config_map(settings: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "scylla-config"}, "data": {"scylla.yaml": settings}})
}
