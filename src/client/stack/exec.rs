//! Runs a kubeconfig's exec plugin for a token or a client certificate.

use std::io::IsTerminal;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use http::HeaderValue;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::json;

use super::tls::Identity;

/// These name the program alone: its arguments and its output may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum ExecError {
    #[error("its exec plugin names no command")]
    NoCommand,
    #[error("the exec plugin {program} does not start: {cause} {hint}")]
    DoesNotStart { program: String, cause: std::io::Error, hint: String },
    #[error("the exec plugin {program} failed ({status}) {complaint}")]
    Failed { program: String, status: std::process::ExitStatus, complaint: String },
    #[error("the exec plugin {0} printed no ExecCredential with a token, or with a certificate and its key")]
    NoCredential(String),
}

#[derive(Default)]
pub struct Credential {
    /// As the value of the `Authorization` header.
    pub token: Option<HeaderValue>,
    pub identity: Option<Identity>,
    pub expires: Option<SystemTime>,
}

#[derive(Deserialize)]
struct ExecOutput {
    status: ExecStatus,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExecStatus {
    token: Option<String>,
    client_certificate_data: Option<String>,
    client_key_data: Option<String>,
    expiration_timestamp: Option<Time>,
}

pub fn run(plugin: &ExecConfig) -> Result<Credential, ExecError> {
    let program = plugin.command.clone().ok_or(ExecError::NoCommand)?;
    let output = command(&program, plugin).output().map_err(|cause| ExecError::DoesNotStart {
        program: program.clone(),
        cause,
        hint: on_one_line(plugin.install_hint.as_deref().unwrap_or_default()),
    })?;
    if !output.status.success() {
        let complaint = on_one_line(&String::from_utf8_lossy(&output.stderr));
        return Err(ExecError::Failed { program, status: output.status, complaint });
    }
    parse(&output.stdout).ok_or(ExecError::NoCredential(program))
}

fn command(program: &str, plugin: &ExecConfig) -> Command {
    let mut command = Command::new(program);
    command.args(plugin.args.iter().flatten());
    command.envs(plugin.env.iter().flatten().filter_map(|entry| entry.get("name").zip(entry.get("value"))));
    for name in plugin.drop_env.iter().flatten() {
        command.env_remove(name);
    }
    // It may have a link to show where there is no terminal to read from, but a piped manifest is not for it.
    let may_speak = plugin.interactive_mode != Some(ExecInteractiveMode::Never);
    let is_interactive = may_speak && std::io::stdin().is_terminal();
    command.stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() });
    command.stderr(if may_speak { Stdio::inherit() } else { Stdio::piped() });

    let mut spec = json!({"interactive": is_interactive});
    if plugin.provide_cluster_info {
        spec["cluster"] = json!(plugin.cluster);
    }
    let request = json!({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec});
    command.env("KUBERNETES_EXEC_INFO", request.to_string());
    command
}

fn parse(output: &[u8]) -> Option<Credential> {
    let ExecOutput { status } = serde_json::from_slice(output).ok().or_else(|| serde_yaml::from_slice(output).ok())?;
    let given = |text: Option<String>| text.filter(|text| !text.is_empty());
    let identity = given(status.client_certificate_data)
        .zip(given(status.client_key_data))
        .map(|(certificate, key)| Identity::new(certificate.into_bytes(), key.into_bytes()));
    let mut token =
        given(status.token).map(|token| HeaderValue::try_from(format!("Bearer {token}"))).transpose().ok()?;
    if let Some(token) = &mut token {
        token.set_sensitive(true);
    }
    // A plugin in Go that leaves the time unset may print the year 1.
    let expires = status.expiration_timestamp.filter(|time| time.0.as_second() > 0).map(|time| time.0.into());
    (token.is_some() || identity.is_some()).then_some(Credential { token, identity, expires })
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
