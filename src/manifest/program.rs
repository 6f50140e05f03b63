//! Runs the programs that some inputs come from: git, kubectl, kustomize, Helm and the user's own.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::thread;

use super::Cause;
use super::files::read_limited;

const MAX_MESSAGE_BYTES: u64 = 4096;

/// The standard output of a command that must succeed.
pub(super) fn output(command: &mut Command) -> Result<Vec<u8>, Cause> {
    let program = command.get_program().to_string_lossy().into_owned();
    let cannot_run = |source| Cause::CannotRun { program: program.clone(), source };
    let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.stdin(Stdio::null()).spawn().map_err(cannot_run)?;
    let stdout = child.stdout.take();
    let stderr = child.stderr.take();
    let message = thread::spawn(|| stderr.map(first_words).unwrap_or_default());

    // Closing the pipe at the limit ends a program that has more to say.
    let bytes = stdout.map(read_limited).transpose();
    let status = child.wait().map_err(cannot_run)?;
    let bytes = bytes?.unwrap_or_default();
    if !status.success() {
        let message = message.join().ok().filter(|message| !message.is_empty());
        let message = message.unwrap_or_else(|| status.to_string());
        return Err(Cause::ProgramFailed { program, message });
    }
    Ok(bytes)
}

/// The start of a stream, on one line. The rest is drained so that the writer never blocks.
fn first_words(mut stream: impl Read) -> String {
    let mut bytes = Vec::new();
    let _ = (&mut stream).take(MAX_MESSAGE_BYTES).read_to_end(&mut bytes);
    let _ = io::copy(&mut stream, &mut io::sink());
    let text = String::from_utf8_lossy(&bytes);
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}
