/// Why an arrow board, or a question about one, was refused. Cells count from 0; lines and places
/// in a text count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ArrowError {
    /// The size is below 3.
    #[error("a board of size {size} is too small: sizes are odd, from 3")]
    SizeTooSmall {
        /// The size asked for.
        size: usize,
    },
    /// The size is even.
    #[error("a board of size {size} has no centre: sizes are odd, from 3")]
    EvenSize {
        /// The size asked for.
        size: usize,
    },
    /// The board has too many cells.
    #[error("a board of size {size} in {dimension} dimensions is past the limit of {limit} cells")]
    SizeTooLarge {
        /// The size asked for.
        size: usize,
        /// The number of axes.
        dimension: usize,
        /// How many cells are allowed.
        limit: u64,
    },
    /// A cell is not on the board.
    #[error("cell {cell:?} is off a board of size {size}, whose coordinates count from 0")]
    OffBoard {
        /// The cell's coordinates.
        cell: Vec<usize>,
        /// The board's size.
        size: usize,
    },
    /// The arrows ran out before the board was full.
    #[error("the board has {cells} cells, but only {found} arrows were given")]
    TooFewArrows {
        /// How many cells the board has.
        cells: usize,
        /// How many arrows there were.
        found: usize,
    },
    /// Arrows were left over when the board was full.
    #[error("the board has {cells} cells, but more arrows were given")]
    TooManyArrows {
        /// How many cells the board has.
        cells: usize,
    },
    /// A vector is no direction.
    #[error("{steps:?} is no direction: each step is -1, 0 or 1, and not all are 0")]
    BadSteps {
        /// The vector.
        steps: Vec<i8>,
    },
    /// A word is no direction.
    #[error("{text:?} is no direction: write an arrow such as ↗ or a name such as NE")]
    UnknownDirection {
        /// The word, cut short if it is long.
        text: String,
    },
    /// A word in the text of a board is no direction.
    #[error(
        "line {line}, place {place}: {text:?} is no direction: write an arrow such as ↗ or a name such as NE"
    )]
    UnknownArrow {
        /// The line of the text.
        line: usize,
        /// Which arrow of that line.
        place: usize,
        /// The word, cut short if it is long.
        text: String,
    },
    /// A row of a board's text is longer or shorter than the first.
    #[error("line {line} has {found} arrows, but the first row has {expected}")]
    RaggedRow {
        /// The line of the text.
        line: usize,
        /// How many arrows it holds.
        found: usize,
        /// How many the first row holds.
        expected: usize,
    },
    /// A board's text has too few or too many rows.
    #[error("a board with rows of {size} arrows has {expected} rows, but the text has {found}")]
    RowCount {
        /// How many arrows a row holds.
        size: usize,
        /// How many rows there are.
        found: usize,
        /// How many there should be, over all layers.
        expected: usize,
    },
    /// A board's text is empty.
    #[error("the text holds no arrows")]
    NoArrows,
    /// A game does not begin on the start.
    #[error("a game lists its cells from the start, {start:?}, but this one does not begin there")]
    WrongStart {
        /// The start.
        start: Vec<usize>,
    },
    /// A move does not follow the arrow.
    #[error("move {turn} is illegal: the arrow on {from:?} does not point at {to:?}")]
    IllegalMove {
        /// Which move, from 1.
        turn: usize,
        /// The cell that it leaves.
        from: Vec<usize>,
        /// The cell that it names.
        to: Vec<usize>,
    },
    /// A move comes after the goal was reached.
    #[error("move {turn} is illegal: the game was already won")]
    MoveAfterWin {
        /// Which move, from 1.
        turn: usize,
    },
    /// A count does not fit its type.
    #[error("there are too many shortest games to count in 128 bits")]
    TooManyGames,
    /// A board's graph is too large to build.
    #[error("the graph of this board of size {size} is past the limit of {limit} nodes or edges")]
    GraphTooLarge {
        /// The board's size.
        size: usize,
        /// How many nodes, and how many edges, are allowed.
        limit: usize,
    },
    /// A root of a graph is not one of its nodes.
    #[error("root {root} is not among the graph's {nodes} nodes")]
    MissingRoot {
        /// The root's index.
        root: usize,
        /// How many nodes there are.
        nodes: usize,
    },
    /// No board has as many cells as a graph has nodes.
    #[error("no board in {dimension} dimensions has {nodes} cells")]
    NodeCount {
        /// How many nodes there are.
        nodes: usize,
        /// The number of axes.
        dimension: usize,
    },
    /// The roots of a graph are not those of a board.
    #[error("the roots are {start:?} and {goal:?}, not the first corner and the centre")]
    WrongRoots {
        /// The cell that the start carries.
        start: Vec<usize>,
        /// The cell that the goal carries.
        goal: Vec<usize>,
    },
    /// The edges from a cell are not those of any arrow.
    #[error("no arrow on {cell:?} points at exactly the cells that its edges lead to")]
    NotARay {
        /// The cell.
        cell: Vec<usize>,
    },
    /// A cell comes twice in a path, the labels of a graph or the images of a permutation.
    #[error("cell {cell:?} comes twice, where it may come only once")]
    RepeatedCell {
        /// The cell.
        cell: Vec<usize>,
    },
    /// A direction comes twice among the images of a permutation.
    #[error("direction {direction} comes twice, where each direction must come once")]
    RepeatedDirection {
        /// The direction, as it prints.
        direction: String,
    },
    /// Two sizes that must agree do not.
    #[error("expected a board of size {expected}, but this one has size {found}")]
    SizeMismatch {
        /// The size of the first board, or of the map.
        expected: usize,
        /// The size of the other board.
        found: usize,
    },
    /// The search for an isomorphism gave up.
    #[error("the budget of {budget} ran out before the graphs were shown isomorphic or not")]
    IsomorphismUndecided {
        /// The budget.
        budget: u64,
    },
    /// A generalised board has a zero, so is no ordinary board.
    #[error("cell {cell:?} is zero, which is no arrow")]
    ZeroCell {
        /// The first such cell.
        cell: Vec<usize>,
    },
    /// A path does not end on the goal.
    #[error("a path lists its cells up to the goal, {goal:?}, but this one does not end there")]
    WrongEnd {
        /// The goal.
        goal: Vec<usize>,
    },
    /// No arrow leads from a cell of a path to the next.
    #[error("move {turn} of the path is impossible: no arrow on {from:?} points at {to:?}")]
    NotInLine {
        /// Which move, from 1.
        turn: usize,
        /// The cell that it leaves.
        from: Vec<usize>,
        /// The cell that it names.
        to: Vec<usize>,
    },
    /// An arrow that a path needs also points at a later cell of the path.
    #[error("move {turn} of the path opens a shortcut: the arrow on {from:?} points at {to:?} too")]
    Shortcut {
        /// Which move, from 1.
        turn: usize,
        /// The cell that it leaves.
        from: Vec<usize>,
        /// The later cell.
        to: Vec<usize>,
    },
    /// A search was given more work than is allowed.
    #[error("a budget of {budget} is past the limit of {limit}")]
    BudgetTooLarge {
        /// The budget asked for.
        budget: u64,
        /// The largest allowed.
        limit: u64,
    },
    /// No board of the size has the length.
    #[error(
        "no board of size {size} has length {length}: lengths start at 1 and never pass {bound}"
    )]
    ImpossibleLength {
        /// The size asked for.
        size: usize,
        /// The length asked for.
        length: usize,
        /// No board of the size is longer.
        bound: usize,
    },
    /// A board of the length may exist, but the search found none.
    #[error(
        "found no board of size {size} and length {length}: the longest found has length {found}"
    )]
    LengthNotReached {
        /// The size asked for.
        size: usize,
        /// The length asked for.
        length: usize,
        /// The greatest length below it that the search reached.
        found: usize,
    },
}
