use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::{names, object};
use crate::manifest::{SourceTree, *};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let dir = TempDir::new().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}

fn git(dir: &Path, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    git.current_dir(dir).args(["-c", "user.name=a", "-c", "user.email=a@example.com"]);
    let output = git.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn commit(dir: &Path) {
    for arguments in ["init", "add .", "commit -m files"] {
        git(dir, arguments);
    }
}

#[test]
fn a_folder_is_read_in_order_without_strays() {
    let dir = folder(&[
        ("b.yml", &object("b")),
        ("a.yaml", &object("a")),
        ("sub/c.json", &object("c")),
        ("values.yaml", "replicas: 3"),
        ("Chart.yaml", "apiVersion: v2"),
        ("patch.yaml", "- op: remove"),
        ("notes.txt", "["),
        ("chart/templates/web.yaml", "# It tracks: upstream\nname: {{ .Values.name }}"),
        (".hidden/d.yaml", &object("d")),
        (".git/e.yaml", &object("e")),
        ("copy/.git", "gitdir: ../.git/worktrees/copy"),
        ("copy/a.yaml", &object("a")),
    ]);
    assert_eq!(names(&load(dir.path(), Depth::Shallow).unwrap()), ["a", "b"]);
    assert_eq!(names(&load(dir.path(), Depth::Recursive).unwrap()), ["d", "a", "b", "c"]);
    let named = load(&dir.path().join("values.yaml"), Depth::Shallow);
    assert!(matches!(named.unwrap_err().cause, Cause::Missing("kind")));
}

#[test]
fn half_a_scylla_cluster_is_no_stray() {
    for text in [
        "kind: ScyllaCluster",
        "spec: {datacenter: {racks: []}}",
        "apiVersion: scylla.scylladb.com/v1",
        "- kind: ScyllaCluster",
        "kind: ScyllaCluster\na: [",
    ] {
        let dir = folder(&[("a.yaml", text)]);
        assert!(load(dir.path(), Depth::Shallow).is_err(), "{text}");
    }
}

#[test]
fn reads_utf_16_and_refuses_other_encodings_and_urls() {
    let dir = folder(&[]);
    let path = dir.path().join("a");
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = "\u{feff}é\r\n".encode_utf16().flat_map(to_bytes).collect();
        fs::write(&path, bytes).unwrap();
        assert_eq!(read_text(&path).unwrap(), "é\r\n");
    }
    fs::write(&path, b"a\ncaf\xe9\n").unwrap();
    assert!(read_text(&path).unwrap_err().to_string().ends_with("a:2: not valid UTF-8 text"));
    let url = read_text(Path::new("https://example.com/a.yaml"));
    assert!(matches!(url.unwrap_err().cause, Cause::Url));
}

#[test]
fn reads_a_revision_and_leaves_the_work_tree_alone() {
    let dir = folder(&[("db/a.yaml", &object("a")), ("db/sub/b.yaml", &object("b")), ("c.yaml", &object("c"))]);
    let root = dir.path();
    commit(root);
    fs::remove_dir_all(root.join("db")).unwrap();
    fs::write(root.join("c.yaml"), object("edited")).unwrap();
    fs::write(root.join("new.yaml"), object("new")).unwrap();
    let before = git(root, "status --porcelain");

    let at = |reference, path, depth| Source::files(&root.join(path), depth).render(SourceTree::Revision(reference));
    for (path, depth, expected) in [
        ("db", Depth::Shallow, &["a"][..]),
        (".", Depth::Recursive, &["c", "a", "b"]),
        ("db/sub/../a.yaml", Depth::Shallow, &["a"]),
        ("new.yaml", Depth::Shallow, &[]),
        ("*.yaml", Depth::Shallow, &[]),
    ] {
        assert_eq!(names(&at("HEAD", path, depth).unwrap()), expected, "{path}");
    }
    let location = at("HEAD", "c.yaml", Depth::Shallow).unwrap()[0].location();
    assert_eq!(location.to_string(), format!("HEAD:{}:1", root.join("c.yaml").display()));
    for reference in ["nope", "--all", ""] {
        let error = at(reference, "new.yaml", Depth::Shallow).unwrap_err();
        assert!(matches!(error.cause, Cause::UnknownReference(_)), "{error}");
    }
    assert!(Source::kustomization(&root.join("absent")).render(SourceTree::Revision("HEAD")).unwrap().is_empty());
    assert_eq!(git(root, "status --porcelain"), before);
}

#[cfg(unix)]
#[test]
fn a_link_in_a_revision_leads_to_that_revision() {
    let dir = folder(&[("shared/a.yaml", &object("a")), ("db/README", "")]);
    std::os::unix::fs::symlink("../shared/a.yaml", dir.path().join("db/a.yaml")).unwrap();
    commit(dir.path());
    fs::write(dir.path().join("shared/a.yaml"), object("edited")).unwrap();
    let documents = Source::files(&dir.path().join("db"), Depth::Shallow).render(SourceTree::Revision("HEAD")).unwrap();
    assert_eq!(names(&documents), ["a"]);
}

#[test]
fn reads_a_must_gather_but_not_its_secrets() {
    let dir = folder(&[
        ("cluster-scoped/nodes/a.yaml", &object("a")),
        ("namespaces/db/pods/b.yaml", &object("b")),
        ("namespaces/db/pods/b/io_properties.yaml", "["),
        ("namespaces/db/pods/b/nodetool-status.log", "UN"),
        ("namespaces/db/scyllaclusters.scylla.scylladb.com/c.yaml", &object("c")),
        ("namespaces/db/secrets/s.yaml", "["),
        ("namespaces/secrets/services/d.yaml", &object("d")),
    ]);
    let gathered = MustGather::read(dir.path()).unwrap();
    assert_eq!(names(&gathered.documents), ["a", "b", "c", "d"]);
    let namespace = "db".into();
    let pod = "b".into();
    let text = "UN".into();
    assert_eq!(gathered.nodetool, [NodetoolLog { namespace, pod, text }]);
    assert!(!MustGather::detect(folder(&[("namespaces/db/apps/a.yaml", "")]).path()));
}
