//! Where each scene's bodies and joints go. Where a figure follows one body, it is added last.

use glam::{DQuat, DVec3, dvec2, dvec3};

use crate::{Body, Crowd, Frame, JointKind, Shape, World};

/// The place of item `index` in a row of `count` that is centred on zero.
pub(crate) fn centred(index: usize, count: usize, spacing: f64) -> f64 {
    (index as f64 - (count - 1) as f64 / 2.0) * spacing
}

/// Every pair of indices under these counts, the second running fastest.
fn rectangle(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |i| (0..columns).map(move |j| (i, j)))
}

pub(crate) fn square(count: usize) -> impl Iterator<Item = (usize, usize)> {
    rectangle(count, count)
}

/// A cube of side 1 in layer `layer` of a stack.
fn cube(x: f64, layer: usize, z: f64) -> Body {
    Body::dynamic(Shape::Cuboid(DVec3::splat(0.5)), Frame::at([x, 0.5 + layer as f64, z]))
}

fn on_ground() -> World {
    let mut world = World::default();
    world.add(Body::fixed(Shape::Cuboid(dvec3(120.0, 1.0, 120.0)), Frame::at(DVec3::NEG_Y)));
    world
}

/// Adds boxes that collide with nothing, end to end along X of `root`, and joined about each of its
/// `axes` in turn.
fn add_links(
    world: &mut World,
    count: usize,
    half: DVec3,
    root: Frame,
    kind: JointKind,
    axes: &[DVec3],
) {
    let mut parent = None;
    for index in 0..count {
        let start = DVec3::X * half.x * (2 * index) as f64;
        let frame = root.place(Frame::at(start + DVec3::X * half.x));
        let link = world.add(Body { collides: false, ..Body::dynamic(Shape::Cuboid(half), frame) });
        world.join(kind, parent, link, root.place(Frame::along(start, axes[index % axes.len()])));
        parent = Some(link);
    }
}

pub(crate) fn pyramid(crowd: Crowd) -> World {
    let layers = crowd.side(22, 3);
    let mut world = on_ground();
    for layer in 0..layers {
        let side = layers - layer;
        for (i, j) in square(side) {
            world.add(cube(centred(i, side, 1.125), layer, centred(j, side, 1.125)));
        }
    }
    world
}

pub(crate) fn pile(crowd: Crowd) -> World {
    pit(crowd.side(16, 2), crowd.side(16, 2))
}

/// Eighteen layers of bodies, between four walls.
pub(crate) fn pit(rows: usize, columns: usize) -> World {
    let reach = 0.625 * dvec2(rows as f64, columns as f64) + 0.5;
    let mut world = World { reach, ..on_ground() };
    for side in [-1.0, 1.0] {
        let wall = |half, centre: [f64; 3]| Body::fixed(Shape::Cuboid(half), Frame::at(centre));
        world.add(wall(dvec3(0.5, 15.0, reach.y + 1.0), [side * (reach.x + 0.5), 15.0, 0.0]));
        world.add(wall(dvec3(reach.x + 1.0, 15.0, 0.5), [0.0, 15.0, side * (reach.y + 0.5)]));
    }
    let shapes = [
        Shape::Sphere(0.5),
        Shape::Cuboid(DVec3::splat(0.4)),
        Shape::Capsule { half_length: 0.3, radius: 0.25 },
    ];
    let axis = dvec3(1.0, 2.0, 3.0).normalize();
    let places =
        (0..18).flat_map(|layer| rectangle(rows, columns).map(move |(i, j)| (layer, i, j)));
    for (number, (layer, i, j)) in places.enumerate() {
        let position = dvec3(
            centred(i, rows, 1.25) + 0.25 * (layer % 2) as f64,
            1.0 + 1.25 * layer as f64,
            centred(j, columns, 1.25) + 0.25 * (layer / 2 % 2) as f64,
        );
        let rotation = DQuat::from_axis_angle(axis, (37.0 * number as f64).to_radians());
        world.add(Body::dynamic(shapes[(layer + i + j) % 3].clone(), Frame { position, rotation }));
    }
    world
}

