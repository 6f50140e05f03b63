//! The objects of the user's that a cluster's pods read when they start.

use std::collections::BTreeSet;

use serde_json::Value;

use super::cluster::ScyllaCluster;
use crate::k8s::kind::Kind;
use crate::util::json::Lenient;

/// Where a volume, or a source of a projected one, names an object.
const IN_A_VOLUME: [(Kind, &str); 5] = [
    (Kind::ConfigMap, "/configMap/name"),
    (Kind::Secret, "/secret/secretName"),
    (Kind::Secret, "/secret/name"),
    (Kind::Secret, "/csi/nodePublishSecretRef/name"),
    (Kind::PersistentVolumeClaim, "/persistentVolumeClaim/claimName"),
];

/// Each by its kind and name, in the cluster's namespace.
pub fn read_by_pods(cluster: &ScyllaCluster) -> BTreeSet<(Kind, String)> {
    let spec = &cluster.body()["spec"];
    let account = format!("{}-member", cluster.id.name);
    let certificate = &spec["alternator"]["servingCertificate"]["userManagedOptions"]["secretName"];
    let mut named = vec![(Kind::ServiceAccount, account.as_str()), (Kind::Secret, certificate.text())];
    named.extend(spec["imagePullSecrets"].items().iter().map(|secret| (Kind::Secret, secret["name"].text())));
    for rack in cluster.racks() {
        named.extend([(Kind::ConfigMap, rack.config_map()), (Kind::Secret, rack.agent_secret())]);
        let projected = rack.volumes.iter().flat_map(|volume| volume["projected"]["sources"].items());
        for volume in rack.volumes.iter().chain(projected) {
            named.extend(IN_A_VOLUME.map(|(kind, pointer)| (kind, volume.pointer(pointer).map_or("", Value::text))));
        }
    }
    named.into_iter().filter(|(_, name)| !name.is_empty()).map(|(kind, name)| (kind, name.to_owned())).collect()
}
