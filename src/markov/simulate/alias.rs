//! Draws from any of many weighted rows in constant time, by the alias method of Walker and Vose.
//!
//! The tables of all rows lie in one array, so that a step touches two places in memory.

/// One of a row's equally likely slots, shared between two outcomes.
#[derive(Debug, Clone, Copy)]
struct Slot {
    /// Out of 2⁶⁴, how often the slot gives its first outcome.
    threshold: u64,
    outcomes: [u32; 2],
}

#[derive(Debug, Clone)]
pub(super) struct AliasTables {
    /// Row `r` is `slots[offsets[r]..offsets[r + 1]]`.
    offsets: Vec<u32>,
    slots: Vec<Slot>,
}

/// Memory for building one row after another.
#[derive(Default)]
pub(super) struct Scratch {
    shares: Vec<f64>,
    underfull: Vec<usize>,
    overfull: Vec<usize>,
}

impl AliasTables {
    pub(super) fn new() -> Self {
        Self { offsets: vec![0], slots: Vec::new() }
    }

    /// Adds a row, whose weights are positive and have a finite sum.
    pub(super) fn push(&mut self, outcomes: &[u32], weights: &[f64], scratch: &mut Scratch) {
        let Scratch { shares, underfull, overfull } = scratch;
        let total: f64 = weights.iter().sum();
        shares.clear();
        shares.extend(weights.iter().map(|weight| weight / total * weights.len() as f64));
        underfull.clear();
        overfull.clear();
        for (index, &share) in shares.iter().enumerate() {
            if share < 1.0 { underfull.push(index) } else { overfull.push(index) }
        }

        let first = self.slots.len();
        let whole = |&outcome| Slot { threshold: 0, outcomes: [outcome; 2] };
        self.slots.extend(outcomes.iter().map(whole));
        // A slot left over at the end is full but for rounding, and keeps its own outcome.
        while let (Some(short), Some(&donor)) = (underfull.pop(), overfull.last()) {
            self.slots[first + short] = Slot {
                threshold: (shares[short] * u64::MAX as f64) as u64,
                outcomes: [outcomes[short], outcomes[donor]],
            };
            shares[donor] -= 1.0 - shares[short];
            if shares[donor] < 1.0 {
                underfull.extend(overfull.pop());
            }
        }
        self.offsets.push(self.slots.len() as u32);
    }

    /// The outcome that 64 random bits select from a row that is not empty.
    #[inline]
    pub(super) fn draw(&self, row: usize, bits: u64) -> usize {
        let (first, end) = (self.offsets[row], self.offsets[row + 1]);
        // The whole part picks the slot, and the fraction one of its outcomes.
        let position = u128::from(bits) * u128::from(end - first);
        let slot = &self.slots[first as usize + (position >> 64) as usize];
        slot.outcomes[usize::from(position as u64 >= slot.threshold)] as usize
    }
}
