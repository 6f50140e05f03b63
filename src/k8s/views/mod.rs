//! Typed views of the objects that a cluster's state is read from.
//!
//! Objects are kept as JSON: files hold partial ones, and a write must lose no field. A slip in a key would read as
//! "nothing amiss", so each key stands once, here, and the tests hold it to k8s-openapi's types.

mod host;
mod pod;
mod stateful_set;
#[cfg(test)]
mod tests;

use serde_json::Value;

use super::budget::{Amount, Limit};
use super::kind::Kind;
use super::quantity::millis;
use super::selector::Selector;
use crate::util::json::{Lenient, Strings};
pub use host::{Host, Taint};
pub use pod::Pod;
pub use stateful_set::StatefulSet;

pub trait View<'a>: Copy {
    const KIND: Kind;

    fn of(object: &'a Value) -> Self;

    /// The whole object, for a write.
    fn json(self) -> &'a Value;

    fn name(self) -> &'a str {
        self.json().name()
    }

    fn uid(self) -> Option<&'a str> {
        self.json()["metadata"]["uid"].as_str()
    }

    fn labels(self) -> Strings {
        self.json()["metadata"]["labels"].strings()
    }

    fn label(self, key: &str) -> Option<&'a str> {
        self.json().label(key)
    }

    fn annotation(self, key: &str) -> Option<&'a str> {
        self.json().annotation(key)
    }

    fn managed_fields(self) -> &'a [Value] {
        self.json().managed_fields()
    }

    fn finalizers(self) -> impl Iterator<Item = &'a str> {
        self.json()["metadata"]["finalizers"].items().iter().map(Lenient::text)
    }

    fn is_terminating(self) -> bool {
        !self.json()["metadata"]["deletionTimestamp"].is_null()
    }

    /// Whether its controller has reported on the latest spec.
    fn status_is_current(self) -> bool {
        self.json()["status"]["observedGeneration"].as_i64() >= self.json()["metadata"]["generation"].as_i64()
    }
}

macro_rules! view {
    ($(#[$doc:meta])* $view:ident of $kind:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $view<'a>(&'a serde_json::Value);

        impl<'a> $crate::k8s::views::View<'a> for $view<'a> {
            const KIND: $crate::k8s::kind::Kind = $crate::k8s::kind::Kind::$kind;

            fn of(object: &'a serde_json::Value) -> Self {
                Self(object)
            }

            fn json(self) -> &'a serde_json::Value {
                self.0
            }
        }
    };
}
pub(super) use view;

view!(Service of Service);

impl<'a> Service<'a> {
    pub fn selector(self) -> Strings {
        self.required_labels().strings()
    }

    /// The selector, without a copy.
    pub fn required_labels(self) -> &'a Value {
        &self.0["spec"]["selector"]
    }

    /// Its cluster IPs, and those of its load balancer.
    pub fn addresses(self) -> impl Iterator<Item = &'a str> {
        let balancers = self.0["status"]["loadBalancer"]["ingress"].items().iter().map(|ingress| &ingress["ip"]);
        balancers
            .chain([&self.0["spec"]["clusterIP"]])
            .chain(self.0["spec"]["clusterIPs"].items())
            .filter_map(Value::as_str)
    }

    /// The address of its load balancer, or else its host name.
    pub fn ingress(self) -> Option<&'a str> {
        let ingress = &self.0["status"]["loadBalancer"]["ingress"][0];
        ingress["ip"].as_str().or(ingress["hostname"].as_str())
    }

    pub fn cluster_ip(self) -> Option<&'a str> {
        self.0["spec"]["clusterIP"].as_str()
    }
}

view!(Claim of PersistentVolumeClaim);

impl<'a> Claim<'a> {
    /// None until it is bound.
    pub fn volume(self) -> Option<&'a str> {
        self.0["spec"]["volumeName"].as_str().filter(|name| !name.is_empty())
    }

    pub fn is_pending(self) -> bool {
        self.0["status"]["phase"] == "Pending"
    }

    pub fn storage_class(self) -> Option<&'a str> {
        self.0["spec"]["storageClassName"].as_str()
    }

    /// In thousandths of a byte, as all quantities are.
    pub fn requested_storage(self) -> Option<i128> {
        millis(&self.0["spec"]["resources"]["requests"]["storage"])
    }

    /// The size that its volume has, with its file system.
    pub fn capacity(self) -> Option<i128> {
        millis(&self.0["status"]["capacity"]["storage"])
    }

    /// What its conditions say while it is being resized.
    pub fn resize_report(self) -> Option<&'a str> {
        let condition =
            self.0["status"]["conditions"].items().iter().rfind(|it| it["type"].text().contains("Resiz"))?;
        condition["message"].as_str().or(condition["type"].as_str())
    }
}

