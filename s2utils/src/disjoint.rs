//! Several threads writing different elements of one slice.
#![allow(unsafe_code)]

use crate::slab::LIVE;
use crate::{IdSet, Pool, Slab};
use std::marker::PhantomData;
use std::ops::Range;

/// A mutable slice that threads share, on their promise to keep to different elements.
pub struct Disjoint<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a shared `Disjoint` only hands each element to one thread at a time, like sending it.
unsafe impl<T: Send> Sync for Disjoint<'_, T> {}

#[allow(clippy::mut_from_ref, reason = "the callers vouch for exclusive access")]
impl<'a, T> Disjoint<'a, T> {
    /// Borrows the slice for as long as the result lives.
    pub fn new(slice: &'a mut [T]) -> Self {
        Self { start: slice.as_mut_ptr(), len: slice.len(), borrow: PhantomData }
    }

    /// Starts loading some bytes of an element.
    #[inline(always)]
    pub fn prefetch(&self, index: usize, bytes: Range<usize>) {
        crate::prefetch::prefetch(self.start, index, bytes);
    }

    /// A range of the elements. Panics if it is out of bounds.
    ///
    /// # Safety
    /// While the result lives, nothing else may use those elements.
    #[inline(always)]
    pub unsafe fn range(&self, range: Range<usize>) -> &mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is in bounds, and the caller has it alone.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }

    /// A copy of one element. Panics if it is out of bounds.
    ///
    /// # Safety
    /// Nothing may be writing that element.
    #[inline(always)]
    pub unsafe fn read(&self, index: usize) -> T
    where
        T: Copy + Sync,
    {
        assert!(index < self.len);
        // SAFETY: the index is in bounds, and the element is not being written.
        unsafe { *self.start.add(index) }
    }

    /// One element. Panics if it is out of bounds.
    ///
    /// # Safety
    /// While the result lives, nothing else may use that element.
    #[inline(always)]
    pub unsafe fn element(&self, index: usize) -> &mut T {
        assert!(index < self.len);
        // SAFETY: the index is in bounds, and the caller has it alone.
        unsafe { &mut *self.start.add(index) }
    }
}

impl<T> Disjoint<'_, Option<T>> {
    /// The value of a live id of a [`Slab`].
    ///
    /// # Safety
    /// While the result lives, nothing else may use that value.
    #[inline(always)]
    #[allow(clippy::mut_from_ref, reason = "the callers vouch for exclusive access")]
    pub unsafe fn live(&self, id: u32) -> &mut T {
        // SAFETY: the caller has the element alone.
        unsafe { self.element(id as usize) }.as_mut().expect(LIVE)
    }
}

/// A mutable slice, or nested pairs of them, each with a whole number of elements per item.
pub trait Zip<'a>: Sized + Send {
    /// The same, as threads share it.
    type Shared: Sync;

    /// For a loop over `items` items.
    fn share(self, items: usize) -> Self::Shared;

    /// The elements of some items.
    ///
    /// # Safety
    /// No item may be taken twice.
    unsafe fn take(shared: &Self::Shared, items: Range<usize>) -> Self;
}

impl<'a, T: Send> Zip<'a> for &'a mut [T] {
    type Shared = (Disjoint<'a, T>, usize);

    #[inline]
    fn share(self, items: usize) -> Self::Shared {
        let stride = self.len() / items;
        (Disjoint::new(self), stride)
    }

    #[inline]
    unsafe fn take((slice, stride): &Self::Shared, items: Range<usize>) -> Self {
        // SAFETY: different items have different elements, each taken once, so the result may live
        // as long as the borrow of the whole slice.
        unsafe { &mut *std::ptr::from_mut(slice.range(items.start * stride..items.end * stride)) }
    }
}

impl<'a, A: Zip<'a>, B: Zip<'a>> Zip<'a> for (A, B) {
    type Shared = (A::Shared, B::Shared);

    #[inline]
    fn share(self, items: usize) -> Self::Shared {
        (self.0.share(items), self.1.share(items))
    }

    #[inline]
    unsafe fn take((a, b): &Self::Shared, items: Range<usize>) -> Self {
        // SAFETY: the caller takes no item twice.
        unsafe { (A::take(a, items.clone()), B::take(b, items)) }
    }
}

impl Pool {
    /// Calls `work` on runs of `grain` items that cover `0..len`, with the index of each run's first
    /// item, and the run's part of each slice.
    #[inline]
    pub fn for_each_zip<'a, Z: Zip<'a>>(
        &self,
        len: usize,
        slices: Z,
        grain: usize,
        work: impl Fn(usize, Z) + Sync,
    ) {
        if len > grain {
            let shared = slices.share(len);
            self.for_each_range(len, grain, |run| {
                // SAFETY: `for_each_range` gives out ranges that don't overlap, each once.
                work(run.start, unsafe { Z::take(&shared, run) });
            });
        } else if len > 0 {
            work(0, slices);
        }
    }

    /// As [`Pool::for_each_zip`], for one slice.
    #[inline]
    pub fn for_each_mut<T: Send>(
        &self,
        items: &mut [T],
        grain: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        self.for_each_zip(items.len(), items, grain, work);
    }

    /// Splits `0..len` evenly over the shards, and calls `work` on each with its part. Reading the
    /// shards in order then gives results in the order of the indices, whoever made them.
    #[inline]
    pub fn for_each_shard<S: Send>(
        &self,
        len: usize,
        shards: &mut [S],
        work: impl Fn(Range<usize>, &mut S) + Sync,
    ) {
        let share = len.div_ceil(shards.len().max(1));
        self.for_each_mut(shards, 1, |index, shard| {
            work((index * share).min(len)..((index + 1) * share).min(len), &mut shard[0]);
        });
    }

    /// As [`Pool::for_each_shard`], with each shard getting its part of a slice.
    #[inline]
    pub fn for_each_shard_mut<T: Send, S: Send>(
        &self,
        items: &mut [T],
        shards: &mut [S],
        work: impl Fn(usize, &mut [T], &mut S) + Sync,
    ) {
        let (len, shared) = (items.len(), Disjoint::new(items));
        self.for_each_shard(len, shards, |range, shard| {
            // SAFETY: the shards' ranges don't overlap.
            work(range.start, unsafe { shared.range(range) }, shard);
        });
    }

    /// As [`Pool::for_each_shard`], over the values of a slab that a set names. `used` are the
    /// bytes of each that are worth fetching early.
    #[inline]
    pub fn for_each_member<T: Send, S: Send>(
        &self,
        set: &IdSet,
        (slab, used): (&mut Slab<T>, Range<usize>),
        shards: &mut [S],
        work: impl Fn(u32, &mut T, &mut S) + Sync,
    ) {
        let shared = Disjoint::new(slab.slots_mut());
        self.for_each_shard(set.ids().len(), shards, |range, shard| {
            const AHEAD: usize = 6;
            for (&id, place) in set.ids()[range.clone()].iter().zip(range) {
                if let Some(&later) = set.ids().get(place + AHEAD) {
                    shared.prefetch(later as usize, used.clone());
                }
                // SAFETY: a set holds each id once, and the shards' ranges don't overlap.
                work(id, unsafe { shared.live(id) }, shard);
            }
        });
    }
}
