//! Changes of any size, in which both routes visit every node.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub fn with_new_seeds(cluster: &Value) -> Value {
    let mut cluster = cluster.clone();
    cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]);
    cluster
}

fn keyspace(number: u32) -> String {
    let replication = format!("{{'class': 'NetworkTopologyStrategy', 'dc': {}}}", 3 + number % 3);
    format!("CREATE KEYSPACE k{number} WITH replication = {replication};\n")
}

pub struct Change(TempDir);

impl Change {
    /// Every cluster gets new seeds.
    pub fn new(clusters: u32, racks: &[(&str, u32)], keyspaces: u32) -> Self {
        let cluster = |number| {
            let mut cluster = testbed::cluster(racks);
            cluster["metadata"]["name"] = json!(format!("c{number}"));
            cluster
        };
        let yaml = |cluster: Value| format!("---\n{}", serde_yaml::to_string(&cluster).unwrap());
        Self::of([
            ("current.yaml", (0..clusters).map(cluster).map(yaml).collect()),
            ("desired.yaml", (0..clusters).map(|number| yaml(with_new_seeds(&cluster(number)))).collect()),
            ("schema.cql", (0..keyspaces).map(keyspace).collect()),
        ])
    }

    /// 200 racks of `members` nodes, with this change to each.
    pub fn of_200_racks(members: u32, change: impl Fn(&mut Value)) -> Self {
        let names = Vec::from_iter((0..200).map(|number| format!("r{number}")));
        let current = testbed::cluster(&Vec::from_iter(names.iter().map(|name| (name.as_str(), members))));
        let mut desired = current.clone();
        desired["spec"]["datacenter"]["racks"].as_array_mut().unwrap().iter_mut().for_each(change);
        Self::of([
            ("current.yaml", current.to_string()),
            ("desired.yaml", desired.to_string()),
            ("schema.cql", keyspace(0)),
        ])
    }

    pub fn seeds_of_200_racks() -> Self {
        let names = Vec::from_iter((0..200).map(|number| format!("r{number}")));
        Self::new(1, &Vec::from_iter(names.iter().map(|name| (name.as_str(), 50))), 1)
    }

    /// An export of pods on hosts of their own, each with a local volume and a Service. All get a new label.
    pub fn exported(nodes: u32) -> Self {
        let mut cluster = testbed::cluster(&[("a", nodes)]);
        let labels = json!({"scylla/cluster": "c", "scylla/rack": "a"});
        let object = |kind, name: &str, spec| {
            let metadata = json!({"name": name, "labels": labels});
            let status = json!({"conditions": [{"type": "Ready", "status": "True"}]});
            json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": spec, "status": status})
        };
        let mut current = vec![cluster.clone(), object("Service", "cql", json!({"selector": labels}))];
        for ordinal in 0..nodes {
            let (pod, host) = (format!("c-dc-a-{ordinal}"), format!("host-{ordinal}"));
            let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": [host]}]});
            current.extend([
                object("Node", &host, json!({})),
                object("Pod", &pod, json!({"nodeName": host})),
                object("Service", &pod, json!({"selector": {"statefulset.kubernetes.io/pod-name": pod}})),
                object("PersistentVolumeClaim", &format!("data-{pod}"), json!({"volumeName": host})),
                object("PersistentVolume", &host, json!({"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}})),
            ]);
        }
        cluster["spec"]["podMetadata"] = json!({"labels": {"role": "database"}});
        Self::of([
            ("current.yaml", json!({"apiVersion": "v1", "kind": "List", "items": current}).to_string()),
            ("desired.yaml", cluster.to_string()),
            ("schema.cql", keyspace(0)),
        ])
    }

    fn of(files: [(&str, String); 3]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    /// The command that plans it, and the status that it exits with.
    pub fn plan(&self, format: &str) -> (Command, i32) {
        let mut command = Command::new(crate::PLUGIN);
        command.args("plan -f desired.yaml --current current.yaml --schema schema.cql --fail-on never".split(' '));
        command.args(["-o", format]).current_dir(self.0.path());
        (command, 0)
    }

    /// How many pods the direct route restarts.
    pub fn restarts(&self) -> usize {
        let report: Value = serde_json::from_slice(&self.plan("json").0.output().unwrap().stdout).unwrap();
        let steps = report["plans"][0]["direct"]["steps"].as_array().unwrap();
        steps.iter().filter(|step| step["action"] == "restart").count()
    }
}
