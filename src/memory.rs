//! Large allocations that fail with an error, where Rust would abort.

/// Smaller requests are not worth checking.
const LARGE: usize = 1 << 24;

/// The system would not provide this many bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct OutOfMemory(pub(crate) usize);

/// Checks, before some work begins, that `count` items of `bytes_each` can be allocated.
pub(crate) fn check(count: usize, bytes_each: usize) -> Result<(), OutOfMemory> {
    let bytes = count.saturating_mul(bytes_each);
    if bytes >= LARGE {
        let mut probe = Vec::<u8>::new();
        probe.try_reserve_exact(bytes).map_err(|_| OutOfMemory(bytes))?;
        // An allocation that is never used may be optimised away.
        std::hint::black_box(probe);
    }
    Ok(())
}

/// Like `Vec::push`, for a list whose final length is not known.
#[inline(always)]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), OutOfMemory> {
    if items.len() == items.capacity() {
        grow(items)?;
    }
    items.push(item);
    Ok(())
}

#[cold]
fn grow<T>(items: &mut Vec<T>) -> Result<(), OutOfMemory> {
    items.try_reserve(1).map_err(|_| OutOfMemory(size_of_val(&items[..]).saturating_mul(2)))
}
