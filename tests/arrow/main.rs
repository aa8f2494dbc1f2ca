//! Arrow boards against the reference data and a plain search.

mod boards;
mod f9;
mod games;
mod graphs;
mod isomorphism;
mod long;
mod ordered_sets;
mod plain;
mod puzzles;
mod reference;
mod search;
mod text;
mod theorems;
