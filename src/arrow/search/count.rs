//! The number of shortest games.

use std::cmp::Reverse;

use super::lines::Lines;
use super::sweep::Layers;
use crate::arrow::{ArrowError, Board};

/// Passes counts from layer to layer. The rays of a layer that share a line are walked as one, with
/// a running total, so each cell is still scanned at most once per direction.
pub(in crate::arrow) fn shortest_game_count<B: Board + ?Sized>(
    board: &B,
) -> Result<u128, ArrowError> {
    let shape = board.shape();
    let (layers, length) = match super::length(board) {
        None => return Ok(0),
        Some(0 | 1) => return Ok(1),
        Some(length) => (Layers::within(board, length - 1), length),
    };
    // Counts are kept in the order of the layers, so that unreached cells cost no memory.
    let cells = layers.cells();
    let mut places = vec![0; shape.cell_count()];
    for (place, &index) in (0..).zip(cells) {
        places[index as usize] = place;
    }
    let mut games = vec![0u128; cells.len()];
    games[0] = 1;

    let mut lines = Lines::new(shape);
    let mut next_layer = 0;
    for layer in layers.iter().take(length - 1) {
        next_layer += layer.len();
        let mut rays: Vec<_> = layer
            .iter()
            .filter_map(|&index| {
                let from = shape.cell_at(index as usize);
                let arrow = board.arrow(from)?;
                Some((lines.line_of(from, arrow), Reverse(shape.reach(from, arrow)), from, arrow))
            })
            .collect();
        rays.sort_unstable();
        for line in rays.chunk_by(|a, b| a.0 == b.0) {
            let mut total: u128 = 0;
            for (order, &(_, Reverse(reach), from, arrow)) in line.iter().enumerate() {
                total = total.saturating_add(games[places[shape.index_of(from)] as usize]);
                let stretch = match line.get(order + 1) {
                    Some(&(_, Reverse(next_reach), ..)) => reach - next_reach,
                    None => lines.claim(from, arrow),
                };
                for to in shape.ray(from, arrow).take(stretch) {
                    let place = places[shape.index_of(to)] as usize;
                    if place >= next_layer {
                        games[place] = games[place].saturating_add(total);
                    }
                }
            }
        }
    }

    let wins =
        |place: &usize| super::leads_to(board, shape.cell_at(cells[*place] as usize), shape.goal());
    let winners = (next_layer..cells.len()).filter(wins);
    match winners.fold(0, |total: u128, place| total.saturating_add(games[place])) {
        u128::MAX => Err(ArrowError::TooManyGames),
        total => Ok(total),
    }
}
