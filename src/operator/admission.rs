//! What the API server and the operator's webhook refuse, and what works instead.

use std::collections::BTreeSet;
use std::net::IpAddr;

use serde_json::Value;

use super::cluster::ScyllaCluster;
use super::release::{Behaviour, Release};
use super::schedule::Cron;
use super::schema::{Issue, Problem};
use super::spec::{ManagerTask, RackSpec};
use super::{parallel, syntax};
use crate::k8s::path::Path;
use crate::k8s::quantity::millis;
use crate::scylladb::args;
use crate::util::json::{self, Lenient};

#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    pub path: Path,
    pub ground: Ground,
    /// Follows the path in a sentence.
    pub complaint: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    UnknownField,
    Invalid,
    /// Refused in one write, but reachable in stages.
    RackNotEmpty,
    /// Refused in any update, but reachable by creating the object again.
    LargerCapacity,
}

impl Rejection {
    pub fn invalid(path: Path, complaint: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { path, ground: Ground::Invalid, complaint: complaint.into(), remedy: remedy.into() }
    }

    /// What the API server said.
    pub fn of_dry_run(message: &str) -> Self {
        let complaint = format!("is refused in a dry run: {message}");
        let ground = if message.contains("unknown field") { Ground::UnknownField } else { Ground::Invalid };
        Self { ground, ..Self::invalid(Path::of("spec"), complaint, "Correct what the message names.") }
    }

    pub fn of_issue(Issue { path, problem }: Issue, release: Release) -> Self {
        let unknown = |complaint, remedy| Self { path: path.clone(), ground: Ground::UnknownField, complaint, remedy };
        match problem {
            Problem::Unknown { likely: Some(name) } => {
                unknown(format!("is not a field; did you mean {name}?"), format!("Rename it to {name}."))
            }
            Problem::Unknown { likely: None } => {
                unknown("is not a field.".into(), "Remove it, or check its spelling and indentation.".into())
            }
            Problem::TooNew { since } => unknown(
                format!("is not a field in operator {release}; it came with {since}."),
                format!("Remove it, or first upgrade the operator and its CRDs to {}.", since.minor_name()),
            ),
            Problem::Missing => Self::invalid(path, "is required.", "Set it."),
            Problem::BadQuantity => Self::invalid(path, "is not a quantity.", "Write it as 2, 500m or 8Gi."),
            Problem::WrongType { expected } => Self::invalid(path, format!("must be {expected}."), "Correct its type."),
        }
    }
}

/// Why writing `new`, over `old` if there is one, would be refused.
pub fn review(old: Option<&ScyllaCluster>, new: &ScyllaCluster, release: Release) -> Vec<Rejection> {
    let mut review = AdmissionReview { release, cluster: new, found: Vec::new() };
    review.metadata();
    review.settings();
    review.racks();
    review.alternator();
    review.exposure();
    review.tasks();
    if let Some(old) = old {
        review.update(old);
    }
    review.found
}

const SUBDOMAIN: &str = "Use lower-case letters, digits, hyphens and dots, with a letter or digit at each end.";

struct AdmissionReview<'a> {
    release: Release,
    cluster: &'a ScyllaCluster,
    found: Vec<Rejection>,
}

