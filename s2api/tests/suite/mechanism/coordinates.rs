//! Reading and writing an Object's generalised coordinates.

use super::{ANY, Case, Outcome, alone, arm, assert_alike, assert_fails, on_random_trees};
use s2api::DofStatus::{Free, Locked, Prescribed};
use s2api::prelude::*;

/// The parts are where a Mechanism in the same state has them, and move as it says.
fn assert_parts_agree(case: &mut Case) -> Outcome {
    case.mechanism.sync(&case.universe)?;
    let mut jacobian = vec![0.0; 6 * case.count];
    for part in case.universe.get(case.object)?.parts() {
        let gap = case.mechanism.pose(part.handle())?.inverse_mul(&part.pose());
        assert!(gap.position.length() + gap.rotation.xyz().length() < 1e-12);
        case.mechanism.jacobian(part.handle(), DVec3::ZERO, &mut jacobian)?;
        let row = |row| super::dot(&jacobian[row * case.count..], case.mechanism.speeds());
        let twist = [part.velocity(), part.angular_velocity()].map(|it| it.to_array());
        assert_alike(twist.as_flattened(), &[0, 1, 2, 3, 4, 5].map(row), 1e-12);
    }
    Ok(())
}

#[test]
fn what_is_written_reads_back_in_every_model() -> Outcome {
    on_random_trees(60, |mut case| {
        let object = case.object;
        for model in [Model::Maximal, Model::Rigid, Model::Particle, Model::Maximal] {
            for enabled in [true, false] {
                case.universe.switch(object, model)?;
                case.universe.get_mut(object)?.set_enabled(enabled)?;
                let dofs = case.universe.get(object)?.dofs()?;
                let free = dofs.iter().map(|dof| f64::from(dof.status() == Free));
                assert_eq!(free.clone().sum::<f64>(), case.universe.get(object)?.dof() as f64);
                let speeds: Vec<_> = free.map(|free| free * case.random.number()).collect();
                let coordinates = case.random.numbers(case.count);
                case.universe.get_mut(object)?.set_speeds(&speeds)?;
                case.universe.get_mut(object)?.set_coordinates(&coordinates)?;

                let view = case.universe.get(object)?;
                assert_alike(&view.coordinates()?, &coordinates, 1e-12);
                assert_alike(&view.speeds()?, &speeds, 1e-12);
                for (dof, &coordinate) in dofs.iter().zip(&coordinates) {
                    assert_alike(&[view.coordinate(&dof.name())?], &[coordinate], 1e-12);
                }
                assert_parts_agree(&mut case)?;
            }
        }
        Ok(())
    })
}

#[test]
fn dofs_have_names_and_say_what_moves_them() -> Outcome {
    let hand = Joint::ball("tip", DVec3::ZERO).name("wrist");
    let free = arm(ANY, ANY).fixed_base(false).lock_translation([false, false, true]);
    let (mut universe, arm) = alone(free.part("hand", Shape::sphere(0.1), hand))?;
    let dofs = universe.get(arm)?.dofs()?;
    assert_eq!(
        dofs.iter().map(|dof| dof.name()).collect::<Vec<_>>().join(" "),
        "post.x post.y post.z post.turn_x post.turn_y post.turn_z shoulder elbow \
         wrist.turn_x wrist.turn_y wrist.turn_z"
    );
    assert!(dofs.iter().enumerate().all(|(index, dof)| dof.is_angular() == (index > 2)));
    let statuses = |universe: &Universe| {
        let dofs = universe.get(arm)?.dofs()?;
        s2api::Result::<_>::Ok([0, 2, 3, 6].map(|index| dofs[index].status()))
    };
    assert_eq!(statuses(&universe)?, [Free, Locked, Free, Free]);
    universe.switch(arm, Model::Particle)?;
    assert_eq!(statuses(&universe)?, [Free, Locked, Locked, Locked]);
    universe.get_mut(arm)?.set_motion(Motion::Kinematic)?;
    assert_eq!(statuses(&universe)?, [Prescribed, Prescribed, Prescribed, Locked]);
    assert_fails(universe.get(arm)?.speed("wrist"), ErrorKind::Mismatch, "wrist.turn_y");
    Ok(())
}

#[test]
fn whole_turns_outlast_switches_and_steps() -> Outcome {
    let (mut universe, arm) = alone(arm(ANY, ANY).gravity_scale(0.0))?;
    let elbow = universe.joint(arm, "elbow")?;
    for (angle, model) in [(20.0, Model::Rigid), (-31.0, Model::Maximal)] {
        universe.get_mut(arm)?.set_coordinate("elbow.angle", angle)?;
        universe.get_mut(arm)?.set_coordinate("shoulder", 7.0)?;
        universe.switch(arm, model)?;
        universe.step_n(5)?;
        assert_alike(&universe.get(arm)?.coordinates()?, &[7.0, angle], 1e-6);
        assert_eq!(universe.get(elbow)?.position(), universe.get(arm)?.coordinate("elbow")?);
    }
    Ok(())
}

