//! Child processes and scratch folders that end with the test process, however it ends.
//!
//! Neither a `static` nor a killed process runs destructors, but the kernel always closes its
//! pipes. So each is guarded by a shell that acts when its standard input closes.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};

const RUN_UNTIL_INPUT_CLOSES: &str = r#"
exec 3<&0
"$@" </dev/null 3<&- & program=$!
{ read -r _ <&3; kill -9 "$program"; } & guard=$!
wait "$program"
kill "$guard" 2>/dev/null
"#;

/// Tries again, since a dying program may still write to the folder.
const REMOVE_WHEN_INPUT_CLOSES: &str = r#"
read -r _
rm -rf "$1" || { sleep 1; rm -rf "$1"; }
"#;

struct Guard(Child);

impl Guard {
    fn spawn(script: &str, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut shell = Command::new("/bin/sh");
        // In a process group of its own, it outlives a Ctrl-C and can clean up after it.
        shell.args(["-c", script, "testbed"]).stdin(Stdio::piped()).process_group(0);
        Self(configure(&mut shell).spawn().expect("/bin/sh"))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // `wait` closes the input first.
        let _ = self.0.wait();
    }
}

pub struct Scratch {
    pub path: PathBuf,
    _guard: Guard,
}

impl Scratch {
    pub fn new() -> Self {
        let path = tempfile::tempdir_in(std::env::temp_dir()).expect("a temporary folder").keep();
        let _guard = Guard::spawn(REMOVE_WHEN_INPUT_CLOSES, |shell| {
            shell.arg(&path).stdout(Stdio::null()).stderr(Stdio::null())
        });
        Self { path, _guard }
    }
}

/// How to run a server. It works in `folder`, logs there, and inherits no environment.
#[derive(Clone)]
pub struct Program {
    path: PathBuf,
    args: Vec<String>,
    folder: PathBuf,
    log: PathBuf,
}

impl Program {
    /// `args` is split at white space, so name files relative to `folder`.
    pub fn new(name: &str, path: &Path, args: &str, folder: &Path) -> Self {
        Self {
            path: path.to_owned(),
            args: args.split_whitespace().map(String::from).collect(),
            folder: folder.to_owned(),
            log: folder.join(format!("{name}.log")),
        }
    }

    pub fn start(&self) -> Process {
        let log = File::options().create(true).append(true).open(&self.log).unwrap();
        let guard = Guard::spawn(RUN_UNTIL_INPUT_CLOSES, |shell| {
            shell.arg(&self.path).args(&self.args).current_dir(&self.folder);
            // Collecting garbage less often saves these Go programs much of their start-up time.
            shell.env_clear().env("HOME", &self.folder).env("GOGC", "300");
            shell.stdout(log.try_clone().unwrap()).stderr(log)
        });
        Process { guard, log: self.log.clone() }
    }
}

/// A running server, killed when dropped.
pub struct Process {
    guard: Guard,
    log: PathBuf,
}

impl Process {
    pub fn has_exited(&mut self) -> bool {
        !matches!(self.guard.0.try_wait(), Ok(None))
    }

    pub fn assert_running(&mut self) {
        assert!(!self.has_exited(), "a server exited. {}", self.last_words());
    }

    pub fn last_words(&self) -> String {
        let log = fs::read_to_string(&self.log).unwrap_or_default();
        let lines: Vec<_> = log.lines().collect();
        let tail = lines[lines.len().saturating_sub(20)..].join("\n");
        format!("The end of {}:\n{tail}", self.log.display())
    }
}

/// A port below the ephemeral range, so that no client takes it while its server restarts.
pub fn free_port() -> u16 {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| fastrand::u16(10_000..30_000).into());
    loop {
        let port = NEXT.fetch_add(1, Ordering::Relaxed);
        if TcpListener::bind(("127.0.0.1", port)).is_ok() {
            return port;
        }
    }
}
