//! `plan --prune` against a live cluster.

use serde_json::json;

use crate::support::{edited, run_with, running};

#[test]
fn a_cluster_that_the_input_lacks_is_removed_only_in_its_namespaces() {
    let ((ns, cluster), _elsewhere) = (running(&[("a", 1)]), running(&[("a", 1)]));
    let renamed = edited(&cluster, |cluster| cluster["metadata"]["name"] = json!("d"));
    run_with(&ns.admin, "plan --no-probe", &renamed).exits(0);
    let plans = run_with(&ns.admin, "plan --no-probe --prune -o json", &renamed).exits(3).plans();
    assert_eq!(plans.iter().map(|plan| &plan["operation"]).collect::<Vec<_>>(), ["create", "delete"]);
    assert_eq!(plans[1].alarms(), ["error cluster-removed"]);
}
