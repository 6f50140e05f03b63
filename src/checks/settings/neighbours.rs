//! Settings that must agree with those of the other racks and datacenters.

use super::{OptionHazard, RackSettings, SCYLLA_OPTION_SPLITS, encryption, logins, permanent};
use crate::checks::shared::joining::{profiles, starts_a_datacenter};
use crate::checks::shared::startup::coming;
use crate::operator::startup::{Startup, populated};
use crate::scylladb::options::encryption::Distance;

pub fn hazards(settings: &RackSettings) -> Vec<OptionHazard> {
    let (context, new) = (settings.context, &settings.new);
    let mut hazards = Vec::new();
    let joins = |other: &Startup, whose: &str| {
        let lacks = permanent::of_the_database(other, new).into_iter().chain(logins::of_change(other, new));
        Vec::from_iter(
            lacks.map(|hazard| hazard.led_by(&format!("Rack {} is new, and unlike {whose}:", new.rack.name))),
        )
    };
    // What held between the two before is none of this change's doing.
    let own_past = settings.old.as_ref().filter(|old| old.rack.name == new.rack.name);
    let splits = |other: &Startup, whose: &str, distance| {
        let was_so = own_past.is_some_and(|old| !encryption::talk(old, other, distance));
        let message = format!(
            "With its internode_encryption, rack {} cannot talk to the nodes of {whose}, so the database splits.",
            new.rack.name
        );
        let remedy = "Give every rack of every datacenter the same mode. To change it, take each step everywhere before the next.";
        (!encryption::talk(new, other, distance) && !was_so)
            .then(|| OptionHazard::new(encryption::SERVER, SCYLLA_OPTION_SPLITS, message, remedy))
    };

    match (&settings.old, populated(context.desired()).next()) {
        (Some(other), _) if own_past.is_none() => {
            let whose = format!("rack {}", other.rack.name);
            hazards.extend(joins(other, &whose).into_iter().chain(splits(other, &whose, Distance::OtherRack)));
        }
        (None, Some(first)) if starts_a_datacenter(context) => {
            let other = coming(context, first);
            let is_read = other.config_map.is_some() && !other.has_an_unread_file();
            hazards.extend(splits(&other, &format!("rack {}", first.name), Distance::OtherRack).filter(|_| is_read));
        }
        _ => {}
    }
    // Their nodes may well run on these settings still, whatever the same input gives them.
    for (datacenter, peer) in profiles(context) {
        let Some(other) = peer.startup() else { continue };
        let whose = format!("datacenter {datacenter}");
        if starts_a_datacenter(context) {
            hazards.extend(joins(&other, &whose));
        }
        if starts_a_datacenter(context) || own_past.is_some() {
            hazards.extend(splits(&other, &whose, Distance::OtherDatacenter));
        }
    }
    hazards
}
