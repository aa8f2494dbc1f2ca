//! The one way in which a file is written: whole, or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Replaces the file at `path` by one that holds `bytes`, or else leaves it as it was.
///
/// Links are followed, and an old file's permissions carry over. A pipe or a device has no content
/// to keep, and is written to as it is.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming alone would replace a read-only file too, so the system is asked first.
    let old = match File::options().append(true).open(path) {
        Ok(old) => old,
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return replace(&link_target(path)?, None, bytes);
        }
        Err(error) => return Err(error),
    };
    let metadata = old.metadata()?;
    if metadata.is_file() {
        let target = link_target(path)?;
        if !is_descriptor(&target) {
            drop(old);
            return replace(&target, Some(&metadata), bytes);
        }
    }
    (&old).write_all(bytes)
}

fn replace(path: &Path, old: Option<&Metadata>, bytes: &[u8]) -> io::Result<()> {
    // Made as any new file is, so that the umask sets its permissions.
    let mut new = tempfile::Builder::new().make_in(folder(path), |name| File::create_new(name))?;
    let file = new.as_file_mut();
    if let Some(old) = old {
        #[cfg(unix)]
        keep_owner(file, old);
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    // Some file systems report a full disk only now.
    file.sync_all()?;
    new.into_temp_path().persist(path).map_err(|failure| failure.error)
}

/// As far as is allowed: only root may give a file to another user.
#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(file, None, Some(old.gid())).and_then(|()| fchown(file, Some(old.uid()), None)).ok();
}

/// Where the links from `path` end, which need not exist yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 64;

    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            return Ok(path);
        }
        path = folder(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Whether a path stands for a file that is open already, as a redirected `/dev/stdout` does.
/// Replacing that file would cut off whoever holds it.
fn is_descriptor(path: &Path) -> bool {
    let folder = folder(path).canonicalize();
    folder.is_ok_and(|folder| folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
