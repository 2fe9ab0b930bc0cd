//! How the stores grow.

/// Doubling would leave a third of a small world's memory unused, and there may be thousands.
#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) {
    const SMALL: usize = 32;
    if items.len() == items.capacity() && items.len() < SMALL {
        items.reserve_exact(items.len() / 4 + 1);
    }
    items.push(item);
}
