//! What can be wrong with a file.

use std::path::{Path, PathBuf};

use crate::arrow::ArrowError;
use crate::decision::DecisionError;
use crate::markov::MarkovError;
use crate::memory::OutOfMemory;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system would not read or write the file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// What the file holds, or was to hold, is at fault.
    #[error("{}{}: {problem}", path.display(), line.map_or(String::new(), |n| format!(", line {n}")))]
    Content {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, unless the fault lies in no one line.
        line: Option<usize>,
        /// What is wrong.
        problem: Problem,
    },
    /// A chain's file has no state or label of this name.
    #[error("no state or label is called {name:?}")]
    NoSuchName {
        /// The name asked for.
        name: String,
    },
    /// A model's file has no reward of this name.
    #[error("no reward is called {name:?}")]
    NoSuchReward {
        /// The name asked for.
        name: String,
    },
    /// One state was asked for by a label that marks none, or several.
    #[error("the label {name:?} marks {states} states, not one")]
    NotOneState {
        /// The label.
        name: String,
        /// How many states it marks.
        states: usize,
    },
}

/// What is wrong with a file's content.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The file's name does not say which format it has.
    #[error("the name must end in {expected}, to say which format the file has")]
    UnknownExtension {
        /// The endings that the call knows.
        expected: &'static str,
    },
    /// The file has a format, or holds a kind of model, that is not read.
    #[error("this format is not read: {0}")]
    UnreadFormat(&'static str),
    /// A chain was asked for, and the file holds a game with choices.
    #[error("the model has choices: read it with `read_process`")]
    HasChoices,
    /// A game with choices was asked for, and the file holds a chain of rates.
    #[error("the model is a chain of rates: read it with `read_chain`")]
    HasRates,
    /// An archive cannot be unpacked, for this reason.
    #[error("this is no whole tar archive, plain or packed by gzip or xz: {0}")]
    BadArchive(String),
    /// One of the files in an archive is at fault.
    #[error("in {name}: {problem}")]
    InMember {
        /// Its path in the archive.
        name: String,
        /// What is wrong with it.
        problem: Box<Problem>,
    },
    /// The bytes are not UTF-8, nor UTF-16 with a byte-order mark.
    #[error("this is not UTF-8 text: save the file as UTF-8 (in a spreadsheet, \"CSV UTF-8\")")]
    NotText,
    /// The file holds no data.
    #[error("the file holds no {0}")]
    Empty(&'static str),
    /// The file is past a stated limit.
    #[error("too many {what}: the limit is {limit}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many are allowed.
        limit: u64,
    },
    /// A quotation mark opens a cell and none closes it.
    #[error("a quotation mark is never closed")]
    UnclosedQuote,
    /// A cell or a line is not what the format has in its place.
    #[error("expected {expected}, but found {}", shown(found))]
    Unexpected {
        /// What belongs there.
        expected: &'static str,
        /// What is there, cut short if it is long.
        found: String,
    },
    /// A number such as `1.000` has two readings.
    #[error(
        "{0:?} may have a thousands mark or a decimal mark: write it without one, or add a decimal"
    )]
    AmbiguousNumber(String),
    /// A count that the file states, or implies, is not the count that it holds.
    #[error("expected {expected} {what}, but found {found}")]
    WrongCount {
        /// What was counted.
        what: &'static str,
        /// How many there should be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// A table of numbers is not square.
    #[error(
        "the table has {rows} rows and {columns} columns, but a transition matrix is square \
         (an edge list needs the header from,to,probability)"
    )]
    NotSquare {
        /// Its rows, or as many as were read before it could no longer be square.
        rows: usize,
        /// Its columns.
        columns: usize,
    },
    /// Two states, or two columns, have one name.
    #[error("the name {0:?} is used twice")]
    RepeatedName(String),
    /// Two columns are headed as the same end of a jump or a move.
    #[error("the headings {0:?} and {1:?} mean the same: head the right columns from and to")]
    RivalColumns(String, String),
    /// Two columns could hold an edge list's numbers, and they give different chains.
    #[error(
        "the columns {0:?} and {1:?} could both hold the numbers, and they disagree: remove one, \
         or say which kind of numbers to read"
    )]
    RivalEntries(String, String),
    /// The rows and the columns of a matrix cannot be matched.
    #[error("no column has a row's name: a row is called {row:?}, and a column {column:?}")]
    NoSharedName {
        /// A row's name.
        row: String,
        /// A column's name, and one that looks like the row's if there is such a pair.
        column: String,
    },
    /// A matrix's rows or columns count 0, 1, … or 1, 2, …, and the others share only some of that.
    #[error(
        "rows and columns are numbered differently: number them alike or, if every number is a \
         state's name, write `from` in the corner above the rows"
    )]
    IndexOrNames,
    /// A row or a column may be totals, or a state.
    #[error(
        "{0} may be totals: if so, remove them or, in a matrix, head them Total and make them add \
         up; if not, rename the state or list it earlier"
    )]
    Totals(String),
    /// A snake goes up, or a ladder down.
    #[error("the {kind} from {from} to {to} goes {}", if from < to { "up" } else { "down" })]
    WrongWay {
        /// What the file calls the jump.
        kind: &'static str,
        /// Where it starts.
        from: usize,
        /// Where it ends.
        to: usize,
    },
    /// A state is never left or never entered, and looks like a misspelling of another.
    #[error(
        "{name:?} looks like a slip for {other:?}: spell them alike or, if it is a state of its \
         own, give it a move to itself (of 0, if need be)"
    )]
    LookAlike {
        /// The doubtful state.
        name: String,
        /// The state that it resembles.
        other: String,
    },
    /// A state's number lies outside the chain.
    #[error("there is no state {state}: the chain has {states} states, counted from {first}")]
    NoSuchState {
        /// The number, as the file writes it.
        state: usize,
        /// How many states the chain has.
        states: usize,
        /// The number of the format's first state.
        first: usize,
    },
    /// A probability, weight or rate is negative.
    #[error("the move from {from} to {to} has the negative entry {entry}")]
    NegativeEntry {
        /// The state that the move leaves, as the file names it.
        from: String,
        /// The state that it enters.
        to: String,
        /// The entry.
        entry: f64,
    },
    /// A state's probabilities do not sum to 1.
    #[error("the probabilities out of state {state} sum to {sum}, not 1{}", advice(*sum))]
    RowSum {
        /// The state, as the file names it.
        state: String,
        /// What they sum to.
        sum: f64,
    },
    /// The probabilities of one choice do not sum to 1.
    #[error("the probabilities of choice {choice} in state {state} sum to {sum}, not 1")]
    ChoiceSum {
        /// The state.
        state: usize,
        /// The choice, among those of its state.
        choice: usize,
        /// What they sum to.
        sum: f64,
    },
    /// A matrix seems to be in per cent, by columns or a generator, but one sum does not fit that.
    #[error("the {axis} of state {state} sums to {sum}, not {expected}{}", generator(*expected))]
    Misfit {
        /// `"row"` or `"column"`.
        axis: &'static str,
        /// The state, as the file names it.
        state: String,
        /// What its entries sum to.
        sum: f64,
        /// What they should sum to: 1, 100 or 0.
        expected: f64,
    },
    /// The chain is refused for another reason.
    #[error(transparent)]
    Markov(Box<MarkovError>),
    /// The game with choices is refused for another reason.
    #[error(transparent)]
    Decision(Box<DecisionError>),
    /// The rows of arrows make no board.
    #[error(transparent)]
    Arrow(Box<ArrowError>),
    /// TOML or JSON is malformed, or what it describes is refused.
    #[error("{0}")]
    Invalid(String),
}

