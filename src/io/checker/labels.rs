//! The `.lab` file beside a `.tra` file.

use std::collections::{BTreeMap, HashMap};

use super::annotations::Marked;
use crate::io::error::{Fault, Problem};
use crate::io::line::{Line, lines};

pub(super) fn parse(text: &str, states: usize) -> Result<BTreeMap<String, Marked>, Fault> {
    let mut lines = lines(text);
    let declared = declarations(&mut lines)?;
    let mut labels: HashMap<_, _> = declared.values().map(|&name| (name, Vec::new())).collect();
    for line in lines.filter(|line| !line.is_comment()) {
        let mut words = line.words().flat_map(|word| word.split(':')).filter(|w| !w.is_empty());
        let state = line.state(words.next().unwrap_or_default(), 0, states)?;
        for key in words {
            let marked = declared.get(key).and_then(|name| labels.get_mut(name));
            let unknown = || line.fault(Problem::unexpected("a label that is declared above", key));
            marked.ok_or_else(unknown)?.push(state);
        }
    }
    let in_order = |(name, mut marked): (&str, Vec<usize>)| {
        marked.sort_unstable();
        marked.dedup();
        (name.to_owned(), Marked::Listed(marked))
    };
    Ok(labels.into_iter().map(in_order).collect())
}

/// Each label's name, by what the lines below call it: its index in PRISM, and its name in Storm.
fn declarations<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<HashMap<&'a str, &'a str>, Fault> {
    const EXPECTED: &str = "the labels, as 0=\"init\" 1=\"goal\" or between #DECLARATION and #END";
    let is_storms = |line: &Line| line.text.eq_ignore_ascii_case("#DECLARATION");
    let first =
        lines.find(|line| is_storms(line) || !line.is_title()).ok_or(Problem::Empty("labels"))?;
    if !is_storms(&first) {
        let declaration = |word: &'a str| {
            let (index, name) = word.split_once('=').ok_or_else(|| first.is_not(EXPECTED))?;
            Ok((index, name.trim_matches('"')))
        };
        return first.words().map(declaration).collect();
    }
    let mut declared = HashMap::new();
    for line in lines {
        if line.text.eq_ignore_ascii_case("#END") {
            return Ok(declared);
        }
        declared.extend(line.words().filter(|_| !line.is_comment()).map(|name| (name, name)));
    }
    Err(Problem::Empty("#END after #DECLARATION").into())
}
