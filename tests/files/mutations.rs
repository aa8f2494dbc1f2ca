//! Good files damaged at random: each is read or refused, and none causes a panic.

use std::path::Path;

use boardmath::io::{FileError, read_arrow_board, read_chain, read_jumps, read_race_board};
use boardmath::prelude::*;
use boardmath::rand::rngs::Xoshiro256PlusPlus;
use boardmath::rand::seq::IndexedRandom;
use boardmath::rand::{RngExt, SeedableRng};

use crate::support::Folder;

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
const BOARD: Reader = |path| read_race_board(path).map(drop);

const FILES: [(&str, &str, Reader); 15] = [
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
