//! How soon `apply --safe` takes its next step.

use std::process::Stdio;
use std::time::Duration;

use testbed::{ControlPlane, Failure, What, wait_until};

use crate::PLUGIN;
use crate::measure::Targets;

const NODES: u32 = 10;

/// Each new pod is kept from turning Ready until the plugin has been idle for a while.
pub fn run(targets: &mut Targets) {
    let (ns, mut cluster) = (ControlPlane::dedicated().namespace(), testbed::cluster(&[("a", NODES)]));
    ns.roll_out(&cluster);
    ns.kubelet.fail_pods(|_| true, Failure::NotReady);
    cluster["spec"]["forceRedeploymentReason"] = "benchmark".into();
    ns.admin.write_file("desired.yaml", &cluster);
    let arguments = ["apply", "--safe", "--yes", "--no-probe", "--step-timeout=60s", "-f", "desired.yaml"];
    let mut apply = ns.admin.command(PLUGIN).args(arguments).stdout(Stdio::null()).spawn().unwrap();
    for ordinal in (0..NODES).rev() {
        let pod = format!("c-dc-a-{ordinal}");
        wait_until("the next pod", || ns.history().pods(What::Start).contains(&pod.as_str()));
        std::thread::sleep(Duration::from_millis(1500));
        ns.kubelet.recover(&pod);
    }
    assert!(apply.wait().unwrap().success());

    let events = ns.history().events;
    let gaps = events.windows(2).filter(|pair| (pair[0].what, pair[1].what) == (What::Ready, What::Stop));
    let gaps: Vec<_> = gaps.map(|pair| pair[1].seen_at - pair[0].seen_at).collect();
    assert_eq!(gaps.len() as u32, NODES - 1);
    let worst = gaps.iter().max().unwrap().as_secs_f64() * 1000.0;
    targets.at_most(
        "`apply --safe`, from a pod turning Ready to the next stopping (ms)",
        worst,
        1000.0,
        format!("{worst:.0}"),
    );
}
