//! Readers and writers: clean files, files as people save them, and bad ones.

mod archive;
mod boards;
mod cases;
mod chains;
mod jumps;
mod matrices;
mod model_files;
mod mutations;
mod processes;
mod released;
mod support;
mod umb;
mod writing;
