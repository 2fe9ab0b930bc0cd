use super::*;
use s2api::{Query, glam};

#[test]
fn what_threads_share_is_send_and_sync() {
    fn shareable<T: Send + Sync>(_: &T) {}
    let universe = Universe::new();
    shareable(&(&universe, Multiverse::new(), arm(), universe.object("none").unwrap_err()));
    shareable::<Query>(&universe.query());
}

#[test]
fn all_handles_of_a_removed_object_go_stale_for_good() -> Outcome {
    let mut universe = Universe::new();
    let object = universe.add(arm())?;
    let part = universe.part(object, "upper")?;
    let shape = first_shape(&universe, object);
    let joint = universe.joint(object, "elbow")?;
    let tip = universe.connector(object, "tip")?;
    let bend = universe.control(object, "bend")?;
    let pin = universe.add(Constraint::ball(World, tip))?;
    universe.remove(object)?;

    // The same slots are taken again.
    let again = universe.add(arm())?;
    universe.add(Constraint::ball(World, universe.connector(again, "tip")?))?;
    let errors = [
        universe.get(object).unwrap_err(),
        universe.get(part).unwrap_err(),
        universe.get(shape).unwrap_err(),
        universe.get(joint).unwrap_err(),
        universe.get(tip).unwrap_err(),
        universe.get(pin).unwrap_err(),
        universe.set_control(bend, 1.0).unwrap_err(),
        universe.remove(object).unwrap_err(),
        universe.switch(object, Model::Rigid).unwrap_err(),
        universe.add(Constraint::ball(again, tip)).unwrap_err(),
        universe.query().exclude(object).cast_ray(DVec3::ZERO, DVec3::X, 1.0).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::StaleHandle; 11]);
    assert_eq!((universe.object_count(), universe.constraints().count()), (1, 1));
    Ok(())
}

#[test]
fn clones_accept_handles_that_strangers_refuse() -> Outcome {
    let (mut first, mut second) = (Universe::new(), Universe::new());
    let cube = first.add(cube_at([0.0; 3]))?;
    second.add(cube_at([0.0; 3]))?;
    assert!(first.clone().contains(cube));
    assert_eq!(second.remove(cube).unwrap_err().kind(), ErrorKind::ForeignHandle);
    assert!(!second.contains(first.default_system()));
    assert_eq!(first.state_hash(), second.state_hash(), "the hash ignores lineage");
    Ok(())
}

#[test]
fn a_clone_gives_out_the_handles_that_its_original_would() -> Outcome {
    let (mut universe, ground) = with_ground();
    universe.remove(ground)?;
    let mut clone = universe.clone();
    assert_eq!(universe.add(arm())?, clone.add(arm())?);
    Ok(())
}

#[test]
fn bits_give_back_the_same_handle_and_no_other_kind() -> Outcome {
    let (universe, ground) = with_ground();
    assert_eq!(ObjectHandle::from_bits(ground.to_bits()), ground);
    assert!(!universe.contains(PartHandle::from_bits(ground.to_bits())));
    for bits in [0, 1, u128::MAX, ground.to_bits() + 1] {
        assert!(!universe.contains(ObjectHandle::from_bits(bits)));
    }
    Ok(())
}

#[test]
fn everything_carries_user_data() -> Outcome {
    let mut universe = Universe::new();
    let part = Part::new(Shape::cube(1.0).user_data(1)).user_data(2);
    let object = Object::new("a", &part)
        .part("b", &part, Joint::hinge("a", DVec3::X, DVec3::X).user_data(3))
        .connector("c", Connector::point("b", DVec3::Y).user_data(4))
        .control("d", Control::effort(["b"]).user_data(5));
    let object = universe.add(object.user_data(6))?;
    let weld = universe.add(Constraint::fixed(World, object).user_data(7))?;
    let (shape, part) = (first_shape(&universe, object), universe.part(object, "b")?);
    let (joint, connector) = (universe.joint(object, "b")?, universe.connector(object, "c")?);
    let control = universe.control(object, "d")?;
    macro_rules! check {
        ($($handle:ident = $value:literal),+) => {$(
            assert_eq!(universe.get($handle)?.user_data(), $value);
            universe.get_mut($handle)?.set_user_data($value * 10);
            assert_eq!(universe.get($handle)?.user_data(), $value * 10);
        )+};
    }
    check!(shape = 1, part = 2, joint = 3, connector = 4, control = 5, object = 6, weld = 7);
    Ok(())
}

#[test]
fn vectors_and_rotations_come_in_many_forms() -> Outcome {
    let mut universe = Universe::new();
    let cube = || Object::dynamic(Shape::cuboid(glam::Vec3::ONE));
    let objects = [
        cube().at([1.0_f32, 2.0, 3.0]).rotation([0.0, 2.0, 0.0, 0.0]),
        cube().pose((glam::Vec3A::new(1.0, 2.0, 3.0), glam::Quat::from_xyzw(0.0, 1.0, 0.0, 0.0))),
    ];
    let expected = Pose::new(DVec3::new(1.0, 2.0, 3.0), DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0));
    for object in universe.add_all(&objects)? {
        assert_eq!(universe.get(object)?.pose(), expected);
    }
    Ok(())
}
