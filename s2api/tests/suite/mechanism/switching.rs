//! Random trees with every kind of joint, through every Model in any order.

use super::*;
use s2api::ObjectRef;

fn poses(object: ObjectRef) -> Vec<f64> {
    let corners = |pose: Pose| DVec3::AXES.map(|axis| pose.transform_point(axis).to_array());
    object.parts().flat_map(|part| corners(part.pose())).flatten().collect()
}

/// Switches, and checks what holds whether or not there are gaps. Gives the Universe as it was.
fn switch(case: &mut Case, model: Model) -> s2api::Result<Universe> {
    let before = case.universe.clone();
    case.universe.switch(case.object, model)?;
    let (old, new) = (before.get(case.object)?, case.universe.get(case.object)?);
    if !old.has_fixed_base() {
        let kept = |read: fn(&ObjectRef) -> DVec3| {
            assert_alike(&read(&new).to_array(), &read(&old).to_array(), 1e-10);
        };
        kept(|it| it.center_of_mass());
        kept(|it| it.momentum());
        if model != Model::Particle {
            kept(|it| it.angular_momentum());
        }
    }
    if model == Model::Reduced {
        assert_closed(new);
    }
    let change = new.kinetic_energy() - old.kinetic_energy();
    let mut after = case.universe.clone();
    after.step()?;
    assert_eq!(after.switches().len(), usize::from(old.model() != model));
    assert_alike(&[after.switches().map(|it| it.energy_change).sum()], &[change], 1e-12);
    Ok(before)
}

#[test]
fn with_joints_closed_no_part_moves_and_no_energy_is_gained() -> Outcome {
    on_random_trees(100, |mut case| {
        for _ in 0..6 {
            let model = Model::ALL[case.random.below(Model::ALL.len())];
            let before = switch(&mut case, model)?;
            let (old, new) = (before.get(case.object)?, case.universe.get(case.object)?);
            assert_alike(&poses(new), &poses(old), 1e-12);
            assert_alike(&new.coordinates()?, &old.coordinates()?, 1e-10);
            let (old, new) = (old.kinetic_energy(), new.kinetic_energy());
            assert!(new <= old * (1.0 + 1e-12), "{old} J to {new} J");
            if matches!(model, Model::Maximal | Model::Reduced) {
                assert_alike(&[new], &[old], 1e-12);
            }
            case.universe.step_n(1 + case.random.below(10))?;
            if matches!(model, Model::Maximal | Model::Deformable) {
                let coordinates = case.universe.get(case.object)?.coordinates()?;
                case.universe.get_mut(case.object)?.set_coordinates(&coordinates)?;
            }
        }
        Ok(())
    })
}

/// A lump keeps its gaps, so they are still to be closed after any run of other Models.
#[test]
fn with_gaps_the_centre_of_mass_and_the_momenta_are_kept() -> Outcome {
    on_random_trees(100, |mut case| {
        for _ in 0..3 {
            case.universe.switch(case.object, Model::Maximal)?;
            case.universe.step()?;
            for part in case.parts() {
                let mut part = case.universe.get_mut(part)?;
                if part.read().motion() == Motion::Dynamic {
                    let [shift, turn, linear, angular] = [(); 4].map(|()| case.random.vector());
                    let nudge = Pose::new(shift * 0.05, DQuat::from_scaled_axis(turn * 0.05));
                    part.set_pose(part.read().pose() * nudge)?;
                    part.set_velocity(linear)?;
                    part.set_angular_velocity(angular)?;
                }
            }
            for _ in 0..2 {
                let model = Model::ALL[case.random.below(Model::ALL.len())];
                switch(&mut case, model)?;
                case.universe.step()?;
            }
        }
        Ok(())
    })
}

