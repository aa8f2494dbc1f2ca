//! Paths in the plane that are written down, not searched for.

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

/// A path of at least two moves, put inside `rings` more rings, each of which adds a move.
pub(super) fn padded(path: &[[usize; 2]], rings: usize) -> Vec<[usize; 2]> {
    let begins_eastward = path[1][0] == 0;
    // The cell in the innermost new ring fires along the old first ray, and the rest alternate.
    let lead_in = (0..rings).map(|ring| {
        let fires_east = begins_eastward != (rings - ring).is_multiple_of(2);
        if fires_east { [ring + 1, ring] } else { [ring, ring + 1] }
    });
    let shifted = path[1..].iter().map(|cell| cell.map(|coordinate| coordinate + rings));
    [[0, 0]].into_iter().chain(lead_in).chain(shifted).collect()
}

/// A member of the family whose length grows like n^1.5 / 9. The guide to long boards has the
/// proof, where `stride` is s and `stairs` is K.
#[derive(Debug, Clone, Copy)]
pub(super) struct Staircases {
    /// The side of a stair, the number of groups, and the number of staircases in a group.
    stride: usize,
    /// The number of stairs in a staircase.
    stairs: usize,
}

impl Staircases {
    const SMALLEST: Self = Self { stride: 2, stairs: 1 };

    /// The size of the smallest member.
    pub(super) const LEAST_SIZE: usize = Self::SMALLEST.least_size();

    /// The longest member that fits a board of `size`.
    pub(super) fn longest_in(size: usize) -> Option<Self> {
        let with_most_stairs = |stride: usize| {
            let room = size.checked_sub(Self { stride, stairs: 0 }.least_size())?;
            Some(Self { stride, stairs: room / (2 * stride) }).filter(|member| member.stairs > 0)
        };
        (Self::SMALLEST.stride..).map_while(with_most_stairs).max_by_key(|member| member.length())
    }

    const fn least_size(self) -> usize {
        let Self { stride, stairs } = self;
        2 * ((6 * stride - 1) * (stride - 1) + stride * stairs + 1) + 1
    }

    pub(super) fn length(self) -> usize {
        let Self { stride, stairs } = self;
        stride * stride * (2 * stairs + 1) + 2 * stride
    }

    /// The path on a board of `size`, which the member must fit.
    pub(super) fn path(self, size: usize) -> Vec<[usize; 2]> {
        let Self { stride, stairs } = self;
        let left_edge = |group: usize| (4 * stride - 1) * (stride - 1 - group);
        let mut path = vec![[0, 0], [0, left_edge(0)]];
        for group in 0..stride {
            for member in 0..stride {
                let (row, column) = (stride + member, left_edge(group) + 2 * stride * member);
                if member == 0 {
                    path.push([row, column]);
                }
                for stair in 0..stairs {
                    let (row, column) = (row + stride * stair, column + stride * (stair + 1));
                    path.extend([[row, column], [row + stride, column]]);
                }
                if member + 1 < stride {
                    path.push([row + 1, column + 1]);
                } else if group + 1 < stride {
                    let row = stride - 1 - group;
                    path.extend([[row, column - stride - group], [row, left_edge(group + 1)]]);
                }
            }
        }
        let last = path.len() - 1;
        path[last][0] = size / 2;
        path.push([size / 2; 2]);
        path
    }
}

#[cfg(test)]
mod tests {
    use super::super::path::Path;
    use super::*;
    use crate::arrow::{Plane, Shape};

    /// The members past size 16,383 are too large to be boards, so only their paths are checked.
    #[test]
    fn every_member_meets_the_ray_condition() {
        let small = (2..=12).flat_map(|stride| [1, 2, 3, 7, 12 * stride].map(|k| (stride, k)));
        for (stride, stairs) in small.chain([(25, 300), (40, 3)]) {
            let member = Staircases { stride, stairs };
            let size = member.least_size();
            let cells = member.path(size);
            assert_eq!(cells.len() - 1, member.length());
            let shape = Shape::<Plane>::with_cell_limit(size, u32::MAX.into()).unwrap();
            assert_eq!(Path::new(shape, cells).err(), None, "{member:?}");
        }
    }

    #[test]
    fn padding_adds_a_move_a_ring_whichever_way_the_path_begins() {
        let eastward = spiral(7);
        let southward = eastward.iter().map(|&[row, column]| [column, row]).collect();
        for path in [eastward, southward] {
            for rings in 0..6 {
                let cells = padded(&path, rings);
                assert_eq!(cells.len(), path.len() + rings);
                let shape = Shape::<Plane>::new(7 + 2 * rings).unwrap();
                assert_eq!(Path::new(shape, cells).err(), None);
            }
        }
    }
}
