//! Chains as CSV.

use boardmath::io::{
    ChainFile, Entries, FileError, Problem, read_chain, read_chain_as, write_edge_list,
    write_matrix,
};
use boardmath::markov::Clock;
use boardmath::prelude::*;
use boardmath::rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::support::{Folder, as_people_save, names, refusal, table_of, time};

const TABLE: [[f64; 3]; 3] = [[0.5, 0.25, 0.25], [0.125, 0.0, 0.875], [0.0, 0.0, 1.0]];
const EDGES: &str = "a,a,0.5\na,b,0.25\na,c,0.25\nb,a,0.125\nb,c,0.875\nc,c,1\n";

fn read(content: impl AsRef<[u8]>) -> Result<ChainFile, FileError> {
    read_chain(Folder::new().file("chain.csv", content))
}

#[test]
fn untidy_files_read_like_clean_ones() {
    for (clean, expected) in [
        ("0.5,0.25,0.25\n0.125,0,0.875\n0,0,1\n", ["0", "1", "2"]),
        ("a,b,c\n0.5,0.25,0.25\n0.125,0,0.875\n0,0,1\n", ["a", "b", "c"]),
        (",a,b,c\na,0.5,0.25,0.25\nb,0.125,0,0.875\nc,0,0,1\n", ["a", "b", "c"]),
        (",1,2,3\n1,0.5,0.25,0.25\n2,0.125,0,0.875\n3,0,0,1\n", ["1", "2", "3"]),
        (&format!("from,to,probability\n{EDGES}"), ["a", "b", "c"]),
        (EDGES, ["a", "b", "c"]),
    ] {
        for saved in as_people_save(clean, ',') {
            let shown = String::from_utf8_lossy(&saved).into_owned();
            let chain = read(saved).expect(&shown);
            assert_eq!(table_of(&chain), TABLE, "{shown}");
            assert_eq!(names(&chain), expected, "{shown}");
        }
    }
}

#[test]
fn matrices_come_in_many_layouts() {
    for (text, last) in [
        ("1/2,25%,.25\n1.25e-1,0,7/8\n0,0,100%\n", "2"),
        ("0,5;0,25;0,25\n0,125;0;0,875\n0,000;0,000;1,000\n", "2"),
        ("0.5;0.25;0.25\n0.125;0;0.875\n0.000;0.000;1.000\n", "2"),
        ("0,1,2\n0.5,0.25,0.25\n0.125,0,0.875\n0,0,1\n", "2"),
        ("a,0.5,0.25,0.25\nb,0.125,0,0.875\nc,0,0,1\n", "c"),
        ("Go,Jail,Chance\n0.5,0.25,0.25\n0.125,0,0.875\n0,0,1\n", "Chance"),
        ("from/to,a,b,c\nc,,,1\na,0.5,0.25,0.25\nb,0.125,,0.875\n", "c"),
        ("start,middle,end\n0.5,0.25,0.25\n0.125,0,0.875\n0,0,1\n", "end"),
        ("\"a\" \"b\" \"c d\"\n\"a\" .5 .25 .25\n\"b\" .125 0 .875\n\"c d\" 0 0 1\n", "c d"),
        (",V1,V2,V3\n1,0.5,0.25,0.25\n2,0.125,0,0.875\n3,0,0,1\n", "3"),
        ("n,10,20,30\n10,0.5,0.25,0.25\n20,0.125,0,0.875\n30,0,0,1\n", "30"),
        (",,a,b,c\n,a,0.5,0.25,0.25\n,b,0.125,0,0.875\n,c,0,0,1\n", "c"),
    ] {
        let chain = read(text).expect(text);
        assert_eq!(table_of(&chain), TABLE, "{text}");
        assert_eq!(chain.state(last).expect(text), 2, "{text}");
    }
}

