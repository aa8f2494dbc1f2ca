//! Arrow boards.
