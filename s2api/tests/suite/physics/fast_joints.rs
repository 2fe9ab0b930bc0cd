//! Jointed bodies that turn far in a substep, by their spin or because they are whipped.

use s2api::Integrator;

use super::fixture::*;

in_both_models!(fast_wheels_on_a_tumbling_car_keep_its_angular_momentum);
fn fast_wheels_on_a_tumbling_car_keep_its_angular_momentum(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    for spin in [300.0, 1500.0] {
        expect.case(format_args!("{spin} rad/s"));
        let tyre = Part::new(Shape::cylinder(DVec3::X, 0.3, 0.2)).mass(20.0);
        let hub = |x| Joint::wheel("root", [x, -0.4, 1.3]).spring(30e3).damper(3e3).steered();
        let car = Object::dynamic(Shape::cuboid([1.2, 0.5, 4.0])).mass(1120.0);
        let car = car.part("left", &tyre, hub(0.9)).part("right", &tyre, hub(-0.9));
        let car = car.control("steer", Control::position(["left.steer", "right.steer"], 1e6, 1e4));
        let mut universe = weightless()?;
        let car = universe.add(car.model(model).angular_velocity([0.2, 1.0, 0.3]))?;
        for wheel in ["left.spin", "right.spin"] {
            universe.get_mut(car)?.set_speed(wheel, spin)?;
        }
        let totals =
            |it: &Universe| it.get(car).map(|it| (it.angular_momentum(), it.kinetic_energy()));
        let before = totals(&universe)?;
        universe.run(3.0)?;
        let after = totals(&universe)?;
        expect.vector_percent("the angular momentum", after.0, before.0, 1.0);
        expect.percent("the energy", after.1, before.1, 0.1);
        expect.percent("the angle", universe.get(car)?.coordinate("left.spin")?, 3.0 * spin, 1.0);
    }
    Ok(())
}

/// A fast top precesses at m·g·l / (I·ω).
#[test]
fn a_fast_top_precesses_at_its_rate() -> Result<()> {
    let (mut universe, spin) = (awake()?, 1500.0);
    let disc = Part::new(Shape::cylinder(DVec3::X, 0.3, 0.05)).mass(1.0);
    let top = post().part("top", disc, Joint::ball("root", DVec3::ZERO).on_child([-0.2, 0.0, 0.0]));
    let top = universe.add(top.model(Model::Reduced))?;
    universe.get_mut(top)?.set_speed("top.turn_x", spin)?;
    universe.run(2.0)?;
    let centre = universe.get(universe.part(top, "top")?)?.position();
    let expected = 2.0 * GRAVITY * 0.2 / (0.045 * spin);
    Expect::default().percent("the angle", (-centre.z).atan2(centre.x), expected, 1.0);
    Ok(())
}

/// 2 m of links 5 mm thick, which starts level along X. The last is `tip` times as heavy.
fn whip(count: usize, tip: f64, joint: fn(&str, DVec3) -> Joint) -> Object {
    let (length, name) = (2.0 / count as f64, |index| format!("link {index}"));
    let base = Object::new(name(0), Part::empty()).fixed_base(true).self_collision(false);
    (1..=count).fold(base, |whip, index| {
        let mass = if index == count { tip } else { 1.0 } / count as f64;
        let link = Part::new(Shape::cuboid([length, 0.005, 0.005])).mass(mass);
        let half = DVec3::X * length / 2.0;
        whip.part(name(index), link, joint(&name(index - 1), half).on_child(-half))
    })
}

