//! The files in a tar archive, read as a stream of bounded length.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::ControlFlow;

use crate::io::MAX_FILE_BYTES;
use crate::io::error::Problem;
use crate::memory;

const TOO_LARGE: Problem = Problem::TooLarge { what: "bytes when unpacked", limit: MAX_FILE_BYTES };

/// How much is read at a time, so that it is decoded while it is in the cache.
const CHUNK_BYTES: usize = 1 << 16;

/// Four times what the strongest setting of xz needs.
const XZ_MEMORY_KIB: u32 = 1 << 18;

/// One file of an archive, yet to be read.
pub(super) struct Member<'a> {
    pub bytes: usize,
    content: &'a mut dyn Read,
}

/// Shows each member, with its path, to `visit`. Unless that breaks off, the archive is read to its
/// end, where its checksum is.
pub(super) fn for_each_member(
    file: &File,
    mut visit: impl FnMut(&str, Member) -> Result<ControlFlow<()>, Problem>,
) -> Result<(), Problem> {
    let mut archive = tar::Archive::new(unpacked(file).map_err(damaged)?.take(MAX_FILE_BYTES));
    let mut total = 0_u64;
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        total = total.saturating_add(entry.size());
        let bytes = usize::try_from(entry.size()).ok().filter(|_| total < MAX_FILE_BYTES);
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let name = path.trim_start_matches("./").trim_start_matches('/');
        let member = Member { bytes: bytes.ok_or(TOO_LARGE)?, content: &mut entry };
        if visit(name, member).map_err(|problem| in_member(name, problem))?.is_break() {
            return Ok(());
        }
    }
    // Two empty blocks end an archive. Without them, whole members may have been lost.
    let mut rest = archive.into_inner();
    match io::copy(&mut rest, &mut io::sink()).map_err(damaged)? {
        _ if rest.limit() == 0 => Err(TOO_LARGE),
        0 => Err(damaged(io::ErrorKind::UnexpectedEof.into())),
        _ => Ok(()),
    }
}

fn unpacked(mut file: &File) -> io::Result<Box<dyn Read + '_>> {
    file.rewind()?;
    let mut packed = BufReader::with_capacity(CHUNK_BYTES, file);
    Ok(match packed.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(packed, true, XZ_MEMORY_KIB))
        }
        _ => Box::new(packed),
    })
}

fn damaged(error: io::Error) -> Problem {
    // The tar crate goes on to quote the bytes that it could not read.
    let reason = error.to_string();
    let end = reason.find(|c: char| c == ':' || c.is_control() || !c.is_ascii());
    Problem::BadArchive(reason[..end.unwrap_or(reason.len())].to_owned())
}

pub(super) fn in_member(name: &str, problem: Problem) -> Problem {
    Problem::InMember { name: name.escape_debug().to_string(), problem: Box::new(problem) }
}

impl Member<'_> {
    /// The member as `count` items of `width` bytes each, which must be all of it.
    #[inline]
    pub fn items<T>(
        self,
        count: usize,
        width: usize,
        mut decode: impl FnMut(&[u8]) -> T,
    ) -> Result<Vec<T>, Problem> {
        Problem::unless_equal("bytes", count.saturating_mul(width), self.bytes)?;
        let at_once = (CHUNK_BYTES / width).max(1).min(count);
        memory::check(count, size_of::<T>())?;
        memory::check(at_once, width)?;
        let (mut items, mut buffer) = (Vec::with_capacity(count), vec![0; at_once * width]);
        while items.len() < count {
            let chunk = &mut buffer[..at_once.min(count - items.len()) * width];
            self.content.read_exact(chunk).map_err(damaged)?;
            items.extend(chunk.chunks_exact(width).map(&mut decode));
        }
        Ok(items)
    }

    /// The member as text, such as the index or the names of actions.
    pub fn text(self) -> Result<String, Problem> {
        const MOST_BYTES: usize = 1 << 26;
        let bytes = self.bytes;
        if bytes > MOST_BYTES {
            return Err(Problem::TooLarge { what: "bytes of text", limit: MOST_BYTES as u64 });
        }
        String::from_utf8(self.items(bytes, 1, |byte| byte[0])?)
            .map_err(|_| Problem::Invalid("this is not UTF-8 text".into()))
    }
}
