//! One of every kind of shape, ground and joint, and a busy scene made of them.

use s2api::Result;
use s2api::glam::{DQuat, DVec3, dvec3};
use s2api::prelude::*;

/// How far below its origin each of the [`movable_shapes`] reaches.
pub const REACH: f64 = 0.25;

/// The corners of a box with these half extents, whose top is narrowed by `taper`.
fn frustum(half: DVec3, taper: f64) -> impl Iterator<Item = DVec3> {
    (0..8).map(move |corner| {
        let side = |bit: u32| if corner & bit == 0 { -1.0 } else { 1.0 };
        let width = if side(2) > 0.0 { taper } else { 1.0 };
        half * dvec3(side(1) * width, side(2), side(4) * width)
    })
}

fn block(centre: [f64; 3], size: [f64; 3]) -> ([f64; 3], Geometry) {
    (centre, Geometry::cuboid(size).expect("the sides are positive"))
}

/// Every kind of shape that a dynamic body can have, each in a pose in which it can rest.
pub fn movable_shapes() -> [(&'static str, Shape); 8] {
    let sides =
        [[0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let stump = || frustum(DVec3::splat(REACH), 0.6);
    let foot = block([0.0, -0.15, 0.0], [0.6, 0.2, 0.6]);
    [
        ("sphere", Shape::sphere(REACH)),
        ("box", Shape::cuboid([0.7, 2.0 * REACH, 0.4])),
        ("capsule", Shape::capsule(DVec3::X, REACH, 0.6)),
        ("standing cylinder", Shape::cylinder(DVec3::Y, 0.3, 2.0 * REACH)),
        ("lying cylinder", Shape::cylinder(DVec3::Z, REACH, 0.6)),
        ("hull", Shape::hull(stump())),
        ("closed mesh", Shape::mesh(stump(), triangles)),
        ("compound", Shape::compound([foot, block([0.0, 0.1, 0.0], [0.2, 0.3, 0.2])])),
    ]
}

/// A level square of 20 m at y = 0, made of 0.5 m squares of two triangles each.
pub fn mesh_floor() -> Shape {
    let along = |index: u32| 0.5 * f64::from(index) - 10.0;
    let vertices = (0..41 * 41).map(|index| dvec3(along(index / 41), 0.0, along(index % 41)));
    let corners = (0..40 * 40).map(|square| square / 40 * 41 + square % 40);
    Shape::mesh(vertices, corners.flat_map(|at| [[at, at + 1, at + 42], [at, at + 42, at + 41]]))
}

/// The same square as a height field.
pub fn field_floor() -> Shape {
    Shape::height_field(vec![0.0; 41 * 41], 41, 41, [20.0, 20.0])
}

/// Every kind of shape that can be level at y = 0, for 7 m or more around the origin.
pub fn floors() -> [(&'static str, Shape); 7] {
    let sunk = |shape: Shape| shape.at([0.0, -0.5, 0.0]);
    let halves = [-5.0, 5.0].map(|x| block([x, 0.0, 0.0], [10.0, 1.0, 20.0]));
    [
        ("half-space", Shape::half_space(DVec3::Y)),
        ("box", sunk(Shape::cuboid([20.0, 1.0, 20.0]))),
        ("cylinder", sunk(Shape::cylinder(DVec3::Y, 10.0, 1.0))),
        ("hull", sunk(Shape::hull(frustum(dvec3(10.0, 0.5, 10.0), 0.9)))),
        ("compound", sunk(Shape::compound(halves))),
        ("mesh", mesh_floor()),
        ("height field", field_floor()),
    ]
}

/// One large island and over a hundred small ones, with every kind of shape and joint. What falls
/// comes to rest within three seconds, while motors, pendulums and a turntable keep moving.
pub fn busy_scene(system: System) -> Result<Universe> {
    let mut universe = Universe::with_system(system)?;
    add_mound(&mut universe)?;
    // Tall enough for the direct solver.
    for level in 0..10 {
        let place = dvec3(-25.0, 0.25 + 0.5 * f64::from(level), 0.0);
        universe.add(Object::dynamic(Shape::cube(0.5)).at(place))?;
    }
    for (index, (_, floor)) in (1..).zip(floors()) {
        // The half-space is first and lowest, so that it lies under the others.
        let centre = dvec3(25.0, 2.0, 0.0) * f64::from(index) - dvec3(0.0, 2.0, 0.0);
        universe.add(Object::fixed(floor).at(centre))?;
        drop_shapes(&mut universe, centre)?;
    }
    for index in 0..12 {
        add_mechanism(&mut universe, dvec3(4.0 * f64::from(index), 30.0, 20.0), index)?;
    }
    let turntable = Object::kinematic(Shape::cylinder(DVec3::Y, 2.0, 0.2)).at([0.0, 1.0, -20.0]);
    universe.add(turntable.angular_velocity(DVec3::Y))?;
    universe.add(Object::dynamic(Shape::cube(0.5)).at([1.0, 1.35, -20.0]))?;
    let particle = Object::dynamic(Shape::sphere(0.2)).model(Model::Particle);
    universe.add(particle.at([-1.0, 1.4, -20.0]))?;
    universe.add(Object::fixed(Shape::cube(4.0).role(Role::Sensor)).at([25.0, 0.0, 0.0]))?;
    Ok(universe)
}

/// Six layers of cubes, each cube on four of the layer below.
fn add_mound(universe: &mut Universe) -> Result<()> {
    for layer in 0..6 {
        let side = 12 - layer;
        let along = |index: u32| 0.56 * (f64::from(index) - f64::from(side) / 2.0);
        for index in 0..side * side {
            let centre = [along(index / side), 0.25 + 0.5 * f64::from(layer), along(index % side)];
            universe.add(Object::dynamic(Shape::cube(0.5)).at(centre).can_sleep(false))?;
        }
    }
    Ok(())
}

fn drop_shapes(universe: &mut Universe, centre: DVec3) -> Result<()> {
    let material = Material::new().restitution(0.4).rolling_resistance(0.05);
    let tilt = DQuat::from_scaled_axis(dvec3(0.1, 0.7, 0.05));
    for (column, (_, shape)) in (-4..).zip(movable_shapes()) {
        let shape = shape.material(material.spinning_resistance(0.05)).contact_events(true);
        for (z, height) in [(-1.5, 0.35), (1.5, 0.6)] {
            let position = centre + dvec3(1.5 * f64::from(column), height, z);
            universe.add(Object::dynamic(&shape).pose((position, tilt)))?;
        }
    }
    Ok(())
}

/// A chain that hangs from the world by one joint of each kind, and a wheel that a motor turns.
fn add_mechanism(universe: &mut Universe, top: DVec3, variant: u32) -> Result<()> {
    let link = |level: f64| Object::dynamic(Shape::sphere(0.1)).at(top - DVec3::Y * level);
    let kick = dvec3(0.3, 0.0, 0.05 * f64::from(variant));
    let links = universe.add_all([1.0, 2.0, 3.0, 4.0, 5.0].map(|at| link(at).velocity(kick)))?;
    let wheel = universe.add(link(-1.0))?;
    universe.add_all([
        Constraint::ball(World, links[0])
            .at(top)
            .axis(DVec3::Y)
            .swing_limit(0.05)
            .limits(-0.1, 0.1),
        Constraint::hinge(links[0], links[1]).axis(DVec3::Z).limits(-0.02, 0.02).friction(0.01),
        Constraint::slider(links[1], links[2]).axis(DVec3::Y).spring(2e3).damper(20.0),
        Constraint::fixed(links[2], links[3]),
        Constraint::distance(links[3], links[4]),
        Constraint::hinge(World, wheel).axis(DVec3::X).motor(Motor::velocity(5.0, 0.1)),
    ])?;
    Ok(())
}
