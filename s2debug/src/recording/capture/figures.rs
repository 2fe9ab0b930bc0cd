//! Turns the engine's geometries into figures, and writes each mesh once while it is in use.

use super::mirror::Digest;
use crate::recording::format::{self, Change, Figure, Mesh};
use s2api::glam::{DQuat, DVec3};
use s2api::{Geometry, GeometryView, Pose, ShapeRef};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Part(u32),
    Connector(u32),
}

#[derive(Default)]
pub struct Figures {
    /// By the address of the data that clones share.
    shared: BTreeMap<usize, Arc<Known>>,
    users: BTreeMap<Owner, Vec<Arc<Known>>>,
    written: BTreeSet<u64>,
    has_lost_a_user: bool,
}

struct Known {
    /// Each with its pose in the geometry's frame.
    pieces: Vec<(Figure, Pose)>,
    /// Keeps its address, which digests hold, from being reused.
    _geometry: Option<Geometry>,
}

/// The vertices and triangles of a shape whose vertices move.
#[inline]
pub fn deformable<'a>(shape: &ShapeRef<'a>) -> Option<(&'a [DVec3], &'a [[u32; 3]])> {
    match shape.geometry().view() {
        GeometryView::Mesh { vertices, triangles } if shape.is_deformable() => {
            Some((vertices, triangles))
        }
        _ => None,
    }
}

#[inline]
pub fn digest(geometry: &Geometry, digest: &mut Digest) {
    let view = geometry.view();
    std::mem::discriminant(&view).hash(digest);
    match view {
        GeometryView::Sphere { radius } => digest.numbers([radius]),
        GeometryView::Capsule { radius, length } | GeometryView::Cylinder { radius, length } => {
            digest.numbers([radius, length]);
        }
        GeometryView::Cuboid { size: vector } | GeometryView::HalfSpace { normal: vector } => {
            digest.numbers(vector.to_array());
        }
        _ => digest.write_usize(address(geometry).unwrap_or_default()),
    }
}

fn address(geometry: &Geometry) -> Option<usize> {
    match geometry.view() {
        GeometryView::Hull { vertices, .. } | GeometryView::Mesh { vertices, .. } => {
            Some(vertices.as_ptr().addr())
        }
        GeometryView::HeightField { heights, .. } => Some(heights.as_ptr().addr()),
        GeometryView::Compound { children } => Some(children.as_ptr().addr()),
        _ => None,
    }
}

impl Figures {
    /// The figures of a geometry, each with its pose in the geometry's frame.
    pub fn add(
        &mut self,
        owner: Owner,
        geometry: &Geometry,
        frame: &mut Vec<u8>,
    ) -> Vec<(Figure, Pose)> {
        let Some(address) = address(geometry) else { return self.pieces(owner, geometry, frame) };
        let known = self.shared.get(&address).cloned().unwrap_or_else(|| {
            let pieces = self.pieces(owner, geometry, frame);
            Arc::new(Known { pieces, _geometry: Some(geometry.clone()) })
        });
        self.shared.insert(address, known.clone());
        self.users.entry(owner).or_default().push(known.clone());
        known.pieces.clone()
    }

    pub fn add_deformable(
        &mut self,
        owner: Owner,
        row: u32,
        (vertices, triangles): (&[DVec3], &[[u32; 3]]),
        frame: &mut Vec<u8>,
    ) -> Figure {
        let vertex_count = vertices.len() as u32;
        let mesh = Mesh { vertex_count, vertices: Vec::new(), triangles: triangles.to_vec() };
        let figure = Figure::Deformable { mesh: self.write(mesh, frame), row };
        let known = Known { pieces: vec![(figure, Pose::IDENTITY)], _geometry: None };
        self.users.entry(owner).or_default().push(Arc::new(known));
        figure
    }

    /// Comes before an owner's figures are added again, and when it has gone.
    pub fn release(&mut self, owner: Owner) {
        self.has_lost_a_user |= self.users.remove(&owner).is_some();
    }

    /// Forgets the meshes that nothing uses, and has the reader do so too.
    pub fn end_frame(&mut self, frame: &mut Vec<u8>) {
        if !std::mem::take(&mut self.has_lost_a_user) {
            return;
        }
        self.shared.retain(|_, known| Arc::strong_count(known) > 1);
        let pieces = self.users.values().flatten().flat_map(|known| &known.pieces);
        let used = pieces.filter_map(|(figure, _)| match *figure {
            Figure::Mesh { mesh } | Figure::Deformable { mesh, .. } => Some(mesh),
            _ => None,
        });
        let written = std::mem::replace(&mut self.written, used.collect());
        for &unused in written.difference(&self.written) {
            format::append(frame, &Change::Mesh(unused, None));
        }
    }

    fn pieces(
        &mut self,
        owner: Owner,
        geometry: &Geometry,
        frame: &mut Vec<u8>,
    ) -> Vec<(Figure, Pose)> {
        let mut pose = Pose::IDENTITY;
        let figure = match geometry.view() {
            GeometryView::Sphere { radius } => Figure::Sphere { radius },
            GeometryView::Cuboid { size } => Figure::Box { size: size.into() },
            GeometryView::Capsule { radius, length } => Figure::Capsule { radius, length },
            GeometryView::Cylinder { radius, length } => Figure::Cylinder { radius, length },
            GeometryView::HalfSpace { normal } => {
                pose.rotation = DQuat::from_rotation_arc(DVec3::Y, normal);
                Figure::Plane
            }
            GeometryView::Compound { children } => {
                let placed = children.iter().flat_map(|(local, child)| {
                    let pieces = self.add(owner, child, frame).into_iter();
                    pieces.map(move |(figure, pose)| (figure, *local * pose))
                });
                return placed.collect();
            }
            view => {
                pose.position = geometry.aabb(&Pose::IDENTITY).center();
                let mesh = if let GeometryView::Hull { vertices, triangles } = view {
                    let corners = |it: &[u32; 3]| it.map(|index| vertices[index as usize]);
                    welded(triangles.iter().map(corners), pose.position)
                } else {
                    let all = 0..geometry.triangle_count();
                    welded(all.filter_map(|index| geometry.triangle(index)), pose.position)
                };
                Figure::Mesh { mesh: self.write(mesh, frame) }
            }
        };
        vec![(figure, pose)]
    }

    /// Gives the digest that names a mesh. That is the same on every machine, for `diff` compares it.
    fn write(&mut self, mesh: Mesh, frame: &mut Vec<u8>) -> u64 {
        let (mut bytes, mut digest) = (Vec::new(), Digest::default());
        format::append(&mut bytes, &mesh);
        digest.write(&bytes);
        if self.written.insert(digest.finish()) {
            format::append(frame, &Change::Mesh(digest.finish(), Some(mesh)));
        }
        digest.finish()
    }
}

/// Triangles that share their equal corners. They are centred, so that f32 is enough for them.
fn welded(triangles: impl Iterator<Item = [DVec3; 3]>, centre: DVec3) -> Mesh {
    let (mut vertices, mut seen) = (Vec::new(), HashMap::new());
    let mut index = |corner: DVec3| {
        let corner = (corner - centre).as_vec3().to_array();
        *seen.entry(corner.map(f32::to_bits)).or_insert_with(|| {
            vertices.push(corner);
            vertices.len() as u32 - 1
        })
    };
    let triangles = triangles.map(|corners| corners.map(&mut index)).collect();
    Mesh { vertex_count: vertices.len() as u32, vertices, triangles }
}
