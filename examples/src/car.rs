//! A car tows a trailer through a slalom and over a bump, and changes its Model as it goes.

use crate::Watch;
use s2api::prelude::*;

const RADIUS: f64 = 0.3;
const WHEELBASE: f64 = 2.7;
const TRACK: f64 = 1.3;
const STEPS: usize = 1200;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let (mut universe, car) = on_road(sedan().tie("fr.steer", "fl.steer"))?;
    lay_course(&mut universe)?;
    set_off(&mut universe, car)?;
    keep_switching(&mut universe, car);
    // A replay's camera follows an observer.
    universe.add_observer(universe.connector(car, "hitch")?)?;
    watch(&universe);
    for _ in 0..STEPS {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

fn tyre() -> Part {
    Part::new(Shape::cylinder(DVec3::X, RADIUS, 0.18).color([45, 45, 50])).mass(18.0).friction(0.9)
}

/// It faces Z. Its front wheels steer apart from each other, until they are tied or coupled.
fn sedan() -> Object {
    let body = Part::new(Shape::cuboid([1.1, 0.45, 3.8]).color([200, 60, 50]))
        .shape(Shape::cuboid([1.05, 0.45, 1.9]).at([0.0, 0.45, -0.2]).color([150, 190, 220]));
    let hub = |side: f64, end: f64| {
        let place = [side * TRACK / 2.0, -0.35, end * WHEELBASE / 2.0];
        Joint::wheel("chassis", place).spring(30e3).damper(3e3)
    };
    Object::new("chassis", body.mass(950.0))
        .name("car")
        .part("fl", tyre(), hub(1.0, 1.0).steered())
        .part("fr", tyre(), hub(-1.0, 1.0).steered())
        .part("rl", tyre(), hub(1.0, -1.0))
        .part("rr", tyre(), hub(-1.0, -1.0))
        .control("drive", Control::velocity(["rl.spin", "rr.spin"]).damping(150.0).cap(500.0))
        .connector("hitch", Connector::point("chassis", [0.0, -0.2, -2.05]))
        .at([0.0, 0.65, 0.0])
}

fn trailer() -> Object {
    let bed = Part::new(Shape::cuboid([1.1, 0.4, 1.8]).color([230, 180, 70]))
        .shape(Shape::cuboid([0.08, 0.08, 0.9]).at([0.0, -0.2, 1.35]));
    let hub = |side: f64| {
        Joint::wheel("bed", [side * TRACK / 2.0, -0.35, -0.1]).spring(20e3).damper(1.5e3)
    };
    let trailer = Object::new("bed", bed.mass(300.0)).name("trailer").at([0.0, 0.65, -3.85]);
    trailer.part("left", tyre(), hub(1.0)).part("right", tyre(), hub(-1.0))
}

fn on_road(car: Object) -> s2api::Result<(Universe, ObjectHandle)> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("road").friction(0.9))?;
    let car = universe.add(car)?;
    Ok((universe, car))
}

fn lay_course(universe: &mut Universe) -> s2api::Result<()> {
    let bollard = Shape::cylinder(DVec3::Y, 0.12, 0.9).color([240, 120, 30]);
    let bollard = Object::dynamic(bollard).name("bollard").mass(4.0);
    universe.add_all([27.5, 45.0, 62.5].map(|z| bollard.clone().at([1.4, 0.45, z])))?;
    let bump = Object::fixed(Shape::cylinder(DVec3::X, 1.5, 12.0)).name("bump").friction(0.9);
    universe.add(bump.at([0.0, 0.1 - 1.5, 95.0])).map(drop)
}

/// Hitches up the trailer, and drives at 6 m/s while the steering follows a curve in time.
fn set_off(universe: &mut Universe, car: ObjectHandle) -> s2api::Result<ConstraintHandle> {
    let (ball, trailer) = (universe.connector(car, "hitch")?, universe.add(trailer())?);
    // The first and last swerves are smaller, so that it ends on the line on which it began.
    let lock = 0.15;
    let keys = [
        (2.5, 0.0),
        (3.5, 0.715),
        (6.0, -1.0),
        (9.0, 1.0),
        (12.0, -1.0),
        (14.5, 0.715),
        (15.5, 0.0),
    ];
    let slalom = Keyframes::cubic(keys.map(|(time, share)| (time, share * lock)));
    universe.get_mut(car)?.set_prescription("fl.steer", Prescription::curve(slalom))?;
    universe.set_control(universe.control(car, "drive")?, 6.0 / RADIUS)?;
    universe.add(Constraint::ball(ball, trailer).name("hitch"))
}

