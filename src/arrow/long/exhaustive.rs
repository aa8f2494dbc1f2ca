//! The depth-first search that proves a length to be the greatest.

use super::draft::{Draft, Step};
use crate::arrow::hash::random_word;

/// The most entries in the table of drafts already searched: about 50 MB.
const MOST_REMEMBERED: usize = 1 << 20;

/// The longest draft that can finish and begins with one of the `first_steps`, if it is longer
/// than `best`; otherwise `best`. The things in the stock must have numbers below 128.
pub(super) fn longest(draft: &mut impl Draft, first_steps: &[Step], best: Vec<Step>) -> Vec<Step> {
    let searched = vec![Searched::default(); draft.stock().pow(3).clamp(1, MOST_REMEMBERED)];
    let mut search = Search { trail: Vec::new(), pending: first_steps.to_vec(), best, searched };
    search.try_pending(draft, 0, 0);
    search.best
}

struct Search {
    trail: Vec<Step>,
    /// The steps still to try, at every depth of the trail.
    pending: Vec<Step>,
    best: Vec<Step>,
    /// A hash table in which a newcomer evicts. Entries are whole, so a match is never false.
    searched: Vec<Searched>,
}

/// Drafts that have taken the same things, and the same ones last, have the same future.
#[derive(Clone, Copy, Default)]
struct Searched {
    taken: u128,
    latest: u128,
    steps: usize,
}

impl Search {
    /// Tries the pending steps from place `floor` on, for a draft that has `taken` a set of things.
    fn try_pending(&mut self, draft: &mut impl Draft, floor: usize, taken: u128) {
        while self.pending.len() > floor
            && let Some(step) = self.pending.pop()
        {
            draft.advance(step);
            self.trail.push(step);
            if self.trail.len() > self.best.len() && draft.can_finish() {
                self.best.clone_from(&self.trail);
            }

            let latest = draft.latest().iter().fold(0, |set, &thing| set | 1 << thing);
            if self.is_new(Searched { taken: taken | latest, latest, steps: self.trail.len() }) {
                // Each step takes something, so a draft that beats the best can spare only so much.
                let spare = (self.trail.len() + 1 + draft.stock()).saturating_sub(self.best.len());
                let floor = self.pending.len();
                draft.steps(|step| {
                    if draft.takes(step).is_some_and(|things| things < spare) {
                        self.pending.push(step);
                    }
                });
                self.try_pending(draft, floor, taken | latest);
            }

            self.trail.pop();
            draft.retreat();
        }
    }

    /// Remembers a draft, unless one with its future and at least its steps was searched.
    fn is_new(&mut self, draft: Searched) -> bool {
        let fold = |set: u128| random_word(set as u64, (set >> 64) as u64);
        let slot =
            random_word(fold(draft.taken), fold(draft.latest)) as usize % self.searched.len();
        let old = &mut self.searched[slot];
        let is_new =
            (old.taken, old.latest) != (draft.taken, draft.latest) || old.steps < draft.steps;
        if is_new {
            *old = draft;
        }
        is_new
    }
}
