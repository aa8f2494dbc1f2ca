//! Where one step of a chain ends, once its instant states are passed.
//!
//! That is known once we know how often the step visits each of them. They may form cycles: a six, a
//! snake, another six. Chances are only added and multiplied.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::chain::Chain;
use super::duration::Duration;

/// The weight of the whole step: large, so that the smallest chances followed keep their digits.
const WHOLE: f64 = 1e30;

/// Instant moves are followed down to this weight, a chance far below any that is promised.
const NEGLIGIBLE: f64 = 1e-315 * WHOLE;

/// A state's last arrivals are left out once they are this small a share of its visits.
const SETTLED: f64 = 1e-19;

/// A state that the step reaches.
struct Stop {
    state: usize,
    is_instant: bool,
    /// The weight that has arrived and moved on, and the weight that has yet to.
    passed: f64,
    pending: f64,
    /// Its moves among the links, once they are listed.
    links: Option<Range<usize>>,
}

/// The states that take time and can come next after `from`, in order and with weights, unless more
/// than `budget` moves have to be followed.
pub(crate) fn whole_step(
    chain: &impl Chain,
    from: usize,
    mut budget: usize,
) -> Option<Vec<(usize, f64)>> {
    let first = Stop { state: from, is_instant: true, passed: 0.0, pending: WHOLE, links: None };
    let (mut stops, mut links) = (vec![first], Vec::new());
    let mut stop_of = HashMap::<usize, usize, FixedState>::default();
    let (mut index, mut has_moved) = (0, false);
    while index < stops.len() {
        let Stop { state, is_instant, passed, pending, .. } = stops[index];
        if is_instant && pending > NEGLIGIBLE.max(SETTLED * passed) {
            let own = stops[index].links.clone().unwrap_or_else(|| {
                let first = links.len();
                for (to, weight) in chain.transitions(state) {
                    let stop = *stop_of.entry(to).or_insert_with(|| {
                        let is_instant = chain.duration(to) == Duration::Instant;
                        stops.push(Stop {
                            state: to,
                            is_instant,
                            passed: 0.0,
                            pending: 0.0,
                            links: None,
                        });
                        stops.len() - 1
                    });
                    links.push((stop, weight));
                }
                let total: f64 = links[first..].iter().map(|link| link.1).sum();
                links[first..].iter_mut().for_each(|link| link.1 /= total);
                first..links.len()
            });
            budget = budget.checked_sub(own.len())?;
            stops[index] = Stop {
                passed: passed + pending,
                pending: 0.0,
                links: Some(own.clone()),
                ..stops[index]
            };
            links[own].iter().for_each(|&(next, share)| stops[next].pending += pending * share);
            has_moved = true;
        }
        index += 1;
        if index == stops.len() && std::mem::take(&mut has_moved) {
            budget = budget.checked_sub(std::mem::take(&mut index))?;
        }
    }
    let ends = stops.iter().filter(|stop| !stop.is_instant && stop.pending > 0.0);
    let mut ends: Vec<_> = ends.map(|stop| (stop.state, stop.pending)).collect();
    ends.sort_unstable_by_key(|end| end.0);
    Some(ends)
}
