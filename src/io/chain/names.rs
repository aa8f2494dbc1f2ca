//! State names, and how they are spelled in a cell.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use crate::io::number::is_number;

/// Distinct names, numbered in the order in which they came.
#[derive(Debug, Clone, Default)]
pub(super) struct Names(IndexSet<Box<str>, RandomState>);

impl Names {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, state: usize) -> Option<&str> {
        self.0.get_index(state).map(|name| &**name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|name| &**name)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.get_index_of(&*composed(name))
    }

    /// The number of a name, which is added if it is new.
    pub fn number(&mut self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| self.0.insert_full(composed(name).into()).0)
    }

    /// Adds a name, unless it is there already.
    pub fn add(&mut self, name: &str) -> bool {
        self.0.insert(composed(name).into())
    }

    /// Puts names that are all whole numbers in order, and gives each old number's new one.
    pub fn sort_if_numeric(&mut self) -> Option<Vec<u32>> {
        let values: Vec<i64> = self.iter().map(|name| name.parse().ok()).collect::<Option<_>>()?;
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by_key(|&old| values[old]);
        let mut renumbered = vec![0; order.len()];
        for (new, &old) in order.iter().enumerate() {
            renumbered[old] = new as u32;
        }
        self.0.sort_by_cached_key(|name| name.parse::<i64>().ok());
        Some(renumbered)
    }
}

/// Systems differ in whether an accent is a character of its own.
fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

/// A name without what a slip of the hand changes: case, width, and a full stop at the end.
pub(super) fn folded(name: &str) -> String {
    let name = name.trim_end_matches(|end: char| end == '.' || end.is_control());
    if name.is_ascii() {
        name.to_lowercase()
    } else {
        name.nfkc().collect::<String>().to_lowercase()
    }
}

/// The cell for a name: a leading apostrophe keeps it from being run as a formula, or passed over
/// as a remark.
pub(super) fn escaped(name: &str) -> Cow<'_, str> {
    if needs_apostrophe(name) { format!("'{name}").into() } else { name.into() }
}

/// The name in a cell.
pub(super) fn unescaped(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|name| needs_apostrophe(name)).unwrap_or(cell)
}

fn needs_apostrophe(name: &str) -> bool {
    let bare = name.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@', '#', '%', '`']) && !is_number(bare)
}
