//! Graphs with a start and a goal.

use std::fmt::Debug;

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::arrow::{ArrowError, Between, Board, Cell};

/// The most nodes, and the most edges, of a graph that is built: 800 MB of edges. Every square
/// board up to size 367 fits, and a random flat one up to about 490.
pub const MAX_GRAPH_SIZE: usize = 50_000_000;

/// A directed graph with two roots, such as [`graph`](super::BoardGraph::graph) gives.
#[derive(Debug, Clone)]
pub struct RootedGraph<N> {
    /// The nodes and edges.
    pub graph: DiGraph<N, ()>,
    /// The node where a game begins.
    pub start: NodeIndex,
    /// The node that wins a game.
    pub goal: NodeIndex,
}

impl<N> RootedGraph<N> {
    /// The graph in Graphviz's DOT language, with the start boxed and the goal doubly circled.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let dot = ArrowBoard::spiral(3)?.graph()?.to_dot();
    /// assert!(dot.contains(r#"4 [ label = "[1, 1]" peripheries = 2 ]"#));
    /// assert!(dot.contains("3 -> 4"));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    pub fn to_dot(&self) -> String
    where
        N: Debug,
    {
        let style = |_, (node, _)| {
            let start = if node == self.start { "shape = box " } else { "" };
            let goal = if node == self.goal { "peripheries = 2 " } else { "" };
            [start, goal].concat()
        };
        let plain = |_, _| String::new();
        format!("{:?}", Dot::with_attr_getters(&self.graph, &[Config::EdgeNoLabel], &plain, &style))
    }

    /// The start and the goal, which users may have set to anything.
    pub(in crate::arrow) fn roots(&self) -> Result<[usize; 2], ArrowError> {
        let (roots, nodes) = ([self.start.index(), self.goal.index()], self.graph.node_count());
        match roots.into_iter().find(|&root| root >= nodes) {
            Some(root) => Err(ArrowError::MissingRoot { root, nodes }),
            None => Ok(roots),
        }
    }
}

/// The number of edges of a board whose graph is small enough to build.
pub(super) fn checked_edge_count<B: Board + ?Sized>(board: &B) -> Result<usize, ArrowError> {
    let shape = board.shape();
    let too_large = ArrowError::GraphTooLarge { size: shape.size(), limit: MAX_GRAPH_SIZE };
    let mut edges = 0;
    for cell in shape.cells() {
        edges += board.moves(cell).len();
        if edges.max(shape.cell_count()) > MAX_GRAPH_SIZE {
            return Err(too_large);
        }
    }
    Ok(edges)
}

pub(super) fn graph<B: Board + ?Sized>(board: &B) -> Result<RootedGraph<Cell<B>>, ArrowError> {
    let board = &Between::fixed(board);
    let shape = board.shape();
    let node = |cell| NodeIndex::new(shape.index_of(cell));
    let mut graph = DiGraph::with_capacity(shape.cell_count(), checked_edge_count(board)?);
    for cell in shape.cells() {
        graph.add_node(cell);
    }
    for from in shape.cells() {
        for to in board.moves(from) {
            graph.add_edge(node(from), node(to), ());
        }
    }
    Ok(RootedGraph { graph, start: node(shape.start()), goal: node(shape.goal()) })
}
