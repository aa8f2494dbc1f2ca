//! The quickest way to win.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::snakes::SnakesBoard;
use crate::snakes::roll::Position;

/// One roll of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Roll {
    /// The turn that it belongs to, counted from 1.
    pub turn: usize,
    /// What the die shows.
    pub face: usize,
    /// The cell on which the player stands.
    pub from: usize,
    /// The cell counted to, after any repeats and before any jump, or `None` if the roll is blocked
    /// or not played.
    pub landed: Option<usize>,
    /// The cell on which the player ends.
    pub to: usize,
}

/// The best way found to a position.
#[derive(Clone, Copy)]
struct Arrival {
    /// Turns over, then rolls made.
    cost: (u32, u32),
    from: u32,
    /// Among the board's faces.
    face: u32,
}

impl SnakesBoard {
    /// The rolls of a game with the fewest turns, and among those with the fewest rolls, or `None`
    /// if the board cannot be won.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let game = SnakesBoard::classic().shortest_game().expect("it can be won");
    /// let last = game[game.len() - 1];
    /// assert_eq!((last.turn, last.to), (7, 100));
    /// ```
    pub fn shortest_game(&self) -> Option<Vec<Roll>> {
        let arrivals = self.cheapest_arrivals()?;
        let start = self.index_of(Position::on(self.start()));
        let mut index = self.index_of(Position::on(self.cells()));
        let mut rolls = Vec::new();
        while index != start {
            let face = self.faces[arrivals[index].face as usize];
            index = arrivals[index].from as usize;
            let from = self.position(index);
            let outcome = self.play(from, face);
            let turn = arrivals[index].cost.0 as usize + 1;
            let (landed, to) = (outcome.landed, outcome.to.cell);
            rolls.push(Roll { turn, face: face.pips, from: from.cell, landed, to });
        }
        rolls.reverse();
        Some(rolls)
    }

    /// Dijkstra's search from the start, as far as the goal.
    fn cheapest_arrivals(&self) -> Option<Vec<Arrival>> {
        let unreached = Arrival { cost: (u32::MAX, u32::MAX), from: 0, face: 0 };
        let mut arrivals = vec![unreached; self.position_count()];
        let start = self.index_of(Position::on(self.start()));
        arrivals[start].cost = (0, 0);
        let mut queue = BinaryHeap::from([Reverse(((0, 0), start))]);
        loop {
            let Reverse((cost @ (turns, rolls), index)) = queue.pop()?;
            let from = self.position(index);
            if from.cell == self.cells() {
                return Some(arrivals);
            }
            if cost > arrivals[index].cost {
                continue;
            }
            for (face, (outcome, _)) in self.outcomes(from).enumerate() {
                let cost = (turns + outcome.then.turns() as u32, rolls + 1);
                let next = self.index_of(outcome.to);
                if cost < arrivals[next].cost {
                    arrivals[next] = Arrival { cost, from: index as u32, face: face as u32 };
                    queue.push(Reverse((cost, next)));
                }
            }
        }
    }
}
