//! A chart repository and an OCI registry on loopback, with our chart under the name `scylla`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sha2::{Digest, Sha256};

use super::*;

/// Each has another default for ScyllaDB's version.
pub const VERSIONS: [(&str, &str); 2] = [("1.0.0", "6.2.2"), ("1.1.0", "6.2.3")];

pub struct ChartServer {
    pub address: String,
    pub folder: tempfile::TempDir,
    requests: Arc<AtomicUsize>,
}

impl ChartServer {
    pub fn start(repository: &Repository) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let folder = tempfile::tempdir().unwrap();
        let helm = |arguments: &[&str]| {
            Run::of(repository.program(repository.helm).current_dir(&folder).args(arguments)).exits(0)
        };
        let mut files = BTreeMap::new();
        for (version, tag) in VERSIONS {
            let chart = folder.path().join(version);
            Run::of(repository.command("cp").arg("-R").arg(root().join("testdata/helm/db")).arg(&chart)).exits(0);
            let about = json!({"apiVersion": "v2", "name": "scylla", "version": version}).to_string();
            let defaults = std::fs::read_to_string(chart.join("values.yaml")).unwrap().replace("6.2.2", tag);
            std::fs::write(chart.join("small.yaml"), defaults.replace("members: 3", "members: 1")).unwrap();
            std::fs::write(chart.join("values.yaml"), defaults).unwrap();
            std::fs::write(chart.join("Chart.yaml"), &about).unwrap();
            helm(&["package", version]);
            let archive = std::fs::read(folder.path().join(format!("scylla-{version}.tgz"))).unwrap();
            files.insert(format!("/scylla-{version}.tgz"), archive.clone());
            let mut blob = |kind: &str, bytes: Vec<u8>| {
                let entry = json!({"mediaType": format!("application/vnd.cncf.helm.{kind}"), "digest": digest(&bytes), "size": bytes.len()});
                files.insert(format!("/v2/charts/scylla/blobs/{}", digest(&bytes)), bytes);
                entry
            };
            let (config, layer) = (blob("config.v1+json", about.into()), blob("chart.content.v1.tar+gzip", archive));
            let manifest = json!({"schemaVersion": 2, "config": config, "layers": [layer]}).to_string().into_bytes();
            for name in [version, &digest(&manifest)] {
                files.insert(format!("/v2/charts/scylla/manifests/{name}"), manifest.clone());
            }
        }
        helm(&["repo", "index", "."]);
        files.insert("/index.yaml".into(), std::fs::read(folder.path().join("index.yaml")).unwrap());
        let requests = Arc::new(AtomicUsize::new(0));
        let count = requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                count.fetch_add(1, Ordering::SeqCst);
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let [method, path, _] = head.first().map_or(Vec::new(), |line| line.split(' ').collect())[..] else {
                    continue;
                };
                let (status, body) = files.get(path).map_or(("404 Not Found", &[][..]), |body| ("200 OK", body));
                let kind = if path.contains("/manifests/") { "vnd.oci.image.manifest.v1+json" } else { "octet-stream" };
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Type: application/{kind}\r\nDocker-Content-Digest: {}\r\nContent-Length: {}\r\n\r\n",
                    digest(body),
                    body.len()
                );
                let _ = stream.write_all(if method == "HEAD" { &[] } else { body });
            }
        });
        Self { address, folder, requests }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }

    pub fn helm_repository(&self) -> Value {
        object("source.toolkit.fluxcd.io/v1", "HelmRepository", "charts", json!({"url": self.url()}))
    }
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}
