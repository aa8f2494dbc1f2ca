//! Matrix Market, and the explicit files of PRISM and Storm.

use boardmath::io::{ChainFile, Entries, FileError, Problem, read_chain, read_chain_as};
use boardmath::markov::Clock;
use boardmath::prelude::*;

use crate::support::{Folder, as_people_type, is_close, refusal, table_of};

const TABLE: [[f64; 3]; 3] = [[0.25, 0.75, 0.0], [0.5, 0.0, 0.5], [0.0, 0.0, 0.0]];
const MARKET: &str = "%%MatrixMarket matrix coordinate real general\n";
const STORM: &str = "DTMC\n0 0 0.25\n0 1 0.75\n1 0 0.5\n1 2 0.5\n";

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<ChainFile, FileError> {
    read_chain(Folder::new().file(name, content))
}

fn read_labelled(labels: &str) -> Result<ChainFile, FileError> {
    let folder = Folder::new();
    folder.file("model.lab", labels);
    read_chain(folder.file("model.tra", STORM))
}

#[test]
fn untidy_files_read_like_clean_ones() {
    for (name, clean) in [
        ("a.MTX", &*format!("{MARKET}%made 2024\n3 3 4\n1 1 .25\n2 1 .5\n1 2 .75\n2 3 5e-1\n")),
        ("a.tra", "# Transitions (DTMC)\n3 4\n0 0 1/4 wait\n0 1 3/4 wait\n1 0 .5\n1 2 .5\n"),
        ("a.tra", STORM),
        ("a.tra", "# a \"b\n3 4\n0 0 .25 \"a\n0 1 .75 a,b\n1 0 .5 a,b\"\n1 2 .5 a;b\n"),
    ] {
        for saved in as_people_type(clean) {
            let shown = String::from_utf8_lossy(&saved).into_owned();
            assert_eq!(table_of(&read(name, saved).expect(&shown)), TABLE, "{shown}");
        }
    }
}

#[test]
fn matrix_market_has_other_layouts() {
    for (rest, expected) in [
        ("array real general\n2 2\n0.25\n1\n0.75\n0\n", [[0.25, 0.75], [1.0, 0.0]]),
        ("array real symmetric\n2 2\n0.25\n0.75\n0.25\n", [[0.25, 0.75], [0.75, 0.25]]),
        ("coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", [[1.0, 1.0], [1.0, 0.0]]),
    ] {
        let chain = read("a.mtx", format!("%%MatrixMarket matrix {rest}")).expect(rest);
        assert_eq!(table_of(&chain), expected, "{rest}");
    }
}

#[test]
fn continuous_time_models_are_rates() {
    for text in ["ctmc\n0 1 4\n", "# Transitions (CTMC)\n2 1\n0 1 4\n"] {
        assert_eq!(read("a.tra", text).unwrap().clock(), Clock::Rates);
    }
}

#[test]
fn labels_name_sets_of_states() {
    for labels in [
        "# Labels\n0=\"init\" 1=\"deadlock\" 2=\"late\"\n0: 0\n2: 2\n1: 2\n",
        "#DECLARATION\ninit deadlock\nlate\n#END\n0 init\n1 late\n2 late\n",
    ] {
        let chain = read_labelled(labels).unwrap();
        assert_eq!(chain.labels().collect::<Vec<_>>(), ["deadlock", "init", "late"]);
        assert_eq!((chain.state("init").unwrap(), chain.state("2").unwrap()), (0, 2));
        assert_eq!(chain.states("late").unwrap(), [1, 2]);
        assert!(matches!(chain.state("late"), Err(FileError::NotOneState { states: 2, .. })));
        assert!(matches!(chain.states("3"), Err(FileError::NoSuchName { .. })));
    }
    assert_eq!(refusal(read_labelled("0=\"init\"\n0: 1\n")).0, Some(2));
    assert_eq!(refusal(read_labelled("0=\"init\"\n3: 0\n")).0, Some(2));
    assert_eq!(refusal(read_labelled("0 init\n")).0, Some(1));
}

#[test]
fn a_move_pays_each_time_that_it_is_made() {
    // State 0 is left at rate 4, and stays put at rate 6.
    let folder = Folder::new();
    folder.file("a.srew", "# Reward structure \"cost\"\n# State rewards\n3 2\n0 10\n2 -1\n");
    folder.file("a.trew", "3 3\n0 0 5\n0 1 1\n0 1 100\n");
    let moves = "3 4\n0 1 1 a\n0 0 6\n0 1 3 b\n1 2 1\n";
    let chain = read_chain_as(folder.file("a.tra", moves), Entries::Rates).unwrap();
    assert_eq!(table_of(&chain)[0], [0.0, 4.0, 0.0]);
    assert_eq!([0, 1, 2, 3].map(chain.reward("cost").unwrap()), [341.0, 0.0, -1.0, 0.0]);
    assert_eq!([0, 1, 2].map(chain.reward_in_states("cost").unwrap()), [10.0, 0.0, -1.0]);
    assert!(matches!(chain.reward("time"), Err(FileError::NoSuchReward { .. })));

    let chain = read_chain_as(folder.path("a.tra"), Entries::Weights).unwrap();
    assert!(is_close(chain.reward("cost").unwrap()(0), 43.1));
}

