//! `.tra` files with choices.

use boardmath::decision::{Aim, DecisionProcess, Decisions};
use boardmath::io::{FileError, Problem, ProcessFile, read_chain, read_process};
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::seq::SliceRandom;
use boardmath::rand::{RngExt, SeedableRng};

use crate::archive::{Archive, Choice};
use crate::support::{Folder, as_people_type, is_close, refusal};

const PRISM: &str =
    "# Transitions (MDP)\n3 3 4\n0 0 0 .5 try\n0 0 2 1/2 try\n0 1 1 1 pay\n1 0 2 1\n";
const STORM: &str = "MDP\n1 0 2 1\n0 1 1 1 pay\n0 0 2 0.5\n0 0 0 0.5 try\n";

fn read(content: impl AsRef<[u8]>) -> Result<ProcessFile, FileError> {
    read_process(Folder::new().file("a.tra", content))
}

fn choices_of(process: &DecisionProcess) -> Vec<Vec<Choice>> {
    let moves = |state, choice| process.moves(state, choice).into_iter().collect();
    let choices = |state| (0..process.choice_count(state)).map(|c| moves(state, c)).collect();
    (0..process.state_count()).map(choices).collect()
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let expected = [
        vec![vec![(0, 0.5), (2, 0.5)], vec![(1, 1.0)]],
        vec![vec![(2, 1.0)]],
        vec![vec![(2, 1.0)]],
    ];
    for saved in [PRISM, STORM].into_iter().flat_map(as_people_type) {
        let shown = String::from_utf8_lossy(&saved).into_owned();
        let file = read(saved).expect(&shown);
        assert_eq!(choices_of(file.process()), expected, "{shown}");
        let actions = [(0, 0), (0, 1), (1, 0)].map(|(state, choice)| file.action(state, choice));
        assert_eq!(actions, [Some("try"), Some("pay"), None]);
    }
}

#[test]
fn labels_and_rewards_come_from_the_files_beside_it() {
    let folder = Folder::new();
    folder.file("a.lab", "0=\"init\" 1=\"done\"\n0: 0\n2: 1\n");
    folder.file("a.srew", "3 1\n0 1\n");
    folder.file("a.trew", "# Reward structure \"cost\"\n3 3 2\n0 0 0 6\n1 0 2 5\n");
    let file = read_process(folder.file("a.tra", PRISM)).unwrap();
    let play = file.walk(file.state("init").unwrap(), file.states("done").unwrap()).unwrap();
    // Paying costs 1 + 5. Trying takes two steps at 1 each, of which one fails at 6.
    for (aim, cost) in [(Aim::Least, 6.0), (Aim::Most, 8.0)] {
        let best = play.optimal_reward(aim, file.reward("cost").unwrap()).unwrap();
        assert!(is_close(best.value(), cost));
    }
}

#[test]
fn both_formats_give_back_any_process() {
    let (mut rng, folder) = (Xoshiro256PlusPlus::seed_from_u64(1), Folder::new());
    for states in 2..40 {
        let choice = |rng: &mut Xoshiro256PlusPlus| {
            let (to, chance) = (rng.random_range(1..states), rng.random_range(0.01..0.99));
            vec![(rng.random_range(0..to), chance), (to, 1.0 - chance)]
        };
        let mut state = |_| (0..rng.random_range(1..4)).map(|_| choice(&mut rng)).collect();
        let model: Vec<Vec<Choice>> = (0..states).map(&mut state).collect();
        let mut lines = Vec::new();
        for (from, choices) in model.iter().enumerate() {
            for (choice, moves) in choices.iter().enumerate() {
                lines.extend(moves.iter().map(|(to, p)| format!("{from} {choice} {to} {p}\n")));
            }
        }
        lines.shuffle(&mut rng);
        let text = folder.file("a.tra", format!("mdp\n{}", lines.concat()));
        for path in [text, folder.file("a.umb", Archive::new(1, &model).tar())] {
            assert_eq!(choices_of(read_process(path).unwrap().process()), model);
        }
    }
}

#[test]
fn the_wrong_call_works_or_names_the_right_one() {
    let folder = Folder::new();
    assert_eq!(refusal(read_chain(folder.file("a.tra", PRISM))), (Some(2), Problem::HasChoices));
    assert_eq!(refusal(read("ctmc\n0 1 4\n")), (Some(1), Problem::HasRates));
    let plain = read("dtmc\n0 1 1\n").unwrap();
    assert_eq!(choices_of(plain.process()), [[[(1, 1.0)]], [[(1, 1.0)]]]);
    let table = read_process(folder.file("a.csv", "0,1\n1,0\n"));
    assert!(table.unwrap_err().to_string().contains("read_chain"));
}

#[test]
fn bad_lines_are_named() {
    for (text, line, cause) in [
        ("mdp\n0 0 1 1\n0 2 1 1\n", 3, "choice 1 is missing"),
        ("mdp\n0 99999999999 1 1\n", 2, "choice 0 is missing"),
        ("mdp\n0 0 1 1\n0 1 1 0.5\n", 3, "choice 1 in state 0 sum to 0.5"),
        ("mdp\n0 0 1 1\n0 1 1 0\n", 3, "choice 1 in state 0 sum to 0"),
        ("mdp\n0 0 0 1.5\n0 0 1 -0.5\n", 3, "negative"),
        ("mdp\n0 0 0 .5 a\n0 0 1 .5 b\n", 3, "one action"),
        ("mdp\n0 1 1\n", 2, "a finite number"),
        ("mdp\n0 0 1 1 1\n", 2, "FROM CHOICE TO PROBABILITY"),
        ("mdp\n0 0 1 [0.9,1]\n", 2, "intervals"),
        ("0 1 1\n1 1 1\n", 1, "a header"),
        ("0 0 0.5\n0 1 0.5\n", 1, "a header"),
        ("2 1 1\n0 0 2 1\n", 2, "no state 2"),
        ("2 2 1\n0 0 1 1\n", 1, "2 choices"),
        ("2 1 2\n0 0 1 1\n", 1, "2 entries"),
    ] {
        let (found, problem) = refusal(read(text));
        assert!(found == Some(line) && problem.to_string().contains(cause), "{text}: {problem}");
    }
    assert!(matches!(refusal(read("mdp\n0 0 99999999 1\n")).1, Problem::TooLarge { .. }));
}
