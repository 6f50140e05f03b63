//! Plays the kubelet for the pods of Jobs that run one image: a program here stands in for its entry point.
//!
//! The program gets the container's arguments, the files of its ConfigMap, and a token of the pod's ServiceAccount.
//! It has no HOME and no PATH. The Job controller is the real one, so retries and failure policies are too.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::api::{self, Result};
use crate::json::{Json, timestamp};
use crate::{Api, Namespace};

/// It plays until it is dropped. The pods of other Jobs succeed at once, as they do without it.
pub struct JobPlayer(Arc<Mutex<Stage>>);

struct Stage {
    api: Api,
    namespace: String,
    image: String,
    program: PathBuf,
    /// Any user's, for the address of the API server.
    kubeconfig: PathBuf,
    running_by_uid: HashMap<String, Container>,
    /// The Job and the output file of each container so far.
    logs: Vec<(String, PathBuf)>,
}

struct Container {
    pod: Value,
    process: Child,
    is_stopping: bool,
}

impl JobPlayer {
    pub fn start(ns: &Namespace, image: &str, program: impl AsRef<Path>) -> Self {
        ns.kubelet.hold_jobs(true);
        let stage = Arc::new(Mutex::new(Stage {
            api: ns.plane.api().clone(),
            namespace: ns.name.clone(),
            image: image.into(),
            program: program.as_ref().into(),
            kubeconfig: ns.admin.kubeconfig.clone(),
            running_by_uid: HashMap::new(),
            logs: Vec::new(),
        }));
        let weak = Arc::downgrade(&stage);
        thread::spawn(move || {
            while let Some(stage) = Weak::upgrade(&weak) {
                // What fails is tried again in the next round.
                let _ = stage.lock().unwrap().tend();
                drop(stage);
                thread::sleep(Duration::from_millis(100));
            }
        });
        Self(stage)
    }

    /// The output of each of a Job's pods so far, and of earlier Jobs of that name.
    pub fn logs(&self, job: &str) -> Vec<String> {
        let stage = self.0.lock().unwrap();
        stage.logs.iter().filter(|(name, _)| name == job).map(|(_, log)| fs::read_to_string(log).unwrap()).collect()
    }

    /// Kills what runs, as the kernel does for lack of memory.
    pub fn kill(&self) {
        self.0.lock().unwrap().running_by_uid.values_mut().for_each(|running| running.process.kill().unwrap());
    }
}

/// A failing test tells what its Jobs said.
impl Drop for JobPlayer {
    fn drop(&mut self) {
        let Ok(stage) = self.0.lock() else { return };
        for (job, log) in stage.logs.iter().filter(|_| thread::panicking()) {
            eprintln!("--- {job}\n{}", fs::read_to_string(log).unwrap_or_default());
        }
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Stage {
    fn tend(&mut self) -> Result<()> {
        let listed = self.api.list("Pod", &self.namespace)?;
        let is_live =
            |pod: &&Value| pod.owner()["kind"] == "Job" && pod["status"]["phase"] == "Running" && !pod.is_terminating();
        let live: Vec<_> = listed["items"].items().iter().filter(is_live).collect();
        for pod in &live {
            if pod["spec"]["containers"][0]["image"] != self.image {
                self.end(pod, 0)?;
            } else if !self.running_by_uid.contains_key(pod.uid()) {
                let container = self.run(pod)?;
                self.running_by_uid.insert(pod.uid().into(), container);
            }
        }
        let mut ended = Vec::new();
        for (uid, container) in &mut self.running_by_uid {
            if let Some(status) = container.process.try_wait().unwrap() {
                ended.push((container.pod.clone(), status.code().unwrap_or(137)));
            } else if !container.is_stopping && live.iter().all(|pod| pod.uid() != uid) {
                container.is_stopping = true;
                Command::new("sh").args(["-c", &format!("kill -TERM {}", container.process.id())]).status().unwrap();
            }
        }
        for (pod, code) in ended {
            self.end(&pod, code)?;
            self.running_by_uid.remove(pod.uid());
        }
        Ok(())
    }

    fn run(&mut self, pod: &Value) -> Result<Container> {
        let (spec, container) = (&pod["spec"], &pod["spec"]["containers"][0]);
        let folder = self.kubeconfig.with_file_name(pod.uid());
        let working_folder = folder.join("work");
        fs::create_dir_all(&working_folder).unwrap();

        let is_working_folder = |mount: &&Value| mount["mountPath"] == container["workingDir"];
        if let Some(mount) = container["volumeMounts"].items().iter().find(is_working_folder) {
            let volume = spec["volumes"].items().iter().find(|volume| volume["name"] == mount["name"]).unwrap();
            let config_map = self.api.get("ConfigMap", &self.namespace, volume["configMap"]["name"].text())?;
            for (name, text) in config_map["data"].as_object().unwrap() {
                fs::write(working_folder.join(name), text.text()).unwrap();
            }
        }

        let path = api::path("ServiceAccount", &self.namespace, spec["serviceAccountName"].text()) + "/token";
        let granted = self.api.request("POST", &path, Some(&json!({"spec": {}})))?;
        let mut kubeconfig: Value = serde_yaml::from_str(&fs::read_to_string(&self.kubeconfig).unwrap()).unwrap();
        kubeconfig["users"][0]["user"]["token"] = granted["status"]["token"].clone();
        fs::write(folder.join("kubeconfig"), kubeconfig.to_string()).unwrap();

        let log = File::create(folder.join("log")).unwrap();
        self.logs.push((pod.owner()["name"].text().into(), folder.join("log")));
        let mut command = Command::new(&self.program);
        command.args(container["args"].items().iter().map(Json::text)).current_dir(working_folder);
        command.env_clear().env("KUBECONFIG", folder.join("kubeconfig"));
        let process = command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Ok(Container { pod: pod.clone(), process, is_stopping: false })
    }

    fn end(&self, pod: &Value, code: i32) -> Result<()> {
        let mut pod = match self.api.get("Pod", &self.namespace, pod.name()) {
            Err(error) if error.code == 404 => return Ok(()),
            pod => pod?,
        };
        let status = &mut pod["status"];
        status["phase"] = if code == 0 { "Succeeded" } else { "Failed" }.into();
        // Of the conditions only that of an eviction stays, which a failure policy may ask for.
        let conditions = status["conditions"].items().iter();
        status["conditions"] =
            conditions.filter(|condition| condition["type"] == "DisruptionTarget").cloned().collect();
        let container = &mut status["containerStatuses"][0];
        container["ready"] = false.into();
        container["state"] = json!({"terminated": {"exitCode": code, "finishedAt": timestamp(SystemTime::now())}});
        let path = api::path("Pod", &self.namespace, pod.name()) + "/status";
        self.api.request("PUT", &path, Some(&pod)).map(drop)
    }
}
