//! State names, and how they are spelled in a cell.

use std::borrow::Cow;
use std::collections::HashMap;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use crate::io::error::{Fault, Problem};
use crate::io::number::{is_failed_formula, is_number};
use crate::io::table::Row;

/// What a spreadsheet's formula may start with.
const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// Distinct names, numbered in the order in which they came. `2` and `2.0` are one name.
#[derive(Debug, Clone, Default)]
pub(super) struct Names {
    keys: IndexSet<Box<str>, RandomState>,
    /// How a whole number is written, if always in one longer way.
    spellings: HashMap<Box<str>, Box<str>, RandomState>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub fn get(&self, state: usize) -> Option<&str> {
        self.keys.get_index(state).map(|key| &**self.spellings.get(key).unwrap_or(key))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).filter_map(|state| self.get(state))
    }

    /// The names, with whole numbers in their shortest spelling.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|key| &**key)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.keys.get_index_of(&*key(name))
    }

    /// The number of a name, which is added if it is new.
    pub fn number(&mut self, name: &str) -> usize {
        let key = key(name);
        if let Some(state) = self.keys.get_index_of(&*key) {
            if self.spellings.get(&*key).is_some_and(|spelling| **spelling != *name) {
                self.spellings.remove(&*key);
            }
            return state;
        }
        if name.is_ascii() && key != name {
            self.spellings.insert(key.as_ref().into(), name.into());
        }
        self.keys.insert_full(key.into()).0
    }

    /// Adds a name, unless it is there already.
    pub fn add(&mut self, name: &str) -> bool {
        self.len() == self.number(name)
    }

    pub fn remove(&mut self, state: usize) {
        self.keys.shift_remove_index(state);
    }

    /// Puts names that are all whole numbers in order, and gives each old number's new one.
    pub fn sort_if_numeric(&mut self) -> Option<Vec<u32>> {
        let values: Vec<i64> = self.keys().map(|name| name.parse().ok()).collect::<Option<_>>()?;
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by_key(|&old| values[old]);
        let mut renumbered = vec![0; order.len()];
        for (new, &old) in order.iter().enumerate() {
            renumbered[old] = new as u32;
        }
        self.keys.sort_by_cached_key(|name| name.parse::<i64>().ok());
        Some(renumbered)
    }
}

impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut all = Self::default();
        for name in names {
            all.number(name.as_ref());
        }
        all
    }
}

/// What tells a name from others. Systems differ in whether an accent is a character of its own,
/// and in whether a whole number has a point.
#[inline]
fn key(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii() && byte != b'.' && byte != b'+') {
        return name.into();
    }
    if !name.is_ascii() {
        return name.nfc().collect::<String>().into();
    }
    match decimal(name).filter(|value| value.fract() == 0.0 && value.abs() < 1e15) {
        Some(whole) => (whole as i64).to_string().into(),
        None => name.into(),
    }
}

/// The value of a name that is written as `2.0` or `2E+00`, and so is no code like `007` or `1e3`.
fn decimal(name: &str) -> Option<f64> {
    (name.contains('.') || name.contains("E+") || name.contains("e+")).then(|| name.parse().ok())?
}

/// A name without what a slip of the hand changes: case, width, and a full stop or a
/// decimal 0 at the end.
pub(super) fn folded(name: &str) -> String {
    if name.ends_with('0')
        && name.len() < 16
        && let Some(value) = decimal(name)
    {
        return value.to_string();
    }
    let name = name.trim_end_matches(|end: char| end == '.' || end.is_control());
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfkc().collect::<String>().to_lowercase()
    }
}

/// The cell for a name. A leading apostrophe keeps it from being run as a formula, or passed over
/// as a comment. Quotes keep it whole, also where a spreadsheet parts cells by another mark.
pub(super) fn cell_for(name: &str) -> String {
    let cell = if needs_apostrophe(name) { format!("'{name}") } else { name.to_owned() };
    let hides_formula = name.split([' ', '|', ':']).skip(1).any(|part| part.starts_with(FORMULA));
    if name.contains([',', ';', '\t', '\n', '"']) || hides_formula {
        return format!("\"{}\"", cell.replace('"', "\"\""));
    }
    cell
}

/// The name in a row's cell.
#[inline]
pub(super) fn name_in<'r>(row: &'r Row, column: usize) -> Result<&'r str, Fault> {
    let cell = row.cell(column);
    if cell.is_empty() || is_failed_formula(cell) {
        return Err(row.line.fault(Problem::unexpected("a state's name", cell)));
    }
    Ok(cell.strip_prefix('\'').filter(|name| needs_apostrophe(name)).unwrap_or(cell))
}

fn needs_apostrophe(name: &str) -> bool {
    let bare = name.trim_start_matches('\'');
    (bare.starts_with(FORMULA) || bare.starts_with(['#', '%', '`'])) && !is_number(bare)
}
