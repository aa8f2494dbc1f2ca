//! UMB archives of every kind, sound and unsound.

use boardmath::decision::{Aim, Decisions};
use boardmath::io::{
    ChainFile, Entries, FileError, Problem, ProcessFile, read_chain, read_chain_as, read_process,
};
use boardmath::markov::Clock;
use boardmath::prelude::*;
use serde_json::{Value, json};

use crate::archive::{Archive, doubles, gzip, offsets, tar, words, xz};
use crate::support::{Folder, is_close, refusal, table_of};

impl Archive {
    fn saying(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.index["transition-system"][key] = value.into();
        self
    }

    fn without(mut self, name: &str) -> Self {
        self.members.retain(|member| member.0 != name);
        self
    }

    /// Its folder is named as Storm does it, with escapes.
    fn label(mut self, alias: &str, bits: u64) -> Self {
        self.index["annotations"]["aps"][format!("0x5f{alias}")] =
            json!({"alias": alias, "applies-to": ["states"], "type": {"type": "bool"}});
        self.with(&format!("annotations/aps/0x5f{alias}/states/values.bin"), words([bits]))
    }

    fn reward(mut self, id: &str, parts: &[(&str, &[f64])]) -> Self {
        let applies_to: Vec<_> = parts.iter().map(|part| part.0).collect();
        self.index["annotations"]["rewards"][id] =
            json!({"applies-to": applies_to, "type": {"type": "double"}});
        parts.iter().fold(self, |archive, (part, values)| {
            let name = format!("annotations/rewards/{id}/{part}/values.bin");
            archive.with(&name, doubles(values.iter().copied()))
        })
    }
}

/// A part that is up (0), down (1) or scrapped (2), in steps.
fn part() -> Archive {
    let moves = [vec![(1, 0.25), (0, 0.75)], vec![(0, 0.5), (2, 0.5)], vec![]];
    let cost: [(_, &[f64]); 3] = [
        ("states", &[1.0, 10.0, 0.0]),
        ("choices", &[2.0, 0.0, 0.0]),
        ("branches", &[0.0, 4.0, 100.0, 0.0]),
    ];
    Archive::new(0, &moves.map(|moves| vec![moves]))
        .without("state-to-choices.bin")
        .label("Scrap", 0b100)
        .reward("cost", &cost)
}

/// The same part with rates. While up, it fails at rate 2 and is checked at rate 6.
pub fn workshop() -> Archive {
    part()
        .saying("time", "stochastic")
        .saying("exit-rate-type", json!({"type": "double"}))
        .with("state-to-exit-rate.bin", doubles([8.0, 4.0, 0.0]))
}

/// Settle for a chance of 1/2, or dare the other player (in state 1) to give 3/4 or 1/4.
pub fn game() -> Archive {
    let odds = |chance| vec![(2, chance), (3, 1.0 - chance)];
    let states = [vec![odds(0.5), vec![(1, 1.0)]], vec![odds(0.75), odds(0.25)], vec![], vec![]];
    let narrow = |numbers: [u32; 4]| numbers.map(u32::to_le_bytes).concat();
    let fee: [(_, &[f64]); 3] = [
        ("states", &[1.0, 0.0, 0.0, 5.0]),
        ("choices", &[0.0, 2.0, 0.0, 0.0]),
        ("branches", &[8.0, 0.0, 0.0, 0.0, 4.0, 0.0, 4.0]),
    ];
    Archive::new(2, &states)
        .with("state-to-player.bin", narrow([0, 1, 0, 0]))
        .saying("#choice-actions", 3)
        .with("actions/choices/values.bin", narrow([1, 2, 0, 1]))
        .with("actions/choices/string-mapping.bin", offsets([0, 6, 5]))
        .with("actions/choices/strings.bin", "settledaré".into())
        .label("won", 0b100)
        .reward("fee", &fee)
}

fn chain(bytes: Vec<u8>) -> Result<ChainFile, FileError> {
    read_chain(Folder::new().file("a.umb", bytes))
}

fn process(archive: &Archive) -> Result<ProcessFile, FileError> {
    read_process(Folder::new().file("a.umb", archive.tar()))
}

fn total_cost(chain: &ChainFile) -> f64 {
    let game = chain.walk(chain.state("init").unwrap(), chain.states("Scrap").unwrap()).unwrap();
    Analysis::new(&game).unwrap().total_reward(chain.reward("cost").unwrap()).unwrap()
}

