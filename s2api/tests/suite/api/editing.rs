use super::*;
use std::f64::consts::FRAC_PI_2;

#[test]
fn a_force_lasts_one_step_and_outlives_a_rebuild() -> Outcome {
    let mut universe = empty_space();
    let cube = universe.add(cube_at([0.0; 3]))?;
    universe.get_mut(cube)?.apply_force([60.0, 0.0, 0.0])?;
    universe.get_mut(cube)?.apply_force([60.0, 0.0, 0.0])?;
    universe.switch(cube, Model::Particle)?;
    universe.step_n(5)?;
    assert_close(universe.get(cube)?.velocity(), DVec3::X, 1e-9);
    Ok(())
}

#[test]
fn an_impulse_at_a_point_gives_both_momenta_at_once() -> Outcome {
    let mut universe = empty_space();
    let object = universe.add(Object::dynamic(Shape::cuboid([1.0, 2.0, 3.0]).at(DVec3::X)))?;
    universe.get_mut(object)?.apply_impulse_at([0.0, 5.0, 0.0], [3.0, 0.0, 0.0])?;
    assert_close(universe.get(object)?.momentum(), [0.0, 5.0, 0.0], 1e-12);
    assert_close(universe.get(object)?.angular_momentum(), [0.0, 0.0, 10.0], 1e-12);
    Ok(())
}

#[test]
fn a_jointed_object_moves_as_a_whole() -> Outcome {
    for enabled in [true, false] {
        let mut universe = empty_space();
        let object = universe.add(arm().enabled(enabled))?;
        let mut view = universe.get_mut(object)?;
        view.set_pose(([0.0, 0.0, 7.0], DQuat::from_rotation_z(FRAC_PI_2)))?;
        view.set_velocity(DVec3::Z)?;
        view.set_angular_velocity([0.0, 0.0, 2.0])?;
        let tip = universe.get(universe.connector(object, "tip")?)?;
        assert_close(tip.position(), [0.0, 2.5, 7.0], 1e-12);
        assert_close(tip.velocity(), [-5.0, 0.0, 1.0], 1e-12);
    }
    Ok(())
}

#[test]
fn a_part_takes_only_its_own_body_along() -> Outcome {
    for enabled in [true, false] {
        let mut universe = empty_space();
        let object = universe.add(arm().enabled(enabled))?;
        universe.get_mut(universe.part(object, "tool")?)?.set_position([2.5, 1.0, 0.0])?;
        for (part, height) in universe.get(object)?.parts().zip([0.0, 0.0, 1.0, 1.0]) {
            assert_near(part.position().y, height, 1e-12);
        }
    }
    Ok(())
}

#[test]
fn shapes_come_move_and_go_while_the_frame_stays() -> Outcome {
    let mut universe = empty_space();
    let object = Object::dynamic(Shape::cube(1.0)).angular_velocity(DVec3::Z);
    let object = universe.add(object)?;
    let extra = universe.get_mut(object)?.add_shape(Shape::cube(1.0).at([2.0, 0.0, 0.0]))?;
    let check = |universe: &Universe, mass, center_x, reach: f64| -> Outcome {
        let view = universe.get(object)?;
        assert_near(view.mass(), mass, 1e-9);
        assert_close(view.center_of_mass(), [center_x, 0.0, 0.0], 1e-12);
        assert_close(view.position() + view.velocity(), DVec3::ZERO, 1e-12);
        assert_close(view.angular_velocity(), DVec3::Z, 1e-12);
        let hit = universe.query().cast_ray([10.0, 0.0, 0.0], -DVec3::X, 20.0)?.unwrap();
        assert_near(hit.point.x, reach, 1e-12);
        Ok(())
    };
    check(&universe, 2000.0, 1.0, 2.5)?;
    universe.get_mut(extra)?.set_local_pose([4.0, 0.0, 0.0])?;
    check(&universe, 2000.0, 2.0, 4.5)?;
    universe.get_mut(extra)?.scale([3.0, 1.0, 1.0])?;
    check(&universe, 4000.0, 3.0, 5.5)?;
    universe.get_mut(extra)?.replace(Shape::sphere(1.0).role(Role::QueryOnly).at(DVec3::X))?;
    check(&universe, 1000.0, 0.0, 2.0)?;
    universe.remove(extra)?;
    check(&universe, 1000.0, 0.0, 0.5)
}

