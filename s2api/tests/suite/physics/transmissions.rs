//! Pulleys, screws, gears, couplings and six-axis joints.

use super::fixture::*;
use std::f64::consts::TAU;

fn hang(
    universe: &mut Universe,
    masses: [f64; 2],
    ratio: f64,
) -> Result<(Vec<ObjectHandle>, ConstraintHandle)> {
    let blocks = universe
        .add_all([0, 1].map(|side| cube().mass(masses[side]).at([4.0 * side as f64, -3.0, 0.0])))?;
    let [left, right] = [0.0, 4.0].map(|x| Connector::point(World, DVec3::X * x));
    let rope = universe.add(Constraint::pulley(blocks[0], left, right, blocks[1], ratio))?;
    Ok((blocks, rope))
}

/// Wheels on axles along Z, with these moments of inertia.
fn wheels<const N: usize>(
    universe: &mut Universe,
    inertias: [f64; N],
) -> Result<Vec<ConstraintHandle>> {
    let wheels = universe.add_all(
        (0..N).map(|index| flywheel(inertias[index]).at([2.0 * index as f64, 0.0, 0.0])),
    )?;
    universe.add_all(wheels.iter().map(|&wheel| Constraint::hinge(World, wheel).axis(DVec3::Z)))
}

#[test]
fn a_pulleys_rope_goes_slack_when_the_heavy_block_lands() -> Result<()> {
    let mut expect = Expect::default();
    for ((method, system), guides) in
        each(systems(), [None, Some(Model::Maximal), Some(Model::Reduced)])
    {
        expect.case(format!("{method}, guides: {guides:?}"));
        expect_slack(&mut expect, system, guides)?;
    }
    Ok(())
}

/// The blocks hang freely, or run on the guides of one Object.
fn expect_slack(expect: &mut Expect, system: System, guides: Option<Model>) -> Result<()> {
    let mut universe = awake_with(system)?;
    let (objects, rope) = hang(&mut universe, [3.0, 2.0], 1.0)?;
    let blocks = [universe.part(objects[0], "root")?, universe.part(objects[1], "root")?];
    if let Some(model) = guides {
        let post = universe.add(post())?;
        universe.add_all(objects.iter().map(|&it| Constraint::slider(post, it).axis(DVec3::Y)))?;
        universe.merge([post, objects[0], objects[1]], model)?;
    }
    universe.add(Object::fixed(Shape::cube(1.0)).at([0.0, -4.75, 0.0]))?;
    let series = universe.record(3.0, |it| {
        let length = it.get(rope)?.coordinate("length")?;
        let (heavy, light) = (it.get(blocks[0])?, it.get(blocks[1])?);
        Ok([-heavy.velocity().y, light.position().y, -length.limit_effort, length.position])
    })?;
    let column = |index: usize| series.iter().map(move |row| row[index]);
    let step = universe.time_step();
    let at = |time: f64| series[(time / step).round() as usize - 1];
    expect.percent("the acceleration", at(0.5)[0] / 0.5, 1.962, 1.0);
    expect.percent("the tension", at(0.5)[2], 23.54, 1.0);
    expect.near("the landing speed", worst(column(0)), 1.98, 1.962 * STEP);
    expect.near("the further rise", column(1).fold(f64::MIN, f64::max) + 2.0, 0.2, 0.035);
    expect.near("the tension in flight", at(1.2)[2], 0.0, 1e-6);
    expect.at_least("the least tension", column(2).fold(0.0, f64::min), -1e-6);
    expect.at_most("the length", worst(column(3)), 6.0 + GIVE);
    Ok(())
}

#[test]
fn a_tackle_trades_way_for_force() -> Result<()> {
    let (mut universe, mut expect) = (awake()?, Expect::default());
    let (blocks, rope) = hang(&mut universe, [2.0, 3.0], 3.0)?;
    universe.run(0.5)?;
    let acceleration = GRAVITY * (2.0 - 3.0 / 3.0) / (2.0 + 3.0 / 9.0);
    expect.percent(
        "the hauling speed",
        universe.get(blocks[0])?.velocity().y,
        -acceleration / 2.0,
        0.1,
    );
    expect.percent("the load's", universe.get(blocks[1])?.velocity().y, acceleration / 6.0, 0.1);
    expect.percent("the lift", universe.get(rope)?.force().y, 6.0 * (GRAVITY - acceleration), 0.1);
    Ok(())
}

