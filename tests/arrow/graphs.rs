//! Graphs, degrees and components, against plain rays and petgraph.

use std::collections::BTreeSet;

use boardmath::arrow::{ArrowError, Flat, Geometry, Grid, Plane, RootedGraph, Shape, Torus};
use boardmath::petgraph::{Direction::Incoming, algo, visit::EdgeRef};
use boardmath::prelude::*;

use crate::plain::{self, Cylinder};
use crate::reference;

/// Random boards, and boards of two directions, whose lines hold many equal arrows.
pub fn varied<G: Geometry>(size: usize, seeds: u64) -> impl Iterator<Item = Grid<G>> {
    (0..seeds).flat_map(move |seed| {
        let random = Grid::<G>::seeded(size, seed).unwrap();
        let first: Vec<_> = random.arrows().take(2).collect();
        let few = Grid::from_cells(size, random.arrows().map(|arrow| first[arrow.index() % 2]));
        [random, few.unwrap()]
    })
}

/// The edges, as pairs of what their ends carry.
fn edges<N: Ord + Clone>(rooted: &RootedGraph<N>) -> Vec<(N, N)> {
    let graph = &rooted.graph;
    let ends = graph.edge_references().map(|edge| (edge.source(), edge.target()));
    let mut edges: Vec<_> =
        ends.map(|(from, to)| (graph[from].clone(), graph[to].clone())).collect();
    edges.sort();
    edges
}

pub fn agrees_with_petgraph<B: Board>(board: &B) {
    let (shape, rooted) = (board.shape(), board.graph().unwrap());
    let graph = &rooted.graph;
    let rays = shape
        .cells()
        .flat_map(|from| plain::moves(board, from).into_iter().map(move |to| (from, to)));
    assert_eq!(edges(&rooted), Vec::from_iter(BTreeSet::from_iter(rays)));
    assert_eq!([graph[rooted.start], graph[rooted.goal]], [shape.start(), shape.goal()]);
    assert_eq!(board.edge_count(), graph.edge_count() as u64);
    let distances = algo::dijkstra(graph, rooted.start, None, |_| 1);
    assert_eq!(board.length(), distances.get(&rooted.goal).copied());

    let (in_degrees, out_degrees) = (board.in_degrees(), board.out_degrees());
    for node in graph.node_indices() {
        assert_eq!(out_degrees[node.index()], graph.neighbors(node).count());
        assert_eq!(in_degrees[node.index()], graph.neighbors_directed(node, Incoming).count());
    }

    let mut condensed = algo::condensation(graph.clone(), true);
    condensed.node_weights_mut().for_each(|cells| cells.sort());
    let components = board.components().unwrap();
    let found: BTreeSet<_> = components.iter().map(Vec::from_iter).collect();
    assert_eq!(found, condensed.node_weights().cloned().collect());
    assert_eq!(board.is_strongly_connected(), condensed.node_count() == 1);

    let ours = board.condensation().unwrap();
    assert!(ours.graph.edge_references().all(|edge| edge.target() < edge.source()));
    assert_eq!(components.of(shape.goal()), Some(ours.goal.index()));
    assert!(ours.graph[ours.start].contains(&shape.start()));
    assert_eq!(
        edges(&ours),
        edges(&RootedGraph { graph: condensed, start: ours.start, goal: ours.goal })
    );
}

fn check_geometry<G: Geometry>(sizes: &[usize]) {
    for &size in sizes {
        let shape = Shape::<G>::new(size).unwrap();
        let range = shape.edge_count_range();
        let (sparsest, densest) = (Grid::<G>::sparsest(size), Grid::<G>::densest(size));
        assert_eq!(sparsest.unwrap().edge_count()..=densest.unwrap().edge_count(), range);
        for board in varied::<G>(size, 15) {
            agrees_with_petgraph(&board);
            assert!(range.contains(&board.edge_count()));
            assert_eq!(Grid::from_graph(&board.graph().unwrap()), Ok(board.normal_form()));
        }
        for (index, cell) in shape.cells().enumerate() {
            let most = Grid::<G>::pointing_at(size, cell).unwrap().in_degrees()[index];
            assert_eq!(shape.max_in_degree(cell), Ok(most));
        }
    }
}

#[test]
fn every_geometry_agrees_with_petgraph() {
    check_geometry::<Plane>(&[3, 5, 11]);
    check_geometry::<Torus>(&[3, 5, 9]);
    check_geometry::<Cylinder>(&[3, 7]);
    check_geometry::<Flat<1>>(&[7]);
    check_geometry::<Flat<3>>(&[3, 5]);
    check_geometry::<Torus<3>>(&[3]);
}

