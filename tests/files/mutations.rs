//! Good files damaged at random: each is read or refused, and none causes a panic.

use std::path::Path;

use boardmath::io::{
    FileError, read_arrow_board, read_chain, read_jumps, read_process, read_race_board,
};
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::seq::IndexedRandom;
use boardmath::rand::{RngExt, SeedableRng};

use crate::archive::{Archive, gzip, xz};
use crate::support::Folder;
use crate::umb::{game, workshop};

const MUTANTS: usize = 400;

const SPLINTERS: [&[u8]; 16] = [
    b"\"",
    b"\n",
    b"\r",
    b",",
    b";",
    b"\t",
    b" ",
    b"#",
    b"-",
    b"0",
    b"/",
    b"e999",
    b"NaN",
    b"18446744073709551615",
    b"\xff",
    b"\xe2\x86\x97",
];

type Reader = fn(&Path) -> Result<(), FileError>;

const CHAIN: Reader = |path| read_chain(path).map(drop);
const LABELS: Reader = |path| read_chain(path.with_extension("tra")).map(drop);
const PROCESS: Reader = |path| read_process(path).map(drop);
const REWARDS: Reader = |path| {
    let chain = read_chain(path.with_extension("tra"))?;
    chain.rewards().try_for_each(|name| chain.reward(name).map(drop))
};
const BOARD: Reader = |path| read_race_board(path).map(drop);

const FILES: [(&str, &str, Reader); 19] = [
    ("jumps.csv", "Title\nfrom,to\n1,38\n16,6\n", |path| read_jumps(path).map(drop)),
    ("arrows.txt", "E SE E\nE E SW\n↑ → ←\n", |path| {
        read_arrow_board(path).map(|_: ArrowBoard| ())
    }),
    ("board.toml", "cells = 16\novershoot = 'bounce'\ndie = '2d3'\njumps = [[2, 7]]\n", BOARD),
    ("board.json", r#"{"cells": 16, "overshoot": "win", "jumps": [[2, 7]]}"#, BOARD),
    ("board.json", r#"{"cells": 16.0, "overshoot": "win", "snakes": {"7": 2}}"#, BOARD),
    ("jumps.txt", "Snakes\n16 6\nLadders\n1 38\n", |path| read_jumps(path).map(drop)),
    ("totals.csv", "from,a,b,All\na,67,34,100\nb,0,100,100\nAll,67,134,200\n", CHAIN),
    ("printed.txt", "     up down\n[1,] -0.5  0.5\n[2,]  2.0 -2.0\n", CHAIN),
    ("rows.json", "[[0.75, 0.25],\n [1, 0]]", CHAIN),
    ("matrix.csv", ",a,b\na,1/2,0.5\nb,,1\n", CHAIN),
    ("edges.csv", "from,to,count\na,\"b, c\",3\n\"b, c\",a,1\n", CHAIN),
    ("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1\n", CHAIN),
    ("a.tra", "# Transitions (DTMC)\n2 2\n0 1 1 go\n1 1 1\n", CHAIN),
    ("model.lab", "0=\"init\" 1=\"end\"\n0: 0\n1: 1\n", LABELS),
    ("model.lab", "#DECLARATION\ninit end\n#END\n0 init\n1 end\n", LABELS),
    ("b.tra", "2 3 4\n0 0 0 .5 try\n0 0 1 .5 try\n0 1 1 1 pay\n1 0 1 1\n", PROCESS),
    ("b.tra", "mdp\n0 0 0 .5\n0 0 1 .5\n0 1 1 1\n", PROCESS),
    ("paid.srew", "# Reward structure \"r\"\n2 2\n0 3\n1 4\n", REWARDS),
    ("tolls.trew", "2 1\n0 1 3\n", REWARDS),
];

fn mutant(clean: &str, rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let mut bytes = clean.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = (start + rng.random_range(0..3)).min(bytes.len());
        let splinter = if rng.random_bool(0.7) { SPLINTERS.choose(rng).unwrap() } else { &b""[..] };
        bytes.splice(start..end, splinter.iter().copied());
    }
    bytes
}

#[test]
fn damaged_files_are_read_or_refused_with_a_line_that_exists() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let folder = Folder::new();
    folder.file("model.tra", "dtmc\n0 1 1\n");
    folder.file("paid.tra", "2 1\n0 1 1\n");
    folder.file("tolls.tra", "2 1\n0 1 1\n");
    for (name, clean, read) in FILES {
        read(&folder.file(name, clean)).expect(name);
        let mut refused = 0;
        for _ in 0..MUTANTS {
            let bytes = mutant(clean, &mut rng);
            let lines = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
            match read(&folder.file(name, &bytes)) {
                Ok(()) => {}
                Err(FileError::Content { line, .. }) => {
                    assert!((1..=lines).contains(&line.unwrap_or(1)), "{}", bytes.escape_ascii());
                    refused += 1;
                }
                Err(other) => panic!("{other}"),
            }
        }
        assert!((MUTANTS / 4..MUTANTS).contains(&refused), "{name}: {refused} refused");
    }
}

