//! Writes UMB archives, for the tests and the benchmark of reading them.

use std::io::Write;

use serde_json::{Value, json};

/// The moves of one choice.
pub type Choice = Vec<(usize, f64)>;

pub struct Archive {
    pub index: Value,
    pub members: Vec<(String, Vec<u8>)>,
}

impl Archive {
    /// A model in discrete time, from the choices of each state. It starts in state 0.
    pub fn new(players: usize, states: &[Vec<Choice>]) -> Self {
        let branches = || states.iter().flatten().flatten();
        let system = json!({
            "time": "discrete",
            "#players": players,
            "#states": states.len(),
            "#initial-states": 1,
            "#choices": states.iter().flatten().count(),
            "#choice-actions": 0,
            "#branches": branches().count(),
            "#branch-actions": 0,
            "#observations": 0,
            "branch-probability-type": {"type": "double", "size": 64},
        });
        let index = json!({"format-version": 1, "format-revision": 0, "transition-system": system});
        Self { index, members: Vec::new() }
            .with(
                "state-is-initial.bin",
                words((0..states.len()).step_by(64).map(|s| (s == 0).into())),
            )
            .with("state-to-choices.bin", offsets(states.iter().map(Vec::len)))
            .with("choice-to-branches.bin", offsets(states.iter().flatten().map(Vec::len)))
            .with("branch-to-target.bin", words(branches().map(|branch| branch.0 as u64)))
            .with("branch-to-probability.bin", doubles(branches().map(|branch| branch.1)))
    }

    /// The archive with this member, in place of any other of its name.
    pub fn with(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.members.retain(|member| member.0 != name);
        self.members.push((name.into(), bytes));
        self
    }

    pub fn tar(&self) -> Vec<u8> {
        let index = ("index.json".into(), self.index.to_string().into_bytes());
        tar([&index].into_iter().chain(&self.members))
    }
}

pub fn words(numbers: impl IntoIterator<Item = u64>) -> Vec<u8> {
    numbers.into_iter().flat_map(u64::to_le_bytes).collect()
}

pub fn doubles(numbers: impl IntoIterator<Item = f64>) -> Vec<u8> {
    words(numbers.into_iter().map(f64::to_bits))
}

pub fn offsets(lengths: impl IntoIterator<Item = usize>) -> Vec<u8> {
    let ends = lengths.into_iter().scan(0, |end, length| {
        *end += length as u64;
        Some(*end)
    });
    words([0].into_iter().chain(ends))
}

pub fn tar<'a>(members: impl IntoIterator<Item = &'a (String, Vec<u8>)>) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_ustar();
        // The crate's own setter would tidy the name.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        builder.append(&header, &bytes[..]).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

pub fn xz(bytes: &[u8]) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut packed = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}
