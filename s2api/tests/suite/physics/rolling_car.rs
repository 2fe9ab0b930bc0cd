//! A car whose steering is tied, and whose rear wheels roll by Constraints and not by contacts.

use super::fixture::*;

const WHEELBASE: f64 = 2.6;
const TRACK: f64 = 1.6;

/// By Ackermann's rule, the axles of all four wheels meet at the centre of the turn.
#[test]
fn it_turns_on_the_radius_of_its_steering_through_switches() -> Result<()> {
    let (mut expect, turn) = (Expect::default(), 15.0);
    let [steer, outer] = [-0.5, 0.5].map(|side| WHEELBASE.atan2(turn + side * TRACK));
    let tyre = Part::new(Shape::sphere(0.3)).mass(20.0).friction(0.9);
    let hub = |x, z| Joint::wheel("chassis", [x, -0.4, z]).spring(30e3).damper(3e3);
    let sedan = Object::new("chassis", Part::new(Shape::cuboid([1.4, 0.5, 4.0])).mass(1120.0))
        .part("fl", &tyre, hub(0.8, 1.3).steered())
        .part("fr", &tyre, hub(-0.8, 1.3).steered())
        .part("rl", &tyre, hub(0.8, -1.3))
        .part("rr", &tyre, hub(-0.8, -1.3))
        .tie_with("fr.steer", "fl.steer", outer / steer, 0.0)
        .control("steer", Control::position(["fl.steer"], 1e6, 1e4).value(steer))
        .control("drive", Control::velocity(["rr.spin"]).value(5.0).cap(300.0));
    let mut universe = awake()?;
    let road = universe.add(ground().friction(0.9))?;
    let car = universe.add(sedan.at([0.0, 0.7, 0.0]))?;
    let rear = [universe.part(car, "rl")?, universe.part(car, "rr")?];
    let plane = Connector::plane(road, DVec3::ZERO, DVec3::Y);
    universe.add_all(rear.map(|wheel| Constraint::rolling_wheel(&plane, wheel, 0.3)))?;
    universe.run(3.0)?;
    for (model, dof) in [(Model::Reduced, 15), (Model::Maximal, 16)].repeat(5) {
        universe.switch(car, model)?;
        universe.run(0.5)?;
        expect.that("a tie counts in the reduced Model", universe.get(car)?.dof() == dof);
        expect.near("the tied steer", universe.get(car)?.coordinate("fr.steer")?, outer, 0.002);
        let [left, right] = [universe.get(rear[0])?, universe.get(rear[1])?];
        let radius = left.velocity().midpoint(right.velocity()).length()
            / universe.get(car)?.angular_velocity().y;
        expect.percent("the radius", radius, turn, 1.0);
        for wheel in [left, right] {
            let spoke = DVec3::NEG_Y.reject_from(wheel.rotation() * DVec3::X).normalize() * 0.3;
            expect.at_most(
                "the slip",
                (wheel.velocity() + wheel.angular_velocity().cross(spoke)).length(),
                REST,
            );
            expect
                .that("it has no contact", wheel.shapes().all(|it| it.contacts().next().is_none()));
        }
    }
    Ok(())
}
