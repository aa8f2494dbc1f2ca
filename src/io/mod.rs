//! Boards, chains, games with choices and surveys in files. The [guide](crate::guide::files) shows
//! each format.
//!
//! A file as a spreadsheet or a person saves it reads the same as a clean one. Anything else gets a
//! [`FileError`] with the line and the cause: no row of data is skipped.

mod arrows;
mod chain;
mod checker;
mod error;
mod heading;
mod jumps;
mod line;
mod number;
mod reading;
mod saved;
mod table;
mod text;

pub use arrows::{read_arrow_board, write_arrow_board};
pub use chain::{
    ChainFile, MAX_UNUSED_STATES, read_chain, read_chain_as, write_edge_list, write_matrix,
};
pub use checker::{ProcessFile, read_process};
pub use error::{FileError, Problem};
pub use jumps::{read_jumps, write_jumps};
pub use reading::{Entries, Layout, Reading};
pub use saved::{read_race_board, read_tally, write_race_board, write_tally};
pub use text::MAX_FILE_BYTES;
