//! Deformable parts.

use super::fixture::*;
use std::f64::consts::TAU;

#[test]
fn a_skin_rings_on_its_springs_with_its_share_of_the_mass() -> Result<()> {
    let (mut universe, mut expect) = (weightless()?, Expect::default());
    let softness = Softness::new().linear(200.0, 0.0).angular(5.0, 0.0);
    let ball = Part::new(Shape::sphere(0.5)).mass(10.0).deformable(softness, 0.25);
    let ball = universe.add(Object::dynamic(ball))?;
    assert_eq!((universe.get(ball)?.dof(), universe.mobility([ball])?), (12, 12));
    let skin = universe.part(ball, "root.skin")?;
    universe.get_mut(skin)?.apply_impulse(DVec3::X)?;
    universe.get_mut(skin)?.apply_angular_impulse(DVec3::X * 0.1)?;
    let poses = universe.record(2.5, |it| Ok(it.get(ball)?.root().deformation()))?;
    let (offsets, turns): (Vec<_>, Vec<_>) =
        poses.iter().map(|it| (it.position.x, it.rotation.x)).unzip();
    let reduced = 0.25 * 0.75_f64;
    expect.percent(
        "the offset's period",
        period(&offsets),
        TAU * (10.0 * reduced / 200.0).sqrt(),
        1.0,
    );
    expect.percent("the turn's period", period(&turns), TAU * (1.0 * reduced / 5.0).sqrt(), 1.0);
    for &model in Model::ALL.iter().filter(|&&it| it != Model::Particle) {
        expect.case(model);
        universe.switch(ball, model)?;
        let ball = universe.get(ball)?;
        expect.vector("the momentum", ball.momentum(), DVec3::X, 1e-9);
        expect.vector("the angular momentum", ball.angular_momentum(), DVec3::X * 0.1, 1e-6);
        expect.near("the mass", ball.mass(), 10.0, 1e-12);
    }
    Ok(())
}

/// Its tyres reach into its chassis, which they must not feel.
fn cart(softness: Option<Softness>) -> Object {
    let wheel = Part::new(Shape::cylinder(DVec3::X, 0.3, 0.2)).mass(20.0);
    let wheel = softness.into_iter().fold(wheel, |wheel, it| wheel.deformable(it, 0.4));
    let mut cart = Object::dynamic(Shape::cuboid([1.6, 0.2, 2.4])).mass(400.0).at([0.0, 0.3, 0.0]);
    for (name, x, z) in [("a", 0.8, 1.0), ("b", -0.8, 1.0), ("c", 0.8, -1.0), ("d", -0.8, -1.0)] {
        cart = cart.part(name, &wheel, Joint::wheel("root", [x, 0.0, z]).spring(1e5).damper(3e3));
    }
    let drive =
        Control::velocity(["a.spin", "b.spin", "c.spin", "d.spin"]).damping(50.0).cap(150.0);
    cart.control("drive", drive.value(100.0)).drive_law(Model::Rigid, DriveLaw::wheels())
}

#[test]
fn a_cart_drives_on_soft_tyres_as_on_hard_ones_through_switches() -> Result<()> {
    let mut expect = Expect::default();
    let carcass = Softness::new().linear(1e5, 500.0).angular(3e4, 50.0);
    let mut twins = [awake()?, awake()?];
    for (universe, softness) in twins.iter_mut().zip([Some(carcass), None]) {
        universe.add(ground())?;
        universe.add(cart(softness))?;
    }
    let cart = |universe: &Universe| universe.objects().last().unwrap().handle();
    let flat = (400.0 / 4.0 + 12.0) * GRAVITY / 1e5;
    let turns = [
        (Model::Deformable, flat),
        (Model::Rigid, flat),
        (Model::Maximal, 0.0),
        (Model::Reduced, 0.0),
    ];
    for (model, flattening) in turns.into_iter().chain([(Model::Deformable, flat)]) {
        expect.case(model);
        for universe in &mut twins {
            universe.switch(cart(universe), model)?;
            universe.run(2.0)?;
        }
        let [soft, hard] = twins.each_ref().map(|it| it.get(cart(it)).unwrap());
        expect.vector_percent("the velocity", soft.velocity(), hard.velocity(), 1.0);
        let wheels = soft.parts().filter(|it| it.skin().is_some());
        let mean =
            wheels.map(|it| (it.rotation() * it.deformation().position).y).sum::<f64>() / 4.0;
        expect.near("the flattening", mean, flattening, 0.02 * flat);
    }
    expect.at_least("the speed", twins[0].get(cart(&twins[0]))?.velocity().z, 29.0);
    Ok(())
}

#[test]
fn a_constraint_keeps_a_skin_from_what_it_joins_to_its_frame() -> Result<()> {
    let mut universe = awake()?;
    let floor = universe.add(ground())?;
    let soft =
        Part::new(Shape::sphere(0.5)).mass(1.0).deformable(Softness::new().linear(1e3, 20.0), 0.5);
    let ball = universe.add(Object::dynamic(soft).at([0.0, 0.5, 0.0]))?;
    universe.run(0.5)?;
    let rail = universe.add(Constraint::slider(floor, ball).axis(DVec3::Y).collide(true))?;
    assert!(universe.travel(ball, 0.2)?.y.abs() < 1e-3);
    universe.get_mut(rail)?.set_collide(false);
    assert!(universe.travel(ball, 0.2)?.y < -0.15);
    Ok(())
}