fn keep_switching(universe: &mut Universe, car: ObjectHandle) {
    universe.add_controller("switch", move |tick: &mut Tick| {
        tick.switch(car, if tick.steps() % 60 < 30 { Model::Maximal } else { Model::Reduced })
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tied(model: Model) -> s2api::Result<(Universe, ObjectHandle)> {
        on_road(sedan().tie("fr.steer", "fl.steer").model(model))
    }

    fn couple(universe: &mut Universe, car: ObjectHandle) -> s2api::Result<()> {
        let (left, right) = (universe.joint(car, "fl")?, universe.joint(car, "fr")?);
        let terms = [((left, "steer"), 1.0), ((right, "steer"), -1.0)];
        universe.add(Constraint::coupling(terms, 0.0)).map(drop)
    }

    #[test]
    fn it_has_15_degrees_of_freedom_or_16_until_its_steering_is_coupled() -> s2api::Result<()> {
        let (reduced, car) = tied(Model::Reduced)?;
        assert_eq!((reduced.mobility([car])?, reduced.get(car)?.dof()), (15, 15));
        let (mut maximal, car) = on_road(sedan().model(Model::Maximal))?;
        assert_eq!(maximal.mobility([car])?, 16);
        couple(&mut maximal, car)?;
        assert_eq!(maximal.mobility([car])?, 15);
        Ok(())
    }

    #[test]
    fn slowly_it_turns_on_the_radius_that_its_steering_sets() -> s2api::Result<()> {
        let mut coupled = on_road(sedan())?;
        couple(&mut coupled.0, coupled.1)?;
        for (mut universe, car) in [tied(Model::Reduced)?, tied(Model::Maximal)?, coupled] {
            let steer = 10_f64.to_radians();
            universe
                .get_mut(car)?
                .set_prescription("fl.steer", Prescription::position(steer).ease(1.0))?;
            universe.set_control(universe.control(car, "drive")?, 1.5 / RADIUS)?;
            universe.step_n(240)?;
            let (mut speeds, mut turns) = (0.0, 0.0);
            for _ in 0..600 {
                universe.step()?;
                let car = universe.get(car)?;
                let axle = car.pose().transform_point([0.0, -0.35, -WHEELBASE / 2.0].into());
                speeds += car.velocity_at(axle).length();
                turns += car.angular_velocity().y;
            }
            let error = speeds / turns / (WHEELBASE / steer.tan()) - 1.0;
            println!("the radius is {:.2}% off", 100.0 * error);
            assert!(error.abs() < 0.05);
        }
        Ok(())
    }

    /// Drives one twin as it is and switches the other, with `check` after each step of both.
    fn compare(
        mut universe: Universe,
        car: ObjectHandle,
        check: impl Fn(&Universe) -> s2api::Result<()>,
    ) -> s2api::Result<Universe> {
        let hitch = set_off(&mut universe, car)?;
        let mut twins = [universe.clone(), universe];
        keep_switching(&mut twins[1], car);
        let (mut driven, mut switches, mut gap) = (0.0, 0, 0.0_f64);
        for _ in 0..STEPS {
            driven += twins[0].get(car)?.velocity().length() / 60.0;
            for twin in &mut twins {
                twin.step()?;
                switches += twin.switches().len();
                let [ball, eye] = twin.get(hitch)?.frames();
                gap = gap.max(ball.position.distance(eye.position));
                check(twin)?;
            }
        }
        let ends = [twins[0].get(car)?.position(), twins[1].get(car)?.position()];
        let miss = ends[0].distance(ends[1]);
        println!(
            "{miss:.4} m apart after {driven:.1} m, at {:.2}; the hitch opens {gap:.1e} m",
            ends[0]
        );
        assert!(switches >= 39 && driven > 100.0 && miss < 0.01 * driven && gap < 0.005);
        let [_, switched] = twins;
        Ok(switched)
    }

    #[test]
    fn switched_every_half_second_it_ends_where_it_does_unswitched() -> s2api::Result<()> {
        for model in [Model::Maximal, Model::Reduced] {
            let (mut universe, car) = tied(model)?;
            lay_course(&mut universe)?;
            let sides = std::cell::RefCell::new(Vec::new());
            let end = compare(universe, car, |universe| {
                let car = universe.get(car)?.position();
                for bollard in universe.objects().filter(|it| it.name() == "bollard") {
                    assert!(bollard.velocity().length() < 0.1, "a bollard is hit, from {car}");
                    if (bollard.position().z - car.z).abs() < 0.5 {
                        sides.borrow_mut().push(car.x > bollard.position().x);
                    }
                }
                Ok(())
            })?;
            let mut sides = sides.into_inner();
            sides.dedup();
            assert_eq!(sides, [true, false, true]);
            let trailer = end.get(end.object("trailer")?)?.position();
            assert!(trailer.z > 97.0 && trailer.x.abs() < 5.0, "it has missed the bump: {trailer}");
        }
        Ok(())
    }

    #[test]
    fn rolling_constraints_on_the_rear_wheels_survive_the_switches_too() -> s2api::Result<()> {
        let (mut universe, car) = tied(Model::Maximal)?;
        let wheels = [universe.part(car, "rl")?, universe.part(car, "rr")?];
        for wheel in wheels {
            let tyre = universe.get(wheel)?.shapes().next().unwrap().handle();
            universe.get_mut(tyre)?.set_filter(Filter::new(0, 0));
            let road = Connector::plane(World, DVec3::ZERO, DVec3::Y);
            universe.add(Constraint::rolling_wheel(road, wheel, RADIUS))?;
        }
        let check = |universe: &Universe| {
            for wheel in wheels {
                let wheel = universe.get(wheel)?;
                let down = DVec3::NEG_Y.reject_from(wheel.rotation() * DVec3::X).normalize();
                let foot = wheel.position() + down * RADIUS;
                let slip = wheel.velocity_at(foot).length();
                assert!(foot.y.abs() < 0.001 && slip < 0.01, "at {foot}, it slips at {slip} m/s");
                assert_eq!(wheel.contacts().count(), 0);
            }
            Ok(())
        };
        compare(universe, car, check).map(drop)
    }
}
