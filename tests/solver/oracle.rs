//! The textbook formulas in exact fractions, sharing nothing with the crate.

use dashu_ratio::RBig;

pub type Entries = Vec<(usize, usize, f64)>;

pub fn exactly(value: f64) -> RBig {
    RBig::try_from(value).unwrap()
}

pub fn float(value: &RBig) -> f64 {
    value.to_f64().value()
}

pub fn total(terms: impl IntoIterator<Item = RBig>) -> RBig {
    terms.into_iter().fold(RBig::ZERO, |sum, term| sum + term)
}

pub struct Oracle {
    /// Probabilities, with goals absorbing. For rates, those of the jumps.
    pub p: Vec<Vec<RBig>>,
    /// The mean time of one visit.
    pub stay: Vec<RBig>,
    pub is_goal: Vec<bool>,
    pub reaches: Vec<Vec<bool>>,
    /// Expected visits among the transient states.
    pub visits: Vec<Vec<RBig>>,
    is_rates: bool,
}

impl Oracle {
    pub fn new(states: usize, entries: &Entries, goals: &[usize], is_rates: bool) -> Self {
        let is_goal: Vec<bool> = (0..states).map(|state| goals.contains(&state)).collect();
        let mut p = vec![vec![RBig::ZERO; states]; states];
        for &(from, to, weight) in entries {
            if !(is_goal[from] || is_rates && from == to) {
                p[from][to] += exactly(weight);
            }
        }
        let mut stay = Vec::new();
        for (state, row) in p.iter_mut().enumerate() {
            if row.iter().all(RBig::is_zero) {
                row[state] = RBig::ONE;
            }
            let sum = total(row.iter().cloned());
            row.iter_mut().for_each(|entry| *entry /= &sum);
            stay.push(if is_rates { RBig::ONE / sum } else { RBig::ONE });
        }
        let mut reaches: Vec<Vec<bool>> = (0..states)
            .map(|i| (0..states).map(|j| i == j || !p[i][j].is_zero()).collect())
            .collect();
        for via in 0..states {
            let onward = reaches[via].clone();
            for row in reaches.iter_mut().filter(|row| row[via]) {
                row.iter_mut().zip(&onward).for_each(|(entry, more)| *entry |= more);
            }
        }
        let mut oracle = Self { p, stay, is_goal, reaches, visits: Vec::new(), is_rates };
        oracle.visits = oracle.invert();
        oracle
    }

    pub fn states(&self) -> std::ops::Range<usize> {
        0..self.p.len()
    }

    pub fn is_recurrent(&self, i: usize) -> bool {
        self.states().all(|j| !self.reaches[i][j] || self.reaches[j][i])
    }

    pub fn is_trap(&self, i: usize) -> bool {
        self.is_recurrent(i) && !self.is_goal[i]
    }

    pub fn can_miss(&self, i: usize) -> bool {
        self.states().any(|j| self.reaches[i][j] && self.is_trap(j))
    }

    /// Gauss-Jordan on `[I - Q | I]`.
    fn invert(&self) -> Vec<Vec<RBig>> {
        let n = self.p.len();
        let is_transient: Vec<bool> = self.states().map(|i| !self.is_recurrent(i)).collect();
        let entry = |i: usize, j: usize| match (j < n, is_transient[i]) {
            (true, true) if is_transient[j] => RBig::from(u8::from(i == j)) - &self.p[i][j],
            (true, _) => RBig::from(u8::from(i == j)),
            (false, transient) => RBig::from(u8::from(transient && i == j - n)),
        };
        let mut rows: Vec<Vec<RBig>> =
            (0..n).map(|i| (0..2 * n).map(|j| entry(i, j)).collect()).collect();
        for k in 0..n {
            let pivot_row: Vec<RBig> = rows[k].iter().map(|entry| entry / &rows[k][k]).collect();
            for row in rows.iter_mut().filter(|row| !row[k].is_zero()) {
                let factor = row[k].clone();
                row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= &factor * above);
            }
            rows[k] = pivot_row;
        }
        rows.into_iter().map(|row| row[n..].to_vec()).collect()
    }

    /// The expected total of `per_visit`, from each state.
    pub fn totals(&self, per_visit: impl Fn(usize) -> RBig) -> Vec<RBig> {
        let amounts: Vec<RBig> = self.states().map(per_visit).collect();
        self.visits.iter().map(|row| total(row.iter().zip(&amounts).map(|(v, a)| v * a))).collect()
    }

    pub fn times(&self) -> Vec<RBig> {
        self.totals(|i| self.stay[i].clone())
    }

    pub fn chances(&self, is_target: impl Fn(usize) -> bool) -> Vec<RBig> {
        let into =
            |i: usize| total(self.states().filter(|&j| is_target(j)).map(|j| self.p[i][j].clone()));
        let mut chances = self.totals(into);
        self.states().filter(|&i| is_target(i)).for_each(|i| chances[i] = RBig::ONE);
        chances
    }

    pub fn second_moments(&self) -> Vec<RBig> {
        let times = self.times();
        let tick = RBig::from(u8::from(!self.is_rates));
        self.totals(|i| (RBig::from(2) * &times[i] - &tick) * &self.stay[i])
    }
}
