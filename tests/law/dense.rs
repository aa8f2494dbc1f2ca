//! Dense powers and exponentials in 400-bit fixed point, apart from the crate's arithmetic.

use boardmath::markov::Clock;
use boardmath::prelude::*;
use dashu_int::IBig;
use dashu_ratio::RBig;

const BITS: usize = 400;

/// Smaller values have too few bits to be compared.
pub const SMALLEST: f64 = 1e-70;

type Dense = Vec<Vec<IBig>>;

fn exactly(value: f64) -> RBig {
    RBig::try_from(value).unwrap()
}

fn fixed(value: &RBig) -> IBig {
    (value * RBig::from(IBig::ONE << BITS)).floor()
}

fn identity(size: usize) -> Dense {
    let entry = |row, column| IBig::from(u8::from(row == column)) << BITS;
    (0..size).map(|row| (0..size).map(|column| entry(row, column)).collect()).collect()
}

fn product(left: &Dense, right: &Dense) -> Dense {
    let entry = |row: &Vec<IBig>, column: usize| {
        row.iter().zip(right).map(|(a, b)| a * &b[column]).sum::<IBig>() >> BITS
    };
    left.iter().map(|row| (0..row.len()).map(|column| entry(row, column)).collect()).collect()
}

/// The distribution at `time` from state 0, with the last state absorbing, and then the total of
/// `rewards` so far. Everything at time `t` counts `discount` to the power `t`.
pub fn at_time(chain: &TransitionMatrix, rewards: &[f64], discount: f64, time: f64) -> Vec<f64> {
    let (states, in_steps) = (chain.state_count(), chain.clock() == Clock::Steps);
    let row = |from: usize| {
        let mut row = vec![RBig::ZERO; states + 1];
        if from + 1 < states {
            chain.transitions(from).into_iter().for_each(|(to, weight)| row[to] += exactly(weight));
        }
        let total = row.iter().fold(RBig::ZERO, |total, weight| total + weight);
        let discount = if from < states { discount } else { 1.0 };
        if !in_steps {
            row[from] += exactly(discount.ln()) - total;
        } else if total.is_zero() {
            row[from] = exactly(discount);
        } else {
            row.iter_mut().for_each(|weight| *weight *= exactly(discount) / &total);
        }
        if from + 1 < states {
            row[states] = exactly(rewards[from]);
        }
        row
    };
    let matrix: Vec<Vec<RBig>> = (0..=states).map(row).collect();
    let scaled = |factor: RBig| -> Dense {
        matrix
            .iter()
            .map(|row| row.iter().map(|entry| fixed(&(entry * &factor))).collect())
            .collect()
    };
    let (mut power, mut count) = (scaled(RBig::ONE), time as u128);
    if !in_steps {
        // Taylor's series over a moment in which next to nothing happens.
        let fastest =
            matrix.iter().flatten().map(|entry| entry.to_f64().value().abs()).fold(1.0, f64::max);
        count = ((fastest * time) as u128 + 1).next_power_of_two() << 20;
        let moment = scaled(exactly(time) / RBig::from(count));
        power = (1..=20).rev().fold(identity(states + 1), |sum, order| {
            let (mut next, term) = (identity(states + 1), product(&moment, &sum));
            next.iter_mut()
                .flatten()
                .zip(term.iter().flatten())
                .for_each(|(entry, term)| *entry += term / order);
            next
        });
    }
    let mut result = identity(states + 1);
    while count > 0 {
        if count % 2 == 1 {
            result = product(&result, &power);
        }
        (power, count) = (product(&power, &power), count / 2);
    }
    result[0].iter().map(|entry| entry.to_f64().value() / 2_f64.powi(BITS as i32)).collect()
}
