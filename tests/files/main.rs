//! Readers and writers: clean files, files as people save them, and bad ones.

mod boards;
mod chains;
mod jumps;
mod model_files;
mod mutations;
mod support;
mod writing;
