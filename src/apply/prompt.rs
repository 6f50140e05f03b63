//! The questions that a person at a terminal is asked.

use std::io::{self, IsTerminal};

use dialoguer::console::Term;
use dialoguer::{Confirm, Input, Select};

use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    GoOn,
    GoOnWithoutAsking,
    Pause,
    Abort,
}

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks on a thread of its own, so that the lock is renewed meanwhile. None if the question was broken off.
async fn ask<T: Send + 'static>(question: impl FnOnce() -> dialoguer::Result<T> + Send + 'static) -> Option<T> {
    let answer = tokio::task::spawn_blocking(question).await.ok().and_then(Result::ok);
    restore_terminal();
    answer
}

pub fn restore_terminal() {
    if is_possible() {
        let _ = Term::stderr().show_cursor();
    }
}

pub async fn begin(question: &str) -> bool {
    let question = words::inert(question);
    ask(move || Confirm::new().with_prompt(question).default(false).wait_for_newline(true).interact())
        .await
        .unwrap_or(false)
}

pub async fn step(step: &str) -> Answer {
    const CHOICES: [(&str, Answer); 4] = [
        ("go on", Answer::GoOn),
        ("go on without asking", Answer::GoOnWithoutAsking),
        ("pause", Answer::Pause),
        ("abort", Answer::Abort),
    ];
    let question = words::inert(&format!("Next: {step}"));
    let chosen = ask(move || {
        Select::new().with_prompt(question).items(CHOICES.map(|(label, _)| label)).default(0).interact_opt()
    })
    .await;
    chosen.flatten().and_then(|index| CHOICES.get(index)).map_or(Answer::Pause, |(_, answer)| *answer)
}

/// A decommission deletes data, so it takes more than a key press.
pub async fn decommission(step: &str, cluster: &str) -> Answer {
    let question = words::inert(&format!(
        "Next: {step}, and delete its data. Type the cluster's name ({cluster}) to go on, or anything else to pause"
    ));
    let typed: Option<String> = ask(move || Input::new().with_prompt(question).allow_empty(true).interact_text()).await;
    if typed.is_some_and(|typed| typed.trim() == cluster) { Answer::GoOn } else { Answer::Pause }
}
