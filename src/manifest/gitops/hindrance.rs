//! Why something cannot be rendered. None quotes a value of a ConfigMap or Secret.

use std::io;

use crate::manifest::{Cause, ManifestError};

#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Hindrance {
    #[error("it takes values from the Secret {0}")]
    SecretValues(String),
    #[error("its variable {variable} may come from the Secret {secret}")]
    SecretVariable { variable: String, secret: String },
    #[error("it has variables, and the Flux Kustomization that sets them is not in the input")]
    UnsetVariables,
    #[error("the {kind} {name} is not in the input or the repository")]
    NoObject { kind: String, name: String },
    #[error("there are several of the {kind} {name}, and they differ")]
    SeveralObjects { kind: String, name: String },
    #[error("the ConfigMap {name} has no key {key}")]
    NoKey { name: String, key: String },
    #[error("the values in {0} are not valid YAML")]
    BadValues(String),
    #[error("{0} is not in this repository")]
    NoFile(String),
    #[error("{0} leads out of the repository")]
    Outside(String),
    #[error("{0} is not rendered")]
    NotRendered(&'static str),
    #[error("`{}` is no usable {what}", .text.escape_debug())]
    Unusable { what: &'static str, text: String },
    #[error("{0} is set both by targetPath and by later values")]
    SetTwice(String),
    #[error("a patch of {0} may change it, and nothing shows whether that deploys it")]
    StrayPatch(String),
    #[error("it patches a ScyllaCluster that is not at hand")]
    ClusterElsewhere,
    #[error("an ApplicationSet is not rendered, and {0} is not in the input; name that too")]
    BehindASet(String),
    #[error("{why}; name the chart with --chart {name}=PATH")]
    NoChart { why: Box<Self>, name: String },
    #[error(
        "{why}; --chart has {name} {given} and not {wanted}, so give that too, or write --chart {name}@{wanted}=PATH"
    )]
    OtherVersion { why: Box<Self>, name: String, given: String, wanted: String },
    #[error("the revision or repository that its files come from has changed")]
    Repinned,
    #[error("{0} is not installed")]
    NoProgram(String),
    #[error("{0}")]
    Failed(String),
}

impl Hindrance {
    /// Some values are not at hand, and may well be in the repository.
    pub fn may_hide_a_change(&self) -> bool {
        matches!(self, Self::UnsetVariables) || matches!(self, Self::NoObject { kind, .. } if kind == "ConfigMap")
    }

    pub fn unusable(what: &'static str, text: &str) -> Self {
        Self::Unusable { what, text: text.to_owned() }
    }
}

impl From<Cause> for Hindrance {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::CannotRun { program, source } if source.kind() == io::ErrorKind::NotFound => {
                Self::NoProgram(program)
            }
            cause => Self::Failed(cause.to_string()),
        }
    }
}

impl From<ManifestError> for Hindrance {
    fn from(error: ManifestError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<io::Error> for Hindrance {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("a scratch copy failed: {error}"))
    }
}
