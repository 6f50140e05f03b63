//! Nodes that run, and cannot be reached.

use super::healthy;

const MAY_CUT: [&str; 1] = ["warning connections-cut"];

#[test]
fn a_local_traffic_policy_cuts_off_whoever_uses_the_services() {
    let exposed = |nodes: &str, clients: &str| {
        let broadcast = format!("{{nodes: {{type: {nodes}}}, clients: {{type: {clients}}}}}");
        let options = format!("exposeOptions: {{nodeService: {{type: ClusterIP}}, broadcastOptions: {broadcast}}}");
        healthy().having(&options).desired("{type: ClusterIP}", "{type: ClusterIP, internalTrafficPolicy: Local}")
    };
    exposed("ServiceClusterIP", "ServiceClusterIP").raises("", ["error connections-cut"]);
    exposed("PodIP", "ServiceClusterIP").raises("", MAY_CUT);
    exposed("PodIP", "PodIP").is_harmless("");
}

#[test]
fn a_network_policy_must_let_the_nodes_reach_one_another() {
    let policy = |rules: &str| {
        format!(
            "{{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {{name: p}}, spec: {{podSelector: {{}}, {rules}}}}}"
        )
    };
    let (app, nodes) = (
        "{from: [{podSelector: {matchLabels: {app: shop}}}]}",
        "{from: [{podSelector: {matchLabels: {app: scylla}}}]}",
    );
    let (closed, open) = (policy(&format!("ingress: [{app}]")), policy(&format!("ingress: [{app}, {nodes}]")));
    healthy()
        .writing(&closed)
        .raises("", MAY_CUT)
        .finds("connections-cut", "NetworkPolicy p limits the nodes' ingress");
    healthy().beside(&open).writing(&closed).raises("", MAY_CUT);
    healthy().writing(&policy("ingress: [{ports: [{port: 9042}]}]")).raises("", MAY_CUT);
    healthy().writing(&policy("policyTypes: [Egress]")).raises("", MAY_CUT);

    healthy().writing(&open).is_harmless("");
    healthy().beside(&closed).writing(&closed).is_harmless("");
    healthy().beside(&open.replace("name: p", "name: q")).writing(&closed).is_harmless("");
    healthy().writing(&policy("ingress: [{ports: [{port: 6000, endPort: 8000}]}]")).is_harmless("");
}

#[test]
fn leaving_alternators_old_port_field_turns_authorization_on() {
    let open = healthy().having("alternator: {port: 8000}");
    open.desired("port: 8000", "insecureEnableHTTP: true").raises("--operator-version 1.14", MAY_CUT);
    open.desired("port: 8000", "insecureEnableHTTP: true, insecureDisableAuthorization: true")
        .is_harmless("--operator-version 1.14");
    open.desired("port: 8000", "port: 8000, writeIsolation: forbid_rmw").is_harmless("");
}
