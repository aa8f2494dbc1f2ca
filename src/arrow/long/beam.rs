//! Beam search: lengthen many drafts in step, and keep the cheapest.
//!
//! A draft is too large to copy, so there is only one, which walks the tree of the kept drafts.

use std::collections::HashSet;

use foldhash::fast::FixedState;

use super::draft::{Draft, Step};
use crate::arrow::hash::random_word;

/// Above every price, with room to add to it.
const NO_LIMIT: i64 = i64::MAX / 4;

/// The settings of one run.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    /// How many drafts of each length are kept.
    pub(super) width: usize,
    /// Each price is raised by a random amount below this.
    pub(super) noise: i64,
    /// No draft goes past this many steps.
    pub(super) most_steps: usize,
    /// After examining this many drafts, the beam narrows to one.
    pub(super) most_work: u64,
    pub(super) key: u64,
}

/// What a run found.
pub(super) struct Run {
    /// The longest draft that can finish.
    pub(super) steps: Vec<Step>,
    /// How many drafts it examined.
    pub(super) work: u64,
    /// Whether it had room for every draft, so that a wider beam would find no more.
    pub(super) kept_all: bool,
}

/// The kept drafts of one length, in tree order, each told by how it differs from the one before.
#[derive(Default)]
struct Layer {
    drafts: Vec<Kept>,
    steps: Vec<Step>,
}

struct Kept {
    /// How many steps it shares with the draft before. The first draft of a layer follows the last
    /// of the previous layer.
    shared: usize,
    /// Where its other steps end in [`Layer::steps`].
    end: usize,
    spent: Spent,
}

/// All that a draft has taken from the stock.
#[derive(Clone, Copy, Default)]
struct Spent {
    cost: i64,
    fingerprint: u64,
}

struct Candidate {
    score: i64,
    /// Equal for drafts with the same stock and the same latest take, which have the same future.
    identity: u64,
    spent: Spent,
    parent: u32,
    step: Step,
}

/// The best candidates so far for the next layer.
struct Shortlist {
    width: usize,
    candidates: Vec<Candidate>,
    seen: HashSet<u64, FixedState>,
    /// A higher score cannot make the list.
    cutoff: i64,
}

impl Beam {
    /// Searches from an empty draft, which is left empty again.
    pub(super) fn run(self, draft: &mut impl Draft) -> Run {
        let mut run = Run { steps: Vec::new(), work: 0, kept_all: true };
        let mut layer = Layer::default();
        layer.drafts.push(Kept { shared: 0, end: 0, spent: Spent::default() });
        let mut shortlist = Shortlist::new(self.width);
        // The steps of `draft`, how many of them `run.steps` shares, and a copy for `Layer::next`.
        let (mut trail, mut shared_with_best, mut spare_trail) = (Vec::new(), 0, Vec::new());

        for depth in 0.. {
            if layer.drafts.is_empty() {
                break;
            }
            run.work += layer.drafts.len() as u64;
            if run.work > self.most_work {
                shortlist.width = 1;
            }
            for (parent, (kept, steps)) in (0..).zip(layer.iter()) {
                trail.drain(kept.shared..).for_each(|_| draft.retreat());
                steps.iter().for_each(|&step| draft.advance(step));
                trail.extend_from_slice(steps);

                shared_with_best = shared_with_best.min(kept.shared);
                if depth > run.steps.len() && draft.can_finish() {
                    run.steps.truncate(shared_with_best);
                    run.steps.extend_from_slice(&trail[shared_with_best..]);
                    shared_with_best = depth;
                }
                if depth + 1 < self.most_steps {
                    self.offer_steps(draft, parent, kept.spent, &mut shortlist);
                } else if run.steps.len() < self.most_steps
                    && let Some(last) = self.finishing_step(draft)
                {
                    run.steps = [&trail[..], &[last]].concat();
                }
            }
            shortlist.trim();
            run.kept_all &= shortlist.cutoff == NO_LIMIT;
            layer = layer.next(&mut shortlist.candidates, &mut spare_trail);
            shortlist.clear();
        }
        trail.iter().for_each(|_| draft.retreat());
        run
    }

