//! The graph of a board, and what can be told about it without listing its edges.

mod components;
mod degrees;
mod recover;
mod rooted;

use std::collections::BTreeMap;

pub use components::{MAX_COMPONENT_RAYS, StrongComponents};
pub use rooted::{MAX_GRAPH_SIZE, RootedGraph};

use super::symmetry::board_isomorphism;
use super::{ArrowError, Board, Cell};

/// Questions about G(A), the graph of a board A. Every [`Board`] has them.
///
/// The nodes of G(A) are the cells, and an edge goes from each cell to each cell that it points at.
/// The goal's arrow counts too, though a game ends there. A random board of size n has about 5n³/12
/// edges, so only [`graph`](Self::graph), [`condensation`](Self::condensation) and
/// [`isomorphism`](Self::isomorphism) go through them all.
///
/// ```
/// use boardmath::prelude::*;
///
/// let board: ArrowBoard = "E S SW\nE N W\nN N NW".parse()?;
/// assert_eq!(board.edge_count(), 17);
/// assert_eq!(board.out_degrees()[0], 2);
/// assert_eq!(board.in_degrees()[board.shape().index_of([1, 1])], 6);
/// assert_eq!(board.components()?.count(), 4);
/// assert!(!board.is_strongly_connected());
/// # Ok::<(), boardmath::Error>(())
/// ```
pub trait BoardGraph: Board {
    /// G(A) as a petgraph graph. Each node carries its cell, and has that cell's
    /// [number](super::Shape::index_of) as its index.
    ///
    /// ```
    /// use boardmath::{petgraph::algo::dijkstra, prelude::*};
    ///
    /// let rooted = ArrowBoard::spiral(5)?.graph()?;
    /// let distances = dijkstra(&rooted.graph, rooted.start, None, |_| 1);
    /// assert_eq!(distances[&rooted.goal], 9);
    /// assert!(ArrowBoard::seeded(1001, 1)?.graph().is_err());
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it has more than [`MAX_GRAPH_SIZE`] nodes or edges.
    fn graph(&self) -> Result<RootedGraph<Cell<Self>>, ArrowError> {
        rooted::graph(self)
    }

    /// The number of edges, in time linear in the cells.
    fn edge_count(&self) -> u64 {
        self.shape().cells().map(|cell| self.moves(cell).len() as u64).sum()
    }

    /// How many cells each cell points at, by its [number](super::Shape::index_of), in time linear
    /// in the cells.
    fn out_degrees(&self) -> Vec<usize> {
        self.shape().cells().map(|cell| self.moves(cell).len()).collect()
    }

    /// How many cells point at each cell, by its [number](super::Shape::index_of), in time linear
    /// in the cells.
    fn in_degrees(&self) -> Vec<usize> {
        degrees::in_degrees(self)
    }

    /// The strongly connected components, in time and memory linear in the cells.
    ///
    /// # Errors
    /// If the board is past [`MAX_COMPONENT_RAYS`].
    fn components(&self) -> Result<StrongComponents<Self::Geometry>, ArrowError> {
        StrongComponents::new(self)
    }

    /// Whether every cell reaches every cell, in time linear in the cells. It stops at the first
    /// cell without a move, so a random flat board is settled at once.
    fn is_strongly_connected(&self) -> bool {
        components::is_strongly_connected(self)
    }

    /// The acyclic graph of the [`components`](Self::components), with one edge for each pair that
    /// a move joins. Each node carries its cells, and has its component's number as its index.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let rooted = TorusBoard::from_fn(5, |_| Direction::E)?.condensation()?;
    /// assert_eq!((rooted.graph.node_count(), rooted.graph.edge_count()), (5, 0));
    /// assert!(rooted.graph[rooted.start].contains(&[0, 4]));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`graph`](Self::graph) and [`components`](Self::components).
    fn condensation(&self) -> Result<RootedGraph<Vec<Cell<Self>>>, ArrowError> {
        components::condensation(self)
    }

    /// A one-to-one map from these cells to those of `other` that keeps the start, the goal and the
    /// edges, or `None` if the boards are not isomorphic.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = ArrowBoard::spiral(21)?;
    /// let map = board.isomorphism(&board.reflected())?.expect("a reflection keeps the graph");
    /// assert_eq!(map[&[0, 20]], [20, 0]);
    /// assert_eq!(board.isomorphism(&ArrowBoard::long(21)?)?, None);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`graph`](Self::graph), or if the search gives up, which takes it seconds on small boards.
    /// [`RootedGraph::isomorphism`] takes a budget of your own.
    #[expect(clippy::type_complexity, reason = "an alias would hide the two cell types")]
    fn isomorphism<B: Board + ?Sized>(
        &self,
        other: &B,
    ) -> Result<Option<BTreeMap<Cell<Self>, Cell<B>>>, ArrowError> {
        board_isomorphism(self, other)
    }
}

impl<B: Board + ?Sized> BoardGraph for B {}