pub(crate) fn joint_grid(crowd: Crowd) -> World {
    let side = crowd.side(80, 2);
    let mut world = World::default();
    for (i, j) in square(side) {
        let centre = dvec3(0.5 * i as f64, 0.0, 0.5 * j as f64);
        let sphere = Body::dynamic(Shape::Sphere(0.2), Frame::at(centre));
        let body = world.add(Body { dynamic: i > 0, collides: false, ..sphere });
        if i > 0 {
            let midway = |axis: DVec3| Frame::at(centre - 0.25 * axis);
            world.join(JointKind::Ball, Some(body - side), body, midway(DVec3::X));
            if j > 0 {
                world.join(JointKind::Ball, Some(body - 1), body, midway(DVec3::Z));
            }
        }
    }
    world
}

pub(crate) fn chain<const LINKS: usize>(crowd: Crowd) -> World {
    let mut world = World { time_step: 0.001, is_reduced: true, ..World::default() };
    let rotation =
        DQuat::from_rotation_z(-60f64.to_radians()) * DQuat::from_rotation_x(30f64.to_radians());
    let root = Frame { position: DVec3::ZERO, rotation };
    add_links(
        &mut world,
        crowd.side(LINKS, 1),
        dvec3(0.05, 0.01, 0.01),
        root,
        JointKind::Hinge(None),
        &[DVec3::Z, DVec3::Y],
    );
    world
}

/// World `index` of `count`: they differ in the angle at which the chain starts.
pub(crate) fn small_world(index: usize, count: usize) -> World {
    let mut world = on_ground();
    let angle = -80.0 + 40.0 * index as f64 / count as f64;
    let rotation = DQuat::from_rotation_z(angle.to_radians());
    let root = Frame { position: dvec3(3.0, 3.0, 0.0), rotation };
    add_links(&mut world, 3, dvec3(0.25, 0.025, 0.025), root, JointKind::Hinge(None), &[DVec3::Z]);
    for level in (0..5).map(f64::from) {
        let frame = Frame::at([0.02 * level, 0.3 + 0.55 * level, 0.0]);
        world.add(Body::dynamic(Shape::Cuboid(DVec3::splat(0.25)), frame));
    }
    world
}

pub(crate) fn sleeping_base(crowd: Crowd) -> World {
    let mut world = on_ground();
    for layer in 0..crowd.side(5, 1) {
        world.bodies.extend((0..20).map(|i| cube(centred(i, 20, 2.0), layer, 110.0)));
    }
    world
}

pub(crate) fn sleeping(crowd: Crowd) -> World {
    let mut world = sleeping_base(crowd);
    for layer in 0..crowd.side(5, 1) {
        for (i, j) in square(100) {
            let cube = cube(centred(i, 100, 2.0), layer, centred(j, 100, 2.0));
            world.add(Body { can_sleep: true, ..cube });
        }
    }
    world
}

/// Stacks of ten cubes, so that each body has contacts to lose, and the ground has many.
pub(crate) fn stacks(rows: usize, columns: usize) -> World {
    let mut world = on_ground();
    for layer in 0..10 {
        let place = |(i, j)| cube(centred(i, rows, 2.0), layer, centred(j, columns, 2.0));
        world.bodies.extend(rectangle(rows, columns).map(place));
    }
    world
}

pub(crate) fn heavy_box() -> World {
    let mut world = on_ground();
    world.add(cube(0.0, 0, 0.0));
    let top = world.add(cube(0.0, 1, 0.0));
    world.bodies[top].density *= 1000.0;
    world
}

pub(crate) fn heavy_chain() -> World {
    let mut world = World::default();
    add_links(
        &mut world,
        20,
        dvec3(0.125, 0.025, 0.025),
        Frame::default(),
        JointKind::Ball,
        &[DVec3::Z],
    );
    world.bodies[19].density *= 1000.0;
    world
}

pub(crate) fn column() -> World {
    let mut world = on_ground();
    world.bodies.extend((0..25).map(|layer| cube(0.02 * (layer % 2) as f64, layer, 0.0)));
    world
}

pub(crate) fn double_pendulum() -> World {
    let mut world = World::default();
    add_links(
        &mut world,
        2,
        dvec3(0.5, 0.05, 0.05),
        Frame::default(),
        JointKind::Hinge(None),
        &[DVec3::Z],
    );
    world
}

pub(crate) fn spinner() -> World {
    let brick = Body::dynamic(Shape::Cuboid(dvec3(0.5, 0.25, 0.1)), Frame::default());
    let bodies = vec![Body { spin: dvec3(0.1, 10.0, 0.1), ..brick }];
    World { gravity: DVec3::ZERO, bodies, ..World::default() }
}
