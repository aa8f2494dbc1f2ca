use boardmath::io::{FileError, Problem, read_jumps, write_jumps};

use crate::support::{Folder, as_people_save, refusal};

const JUMPS: [(usize, usize); 3] = [(1, 38), (16, 6), (1047, 26)];

fn read(content: impl AsRef<[u8]>) -> Result<Vec<(usize, usize)>, FileError> {
    read_jumps(Folder::new().file("board.csv", content))
}

#[test]
fn untidy_files_read_like_clean_ones() {
    for header in ["", "from,to\n", "Start,END\n", "foot,top\n"] {
        for saved in as_people_save(&format!("{header}1,38\n16,6\n1047,26\n"), ',') {
            let shown = String::from_utf8_lossy(&saved).into_owned();
            assert_eq!(read(saved).expect(&shown), JUMPS, "{shown}");
        }
    }
}

#[test]
fn columns_are_taken_by_name() {
    for text in [
        "to,from\n38,1\n6,16\n26,1047\n",
        "# to,from\n38,1\n6,16\n26,1047\n",
        "# to from\n38 1\n6 16\n26 1047\n",
        "end,foot\n38,1\n6,16\n26,1047\n",
        "#,End cell,kind,Start cell\n1,38,ladder,1\n2,6,snake,16\n3,26,,1047\n",
        "from,start date,to\n1,2020,38\n16,2021,6\n1047,2022,26\n",
        ",,\n,from,to\n,1,38\n,16,6\n,1047,26\n",
        "Jumps,3\nfrom,to,note\n1,38,\"two\nlines\"\n16,6, \"a, b\"\n1047,26,5\" long\n",
        "1.0,38,ladder\n1.6E+01,6,snake\n1047,26\n",
        &format!("{}to,from\n38,1\n6,16\n26,1047\n", "# A long licence\n".repeat(300)),
        "type,to,cell\nladder,38,1\nsnake,6,16\nsnake,26,1047\n",
        "  to from\n1 38 1\n2 6 16\n3 26 1047\n",
        "How to play, by Ann\n1,38\n16,6\n1047,26\n",
        "Ladder,1,38\nchute,16,6\nSNAKE,1047,26\n",
        "Ladders:\n1,38\n\n[snakes]\n16,6\n1047,26\n",
        "Snakes and Ladders\nLadders\nfrom,to\n1,38\nSnakes\nto,from\n6,16\n26,1047\n",
        "Ladders\nfoot,top\n1,38\nSnakes\nhead,tail\n16,6\n1047,26\n",
        "# Goes to the top from here\n1 38\n16\t6\n1047 26\n",
    ] {
        assert_eq!(read(text).expect(text), JUMPS, "{text}");
    }
}

#[test]
fn no_mistyped_row_is_passed_over() {
    for (text, line) in [
        ("l,38\n16,6\n", 1),
        ("1-38\n16,6\n", 1),
        ("1 38\n16,6\n4,14\n", 1),
        ("Title\n1,\n16,6\n", 2),
        ("#REF!,#REF!\n16,6\n", 1),
        ("1,38\n#N/A\n16,6\n", 2),
        ("1 38\n#DIV/0! #DIV/0!\n16 6\n", 2),
        ("1,38\n####,####\n16,6\n", 2),
        ("end,foot\nten,six\n16,6\n", 2),
        ("Snakes\n16,6\n1,38\n", 3),
        ("Snakes\n16,6\nLadders\nten,six\n1,38\n", 4),
        ("1,38\n16,6,ladder\n", 2),
        ("from,to,kind\n1,38,Chute\n", 2),
        ("#REF!,38\n16,6\n", 1),
        ("from,to\nten,six\n16,6\n", 2),
        ("from,to\n1,38\n\n\n16,-6\n", 5),
        ("from,to\r1,38\r16,6.5\r", 3),
        ("from,to\n1,38\n1,047,26\n", 3),
        ("0,1,38\n1,16,6\n", 1),
        ("1,38\nfrom,to\n16,6\n", 2),
        ("from,to\n1,99999999999999999999999\n", 2),
        ("from,to,from,to\n1,38,16,6\n", 1),
        ("from,to,note\n1,38,\"open\n16,6,\n", 2),
        ("from,to,note\n1,38,\"open\n16,6,\"also open\n", 2),
    ] {
        assert_eq!(refusal(read(text)).0, Some(line), "{text}");
    }
}

#[test]
fn refusals_name_the_cause() {
    assert_eq!(refusal(read("")), (None, Problem::Empty("jumps")));
    assert_eq!(refusal(read("1.000;26\n")), (Some(1), Problem::AmbiguousNumber("1.000".into())));
    assert_eq!(refusal(read(b"from,to,note\n1,38,\xe9chelle\n")), (Some(2), Problem::NotText));
    let message = read("from,to\n1,x\n").unwrap_err().to_string();
    let ending = "board.csv, line 2: expected a whole number of at least 0, but found \"x\"";
    assert!(message.ends_with(ending), "{message}");
    assert!(matches!(read_jumps(Folder::new().path("absent.csv")), Err(FileError::Io { .. })));
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Folder::new();
    let sparse = std::fs::File::create(folder.path("huge.csv")).unwrap();
    sparse.set_len(boardmath::io::MAX_FILE_BYTES + 1).unwrap();
    assert!(matches!(refusal(read_jumps(folder.path("huge.csv"))).1, Problem::TooLarge { .. }));
}

#[test]
fn written_jumps_read_back() {
    let folder = Folder::new();
    for jumps in [&JUMPS[..], &[]] {
        write_jumps(folder.path("board.csv"), jumps).unwrap();
        assert_eq!(read_jumps(folder.path("board.csv")).unwrap(), jumps);
    }
}
