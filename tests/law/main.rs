//! The law of the hitting time, matrix powers, labelled chains, classes and simulation.

mod bad_input;
mod classes;
mod dense;
mod durations;
mod far;
mod labelled;
mod large;
mod passage;
mod properties;
mod reference;
mod routes;
mod simulation;
mod support;
