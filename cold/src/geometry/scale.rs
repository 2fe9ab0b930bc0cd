//! Stretching and mirroring.

use super::{Geometry, GeometryView};
use crate::GeometryError;
use glam::{DMat3, DVec3};
use s2math::Pose;

/// Factors that differ by less than this fraction count as equal.
const TOLERANCE: f64 = 1e-9;

impl Geometry {
    /// The geometry stretched along its own axes. A negative factor mirrors it.
    ///
    /// The result must be of the same kind. So a sphere or a capsule takes one factor for all axes,
    /// a cylinder one for X and Z, and a compound those that shear none of its children. A height
    /// field cannot be mirrored in X or Z.
    pub fn scaled(&self, scale: DVec3) -> Result<Self, GeometryError> {
        let refuse = |reason| Err(GeometryError::Scale { kind: self.kind_name(), scale, reason });
        if !scale.is_finite() || scale.cmpeq(DVec3::ZERO).any() {
            return refuse("each factor must be finite and not zero");
        }
        let stretch = scale.abs();
        let round = (stretch.x - stretch.z).abs() <= TOLERANCE * stretch.x;
        let uniform = round && (stretch.x - stretch.y).abs() <= TOLERANCE * stretch.x;
        let points =
            |points: &[DVec3]| points.iter().map(|&point| point * scale).collect::<Vec<_>>();
        match self.view() {
            _ if scale == DVec3::ONE => Ok(self.clone()),
            GeometryView::Sphere { .. } | GeometryView::Capsule { .. } if !uniform => {
                refuse("the three factors must be equal")
            }
            GeometryView::Cylinder { .. } if !round => refuse("X and Z must have equal factors"),
            GeometryView::HeightField { .. } if scale.x < 0.0 || scale.z < 0.0 => {
                refuse("X and Z must have positive factors")
            }
            GeometryView::Sphere { radius } => Self::sphere(radius * stretch.x),
            GeometryView::Cuboid { size } => Self::cuboid(size * stretch),
            GeometryView::Capsule { radius, length } => {
                Self::capsule(radius * stretch.x, length * stretch.y)
            }
            GeometryView::Cylinder { radius, length } => {
                Self::cylinder(radius * stretch.x, length * stretch.y)
            }
            GeometryView::HalfSpace { normal } => Self::half_space(normal / scale),
            GeometryView::Hull { vertices, .. } => Self::hull(points(vertices)),
            GeometryView::Mesh { vertices, triangles } => {
                let mirrored = scale.signum().element_product() < 0.0;
                let wind = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] };
                Self::mesh(points(vertices), triangles.iter().map(wind).collect::<Vec<_>>())
            }
            GeometryView::HeightField { heights, columns, rows, size: [x, z] } => {
                let heights: Vec<_> = heights.iter().map(|height| height * scale.y).collect();
                Self::height_field(heights, columns, rows, [x * scale.x, z * scale.z])
            }
            GeometryView::Compound { children } => {
                let mut scaled = Vec::with_capacity(children.len());
                for (pose, child) in children {
                    let Some(local) = scale_in_frame(scale, pose) else {
                        return refuse("it would shear a child that is turned against the axes");
                    };
                    let pose = Pose::new(pose.position * scale, pose.rotation);
                    scaled.push((pose, child.scaled(local)?));
                }
                Self::compound(scaled)
            }
        }
    }
}

/// The factors along the axes of `pose`, unless the scale shears that frame.
fn scale_in_frame(scale: DVec3, pose: &Pose) -> Option<DVec3> {
    let axes = DMat3::from_quat(pose.rotation);
    let local = axes.transpose() * DMat3::from_diagonal(scale) * axes;
    let shear = DVec3::new(local.x_axis.y, local.x_axis.z, local.y_axis.z);
    (shear.abs().max_element() <= TOLERANCE * scale.abs().max_element()).then_some(DVec3::new(
        local.x_axis.x,
        local.y_axis.y,
        local.z_axis.z,
    ))
}