#[test]
fn a_chain_of_steps_is_read_however_it_is_packed() {
    let part = part();
    let index = ("index.json".to_owned(), part.index.to_string().into_bytes());
    let by_hand = part.members.iter().rev().chain([&index]);
    let by_hand: Vec<_> =
        by_hand.map(|(name, bytes)| (format!("./{name}"), bytes.clone())).collect();
    for bytes in [part.tar(), gzip(&part.tar()), xz(&part.tar()), gzip(&tar(&by_hand))] {
        let chain = chain(bytes).unwrap();
        assert_eq!(table_of(&chain), [[0.75, 0.25, 0.0], [0.5, 0.0, 0.5], [0.0; 3]]);
        assert_eq!(chain.labels().collect::<Vec<_>>(), ["Scrap", "init"]);
        assert_eq!(chain.states_without_row(), [2]);
        // Eight steps up at 1 + 2 + 3, and two down at 10 + 50.
        assert!(is_close(total_cost(&chain), 168.0));
    }
}

#[test]
fn with_rates_a_choice_and_a_move_to_itself_pay_each_time() {
    let chain = chain(workshop().tar()).unwrap();
    assert_eq!(chain.clock(), Clock::Rates);
    assert_eq!(table_of(&chain), [[0.0, 2.0, 0.0], [2.0, 0.0, 2.0], [0.0; 3]]);
    // The times up and down are 1 and 1/2. Eight choices pay 2, six checks 4, and one repair 100.
    assert!(is_close(total_cost(&chain), 1.0 + 5.0 + 16.0 + 24.0 + 100.0));
    assert_eq!([0, 1, 2].map(chain.reward_in_states("cost").unwrap()), [1.0, 10.0, 0.0]);
}

#[test]
fn every_initial_state_is_kept() {
    let ring: Vec<_> = (0..130).map(|state| vec![vec![((state + 1) % 130, 1.0)]]).collect();
    let ring = Archive::new(0, &ring)
        .saying("#initial-states", 3)
        .with("state-is-initial.bin", words([1 << 63, 1, 2]));
    assert_eq!(chain(ring.tar()).unwrap().states("init").unwrap(), [63, 64, 129]);
}

#[test]
fn rationals_of_any_length_are_read() {
    let reward = |bits: usize, fraction: Vec<u64>| {
        let mut archive = Archive::new(0, &[vec![vec![(0, 1.0)]]])
            .reward("r", &[("states", &[])])
            .with("annotations/rewards/r/states/values.bin", words(fraction));
        archive.index["annotations"]["rewards"]["r"]["type"] =
            json!({"type": "rational", "size": bits});
        chain(archive.tar()).unwrap().reward("r").unwrap()(0)
    };
    assert_eq!(reward(128, vec![1, 3]), 1.0 / 3.0);
    assert_eq!(reward(128, vec![-256_i64 as u64, 1 << 63]), -(0.5_f64.powi(55)));
    assert_eq!(reward(256, vec![u64::MAX, u64::MAX, 4, 0]), -0.25);
    // -3 · 2^1920 over 4 · 2^1920, neither of which fits `f64`.
    let shifted = |top, sign| [vec![0; 30], vec![top, sign]].concat();
    assert_eq!(reward(4096, [shifted(-3_i64 as u64, u64::MAX), shifted(4, 0)].concat()), -0.75);
}

#[test]
fn the_second_player_is_the_opponent() {
    let file = process(&game()).unwrap();
    assert_eq!(file.opponent_states(), [1]);
    let play = file.walk(file.state("init").unwrap(), file.states("won").unwrap()).unwrap();
    assert!(is_close(play.optimal_probability(Aim::Most).unwrap().value(), 0.5));
    assert!(is_close(play.optimal_probability(Aim::Least).unwrap().value(), 0.5));
    let alone = file.process().walk(0, [2]).unwrap();
    assert!(is_close(alone.optimal_probability(Aim::Most).unwrap().value(), 0.75));

    let choices = [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (3, 0), (9, 0)];
    let actions = [Some("settle"), Some("daré"), None, Some("settle"), None, None, None];
    assert_eq!(choices.map(|(state, choice)| file.action(state, choice)), actions);
    let fee = file.reward("fee").unwrap();
    assert_eq!(
        choices.map(|(state, choice)| fee(state, choice)),
        [5.0, 3.0, 1.0, 3.0, 1.0, 5.0, 0.0]
    );
    // State 3 has no choice in the file, and goes on paying 5.
    let stuck = file.walk(3, []).unwrap().optimal_reward_within(Aim::Most, 4, fee).unwrap();
    assert_eq!(stuck.value(), 20.0);
}

#[test]
fn the_wrong_call_works_or_names_the_right_one() {
    assert_eq!(refusal(chain(game().tar())).1, Problem::HasChoices);
    assert_eq!(refusal(process(&workshop())).1, Problem::HasRates);
    assert_eq!(process(&part()).unwrap().process().choice_count(0), 1);
    let folder = Folder::new();
    let path = folder.file("a.UMB", workshop().tar());
    assert!(read_chain_as(&path, Entries::Rates).is_ok());
    assert!(read_chain_as(&path, Entries::Weights).is_err());
}

