//! Asking for memory ahead of its use.
#![allow(unsafe_code)]

/// Starts loading the cache lines of the first `bytes` of the element so far after `start`. It
/// changes no result, and may be given any index.
#[inline(always)]
pub fn prefetch<T>(start: *const T, index: usize, bytes: usize) {
    const LINE: usize = 64;
    let element = start.wrapping_add(index).cast::<i8>();
    for offset in (0..bytes).step_by(LINE) {
        let _address = element.wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has the instruction, and it never faults, whatever the address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}
