use super::switching::mechanism;
use super::*;
use proptest::prelude::*;
use s2api::{ObjectRef, PartRef};
use std::f64::consts::TAU;

fn part_names(object: ObjectRef<'_>) -> Vec<&str> {
    object.parts().map(|part| part.name()).collect()
}

fn all_parts(universe: &Universe) -> Vec<PartHandle> {
    universe.objects().flat_map(|object| object.parts()).map(|part| part.handle()).collect()
}

#[track_caller]
fn assert_same_state(new: PartRef, old: PartRef, tolerance: f64) {
    assert_close(new.position(), old.position(), tolerance);
    assert_close(new.rotation() * DVec3::ONE, old.rotation() * DVec3::ONE, tolerance);
    assert_close(new.velocity(), old.velocity(), tolerance);
    assert_close(new.angular_velocity(), old.angular_velocity(), tolerance);
}

/// Four links at the corners of a square, each hinged to the next.
fn ring(universe: &mut Universe) -> s2api::Result<(Vec<ObjectHandle>, Vec<ConstraintHandle>)> {
    let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]];
    let links = universe.add_all(corners.map(|corner| cube_at(corner).name("link")))?;
    let hinges = universe.add_all((0..4).map(|index| {
        let next = (index + 1) % 4;
        let middle = DVec3::from(corners[index]).midpoint(corners[next].into());
        Constraint::hinge(links[index], links[next]).at(middle).axis(DVec3::Z)
    }))?;
    Ok((links, hinges))
}

proptest! {
    #![proptest_config(seeded(64))]

    /// Each piece is tied back by a Constraint like the joint that was cut. With the piece first,
    /// the merge has to turn round all joints on the way to the old root.
    #[test]
    fn a_split_and_a_merge_from_either_side_leave_every_part_as_it_was(
        links in prop::collection::vec(any::<(usize, u8, [i8; 9])>(), 1..6),
        cut: usize,
        piece_first: bool,
    ) {
        let mut universe = empty_space();
        let object = universe.add(mechanism(&links).self_collision(false))?;
        let before = universe.clone();
        let joint = before.get(object)?.joints().nth(cut % links.len()).unwrap();
        let piece = universe.split(joint.handle())?;
        let (rest, severed) = (universe.get(object)?, universe.get(piece)?);
        let whole = before.get(object)?;
        assert_close(rest.momentum() + severed.momentum(), whole.momentum(), 1e-10 * whole.mass());
        prop_assert!(!universe.contains(joint.handle()));

        let [first, second] = [0, 1].map(|end| {
            let part = joint.parts()[end].unwrap();
            Connector::frame(part.handle(), part.pose().inverse() * joint.frames()[end])
        });
        universe.add(match joint.kind() {
            JointKind::Hinge => Constraint::hinge(first, second),
            JointKind::Slider => Constraint::slider(first, second),
            JointKind::Ball => Constraint::ball(first, second),
            _ => Constraint::fixed(first, second),
        })?;
        let order = if piece_first { [piece, object] } else { [object, piece] };
        prop_assert_eq!(universe.merge(order, Model::Maximal)?.len(), 1);
        let merged = universe.get(order[0])?;
        prop_assert_eq!((merged.dof(), universe.object_count()), (whole.dof(), 1));
        for part in whole.parts() {
            assert_same_state(universe.get(part.handle())?, part, 1e-10);
        }
        for old in whole.joints().filter(|old| old.handle() != joint.handle()) {
            assert_near(universe.get(old.handle())?.position(), old.position(), 1e-9);
            assert_near(universe.get(old.handle())?.velocity(), old.velocity(), 1e-9);
        }
        for (joint, child) in merged.joints().zip(merged.parts().skip(1)) {
            prop_assert_eq!(joint.parts()[1].map(|part| part.handle()), Some(child.handle()));
        }
        universe.step()?;
        universe.remove(order[0])?;
    }
}

#[test]
fn a_merged_ring_keeps_its_last_constraint_and_moves_as_before() -> Outcome {
    let mut universe = empty_space();
    let (links, hinges) = ring(&mut universe)?;
    universe.get_mut(links[2])?.set_velocity([0.5, 0.0, 0.2])?;
    universe.step_n(10)?;
    let mut twin = universe.clone();
    let joints = universe.merge(links.clone(), Model::Maximal)?;
    assert!(joints.iter().map(|pair| pair.0).eq(hinges[..3].iter().copied()));
    assert!(universe.constraints().map(|it| it.handle()).eq([hinges[3]]));
    assert!(joints.iter().all(|&(old, new)| !universe.contains(old) && universe.contains(new)));
    assert_eq!(universe.get(links[1]).unwrap_err().kind(), ErrorKind::StaleHandle);
    assert_eq!(part_names(universe.get(links[0])?), ["root", "link", "link#2", "link#3"]);
    assert_eq!(universe.joint(links[0], "link#2")?, joints[1].1);

    universe.step_n(30)?;
    twin.step_n(30)?;
    // Only the order in which the joints are solved differs.
    for part in all_parts(&twin) {
        assert_same_state(universe.get(part)?, twin.get(part)?, 2e-3);
    }
    Ok(())
}

