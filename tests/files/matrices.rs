//! Matrices as they are published, and as pandas, NumPy, R and spreadsheets write them.

use boardmath::io::{ChainFile, Entries, FileError, Layout, Problem, read_chain, read_chain_as};
use boardmath::prelude::*;
use boardmath::rand::seq::{IndexedRandom, SliceRandom};
use boardmath::rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::support::{Folder, is_close, names, refusal, table_of, time};

fn read(text: &str) -> Result<ChainFile, FileError> {
    read_chain(Folder::new().file("chain.csv", text))
}

fn read_as(text: &str, entries: Entries) -> Result<ChainFile, FileError> {
    read_chain_as(Folder::new().file("chain.csv", text), entries)
}

fn weights(text: &str) -> Result<ChainFile, FileError> {
    read_as(text, Entries::Weights)
}

#[test]
fn names_and_indexes_are_told_apart() {
    for (text, states) in [
        (",b,a\na,0.25,0.75\n", ["b", "a"]),
        (",0,1\na,0.75,0.25\nb,0,1\n", ["a", "b"]),
        ("state,0,1\na,0.75,0.25\nb,0,1\n", ["a", "b"]),
        ("index,a,b\n0,0.75,0.25\n1,0,1\n", ["a", "b"]),
        ("\"\",\"X1\",\"X2\"\n\"a\",0.75,0.25\n\"b\",0,1\n", ["a", "b"]),
        ("\"a\" \"b\"\n\"1\" 0.75 0.25\n\"2\" 0 1\n", ["a", "b"]),
        ("\"a\",\"b\"\n\"a\",0.75,0.25\n\"b\",0,1\n", ["a", "b"]),
        ("     [,1] [,2]\na 0.75 0.25\nb 0.00 1.00\n", ["a", "b"]),
        ("      to\nfrom    a    b\n   a 0.75 0.25\n   b 0.00 1.00\n", ["a", "b"]),
        ("to       a     b\nfrom\na     0.75  0.25\nb     0.00  1.00\n", ["a", "b"]),
        ("Table 1\n  a b\na .75 .25\nb 0 1\n", ["a", "b"]),
        (",,To,\n,from,a,b\n,a,75%,25%\n,b,,\n", ["a", "b"]),
        ("     [,1] [,2]\n[1,] 0.75 0.25\n[2,] 0.00 1.00\n", ["1", "2"]),
        ("1 2\n1 0.75 0.25\n2 0 1\n", ["1", "2"]),
        ("from,1,2\n2E+00,0,1\n1E+00,0.75,0.25\n", ["1", "2"]),
        ("from,1.0,2.0\n2,0,1\n1,0.75,0.25\n", ["1", "2"]),
        ("0,1\n0.75,0.25\n0.0,1.0\n", ["0", "1"]),
        (",a,b\n0.0,0.75,0.25\n1.0,0,1\n", ["a", "b"]),
        (",10,20\n0,0.75,0.25\n1,0,1\n", ["10", "20"]),
        (",0.5,1.5\n0.5,0.75,0.25\n", ["0.5", "1.5"]),
        (",start,end\nstart,0.75,0.25\n", ["start", "end"]),
        ("state,p,count\np,0.75,0.25\ncount,0,1\n", ["p", "count"]),
        ("state,a,1\na,0.75,0.25\n1,0,1\n", ["a", "1"]),
    ] {
        let chain = read(text).expect(text);
        assert_eq!(names(&chain), states, "{text}");
        let [from, to] = if states[0] == "b" { ["a", "b"] } else { states };
        assert_eq!(time(&chain, from, to), 4.0, "{text}");
    }
    let onward = read("from,1,2\n0,1,0\n1,0.5,0.5\n").unwrap();
    assert_eq!((time(&onward, "0", "2"), onward.states_without_row()), (3.0, &[1][..]));
    let ages = read(",5,>5\n<5,1,0\n5,0,1\n").unwrap();
    assert_eq!(time(&ages, "<5", ">5"), 2.0);
    let selfing = read(",AA,Aa,aa\nAa,0.25,0.5,0.25\n").unwrap();
    assert_eq!(selfing.states_without_row(), [0, 2]);
}

#[test]
fn axes_that_do_not_match_are_refused_also_as_weights() {
    for (text, cause) in [
        (",a,b,c\n0,1,2,3\n1,4,5,6\n", "no column has"),
        (",S1,S2\na,1,2\nb,3,4\n", "no column has"),
        ("from,x,y\na,1,2\nb,3,4\nc,5,6\nd,7,8\n", "no column has"),
        (",a,B\na,1,2\nb,3,4\n", "looks like"),
        (",a,New.York\na,1,2\nNew York,3,4\n", "looks like"),
        (",X1,done\n1,1,2\ndone,3,4\n", "looks like"),
        (",0,1\n1,1,2\n2,3,4\n", "numbered differently"),
        ("a,b,c\n0,30,0\n1,2,20\n", "3 rows"),
        ("a,b\n1,2\n3,4\n5,6\n", "2 rows"),
        ("a,0,1\nb,1,0\nc,0,1\n", "square"),
        ("1,2\n3,4\n5,6\n", "header"),
        ("0,1,2\n1,2,3\n2,0,1\n0,2,5\n", "header"),
        ("1,2,3\n80,15,5\n10,60,30\n", "header"),
        ("from,a,b\na,0,5,1\nb,0,5,1\n", "3 cells"),
        (",a,b\na,1,2\nb,3,4\nSource: a survey\n", "row of numbers"),
        ("-1,1\n1,-1\n", "negative"),
    ] {
        for result in [read(text), weights(text)].into_iter().skip(usize::from(cause == "negative"))
        {
            let problem = refusal(result).1;
            assert!(problem.to_string().contains(cause), "{text}: {problem}");
        }
    }
    assert_eq!(weights("1,2,3\n4,5,6\n7,8,9\n").unwrap().state_count(), 3);
}

