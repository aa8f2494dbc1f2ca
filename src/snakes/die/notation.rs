//! Dice as text, such as `2d6` or `d4+d8-1`.

use std::iter::repeat_n;
use std::str::FromStr;

use super::{Die, MAX_FACE};
use crate::snakes::error::{SnakesError, check_limit};

/// Some fair dice of one kind.
#[derive(Debug, Clone, Copy)]
pub(in crate::snakes) struct FairDice {
    pub(in crate::snakes) count: usize,
    pub(in crate::snakes) sides: usize,
}

impl Die {
    /// The kinds of dice that are rolled, if all are fair.
    pub(in crate::snakes) fn fair_dice(&self) -> Option<Vec<FairDice>> {
        let kind = |alike: &[Self]| {
            let (count, sides) = (alike.len(), alike[0].highest());
            alike[0]
                .faces()
                .eq((1..=sides).zip(repeat_n(1.0, sides)))
                .then_some(FairDice { count, sides })
        };
        self.dice().chunk_by(Self::eq).map(kind).collect()
    }

    /// The text that parses to this die, if all its dice are fair.
    #[cfg(feature = "serde")]
    pub(in crate::snakes) fn notation(&self) -> Option<String> {
        let term = |FairDice { count, sides }| match count {
            1 => format!("d{sides}"),
            _ => format!("{count}d{sides}"),
        };
        let dice = self.fair_dice()?.into_iter().map(term).collect::<Vec<_>>().join("+");
        Some(if self.modifier == 0 { dice } else { format!("{dice}{:+}", self.modifier) })
    }
}

impl FromStr for Die {
    type Err = SnakesError;

    fn from_str(text: &str) -> Result<Self, SnakesError> {
        if let Ok(sides) = text.trim().parse() {
            return Self::fair(sides);
        }
        let unreadable = || SnakesError::BadDiceNotation { found: text.into() };
        let (kinds, modifier) = terms(text).ok_or_else(unreadable)?;
        let highest = kinds.iter().map(|kind| kind.count.saturating_mul(kind.sides.max(1)));
        check_limit("pips on a face", highest.fold(0, usize::saturating_add), MAX_FACE)?;
        let each = kinds.into_iter().flat_map(|kind| repeat_n(kind.sides, kind.count));
        Self::sum(each.map(Self::fair).collect::<Result<Vec<_>, _>>()?)?.plus(modifier)
    }
}

/// The dice of a sum, of which there are some, and the total of its plain numbers.
fn terms(text: &str) -> Option<(Vec<FairDice>, isize)> {
    let (mut kinds, mut modifier) = (Vec::new(), 0_isize);
    let number = |term: &str| term.trim().parse::<isize>().ok();
    for part in text.split('+') {
        let mut terms = part.split(['-', '−']);
        let added = terms.next()?;
        match added.trim().split_once(['d', 'D']) {
            Some((count, sides)) => {
                let count = if count.is_empty() { 1 } else { count.parse().ok()? };
                kinds.push(FairDice { count, sides: sides.parse().ok()? });
            }
            None => modifier = modifier.saturating_add(number(added)?),
        }
        for taken in terms {
            modifier = modifier.saturating_sub(number(taken)?);
        }
    }
    (!kinds.is_empty()).then_some((kinds, modifier))
}
