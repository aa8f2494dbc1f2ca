//! Measures on pools of several sizes.

use std::sync::mpsc;
use std::time::Duration;

use boardmath::prelude::*;
use boardmath::sampling::SamplingError;

use crate::populations::{race_boards, uniform};

/// Fails, where a deadlock would leave the test run hanging.
fn on_threads<T: Send + 'static>(threads: usize, work: impl FnOnce() -> T + Send + 'static) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let (done, waiting) = mpsc::channel();
    std::thread::spawn(move || done.send(pool.install(work)));
    waiting.recv_timeout(Duration::from_secs(300)).expect("the work ends, and passes")
}

#[test]
fn real_values_and_errors_do_not_depend_on_the_threads() {
    let work = || {
        let failed = uniform(1).measure(0..1_000_000, |share| (share - 1e-3).ln());
        assert!(matches!(failed, Err(SamplingError::NotANumber { .. })));
        let turns = race_boards(10, 1).measure(0..500, hitting_time).unwrap();
        (uniform(1).measure(0..200_000, |share| share.ln()).unwrap(), turns, failed)
    };
    let alone = on_threads(1, work);
    for threads in [2, 3, 16] {
        assert!(on_threads(threads, work) == alone, "on {threads} threads");
    }
}

#[test]
fn a_measure_may_call_the_solver_on_its_own_and_on_shared_values() {
    // A fair walk on a torus, large enough for the solver to use threads.
    const SIDE: usize = 90;
    let moves = |state: usize| {
        let cell = |down, right| (state / SIDE + down) % SIDE * SIDE + (state + right) % SIDE;
        [cell(1, 0), cell(SIDE - 1, 0), cell(0, 1), cell(0, SIDE - 1)].map(|to| (state, to, 1.0))
    };
    for threads in [2, 16] {
        let torus = TransitionMatrix::from_weights(SIDE * SIDE, (0..SIDE * SIDE).flat_map(moves));
        let times = on_threads(threads, || {
            let torus = torus.unwrap();
            let game = torus.walk(1, [0]).unwrap();
            let shared = [(); 3].map(|()| Analysis::new(&game).unwrap());
            uniform(2).measure(0..40, |share| match shared.get((share * 4.0) as usize) {
                Some(analysis) => analysis.hitting_time(),
                None => hitting_time(&game),
            })
        });
        // By Kac's lemma, a neighbour of the goal is one step short of the number of states from it.
        let truth = (SIDE * SIDE - 1) as f64;
        assert_eq!(times.unwrap().share(truth - 1e-5..truth + 1e-5).value, 1.0);
    }
}

#[test]
fn a_measure_may_run_a_survey() {
    let work = || {
        let inner = |share: &f64| survey::<ArrowBoard>(5, 500, share.to_bits());
        uniform(3).measure(0..200, |share| inner(share).map(|tally| tally.unsolvable())).unwrap()
    };
    assert_eq!(on_threads(8, work), on_threads(1, work));
}
