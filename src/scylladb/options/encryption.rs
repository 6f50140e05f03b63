//! Which two settings of `internode_encryption` can talk to each other.

use crate::scylladb::version::Version;

/// From this release a node with a certificate listens for TLS in any mode, and there is a transitional one.
pub const FIRST_WITH_TRANSITION: Version = Version::new(2025, 1, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EncryptionMode {
    None,
    /// Speaks TLS, and still listens for plain text.
    Transitional,
    Datacenter,
    Rack,
    All,
}

/// Where two nodes are, with respect to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    SameRack,
    OtherRack,
    OtherDatacenter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InternodeEncryption {
    pub mode: EncryptionMode,
    listens_for_tls: bool,
}

impl EncryptionMode {
    /// None for a word that the release does not know, which it takes for `none`.
    pub fn named(name: &str, has_transition: bool) -> Option<Self> {
        Some(match name {
            "none" => Self::None,
            "transitional" if has_transition => Self::Transitional,
            "dc" => Self::Datacenter,
            "rack" => Self::Rack,
            "all" => Self::All,
            _ => return None,
        })
    }

    fn requires_tls(self, distance: Distance) -> bool {
        match self {
            Self::None | Self::Transitional => false,
            Self::Datacenter => distance == Distance::OtherDatacenter,
            Self::Rack => distance != Distance::SameRack,
            Self::All => true,
        }
    }
}

impl InternodeEncryption {
    pub fn new(mode: EncryptionMode, has_certificate: bool, has_transition: bool) -> Self {
        Self { mode, listens_for_tls: mode != EncryptionMode::None || (has_certificate && has_transition) }
    }

    pub fn talks_with(self, other: Self, distance: Distance) -> bool {
        self.reaches(other, distance) && other.reaches(self, distance)
    }

    fn reaches(self, server: Self, distance: Distance) -> bool {
        // In every mode but `none`, gossip is encrypted at any distance.
        let uses_tls = self.mode != EncryptionMode::None;
        let uses_plain_text = self.mode != EncryptionMode::Transitional && !self.mode.requires_tls(distance);
        (!uses_tls || server.listens_for_tls) && !(uses_plain_text && server.mode.requires_tls(distance))
    }
}
