//! What the offline and the live tests share: a finished run of the plugin, and views of its JSON.

use std::io::Write;
use std::process::Command;

use serde_json::Value;

pub const PLUGIN: &str = env!("CARGO_BIN_EXE_kubectl-scylla");

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the command starts");
        let text = |bytes| String::from_utf8(bytes).expect("UTF-8 output");
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the output has this text, wherever its lines are wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let output = format!("{} {}", self.stdout, self.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(output.contains(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn plans(&self) -> Vec<Plan> {
        let json: Value = serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {self:?}"));
        json["plans"].as_array().expect("a list of plans").iter().cloned().map(Plan).collect()
    }

    #[track_caller]
    pub fn plan(&self) -> Plan {
        let [plan] = self.plans().try_into().expect("one plan");
        plan
    }
}

#[derive(Clone, Debug)]
pub struct Plan(pub Value);

impl std::ops::Deref for Plan {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().expect("a list")
}

pub fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}

impl Plan {
    /// A route's steps of these kinds, each as `action pod`.
    pub fn steps_of(&self, route: &str, actions: &[&str]) -> Vec<String> {
        let steps = items(&self[route]["steps"]).iter().filter(|step| actions.contains(&text(&step["action"])));
        steps.map(|step| format!("{} {}", text(&step["action"]), text(&step["pod"]))).collect()
    }

    /// The steps that start or stop a node.
    pub fn steps(&self, route: &str) -> Vec<String> {
        self.steps_of(route, &["add", "restart", "decommission"])
    }

    /// The errors and warnings, each as `severity id`.
    pub fn alarms(&self) -> Vec<String> {
        let findings = items(&self["findings"]).iter().filter(|finding| finding["severity"] != "info");
        findings.map(|finding| format!("{} {}", text(&finding["severity"]), text(&finding["id"]))).collect()
    }

    /// The most severe finding with this id.
    #[track_caller]
    pub fn finding(&self, id: &str) -> &Value {
        let found = items(&self["findings"]).iter().find(|finding| finding["id"] == id);
        found.unwrap_or_else(|| panic!("no {id} in {:#}", self["findings"]))
    }

    /// Asserts that a finding's message or remedy has this text.
    #[track_caller]
    pub fn finds(&self, id: &str, words: &str) {
        let finding = self.finding(id);
        assert!(
            text(&finding["message"]).contains(words) || text(&finding["remedy"]).contains(words),
            "no {words:?} in {finding:#}"
        );
    }

    pub fn assumes(&self, words: &str) -> bool {
        items(&self["assumptions"]).iter().any(|assumption| text(assumption).contains(words))
    }
}

/// Says that a test cannot run, past the test runner's capture, which would hide it.
pub fn skip(why: &str) {
    let _ = writeln!(std::io::stderr(), "SKIPPED {}: {why}", std::thread::current().name().unwrap_or_default());
}
