//! Picks the format by the file's name.

use std::path::Path;

use super::model::Model;
use super::{Wanted, tra, umb};
use crate::io::error::{Fault, FileError, Problem};
use crate::io::text::extension;

pub(in crate::io) fn read(path: &Path, wanted: Wanted) -> Result<Model, FileError> {
    match extension(path).as_str() {
        "umb" => umb::read(path, wanted),
        "tra" => tra::read(path, wanted),
        _ => {
            let expected = ".umb or .tra (`read_chain` reads a plain chain in other formats)";
            Err(Fault::from(Problem::UnknownExtension { expected }).in_file(path))
        }
    }
}