#[test]
fn totals_are_no_states() {
    for text in [
        ",a,b,Sum\na,60,20,80\nb,10,10,20\nSum,70,30,100\n",
        ",a,b,Row total\na,60,20,80\nb,10,10,20\nColumn total,70,30,\n",
        ",a,b,All\na,60,20,80\nb,10,10,20\nAll,70,30,100\nTotal,140,60,200\n",
        ",Total,a,b\na,80,60,20\nb,20,10,10\n",
        "from,a,b,All\na,60,20,80\nAll,60,20,80\n",
        "from,a,b\na,0.75,0.25\nb,0.5,0.5\nAll,0.7,0.3\n",
        ",a,b,TOTAL\n0,75,25,100\n1,34,67,100\n",
        "a,b,Total\n60,20,80\n10,10,20\n70,30,100\n",
        "a,60,20\nb,10,10\nTotal,70,30\n",
        "to,a,b,All\na,60,10,70\nb,20,10,30\nAll,80,20,100\n",
    ] {
        let chain = weights(text).expect(text);
        assert_eq!((chain.state_count(), time(&chain, "a", "b")), (2, 4.0), "{text}");
        assert!(chain.reading().without_totals, "{text}");
    }
    for text in [
        ",a,b,Gesamt\na,60,20,80\nb,10,10,20\nGesamt,70,30,100\n",
        ",a,b,n\na,60,20,80\nb,10,10,20\n",
        ",a,b,All\na,60,20,90\nb,10,10,20\nAll,70,30,100\n",
        "60,20,80\n10,10,20\n70,30,100\n",
        "from,to,count\na,a,6\na,b,2\na,Sum,8\nb,a,1\nb,Sum,1\n",
        "from,to,count\na,a,6\na,b,2\nTotal,Total,8\n",
    ] {
        assert!(matches!(refusal(weights(text)).1, Problem::Totals(_)), "{text}");
    }
    for text in [
        ",None,Some,All\nNone,5,3,1\nSome,2,5,3\nAll,1,1,9\n",
        ",ok,dent,total loss\nok,0.1,0.2,0.7\ndent,0,0.2,0.8\n",
        ",a,b,dead\na,0.25,0.25,0.5\nb,0.1,0.4,0.5\n",
        ",a,b,All\na,0.25,0.25,0.5\nb,0,0.5,0.5\nAll,0,0,1\n",
        "from,to,count\nNone,Some,5\nSome,All,3\n",
    ] {
        assert_eq!(weights(text).expect(text).state_count(), 3, "{text}");
    }
}

#[test]
fn the_sums_show_how_a_matrix_is_meant() {
    for (text, reading) in [
        ("0,1,0\n0,0,1\n1,0,0\n", "probabilities by rows"),
        ("0.5,0.49\n0.5,0.51\n", "probabilities by columns"),
        ("0.5,0.49\n0.49,0.5\n", "probabilities by rows, rounded"),
        (
            "3.330000000000000182e-01 6.660000000000000364e-01\n0 1\n",
            "probabilities by rows, rounded",
        ),
        ("33%,66%\n0%,100%\n", "probabilities by rows, rounded"),
        ("[[0.33, 0.66], [0, 1]]", "probabilities by rows, rounded"),
        ("33,0\n66,100\n", "probabilities by columns, in per cent, rounded"),
        ("-1,1,0\n0,-1,1\n1,0,-1\n", "rates by rows"),
        ("−0.5,2\n0.5,−2\n", "rates by columns"),
        ("-0.67,0.33,0.33\n1,-1,0\n0,0,0\n", "rates by rows, rounded"),
        ("0,1,2\n0,-3,1\n0,2,-3\n", "rates by columns"),
        ("to\\from,a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0\n", "probabilities by columns"),
        ("to,a,b\na,0.9,0.1\nb,0.5,0.5\n", "probabilities by rows"),
    ] {
        assert_eq!(read(text).expect(text).reading().to_string(), format!("a matrix of {reading}"));
    }
    let layout = |text, entries| read_as(text, entries).expect(text).reading().layout;
    assert_eq!(layout("-0.5,2\n0.5,-2\n", Entries::Rates), Layout::ByColumns);
    assert_eq!(layout("-0.5,2\n0.5,-3\n", Entries::Rates), Layout::ByColumns);
    assert_eq!(layout("0,2\n0.5,0\n", Entries::Rates), Layout::ByRows);
    assert_eq!(layout("90,50\n10,50\n", Entries::Weights), Layout::ByRows);
}

