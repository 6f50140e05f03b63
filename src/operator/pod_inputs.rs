//! The things that a pod's spec is made from. Each is one row, which projects it, reads it back and cures it.

use serde_json::{Value, json};

use super::cluster::ScyllaCluster;
use super::observed::{
    self, AGENT, AGENT_CONFIG_VOLUME, BOOTSTRAP_FLAGS, CONFIG_VOLUME, ManagedConfig, OWN_VOLUMES, SCYLLA, words,
};
use super::release::{Behaviour, Release};
use super::spec::RackSpec;
use super::template::Template;
use super::tidy::{tidy, tidy_volumes};
use super::{Operator, handoff, labels, node_exporter, schema};
use crate::k8s::path::Path;
use crate::util::json::{self, Lenient, Strings};

use Cure::{ContainerKey, KeyWith, Part, PodKey};
use Projection::{Cluster, Rack};

/// A blank value, such as null or `[]`, means that the pod has no such input.
pub struct InputRow {
    /// For messages.
    pub name: &'static str,
    pub project: Projection,
    /// What a live template has, in the shape of the projection. None if it does not show, and so cannot be verified.
    pub read: fn(&LiveTemplate) -> Option<Value>,
    /// Only for what can keep a pod from starting.
    pub cure: Option<Cure>,
}

/// Where an input stands in a pod's spec, so that a value can be written there.
#[derive(Clone, Copy)]
pub enum Cure {
    PodKey(&'static str),
    /// A container's name, and a key of it.
    ContainerKey(&'static str, &'static str),
    /// A key of the pod or of a container, whose value takes a function to write.
    KeyWith(&'static str, fn(&mut Value, &Value)),
    /// A part of some key's value.
    Part(fn(&mut Value, &Value)),
}

impl Cure {
    pub fn apply(self, pod: &mut Value, wanted: &Value) {
        match self {
            PodKey(key) => put(pod, key, wanted),
            ContainerKey(container, key) => put_in_container(pod, container, key, wanted),
            KeyWith(_, write) | Part(write) => write(pod, wanted),
        }
    }

    /// The key that the input accounts for in full.
    pub fn key(self) -> Option<&'static str> {
        match self {
            PodKey(key) | ContainerKey(_, key) | KeyWith(key, _) => Some(key),
            Part(_) => None,
        }
    }
}

/// What the operator makes of a ScyllaCluster.
#[derive(Clone, Copy)]
pub enum Projection {
    /// The same for every rack.
    Cluster(fn(&WrittenSpec) -> Value),
    Rack(fn(&WrittenSpec, &RackSpec) -> Value),
}

pub struct WrittenSpec<'a> {
    pub cluster: &'a ScyllaCluster,
    pub operator: &'a Operator,
    /// The settings that travel as annotations; see [`handoff::carried`].
    pub carried: &'a Strings,
}

pub struct LiveTemplate<'a> {
    pub raw: &'a Value,
    pub predicted: &'a Template,
    pub config: Option<&'a ManagedConfig>,
    pub operator: &'a Operator,
}

