//! What the moves of a chain imply, whatever their weights.

mod arena;
mod components;

pub(crate) use arena::{Arena, Lead, Region};
pub(crate) use components::Components;
