//! Turns the engine's geometries into the page's figures, each once however often it is used.

use super::scene::Figure;
use s2api::glam::{DQuat, DVec3};
use s2api::{Geometry, GeometryView, Pose};
use std::collections::HashMap;

/// Roughly what one number of a mesh takes in the page.
const BYTES_PER_NUMBER: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Figures {
    known: HashMap<Identity, Known>,
    mesh_numbers: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    /// The kind, and the bits of the dimensions.
    Primitive(&'static str, [u64; 3]),
    /// The address of data that clones share.
    Shared(usize),
}

#[derive(Clone)]
struct Known {
    index: usize,
    /// The figure's pose in the geometry's frame.
    offset: Pose,
    /// Keeps the address in the key from being reused.
    _geometry: Geometry,
}

impl Figures {
    /// Calls `place` with the index in `figures`, and the pose, of each figure of a geometry.
    pub fn add(
        &mut self,
        geometry: &Geometry,
        pose: Pose,
        figures: &mut Vec<Figure>,
        place: &mut dyn FnMut(usize, Pose),
    ) {
        if let GeometryView::Compound { children } = geometry.view() {
            for (local, child) in children {
                self.add(child, pose * *local, figures, place);
            }
            return;
        }
        let known = self.known.entry(identity(geometry)).or_insert_with(|| {
            let (figure, offset) = figure(geometry);
            if let Figure::Triangles { vertices, indices } = &figure {
                self.mesh_numbers += vertices.len() + indices.len();
            }
            figures.push(figure);
            Known { index: figures.len() - 1, offset, _geometry: geometry.clone() }
        });
        place(known.index, pose * known.offset);
    }

    pub fn approximate_bytes(&self) -> usize {
        BYTES_PER_NUMBER * self.mesh_numbers
    }
}

fn identity(geometry: &Geometry) -> Identity {
    let dimensions = match geometry.view() {
        GeometryView::Hull { vertices, .. } | GeometryView::Mesh { vertices, .. } => {
            return Identity::Shared(vertices.as_ptr().addr());
        }
        GeometryView::HeightField { heights, .. } => {
            return Identity::Shared(heights.as_ptr().addr());
        }
        GeometryView::HalfSpace { normal } => normal,
        // Bounds settle the dimensions of all else that is drawn.
        _ => geometry.aabb(&Pose::IDENTITY).max,
    };
    Identity::Primitive(geometry.kind_name(), dimensions.to_array().map(f64::to_bits))
}

fn figure(geometry: &Geometry) -> (Figure, Pose) {
    let figure = match geometry.view() {
        GeometryView::Sphere { radius } => Figure::Sphere { radius },
        GeometryView::Cuboid { size } => Figure::Box { size: size.into() },
        GeometryView::Capsule { radius, length } => Figure::Capsule { radius, length },
        GeometryView::Cylinder { radius, length } => Figure::Cylinder { radius, length },
        GeometryView::HalfSpace { normal } => {
            return (
                Figure::Plane,
                Pose::from_rotation(DQuat::from_rotation_arc(DVec3::Y, normal)),
            );
        }
        GeometryView::Hull { vertices, triangles } => {
            let corners = triangles.iter().flatten().map(|&index| vertices[index as usize]);
            return welded(geometry, corners);
        }
        _ => {
            let triangles = (0..geometry.triangle_count()).filter_map(|at| geometry.triangle(at));
            return welded(geometry, triangles.flatten());
        }
    };
    (figure, Pose::IDENTITY)
}

/// Triangles that share their equal corners. They are centred, so that f32 is enough for them.
fn welded(geometry: &Geometry, corners: impl Iterator<Item = DVec3>) -> (Figure, Pose) {
    let bounds = geometry.aabb(&Pose::IDENTITY);
    let centre = bounds.min.midpoint(bounds.max);
    let (mut vertices, mut seen) = (Vec::new(), HashMap::new());
    let indices = corners.map(|corner| {
        let corner = (corner - centre).as_vec3().to_array();
        *seen.entry(corner.map(f32::to_bits)).or_insert_with(|| {
            vertices.extend(corner);
            (vertices.len() / 3 - 1) as u32
        })
    });
    let indices = indices.collect();
    (Figure::Triangles { vertices, indices }, Pose::from_position(centre))
}
