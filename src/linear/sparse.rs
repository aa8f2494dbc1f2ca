//! Sparse rows, which share what they repeat.
//!
//! A row points to the weights of the row before it if they are the same, as on a board. It does so
//! for its targets too if they are the same, as in a dense matrix, or slid along by one, as on a
//! race board. Solvers are bound by memory, so this is most of their speed.

use std::ops::Range;
use std::sync::Arc;

use crate::memory::{self, OutOfMemory};
use crate::numeric::sum;

/// The most entries that a matrix may have. It keeps every index within `u32`.
pub(crate) const MAX_ENTRIES: usize = 500_000_000;

/// How a row of the same length is stored after another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stride {
    /// It has the same weights, and the same targets slid along by one.
    Slide,
    /// It has the same weights, and its targets follow.
    Targets,
    /// Its targets and its weights follow.
    Whole,
}

#[derive(Debug, Clone, Copy, Default)]
struct Span {
    first_target: u32,
    first_weight: u32,
    length: u32,
}

impl Span {
    #[inline]
    fn targets(self) -> Range<usize> {
        self.first_target as usize..self.first_target as usize + self.length as usize
    }

    #[inline]
    fn stride_to(self, next: Self) -> Option<Stride> {
        let targets = next.first_target.wrapping_sub(self.first_target);
        match next.first_weight.wrapping_sub(self.first_weight) {
            _ if next.length != self.length => None,
            0 if targets == 1 => Some(Stride::Slide),
            0 if targets == self.length => Some(Stride::Targets),
            weights => (weights == self.length && targets == self.length).then_some(Stride::Whole),
        }
    }

    #[inline]
    fn weights(self) -> Range<usize> {
        self.first_weight as usize..self.first_weight as usize + self.length as usize
    }
}

/// A square matrix of positive weights, in which each row has a finite sum. A row's targets come in
/// any order, and may repeat or be the row's own state.
#[derive(Debug, Clone)]
pub(crate) struct SparseRows {
    spans: Vec<Span>,
    totals: Vec<f64>,
    targets: Vec<u32>,
    /// Shared with the renumbered parts of the matrix.
    weights: Arc<Vec<f64>>,
    entry_count: usize,
}

impl SparseRows {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.spans.len()
    }

    /// How many targets and weights are stored.
    pub(crate) fn stored_count(&self) -> usize {
        self.targets.len() + self.weights.len().min(self.entry_count)
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entry_count
    }

    #[inline]
    pub(crate) fn row(&self, state: usize) -> (&[u32], &[f64]) {
        self.row_reader()(state)
    }

    #[inline]
    pub(crate) fn targets(&self, state: usize) -> &[u32] {
        &self.targets[self.spans[state].targets()]
    }

    #[inline]
    pub(crate) fn moves(&self, state: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let (targets, weights) = self.row(state);
        targets.iter().zip(weights).map(|(&to, &weight)| (to as usize, weight))
    }

    /// Like [`row`](Self::row), for hot loops: it looks the storage up once.
    #[inline]
    pub(crate) fn row_reader<'a>(&'a self) -> impl Fn(usize) -> (&'a [u32], &'a [f64]) {
        let (spans, targets, weights) = (&self.spans[..], &self.targets[..], &self.weights[..]);
        #[inline(always)]
        move |state| (&targets[spans[state].targets()], &weights[spans[state].weights()])
    }

    /// How the next row is stored after this one, if regularly.
    #[inline]
    pub(crate) fn stride(&self, state: usize) -> Option<Stride> {
        self.spans[state].stride_to(*self.spans.get(state + 1)?)
    }

    /// The stored targets and weights of rows that are all one [`stride`](Self::stride) apart.
    pub(crate) fn stretch(&self, states: Range<usize>) -> (&[u32], &[f64]) {
        let (first, last) = (self.spans[states.start], self.spans[states.end - 1]);
        (
            &self.targets[first.targets().start..last.targets().end],
            &self.weights[first.weights().start..last.weights().end],
        )
    }

    /// The sum of each row's weights.
    #[inline]
    pub(crate) fn totals(&self) -> &[f64] {
        &self.totals
    }

    /// Builds `states` rows from entries that are known to be valid. Weights of 0 are left out.
    pub(crate) fn from_fn<R: IntoIterator<Item = (usize, f64)>>(
        states: usize,
        mut row: impl FnMut(usize) -> R,
    ) -> Result<Self, OutOfMemory> {
        let mut rows = RowsBuilder::new(states)?;
        for state in 0..states {
            let mut moves = row(state).into_iter().filter(|&(_, weight)| weight > 0.0);
            moves.try_for_each(|(to, weight)| rows.push(to, weight))?;
            rows.end_row()?;
        }
        Ok(rows.finish())
    }

    /// The matrix by columns, with the entries `(from, to)` that `is_kept` picks.
    pub(crate) fn transposed(&self, is_kept: impl Fn(usize, usize) -> bool) -> Self {
        let mut spans = vec![Span::default(); self.len()];
        for from in 0..self.len() {
            let kept = self.moves(from).filter(|&(to, _)| is_kept(from, to));
            kept.for_each(|(to, _)| spans[to].length += 1);
        }
        let mut entry_count = 0;
        for span in &mut spans {
            let first = entry_count as u32;
            entry_count += span.length as usize;
            *span = Span { first_target: first, first_weight: first, length: 0 };
        }
        let (mut targets, mut weights) = (vec![0; entry_count], vec![0.0; entry_count]);
        let mut totals = vec![0.0; self.len()];
        for from in 0..self.len() {
            for (to, weight) in self.moves(from).filter(|&(to, _)| is_kept(from, to)) {
                let at = spans[to].targets().end;
                (targets[at], weights[at]) = (from as u32, weight);
                spans[to].length += 1;
                totals[to] += weight;
            }
        }
        Self { spans, totals, targets, weights: Arc::new(weights), entry_count }
    }

    /// The same rows, for equations whose pivots are not the sums of their weights.
    pub(crate) fn with_totals(self, totals: Vec<f64>) -> Self {
        Self { totals, ..self }
    }

    /// The rows of `states`, with each target renamed by `index`, and then one empty row.
    pub(crate) fn renumbered(&self, states: &[u32], index: impl Fn(usize) -> u32) -> Self {
        let mut spans = Vec::with_capacity(states.len() + 1);
        let (mut targets, mut entry_count) = (Vec::new(), 0);
        // The end of `targets` is a copy of this range.
        let mut copied = 0..0;
        for span in states.iter().map(|&state| self.spans[state as usize]) {
            let wanted = span.targets();
            let overlaps = copied.contains(&wanted.start) && copied.end <= wanted.end;
            let missing = if overlaps { copied.end..wanted.end } else { wanted.clone() };
            targets.extend(self.targets[missing].iter().map(|&to| index(to as usize)));
            entry_count += wanted.len();
            spans.push(Span { first_target: (targets.len() - wanted.len()) as u32, ..span });
            copied = wanted;
        }
        spans.push(Span::default());
        let totals = states.iter().map(|&state| self.totals[state as usize]).chain([0.0]).collect();
        Self { spans, totals, targets, weights: Arc::clone(&self.weights), entry_count }
    }
}

