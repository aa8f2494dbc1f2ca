//! Pictures are well-formed SVG, and show the right figures in the right places.

mod boards;
mod charts;
mod pages;
mod support;
