//! The keys, tokens and kubeconfigs of one control plane.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

/// The API server makes this certificate for itself. The file also holds the authority's.
pub const CERTIFICATE: &str = "apiserver.crt";
pub const PRIVATE_KEY: &str = "apiserver.key";

fn random_bytes() -> [u8; 32] {
    let mut bytes = [0; 32];
    File::open("/dev/urandom").and_then(|mut file| file.read_exact(&mut bytes)).unwrap();
    bytes
}

pub fn new_token() -> String {
    BASE64_STANDARD.encode(random_bytes())
}

/// A P-256 key to sign service account tokens: a random number in a fixed frame (RFC 5915).
pub fn new_signing_key() -> String {
    const VERSION: &[u8] = b"\x30\x31\x02\x01\x01\x04\x20";
    const CURVE: &[u8] = b"\xa0\x0a\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07";
    let key = BASE64_STANDARD.encode([VERSION, &random_bytes(), CURVE].concat());
    let label = "EC PRIVATE KEY";
    format!("-----BEGIN {label}-----\n{key}\n-----END {label}-----\n")
}

/// The certificates in a PEM file, as DER.
pub fn certificates(file: &Path) -> Vec<Vec<u8>> {
    let pem = fs::read_to_string(file).unwrap();
    let bodies = pem.split("-----").skip(2).step_by(4);
    bodies.map(|body| BASE64_STANDARD.decode(body.replace('\n', "")).unwrap()).collect()
}

pub fn kubeconfig(folder: &Path, port: u16, token: &str, namespace: &str) -> String {
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "testbed",
        "clusters": [{"name": "testbed", "cluster": {
            "server": format!("https://127.0.0.1:{port}"),
            "certificate-authority": folder.join(CERTIFICATE),
        }}],
        "users": [{"name": "tester", "user": {"token": token}}],
        "contexts": [{"name": "testbed", "context": {
            "cluster": "testbed", "user": "tester", "namespace": namespace,
        }}],
    });
    serde_yaml::to_string(&config).unwrap()
}
