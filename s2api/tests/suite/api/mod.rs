//! The Object layer: what is added, read, changed and refused.

mod batches;
mod bounds;
mod constraints;
mod couplings;
mod custom_constraints;
mod detail;
mod driving;
mod editing;
mod events;
mod extensions;
mod handles;
mod hooks;
mod joint_kinds;
mod multiverse;
mod objects;
mod planar;
mod queries;
mod refusals;
mod regrouping;
mod switching;

use proptest::test_runner::{Config, RngSeed};
use s2api::prelude::*;

type Outcome = s2api::Result<()>;

const GRAVITY: f64 = 9.81;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}

/// No gravity, and `f64`, so that bookkeeping can be held to rounding.
fn empty_space() -> Universe {
    let mut universe = Universe::with_system(System::new().precision(Precision::F64)).unwrap();
    universe.set_gravity(DVec3::ZERO).unwrap();
    universe
}

fn with_ground() -> (Universe, ObjectHandle) {
    let mut universe = Universe::new();
    let ground = universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground")).unwrap();
    (universe, ground)
}

/// A 2 kg cube of side 1.
fn cube_at(position: [f64; 3]) -> Object {
    Object::dynamic(Shape::cube(1.0)).mass(2.0).at(position)
}

/// Three 1 kg links along X, the last with a frame fixed to its end.
fn arm() -> Object {
    let link = Part::new(Shape::cuboid([0.8, 0.1, 0.1])).mass(1.0);
    let hinge = |parent| Joint::hinge(parent, [0.5, 0.0, 0.0], DVec3::Z).on_child([-0.5, 0.0, 0.0]);
    Object::new("base", &link)
        .name("arm")
        .part("upper", &link, hinge("base").name("shoulder"))
        .part("lower", &link, hinge("upper").name("elbow"))
        .part("tool", Part::empty(), Joint::fixed("lower", [0.5, 0.0, 0.0]))
        .connector("tip", Connector::point("tool", DVec3::ZERO))
        .control("bend", Control::effort(["elbow.angle"]))
}

fn first_shape(universe: &Universe, object: ObjectHandle) -> ShapeHandle {
    universe.get(object).unwrap().root().shapes().next().unwrap().handle()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
fn assert_close(found: DVec3, expected: impl s2api::IntoVec3, tolerance: f64) {
    let expected = expected.into_vec3();
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected} ± {tolerance}");
}
