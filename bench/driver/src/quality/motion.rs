//! Speed, energy and angular momentum.

use bench_scenes::{Body, State, World};
use glam::DVec3;

use super::depth::parry_shape;

/// The dynamic bodies, with their states.
pub fn moving<'a>(
    world: &'a World,
    states: &'a [State],
) -> impl Iterator<Item = (&'a Body, &'a State)> {
    world.bodies.iter().zip(states).filter(|(body, _)| body.dynamic)
}

pub fn root_mean_square_speed(world: &World, states: &[State]) -> f64 {
    let sum: f64 = moving(world, states).map(|(_, state)| state.velocity.length_squared()).sum();
    (sum / moving(world, states).count() as f64).sqrt()
}

/// For a chain that starts straight and at rest, with one joint on the world.
pub fn energy_error(world: &World, states: &[State]) -> f64 {
    let root = world.joints.iter().find(|joint| joint.parent.is_none());
    let pivot = root.expect("a chain hangs from the world").frames[0].position;
    let (mut change, mut available) = (0.0, 0.0);
    for (body, state) in moving(world, states) {
        let (mass, spin_momentum) = mass_and_spin_momentum(body, state);
        let start = body.frame.position;
        let hanging = pivot + world.gravity.normalize() * start.distance(pivot);
        let kinetic =
            (mass * state.velocity.length_squared() + spin_momentum.dot(state.spin)) / 2.0;
        change += kinetic - mass * world.gravity.dot(state.frame.position - start);
        available += mass * world.gravity.dot(hanging - start);
    }
    change.abs() / available
}

pub fn momentum_error(world: &World, states: &[State]) -> f64 {
    let start: Vec<_> = world.bodies.iter().map(Body::start).collect();
    let initial = angular_momentum(world, &start);
    angular_momentum(world, states).distance(initial) / initial.length()
}

/// About the origin.
fn angular_momentum(world: &World, states: &[State]) -> DVec3 {
    let of_body = |(body, state): (&Body, &State)| {
        let (mass, spin_momentum) = mass_and_spin_momentum(body, state);
        spin_momentum + mass * state.frame.position.cross(state.velocity)
    };
    moving(world, states).map(of_body).sum()
}

/// The body's mass, and its angular momentum about its centre in world axes.
fn mass_and_spin_momentum(body: &Body, state: &State) -> (f64, DVec3) {
    let properties = parry_shape(&body.shape).mass_properties(body.density);
    let (inertia, rotation) = (properties.reconstruct_inertia_matrix(), state.frame.rotation);
    (properties.mass(), rotation * (inertia * (rotation.inverse() * state.spin)))
}