#[test]
fn only_what_always_holds_and_places_its_child_becomes_a_joint() -> Outcome {
    let mut universe = empty_space();
    let [chassis, wheel] = [0.0, 2.0].map(|x| universe.add(cube_at([x, 0.0, 0.0])).unwrap());
    let kept = universe.add_all([
        Constraint::ball(chassis, wheel).breaks_at(1e3),
        Constraint::ball(chassis, wheel).enabled(false),
        Constraint::point_on_line(chassis, wheel).axis(DVec3::Y),
        Constraint::rope(chassis, wheel, 3.0),
    ])?;
    assert_eq!(universe.merge([chassis, wheel], Model::Maximal).unwrap_err().objects(), [wheel]);
    let hub = universe.add(Constraint::wheel(chassis, wheel).axis(DVec3::X))?;
    let backwards = universe.merge([wheel, chassis], Model::Maximal).unwrap_err();
    assert!(backwards.cause().contains("turned round"), "{backwards}");
    assert_eq!(universe.merge([chassis, wheel], Model::Maximal)?[0].0, hub);
    assert!(universe.constraints().map(|it| it.handle()).eq(kept));
    assert_eq!(universe.get(chassis)?.dof(), 8);
    Ok(())
}

#[test]
fn a_merge_into_a_lump_keeps_momentum_and_reports_the_energy() -> Outcome {
    let mut universe = empty_space();
    let [left, right] = [0.0, 2.0].map(|x| universe.add(cube_at([x, 0.0, 0.0])).unwrap());
    universe.get_mut(right)?.set_velocity([3.0, 0.0, 0.0])?;
    universe.add(Constraint::slider(left, right).axis(DVec3::X))?;
    universe.merge([left, right], Model::Rigid)?;
    universe.step()?;
    assert_close(universe.get(left)?.velocity(), [1.5, 0.0, 0.0], 1e-12);
    let switch = universe.switches().next().expect("a switch");
    assert_eq!((switch.object, switch.reason), (left, SwitchReason::Merge));
    // An inelastic collision of equal masses loses half.
    assert_near(switch.energy_change, -4.5, 1e-12);
    Ok(())
}

#[test]
fn a_joint_that_is_turned_round_keeps_its_turns_motor_and_limits() -> Outcome {
    let mut universe = empty_space();
    let [base, wheel] = [0.0, 2.0].map(|x| universe.add(cube_at([x, 0.0, 0.0])).unwrap());
    let hub = universe.add(Connector::axis(wheel, DVec3::ZERO, DVec3::X))?;
    let axle = Constraint::hinge(hub, base).start(TAU + 1.0).limits(0.0, TAU + 2.0);
    universe.add(axle.motor(Motor::velocity(2.0, 5.0)))?;
    let axle = universe.merge([base, wheel], Model::Maximal)?[0].1;
    universe.remove(hub)?;
    assert_near(universe.get(axle)?.position(), TAU + 1.0, 1e-12);
    universe.step_n(15)?;
    let [parent, child] = universe.get(axle)?.parts().map(|part| part.unwrap().angular_velocity());
    assert_close(parent - child, [2.0, 0.0, 0.0], 1e-3);
    universe.step_n(45)?;
    assert_near(universe.get(axle)?.position(), TAU + 2.0, 5e-3);
    Ok(())
}

#[test]
fn shapes_connectors_and_constraints_follow_their_parts_with_no_event() -> Outcome {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y).contact_events(true)))?;
    let object = universe.add(arm().at([0.0, 0.05, 0.0]))?;
    let (lower, tip) = (universe.part(object, "lower")?, universe.connector(object, "tip")?);
    let tether = universe.add(Constraint::ball(World, tip))?;
    universe.step_n(10)?;
    let hit_object = |universe: &Universe| {
        let hit = universe.query().cast_ray([2.0, 1.0, 0.0], DVec3::NEG_Y, 2.0);
        hit.unwrap().map(|hit| (hit.shape.object, hit.shape.part))
    };

    let forearm = universe.split(universe.joint(object, "elbow")?)?;
    assert_eq!(hit_object(&universe), Some((forearm, lower)));
    assert_eq!((universe.object("lower")?, universe.connector(forearm, "tip")?), (forearm, tip));
    assert_eq!(part_names(universe.get(object)?), ["base", "upper"]);
    universe.step()?;
    assert_eq!(universe.events().len(), 0);

    universe.add(Constraint::fixed(universe.part(object, "upper")?, forearm))?;
    universe.merge([object, forearm], Model::Maximal)?;
    assert_eq!(hit_object(&universe), Some((object, lower)));
    universe.step()?;
    assert_eq!((universe.events().len(), universe.get(tether)?.is_active()), (0, true));
    Ok(())
}

