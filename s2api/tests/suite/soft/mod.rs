//! Cloths and solids.

mod cloth;
mod contacts;
mod crumpling;
mod living;
mod solids;

use crate::physics::fixture::*;

fn vertices(universe: &Universe, object: ObjectHandle) -> Result<Vec<DVec3>> {
    Ok(universe.get(object)?.vertices().collect())
}

fn top_speed(universe: &Universe, object: ObjectHandle) -> Result<f64> {
    Ok(worst(universe.get(object)?.vertex_velocities().map(DVec3::length)))
}

fn lowest(universe: &Universe, object: ObjectHandle) -> Result<f64> {
    Ok(universe.get(object)?.vertices().map(|it| it.y).fold(f64::INFINITY, f64::min))
}

/// A square metre of 0.25 kg.
fn sheet(cells: u32) -> Cloth {
    Cloth::grid([1.0, 1.0], [cells; 2])
}

/// A cube of side 0.5 and 12.5 kg, which its own weight squeezes by a few millimetres.
fn jelly() -> Object {
    Object::dynamic(Solid::cuboid([0.5; 3], [2; 3]).young_modulus(5e4).damping(5.0)).density(100.0)
}

/// The greatest strain of a thread of a [`sheet`].
fn stretch(vertices: &[DVec3]) -> f64 {
    let side = vertices.len().isqrt();
    let threads = (0..side).flat_map(|line| (1..side).map(move |at| (line, at)));
    let ends = threads.flat_map(|(line, at)| {
        [[line * side + at, line * side + at - 1], [at * side + line, (at - 1) * side + line]]
    });
    ends.map(|[a, b]| vertices[a].distance(vertices[b]) * (side - 1) as f64 - 1.0)
        .fold(0.0, f64::max)
}
