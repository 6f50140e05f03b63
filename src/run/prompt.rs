//! The questions that a person at a terminal is asked.
//!
//! No key that was not meant may stop a node. So whatever was typed before a question is discarded, every answer is a
//! word and Enter, and there is no default that goes on.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};

use crate::util::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    GoOn,
    GoOnWithoutAsking,
    Pause,
    Abort,
}

pub fn is_possible() -> bool {
    io::stderr().is_terminal() && terminal().is_some()
}

/// Standard input or, where that is a pipe with the manifests, the terminal that the process belongs to.
fn terminal() -> Option<File> {
    #[cfg(unix)]
    let (stdin, own) = (std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned(), "/dev/tty");
    #[cfg(windows)]
    let (stdin, own) = (std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned(), "CONIN$");
    stdin.ok().map(File::from).filter(File::is_terminal).or_else(|| File::open(own).ok())
}

/// Asks on a thread of its own, so that the lock is renewed meanwhile. None if the terminal is closed.
async fn ask(question: &str) -> Option<String> {
    let question = words::inert(question);
    let read_answer = move || {
        let terminal = terminal()?;
        #[cfg(unix)]
        rustix::termios::tcflush(&terminal, rustix::termios::QueueSelector::IFlush).ok()?;
        write!(io::stderr(), "{question} ").ok()?;
        Some(BufReader::new(terminal).lines().next()?.ok()?.trim().to_owned())
    };
    tokio::task::spawn_blocking(read_answer).await.ok().flatten()
}

pub async fn begin(question: &str) -> bool {
    let answer = ask(&format!("{question} [y/N]")).await;
    answer.is_some_and(|answer| matches!(answer.to_lowercase().as_str(), "y" | "yes"))
}

pub async fn step(step: &str) -> Choice {
    let question = format!("Next: {step}. Go on? [yes/all/pause/abort]");
    loop {
        match ask(&question).await.map(|answer| answer.to_lowercase()).as_deref() {
            Some("y" | "yes") => return Choice::GoOn,
            Some("all") => return Choice::GoOnWithoutAsking,
            Some("p" | "pause" | "n" | "no") | None => return Choice::Pause,
            Some("abort") => return Choice::Abort,
            Some(_) => {}
        }
    }
}

/// A decommission or a replace deletes data, so it takes more than a yes.
pub async fn deletion(step: &str, cluster: &str) -> Choice {
    let question = format!(
        "Next: {step}, and delete its data. Type the cluster's name ({cluster}) to go on, or anything else to pause:"
    );
    if ask(&question).await.is_some_and(|typed| typed == cluster) { Choice::GoOn } else { Choice::Pause }
}
