//! Isomorphism of graphs with two roots: refine by roots and degrees, and guess only where that
//! leaves a choice.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;

use super::partition::Partition;
use crate::arrow::{ArrowError, Board, BoardGraph, Cell, RootedGraph};

/// The budget for two boards is this, plus [`BUDGET_PER_EDGE`] for each edge of one.
const BASE_BUDGET: u64 = 500_000_000;
const BUDGET_PER_EDGE: u64 = 100;

impl<N> RootedGraph<N> {
    /// The node of `other` for each node of this graph, under a one-to-one map that keeps the
    /// start, the goal and the edges; or `None` if there is no such map. What nodes carry is ignored.
    ///
    /// `budget` bounds the visits to nodes and edges, of which a second holds about 10⁸. The graphs
    /// of boards seldom need more than twenty for each edge.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// let board = ArrowBoard::seeded(21, 1)?;
    /// let (graph, mirrored) = (board.graph()?, board.reflected().graph()?);
    /// let map = graph.isomorphism(&mirrored, 1_000_000)?.expect("a reflection keeps the graph");
    /// assert_eq!(map[graph.goal.index()], mirrored.goal);
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the budget runs out with guesses still to make, or a root is not a node of its graph.
    pub fn isomorphism<M>(
        &self,
        other: &RootedGraph<M>,
        budget: u64,
    ) -> Result<Option<Vec<NodeIndex>>, ArrowError> {
        let mut roots = self.roots()?.into_iter().zip(other.roots()?);
        let nodes = self.graph.node_count() as u32;
        if self.graph.node_count() != other.graph.node_count()
            || self.graph.edge_count() != other.graph.edge_count()
        {
            return Ok(None);
        }
        let mut partition = Partition::new(&self.graph, &other.graph);
        let found = roots.all(|(root, image)| partition.pair(root as u32, image as u32))
            && pair_the_rest(&mut partition, nodes, budget)?;
        let image = |node| NodeIndex::new(partition.images(node)[0] as usize);
        Ok(found.then(|| (0..nodes).map(image).collect()))
    }
}

#[expect(clippy::type_complexity, reason = "an alias would hide the two cell types")]
pub(in crate::arrow) fn board_isomorphism<A: Board + ?Sized, B: Board + ?Sized>(
    first: &A,
    second: &B,
) -> Result<Option<BTreeMap<Cell<A>, Cell<B>>>, ArrowError> {
    if first.shape().cell_count() != second.shape().cell_count() {
        return Ok(None);
    }
    let (first, second) = (first.graph()?, second.graph()?);
    let budget = BASE_BUDGET + BUDGET_PER_EDGE * first.graph.edge_count() as u64;
    Ok(first.isomorphism(&second, budget)?.map(|images| {
        let images = images.into_iter().map(|image| second.graph[image]);
        first.graph.node_weights().copied().zip(images).collect()
    }))
}

/// A node whose image is being guessed.
struct Guess {
    /// The node's place in the order of guessing.
    rank: usize,
    /// The number of classes before the guess.
    class_count: usize,
    /// The image tried first. The others are listed only if that fails, which is rare.
    first: u32,
    others: Option<Vec<u32>>,
}

/// Guesses images until each class has one node a side. Returns `false` if no guesses work.
///
/// Boards have many interchangeable parts, and plain backtracking would try every arrangement of
/// them before blaming the part that differs. So a node that runs out of images for the first time
/// moves to the front of the order, and the search starts again. That happens once a node at most.
fn pair_the_rest(partition: &mut Partition, nodes: u32, budget: u64) -> Result<bool, ArrowError> {
    let mut order: Vec<u32> = (0..nodes).collect();
    let mut troublesome = 0;
    let unguessed = partition.class_count();
    let mut guesses: Vec<Guess> = Vec::new();
    loop {
        let next = guesses.last().map_or(0, |guess| guess.rank + 1);
        let is_open = |&rank: &usize| partition.images(order[rank]).len() > 1;
        let Some(rank) = (next..order.len()).find(is_open) else { return Ok(true) };
        partition.work += (rank - next) as u64;
        let first = partition.images(order[rank])[0];
        guesses.push(Guess { rank, class_count: partition.class_count(), first, others: None });

        let mut attempt = Some(first);
        while let Some(guess) = guesses.last_mut() {
            if partition.work > budget {
                return Err(ArrowError::IsomorphismUndecided { budget });
            }
            let node = order[guess.rank];
            if attempt.take().is_some_and(|image| partition.pair(node, image)) {
                break;
            }
            partition.merge_back(guess.class_count);
            attempt = guess.next_image(partition.images(node));
            if attempt.is_some() {
                continue;
            }
            let rank = guess.rank;
            guesses.pop();
            if guesses.is_empty() {
                return Ok(false);
            }
            if rank >= troublesome {
                order.swap(troublesome, rank);
                troublesome += 1;
                guesses.clear();
                partition.merge_back(unguessed);
            }
        }
    }
}

impl Guess {
    fn next_image(&mut self, images: &[u32]) -> Option<u32> {
        let others = || images.iter().copied().filter(|&image| image != self.first).collect();
        self.others.get_or_insert_with(others).pop()
    }
}
