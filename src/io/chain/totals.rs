//! Rows and columns of totals, which are no states.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::grid::Grid;
use super::moves::Moves;
use super::names::folded;
use crate::io::error::{Fault, Problem};
use crate::io::heading::words;
use crate::io::reading::{Layout, Reading, is_near};

/// Each takes a pass over the table to find, so their number is bounded.
const MOST_TOTALS: usize = 5;

fn is_totals_name(name: &str) -> bool {
    const WORDS: [&str; 8] = ["total", "totals", "sum", "sums", "all", "overall", "margin", "σ"];
    words(&folded(name)).iter().any(|word| WORDS.contains(&&word[..]))
}

/// How one row or column compares with the others beside it.
struct Margin {
    /// Each of its entries is the sum of the others.
    adds_up: bool,
    /// No entry is less than any of the others.
    dominates: bool,
    /// Its own entries sum to 1 or 100, as a margin of shares does.
    is_shares: bool,
    /// It has several entries, and several to add, so that adding up is hardly chance.
    is_broad: bool,
}

impl Margin {
    /// Of the row or column `at`, leaving out the line of totals that crosses it.
    fn of(moves: &Moves, layout: Layout, at: usize, crossing: Option<usize>, len: usize) -> Self {
        #[derive(Clone, Copy, Default)]
        struct Across {
            own: f64,
            others: f64,
            largest: f64,
            terms: usize,
        }
        let mut lines = vec![Across::default(); len];
        for m in &moves.list {
            let (place, across) = m.ends(layout);
            let line = &mut lines[across];
            if place == at {
                line.own += m.entry;
            } else if Some(across) != crossing {
                (line.others, line.largest) = (line.others + m.entry, line.largest.max(m.entry));
                line.terms += 1;
            }
        }
        let lines = (0..).zip(lines).filter(|&(across, _)| Some(across) != crossing);
        let lines: Vec<Across> = lines.map(|(_, line)| line).collect();
        let (unit, sum) = (moves.digits.unit(), lines.iter().map(|line| line.own).sum());
        // The largest entry is added to both sides as a scale, since a generator's totals are 0.
        let adds_up = |line: &Across| {
            let scale = if line.own == 0.0 { line.largest } else { 0.0 };
            is_near(line.others + scale, line.own + scale, line.terms + 1, unit)
        };
        let filled = lines.iter().filter(|line| line.own != 0.0).count();
        Self {
            adds_up: lines.iter().all(adds_up),
            dominates: lines.iter().all(|line| line.own >= line.largest),
            is_shares: [1.0, 100.0].iter().any(|&whole| is_near(sum, whole, filled, unit)),
            is_broad: filled > 1 && lines.iter().any(|line| line.terms > 1),
        }
    }
}

/// Leaves out the rows and columns of totals.
pub(super) fn remove(grid: &mut Grid) -> Result<(), Fault> {
    // A sheet may have totals of a table that has totals already.
    for _ in 0..MOST_TOTALS {
        let found = find(grid)?;
        if found == [None, None] {
            return Ok(());
        }
        let kept = |place: &mut u32, removed: Option<usize>| {
            let order = removed.map_or(Less, |removed| (*place as usize).cmp(&removed));
            *place -= u32::from(order == Greater);
            order != Equal
        };
        grid.moves.list.retain_mut(|m| kept(&mut m.from, found[0]) && kept(&mut m.to, found[1]));
        grid.moves.had_totals = true;
        for (axis, at) in [&mut grid.rows, &mut grid.columns].into_iter().zip(found) {
            if let Some(at) = at {
                axis.names.remove(at);
                axis.len -= 1;
            }
        }
    }
    Err(grid.fault(Problem::Totals("many rows or columns".into())))
}

/// The row and the column that are named as totals and add up. One that only adds up, or is only so
/// named and holds the largest entries, is refused, unless the table is a chain as it stands.
fn find(grid: &mut Grid) -> Result<[Option<usize>; 2], Fault> {
    grid.moves.states = grid.rows.len.max(grid.columns.len);
    let is_chain = || Reading::of(&grid.moves, None).is_ok();
    let axes = [&grid.rows, &grid.columns];
    let named =
        axes.map(|axis| (0..axis.len).rfind(|&at| axis.names.get(at).is_some_and(is_totals_name)));
    let places = [0, 1].map(|side| named[side].unwrap_or(axes[side].len.saturating_sub(1)));
    let names = [0, 1].map(|side| axes[side].names.get(places[side]));
    let margins = [(0, Layout::ByRows), (1, Layout::ByColumns)].map(|(side, layout)| {
        Margin::of(&grid.moves, layout, places[side], named[1 - side], axes[1 - side].len)
    });

    let mut found = [None; 2];
    for (side, margin) in margins.iter().enumerate() {
        let is_alone = names[side].is_some_and(|name| axes[1 - side].names.find(name).is_none());
        // What is both a row and a column must be totals both ways.
        let holds = |test: fn(&Margin) -> bool| {
            test(margin) && (is_alone || names[0] == names[1] && test(&margins[1 - side]))
        };
        let is_last_shares = is_alone && margin.is_shares && places[side] + 1 == axes[side].len;
        let adds_up = holds(|margin| margin.adds_up);
        let is_doubtful = match named[side] {
            Some(at) if is_last_shares || adds_up && (is_alone || !is_chain()) => {
                found[side] = Some(at);
                false
            }
            Some(_) => holds(|margin| margin.dominates),
            None => adds_up && holds(|margin| margin.is_broad),
        };
        if is_doubtful && !is_chain() {
            let name =
                names[side].map_or("the last row and column".into(), |name| format!("{name:?}"));
            return Err(grid.fault(Problem::Totals(name)));
        }
    }
    Ok(found)
}

/// Refuses a list of weights that holds totals, as a table with margins does once it is unfolded.
pub(super) fn check_list(moves: &Moves) -> Result<(), Fault> {
    let is_short =
        |name: &&str| name.len() <= "grand totals".len() && !name.contains(char::is_numeric);
    let mut names = moves.names.iter().enumerate();
    let Some((at, _)) = names.find(|(_, name)| is_short(name) && is_totals_name(name)) else {
        return Ok(());
    };
    let own = || moves.list.iter().filter(|m| m.from as usize == at || m.to as usize == at);
    let stands_apart = own().all(|m| m.from == m.to);
    let adds_up = |layout| Margin::of(moves, layout, at, Some(at), moves.states).adds_up;
    match own().next() {
        Some(m) if stands_apart || adds_up(Layout::ByRows) || adds_up(Layout::ByColumns) => {
            Err(Problem::Totals(moves.name(at)).on_line(m.line))
        }
        _ => Ok(()),
    }
}
