//! Closed forms for a ray against each kind of piece. Shapes are in their own frames.

use crate::geometry::Hull;
use glam::{DVec3, Vec3Swizzles};
use s2math::Pose;

/// The direction is of unit length.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

/// Where a ray enters a shape.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub distance: f64,
    /// `None` if the ray starts inside.
    pub normal: Option<DVec3>,
}

impl Entry {
    /// For a line that is inside a solid from `enter` to `exit`.
    #[inline]
    fn of_span(enter: f64, exit: f64, normal: impl FnOnce() -> Option<DVec3>) -> Option<Self> {
        if enter > 0.0 {
            (enter <= exit && enter.is_finite()).then(|| Self { distance: enter, normal: normal() })
        } else {
            (exit >= 0.0).then_some(Self { distance: 0.0, normal: None })
        }
    }

    #[inline]
    pub fn turned_by(self, pose: &Pose) -> Self {
        Self { normal: self.normal.map(|normal| pose.rotation * normal), ..self }
    }
}

impl Ray {
    #[inline]
    pub fn seen_from(&self, pose: &Pose) -> Self {
        let direction = pose.rotation.conjugate() * self.direction;
        Self { origin: pose.inverse_transform_point(self.origin), direction }
    }

    #[inline]
    fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Works from the line's nearest point to the centre. The usual discriminant is a difference of
    /// two large squares, which loses a small sphere that is far away.
    #[inline]
    pub fn enter_sphere(&self, center: DVec3, radius: f64) -> Option<Entry> {
        let offset = self.origin - center;
        let middle = -offset.dot(self.direction);
        let nearest = offset + self.direction * middle;
        let half_chord = root(radius * radius - nearest.length_squared())?;
        let normal = || (nearest - self.direction * half_chord).try_normalize();
        Entry::of_span(middle - half_chord, middle + half_chord, normal)
    }

    #[inline]
    pub fn enter_cuboid(&self, half_size: DVec3) -> Option<Entry> {
        let far_corner = half_size * self.direction.map(f64::signum);
        let enters = (-far_corner - self.origin) / self.direction;
        let exits = (far_corner - self.origin) / self.direction;
        // A ray along a face gives 0 / 0, which `f64::max` and `f64::min` pass over.
        let enter = enters.x.max(enters.y).max(enters.z);
        Entry::of_span(enter, exits.x.min(exits.y).min(exits.z), || {
            let axis = enters.to_array().iter().position(|&along| along == enter)?;
            Some(DVec3::AXES[axis] * -self.direction[axis].signum())
        })
    }

    #[inline]
    pub fn enter_capsule(&self, radius: f64, half_length: f64) -> Option<Entry> {
        let (enter, exit) = self.span_in_tube(radius)?;
        let height = self.at(enter.max(0.0)).y;
        if height.abs() <= half_length {
            Entry::of_span(enter, exit, || self.tube_normal(enter))
        } else {
            // From beyond an end of the tube, the only way in is through that end's ball.
            self.enter_sphere(DVec3::Y * half_length.copysign(height), radius)
        }
    }

    #[inline]
    pub fn enter_cylinder(&self, radius: f64, half_length: f64) -> Option<Entry> {
        let (enter_tube, exit_tube) = self.span_in_tube(radius)?;
        let far_cap = half_length.copysign(self.direction.y);
        let enter_caps = (-far_cap - self.origin.y) / self.direction.y;
        let exit_caps = (far_cap - self.origin.y) / self.direction.y;
        Entry::of_span(enter_tube.max(enter_caps), exit_tube.min(exit_caps), || {
            if enter_caps > enter_tube {
                Some(DVec3::Y * -far_cap.signum())
            } else {
                self.tube_normal(enter_tube)
            }
        })
    }

    /// Where the line is within `radius` of the Y axis.
    #[inline]
    fn span_in_tube(&self, radius: f64) -> Option<(f64, f64)> {
        let (origin, direction) = (self.origin.xz(), self.direction.xz());
        let speed_squared = direction.length_squared();
        if speed_squared < f64::EPSILON * f64::EPSILON {
            let is_inside = origin.length_squared() <= radius * radius;
            return is_inside.then_some((f64::NEG_INFINITY, f64::INFINITY));
        }
        let middle = -origin.dot(direction) / speed_squared;
        let nearest = origin + direction * middle;
        let half_chord = root((radius * radius - nearest.length_squared()) / speed_squared)?;
        Some((middle - half_chord, middle + half_chord))
    }

    #[inline]
    fn tube_normal(&self, distance: f64) -> Option<DVec3> {
        self.at(distance).with_y(0.0).try_normalize()
    }

    pub fn enter_hull(&self, hull: &Hull) -> Option<Entry> {
        let corner = |outline: usize| hull.vertices[hull.outlines[outline] as usize];
        self.enter_planes(hull.faces.iter().map(|face| (face.normal, corner(face.outline.start))))
    }

    /// Enters what lies behind all the planes, each an outward normal and a point.
    #[inline]
    pub fn enter_planes(&self, planes: impl IntoIterator<Item = (DVec3, DVec3)>) -> Option<Entry> {
        let (mut enter, mut exit, mut entered) = (0.0, f64::INFINITY, None);
        for (normal, point) in planes {
            let (height, climb) = (normal.dot(self.origin - point), normal.dot(self.direction));
            let crossing = -height / climb;
            if height > 0.0 && climb >= 0.0 {
                return None;
            } else if climb > 0.0 {
                exit = exit.min(crossing);
            } else if height > 0.0 && crossing > enter {
                (enter, entered) = (crossing, Some(normal));
            }
        }
        Entry::of_span(enter, exit, || entered)
    }

    pub fn sheared(&self) -> ShearedRay {
        let along = self.direction.abs().max_position();
        let axes = [(along + 1) % 3, (along + 2) % 3, along];
        let [x, y, z] = axes.map(|axis| self.direction[axis]);
        ShearedRay { ray: *self, axes, shear: DVec3::new(x, y, 1.0) / z }
    }
}

#[inline]
fn root(square: f64) -> Option<f64> {
    (square >= 0.0).then(|| square.sqrt())
}

/// A ray with the map that takes it to the Z axis, after Woop, Benthin and Wald's watertight test.
/// Two triangles compute the same number, but for its sign, for the side of their shared edge that
/// the ray passes on, so rounding can't make both miss.
pub(super) struct ShearedRay {
    ray: Ray,
    axes: [usize; 3],
    shear: DVec3,
}

impl ShearedRay {
    #[inline]
    pub fn cross_triangle(&self, corners: [DVec3; 3]) -> Option<Entry> {
        let [a, b, c] = corners.map(|corner| {
            let offset = (corner - self.ray.origin).to_array();
            let [x, y, z] = self.axes.map(|axis| offset[axis]);
            DVec3::new(x - self.shear.x * z, y - self.shear.y * z, self.shear.z * z)
        });
        let side = |from: DVec3, to: DVec3| from.xy().perp_dot(to.xy());
        let weights = DVec3::new(side(b, c), side(c, a), side(a, b));
        if weights.min_element() < 0.0 && weights.max_element() > 0.0 {
            return None;
        }
        // NaN for a triangle that is seen edge on.
        let distance = weights.dot(DVec3::new(a.z, b.z, c.z)) / weights.element_sum();
        (distance >= 0.0).then(|| {
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            let facing = normal * -normal.dot(self.ray.direction).signum();
            Entry { distance: distance.abs(), normal: facing.try_normalize() }
        })
    }
}
