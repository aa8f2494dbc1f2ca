//! The boards of size 3, counted up to isomorphism.

use std::array::from_fn;

use crate::arrow::hash::random_word;
use crate::arrow::{Direction, Geometry, Heading, Shape};

const CELLS: usize = 9;

/// For each cell, the cells that it points at, one bit each.
type Rows = [u16; CELLS];

/// What [`classes_of_size_three`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ClassCounts {
    /// The classes under trivial changes, which are the distinct labelled graphs.
    pub labelled_graphs: usize,
    /// The classes under isomorphism.
    pub isomorphism_classes: usize,
}

/// Counts the 8⁹ square boards of size 3 up to isomorphism, in a second or two.
///
/// There are 1,010,303 classes in the plane and 43,691 on the torus. Size 5, with over 10¹⁹ labelled
/// graphs in the plane, is out of reach.
///
/// ```
/// use boardmath::arrow::{Torus, classes_of_size_three};
///
/// assert_eq!(classes_of_size_three::<Torus>().isomorphism_classes, 43_691);
/// ```
pub fn classes_of_size_three<G: Geometry<Cell = [usize; 2]>>() -> ClassCounts {
    let shape = Shape::<G>::new(3).expect("3 is a size");
    let choices: [Vec<u16>; CELLS] = from_fn(|index| {
        let cell = shape.cell_at(index);
        let distinct = Direction::all().filter(|&arrow| shape.normal_arrow(cell, arrow) == arrow);
        distinct
            .map(|arrow| shape.ray(cell, arrow).map(|to| 1 << shape.index_of(to)).sum())
            .collect()
    });
    let roots = [shape.start(), shape.goal()].map(|root| shape.index_of(root));
    let labelled_graphs = choices.iter().map(Vec::len).product();

    let graph = |mut number: usize| {
        from_fn(|cell| {
            let row = choices[cell][number % choices[cell].len()];
            number /= choices[cell].len();
            row
        })
    };
    let mut forms: Vec<_> =
        (0..labelled_graphs).map(|number| canonical_form(&graph(number), roots)).collect();
    forms.sort_unstable();
    forms.dedup();
    ClassCounts { labelled_graphs, isomorphism_classes: forms.len() }
}

fn targets(mut row: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let target = (row != 0).then(|| row.trailing_zeros() as usize)?;
        row &= row - 1;
        Some(target)
    })
}

/// Equal for two graphs exactly when they are isomorphic: the least adjacency matrix among the
/// numberings that put the roots first and sort the other cells by a colour that ignores labels.
fn canonical_form(rows: &Rows, roots: [usize; 2]) -> u128 {
    let mut colours = [u64::MAX; CELLS];
    let colour_roots = |colours: &mut [u64; CELLS]| (colours[roots[0]], colours[roots[1]]) = (0, 1);
    colour_roots(&mut colours);
    for _ in 0..2 {
        let as_target = colours.map(|colour| random_word(colour, 1));
        let as_source = colours.map(|colour| random_word(colour, 2));
        for (from, &row) in rows.iter().enumerate() {
            for to in targets(row) {
                colours[from] = colours[from].wrapping_add(as_target[to]);
                colours[to] = colours[to].wrapping_add(as_source[from]);
            }
        }
        colours = colours.map(|colour| colour.max(2));
        colour_roots(&mut colours);
    }
    let mut order: [usize; CELLS] = from_fn(|cell| cell);
    order.sort_unstable_by_key(|&cell| colours[cell]);
    least_matrix(rows, &colours, order, 0)
}

/// Tries every order of the cells from place `fixed` on that keeps the colours sorted.
fn least_matrix(rows: &Rows, colours: &[u64; CELLS], order: [usize; CELLS], fixed: usize) -> u128 {
    let is_tied = |&place: &usize| colours[order[place]] == colours[order[place + 1]];
    let Some(place) = (fixed..CELLS - 1).find(is_tied) else { return matrix(rows, order) };
    let tied = (place..CELLS).take_while(|&other| colours[order[other]] == colours[order[place]]);
    tied.fold(u128::MAX, |least, other| {
        let mut order = order;
        order.swap(place, other);
        least.min(least_matrix(rows, colours, order, place + 1))
    })
}

fn matrix(rows: &Rows, order: [usize; CELLS]) -> u128 {
    let mut places = [0; CELLS];
    for (place, cell) in order.into_iter().enumerate() {
        places[cell] = place;
    }
    let renumbered = |cell: usize| targets(rows[cell]).map(|to| 1 << places[to]).sum::<u16>();
    order.into_iter().fold(0, |matrix, cell| matrix << CELLS | u128::from(renumbered(cell)))
}