/// Numbers at the edges of what an archive's counts, offsets and chances may be.
const WORDS: [u64; 10] =
    [0, 1, 2, 3, 64, 1 << 24, 1 << 32, u64::MAX, f64::INFINITY.to_bits(), (-0.5_f64).to_bits()];

fn damage(bytes: &mut Vec<u8>, rng: &mut Xoshiro256PlusPlus) {
    let at = rng.random_range(0..bytes.len().max(1));
    let word = bytes.get_mut(at / 8 * 8..at / 8 * 8 + 8);
    match (rng.random_range(0..8), word) {
        (0..3, Some(word)) => word.copy_from_slice(&WORDS.choose(rng).unwrap().to_le_bytes()),
        (3..6, Some(word)) => word[at % 8] ^= 1 << rng.random_range(0..8),
        (6, _) => bytes.extend([0; 8]),
        _ => bytes.truncate(at),
    }
}

/// An archive with faults in its index, in its members, or in its packed bytes.
fn mutant_archive(mut archive: Archive, rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    for _ in 0..rng.random_range(0..3) {
        let member = rng.random_range(0..archive.members.len());
        match rng.random_range(0..8) {
            0 => drop(archive.members.remove(member)),
            1 => archive.members[member].0 = archive.members.choose(rng).unwrap().0.clone(),
            2..5 => damage(&mut archive.members[member].1, rng),
            _ => {
                let system = archive.index["transition-system"].as_object_mut().unwrap();
                let field = rng.random_range(0..system.len());
                *system.values_mut().nth(field).unwrap() = match rng.random_range(0..4) {
                    0 => serde_json::Value::Null,
                    1 => serde_json::json!({"type": "rational", "size": WORDS.choose(rng)}),
                    _ => (*WORDS.choose(rng).unwrap()).into(),
                };
            }
        }
    }
    let mut bytes = match rng.random_range(0..10) {
        0 => gzip(&archive.tar()),
        1 => xz(&archive.tar()),
        _ => archive.tar(),
    };
    if rng.random_bool(0.3) {
        damage(&mut bytes, rng);
    }
    bytes
}

/// Reads a model of either kind, and looks at all that it holds.
fn read_whole(path: &Path) -> Result<(), FileError> {
    if let Ok(chain) = read_chain(path) {
        for state in 0..chain.state_count() {
            assert!(chain.transitions(state).into_iter().all(|(to, _)| to < chain.state_count()));
            chain.rewards().try_for_each(|name| chain.reward(name).map(|paid| _ = paid(state)))?;
        }
        chain.labels().for_each(|name| drop(chain.walk(0, chain.states(name).unwrap()).unwrap()));
        return Ok(());
    }
    let file = read_process(path)?;
    for (state, choice) in (0..5).flat_map(|state| (0..4).map(move |choice| (state, choice))) {
        file.action(state, choice);
        file.rewards()
            .try_for_each(|name| file.reward(name).map(|paid| _ = paid(state, choice)))?;
    }
    file.labels().for_each(|name| drop(file.walk(0, file.states(name).unwrap()).unwrap()));
    Ok(())
}

/// For a longer run, give the number of archives in the variable `MUTANTS`.
#[test]
fn damaged_archives_are_read_or_refused() {
    let mutants = std::env::var("MUTANTS").map_or(5 * MUTANTS, |count| count.parse().unwrap());
    let (mut rng, folder, mut refused) = (Xoshiro256PlusPlus::seed_from_u64(1), Folder::new(), 0);
    for model in [workshop, game].into_iter().cycle().take(mutants) {
        match read_whole(&folder.file("a.umb", mutant_archive(model(), &mut rng))) {
            Ok(()) => {}
            Err(FileError::Content { .. }) => refused += 1,
            Err(other) => panic!("{other}"),
        }
    }
    assert!((mutants / 4..mutants * 9 / 10).contains(&refused), "{refused} refused");
}
