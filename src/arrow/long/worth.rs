//! What an uncovered cell is worth to the rest of a path.
//!
//! The shapes and constants here are empirical: they were fitted to the lengths that the beam
//! reaches in the plane at sizes from 17 to 121. They use only arithmetic that IEEE 754 rounds
//! exactly, so every platform gets the same tables.

use crate::arrow::{Arrow, Coordinates, Geometry, Heading, Shape};

/// Every cell is worth this much.
const BASE: f64 = 700.0;
/// A corner is worth this much more, since rays from the outside are short and so cheap.
const CORNER: f64 = 4_000.0;
/// A cell among `k` uncovered ones of a row is worth `RARITY * size / (k + RARITY_OFFSET)²` more.
const RARITY: f64 = 24_000.0;
const RARITY_OFFSET: f64 = 6.0;
/// Rarity on a diagonal counts for this share of that on a row or column.
const DIAGONAL_SHARE: f64 = 0.6;
/// The discount for each cell that the next step can start from, per square root of the size.
const CHOICE: f64 = 2_200.0;
/// The number of choices, per square root of the size, at which their discount is halved.
const CHOICE_HALVING: f64 = 1.4;
/// Further choices earn no discount.
const MOST_CHOICES: usize = 6;
/// The error of a price, per square root of the size.
const UNCERTAINTY: f64 = 1_200.0;

/// Tables of worth for one shape.
pub(super) struct Worth {
    by_place: Vec<u32>,
    /// For each family of lines, by the number of uncovered cells on the line.
    by_rarity: Vec<u32>,
    counts: usize,
    discounts: [i64; MOST_CHOICES + 1],
    uncertainty: i64,
}

impl Worth {
    pub(super) fn new<G: Geometry>(shape: Shape<G>) -> Self {
        let (size, middle) = (shape.size() as f64, shape.size() / 2);
        let by_place = shape.cells().map(|cell| {
            let offset: usize = cell.as_ref().iter().map(|place| place.abs_diff(middle)).sum();
            let outward = offset as f64 / (middle * G::Cell::DIMENSION) as f64;
            (BASE + CORNER * [outward; 5].iter().product::<f64>()) as u32
        });
        let by_rarity = Arrow::<G>::all().take(Arrow::<G>::COUNT / 2).flat_map(|direction| {
            let moving_axes = Shape::<G>::axes().filter(|&axis| direction.step(axis) != 0).count();
            let share = if moving_axes > 1 { DIAGONAL_SHARE } else { 1.0 };
            (0..=shape.size()).map(move |uncovered| {
                let crowd = uncovered as f64 + RARITY_OFFSET;
                (share * RARITY * size / (crowd * crowd)) as u32
            })
        });
        let discounts = std::array::from_fn(|choices| {
            let choices = choices as f64;
            (CHOICE * size.sqrt() * choices / (1.0 + choices / (CHOICE_HALVING * size.sqrt())))
                as i64
        });
        Self {
            by_place: by_place.collect(),
            by_rarity: by_rarity.collect(),
            counts: shape.size() + 1,
            discounts,
            uncertainty: (UNCERTAINTY * size.sqrt()) as i64,
        }
    }

    #[inline(always)]
    pub(super) fn of_place(&self, cell: u32) -> i64 {
        self.by_place[cell as usize].into()
    }

    #[inline(always)]
    pub(super) fn of_rarity(&self, family: usize, uncovered: u32) -> i64 {
        self.by_rarity[family * self.counts + uncovered as usize].into()
    }

    #[inline(always)]
    pub(super) fn discount(&self, choices: usize) -> i64 {
        self.discounts[choices.min(MOST_CHOICES)]
    }

    pub(super) fn uncertainty(&self) -> i64 {
        self.uncertainty
    }
}
