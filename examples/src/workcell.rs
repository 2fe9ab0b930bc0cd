//! A six-joint arm at 1 kHz in `f64` ploughs through the edge of 2,000 boxes at 60 Hz in `f32`,
//! with sleeping off.

use crate::Watch;
use s2api::prelude::*;
use std::f64::consts::{FRAC_PI_3, FRAC_PI_6};

const BOX_MASS: f64 = 2.0;
const FRICTION: f64 = 0.5;
/// How long the arm moves.
pub const SECONDS: f64 = 4.0;

pub(crate) fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = build(System::new())?;
    watch(&universe);
    while universe.time() < SECONDS + 1.0 {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

/// The arm's System.
pub fn robotics() -> System {
    System::new().name("arm").time_step(0.001).precision(Precision::F64)
}

/// The angle of the arm's base: from rest, a steady sweep across the boxes.
fn sweep(time: f64) -> f64 {
    let time = time.min(SECONDS);
    2.1 - 0.8 * (time - 0.1 * (1.0 - (-time / 0.1).exp()))
}

/// The whole scene, with the boxes in this System.
pub fn build(system: System) -> s2api::Result<Universe> {
    let mut universe = floor(system)?;
    add_boxes(&mut universe)?;
    add_arm(&mut universe, DVec3::ZERO)?;
    Ok(universe)
}

/// An empty floor, with this default System.
pub fn floor(system: System) -> s2api::Result<Universe> {
    let mut universe = Universe::with_system(system)?;
    universe.allow_sleep(false);
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("floor").friction(FRICTION))?;

    Ok(universe)
}

/// Adds the boxes, from 1 m along X onwards.
pub fn add_boxes(universe: &mut Universe) -> s2api::Result<()> {
    let carton = Object::dynamic(Shape::cube(0.2)).mass(BOX_MASS).friction(FRICTION);
    for index in 0..2000 {
        let [level, row, column] = [index % 2, index / 2 % 40, index / 80].map(f64::from);
        let place = [1.1 + 0.3 * column, 0.1 + 0.2 * level, 0.3 * (row - 19.5)];
        universe.add(carton.clone().at(place))?;
    }
    let turn = DQuat::from_rotation_y(1.85);
    universe.add(carton.name("stray").pose((turn * DVec3::new(1.3, 0.1, 0.0), turn))).map(drop)
}

/// Stands the arm at a place on the floor, in a System of its own unless the default is as fine.
pub fn add_arm(universe: &mut Universe, place: DVec3) -> s2api::Result<()> {
    let is_fine = universe.time_step() <= 0.001;
    let system =
        if is_fine { universe.default_system() } else { universe.add_system(robotics())? };
    let arm = universe.add(arm().at(place + 0.25 * DVec3::Y).system(system))?;
    let base = universe.control(arm, "turret")?;
    universe.add_system_controller(system, "sweep", move |tick: &mut Tick| {
        tick.set_control(base, sweep(tick.time() + tick.time_step()))
    })?;
    Ok(())
}

/// Each link lies along its own X, and the last is a paddle that hangs to 2 cm above the floor.
fn arm() -> Object {
    let link = |length: f64, width: f64, mass| {
        Part::new(Shape::cuboid([length, width, width]).at([length / 2.0, 0.0, 0.0])).mass(mass)
    };
    let paddle = Part::new(Shape::cuboid([0.43, 0.25, 0.03]).at([0.215, 0.0, 0.0])).mass(2.0);
    let links = [
        (
            "turret",
            Part::new(Shape::cylinder(DVec3::Y, 0.12, 0.2)).mass(12.0),
            [0.0, 0.35, 0.0],
            DVec3::Y,
            sweep(0.0),
        ),
        ("upper arm", link(0.7, 0.12, 10.0), [0.0; 3], DVec3::Z, FRAC_PI_6),
        ("forearm", link(0.7, 0.09, 6.0), [0.7, 0.0, 0.0], DVec3::Z, -FRAC_PI_3),
        ("wrist", link(0.1, 0.08, 2.0), [0.7, 0.0, 0.0], DVec3::X, 0.0),
        ("flange", link(0.1, 0.07, 1.0), [0.1, 0.0, 0.0], DVec3::Z, -FRAC_PI_3),
        ("hand", paddle, [0.1, 0.0, 0.0], DVec3::X, 0.0),
    ];
    let mut arm = Object::new("pedestal", Part::new(Shape::cylinder(DVec3::Y, 0.15, 0.5)));
    let mut parent = "pedestal";
    for (name, part, at, axis, angle) in links {
        let servo = Control::position([name], 3e6, 4e3).value(angle);
        arm =
            arm.part(name, part, Joint::hinge(parent, at, axis).start(angle)).control(name, servo);
        parent = name;
    }
    arm.name("arm").model(Model::Reduced).fixed_base(true).self_collision(false)
}

#[test]
fn the_arm_feels_the_boxes_and_keeps_the_path_that_it_has_in_one_system() -> s2api::Result<()> {
    /// The force on the hand, in each of the arm's steps while it pushes the stray box alone.
    #[derive(Clone)]
    struct Gauge(PartHandle, Vec<DVec3>);

    impl Controller for Gauge {
        fn control(&mut self, tick: &mut Tick) -> s2api::Result<()> {
            if (0.7..1.1).contains(&tick.time()) {
                self.1.push(tick.get(self.0)?.contact_force());
            }
            Ok(())
        }
    }

    let (mut split, mut whole) = (build(System::new())?, build(robotics())?);
    let hand = split.part(split.object("arm")?, "hand")?;
    let twin = whole.part(whole.object("arm")?, "hand")?;
    let gauge =
        split.add_system_controller(split.system("arm")?, "gauge", Gauge(hand, Vec::new()))?;
    let starts: Vec<_> = split.objects().map(|object| object.position()).collect();
    let mut miss = 0.0f64;
    // The two clocks meet every 50 ms.
    while split.time() < SECONDS {
        split.step_n(3)?;
        whole.step_n(50)?;
        let tips = [split.get(hand)?, whole.get(twin)?]
            .map(|it| it.pose().transform_point(0.43 * DVec3::X));
        miss = miss.max(tips[0].distance(tips[1]));
    }
    let Gauge(_, pushes) = split.get(gauge)?.state()?;
    let force = pushes.iter().sum::<DVec3>() / pushes.len() as f64;
    // The paddle's own friction presses on the box, which adds to its load on the floor.
    let (push, friction) = (force.with_y(0.0).length(), FRICTION * (BOX_MASS * 9.81 + force.y));

    println!(
        "It pushes with {push} N for a friction of {friction} N, and the paths are {miss} m apart"
    );
    assert!((push / friction - 1.0).abs() < 0.1);
    assert!(miss < 0.001);
    let ploughed =
        split.objects().zip(starts).filter(|(it, start)| it.position().distance(*start) > 0.1);
    assert!(ploughed.count() >= 10);
    Ok(())
}
