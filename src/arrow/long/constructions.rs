//! Paths that are written down, not searched for. The guide has their proofs.

use crate::arrow::Coordinates;

/// Clockwise round each ring, from the outside in: 2n − 1 moves.
pub(super) fn spiral(size: usize) -> Vec<[usize; 2]> {
    let mut path = vec![[0, 0]];
    for near in 0..size / 2 {
        let far = size - 1 - near;
        path.extend([[near, far], [far, far], [far, near], [near + 1, near]]);
    }
    path.push([size / 2; 2]);
    path
}

/// A flat path of at least two moves, put inside `rings` more rings, each of which adds a move.
pub(super) fn padded<C: Coordinates>(path: &[C], rings: usize) -> Vec<C> {
    // The cell in the innermost new ring fires along the old first ray. The one before moves along
    // the other axes, and so on by turns.
    let lead_in = (0..rings).map(|ring| {
        let repeats_first_ray = (rings - ring) % 2 == 1;
        C::from_fn(|axis| ring + usize::from((path[1][axis] > 0) != repeats_first_ray))
    });
    let shifted = path[1..].iter().map(|cell| C::from_fn(|axis| cell[axis] + rings));
    [path[0]].into_iter().chain(lead_in).chain(shifted).collect()
}

/// A longest path on the torus: 4n − 7 moves, or 6 at size 3 (Theorem 4).
pub(super) fn octagons(size: usize) -> Vec<[usize; 2]> {
    if size == 3 {
        return vec![[0, 0], [1, 0], [0, 1], [0, 2], [1, 2], [2, 1], [1, 1]];
    }
    // Listed from the centre, as steps north and east of it.
    let m = (size / 2) as isize;
    let mut backwards = vec![(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)];
    for k in 1..m {
        backwards.extend([(k + 1, 1), (1, k + 1), (0, k + 1), (-k, 1)]);
        backwards.extend([(-k, 0), (0, -k), (2, -k), (k + 2, 0)]);
    }
    backwards.truncate(backwards.len() - 2);
    backwards.extend([(-m, 1 - m), (-m, -m), (m, -m)]);
    backwards
        .iter()
        .rev()
        .map(|(north, east)| [(m - north) as usize, (m + east) as usize])
        .collect()
}

/// A member of the family of Theorem 3, whose length is about 0.77·n^1.5.
#[derive(Debug, Clone, Copy)]
pub(super) struct Staircases {
    size: usize,
    /// The side of a stair, which the proof calls s.
    stride: usize,
}

/// One staircase of a member. A cell's diagonal is its column less its row.
struct Staircase {
    first_row: usize,
    stairs: usize,
    diagonal: usize,
    foot_diagonal: usize,
}

impl Staircases {
    /// Every member that fits a board of `size`.
    fn fitting(size: usize) -> impl Iterator<Item = Self> {
        let strides = (2..).take_while(move |stride| 2 * stride * stride + 11 * stride + 4 <= size);
        strides.map(move |stride| Self { size, stride })
    }

    /// The path of the longest member, or the spiral where that is longer.
    pub(super) fn longest_path(size: usize) -> Vec<[usize; 2]> {
        let member = Self::fitting(size).max_by_key(|member| member.length());
        let spiral = spiral(size);
        member.map(Self::path).filter(|path| path.len() > spiral.len()).unwrap_or(spiral)
    }

    /// The staircases in the order of play.
    fn staircases(self) -> impl Iterator<Item = Staircase> {
        let Self { size, stride } = self;
        let (top, right) = (6 * stride + 5, size - 4 * stride - 2);
        let mut order: Vec<_> =
            (0..stride - 1).flat_map(|i| (0..stride).map(move |j| (i, j))).collect();
        order.sort_unstable_by_key(|&(i, j)| (i + j, if (i + j) % 2 == 0 { i } else { j }));
        order.into_iter().map(move |(i, j)| {
            let diagonal = (stride + 1) * (j + stride - 2 - i) + size / 2 % stride + 1;
            let first_row = (top + j).next_multiple_of(stride) - j;
            let stairs = (right - diagonal - first_row).div_ceil(stride);
            Staircase { first_row, stairs, diagonal, foot_diagonal: diagonal + 3 * stride + 4 + i }
        })
    }

