//! One line of a file, and how its faults are told.

use super::error::{Fault, Problem};
use super::number;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

/// The lines that hold anything, without the spaces around them.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let all = (1..).zip(text.split('\n')).map(|(number, text)| Line { number, text: text.trim() });
    all.filter(|line| !line.text.is_empty())
}

impl<'a> Line<'a> {
    /// Whether the line starts with `# `, is a code fence, or is mere words after a `#` or `%`. So
    /// `#REF!` and `%done,paid,1` are data.
    #[inline]
    pub fn is_comment(&self) -> bool {
        let text = self.text.trim_start();
        let is_prose = |c: char| !c.is_numeric() && !",;\t/!?#%".contains(c);
        match text.as_bytes() {
            [b'#', ..] if text.trim_start_matches('#').starts_with(' ') => true,
            [b'#' | b'%', ..] => text.trim_start_matches(['#', '%']).chars().all(is_prose),
            _ => text.starts_with("```"),
        }
    }

    /// Whether the line can be passed over above a format's own header.
    pub fn is_title(&self) -> bool {
        !self.text.starts_with(char::is_numeric)
    }

    #[inline]
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split_ascii_whitespace()
    }

    #[inline]
    pub fn real(&self, word: &str, thousands: Option<char>) -> Result<f64, Fault> {
        number::real(word, thousands).map_err(|problem| self.fault(problem))
    }

    #[inline]
    pub fn whole(&self, word: &str) -> Result<usize, Fault> {
        number::whole(word).map_err(|problem| self.fault(problem))
    }

    /// The state, counted from 0, that a word gives by a number counted from `first`.
    #[inline]
    pub fn state(&self, word: &str, first: usize, states: usize) -> Result<usize, Fault> {
        let state = self.whole(word)?;
        let index = state.checked_sub(first).filter(|&index| index < states);
        index.ok_or_else(|| self.fault(Problem::NoSuchState { state, states, first }))
    }

    /// Holds a file to the number of entries that this header states.
    pub fn check_count(&self, expected: usize, found: usize) -> Result<(), Fault> {
        Problem::unless_equal("entries below this line", expected, found)
            .map_err(|problem| self.fault(problem))
    }

    pub fn fault(&self, problem: Problem) -> Fault {
        problem.on_line(self.number)
    }

    /// The fault of a line that is, as a whole, not what belongs here.
    pub fn is_not(&self, expected: &'static str) -> Fault {
        self.fault(Problem::unexpected(expected, self.text.trim()))
    }
}
