//! The operations other than a plain apply: what each starts from, its command, and what it must leave.

use serde_json::{Value, json};
use testbed::{Json, Namespace, Storage};

/// The node that is replaced, or whose host is drained.
pub const SUBJECT: &str = "c-dc-a-0";
const LARGER: &str = "200Gi";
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
    /// Every other one comes with more memory.
    Growth,
}

/// What was there before the first run.
pub struct Outset {
    host: String,
    pods: Vec<Value>,
    claims: Vec<Value>,
}

impl Operation {
    pub const ALL: [Self; 9] = [
        Self::Restart,
        Self::ReplaceDead,
        Self::ReplaceHealthy,
        Self::DrainToMove,
        Self::DrainForAReboot,
        Self::DrainForGood,
        Self::NewSettings,
        Self::NewPool,
        Self::Growth,
    ];

    /// Whether it is an apply, which has a manifest and holds the racks.
    pub fn is_an_apply(self) -> bool {
        matches!(self, Self::NewSettings | Self::NewPool | Self::Growth)
    }

    pub fn roles(self) -> &'static [&'static str] {
        const APPLY: &str = include_str!("../../../docs/rbac/apply.yaml");
        const RESTART: &str = include_str!("../../../docs/rbac/restart.yaml");
        const REPLACE: &str = include_str!("../../../docs/rbac/replace.yaml");
        const DRAIN: &str = include_str!("../../../docs/rbac/drain.yaml");
        const GROW: &str = include_str!("../../../docs/rbac/grow-volumes.yaml");
        match self {
            Self::Restart => &[RESTART],
            Self::ReplaceDead | Self::ReplaceHealthy => &[REPLACE],
            Self::DrainToMove | Self::DrainForAReboot => &[DRAIN],
            Self::DrainForGood => &[DRAIN, REPLACE],
            Self::NewSettings => &[APPLY, RESTART],
            Self::NewPool => &[APPLY, REPLACE],
            Self::Growth => &[APPLY, GROW],
        }
    }

    /// Each seed has pools of its own, so that its cordons reach no other.
    pub fn start(self, racks: &[(&str, u32)], seed: u64) -> Value {
        let storage = if matches!(self, Self::DrainToMove | Self::Growth) { Storage::Network } else { Storage::Local };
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
        let racks = cluster["spec"]["datacenter"]["racks"].as_array_mut().into_iter().flatten();
        for rack in racks.filter(|_| self == Self::Growth) {
            rack["storage"]["capacity"] = LARGER.into();
            if seed % 2 == 1 {
                rack["resources"]["limits"]["memory"] = "16Gi".into();
            }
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

    pub fn put_old_settings_back(ns: &Namespace) {
        ns.patch("ConfigMap", "scylla-config", config_map(OLD_SETTINGS));
    }

    pub fn command(self, Outset { host, .. }: &Outset) -> String {
        match self {
            Self::Restart => "restart c".into(),
            Self::ReplaceDead | Self::ReplaceHealthy => format!("replace c {SUBJECT} --allow healthy-node"),
            Self::DrainToMove => format!("drain {host}"),
            Self::DrainForAReboot => format!("drain {host} --will-return"),
            Self::DrainForGood => format!("drain {host} --replace-nodes"),
            Self::NewSettings | Self::NewPool | Self::Growth => {
                format!("apply --safe -f desired.yaml {}", self.flags())
            }
        }
    }

    /// What a resume with a manifest, or an abort, is given again.
    pub fn flags(self) -> &'static str {
        match self {
            Self::NewSettings => "--restart-for-config",
            Self::NewPool => "--replace-nodes",
            Self::Growth => "--grow-volumes",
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
            Self::Growth => {
                let sets = ns.list("StatefulSet").into_iter();
                let mut small = sets.filter(|set| request_of(&set["spec"]["volumeClaimTemplates"][0]) != LARGER);
                small.next().or(ns.list("PersistentVolumeClaim").into_iter().find(|claim| request_of(claim) != LARGER))
            }
            Self::DrainToMove | Self::DrainForAReboot | Self::DrainForGood => {
                if !ns.hosts().is_cordoned(&outset.host) {
                    return Some(format!("{} is not cordoned", outset.host));
                }
                ns.list("Pod").into_iter().find(|pod| pod["spec"]["nodeName"] == outset.host)
            }
        };
        left.map(|object| format!("{} is as it was", object.name()))
    }

    /// What growing volumes must not leave, whichever way it has ended.
    pub fn damage(self, ns: &Namespace) -> Option<String> {
        if self != Self::Growth {
            return None;
        }
        let cluster = ns.get("ScyllaCluster", "c");
        let is_amiss = |rack: &&Value| {
            ns.find("StatefulSet", &format!("c-dc-{}", rack["name"].text())).is_none_or(|set| {
                !set.owner().is_object()
                    || request_of(&set["spec"]["volumeClaimTemplates"][0]) != &rack["storage"]["capacity"]
            })
        };
        let rack = cluster["spec"]["datacenter"]["racks"].items().iter().find(is_amiss);
        let budget = &ns.get("PodDisruptionBudget", "c")["spec"];
        rack.map(|rack| format!("rack {} has no StatefulSet that is its own", rack["name"].text()))
            .or((budget["maxUnavailable"] != 1).then(|| format!("the budget is {budget}")))
    }

    /// What the user does afterwards.
    pub fn bring_host_back(ns: &Namespace, outset: &Outset) {
        ns.hosts().uncordon(&outset.host);
    }
}

fn request_of(claim: &Value) -> &Value {
    &claim["spec"]["resources"]["requests"]["storage"]
}

fn pool(seed: u64, age: &str) -> String {
    format!("{age}-{seed}")
}

fn config_map(settings: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "scylla-config"}, "data": {"scylla.yaml": settings}})
}
