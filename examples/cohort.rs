//! A cohort model of health economics, on made-up data: is a new drug worth its price?

use boardmath::{Error, io::read_chain, prelude::*};

const YEARS: f64 = 30.0;
const DISCOUNT: f64 = 1.0 / 1.035;

/// The discounted cost and quality-adjusted life years (QALYs) of one patient. A year counts for the
/// state in which it begins.
fn outcomes(matrix: &str, drug_price: f64) -> Result<(f64, f64), Error> {
    let cost_and_quality = |state: &str| match state {
        "well" => (500.0, 0.95),
        "ill" => (4_000.0 + drug_price, 0.7),
        _ => (15_000.0, 0.4),
    };
    let chain = read_chain(matrix)?.into_labelled();
    let life = Analysis::new(&chain.walk_between("well", ["dead"])?)?;
    let cost = life.state_reward(|state| cost_and_quality(state).0)?;
    let qalys = life.state_reward(|state| cost_and_quality(state).1)?;
    Ok((cost.discounted(DISCOUNT)?.until(YEARS)?, qalys.discounted(DISCOUNT)?.until(YEARS)?))
}

fn main() -> Result<(), Error> {
    let usual = outcomes("examples/data/usual-care.csv", 0.0)?;
    let drug = outcomes("examples/data/new-drug.csv", 20_000.0)?;
    println!("Usual care costs {:.0} for {:.3} QALYs.", usual.0, usual.1);
    println!("The new drug costs {:.0} for {:.3} QALYs.", drug.0, drug.1);
    println!("Each QALY gained costs {:.0}.", (drug.0 - usual.0) / (drug.1 - usual.1));
    Ok(())
}
