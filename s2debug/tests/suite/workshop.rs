//! A short run in which one of everything happens.

use s2api::prelude::*;
use s2debug::{DebugStream, Value};

pub const STEPS: u64 = 12;

pub fn build() -> s2api::Result<Universe> {
    let mut universe = Universe::new();
    universe.add_system(System::new().name("fine").time_step(1.0 / 120.0))?;
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground"))?;
    let stone =
        Shape::hull([[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]]);
    universe.add(Object::dynamic(stone).name("stone").at([0.0, 50.0, 0.0]))?;
    universe.add(Object::dynamic(Shape::cube(1.0)).name("crate").mass(10.0).at([5.0, 0.5, 0.0]))?;
    let elbow = Joint::hinge("upper", DVec3::X, DVec3::Z).name("elbow").limits(-1.0, 0.5);
    let lower = Shape::capsule(DVec3::X, 0.1, 0.5).at([0.5, 0.0, 0.0]);
    let arm = Object::new("upper", Shape::sphere(0.2)).part("lower", lower, elbow);
    universe.add(arm.name("arm").at([-5.0, 3.0, 0.0]).angular_velocity([0.0, 0.0, 2.0]))?;
    let lamp = Object::dynamic(Shape::cylinder(DVec3::Y, 0.2, 0.4)).name("lamp").mass(5.0);
    let lamp = universe.add(lamp.at([0.0, 3.0, 5.0]))?;
    universe.add(Constraint::ball(World, lamp).name("hook").breaks_at(100.0))?;
    universe.add(Connector::curve(World, &Curve::spline([DVec3::ZERO, DVec3::X, DVec3::ONE])?))?;
    Ok(universe)
}

/// Makes what is due happen, and then takes a step.
pub fn step(universe: &mut Universe) -> s2api::Result<()> {
    let [arm, lamp] = [universe.object("arm")?, universe.object("lamp")?];
    match universe.steps() {
        1 => universe.switch(arm, Model::Reduced)?,
        3 => universe.transfer(arm, universe.system("fine")?)?,
        5 => universe.get_mut(lamp)?.apply_force([0.0, -100.0, 0.0])?,
        7 => drop(universe.split(universe.joint(arm, "elbow")?)?),
        9 => universe.remove(universe.object("stone")?)?,
        10 => drop(
            universe.add(Object::dynamic(Shape::sphere(0.3)).name("ball").at([0.0, 9.0, 0.0]))?,
        ),
        _ => {}
    }
    universe.step()
}

pub fn report(universe: &Universe, stream: &DebugStream) {
    let gauge = Value::record("Gauge").field("steps", &universe.steps()).field("mood", "calm");
    stream.write("workshop/gauge", &gauge.field("axes", &[DMat3::IDENTITY]));
    stream.write("workshop/origin", &Pose::IDENTITY);
}

/// Calls `watch` at the start, and after each step.
pub fn run(mut watch: impl FnMut(&Universe)) {
    let mut universe = build().unwrap();
    watch(&universe);
    for _ in 0..STEPS {
        step(&mut universe).unwrap();
        watch(&universe);
    }
}

pub fn recording() -> Vec<u8> {
    let mut recorder = s2debug::Recorder::new(Vec::new(), "Workshop").unwrap();
    run(|universe| {
        report(universe, recorder.stream());
        recorder.record(universe).unwrap();
    });
    recorder.finish().unwrap()
}
