//! Stops a controller for a while. All schedules in flight share the control plane, and so its outages.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use testbed::{ControlPlane, Json};

use crate::schedule::Controller;
use crate::timeline::{self, Entry, Fact};

pub struct Outages {
    plane: Arc<ControlPlane>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    log: Vec<Entry>,
    /// The threads that will start each controller again.
    restarts: Vec<(Controller, JoinHandle<()>)>,
}

impl Outages {
    pub fn new(plane: &Arc<ControlPlane>) -> Self {
        Self { plane: plane.clone(), state: Mutex::default() }
    }

    /// An outage that is under way is shared and not prolonged, or the controller might never run.
    pub fn begin(&self, controller: Controller, length: Duration) {
        let mut state = self.state.lock().unwrap();
        state.restarts.retain(|(_, restart)| !restart.is_finished());
        if state.restarts.iter().any(|(stopped, _)| *stopped == controller) {
            return;
        }
        match controller {
            Controller::StatefulSet => self.plane.stop_controllers(),
            Controller::Operator => self.plane.stop_operator(),
        }
        state.log.push(stamp(&self.plane, Fact::Outage { of: controller, length }));
        let plane = self.plane.clone();
        let restart = thread::spawn(move || {
            thread::sleep(length);
            match controller {
                Controller::StatefulSet => plane.start_controllers(),
                Controller::Operator => plane.start_operator(),
            }
        });
        state.restarts.push((controller, restart));
    }

    /// The outages that were not over by then.
    pub fn since(&self, time: Duration) -> Vec<Entry> {
        let mut log = self.state.lock().unwrap().log.clone();
        log.retain(|entry| matches!(entry.fact, Fact::Outage { length, .. } if entry.at + length > time));
        log
    }

    pub fn wait_out(&self) {
        for (_, restart) in self.state.lock().unwrap().restarts.drain(..) {
            restart.join().expect("the controller starts");
        }
    }
}

/// Gives a fact its place among the API server's writes: a list carries etcd's newest revision.
pub fn stamp(plane: &ControlPlane, fact: Fact) -> Entry {
    let revision = plane.api().list("Secret", "kube-node-lease").unwrap().revision();
    Entry { revision, at: timeline::now(), fact }
}
