//! Values that are shared between the jobs of a caller's own thread pool.

use std::sync::mpsc;
use std::time::Duration;

use boardmath::prelude::*;
use rayon::prelude::*;

use crate::assert_close;

/// A fair walk on a torus of `side` by `side` states, large enough for its solver to use threads.
fn torus(side: usize) -> TransitionMatrix {
    let moves = |state: usize| {
        let (row, column) = (state / side, state % side);
        [(1, 0), (side - 1, 0), (0, 1), (0, side - 1)]
            .map(|(down, right)| (state, (row + down) % side * side + (column + right) % side, 1.0))
    };
    TransitionMatrix::from_weights(side * side, (0..side * side).flat_map(moves)).unwrap()
}

/// Asks each of two shared values many times at once, from a pool of 16 threads.
fn ask_together<T: Sync>(values: &[T; 2], ask: impl Fn(&T) -> f64 + Sync) -> Vec<f64> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap();
    pool.install(|| (0..256).into_par_iter().map(|job| ask(&values[job % 2])).collect())
}

/// Fails, where a deadlock would leave the test run hanging.
fn without_deadlock(work: impl FnOnce() + Send + 'static) {
    let (done, waiting) = mpsc::channel();
    std::thread::spawn(move || {
        work();
        done.send(())
    });
    waiting.recv_timeout(Duration::from_secs(300)).expect("the work ends, and passes");
}

#[test]
fn shared_analyses_answer_inside_a_large_pool() {
    without_deadlock(|| {
        // By Kac's lemma, a neighbour of the goal is one step short of the number of states from it.
        let chain = torus(90);
        let game = chain.walk(1, [0]).unwrap();
        for _ in 0..4 {
            let analyses = [(); 2].map(|()| Analysis::new(&game).unwrap());
            let means = ask_together(&analyses, |analysis| analysis.hitting_time().unwrap());
            means.into_iter().for_each(|mean| assert_close(mean, 90.0 * 90.0 - 1.0));
        }
    });
}

#[test]
fn shared_laws_answer_inside_a_large_pool() {
    without_deadlock(|| {
        // Each state wins with chance 1e-9, so the law is geometric, and far enough to be squared.
        let states = 300;
        let moves = |state| [(state, (state + 1) % states, 1.0 - 1e-9), (state, states, 1e-9)];
        let ring = TransitionMatrix::from_weights(states + 1, (0..states).flat_map(moves)).unwrap();
        let game = ring.walk(0, [states]).unwrap();
        for _ in 0..4 {
            let laws = [(); 2].map(|()| HittingLaw::new(&game).unwrap());
            let survivals = ask_together(&laws, |law| law.survival(1 << 18).unwrap());
            let truth = (f64::from(1 << 18) * (-1e-9f64).ln_1p()).exp();
            survivals.into_iter().for_each(|survival| assert_close(survival, truth));
        }
    });
}