#[test]
fn a_merged_object_has_the_coordinates_of_its_constraints() -> Outcome {
    let (mut universe, axle) = alone(Object::new("axle", Shape::cube(0.2)).fixed_base(true))?;
    let tyre = universe.add(Object::dynamic(Shape::sphere(0.3)).at(DVec3::X))?;
    universe.add(Constraint::wheel(axle, tyre).at(DVec3::X).axis(DVec3::X).name("hub"))?;
    let mut stale = universe.get(axle)?.mechanism()?;
    universe.merge([axle, tyre], Model::Rigid)?;
    assert_fails(stale.sync(&universe), ErrorKind::Mismatch, "DOF have changed");

    universe.get_mut(axle)?.set_coordinates(&[0.25, 40.0])?;
    universe.switch(axle, Model::Maximal)?;
    let view = universe.get(axle)?;
    assert_alike(&[view.coordinate("hub.spin")?], &[40.0], 1e-14);
    assert_alike(&view.parts().last().unwrap().position().to_array(), &[1.0, 0.25, 0.0], 1e-14);
    Ok(())
}

#[test]
fn a_write_wakes_and_is_seen_by_queries_at_once() -> Outcome {
    let (mut universe, arm) = alone(arm(ANY, ANY).gravity_scale(0.0))?;
    for model in [Model::Maximal, Model::Rigid] {
        universe.switch(arm, model)?;
        for angle in [1.5, 0.0] {
            universe.step_n(120)?;
            assert!(universe.get(arm)?.is_asleep() || model == Model::Rigid);
            universe.get_mut(arm)?.set_coordinate("elbow", angle)?;
            assert!(!universe.get(arm)?.is_asleep());
            let hit = universe.query().cast_ray([1.8, 0.0, 1.0], DVec3::NEG_Z, 2.0)?;
            assert_eq!(hit.is_some(), angle == 0.0);
        }
    }
    Ok(())
}

#[test]
fn a_kinematic_object_keeps_going_while_it_is_posed() -> Outcome {
    let (mut universe, arm) = alone(arm(ANY, ANY).motion(Motion::Kinematic).velocity(DVec3::Z))?;
    universe.get_mut(arm)?.set_coordinates(&[std::f64::consts::FRAC_PI_2, 0.0])?;
    universe.step_n(60)?;
    let tip = universe.get(universe.part(arm, "tip")?)?.position();
    assert_alike(&tip.to_array(), &[0.0, 2.0, 1.0], 1e-6);
    Ok(())
}

#[test]
fn bad_input_is_refused_whole() -> Outcome {
    let (mut universe, arm) = alone(arm(ANY, ANY))?;
    let before = universe.state_hash();
    let mut view = universe.get_mut(arm)?;
    assert_fails(view.set_coordinates(&[1.0]), ErrorKind::Mismatch, "must have 2");
    assert_fails(view.set_coordinates(&[1.0, f64::NAN]), ErrorKind::BadNumber, "`elbow`");
    assert_fails(view.set_speeds(&[1e9, 1.0]), ErrorKind::BadNumber, "`shoulder`");
    assert_fails(view.set_speeds(&[9e7, 9e7]), ErrorKind::BadNumber, "part `lower`");
    assert_fails(view.set_speed("knee", 1.0), ErrorKind::UnknownName, "`knee`");
    assert_eq!(universe.state_hash(), before);
    universe.switch(arm, Model::Rigid)?;
    assert_fails(universe.get_mut(arm)?.set_speed("elbow", 1.0), ErrorKind::Mismatch, "locked");
    Ok(())
}

#[test]
fn a_mechanism_refuses_what_is_not_its_own() -> Outcome {
    let (mut universe, first) = alone(arm(ANY, ANY))?;
    let second = universe.add(arm(ANY, ANY))?;
    let mut mechanism = universe.get(first)?.mechanism()?;
    assert_fails(mechanism.pose(universe.part(second, "tip")?), ErrorKind::Mismatch, "part #");
    assert_fails(mechanism.mass_matrix(&mut [0.0; 2]), ErrorKind::Mismatch, "must have 4");
    let outcome = mechanism.forward_dynamics(&[0.0, f64::INFINITY], &mut [0.0; 2]);
    assert_fails(outcome, ErrorKind::BadNumber, "Object `arm`: the efforts: DOF `elbow`");
    assert_fails(mechanism.sync(&Universe::new()), ErrorKind::ForeignHandle, "");
    universe.get_mut(first)?.set_fixed_base(false)?;
    assert_fails(mechanism.sync(&universe), ErrorKind::Mismatch, "DOF have changed");
    universe.remove(first)?;
    assert_fails(mechanism.sync(&universe), ErrorKind::StaleHandle, "");
    Ok(())
}
