//! The classes that `authenticator` and `authorizer` name.

use crate::scylladb::version::Version;

const CASSANDRA: &str = "org.apache.cassandra.auth.";
const SCYLLADB: &str = "com.scylladb.auth.";
/// From this release the package and the case of a name do not count.
const FIRST_WITH_SHORT_NAMES: Version = Version::new(2026, 2, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authenticator {
    AllowAll,
    Transitional,
    Password,
    Saslauthd,
    Certificate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authorizer {
    AllowAll,
    Transitional,
    Cassandra,
}

impl Authenticator {
    pub fn named(name: &str, version: Option<Version>) -> Option<Self> {
        let classes = [
            (CASSANDRA, "AllowAllAuthenticator", Self::AllowAll),
            (CASSANDRA, "PasswordAuthenticator", Self::Password),
            (SCYLLADB, "TransitionalAuthenticator", Self::Transitional),
            (SCYLLADB, "SaslauthdAuthenticator", Self::Saslauthd),
            (SCYLLADB, "CertificateAuthenticator", Self::Certificate),
        ];
        class(name, version, &classes)
    }
}

impl Authorizer {
    pub fn named(name: &str, version: Option<Version>) -> Option<Self> {
        let classes = [
            (CASSANDRA, "AllowAllAuthorizer", Self::AllowAll),
            (CASSANDRA, "CassandraAuthorizer", Self::Cassandra),
            (SCYLLADB, "TransitionalAuthorizer", Self::Transitional),
        ];
        class(name, version, &classes)
    }
}

fn class<T: Copy>(name: &str, version: Option<Version>, classes: &[(&str, &str, T)]) -> Option<T> {
    let is_lenient = version.is_none_or(|version| version.at_least(FIRST_WITH_SHORT_NAMES));
    let is_named = |package: &str, class: &str| match is_lenient {
        true => name.rsplit('.').next().is_some_and(|short| short.eq_ignore_ascii_case(class)),
        false => name.strip_prefix(package) == Some(class) || (package == CASSANDRA && name == class),
    };
    classes.iter().find(|(package, class, _)| is_named(package, class)).map(|(.., value)| *value)
}