/// Builds [`SparseRows`] row by row.
#[derive(Debug)]
pub(crate) struct RowsBuilder {
    spans: Vec<Span>,
    totals: Vec<f64>,
    targets: Vec<u32>,
    weights: Vec<f64>,
    entry_count: usize,
}

impl RowsBuilder {
    /// Makes room for the rows of `states` states. More may be added.
    pub(crate) fn new(states: usize) -> Result<Self, OutOfMemory> {
        memory::check(states, size_of::<(Span, f64, u32)>())?;
        Ok(Self {
            spans: Vec::with_capacity(states),
            totals: Vec::with_capacity(states),
            targets: Vec::with_capacity(states + 64),
            weights: Vec::new(),
            entry_count: 0,
        })
    }

    /// Adds an entry to the current row.
    #[inline(always)]
    pub(crate) fn push(&mut self, to: usize, weight: f64) -> Result<(), OutOfMemory> {
        memory::push(&mut self.targets, to as u32)?;
        memory::push(&mut self.weights, weight)
    }

    /// Ends the current row, and returns its total weight.
    #[inline(always)]
    pub(crate) fn end_row(&mut self) -> Result<f64, OutOfMemory> {
        let last = self.spans.last().copied().unwrap_or_default();
        let length = (self.targets.len() - last.targets().end) as u32;
        let first_target = slide(&mut self.targets, last.targets())
            .unwrap_or_else(|| share(&mut self.targets, last.targets()));
        let first_weight = share(&mut self.weights, last.weights());
        let span = Span { first_target, first_weight, length };
        let total = match self.totals.last() {
            Some(&total) if span.weights() == last.weights() => total,
            _ => sum(&self.weights[span.weights()]),
        };
        memory::push(&mut self.spans, span)?;
        memory::push(&mut self.totals, total)?;
        self.entry_count += length as usize;
        Ok(total)
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entry_count
    }

    pub(crate) fn finish(self) -> SparseRows {
        let Self { spans, totals, targets, weights, entry_count } = self;
        SparseRows { spans, totals, targets, weights: Arc::new(weights), entry_count }
    }
}

/// Keeps only the last of the items after `previous` if the others repeat its end, and returns
/// where they are now.
#[inline(always)]
fn slide(items: &mut Vec<u32>, previous: Range<usize>) -> Option<u32> {
    let (old, new) = items[previous.start..].split_at(previous.len());
    let (&last, repeated) = new.split_last()?;
    let slides =
        old.len() == new.len() && old[1..].iter().zip(repeated).all(|(old, new)| old == new);
    slides.then(|| {
        items[previous.end] = last;
        items.truncate(previous.end + 1);
        previous.start as u32 + 1
    })
}

/// Drops the items after `previous` if they repeat it, and returns where they are now.
#[inline(always)]
fn share<T: PartialEq>(items: &mut Vec<T>, previous: Range<usize>) -> u32 {
    let (old, new) = items[previous.start..].split_at(previous.len());
    if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old == new) {
        items.truncate(previous.end);
        previous.start as u32
    } else {
        previous.end as u32
    }
}
