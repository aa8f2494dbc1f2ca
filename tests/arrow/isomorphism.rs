//! Reflection, trivial changes, the maps S(σ, τ) and isomorphism.

use std::collections::{BTreeSet, HashSet};

use boardmath::arrow::{
    Arrow, ArrowError, BoardMap, Flat, Geometry, Grid, Plane, RootedGraph, Shape, Torus,
    classes_of_size_three,
};
use boardmath::petgraph::algo::is_isomorphic_matching;
use boardmath::petgraph::graph::{DiGraph, NodeIndex};
use boardmath::prelude::*;
use boardmath::rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::graphs::varied;
use crate::plain::{self, Cylinder};
use crate::reference;

/// Whether the boards are isomorphic, with the map checked edge by edge.
fn are_isomorphic<A: Board, B: Board>(first: &A, second: &B) -> bool {
    let Some(map) = first.isomorphism(second).unwrap() else { return false };
    assert!(BTreeSet::from_iter(map.values().copied()).into_iter().eq(second.shape().cells()));
    assert_eq!(map[&first.shape().start()], second.shape().start());
    assert_eq!(map[&first.shape().goal()], second.shape().goal());
    for cell in first.shape().cells() {
        let images: BTreeSet<_> = plain::moves(first, cell).iter().map(|to| map[to]).collect();
        assert_eq!(images, plain::moves(second, map[&cell]).into_iter().collect());
    }
    true
}

fn petgraph_matches<N>(first: &RootedGraph<N>, second: &RootedGraph<N>) -> bool {
    let [first, second] = [first, second].map(|rooted| {
        rooted.graph.map(|node, _| (node == rooted.start, node == rooted.goal), |_, _| ())
    });
    is_isomorphic_matching(&first, &second, |one, other| one == other, |_, _| true)
}

fn agrees_with_petgraph<G: Geometry>() {
    let boards: Vec<_> = varied::<G>(3, 150).collect();
    let mut isomorphic_pairs = 0;
    for (place, first) in boards.iter().enumerate() {
        for second in
            boards[..place].iter().filter(|other| other.edge_count() == first.edge_count())
        {
            let expected = petgraph_matches(&first.graph().unwrap(), &second.graph().unwrap());
            assert_eq!(are_isomorphic(first, second), expected, "{first}\n\n{second}");
            isomorphic_pairs += usize::from(expected);
        }
    }
    assert!(isomorphic_pairs > 0);
}

#[test]
fn small_boards_agree_with_petgraph() {
    agrees_with_petgraph::<Plane>();
    agrees_with_petgraph::<Torus>();
    agrees_with_petgraph::<Cylinder>();
}

/// Cycles of these lengths beside a root, with shuffled nodes. Degrees tell none of them apart.
fn cycles(lengths: &[usize], seed: u64) -> RootedGraph<()> {
    let mut graph = DiGraph::new();
    let root = graph.add_node(());
    let mut nodes: Vec<NodeIndex> =
        (0..lengths.iter().sum()).map(|_: usize| graph.add_node(())).collect();
    nodes.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    for &length in lengths {
        let cycle = nodes.split_off(nodes.len() - length);
        graph.extend_with_edges(
            (0..length).map(|place| (cycle[place], cycle[(place + 1) % length])),
        );
    }
    RootedGraph { graph, start: root, goal: root }
}

#[test]
fn interchangeable_parts_do_not_hide_the_one_that_differs() {
    let with_triangles = |rest: &[usize]| [&[3; 40], rest].concat();
    for seed in 0..5 {
        let first = cycles(&with_triangles(&[4, 8]), seed);
        let verdict = |rest| first.isomorphism(&cycles(&with_triangles(rest), 9), 10_000_000);
        assert!(verdict(&[8, 4]).unwrap().is_some());
        assert_eq!(verdict(&[5, 7]), Ok(None));
    }
}

