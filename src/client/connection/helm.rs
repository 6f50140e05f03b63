//! Gives us and Helm one cluster, namespace and user: what is said to either holds for both.

use std::path::PathBuf;

use super::Connection;
use crate::client::api::Api;
use crate::manifest::helm::HelmCommand;

#[derive(Debug, thiserror::Error)]
pub enum HelmMismatch {
    #[error("--{ours} differs from Helm's --{helms} or {variable}; give it to only one of the two")]
    Differs { ours: &'static str, helms: &'static str, variable: &'static str },
    #[error("Helm has no flag like --{0}; choose a context in its place")]
    NoSuchFlag(&'static str),
}

impl Connection {
    pub fn shared_with(&self, mut helm: HelmCommand) -> Result<(Self, HelmCommand), HelmMismatch> {
        let ours_alone = [
            ("cluster", &self.cluster),
            ("user", &self.user),
            ("as-uid", &self.as_uid),
            ("client-certificate", &self.client_certificate),
        ];
        if let Some((flag, _)) = ours_alone.into_iter().find(|(_, value)| value.is_some()) {
            return Err(HelmMismatch::NoSuchFlag(flag));
        }
        let mut shared = self.clone();
        let mut kubeconfig = self.kubeconfig.as_ref().map(|path| path.display().to_string());
        let pairs = [
            (&mut shared.namespace, "namespace", "namespace", Some("HELM_NAMESPACE")),
            (&mut kubeconfig, "kubeconfig", "kubeconfig", None),
            (&mut shared.context, "context", "kube-context", Some("HELM_KUBECONTEXT")),
            (&mut shared.server, "server", "kube-apiserver", Some("HELM_KUBEAPISERVER")),
            (&mut shared.token, "token", "kube-token", Some("HELM_KUBETOKEN")),
            (&mut shared.impersonate, "as", "kube-as-user", Some("HELM_KUBEASUSER")),
            (&mut shared.certificate_authority, "certificate-authority", "kube-ca-file", Some("HELM_KUBECAFILE")),
            (&mut shared.tls_server_name, "tls-server-name", "kube-tls-server-name", Some("HELM_KUBETLS_SERVER_NAME")),
        ];
        for (own, ours, helms, variable) in pairs {
            let from_the_environment = || std::env::var(variable?).ok().filter(|value| !value.is_empty());
            match (&*own, helm.value(helms).map(str::to_owned).or_else(from_the_environment)) {
                (Some(own), Some(other)) if *own != other => {
                    return Err(HelmMismatch::Differs { ours, helms, variable: variable.unwrap_or("its default") });
                }
                (Some(own), None) => helm = helm.with(helms, Some(own)),
                (_, other) => *own = other,
            }
        }
        shared.kubeconfig = kubeconfig.map(PathBuf::from);

        const INSECURE: &str = "kube-insecure-skip-tls-verify";
        if helm.has(INSECURE) {
            shared.insecure_skip_tls_verify = Some(true);
        } else if self.insecure_skip_tls_verify == Some(true) {
            helm = helm.with(INSECURE, None);
        }
        shared.as_group.extend(helm.values_of("kube-as-group").map(str::to_owned));
        for group in &self.as_group {
            helm = helm.with("kube-as-group", Some(group));
        }
        Ok((shared, helm))
    }
}

impl Api {
    /// None where the connection comes from no context, as in a pod.
    pub fn context_name(&self) -> Option<&str> {
        Some(self.context.as_str()).filter(|name| !name.is_empty() && !name.starts_with('('))
    }
}
