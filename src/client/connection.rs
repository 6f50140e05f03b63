//! kubectl's connection flags, and the client that they describe.

pub mod helm;

use std::path::PathBuf;
use std::time::Duration;

use kube::config::{AuthInfo, Cluster, Config, Kubeconfig};

use super::api::Api;
use super::stack::{proxy, tls};
use super::{ClientError, with_causes};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct Connection {
    /// The namespace, for objects that name none
    #[arg(short, long, global = true)]
    pub namespace: Option<String>,
    /// The kubeconfig file
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig context
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,
    /// Another context with a datacenter of the same database, under the same namespace and name; may be repeated
    #[arg(long, global = true, value_name = "NAME")]
    pub peer_context: Vec<String>,
    /// The kubeconfig cluster
    #[arg(long, global = true, value_name = "NAME", hide_short_help = true)]
    cluster: Option<String>,
    /// The kubeconfig user
    #[arg(long, global = true, value_name = "NAME", hide_short_help = true)]
    user: Option<String>,
    /// The address of the API server
    #[arg(short, long, global = true, value_name = "URL", hide_short_help = true)]
    server: Option<String>,
    /// A bearer token
    #[arg(long, global = true, hide_short_help = true)]
    token: Option<String>,
    /// The user to impersonate
    #[arg(long = "as", global = true, value_name = "USER", hide_short_help = true)]
    impersonate: Option<String>,
    /// A group to impersonate; may be repeated
    #[arg(long, global = true, value_name = "GROUP", requires = "impersonate", hide_short_help = true)]
    as_group: Vec<String>,
    /// The UID to impersonate
    #[arg(long, global = true, value_name = "UID", requires = "impersonate", hide_short_help = true)]
    as_uid: Option<String>,
    /// The certificate of the server's authority
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    certificate_authority: Option<String>,
    /// A client certificate
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    client_certificate: Option<String>,
    /// The key of the client certificate
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    client_key: Option<String>,
    /// Do not check the server's certificate
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_short_help = true)]
    insecure_skip_tls_verify: Option<bool>,
    /// The name to expect in the server's certificate
    #[arg(long, global = true, value_name = "NAME", hide_short_help = true)]
    tls_server_name: Option<String>,
    /// How long to wait for each request; 0 waits for ever [default: 30s]
    #[arg(long, global = true, value_name = "DURATION", value_parser = duration, hide_short_help = true)]
    request_timeout: Option<Duration>,
    /// Accepted as kubectl does; nothing is cached
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    cache_dir: Option<PathBuf>,
    /// Accepted as kubectl does; nothing is compressed
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_short_help = true)]
    disable_compression: Option<bool>,
}

/// `90s`, `5m`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
    let parsed = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text));
    parsed.map(|duration| duration.min(LONGEST)).map_err(|error| error.to_string())
}

fn broken(error: impl std::error::Error) -> ClientError {
    // The parser goes on to quote the lines around the fault, which may hold a token.
    ClientError::Kubeconfig(with_causes(&error).lines().next().unwrap_or_default().trim_end().to_owned())
}

impl Connection {
    /// Makes no request. A kubeconfig that is there but unusable is an error, never a reason to try other credentials.
    pub async fn open(&self) -> Result<Api, ClientError> {
        let is_in_a_pod = std::env::var_os("KUBERNETES_SERVICE_HOST").is_some();
        let names_a_cluster =
            self.server.is_some() || self.context.is_some() || self.cluster.is_some() || self.user.is_some();
        let (mut config, context) = match self.kubeconfig()? {
            Some(kubeconfig) => self.configure(kubeconfig)?,
            None if names_a_cluster => self.configure(Kubeconfig::default())?,
            None if is_in_a_pod => (Config::incluster().map_err(broken)?, "(in-cluster)".to_owned()),
            None => {
                return Err(ClientError::Kubeconfig(
                    "there is none; pass --kubeconfig, or plan from files with --current".into(),
                ));
            }
        };
        self.override_user(&mut config.auth_info);
        // As with kubectl, no credentials go out unencrypted.
        if config.cluster_url.scheme_str() == Some("http") {
            let AuthInfo { impersonate, impersonate_uid, impersonate_groups, .. } = config.auth_info;
            config.auth_info = AuthInfo { impersonate, impersonate_uid, impersonate_groups, ..AuthInfo::default() };
        }
        // The client sends a user and groups to impersonate, but not a UID.
        if let Some(uid) = config.auth_info.impersonate_uid.take() {
            config.headers.push((http::HeaderName::from_static("impersonate-uid"), uid.parse().map_err(broken)?));
        }
        // An audit log names the client by this.
        let agent = http::HeaderValue::from_static(concat!("kubectl-scylla/", env!("CARGO_PKG_VERSION")));
        config.headers.push((http::header::USER_AGENT, agent));
        let server = config.cluster_url.to_string();
        let namespace = self.namespace.clone().unwrap_or(config.default_namespace.clone());
        let timeout =
            Some(self.request_timeout.unwrap_or(Duration::from_secs(30))).filter(|timeout| !timeout.is_zero());
        Ok(Api {
            client: crate::client::stack::build(config).map_err(broken)?,
            timeout,
            fence: None,
            fleet_lists: None,
            context,
            server,
            namespace,
        })
    }

    /// The same kubeconfig at another context. No flag that names a server or a credential is taken there.
    pub(super) fn at(&self, context: &str) -> Self {
        Self {
            namespace: self.namespace.clone(),
            kubeconfig: self.kubeconfig.clone(),
            context: Some(context.to_owned()),
            // Without these, the user would act there with more rights than they have asked for.
            impersonate: self.impersonate.clone(),
            as_group: self.as_group.clone(),
            as_uid: self.as_uid.clone(),
            request_timeout: self.request_timeout,
            ..Self::default()
        }
    }

