use crate::linear::{Attempt, Failure, Solver};
use crate::memory::OutOfMemory;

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
    /// No method reached the promised accuracy within its limits of work and memory.
    #[error(
        "{states} states could not be solved to a relative 1e-9 by Solver::{solver:?}: {}",
        attempts.iter().map(Attempt::to_string).collect::<Vec<_>>().join("; ")
    )]
    #[non_exhaustive]
    Unsolved {
        /// How many unknowns there were.
        states: usize,
        /// The solver in use.
        solver: Solver,
        /// What was tried, in order, and why each failed.
        attempts: Vec<Attempt>,
    },
    /// The system would not provide the memory that the work needs.
    #[error("out of memory: the work needs about {} MB more", bytes / 1_000_000)]
    OutOfMemory {
        /// The size of the request that failed.
        bytes: usize,
    },
    /// Some [instant](crate::markov::Duration::Instant) states lead only to each other.
    #[error(
        "state {state} takes no time, and nor does any state that can follow it: play would never go on"
    )]
    TimelessCycle {
        /// One of them. In a chain with a detail, it is a state of that.
        state: usize,
    },
    /// A chain's [`detail`](crate::markov::Chain::detail) does not match it.
    #[error("the chain has {states} states, but {timed} states of its detail take time")]
    DetailMismatch {
        /// How many states the chain has.
        states: usize,
        /// How many states of its detail are not instant.
        timed: usize,
    },
    /// A matrix of one step was asked of a chain with [instant](crate::markov::Duration::Instant)
    /// states.
    #[error("some states take no time, so the chain's moves are not steps")]
    InstantStates,
    /// An exact answer was asked of weights that have been rounded.
    #[error(
        "no answer is exact, as some weights have been rounded: use whole numbers whose products stay below 2^53, and let a wrapper forward `Chain::detail`"
    )]
    RoundedWeights,
    /// Another error, in a chain with labels.
    #[error("{cause} (state {state} is {label})")]
    AtLabel {
        /// The number by which the cause names a state.
        state: usize,
        /// That state's label, as `Debug` prints it.
        label: String,
        /// What is wrong.
        cause: Box<MarkovError>,
    },
    /// The answer is finite, but too large for `f64`.
    #[error("the answer is finite, but larger than f64 holds")]
    Overflow,
    /// An eigenvalue depends on rounding by more than the promised accuracy.
    #[error("the eigenvalue is too sensitive to rounding to be given to a relative 1e-9")]
    UnstableEigenvalue,
    /// A question assumes that a goal is hit, and none can be.
    #[error("no goal can be reached from the start")]
    NeverHit,
    /// A question assumes that a goal is hit, and that is too unlikely to compute with.
    #[error("a goal is hit with a chance below 1e-280, which is too small to condition on")]
    TooSeldomHit,
    /// A reward is infinite or NaN.
    #[error("a reward in state {state} is {reward}, which is not a finite number")]
    BadReward {
        /// The state that pays it, or that the move leaves.
        state: usize,
        /// The reward found.
        reward: f64,
    },
    /// A total reward would be infinity less infinity.
    #[error(
        "from state {state}, play can be trapped both gaining and losing for ever, so the total reward is undefined"
    )]
    UndefinedReward {
        /// The state whose total was asked for.
        state: usize,
    },
    /// A question about steps was put to a chain of rates.
    #[error(
        "a chain of rates has no steps: use `ContinuousLaw`, `distribution_at` or `ContinuousSimulator`"
    )]
    NoSteps,
    /// A question about continuous time was put to a chain in steps.
    #[error("a chain in steps has no rates: use `HittingLaw`, `distribution_after` or `Simulator`")]
    NoRates,
    /// A question about a given time was put to a chain with both steps and rates.
    #[error("some states take a step and others an exponential time: ask for means and chances")]
    MixedDurations,
    /// A time is negative, infinite or NaN.
    #[error("the time {time} is not a finite number of at least 0")]
    BadTime {
        /// The time asked for.
        time: f64,
    },
    /// A time in a chain of steps is not a whole number.
    #[error("the time {time} is not a whole number of steps")]
    FractionalSteps {
        /// The time asked for.
        time: f64,
    },
    /// A discount factor is not above 0 and at most 1.
    #[error(
        "the discount factor {factor} is not above 0 and at most 1: for 3% a step, give 1.0 / 1.03"
    )]
    BadDiscount {
        /// The factor asked for.
        factor: f64,
    },
    /// No state has this label.
    #[error("there is no state {label}")]
    NoSuchLabel {
        /// The label asked for, as `Debug` prints it.
        label: String,
    },
    /// Two states were given one label.
    #[error("two states are labelled {label}")]
    RepeatedLabel {
        /// The label, as `Debug` prints it.
        label: String,
    },
    /// There are fewer or more labels than states.
    #[error("a chain of {states} states needs exactly {states} labels")]
    LabelCount {
        /// How many states the chain has.
        states: usize,
    },
    /// [`BadWeight`](Self::BadWeight), in a chain with labels.
    #[error(
        "the move from {from} to {to} has weight {weight}, which is not a finite number of at least 0"
    )]
    LabelledBadWeight {
        /// The row's label, as `Debug` prints it.
        from: String,
        /// The column's label.
        to: String,
        /// The weight found.
        weight: f64,
    },
    /// [`WeightOverflow`](Self::WeightOverflow), in a chain with labels.
    #[error("the weights of state {label} add up to more than f64 holds: scale them down")]
    LabelledWeightOverflow {
        /// The row's label, as `Debug` prints it.
        label: String,
    },
    /// [`RowSum`](Self::RowSum), in a chain with labels.
    #[error(
        "the moves from {label} sum to {sum}, not 1: use `from_weights` for counts or weights, and `from_rates` for rates"
    )]
    LabelledRowSum {
        /// The row's label, as `Debug` prints it.
        label: String,
        /// What it sums to.
        sum: f64,
    },
    /// An observed sequence goes on after the state that marks its end.
    #[error(
        "sequence {sequence} goes on after its end state, at position {position} (both counted from 0)"
    )]
    SequenceAfterEnd {
        /// The sequence.
        sequence: usize,
        /// The first item after the end.
        position: usize,
    },
    /// A simulation that must give estimates is asked to play no games.
    #[error("an estimate needs at least one simulated game")]
    NoGames,
    /// A quantile's level, or an interval's coverage, is not a probability.
    #[error("the level {level} is not between 0 and 1")]
    BadLevel {
        /// The level asked for.
        level: f64,
    },
    /// The answer lies further ahead than a large chain can be followed.
    #[error(
        "no bound gives this answer to a relative 1e-9: it lies too far beyond step {reached} to step to, is too small or too sharp for Krylov stages, and {states} states are too many to square"
    )]
    HorizonTooFar {
        /// How many states matter to the question.
        states: usize,
        /// The last step computed. With rates, steps are those of the fastest state.
        reached: u64,
    },
    /// A quantile or a horizon is too late to be counted.
    #[error("the answer lies beyond step {}, the last that u64 can count", u64::MAX)]
    StepOverflow,
    /// No step could be proved the likeliest.
    #[error("no step up to {reached} is provably the likeliest: the law is too long or too faint")]
    ModeUnproved {
        /// The last step computed.
        reached: u64,
    },
}

impl MarkovError {
    pub(crate) fn unsolved(Failure { states, attempts }: Failure, solver: Solver) -> Self {
        Self::Unsolved { states, solver, attempts }
    }

    /// The same error, naming its states by `label`.
    pub(crate) fn in_labels(self, label: impl Fn(usize) -> String) -> Self {
        match self {
            Self::BadWeight { from, to, weight } => {
                Self::LabelledBadWeight { from: label(from), to: label(to), weight }
            }
            Self::RowSum { row, sum } => Self::LabelledRowSum { label: label(row), sum },
            Self::WeightOverflow { state } => Self::LabelledWeightOverflow { label: label(state) },
            Self::BadStartWeight { state, .. }
            | Self::BadReward { state, .. }
            | Self::UndefinedReward { state }
            | Self::TimelessCycle { state } => {
                Self::AtLabel { state, label: label(state), cause: Box::new(self) }
            }
            other => other,
        }
    }
}

impl From<OutOfMemory> for MarkovError {
    fn from(OutOfMemory(bytes): OutOfMemory) -> Self {
        Self::OutOfMemory { bytes }
    }
}
