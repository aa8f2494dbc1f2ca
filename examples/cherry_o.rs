//! Hi Ho! Cherry-O: how many spins does it take to fill a bucket with ten cherries?

use boardmath::prelude::*;

const FULL: i32 = 10;

/// Pick one to four cherries, lose two to the bird or the dog, or spill the bucket.
const SPINNER: [i32; 7] = [1, 2, 3, 4, -2, -2, -FULL];

fn main() -> Result<(), boardmath::Error> {
    let spin = |&cherries: &i32| SPINNER.map(|change| ((cherries + change).clamp(0, FULL), 1.0));
    let chain = LabelledChain::explore(0, 100, spin)?;
    let game = chain.walk_between(&0, [&FULL])?;

    println!("A game takes {:.4} spins on average.", hitting_time(&game)?);
    if let Some(spins) = HittingLaw::new(&game)?.quantile(0.95)? {
        println!("95% of games take at most {spins} spins.");
    }
    Ok(())
}
