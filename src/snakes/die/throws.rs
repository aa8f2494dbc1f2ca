//! What each of several dice shows.

use std::collections::BTreeMap;

use super::{Die, MAX_FACE_PAIRS};
use crate::snakes::error::{SnakesError, check_limit};

/// One way in which dice can fall, from [`Die::throws`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Throw {
    /// What each die shows. Among neighbouring dice that are alike, the lowest face comes first.
    pub faces: Vec<usize>,
    /// The roll: the sum of the faces, and of any number that is added to them.
    pub total: usize,
    /// The throw's chance is its share of the total weight.
    pub weight: f64,
}

impl Throw {
    /// Whether there are several dice, and all show the same face.
    pub fn is_double(&self) -> bool {
        self.faces.len() > 1 && self.faces.iter().all(|&face| face == self.faces[0])
    }
}

impl Die {
    /// Every way in which the dice can fall, for rules that look at more than their total. Dice that
    /// are alike are not told apart, so two have 21 throws and five have 252.
    ///
    /// ```
    /// use boardmath::prelude::*;
    ///
    /// // How many turns until a double? The state is whether one has come up.
    /// let throws = "2d6".parse::<Die>()?.throws()?;
    /// let turn = |_: &bool| throws.iter().map(|throw| (throw.is_double(), throw.weight));
    /// let chain = LabelledChain::explore(false, 2, turn)?;
    /// assert_eq!(hitting_time(&chain.walk_between(&false, [&true])?)?.round(), 6.0);
    /// assert_eq!((&throws[1].faces[..], throws[1].total, throws[1].weight), (&[1, 2][..], 3, 2.0));
    /// # Ok::<(), boardmath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If listing them takes more than [`MAX_FACE_PAIRS`] faces.
    pub fn throws(&self) -> Result<Vec<Throw>, SnakesError> {
        let (mut ways, mut listed) = (BTreeMap::from([(Vec::new(), 1.0)]), 0_usize);
        let mut earlier = 0;
        for alike in self.dice().chunk_by(Self::eq) {
            for (die, length) in alike.iter().zip(earlier + 1..) {
                let faces = ways.len().saturating_mul(die.faces.len()).saturating_mul(length);
                listed = listed.saturating_add(faces);
                check_limit("faces in a list of throws", listed, MAX_FACE_PAIRS)?;
                for (faces, weight) in std::mem::take(&mut ways) {
                    for (face, face_weight) in die.faces() {
                        let mut faces = [&faces[..], &[face]].concat();
                        faces[earlier..].sort_unstable();
                        *ways.entry(faces).or_default() += weight * face_weight;
                    }
                }
            }
            earlier += alike.len();
        }
        let throw = |(faces, weight): (Vec<usize>, f64)| Throw {
            total: self.modified(faces.iter().sum()),
            faces,
            weight,
        };
        Ok(ways.into_iter().map(throw).collect())
    }

    /// Each roll, whether it comes from a double, and the weight of that. The two kinds are summed
    /// apart, since a difference could lose a rare one.
    pub(in crate::snakes) fn rolls_by_doubles(&self) -> Vec<(usize, bool, f64)> {
        let mut ways = BTreeMap::from([((0, true), 1.0)]);
        for (earlier, die) in self.dice().iter().enumerate() {
            for ((sum, are_equal), weight) in std::mem::take(&mut ways) {
                for (face, face_weight) in die.faces() {
                    let are_equal = are_equal && sum == earlier * face;
                    *ways.entry((sum + face, are_equal)).or_default() += weight * face_weight;
                }
            }
        }
        let is_several = self.dice().len() > 1;
        let roll =
            |((sum, are_equal), weight)| (self.modified(sum), are_equal && is_several, weight);
        ways.into_iter().map(roll).collect()
    }

    fn modified(&self, sum: usize) -> usize {
        sum.saturating_add_signed(self.modifier)
    }
}
