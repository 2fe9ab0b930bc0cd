//! Two routes to each answer.

use super::{Case, Outcome, alone, assert_alike, assert_fails, dot, on_random_trees};
use s2api::Mechanism;
use s2api::prelude::*;

fn forward(mechanism: &mut Mechanism, efforts: &[f64]) -> s2api::Result<Vec<f64>> {
    let mut accelerations = vec![0.0; efforts.len()];
    mechanism.forward_dynamics(efforts, &mut accelerations).map(|()| accelerations)
}

fn inverse(mechanism: &mut Mechanism, accelerations: &[f64]) -> s2api::Result<Vec<f64>> {
    let mut efforts = vec![0.0; accelerations.len()];
    mechanism.inverse_dynamics(accelerations, &mut efforts).map(|()| efforts)
}

fn add_scaled(values: &[f64], others: &[f64], factor: f64) -> Vec<f64> {
    values.iter().zip(others).map(|(value, other)| value + other * factor).collect()
}

#[test]
fn forward_dynamics_undoes_inverse_dynamics_whatever_is_held() -> Outcome {
    on_random_trees(200, |Case { mut random, mut mechanism, count, universe, object }| {
        let mut accelerations = random.numbers(count);
        let efforts = inverse(&mut mechanism, &accelerations)?;
        assert_alike(&forward(&mut mechanism, &efforts)?, &accelerations, 1e-11);

        let mut pushes = vec![0.0; count];
        for (index, dof) in universe.get(object)?.dofs()?.iter().enumerate() {
            if random.below(3) == 0 {
                mechanism.hold(&dof.name(), true)?;
                (accelerations[index], pushes[index]) = (0.0, random.number());
            }
        }
        let efforts = add_scaled(&inverse(&mut mechanism, &accelerations)?, &pushes, 1.0);
        assert_alike(&forward(&mut mechanism, &efforts)?, &accelerations, 1e-11);
        Ok(())
    })
}

#[test]
fn the_mass_matrix_agrees_with_inverse_dynamics_and_the_energy_of_the_parts() -> Outcome {
    on_random_trees(200, |Case { mut random, mut mechanism, count, universe, object }| {
        let mut matrix = vec![f64::NAN; count * count];
        mechanism.mass_matrix(&mut matrix)?;
        let times = |vector: &[f64]| -> Vec<f64> {
            (0..count).map(|row| dot(&matrix[row * count..], vector)).collect()
        };
        let accelerations = random.numbers(count);
        let bias = inverse(&mut mechanism, &vec![0.0; count])?;
        let efforts = add_scaled(&bias, &times(&accelerations), 1.0);
        assert_alike(&inverse(&mut mechanism, &accelerations)?, &efforts, 1e-13);
        let energy = 0.5 * dot(mechanism.speeds(), &times(mechanism.speeds()));
        assert_alike(&[energy], &[universe.get(object)?.kinetic_energy()], 1e-13);
        Ok(())
    })
}

#[test]
fn jacobians_agree_with_finite_differences() -> Outcome {
    on_random_trees(200, |mut case| {
        let mut jacobian = vec![f64::NAN; 6 * case.count];
        for part in case.parts() {
            let point = case.random.vector();
            let pose_at = |time| {
                let mut moved = case.mechanism.clone();
                moved.advance(time)?;
                moved.pose(part).map(|pose| pose * Pose::from_position(point))
            };
            let (before, after) = (pose_at(-1e-5)?, pose_at(1e-5)?);
            let turn = after.rotation * before.rotation.conjugate();
            let change = [after.position - before.position, turn.xyz() * 2.0 * turn.w.signum()];
            case.mechanism.jacobian(part, point, &mut jacobian)?;
            let row = |row| dot(&jacobian[row * case.count..], case.mechanism.speeds());
            let rates = change.map(|it| (it / 2e-5).to_array());
            assert_alike(rates.as_flattened(), &[0, 1, 2, 3, 4, 5].map(row), 1e-8);
        }
        Ok(())
    })
}

/// The rates are central differences of sums over the parts, which owe nothing to the dynamics.
#[test]
fn a_free_base_keeps_momentum_and_gains_the_work_of_its_joints() -> Outcome {
    on_random_trees(100, |Case { mut random, mut universe, object, .. }| {
        universe.set_gravity(DVec3::ZERO)?;
        universe.get_mut(object)?.set_fixed_base(false)?;
        let mut mechanism = universe.get(object)?.mechanism()?;
        let mut efforts = random.numbers(mechanism.speeds().len());
        efforts[..6].fill(0.0);
        let accelerations = forward(&mut mechanism, &efforts)?;
        let mut totals_at = |time| {
            let mut moved = mechanism.clone();
            moved.advance(time)?;
            let mut view = universe.get_mut(object)?;
            view.set_coordinates(moved.coordinates())?;
            view.set_speeds(&add_scaled(moved.speeds(), &accelerations, time))?;
            let view = view.read();
            let momenta = [view.momentum(), view.angular_momentum()].map(|it| it.to_array());
            s2api::Result::<_>::Ok([momenta.as_flattened(), &[view.kinetic_energy()]].concat())
        };
        let change = add_scaled(&totals_at(1e-6)?, &totals_at(-1e-6)?, -1.0);
        let rates: Vec<_> = change.iter().map(|it| it / 2e-6).collect();
        let power = dot(&efforts, mechanism.speeds());
        assert_alike(&rates, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, power], 1e-6);
        Ok(())
    })
}

