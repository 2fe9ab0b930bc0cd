//! An arm plays keyframed curves, blends to inverse kinematics, picks a box from a moving belt by
//! friction, and sets it down.

use crate::Watch;
use s2api::prelude::*;
use std::f64::consts::FRAC_PI_2;

/// Each with its axis, its limit either way, and the angle at which it starts.
const JOINTS: [(&str, DVec3, f64, f64); 6] = [
    ("turret", DVec3::Y, 2.9, 0.0),
    ("upper arm", DVec3::Z, 2.0, 1.2),
    ("forearm", DVec3::Z, 2.6, -1.6),
    ("wrist", DVec3::X, 2.9, 0.0),
    ("flange", DVec3::Z, 2.2, -1.1),
    ("hand", DVec3::X, 2.9, 0.0),
];
/// Between the fingers, in the hand's frame.
const GRIP: [f64; 3] = [0.15, 0.0, 0.0];
/// Where the middle of the box is to end.
const PLACE: DVec3 = DVec3::new(0.0, 0.34, 0.75);

struct Belt(ShapeHandle);

impl ContactHook for Belt {
    fn adjust(&self, contact: &mut ContactEdit) {
        contact.set_surface_velocity(self.0, [0.0, 0.0, 0.2]).ok();
    }
}

pub(crate) fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("floor"))?;
    universe
        .add(Object::fixed(Shape::cuboid([0.4, 0.3, 0.4])).name("table").at(PLACE.with_y(0.15)))?;
    let belt = Object::fixed(Shape::cuboid([0.3, 0.4, 2.4]).hooks(true)).name("belt");
    let belt = universe.add(belt.at([0.75, 0.2, -0.1]))?;
    let belt = Belt(universe.get(belt)?.root().shapes().next().expect("it has one").handle());
    let carton = Object::dynamic(Shape::cube(0.08)).name("box").mass(0.5);
    let carton = universe.add(carton.at([0.75, 0.44, -1.0]))?;
    let arm = universe.add(arm())?;
    let grip = universe.control(arm, "grip")?;
    let mut run = |universe: &mut Universe, until: f64| {
        while universe.time() < until - 1e-6 {
            universe.step_with(&belt)?;
            watch(universe);
        }
        s2api::Result::Ok(())
    };

    let mut greeting = Clip::new();
    for ((name, _, _, start), swing) in JOINTS.into_iter().zip([0.9, 0.3, 0.5, 1.0, 0.6, -1.2]) {
        let keys = [(0.0, start), (0.8, start + swing), (1.7, start - 0.3 * swing), (2.5, start)];
        greeting = greeting.dof(name, Keyframes::cubic(keys));
        universe.get_mut(arm)?.set_stance(name, Stance::servo(1e6, 5e4).cap(300.0), 0.0)?;
    }
    universe.get_mut(arm)?.play(&greeting)?;
    run(&mut universe, 2.2)?;

    // The hand points down, and comes onto the box from above as that rides along.
    let path = |keys: &[(f64, DVec3)]| {
        let down = DQuat::from_rotation_z(-FRAC_PI_2);
        Goal::path(PoseKeyframes::cubic(keys.iter().map(|&(time, at)| (time, (at, down)))))
            .point(GRIP)
    };
    let above = DVec3::Y * 0.15;
    let approach = path(&[(1.2, above), (2.0, DVec3::ZERO)]).relative_to(carton);
    universe.get_mut(arm)?.reach("hand", approach.fade(1.0))?;
    run(&mut universe, 4.3)?;

    // From here on the hand moves the box, and so can no longer follow it.
    let (from, speed) = (universe.get(carton)?.position(), universe.get(carton)?.velocity());
    let ride = [-0.3, 0.0, 0.3, 0.6].map(|time| (time, from + speed * time));
    let lift = [
        (1.4, from + above + speed * 1.3),
        (2.1, DVec3::new(0.5, 0.6, 0.55)),
        (2.9, PLACE + above),
        (3.6, PLACE),
    ];
    universe.get_mut(arm)?.reach("hand", path(&[ride, lift].concat()))?;
    universe.set_control(grip, -0.1)?;
    run(&mut universe, 8.0)?;
    universe.set_control(grip, 0.1)?;
    run(&mut universe, 8.4)?;
    universe.get_mut(arm)?.reach("hand", path(&[(0.0, PLACE), (0.6, PLACE + above)]))?;
    run(&mut universe, 9.0)?;
    universe.get_mut(arm)?.stop_reaching("hand", 1.5)?;
    run(&mut universe, 11.0)
}

