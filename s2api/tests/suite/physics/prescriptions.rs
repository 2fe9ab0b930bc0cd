//! Coordinates whose motion is given, while the rest stay dynamic.

use super::fixture::*;
use s2api::DofStatus;
use std::f64::consts::{PI, TAU};

const JOINTED: [Model; 2] = [Model::Maximal, Model::Reduced];
/// What the gallery asks of a prescribed tower: 0.01°.
const EXACT: f64 = 0.01 * PI / 180.0;

fn sweep() -> Keyframes {
    Keyframes::cubic([(0.0, 0.0), (1.0, 1.5), (2.0, -1.0), (3.0, 0.0)]).looping()
}

/// Two spheres on one axis, with inertias of 3 and 1 kg·m².
fn tank(model: Model) -> Object {
    let sphere = |inertia: f64| Part::new(Shape::sphere(0.5)).mass(10.0 * inertia);
    let hinge = Joint::hinge("hull", [0.0, 1.0, 0.0], DVec3::Y);
    Object::new("hull", sphere(3.0)).part("turret", sphere(1.0), hinge).model(model)
}

/// A level bar of 2 kg, with its centre 0.5 m from a hinge on a fixed post.
fn boom(model: Model, hinge: impl FnOnce(Joint) -> Joint) -> Object {
    let bar = Part::new(Shape::cuboid([1.0, 0.05, 0.05])).mass(2.0);
    let pivot = Joint::hinge("post", DVec3::ZERO, DVec3::Z).on_child([-0.5, 0.0, 0.0]);
    Object::new("post", Part::empty()).fixed_base(true).part("boom", bar, hinge(pivot)).model(model)
}

fn status(universe: &Universe, object: ObjectHandle, name: &str) -> Result<DofStatus> {
    let dofs = universe.get(object)?.dofs()?;
    Ok(dofs.iter().find(|dof| dof.name() == name).expect("it has that DOF").status())
}

/// With no angular momentum, the hull turns back by a quarter of the turret's angle.
#[test]
fn a_turret_follows_its_curve_and_its_hull_turns_the_other_way() -> Result<()> {
    let mut expect = Expect::default();
    let keys = [(0.0, 0.0), (0.5, 1.0), (1.0, -0.5), (2.0, TAU)];
    let curves = [sweep(), Keyframes::linear(keys).looping(), Keyframes::cubic(keys)];
    for (model, curve) in JOINTED.into_iter().flat_map(|it| curves.iter().map(move |c| (it, c))) {
        expect.case(format_args!("{model} {curve:?}"));
        let mut universe = weightless()?;
        let tank =
            universe.add(tank(model).prescribe("turret", Prescription::curve(curve.clone())))?;
        let errors = universe.record(4.0, |universe| {
            let (tank, angle) = (universe.get(tank)?, curve.value(universe.time())?);
            let hull = tank.rotation().angle_between(DQuat::from_rotation_y(-angle / 4.0));
            Ok([tank.coordinate("turret")? - angle, hull, tank.angular_momentum().length()])
        })?;
        expect.at_most("the turret's error", worst(errors.iter().map(|it| it[0])), EXACT);
        expect.at_most("the hull's error", worst(errors.iter().map(|it| it[1])), 10.0 * EXACT);
        expect.at_most("the angular momentum", worst(errors.iter().map(|it| it[2])), 1e-6);
        expect
            .that("it is prescribed", status(&universe, tank, "turret")? == DofStatus::Prescribed);
        expect.that("the hull is free", status(&universe, tank, "hull.turn_y")? == DofStatus::Free);
    }
    Ok(())
}

#[test]
fn the_effort_is_that_of_inverse_dynamics() -> Result<()> {
    let (mut expect, curve) = (Expect::default(), sweep());
    let inertia = 2.0 * (1.0 + 0.05 * 0.05) / 12.0 + 2.0 * 0.25 + 0.3;
    for model in JOINTED {
        expect.case(model);
        let mut universe = awake()?;
        let boom = boom(model, |it| it.armature(0.3))
            .control("lift", Control::effort(["boom"]).value(50.0));
        let boom = universe.add(boom.prescribe("boom", Prescription::curve(curve.clone())))?;
        universe.step()?;
        let errors = universe.record(2.5, |universe| {
            let [start, middle, end] = [1.0, 0.5, 0.0].map(|it| universe.time() - it * STEP);
            let torque = inertia * (curve.rate(end)? - curve.rate(start)?) / STEP
                + GRAVITY * curve.value(middle)?.cos();
            Ok(universe.get(boom)?.prescribed_effort("boom")? - torque)
        })?;
        expect.at_most("the error", worst(errors), 0.01 * GRAVITY);
        let control = universe.get(universe.control(boom, "lift")?)?;
        expect.that("the control rests", control.effort() == 0.0);
    }
    Ok(())
}

