//! A write replaces the whole file, or leaves it alone.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use boardmath::io::{self, FileError};
use boardmath::prelude::*;

use crate::support::Folder;

const WRITTEN: &str = "from,to\n2,7\n";

fn write(path: impl AsRef<Path>) -> Result<(), FileError> {
    io::write_jumps(path, &[(2, 7)])
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn mode(path: impl AsRef<Path>) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

fn is_child() -> bool {
    std::env::var_os("BOARDMATH_TEST_CHILD").is_some()
}

/// Runs a test of this file again in a process of its own, in `folder` and after a shell's `setup`.
fn run_child(test: &str, folder: &Folder, setup: &str) {
    let output = Command::new("sh")
        .args(["-c", &format!("{setup}; exec \"$0\" --exact writing::{test}")])
        .arg(std::env::current_exe().unwrap())
        .env("BOARDMATH_TEST_CHILD", "1")
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
}

#[test]
fn a_full_disk_leaves_the_old_files() {
    let names = ["jumps.csv", "a.json", "arrows", "tally.json", "a.mtx", "edges.csv", "a.svg"];
    if is_child() {
        let board = SnakesBoard::classic();
        let ring = (0..500).map(|state| (state, (state + 1) % 500, 1.0));
        let ring = TransitionMatrix::from_weights(500, ring).unwrap();
        for result in [
            io::write_jumps(names[0], board.jumps()),
            io::write_race_board(names[1], &board),
            io::write_arrow_board(names[2], &ArrowBoard::seeded(9, 1).unwrap()),
            io::write_tally(names[3], &survey::<ArrowBoard>(3, 10, 1).unwrap()),
            io::write_matrix(names[4], &ring),
            io::write_edge_list(names[5], &ring, |state| state),
            write("new.csv"),
        ] {
            assert!(matches!(result, Err(FileError::Io { .. })), "{result:?}");
        }
        #[cfg(feature = "plot")]
        assert!(boardmath::plot::hitting_law(&board, "turns").unwrap().save(names[6]).is_err());
        return;
    }
    let folder = Folder::new();
    let paths = names.map(|name| folder.file(name, "old"));
    run_child("a_full_disk_leaves_the_old_files", &folder, "trap '' XFSZ; ulimit -f 0");
    assert_eq!(paths.map(text), ["old"; 7]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), names.len(), "nothing is left over");
}

#[test]
fn a_bare_name_gets_the_permissions_of_any_new_file() {
    if is_child() {
        return write("new.csv").unwrap();
    }
    let folder = Folder::new();
    run_child("a_bare_name_gets_the_permissions_of_any_new_file", &folder, "umask 027");
    assert_eq!(
        (text(folder.path("new.csv")), mode(folder.path("new.csv"))),
        (WRITTEN.into(), 0o640)
    );
}

#[test]
fn a_redirected_stream_keeps_what_it_holds() {
    if is_child() {
        return write("/dev/stderr").and(write("/dev/fd/2")).unwrap();
    }
    let folder = Folder::new();
    let log = folder.file("log", "before\n");
    run_child("a_redirected_stream_keeps_what_it_holds", &folder, "exec 2>>log");
    assert_eq!(text(log), format!("before\n{WRITTEN}{WRITTEN}"));
}

#[test]
fn a_pipe_is_written_to() {
    let folder = Folder::new();
    let pipe = folder.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || text(pipe));
    write(folder.path("pipe")).unwrap();
    assert_eq!(reader.join().unwrap(), WRITTEN);
    assert!(!folder.path("pipe").is_file());
}

#[test]
fn permissions_are_kept_and_obeyed() {
    let folder = Folder::new();
    for old_mode in [0o600, 0o664, 0o444] {
        let path = folder.file("old.csv", "old");
        fs::set_permissions(&path, Permissions::from_mode(old_mode)).unwrap();
        // Root may write to a read-only file.
        let may_write = File::options().write(true).open(&path).is_ok();
        assert_eq!(write(&path).is_ok(), may_write);
        let expected = if may_write { WRITTEN } else { "old" };
        assert_eq!((text(&path), mode(&path)), (expected.into(), old_mode));
    }
}

#[test]
fn links_are_followed() {
    let folder = Folder::new();
    fs::create_dir(folder.path("in")).unwrap();
    folder.file("old.csv", "old");
    for (link, target) in [("in/a", "b"), ("in/b", "../old.csv"), ("c", "in/new.csv"), ("d", "d")] {
        symlink(target, folder.path(link)).unwrap();
    }
    for (link, file) in [("in/a", "old.csv"), ("c", "in/new.csv")] {
        write(folder.path(link)).unwrap();
        assert!(folder.path(link).is_symlink());
        assert_eq!(text(folder.path(file)), WRITTEN);
    }
    for no_file in ["d", "in", "absent/new.csv", "absent/"] {
        assert!(matches!(write(folder.path(no_file)), Err(FileError::Io { .. })), "{no_file}");
    }
}