view!(Volume of PersistentVolume);

impl<'a> Volume<'a> {
    pub fn reclaim_policy(self) -> Option<&'a str> {
        self.0["spec"]["persistentVolumeReclaimPolicy"].as_str()
    }

    /// The node selector of the hosts that can reach it.
    pub fn reach(self) -> &'a Value {
        &self.0["spec"]["nodeAffinity"]["required"]
    }

    pub fn storage_class(self) -> &'a str {
        self.0["spec"]["storageClassName"].text()
    }

    /// In thousandths of a byte.
    pub fn capacity(self) -> Option<i128> {
        millis(&self.0["spec"]["capacity"]["storage"])
    }

    /// Whether its modes are those that a node's claim asks for.
    pub fn holds_files_for_one_host(self) -> bool {
        let modes = self.0["spec"]["accessModes"].items();
        self.0["spec"]["volumeMode"] != "Block"
            && (modes.is_empty() || modes.iter().any(|mode| mode == "ReadWriteOnce"))
    }

    pub fn is_available(self) -> bool {
        self.0["spec"]["claimRef"].is_null() && matches!(self.0["status"]["phase"].text(), "" | "Available")
    }

    /// Whether it waits for a claim of this name, and has had none.
    pub fn is_kept_for(self, namespace: &str, claim: &str) -> bool {
        let kept_for = &self.0["spec"]["claimRef"];
        kept_for["namespace"] == namespace
            && kept_for["name"] == claim
            && kept_for["uid"].is_null()
            && self.0["status"]["phase"] == "Available"
    }

    pub fn is_deleted_by_a_provisioner(self) -> bool {
        self.reclaim_policy() == Some("Delete") && self.annotation("pv.kubernetes.io/provisioned-by").is_some()
    }
}

view!(StorageClass of StorageClass);

impl<'a> StorageClass<'a> {
    pub fn is_default(self) -> bool {
        ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"]
            .iter()
            .any(|key| self.annotation(key) == Some("true"))
    }

    pub fn created_at(self) -> Option<&'a str> {
        self.0["metadata"]["creationTimestamp"].as_str()
    }

    /// Whether it makes volumes, and does not just hand out those that are there.
    pub fn provisions(self) -> bool {
        self.0["provisioner"] != "kubernetes.io/no-provisioner"
    }

    pub fn allows_expansion(self) -> bool {
        self.0["allowVolumeExpansion"] == true
    }

    pub fn waits_for_the_pod(self) -> bool {
        self.0["volumeBindingMode"] == "WaitForFirstConsumer"
    }

    pub fn allowed_topologies(self) -> &'a [Value] {
        self.0["allowedTopologies"].items()
    }
}

view!(Job of Job);

impl Job<'_> {
    pub fn has_completed(self) -> bool {
        !self.0["status"]["completionTime"].is_null()
    }
}

view!(DisruptionBudget of PodDisruptionBudget);

impl<'a> DisruptionBudget<'a> {
    /// None if it selects nothing.
    pub fn selector(self) -> Option<Selector> {
        Selector::parse(&self.0["spec"]["selector"])
    }

    /// The selector, less its expressions.
    pub fn required_labels(self) -> &'a Value {
        &self.0["spec"]["selector"]["matchLabels"]
    }

    pub fn limit(self) -> Limit {
        let amount = |value: &Value| {
            let percent = value.text().strip_suffix('%').and_then(|number| number.parse().ok());
            value.count().map(Amount::Pods).or(percent.map(Amount::Percent))
        };
        let most = amount(&self.0["spec"]["maxUnavailable"]).map(Limit::MaxUnavailable);
        most.or(amount(&self.0["spec"]["minAvailable"]).map(Limit::MinAvailable)).unwrap_or(Limit::Unset)
    }

    /// What the controller says, unless that is about an earlier spec.
    pub fn disruptions_allowed(self) -> Option<u32> {
        if self.status_is_current() { self.0["status"]["disruptionsAllowed"].count() } else { None }
    }
}