#[test]
fn one_that_yields_gives_way_to_a_load_and_to_a_limit() -> Result<()> {
    let mut expect = Expect::default();
    for model in JOINTED {
        expect.case(model);
        let angle = |prescription: Prescription| {
            let mut universe = awake()?;
            let boom = boom(model, |it| it.limits(-2.0, 0.5).damper(2.0));
            let boom = universe.add(boom.prescribe("boom", prescription))?;
            universe.run(10.0)?;
            let boom = universe.get(boom)?;
            Ok::<_, Error>((boom.coordinate("boom")?, boom.prescribed_effort("boom")?))
        };
        expect.near("past the limit", angle(Prescription::position(1.0).ease(0.5))?.0, 1.0, EXACT);
        expect.near("with room", angle(Prescription::position(0.3).cap(30.0))?.0, 0.3, EXACT);
        let (stopped, effort) = angle(Prescription::position(1.0).cap(30.0))?;
        expect.near("at the limit", stopped, 0.5, 0.5_f64.to_radians());
        expect.percent("the effort there", effort, 30.0, 1.0);
        // Half the torque that would hold it level holds it at 60°.
        let sagged = angle(Prescription::position(0.0).cap(GRAVITY / 2.0))?.0;
        expect.percent("under the load", sagged, -PI / 3.0, 1.0);
    }
    Ok(())
}

/// Gravity drives Y, the user X and Z, and contacts limit both.
#[test]
fn a_walker_keeps_its_speed_falls_from_a_ledge_and_slides_along_a_wall() -> Result<()> {
    let mut expect = Expect::default();
    for &model in Model::ALL {
        expect.case(model);
        let mut universe = awake()?;
        universe.add(ground())?;
        universe.add(Object::fixed(Shape::cuboid([4.0, 3.0, 20.0])).at([0.0, 1.5, 0.0]))?;
        universe.add(Object::fixed(Shape::half_space(DVec3::NEG_X)).at([6.0, 0.0, 0.0]))?;
        let mut walker = ball(0.3).mass(80.0).model(model).friction(0.0).at([0.0, 3.3, 0.0]);
        for (dof, speed) in [("root.x", 2.0), ("root.z", 0.5)] {
            walker = walker.prescribe(dof, Prescription::velocity(speed).cap(2e3));
        }
        let walker = universe.add(walker)?;
        universe.run(0.5)?;
        expect.vector("in the open", universe.get(walker)?.velocity(), dvec3(2.0, 0.0, 0.5), REST);
        universe.run(0.8)?;
        let falling = universe.get(walker)?.velocity().y;
        universe.run(0.2)?;
        let expected = dvec3(2.0, falling - 0.2 * GRAVITY, 0.5);
        expect.vector("in the air", universe.get(walker)?.velocity(), expected, REST);
        let path = universe.record(10.0, |universe| Ok(universe.get(walker)?.position().x))?;
        expect.near("at the wall", worst(path), 5.7, GIVE);
        expect.vector("along it", universe.get(walker)?.velocity(), DVec3::Z * 0.5, REST);
        expect.percent("the push", universe.get(walker)?.prescribed_effort("root.x")?, 2e3, 1.0);
    }
    Ok(())
}

#[test]
fn each_dof_of_a_base_follows_alone() -> Result<()> {
    let mut expect = Expect::default();
    let names = ["root.x", "root.y", "root.z", "root.turn_x", "root.turn_y", "root.turn_z"];
    // Two turns and a half.
    let curve = Keyframes::cubic([(0.0, 0.0), (3.0, 2.5 * TAU)]);
    let kinds = Model::ALL.iter().map(|&model| cube().model(model));
    for (kind, object) in kinds.chain([cube().motion(Motion::Kinematic)]).enumerate() {
        for (index, name) in names.into_iter().enumerate() {
            expect.case(format_args!("kind {kind}, {name}"));
            let mut universe = weightless()?;
            let drift = DVec3::AXES[(index + 1) % 3];
            let object =
                object.clone().velocity(drift).prescribe(name, Prescription::curve(curve.clone()));
            let object = universe.add(object)?;
            let waits = index >= 3 && universe.get(object)?.model() == Model::Particle;
            let errors = universe.record(3.5, |universe| {
                let (pose, time) = (universe.get(object)?.pose(), universe.time());
                let mut way = [DVec3::ZERO; 2];
                way[index / 3][index % 3] = if waits { 0.0 } else { curve.value(time)? };
                let turn = pose.rotation.angle_between(DQuat::from_scaled_axis(way[1]));
                Ok(pose.position.distance(drift * time + way[0]) + turn)
            })?;
            expect.at_most("the error", worst(errors), EXACT);
            let expected = if waits { DofStatus::Locked } else { DofStatus::Prescribed };
            expect.that("its status says so", status(&universe, object, name)? == expected);
            expect.that("no Constraint shows", universe.constraints().count() == 0);
        }
    }
    Ok(())
}

