//! The chain of players who meet.
//!
//! All seats play by the same rules, so a state need not say whose turn it is: it lists the mover, and
//! then the others in the order of play. A step is a turn, and the winner follows from their number.

use super::table::Table;
use crate::markov::{Chain, Duration, Game};
use crate::snakes::SnakesError;

/// The most moves that the chain may have. That many take about 1.5 GB, and a quarter of a minute.
const MAX_MOVES: usize = 30_000_000;

/// About how many positions a tile has: few enough for their chances to stay in a near cache.
const TILE: usize = 16_384;

/// Narrower bands would break most rolls' runs of places, and need too much padding.
const NARROWEST_BAND: usize = 20;

/// A state is a position and a phase of the turn. One more state is the goal.
pub(super) struct Product<'a> {
    table: &'a Table,
    /// The states in which one player can be, in the order of their cells.
    places: Vec<usize>,
    /// Those are cut into `bands` of `width` places each. Positions are numbered by the players' bands,
    /// which make a tile, and then within that. Rotating the seats is a transposition, and would miss
    /// the cache at every position without this.
    bands: usize,
    width: usize,
    tile: usize,
    /// By a player's state: its band, and its place within that.
    digits: Vec<[u32; 2]>,
    /// A turn begins in phase 0. If it can have several rolls, it makes them in an instant phase for
    /// each streak.
    phases: usize,
    goal: usize,
}

impl<'a> Product<'a> {
    pub(super) fn new(table: &'a Table) -> Result<Self, SnakesError> {
        let (board, players) = (&table.board, table.players() as u32);
        let phases = if board.can_roll_again() { 1 + board.streaks() } else { 1 };
        let most = MAX_MOVES / board.faces.len().max(6) / phases;
        let fit = |places: usize, most| {
            places.checked_pow(players).is_some_and(|positions| positions <= most)
        };
        let too_large = SnakesError::RaceTooLarge { players: table.players() };
        let mut places = reachable(table, |places| fit(places, most)).ok_or(too_large)?;
        places.sort_unstable_by_key(|&state| (table.cell_of(state), state));

        let widest = (NARROWEST_BAND..places.len()).find(|&width| !fit(width + 1, TILE));
        let bands = places.len() / widest.unwrap_or(places.len());
        let width = places.len().div_ceil(bands);
        let mut digits = vec![[0; 2]; table.state_count()];
        for (place, &state) in places.iter().enumerate() {
            digits[state] = [place / width, place % width].map(|digit| digit as u32);
        }
        let (tile, goal) = (width.pow(players), (bands * width).pow(players) * phases);
        Ok(Self { table, places, bands, width, tile, digits, phases, goal })
    }

    /// The state of the chain in which the players' `states` are these, the mover's first.
    fn number<'s>(
        &self,
        states: impl DoubleEndedIterator<Item = &'s usize>,
        phase: usize,
    ) -> usize {
        let (tile, within) = states.rev().fold((0, 0), |(tile, within), &state| {
            let [band, place] = self.digits[state].map(|digit| digit as usize);
            (tile * self.bands + band, within * self.width + place)
        });
        (tile * self.tile + within) * self.phases + phase
    }

    /// The players' states in a state of the chain, unless that is the goal or only pads a tile.
    fn players_in(&self, state: usize) -> Option<Vec<usize>> {
        let position = (state < self.goal).then_some(state / self.phases)?;
        let (mut tile, mut within) = (position / self.tile, position % self.tile);
        let mut states = Vec::with_capacity(2 * self.table.players());
        for _ in 0..self.table.players() {
            states.push(*self.places.get(tile % self.bands * self.width + within % self.width)?);
            (tile, within) = (tile / self.bands, within / self.width);
        }
        Some(states)
    }
}

/// The states in which one player can be, whatever the others do, unless they do not `fit`.
fn reachable(table: &Table, fit: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
    let mut is_found = vec![false; table.state_count()];
    is_found[table.board.cells()] = true;
    let (mut found, mut waiting) =
        (Vec::new(), [&table.starts[..], &[table.board.start()]].concat());
    while let Some(state) = waiting.pop() {
        if !std::mem::replace(&mut is_found[state], true) {
            found.push(state);
            fit(found.len()).then_some(())?;
            waiting.extend(table.relieved_on(state));
            waiting.extend(table.faces(state).iter().map(|&face| {
                let mut alone = [state];
                table.roll(&mut alone, 0, 0, face);
                alone[0]
            }));
        }
    }
    Some(found)
}

impl Chain for Product<'_> {
    fn state_count(&self) -> usize {
        self.goal + 1
    }

    fn transitions(&self, state: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let (players, phase) = (self.table.players(), state % self.phases);
        // The players before a roll, and then after it.
        let mut states = self.players_in(state).unwrap_or_default();
        let passes_on = state < self.goal && self.phases > 1 && (phase == 0 || states.is_empty());
        let faces =
            states.first().filter(|_| !passes_on).map_or(&[][..], |&mover| self.table.faces(mover));
        let rolls = faces.iter().map(move |&face| {
            states.truncate(players);
            states.extend_from_within(..);
            let after = &mut states[players..];
            let next = match self.table.roll(after, 0, phase.saturating_sub(1), face) {
                _ if after[0] == self.table.board.cells() => self.goal,
                Some(streak) => self.number(after.iter(), 1 + streak),
                None => self.number(after[1..].iter().chain(&after[..1]), 0),
            };
            (next, face.weight)
        });
        rolls.chain(passes_on.then_some((state + 1, 1.0)))
    }

    fn duration(&self, state: usize) -> Duration {
        if state.is_multiple_of(self.phases) { Duration::Step } else { Duration::Instant }
    }
}

impl Game for Product<'_> {
    fn start(&self) -> usize {
        self.number(self.table.starts.iter(), 0)
    }

    fn is_goal(&self, state: usize) -> bool {
        state == self.goal
    }
}
