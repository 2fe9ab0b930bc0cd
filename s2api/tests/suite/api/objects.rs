use super::*;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

#[test]
fn mass_comes_from_density_or_is_given() -> Outcome {
    let mut universe = Universe::new();
    let dumbbell = Part::new(Shape::cube(1.0).density(3.0).at([-1.0, 0.0, 0.0]))
        .shape(Shape::cube(1.0).density(1.0).at([3.0, 0.0, 0.0]))
        .shape(Shape::sphere(5.0).role(Role::Sensor).at([0.0, 9.0, 0.0]));
    // About Y: each cube's own m/6, and the parallel axis terms 3·1² and 1·3².
    let moment = 4.0 / 6.0 + 12.0;
    for (part, mass) in [(dumbbell.clone(), 4.0), (dumbbell.mass(8.0), 8.0)] {
        let object = universe.add(Object::dynamic(part))?;
        let properties = universe.get(object)?.root().mass_properties();
        assert_near(properties.mass, mass, 1e-12);
        assert_close(properties.center, DVec3::ZERO, 1e-12);
        assert_near(properties.inertia.y_axis.y, moment * mass / 4.0, 1e-12);
    }
    Ok(())
}

#[test]
fn a_cylinder_lies_along_its_axis() -> Outcome {
    let mut universe = Universe::new();
    let wheel = universe.add(Object::dynamic(Shape::cylinder(DVec3::X, 0.3, 0.2)).mass(20.0))?;
    let wheel = universe.get(wheel)?;
    assert_near(wheel.root().mass_properties().inertia.x_axis.x, 0.5 * 20.0 * 0.09, 1e-12);
    assert_close(wheel.bounds().unwrap().max, [0.1, 0.3, 0.3], 1e-7);
    Ok(())
}

#[test]
fn an_axis_is_kept_to_rounding_however_near_it_is_to_minus_x() -> Outcome {
    let mut universe = Universe::new();
    for aside in [0.0, 1e-200, 1e-16, 1e-12, 1e-8, 1e-4, 1.0] {
        let axis = DVec3::new(-1.0, aside, -0.3 * aside);
        let connector = universe.add(Connector::axis(World, DVec3::ZERO, axis))?;
        assert_close(universe.get(connector)?.rotation() * DVec3::X, axis.normalize(), 1e-14);
    }
    Ok(())
}

#[test]
fn the_frame_that_is_read_is_the_parts_own() -> Outcome {
    let mut universe = empty_space();
    let tilted =
        Shape::cuboid([1.0, 2.0, 3.0]).pose(([4.0, 0.0, 0.0], DQuat::from_rotation_x(0.4)));
    let object = Object::dynamic(tilted).at([0.0, 1.0, 0.0]).angular_velocity([0.0, 0.0, 2.0]);
    let object = universe.add(object.mass(3.0))?;
    let object = universe.get(object)?;
    assert_close(object.position(), [0.0, 1.0, 0.0], 1e-12);
    assert_close(object.velocity(), DVec3::ZERO, 1e-12);
    assert_close(object.center_of_mass(), [4.0, 1.0, 0.0], 1e-12);
    assert_close(object.momentum(), [0.0, 24.0, 0.0], 1e-12);
    assert!(object.rotation().abs_diff_eq(DQuat::IDENTITY, 1e-12));
    Ok(())
}

#[test]
fn joints_place_their_parts_at_their_start() -> Outcome {
    let link = Part::new(Shape::sphere(0.1)).mass(1.0);
    for &model in Model::ALL {
        let angle = 2.0 * TAU + FRAC_PI_2;
        let hinge = Joint::hinge("a", DVec3::X, DVec3::Z).on_child(-DVec3::X).start(angle);
        let ball = Joint::ball("c", DVec3::ZERO).axis(DVec3::Y).on_child(-DVec3::Y);
        let object = Object::new("a", &link)
            .part("b", &link, hinge)
            .part("c", &link, Joint::slider("b", DVec3::ZERO, DVec3::X).start(2.0))
            .part("d", &link, ball.start_rotation(DQuat::from_rotation_z(FRAC_PI_2)));
        let mut universe = empty_space();
        let object = universe.add(object.at([0.0, 0.0, 5.0]).model(model))?;
        universe.step()?;
        let view = universe.get(object)?;
        let expected = [[0.0, 0.0, 5.0], [1.0, 1.0, 5.0], [1.0, 3.0, 5.0], [1.0, 2.0, 5.0]];
        for (part, position) in view.parts().zip(expected) {
            assert_close(part.position(), position, 1e-9);
        }
        let joints: Vec<_> = view.joints().collect();
        assert_near(joints[0].position(), angle, 1e-9);
        assert_near(joints[1].position(), 2.0, 1e-9);
        assert_near(joints[2].coordinate("swing")?.position, FRAC_PI_2, 1e-9);
    }
    Ok(())
}

#[test]
fn a_joint_can_start_half_a_turn_round_and_moving() -> Outcome {
    let mut universe = empty_space();
    let axle = Joint::hinge("root", DVec3::ZERO, -DVec3::X).start(PI).start_velocity(3.0);
    let object = Object::dynamic(Part::empty()).fixed_base(true);
    let object = universe.add(object.part("wheel", Shape::sphere(0.5), axle))?;
    let wheel = universe.get(universe.part(object, "wheel")?)?;
    assert_close(wheel.angular_velocity(), [-3.0, 0.0, 0.0], 1e-12);
    universe.step_n(120)?;
    let axle = universe.get(universe.joint(object, "wheel")?)?;
    assert_near(axle.position(), PI + 6.0, 1e-3);
    assert_near(axle.velocity(), 3.0, 1e-6);
    Ok(())
}

