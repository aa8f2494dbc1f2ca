//! Building and editing boards.

use std::collections::HashSet;
use std::iter::repeat;

use boardmath::arrow::{Arrow, ArrowError, Flat, Geometry, Grid, Plane, Shape, Torus};
use boardmath::prelude::*;

#[test]
fn bad_sizes_are_refused() {
    for size in [0, 1, 2] {
        assert_eq!(ArrowBoard::seeded(size, 0), Err(ArrowError::SizeTooSmall { size }));
    }
    assert_eq!(TorusBoard::seeded(100, 0), Err(ArrowError::EvenSize { size: 100 }));
    for size in [16_385, usize::MAX] {
        let refused = ArrowBoard::from_cells(size, repeat(Direction::N));
        assert!(matches!(refused, Err(ArrowError::SizeTooLarge { dimension: 2, .. })));
    }
    assert!(ArrowBoard::seeded(16_383, 0).is_ok());
    assert!(CubeBoard::seeded(645, 0).is_ok());
    assert!(CubeBoard::seeded(647, 0).is_err());
}

#[test]
#[cfg(feature = "entropy")]
#[should_panic(expected = "size 10 has no centre")]
fn random_panics_on_a_bad_size() {
    ArrowBoard::random(10);
}

#[test]
#[cfg(feature = "entropy")]
fn random_boards_differ() {
    assert_ne!(ArrowBoard::random(11), ArrowBoard::random(11));
}

#[test]
fn the_number_of_arrows_must_fit() {
    let few = ArrowBoard::from_cells(3, [Direction::N; 8]);
    assert_eq!(few, Err(ArrowError::TooFewArrows { cells: 9, found: 8 }));
    let endless = ArrowBoard::from_cells(3, repeat(Direction::N));
    assert_eq!(endless, Err(ArrowError::TooManyArrows { cells: 9 }));
}

#[test]
fn an_edit_changes_one_cell_of_a_random_board() {
    let original = CubeBoard::seeded(5, 9).unwrap();
    let (cell, mut edited) = ([1, 2, 3], original.clone());
    let arrow = original.arrow(cell).unwrap();
    edited.set(cell, arrow.opposite()).unwrap();
    let changed =
        original.shape().cells().filter(|&cell| original.arrow(cell) != edited.arrow(cell));
    assert!(changed.eq([cell]));

    edited.set(cell, arrow).unwrap();
    assert_eq!(HashSet::from([original, edited]).len(), 1);
}

#[test]
fn cells_off_the_board() {
    let mut board = TorusBoard::seeded(5, 0).unwrap();
    for cell in [[0, 5], [5, 0], [usize::MAX, usize::MAX]] {
        let off = ArrowError::OffBoard { cell: cell.to_vec(), size: 5 };
        assert_eq!(board.set(cell, Direction::N), Err(off.clone()));
        assert_eq!(board.between([0, 0], cell).unwrap_err(), off);
        assert_eq!(board.arrow(cell), None);
        assert_eq!(board.moves(cell).len(), 0);
        assert_eq!(board.distances_to_goal().get(cell), None);
        assert!(!board.shape().points_at([0, 0], Direction::E, cell));
    }
    assert_eq!(board.transitions(usize::MAX).into_iter().count(), 0);
}

#[test]
fn directions_are_the_nonzero_vectors() {
    let all: Vec<_> = Direction::<4>::all().collect();
    assert_eq!(all.len(), 80);
    assert!(all.is_sorted_by(|a, b| a.steps() < b.steps()));
    for (index, direction) in all.into_iter().enumerate() {
        assert_eq!(direction.index(), index);
        assert_eq!(Direction::new(direction.steps()), Ok(direction));
    }
    assert!(Direction::new([0, 0]).is_err());
    assert!(Direction::new([2, 0]).is_err());
}

#[test]
fn pointing_agrees_with_the_rays() {
    fn check<G: Geometry>() {
        let shape = Shape::<G>::new(5).unwrap();
        for (from, arrow) in
            shape.cells().flat_map(|cell| Arrow::<G>::all().map(move |a| (cell, a)))
        {
            let ray: HashSet<_> = shape.ray(from, arrow).collect();
            assert!(shape.cells().all(|to| shape.points_at(from, arrow, to) == ray.contains(&to)));
        }
    }
    check::<Plane>();
    check::<Torus>();
    check::<crate::plain::Cylinder>();
    check::<Flat<3>>();
}

/// Worked out apart from the crate, from the published SplitMix64.
#[test]
fn a_seed_keeps_its_board() {
    assert_eq!(ArrowBoard::seeded(3, 42), "W SE NW\nE W N\nNW NE S".parse());
    let cube: Vec<_> = CubeBoard::seeded(3, 42).unwrap().arrows().map(Heading::index).collect();
    assert_eq!(cube[..9], [10, 23, 2, 15, 12, 4, 1, 8, 21]);
}

#[test]
fn neighbouring_cells_are_uniform_and_independent() {
    fn chi_square<G: Geometry>(size: usize, gap: usize) -> (f64, f64) {
        let arrows: Vec<_> =
            Grid::<G>::seeded(size, 5).unwrap().arrows().map(Heading::index).collect();
        let kinds = arrows.iter().max().unwrap() + 1;
        let mut counts = vec![0.0; kinds * kinds];
        for block in arrows.chunks_exact(2 * gap) {
            (0..gap).for_each(|place| counts[block[place] * kinds + block[place + gap]] += 1.0);
        }
        let expected = counts.iter().sum::<f64>() / counts.len() as f64;
        let statistic = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
        (statistic, counts.len() as f64 - 1.0)
    }
    for (statistic, freedom) in
        [chi_square::<Plane>(501, 1), chi_square::<Plane>(501, 501), chi_square::<Flat<3>>(61, 1)]
    {
        assert!((statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{statistic}");
    }
}
