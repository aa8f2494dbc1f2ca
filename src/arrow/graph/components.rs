//! Which cells reach one another.

use std::fmt;

use petgraph::graph::{DiGraph, NodeIndex};

use super::RootedGraph;
use super::rooted::checked_edge_count;
use crate::arrow::{Arrow, ArrowError, Board, Cell, Distances, Geometry, Heading, Shape};
use crate::graph::Components;

/// The most cells times directions for [`components`](super::BoardGraph::components): size 4,095
/// in the plane and on the torus, and 171 for a cube. Where the size is below the number of
/// directions, it counts in their place.
pub const MAX_COMPONENT_RAYS: usize = 1 << 27;

/// The largest sets of cells that all reach one another, from
/// [`components`](super::BoardGraph::components).
///
/// They are numbered from 0, so that no move leads to a component with a larger number.
///
/// ```
/// use boardmath::prelude::*;
///
/// let components = TorusBoard::from_fn(5, |_| Direction::E)?.components()?;
/// assert_eq!(components.count(), 5);
/// assert_eq!(components.of([1, 0]), components.of([1, 4]));
/// assert!(components.iter().all(|cells| cells.len() == 5));
/// # Ok::<(), boardmath::Error>(())
/// ```
#[derive(Clone)]
pub struct StrongComponents<G: Geometry> {
    shape: Shape<G>,
    components: Components,
}

impl<G: Geometry> StrongComponents<G> {
    pub(super) fn new<B: Board<Geometry = G> + ?Sized>(board: &B) -> Result<Self, ArrowError> {
        let shape = board.shape();
        let limit = MAX_COMPONENT_RAYS / Arrow::<G>::COUNT.min(shape.size());
        Shape::<G>::with_cell_limit(shape.size(), limit as u64)?;

        // A ray can stop at the first cell with the same arrow, which sees the rest of it. The same
        // cells are then reached, and at most one edge enters a cell from each direction.
        let arrows: Vec<_> = shape.cells().map(|cell| board.arrow(cell)).collect();
        let shortened_ray = |from: usize| {
            let (arrows, mut relayed) = (&arrows, false);
            let ray = crate::arrow::game::moves(shape, shape.cell_at(from), arrows[from]);
            ray.map(move |to| shape.index_of(to))
                .take_while(move |&to| !std::mem::replace(&mut relayed, arrows[to] == arrows[from]))
                .map(|to| to as u32)
        };
        let (mut offsets, mut targets) = (vec![0], Vec::new());
        for from in 0..arrows.len() {
            targets.extend(shortened_ray(from));
            offsets.push(targets.len() as u32);
        }
        let ray = |from: usize| &targets[offsets[from] as usize..offsets[from + 1] as usize];
        Ok(Self { shape, components: Components::new(arrows.len(), 0..arrows.len(), ray) })
    }

    /// How many components there are.
    pub fn count(&self) -> usize {
        self.components.count()
    }

    /// The number of the component that holds `cell`, or `None` if the cell is off the board.
    pub fn of(&self, cell: G::Cell) -> Option<usize> {
        self.components.of(self.shape.index_of(self.shape.check(cell).ok()?))
    }

    /// The cells of each component, row by row, from component 0 on.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = G::Cell>> {
        let cell_at = |&index: &u32| self.shape.cell_at(index as usize);
        self.components.iter().map(move |members| members.iter().map(cell_at))
    }
}

impl<G: Geometry> fmt::Debug for StrongComponents<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Vec::from_iter)).finish()
    }
}

pub(super) fn is_strongly_connected<B: Board + ?Sized>(board: &B) -> bool {
    let shape = board.shape();
    let has_every_cell = |reached: Distances<_>| reached.iter().count() == shape.cell_count();
    shape.cells().all(|cell| board.moves(cell).len() > 0)
        && board.between(shape.goal(), shape.goal()).is_ok_and(|round_trip| {
            has_every_cell(round_trip.distances_from_start())
                && has_every_cell(round_trip.distances_to_goal())
        })
}

pub(super) fn condensation<B: Board + ?Sized>(
    board: &B,
) -> Result<RootedGraph<Vec<Cell<B>>>, ArrowError> {
    checked_edge_count(board)?;
    let components = StrongComponents::new(board)?;
    let node = |cell| components.of(cell).map_or(NodeIndex::end(), NodeIndex::new);
    let mut graph = DiGraph::with_capacity(components.count(), 0);
    let mut latest_source = vec![NodeIndex::end(); components.count()];
    for cells in components.iter() {
        let from = graph.add_node(Vec::from_iter(cells));
        for place in 0..graph[from].len() {
            // Moves lead only to this component and to those already added.
            for to in board.moves(graph[from][place]).map(node).filter(|&to| to < from) {
                if std::mem::replace(&mut latest_source[to.index()], from) != from {
                    graph.add_edge(from, to, ());
                }
            }
        }
    }
    Ok(RootedGraph { graph, start: node(board.shape().start()), goal: node(board.shape().goal()) })
}