    fn length(self) -> usize {
        2 + self.staircases().map(|staircase| 2 * staircase.stairs + 1).sum::<usize>()
    }

    fn path(self) -> Vec<[usize; 2]> {
        let mut path = vec![[0, 0]];
        let mut link_diagonal = None;
        for Staircase { first_row, stairs, diagonal, foot_diagonal } in self.staircases() {
            let column = first_row + diagonal;
            path.push([link_diagonal.map_or(0, |diagonal| column - diagonal), column]);
            for stair in 0..stairs {
                let row = first_row + stair * self.stride;
                let end = if stair + 1 < stairs { diagonal + self.stride } else { foot_diagonal };
                path.extend([[row, row + diagonal], [row, row + end]]);
            }
            link_diagonal = Some(foot_diagonal);
        }
        let [_, column] = path[path.len() - 1];
        path.extend([[column; 2], [self.size / 2; 2]]);
        path
    }
}

/// A path through a cube that plays `inner`, a path in the plane two sizes smaller, in every layer
/// but the top and the bottom. Those two are hubs, through which it goes from layer to layer.
pub(super) fn stacked(size: usize, inner: &[[usize; 2]]) -> Vec<[usize; 3]> {
    let (middle, last) = (size / 2, size - 1);
    // The ring keeps the path off the last row, where the top hub reaches the bottom one.
    let plane = padded(inner, 1);
    let mut path = Vec::with_capacity(size * (plane.len() + 3));
    path.extend([[0, 0, 0], [0, 1, 0]]);
    for (hub, layers) in [(0, middle - 1), (last, middle)] {
        for depth in 1..=layers {
            // The ray into a layer leaves the cube there, and the ray out crosses only layers
            // that are done.
            let layer = hub.abs_diff(depth);
            path.push([hub, 0, depth]);
            path.extend(plane.iter().map(|&[row, column]| [layer, row, column]));
            let column = middle + depth;
            if depth < layers {
                path.extend([[hub, middle, column], [hub, middle - 1, column]]);
            } else if hub == 0 {
                path.extend([[0, middle, column], [0, last, column]]);
                path.extend([[last, last, column], [last, last, 1]]);
            }
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arrow::{ArrowBoard, Board, CubeBoard};

    #[test]
    fn every_member_meets_the_ray_condition_and_its_bound() {
        for size in (35..=241).step_by(2).chain([423, 425, 1001]) {
            for member in Staircases::fitting(size) {
                let (path, s) = (member.path(), member.stride);
                assert_eq!(path.len() - 1, member.length());
                assert!(member.length() >= (s - 1) * (2 * size - 2 * s * s - 22 * s - 9) + 2);
                assert_eq!(ArrowBoard::from_path(size, &path).err(), None, "{member:?}");
            }
        }
    }

    #[test]
    fn padding_adds_a_move_a_ring_whichever_way_the_path_begins() {
        let eastward = spiral(7);
        let southward = eastward.iter().map(|&[row, column]| [column, row]).collect();
        for rings in 0..6 {
            for path in [&eastward, &southward] {
                let board = ArrowBoard::from_path(7 + 2 * rings, &padded(path, rings));
                assert_eq!(board.unwrap().length(), Some(13 + rings));
            }
            for second in [[0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]] {
                let path = padded(&[[0; 3], second, [1; 3]], rings);
                let board = CubeBoard::from_path(3 + 2 * rings, &path);
                assert_eq!(board.unwrap().length(), Some(2 + rings));
            }
        }
    }

    #[test]
    fn a_stack_plays_its_path_in_every_inner_layer() {
        for size in (5..=23).step_by(2) {
            let long = ArrowBoard::search_long(size - 2, 0, 1).unwrap().shortest_game().unwrap();
            for inner in [spiral(size - 2), long] {
                let path = stacked(size, &inner);
                assert!(path.len() > (size - 2) * inner.len());
                let board = CubeBoard::from_path(size, &path).unwrap();
                assert_eq!(board.length(), Some(path.len() - 1));
            }
        }
    }
}
