//! The node that both kinds of tree are made of.

use super::Bounds;
use glam::{Mat4, Vec3A, Vec4};
use s2utils::Codec;

/// The number of children of a node.
pub(super) const LANES: usize = 4;

/// What a lane holds: a node's index, or a leaf's id with the top bit set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub(crate) struct Child(pub u32);

impl Child {
    const LEAF_BIT: u32 = 1 << 31;

    /// An unused lane. Its box is empty, so no traversal reaches it.
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn leaf(id: u32) -> Self {
        Self(id | Self::LEAF_BIT)
    }

    #[inline]
    pub fn node(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub fn as_node(self) -> Option<usize> {
        (self.0 & Self::LEAF_BIT == 0).then_some(self.0 as usize)
    }

    /// The id of a child that is a leaf.
    #[inline]
    pub fn id(self) -> u32 {
        self.0 & !Self::LEAF_BIT
    }
}

/// Four children, with their boxes side by side so that one instruction tests all four.
/// It fills two cache lines.
#[derive(Clone, Debug, Codec)]
#[repr(align(64))]
pub(crate) struct Node {
    /// For each axis, the children's lower faces and their upper faces.
    pub faces: [[Vec4; 2]; 3],
    pub children: [Child; LANES],
}

impl Node {
    pub const EMPTY: Self =
        Self { faces: [[Vec4::INFINITY, Vec4::NEG_INFINITY]; 3], children: [Child::NONE; LANES] };

    #[inline]
    pub fn lane_bounds(&self, lane: usize) -> Bounds {
        let corner = |side: usize| {
            let [x, y, z] = &self.faces;
            Vec3A::new(x[side].as_ref()[lane], y[side].as_ref()[lane], z[side].as_ref()[lane])
        };
        Bounds { min: corner(0), max: corner(1) }
    }

    #[inline]
    pub fn set_lane_bounds(&mut self, lane: usize, bounds: Bounds) {
        let (min, max) = (bounds.min.to_array(), bounds.max.to_array());
        for (axis, [lower, upper]) in self.faces.iter_mut().enumerate() {
            lower.as_mut()[lane] = min[axis];
            upper.as_mut()[lane] = max[axis];
        }
    }

    /// The box around all children.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [x, y, z] = &self.faces;
        let corners = |side: usize| Mat4::from_cols(x[side], y[side], z[side], z[side]).transpose();
        let (min, max) = (corners(0), corners(1));
        Bounds {
            min: Vec3A::from_vec4(min.x_axis.min(min.y_axis).min(min.z_axis.min(min.w_axis))),
            max: Vec3A::from_vec4(max.x_axis.max(max.y_axis).max(max.z_axis.max(max.w_axis))),
        }
    }

    /// A bit for each lane that holds no node.
    #[inline]
    pub fn leaf_lanes(&self) -> u32 {
        Vec4::from_array(self.children.map(|child| f32::from_bits(child.0))).is_negative_bitmask()
    }
}

/// The lanes whose bits are set in `mask`, in rising order.
#[inline]
pub(super) fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let lane = mask.trailing_zeros() as usize % LANES;
            mask &= mask - 1;
            lane
        })
    })
}
