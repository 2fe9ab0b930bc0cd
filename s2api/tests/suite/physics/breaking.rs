//! Constraints that are switched off, or give way.

use super::fixture::*;

/// A weight of 1 kg is let go on a spring of 100 N/m: the force is m·g·(1 − cos 10·t), which
/// passes m·g at t = π/20. The mean over a step gets there up to a step and a half later.
#[test]
fn a_constraint_breaks_at_its_force_in_the_middle_of_many_steps() -> Result<()> {
    let mut universe = awake()?;
    let weight = universe.add(ball(0.1).at(DVec3::NEG_Y))?;
    let cord = Constraint::distance(World, weight).spring(100.0).user_data(7);
    let cord = universe.add(cord.breaks_at(GRAVITY))?;
    let mut stepwise = universe.clone();
    universe.step_n(60)?;
    stepwise.run(1.0)?;
    assert_eq!(universe.state_hash(), stepwise.state_hash());

    let breaks: Vec<_> = universe.breaks().collect();
    let [broke] = breaks[..] else { panic!("{breaks:?}") };
    assert_eq!((broke.constraint, broke.user_data), (cord, 7));
    let mut expect = Expect::default();
    expect.near("the time", broke.time, std::f64::consts::PI / 20.0 + STEP, STEP / 2.0);
    expect.near("the force", broke.force.y, GRAVITY * (1.0 + 5.0 * STEP), GRAVITY * 5.0 * STEP);
    let fallen = universe.get(weight)?.velocity().y;
    universe.step()?;
    expect.percent("the fall", fallen - universe.get(weight)?.velocity().y, GRAVITY * STEP, 0.1);
    let cord = universe.get(cord)?;
    assert!(cord.is_broken() && !cord.is_enabled() && !cord.is_active());
    assert_eq!((cord.force(), universe.breaks().len()), (DVec3::ZERO, 0));
    Ok(())
}

/// A bar of 2 kg and 1 m loads its weld with 2·g newtons and g N·m, asleep or not.
#[test]
fn force_and_torque_each_have_their_own_threshold() -> Result<()> {
    for (force, torque, breaks) in [(2.1, 1.05, false), (1.9, 1.05, true), (2.1, 0.95, true)] {
        let mut universe = Universe::new();
        let bar = universe.add(level_bar(0.1))?;
        let weld = universe.add(Constraint::fixed(World, bar).at(DVec3::ZERO))?;
        universe.run(2.0)?;
        assert!(universe.get(bar)?.is_asleep());
        universe.get_mut(weld)?.set_breaks_at(force * GRAVITY)?;
        universe.get_mut(weld)?.set_breaks_at_torque(torque * GRAVITY)?;
        let fell = universe.travel(bar, 1.0)?.y < -4.0;
        assert_eq!((universe.get(weld)?.is_broken(), fell), (breaks, breaks), "{force} {torque}");
    }
    Ok(())
}

#[test]
fn a_broken_constraint_stays_so_until_it_is_enabled() -> Result<()> {
    let mut universe = awake()?;
    let bob = universe.add(ball(0.1))?;
    let pin = universe.add(Constraint::ball(World, bob).breaks_at(1.0))?;
    universe.step()?;
    universe.switch(bob, Model::Particle)?;
    universe.get_mut(pin)?.set_enabled(false);
    universe.step_n(3)?;
    assert!(universe.get(pin)?.is_broken() && !universe.get(pin)?.is_active());

    universe.get_mut(pin)?.set_breaks_at(f64::INFINITY)?;
    universe.get_mut(pin)?.set_enabled(true);
    universe.run(1.0)?;
    assert!(!universe.get(pin)?.is_broken() && universe.get(bob)?.position().length() < GIVE);

    universe.get_mut(pin)?.set_breaks_at(1.0)?;
    universe.remove(bob)?;
    universe.step()?;
    assert_eq!(universe.breaks().len(), 0);
    Ok(())
}

#[test]
fn a_disabled_constraint_does_nothing_and_keeps_its_settings() -> Result<()> {
    let mut universe = awake()?;
    let floor = universe.add(ground())?;
    let block = universe.add(cube().at([0.0, 1.0, 0.0]))?;
    let lift = Constraint::slider(floor, block).axis(DVec3::Y).limits(-2.0, 0.0);
    let lift = universe.add(lift.enabled(false).breaks_at(1e6))?;
    let mut expect = Expect::default();
    universe.run(2.0)?;
    expect.near("its position on the ground", universe.get(lift)?.position(), -0.75, GIVE);
    let hash = universe.state_hash();
    universe.get_mut(lift)?.set_enabled(true);
    assert_ne!(universe.state_hash(), hash);
    universe.run(2.0)?;
    expect.near("its position through the ground", universe.get(lift)?.position(), -2.0, GIVE);
    universe.get_mut(lift)?.set_enabled(false);
    let lift = universe.get(lift)?;
    assert!(!lift.is_enabled() && !lift.is_broken() && lift.breaks_at() == 1e6);
    Ok(())
}
