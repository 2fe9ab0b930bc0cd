//! A tower of 20 boxes and a wall of 200, then a heavy ball.

use crate::Watch;
use s2api::prelude::*;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = build()?;
    watch(&universe);
    for step in 0..420 {
        if step == 60 {
            universe.add(ball())?;
        }
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

fn build() -> s2api::Result<Universe> {
    // The wall is too large to be solved directly, and iteration lets it settle by the square of
    // the substep: by just over 1 cm at the default of 1/240 s.
    let mut universe = Universe::with_system(System::new().substeps(6))?;
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground"))?;

    let cube = Object::dynamic(Shape::cube(0.4)).name("tower").mass(12.0);
    for level in 0..20 {
        universe.add(cube.clone().at([0.0, 0.2 + 0.4 * f64::from(level), -2.0]))?;
    }

    let brick = Object::dynamic(Shape::cuboid([0.5, 0.3, 0.3])).name("wall").mass(9.0);
    for (course, place) in (0..10).flat_map(|course| (0..20).map(move |place| (course, place))) {
        let x = 0.51 * (f64::from(place) - 9.5) + 0.15 * f64::from(course % 2);
        universe.add(brick.clone().at([x, 0.15 + 0.3 * f64::from(course), 0.0]))?;
    }
    Ok(universe)
}

/// A ball of granite, thrown through the wall at the foot of the tower.
fn ball() -> Object {
    let granite = Material::new().rolling_resistance(0.1);
    let shape = Shape::sphere(0.55).density(2700.0).material(granite).color([70, 78, 94]);
    Object::dynamic(shape).name("ball").at([0.1, 1.2, 5.0]).velocity([0.0, 3.0, -9.0])
}

#[test]
fn boxes_stand_for_a_minute_fall_asleep_and_wake_when_hit() -> s2api::Result<()> {
    let mut universe = build()?;
    let boxes = universe.objects().filter(|object| object.motion() == Motion::Dynamic);
    let starts: Vec<_> = boxes.map(|object| (object.handle(), object.position())).collect();
    assert_eq!(starts.len(), 220);

    for _ in 0..60 {
        universe.step_n(60)?;
        for &(handle, start) in &starts {
            let drift = universe.get(handle)?.position().distance(start);
            assert!(drift < 0.01, "the box from {start} is {drift} m away");
        }
    }
    for &(handle, start) in &starts {
        assert!(universe.get(handle)?.is_asleep(), "the box at {start} is awake");
    }

    universe.add(ball())?;
    universe.step_n(90)?;
    for name in ["tower", "wall"] {
        let boxes = starts.iter().map(|&(handle, start)| (universe.get(handle).unwrap(), start));
        let flying = boxes.filter(|(object, start)| {
            object.name() == name && !object.is_asleep() && object.position().distance(*start) > 0.1
        });
        assert!(flying.count() >= 10, "the {name} has not given way");
    }
    Ok(())
}
