//! Single-precision boxes that enclose double-precision ones.

use crate::Aabb;
use glam::{DVec3, Vec3A};
use s2utils::Codec;

/// A box that is either finite or [`Bounds::EMPTY`]. It never holds a NaN, on which the
/// minimum and maximum instructions of different processors disagree.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub(crate) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    /// Overlaps nothing, and changes no union.
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    /// The least box around `aabb`; empty if that is inside out or holds a NaN.
    #[inline]
    pub fn enclosing(aabb: &Aabb) -> Self {
        if aabb.min.cmple(aabb.max).all() {
            Self { min: round_down_each(aabb.min), max: -round_down_each(-aabb.max) }
        } else {
            Self::EMPTY
        }
    }

    #[inline]
    pub fn to_aabb(self) -> Aabb {
        Aabb { min: self.min.as_dvec3(), max: self.max.as_dvec3() }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Touching counts.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// Half the surface area, to which the chance of meeting a random ray is proportional.
    #[inline]
    pub fn area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO).min(Vec3A::splat(LARGEST_SIZE));
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// Areas treat longer sides as this long, and so stay finite.
pub(super) const LARGEST_SIZE: f32 = 1e18;

/// The greatest finite `f32` that is at most `value`, or the least one.
#[inline]
fn round_down(value: f64) -> f32 {
    let value = value.clamp(f32::MIN.into(), f32::MAX.into());
    let nearest = value as f32;
    // A branch here would go either way at random.
    let excess = i32::from(f64::from(nearest) > value);
    let bits = nearest.to_bits().cast_signed();
    f32::from_bits((bits - excess * (bits >> 31 | 1)).cast_unsigned())
}

#[inline]
fn round_down_each(vector: DVec3) -> Vec3A {
    Vec3A::from_array(vector.to_array().map(round_down))
}

#[cfg(test)]
mod tests {
    use super::round_down;

    #[test]
    fn rounding_gives_the_next_float_below() {
        for magnitude in [0.0, 1e-300, 1e-42, 0.1, 1.0, 1e7 + 0.3, 1e7 + 0.7, 1e15] {
            for value in [magnitude, -magnitude] {
                let rounded = round_down(value);
                assert!(f64::from(rounded) <= value && value < f64::from(rounded.next_up()));
            }
        }
    }
}
