//! A person's control: flags, signals, and the prompts on a real terminal.

use std::io::{Read, Write};
use std::time::Duration;

use super::*;

#[test]
fn nothing_is_written_without_safe_without_a_terminal_or_in_a_dry_run() {
    let bench = Bench::new(&[("a", 3)]);
    let desired = bench.with(more_memory);
    support::run_with(&bench.user, "apply --yes", &desired).exits(1).says("pass --safe");
    support::run_with(&bench.user, "apply --safe", &desired).exits(1).says("pass --yes");
    support::run_with(&bench.user, "apply --safe --no-probe --dry-run", &desired)
        .exits(0)
        .says("restart c-dc-a-2")
        .says("Context:");
    bench.apply(&bench.cluster, "").exits(0).says("nothing to do");
    assert!(!bench.user.requests().iter().any(|request| request.is_write()));
}

#[test]
fn a_canary_pauses_with_every_rack_held_and_another_user_resumes() {
    let bench = Bench::new(TWO_RACKS);
    bench.apply(&bench.with(more_memory), "--max-steps 1").exits(4).says("the next step is: restart c-dc-a-0");
    bench.assert_held();
    assert_eq!(bench.stops(), ["c-dc-a-1"]);
    let journal = bench.ns.get("ConfigMap", "c-kubectl-scylla");
    assert_eq!(journal["metadata"]["labels"], json!({"app.kubernetes.io/managed-by": "kubectl-scylla"}));

    support::run(&bench.ns.user(&documented_roles("apply.yaml")), &format!("{APPLY} --resume c")).exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-0", "c-dc-b-0"]);
}

#[test]
fn a_soak_passes_between_a_pod_turning_ready_and_the_next_stop() {
    let bench = Bench::new(&[("a", 3)]);
    bench.apply(&bench.with(more_memory), "--soak 2s --max-steps 2").exits(4);
    let history = bench.ns.history();
    let when =
        |what, pod: &str| history.events.iter().find(|event| event.what == what && event.pod == pod).unwrap().seen_at;
    assert!(when(What::Stop, "c-dc-a-1") - when(What::Ready, "c-dc-a-2") > Duration::from_millis(1500));
}

/// The plugin on a pseudo-terminal.
pub(super) struct Terminal {
    child: Box<dyn portable_pty::Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<Mutex<String>>,
    _master: Box<dyn portable_pty::MasterPty + Send>,
}

impl Terminal {
    fn start(user: &User, arguments: &str) -> Self {
        Self::of(&support::plugin(user, &format!("apply --safe --no-probe {arguments}")))
    }

    pub(super) fn of(plain: &std::process::Command) -> Self {
        let mut command = portable_pty::CommandBuilder::new(plain.get_program());
        command.env_clear();
        command.args(plain.get_args());
        command.cwd(plain.get_current_dir().unwrap());
        command.env("TERM", "xterm");
        plain
            .get_envs()
            .filter_map(|(key, value)| Some((key, value?)))
            .for_each(|(key, value)| command.env(key, value));
        let pty = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
        let (mut reader, screen) = (pty.master.try_clone_reader().unwrap(), Arc::new(Mutex::new(String::new())));
        let sink = screen.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                sink.lock().unwrap().push_str(&String::from_utf8_lossy(&bytes[..count]));
            }
        });
        Self {
            child: pty.slave.spawn_command(command).unwrap(),
            keyboard: pty.master.take_writer().unwrap(),
            screen,
            _master: pty.master,
        }
    }

    #[track_caller]
    pub(super) fn sees(&mut self, words: &str) -> &mut Self {
        wait_until(&format!("the terminal to show {words:?}"), || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            std::thread::sleep(Duration::from_millis(300));
            let mut screen = self.screen.lock().unwrap();
            let found = screen.find(words);
            assert!(found.is_some() || !has_ended, "it ended without showing {words:?}:\n{screen}");
            found.map(|start| screen.drain(..start + words.len())).is_some()
        });
        self
    }

    pub(super) fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(super) fn exit_status(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
        }
    }
}

/// Answers to a step.
const GO_ON: &str = "y\r";
const WITHOUT_ASKING: &str = "all\r";
const PAUSE: &str = "pause\r";
const ABORT: &str = "abort\r";

#[test]
fn stray_keys_stop_no_node() {
    let bench = Bench::new(THREE_RACKS);
    bench.ns.kubelet.fail_pod("c-dc-a-0", testbed::Failure::NotReady);
    bench.user.write_file("desired.yaml", &bench.with(more_memory));
    let mut terminal = Terminal::start(&bench.user, "-f desired.yaml");
    terminal.sees("[y/N]").types("y\r").sees("Next: restart c-dc-a-0").types(GO_ON).sees("is not Ready");
    terminal.types("\r\r\ry\rall\rpause\ry");
    bench.ns.kubelet.heal();
    terminal.sees("Next: restart c-dc-b-0").types("\r").sees("Next: restart c-dc-b-0").types("go\r");
    assert_eq!(terminal.sees("Next: restart c-dc-b-0").types(PAUSE).exit_status(), 4);
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
}