#[test]
fn a_sum_that_rounding_cannot_explain_is_refused_without_advice() {
    for (text, cause) in [
        ("0.5,0.4\n0,1\n", "state 0 sum to 0.9, not 1"),
        ("0.500,0.490\n0,1\n", "state 0 sum to 0.99, not 1"),
        ("0.5,0.49\n0.125,0.875\n", "state 0 sum to 0.99, not 1"),
        ("0.99,0\n0,1\n", "state 0 sum to 0.99, not 1"),
        ("1/2,49/100\n0,1\n", "state 0 sum to 0.99, not 1"),
        ("80,20\n50,40\n", "row of state 1 sums to 90, not 100"),
        ("0.9,0.5\n0.1,0.4\n", "column of state 1 sums to 0.9, not 1"),
        ("from,a,b\na,0.9,0.5\nb,0.1,0.5\n", "sum to 1.4, not 1"),
        ("-1,1\n3,-2\n", "row of state 1 sums to 1, not 0"),
        ("0,1,2\n8,1,1\n1,6,3\n", "a header"),
    ] {
        let message = refusal(read(text)).1.to_string();
        assert!(message.contains(cause) && !message.contains("weights"), "{message}");
    }
    assert!(refusal(read("30,10\n0,5\n")).1.to_string().contains("read them as weights"));
}

#[test]
fn bad_json_gets_its_line() {
    for (text, line) in [("[[1, 0],\n[null, 1]]", 2), ("[[1, 0],\n[1]]", 2), ("[[1, 0],\n\n", 3)] {
        assert_eq!(refusal(read_chain(Folder::new().file("a.json", text))).0, Some(line), "{text}");
    }
}

/// The text of a table of counts with names, in a random order and dress.
fn dressed(counts: &[Vec<u32>], names: &[&str], rng: &mut Xoshiro256PlusPlus) -> String {
    let is_used = |entries: Vec<u32>| entries.iter().any(|&count| count > 0);
    let states = 0..counts.len();
    let mut rows: Vec<usize> = states.clone().filter(|&at| is_used(counts[at].clone())).collect();
    let mut columns: Vec<usize> = states.collect();
    rows.shuffle(rng);
    columns.shuffle(rng);
    let (zero, has_totals) = (*["0", "0.0", ""].choose(rng).unwrap(), rng.random_bool(0.5));
    let line = |name: &str, cells: Vec<String>, total: String| {
        let cells = [name.to_owned()].into_iter().chain(cells).chain(has_totals.then_some(total));
        cells.collect::<Vec<_>>().join(",") + "\n"
    };
    let numbers = |name: &str, counts: Vec<u32>| {
        let cell = |count: &u32| if *count == 0 { zero.into() } else { count.to_string() };
        line(name, counts.iter().map(cell).collect(), counts.iter().sum::<u32>().to_string())
    };
    let corner = ["", "from", "row_0", "state"].choose(rng).unwrap();
    let mut text = line(corner, columns.iter().map(|&at| names[at].into()).collect(), "All".into());
    for &from in &rows {
        text += &numbers(names[from], columns.iter().map(|&to| counts[from][to]).collect());
    }
    if has_totals {
        let total = |&to: &usize| counts.iter().map(|row| row[to]).sum();
        text += &numbers("All", columns.iter().map(total).collect());
    }
    text.replace(',', [",", ";", "\t", ", "].choose(rng).unwrap())
}

#[test]
fn any_table_of_counts_is_matched_by_name() {
    const NAMES: [[&str; 5]; 4] = [
        ["sun", "rain", "fog", "New York", "%ice"],
        ["0", "1", "2", "3", "4"],
        ["start", "1", "p", "2.5", "end"],
        ["S1", "S2", "-1", "A+", "A-"],
    ];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for _ in 0..1000 {
        let given = &NAMES.choose(&mut rng).unwrap()[..rng.random_range(2..6)];
        let mut count = || if rng.random_bool(0.4) { 0 } else { rng.random_range(5..5000) };
        let mut counts: Vec<Vec<u32>> =
            given.iter().map(|_| given.iter().map(|_| count()).collect()).collect();
        counts[0][1] += 7;
        let text = dressed(&counts, given, &mut rng);
        let chain = weights(&text).expect(&text);
        assert_eq!(chain.state_count(), given.len(), "{text}");
        let (table, state) = (table_of(&chain), |at: usize| chain.state(given[at]).unwrap());
        for (from, row) in counts.iter().enumerate() {
            for (to, &count) in row.iter().enumerate() {
                assert!(is_close(table[state(from)][state(to)], count.into()), "{text}");
            }
            let is_listed = chain.states_without_row().contains(&state(from));
            assert_eq!(is_listed, row.iter().all(|&count| count == 0), "{text}");
        }
    }
}
