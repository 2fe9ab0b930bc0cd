//! A tree that is built once.

use super::Bounds;
use super::node::{Child, Node};
use super::split::{self, Item};
use super::traverse::{self, Beam, Region};
use crate::Aabb;
use glam::DVec3;
use std::ops::ControlFlow;

/// A tree over the triangles of a mesh or the children of a compound. Its boxes are rounded
/// outward, so a query may report a little more than it should, and never less.
#[derive(Clone, Debug, Default)]
pub(crate) struct StaticBvh {
    nodes: Vec<Node>,
}

impl StaticBvh {
    /// Queries report indices into `boxes`, of which there are fewer than 2³¹.
    pub fn build(boxes: &[Aabb]) -> Self {
        let leaf = |(aabb, id)| Item { bounds: Bounds::enclosing(aabb), child: Child::leaf(id) };
        let mut items: Vec<Item> = boxes.iter().zip(0..).map(leaf).collect();
        let mut tree = Self::default();
        tree.add_node(&mut items);
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Fits it to triangles that have moved, and lie within `reach` of the origin.
    pub fn refit(&mut self, reach: f64, triangle: impl Fn(u32) -> [DVec3; 3]) {
        let rounding = reach as f32 * f32::EPSILON;
        // A node comes before its children.
        for index in (0..self.nodes.len()).rev() {
            for (lane, child) in self.nodes[index].children.into_iter().enumerate() {
                let bounds = match child.as_node() {
                    Some(node) => self.nodes[node].bounds(),
                    None if child == Child::NONE => continue,
                    None => {
                        let [a, b, c] = triangle(child.id());
                        let [a, b, c] = [a.as_vec3a(), b.as_vec3a(), c.as_vec3a()];
                        Bounds { min: a.min(b).min(c) - rounding, max: a.max(b).max(c) + rounding }
                    }
                };
                self.nodes[index].set_lane_bounds(lane, bounds);
            }
        }
    }

    fn add_node(&mut self, items: &mut [Item]) -> Item {
        let index = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        for (lane, group) in split::into_lanes(items).into_iter().enumerate() {
            let item = match &mut items[group] {
                [] => break,
                [item] => *item,
                group => self.add_node(group),
            };
            self.nodes[index].children[lane] = item.child;
            self.nodes[index].set_lane_bounds(lane, item.bounds);
        }
        Item { bounds: self.nodes[index].bounds(), child: Child::node(index) }
    }

    /// Calls `visit` with each box that overlaps or touches `aabb`.
    #[inline]
    pub fn overlapping(&self, aabb: &Aabb, mut visit: impl FnMut(u32)) {
        self.any_overlapping(aabb, |index| {
            visit(index);
            false
        });
    }

    /// Whether `test` holds for a box that overlaps or touches `aabb`. Stops at the first.
    #[inline]
    pub fn any_overlapping(&self, aabb: &Aabb, mut test: impl FnMut(u32) -> bool) -> bool {
        let visit = |id| if test(id) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        traverse::overlapping(&self.nodes, Bounds::enclosing(aabb), visit).is_break()
    }

    /// Calls `visit` with each box that a moving box meets within `max`, roughly from near to
    /// far. `visit` gets the current `max` and returns the next; a negative one stops the cast.
    #[inline]
    pub fn cast(
        &self,
        origin: DVec3,
        direction: DVec3,
        half_extents: DVec3,
        max: f64,
        visit: impl FnMut(u32, f64) -> f64,
    ) {
        if let Some(beam) = Beam::new(origin, direction, half_extents) {
            traverse::nearest_first([&self.nodes], &beam, max, visit);
        }
    }

    /// As [`Self::cast`], for the boxes within `max` of `aabb`, which may be a point.
    #[inline]
    pub fn nearest(&self, aabb: &Aabb, max: f64, visit: impl FnMut(u32, f64) -> f64) {
        traverse::nearest_first([&self.nodes], &Region::new(Bounds::enclosing(aabb)), max, visit);
    }
}
