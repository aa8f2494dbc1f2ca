//! Which cells lie on which lines.

use std::marker::PhantomData;

use crate::arrow::{Arrow, Geometry, Heading, Shape};

/// The lines of a board, numbered. A direction and its opposite share their lines, and form a
/// family that is numbered by the lower of their two indices.
pub(super) struct Incidence<G> {
    /// For each cell, its line in each family.
    lines: Vec<u32>,
    /// Line `l` holds `cells[bounds[l]..bounds[l + 1]]`.
    cells: Vec<u32>,
    bounds: Vec<usize>,
    geometry: PhantomData<G>,
}

impl<G: Geometry> Incidence<G> {
    pub(super) const FAMILIES: usize = Arrow::<G>::COUNT / 2;

    pub(super) fn new(shape: Shape<G>) -> Self {
        let mut lines = vec![0; shape.cell_count() * Self::FAMILIES];
        let (mut cells, mut bounds) = (Vec::with_capacity(lines.len()), vec![0]);
        for (family, direction) in Arrow::<G>::all().take(Self::FAMILIES).enumerate() {
            for line in shape.lines(direction) {
                for cell in line {
                    lines[cell * Self::FAMILIES + family] = bounds.len() as u32 - 1;
                    cells.push(cell as u32);
                }
                bounds.push(cells.len());
            }
        }
        Self { lines, cells, bounds, geometry: PhantomData }
    }

    pub(super) fn line_count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(super) fn family_of(&self, line: u32) -> usize {
        // Each family lists every cell once.
        self.bounds[line as usize] / (self.cells.len() / Self::FAMILIES)
    }

    #[inline(always)]
    pub(super) fn lines_through(&self, cell: u32) -> &[u32] {
        &self.lines[cell as usize * Self::FAMILIES..][..Self::FAMILIES]
    }

    /// In the order of the direction that numbers the line's family.
    #[inline]
    pub(super) fn cells_on(&self, line: u32) -> &[u32] {
        &self.cells[self.bounds[line as usize]..self.bounds[line as usize + 1]]
    }
}
