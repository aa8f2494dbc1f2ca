//! Times each public call once on an awkward input, and once on an input ten times as large.
//!
//! `cargo bench --features full --bench scaling -- [WORD]...` prints a Markdown table, of the rows
//! that hold any of the words. A ratio near 10 is linear growth; caches alone can double it.

use std::hint::black_box;
use std::time::Instant;

use boardmath::arrow::{BoardMap, F9Board, Plane, ShortestGames};
use boardmath::markov::{self, Classes, Simulator, exact};
use boardmath::ndarray::Array2;
use boardmath::plot::{self, Shading};
use boardmath::prelude::*;
use boardmath::sampling::Survey;
use boardmath::snakes::{SnakesBuilder, Tuner, WinnableBoards};
use boardmath::{Error, io};

/// The inputs. A chain's last state is its goal.
mod shapes {
    use super::*;

    pub type Entries = Vec<(usize, usize, f64)>;
    pub type Shape = (&'static str, usize, fn(usize) -> Entries);

    pub const CHAINS: [Shape; 6] = [
        ("3D lattice", 2_000, lattice),
        ("two queues in a row", 5_000, queues),
        ("shuffled path", 20_000, shuffled_path),
        ("hub", 20_000, hub),
        ("stiff expander", 3_000, stiff_expander),
        ("cycles of 40 in a row", 20_000, cycles),
    ];

    pub fn scramble(number: usize, below: usize) -> usize {
        let mixed = (number as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as usize % below
    }

    pub fn lattice(states: usize) -> Entries {
        let side = (states as f64).cbrt() as usize;
        let moves = |from: usize| {
            let ends = [1, side, side * side].map(|d| [from.checked_sub(d), Some(from + d)]);
            let ends = ends.into_iter().flatten().flatten().filter(|&to| to < states);
            ends.map(move |to| (from, to, 1.0))
        };
        (0..states).flat_map(moves).collect()
    }

    /// Service outruns arrivals, so both queues are rarely full.
    pub fn queues(states: usize) -> Entries {
        let room = states.isqrt();
        let moves = |from: usize| {
            let arrival = (from + room < states).then(|| (from, from + room, 1.0));
            let passes_on = from >= room && from % room + 1 < room;
            let first = passes_on.then(|| (from, from + 1 - room, 1.2));
            let second = (!from.is_multiple_of(room)).then(|| (from, from - 1, 1.3));
            [arrival, first, second].into_iter().flatten()
        };
        (0..states).flat_map(moves).collect()
    }

    pub fn shuffled_path(states: usize) -> Entries {
        let mut order: Vec<usize> = (0..states).collect();
        order[1..states - 1].sort_by_key(|&state| scramble(state, 1 << 30));
        order.windows(2).flat_map(|w| [(w[0], w[1], 3.0), (w[1], w[0], 1.0)]).collect()
    }

    pub fn hub(states: usize) -> Entries {
        let centre = states / 2;
        (0..states).flat_map(|spoke| [(centre, spoke, 1.0), (spoke, centre, 1.0)]).collect()
    }

    pub fn stiff_expander(states: usize) -> Entries {
        let inner = states - 1;
        let ring = (0..inner).map(|from| (from, (from + 1) % inner, 1.0));
        let far = (0..3 * inner).map(|index| (index / 3, scramble(index, inner), 1.0));
        ring.chain(far).chain([(7, inner, 1e-14), (inner, 0, 1.0)]).collect()
    }

    pub fn cycles(states: usize) -> Entries {
        let back = (39..states).step_by(40).map(|from| (from, from - 39, 0.1));
        (1..states).map(|to| (to - 1, to, 1.0)).chain(back).collect()
    }

    /// Every state moves to every other, and to a trap.
    pub fn full_with_trap(entries: usize) -> TransitionMatrix {
        let states = entries.isqrt();
        let entry = |index| (index / states, index % states, 1.0 + scramble(index, 9) as f64);
        let entries = (0..states * states).map(entry).filter(|entry| entry.0 != 1);
        TransitionMatrix::from_weights(states, entries).unwrap()
    }

    /// A game defined outside the crate: collect this many different coupons.
    pub struct Coupons(pub usize);

    impl Chain for Coupons {
        fn state_count(&self) -> usize {
            self.0 + 1
        }

        fn transitions(&self, held: usize) -> impl IntoIterator<Item = (usize, f64)> {
            [(held, held as f64), (self.0.min(held + 1), (self.0 - held) as f64)]
        }
    }

    /// A jump on one cell in ten, of up to `reach` cells either way.
    pub fn track(cells: usize, reach: usize) -> SnakesBuilder {
        let jump = |from: usize| {
            let to = (from + scramble(from, 2 * reach)).abs_diff(reach) % cells;
            (from, to / 10 * 10 + 2)
        };
        SnakesBoard::builder(cells, Overshoot::Bounce).jumps((5..cells).step_by(10).map(jump))
    }

    /// The odd side of a board of about this many cells.
    pub fn side(cells: usize, axes: i32) -> usize {
        (cells as f64).powf(1.0 / f64::from(axes)) as usize | 1
    }
}

use shapes::*;

struct Table {
    words: Vec<String>,
}

impl Table {
    /// Times `call`, but not `make`, at `size` and at ten times that.
    fn row<I, O>(
        &self,
        (name, shape, size): (&str, &str, usize),
        make: impl Fn(usize) -> I,
        call: impl Fn(&I) -> Result<O, Error>,
    ) {
        let title = format!("`{name}` | {shape}");
        if !self.words.is_empty() && !self.words.iter().any(|word| title.contains(word)) {
            return;
        }
        let time = |size| {
            let (input, start) = (make(size), Instant::now());
            black_box(call(&input)).map(|_| start.elapsed().as_secs_f64() * 1e3)
        };
        match time(size).and_then(|small| Ok((small, time(10 * size)?))) {
            Ok((small, large)) => {
                println!("| {title} | {size} | {small:.2} | {large:.1} | {:.0} |", large / small)
            }
            Err(error) => println!("| {title} | {size} | refused: {error} | | |"),
        }
    }
}

/// One row for each named call, all on the same input.
macro_rules! rows {
    ($table:expr, $shape:expr, $size:expr, $make:expr, |$input:ident| {
        $($name:literal => $call:expr,)+
    }) => {
        $($table.row(($name, $shape, $size), $make, |$input| {
            black_box($call);
            Ok(())
        });)+
    };
}

fn matrix(states: usize, shape: fn(usize) -> Entries) -> TransitionMatrix {
    TransitionMatrix::from_weights(states, shape(states)).unwrap()
}

fn game<C: Chain>(chain: &C) -> impl Game {
    chain.walk(0, [chain.state_count() - 1]).unwrap()
}

fn chains(table: &Table) {
    for (name, size, shape) in CHAINS {
        rows!(table, name, size, |states| matrix(states, shape), |chain| {
            "hitting_time" => hitting_time(&game(chain))?,
            "variances" => Analysis::new(&game(chain))?.variances()?,
            "visits" => Analysis::new(&game(chain))?.visits()?,
            "total_move_rewards" =>
                Analysis::new(&game(chain))?.total_move_rewards(|a, b| a as f64 - b as f64)?,
            "stationary_distributions" => markov::stationary_distributions(chain)?,
            "Classes::new" => Classes::new(chain)?,
            "distribution_after(100)" => markov::distribution_after(&game(chain), 100)?,
            "Simulator::path" => Simulator::new(&game(chain))?.path(10_000, 1)?,
        });
        let with_trap = |states| {
            let entries = shape(states).into_iter().chain([(1, states, 0.01)]);
            TransitionMatrix::from_weights(states + 1, entries).unwrap()
        };
        rows!(table, name, size, with_trap, |chain| {
            "mean_given_hit" =>
                Analysis::new(&chain.walk(0, [chain.state_count() - 2])?)?.mean_given_hit()?,
        });
        rows!(table, name, size / 100, |states| matrix(states, shape), |chain| {
            "fundamental_matrix" => Analysis::new(&game(chain))?.fundamental_matrix()?,
        });
    }
    let idle = |states| {
        let entries = queues(states).into_iter();
        let slowed =
            entries.map(|(from, to, rate)| (from, to, if rate == 1.0 { 0.01 } else { rate }));
        TransitionMatrix::from_rates(states, slowed).unwrap()
    };
    rows!(table, "idle queues, with shares below 1e-300", 8_000, idle, |chain| {
        "stationary_distributions" => markov::stationary_distributions(chain)?,
    });
    rows!(table, "full matrix with a trap, entries", 100_000, full_with_trap, |chain| {
        "hitting_probability" => hitting_probability(&game(chain))?,
        "fundamental_matrix" => Analysis::new(&game(chain))?.fundamental_matrix()?,
        "matrix_power(1000)" => markov::matrix_power(&game(chain), 1_000)?,
        "Race::new" => Race::new(&game(chain), 3)?,
    });
    rows!(table, "coupons, a chain of one's own", 100_000, Coupons, |chain| {
        "hitting_time" => hitting_time(&game(chain))?,
        "variance" => Analysis::new(&game(chain))?.variance()?,
        "first_goal" => Analysis::new(&game(chain))?.first_goal()?,
        "transition_graph" => markov::transition_graph(chain)?,
    });
    rows!(table, "coupons, a chain of one's own", 100, Coupons, |chain| {
        "exact::hitting_time" => exact::hitting_time(&game(chain))?,
    });
}

fn laws(table: &Table) {
    let shapes: [Shape; 3] =
        [("3D lattice", 500, lattice), ("hub", 300, hub), ("shuffled path", 500, shuffled_path)];
    for (name, size, shape) in shapes {
        rows!(table, name, size, |states| matrix(states, shape), |chain| {
            "quantile(0.99)" => HittingLaw::new(&game(chain))?.quantile(0.99)?,
            "mode" => HittingLaw::new(&game(chain))?.mode()?,
            "hitting_cdf(u64::MAX)" => hitting_cdf(&game(chain), u64::MAX)?,
            "Race::new" => Race::new(&game(chain), 4)?,
            "Simulator::hitting_times" => Simulator::new(&game(chain))?.hitting_times(300, 1)?,
            "plot::hitting_law" => plot::hitting_law(&game(chain), "steps")?.to_string(),
        });
    }
}

fn building(table: &Table) {
    rows!(table, "shuffled path", 50_000, |states| (states, shuffled_path(states)), |input| {
        "from_weights" => TransitionMatrix::from_weights(input.0, input.1.iter().copied())?,
        "LabelledChain::from_rates" => LabelledChain::from_rates(input.1.iter().copied())?,
        "from_sequences" => {
            let sequences = input.1.chunks(20).map(|moves| moves.iter().map(|entry| entry.0));
            LabelledChain::from_sequences(sequences, usize::MAX)?
        },
    });
    let uniform = |entries: usize| {
        Array2::from_elem((entries.isqrt(), entries.isqrt()), 1.0 / entries.isqrt() as f64)
    };
    rows!(table, "full matrix, entries", 100_000, uniform, |dense| {
        "from_dense" => TransitionMatrix::from_dense(dense)?,
    });
    rows!(table, "pairs of counters", 50_000, usize::isqrt, |side| {
        "explore" => LabelledChain::explore((0, 0), usize::MAX, |&(a, b)| {
            [(((a + 1) % side, b), 1.0), ((a, (b + 1) % side), 2.0)]
        })?,
    });
}

fn race_boards(table: &Table) {
    type Rules = fn(usize) -> SnakesBuilder;
    let boards: [(&str, usize, Rules); 4] = [
        ("board of short jumps", 1_000, |cells| track(cells, 30)),
        ("board of far jumps", 1_000, |cells| track(cells, cells / 2)),
        ("board with a d200", 500, |cells| track(cells, 99).die(Die::fair(200).unwrap())),
        ("board where 6 rolls again", 100, |cells| track(cells, 30).roll_again_on([6])),
    ];
    for (name, size, rules) in boards {
        rows!(table, name, size, |cells| rules(cells).build().unwrap(), |board| {
            "turns_left" => board.turns_left()?,
            "variance" => Analysis::new(board)?.variance()?,
            "shortest_game" => board.shortest_game(),
            "jump_effects" => board.jump_effects()?,
            "WinnableBoards" => WinnableBoards::new(board, 9, 9)?.seeded(1),
            "Tuner::search" => Tuner::new(board, 1.5).budget(20).search(1).is_ok(),
            "Race::new" => Race::new(board, 4)?.turns().quantile(0.9)?,
            "plot::race_board" => plot::race_board(board, Shading::Visits)?.to_string(),
        });
    }
}

fn arrow_boards(table: &Table) {
    let spiral = |cells| ArrowBoard::spiral(side(cells, 2)).unwrap();
    let torus = |cells| TorusBoard::seeded(side(cells, 2), 1).unwrap();
    let cube = |cells| CubeBoard::seeded(side(cells, 3), 1).unwrap();
    macro_rules! questions {
        ($shape:literal, $make:expr) => {
            rows!(table, $shape, 50_000, $make, |board| {
                "shortest_game" => board.shortest_game(),
                "shortest_game_count" => board.shortest_game_count().ok(),
                "distances_from_start" => board.distances_from_start(),
                "distances_to_goal" => board.distances_to_goal(),
                "in_degrees" => board.in_degrees(),
                "components" => board.components()?,
                "normal_form" => board.normal_form(),
                "to_string" => board.to_string(),
            });
            rows!(table, $shape, 500, $make, |board| {
                "graph" => board.graph()?.to_dot(),
                "condensation" => board.condensation()?,
                "isomorphism" => board.isomorphism(board)?,
                "hitting_probability" => hitting_probability(board)?,
            });
        };
    }
    questions!("spiral, cells", spiral);
    questions!("random torus, cells", torus);
    questions!("random cube, cells", cube);
    rows!(table, "spiral, cells", 5_000, spiral, |board| {
        "plot::arrow_board" => plot::arrow_board(board)?.to_string(),
        "from_graph" => ArrowBoard::from_graph(&board.graph()?)?,
        "F9Board::product" => F9Board::from(board).product(&board.into())?,
        "BoardMap" => {
            BoardMap::<Plane>::new(board.size(), |[a, b]| [b, a], Direction::reflected)?
                .apply(board)?
        },
    });
    rows!(table, "cells", 2_000, |cells| side(cells, 2), |size| {
        "ArrowBoard::long" => ArrowBoard::long(*size)?,
        "TorusBoard::long" => TorusBoard::long(*size)?,
        "search_long" => ArrowBoard::search_long(*size, 100_000, 1)?,
        "puzzle" => ArrowBoard::puzzle(*size, *size, ShortestGames::One, 1)?,
        "survey of 10,000" => survey::<TorusBoard>(*size, 10_000, 1)?,
        "weighted survey of 1,000" => {
            let eastward = |arrow: Direction| 1.1 + f64::from(arrow.steps()[1]);
            Survey::new(ArrowBoard::weighted(*size, eastward)?, 1).run(0..1_000)?
        },
        "Survey::estimate" => {
            Survey::new(ArrowBoard::solvable(*size)?, 1).estimate(0..100, Board::is_solvable)?
        },
    });
}

fn files(table: &Table) {
    let folder = tempfile::tempdir().unwrap();
    let [list, market, dense, rules, jumps, arrows] =
        ["a.csv", "b.mtx", "c.csv", "d.toml", "e.csv", "f.txt"].map(|n| folder.path().join(n));
    // Each input is saved as it is made, so that a reader can be timed alone.
    macro_rules! both_ways {
        ($shape:literal, $size:expr, $make:expr, $writer:literal => $write:expr, $reader:literal => $read:expr) => {
            table.row(($writer, $shape, $size), $make, |input| Ok($write(input)?));
            table.row(($reader, $shape, $size), |size| $write(&$make(size)), |_| Ok($read?));
        };
    }
    both_ways!("hub, named states", 20_000, |states| matrix(states, hub),
        "write_edge_list" => |chain| io::write_edge_list(&list, chain, |s| format!("état {s}")),
        "read_chain" => io::read_chain(&list));
    both_ways!("shuffled path, .mtx", 20_000, |states| matrix(states, shuffled_path),
        "write_matrix" => |chain| io::write_matrix(&market, chain),
        "read_chain" => io::read_chain(&market));
    both_ways!("full matrix, .csv, entries", 50_000, full_with_trap,
        "write_matrix" => |chain| io::write_matrix(&dense, chain),
        "read_chain" => io::read_chain(&dense));
    let board = |cells| track(cells, 30).build().unwrap();
    both_ways!("board of short jumps", 50_000, board,
        "write_race_board" => |board| io::write_race_board(&rules, board),
        "read_race_board" => io::read_race_board(&rules));
    both_ways!("board of short jumps", 100_000, board,
        "write_jumps" => |board| io::write_jumps(&jumps, SnakesBoard::jumps(board)),
        "read_jumps" => io::read_jumps(&jumps));
    both_ways!("spiral, cells", 100_000, |cells| ArrowBoard::spiral(side(cells, 2)).unwrap(),
        "write_arrow_board" => |board| io::write_arrow_board(&arrows, board),
        "read_arrow_board" => io::read_arrow_board::<Plane>(&arrows));
}

fn main() {
    let words = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let table = Table { words };
    println!("| Call | Input | Size | ms | ms at ten times the size | Ratio |");
    println!("|---|---|--:|--:|--:|--:|");
    for section in [files, building, arrow_boards, chains, race_boards, laws] {
        section(&table);
    }
}
