use std::fmt::Debug;
use std::path::PathBuf;

use boardmath::io::{ChainFile, FileError, Problem};
use boardmath::prelude::*;
use tempfile::TempDir;

/// A folder that goes away with the test.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        // Some file systems flush a file that is overwritten, which is slow.
        std::fs::remove_file(self.path(name)).ok();
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

/// The line and the cause of a refusal.
#[track_caller]
pub fn refusal(result: Result<impl Debug, FileError>) -> (Option<usize>, Problem) {
    match result {
        Err(FileError::Content { line, problem, .. }) => (line, problem),
        other => panic!("expected a refusal of the content, got {other:?}"),
    }
}

/// The chain's entries as given, in a dense table.
pub fn table_of(chain: &impl Chain) -> Vec<Vec<f64>> {
    let mut table = vec![vec![0.0; chain.state_count()]; chain.state_count()];
    for (from, row) in table.iter_mut().enumerate() {
        for (to, entry) in chain.transitions(from) {
            row[to] += entry;
        }
    }
    table
}

pub fn names(chain: &ChainFile) -> Vec<String> {
    (0..chain.state_count()).map(|state| chain.name(state)).collect()
}

/// The mean time from one named state to another.
pub fn time(chain: &ChainFile, from: &str, to: &str) -> f64 {
    let game = chain.walk(chain.state(from).unwrap(), chain.states(to).unwrap()).unwrap();
    hitting_time(&game).unwrap()
}

pub fn is_close(found: f64, expected: f64) -> bool {
    (found - expected).abs() <= 1e-9 * expected
}

/// A clean file whose words are parted by spaces, as people type it and editors save it.
pub fn as_people_type(clean: &str) -> Vec<Vec<u8>> {
    let texts = [
        clean.to_owned(),
        clean.trim_end().to_owned(),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n  \n"),
        clean.replace(' ', " \t "),
        format!("A title, with a comma\n\n{clean}"),
        format!("# Saved 2024-01-02, 10:30\n{clean}# The end\n"),
        format!("# From \"Finite\n{clean}#chains\"\n"),
        format!("```csv\n{clean}```\n"),
        clean.lines().map(|line| format!("  {line}\t\n")).collect(),
    ];
    let utf16 = "\u{feff}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes);
    texts.into_iter().map(String::into_bytes).chain([utf16.collect()]).collect()
}

/// A clean file whose cells are parted by `separator`, as people and spreadsheets save it too.
pub fn as_people_save(clean: &str, separator: char) -> Vec<Vec<u8>> {
    let parted_by = |other: &str| clean.replace(separator, other);
    let lines = |edit: &dyn Fn(&str) -> String| clean.lines().map(edit).collect::<String>();
    let quoted = format!("\"{separator}\"");
    let texts = [
        parted_by(";"),
        parted_by("\t"),
        parted_by("   "),
        parted_by(", "),
        format!("sep=;\n{};;\n;;\n", parted_by(";")),
        format!("A title, with a comma\n{}", parted_by(";").replace('.', ",")),
        lines(&|line| format!("{line}{separator}\n")),
        lines(&|line| format!("\"{}\"\n", line.replace(separator, &quoted))),
    ];
    texts.into_iter().map(String::into_bytes).chain(as_people_type(clean)).collect()
}
