//! Arrow boards against the reference data and a plain search.

mod boards;
mod games;
mod plain;
mod reference;
mod search;
mod text;
