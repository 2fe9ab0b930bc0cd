//! Finds the boxes that overlap each other, a region or a ray, among many.

use crate::Aabb;
use crate::bvh::{Beam, Bounds, DynamicBvh, Region};
use glam::DVec3;
use s2utils::{CloneInPlace, Codec, growth};
use std::ops::{ControlFlow, Range};

#[derive(Clone, Copy, Debug, Codec)]
#[repr(C)]
struct Proxy {
    bounds: Bounds,
    /// The box at the last `settle`; empty if the proxy was inserted since.
    settled_bounds: Bounds,
    /// The position in the list of moved proxies, or [`Proxy::UNMOVED`].
    move_index: u32,
    is_present: bool,
    is_static: bool,
}

impl Proxy {
    const UNMOVED: u32 = u32::MAX;

    const ABSENT: Self = Self {
        bounds: Bounds::EMPTY,
        settled_bounds: Bounds::EMPTY,
        move_index: Self::UNMOVED,
        is_present: false,
        is_static: false,
    };
}

/// A changing set of boxes, called proxies, that reports the pairs that begin to overlap and
/// answers spatial queries. Internal to the engine.
///
/// Ids are the caller's, and should be small and dense: memory follows the largest. Boxes are kept
/// as given but rounded outward to `f32`, so far from the origin they grow (by up to 1 m at
/// 10⁷ m) and nothing is missed. Boxes that touch overlap. A box that is inside out or holds a NaN
/// overlaps nothing, and nor does an id that has no proxy.
///
/// Queries are current after every edit. A step makes its edits, then calls [`optimize`],
/// [`new_pairs`] and [`settle`], at a cost that follows the number of edits.
///
/// ```
/// use cold::{Aabb, BroadPhase, glam::DVec3};
///
/// let cube_at = |x: f64| Aabb { min: DVec3::X * x, max: DVec3::X * x + 1.0 };
/// let mut broad_phase = BroadPhase::default();
/// broad_phase.insert(0, cube_at(0.0), true);
/// broad_phase.insert(1, cube_at(5.0), false);
/// broad_phase.settle();
///
/// broad_phase.set_bounds(1, cube_at(0.5));
/// broad_phase.optimize();
/// let mut pairs = Vec::new();
/// broad_phase.new_pairs(0..broad_phase.moved_count(), |a, b| pairs.push((a, b)));
/// broad_phase.settle();
/// assert_eq!(pairs, [(0, 1)]);
/// ```
///
/// [`optimize`]: Self::optimize
/// [`new_pairs`]: Self::new_pairs
/// [`settle`]: Self::settle
#[derive(CloneInPlace, Debug, Default, Codec)]
pub struct BroadPhase {
    proxies: Vec<Proxy>,
    moved: Vec<u32>,
    moving_tree: DynamicBvh,
    static_tree: DynamicBvh,
}

impl BroadPhase {
    /// Ids are less than this.
    pub const ID_LIMIT: u32 = 1 << 24;

    /// Adds a proxy, in place of any that has this id. Two static proxies never form a pair.
    ///
    /// Returns false, and changes nothing, if `id` is not below [`Self::ID_LIMIT`].
    pub fn insert(&mut self, id: u32, aabb: Aabb, is_static: bool) -> bool {
        if id >= Self::ID_LIMIT {
            return false;
        }
        self.remove(id);
        growth::extend_to(&mut self.proxies, id as usize + 1, Proxy::ABSENT);
        let bounds = Bounds::enclosing(&aabb);
        self.proxies[id as usize] = Proxy { bounds, is_present: true, is_static, ..Proxy::ABSENT };
        self.tree_mut(is_static).insert(id, bounds);
        self.mark_moved(id);
        true
    }

    /// Removes a proxy, if there is one with this id.
    pub fn remove(&mut self, id: u32) {
        let Some(&Proxy { move_index, is_static, .. }) = self.proxy(id) else { return };
        if move_index != Proxy::UNMOVED {
            self.moved.swap_remove(move_index as usize);
            if let Some(&displaced) = self.moved.get(move_index as usize) {
                self.proxies[displaced as usize].move_index = move_index;
            }
        }
        self.proxies[id as usize] = Proxy::ABSENT;
        self.tree_mut(is_static).remove(id);
    }

    /// Changes a proxy's box, if there is one with this id.
    pub fn set_bounds(&mut self, id: u32, aabb: Aabb) {
        let Some(&Proxy { is_static, .. }) = self.proxy(id) else { return };
        let bounds = Bounds::enclosing(&aabb);
        self.proxies[id as usize].bounds = bounds;
        self.tree_mut(is_static).set_bounds(id, bounds);
        self.mark_moved(id);
    }

    /// A proxy's box, as it is stored.
    #[inline]
    pub fn bounds(&self, id: u32) -> Option<Aabb> {
        self.proxy(id).map(|proxy| proxy.bounds.to_aabb())
    }

    /// Whether a proxy's box contains `aabb`.
    #[inline]
    pub fn covers(&self, id: u32, aabb: &Aabb) -> bool {
        self.bounds(id).is_some_and(|bounds| bounds.contains(aabb))
    }

