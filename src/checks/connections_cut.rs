//! Changes that restart nothing, or restart well, and cut nodes off from one another or from their clients.

use std::collections::BTreeMap;

use serde_json::Value;

use super::needs::{Outlook, Wanted};
use super::{Check, Context};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::selector::Selector;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_inputs::Input;
use crate::util::json::{Lenient, Strings};
use crate::util::words;

pub const CONNECTIONS_CUT: FindingKind = FindingKind {
    id: "connections-cut",
    severity: Severity::Error,
    meaning: "The pods run, but nodes cannot reach one another, or clients cannot reach them: through a Service's traffic policy, a NetworkPolicy, or Alternator's authorization. It is a warning where that depends on what is not at hand.",
    advice: "The finding names the setting.",
};

pub const CHECK: Check =
    Check { defines: &[CONNECTIONS_CUT], needs, run: &[local_traffic, alternator_authorization, network_policies] };

fn needs(outlook: &Outlook) -> Vec<Wanted> {
    if outlook.relabels_pods() || outlook.writes(Kind::NetworkPolicy) {
        vec![Wanted::All(Kind::NetworkPolicy)]
    } else {
        Vec::new()
    }
}

fn local_traffic(context: &Context) -> Vec<Finding> {
    let path = Path::of("spec.exposeOptions.nodeService.internalTrafficPolicy");
    let is_local = |cluster: &ScyllaCluster| path.get(cluster.body()) == "Local";
    let desired = context.desired();
    let use_services = |who: &str| {
        desired.spec.expose_options["broadcastOptions"][who]["type"]
            .as_str()
            .is_none_or(|kind| kind == "ServiceClusterIP")
    };
    let (severity, who) = if !is_local(desired) {
        return Vec::new();
    } else if use_services("nodes") && desired.size() > 1 {
        (Severity::Error, "nodes")
    } else if use_services("clients") {
        (Severity::Warning, "clients")
    } else {
        return Vec::new();
    };
    let message = format!(
        "The {who} reach each node through its Service, which with the policy Local drops all traffic from other hosts."
    );
    let finding = Finding::new(CONNECTIONS_CUT, message, "Remove internalTrafficPolicy.").with_severity(severity);
    let was_so = context.before().exists && is_local(&context.before().cluster);
    vec![finding.at(path.clone()).info_unless(!was_so)]
}

/// The deprecated `port` also turns authorization off.
fn alternator_authorization(context: &Context) -> Vec<Finding> {
    let sides = [context.before().required.first(), context.input.desired_templates.first()];
    let enforced =
        sides.map(|side| side.map(|side| side.get(Input::Alternator)["alternator_enforce_authorization"].text()));
    let is_unsaid = |cluster: &ScyllaCluster| {
        cluster.spec.alternator.as_ref().is_some_and(|own| own.insecure_disable_authorization.is_none())
    };
    let is_by_accident = enforced == [Some("false"), Some("true")]
        && is_unsaid(&context.before().cluster)
        && is_unsaid(context.desired());
    let message = "Without spec.alternator.port, Alternator enforces authorization, and refuses clients that have no credentials.";
    let remedy =
        "Set spec.alternator.insecureDisableAuthorization: to true to keep it open, or to false if this is meant.";
    Vec::from_iter(is_by_accident.then(|| {
        Finding::new(CONNECTIONS_CUT, message, remedy).with_severity(Severity::Warning).at(Path::of("spec.alternator"))
    }))
}

fn network_policies(context: &Context) -> Vec<Finding> {
    let desired = context.desired();
    let id = &context.desired().id;
    let is_subject_to_them = desired.size() > 1 && !desired.spec.network.host_networking;
    if !is_subject_to_them {
        return Vec::new();
    }
    let Some(new) = context.input.desired_templates.first() else { return Vec::new() };
    let former = policies(&context.surroundings.current, id);
    let coming = former.clone().into_iter().chain(policies(&context.surroundings.input, id)).collect();
    let finding = |direction: &TrafficDirection| {
        let was_cut = context
            .before()
            .required
            .first()
            .is_some_and(|old| !direction.cut_by(&former, &old.metadata.labels).is_empty());
        let names =
            Some(direction.cut_by(&coming, &new.metadata.labels)).filter(|names| !names.is_empty() && !was_cut)?;
        let message = format!(
            "NetworkPolicy {} limits the nodes' {}, and no policy at hand lets them reach one another on port 7000 or 7001.",
            words::list(names),
            direction.rules
        );
        let remedy = format!("Add an {} rule for the pods labelled scylla/cluster={}.", direction.rules, id.name);
        Some(Finding::new(CONNECTIONS_CUT, message, remedy).with_severity(Severity::Warning))
    };
    DIRECTIONS.iter().filter_map(finding).collect()
}

/// Specs by name.
type Policies<'a> = BTreeMap<&'a str, &'a Value>;

fn policies<'a>(objects: &'a Inventory, id: &Id) -> Policies<'a> {
    let names =
        [Some(id.name.as_str()), None].map(|cluster| objects.selecting(Kind::NetworkPolicy, &id.namespace, cluster));
    let policy = |name| Some((name, &objects.get(Kind::NetworkPolicy, &id.namespace, name)?["spec"]));
    names.into_iter().flatten().filter_map(policy).collect()
}

/// The words of a NetworkPolicy for one direction.
struct TrafficDirection {
    name: &'static str,
    rules: &'static str,
    peers: &'static str,
}

const DIRECTIONS: [TrafficDirection; 2] = [
    TrafficDirection { name: "Ingress", rules: "ingress", peers: "from" },
    TrafficDirection { name: "Egress", rules: "egress", peers: "to" },
];

impl TrafficDirection {
    /// The policies that isolate pods with these labels, unless one lets such pods reach one another.
    fn cut_by<'a>(&self, policies: &Policies<'a>, labels: &Strings) -> Vec<&'a str> {
        let selects = |selector: &Value| Selector::parse(selector).is_none_or(|selector| selector.matches(labels));
        let isolates = |spec: &Value| match spec["policyTypes"].items() {
            [] => self.name == "Ingress" || !spec[self.rules].items().is_empty(),
            types => types.iter().any(|name| name == self.name),
        };
        // Address blocks, namespaces and named ports are taken to fit, so that they raise no false alarm.
        let covers = |port: &Value| {
            port["port"].as_u64().is_none_or(|first| first <= 7001 && port["endPort"].as_u64().unwrap_or(first) >= 7000)
        };
        let admits = |rule: &Value| {
            let peers = rule[self.peers].items();
            let ports = rule["ports"].items();
            (peers.is_empty() || peers.iter().any(|peer| selects(&peer["podSelector"])))
                && (ports.is_empty() || ports.iter().any(covers))
        };
        let isolating = || policies.iter().filter(|(_, spec)| selects(&spec["podSelector"]) && isolates(spec));
        let is_admitted = isolating().flat_map(|(_, spec)| spec[self.rules].items()).any(admits);
        if is_admitted { Vec::new() } else { isolating().map(|(name, _)| *name).collect() }
    }
}
