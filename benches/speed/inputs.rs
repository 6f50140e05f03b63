//! Changes of any size. Each gives every cluster new seeds, so that both routes visit every node.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub fn with_new_seeds(cluster: &Value) -> Value {
    let mut cluster = cluster.clone();
    cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]);
    cluster
}

pub struct Change(TempDir);

impl Change {
    pub fn new(clusters: u32, racks: &[(&str, u32)], keyspaces: u32) -> Self {
        let cluster = |number| {
            let mut cluster = testbed::cluster(racks);
            cluster["metadata"]["name"] = json!(format!("c{number}"));
            cluster
        };
        let yaml = |cluster: Value| format!("---\n{}", serde_yaml::to_string(&cluster).unwrap());
        let keyspace = |number| {
            let replication = format!("{{'class': 'NetworkTopologyStrategy', 'dc': {}}}", 3 + number % 3);
            format!("CREATE KEYSPACE k{number} WITH replication = {replication};\n")
        };
        let files: [(_, String); 3] = [
            ("current.yaml", (0..clusters).map(cluster).map(yaml).collect()),
            ("desired.yaml", (0..clusters).map(|number| yaml(with_new_seeds(&cluster(number)))).collect()),
            ("schema.cql", (0..keyspaces).map(keyspace).collect()),
        ];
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
}
