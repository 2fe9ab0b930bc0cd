//! A counterweight opens a door by a rope over two pulleys, once a latch lets go.

use crate::Watch;
use s2api::prelude::*;

/// When the latch starts to draw back, in seconds.
const UNLATCHING: f64 = 1.0;
/// The pulley that the rope from the handle runs over.
const PULLEY: [f64; 3] = [0.0, 2.5, -1.5];

pub(crate) fn play(watch: Watch) -> s2api::Result<()> {
    let Door { mut universe, .. } = build()?;
    watch(&universe);
    while universe.time() < 6.0 {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

#[cfg_attr(not(test), expect(dead_code, reason = "the tests read them"))]
struct Door {
    universe: Universe,
    hinge: ConstraintHandle,
    rope: ConstraintHandle,
    weight: ObjectHandle,
}

/// A door of 20 kg, and 5 kg that hang at a place under a second pulley, which may be the first.
fn rig(place: DVec3) -> s2api::Result<Door> {
    let mut universe = Universe::new();
    let door = Object::dynamic(Shape::cuboid([1.0, 2.0, 0.05])).name("door").mass(20.0);
    let door = universe.add(door.at([0.5, 1.0, 0.0]))?;
    let hinge = universe.add(Constraint::hinge(World, door).at(DVec3::ZERO).axis(DVec3::Y))?;
    let weight = Object::dynamic(Shape::cylinder(DVec3::Y, 0.05, 0.08)).name("weight").mass(5.0);
    let weight = universe.add(weight.at(place))?;
    let pulleys = [PULLEY.into(), place.with_y(PULLEY[1])].map(|at| Connector::point(World, at));
    let handle = Connector::point(door, [0.5, 0.0, 0.0]);
    let rope = universe.add(Constraint::pulley(handle, &pulleys[0], &pulleys[1], weight, 1.0))?;
    Ok(Door { universe, hinge, rope, weight })
}

fn build() -> s2api::Result<Door> {
    let mut door = rig(DVec3::new(-1.2, 0.55, -1.5))?;
    let universe = &mut door.universe;
    // Without this friction the door would swing on until the rope was taut again.
    universe.get_mut(door.hinge)?.set_coordinate("angle", Coordinate::new().friction(12.0))?;
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("floor").at([0.0, -0.02, 0.0]))?;
    let jamb = Object::fixed(Shape::cuboid([0.5, 2.2, 0.1])).name("wall");
    universe.add_all([-0.3, 1.28].map(|x| jamb.clone().at([x, 1.08, 0.0])))?;

    let bolt = Object::kinematic(Shape::cuboid([0.16, 0.04, 0.02])).name("latch").friction(0.1);
    let latch = universe.add(bolt.at([1.02, 1.1, -0.035]))?;
    let draw = Keyframes::cubic([(UNLATCHING, 1.02), (UNLATCHING + 0.4, 1.12)]);
    universe.get_mut(latch)?.play(&Clip::new().dof("root.x", draw))?;
    Ok(door)
}

#[test]
fn the_latch_holds_the_door_and_the_rope_goes_slack_when_the_weight_lands() -> s2api::Result<()> {
    let Door { mut universe, hinge, rope, weight } = build()?;
    universe.step_n(60)?;
    let taut = universe.get(rope)?.position();
    assert!(universe.get(hinge)?.position().abs() < 0.005);
    assert!((universe.get(rope)?.force().y / (5.0 * 9.81) - 1.0).abs() < 0.02);

    while universe.get(weight)?.contact_force() == DVec3::ZERO {
        assert!(universe.get(rope)?.force().y > 20.0 && universe.time() < 4.0);
        universe.step()?;
    }
    for _ in 0..180 {
        universe.step()?;
        assert!(universe.get(rope)?.force().length() < 1e-6);
    }
    let (slack, angle) = (taut - universe.get(rope)?.position(), universe.get(hinge)?.position());
    println!("The door stands open at {angle} rad, with {slack} m of slack");
    assert!(slack > 0.05 && angle > 1.4);
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn with_one_pulley_it_follows_the_reference() -> s2api::Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/reference/mechanisms.json");
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let case = &file["counterweight_door"];
    let series = |name: &str| serde_json::from_value::<Vec<f64>>(case[name].clone()).unwrap();
    let (angles, heights) = (series("angle"), series("counterweight_y"));
    let Door { mut universe, hinge, weight, .. } = rig(DVec3::from(PULLEY).with_y(heights[0]))?;
    let mut misses = [0.0f64; 2];
    for (angle, height) in angles.iter().zip(heights) {
        misses[0] = misses[0].max((universe.get(hinge)?.position() - angle).abs());
        misses[1] = misses[1].max((universe.get(weight)?.position().y - height).abs());
        universe.step_n(6)?;
    }
    println!("It misses by {} rad and {} m", misses[0], misses[1]);
    // 1% of the door's swing, and of the weight's.
    assert!(misses[0] < 0.031 && misses[1] < 0.0076);
    Ok(())
}