#[test]
fn a_new_mass_shows_in_the_forces_that_hold_it() -> Outcome {
    let (mut universe, ground) = with_ground();
    let resting = universe.add(cube_at([0.0, 0.5, 0.0]))?;
    let hanging = universe.add(cube_at([5.0, 5.0, 0.0]))?;
    let weld = universe.add(Constraint::fixed(World, hanging))?;
    universe.step_n(90)?;
    assert!(universe.get(resting)?.is_asleep());
    let (center, inertia) = (DVec3::new(0.2, 0.0, 0.0), DMat3::IDENTITY);
    for object in [resting, hanging] {
        universe.get_mut(object)?.set_mass_properties(MassProperties {
            mass: 1.0,
            center,
            inertia,
        })?;
        universe.get_mut(object)?.set_mass(5.0)?;
    }
    universe.step_n(90)?;
    let weight = DVec3::Y * 5.0 * GRAVITY;
    assert_close(universe.get(resting)?.contact_force(), weight, 0.5);
    assert_close(universe.get(ground)?.contact_force(), -weight, 0.5);
    assert_close(universe.get(weld)?.force(), weight, 0.5);
    assert_close(universe.get(weld)?.torque(), center.cross(weight), 0.1);
    assert_close(universe.get(hanging)?.position(), [5.0, 5.0, 0.0], 0.005);
    Ok(())
}

#[test]
fn an_object_can_be_dynamic_kinematic_and_fixed_in_turn() -> Outcome {
    let mut universe = Universe::new();
    let object = universe.add(arm().velocity(DVec3::X))?;
    universe.get_mut(object)?.set_motion(Motion::Kinematic)?;
    universe.step_n(60)?;
    assert_close(universe.get(object)?.position(), DVec3::X, 1e-6);
    universe.get_mut(object)?.set_target([1.0, 0.1, 0.0])?;
    universe.switch(object, Model::Rigid)?;
    universe.step_n(3)?;
    assert_close(universe.get(object)?.position(), [1.0, 0.1, 0.0], 1e-6);
    universe.get_mut(object)?.set_motion(Motion::Fixed)?;
    universe.step()?;
    assert_eq!(universe.moved().count(), 0);
    universe.get_mut(object)?.set_motion(Motion::Dynamic)?;
    universe.step_n(60)?;
    assert_close(universe.get(object)?.velocity(), [0.0, -GRAVITY, 0.0], 1e-3);
    Ok(())
}

#[test]
fn a_disabled_object_waits_unseen_with_its_constraints() -> Outcome {
    let mut universe = Universe::new();
    let hook = universe.add(Object::fixed(Shape::sphere(0.1)).at([0.0, 3.0, 0.0]))?;
    let load = universe.add(cube_at([0.0; 3]).enabled(false))?;
    let rod = universe.add(Constraint::distance(hook, load))?;
    let seen =
        |universe: &Universe| universe.query().overlapping(&Shape::sphere(0.1)).unwrap().len();
    universe.step_n(10)?;
    assert_eq!((universe.get(load)?.position(), seen(&universe)), (DVec3::ZERO, 0));
    assert!(!universe.get(rod)?.is_active());
    assert_near(universe.get(rod)?.position(), 3.0, 1e-12);

    universe.get_mut(load)?.set_enabled(true)?;
    assert_eq!(seen(&universe), 1);
    universe.step_n(90)?;
    assert_close(universe.get(rod)?.force(), [0.0, 2.0 * GRAVITY, 0.0], 0.2);
    universe.get_mut(hook)?.set_enabled(false)?;
    universe.step_n(60)?;
    assert_near(universe.get(load)?.velocity().y, -GRAVITY, 0.05);
    Ok(())
}

