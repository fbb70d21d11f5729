//! What the command says. Results go to stdout and all else to stderr; neither panics when it is closed.

use std::error::Error as _;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use hyperslice::{Error, Message, Result, Shot, Warning};

use crate::progress;

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: impl Display) -> Result<()> {
    match progress::above(|| writeln!(io::stdout(), "{text}")) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::from(error).in_file("standard output"))
        }
        _ => Ok(()),
    }
}

pub fn note(text: impl Display) {
    _ = progress::above(|| writeln!(io::stderr(), "{text}"));
}

pub fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {}", spell(&warning.message))));
}

/// With settings as flags.
pub fn spell(message: &Message) -> String {
    message.spell(|key, value| value.map_or_else(|| format!("--{key}"), |value| format!("--{key} {value}")))
}

/// An output stream whose reader has left ends the work, and is no failure.
pub fn fail(error: &Error) -> ExitCode {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    if causes.any(|cause| cause.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe)) {
        return ExitCode::SUCCESS;
    }
    note(format_args!("error: {}", spell(&error.message())));
    ExitCode::FAILURE
}

/// Counts a shot's warnings that have been printed.
#[derive(Default)]
pub struct Warnings(usize);

impl Warnings {
    /// Prints the new ones.
    pub fn tell(&mut self, shot: &Shot) {
        warn(&shot.warnings[std::mem::replace(&mut self.0, shot.warnings.len())..]);
    }
}