#[test]
fn forward_dynamics_foresees_a_short_step() -> Outcome {
    const STEP: f64 = 2e-3;
    on_random_trees(40, |Case { mut universe, mut mechanism, object, count, .. }| {
        let mut system = universe.get_mut(universe.default_system())?;
        system.set_time_step(STEP)?;
        system.set_substeps(300)?;
        let mut step = || {
            universe.step()?;
            mechanism.sync(&universe)?;
            let accelerations = forward(&mut mechanism, &vec![0.0; count])?;
            s2api::Result::<_>::Ok((universe.get(object)?.speeds()?, accelerations))
        };
        // The first step lets the solver find the joints' forces.
        let (before, after) = (step()?, step()?);
        let found: Vec<_> =
            add_scaled(&after.0, &before.0, -1.0).iter().map(|it| it / STEP).collect();
        let mean: Vec<_> = before.1.iter().zip(after.1).map(|(a, b)| a.midpoint(b)).collect();
        // The solver iterates, and is furthest off on sliders that carry sliders.
        assert_alike(&found, &mean, 5e-3);
        Ok(())
    })
}

/// A point mass on a rod of 2 m, behind one hinge for each axis, with no mass in between.
fn gimbal(axes: &[DVec3]) -> s2api::Result<Mechanism> {
    let mut object = Object::new("0", Part::empty()).fixed_base(true).model(Model::Rigid);
    for (index, &axis) in axes.iter().enumerate() {
        let hinge = Joint::hinge(index.to_string(), DVec3::ZERO, axis);
        object = object.part((index + 1).to_string(), Part::empty(), hinge);
    }
    let rod = Joint::fixed(axes.len().to_string(), [0.0, -2.0, 0.0]);
    let (universe, object) = alone(object.part("bob", Part::empty().mass(3.0), rod))?;
    universe.get(object)?.mechanism()
}

#[test]
fn a_spherical_pendulum_needs_no_mass_between_its_hinges() -> Outcome {
    let mut mechanism = gimbal(&[DVec3::Y, DVec3::Z])?;
    let (tilt, [round, out]) = (0.7_f64, [1.3, -0.4]);
    mechanism.set_coordinates(&[2.0, tilt])?;
    mechanism.set_speeds(&[round, out])?;
    let expected =
        [-2.0 * round * out / tilt.tan(), tilt.sin() * (round * round * tilt.cos() - 9.81 / 2.0)];
    assert_alike(&forward(&mut mechanism, &[0.0; 2])?, &expected, 1e-14);
    Ok(())
}

#[test]
fn a_motion_that_moves_no_mass_is_named() -> Outcome {
    let mut mechanism = gimbal(&[DVec3::X, DVec3::Y, DVec3::Z])?;
    mechanism.set_coordinates(&[0.3, 0.4, 0.5])?;
    assert_fails(forward(&mut mechanism, &[0.0; 3]), ErrorKind::NoMass, "DOF `1`");
    mechanism.hold("2", true)?;
    assert_eq!(forward(&mut mechanism, &[0.0; 3])?[1], 0.0);
    Ok(())
}

/// Falling freely, a chain keeps its shape. Rounding in any link would show as a bend.
#[test]
fn a_long_chain_far_from_the_origin_keeps_its_digits() -> Outcome {
    let link = Part::new(Shape::cuboid([1.0, 0.1, 0.1])).mass(1.0);
    let chain = (1..3000).fold(Object::new("0", &link).at([1e9, 0.0, 0.0]), |chain, index| {
        let joint =
            Joint::ball((index - 1).to_string(), [0.5, 0.0, 0.0]).on_child([-0.5, 0.0, 0.0]);
        chain.part(index.to_string(), &link, joint.start_rotation(DQuat::from_rotation_y(1e-3)))
    });
    let (universe, chain) = alone(chain)?;
    let mut mechanism = universe.get(chain)?.mechanism()?;
    let mut expected = vec![0.0; mechanism.speeds().len()];
    let found = forward(&mut mechanism, &expected)?;
    expected[1] = -9.81;
    assert_alike(&found, &expected, 1e-12);
    Ok(())
}
