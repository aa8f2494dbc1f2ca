//! Random arrows as a function of a key and a cell, so that only the cells that are read are drawn.

use super::{Arrow, Board, Geometry, Heading, Shape, search};

/// A uniformly random board whose cells are drawn as they are read. It may be too large to store.
#[derive(Clone, Copy)]
pub(crate) struct Hashed<G: Geometry> {
    pub(crate) shape: Shape<G>,
    pub(crate) key: u64,
}

impl<G: Geometry> Board for Hashed<G> {
    type Geometry = G;

    #[inline(always)]
    fn shape(&self) -> Shape<G> {
        self.shape
    }

    #[inline(always)]
    fn arrow(&self, cell: G::Cell) -> Option<Arrow<G>> {
        Some(uniform_arrow(random_word(self.key, self.shape.wide_index_of(cell))))
    }

    #[inline(always)]
    fn length(&self) -> Option<usize> {
        search::length(self)
    }
}

/// The word at `position` of the SplitMix64 stream that begins at `key` (Steele, Lea and Flood).
#[inline(always)]
pub(crate) fn random_word(key: u64, position: u64) -> u64 {
    let word = key.wrapping_add(position.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// The key of board `number` among those of `seed`. The seed is scrambled first, so that the boards
/// of neighbouring seeds are unrelated.
#[inline(always)]
pub(crate) fn board_key(seed: u64, number: u64) -> u64 {
    random_word(random_word(seed, 0), number)
}

/// The direction that a random word picks. Each has the same chance, to within 2⁻⁶⁴.
#[inline(always)]
pub(crate) fn uniform_arrow<A: Heading>(word: u64) -> A {
    A::from_index(((u128::from(word) * A::COUNT as u128) >> 64) as usize)
}
