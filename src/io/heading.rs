//! The words that are understood above a column.

use super::reading::Entries;

/// One end of a jump or a move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum End {
    From,
    To,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Heading {
    End(End),
    Entries(Entries),
}

const KNOWN: [(&str, Heading); 5] = [
    ("from source src origin start begin i", Heading::End(End::From)),
    ("to target dst dest destination end next j", Heading::End(End::To)),
    ("probability probabilities prob chance value p", Heading::Entries(Entries::Probabilities)),
    ("weight weights count counts frequency freq n", Heading::Entries(Entries::Weights)),
    ("rate rates intensity", Heading::Entries(Entries::Rates)),
];

impl Heading {
    /// What a heading's first word means, or else its last, unless that is a lone letter.
    pub fn of(text: &str) -> Option<Self> {
        let meaning = |word: &String| {
            let known = KNOWN.iter().find(|(known, _)| known.split(' ').any(|known| known == word));
            known.map(|&(_, heading)| heading)
        };
        let words = words(text);
        meaning(words.first()?).or_else(|| meaning(words.last().filter(|word| word.len() > 1)?))
    }
}

impl End {
    /// How plainly a heading names this end, from 0: `from`, `start`, `start date`, `i`.
    pub fn rank(self, text: &str) -> Option<u8> {
        (Heading::of(text)? == Heading::End(self)).then(|| match &words(text)[..] {
            [word] if word == "from" || word == "to" => 0,
            [word] if word.len() == 1 => 3,
            [_] => 1,
            _ => 2,
        })
    }
}

/// A heading's words in lower case, as of `From state`, `from_state` or `fromState`.
pub(super) fn words(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let goes_on = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = characters.chunk_by(goes_on).filter(|word| word[0].is_alphanumeric());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}

/// The columns that are `known` by their headings, with the `others` in order for the rest, if
/// there are just enough.
pub(super) fn completed<const N: usize>(
    known: [Option<usize>; N],
    others: impl Iterator<Item = usize>,
) -> Option<[usize; N]> {
    let mut others = others.filter(|&column| !known.contains(&Some(column)));
    let columns: Vec<usize> = known.iter().map_while(|at| at.or_else(|| others.next())).collect();
    let has_choice = known.contains(&None) && others.next().is_some();
    columns.try_into().ok().filter(|_| !has_choice)
}