#[test]
fn turns_of_a_base_leave_the_others_free_at_any_heading() -> Result<()> {
    let (mut expect, mut universe) = (Expect::default(), weightless()?);
    let [level, spin] = [Prescription::position(0.0), Prescription::velocity(3.0)];
    let round = Prescription::curve(Keyframes::linear([(0.0, 0.0), (1.0, 3.0)]).looping());
    let top = |x: f64| flywheel(1.0).at([x, 0.0, 0.0]);
    let upright =
        top(0.0).prescribe("root.turn_x", level.clone()).prescribe("root.turn_z", level.clone());
    let upright = universe.add(upright)?;
    let spun = universe.add(top(2.0).prescribe("root.turn_y", spin))?;
    let rolled = top(4.0).prescribe("root.turn_y", level.clone()).prescribe("root.turn_z", level);
    let rolled = universe.add(rolled.prescribe("root.turn_x", round.clone()))?;
    let tipped = universe.add(top(6.0).prescribe("root.turn_y", round))?;
    universe.get_mut(tipped)?.set_rotation(DQuat::from_rotation_x(0.5))?;
    let tilts = universe.drive(4.0, |universe| {
        for object in [upright, spun, rolled] {
            universe.get_mut(object)?.apply_torque([0.5, 1.0, 0.0])?;
        }
        Ok((universe.get(upright)?.rotation() * DVec3::Y).angle_between(DVec3::Y))
    })?;
    expect.at_most("the tilt", worst(tilts), EXACT);
    expect.vector(
        "the upright spin",
        universe.get(upright)?.angular_velocity(),
        DVec3::Y * 4.0,
        REST,
    );
    expect.vector(
        "the given spin",
        universe.get(spun)?.angular_velocity(),
        dvec3(2.0, 3.0, 0.0),
        REST,
    );
    expect.percent("its effort", universe.get(spun)?.prescribed_effort("root.turn_y")?, -1.0, 1.0);
    let error = universe.get(rolled)?.rotation().angle_between(DQuat::from_rotation_x(12.0));
    expect.at_most("the roll's error", error, EXACT);
    let rotation = universe.get(tipped)?.rotation();
    let twist = 2.0 * rotation.y.atan2(rotation.w);
    expect.near("the heading", (twist - 12.0 + PI).rem_euclid(TAU), PI, EXACT);
    expect.at_least("the free tilt", (rotation * DVec3::Y).angle_between(DVec3::Y), 0.1);
    Ok(())
}

#[test]
fn a_ball_is_prescribed_by_its_turns_or_by_its_own_coordinates() -> Result<()> {
    let mut expect = Expect::default();
    for (model, names) in JOINTED.into_iter().flat_map(|model| {
        [["twist", "swing_y", "swing_z"], ["turn_x", "turn_y", "turn_z"]].map(|it| (model, it))
    }) {
        expect.case(format_args!("{model} {names:?}"));
        let mut universe = awake()?;
        let mut boom = boom(model, |_| Joint::ball("post", DVec3::ZERO).on_child([-0.5, 0.0, 0.0]));
        for (name, angle) in names.into_iter().zip([0.0, 0.0, 0.6]) {
            boom = boom.prescribe(format!("boom.{name}"), Prescription::position(angle).ease(0.5));
        }
        let boom = universe.add(boom)?;
        universe.run(1.0)?;
        let view = universe.get(boom)?;
        expect.vector("its turns", DVec3::from_slice(&view.coordinates()?), DVec3::Z * 0.6, EXACT);
        let effort = view.prescribed_effort(&format!("boom.{}", names[2]))?;
        expect.percent("the effort", effort, GRAVITY * 0.6_f64.cos(), 1.0);
        expect.that("it says so", status(&universe, boom, "boom.turn_z")? == DofStatus::Prescribed);
        let piece = universe.split(universe.joint(boom, "boom")?)?;
        expect.percent("the fall once cut", universe.travel(piece, 1.0)?.y, -GRAVITY / 2.0, 1.0);
    }
    Ok(())
}