#[test]
fn a_disabled_object_takes_the_velocity_that_its_settings_allow() -> Outcome {
    let mut universe = Universe::new();
    let cube = cube_at([0.0; 3]).velocity(DVec3::X).angular_velocity(DVec3::Y).enabled(false);
    let cube = universe.add(cube)?;
    universe.switch(cube, Model::Particle)?;
    let view = universe.get(cube)?;
    assert_eq!((view.velocity(), view.angular_velocity()), (DVec3::X, DVec3::ZERO));
    universe.get_mut(cube)?.set_motion(Motion::Fixed)?;
    assert_eq!(universe.get(cube)?.velocity(), DVec3::ZERO);
    Ok(())
}

#[test]
fn settings_change_between_steps() -> Outcome {
    let mut universe = Universe::new();
    let cube =
        universe.add(cube_at([0.0; 3]).velocity([1.0, 0.0, 1.0]).angular_velocity(DVec3::ONE))?;
    let mut view = universe.get_mut(cube)?;
    view.set_gravity_scale(-0.5)?;
    view.lock_translation([true, false, false]);
    view.lock_rotation([true, false, true]);
    view.set_damping(0.0, 2.0)?;
    assert_eq!(view.read().velocity(), DVec3::Z);
    universe.step_n(60)?;
    assert_close(universe.get(cube)?.velocity(), [0.0, GRAVITY / 2.0, 1.0], 1e-3);
    assert_close(universe.get(cube)?.angular_velocity(), [0.0, (-2.0_f64).exp(), 0.0], 0.003);
    Ok(())
}

#[test]
fn only_what_moved_is_listed_and_each_once() -> Outcome {
    let (mut universe, _) = with_ground();
    let sleeper = universe.add(cube_at([5.0, 0.5, 0.0]))?;
    universe.step_n(90)?;
    let falling = universe.add(arm().at([0.0, 50.0, 0.0]))?;
    universe.step_n(2)?;
    assert!(universe.moved().map(|object| object.handle()).eq([falling]));
    universe.remove(falling)?;
    assert_eq!(universe.moved().count(), 0);
    universe.get_mut(sleeper)?.wake();
    assert!(!universe.get(sleeper)?.is_asleep());
    Ok(())
}

#[test]
fn many_objects_come_and_go_at_once() -> Outcome {
    let mut universe = Universe::new();
    let hub = universe.add(Object::fixed(Part::empty()))?;
    let cubes =
        universe.add_all((0..500).map(|index| cube_at([2.0 * f64::from(index), 0.0, 0.0])))?;
    let welds = universe.add_all(cubes.iter().map(|&cube| Constraint::fixed(hub, cube)))?;
    universe.step()?;
    universe.remove_all(cubes.iter().step_by(2).chain(&cubes[..1]).copied())?;
    assert!(
        welds.iter().enumerate().all(|(index, &weld)| universe.contains(weld) == (index % 2 == 1))
    );
    universe.remove(hub)?;
    assert_eq!((universe.object_count(), universe.constraints().count()), (250, 0));
    universe.step()
}

#[test]
fn flags_and_gains_read_back_as_they_were_set() -> Outcome {
    let mut universe = Universe::new();
    let servo = Control::position(["shoulder"], 40.0, 2.0).feed_forward(0.5).cap(9.0);
    let arm = universe.add(arm().control("lift", servo).continuous(false))?;
    let (lift, shape) = (universe.control(arm, "lift")?, first_shape(&universe, arm));
    let read = |universe: &Universe| -> s2api::Result<_> {
        let (arm, lift, shape) = (universe.get(arm)?, universe.get(lift)?, universe.get(shape)?);
        Ok((
            [arm.is_continuous(), arm.can_sleep(), arm.has_self_collision()],
            [shape.has_contact_events(), shape.has_hooks()],
            (lift.gains(), lift.feed_forward(), lift.cap()),
        ))
    };
    assert_eq!(read(&universe)?, ([false, true, true], [false; 2], ((40.0, 2.0), 0.5, 9.0)));

    universe.get_mut(arm)?.set_continuous(true);
    universe.get_mut(arm)?.set_can_sleep(false);
    universe.get_mut(shape)?.set_hooks(true);
    universe.get_mut(lift)?.set_gains(80.0, 3.0)?;
    assert_eq!(read(&universe)?, ([true, false, true], [false, true], ((80.0, 3.0), 0.5, 9.0)));
    Ok(())
}
