//! Joints hold what they should, and report the force and torque that it takes.

use std::f64::consts::TAU;

use super::fixture::*;

in_both_models!(a_cantilever_loads_its_joint_with_its_weight_and_moment);
/// Gravity has no work to do along any of these joints, so each holds m·g and m·g·L/2.
fn a_cantilever_loads_its_joint_with_its_weight_and_moment(model: Model) -> Result<()> {
    type Joining = fn(ObjectHandle, ObjectHandle) -> Constraint;
    let joints: [(&str, Joining); 5] = [
        ("fixed", |post, bar| Constraint::fixed(post, bar)),
        ("upright hinge", |post, bar| Constraint::hinge(post, bar).axis(DVec3::Y)),
        ("locked hinge", |post, bar| Constraint::hinge(post, bar).axis(DVec3::Z).limits(0.0, 0.0)),
        ("slider along", |post, bar| Constraint::slider(post, bar).axis(DVec3::X)),
        ("slider across", |post, bar| Constraint::slider(post, bar).axis(DVec3::Z)),
    ];
    let mut expect = Expect::default();
    for (name, join) in joints {
        expect.case(name);
        let mut universe = awake()?;
        let (post, bar) = (universe.add(post())?, universe.add(level_bar(0.1))?);
        let weld = universe.add(join(post, bar).at(DVec3::ZERO))?;
        let part = universe.get(bar)?.root().handle();
        // Inside an Object, a weld would make one body of the two.
        let inner = (name != "fixed").then(|| universe.merge([post, bar], model)).transpose()?;
        universe.run(2.0)?;
        expect.vector("the place", universe.get(part)?.position(), DVec3::X / 2.0, GIVE);
        let (force, torque) = match inner {
            Some(joints) => universe.get(joints[0].1).map(|it| (it.force(), it.torque()))?,
            None => universe.get(weld).map(|it| (it.force(), it.torque()))?,
        };
        expect.vector_percent("the force", force, DVec3::Y * 2.0 * GRAVITY, 1.0);
        expect.vector_percent("the torque", torque, DVec3::Z * GRAVITY, 1.0);
    }
    Ok(())
}

/// Joints that leave a bob free to swing in the XY plane about the origin.
fn pivots(bob: ObjectHandle) -> [(&'static str, Constraint); 3] {
    [
        ("hinge", Constraint::hinge(World, bob).axis(DVec3::Z)),
        ("ball", Constraint::ball(World, bob)),
        ("rod", Constraint::distance(World, bob)),
    ]
    .map(|(name, joint)| (name, joint.at(DVec3::ZERO)))
}

/// Released at 60°, T = 2π·√(L/g) times the elliptic factor 1.0732, and the tension at the bottom
/// is m·g·(3 − 2·cos 60°). The bob is small enough that its own inertia adds only 0.05% to T.
#[test]
fn a_pendulum_has_its_period_and_its_tension() -> Result<()> {
    let mut scene = awake()?;
    let bob = scene.add(ball(0.05).at(DQuat::from_rotation_z(TAU / 6.0) * DVec3::NEG_Y))?;
    let mut expect = Expect::default();
    for (name, joint) in pivots(bob) {
        expect.case(name);
        let mut universe = scene.clone();
        let joint = universe.add(joint)?;
        let swing = universe.record(3.0, |universe| {
            Ok((universe.get(bob)?.position(), universe.get(joint)?.force().length()))
        })?;
        let across: Vec<_> = swing.iter().map(|(position, _)| position.x).collect();
        expect.percent("the period", period(&across), TAU / GRAVITY.sqrt() * 1.0732, 1.0);
        expect.at_most("the stretch", worst(swing.iter().map(|at| at.0.length() - 1.0)), GIVE);
        expect.percent("the tension", worst(swing.iter().map(|at| at.1)), 2.0 * GRAVITY, 1.0);
    }
    Ok(())
}

/// F = m·v²/r, and with no work done the speed stays.
#[test]
fn a_whirling_body_pulls_with_the_centripetal_force() -> Result<()> {
    let mut scene = weightless()?;
    let whirling = ball(0.1).at(DVec3::X).velocity(2.0 * DVec3::Y).angular_velocity(2.0 * DVec3::Z);
    let bob = scene.add(whirling.mass(3.0))?;
    let mut expect = Expect::default();
    for (name, joint) in pivots(bob) {
        expect.case(name);
        let mut universe = scene.clone();
        let joint = universe.add(joint)?;
        universe.run(0.5)?;
        let (bob, force) = (universe.get(bob)?, universe.get(joint)?.force());
        expect.percent("the speed", bob.velocity().length(), 2.0, 1.0);
        expect.percent("the pull", -force.dot(bob.position()), 3.0 * 2.0 * 2.0, 1.0);
    }
    Ok(())
}

in_both_models!(an_arms_joints_carry_the_links_beyond_them);
/// Links of 2 kg and 1 m, held level: the outer joint carries one at 0.5 m, and the inner one
/// carries that at 1.5 m as well.
fn an_arms_joints_carry_the_links_beyond_them(model: Model) -> Result<()> {
    let link = Part::new(Shape::cuboid([1.0, 0.1, 0.1]).at([0.5, 0.0, 0.0])).mass(2.0);
    let held = |parent, x| Joint::hinge(parent, [x, 0.0, 0.0], DVec3::Z).limits(0.0, 1.0);
    let arm = Object::new("base", Part::empty()).fixed_base(true);
    let arm = arm.part("upper", &link, held("base", 0.0)).part("lower", &link, held("upper", 1.0));
    let mut universe = awake()?;
    let arm = universe.add(arm.model(model))?;
    universe.run(2.0)?;
    let mut expect = Expect::default();
    for (name, mass, moment) in [("upper", 4.0, 4.0), ("lower", 2.0, 1.0)] {
        expect.case(name);
        let joint = universe.get(universe.joint(arm, name)?)?;
        expect.vector_percent("the force", joint.force(), DVec3::Y * mass * GRAVITY, 1.0);
        expect.vector_percent("the torque", joint.torque(), DVec3::Z * moment * GRAVITY, 1.0);
    }
    Ok(())
}
