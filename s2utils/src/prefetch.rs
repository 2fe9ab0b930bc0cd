//! Asking for memory ahead of its use.
#![allow(unsafe_code)]

use std::ops::Range;

/// Starts loading every cache line that has some of these bytes of the element so far after `start`.
/// It changes no result, and may be given any index.
#[inline(always)]
pub fn prefetch<T>(start: *const T, index: usize, bytes: Range<usize>) {
    const LINE: usize = 64;
    let element = start.wrapping_add(index).cast::<i8>();
    for offset in bytes.clone().step_by(LINE) {
        prefetch_line(element.wrapping_add(offset));
    }
    // Bytes that begin within a line may reach into one more.
    let is_in_one = bytes.end <= align_of::<T>().min(LINE);
    if !is_in_one && (align_of::<T>() < LINE || !bytes.start.is_multiple_of(LINE)) {
        prefetch_line(element.wrapping_add(bytes.end).wrapping_sub(1));
    }
}

#[inline(always)]
fn prefetch_line(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