    /// A random step after which the draft can finish. Such steps are rare on a large board, and
    /// may be dear, so the last one allowed is not left to the prices.
    fn finishing_step(self, draft: &mut impl Draft) -> Option<Step> {
        let mut steps = Vec::new();
        draft.steps(|step| steps.push(step));
        steps.sort_by_key(|&step| random_word(self.key, step.into()));
        steps.into_iter().find(|&step| {
            draft.price(step, NO_LIMIT).is_some() && {
                draft.advance(step);
                let can_finish = draft.can_finish();
                draft.retreat();
                can_finish
            }
        })
    }

    #[inline]
    fn offer_steps(self, draft: &impl Draft, parent: u32, spent: Spent, shortlist: &mut Shortlist) {
        draft.steps(
            #[inline(always)]
            |step| {
                let word = random_word(self.key ^ spent.fingerprint, step.into());
                let noise = ((u128::from(word) * self.noise as u128) >> 64) as i64;
                let base = spent.cost + noise;
                let Some(price) = draft.price(step, shortlist.cutoff - base) else { return };
                let fingerprint = spent.fingerprint ^ price.fingerprint;
                shortlist.offer(Candidate {
                    score: base + price.cost - price.discount,
                    identity: random_word(fingerprint, price.fingerprint),
                    spent: Spent { cost: spent.cost + price.cost, fingerprint },
                    parent,
                    step,
                });
            },
        );
    }
}

impl Layer {
    fn iter(&self) -> impl Iterator<Item = (&Kept, &[Step])> {
        let mut begin = 0;
        self.drafts
            .iter()
            .map(move |kept| (kept, &self.steps[std::mem::replace(&mut begin, kept.end)..kept.end]))
    }

    /// The layer of these `children`. `trail` moves on from the last draft of the previous layer
    /// to the last of this one.
    fn next(&self, children: &mut [Candidate], trail: &mut Vec<Step>) -> Self {
        children.sort_unstable_by_key(|child| (child.parent, child.step));
        let mut next = Self::default();
        let Some(eldest) = children.first().map(|child| child.parent as usize) else { return next };
        let mut children = children.iter().peekable();
        let mut shared = usize::MAX;
        for (parent, (kept, steps)) in self.iter().enumerate() {
            trail.truncate(kept.shared);
            trail.extend_from_slice(steps);
            shared = if parent == eldest {
                self.drafts[parent + 1..]
                    .iter()
                    .fold(trail.len(), |least, kept| least.min(kept.shared))
            } else {
                shared.min(kept.shared)
            };
            while let Some(child) = children.next_if(|child| child.parent as usize == parent) {
                next.steps.extend_from_slice(&trail[shared..]);
                next.steps.push(child.step);
                next.drafts.push(Kept { shared, end: next.steps.len(), spent: child.spent });
                shared = trail.len();
            }
        }
        next
    }
}

impl Shortlist {
    fn new(width: usize) -> Self {
        Self { width, candidates: Vec::new(), seen: HashSet::default(), cutoff: NO_LIMIT }
    }

    #[inline]
    fn offer(&mut self, candidate: Candidate) {
        if candidate.score <= self.cutoff && self.seen.insert(candidate.identity) {
            self.candidates.push(candidate);
            if self.candidates.len() >= 2 * self.width {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        if self.candidates.len() > self.width {
            // Identities differ, so the order is total and the outcome is the same everywhere.
            let rank = |candidate: &Candidate| (candidate.score, candidate.identity);
            self.cutoff = self.candidates.select_nth_unstable_by_key(self.width - 1, rank).1.score;
            self.candidates.truncate(self.width);
        }
    }

    fn clear(&mut self) {
        self.candidates.clear();
        self.seen.clear();
        self.cutoff = NO_LIMIT;
    }
}