macro_rules! inputs {
    ($($(#[$doc:meta])* $input:ident => $row:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Input { $($(#[$doc])* $input),* }

        impl Input {
            pub const ALL: &[Self] = &[$(Self::$input),*];

            pub fn row(self) -> InputRow {
                match self { $(Self::$input => $row),* }
            }
        }
    };
}

inputs! {
    Image => InputRow {
        name: "image",
        project: Cluster(|written| json!(written.cluster.spec.image())),
        read: |live| Some(live.scylla()["image"].clone()),
        cure: Some(ContainerKey(SCYLLA, "image")),
    },
    AgentImage => InputRow {
        name: "agent image",
        project: Cluster(|written| json!(written.cluster.spec.agent_image())),
        read: |live| Some(live.agent()["image"].clone()),
        cure: Some(ContainerKey(AGENT, "image")),
    },
    OperatorImage => InputRow {
        name: "operator image",
        project: Cluster(|written| json!(written.operator.image)),
        read: |live| live.operator.image.is_some().then(|| json!(observed::operator_image(live.raw))),
        cure: None,
    },
    NodeExporterImage => InputRow {
        name: "node-exporter image",
        project: Cluster(|WrittenSpec { cluster, operator, .. }| {
            json!(operator.node_exporter_image.as_ref().filter(|_| node_exporter::runs_beside(&cluster.spec.version, operator.release)))
        }),
        read: |_| None,
        cure: None,
    },
    Seeds => InputRow {
        name: "seeds",
        project: Cluster(|written| json!(written.cluster.spec.external_seeds.join(","))),
        read: |live| Some(json!(live.flag(BOOTSTRAP_FLAGS[0]))),
        cure: Some(Part(|pod, wanted| edit_command(pod, |command| with_seeds(command, wanted.text())))),
    },
    Arguments => InputRow {
        name: "arguments",
        project: Cluster(arguments),
        read: |live| Some(live.scylla()["command"].items().iter().skip_while(|word| *word != "--").skip(1).cloned().collect()),
        cure: Some(Part(|pod, wanted| edit_command(pod, |command| with_arguments(command, wanted)))),
    },
    Resources => InputRow {
        name: "resources",
        project: Rack(|_, rack| tidy(&rack.resources)),
        read: |live| Some(tidy(&live.scylla()["resources"])),
        cure: Some(ContainerKey(SCYLLA, "resources")),
    },
    AgentResources => InputRow {
        name: "agent resources",
        project: Rack(|_, rack| tidy(&rack.agent_resources)),
        read: |live| Some(tidy(&live.agent()["resources"])),
        cure: Some(ContainerKey(AGENT, "resources")),
    },
    Affinity => InputRow {
        name: "affinity",
        project: Rack(|_, rack| affinity(rack)),
        read: |live| Some(tidy(&live.pod()["affinity"])),
        cure: Some(KeyWith("affinity", put_affinity)),
    },
    Tolerations => InputRow {
        name: "tolerations",
        project: Rack(|_, rack| tidy(&rack.placement["tolerations"])),
        read: |live| Some(tidy(&live.pod()["tolerations"])),
        cure: Some(PodKey("tolerations")),
    },
    Volumes => InputRow {
        name: "volumes",
        project: Rack(|written, rack| tidy_volumes(volumes(rack, written.operator.release))),
        read: |live| Some(tidy_volumes(live.pod()["volumes"].items().iter().filter(|volume| !is_own(volume)).cloned().collect())),
        cure: Some(KeyWith("volumes", |pod, wanted| replace_users(pod, "volumes", wanted))),
    },
    Mounts => InputRow {
        name: "mounts",
        project: Rack(|_, rack| tidy(&json!(rack.volume_mounts))),
        read: |live| Some(users_mounts(live.scylla(), live.predicted.get(Input::Mounts))),
        cure: Some(KeyWith("volumeMounts", |pod, wanted| replace_mounts(pod, SCYLLA, wanted))),
    },
    AgentMounts => InputRow {
        name: "agent mounts",
        project: Rack(|written, rack| tidy(&written.rack(rack)["agentVolumeMounts"])),
        read: |live| Some(users_mounts(live.agent(), live.predicted.get(Input::AgentMounts))),
        cure: Some(KeyWith("volumeMounts", |pod, wanted| replace_mounts(pod, AGENT, wanted))),
    },
    ConfigMap => InputRow {
        name: "config map",
        project: Rack(|_, rack| json!(rack.config_map())),
        read: |live| Some(live.pod()["volumes"].named(CONFIG_VOLUME)["configMap"]["name"].clone()),
        cure: Some(Part(|pod, wanted| put_in_volume(pod, CONFIG_VOLUME, "configMap", "name", wanted))),
    },
    AgentSecret => InputRow {
        name: "agent secret",
        project: Rack(|_, rack| json!(rack.agent_secret())),
        read: |live| Some(live.pod()["volumes"].named(AGENT_CONFIG_VOLUME)["secret"]["secretName"].clone()),
        cure: Some(Part(|pod, wanted| put_in_volume(pod, AGENT_CONFIG_VOLUME, "secret", "secretName", wanted))),
    },
    HostNetwork => InputRow {
        name: "host network",
        project: Cluster(|written| json!(written.carried.contains_key(handoff::HOST_NETWORKING))),
        read: |live| Some(live.pod()["hostNetwork"].clone()),
        cure: None,
    },
    DnsPolicy => InputRow {
        name: "dns policy",
        project: Cluster(|written| match written.cluster.spec.network.dns_policy.as_str() {
            "" => json!("ClusterFirstWithHostNet"),
            policy => json!(policy),
        }),
        read: |live| Some(live.pod()["dnsPolicy"].clone()),
        cure: None,
    },
    IpFamily => InputRow {
        name: "ip family",
        project: Cluster(|written| json!(written.does(Behaviour::KnowsIpFamily).then(|| written.cluster.spec.network.ip_family()))),
        read: |live| Some(json!(live.flag("--ip-family="))),
        cure: None,
    },
    Sysctls => InputRow {
        name: "sysctls",
        project: Cluster(sysctls),
        read: |live| Some(json!(live.pod()["initContainers"].named("sysctl-buddy")["command"][2].text().strip_prefix("sysctl -w "))),
        cure: None,
    },
    PullSecrets => InputRow {
        name: "pull secrets",
        project: Cluster(|written| tidy(&written.spec()["imagePullSecrets"])),
        read: |live| Some(tidy(&live.pod()["imagePullSecrets"])),
        cure: Some(PodKey("imagePullSecrets")),
    },
    ReadinessGates => InputRow {
        name: "readiness gates",
        project: Cluster(|written| tidy(&written.spec()["readinessGates"])),
        read: |live| Some(tidy(&live.pod()["readinessGates"])),
        cure: Some(PodKey("readinessGates")),
    },
    StopDelay => InputRow {
        name: "stop delay",
        project: Cluster(stop_delay),
        read: live_stop_delay,
        cure: None,
    },
    Alternator => InputRow {
        name: "alternator",
        project: Cluster(|written| alternator(written.cluster, written.carried, written.operator.release)),
        read: live_alternator,
        cure: None,
    },
    /// Fields that the cluster serves and we have no rule for.
    Unruled => InputRow {
        name: "unruled",
        project: Cluster(|written| schema::unruled(written.spec()).into()),
        read: |_| None,
        cure: None,
    },
    /// The names of other fields of the pod that someone has set on the StatefulSet. `hand_edits` fills it in.
    HandEdits => InputRow {
        name: "hand edits",
        project: Cluster(|_| Value::Null),
        read: |_| None,
        cure: None,
    },
}

impl Input {
    pub fn curable() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|input| input.is_curable())
    }

    pub fn is_curable(self) -> bool {
        self.row().cure.is_some()
    }
}