impl AdmissionReview<'_> {
    fn refuse(&mut self, path: Path, complaint: impl Into<String>, remedy: impl Into<String>) {
        self.found.push(Rejection::invalid(path, complaint, remedy));
    }

    /// An unset value passes.
    fn one_of(&mut self, dotted: &str, allowed: &[&str]) {
        let path = Path::of(dotted);
        if let Some(value) = path.get(self.cluster.body()).as_str().filter(|value| !allowed.contains(value)) {
            let choices: Vec<_> = allowed.iter().copied().filter(|choice| !choice.is_empty()).collect();
            self.refuse(path, format!("cannot be {value:?}."), format!("Use one of: {}.", choices.join(", ")));
        }
    }

    /// Checks a string, each item of a list, or each key of a map.
    fn each(&mut self, path: Path, what: &str, is_valid: impl Fn(&str) -> bool, remedy: &str) {
        let words = match path.get(self.cluster.body()) {
            Value::String(text) if !text.is_empty() => vec![text.as_str()],
            Value::Object(entries) => entries.keys().map(String::as_str).collect(),
            other => other.items().iter().map(Lenient::text).collect(),
        };
        for word in words.into_iter().filter(|word| !is_valid(word)) {
            self.refuse(path.clone(), format!("has {word:?}, which is not {what}."), remedy);
        }
    }

    fn annotation_keys(&mut self, dotted: &str) {
        self.each(
            Path::of(dotted),
            "an annotation key",
            syntax::is_annotation_key,
            "Write it as name or example.com/name.",
        );
    }

    fn metadata(&mut self) {
        if !syntax::is_dns_subdomain(&self.cluster.id.name) {
            self.refuse(Path::of("metadata.name"), "is not a valid name.", SUBDOMAIN);
        }
        for (key, value) in &self.cluster.metadata.labels {
            if !syntax::is_label_key(key) || !syntax::is_label_value(value) {
                let remedy = "Use up to 63 letters, digits, hyphens, underscores and dots, or make it an annotation.";
                self.refuse(Path::of("metadata.labels").key(key), "is not a valid label.", remedy);
            }
        }
        self.annotation_keys("metadata.annotations");
    }

    fn settings(&mut self) {
        let spec = &self.cluster.spec;
        if self.release.does(Behaviour::ValidatesNames) && spec.version.is_empty() {
            self.refuse(
                Path::of("spec.version"),
                "is required.",
                "Set it to a full ScyllaDB version, such as 2025.1.5.",
            );
        }
        let is_parallel = spec.enable_parallel_node_operations == Some(true);
        if is_parallel && self.release.does(Behaviour::OperatesInParallel) && !parallel::is_possible_with(&spec.version)
        {
            self.refuse(
                Path::of(parallel::FIELD),
                "needs ScyllaDB 2026.2 or later, with a full version as its tag.",
                "Upgrade ScyllaDB first, or set it to false.",
            );
        }
        self.one_of("spec.genericUpgrade.failureStrategy", &["Retry"]);
        let is_qualified = |domain: &str| syntax::is_dns_subdomain(domain) && domain.split('.').count() >= 3;
        self.each(
            Path::of("spec.dnsDomains"),
            "a fully qualified name",
            is_qualified,
            "Use three or more parts, as in db.example.com.",
        );
        let seconds = [
            ("minReadySeconds", spec.min_ready_seconds),
            ("minTerminationGracePeriodSeconds", spec.min_termination_grace_period_seconds),
        ];
        for (key, _) in seconds.into_iter().filter(|(_, seconds)| seconds.is_some_and(i32::is_negative)) {
            self.refuse(Path::of("spec").key(key), "is negative.", "Use 0 or more.");
        }
        if spec.scylla_args.is_empty() {
            return;
        }
        let predates_args =
            semver::Version::parse(&spec.version).is_ok_and(|version| version < semver::Version::new(4, 2, 0));
        if self.release.does(Behaviour::ReadsSpecAtStart) && predates_args {
            self.refuse(
                Path::of("spec.scyllaArgs"),
                "needs ScyllaDB 4.2 or later.",
                "Put the settings in scylla.yaml.",
            );
        }
        if self.release.does(Behaviour::KnowsIpFamily) {
            let parsed = args::parse(&spec.scylla_args);
            let family = spec.network.ip_family();
            for flag in ["rpc-address", "listen-address"] {
                let address = parsed.value(flag).unwrap_or_default().trim_matches('"');
                if !["", "0.0.0.0", "::"].contains(&address) && address.contains(':') != (family == "IPv6") {
                    let complaint = format!("has a --{flag} that is not {family}.");
                    self.refuse(Path::of("spec.scyllaArgs"), complaint, "Match the first of spec.network.ipFamilies.");
                }
            }
        }
    }

    fn racks(&mut self) {
        let mut names = BTreeSet::new();
        for rack in self.cluster.racks() {
            if !names.insert(&rack.name) {
                self.refuse(
                    Path::racks(),
                    format!("has two racks named {:?}.", rack.name),
                    "Give each rack its own name.",
                );
            }
            let limits = Path::rack(&rack.name).keys("resources.limits");
            for resource in ["cpu", "memory"] {
                let limit = &rack.resources["limits"][resource];
                if limit.is_null() || millis(limit) == Some(0) {
                    self.refuse(
                        limits.clone().key(resource),
                        "is required, and cannot be 0.",
                        "Set both a cpu and a memory limit.",
                    );
                }
            }
            if self.cluster.spec.cpuset && self.release.does(Behaviour::ReadsSpecAtStart) && !can_be_pinned(rack) {
                let complaint = format!("needs rack {} to have whole CPUs, and requests equal to limits.", rack.name);
                self.refuse(Path::of("spec.cpuset"), complaint, "Change the rack's resources, or turn cpuset off.");
            }
        }
    }

    fn alternator(&mut self) {
        let Some(alternator) = &self.cluster.spec.alternator else { return };
        self.one_of("spec.alternator.writeIsolation", &["", "always", "forbid_rmw", "only_rmw_uses_lwt"]);
        if alternator.insecure_enable_http == Some(true) && alternator.port != 0 {
            let remedy = "Remove the port; plain HTTP is then served on 8000.";
            self.refuse(Path::of("spec.alternator.port"), "cannot be set with insecureEnableHTTP.", remedy);
        }
        let certificate = &alternator.serving_certificate;
        let at = |key| Path::of("spec.alternator.servingCertificate").keys(key);
        match certificate["type"].text() {
            _ if certificate.is_null() => {}
            "OperatorManaged" => {
                self.each(
                    at("operatorManagedOptions.additionalDNSNames"),
                    "a DNS name",
                    syntax::is_dns_subdomain,
                    SUBDOMAIN,
                );
                let is_address = |text: &str| text.parse::<IpAddr>().is_ok();
                self.each(
                    at("operatorManagedOptions.additionalIPAddresses"),
                    "an IP address",
                    is_address,
                    "List single addresses.",
                );
            }
            "UserManaged" if syntax::is_dns_subdomain(certificate["userManagedOptions"]["secretName"].text()) => {}
            "UserManaged" => self.refuse(at("userManagedOptions.secretName"), "must name a Secret.", SUBDOMAIN),
            _ => self.refuse(at("type"), "is not a certificate type.", "Use OperatorManaged or UserManaged."),
        }
    }

    fn exposure(&mut self) {
        let spec = &self.cluster.spec;
        if spec.expose_options.is_null() {
            return;
        }
        let at = |key| Path::of("spec.exposeOptions").keys(key);
        if !spec.expose_options["cql"]["ingress"].is_null() && spec.dns_domains.is_empty() {
            self.refuse(at("cql.ingress"), "needs spec.dnsDomains.", "Add at least one domain.");
        }
        self.each(at("cql.ingress.ingressClassName"), "a class name", syntax::is_dns_subdomain, SUBDOMAIN);
        self.each(
            at("nodeService.loadBalancerClass"),
            "a class name",
            syntax::is_label_key,
            "Write it as example.com/name.",
        );
        self.annotation_keys("spec.exposeOptions.cql.ingress.annotations");
        self.annotation_keys("spec.exposeOptions.nodeService.annotations");
        self.one_of("spec.exposeOptions.nodeService.type", &["Headless", "ClusterIP", "LoadBalancer"]);
        let possible: &[&str] = match spec.node_service_type() {
            "Headless" => &["PodIP"],
            "ClusterIP" => &["PodIP", "ServiceClusterIP"],
            _ => &["PodIP", "ServiceClusterIP", "ServiceLoadBalancerIngress"],
        };
        for audience in ["nodes", "clients"] {
            let options = &spec.expose_options["broadcastOptions"][audience];
            if !options.is_null() && !possible.contains(&options["type"].text()) {
                let complaint =
                    format!("cannot be {:?} with a {} Service.", options["type"].text(), spec.node_service_type());
                self.refuse(
                    at("broadcastOptions").key(audience).key("type"),
                    complaint,
                    format!("Use one of: {}.", possible.join(", ")),
                );
            }
        }
    }

    fn tasks(&mut self) {
        let mut names = BTreeSet::new();
        for (list, tasks) in [("repairs", &self.cluster.spec.repairs), ("backups", &self.cluster.spec.backups)] {
            if !self.release.does(Behaviour::SharesTaskNames) {
                names.clear();
            }
            for (index, task) in tasks.iter().enumerate() {
                let at = |key| Path::of("spec").key(list).index(index).key(key);
                if !names.insert(&task.name) {
                    self.refuse(
                        at("name"),
                        format!("repeats the task name {:?}.", task.name),
                        "Give each task its own name.",
                    );
                }
                if self.release.does(Behaviour::ValidatesNames) && !syntax::is_dns_subdomain(&task.name) {
                    self.refuse(at("name"), format!("cannot be {:?}.", task.name), SUBDOMAIN);
                }
                if let Some((key, complaint, remedy)) = schedule_fault(task) {
                    self.refuse(at(key), complaint, remedy);
                }
            }
        }
    }

    fn update(&mut self, old: &ScyllaCluster) {
        const NEW_DATACENTER: &str =
            "Add a second ScyllaCluster as a new datacenter, move the data and clients, then remove this one.";
        let new = self.cluster;
        if old.spec.datacenter.name != new.spec.datacenter.name {
            self.refuse(Path::of("spec.datacenter.name"), "cannot be changed.", NEW_DATACENTER);
        }
        for key in ["nodeService.type", "broadcastOptions.nodes.type", "broadcastOptions.clients.type"] {
            let path = Path::of("spec.exposeOptions").keys(key);
            let before = path.get(old.body());
            let after = path.get(new.body());
            if before.is_null() != after.is_null() {
                let remedy = "Leave spec.exposeOptions as the cluster was created.";
                self.refuse(path, "cannot be set or unset after creation, not even to its default.", remedy);
            } else if before != after {
                self.refuse(path, "cannot be changed.", NEW_DATACENTER);
            }
        }
        for before in old.racks() {
            match new.rack(&before.name) {
                Some(after) if only_grows(&before.storage, &after.storage) => {
                    self.found.push(larger_capacity(&before.name))
                }
                Some(after) if as_the_webhook_sees(&before.storage) != as_the_webhook_sees(&after.storage) => {
                    let remedy = "Add a rack with the new storage, scale this one to 0, then remove it. \
                        `kubectl scylla apply --safe` does that if you rename the rack.";
                    self.refuse(
                        Path::rack(&before.name).key("storage"),
                        "cannot be changed, not even in spelling.",
                        remedy,
                    );
                }
                None if before.members.unwrap_or(0) != 0 => self.found.push(rack_not_empty(&before.name)),
                _ => {}
            }
        }
    }
}

