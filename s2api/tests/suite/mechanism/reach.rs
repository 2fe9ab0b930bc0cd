//! Inverse kinematics.

use super::{ANY, Outcome, Random, alone, arm, assert_alike, assert_fails, on_random_trees};
use s2api::prelude::*;
use s2api::{Mechanism, Target};
use std::f64::consts::{FRAC_PI_2, PI};

fn arm_and_tip(shoulder: [f64; 2], elbow: [f64; 2]) -> s2api::Result<(Mechanism, PartHandle)> {
    let (universe, arm) = alone(arm(shoulder, elbow))?;
    Ok((universe.get(arm)?.mechanism()?, universe.part(arm, "tip")?))
}

#[test]
fn several_targets_taken_from_one_posture_are_reached() -> Outcome {
    on_random_trees(200, |mut case| {
        let (parts, mut posed) = (case.parts(), case.mechanism.clone());
        posed.set_coordinates(&case.random.numbers(case.count))?;
        let [a, b, c] = [(); 3].map(|()| parts[case.random.below(parts.len())]);
        let point = case.random.vector();
        let reach = case.mechanism.reach(&[
            Target::pose(a, posed.pose(a)?),
            Target::position(b, posed.pose(b)?.transform_point(point)).point(point),
            Target::rotation(c, posed.pose(c)?.rotation),
        ])?;
        assert!(reach.is_reached(), "{reach:?}");
        let gap = |part| Ok(posed.pose(part)?.inverse_mul(&case.mechanism.pose(part)?));
        let [a, b, c]: [s2api::Result<Pose>; 3] = [a, b, c].map(gap);
        assert!(a?.position.length() <= 1e-6 && b?.transform_point(point).distance(point) <= 1e-6);
        assert!(c?.rotation.xyz().length() <= 1e-6);
        Ok(())
    })
}

#[test]
fn limits_choose_the_elbow_and_whole_turns_stay() -> Outcome {
    for (elbow, sign) in [([0.0, 3.0], 1.0), ([-3.0, 0.0], -1.0)] {
        let (mut mechanism, tip) = arm_and_tip(ANY, elbow)?;
        mechanism.set_coordinates(&[4.0 * PI, 0.0])?;
        // From a straight arm, no small motion comes nearer.
        let target = [Target::position(tip, [1.0, 0.0, 0.0])];
        assert!(mechanism.reach(&target)?.is_reached());
        let expected = [4.0 * PI - sign * PI / 3.0, sign * 2.0 * PI / 3.0];
        assert_alike(mechanism.coordinates(), &expected, 1e-6);
    }
    Ok(())
}

#[test]
fn a_target_too_far_is_named_and_pointed_at() -> Outcome {
    let (mut mechanism, tip) = arm_and_tip(ANY, ANY)?;
    let loose = Target::rotation(tip, DQuat::IDENTITY).tolerance(1.0, 3.0);
    let reach = mechanism.reach(&[loose, Target::position(tip, [0.0, 5.0, 0.0])])?;
    let &[miss] = reach.misses() else { panic!("{reach:?}") };
    assert!(!reach.is_reached() && miss.target == 1);
    assert_alike(&[miss.distance, miss.angle], &[3.0, 0.0], 1e-5);
    assert_alike(mechanism.coordinates(), &[FRAC_PI_2, 0.0], 1e-2);
    Ok(())
}

#[test]
fn a_target_beyond_the_limits_is_missed_by_the_least() -> Outcome {
    let (mut mechanism, tip) = arm_and_tip([-0.5, 0.5], ANY)?;
    let goal = DVec3::new(0.0, 2.0, 0.0);
    let reach = mechanism.reach_nearby(&[Target::position(tip, goal)])?;
    let elbow = DVec3::new(0.5_f64.cos(), 0.5_f64.sin(), 0.0);
    assert_eq!(mechanism.coordinates()[0], 0.5);
    assert_alike(&[reach.misses()[0].distance], &[goal.distance(elbow) - 1.0], 1e-5);
    Ok(())
}