/// Each link lies along its own X. The fingers squeeze with 25 N each.
fn arm() -> Object {
    let link = |length: f64, width: f64, mass| {
        Part::new(Shape::cuboid([length, width, width]).at([length / 2.0, 0.0, 0.0])).mass(mass)
    };
    let links = [
        (Part::new(Shape::cylinder(DVec3::Y, 0.1, 0.2)).mass(8.0), [0.0, 0.3, 0.0]),
        (link(0.55, 0.1, 7.0), [0.0; 3]),
        (link(0.45, 0.08, 3.0), [0.55, 0.0, 0.0]),
        (link(0.1, 0.07, 1.2), [0.45, 0.0, 0.0]),
        (link(0.06, 0.06, 0.8), [0.1, 0.0, 0.0]),
        (
            Part::new(Shape::cuboid([0.08, 0.16, 0.05]).at([0.04, 0.0, 0.0])).mass(0.8),
            [0.06, 0.0, 0.0],
        ),
    ];
    let mut arm = Object::new("pedestal", Shape::cylinder(DVec3::Y, 0.13, 0.4));
    let mut parent = "pedestal";
    for ((name, axis, limit, start), (part, at)) in JOINTS.into_iter().zip(links) {
        arm =
            arm.part(name, part, Joint::hinge(parent, at, axis).limits(-limit, limit).start(start));
        parent = name;
    }
    let finger = Part::new(Shape::cuboid([0.09, 0.012, 0.04])).mass(0.1).friction(0.9);
    for (name, way) in [("left", DVec3::Y), ("right", -DVec3::Y)] {
        let slide = Joint::slider("hand", [0.125, 0.0, 0.0], way).limits(0.02, 0.07).start(0.07);
        arm = arm.part(name, &finger, slide);
    }
    arm.tie("right", "left")
        .control("grip", Control::velocity(["left"]).cap(50.0))
        .name("arm")
        .at([0.0, 0.2, 0.0])
        .model(Model::Reduced)
        .fixed_base(true)
        .self_collision(false)
}

#[test]
fn the_hand_tracks_within_the_limits_and_the_box_ends_in_its_place() -> s2api::Result<()> {
    let (mut miss, mut tracked, mut margin) = (0.0f64, 0, f64::INFINITY);
    let (mut highest, mut end) = (0.0f64, DVec3::NAN);
    play(&mut |universe| {
        let [arm, carton] =
            ["arm", "box"].map(|it| universe.get(universe.object(it).unwrap()).unwrap());
        // From the end of the blend.
        if let (3.2.., Ok((distance, _))) = (universe.time(), arm.goal_error("hand")) {
            (miss, tracked) = (miss.max(distance), tracked + 1);
        }
        for (name, _, limit, _) in JOINTS {
            margin = margin.min(limit - arm.coordinate(name).unwrap().abs());
        }
        (highest, end) = (highest.max(carton.position().y), carton.position());
    })?;
    let off = end.distance(PLACE);
    println!("The hand misses by {miss} m, {margin} rad from a limit, and the box by {off} m");
    assert!(miss < 0.001 && tracked > 340 && margin > 0.0);
    assert!(off < 0.01 && highest > 0.55);
    Ok(())
}
