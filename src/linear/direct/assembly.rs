//! Fills and eliminates the fronts of a sparse elimination, separate branches on separate threads.

use std::collections::BTreeMap;

use super::dense::eliminate_front;
use super::fronts::{Front, Links};
use crate::threads;

/// Less work than this, in multiplications, is not worth a thread.
const PARALLEL_WORK: usize = 1 << 22;

/// What the elimination of a front adds to the rows of its border.
struct SchurComplement {
    front: usize,
    weights: Vec<f64>,
}

/// A front by its number, with its part of the factors.
type Task<'a> = (usize, &'a mut [f64]);

/// The factors' entries, front after front, unless a pivot vanishes.
pub(super) fn factorise(links: &Links, fronts: &[Front]) -> Option<Vec<f64>> {
    let mut owner = Vec::with_capacity(links.exits.len());
    fronts.iter().enumerate().for_each(|(index, front)| owner.resize(front.pivots.end, index));
    let parents: Vec<Option<usize>> =
        fronts.iter().map(|front| front.border.first().map(|&heir| owner[heir as usize])).collect();
    let (groups, group_count) = group_branches(fronts, &parents);

    let mut entries = vec![0.0; fronts.iter().map(Front::stored_entries).sum()];
    let mut rest = entries.as_mut_slice();
    let mut tasks: Vec<Vec<Task>> = (0..=group_count).map(|_| Vec::new()).collect();
    for (index, front) in fronts.iter().enumerate() {
        let group = groups[index].unwrap_or(group_count);
        tasks[group].push((index, rest.split_off_mut(..front.stored_entries())?));
    }
    let trunk = tasks.pop()?;
    let run = |tasks, inherited| Assembler::new(links, fronts, &parents).run(tasks, inherited);
    threads::within_pool(group_count > 1, || {
        let left = threads::map(tasks, |tasks| run(tasks, Vec::new()));
        run(trunk, left.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    })?;
    Some(entries)
}

/// Deals whole branches of the tree of fronts into groups of about equal work, and counts the
/// groups. The trunk, where the branches meet, is in none.
fn group_branches(fronts: &[Front], parents: &[Option<usize>]) -> (Vec<Option<usize>>, usize) {
    // Moving a table's entries about costs as much as a few dozen multiplications each.
    let mut work: Vec<usize> =
        fronts.iter().map(|f| (f.size() + 4).pow(2) * (f.pivots.len() + 40)).collect();
    let total: usize = work.iter().sum();
    let mut groups = vec![None; fronts.len()];
    let threads = threads::pieces(total, PARALLEL_WORK);
    if threads == 1 {
        return (groups, 0);
    }
    for (index, parent) in parents.iter().enumerate() {
        if let Some(parent) = *parent {
            work[parent] += work[index];
        }
    }
    let share = total / (4 * threads);
    let (mut group, mut dealt) = (0, 0);
    for index in (0..fronts.len()).rev().filter(|&index| work[index] <= share) {
        groups[index] = parents[index].and_then(|parent| groups[parent]).or_else(|| {
            if dealt + work[index] > share {
                (group, dealt) = (group + 1, 0);
            }
            dealt += work[index];
            Some(group)
        });
    }
    (groups, group + 1)
}

struct Assembler<'a> {
    links: &'a Links,
    fronts: &'a [Front],
    parents: &'a [Option<usize>],
    /// Each state's row and column in the table.
    place: Vec<u32>,
    table: Vec<f64>,
    columns: Vec<usize>,
}

impl<'a> Assembler<'a> {
    fn new(links: &'a Links, fronts: &'a [Front], parents: &'a [Option<usize>]) -> Self {
        let place = vec![0; links.exits.len()];
        Self { links, fronts, parents, place, table: Vec::new(), columns: Vec::new() }
    }

    /// Eliminates some fronts in order, and returns the complements that are for other fronts.
    fn run(
        &mut self,
        tasks: Vec<Task>,
        inherited: Vec<SchurComplement>,
    ) -> Option<Vec<SchurComplement>> {
        let parents = self.parents;
        let mut waiting = BTreeMap::<_, Vec<SchurComplement>>::new();
        for complement in inherited {
            waiting.entry(parents[complement.front]).or_default().push(complement);
        }
        for (index, entries) in tasks {
            let front = &self.fronts[index];
            let mut complements = waiting.remove(&Some(index)).unwrap_or_default();
            // So that the sums do not depend on how the work was dealt.
            complements.sort_unstable_by_key(|complement| complement.front);
            self.fill_table(front, complements);
            eliminate_front(&mut self.table, front.size() + 1, front.pivots.len())?;
            let complement = SchurComplement { front: index, weights: self.store(front, entries) };
            waiting.entry(parents[index]).or_default().push(complement);
        }
        Some(waiting.into_values().flatten().collect())
    }

    fn fill_table(&mut self, front: &Front, complements: Vec<SchurComplement>) {
        let Self { links, fronts, place, table, columns, .. } = self;
        let (size, width) = (front.size(), front.size() + 1);
        front.states().zip(0..).for_each(|(state, at)| place[state] = at);
        let place = |state: u32| place[state as usize] as usize;
        table.clear();
        table.resize(size * width, 0.0);
        for (row, exit) in table.chunks_exact_mut(width).zip(&links.exits[front.pivots.clone()]) {
            row[size] = *exit;
        }
        for link in links.of(front.pivots.clone()) {
            table[place(link.from) * width + place(link.to)] += link.weight;
        }
        for complement in complements {
            columns.clear();
            columns.extend(fronts[complement.front].border.iter().map(|&state| place(state)));
            columns.push(size);
            for (weights, &at) in complement.weights.chunks_exact(columns.len()).zip(&*columns) {
                let row = &mut table[at * width..][..width];
                columns.iter().zip(weights).for_each(|(&column, weight)| row[column] += weight);
            }
        }
    }

    /// Moves the eliminated table into `entries`, and returns what remains of it.
    fn store(&self, front: &Front, entries: &mut [f64]) -> Vec<f64> {
        let (pivots, width) = (front.pivots.len(), front.size() + 1);
        let (top, bottom) = self.table.split_at(pivots * width);
        let (stored_top, stored_bottom) = entries.split_at_mut(top.len());
        stored_top.copy_from_slice(top);
        let mut complement = Vec::with_capacity(front.border.len() * (width - pivots));
        for (row, stored) in bottom.chunks_exact(width).zip(stored_bottom.chunks_exact_mut(pivots))
        {
            stored.copy_from_slice(&row[..pivots]);
            complement.extend_from_slice(&row[pivots..]);
        }
        complement
    }
}
