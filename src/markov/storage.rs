//! Sparse rows, which share what they repeat.
//!
//! A row points to the weights of the row before it if they are the same, as on a board. It does so
//! for its targets too if they are the same, as in a dense matrix, or slid along by one, as on a
//! race board. Solvers are bound by memory, so this is most of their speed.

use std::ops::Range;
use std::sync::Arc;

use super::sum::sum;

/// How a row of the same length is stored after another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stride {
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

#[derive(Debug, Clone)]
pub(super) struct SparseRows {
    spans: Vec<Span>,
    totals: Vec<f64>,
    targets: Vec<u32>,
    /// Shared with the renumbered parts of the matrix.
    weights: Arc<Vec<f64>>,
    entry_count: usize,
}

impl SparseRows {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn stored_count(&self) -> usize {
        self.targets.len() + self.weights.len().min(self.entry_count)
    }

    pub(super) fn entry_count(&self) -> usize {
        self.entry_count
    }

    #[inline]
    pub(super) fn row(&self, state: usize) -> (&[u32], &[f64]) {
        self.row_reader()(state)
    }

    #[inline]
    pub(super) fn row_reader<'a>(&'a self) -> impl Fn(usize) -> (&'a [u32], &'a [f64]) {
        let (spans, targets, weights) = (&self.spans[..], &self.targets[..], &self.weights[..]);
        #[inline(always)]
        move |state| (&targets[spans[state].targets()], &weights[spans[state].weights()])
    }

    #[inline]
    pub(super) fn stride(&self, state: usize) -> Option<Stride> {
        self.spans[state].stride_to(*self.spans.get(state + 1)?)
    }

    pub(super) fn stretch(&self, states: Range<usize>) -> (&[u32], &[f64]) {
        let (first, last) = (self.spans[states.start], self.spans[states.end - 1]);
        (
            &self.targets[first.targets().start..last.targets().end],
            &self.weights[first.weights().start..last.weights().end],
        )
    }

    #[inline]
    pub(super) fn totals(&self) -> &[f64] {
        &self.totals
    }

    /// The rows of `states`, with each target renamed by `index`, and then one empty row.
    pub(super) fn renumbered(&self, states: &[u32], index: impl Fn(usize) -> u32) -> Self {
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
pub(super) struct RowsBuilder {
    spans: Vec<Span>,
    totals: Vec<f64>,
    targets: Vec<u32>,
    weights: Vec<f64>,
    entry_count: usize,
}

impl RowsBuilder {
    pub(super) fn new(states: usize) -> Self {
        Self {
            spans: Vec::with_capacity(states),
            totals: Vec::with_capacity(states),
            targets: Vec::with_capacity(states + 64),
            weights: Vec::new(),
            entry_count: 0,
        }
    }

    /// Adds a row, and returns its total weight.
    #[inline(always)]
    pub(super) fn add_row<E>(
        &mut self,
        fill: impl FnOnce(&mut Vec<u32>, &mut Vec<f64>) -> Result<(), E>,
    ) -> Result<f64, E> {
        fill(&mut self.targets, &mut self.weights)?;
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
        self.spans.push(span);
        self.totals.push(total);
        self.entry_count += length as usize;
        Ok(total)
    }

    pub(super) fn entry_count(&self) -> usize {
        self.entry_count
    }

    pub(super) fn finish(self) -> SparseRows {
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
