//! The means without each jump, all at once.

use std::collections::BTreeMap;

use crate::linear::SparseRows;
use crate::linear::censored::{LONGEST_MEAN, Port, Rerouted, leave_one_out};
use crate::snakes::board::SnakesBoard;
use crate::snakes::roll::{Outcome, Position};
use crate::snakes::rules::ChainedJumps;

impl SnakesBoard {
    /// An answer for each jump that this method suits.
    pub(super) fn removals_at_once(&self) -> Vec<Option<Rerouted>> {
        let mut removals = vec![None; self.jumps().len()];
        for (jump, removal) in self.reroute_jumps().unwrap_or_default() {
            removals[jump] = Some(removal);
        }
        // Without a jump that others lead into, those would end elsewhere too.
        if self.chained_jumps() == Some(ChainedJumps::Follow) {
            let followed = self.jumps().iter().filter_map(|&(_, to)| self.jump_index(to));
            followed.for_each(|jump| removals[jump] = None);
        }
        removals
    }

    /// Each way to land on the start of a jump is a port, which the jump's removal reroutes.
    fn reroute_jumps(&self) -> Option<Vec<(usize, Rerouted)>> {
        self.turns_left().ok()?.iter().all(|&turns| turns <= LONGEST_MEAN).then_some(())?;
        // Longer streaks first, so that a turn that ends in place still leads forward.
        let mirrored = |at: Position| Position { streak: self.streaks() - 1 - at.streak, ..at };
        let state = |at: Position| self.index_of(mirrored(at));
        let states = self.position_count();
        // Each roll's next state or port, and the turns that pass whichever way the port leads.
        let rolls = |from: usize| {
            let from = mirrored(self.position(from));
            self.faces_from(from).iter().map(move |&face| {
                let with = self.play(from, face);
                let jump = with
                    .landed
                    .filter(|&cell| cell != with.to.cell)
                    .and_then(|cell| self.jump_index(cell));
                let without = jump.map_or(with, |_| self.play_without_jump(from, face));
                let turns = with.then.turns().min(without.then.turns());
                let route = |outcome: Outcome| (state(outcome.to), outcome.then.turns() - turns);
                let port = jump.map(|switch| Port { switch, routes: [with, without].map(route) });
                (port.ok_or(state(with.to)), face.weight, turns)
            })
        };
        let all = (0..states).flat_map(rolls).filter_map(|roll| roll.0.ok());
        let mut ports: BTreeMap<Port, usize> = all.map(|port| (port, 0)).collect();
        ports.values_mut().zip(states..).for_each(|(target, number)| *target = number);

        let mut times = vec![0.0; states];
        let rows = SparseRows::from_fn(states, |from| {
            times[from] = rolls(from).map(|(_, weight, turns)| weight * turns as f64).sum();
            rolls(from).map(|(next, weight, _)| {
                (next.map_or_else(|state| state, |port| ports[&port]), weight)
            })
        });
        let ports: Vec<Port> = ports.into_keys().collect();
        leave_one_out((&rows.ok()?, &times), state(Position::on(self.start())), &ports)
    }
}
