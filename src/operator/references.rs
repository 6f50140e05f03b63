//! The objects of the user's that a cluster's pods read when they start.

use std::collections::BTreeMap;

use serde_json::Value;

use super::spec::RackSpec;
use crate::k8s::kind::Kind;
use crate::util::json::Lenient;

/// Where a volume, or a source of a projected one, names an object.
const IN_A_VOLUME: [(Kind, &str, &str); 5] = [
    (Kind::ConfigMap, "/configMap", "name"),
    (Kind::Secret, "/secret", "secretName"),
    (Kind::Secret, "/secret", "name"),
    (Kind::Secret, "/csi/nodePublishSecretRef", "name"),
    (Kind::PersistentVolumeClaim, "/persistentVolumeClaim", "claimName"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reliance {
    /// It is optional, or goes by a default name.
    IfThere,
    /// Pods start without it, but not as the user means them to.
    Meant,
    /// No pod starts without it.
    Required,
}

/// Each by its kind and name, in the cluster's namespace. `spec` is that of the ScyllaCluster `name`.
pub fn read_by_pods(name: &str, spec: &Value) -> BTreeMap<(Kind, String), Reliance> {
    let mut references = BTreeMap::new();
    let mut add = |kind, name: &str, reliance: Reliance| {
        if !name.is_empty() {
            let known = references.entry((kind, name.to_owned())).or_insert(reliance);
            *known = reliance.max(*known);
        }
    };
    // The operator makes it if it is not there, but a new one voids the tokens of running pods.
    add(Kind::ServiceAccount, &format!("{name}-member"), Reliance::Meant);
    let certificate = &spec["alternator"]["servingCertificate"]["userManagedOptions"];
    add(Kind::Secret, certificate["secretName"].text(), Reliance::Required);
    for secret in spec["imagePullSecrets"].items() {
        add(Kind::Secret, secret["name"].text(), Reliance::Meant);
    }
    let defaults = RackSpec::default();
    for rack in spec["datacenter"]["racks"].items() {
        let configs = [
            (Kind::ConfigMap, "scyllaConfig", defaults.config_map()),
            (Kind::Secret, "scyllaAgentConfig", defaults.agent_secret()),
        ];
        for (kind, key, default) in configs {
            match rack[key].text() {
                "" => add(kind, default, Reliance::IfThere),
                name => add(kind, name, Reliance::Meant),
            }
        }
        // The operator leaves out a volume that no container mounts.
        let is_mounted = |volume: &&Value| {
            ["volumeMounts", "agentVolumeMounts"].iter().any(|key| !rack[key].named(volume["name"].text()).is_null())
        };
        let mounted = || rack["volumes"].items().iter().filter(is_mounted);
        for volume in mounted().chain(mounted().flat_map(|volume| volume["projected"]["sources"].items())) {
            for (kind, pointer, key) in IN_A_VOLUME {
                let source = volume.pointer(pointer).unwrap_or(&Value::Null);
                let reliance = if source["optional"] == true { Reliance::IfThere } else { Reliance::Required };
                add(kind, source[key].text(), reliance);
            }
        }
    }
    references
}