fn shown(found: &str) -> String {
    if found.is_empty() { "nothing".into() } else { format!("{found:?}") }
}

/// Any other sum may be a slip, which reading the numbers as weights would only hide.
fn advice(sum: f64) -> &'static str {
    let may_be_counts = sum.fract() == 0.0;
    if may_be_counts {
        ": if they are counts, read them as weights, and if rates, as rates"
    } else {
        ""
    }
}

fn generator(sum: f64) -> &'static str {
    if sum == 0.0 { " as in a generator, which a negative diagonal marks" } else { "" }
}

impl Problem {
    pub(super) fn unexpected(expected: &'static str, found: &str) -> Self {
        const LONGEST: usize = 60;
        let found = match found.char_indices().nth(LONGEST) {
            Some((cut, _)) => format!("{}…", &found[..cut]),
            None => found.to_owned(),
        };
        Self::Unexpected { expected, found }
    }

    /// Holds a file to a count that it states or implies.
    pub(super) fn unless_equal(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::WrongCount { what, expected, found }) }
    }

    pub(super) fn on_line(self, line: usize) -> Fault {
        Fault { line: Some(line), problem: self }
    }
}

/// A problem and its line, before the file's name is attached.
#[derive(Debug, Clone)]
pub(super) struct Fault {
    pub line: Option<usize>,
    pub problem: Problem,
}

impl Fault {
    pub fn in_file(self, path: &Path) -> FileError {
        FileError::Content { path: path.to_owned(), line: self.line, problem: self.problem }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self { line: None, problem }
    }
}

impl From<MarkovError> for Fault {
    fn from(error: MarkovError) -> Self {
        Problem::Markov(Box::new(error)).into()
    }
}

impl From<DecisionError> for Fault {
    fn from(error: DecisionError) -> Self {
        Problem::Decision(Box::new(error)).into()
    }
}

impl From<OutOfMemory> for Problem {
    fn from(error: OutOfMemory) -> Self {
        Self::Markov(Box::new(error.into()))
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let message = error.to_string().trim_end_matches(&place).into();
        Self {
            line: Some(error.line()).filter(|&line| line > 0),
            problem: Problem::Invalid(message),
        }
    }
}
