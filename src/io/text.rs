//! Between files and text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::error::{Fault, FileError, Problem};
use crate::whole_file;

/// The largest file that is read: 4 GiB.
pub const MAX_FILE_BYTES: u64 = 1 << 32;

/// Parses the text of a file. Every line of it ends in `\n` alone.
pub(super) fn read_with<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, FileError> {
    let bytes = read_bytes(path)?;
    decoded(&bytes).and_then(|text| parse(&text)).map_err(|fault| {
        // The name is asked last, since many a file called .xls is CSV.
        let unread = unread_format(&extension(path)).map(Problem::UnreadFormat);
        unread.map_or(fault, Fault::from).in_file(path)
    })
}

fn decoded(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let (mut text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(Problem::NotText.on_line(line_at(&text, offset)));
    }
    Ok(text)
}

fn unread_format(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "xlsx" | "xlsm" | "xls" | "ods" | "numbers" => "a spreadsheet's workbook (save it as CSV)",
        "gz" | "bz2" | "xz" | "zst" | "zip" => "a compressed file (unpack it)",
        "npy" | "npz" => "NumPy's binary format (use savetxt or mmwrite)",
        "mat" | "rds" | "rda" | "rdata" | "parquet" | "feather" | "h5" | "pkl" => {
            "binary data (export it as CSV)"
        }
        "prism" | "pm" | "sm" | "nm" | "jani" => "a model's source (export it as .umb or .tra)",
        "drn" => "Storm's DRN format (export it as .umb)",
        "dot" | "gv" | "graphml" | "gml" => "a graph's description",
        "html" | "htm" | "xml" | "yaml" | "yml" => "HTML, XML or YAML",
        _ => return None,
    })
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let failed = |cause| FileError::Io { path: path.to_owned(), cause };
    let file = File::open(path).map_err(failed)?;
    let stated = file.metadata().map_err(failed)?.len();
    if stated <= MAX_FILE_BYTES {
        // A pipe states no size, so the reading is bounded too.
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(stated as usize).map_err(|error| failed(error.into()))?;
        let read = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        if read as u64 <= MAX_FILE_BYTES {
            return Ok(bytes);
        }
    }
    Err(Fault::from(Problem::TooLarge { what: "bytes", limit: MAX_FILE_BYTES }).in_file(path))
}

/// Writes a file only once all of its content is known to be good.
pub(super) fn write_with(
    path: &Path,
    render: impl FnOnce() -> Result<Vec<u8>, Fault>,
) -> Result<(), FileError> {
    let bytes = render().map_err(|fault| fault.in_file(path))?;
    whole_file::write(path, &bytes).map_err(|cause| FileError::Io { path: path.to_owned(), cause })
}

/// The end of the file's name, in lower case.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The file whose name has this `ending`, in either case, in place of its extension.
pub(super) fn beside(path: &Path, ending: &str) -> Option<PathBuf> {
    let with = |ending| {
        let mut name = path.with_extension("").into_os_string();
        name.push(ending);
        PathBuf::from(name)
    };
    [ending.to_owned(), ending.to_uppercase()].map(with).into_iter().find(|path| path.exists())
}