#[test]
fn a_signal_between_two_clusters_keeps_the_second_from_beginning() {
    let bench = Bench::new(&[("a", 3)]);
    let second = edited(&bench.cluster, |cluster| cluster["metadata"]["name"] = "d".into());
    bench.ns.roll_out(&second);
    let both = [&bench.cluster, &second]
        .map(|cluster| edited(cluster, |cluster| cluster["spec"]["repairs"] = json!([{"name": "r"}])));
    bench.user.write_file("desired.yaml", &json!({"apiVersion": "v1", "kind": "List", "items": both}));
    let mut terminal = Terminal::start(&bench.user, "-f desired.yaml");
    terminal.sees("[y/N]").types("y\r").sees("the change is made").sees("[y/N]");
    let kill = format!("kill -TERM {}", terminal.child.process_id().unwrap());
    Run::of(std::process::Command::new("sh").args(["-c", &kill])).exits(0);
    assert_eq!(terminal.sees("/d is left as it is").exit_status(), 1);
    assert!(bench.ns.get("ScyllaCluster", "d")["spec"]["repairs"].is_null());
}

#[test]
fn nothing_restarts_before_its_confirmation() {
    let bench = Bench::new(THREE_RACKS);
    bench.user.write_file("desired.yaml", &bench.with(more_memory));
    let mut terminal = Terminal::start(&bench.user, "-f desired.yaml");
    terminal.sees("Context:").sees("[y/N]");
    assert!(!bench.user.requests().iter().any(|request| request.is_write()));
    terminal.types("y\r").sees("Next: restart c-dc-a-0 (leaves 2 replicas up, need 2)");
    assert_eq!(bench.stops(), [""; 0]);
    terminal.types(GO_ON).sees("Next: restart c-dc-b-0");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
    assert_eq!(terminal.types(PAUSE).sees("every rack is held").exit_status(), 4);

    let mut terminal = Terminal::start(&bench.user, "--resume c");
    assert_eq!(
        terminal.sees("[y/N]").types("y\r").sees("Next: restart c-dc-b-0").types("\x03").sees("paused").exit_status(),
        4
    );
    bench.assert_held();

    let mut terminal = Terminal::start(&bench.user, "--resume c");
    assert_eq!(
        terminal
            .sees("[y/N]")
            .types("y\r")
            .sees("Next: restart c-dc-b-0")
            .types(WITHOUT_ASKING)
            .sees("the change is made")
            .exit_status(),
        0
    );
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-b-0", "c-dc-c-0"]);
    assert_eq!(bench.ns.history().most_down, 1);
}

#[test]
fn a_decommission_takes_the_clusters_name_and_abort_goes_back() {
    let bench = Bench::new(&[("a", 4)]);
    bench.user.write_file("desired.yaml", &bench.with(more_memory));
    let mut terminal = Terminal::start(&bench.user, "-f desired.yaml");
    terminal.sees("[y/N]").types("y\r").sees("Next: restart").types(ABORT);
    assert_eq!(terminal.sees("[y/N]").types("y\r").sees("taken back").exit_status(), 1);
    bench.assert_settled();

    bench.user.write_file("desired.yaml", &bench.with(|cluster| racks(cluster)[0]["members"] = 3.into()));
    let mut terminal = Terminal::start(&bench.user, "-f desired.yaml");
    assert_eq!(
        terminal.sees("[y/N]").types("y\r").sees("Type the cluster's name").types("yes\r").sees("paused").exit_status(),
        4
    );
    assert_eq!(bench.stops(), [""; 0]);
    let mut terminal = Terminal::start(&bench.user, "--resume c");
    assert_eq!(
        terminal
            .sees("[y/N]")
            .types("y\r")
            .sees("Type the cluster's name")
            .types("c\r")
            .sees("the change is made")
            .exit_status(),
        0
    );
    assert_eq!(bench.ns.history().steps(), ["decommission c-dc-a-3"]);
}

#[test]
fn it_prompts_on_the_terminal_though_the_manifest_comes_through_a_pipe() {
    let bench = Bench::new(THREE_RACKS);
    bench.user.write_file("desired.yaml", &bench.with(more_memory));
    let pipeline = format!("cat desired.yaml | {} apply --safe --no-probe -f -", crate::common::PLUGIN);
    let mut terminal = Terminal::of(bench.user.command("sh").args(["-c", &pipeline]));
    terminal.sees("[y/N]").types(GO_ON).sees("Next: restart").types(PAUSE).sees("to go on");
    assert_eq!((terminal.exit_status(), bench.stops().len()), (4, 0));
}
