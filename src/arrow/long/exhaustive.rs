//! The depth-first search that proves a length to be the greatest.

use super::draft::Step;

/// Cells of a small board, one bit each.
pub(super) type Set = u128;

pub(super) fn set_of(cells: impl IntoIterator<Item = u32>) -> Set {
    cells.into_iter().fold(0, |set, cell| set | 1 << cell)
}

/// How a [`Forward`](super::forward::Forward) draft grows, where its cells fit a [`Set`].
pub(super) struct Rules {
    /// For each cell, the steps that start from it, each with what it takes from a full stock.
    pub(super) steps: Vec<Vec<(Step, Set)>>,
    /// What the first step may start from.
    pub(super) first: Set,
    pub(super) stock: Set,
    /// A draft can finish when its latest step took one of these.
    pub(super) finishers: Set,
}

impl Rules {
    /// A longest draft that can finish: `known`, unless there is a longer one.
    pub(super) fn longest(&self, known: Vec<Step>) -> Vec<Step> {
        let mut search = Search { rules: self, trail: Vec::new(), best: known };
        search.extend(self.stock, self.first, self.stock.count_ones() as usize);
        search.best
    }
}

struct Search<'a> {
    rules: &'a Rules,
    trail: Vec<Step>,
    best: Vec<Step>,
}

impl Search<'_> {
    /// `ceiling` counts the steps so far and the cells in `stock`. Every step takes a cell, so
    /// no draft from here has more steps than that.
    fn extend(&mut self, stock: Set, mut latest: Set, ceiling: usize) {
        let rules = self.rules;
        if self.trail.len() > self.best.len() && latest & rules.finishers != 0 {
            self.best.clone_from(&self.trail);
        }
        if stock & rules.finishers == 0 {
            return;
        }
        while latest != 0 {
            for &(step, wanted) in &rules.steps[latest.trailing_zeros() as usize] {
                let taken = wanted & stock;
                if taken == 0 {
                    continue;
                }
                let ceiling = ceiling + 1 - taken.count_ones() as usize;
                if ceiling > self.best.len() {
                    self.trail.push(step);
                    self.extend(stock ^ taken, taken, ceiling);
                    self.trail.pop();
                }
            }
            latest &= latest - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::forward::Forward;
    use crate::arrow::{Plane, Shape};

    #[test]
    fn it_needs_no_head_start() {
        for (size, length) in [(3, 7), (5, 18), (7, 35)] {
            let forward = Forward::new(Shape::<Plane>::new(size).unwrap()).rules();
            assert_eq!(forward.longest(Vec::new()).len() + 1, length);
        }
    }
}
