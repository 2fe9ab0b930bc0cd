//! Soft Constraints, and armature.

use super::fixture::*;
use std::f64::consts::TAU;

#[test]
fn a_soft_constraint_gives_by_its_load_over_its_stiffness() -> Result<()> {
    let mut expect = Expect::default();
    let rubber = Softness::new().linear(400.0, 40.0);
    for &model in Model::ALL {
        type Joining = fn(ObjectHandle) -> Constraint;
        let kinds: [Joining; 4] = [
            |it| Constraint::ball(World, it),
            |it| Constraint::fixed(World, it),
            |it| Constraint::slider(World, it).axis(DVec3::X),
            |it| Constraint::rope(Connector::point(World, DVec3::Y), it, 1.0),
        ];
        for (index, join) in kinds.into_iter().enumerate() {
            expect.case(format_args!("{model}, kind {index}"));
            let mut universe = awake()?;
            let weight = universe.add(cube())?;
            let mount = universe.add(join(weight).softness(rubber))?;
            universe.switch(weight, model)?;
            expect.percent("the sag", universe.travel(weight, 2.0)?.y, -GRAVITY / 400.0, 1.0);
            expect.percent("the force", universe.get(mount)?.force().y, GRAVITY, 1.0);
            expect.that("it reads back", universe.get(mount)?.softness() == rubber);
            universe.get_mut(mount)?.set_softness(Softness::new())?;
            universe.run(1.0)?;
            expect.near("rigid again", universe.get(weight)?.position().y, 0.0, 0.001);
        }
    }
    Ok(())
}

#[test]
fn a_soft_weld_rings_at_its_own_rates_and_stays_a_constraint() -> Result<()> {
    let (mut expect, mut universe) = (Expect::default(), weightless()?);
    let wheel =
        universe.add(flywheel(0.5).velocity([0.1, 0.0, 0.0]).angular_velocity([0.0, 0.1, 0.0]))?;
    let softness = Softness::new().linear(80.0, 0.0).angular(18.0, 0.0);
    universe.add(Constraint::fixed(World, wheel).softness(softness))?;
    let poses = universe.record(3.0, |universe| Ok(universe.get(wheel)?.pose()))?;
    let series = |read: fn(&Pose) -> f64| poses.iter().map(read).collect::<Vec<_>>();
    expect.percent("the bounce", period(&series(|it| it.position.x)), TAU / 4.0, 1.0);
    expect.percent("the twist", period(&series(|it| it.rotation.y)), TAU / 6.0, 1.0);

    let other = universe.add(cube().at([2.0, 0.0, 0.0]))?;
    universe.add(Constraint::fixed(wheel, other).softness(softness))?;
    expect.that("it is no joint", universe.merge([wheel, other], Model::Maximal).is_err());
    Ok(())
}

/// A hub of 3 kg·m² carries a rotor of 1, whose armature is 2. With a torque of 1 between them,
/// the coordinate's inertia is 2 + 3·1/(3 + 1), and the armature has no angular momentum.
#[test]
fn armature_adds_to_the_inertia_of_its_coordinate_alone() -> Result<()> {
    let mut expect = Expect::default();
    for model in [Model::Maximal, Model::Reduced] {
        expect.case(model);
        let sphere = |inertia: f64| Part::new(Shape::sphere(0.5)).mass(10.0 * inertia);
        let hinge = Joint::hinge("hub", DVec3::Y, DVec3::Y).armature(2.0).motor(Motor::effort(1.0));
        let mut universe = weightless()?;
        let motor = universe
            .add(Object::new("hub", sphere(3.0)).part("rotor", sphere(1.0), hinge).model(model))?;
        universe.run(2.0)?;
        let (motor, speed) = (universe.get(motor)?, 2.0 / 2.75);
        expect.percent("the speed", motor.speed("rotor")?, speed, 0.01);
        expect.percent("the energy", motor.kinetic_energy(), 0.5 * 2.75 * speed * speed, 0.01);
        expect.at_most("the angular momentum", motor.angular_momentum().length(), 1e-9);

        let mut mechanism = motor.mechanism()?;
        let (mut matrix, mut accelerations, mut efforts) = ([0.0; 49], [0.0; 7], [0.0; 7]);
        mechanism.mass_matrix(&mut matrix)?;
        expect.near("its entry in the mass matrix", matrix[48], 3.0, 1e-12);
        mechanism.forward_dynamics(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0], &mut accelerations)?;
        expect.near("the acceleration", accelerations[6], 1.0 / 2.75, 1e-12);
        mechanism.inverse_dynamics(&accelerations, &mut efforts)?;
        expect.near("the effort", efforts[6], 1.0, 1e-12);
    }
    Ok(())
}

