//! Datacenters of one database, as files show them.

use serde_json::{Value, json};

use crate::common::{Plan, items, text};
use crate::project::Project;

/// The ScyllaCluster `shop` in the namespace that has its datacenter's name, with one rack, broadcasting pod addresses.
#[derive(Clone)]
pub struct Site {
    pub cluster: Value,
    pub objects: Vec<Value>,
}

pub fn site(name: &str, members: u32) -> Site {
    let mut cluster = testbed::cluster(&[("a", members)]);
    cluster["metadata"] = json!({"name": "shop", "namespace": name});
    let by_pod = json!({"type": "PodIP"});
    let exposure =
        json!({"nodeService": {"type": "Headless"}, "broadcastOptions": {"nodes": by_pod, "clients": by_pod}});
    let mut site = Site { cluster, objects: Vec::new() }.seeds(&[]).version("2025.4.2").set("exposeOptions", exposure);
    site.cluster["spec"]["datacenter"]["name"] = name.into();
    site
}

impl Site {
    pub fn set(&self, field: &str, value: impl Into<Value>) -> Self {
        self.edit(|cluster| cluster["spec"][field] = value.into())
    }

    pub fn edit(&self, edit: impl FnOnce(&mut Value)) -> Self {
        let mut site = self.clone();
        edit(&mut site.cluster);
        site
    }

    pub fn seeds(&self, seeds: &[&str]) -> Self {
        self.set("externalSeeds", seeds)
    }

    pub fn version(&self, version: &str) -> Self {
        self.set("version", version)
    }

    pub fn members(&self, members: u32) -> Self {
        self.edit(|cluster| cluster["spec"]["datacenter"]["racks"][0]["members"] = members.into())
    }

    pub fn restarted(&self) -> Self {
        self.set("forceRedeploymentReason", "again")
    }

    /// With the operator's default, which is to broadcast the Services' cluster IPs.
    pub fn unexposed(&self) -> Self {
        self.edit(|cluster| drop(cluster["spec"].as_object_mut().unwrap().remove("exposeOptions")))
    }

    pub fn with_config(&self, scylla_yaml: &str) -> Self {
        self.with("ConfigMap", "scylla-config", json!({"data": {"scylla.yaml": scylla_yaml}}))
    }

    pub fn with(&self, kind: &str, name: &str, mut object: Value) -> Self {
        object["apiVersion"] = "v1".into();
        object["kind"] = kind.into();
        object["metadata"] = json!({"name": name, "namespace": self.cluster["metadata"]["namespace"]});
        Self { objects: [&self.objects[..], &[object]].concat(), ..self.clone() }
    }

    /// With a Ready pod for each member, at `NETWORK.1` and up.
    pub fn at(&self, network: &str) -> Self {
        let datacenter = &self.cluster["spec"]["datacenter"];
        (0..datacenter["racks"][0]["members"].as_u64().unwrap()).fold(self.clone(), |site, ordinal| {
            let ready = json!([{"type": "Ready", "status": "True"}]);
            let status = json!({"podIP": format!("{network}.{}", ordinal + 1), "conditions": ready});
            site.with("Pod", &format!("shop-{}-a-{ordinal}", text(&datacenter["name"])), json!({"status": status}))
        })
    }

    pub fn down(&self, ordinals: &[usize]) -> Self {
        let mut site = self.clone();
        ordinals
            .iter()
            .for_each(|&ordinal| site.objects[ordinal]["status"]["conditions"][0]["status"] = "False".into());
        site
    }
}

/// A change to a database, with a schema if one is given.
pub fn project(current: &[&Site], desired: &[&Site], schema: &str) -> Project {
    let all = current.iter().flat_map(|site| [&site.cluster].into_iter().chain(&site.objects)).cloned();
    let nothing = json!({"apiVersion": "v1", "kind": "List", "items": []});
    let written: Vec<_> = desired.iter().map(|site| site.cluster.clone()).collect();
    let project = Project::changing(&all.chain([nothing]).collect::<Vec<_>>(), &written);
    project.write("schema.cql", schema);
    project
}

/// The plan of the first desired cluster.
#[track_caller]
pub fn plan(current: &[&Site], desired: &[&Site], schema: &str, flags: &str) -> Plan {
    let schema_flag = if schema.is_empty() { "" } else { "--schema schema.cql" };
    let run = project(current, desired, schema).plan(&format!("-o json --via server-side {schema_flag} {flags}"));
    let namespace = &desired[0].cluster["metadata"]["namespace"];
    run.plans().into_iter().find(|plan| plan["target"]["namespace"] == *namespace).expect("its plan")
}

pub fn keyspace(name: &str, factors: &str, tablets: bool) -> String {
    format!(
        "CREATE KEYSPACE {name} WITH replication = {{'class': 'NetworkTopologyStrategy', {factors}}} AND tablets = {{'enabled': {tablets}}};\n"
    )
}

#[track_caller]
pub fn statements<'a>(plan: &'a Plan, id: &str) -> Vec<&'a str> {
    items(&plan.finding(id)["statements"]).iter().map(text).collect()
}
