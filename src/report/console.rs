//! What a run says: a spinner on a terminal, timestamped lines elsewhere, or one JSON event a line.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;

use super::events::{self, Worded};
use super::table::{self, Detail, ReportExtent};
use super::{rollout, text};
use crate::k8s::meta::Id;
use crate::model::member::MemberLabel;
use crate::model::target;
use crate::run::events::{Event, Reporter, TakenStep, Wait};
use crate::run::journal::Direction;
use crate::run::pause::Pause;
use crate::util::terminal::print;
use crate::util::{clock, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum RunFormat {
    Table,
    Json,
}

pub struct Console {
    format: RunFormat,
    spinner: Option<ProgressBar>,
    /// The last reason for waiting that was shown.
    waiting: String,
    /// The racks and their nodes, for below the spinner.
    picture: Vec<String>,
    /// Node steps taken and planned.
    progress: (usize, usize),
    /// The Helm command that a resume takes.
    helm_command: Option<String>,
    member: Option<MemberLabel>,
}

impl Console {
    pub fn new(format: RunFormat) -> Self {
        Self {
            format,
            spinner: None,
            waiting: String::new(),
            picture: Vec::new(),
            progress: (0, 0),
            helm_command: None,
            member: None,
        }
    }

    pub fn resumes_with_helm(&self) -> bool {
        self.helm_command.is_some()
    }

    pub fn resume_with(&mut self, helm_command: Option<String>) {
        self.helm_command = helm_command;
    }

    fn show_progress(&mut self, id: &Id, event: &Event) {
        match event {
            Event::Nodes(picture) => {
                self.picture = rollout::picture(picture);
                if self.spinner.is_some() {
                    self.spin(&self.waiting.clone());
                }
            }
            Event::NodeDone(lap) if self.format == RunFormat::Table => {
                self.make_way();
                let _ = print(|out| write_line(out, &target::name(id, self.member.as_ref()), &rollout::lap(lap)));
            }
            _ => {}
        }
    }

    fn spin(&mut self, message: &str) {
        let spinner = self.spinner.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} [{bar:12}] {pos}/{len} {elapsed} {msg}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let spinner = ProgressBar::with_draw_target(None, ProgressDrawTarget::stdout())
                .with_style(style.progress_chars("=> "));
            spinner.enable_steady_tick(Duration::from_millis(120));
            spinner
        });
        let (taken, planned) = self.progress;
        spinner.set_length(planned.max(taken) as u64);
        spinner.set_position(taken as u64);
        spinner.set_message([vec![words::inert(message)], self.picture.clone()].concat().join("\n"));
    }
}

impl Reporter for Console {
    fn report(&mut self, id: &Id, event: &Event) {
        let Some(mut worded) = events::word(id, self.member.as_ref(), event) else {
            return self.show_progress(id, event);
        };
        if let (Worded::Paused { resume, .. }, Some(helm)) = (&mut worded, &self.helm_command) {
            *resume += &format!(" -- {helm}");
        }
        if let Worded::Waiting { message } = &worded {
            if *message == self.waiting {
                return;
            }
            self.waiting = message.clone();
            if self.format == RunFormat::Table && io::stdout().is_terminal() {
                return self.spin(message);
            }
        } else {
            self.make_way();
        }
        // A log that cannot be written is no reason to leave a cluster half changed.
        let _ = print(|out| match self.format {
            RunFormat::Json => write_json(out, id, self.member.as_ref(), &worded),
            RunFormat::Table => write_text(out, &target::name(id, self.member.as_ref()), &worded),
        });
    }

    fn set_member(&mut self, member: Option<MemberLabel>) {
        self.member = member;
    }

    fn set_progress(&mut self, taken: usize, planned: usize) {
        self.progress = (taken, planned);
    }

    fn make_way(&mut self) {
        self.waiting.clear();
        self.spinner.take().inspect(ProgressBar::finish_and_clear);
    }

    fn describe(&self, pause: &Pause) -> String {
        events::pause_in_words(pause)
    }

    fn describe_wait(&self, wait: &Wait) -> String {
        events::wait_in_words(wait)
    }
}

fn write_json(out: &mut dyn io::Write, id: &Id, member: Option<&MemberLabel>, event: &Worded) -> io::Result<()> {
    let mut line = json!(event);
    line["time"] = clock::now().into();
    line["cluster"] = id.to_string().into();
    if let Some(member) = member {
        line["datacenter"] = json!(member.datacenter);
        line["context"] = json!(member.context);
    }
    writeln!(out, "{line}")
}

fn write_text(out: &mut dyn io::Write, cluster: &str, event: &Worded) -> io::Result<()> {
    let lines = match event {
        Worded::Plan { context, server, plan } => {
            table::write(out, std::slice::from_ref(plan), Detail { extent: ReportExtent::SafeRoute, has_diff: false })?;
            return writeln!(out, "\nContext: {}\nCluster: {}\n", words::inert(context), words::inert(server));
        }
        Worded::Note { message } => return writeln!(out, "{}\n", text::wrap(message, "Note: ", "      ").join("\n")),
        Worded::Step(TakenStep { action, pod, rack, detail }) => {
            let parts = [
                Some(action.to_string()),
                pod.clone().or(rack.as_ref().map(|rack| format!("rack {rack}"))),
                detail.as_ref().map(|detail| format!("({detail})")),
            ];
            vec![parts.into_iter().flatten().collect::<Vec<_>>().join(" ")]
        }
        Worded::Waiting { message } => vec![format!("waiting: {message}")],
        Worded::Paused { message, details, resume, abort, direction, .. } => [
            vec![format!("paused: {message}")],
            details.clone(),
            match direction {
                Direction::Forward => vec![format!("to go on:   {resume}"), format!("to go back: {abort}")],
                Direction::Back => vec![format!("to finish the abort: {abort}")],
            },
        ]
        .concat(),
        Worded::Refused { message } => vec![format!("refused: {message}")],
        Worded::Done { message } => vec![format!("done: {message}")],
        Worded::Release { message, command } => vec![message.clone(), format!("to make them agree: {command}")],
    };
    lines.iter().try_for_each(|line| write_line(out, cluster, line))
}

fn write_line(out: &mut dyn io::Write, cluster: &str, line: &str) -> io::Result<()> {
    writeln!(out, "{} {}", clock::now(), words::inert(&format!("{cluster}: {line}")))
}
