//! A Kubernetes Node. We call it a host, since "node" is ScyllaDB's.

use super::view;
use crate::k8s::quantity::millis;
use crate::util::json::Lenient;

view!(Host of Node);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taint<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub effect: &'a str,
}

impl<'a> Host<'a> {
    pub fn is_cordoned(self) -> bool {
        self.0["spec"]["unschedulable"] == true
    }

    pub fn is_ready(self) -> bool {
        self.0.condition("Ready")["status"] == "True"
    }

    /// Whether it says that it is not Ready. A Node in a file may say neither.
    pub fn is_down(self) -> bool {
        !self.is_ready() && !self.0.condition("Ready").is_null()
    }

    pub fn taints(self) -> impl Iterator<Item = Taint<'a>> {
        let taints = self.0["spec"]["taints"].items().iter();
        taints.map(|taint| Taint {
            key: taint["key"].text(),
            value: taint["value"].text(),
            effect: taint["effect"].text(),
        })
    }

    /// In thousandths.
    pub fn allocatable(self, resource: &str) -> Option<i128> {
        millis(&self.0["status"]["allocatable"][resource])
    }
}