#[test]
fn positions_given_step_by_step_make_a_steady_motion_and_then_it_sleeps() -> Result<()> {
    let (mut expect, mut universe) = (Expect::default(), Universe::new());
    let lift = universe.add(cube())?;
    let rail = universe.add(Constraint::slider(World, lift).axis(DVec3::Y))?;
    universe.drive(1.0, |universe| {
        let height = 2.0 * (universe.time() + STEP);
        universe.get_mut(rail)?.set_prescription("offset", Prescription::position(height))
    })?;
    let state = universe.get(rail)?.coordinate("offset")?;
    expect.near("the height", state.position, 2.0, 1e-6);
    expect.near("the speed", state.velocity, 2.0, 1e-6);
    expect.percent("the effort", state.motor_effort, GRAVITY, 1.0);
    universe.drive(2.0, |universe| {
        universe.get_mut(rail)?.set_friction(0.0)?;
        universe.get_mut(rail)?.set_prescription("offset", Prescription::position(2.0))
    })?;
    expect.that("it sleeps", universe.get(lift)?.is_asleep());

    let later = Prescription::curve(Keyframes::step([(0.0, 2.0), (2.0, 2.1)]));
    universe.get_mut(rail)?.set_prescription("offset", later)?;
    universe.run(1.9)?;
    expect.that("it sleeps while the curve is flat", universe.get(lift)?.is_asleep());
    expect.near("the step", universe.travel(lift, 0.1)?.y, 0.1, 1e-6);
    universe.run(2.0)?;
    universe.get_mut(rail)?.set_prescription("offset", None)?;
    expect.percent("the fall", universe.travel(lift, 1.0)?.y, -GRAVITY / 2.0, 1.0);
    Ok(())
}

#[test]
fn it_holds_through_switches_and_waits_in_a_lump() -> Result<()> {
    let mut expect = Expect::default();
    let steady = Keyframes::linear([(0.0, 0.0), (1.0, 2.0)]).looping();
    for prescription in [Prescription::curve(steady), Prescription::velocity(2.0)] {
        expect.case(format_args!("{prescription:?}"));
        let mut universe = weightless()?;
        let tank = universe.add(tank(Model::Maximal).prescribe("turret", prescription))?;
        universe
            .drive(1.0, |universe| universe.switch(tank, JOINTED[universe.steps() as usize % 2]))?;
        expect.near("the angle", universe.get(tank)?.coordinate("turret")?, 2.0, 0.01);
        for (coarse, seconds) in [(Model::Rigid, 1.0), (Model::Particle, 0.5), (Model::Rigid, 0.0)]
        {
            let frozen = universe.get(tank)?.coordinate("turret")?;
            universe.switch(tank, coarse)?;
            universe.run(seconds)?;
            expect.that("it is locked", status(&universe, tank, "turret")? == DofStatus::Locked);
            universe.switch(tank, Model::Reduced)?;
            let mut speeds = vec![0.0];
            speeds.extend(universe.record(1.0, |universe| universe.get(tank)?.speed("turret"))?);
            // The cubic that catches up in 0.25 s starts at 4·v/0.25 s, which is 0.53 rad/s a step.
            let jolt = worst(speeds.array_windows().map(|[before, after]| after - before));
            expect.at_most("the jolt", jolt, 4.0 * 2.0 / 0.25 * STEP);
            expect.near("the speed", speeds[60], 2.0, 1e-6);
            // A velocity that eases in loses half of those 0.25 s.
            let turned = universe.get(tank)?.coordinate("turret")? - frozen;
            expect.that("it goes on from where it was", (1.74..2.0 + EXACT).contains(&turned));
        }
    }
    Ok(())
}

#[test]
fn it_outlasts_a_merge_and_a_split() -> Result<()> {
    let (mut expect, mut universe, curve) = (Expect::default(), weightless()?, sweep());
    let follow = Prescription::curve(curve.clone());
    let base = universe.add(cube().prescribe("root.x", follow.clone()))?;
    let rotor = universe.add(cube().name("rotor").at([0.0, 1.0, 0.0]))?;
    let tip = universe.add(cube().name("tip").at([0.0, 2.0, 0.0]))?;
    universe.add(Constraint::hinge(base, rotor).axis(DVec3::Y))?;
    // This one is turned round.
    universe.add(Constraint::hinge(tip, rotor).axis(DVec3::Y).prescribe("angle", follow))?;
    universe.run(0.4)?;
    let refusal = universe.merge([rotor, base], Model::Maximal).map_err(|it| it.kind());
    expect.that("a prescribed root isn't taken in", refusal == Err(ErrorKind::Mismatch));
    universe.merge([base, rotor, tip], Model::Reduced)?;
    universe.run(0.4)?;
    expect.near("merged", universe.get(base)?.coordinate("tip")?, curve.value(0.8)?, EXACT);
    let piece = universe.split(universe.joint(base, "rotor")?)?;
    universe.run(0.4)?;
    expect.near("split", universe.get(piece)?.coordinate("tip")?, curve.value(1.2)?, EXACT);
    expect.near("the base", universe.get(base)?.position().x, curve.value(1.2)?, EXACT);
    universe.remove_all([base, piece])?;
    universe.step()
}
