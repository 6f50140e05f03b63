//! Whatever a cluster is like, writing its own manifest again plans nothing.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::input::transition::Transition;
use crate::k8s::kind::{API_VERSION, KIND};
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::write::Via;
use crate::manifest::Document;
use crate::model::settings::Settings;
use crate::operator::release::KNOWN;

fn set_some(rng: &mut Rng, object: &mut Value, options: Value) {
    for (path, value) in options.as_object().unwrap().iter().filter(|_| rng.bool()) {
        Path::of(path).set(object, value.clone());
    }
}

fn any_cluster(rng: &mut Rng) -> Value {
    let racks = (0..rng.u32(1..=4)).map(|index| {
        let mut rack = json!({
            "name": format!("r{index}"),
            "members": rng.u32(0..5),
            "storage": {"capacity": "100Gi"},
            "resources": {"limits": {"cpu": rng.choice([json!(2), json!("2000m")]), "memory": "8Gi"}},
        });
        let options = json!({
            "placement.tolerations": [{"key": "db", "operator": "Exists"}],
            "agentResources.limits": {"cpu": "0.5"},
            "volumes": [{"name": "spare", "emptyDir": {}}],
        });
        set_some(rng, &mut rack, options);
        rack
    });
    let datacenter = json!({"name": "dc", "racks": racks.collect::<Vec<_>>()});
    let mut cluster = json!({
        "apiVersion": API_VERSION, "kind": KIND, "metadata": {"name": "c"},
        "spec": {"version": "6.2.2", "datacenter": datacenter},
    });
    let options = json!({
        "metadata.labels": {"team": "db"},
        "metadata.annotations": {"note": "a & b"},
        "spec.externalSeeds": ["10.0.0.1"],
        "spec.sysctls": ["fs.aio-max-nr=2097152"],
        "spec.network.hostNetworking": true,
        "spec.developerMode": false,
        "spec.alternator.port": 8000,
        "spec.exposeOptions": {},
        "spec.repairs": [{"name": "weekly"}],
        "status": {},
    });
    set_some(rng, &mut cluster, options);
    cluster
}

#[test]
fn a_settled_cluster_plans_nothing() {
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let manifest = Document::new(any_cluster(&mut rng), "c.yaml");
        let surroundings = Surroundings::default();
        let settings = Settings {
            operator_version: rng.choice(KNOWN),
            via: rng.choice([Via::ClientSide, Via::ServerSide, Via::Helm]),
            ..Settings::default()
        };
        let transition =
            Transition::new(Id::new("db", "c"), manifest.clone(), Some(&manifest), &surroundings.current, settings);
        let input = PlanInput::new(transition.unwrap(), Default::default(), &surroundings.current);
        let plan = crate::plan::plan(&input, &[], &surroundings);
        let planned = (plan.changes.len(), plan.direct.steps.len(), plan.safe.steps.len(), plan.passes);
        assert_eq!(planned, (0, 0, 0, true), "seed {seed}: {:?}", plan.findings);
    }
}
