//! A mounted ConfigMap that is not there.

use std::sync::Arc;

use super::config_not_applied::CONFIG_NOT_APPLIED;
use super::needs::{Outlook, Wanted};
use super::{Check, Context};
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, Severity};
use crate::operator::spec::RackSpec;
use crate::operator::template::Template;

pub const CHECK: Check = Check { defines: &[], needs, run: &[missing_mounts] };

fn needs(outlook: &Outlook) -> Vec<Wanted> {
    let mounted = outlook.transition.desired_templates.iter().flat_map(|template| template.mounted_config_maps());
    mounted.map(|name| Wanted::One(Kind::ConfigMap, name.into())).collect()
}

/// A pod waits for ever for a ConfigMap that it mounts.
fn missing_mounts(context: &Context) -> Vec<Finding> {
    let started = crate::checks::context::started_racks(&context.route.steps);
    let racks = context.desired().racks().iter().zip(&context.input.desired_templates);
    let finding = |(rack, template): (&RackSpec, &Arc<Template>)| {
        let is_missing = |name: &&str| {
            context.lacks_config_map(name)
                && !(context.writes_config() && context.written(Kind::ConfigMap, name).is_some())
        };
        let name = template.mounted_config_maps().find(is_missing)?;
        let message =
            format!("Rack {} mounts ConfigMap {name}, which does not exist, so a new pod never starts.", rack.name);
        let finding = Finding::new(CONFIG_NOT_APPLIED, message, "Create it first, or mark the volume as optional.");
        let finding = finding.with_severity(Severity::Error).at(Path::rack(&rack.name).key("volumes"));
        Some(finding.info_unless(started.contains(rack.name.as_str())))
    };
    racks.filter_map(finding).collect()
}