#[test]
fn regular_graphs_agree_with_petgraph() {
    // Two permutations give every node two edges in and two out, so only guesses tell them apart.
    let regular = |seed: u64| {
        let mut rooted = cycles(&[3, 4], seed);
        for edge in cycles(&[7], !seed).graph.raw_edges() {
            rooted.graph.add_edge(edge.source(), edge.target(), ());
        }
        let ends: HashSet<_> =
            rooted.graph.raw_edges().iter().map(|e| (e.source(), e.target())).collect();
        (ends.len() == 14).then_some(rooted)
    };
    let graphs: Vec<_> = (0..200).filter_map(regular).collect();
    let mut verdicts = HashSet::new();
    for (place, first) in graphs.iter().enumerate() {
        for second in &graphs[..place] {
            let found = first.isomorphism(second, 100_000).unwrap().is_some();
            assert_eq!(found, petgraph_matches(first, second));
            verdicts.insert(found);
        }
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn the_budget_is_kept() {
    let graph = TorusBoard::from_fn(21, |_| Direction::E).unwrap().graph().unwrap();
    assert_eq!(
        graph.isomorphism(&graph, 1000),
        Err(ArrowError::IsomorphismUndecided { budget: 1000 })
    );
}

fn reflection_keeps_the_graph<G: Geometry<Cell = [usize; 2]>>() {
    let uniform = Direction::all().map(|arrow| Grid::<G>::from_fn(21, |_| arrow).unwrap());
    let mirror =
        BoardMap::<G>::new(21, |[row, column]| [column, row], Direction::reflected).unwrap();
    for board in varied::<G>(21, 4).chain(uniform) {
        assert_eq!(mirror.apply(&board), Ok(board.reflected()));
        assert_eq!(board.reflected().reflected(), board);
        assert!(are_isomorphic(&board, &board.reflected()));
    }
}

#[test]
fn a_board_is_isomorphic_to_its_reflection() {
    reflection_keeps_the_graph::<Plane>();
    reflection_keeps_the_graph::<Torus>();
    assert!(!are_isomorphic(&ArrowBoard::spiral(3).unwrap(), &ArrowBoard::spiral(5).unwrap()));
}

fn trivial_changes_are_those_that_keep_the_ray<G: Geometry>() {
    for board in varied::<G>(3, 5) {
        for cell in board.shape().cells() {
            let trivial = board.trivial_changes(cell).unwrap();
            let ray = |board: &Grid<G>| BTreeSet::from_iter(plain::moves(board, cell));
            for arrow in Arrow::<G>::all() {
                let mut changed = board.clone();
                changed.set(cell, arrow).unwrap();
                let same_ray = ray(&changed) == ray(&board);
                assert_eq!(trivial.contains(&arrow), same_ray && changed != board);
                assert_eq!(changed.normal_form() == board.normal_form(), same_ray);
            }
        }
    }
}

#[test]
fn trivial_changes_in_every_geometry() {
    trivial_changes_are_those_that_keep_the_ray::<Plane>();
    trivial_changes_are_those_that_keep_the_ray::<Torus>();
    trivial_changes_are_those_that_keep_the_ray::<Cylinder>();
    trivial_changes_are_those_that_keep_the_ray::<Flat<3>>();
}

#[test]
fn the_classes_at_size_three() {
    let entries = reference::entries("isomorphism_at_3");
    let counted = [classes_of_size_three::<Plane>(), classes_of_size_three::<Torus>()];
    for (entry, classes) in entries.iter().zip(counted) {
        assert_eq!(entry["labelled_graphs"], classes.labelled_graphs);
        assert_eq!(entry["classes"], classes.isomorphism_classes);
    }
}

#[test]
fn some_isomorphisms_are_neither_reflection_nor_trivial_changes() {
    let pair = &reference::entries("isomorphism_at_3")[2]["isomorphic_but_not_by_reflection_or_trivial_changes"];
    let [first, second]: [ArrowBoard; 2] =
        [0, 1].map(|place| reference::board(&serde_json::json!({ "rows": pair[place] })));
    assert!(are_isomorphic(&first, &second));
    assert_ne!(first.normal_form(), second.normal_form());
    assert_ne!(first.reflected().normal_form(), second.normal_form());
}

/// Every one-to-one list of `count` numbers below `count` whose entries all `fit` their places.
fn permutations(count: usize, fits: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new()];
    for place in 0..count {
        let extend = |list: &Vec<usize>| {
            let values = (0..count).filter(|value| !list.contains(value) && fits(place, *value));
            values.map(|value| [&list[..], &[value]].concat()).collect::<Vec<_>>()
        };
        lists = lists.iter().flat_map(extend).collect();
    }
    lists
}

/// Conjecture 15 at size 3: the identity and the reflection are the only symmetries.
#[test]
fn eight_maps_keep_edge_counts_and_six_of_those_change_a_length() {
    let shape = Shape::<Plane>::new(3).unwrap();
    let reach =
        |cell, arrow| shape.ray(shape.cell_at(cell), Direction::from_index(arrow)).len() as i32;
    let mut maps = Vec::new();
    for tau in permutations(8, |_, _| true) {
        // The arrows are independent, so the count is kept exactly when what each cell gains does
        // not depend on its arrow, and the gains cancel.
        let gain = |cell, source, arrow: usize| reach(cell, tau[arrow]) - reach(source, arrow);
        let is_steady =
            |cell, source| (1..8).all(|arrow| gain(cell, source, arrow) == gain(cell, source, 0));
        for sigma in permutations(9, is_steady) {
            if (0..9).map(|cell| gain(cell, sigma[cell], 0)).sum::<i32>() == 0 {
                let cells = |cell| shape.cell_at(sigma[shape.index_of(cell)]);
                let directions = |arrow: Direction| Direction::from_index(tau[arrow.index()]);
                maps.push(BoardMap::<Plane>::new(3, cells, directions).unwrap());
            }
        }
    }
    assert_eq!(maps.len(), 8);

    let boards: Vec<_> = varied::<Plane>(3, 50).collect();
    let images = |map: &BoardMap<Plane>| {
        Vec::from_iter(boards.iter().map(|board| (board, map.apply(board).unwrap())))
    };
    assert!(
        maps.iter().flat_map(images).all(|(board, image)| board.edge_count() == image.edge_count())
    );
    maps.retain(|map| images(map).iter().all(|(board, image)| board.length() == image.length()));
    let identity = BoardMap::new(3, |cell| cell, |arrow| arrow).unwrap();
    let reflection =
        BoardMap::<Plane>::new(3, |[row, column]| [column, row], Direction::reflected).unwrap();
    assert_eq!(maps, [identity, reflection]);
}

#[test]
fn a_map_must_be_two_permutations_and_fit_the_board() {
    let with_cells =
        |cells: fn([usize; 2]) -> [usize; 2]| BoardMap::<Plane>::new(3, cells, |arrow| arrow);
    assert_eq!(with_cells(|[row, _]| [row, 0]), Err(ArrowError::RepeatedCell { cell: vec![0, 0] }));
    assert!(matches!(
        with_cells(|[row, column]| [row + 1, column]),
        Err(ArrowError::OffBoard { .. })
    ));
    let all_east = BoardMap::<Plane>::new(3, |cell| cell, |_| Direction::E);
    assert!(matches!(all_east, Err(ArrowError::RepeatedDirection { .. })));

    let next = |arrow: Direction| Direction::from_index(arrow.index() + 1);
    let shift = BoardMap::<Plane>::new(3, |[row, column]| [(row + 1) % 3, column], next).unwrap();
    let board = ArrowBoard::seeded(3, 1).unwrap();
    let image = shift.apply(&board).unwrap();
    assert_eq!(image.arrow([0, 2]), board.arrow([1, 2]).map(next));
    assert_eq!(shift.inverse().apply(&image), Ok(board));
    let larger = ArrowBoard::seeded(5, 1).unwrap();
    assert_eq!(shift.apply(&larger), Err(ArrowError::SizeMismatch { expected: 3, found: 5 }));
}