    fn kubeconfig(&self) -> Result<Option<Kubeconfig>, ClientError> {
        if let Some(path) = &self.kubeconfig {
            return Kubeconfig::read_from(path).map(Some).map_err(broken);
        }
        let Some(list) = std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) else {
            let default = std::env::home_dir()
                .map(|home| home.join(".kube/config"))
                .filter(|path| path.symlink_metadata().is_ok());
            return default.map(Kubeconfig::read_from).transpose().map_err(broken);
        };
        let mut present = std::env::split_paths(&list).filter(|path| path.exists()).peekable();
        if present.peek().is_none() && self.server.is_none() {
            return Err(ClientError::Kubeconfig(format!("no file in KUBECONFIG ({}) exists", list.display())));
        }
        present
            .try_fold(Kubeconfig::default(), |merged, path| merged.merge(Kubeconfig::read_from(path)?))
            .map(Some)
            .map_err(broken)
    }

    /// Reduces the kubeconfig to the one cluster and user that are meant, with the flags laid over them.
    fn configure(&self, all: Kubeconfig) -> Result<(Config, String), ClientError> {
        fn find<T: Clone + Default>(
            what: &str,
            name: Option<&str>,
            mut entries: impl Iterator<Item = (String, Option<T>)>,
        ) -> Result<T, ClientError> {
            let Some(name) = name.filter(|name| !name.is_empty()) else { return Ok(T::default()) };
            let found = entries.find(|(known, _)| known == name).map(|(_, entry)| entry.unwrap_or_default());
            found.ok_or_else(|| ClientError::Kubeconfig(format!("it has no {what} {name:?}")))
        }
        let name = self.context.clone().or(all.current_context);
        let context =
            find("context", name.as_deref(), all.contexts.into_iter().map(|entry| (entry.name, entry.context)))?;
        let cluster_name = self.cluster.as_deref().or(Some(&context.cluster));
        let mut cluster =
            find("cluster", cluster_name, all.clusters.into_iter().map(|entry| (entry.name, entry.cluster)))?;
        let user_name = self.user.as_deref().or(context.user.as_deref());
        let mut user = find("user", user_name, all.auth_infos.into_iter().map(|entry| (entry.name, entry.auth_info)))?;

        self.override_user(&mut user);
        cluster.server = self.server.clone().or(cluster.server);
        cluster.tls_server_name = self.tls_server_name.clone().or(cluster.tls_server_name);
        if self.certificate_authority.is_some() || self.insecure_skip_tls_verify == Some(true) {
            cluster.certificate_authority = self.certificate_authority.clone();
            cluster.certificate_authority_data = None;
            cluster.insecure_skip_tls_verify = None;
        }
        cluster.insecure_skip_tls_verify = self.insecure_skip_tls_verify.or(cluster.insecure_skip_tls_verify);
        let mut config = config_of(&cluster)?;
        if let Some(plugin) = user.exec.as_mut().filter(|plugin| plugin.provide_cluster_info) {
            plugin.cluster = Some((&cluster).try_into().map_err(broken)?);
        }
        config.auth_info = user;
        if let Some(namespace) = context.namespace.filter(|namespace| !namespace.is_empty()) {
            config.default_namespace = namespace;
        }
        Ok((config, name.unwrap_or("(none)".into())))
    }

    fn override_user(&self, user: &mut AuthInfo) {
        if let Some(token) = &self.token {
            user.token = Some(token.clone().into());
            user.token_file = None;
            user.exec = None;
            user.auth_provider = None;
            user.username = None;
            user.password = None;
        }
        if let Some(certificate) = &self.client_certificate {
            user.client_certificate = Some(certificate.clone());
            user.client_certificate_data = None;
        }
        if let Some(key) = &self.client_key {
            user.client_key = Some(key.clone());
            user.client_key_data = None;
        }
        if let Some(name) = &self.impersonate {
            user.impersonate = Some(name.clone());
            user.impersonate_uid = self.as_uid.clone();
            user.impersonate_groups = Some(self.as_group.clone()).filter(|groups| !groups.is_empty());
        }
    }
}

/// How to reach a cluster. kube would work it out too, but chooses the proxy by other rules than kubectl's.
fn config_of(cluster: &Cluster) -> Result<Config, ClientError> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
    let url = |text: String, usual_scheme: &str| {
        let whole = if text.contains("://") { text } else { format!("{usual_scheme}://{text}") };
        whole.parse::<http::Uri>()
    };
    let Some(server) = given(&cluster.server) else {
        return Err(ClientError::Kubeconfig("it names no server; choose a context with --context".into()));
    };
    let server =
        url(server, "https").map_err(|error| ClientError::Kubeconfig(format!("the server is no URL: {error}")))?;
    let mut config = Config::new(server);

    let proxy = given(&cluster.proxy_url)
        .or_else(|| proxy::from_environment(&config.cluster_url, |name| std::env::var(name).ok()));
    if let Some(proxy) = proxy {
        let proxy =
            url(proxy, "http").map_err(|error| ClientError::Kubeconfig(format!("the proxy is no URL: {error}")))?;
        config.proxy_url = Some(proxy);
    }

    let what = "certificate authority";
    let data = cluster.certificate_authority_data.as_deref();
    let file = cluster.certificate_authority.as_deref();
    if let Some(pem) = tls::load(what, data, file).map_err(broken)? {
        config.root_cert =
            Some(tls::certificates(what, &pem).map_err(broken)?.iter().map(|der| der.to_vec()).collect());
    }
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
    config.tls_server_name = given(&cluster.tls_server_name);
    Ok(config)
}
