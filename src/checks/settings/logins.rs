//! Who may log in, and do what.

use super::{LOGINS_CHANGED, OptionHazard, SCYLLA_OPTION_INVALID};
use crate::operator::startup::Startup;
use crate::scylladb::options::are_all_known;
use crate::scylladb::options::logins::{Authenticator, Authorizer};
use crate::util::json::Lenient;

pub fn hazards(side: &Startup) -> Vec<OptionHazard> {
    let unknown = |option: &'static str| {
        let message = format!("{option} names a class that this release does not have, so ScyllaDB exits.");
        let remedy = "Check its spelling. Before ScyllaDB 2026.2, a class of com.scylladb.auth needs its full name.";
        let hazard = OptionHazard::new(option, SCYLLA_OPTION_INVALID, message, remedy);
        if are_all_known(side.version()) { hazard } else { hazard.into_warning() }
    };
    let has_queries = side.setting("auth_certificate_role_queries").is_some_and(|queries| !queries.items().is_empty());
    let hazard = match (side.authenticator(), side.authorizer()) {
        (None, _) => unknown("authenticator"),
        (_, None) => unknown("authorizer"),
        (Some(Authenticator::Certificate), _) if !has_queries => OptionHazard::new(
            "authenticator",
            SCYLLA_OPTION_INVALID,
            "The authenticator takes roles from certificates, and auth_certificate_role_queries does not say how, so ScyllaDB exits.",
            "Set auth_certificate_role_queries in the same change.",
        ),
        (Some(Authenticator::AllowAll), Some(Authorizer::Cassandra)) => OptionHazard::new(
            "authorizer",
            LOGINS_CHANGED,
            "The authorizer checks permissions, and with no authenticator no client has any.",
            "Set authenticator too.",
        ),
        _ => return Vec::new(),
    };
    vec![hazard]
}

pub fn of_change(old: &Startup, new: &Startup) -> Vec<OptionHazard> {
    let hazard = |option, message: &str, remedy: &str| OptionHazard::new(option, LOGINS_CHANGED, message, remedy);
    let of_authenticator = match old.authenticator().zip(new.authenticator()).filter(|(old, new)| old != new) {
        None | Some((Authenticator::Transitional, _) | (_, Authenticator::Transitional)) => None,
        Some((_, Authenticator::AllowAll)) => Some(hazard(
            "authenticator",
            "The authenticator is turned off, so each node that restarts lets anybody in.",
            "Keep it, unless that is meant.",
        )),
        Some((Authenticator::AllowAll, _)) => Some(hazard(
            "authenticator",
            "An authenticator is turned on, so each node that restarts refuses the clients that have no credentials.",
            "Roll com.scylladb.auth.TransitionalAuthenticator out first, then create the roles and give every client its credentials, then roll this out.",
        )),
        Some(_) => Some(hazard(
            "authenticator",
            "The authenticator changes, so each node that restarts refuses the credentials that clients use now.",
            "Give every client both kinds of credentials first.",
        )),
    };
    let is_turned_on =
        (old.authorizer(), new.authorizer()) == (Some(Authorizer::AllowAll), Some(Authorizer::Cassandra));
    let of_authorizer = is_turned_on.then(|| {
        hazard(
            "authorizer",
            "An authorizer is turned on, and no role but a superuser has been granted anything yet.",
            "Roll com.scylladb.auth.TransitionalAuthorizer out first, then grant the permissions, then roll this out.",
        )
    });
    of_authenticator.into_iter().chain(of_authorizer).collect()
}