#[test]
fn numbered_reward_files_are_found_unless_they_are_another_models() {
    let folder = Folder::new();
    folder.file("a1.state.rew", "1 7\n");
    folder.file("a2.trans.rew", "# Reward structure: \"tolls\"\n1 2 8\n");
    folder.file("a3.state.rew", "0 1\n");
    folder.file("a3.tra", STORM);
    let chain = read_chain(folder.file("a.tra", STORM)).unwrap();
    assert_eq!(chain.rewards().collect::<Vec<_>>(), ["1", "tolls"]);
    assert_eq!(["1", "tolls"].map(|name| chain.reward(name).unwrap()(1)), [7.0, 4.0]);
}

#[test]
fn a_bad_reward_file_is_told_of_when_its_reward_is_asked_for() {
    for (name, text, line) in [
        ("a.srew", "3 1\n0 1\n", 1),
        ("a.srew", "2 2\n0 1\n", 1),
        ("a.srew", "2 1\n2 1\n", 2),
        ("a.srew", "2 2\n0 1\n0 1\n", 3),
        ("a.srew", "2 1\n0 1 1\n", 2),
        ("a.trew", "2 1\n0 0 1\n", 2),
        ("a.trew", "2 1\n1 1 NaN\n", 2),
        // Nothing says which of the two moves from 0 to 1 pays.
        ("a.trew", "2 1\n0 1 1\n", 2),
    ] {
        let folder = Folder::new();
        folder.file(name, text);
        let chain = read_chain(folder.file("a.tra", "2 3\n0 1 .5 a\n0 1 .5 b\n1 1 1\n")).unwrap();
        assert_eq!(refusal(chain.reward("1").map(drop)).0, Some(line), "{text}");
    }
}

#[test]
fn bad_lines_are_named() {
    for (name, text, line) in [
        ("a.mtx", "2 2 1\n1 2 1\n", 1),
        ("a.mtx", "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 0\n", 1),
        ("a.mtx", &format!("{MARKET}2 3 1\n1 2 1\n"), 2),
        ("a.mtx", &format!("{MARKET}2 2 2\n1 2 1\n"), 2),
        ("a.mtx", &format!("{MARKET}2 2 1\n0 1 1\n"), 3),
        ("a.mtx", &format!("{MARKET}2 2 1\n1 2\n"), 3),
        ("a.mtx", &format!("{MARKET}2 2 1\n1,2,1\n"), 3),
        ("a.mtx", &format!("{MARKET}2 2 1\n1 2 \"1\"\n"), 3),
        ("a.tra", "dtmc\n0 1 1\n#N/A #N/A #N/A\n", 3),
        ("a.tra", "dtmc\n0 0 0.333\n0 1 0.333\n0 2 0.333\n", 2),
        ("a.tra", "mdp\n0 0 1 1\n", 1),
        ("a.tra", "2 1 1\n0 0 1 1\n", 1),
        ("a.tra", "dtmc\n0 0 1 1\n", 2),
        ("a.tra", "2 1\n0 2 1\n", 2),
        ("a.tra", "2 1\n0 1 1\n1 1 1\n", 1),
        ("a.tra", "dtmc\n0 1 1\n1 0 0.5\n", 3),
    ] {
        assert_eq!(refusal(read(name, text)).0, Some(line), "{text}");
    }
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (name, content, format) in [
        ("a.mtx", &b"%%MatrixMarket matrix array complex general\n1 1\n1 0\n"[..], "complex"),
        ("a.mtx", b"%%MatrixMarket vector array real general\n1\n1\n", "vector"),
        ("a.tra", b"ma\n0 !\n* 1 2\n", "automaton"),
        ("a.tra", b"cTMdP\n0 0 1 1\n", "CTMDP"),
        ("a.tra", b"# Transitions (POMDP)\n2 1 1 1\n", "POMDP"),
        ("a.tra", b"# Transitions (LTS)\n2 1 1\n0 0 1\n", "LTS"),
        ("a.tra", b"2 1\n0 1:1\n", "rows"),
        ("a.tra", b"2 1\n0 1 [0.9,1]\n", "intervals"),
        ("a.tra", b"STATES 2\nTRANSITIONS 1\n1 2 1\n", "MRMC"),
        ("a.lab", b"0=\"init\"\n0: 0\n", "labels"),
        ("a.json", br#"{"a": {"a": 1}}"#, "JSON object"),
        ("a.XLSX", b"PK\x03\x04\xff", "workbook"),
        ("a.npy", b"\x93NUMPY", "NumPy"),
        ("a.tra.gz", b"\x1f\x8b", "compressed"),
        ("a.pm", b"dtmc\nmodule die\nendmodule\n", "source"),
    ] {
        let problem = refusal(read(name, content)).1;
        assert!(
            matches!(problem, Problem::UnreadFormat(said) if said.contains(format)),
            "{problem}"
        );
    }
    assert_eq!(read("really-csv.xls", "0,1\n1,0\n").unwrap().state_count(), 2);
    assert_eq!(read("a.txt", format!("{MARKET}2 2 2\n1 2 1\n2 1 1\n")).unwrap().state_count(), 2);
}

#[test]
fn a_huge_claim_allocates_nothing() {
    for (name, text) in [
        ("a.mtx", &*format!("{MARKET}99999999 99999999 1\n1 2 1\n")),
        ("a.tra", "4000000000 1\n0 1 1\n"),
        ("a.tra", "dtmc\n0 99999999 1\n"),
    ] {
        assert!(matches!(refusal(read(name, text)).1, Problem::TooLarge { .. }), "{text}");
    }
    for text in [
        &*format!("{MARKET}2 2 4000000000\n1 2 1\n"),
        "%%MatrixMarket matrix array real symmetric\n4000000000 4000000000\n1\n",
    ] {
        assert!(matches!(refusal(read("a.mtx", text)).1, Problem::WrongCount { .. }), "{text}");
    }
}
