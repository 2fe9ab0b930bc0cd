//! Bodies stay on the ground, and slide over it without bumps.

use super::fixture::*;
use super::menagerie::{REACH, field_floor, floors, mesh_floor, movable_shapes};

/// Drops a body from 5 cm, and expects it to end at rest with the ground carrying its weight.
fn expect_rest(expect: &mut Expect, ground: &Shape, body: Object, place: DVec3) -> Result<()> {
    let mut universe = awake()?;
    universe.add(Object::fixed(ground))?;
    let body = universe.add(body.mass(2.0).at(place + DVec3::Y * (REACH + 0.05)))?;
    universe.run(2.0)?;
    let body = universe.get(body)?;
    expect.vector("the position", body.position(), place + DVec3::Y * REACH, GIVE);
    expect.at_most("the speed", body.velocity().length(), REST);
    expect.at_most("the rim's speed", body.angular_velocity().length() * REACH, REST);
    expect.vector_percent(
        "the support",
        body.root().contact_force(),
        DVec3::Y * 2.0 * GRAVITY,
        1.0,
    );
    Ok(())
}

#[test]
fn every_shape_rests_on_every_level_ground() -> Result<()> {
    let mut expect = Expect::default();
    for (floor_name, floor) in floors() {
        for (name, shape) in movable_shapes() {
            // Over a vertex or seam of the grounds that have them, and then off it.
            for place in [DVec3::ZERO, dvec3(1.13, 0.0, -2.31)] {
                expect.case(format!("{name} on {floor_name} at {place}"));
                expect_rest(&mut expect, &floor, Object::dynamic(&shape), place)?;
            }
        }
    }
    Ok(())
}

/// The bodies can't turn, since on a round top their balance would be unstable.
#[test]
fn every_shape_rests_on_top_of_round_ground() -> Result<()> {
    let mut expect = Expect::default();
    let domes = [("sphere", Shape::sphere(3.0)), ("capsule", Shape::capsule(DVec3::X, 3.0, 4.0))];
    for (dome_name, dome) in domes {
        let dome = dome.at([0.0, -3.0, 0.0]);
        for (name, shape) in movable_shapes() {
            expect.case(format!("{name} on {dome_name}"));
            let body = Object::dynamic(shape).lock_rotation([true; 3]);
            expect_rest(&mut expect, &dome, body, DVec3::ZERO)?;
        }
    }
    Ok(())
}

#[test]
fn each_contact_of_a_stack_carries_the_weight_above_it() -> Result<()> {
    let mut universe = awake()?;
    universe.add(ground())?;
    let cubes = stack(&mut universe, DVec3::ZERO, 5)?;
    universe.run(3.0)?;
    let mut loads: Vec<_> = universe.contacts().map(|contact| contact.force.length()).collect();
    loads.sort_by(f64::total_cmp);
    assert_eq!(loads.len(), 5);
    let mut expect = Expect::default();
    for (above, load) in (1..).zip(loads) {
        expect.percent("the load", load, f64::from(above) * GRAVITY, 1.0);
    }
    let top = universe.get(cubes[4])?;
    expect.vector("the top", top.position(), DVec3::Y * 2.25, 5.0 * GIVE);
    expect.at_most("its speed", top.velocity().length(), REST);
    Ok(())
}

/// Every true normal is vertical. That of an edge, taken at a depth of 1 mm, would tilt by
/// √(2·0.001/0.25) = 0.09 rad and give a kick of 0.45 m/s.
#[test]
fn inner_edges_of_a_flat_floor_cause_no_bumps() -> Result<()> {
    let heading = DQuat::from_rotation_y(-17_f64.to_radians()) * DVec3::X;
    let (start, velocity) = (dvec3(-7.0, 0.25, -2.0), 5.0 * heading);
    let rolling = ball(0.25).angular_velocity(DVec3::Y.cross(velocity) / 0.25);
    let mut expect = Expect::default();
    for (floor_name, floor) in [("mesh", mesh_floor()), ("height field", field_floor())] {
        for (name, body, friction) in [("sphere", rolling.clone(), 0.5), ("cube", cube(), 0.0)] {
            expect.case(format!("{name} on {floor_name}"));
            let mut universe = awake()?;
            universe.add(Object::fixed(&floor).friction(friction))?;
            let body = universe.add(body.friction(friction).at(start).velocity(velocity))?;
            let path = universe.record(3.0, |universe| {
                universe.get(body).map(|body| (body.position() - start, body.velocity()))
            })?;
            let speed_errors = path.iter().map(|(_, velocity)| velocity.length() - 5.0);
            expect.at_most("the error in speed", worst(speed_errors), 0.005 * 5.0);
            expect.at_most("the vertical speed", worst(path.iter().map(|at| at.1.y)), 0.02);
            let strays = path.iter().map(|(offset, _)| offset.reject_from(heading).length());
            expect.at_most("the distance from the line", worst(strays), 0.01);
            expect.percent("the path's length", path[path.len() - 1].0.length(), 15.0, 0.5);
        }
    }
    Ok(())
}
