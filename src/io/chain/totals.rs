//! Rows and columns of totals, which are no states.

use super::axes::{Axis, Grid};
use super::moves::Moves;
use super::names::folded;
use super::reading::is_near;
use super::{Layout, Reading};
use crate::io::error::{Fault, Problem};
use crate::io::heading::words;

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
    /// How many entries of the others it stands for, at most, and how many of its own it has.
    extent: (usize, usize),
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
            extent: (lines.iter().map(|line| line.terms).max().unwrap_or(0), filled),
        }
    }
}

/// Leaves out a row or column that is named as totals and adds up. One that only adds up, or is only
/// so named and holds the largest entries, is refused, unless the table is a chain as it stands.
pub(super) fn remove(grid: &mut Grid) -> Result<(), Fault> {
    let axes = [&grid.rows, &grid.columns];
    let named =
        axes.map(|axis| (0..axis.len).rfind(|&at| axis.names.get(at).is_some_and(is_totals_name)));
    if axes.iter().any(|axis| axis.len < 2) && named == [None, None] {
        return Ok(());
    }
    let places = [0, 1].map(|side| named[side].unwrap_or(axes[side].len.saturating_sub(1)));
    let names = [0, 1].map(|side| axes[side].names.get(places[side]));
    let margins = [(0, Layout::ByRows), (1, Layout::ByColumns)].map(|(side, layout)| {
        Margin::of(&grid.moves, layout, places[side], named[1 - side], axes[1 - side].len)
    });
    grid.moves.states = grid.rows.len.max(grid.columns.len);
    let is_chain = || Reading::of(&grid.moves, None).is_ok();

    let mut is_totals = [false; 2];
    for side in 0..2 {
        let (margin, twin) = (&margins[side], &margins[1 - side]);
        let is_paired = names[0] == names[1];
        let is_alone = names[side].is_some_and(|name| axes[1 - side].names.find(name).is_none());
        // What is both a row and a column must be totals both ways.
        let holds = |test: fn(&Margin) -> bool| {
            is_alone && test(margin) || is_paired && test(margin) && test(twin)
        };
        let is_last = places[side] + 1 == axes[side].len;
        let is_doubtful = if named[side].is_some() {
            is_totals[side] = is_alone && (margin.adds_up || margin.is_shares && is_last)
                || holds(|margin| margin.adds_up) && !is_chain();
            !is_totals[side] && holds(|margin| margin.dominates)
        } else {
            holds(|margin| margin.adds_up && margin.extent.0 > 1 && margin.extent.1 > 1)
        };
        if is_doubtful && !is_chain() {
            let name =
                names[side].map_or("the last row and column".into(), |name| format!("{name:?}"));
            return Err(grid.fault(Problem::Totals(name)));
        }
    }
    for side in (0..2).filter(|&side| is_totals[side]) {
        let at = places[side] as u32;
        grid.moves.list.retain_mut(|m| {
            let place = if side == 0 { &mut m.from } else { &mut m.to };
            let is_kept = *place != at;
            *place -= u32::from(*place > at);
            is_kept
        });
        let axis: &mut Axis = if side == 0 { &mut grid.rows } else { &mut grid.columns };
        axis.names.remove(places[side]);
        axis.len -= 1;
        grid.moves.had_totals = true;
    }
    Ok(())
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
