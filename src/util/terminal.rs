//! Writing to stdout and stderr.

use std::io::{self, IsTerminal};

use colored::Colorize;

use super::words;

/// One line on stderr.
pub fn complain(level: &str, message: &str) {
    use io::Write;
    let level = if io::stderr().is_terminal() { level.red().bold() } else { level.normal() };
    let _ = writeln!(io::stderr(), "{level}: {}", words::inert(message));
}

/// Writes to stdout. A reader that has seen enough, such as `head`, does not change the exit status.
pub fn print(write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| io::Write::flush(&mut out)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