#[test]
fn a_nut_runs_down_its_thread_in_any_model_and_keeps_its_turns() -> Result<()> {
    let (lead, inertia, mut expect) = (-0.1, 0.4 * 0.1 * 0.1, Expect::default());
    let pitch = lead / TAU;
    let acceleration = -GRAVITY * pitch / (inertia + pitch * pitch);
    let thread = Joint::screw("root", DVec3::ZERO, DVec3::Y, lead).start(20.0).start_velocity(3.0);
    let bolt = cube().fixed_base(true).part("nut", Part::new(Shape::sphere(0.1)).mass(1.0), thread);
    for models in [[Model::Maximal; 2], [Model::Reduced; 2], [Model::Reduced, Model::Maximal]] {
        expect.case(format_args!("{models:?}"));
        let mut universe = awake()?;
        let bolt = universe.add(&bolt)?;
        for model in models.repeat(2) {
            universe.switch(bolt, model)?;
            universe.run(0.25)?;
        }
        let (angle, nut) = (universe.get(bolt)?.coordinate("nut")?, universe.part(bolt, "nut")?);
        expect.percent("the rate", universe.get(bolt)?.speed("nut")?, 3.0 + acceleration, 1.0);
        expect.percent("the angle", angle, 23.0 + acceleration / 2.0, 1.0);
        expect.near("the height", universe.get(nut)?.position().y, angle * pitch, 1e-4);
        universe.get_mut(bolt)?.set_speed("nut", 0.0)?;
        universe.get_mut(bolt)?.set_coordinate("nut", -50.0)?;
        universe.step()?;
        expect.near(
            "the height that was set",
            universe.get(nut)?.position().y,
            -50.0 * pitch,
            1e-3,
        );
    }
    Ok(())
}

#[test]
fn each_of_six_axes_does_as_it_is_told_in_a_constraint_and_in_a_tree() -> Result<()> {
    let (free, mut expect) = (Coordinate::new(), Expect::default());
    let settings = [
        ("offset_x", free.limits(-1.0, 0.3).motor(Motor::effort(2.0))),
        ("offset_y", free.spring(200.0).damper(30.0)),
        ("offset_z", free.motor(Motor::velocity(0.1, 50.0))),
        ("twist", free.motor(Motor::servo(0.7, 20.0, 3.0))),
        ("swing_y", free.limits(0.0, 0.0)),
        ("swing_z", free.limits(0.0, 0.0)),
    ];
    let joint = settings
        .iter()
        .fold(Joint::six_axis("root", DVec3::ZERO), |it, (name, own)| it.coordinate(name, *own));
    let block = Part::new(Shape::cube(0.5)).mass(1.0);
    for model in [None, Some(Model::Maximal), Some(Model::Reduced)] {
        expect.case(format_args!("{model:?}"));
        let mut universe = awake()?;
        let object = universe.add(match model {
            Some(model) => {
                cube().fixed_base(true).part("block", &block, joint.clone()).model(model)
            }
            None => cube(),
        })?;
        if model.is_none() {
            universe.add(
                settings.iter().fold(Constraint::six_axis(World, object), |it, (name, own)| {
                    it.coordinate(name, *own)
                }),
            )?;
        }
        let part = universe.get(object)?.parts().last().expect("it has a part").handle();
        universe.drive(3.0, |it| it.get_mut(part)?.apply_torque([0.0, 2.0, 1.0]))?;
        let pose = universe.get(part)?.pose();
        expect.vector("the position", pose.position, dvec3(0.3, -GRAVITY / 200.0, 0.3), 1e-3);
        expect.vector("the turn", pose.rotation.to_scaled_axis(), DVec3::X * 0.7, 1e-3);
    }
    Ok(())
}