/// M·Δu = Jᵀp, by the mass matrix and the Jacobian, on every DOF that is free.
#[test]
fn an_impulse_moves_a_whole_reduced_tree_at_once() -> Outcome {
    on_random_trees(40, |mut case| {
        let (parts, count, random) = (case.parts(), case.count, &mut case.random);
        let (part, point, impulse) =
            (parts[random.below(parts.len())], random.vector(), random.vector());
        case.universe.switch(case.object, Model::Reduced)?;
        let place = case.universe.get(part)?.pose().transform_point(point);
        case.universe.get_mut(part)?.apply_impulse_at(impulse, place)?;
        let object = case.universe.get(case.object)?;
        assert_closed(object);
        let speeds = object.speeds()?;
        let changes: Vec<_> =
            speeds.iter().zip(case.mechanism.speeds()).map(|(new, old)| new - old).collect();
        let (mut matrix, mut jacobian) = (vec![0.0; count * count], vec![0.0; 6 * count]);
        case.mechanism.mass_matrix(&mut matrix)?;
        case.mechanism.jacobian(part, point, &mut jacobian)?;
        let found: Vec<_> = (0..count).map(|row| dot(&matrix[row * count..], &changes)).collect();
        let column = |dof: usize| DVec3::from([0, 1, 2].map(|row| jacobian[row * count + dof]));
        assert_alike(
            &found,
            &(0..count).map(|dof| column(dof).dot(impulse)).collect::<Vec<_>>(),
            1e-10,
        );
        Ok(())
    })
}

#[test]
fn no_edit_opens_a_joint_of_a_reduced_tree_or_moves_it_against_a_lock() -> Outcome {
    on_random_trees(60, |mut case| {
        case.universe.switch(case.object, Model::Reduced)?;
        for _ in 0..30 {
            let (parts, Case { random, universe, object, .. }) = (case.parts(), &mut case);
            let (part, vector) = (parts[random.below(parts.len())], random.vector());
            let moves = universe.get(part)?.motion() == Motion::Dynamic;
            let axes = vector.cmpgt(DVec3::splat(0.3)).into();
            match random.below(12) {
                0 => universe.get_mut(part)?.set_pose(random.pose())?,
                1 if moves => universe.get_mut(part)?.set_velocity(vector)?,
                2 if moves => universe.get_mut(part)?.set_angular_velocity(vector)?,
                3 => universe.get_mut(part)?.apply_impulse_at(vector, random.vector())?,
                4 => universe.get_mut(part)?.set_mass(2.0 + vector.x)?,
                5 => universe.get_mut(*object)?.lock_translation(axes),
                6 => universe.get_mut(*object)?.lock_rotation(axes),
                7 => universe.get_mut(*object)?.set_pose(random.pose())?,
                8 => universe.get_mut(*object)?.set_fixed_base(vector.x > 0.5)?,
                9 => universe.get_mut(*object)?.set_enabled(vector.x > -0.5)?,
                10 => {
                    let joint = universe.get(*object)?.joints().nth(4).map(|it| it.handle());
                    if let Some(piece) = joint.map(|joint| universe.split(joint)).transpose()? {
                        assert_closed(universe.get(piece)?);
                    }
                }
                _ => universe.step()?,
            }
            let object = universe.get(*object)?;
            assert_closed(object);
            if object.is_enabled() {
                let locked = DVec3::from(s2api::glam::BVec3::from(object.locked_rotation()));
                assert!((object.angular_velocity() * locked).length() < 1e-12);
            }
        }
        Ok(())
    })
}

#[test]
fn a_joint_that_moves_no_mass_is_refused_by_its_part() -> Outcome {
    let (bob, up) = (Part::empty().mass(1.0), DVec3::Y);
    let post = || Object::dynamic(Shape::cube(0.1)).fixed_base(true);
    let hinge = |parent| Joint::hinge(parent, DVec3::ZERO, up);
    for joint in [hinge("root"), Joint::ball("root", DVec3::ZERO)] {
        let spinner = post().part("bob", &bob, joint.on_child(up));
        let refused = alone(spinner.clone().model(Model::Reduced));
        assert_fails(refused, ErrorKind::NoMass, "part `bob`: its joint can move without");
        let (mut universe, object) = alone(spinner)?;
        let hash = universe.state_hash();
        assert_fails(universe.switch(object, Model::Reduced), ErrorKind::NoMass, "part `bob`");
        assert_eq!(universe.state_hash(), hash);
    }
    let twice = |spacer| {
        post().part("spacer", spacer, hinge("root")).part(
            "wheel",
            Shape::cube(1.0),
            hinge("spacer"),
        )
    };
    assert_fails(alone(twice(Part::empty())), ErrorKind::NoMass, "part `spacer`");
    let (mut universe, object) = alone(twice(Part::new(Shape::cube(0.1))))?;
    let spacer = universe.part(object, "spacer")?;
    assert_fails(universe.get_mut(spacer)?.set_mass(0.0), ErrorKind::NoMass, "part `spacer`");
    Ok(())
}
