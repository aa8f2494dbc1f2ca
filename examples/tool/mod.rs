//! What the three reporting tools share.

use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Prints a report, or else its error in plain words.
pub fn run(report: impl FnOnce(&mut dyn Write) -> Outcome) -> ExitCode {
    let Err(error) = report(&mut io::stdout().lock()) else { return ExitCode::SUCCESS };
    // A reader such as `head` has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// A number to so many significant digits.
pub fn figure(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.0$e}", digits - 1).parse().unwrap_or(value);
    match rounded.abs() {
        f64::INFINITY => "infinite".into(),
        0.0 | 1e-4..1e10 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// The first few of some items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    const SHOWN: usize = 30;
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(separator),
        more => format!("{} and {more} more", shown.join(separator)),
    }
}
