//! Springs between Connectors, as the manual makes them.

use super::*;

#[test]
fn a_spring_between_two_connectors_has_the_period_of_their_reduced_mass() -> Result<()> {
    let mut expect = Expect::default();
    for model in [Model::Rigid, Model::Particle, Model::Reduced] {
        expect.case(model);
        let mut universe = weightless()?;
        let first = universe.add(cube().model(model))?;
        let second = universe.add(cube().mass(3.0).at([2.2, 0.0, 0.0]))?;
        let hook = universe.add(Connector::point(first, [0.25, 0.0, 0.0]))?;
        let eye = Connector::point(second, [-0.25, 0.0, 0.0]);
        let spring = universe.add(Constraint::distance(hook, eye).spring(30.0).rest(1.5))?;
        let stretch = universe.record(2.0, |it| Ok(it.get(spring)?.position() - 1.5))?;
        expect.percent("the period", period(&stretch), 2.0 * PI * f64::sqrt(0.75 / 30.0), 1.0);
    }
    Ok(())
}

#[test]
fn a_soft_rope_is_a_spring_that_only_pulls() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = awake()?;
    let jumper = universe.add(ball(0.1).at([0.0, -0.5, 0.0]))?;
    let cord = Constraint::rope(Connector::point(World, DVec3::ZERO), jumper, 2.0);
    universe.add(cord.softness(Softness::new().linear(50.0, 5.0)))?;
    universe.run(0.5)?;
    expect.percent(
        "the speed while slack",
        universe.get(jumper)?.velocity().y,
        -GRAVITY / 2.0,
        0.01,
    );
    universe.run(5.0)?;
    expect.near("the height", universe.get(jumper)?.position().y, -2.0 - GRAVITY / 50.0, 1e-3);
    Ok(())
}
