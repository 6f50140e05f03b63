//! Why a pod is stranded, and what to do about it.

use super::UNSCHEDULABLE_POD;
use crate::input::plan_input::PlanInput;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::scheduling::{Objection, Stranding, StrandingCause};
use crate::model::finding::{Finding, Severity};
use crate::model::target;

#[derive(Clone, Copy)]
pub enum Stranded<'a> {
    Node(&'a str),
    CleanupJobs,
}

/// How the commands of a remedy are spelled.
#[derive(Default)]
pub struct Commands {
    /// Those that reach the cluster.
    pub flags: String,
    /// Whether the change is the way back of another.
    pub aborts: bool,
}

impl Commands {
    pub fn of(input: &PlanInput) -> Self {
        Self { flags: input.label().map(|label| label.flags()).unwrap_or_default(), aborts: input.work().is_an_abort }
    }

    pub fn replace_nodes(&self, id: &Id) -> String {
        match self.aborts {
            true => target::command("apply --safe --replace-nodes --abort", id) + &self.flags,
            false => "kubectl scylla apply --safe --replace-nodes".to_owned(),
        }
    }
}

pub fn finding(id: &Id, rack: &str, stranded: Stranded, stranding: Stranding, commands: &Commands) -> Finding {
    let Stranding { cause, depends_on_chance, .. } = stranding;
    let is_certain = match cause {
        StrandingCause::Returns(_) => true,
        StrandingCause::HostGone | StrandingCause::Tied(..) => !depends_on_chance,
        StrandingCause::NoHost(_) | StrandingCause::Sinks(_) => false,
    };
    let mut why = explain(&cause);
    if depends_on_chance && !matches!(cause, StrandingCause::Returns(_) | StrandingCause::Sinks(_)) {
        why = format!("depending on where the pods before it and its volume are put, {why}");
    }
    let (message, remedy) = match stranded {
        Stranded::Node(pod) => {
            let replace = target::replace_command(id, pod) + &commands.flags;
            let verb = if is_certain { "cannot" } else { "may not" };
            (
                format!("A new pod {pod} {verb} be scheduled: {why}."),
                remedy(&cause, &replace, &commands.replace_nodes(id)),
            )
        }
        Stranded::CleanupJobs => (
            format!(
                "After the scaling, each cleanup Job of rack {rack} has the rack's affinity and tolerations, and may stay Pending: \
                 {why}. The cluster is Progressing until they have run."
            ),
            "Keep a host that suits the rack free until the Jobs have run, or make the anti-affinity a preferred one."
                .to_owned(),
        ),
    };
    let severity = if is_certain { Severity::Error } else { Severity::Warning };
    Finding::new(UNSCHEDULABLE_POD, message, remedy).with_severity(severity).at(Path::rack(rack))
}

fn explain(cause: &StrandingCause) -> String {
    match cause {
        StrandingCause::HostGone => "its volume is tied to a host that is gone".to_owned(),
        StrandingCause::Tied(host, objection) => format!("its volume is tied to the host {host}, which {objection}"),
        StrandingCause::NoHost(Some((host, objection))) => {
            format!("no host that is there now would take it; {host}, for one, {objection}")
        }
        StrandingCause::NoHost(None) => "no host that is there now can reach its volume".to_owned(),
        StrandingCause::Returns(host) => {
            format!("the rack tolerates the cordon, so it could be put on the host {host} again")
        }
        StrandingCause::Sinks(host) => {
            format!("the rack's tolerations let it be put on the host {host}, which is not Ready")
        }
    }
}

fn remedy(cause: &StrandingCause, replace: &str, replace_nodes: &str) -> String {
    match cause {
        StrandingCause::HostGone => {
            format!("Replace the node first, which rebuilds its data from the others: `{replace}`.")
        }
        StrandingCause::Tied(_, Objection::NodeAffinity | Objection::Shunned(..)) => {
            format!(
                "Keep a placement that this host meets, or rebuild the node on another host with `{replace_nodes}`."
            )
        }
        StrandingCause::Tied(_, Objection::Lonely(_)) => {
            "Keep a placement that this host meets, or first start a pod there that the affinity asks for.".to_owned()
        }
        StrandingCause::Tied(..) => format!("Make that host fit first, or move the node with `{replace}`."),
        StrandingCause::NoHost(Some((_, Objection::NoVolume(_)))) => {
            "Add a free volume of that class and size, or a host on which the class can make one.".to_owned()
        }
        StrandingCause::NoHost(Some((_, Objection::Port(..)))) => {
            "Free that port on the rack's hosts first, or add a host.".to_owned()
        }
        StrandingCause::NoHost(_) => "Correct the rack's placement or resources, or add such a host first.".to_owned(),
        StrandingCause::Returns(_) => {
            "Narrow the rack's tolerations first, so that they leave out node.kubernetes.io/unschedulable.".to_owned()
        }
        StrandingCause::Sinks(_) => "Bring that host back, or delete its Node.".to_owned(),
    }
}
