//! The one generator behind every seeded call.

use rand::SeedableRng;

/// Named, unlike `StdRng` and `SmallRng`, so that a seed keeps its stream on every platform.
pub(crate) type SeededRng = rand::rngs::Xoshiro256PlusPlus;

pub(crate) fn seeded_rng(seed: u64) -> SeededRng {
    SeededRng::seed_from_u64(seed)
}
