//! Degrees of freedom by rank.

use super::*;

#[test]
fn a_tree_has_as_many_ways_to_move_as_its_model_has_dof() -> Outcome {
    on_random_trees(30, |Case { mut universe, object, mut random, .. }| {
        universe.get_mut(object)?.lock_rotation([random.below(2) == 0, false, false]);
        for &model in Model::ALL {
            universe.switch(object, model)?;
            assert_eq!(universe.mobility([object, object])?, universe.get(object)?.dof());
        }
        Ok(())
    })
}

/// On two balls the rod can also spin about its length.
#[test]
fn a_pendulum_on_a_plane_has_two_and_on_a_hinge_one_at_any_size() -> Outcome {
    for length in [1e-3, 1.0, 1e4] {
        let (mut universe, tip) = (Universe::new(), DVec3::X * length);
        let rod =
            universe.add(Object::dynamic(Shape::cuboid(tip + 0.01 * length)).at(tip / 2.0))?;
        let bob = universe
            .add(Object::dynamic(Part::empty()).mass(1.0).model(Model::Particle).at(tip))?;
        assert_eq!(universe.mobility([rod, bob])?, 9);
        universe.add(Constraint::ball(rod, bob))?;
        universe.add(Constraint::ball(World, rod).at(DVec3::ZERO))?;
        universe.add(Constraint::point_on_plane(World, bob).axis(DVec3::Z))?;
        assert_eq!((universe.mobility([rod, bob])?, universe.mobility([rod])?), (2, 1));
        let hinge = universe.add(Constraint::hinge(World, rod).at(DVec3::ZERO).axis(DVec3::Z))?;
        assert_eq!(universe.mobility([rod, bob])?, 1);
        universe.get_mut(hinge)?.set_limits(0.0, 0.0)?;
        assert_eq!(universe.mobility([rod, bob])?, 0);
    }
    Ok(())
}

#[test]
fn too_many_bodies_are_refused() -> Outcome {
    let mut universe = Universe::new();
    let count = s2api::limits::MAX_MOBILITY_BODIES;
    let cubes = universe.add_all((0..=count).map(|_| Object::dynamic(Shape::cube(1.0))))?;
    assert_eq!(universe.mobility(cubes[1..].to_vec())?, 6 * count);
    assert_fails(universe.mobility(cubes), ErrorKind::TooLarge, "129 moving bodies");
    Ok(())
}

#[test]
fn prescriptions_take_dof_away_and_exact_ones_mobility_too() -> Outcome {
    for model in [Model::Maximal, Model::Reduced] {
        let ball = Joint::ball("root", DVec3::X);
        let object = Object::dynamic(Shape::cube(0.5)).part("hand", Shape::cube(0.5), ball);
        let mut universe = Universe::new();
        let object = universe.add(object.model(model))?;
        let exact = Prescription::velocity(1.0);
        for (dof, prescription, counts) in [
            ("root.x", Some(exact.clone()), (8, 8)),
            ("hand.turn_y", Some(exact.clone()), (7, 7)),
            ("hand.twist", Some(exact.clone()), (6, 6)),
            ("root.x", Some(exact.cap(5.0)), (6, 7)),
            ("hand.turn_y", None, (7, 8)),
        ] {
            universe.get_mut(object)?.set_prescription(dof, prescription)?;
            assert_eq!(
                (universe.get(object)?.dof(), universe.mobility([object])?),
                counts,
                "{dof}"
            );
        }
    }
    Ok(())
}
