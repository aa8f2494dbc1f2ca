//! The field of nine elements, and generalised boards.

use std::collections::HashSet;

use boardmath::arrow::{ArrowError, F9, F9Board, Torus};
use boardmath::prelude::*;

use crate::graphs::agrees_with_petgraph;

#[test]
fn the_field_axioms_hold() {
    assert_eq!(F9::all().collect::<HashSet<_>>().len(), 9);
    assert_eq!(F9::X * F9::X, -F9::ONE);
    assert_eq!(F9::ZERO.inverse(), None);
    for a in F9::all() {
        assert_eq!((a + F9::ZERO, a * F9::ONE, a + -a), (a, a, F9::ZERO));
        assert!(a == F9::ZERO || a * a.inverse().unwrap() == F9::ONE);
        for b in F9::all() {
            assert_eq!((a + b, a * b, a - b + b), (b + a, b * a, a));
            for c in F9::all() {
                assert_eq!((a + b) + c, a + (b + c));
                assert_eq!((a * b) * c, a * (b * c));
                assert_eq!(a * (b + c), a * b + a * c);
            }
        }
    }
    assert_eq!(F9::new(i32::MIN, i32::MAX), F9::ONE + F9::X);
}

#[test]
fn the_units_are_the_compass_points() {
    let names = Direction::COMPASS.map(|point| F9::from(point).to_string());
    assert_eq!(names, ["x", "1+x", "1", "1-x", "-x", "-1-x", "-1", "-1+x"]);
    for (place, point) in Direction::COMPASS.into_iter().enumerate() {
        assert_eq!(F9::from(point).direction(), Some(point));
        assert_eq!(
            (F9::from(point) * F9::X).direction(),
            Some(Direction::COMPASS[(place + 6) % 8])
        );
    }
}

#[test]
fn sums_and_products_follow_their_definitions_and_are_boards() {
    for size in [3, 9, 17] {
        let [a, b] = [1, 2].map(|seed| F9Board::from(&ArrowBoard::seeded(size, seed).unwrap()));
        let (sum, product) = (a.sum(&b).unwrap(), a.product(&b).unwrap());
        let (a, b) = (a.entries(), b.entries());
        for [row, column] in sum.shape().cells() {
            assert_eq!(sum.entries()[[row, column]], a[[row, column]] + b[[row, column]]);
            let terms = (0..size).map(|inner| a[[row, inner]] * b[[inner, column]]);
            assert_eq!(
                product.entries()[[row, column]],
                terms.fold(F9::ZERO, |all, term| all + term)
            );
        }
        agrees_with_petgraph(&sum);
        agrees_with_petgraph(&product);
        assert_eq!(product.to_string().parse(), Ok(product));
    }
}

#[test]
fn a_zero_points_nowhere_but_still_wins_in_the_centre() {
    let mut board: F9Board<Torus> = "E S 0\n0 0 0\n0 0 0".parse().unwrap();
    assert_eq!(board.length(), Some(2));
    assert_eq!(hitting_probability(&board), Ok(0.25));
    assert_eq!(TorusBoard::try_from(&board), Err(ArrowError::ZeroCell { cell: vec![0, 2] }));
    board.set([0, 1], F9::ZERO).unwrap();
    assert_eq!(board.length(), None);

    let spiral = ArrowBoard::spiral(5).unwrap();
    assert_eq!(ArrowBoard::try_from(&F9Board::from(&spiral)), Ok(spiral));
}

#[test]
fn bad_input_is_refused() {
    let ones = |size| -> Result<F9Board, _> { F9Board::from_fn(size, |_| F9::ONE) };
    let (mut small, large) = (ones(3).unwrap(), ones(5).unwrap());
    let mismatch = Err(ArrowError::SizeMismatch { expected: 3, found: 5 });
    assert_eq!((small.sum(&large), small.product(&large)), (mismatch.clone(), mismatch));
    assert!(matches!(small.set([3, 0], F9::X), Err(ArrowError::OffBoard { .. })));
    assert!(ones(4).is_err() && ones(usize::MAX).is_err());
    assert!(matches!("0 0 0\n0 0".parse::<F9Board>(), Err(ArrowError::RaggedRow { line: 2, .. })));
}