#[test]
fn degrees_of_freedom_follow_the_model_and_the_base() -> Outcome {
    let mut universe = Universe::new();
    let cases = [
        (arm(), Model::Maximal, 8),
        (arm().fixed_base(true), Model::Maximal, 2),
        (arm().model(Model::Rigid), Model::Rigid, 6),
        (arm().model(Model::Particle), Model::Particle, 3),
        (arm().motion(Motion::Kinematic), Model::Maximal, 0),
        (cube_at([0.0; 3]).mass(3.0).lock_translation([true, false, false]), Model::Rigid, 5),
    ];
    for (object, model, dof) in cases {
        let object = universe.add(object)?;
        let object = universe.get(object)?;
        assert_eq!((object.model(), object.dof(), object.mass()), (model, dof, 3.0));
    }
    Ok(())
}

#[test]
fn a_fixed_base_stays_while_the_rest_swings() -> Outcome {
    let mut universe = Universe::new();
    let object = universe.add(arm().fixed_base(true))?;
    universe.step_n(20)?;
    let object = universe.get(object)?;
    assert_eq!((object.pose(), object.root().motion()), (Pose::IDENTITY, Motion::Fixed));
    assert!(object.center_of_mass().y < -0.1);
    Ok(())
}

#[test]
fn a_point_mass_swings_like_a_simple_pendulum() -> Outcome {
    let mut universe = Universe::new();
    let bob = universe.add(Object::dynamic(Part::empty().mass(1.0)).at([1.0, 0.0, 0.0]))?;
    universe.add(Constraint::hinge(World, bob).at(DVec3::ZERO).axis(DVec3::Z))?;
    // From level, it takes 1.854·√(L/g) = 0.592 s to reach the bottom, at √(2gL).
    universe.step_n(36)?;
    assert_near(universe.get(bob)?.velocity().length(), (2.0 * GRAVITY).sqrt(), 0.1);
    assert_close(universe.get(bob)?.position(), [0.0, -1.0, 0.0], 0.06);
    Ok(())
}

#[test]
fn a_particle_slides_down_a_slope_that_a_ball_rolls_down() -> Outcome {
    let mut universe = Universe::new();
    let normal = DQuat::from_rotation_z(0.5) * DVec3::Y;
    universe.add(Object::fixed(Shape::half_space(normal)).friction(0.2))?;
    let ball = Object::dynamic(Shape::sphere(0.5)).friction(0.2).at(normal * 0.5);
    let ball = universe.add(ball.model(Model::Particle))?;
    universe.step_n(60)?;
    let ball = universe.get(ball)?;
    assert_near(ball.velocity().length(), GRAVITY * (0.5_f64.sin() - 0.2 * 0.5_f64.cos()), 0.03);
    assert_eq!(ball.rotation(), DQuat::IDENTITY);
    Ok(())
}

#[test]
fn names_resolve_to_what_was_described() -> Outcome {
    let (mut universe, ground) = with_ground();
    let object = universe.add(arm())?;
    assert_eq!((universe.object("ground")?, universe.object("arm")?), (ground, object));
    let view = universe.get(object)?;
    assert!(view.parts().map(|part| part.name()).eq(["base", "upper", "lower", "tool"]));
    assert!(view.joints().map(|joint| joint.name()).eq(["shoulder", "elbow", "tool"]));
    assert_close(
        universe.get(universe.connector(object, "tip")?)?.position(),
        [2.5, 0.0, 0.0],
        1e-12,
    );
    let error = universe.part(object, "wrist").unwrap_err();
    assert_eq!(error.to_string(), "Object `arm`: no part is named `wrist`");
    assert_eq!(error.objects(), [object]);
    Ok(())
}

#[test]
fn a_system_sets_the_step_and_its_substeps() -> Outcome {
    let mut universe = Universe::with_system(System::new().time_step(0.001))?;
    let system = universe.default_system();
    assert_eq!(universe.get(system)?.substeps(), 1);
    universe.step_n(10)?;
    for count in [1, 3, 7, 49, s2api::limits::MAX_SUBSTEPS] {
        universe.get_mut(system)?.set_substeps(count)?;
        universe.get_mut(system)?.set_time_step(0.1)?;
        assert_eq!(universe.get(system)?.substeps(), count);
    }
    universe.get_mut(system)?.set_longest_substep(0.03)?;
    assert_eq!(universe.get(system)?.substeps(), 4);
    universe.step()?;
    assert_near(universe.time(), 0.11, 1e-12);
    assert_eq!(universe.steps(), 11);
    Ok(())
}

#[test]
fn inspection_lists_islands_and_blocks() -> Outcome {
    let (mut universe, _) = with_ground();
    universe.add(arm().at([0.0, 3.0, 0.0]))?;
    universe.add(cube_at([9.0, 0.5, 0.0]))?;
    universe.step()?;
    let mut sizes: Vec<_> = s2api::inspect::islands(&universe).iter().map(Vec::len).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [1, 4]);
    let graph = s2api::inspect::graph(&universe);
    assert!(!graph.edges.is_empty());
    assert!(graph.edges.iter().all(|&(from, to)| from < to && to < graph.blocks.len()));
    Ok(())
}