impl WrittenSpec<'_> {
    /// The spec as JSON. A field that only passes through to the pod needs no place in [`super::spec::Spec`].
    fn spec(&self) -> &Value {
        &self.cluster.body()["spec"]
    }

    /// The same for one rack.
    fn rack(&self, rack: &RackSpec) -> &Value {
        self.spec()["datacenter"]["racks"].named(&rack.name)
    }

    fn does(&self, behaviour: Behaviour) -> bool {
        self.operator.release.does(behaviour)
    }
}

impl LiveTemplate<'_> {
    fn pod(&self) -> &Value {
        &self.raw["spec"]
    }

    fn scylla(&self) -> &Value {
        self.pod()["containers"].named(SCYLLA)
    }

    fn agent(&self) -> &Value {
        self.pod()["containers"].named(AGENT)
    }

    /// The value of a flag in ScyllaDB's command. `name` ends with its `=`.
    fn flag(&self, name: &str) -> Option<&str> {
        words(&self.scylla()["command"]).find_map(|word| word.strip_prefix(name))
    }
}

fn arguments(written: &WrittenSpec) -> Value {
    if written.does(Behaviour::ReadsSpecAtStart) {
        return Value::Null;
    }
    let spec = &written.cluster.spec;
    let developer_mode = format!("--developer-mode={}", u8::from(spec.developer_mode));
    spec.scylla_args.split(' ').chain([developer_mode.as_str()]).collect()
}

fn affinity(rack: &RackSpec) -> Value {
    let mut placement = rack.placement.clone();
    json::remove(&mut placement, "tolerations");
    tidy(&placement)
}

fn sysctls(written: &WrittenSpec) -> Value {
    let list = written.carried.get(handoff::SYSCTLS).and_then(|list| serde_json::from_str::<Vec<String>>(list).ok());
    json!(list.unwrap_or_default().join(" "))
}

fn stop_delay(written: &WrittenSpec) -> Value {
    if !written.does(Behaviour::SleepsBeforeStop) {
        return Value::Null;
    }
    let spec = &written.cluster.spec;
    let default = if spec.node_service_type() == "LoadBalancer" { 60 } else { 15 };
    json!(spec.min_termination_grace_period_seconds.unwrap_or(default))
}

fn live_stop_delay(live: &LiveTemplate) -> Option<Value> {
    let hook = &live.scylla()["lifecycle"]["preStop"]["exec"]["command"];
    let seconds = words(hook).skip_while(|word| *word != "sleep").nth(1).and_then(|word| word.parse::<i32>().ok());
    live.operator.release.does(Behaviour::SleepsBeforeStop).then(|| json!(seconds))
}

fn live_alternator(live: &LiveTemplate) -> Option<Value> {
    if !live.operator.release.does(Behaviour::ManagesConfig) {
        return Some(live.scylla()["ports"].named("alternator")["containerPort"].clone());
    }
    let settings = live.config?.alternator_for(live.raw.annotation(labels::INPUTS_HASH));
    Some(settings.cloned().unwrap_or(json!("the settings of another managed config")))
}

