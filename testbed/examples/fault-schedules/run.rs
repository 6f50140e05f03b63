//! One process of the plugin, and what it says.

use std::io::{self, BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use testbed::Json;

use crate::timeline::{self, Exit, Step, Word};

pub struct Run {
    pub arguments: String,
    pub lines: Vec<Line>,
    pub exit: Option<Exit>,
    child: Child,
    output: Receiver<Line>,
}

#[derive(Clone)]
pub struct Line {
    pub at: Duration,
    /// A string, if the line is not JSON.
    pub event: Value,
}

impl Run {
    pub fn start(mut plugin: Command, arguments: String) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        plugin.args(arguments.split_whitespace()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let child = plugin.spawn().expect("the plugin starts");
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            for text in BufReader::new(reader).lines().map_while(Result::ok) {
                let event = serde_json::from_str(&text).unwrap_or(Value::String(text));
                let _ = sender.send(Line { at: timeline::now(), event });
            }
        });
        Self { arguments, lines: Vec::new(), exit: None, child, output }
    }

    /// Takes in what it has said since the last call, and notes its exit once all is read.
    pub fn poll(&mut self) -> &[Line] {
        let known = self.lines.len();
        while self.exit.is_none() {
            match self.output.try_recv() {
                Ok(line) => self.lines.push(line),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    let status = self.child.wait().unwrap();
                    self.exit = status.code().map(Exit::Status).or(status.signal().map(Exit::Signal));
                }
            }
        }
        &self.lines[known..]
    }

    /// Until its exit is noted the process is not reaped, so its id can be no other's.
    pub fn signal(&self, name: &str) {
        if self.exit.is_none() {
            let command = format!("kill -{name} {}", self.child.id());
            assert!(Command::new("/bin/sh").args(["-c", &command]).status().unwrap().success());
        }
    }

    pub fn events(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.lines.iter().map(|line| &line.event).filter(move |event| event["event"] == kind)
    }

    /// The restarts, replaces, adds and decommissions that it has announced.
    pub fn node_steps(&self) -> Vec<Step> {
        node_steps(self.events("step"))
    }

    /// How often it has announced that it deletes the ScyllaCluster.
    pub fn recreations(&self) -> usize {
        self.events("step").filter(|step| step["action"] == "recreate").count()
    }

    /// The node steps that its plan lists.
    pub fn plan(&self) -> Vec<Step> {
        node_steps(self.events("plan").flat_map(|event| event["plan"]["safe"]["steps"].items()))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn node_steps<'a>(steps: impl IntoIterator<Item = &'a Value>) -> Vec<Step> {
    let steps = steps.into_iter().map(|step| Step::new(step["action"].text(), step["pod"].text()));
    steps.filter(|step| ["restart", "replace", "add", "decommission"].contains(&step.action.as_str())).collect()
}

pub fn word_of_pause(event: &Value) -> Word {
    // The first release has only the sentence.
    let says_so = event["details"].items().iter().any(|detail| detail == "every rack is held");
    word(event, event["held"].as_bool().unwrap_or(says_so))
}

pub fn word_of_status(cluster: &Value) -> Word {
    word(cluster, cluster["held"] == true && cluster["racks"].items().iter().all(|rack| rack["held"] == true))
}

fn word(report: &Value, held: bool) -> Word {
    let exposed = report["exposed"].items().iter().map(|pod| pod.text().to_owned()).collect();
    Word { held, in_flight: node_steps(report["inFlight"].items()), exposed }
}