    /// Whether the boxes of two proxies overlap.
    #[inline]
    pub fn overlap(&self, a: u32, b: u32) -> bool {
        match (self.proxies.get(a as usize), self.proxies.get(b as usize)) {
            (Some(a), Some(b)) => a.bounds.intersects(b.bounds),
            _ => false,
        }
    }

    /// Starts loading what [`Self::overlap`] reads of a proxy.
    #[inline]
    pub fn prefetch(&self, id: u32) {
        s2utils::prefetch(self.proxies.as_ptr(), id as usize, 0..size_of::<Bounds>());
    }

    /// The number of proxies that were inserted or set since the last [`Self::settle`].
    #[inline]
    pub fn moved_count(&self) -> usize {
        self.moved.len()
    }

    /// Reports the pairs that overlap now and did not at the last [`Self::settle`], with the
    /// lower id first. A proxy that was inserted since overlapped nothing then.
    ///
    /// `moved` picks some of the moved proxies, so that threads can share the work. Over ranges
    /// that make up `0..moved_count()`, each pair comes exactly once.
    pub fn new_pairs(&self, moved: Range<usize>, mut found: impl FnMut(u32, u32)) {
        for &id in self.moved.iter().take(moved.end).skip(moved.start) {
            let proxy = &self.proxies[id as usize];
            let mut visit = |other_id: u32| {
                let other = &self.proxies[other_id as usize];
                // If both have moved, each finds the other, and the earlier one reports.
                if !proxy.settled_bounds.intersects(other.settled_bounds)
                    && proxy.move_index < other.move_index
                {
                    found(id.min(other_id), id.max(other_id));
                }
                ControlFlow::Continue(())
            };
            let _ = self.moving_tree.overlapping(proxy.bounds, &mut visit);
            if !proxy.is_static {
                let _ = self.static_tree.overlapping(proxy.bounds, &mut visit);
            }
        }
    }

    /// Forgets the moves: the pairs that overlap now are no longer new.
    pub fn settle(&mut self) {
        for id in self.moved.drain(..) {
            let proxy = &mut self.proxies[id as usize];
            proxy.settled_bounds = proxy.bounds;
            proxy.move_index = Proxy::UNMOVED;
        }
    }

    /// Keeps queries fast. Call it after a batch of edits: it works in proportion to their number,
    /// and changes no query's answers, only their order.
    pub fn optimize(&mut self) {
        self.moving_tree.optimize();
        self.static_tree.optimize();
    }

    /// Calls `visit` with each proxy that overlaps `aabb`, until it breaks.
    pub fn overlapping(&self, aabb: &Aabb, mut visit: impl FnMut(u32) -> ControlFlow<()>) {
        let bounds = Bounds::enclosing(aabb);
        if self.moving_tree.overlapping(bounds, &mut visit).is_continue() {
            let _ = self.static_tree.overlapping(bounds, &mut visit);
        }
    }

    /// Calls `visit` with each proxy that a box meets as its centre goes from `origin` to
    /// `origin + max * direction`. With zero `half_extents` it is a ray.
    ///
    /// `visit` gets an id and the current `max`, and returns the `max` to go on with: the distance
    /// of a hit to look for nearer ones, the same to see all, or a negative number to stop.
    /// The moving proxies come first and then the static ones, each roughly from near to far.
    /// A cast whose origin, direction or extents are not finite meets nothing.
    pub fn cast(
        &self,
        origin: DVec3,
        direction: DVec3,
        half_extents: DVec3,
        max: f64,
        visit: impl FnMut(u32, f64) -> f64,
    ) {
        let Some(beam) = Beam::new(origin, direction, half_extents) else { return };
        DynamicBvh::nearest_first([&self.moving_tree, &self.static_tree], &beam, max, visit);
    }

    /// Calls `visit` with each proxy within `max` of `point`, in the manner of [`Self::cast`].
    pub fn nearest(&self, point: DVec3, max: f64, visit: impl FnMut(u32, f64) -> f64) {
        self.near(&Aabb::new(point, point), max, visit);
    }

    /// The same for the proxies within `max` of a box.
    pub(crate) fn near(&self, aabb: &Aabb, max: f64, visit: impl FnMut(u32, f64) -> f64) {
        let region = Region::new(Bounds::enclosing(aabb));
        DynamicBvh::nearest_first([&self.moving_tree, &self.static_tree], &region, max, visit);
    }

    #[inline]
    fn proxy(&self, id: u32) -> Option<&Proxy> {
        self.proxies.get(id as usize).filter(|proxy| proxy.is_present)
    }

    fn tree_mut(&mut self, is_static: bool) -> &mut DynamicBvh {
        if is_static { &mut self.static_tree } else { &mut self.moving_tree }
    }

    fn mark_moved(&mut self, id: u32) {
        let proxy = &mut self.proxies[id as usize];
        if proxy.move_index == Proxy::UNMOVED {
            proxy.move_index = self.moved.len() as u32;
            self.moved.push(id);
        }
    }
}
