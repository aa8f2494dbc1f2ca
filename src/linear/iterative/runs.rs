//! Stretches of rows that are stored so regularly that a sweep needs no look-up for each.

use std::ops::Range;

use crate::linear::block::Block;
use crate::linear::sparse::Stride;

/// Fewer rows than this are not worth a run.
const SHORTEST: usize = 8;

/// Rows of one length, each stored one stride after the last.
#[derive(Debug)]
pub(super) struct RegularRows {
    pub(super) states: Range<usize>,
    pub(super) stride: Stride,
}

/// The runs among `states`, last first.
pub(super) fn find_regular_rows(
    block: &Block,
    states: Range<usize>,
    may_slide: &[bool],
) -> Vec<RegularRows> {
    let stride = |state: usize| {
        let stride = block.rows.stride(state);
        if stride == Some(Stride::Slide) && !may_slide[state - states.start] {
            None
        } else {
            stride
        }
    };
    let mut runs = Vec::new();
    let mut end = states.end;
    while end > states.start {
        let last = stride(end - 1);
        let length = 1 + (states.start..end - 1).rev().take_while(|&s| stride(s) == last).count();
        runs.extend(
            last.filter(|_| length >= SHORTEST)
                .map(|stride| RegularRows { states: end - length..end, stride }),
        );
        end -= length;
    }
    runs
}