in_both_models!(a_thin_chain_cracks_like_a_whip_and_gains_no_energy);
/// The gain is a share of the energy that its fall sets free.
fn a_thin_chain_cracks_like_a_whip_and_gains_no_energy(model: Model) -> Result<()> {
    let hinged = whip(40, 1.0, |parent, at| Joint::hinge(parent, at, DVec3::Z));
    let laden = whip(20, 2000.0, |parent, at| Joint::ball(parent, at));
    let mut expect = Expect::default();
    for (name, whip) in [("hinged", hinged), ("laden", laden)] {
        for integrator in [Integrator::Euler, Integrator::Rk4] {
            expect.case(format_args!("{name}, {integrator:?}"));
            let mut universe = awake_with(System::new().integrator(integrator))?;
            let whip = universe.add(whip.clone().model(model))?;
            if name == "laden" {
                universe.get_mut(whip)?.set_coordinate("link 6.turn_y", 3.1)?;
            }
            let history = universe.record(2.5, |it| {
                let whip = it.get(whip)?;
                let fall = -whip.mass() * GRAVITY * whip.center_of_mass().y;
                Ok([whip.kinetic_energy() - fall, fall, all_gaps(it).iter().sum()])
            })?;
            let most = |index: usize| history.iter().map(|it| it[index]).fold(0.0, f64::max);
            expect.at_most("the gain", most(0) / most(1), 0.02);
            expect.at_most("the stretch", most(2), 0.02);
        }
    }
    Ok(())
}

/// Near the lock, the outer hinges whirl through half a turn in a few milliseconds.
#[test]
fn gimbals_without_mass_pass_their_lock_and_gain_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    for integrator in [Integrator::Euler, Integrator::Rk4] {
        expect.case(format_args!("{integrator:?}"));
        let hinge = |parent, axis| Joint::hinge(parent, DVec3::ZERO, axis);
        let gimbals = post()
            .part("outer", Part::empty(), hinge("root", DVec3::X))
            .part("inner", Part::empty(), hinge("outer", DVec3::Y))
            .part("load", Part::new(Shape::cuboid([0.3, 0.4, 0.5])), hinge("inner", DVec3::Z));
        let mut universe = awake_with(System::new().integrator(integrator))?;
        let gimbals = universe.add(gimbals)?;
        universe.get_mut(gimbals)?.set_speeds(&[0.01, 3.0, 0.0])?;
        let start = universe.get(gimbals)?.kinetic_energy();
        let shares = universe.record(10.0, |it| Ok(it.get(gimbals)?.kinetic_energy() / start))?;
        expect.at_least("the share kept", shares[599], 0.95);
        expect.at_most("the most", worst(shares), 1.01);
    }
    Ok(())
}

in_both_models!(a_link_on_a_fixed_base_is_not_struck_or_driven_through_a_thin_wall);
fn a_link_on_a_fixed_base_is_not_struck_or_driven_through_a_thin_wall(model: Model) -> Result<()> {
    let block = Part::new(Shape::cube(0.1)).mass(0.1);
    let lever = Joint::hinge("root", DVec3::ZERO, DVec3::Z).on_child([-2.0, 0.0, 0.0]);
    let lever = post().part("block", &block, lever);
    let ram = post().part("block", &block, Joint::slider("root", DVec3::ZERO, DVec3::Y));
    let ram = ram.prescribe("block", Prescription::position(-3.0).cap(1e3));
    let mut expect = Expect::default();
    let off_circle: fn(DVec3) -> f64 = |at| at.length() - 2.0;
    let off_line: fn(DVec3) -> f64 = |at| at.x.hypot(at.z);
    for (name, object, off_path) in [("struck", lever, off_circle), ("driven", ram, off_line)] {
        expect.case(name);
        let mut universe = weightless()?;
        universe.add(Object::fixed(Shape::cuboid([50.0, 0.002, 50.0])).at([0.0, -0.5, 0.0]))?;
        let object = universe.add(object.model(model))?;
        universe.add(ball(0.1).mass(0.1).at([2.0, 0.3, 0.0]).velocity(DVec3::NEG_Y * 200.0))?;
        let block = universe.part(object, "block")?;
        let path = universe.record(0.2, |it| Ok(it.get(block)?.position()))?;
        expect.near("the depth", worst(path.iter().map(|it| it.y)), 0.45, 0.04);
        if model == Model::Reduced {
            expect.at_most("the gap", worst(path.into_iter().map(off_path)), 1e-12);
        }
    }
    Ok(())
}
