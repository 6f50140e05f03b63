//! What a run says: a spinner on a terminal, timestamped lines elsewhere, or one JSON event a line.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use serde_json::json;

use super::pause::{PauseReason, Unguarded};
use crate::cli::print;
use crate::engine::route::StepKind;
use crate::object::Id;
use crate::plan::Plan;
use crate::report::table::{self, Detail};
use crate::report::text;
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
}

#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event<'a> {
    Plan {
        context: &'a str,
        server: &'a str,
        plan: &'a Plan,
    },
    Note {
        message: &'a str,
    },
    Step {
        action: StepKind,
        #[serde(skip_serializing_if = "Option::is_none")]
        pod: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rack: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
    Waiting {
        message: &'a str,
    },
    Paused {
        reason: PauseReason,
        message: &'a str,
        /// Nothing that this run asked for can still stop a node.
        held: bool,
        #[serde(flatten)]
        unguarded: &'a Unguarded,
        details: &'a [String],
        resume: String,
        abort: String,
    },
    Refused {
        message: &'a str,
    },
    Done {
        message: &'a str,
    },
}

pub struct Console {
    format: Format,
    spinner: Option<ProgressBar>,
    /// The last reason for waiting that was shown.
    waiting: String,
    /// Node steps taken and planned.
    pub progress: (usize, usize),
}

impl Console {
    pub fn new(format: Format) -> Self {
        Self { format, spinner: None, waiting: String::new(), progress: (0, 0) }
    }

    pub fn say(&mut self, id: &Id, event: &Event) {
        if let Event::Waiting { message } = event {
            if *message == self.waiting {
                return;
            }
            self.waiting = (*message).to_owned();
            if self.format == Format::Table && io::stdout().is_terminal() {
                return self.spin(message);
            }
        } else {
            self.rest();
        }
        // A log that cannot be written is no reason to leave a cluster half changed.
        let _ = print(|out| match (self.format, event) {
            (Format::Json, _) => {
                let mut line = json!(event);
                (line["time"], line["cluster"]) = (super::now().into(), id.to_string().into());
                writeln!(out, "{line}")
            }
            (_, Event::Plan { context, server, plan }) => {
                table::write(out, std::slice::from_ref(plan), Detail::Plain)?;
                writeln!(out, "\nContext: {}\nCluster: {}\n", words::inert(context), words::inert(server))
            }
            (_, Event::Note { message }) => writeln!(out, "{}\n", text::wrap(message, "Note: ", "      ").join("\n")),
            _ => lines(event)
                .iter()
                .try_for_each(|line| writeln!(out, "{} {}", super::now(), words::inert(&format!("{id}: {line}")))),
        });
    }

    /// Clears the spinner, as a prompt needs.
    pub fn rest(&mut self) {
        self.waiting.clear();
        self.spinner.take().inspect(ProgressBar::finish_and_clear);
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
        spinner.set_message(words::inert(message));
    }
}

fn lines(event: &Event) -> Vec<String> {
    match event {
        Event::Step { action, pod, rack, detail } => {
            let parts = [
                Some(action.to_string()),
                pod.clone().or(rack.map(|rack| format!("rack {rack}"))),
                detail.as_ref().map(|detail| format!("({detail})")),
            ];
            vec![parts.into_iter().flatten().collect::<Vec<_>>().join(" ")]
        }
        Event::Waiting { message } => vec![format!("waiting: {message}")],
        Event::Paused { message, details, resume, abort, .. } => [
            vec![format!("paused: {message}")],
            details.to_vec(),
            vec![format!("to go on:   {resume}"), format!("to go back: {abort}")],
        ]
        .concat(),
        Event::Refused { message } => vec![format!("refused: {message}")],
        Event::Done { message } => vec![format!("done: {message}")],
        Event::Plan { .. } | Event::Note { .. } => Vec::new(),
    }
}
