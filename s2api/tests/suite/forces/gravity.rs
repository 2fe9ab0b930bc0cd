//! Point gravity.

use super::*;

/// An ellipse with a semi-major axis of 10 m, an eccentricity of 0.5 and a period of 10 s.
#[test]
fn an_orbit_keeps_the_laws_of_kepler() -> Result<()> {
    let mut expect = Expect::default();
    let strength = 40.0 * PI * PI;
    let (center, speed) = (dvec3(100.0, 50.0, 0.0), f64::sqrt(strength * 0.5 / 15.0));
    for (name, system) in systems() {
        expect.case(name);
        let mut universe = awake_with(system)?;
        universe.set_gravity(DVec3::ZERO)?;
        universe.add(PointGravity::new(strength, 1.0).at(center))?;
        let moon =
            universe.add(ball(0.1).at(center + DVec3::X * 15.0).velocity([0.0, speed, 0.0]))?;
        let states = universe.record(50.0, |it| {
            it.get(moon).map(|moon| (moon.position() - center, moon.velocity()))
        })?;
        let energy = |&(at, velocity): &(DVec3, DVec3)| {
            velocity.length_squared() / 2.0 - strength / at.length()
        };
        let drift = |read: &dyn Fn(&(DVec3, DVec3)) -> f64, exact: f64| {
            worst(states.iter().map(|it| read(it) / exact - 1.0))
        };
        expect.at_most("the error in energy", drift(&energy, -strength / 20.0), 0.005);
        expect.at_most(
            "the error in angular momentum",
            drift(&|it| it.0.cross(it.1).z, 15.0 * speed),
            1e-4,
        );
        expect.near("the nearest approach", states[299].0.length(), 5.0, 0.01);
        expect.vector("the place after five laps", states[2999].0, DVec3::X * 15.0, 0.1);
    }
    Ok(())
}

#[test]
fn two_that_pull_each_other_circle_their_centre_of_mass() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = weightless()?;
    // 4 m apart, with a period of 2π s.
    let heavy =
        universe.add(ball(0.5).mass(3.0).at([-1.0, 0.0, 0.0]).velocity([0.0, -1.0, 0.0]))?;
    let light = universe.add(ball(0.5).at([3.0, 0.0, 0.0]).velocity([0.0, 3.0, 0.0]))?;
    universe.add(PointGravity::new(48.0, 0.5).on(heavy))?;
    universe.add(PointGravity::new(16.0, 0.5).on(light))?;
    universe.run(10.0)?;
    let place = dvec3(f64::cos(10.0), f64::sin(10.0), 0.0);
    expect.vector("the heavy one", universe.get(heavy)?.position(), -place, 0.01);
    expect.vector("the light one", universe.get(light)?.position(), place * 3.0, 0.03);

    universe.remove(heavy)?;
    let velocity = universe.get(light)?.velocity();
    universe.run(1.0)?;
    expect.vector("the velocity once alone", universe.get(light)?.velocity(), velocity, 1e-6);
    Ok(())
}

#[test]
fn things_rest_all_round_a_planet_and_swing_through_one() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = Universe::new();
    universe.set_gravity(DVec3::ZERO)?;
    universe.add(Object::fixed(Shape::sphere(10.0)))?;
    universe.add(PointGravity::new(1000.0, 10.0))?;
    let boxes = universe.add_all([DVec3::X, -DVec3::Y].map(|way| cube().at(way * 11.0)))?;
    let ghost = Object::dynamic(Shape::sphere(0.1).filter(Filter::NONE)).gravity_scale(4.0);
    let ghost = universe.add(ghost.at([0.0, 0.0, 5.0]))?;
    let places = universe.record(5.0, |it| Ok(it.get(ghost)?.position().z))?;
    expect.percent("the period inside", period(&places), PI, 0.1);
    for it in boxes {
        expect.that("it sleeps", universe.get(it)?.is_asleep());
        expect.near("its height", universe.get(it)?.position().length(), 10.25, GIVE);
    }
    Ok(())
}
