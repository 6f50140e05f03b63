//! `plan --emit-stages`.

use serde_json::{Value, json};

use crate::common::{Plan, items, text};
use crate::project::{Project, cluster, redeployed};
use crate::support::{edited, rack};

struct Staged {
    /// Each stage's purpose, with what a separate run makes of its file after the one before.
    stages: Vec<(String, Plan)>,
    notes: String,
}

/// Also checks that the stages were judged as separate runs judge them, and that they end on the desired manifest.
fn staged(current: &Value, desired: &Value, flags: &str) -> Staged {
    let project = Project::changing(std::slice::from_ref(current), &[]);
    project.write("new.yaml", &desired.to_string());
    let plan = project.plan(&format!("--emit-stages out -o json {flags}")).plan();
    let between = |old: &str, new: &str| project.run(&format!("plan --current {old} -f {new} -o json {flags}")).plan();
    let (mut previous, mut stages) = ("old.yaml".to_owned(), Vec::new());
    for stage in items(&plan["staging"]["stages"]) {
        let file = format!("out/{}", text(&stage["file"]));
        let alone = between(&previous, &file);
        assert_eq!(alone["direct"], stage["plan"]["direct"]);
        stages.push((text(&stage["purpose"]).to_owned(), alone));
        previous = file;
    }
    assert_eq!(between(&previous, "new.yaml")["changes"], json!([]));
    Staged { stages, notes: plan["staging"]["notes"].to_string() }
}

impl Staged {
    fn purposes(&self) -> Vec<&str> {
        self.stages.iter().map(|(purpose, _)| purpose.as_str()).collect()
    }

    fn loses_quorum(&self) -> bool {
        self.stages.iter().any(|(_, plan)| plan["direct"]["quorumLost"] == true)
    }
}

#[test]
fn new_nodes_come_after_a_restart_unless_quorum_needs_them() {
    let roomy = staged(&cluster("a/c", 3), &redeployed(&cluster("a/c", 4)), "--via server-side");
    assert_eq!(roomy.purposes(), ["settings", "scale-up"]);
    assert_eq!(roomy.stages[1].1.steps("direct"), ["add c-dc-a-3"]);

    let tight = staged(&cluster("a/c", 2), &redeployed(&cluster("a/c", 3)), "--via server-side --rf 3");
    assert_eq!(tight.purposes(), ["scale-up", "settings"]);
    assert_eq!(tight.stages[0].1.steps("direct"), ["add c-dc-a-2"]);
    assert!(!tight.loses_quorum());
}

#[test]
fn a_rack_is_replaced_by_growing_emptying_and_removing() {
    let desired = edited(&cluster("a/c", 3), |cluster| {
        rack(cluster, 0)["name"] = json!("b");
        cluster["spec"]["version"] = json!("2025.1.2");
        cluster["spec"]["forceRedeploymentReason"] = json!("yes");
    });
    let staged = staged(&cluster("a/c", 3), &desired, "--via server-side --rf 3");
    assert_eq!(staged.purposes(), ["settings", "upgrade", "scale-up", "scale-down", "remove-racks"]);
    assert!(staged.stages.iter().all(|(_, plan)| plan["direct"]["outcome"] == "completes"));
}

#[test]
fn it_says_what_only_a_safe_apply_avoids() {
    let reseeded = edited(&cluster("a/c", 2), |cluster| cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]));
    let seeds = staged(&cluster("a/c", 2), &reseeded, "--via server-side");
    assert!(
        seeds.loses_quorum() && seeds.notes.contains("avoids the loss of quorum and 2 of 2 restarts"),
        "{}",
        seeds.notes
    );

    let client_side = staged(&cluster("a/c", 3), &cluster("a/c", 4), "--via client-side");
    assert!(client_side.notes.contains("each stage is a rollout"), "{}", client_side.notes);
}

#[test]
fn a_stage_made_from_an_export_claims_nothing_of_other_managers() {
    let export = edited(&cluster("a/c", 2), |cluster| {
        cluster["metadata"]["uid"] = json!("u");
        cluster["metadata"]["labels"] = json!({"theirs": "1"});
    });
    let project = Project::changing(&[export], &[redeployed(&cluster("a/c", 3))]);
    project.plan("--rf 3 --emit-stages out").says("`01-a-c-scale-up.yaml`: SAFE. It adds 1 node and restarts no pod.");
    let first = std::fs::read_to_string(project.path("out/01-a-c-scale-up.yaml")).unwrap();
    assert_eq!(serde_yaml::from_str::<Value>(&first).unwrap(), cluster("a/c", 3));
    project.plan("--emit-stages out").exits(1).says("new or empty folder");
}

#[test]
fn a_datacenter_shrinks_after_the_others_of_its_database_have_restarted() {
    let site = |name: &str, members| {
        edited(&cluster(&format!("{name}/c"), members), |c| c["spec"]["datacenter"]["name"] = json!(name))
    };
    let project = Project::changing(&[site("eu", 3), site("us", 1)], &[site("eu", 1), redeployed(&site("us", 1))]);
    let plans = project.plan("--multi-dc --rf 1 --consistency ONE --via server-side --emit-stages out -o json").plans();
    let stage = |index: usize| &plans[index]["staging"]["stages"][0];
    assert_eq!([&stage(1)["file"], &stage(0)["file"]], ["01-us-c-settings.yaml", "02-eu-c-scale-down.yaml"]);
    assert_eq!(Plan(stage(1)["plan"].clone()).alarms(), [""; 0]);
    assert!(
        std::fs::read_to_string(project.path("out/02-eu-c-scale-down.yaml")).unwrap().starts_with("# Stage 2 of 2.")
    );
}
