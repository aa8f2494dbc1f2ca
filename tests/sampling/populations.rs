//! Populations from outside the crate.

use boardmath::prelude::*;
use boardmath::sampling::{Cause, Population, Sampler};
use boardmath::snakes::WinnableBoards;

/// Numbers spread evenly between 0 and 1, which a measure turns into any law.
pub struct Uniform;

impl Population for Uniform {
    type Board = f64;

    fn name(&self) -> String {
        "uniform".into()
    }

    fn draw(&self, key: u64) -> Result<f64, Cause> {
        Ok(((key >> 12) as f64 + 0.5) / (1u64 << 52) as f64)
    }
}

pub fn uniform(seed: u64) -> Sampler<'static, Uniform> {
    Sampler::new(Uniform, seed)
}

/// A gambler who stakes 1 on a fair coin, until broke or holding [`Gambler::TARGET`].
pub struct Gambler {
    pub purse: usize,
}

impl Gambler {
    pub const TARGET: usize = 10;
}

impl Chain for Gambler {
    fn state_count(&self) -> usize {
        Self::TARGET + 1
    }

    fn transitions(&self, purse: usize) -> impl IntoIterator<Item = (usize, f64)> {
        let plays_on = purse > 0 && purse < Self::TARGET;
        plays_on.then(|| [(purse - 1, 1.0), (purse + 1, 1.0)]).into_iter().flatten()
    }
}

/// Gamblers who begin with 1 to 9, each with the same chance.
pub struct Gamblers;

impl Population for Gamblers {
    type Board = Gambler;

    fn name(&self) -> String {
        "gamblers".into()
    }

    fn draw(&self, key: u64) -> Result<Gambler, Cause> {
        Ok(Gambler { purse: 1 + (key % 9) as usize })
    }
}

/// Boards with the classic one's rules and number of ladders.
pub fn race_boards(snakes: usize, seed: u64) -> Sampler<'static, WinnableBoards> {
    let blank = SnakesBoard::builder(100, Overshoot::Stay).build().unwrap();
    Sampler::new(WinnableBoards::new(&blank, 9, snakes).unwrap(), seed)
}
