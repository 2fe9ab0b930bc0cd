//! Poses and velocities for all parts at once, which are refused or projected.

use super::*;
use s2api::ObjectRef;

fn poses(object: ObjectRef) -> Vec<Pose> {
    object.parts().map(|part| part.pose()).collect()
}

fn velocities(object: ObjectRef) -> Vec<(DVec3, DVec3)> {
    object.parts().map(|part| (part.velocity(), part.angular_velocity())).collect()
}

#[test]
fn what_the_joints_allow_is_taken_exactly() -> Outcome {
    on_random_trees(40, |mut case| {
        let model = [Model::Maximal, Model::Reduced][case.random.below(2)];
        let fit = [Fit::Exact, Fit::Nearest][case.random.below(2)];
        case.universe.switch(case.object, model)?;
        let mut other = case.universe.clone();
        let (coordinates, speeds) =
            (case.random.numbers(case.count), case.random.numbers(case.count));
        other.get_mut(case.object)?.set_coordinates(&coordinates)?;
        other.get_mut(case.object)?.set_speeds(&speeds)?;
        let mut object = case.universe.get_mut(case.object)?;
        object.set_part_poses(&poses(other.get(case.object)?), fit)?;
        object.set_part_velocities(&velocities(other.get(case.object)?), fit)?;
        assert_alike(&object.read().coordinates()?, &coordinates, 1e-10);
        assert_alike(&object.read().speeds()?, &speeds, 1e-10);
        Ok(())
    })
}

/// The least squares keep the first moment. Comparing squares leaves half the digits.
#[test]
fn the_rest_is_refused_or_keeps_its_centre_of_mass_and_momentum() -> Outcome {
    on_random_trees(60, |mut case| {
        let Case { random, universe, object, .. } = &mut case;
        universe.switch(*object, Model::ALL[random.below(Model::ALL.len())])?;
        universe.get_mut(*object)?.set_fixed_base(false)?;
        let masses: Vec<_> =
            universe.get(*object)?.parts().map(|it| it.mass_properties()).collect();
        let mut asked = poses(universe.get(*object)?);
        asked.iter_mut().for_each(|pose| {
            *pose = *pose
                * Pose::new(random.vector() * 0.1, DQuat::from_scaled_axis(random.vector() * 0.2))
        });
        let moving: Vec<_> = masses.iter().map(|_| (random.vector(), DVec3::ZERO)).collect();

        let hash = universe.state_hash();
        assert_fails(
            universe.get_mut(*object)?.set_part_poses(&asked, Fit::Exact),
            ErrorKind::Mismatch,
            "its pose is",
        );
        assert_fails(
            universe.get_mut(*object)?.set_part_velocities(&moving, Fit::Exact),
            ErrorKind::Mismatch,
            "its velocity is",
        );
        assert_eq!(universe.state_hash(), hash);

        let mut object = universe.get_mut(*object)?;
        object.set_part_poses(&asked, Fit::Nearest)?;
        object.set_part_velocities(&moving, Fit::Nearest)?;
        let object = object.read();
        assert_closed(object);
        let moment: DVec3 = masses
            .iter()
            .zip(&asked)
            .map(|(it, pose)| pose.transform_point(it.center) * it.mass)
            .sum();
        assert_alike(
            &object.center_of_mass().to_array(),
            &(moment / object.mass()).to_array(),
            1e-6,
        );
        let momentum: DVec3 = masses.iter().zip(&moving).map(|(it, asked)| asked.0 * it.mass).sum();
        assert_alike(&object.momentum().to_array(), &momentum.to_array(), 1e-10);
        Ok(())
    })
}

/// However far away it is asked to be, a point mass goes to the nearest point of its circle.
#[test]
fn a_pendulum_points_to_where_it_is_asked_to_be() -> Outcome {
    let hinge = Joint::hinge("root", DVec3::ZERO, DVec3::Z).on_child(DVec3::NEG_X);
    let pendulum =
        Object::dynamic(Part::empty()).fixed_base(true).part("bob", Part::empty().mass(2.0), hinge);
    let (mut universe, object) = alone(pendulum.model(Model::Reduced))?;
    let mut object = universe.get_mut(object)?;
    for distance in [0.3, 1.0, 50.0] {
        let place = Pose::from_position(DVec3::new(0.6, 0.8, 0.1) * distance);
        object.set_part_poses(&[Pose::IDENTITY, place], Fit::Nearest)?;
        assert_alike(&object.read().coordinates()?, &[0.8_f64.atan2(0.6)], 1e-6);
    }
    assert_fails(object.set_part_poses(&[], Fit::Exact), ErrorKind::Mismatch, "0 poses for its 2");
    let bad = [(DVec3::ZERO, DVec3::ZERO), (DVec3::NAN, DVec3::ZERO)];
    assert_fails(object.set_part_velocities(&bad, Fit::Nearest), ErrorKind::BadNumber, "`bob`");
    Ok(())
}

/// Three equal rotors, tied 1 : 2 : −6. The nearest motion to (41, 0, 0) is 41/(1 + 4 + 36) of that.
#[test]
fn ties_are_part_of_what_is_allowed() -> Outcome {
    for model in [Model::Maximal, Model::Reduced] {
        let base = Object::dynamic(Part::empty()).fixed_base(true).model(model);
        let rotors =
            ["a", "b", "c"].into_iter().zip([0.0, 1.0, 2.0]).fold(base, |it, (name, x)| {
                it.part(name, Shape::sphere(0.3), Joint::hinge("root", DVec3::X * x, DVec3::Z))
            });
        let mut universe = Universe::new();
        let rotors =
            universe.add(rotors.tie_with("b", "a", 2.0, 0.0).tie_with("c", "b", -3.0, 0.0))?;
        let spins = [0.0, 41.0, 0.0, 0.0].map(|it| (DVec3::ZERO, DVec3::Z * it));
        let refusal = universe.get_mut(rotors)?.set_part_velocities(&spins, Fit::Exact);
        assert_fails(refusal, ErrorKind::Mismatch, "`b`");
        universe.get_mut(rotors)?.set_part_velocities(&spins, Fit::Nearest)?;
        assert_alike(&universe.get(rotors)?.speeds()?, &[1.0, 2.0, -6.0], 1e-12);

        let turned = |angles: [f64; 3]| {
            let rotor =
                |at: usize| Pose::new(DVec3::X * at as f64, DQuat::from_rotation_z(angles[at]));
            [Pose::IDENTITY, rotor(0), rotor(1), rotor(2)]
        };
        let refusal =
            universe.get_mut(rotors)?.set_part_poses(&turned([0.041, 0.0, 0.0]), Fit::Exact);
        assert_fails(refusal, ErrorKind::Mismatch, "`b`");
        universe.get_mut(rotors)?.set_part_poses(&turned([0.041, 0.0, 0.0]), Fit::Nearest)?;
        assert_alike(&universe.get(rotors)?.coordinates()?, &[0.001, 0.002, -0.006], 1e-4);
        universe.get_mut(rotors)?.set_part_poses(&turned([2.0, 4.0, -12.0]), Fit::Exact)?;
        assert_alike(&universe.get(rotors)?.coordinates()?, &[2.0, 4.0, -12.0], 1e-12);
    }
    Ok(())
}