#[test]
fn a_kind_that_is_not_solved_is_named() {
    for (archive, kind) in [
        (game().saying("#observations", 2), "POMDP"),
        (game().saying("#players", 3), "more than two players"),
        (game().saying("time", "urgent-stochastic"), "Markov automaton"),
        (game().saying("time", "stochastic"), "CTMDP"),
        (game().saying("branch-probability-type", Value::Null), "LTS"),
        (game().saying("branch-probability-type", json!({"type": "double-interval"})), "intervals"),
    ] {
        for problem in [refusal(process(&archive)).1, refusal(chain(archive.tar())).1] {
            assert!(
                matches!(problem, Problem::UnreadFormat(said) if said.contains(kind)),
                "{kind}"
            );
        }
    }
}

#[test]
fn a_fault_is_told_with_its_member() {
    let with = |name, bytes| (workshop().with(name, bytes), name);
    let chances = |all: [f64; 4]| with("branch-to-probability.bin", doubles(all));
    let without = |name| (workshop().without(name), name);
    let mut later = workshop();
    later.index["format-version"] = 2.into();
    for ((archive, member), cause) in [
        (with("branch-to-target.bin", words([1, 0, 0])), "expected 32 bytes, but found 24"),
        (with("branch-to-target.bin", words([1, 0, 3, 2])), "entry 2 is out of range"),
        (with("branch-to-target.bin", words([1, 1 << 32, 0, 2])), "entry 1 is out of range"),
        (with("choice-to-branches.bin", words([1, 2, 4, 4])), "entry 0 is out of order"),
        (with("choice-to-branches.bin", words([0, 4, 2, 4])), "entry 2 is out of order"),
        (with("choice-to-branches.bin", words([0, 2, 3, 3])), "expected 4 as the last offset"),
        (with("state-to-choices.bin", words([0, 2, 3, 3])), "state 0 has several choices"),
        (with("state-is-initial.bin", words([0b1001])), "no state 3"),
        (with("state-is-initial.bin", words([0b11])), "expected 1 initial states"),
        (with("state-to-exit-rate.bin", doubles([8.0, -4.0, 0.0])), "state 1 has the exit rate -4"),
        (with("annotations/rewards/typo/states/values.bin", vec![0; 24]), "does not list"),
        (chances([0.25, 0.75, 0.5, 0.4]), "in state 1 sum to 0.9"),
        (chances([0.25, f64::NAN, 0.5, 0.5]), "in state 0 sum to NaN"),
        (chances([-0.25, 1.25, 0.5, 0.5]), "from 0 to 1 has the negative entry"),
        (without("choice-to-branches.bin"), "holds no"),
        (without("branch-to-target.bin"), "holds no"),
        (without("state-to-exit-rate.bin"), "holds no"),
        ((workshop().saying("time", "discrete"), "state-to-exit-rate.bin"), "discrete"),
        ((workshop().saying("#states", -1), "index.json"), "invalid value"),
        ((workshop().label("init", 0b10), "init"), "used twice"),
        ((later, "index.json"), "version 1"),
    ] {
        let message = chain(archive.tar()).unwrap_err().to_string();
        assert!(message.contains(member) && message.contains(cause), "{message}");
    }
    for (member, bytes, cause) in [
        ("state-to-player.bin", vec![2; 16], "entry 0 is out of range"),
        ("actions/choices/string-mapping.bin", offsets([0, 10, 1]), "action 1"),
        ("actions/choices/string-mapping.bin", offsets([0, 6, 9]), "action 2"),
    ] {
        let message = process(&game().with(member, bytes)).unwrap_err().to_string();
        assert!(message.contains(member) && message.contains(cause), "{message}");
    }
}

#[test]
fn an_archive_that_is_cut_or_spoiled_is_never_read_in_part() {
    let whole = workshop().tar();
    for end in (0..=whole.len() - 512).step_by(256) {
        assert!(chain(whole[..end].to_vec()).is_err(), "{end} bytes");
    }
    for packed in [gzip(&whole), xz(&whole)] {
        let mut spoiled = packed.clone();
        spoiled[packed.len() - 6] ^= 1;
        for bytes in [spoiled, packed[..packed.len() - 1].to_vec()] {
            assert!(matches!(refusal(chain(bytes)).1, Problem::BadArchive(_)));
        }
    }
    assert!(matches!(refusal(chain(b"dtmc\n0 1 1\n".repeat(99))).1, Problem::BadArchive(_)));
}

#[test]
fn a_huge_claim_is_refused_before_anything_is_unpacked() {
    for (key, claim) in [("#states", 99_999_999), ("#branches", u64::MAX), ("#choices", 1 << 40)] {
        let problem = refusal(chain(part().saying(key, claim).tar())).1;
        assert!(matches!(problem, Problem::TooLarge { .. }), "{key}: {problem}");
    }
    let mut header = tar::Header::new_ustar();
    header.set_path("valuations/states/valuations.bin").unwrap();
    header.set_size(1 << 33);
    header.set_cksum();
    assert!(matches!(refusal(chain(gzip(header.as_bytes()))).1, Problem::TooLarge { .. }));
}