#[test]
fn gears_share_a_torque_over_many_turns_and_mesh_again_as_they_lie() -> Result<()> {
    let (mut universe, mut expect) = (awake()?, Expect::default());
    let axles = wheels(&mut universe, [0.1, 0.9])?;
    let gear = universe.add(Constraint::gear(axles[0], axles[1], -1.0 / 3.0))?;
    universe.get_mut(axles[0])?.set_motor(Motor::effort(2.0))?;
    universe.run(3.0)?;
    let angles = |it: &Universe| {
        Ok::<_, Error>([it.get(axles[0])?.position(), it.get(axles[1])?.position()])
    };
    let [first, second] = angles(&universe)?;
    expect.percent("the first angle, at 2 / (0.1 + 0.9/9) rad/s²", first, 45.0, 1.0);
    expect.near("the second", second, -first / 3.0, 1e-4);
    expect.vector_percent("the torque", universe.get(gear)?.torque(), DVec3::Z * -3.0, 0.1);

    universe.get_mut(gear)?.set_enabled(false);
    universe.run(1.0)?;
    expect.percent("the free wheel's rate", universe.get(axles[1])?.velocity(), -10.0, 0.1);
    let before = angles(&universe)?;
    universe.get_mut(gear)?.set_enabled(true);
    universe.run(1.0)?;
    let after = angles(&universe)?;
    expect.near(
        "the second's turn since",
        after[1] - before[1],
        (before[0] - after[0]) / 3.0,
        1e-3,
    );
    Ok(())
}

#[test]
fn a_differential_gives_both_wheels_the_same_torque() -> Result<()> {
    let (mut universe, mut expect) = (awake()?, Expect::default());
    let axles = wheels(&mut universe, [0.1, 0.2, 0.4])?;
    let coupling =
        universe.add(Constraint::coupling(axles.iter().copied().zip([-2.0, 1.0, 1.0]), 0.0))?;
    universe.get_mut(axles[0])?.set_motor(Motor::effort(5.0))?;
    universe.run(2.0)?;
    // From -2·(5 - 2·λ)/0.1 + λ/0.2 + λ/0.4 = 0.
    let (effort, condition) =
        (100.0 / 47.5, universe.get(coupling)?.conditions().next().expect("it has one"));
    expect.percent("the effort", condition.effort, effort, 0.1);
    expect.near("the error", condition.error, 0.0, 1e-4);
    for (axle, inertia) in [(axles[1], 0.2), (axles[2], 0.4)] {
        expect.percent(
            "a wheel's rate",
            universe.get(axle)?.velocity(),
            2.0 * effort / inertia,
            0.1,
        );
    }
    Ok(())
}

#[test]
fn a_pinion_drives_a_wagon_round_laps_of_its_rail() -> Result<()> {
    let (mut universe, mut expect) = (awake()?, Expect::default());
    let track = Curve::closed_spline([
        [0.0, 0.0, 1.0],
        [1.0, 0.2, 0.0],
        [0.0, 0.0, -1.0],
        [-1.0, 0.3, 0.0],
    ])?;
    let cog = Joint::hinge("root", DVec3::ZERO, DVec3::Z).motor(Motor::velocity(20.0, 1e3));
    let wagon = universe.add(cube().pose(track.pose_at(0.0)?).part(
        "cog",
        Part::new(Shape::sphere(0.1)),
        cog,
    ))?;
    let rail = universe.add(Constraint::rail(Connector::curve(World, &track), wagon))?;
    let cog = universe.joint(wagon, "cog")?;
    universe.add(Constraint::rack_and_pinion(cog, rail, 0.1))?;
    for model in [Model::Reduced, Model::Maximal, Model::Rigid, Model::Reduced] {
        universe.switch(wagon, model)?;
        universe.run(2.5)?;
        expect.near(
            "the place",
            universe.get(rail)?.position(),
            0.1 * universe.get(cog)?.position(),
            GIVE,
        );
    }
    expect.percent(
        "the way, at 2 m/s but for when the cog was frozen",
        universe.get(rail)?.position(),
        15.0,
        1.0,
    );
    Ok(())
}
