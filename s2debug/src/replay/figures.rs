//! Turns a recording's figures into the page's, each once however often it is used.

use super::roster::Roster;
use super::scene::{Figure as PageFigure, Scene, Shape as PageShape, Style};
use super::skin::Skin;
use crate::recording::format::{self, Figure, Shape, Table};
use crate::recording::world::World;
use s2api::Pose;
use s2api::glam::{DVec3, Vec3};
use std::collections::HashMap;

/// Roughly what one number of a mesh takes in the page's JSON.
const BYTES_PER_NUMBER: usize = 8;

#[derive(Default)]
pub(super) struct Figures {
    /// By kind and the bits of the dimensions.
    known: HashMap<(u8, [u64; 3]), usize>,
    /// How far each of the scene's geometries reaches from its origin, at first.
    radii: Vec<f64>,
    /// Each with its place among the scene's geometries.
    pub skins: Vec<(usize, Skin)>,
    /// By row: its mesh and its place in `skins`, while it is present.
    live: Roster<u32, Option<(u64, usize)>>,
    bytes: usize,
}

impl Figures {
    /// Adds a shape to the scene, unless the recording lacks its mesh.
    pub fn place(
        &mut self,
        shape: &Shape,
        track: usize,
        style: Style,
        world: &World,
        scene: &mut Scene,
    ) {
        if let Some(geometry) = self.index(shape.figure, world, scene) {
            let pose = Some(format::pose(shape.pose)).filter(|&it| it != Pose::IDENTITY);
            let (pose, colour, life) = (pose.map(Into::into), shape.colour, scene.life_from_now());
            scene.shapes.push(PageShape { track, geometry, pose, style, colour, life });
        }
    }

    /// How far a shape reaches from its part's origin.
    pub fn reach(&mut self, shape: &Shape, world: &World, scene: &mut Scene) -> f64 {
        let radius = self.index(shape.figure, world, scene).map_or(0.0, |index| self.radii[index]);
        format::pose(shape.pose).position.length() + radius
    }

    /// Adds this frame's vertices of a deformable. It comes before its shape is placed.
    pub fn deform(&mut self, figure: Figure, world: &World, scene: &mut Scene) {
        let Figure::Deformable { mesh: digest, row: slot } = figure else { return };
        let row = world.row(Table::Vertices, slot);
        let Some(mesh) = world.meshes.get(&digest) else { return };
        if row.len() != 3 * mesh.vertex_count as usize || self.live.is_called(slot) {
            return;
        }
        let live = self.live.call(slot, || None);
        live.take_if(|&mut (old, index)| old != digest || self.skins[index].1.words() != row.len());
        let &mut (_, index) = live.get_or_insert_with(|| {
            let skin = Skin::new(row, &mesh.triangles);
            let points =
                row.as_chunks::<3>().0.iter().map(|it| DVec3::from(it.map(f64::from_bits)));
            self.radii.push(points.map(DVec3::length).fold(0.0, f64::max));
            self.bytes += BYTES_PER_NUMBER * 3 * mesh.triangles.len();
            scene.geometries.push(PageFigure::Skin {
                count: mesh.vertex_count,
                indices: mesh.triangles.as_flattened().to_vec(),
                origin: skin.origin.into(),
                quantum: skin.quantum,
                from: scene.frame(),
                frames: 0,
            });
            self.skins.push((scene.geometries.len() - 1, skin));
            (digest, self.skins.len() - 1)
        });
        let (geometry, skin) = &mut self.skins[index];
        self.bytes -= skin.bits.byte_count();
        skin.add(row);
        self.bytes += skin.bits.byte_count();
        if let PageFigure::Skin { frames, .. } = &mut scene.geometries[*geometry] {
            *frames += 1;
        }
    }

    pub fn end_frame(&mut self) {
        self.live.end_frame(|live| *live = None);
    }

    pub fn approximate_bytes(&self) -> usize {
        self.bytes
    }

    fn index(&mut self, figure: Figure, world: &World, scene: &mut Scene) -> Option<usize> {
        let (kind, size, page_figure) = match figure {
            Figure::Sphere { radius } => (0, [radius, 0.0, 0.0], PageFigure::Sphere { radius }),
            Figure::Box { size } => (1, size.map(|it| it / 2.0), PageFigure::Box { size }),
            Figure::Capsule { radius, length } => {
                (2, [radius, length / 2.0, 0.0], PageFigure::Capsule { radius, length })
            }
            Figure::Cylinder { radius, length } => {
                (3, [radius, length / 2.0, 0.0], PageFigure::Cylinder { radius, length })
            }
            Figure::Plane => (4, [f64::INFINITY; 3], PageFigure::Plane),
            Figure::Mesh { mesh } => return self.mesh_index(mesh, world, scene),
            Figure::Deformable { row, .. } => {
                return self.live.get(row).copied().flatten().map(|(_, skin)| self.skins[skin].0);
            }
        };
        Some(*self.known.entry((kind, size.map(f64::to_bits))).or_insert_with(|| {
            let is_capsule = matches!(figure, Figure::Capsule { .. });
            self.radii.push(if is_capsule {
                size[0] + size[1]
            } else {
                DVec3::from(size).length()
            });
            scene.geometries.push(page_figure);
            scene.geometries.len() - 1
        }))
    }

    fn mesh_index(&mut self, digest: u64, world: &World, scene: &mut Scene) -> Option<usize> {
        let mesh = world.meshes.get(&digest).filter(|mesh| !mesh.vertices.is_empty())?;
        Some(*self.known.entry((5, [digest, 0, 0])).or_insert_with(|| {
            let reaches = mesh.vertices.iter().map(|&vertex| Vec3::from(vertex).length());
            self.radii.push(reaches.fold(0.0, f32::max).into());
            self.bytes += BYTES_PER_NUMBER * 3 * (mesh.vertices.len() + mesh.triangles.len());
            scene.geometries.push(PageFigure::Triangles {
                vertices: mesh.vertices.as_flattened().to_vec(),
                indices: mesh.triangles.as_flattened().to_vec(),
            });
            scene.geometries.len() - 1
        }))
    }
}
