//! The threads and the scratch memory that a step borrows.

use oxijolt_sys::*;

/// Enough for the largest scene. Only the part that is used becomes resident.
const SCRATCH_BYTES: u32 = 1 << 30;

/// Both pointers are live, and used by nothing else, until this is dropped.
pub struct Workers {
    pub jobs: *mut JPH_JobSystem,
    pub scratch: *mut JPH_TempAllocator,
}

impl Workers {
    /// `threads` counts the caller's.
    ///
    /// # Safety
    /// Jolt is initialised.
    pub unsafe fn new(threads: usize) -> Self {
        // Zeros ask for Jolt's defaults.
        let pool = JobSystemThreadPoolConfig {
            maxJobs: 0,
            maxBarriers: 0,
            numThreads: threads as i32 - 1,
        };
        // SAFETY: they need only Jolt's allocator, which the caller vouches for.
        unsafe {
            let jobs = match threads {
                1 => JPH_JobSystemSingleThreaded_Create(0),
                _ => JPH_JobSystemThreadPool_Create(&pool),
            };
            Self { jobs, scratch: JPH_TempAllocator_Create(SCRATCH_BYTES) }
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        // SAFETY: both are live, and a step only borrows them while it runs.
        unsafe {
            JPH_JobSystem_Destroy(self.jobs);
            JPH_TempAllocator_Destroy(self.scratch);
        }
    }
}
