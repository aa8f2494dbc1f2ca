/// Why a chain was refused, or a question about it has no trustworthy answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MarkovError {
    /// A start, a goal or a row is not a state of the chain.
    #[error("there is no state {state}: the chain has {states} states, counted from 0")]
    NoSuchState {
        /// The state asked for.
        state: usize,
        /// How many states the chain has.
        states: usize,
    },
    /// A move leaves the chain.
    #[error("state {from} moves to state {to}, but the chain has {states} states, counted from 0")]
    MoveOutOfRange {
        /// The row.
        from: usize,
        /// The column.
        to: usize,
        /// How many states the chain has.
        states: usize,
    },
    /// A weight is negative, infinite or NaN.
    #[error(
        "the move from state {from} to state {to} has weight {weight}, which is not a finite number of at least 0"
    )]
    BadWeight {
        /// The row.
        from: usize,
        /// The column.
        to: usize,
        /// The weight found.
        weight: f64,
    },
    /// A row's weights add up to more than `f64` holds.
    #[error("the weights of state {state} add up to more than f64 holds: scale them down")]
    WeightOverflow {
        /// The row.
        state: usize,
    },
    /// A row of probabilities does not sum to 1.
    #[error(
        "row {row} sums to {sum}, not 1: use `from_weights` for counts or weights, and `from_rates` for rates"
    )]
    RowSum {
        /// The row.
        row: usize,
        /// What it sums to.
        sum: f64,
    },
    /// A dense matrix is not square.
    #[error("a transition matrix is square, but this one has {rows} rows and {columns} columns")]
    NotSquare {
        /// Its rows.
        rows: usize,
        /// Its columns.
        columns: usize,
    },
    /// A start weight is negative, infinite or NaN.
    #[error("start state {state} has weight {weight}, which is not a finite number of at least 0")]
    BadStartWeight {
        /// The state.
        state: usize,
        /// The weight found.
        weight: f64,
    },
    /// No state has a positive chance to be the start.
    #[error("no start state has a positive weight")]
    NoStart,
    /// The input, or the answer, is past a stated limit.
    #[error("too many {what}: the limit is {limit}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many are allowed.
        limit: usize,
    },
    /// A question about steps was put to a chain of rates.
    #[error("a chain of rates has no steps: ask for mean times and hitting probabilities")]
    NoSteps,
}
