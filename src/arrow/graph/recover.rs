//! From a labelled graph back to its board.

use petgraph::graph::NodeIndex;

use super::RootedGraph;
use crate::arrow::{Arrow, ArrowError, Coordinates, Geometry, Grid, Heading, Shape};

impl<G: Geometry> Grid<G> {
    /// The board, in [normal form](Self::normal_form), whose graph is `rooted`. Each node carries
    /// its cell; nodes may come in any order, and a repeated edge counts once.
    ///
    /// A labelled graph is that of a board exactly when the edges from each cell make up one ray.
    ///
    /// ```
    /// use boardmath::arrow::ArrowError;
    /// use boardmath::prelude::*;
    ///
    /// let board = ArrowBoard::seeded(5, 1)?;
    /// let mut rooted = board.graph()?;
    /// assert_eq!(ArrowBoard::from_graph(&rooted)?, board.normal_form());
    ///
    /// rooted.graph.add_edge(0.into(), 7.into(), ());  // a knight's move
    /// assert_eq!(ArrowBoard::from_graph(&rooted), Err(ArrowError::NotARay { cell: vec![0, 0] }));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// Says why there is no such board: the nodes are not the cells of a board once each, the roots
    /// are not its start and goal, or the edges from some cell are not a ray.
    pub fn from_graph(rooted: &RootedGraph<G::Cell>) -> Result<Self, ArrowError> {
        let graph = &rooted.graph;
        let (nodes, dimension) = (graph.node_count(), G::Cell::DIMENSION);
        let size = (nodes as f64).powf(1.0 / dimension as f64).round() as usize;
        if size.checked_pow(dimension as u32) != Some(nodes) {
            return Err(ArrowError::NodeCount { nodes, dimension });
        }
        let shape = Shape::<G>::new(size)?;

        let mut node_of = vec![NodeIndex::end(); nodes];
        for node in graph.node_indices() {
            let slot = &mut node_of[shape.index_of(shape.check(graph[node])?)];
            if std::mem::replace(slot, node) != NodeIndex::end() {
                return Err(ArrowError::RepeatedCell { cell: graph[node].as_ref().to_vec() });
            }
        }
        let [start, goal] = rooted.roots()?.map(|root| graph[NodeIndex::new(root)]);
        if [start, goal] != [shape.start(), shape.goal()] {
            let (start, goal) = (start.as_ref().to_vec(), goal.as_ref().to_vec());
            return Err(ArrowError::WrongRoots { start, goal });
        }

        let arrows = shape.cells().zip(node_of).map(|(cell, node)| {
            let targets = graph.neighbors(node).map(|to| graph[to]).collect();
            arrow_for(shape, cell, targets)
                .ok_or_else(|| ArrowError::NotARay { cell: cell.as_ref().to_vec() })
        });
        Self::from_cells(size, arrows.collect::<Result<Vec<_>, _>>()?)
    }
}

/// The first arrow on `from` that points at the `targets` and no more.
fn arrow_for<G: Geometry>(
    shape: Shape<G>,
    from: G::Cell,
    mut targets: Vec<G::Cell>,
) -> Option<Arrow<G>> {
    targets.sort_unstable();
    targets.dedup();
    Arrow::<G>::all().find(|&arrow| {
        shape.reach(from, arrow) == targets.len()
            && targets.iter().all(|&to| shape.aims_at(from, arrow, to))
    })
}