#[test]
fn controls_stay_go_or_end_with_their_joints() -> Outcome {
    let mut universe = empty_space();
    let link = Part::new(Shape::sphere(0.2)).mass(1.0);
    let hinge = |parent, x: f64| Joint::hinge(parent, [x, 0.0, 0.0], DVec3::X);
    let machine = Object::new("a", &link)
        .part("b", &link, hinge("a", -1.0))
        .part("c", &link, hinge("a", 1.0))
        .part("d", &link, hinge("c", 1.0))
        .part("e", &link, hinge("d", 1.0))
        .control("both", Control::velocity(["d", "b"]))
        .control("cut", Control::velocity(["c"]))
        .control("far", Control::velocity(["e"]));
    let policy = LevelOfDetail::by_distance(Model::Maximal);
    let object = universe.add(machine.fixed_base(true).level_of_detail(policy))?;
    let [both, cut, far] = ["both", "cut", "far"].map(|it| universe.control(object, it).unwrap());
    let [b, c, d, e] = ["b", "c", "d", "e"].map(|name| universe.joint(object, name).unwrap());
    universe.set_control(both, 1.0)?;
    let piece = universe.split(c)?;
    assert_eq!((universe.control(object, "both")?, universe.control(piece, "far")?), (both, far));
    assert!(!universe.contains(cut) && universe.get(far)?.object().handle() == piece);
    assert!(universe.get(piece)?.level_of_detail().is_some());
    assert_eq!(universe.get(piece)?.dof(), 8);

    universe.set_control(far, 2.0)?;
    universe.get_mut(d)?.set_motor(Motor::velocity(3.0, 5.0))?;
    universe.step_n(30)?;
    for (joint, speed) in [(b, 1.0), (e, 2.0), (d, 3.0)] {
        assert_near(universe.get(joint)?.velocity(), speed, 1e-3);
    }
    Ok(())
}

#[test]
fn refusals_name_the_culprit_and_change_nothing() -> Outcome {
    let mut universe = Universe::new();
    let mut add = |name, object: Object| universe.add(object.name(name)).unwrap();
    let [a, roped, socket] = ["a", "roped", "socket"].map(|name| add(name, cube_at([0.0; 3])));
    let wall = add("wall", Object::fixed(Shape::cube(1.0)));
    let hidden = add("hidden", cube_at([0.0; 3]).enabled(false));
    let robot = add("robot", arm().fixed_base(true));
    let flap = Joint::hinge("tool", DVec3::ZERO, DVec3::X);
    let lump = add("lump", arm().part("flap", Part::empty(), flap).model(Model::Rigid));
    universe.add(Constraint::distance(a, roped))?;
    universe.add(Constraint::ball(a, lump))?;
    let lopsided = Constraint::ball(socket, a).name("hip");
    universe.add(lopsided.coordinate("swing_y", Coordinate::new().limits(0.0, 1.0)))?;
    let (hash, parts) = (universe.state_hash(), all_parts(&universe));

    for (other, kind, place) in [
        (a, ErrorKind::Mismatch, "Object `a`"),
        (roped, ErrorKind::Mismatch, "Object `roped`"),
        (wall, ErrorKind::Mismatch, "Object `wall`"),
        (hidden, ErrorKind::Mismatch, "Object `hidden`"),
        (robot, ErrorKind::Mismatch, "Object `robot`"),
        (socket, ErrorKind::Mismatch, "Object `a`: Constraint `hip`"),
        (lump, ErrorKind::NoMass, "Object `lump`: part `flap`"),
    ] {
        let error = universe.merge([a, other], Model::Maximal).unwrap_err();
        assert_eq!((error.kind(), error.place()), (kind, place));
    }
    assert_eq!(universe.merge([], Model::Rigid).unwrap_err().kind(), ErrorKind::Mismatch);
    let error = universe.split(universe.joint(robot, "tool")?).unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::NoMass, "Object `robot`: part `tool`"));
    assert_eq!((universe.state_hash(), all_parts(&universe)), (hash, parts));
    universe.merge([socket, a], Model::Maximal).map(drop)
}