pub fn rack_not_empty(rack: &str) -> Rejection {
    Rejection {
        path: Path::rack(rack),
        ground: Ground::RackNotEmpty,
        complaint: "cannot be removed while it has members.".into(),
        remedy:
            "Set its members to 0, wait until they are gone, then remove it. `kubectl scylla apply --safe` does both."
                .into(),
    }
}

/// The webhook removes a rack only on a status that is current and says that it is empty.
pub fn review_removal(rack: &str, stored: &Value) -> Option<Rejection> {
    let status = &stored["status"];
    let rack_status = &status["racks"][rack];
    if rack_status["members"].count().unwrap_or(0) > 0 {
        return Some(rack_not_empty(rack));
    }
    let lags = status["observedGeneration"].as_i64() < stored["metadata"]["generation"].as_i64();
    (status.is_object() && (lags || rack_status["stale"] != false)).then(|| {
        let remedy = "Wait for the operator. On 1.15 to 1.19.1 and 1.20.0 the status can lag for good; upgrade the operator first.";
        Rejection::invalid(Path::rack(rack), "cannot be removed until the cluster's status is up to date.", remedy)
    })
}

fn can_be_pinned(rack: &RackSpec) -> bool {
    let requests = &rack.resources["requests"];
    let guaranteed =
        requests.is_null() || ["cpu", "memory"].iter().all(|name| millis(&requests[name]) == rack.limit(name));
    guaranteed && rack.limit("cpu").unwrap_or(0) % 1000 == 0
}