/// Weights of 1 and 3 kg hang from a pulley, so the tension is 2·m₁·m₂·g/(m₁ + m₂) = 1.5 g.
#[test]
fn a_rope_over_a_pulley_stretches_and_can_be_reeled_in() -> Result<()> {
    let (mut expect, mut universe) = (Expect::default(), awake()?);
    let [light, heavy] =
        [(0.0, 1.0), (2.0, 3.0)].map(|(x, mass)| cube().mass(mass).at([x, -20.0, 0.0]));
    let [left, right] = [0.0, 2.0].map(|x| Connector::point(World, [x, 0.0, 0.0]));
    let (light, heavy) = (universe.add(light)?, universe.add(heavy)?);
    let rope = Constraint::pulley(light, left, right, heavy, 1.0);
    let rope = universe.add(rope.softness(Softness::new().linear(500.0, 40.0)))?;
    universe.run(1.0)?;
    expect.percent(
        "the stretch",
        universe.get(rope)?.position() - 40.0,
        1.5 * GRAVITY / 500.0,
        1.0,
    );

    universe.get_mut(rope)?.set_prescription("length", Prescription::position(39.0).ease(0.5))?;
    universe.run(1.0)?;
    let length = universe.get(rope)?.coordinate("length")?;
    expect.near("the length", length.position, 39.0, 1e-6);
    expect.percent("the winch's pull", length.motor_effort, -1.5 * GRAVITY, 1.0);
    Ok(())
}

/// A ball of 1 kg·m² has armatures of 1, 2 and 3 about the axes of its socket. So a torque adds
/// τ·t/(2, 3, 4) to its spin, however many times it goes over.
#[test]
fn armature_on_a_ball_adds_to_the_inertia_about_each_axis_in_every_pose() -> Result<()> {
    let (mut expect, inertia, torque) =
        (Expect::default(), dvec3(2.0, 3.0, 4.0), dvec3(2.0, -9.0, 4.0));
    let sockets = [Joint::ball("root", DVec3::ZERO), Joint::six_axis("root", DVec3::ZERO)];
    for (kind, socket) in sockets.into_iter().enumerate() {
        let turns = ["twist", "swing_y", "swing_z"].into_iter().zip([1.0, 2.0, 3.0]);
        let socket = turns
            .fold(socket, |it, (name, own)| it.coordinate(name, Coordinate::new().armature(own)));
        let object = post().part("ball", Part::new(Shape::sphere(0.5)).mass(10.0), socket);
        for model in [Model::Maximal, Model::Reduced] {
            for integrator in [s2api::Integrator::Euler, s2api::Integrator::Rk4] {
                expect.case(format_args!("kind {kind}, {model}, {integrator:?}"));
                let mut universe = awake_with(System::new().integrator(integrator))?;
                let object = universe.add(object.clone().model(model).gravity_scale(0.0))?;
                let ball = universe.part(object, "ball")?;
                universe.drive(3.0, |it| it.get_mut(ball)?.apply_torque(torque))?;
                let (object, spin) = (universe.get(object)?, 3.0 * torque / inertia);
                expect.vector_percent(
                    "the spin",
                    universe.get(ball)?.angular_velocity(),
                    spin,
                    0.01,
                );
                expect.percent(
                    "the energy",
                    object.kinetic_energy(),
                    spin.dot(inertia * spin) / 2.0,
                    0.02,
                );

                let count = object.dofs()?.len();
                let mut matrix = vec![0.0; count * count];
                object.mechanism()?.mass_matrix(&mut matrix)?;
                let diagonal = [3, 2, 1].map(|back| matrix[(count - back) * (count + 1)]);
                expect.vector("the mass matrix", diagonal.into(), inertia, 1e-12);
            }
        }
    }
    Ok(())
}