#[test]
fn the_reference_boards() {
    for entry in reference::entries("boards") {
        let board: ArrowBoard = reference::board(&entry);
        assert_eq!(entry["edges"], board.edge_count());
        assert_eq!(entry["components"], board.components().unwrap().count());
    }
}

#[test]
fn the_bounds_in_the_plane_have_their_closed_forms() {
    for size in (3..=41).step_by(2) {
        let (shape, n) = (Shape::<Plane>::new(size).unwrap(), size as u64);
        let range = n * (n - 1) * (n - 2) / 6..=n * (n - 1) * (5 * n + 2) / 6;
        assert_eq!(shape.edge_count_range(), range);
        for cell in shape.cells() {
            let ring = cell[0].abs_diff(size / 2).max(cell[1].abs_diff(size / 2));
            assert_eq!(shape.max_in_degree(cell), Ok(4 * (size - 1) - 2 * ring));
        }
    }
}

#[test]
fn size_1001_has_components_but_no_graph() {
    let rows = TorusBoard::from_fn(1001, |_| Direction::E).unwrap();
    assert_eq!(rows.components().unwrap().count(), 1001);
    assert!(rows.in_degrees().iter().all(|&degree| degree == 1000));
    assert!(matches!(rows.graph(), Err(ArrowError::GraphTooLarge { size: 1001, .. })));
    assert!(matches!(rows.condensation(), Err(ArrowError::GraphTooLarge { .. })));

    // One cell of each row turns south, which joins the rows.
    let turn = |[row, column]: [usize; 2]| if row == column { Direction::S } else { Direction::E };
    let joined = TorusBoard::from_fn(1001, turn).unwrap();
    assert!(joined.is_strongly_connected() && !rows.is_strongly_connected());
    assert_eq!(joined.components().unwrap().count(), 1);

    let huge = ArrowBoard::seeded(16_383, 1).unwrap();
    assert!(huge.graph().is_err() && huge.components().is_err() && !huge.is_strongly_connected());
}

#[test]
fn a_graph_of_no_board_is_refused_with_the_reason() {
    let refusal = |spoil: fn(&mut RootedGraph<[usize; 2]>)| {
        let mut rooted = ArrowBoard::spiral(3).unwrap().graph().unwrap();
        spoil(&mut rooted);
        ArrowBoard::from_graph(&rooted).unwrap_err()
    };
    let extra_node = refusal(|rooted| _ = rooted.graph.add_node([3, 3]));
    assert_eq!(extra_node, ArrowError::NodeCount { nodes: 10, dimension: 2 });
    assert!(matches!(refusal(|rooted| rooted.graph.clear()), ArrowError::SizeTooSmall { .. }));
    assert!(matches!(
        refusal(|rooted| rooted.graph[rooted.goal] = [0, 3]),
        ArrowError::OffBoard { .. }
    ));
    let twice = refusal(|rooted| rooted.graph[rooted.goal] = [0, 1]);
    assert_eq!(twice, ArrowError::RepeatedCell { cell: vec![0, 1] });
    assert!(matches!(refusal(|rooted| rooted.goal = 1.into()), ArrowError::WrongRoots { .. }));
    assert_eq!(
        refusal(|rooted| rooted.goal = 9.into()),
        ArrowError::MissingRoot { root: 9, nodes: 9 }
    );
    let half_a_ray = refusal(|rooted| _ = rooted.graph.remove_edge(0.into()));
    assert_eq!(half_a_ray, ArrowError::NotARay { cell: vec![0, 0] });
    // Only the centre cannot point off the board.
    assert_eq!(
        refusal(|rooted| rooted.graph.clear_edges()),
        ArrowError::NotARay { cell: vec![1, 1] }
    );
}

#[test]
fn dot_lists_every_edge_and_keeps_labels_as_text() {
    let rooted = ArrowBoard::densest(3).unwrap().graph().unwrap();
    assert_eq!(rooted.to_dot().matches(" -> ").count(), 17);
    let graph = rooted.graph.map(|_, _| '"', |_, _| ());
    let quoted = RootedGraph { graph, start: rooted.start, goal: rooted.goal }.to_dot();
    assert!(quoted.contains(r#"0 [ label = "'\"'" shape = box ]"#), "{quoted}");
}