fn schedule_fault(task: &ManagerTask) -> Option<(&'static str, &'static str, &'static str)> {
    let repeats = task.interval.as_ref().is_some_and(|interval| interval.contains(|c| matches!(c, '1'..='9')));
    match &task.cron {
        Some(cron) if Cron::parse(cron).is_none() => Some((
            "cron",
            "is not a cron schedule.",
            "Use five fields or a word such as @daily; set the zone in timezone.",
        )),
        Some(_) if repeats => Some(("interval", "cannot be set together with cron.", "Remove the interval.")),
        None if task.timezone.is_some() => Some(("timezone", "needs cron.", "Set cron, or remove the timezone.")),
        _ if task.intensity.as_ref().is_some_and(|intensity| intensity.parse::<f64>().is_err()) => {
            Some(("intensity", "is not a number.", "Write a quoted number, such as \"1\"."))
        }
        _ => None,
    }
}

fn only_grows(before: &Value, after: &Value) -> bool {
    let ([old, rest_before @ ..], [new, rest_after @ ..]) = (as_the_webhook_sees(before), as_the_webhook_sees(after));
    rest_before == rest_after && millis(old).zip(millis(new)).is_some_and(|(old, new)| old < new)
}

fn larger_capacity(rack: &str) -> Rejection {
    let remedy = "If its StorageClass allows expansion, `kubectl scylla apply --safe --grow-volumes` grows the volumes with \
        no restart. If not, rename the rack, and `kubectl scylla apply --safe` moves its data to new nodes.";
    let path = Path::rack(rack).key("storage");
    Rejection { ground: Ground::LargerCapacity, ..Rejection::invalid(path, "cannot be changed in an update.", remedy) }
}

/// `capacity` is a plain string in Go, so an empty one equals none; the other fields are pointers.
fn as_the_webhook_sees(storage: &Value) -> [&Value; 3] {
    let capacity = Some(&storage["capacity"]).filter(|capacity| !json::is_blank(capacity));
    [capacity.unwrap_or(&Value::Null), &storage["storageClassName"], &storage["metadata"]]
}
