//! Geometry, with its place on a part and how it collides.

use crate::error::mismatch;
use crate::{Drag, IntoPose, IntoQuat, IntoVec3, Material};
use cold::{Filter, Geometry, GeometryError};
use glam::DVec3;
use s2core::soft::Tissue;
use s2math::Pose;
use std::borrow::Borrow;
use std::sync::Arc;

/// A [`Geometry`] with its own pose, scale, density, material, filter and role.
///
/// It can be built on any thread, without a Universe. Clones share the geometry. Lengths are in
/// metres, and primitives are centred on the shape's origin.
#[derive(Clone, Debug)]
#[must_use]
pub struct Shape {
    pub(crate) geometry: Result<Geometry, GeometryError>,
    /// If it is a cloth or a solid, which has the geometry.
    pub(crate) tissue: Option<Box<crate::Result<Tissue>>>,
    /// Where the Y axis of a capsule or cylinder points in the shape's frame.
    pub(crate) axis: DVec3,
    pub(crate) pose: Pose,
    pub(crate) density: f64,
    pub(crate) material: Material,
    pub(crate) triangle_materials: Option<Arc<(Vec<Material>, Vec<u16>)>>,
    pub(crate) drag: Option<Drag>,
    pub(crate) tyre: Option<crate::Tyre>,
    pub(crate) filter: Filter,
    pub(crate) role: Role,
    pub(crate) contact_events: bool,
    pub(crate) hooks: bool,
    pub(crate) color: Option<[u8; 3]>,
    pub(crate) user_data: u64,
}

/// What a shape takes part in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It collides, has mass, and is found by queries.
    #[default]
    Solid,
    /// It has no mass and stops nothing, but sends events as shapes enter and leave it. Queries
    /// find it if they ask for sensors.
    Sensor,
    /// It has no mass, and only queries find it.
    QueryOnly,
}

impl Shape {
    /// A shape of a geometry that is built already.
    pub fn new(geometry: Geometry) -> Self {
        Self::of(Ok(geometry))
    }

    fn of(geometry: Result<Geometry, GeometryError>) -> Self {
        Self {
            geometry,
            tissue: None,
            axis: DVec3::Y,
            pose: Pose::IDENTITY,
            density: 1000.0,
            material: Material::new(),
            triangle_materials: None,
            drag: None,
            tyre: None,
            filter: Filter::default(),
            role: Role::Solid,
            contact_events: false,
            hooks: false,
            color: None,
            user_data: 0,
        }
    }

    pub(super) fn soft(tissue: crate::Result<Tissue>) -> Self {
        Self { tissue: Some(Box::new(tissue)), ..Self::sphere(1.0) }
    }

    /// A ball.
    pub fn sphere(radius: f64) -> Self {
        Self::of(Geometry::sphere(radius))
    }

    /// A box with equal sides.
    pub fn cube(side: f64) -> Self {
        Self::cuboid([side; 3])
    }

    /// A box with these full side lengths.
    pub fn cuboid(size: impl IntoVec3) -> Self {
        Self::of(Geometry::cuboid(size.into_vec3()))
    }

    /// A capsule along `axis`. The `length` is between the centres of its caps.
    pub fn capsule(axis: impl IntoVec3, radius: f64, length: f64) -> Self {
        Self { axis: axis.into_vec3(), ..Self::of(Geometry::capsule(radius, length)) }
    }

    /// A cylinder along `axis`.
    pub fn cylinder(axis: impl IntoVec3, radius: f64, length: f64) -> Self {
        Self { axis: axis.into_vec3(), ..Self::of(Geometry::cylinder(radius, length)) }
    }

    /// All that lies behind a plane through the origin. It can't be on a dynamic body.
    pub fn half_space(outward_normal: impl IntoVec3) -> Self {
        Self::of(Geometry::half_space(outward_normal.into_vec3()))
    }

    /// The convex hull of some points.
    pub fn hull(points: impl IntoIterator<Item = impl IntoVec3>) -> Self {
        let points: Vec<_> = points.into_iter().map(IntoVec3::into_vec3).collect();
        Self::of(Geometry::hull(&points))
    }

