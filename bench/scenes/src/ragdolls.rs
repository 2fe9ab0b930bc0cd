//! Two hundred dolls of eleven capsules, over a rolling mesh.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, dvec3};

use crate::layouts::{centred, square};
use crate::{Body, Crowd, Frame, JointKind, Mesh, Shape, World};

pub(crate) fn ragdolls(crowd: Crowd) -> World {
    let mut world = World { reach: DVec2::splat(16.0), ..World::default() };
    let side = crowd.side(5, 2);
    world.add(Body::fixed(Shape::Mesh(Arc::new(terrain())), Frame::default()));
    let places = (0..8).flat_map(|layer| square(side).map(move |(i, j)| (f64::from(layer), i, j)));
    for (number, (layer, i, j)) in places.enumerate() {
        let position = dvec3(centred(i, side, 2.25), 1.5 + 2.25 * layer, centred(j, side, 2.25));
        let rotation = DQuat::from_rotation_x((20.0 + 37.0 * number as f64).to_radians());
        Doll { world: &mut world, frame: Frame { position, rotation } }.assemble();
    }
    world
}

fn terrain() -> Mesh {
    let vertices = square(65).map(|(i, j)| {
        let (x, z) = (centred(i, 65, 0.5), centred(j, 65, 0.5));
        dvec3(x, 0.3 * (0.8 * x).sin() * (0.8 * z).cos(), z)
    });
    let triangles = square(64).flat_map(|(i, j)| {
        let corner = (65 * i + j) as u32;
        [[corner, corner + 1, corner + 66], [corner, corner + 66, corner + 65]]
    });
    Mesh { vertices: vertices.collect(), triangles: triangles.collect() }
}

/// One doll, laid out in the XY plane of `frame`.
struct Doll<'a> {
    world: &'a mut World,
    frame: Frame,
}

impl Doll<'_> {
    fn assemble(mut self) {
        let cone = |swing: f64, twist: f64| JointKind::Cone {
            swing: swing.to_radians(),
            twist: twist.to_radians(),
        };
        let hinge = JointKind::Hinge(Some([-5.0, 140.0].map(f64::to_radians)));

        let pelvis = self.capsule([-0.08, 0.0], [0.08, 0.0], 0.11);
        let chest = self.capsule([0.0, 0.22], [0.0, 0.42], 0.12);
        let head = self.capsule([0.0, 0.68], [0.0, 0.74], 0.1);
        self.join([pelvis, chest], [0.0, 0.11], DVec3::Y, cone(30.0, 20.0));
        self.join([chest, head], [0.0, 0.56], DVec3::Y, cone(40.0, 45.0));
        for side in [-1.0, 1.0] {
            let arm = self.capsule([0.2 * side, 0.45], [0.4 * side, 0.45], 0.05);
            let forearm = self.capsule([0.5 * side, 0.45], [0.72 * side, 0.45], 0.045);
            let thigh = self.capsule([0.1 * side, -0.18], [0.1 * side, -0.44], 0.07);
            let shin = self.capsule([0.1 * side, -0.58], [0.1 * side, -0.88], 0.06);
            self.join([chest, arm], [0.15 * side, 0.45], side * DVec3::X, cone(80.0, 45.0));
            self.join([arm, forearm], [0.45 * side, 0.45], side * DVec3::Z, hinge);
            self.join([pelvis, thigh], [0.1 * side, -0.11], DVec3::NEG_Y, cone(60.0, 20.0));
            self.join([thigh, shin], [0.1 * side, -0.51], DVec3::X, hinge);
        }
    }

    fn capsule(&mut self, from: [f64; 2], to: [f64; 2], radius: f64) -> usize {
        let [from, to] = [from, to].map(|end| DVec2::from(end).extend(0.0));
        let rotation = DQuat::from_rotation_arc(DVec3::Y, (to - from).normalize());
        let frame = self.frame.place(Frame { position: from.midpoint(to), rotation });
        let shape = Shape::Capsule { half_length: from.distance(to) / 2.0, radius };
        self.world.add(Body::dynamic(shape, frame))
    }

    fn join(&mut self, bodies: [usize; 2], anchor: [f64; 2], axis: DVec3, kind: JointKind) {
        let frame = self.frame.place(Frame::along(DVec2::from(anchor).extend(0.0), axis));
        self.world.join(kind, Some(bodies[0]), bodies[1], frame);
    }
}