#[test]
fn an_edge_list_names_its_states() {
    let chain = read("P,note,To,From\n1,x, \"b, c\",Caf\u{e9}\n1,,Cafe\u{301},\"b, c\"\n").unwrap();
    assert_eq!(names(&chain), ["Caf\u{e9}", "b, c"]);
    assert!(matches!(chain.state("0"), Err(FileError::NoSuchName { .. })));

    let genotypes = read("from,to,count\nAa,AA,1\nAa,Aa,2\nAa,aa,1\nAA,AA,1\naa,aa,0\n").unwrap();
    assert_eq!(genotypes.into_labelled().state("aa"), Ok(2));

    let numbered = read("from,to,p\n10,2,1\n2,0,1\n").unwrap();
    assert_eq!(names(&numbered), ["0", "2", "10"]);
    assert_eq!(table_of(&numbered), [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
}

#[test]
fn the_header_or_the_caller_says_what_the_numbers_are() {
    assert_eq!(read("from,to,count\na,b,3\n").unwrap().clock(), Clock::Steps);
    assert_eq!(read("from,to,rate\na,a,-3\na,b,3\n").unwrap().clock(), Clock::Rates);

    let folder = Folder::new();
    let path = folder.file("chain.csv", "from,to,probability\nb,b,1\na,b,3\n");
    let too_much = Problem::RowSum { state: "\"a\"".into(), sum: 3.0 };
    assert_eq!(refusal(read_chain(&path)), (Some(3), too_much));
    assert_eq!(read_chain_as(&path, Entries::Rates).unwrap().clock(), Clock::Rates);
}

#[test]
fn bad_lines_are_named() {
    for (text, line) in [
        ("0.5,half\n0,1\n", 1),
        ("NaN,0.5,0\n1,0,0\n0,0,1\n", 1),
        (",0.5,0\n1,0,0\n0,0,1\n", 1),
        (",V1,V2,V3\na,x,0.25,0.75\nb,0,1,0\nc,0,0,1\n", 2),
        ("from,to,count,rate\na,b,NA,1\nb,a,3,1\n", 2),
        ("from,to,count,p\na,b,3,1\nb,a,1\n", 3),
        (",a,b\na,-,2\nb,3,-\n", 2),
        ("half,0.5\n0,1\n", 1),
        ("1,zero,0\n0,1,0\n0,0,1\n", 1),
        ("0.5,0.5\n0,NaN\n", 2),
        ("1,0,0\n0,1\n0,0,1\n", 2),
        ("1,0,0\n0,,1\n0,0,1\n", 2),
        ("1,0\n-0.5,1.5\n", 2),
        ("1,1e-400\n0,1\n", 1),
        (",a,a\na,1,0\na,0,1\n", 1),
        (",a,b\na,1,0\nb,1\n", 3),
        (",a,b\na,1,0\nb 0 1\n", 3),
        (",a,b\na 1 0\nb,0,1\n", 2),
        (",a,b\na,x,y\nb,0,1\n", 2),
        (",a,b\na,1,0\n#N/A,0,1\n", 3),
        ("from,to,count\na,b,1\n#N/A,#N/A,#N/A\n", 3),
        ("from,to,count\na,b,1\nb,#REF!,1\n", 3),
        ("#N/A,#N/A,#N/A\na,b,1\n", 1),
        ("a b 1\nb,a,1\nc,a,1\n", 1),
        ("from,to,p\nstart,# 1,1\n# 1,goal,1\n", 3),
        ("from,to,p\na,0.5,1\n0.50,a,1\n", 3),
        ("from,to,p\na,a,0.333\na,b,0.333\na,c,0.333\n", 2),
        ("from,to,p\na,a,-1\na,b,1\n", 2),
        ("from,to\na,b\n", 1),
        ("from,to,p\na,b,1/0\n", 2),
        ("from,to,p\na,b,1\nTotal,,1\n", 3),
        ("from,to,p\na,b,0,5\n", 2),
        ("from,to,count\na,b,\"1,250\"\n", 2),
        ("from,to,p\nsun,rain,1\nrain,Sun,1\n", 3),
        ("from,to,count\nsun,rain,1\nrain,sun,1\nSun.,fog,1\n", 4),
        ("from;to;count\na;b;1.250\na;c;30\n", 2),
        (",a,b,c\na,NaN,0.5,0.5\nb,0,1,0\nc,0,0,1\n", 2),
        ("a,b,\nb,a,1\n", 1),
    ] {
        assert_eq!(refusal(read(text)).0, Some(line), "{text}");
    }
    let not_square = |rows, columns| Problem::NotSquare { rows, columns };
    assert_eq!(refusal(read("0.5,0.5,0\n0,0.5,0.5\n")).1, not_square(2, 3));
    assert_eq!(refusal(read("0,1,1\n".repeat(9))).1, not_square(9, 3));
    assert_eq!(refusal(read("from,to,p\n")).1, Problem::Empty("states"));
}

#[test]
fn written_chains_read_back_to_the_last_digit() {
    let folder = Folder::new();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..100 {
        let states = rng.random_range(1..7);
        let moves = (0..rng.random_range(0..20)).map(|_| {
            let rate = 10f64.powf(rng.random_range(-200.0..20.0));
            (rng.random_range(0..states), rng.random_range(0..states), rate)
        });
        let chain = TransitionMatrix::from_rates(states, moves).unwrap();
        write_edge_list(folder.path("edges.csv"), &chain, |state| state).unwrap();
        assert_eq!(table_of(&read_chain(folder.path("edges.csv")).unwrap()), table_of(&chain));
        for name in ["matrix.csv", "matrix.mtx"] {
            write_matrix(folder.path(name), &chain).unwrap();
            let back = read_chain(folder.path(name)).unwrap();
            assert_eq!((back.clock(), table_of(&back)), (Clock::Rates, table_of(&chain)));
        }
    }
}

#[test]
fn rates_come_back_as_rates() {
    let folder = Folder::new();
    for (states, rates) in [
        (1, &[][..]),
        (3, &[]),
        (2, &[(0, 1, 1.0), (1, 0, 1.0)]),
        (2, &[(0, 1, 100.0)]),
        (3, &[(0, 1, 0.5), (0, 2, 0.5), (1, 2, 1.0), (2, 0, 1.0)]),
        (3, &[(0, 1, 1.0), (1, 2, 1.0), (2, 0, 1.0)]),
        (3, &[(1, 0, 1.0), (2, 0, 1e-300), (2, 1, 1e300)]),
    ] {
        let chain = TransitionMatrix::from_rates(states, rates.iter().copied()).unwrap();
        write_edge_list(folder.path("edges.csv"), &chain, |state| state).unwrap();
        write_matrix(folder.path("a.csv"), &chain).unwrap();
        write_matrix(folder.path("a.mtx"), &chain).unwrap();
        for path in ["edges.csv", "a.csv", "a.mtx"].map(|name| folder.path(name)) {
            for back in [read_chain(&path), read_chain_as(&path, Entries::Rates)] {
                let back = back.unwrap();
                assert_eq!((back.clock(), table_of(&back)), (Clock::Rates, table_of(&chain)));
            }
        }
    }
}

#[test]
fn any_names_come_back() {
    const PIECES: [&str; 24] = [
        "a", "A", "from", "to", "rate", "Total", "0", "1", "2.0", ".", ",", ";", "\t", " ", "\n",
        "\"", "'", "#", "%", "=", "!", "N/A", "```", "é",
    ];
    let folder = Folder::new();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut written = 0;
    for _ in 0..500 {
        let mut name =
            || (0..rng.random_range(1..4)).map(|_| PIECES[rng.random_range(0..24)]).collect();
        let given: [String; 3] = [name(), name(), name()];
        let moves = (0..4).map(|_| (rng.random_range(0..3), rng.random_range(0..3), 1.0));
        let chain = TransitionMatrix::from_rates(3, moves).unwrap();
        if write_edge_list(folder.path("edges.csv"), &chain, |state| &given[state]).is_ok() {
            written += 1;
            let back = read_chain(folder.path("edges.csv"));
            let back = back.unwrap_or_else(|error| panic!("{given:?}: {error}"));
            let states = given.each_ref().map(|name| back.state(name).expect(name));
            let table = table_of(&back);
            assert_eq!(table_of(&chain), states.map(|from| states.map(|to| table[from][to])));
            assert_eq!(states.map(|state| back.name(state)), given);
        }
    }
    assert!(written > 100, "{written}");
}

#[test]
fn a_name_that_hides_a_formula_is_quoted() {
    let chain = TransitionMatrix::from_weights(1, []).unwrap();
    let folder = Folder::new();
    for name in ["a;=1+1", "a\t@b", "a =1", "a|+1", "a,-b", "a\n=1"] {
        write_edge_list(folder.path("a.csv"), &chain, |_| name).unwrap();
        let text = std::fs::read_to_string(folder.path("a.csv")).unwrap();
        assert_eq!(text, format!("from,to,probability\n\"{name}\",\"{name}\",1.0\n"));
    }
}

#[test]
fn the_header_shows_the_separator() {
    for (text, last) in [
        ("from,to,probability\n0;1;2,3;4;5,1.0\n", "3;4;5"),
        ("To,From,P\nc\t2,a\t1,1\n", "c\t2"),
        ("x,y,z\na;1,b;2,1\n", "b;2"),
        ("from;to;p\n1,2;3,4;1\n", "3,4"),
        ("\"x\",\"y\",\"z\"\n\"a\n1;2\n3;4\",\"b\n1;2\n3;4\",1\n", "b\n1;2\n3;4"),
        ("Made in May 2024\nx, y, 1\n", "y"),
        ("from\tto\tp\nNew York, NY\tRoute 66\t1\n", "Route 66"),
    ] {
        assert_eq!(names(&read(text).expect(text))[1], last, "{text}");
    }
}

#[test]
fn a_known_heading_is_obeyed_beside_unknown_ones() {
    for text in [
        "state,then,rate\n0,1,0.5\n1,2,2\n1,0,4\n",
        "i j rate\n0 1 0.5\n1 2 2\n1 0 4\n",
        "# from to rate\n0.0e+00 1.0e+00 0.5\n1.0e+00 2.0e+00 2\n1.0e+00 0.0e+00 4\n",
        "Rate (1/h),a,b\n0.5,0,1\n2,1,2\n4,1,0\n",
        "target,node,transition_rate\n1,0,0.5\n2,1,2\n0,1,4\n",
        "x,fromState,rate\n1,0,0.5\n2,1,2\n0,1,4\n",
        ",a,b,rate\n0,0,1,0.5\n1,1,2,2\n2,1,0,4\n",
        "  from to rate\n1 0 1 0.5\n2 1 2 2\n3 1 0 4\n",
        "from,to,hours,rate,rate class\n0,1,9,0.5,low\n1,2,9,2,high\n1,0,9,4,high\n",
    ] {
        let chain = read(text).expect(text);
        assert_eq!(table_of(&chain), [[0.0, 0.5, 0.0], [4.0, 0.0, 2.0], [0.0; 3]], "{text}");
        assert_eq!((chain.clock(), chain.states_without_row()), (Clock::Rates, &[2][..]));
    }
    assert_eq!(names(&read("state,next,p\n5,6,1\n6,7,1\n7,5,1\n").unwrap()), ["5", "6", "7"]);
    assert_eq!(names(&read("to,x,y\nb,a,1\n").unwrap()), ["a", "b"]);
    assert!(matches!(refusal(read("src,origin,to,p\na,b,c,1\n")).1, Problem::RivalColumns(..)));
}

#[test]
fn two_columns_of_numbers_must_agree_or_be_chosen_from() {
    let both = read("from,to,p,n\na,a,0.666667,2\na,b,0.333333,1\n").unwrap();
    assert_eq!((time(&both, "a", "b"), both.reading().entries), (3.0, Entries::Weights));

    let folder = Folder::new();
    let path = folder.file("a.csv", "from,to,p,count,rate\na,a,0.5,3,0\na,b,0.5,1,0.125\n");
    assert!(matches!(refusal(read_chain(&path)), (Some(1), Problem::RivalEntries(..))));
    for (entries, mean) in
        [(Entries::Probabilities, 2.0), (Entries::Weights, 4.0), (Entries::Rates, 8.0)]
    {
        assert_eq!(time(&read_chain_as(&path, entries).unwrap(), "a", "b"), mean);
    }
    let path = folder.file("a.csv", "from,to,count,weight\na,a,1,3\na,b,1,1\n");
    assert!(matches!(refusal(read_chain_as(&path, Entries::Weights)).1, Problem::RivalEntries(..)));
}

#[test]
fn no_move_is_taken_for_a_comment() {
    for name in ["%done", "% done", "#1", "#done", "\"#\"", "\"# 1\"", "`a`"] {
        let chain = read(format!("from,to,p\na,{name},1\n# a,b,1\n{name},b,1\n")).expect(name);
        assert_eq!(time(&chain, "a", "b"), 2.0, "{name}");
    }
}

#[test]
fn a_whole_number_is_one_state_with_or_without_a_point() {
    let chain = read("from,to,p\n1.0,2.00,1\n2,3.0,1\n007,7,1\n").unwrap();
    assert_eq!(names(&chain), ["1.0", "2", "3.0", "007", "7"]);
    assert_eq!((time(&chain, "1", "3"), time(&chain, "2.0", "3.0")), (2.0, 1.0));
}

#[test]
fn names_stay_text() {
    let awkward = ["=1+1", "'=1+1", "# 1", "a, \"b\"", "x;y\tz", "two\nlines", "-1", "from", "'"];
    let ring = (0..awkward.len()).map(|state| (state, (state + 1) % awkward.len(), 2.0));
    let chain = TransitionMatrix::from_weights(awkward.len(), ring).unwrap();
    let folder = Folder::new();
    let path = folder.path("edges.csv");
    write_edge_list(&path, &chain, |state| awkward[state]).unwrap();
    assert!(std::fs::read_to_string(&path).unwrap().contains("\n'=1+1,''=1+1,1.0\n"));
    assert_eq!(names(&read_chain(&path).unwrap()), awkward);

    let refused = write_edge_list(&path, &chain, |_| "same");
    assert_eq!(refusal(refused).1, Problem::RepeatedName("same".into()));
    assert_eq!(names(&read_chain(&path).unwrap()), awkward, "a refused write keeps the old file");
}

#[test]
fn names_full_of_other_separators_come_back() {
    let ring = (0..150).map(|state| (state, (state + 1) % 150, 1.0));
    let chain = TransitionMatrix::from_weights(150, ring).unwrap();
    let folder = Folder::new();
    let path = folder.path("edges.csv");
    for mark in [";", "\t", "\na\nb \"\t", "\n;\n;\n;"] {
        let expected: Vec<String> = (0..150).map(|state| format!("({state}{mark}0)")).collect();
        write_edge_list(&path, &chain, |state| &expected[state]).unwrap();
        assert_eq!(names(&read_chain(&path).unwrap()), expected);
    }
}

#[test]
fn names_that_differ_only_in_case_come_back() {
    let chain = TransitionMatrix::from_weights(3, [(0, 2, 1.0), (1, 2, 1.0)]).unwrap();
    let folder = Folder::new();
    let path = folder.path("edges.csv");
    write_edge_list(&path, &chain, |state| ["Aa", "aA", "aa"][state]).unwrap();
    let back = read_chain(&path).unwrap();
    let game = back.walk(0, [names(&back).iter().position(|name| name == "aa").unwrap()]).unwrap();
    assert_eq!((back.state_count(), hitting_time(&game)), (3, Ok(1.0)));
}
