//! Asks for memory before it is needed, where the processor cannot foresee that.

/// Starts to load the cache line where an item begins.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn prefetch(item: &u8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch_line(sse2: Sse2, item: &u8) {
                _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
            }
        );
        prefetch_line(sse2, item);
    }
}
