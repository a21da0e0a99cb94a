//! The system's allocator, with huge pages asked for large blocks, as NumPy asks for its arrays.
//!
//! Many Linux systems give them only on request. Without them, page faults take half the time of
//! reading a large table.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::NonNull;

use nix::sys::mman::{MmapAdvise, madvise};

/// On x86-64, and on Arm with its usual pages.
const HUGE_PAGE: usize = 2 << 20;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

struct HugePages;

/// Asks for the huge pages that lie wholly within a new block.
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    let offset = block.addr().next_multiple_of(HUGE_PAGE) - block.addr();
    let length = size.saturating_sub(offset) / HUGE_PAGE * HUGE_PAGE;
    if let Some(block) = NonNull::new(block).filter(|_| length > 0) {
        // SAFETY: the range is within the block, and this advice changes no contents. It may be declined.
        let _ = unsafe { madvise(block.add(offset).cast(), length, MmapAdvise::MADV_HUGEPAGE) };
    }
    block
}

// SAFETY: every call goes to `System` with its own arguments, and returns its result.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
