//! From operator 1.15 a ScyllaCluster reaches its pods through a ScyllaDBDatacenter, which keeps every key it ever had.

use serde_json::{Value, json};

use super::cluster::ScyllaCluster;
use super::release::{Behaviour, Release};
use super::tidy::tidy;
use crate::k8s::meta::Metadata;
use crate::k8s::path::Path;
use crate::util::json::{self, Lenient};

pub const HOST_NETWORKING: &str = "internal.scylla-operator.scylladb.com/host-networking";
pub const SYSCTLS: &str = "internal.scylla-operator.scylladb.com/sysctls";
pub const ALTERNATOR_PORT: &str = "internal.scylla-operator.scylladb.com/alternator-port";
pub const ALTERNATOR_HTTP: &str = "internal.scylla-operator.scylladb.com/alternator-insecure-enable-http";
pub const ALTERNATOR_NO_AUTH: &str = "internal.scylla-operator.scylladb.com/alternator-insecure-disable-authorization";

const MANAGER_NAME: &str = "internal.scylla-operator.scylladb.com/scylladb-manager-cluster-name-override";
const MANAGER_LABEL: &str = "scylla-operator.scylladb.com/register-with-global-scylladb-manager";

/// The spec fields that travel as annotations, by their annotation.
pub const CARRIED_FIELDS: [(&str, &str); 5] = [
    (HOST_NETWORKING, "spec.network.hostNetworking"),
    (SYSCTLS, "spec.sysctls"),
    (ALTERNATOR_PORT, "spec.alternator.port"),
    (ALTERNATOR_HTTP, "spec.alternator.insecureEnableHTTP"),
    (ALTERNATOR_NO_AUTH, "spec.alternator.insecureDisableAuthorization"),
];

/// Whether an edit of this field leaves the spec of the ScyllaDBDatacenter as it is.
pub fn skips_the_datacenter(path: &Path) -> bool {
    let carried = CARRIED_FIELDS.into_iter().map(|(_, field)| field);
    carried
        .chain(["spec.backups", "spec.repairs", "spec.cpuset", "spec.genericUpgrade"])
        .any(|field| path.starts_with(&Path::of(field)))
}

/// The settings that have no field on a ScyllaDBDatacenter, as the annotations that carry them.
pub fn carried(cluster: &ScyllaCluster) -> json::Strings {
    let spec = &cluster.spec;
    let alternator = cluster.spec.alternator.as_ref();
    let settings = [
        (HOST_NETWORKING, spec.network.host_networking.then(|| "true".to_owned())),
        (SYSCTLS, (!spec.sysctls.is_empty()).then(|| json::encode_as_go(&json!(spec.sysctls)))),
        (
            ALTERNATOR_PORT,
            alternator.filter(|alternator| alternator.port != 0).map(|alternator| alternator.port.to_string()),
        ),
        (
            ALTERNATOR_HTTP,
            alternator.and_then(|alternator| alternator.insecure_enable_http).map(|flag| flag.to_string()),
        ),
        (
            ALTERNATOR_NO_AUTH,
            alternator.and_then(|alternator| alternator.insecure_disable_authorization).map(|flag| flag.to_string()),
        ),
    ];
    settings.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// The metadata that pods can inherit once `cluster` is written, given what they could inherit before.
pub fn inheritable(cluster: &ScyllaCluster, earlier: &Metadata, release: Release) -> Metadata {
    if !release.does(Behaviour::UsesDatacenter) {
        return if release.does(Behaviour::InheritsMetadata) { cluster.metadata.clone() } else { Metadata::default() };
    }
    let mut metadata = earlier.clone();
    metadata.labels.extend(cluster.metadata.labels.clone());
    metadata.labels.extend(super::labels::base(cluster));
    metadata.annotations.extend(cluster.metadata.annotations.clone());
    metadata.annotations.extend(carried(cluster));
    metadata.annotations.remove(super::labels::MANAGED_HASH);
    if release.does(Behaviour::FiltersManagerKeys) {
        metadata.annotations.remove(MANAGER_NAME);
        metadata.labels.remove(MANAGER_LABEL);
    }
    metadata
}

/// Whether the ScyllaDBDatacenter has been given everything in `cluster` that reaches a pod.
///
/// The generations cannot tell: metadata has none, and some releases report the wrong one.
pub fn has_arrived(cluster: &ScyllaCluster, datacenter: &Value, release: Release) -> bool {
    let (spec, theirs) = (&cluster.spec, &datacenter["spec"]);
    let stored = Metadata::of(datacenter);
    let now = inheritable(cluster, &stored, release);
    let metadata_arrived = now.labels.iter().all(|(key, value)| stored.labels.get(key) == Some(value))
        && now.annotations.iter().all(|(key, value)| stored.annotations.get(key) == Some(value));
    let same = |ours: Value, theirs: &Value| tidy(&ours) == tidy(theirs);
    let words: Vec<_> = theirs["scyllaDB"]["additionalScyllaDBArguments"].items().iter().map(Lenient::text).collect();
    let racks_arrived = cluster.racks().len() == theirs["racks"].items().len()
        && cluster.racks().iter().zip(theirs["racks"].items()).all(|(rack, theirs)| {
            rack.name == theirs["name"]
                && same(json!(rack.members), &theirs["nodes"])
                && same(rack.placement.clone(), &theirs["placement"])
                && same(rack.resources.clone(), &theirs["scyllaDB"]["resources"])
                && same(json!(rack.volume_mounts), &theirs["scyllaDB"]["volumeMounts"])
                && same(json!(rack.scylla_config), &theirs["scyllaDB"]["customConfigMapRef"])
                && same(rack.agent_resources.clone(), &theirs["scyllaDBManagerAgent"]["resources"])
        });
    metadata_arrived
        && racks_arrived
        && theirs["scyllaDB"]["image"] == spec.image()
        && theirs["scyllaDBManagerAgent"]["image"] == spec.agent_image()
        && words.join(" ") == spec.scylla_args
        && same(json!(spec.external_seeds), &theirs["scyllaDB"]["externalSeeds"])
        && same(json!(spec.developer_mode), &theirs["scyllaDB"]["enableDeveloperMode"])
        && same(json!(spec.force_redeployment_reason), &theirs["forceRedeploymentReason"])
        && same(json!(spec.pod_metadata.labels), &theirs["metadata"]["labels"])
        && same(json!(spec.pod_metadata.annotations), &theirs["metadata"]["annotations"])
}
