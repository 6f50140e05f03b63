//! The tools that write a ScyllaCluster before and after us.
//!
//! kubectl and Helm are the real programs. Argo CD runs kubectl's own apply code, so the real kubectl makes its writes, with
//! Argo CD's metadata and field manager. Flux's controllers make a forced server-side apply, and so does kubectl for them.

use std::path::PathBuf;

use super::*;

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const INSTANCE: &str = "app.kubernetes.io/instance";

const CHART: &str = "apiVersion: v2\nname: db\nversion: 0.1.0\n";
const TEMPLATE: &str = "\
apiVersion: scylla.scylladb.com/v1
kind: ScyllaCluster
metadata:
  name: c
  labels:
    app.kubernetes.io/instance: {{ .Release.Name }}
    helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
spec: {{- toYaml .Values.spec | nindent 2 }}
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deployer {
    KubectlClientSide,
    KubectlServerSide,
    Helm3,
    Helm4,
    /// As Argo CD 3 is set up: it tracks by an annotation.
    ArgoClientSide,
    /// As Argo CD 2 is set up: it tracks by the instance label.
    ArgoByLabel,
    ArgoServerSide,
    FluxKustomize,
    FluxHelm,
}

impl Deployer {
    /// Whether its program is there. Its absence is said aloud.
    pub fn is_installed(self) -> bool {
        let missing = self.helm_program().filter(|program| !program.is_file());
        if let Some(program) = &missing {
            skip(&format!("there is no {}; scripts/test installs it in .control-plane", program.display()));
        }
        missing.is_none()
    }

    /// What the user has of a cluster, and gives to the plugin.
    pub fn render(self, ns: &Namespace, cluster: &Value) -> Value {
        match self {
            Self::Helm3 | Self::Helm4 => serde_yaml::from_str(&self.helm(ns, "template", cluster).stdout).unwrap(),
            Self::ArgoServerSide => edited(cluster, |manifest| {
                manifest["metadata"]["annotations"]["argocd.argoproj.io/sync-options"] = "ServerSideApply=true".into();
            }),
            // Charts set this label to the release's name, and Argo CD then sets it to the Application's.
            Self::ArgoByLabel => edited(cluster, |manifest| manifest["metadata"]["labels"][INSTANCE] = "db".into()),
            _ => cluster.clone(),
        }
    }

    /// The manifest with all that this tool adds to it.
    pub fn render_whole(self, ns: &Namespace, cluster: &Value) -> Value {
        let mut manifest = self.render(ns, cluster);
        let metadata = &mut manifest["metadata"];
        metadata["namespace"] = ns.name.clone().into();
        match self {
            Self::KubectlClientSide | Self::KubectlServerSide | Self::Helm3 | Self::Helm4 => {}
            Self::ArgoClientSide | Self::ArgoServerSide => {
                let id = format!("prod:scylla.scylladb.com/ScyllaCluster:{}/c", ns.name);
                metadata["annotations"]["argocd.argoproj.io/tracking-id"] = id.into();
            }
            Self::ArgoByLabel => metadata["labels"][INSTANCE] = "prod".into(),
            Self::FluxKustomize | Self::FluxHelm => {
                let controller = if self == Self::FluxHelm { "helm" } else { "kustomize" };
                metadata["labels"][format!("{controller}.toolkit.fluxcd.io/name")] = "prod".into();
                metadata["labels"][format!("{controller}.toolkit.fluxcd.io/namespace")] = "flux-system".into();
            }
        }
        if matches!(self, Self::Helm3 | Self::Helm4 | Self::FluxHelm) {
            metadata["labels"]["app.kubernetes.io/managed-by"] = "Helm".into();
            metadata["annotations"]["meta.helm.sh/release-name"] = "db".into();
            metadata["annotations"]["meta.helm.sh/release-namespace"] = ns.name.clone().into();
        }
        manifest
    }

    /// Has the tool write this cluster, and fails on a conflict.
    #[track_caller]
    pub fn sync(self, ns: &Namespace, cluster: &Value) {
        let flags = match self {
            Self::Helm3 | Self::Helm4 => return drop(self.helm(ns, "upgrade --install", cluster)),
            Self::KubectlClientSide => "",
            Self::KubectlServerSide => "--server-side",
            Self::ArgoClientSide | Self::ArgoByLabel => "--field-manager=argocd-controller",
            Self::ArgoServerSide => "--server-side --force-conflicts --field-manager=argocd-controller",
            Self::FluxKustomize => "--server-side --force-conflicts --field-manager=kustomize-controller",
            Self::FluxHelm => "--server-side --force-conflicts --field-manager=helm-controller",
        };
        if self == Self::FluxKustomize
            && let Some(stored) = ns.find("ScyllaCluster", "c")
        {
            // It first removes kubectl's annotation, and takes over from each manager whose name begins with "kubectl".
            assert!(!stored["metadata"].to_string().contains("kubectl"), "{:#}", stored["metadata"]);
        }
        support::kubectl(&ns.admin, &format!("apply {flags}"), &self.render_whole(ns, cluster));
    }

    pub fn helm_program(self) -> Option<PathBuf> {
        let name = match self {
            Self::Helm3 => "helm3",
            Self::Helm4 => "helm4",
            _ => return None,
        };
        Some(PathBuf::from(std::env::var_os("KUBEBUILDER_ASSETS").unwrap_or_default()).join(name))
    }

    #[track_caller]
    fn helm(self, ns: &Namespace, command: &str, cluster: &Value) -> Run {
        let values = ns.admin.write_file("values.yaml", &json!({"spec": cluster["spec"]}));
        let chart = values.with_file_name("chart");
        std::fs::create_dir_all(chart.join("templates")).unwrap();
        std::fs::write(chart.join("Chart.yaml"), CHART).unwrap();
        std::fs::write(chart.join("templates/cluster.yaml"), TEMPLATE).unwrap();
        let mut helm = ns.admin.command(self.helm_program().unwrap());
        Run::of(helm.args(command.split(' ')).args(["db", "./chart", "--values", "values.yaml"])).exits(0)
    }
}