/// A volume that both containers mount is listed twice from 1.15, which makes the pod invalid.
fn volumes(rack: &RackSpec, release: Release) -> Vec<Value> {
    if !release.does(Behaviour::UsesDatacenter) {
        return rack.volumes.clone();
    }
    let mounted_by = |mounts: &[Value]| {
        let is_mounted = |volume: &&Value| mounts.iter().any(|mount| mount["name"].text() == volume["name"].text());
        rack.volumes.iter().filter(is_mounted).cloned().collect::<Vec<_>>()
    };
    [mounted_by(&rack.volume_mounts), mounted_by(&rack.agent_volume_mounts)].concat()
}

/// The port alone on 1.11; later, the Alternator lines of the managed scylla.yaml.
fn alternator(cluster: &ScyllaCluster, carried: &Strings, release: Release) -> Value {
    let Some(alternator) = &cluster.spec.alternator else { return Value::Null };
    if !release.does(Behaviour::ManagesConfig) {
        return json!(alternator.port.max(0));
    }
    let setting = |key| carried.get(key).map(String::as_str);
    let port = setting(handoff::ALTERNATOR_PORT);
    let open = setting(handoff::ALTERNATOR_NO_AUTH).map_or(port.is_some(), |disabled| disabled == "true");
    let isolation = if alternator.write_isolation.is_empty() { "always_use_lwt" } else { &alternator.write_isolation };
    let mut lines =
        json!({"alternator_write_isolation": isolation, "alternator_enforce_authorization": (!open).to_string()});
    if let Some(port) = port.or((setting(handoff::ALTERNATOR_HTTP) == Some("true")).then_some("8000")) {
        lines["alternator_port"] = json!(port);
    }
    lines
}

/// Users may mount the operator's volumes a second time; those mounts are told by their being predicted.
fn users_mounts(container: &Value, predicted: &Value) -> Value {
    let mounts = container["volumeMounts"].items().iter().map(tidy);
    mounts.filter(|mount| !is_own(mount) || predicted.items().contains(mount)).collect()
}

fn is_own(volume_or_mount: &Value) -> bool {
    OWN_VOLUMES.contains(&volume_or_mount["name"].text())
}

/// Replaces or removes the seeds. A node that has none is not kept from starting by that, so none are added.
fn with_seeds(command: &Value, seeds: &str) -> Value {
    let Some(old) = words(command).find(|word| word.starts_with(BOOTSTRAP_FLAGS[0])) else { return command.clone() };
    let new = if seeds.is_empty() { String::new() } else { format!("{}{seeds}", BOOTSTRAP_FLAGS[0]) };
    let parts = command.items().iter().map(Lenient::text).filter(|part| *part != old || !new.is_empty());
    parts.map(|part| part.replace(old, &new)).collect()
}

fn with_arguments(command: &Value, arguments: &Value) -> Value {
    match command.items().iter().position(|word| word == "--") {
        Some(separator) => [&command.items()[..=separator], arguments.items()].concat().into(),
        None => command.clone(),
    }
}

fn put(parent: &mut Value, key: &str, value: &Value) {
    Path::default().key(key).set(parent, value.clone());
}

/// The operator writes an empty object where there is no affinity.
fn put_affinity(pod: &mut Value, wanted: &Value) {
    put(pod, "affinity", &if wanted.is_object() { wanted.clone() } else { json!({}) });
}

fn named_mut<'a>(pod: &'a mut Value, list: &str, name: &str) -> Option<&'a mut Value> {
    pod.get_mut(list)?.as_array_mut()?.iter_mut().find(|item| item["name"] == name)
}

fn put_in_container(pod: &mut Value, container: &str, key: &str, value: &Value) {
    if let Some(container) = named_mut(pod, "containers", container) {
        put(container, key, value);
    }
}

fn put_in_volume(pod: &mut Value, volume: &str, source: &str, key: &str, value: &Value) {
    if let Some(source) = named_mut(pod, "volumes", volume).and_then(|volume| volume.get_mut(source)) {
        put(source, key, value);
    }
}

fn edit_command(pod: &mut Value, edit: impl FnOnce(&Value) -> Value) {
    let command = edit(&pod["containers"].named(SCYLLA)["command"]);
    put_in_container(pod, SCYLLA, "command", &command);
}

/// Replaces the user's volumes or mounts in a list, and keeps the operator's.
fn replace_users(parent: &mut Value, list: &str, wanted: &Value) {
    let own = parent[list].items().iter().filter(|item| is_own(item) && !wanted.items().contains(&tidy(item)));
    let items = own.chain(wanted.items()).cloned().collect();
    put(parent, list, &items);
}

fn replace_mounts(pod: &mut Value, container: &str, wanted: &Value) {
    if let Some(container) = named_mut(pod, "containers", container) {
        replace_users(container, "volumeMounts", wanted);
    }
}