#[test]
fn a_ball_stays_within_its_cone_and_twist() -> Outcome {
    let ball = Joint::ball("post", DVec3::ZERO).swing_limit(0.6).limits(-0.2, 0.2);
    let post = Object::new("post", Part::empty()).fixed_base(true);
    let (mut universe, object) = alone(post.part("rod", Shape::sphere(0.1), ball))?;
    let (rod, joint) = (universe.part(object, "rod")?, universe.joint(object, "rod")?);
    let mut random = Random::new(0);
    for _ in 0..100 {
        let direction = (random.vector() + DVec3::X).normalize();
        let mut mechanism = universe.get(object)?.mechanism()?;
        let reach = mechanism.reach(&[Target::position(rod, direction).point(DVec3::X)])?;
        let beyond = (direction.angle_between(DVec3::X) - 0.6).max(0.0);
        let distance = reach.misses().first().map_or(0.0, |miss| miss.distance);
        assert_alike(&[distance], &[2.0 * (beyond / 2.0).sin()], 1e-3);
        universe.get_mut(object)?.set_coordinates(mechanism.coordinates())?;
        let angle = |name| universe.get(joint)?.coordinate(name).map(|it| it.position.abs());
        assert!(angle("swing")? < 0.6 + 1e-12 && angle("twist")? < 0.2 + 1e-12);
    }
    Ok(())
}

#[test]
fn what_is_held_stays_put() -> Outcome {
    let (universe, arm) = alone(arm(ANY, ANY).fixed_base(false))?;
    let (mut mechanism, tip) = (universe.get(arm)?.mechanism()?, universe.part(arm, "tip")?);
    let far = [Target::position(tip, [1.0, 100.0, 0.0])];
    mechanism.hold("post", true)?;
    mechanism.hold("shoulder", true)?;
    assert!(!mechanism.reach(&far)?.is_reached());
    assert_eq!(mechanism.coordinates()[..7], [0.0; 7]);
    mechanism.hold("post.y", false)?;
    assert!(mechanism.reach(&far)?.is_reached());
    // The forearm points straight up or down at it.
    let height = mechanism.coordinates()[mechanism.index("post.y")?];
    assert_alike(&[(height - 100.0).abs()], &[1.0], 1e-5);
    Ok(())
}

#[test]
fn bad_targets_change_nothing() -> Outcome {
    let (mut mechanism, tip) = arm_and_tip(ANY, ANY)?;
    let good = Target::position(tip, DVec3::Y);
    for bad in [good.point(DVec3::NAN), good.tolerance(0.0, 1.0), Target::rotation(tip, [0.0; 4])] {
        assert_fails(mechanism.reach(&[good, bad]), ErrorKind::BadNumber, "target 1");
    }
    assert_fails(mechanism.reach(&[good; 33]), ErrorKind::TooLarge, "33 targets");
    assert!(mechanism.reach(&[])?.is_reached());
    assert_eq!(mechanism.coordinates(), [0.0; 2]);
    Ok(())
}

/// A finger of three bones, which are tied to bend together. Its knuckle is free,
/// but its last joint stops at 0.3 rad.
#[test]
fn ties_hold_in_what_is_reached_and_so_do_the_limits_of_followers() -> Outcome {
    let bone = Part::new(Shape::cuboid([0.8, 0.1, 0.1]));
    let joint = |parent| Joint::hinge(parent, DVec3::X * 0.5, DVec3::Z).on_child(DVec3::X * -0.5);
    let finger = Object::dynamic(&bone)
        .fixed_base(true)
        .part("a", &bone, joint("root"))
        .part("b", &bone, joint("a"))
        .part("c", &bone, joint("b").limits(-0.3, 0.3))
        .tie_with("c", "b", -0.5, 0.1)
        .tie_with("b", "a", 0.5, 0.0);
    let (mut universe, finger) = alone(finger)?;
    let (tip, start) = (universe.part(finger, "c")?, universe.get(finger)?.mechanism()?);
    for (asked, reached) in [(1.2, 1.2), (-0.5, -0.5), (1.9, 1.6)] {
        universe.get_mut(finger)?.set_coordinate("a", asked)?;
        let (target, mut mechanism) =
            (Target::position(tip, universe.get(tip)?.position()), start.clone());
        assert_eq!(mechanism.reach(&[target])?.is_reached(), asked == reached);
        assert_alike(mechanism.coordinates(), &[reached, reached / 2.0, 0.1 - reached / 4.0], 1e-5);

        let mut held = start.clone();
        held.hold("b", true)?;
        assert!(!held.reach(&[target])?.is_reached());
        assert_eq!(held.coordinates(), start.coordinates());
    }
    Ok(())
}
