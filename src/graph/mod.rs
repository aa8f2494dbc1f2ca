//! What the moves of a chain imply, whatever their weights.

mod components;

pub(crate) use components::Components;
