//! How the stores grow.

/// Doubling would leave a third of a small world's memory unused, and there may be thousands.
const SMALL: usize = 32;

/// Makes room for so many items in all.
#[inline]
fn make_room<T>(items: &mut Vec<T>, len: usize) {
    if items.capacity() < len && len <= SMALL {
        items.reserve_exact(len - items.len() + items.len() / 4);
    }
}

/// Adds an item at the end.
#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) {
    make_room(items, items.len() + 1);
    items.push(item);
}

/// Adds copies of an item until there are `len`, if there are fewer.
#[inline]
pub fn extend_to<T: Clone>(items: &mut Vec<T>, len: usize, item: T) {
    if items.len() < len {
        make_room(items, len);
        items.resize(len, item);
    }
}
