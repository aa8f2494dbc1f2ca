//! Race boards.