    /// A triangle mesh. Only a closed one has a volume, and so mass from its density.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl IntoVec3>,
        triangles: impl IntoIterator<Item = impl Borrow<[u32; 3]>>,
    ) -> Self {
        let vertices: Vec<_> = vertices.into_iter().map(IntoVec3::into_vec3).collect();
        let triangles: Vec<_> = triangles.into_iter().map(|it| *it.borrow()).collect();
        Self::of(Geometry::mesh(vertices, triangles))
    }

    /// Terrain: heights along Y on a grid of `columns` points along X by `rows` along Z, listed
    /// row by row, that spans `size` along X and Z about the origin. It can't be on a dynamic body.
    /// [`Geometry::height_field`] says how its triangles are numbered.
    pub fn height_field(
        heights: impl IntoIterator<Item = impl Into<f64>>,
        columns: usize,
        rows: usize,
        size: [f64; 2],
    ) -> Self {
        let heights: Vec<f64> = heights.into_iter().map(Into::into).collect();
        Self::of(Geometry::height_field(heights, columns, rows, size))
    }

    /// Many geometries as one shape. Give a part several shapes instead if they need settings or
    /// handles of their own.
    pub fn compound(children: impl IntoIterator<Item = (impl IntoPose, Geometry)>) -> Self {
        let children = children.into_iter().map(|(pose, child)| (pose.into_pose(), child));
        Self::of(Geometry::compound(children))
    }

    pose_builders!("the part's frame");

    /// Stretches the geometry along its own axes, of which Y is the length of a capsule or
    /// cylinder. What is round must stay round.
    pub fn scale(self, factors: impl IntoVec3) -> Self {
        let geometry = self.geometry.and_then(|geometry| geometry.scaled(factors.into_vec3()));
        let refusal = |_| Box::new(Err(mismatch("a cloth or a solid can't be scaled")));
        Self { geometry, tissue: self.tissue.map(refusal), ..self }
    }

    /// Sets the density, in kg/m³; 1000 by default.
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Sets the whole material.
    pub fn material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Sets the material's coefficient of friction; 0.5 by default.
    pub fn friction(self, friction: f64) -> Self {
        Self { material: self.material.friction(friction), ..self }
    }

    /// Sets the material's restitution, from 0 (the default) to 1.
    pub fn restitution(self, restitution: f64) -> Self {
        Self { material: self.material.restitution(restitution), ..self }
    }

    /// Gives triangle `i` of a mesh or height field the material `palette[indices[i]]`, in place
    /// of the shape's.
    pub fn triangle_materials(
        self,
        palette: impl IntoIterator<Item = Material>,
        indices: impl IntoIterator<Item = u16>,
    ) -> Self {
        let materials = (palette.into_iter().collect(), indices.into_iter().collect());
        Self { triangle_materials: Some(Arc::new(materials)), ..self }
    }

    /// Sets how it resists a [`Fluid`](crate::Fluid): by a drag coefficient, or as a plate or a wing.
    pub fn drag(self, drag: impl Into<Drag>) -> Self {
        Self { drag: Some(drag.into()), ..self }
    }

    /// Sets the layers that the shape is on, and those that it meets; all by default.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets what the shape takes part in.
    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Asks for an event when a contact of this shape begins or ends.
    pub fn contact_events(self, contact_events: bool) -> Self {
        Self { contact_events, ..self }
    }

    /// Asks that the step's contact hook see this shape's contacts.
    pub fn hooks(self, hooks: bool) -> Self {
        Self { hooks, ..self }
    }

    /// Sets the sRGB colour in which to draw it. The simulation ignores it.
    pub fn color(self, color: [u8; 3]) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Attaches a number, which hits, contacts and events carry.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}

impl From<Geometry> for Shape {
    fn from(geometry: Geometry) -> Self {
        Self::new(geometry)
    }
}

impl From<&Shape> for Shape {
    fn from(shape: &Shape) -> Self {
        shape.clone()
    }
}
