//! The board on which threads post parallel loops, and the protocol for helping with one.
//!
//! A loop lives on its owner's stack. The owner reserves a slot, writes the loop into it and opens
//! it. Helpers may enter only while it is open, and the owner frees it only after it has closed
//! and the last helper has left, so no helper sees a loop that has returned.
#![allow(unsafe_code)]

use crossbeam::utils::{Backoff, CachePadded};
use std::any::Any;
use std::cell::{Cell, UnsafeCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::{Mutex, PoisonError};

const FREE: usize = 0;
const RESERVED: usize = 1;
const OPEN: usize = 2;
const HELPER: usize = 4;

/// A loop that finds no free slot runs on its owner alone.
const SLOTS: usize = 12;

thread_local! {
    /// Which share of each loop this thread starts on, so that it meets the same data each time.
    static SEAT: Cell<usize> = const { Cell::new(0) };
    /// How many loops this thread is inside.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

type Task<'a> = dyn Fn(usize) + Sync + 'a;

#[derive(Clone, Copy)]
struct Loop {
    task: *const Task<'static>,
    tasks: usize,
}

struct Slot {
    state: AtomicUsize,
    depth: AtomicUsize,
    posted: UnsafeCell<Option<Loop>>,
    /// How many tasks have been taken from each seat's share.
    taken: Box<[CachePadded<AtomicUsize>]>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

// SAFETY: `posted` is written only by the thread that has reserved the slot, before it opens it,
// and read only by those inside. What it points to is `Sync`.
unsafe impl Sync for Slot {}
// SAFETY: the pointer in `posted` is never used unless its owner is waiting on the slot.
unsafe impl Send for Slot {}

pub(super) struct Board {
    slots: Box<[CachePadded<Slot>]>,
}

impl Board {
    pub fn new(seats: usize) -> Self {
        let slot = |_| {
            CachePadded::new(Slot {
                state: AtomicUsize::new(FREE),
                depth: AtomicUsize::new(0),
                posted: UnsafeCell::new(None),
                taken: (0..seats).map(|_| CachePadded::default()).collect(),
                panic: Mutex::new(None),
            })
        };
        Self { slots: (0..SLOTS).map(slot).collect() }
    }

    /// Runs `task(0..tasks)` with whoever helps, calling `announce` once they can.
    pub fn run(&self, tasks: usize, task: &Task<'_>, announce: impl FnOnce()) {
        let reserve = |slot: &&CachePadded<Slot>| {
            slot.state.load(Relaxed) == FREE
                && slot.state.compare_exchange(FREE, RESERVED, Acquire, Relaxed).is_ok()
        };
        let Some(slot) = self.slots.iter().find(reserve) else {
            return (0..tasks).for_each(task);
        };
        // SAFETY: only the lifetime changes. This function doesn't return or unwind until every
        // helper has left the slot: tasks and `announce` run under `catch_unwind`.
        let task = unsafe { std::mem::transmute::<*const Task<'_>, *const Task<'static>>(task) };
        // SAFETY: the slot is reserved and closed, so no other thread is inside.
        unsafe { *slot.posted.get() = Some(Loop { task, tasks }) };
        let depth = DEPTH.get() + 1;
        slot.depth.store(depth, Relaxed);
        slot.taken.iter().for_each(|taken| taken.store(0, Relaxed));
        slot.state.store(RESERVED | OPEN, Release);

        let announced = catch_unwind(AssertUnwindSafe(announce));
        slot.work();
        let backoff = Backoff::new();
        while slot.state.load(Acquire) != RESERVED {
            // Only inner loops: an outer one's task could keep this thread far longer than its own.
            if self.help(depth + 1) { backoff.reset() } else { backoff.snooze() }
        }
        let panic = slot.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
        slot.state.store(FREE, Release);
        if let Some(panic) = panic.or(announced.err()) {
            resume_unwind(panic);
        }
    }

    /// Works on an open loop nested at least `depth` deep, and says whether there was one.
    pub fn help(&self, depth: usize) -> bool {
        let enter = |slot: &&CachePadded<Slot>| {
            let join = |state| (state & OPEN != 0).then_some(state + HELPER);
            slot.state.load(Relaxed) & OPEN != 0
                && slot.depth.load(Relaxed) >= depth
                && slot.state.fetch_update(Acquire, Relaxed, join).is_ok()
        };
        let Some(slot) = self.slots.iter().find(enter) else { return false };
        slot.work();
        slot.state.fetch_sub(HELPER, Release);
        true
    }

    pub fn take_seat(seat: usize) -> usize {
        SEAT.replace(seat)
    }
}

impl Slot {
    /// Takes tasks from this thread's share, then from the others', and closes the slot. Only the
    /// owner and helpers that have entered call it.
    fn work(&self) {
        // SAFETY: the caller is inside the slot, so the loop is posted and nobody writes it.
        let Some(Loop { task, tasks }) = (unsafe { *self.posted.get() }) else { return };
        // SAFETY: the owner keeps the task alive until the caller has left.
        let task = unsafe { &*task };
        let outer_depth = DEPTH.replace(self.depth.load(Relaxed));
        let seats = self.taken.len();
        let own = SEAT.get() % seats;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for seat in (own..seats).chain(0..own) {
                let (start, end) = (tasks * seat / seats, tasks * (seat + 1) / seats);
                let taken = &self.taken[seat];
                while start + taken.load(Relaxed) < end {
                    let index = start + taken.fetch_add(1, Relaxed);
                    if index < end {
                        task(index);
                    }
                }
            }
        }));
        DEPTH.set(outer_depth);
        if let Err(panic) = outcome {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
        self.state.fetch_and(!OPEN, AcqRel);
    }
}
