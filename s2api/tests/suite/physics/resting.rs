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

/// Sends a body over a floor for 15 m or 3 s, at a heading from +X towards +Z. Every true normal is
/// vertical. That of an edge, taken at a depth of 1 mm, would tilt by √(2·0.001/0.25) = 0.09 rad and
/// give a kick of 0.45 m/s at 5 m/s.
fn expect_glide(
    expect: &mut Expect,
    (system, floor): (System, &Shape),
    (body, rolls): (Object, bool),
    (speed, degrees): (f64, f64),
) -> Result<()> {
    let turn = DQuat::from_rotation_y(-f64::to_radians(degrees));
    let (heading, seconds) = (turn * DVec3::X, f64::min(15.0 / speed, 3.0));
    let (start, velocity) = (dvec3(-7.0, REACH, -2.0), speed * heading);
    let (mut universe, friction) = (awake_with(system)?, if rolls { 0.5 } else { 0.0 });
    universe.add(Object::fixed(floor).friction(friction))?;
    let body = match rolls {
        true => body.rotation(turn).angular_velocity(DVec3::Y.cross(velocity) / REACH),
        false => body,
    };
    let body = universe.add(body.mass(1.0).friction(friction).at(start).velocity(velocity))?;
    let path = universe.record(seconds, |universe| {
        universe.get(body).map(|body| (body.position() - start, body.velocity()))
    })?;
    let speed_errors = path.iter().map(|(_, velocity)| velocity.length() - speed);
    expect.at_most("the error in speed", worst(speed_errors), 0.005 * speed);
    expect.at_most("the vertical speed", worst(path.iter().map(|at| at.1.y)), 0.02);
    let strays = path.iter().map(|(offset, _)| offset.reject_from(heading).length());
    expect.at_most("the distance from the line", worst(strays), 0.01);
    expect.percent("the path's length", path[path.len() - 1].0.length(), speed * seconds, 0.5);
    Ok(())
}

#[test]
fn inner_edges_of_a_flat_floor_cause_no_bumps() -> Result<()> {
    let mut expect = Expect::default();
    for (floor_name, floor) in [("mesh", mesh_floor()), ("height field", field_floor())] {
        for ((name, system), body) in each(systems(), [(ball(REACH), true), (cube(), false)]) {
            expect.case(format!("{floor_name}, {name}, rolling: {}", body.1));
            expect_glide(&mut expect, (system, &floor), body, (5.0, 17.0))?;
        }
    }
    Ok(())
}

/// At 0° it runs along edges, and at 45° along the diagonals.
#[test]
fn nor_do_they_for_any_shape_speed_or_heading() -> Result<()> {
    let sliders = movable_shapes().map(|(name, shape)| (name, (Object::dynamic(shape), false)));
    let rollers = [
        ("log", Shape::capsule(DVec3::Z, REACH, 0.6)),
        ("drum", Shape::cylinder(DVec3::Z, REACH, 0.6)),
    ];
    let rollers = rollers.map(|(name, shape)| (name, (Object::dynamic(shape), true)));
    let (floor, mut expect) = (mesh_floor(), Expect::default());
    let ways = [(0.3, 17.0), (5.0, 0.0), (5.0, 45.0), (30.0, 17.0)];
    for ((name, body), way) in each(sliders.into_iter().chain(rollers), ways) {
        expect.case(format!("{name}, {way:?}"));
        expect_glide(&mut expect, (System::new(), &floor), body, way)?;
    }
    Ok(())
}
