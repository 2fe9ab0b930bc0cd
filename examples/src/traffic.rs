//! 1,000 cars drive round a ring road. They are jointed near a patrol car that overtakes them,
//! lumps further off and particles far away, and their drivers never know which.

use crate::Watch;
use s2api::prelude::*;
use std::f64::consts::TAU;

const LANES: u32 = 8;
const CARS_IN_LANE: u32 = 125;
const LANE_WIDTH: f64 = 3.5;
/// Of the patrol's lane, which runs between the two carriageways.
const RING_RADIUS: f64 = 200.0;
const WHEEL_RADIUS: f64 = 0.3;
const WHEELBASE: f64 = 2.7;
/// How long the scene runs.
pub const STEPS: usize = 600;

pub(crate) fn play(watch: Watch) -> s2api::Result<()> {
    let mut universe = build(Some(level_of_detail()))?;
    watch(&universe);
    for _ in 0..STEPS {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

/// Which Model a car has at each distance from the patrol.
pub fn level_of_detail() -> LevelOfDetail {
    LevelOfDetail::by_distance(Model::Maximal)
        .beyond(30.0, Model::Rigid)
        .beyond(90.0, Model::Particle)
}

/// Without a policy, every car stays jointed.
pub fn build(policy: Option<LevelOfDetail>) -> s2api::Result<Universe> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("road").friction(0.9))?;

    let patrol = sedan([240, 240, 250])?.name("patrol");
    let patrol =
        Driver::join(&mut universe, patrol, Lane { radius: RING_RADIUS, speed: 22.0 }, 0.0)?;
    let eye = universe.add(Connector::point(universe.part(patrol.car, "chassis")?, DVec3::ZERO))?;
    universe.add_observer(eye)?;

    let mut drivers = vec![patrol];
    let colors = [[200, 60, 50], [60, 110, 190], [230, 180, 70], [70, 150, 100], [90, 90, 100]];
    for index in 0..LANES * CARS_IN_LANE {
        let (lane, place) = (index / CARS_IN_LANE, index % CARS_IN_LANE);
        let (side, rank) = ([1.0, -1.0][lane as usize % 2], f64::from(lane / 2 + 1));
        let lane =
            Lane { radius: RING_RADIUS + side * rank * LANE_WIDTH, speed: side * (13.0 - rank) };
        let angle = TAU * (f64::from(place) + 0.3 * rank) / f64::from(CARS_IN_LANE);
        let driver = Driver::join(&mut universe, sedan(colors[index as usize % 5])?, lane, angle)?;
        universe.get_mut(driver.car)?.set_level_of_detail(policy.clone())?;
        drivers.push(driver);
    }
    // Each looks at the road ten times a second.
    universe.add_controller("drivers", move |tick: &mut Tick| {
        drivers.iter().skip(tick.steps() as usize % 6).step_by(6).try_for_each(|it| it.steer(tick))
    });
    Ok(universe)
}

/// It faces Z, and its springs already carry its weight.
fn sedan(color: [u8; 3]) -> s2api::Result<Object> {
    let body = Part::new(Shape::cuboid([1.4, 0.7, 4.0]).color(color)).mass(1100.0);
    let tyre = Shape::cylinder(DVec3::X, WHEEL_RADIUS, 0.2).color([45, 45, 50]);
    let wheel = Wheel::new(Part::new(tyre).mass(20.0).friction(0.9)).preload(1100.0 * 9.81 / 4.0);
    Vehicle::new(body)
        .axle("front", [0.82, -0.35, WHEELBASE / 2.0], wheel.clone().steered())
        .axle("rear", [0.82, -0.35, -WHEELBASE / 2.0], wheel.driven())
        .cruise(1200.0)
        .build()
}

/// A circle round the origin. A positive speed, in m/s, goes anticlockwise as seen from above.
#[derive(Clone, Copy)]
struct Lane {
    radius: f64,
    speed: f64,
}

#[derive(Clone)]
struct Driver {
    car: ObjectHandle,
    wheel: ControlHandle,
    lane: Lane,
}

impl Driver {
    /// Puts a car in a lane, at this angle round the ring and already at speed.
    fn join(universe: &mut Universe, car: Object, lane: Lane, angle: f64) -> s2api::Result<Self> {
        let place = DQuat::from_rotation_y(angle) * DVec3::new(lane.radius, 0.65, 0.0);
        let heading =
            DQuat::from_rotation_y(angle + if lane.speed > 0.0 { TAU / 2.0 } else { 0.0 });
        let velocity = heading * DVec3::Z * lane.speed.abs();
        let car = universe.add(car.pose((place, heading)).velocity(velocity))?;
        for wheel in ["front_left.spin", "front_right.spin", "rear_left.spin", "rear_right.spin"] {
            universe.get_mut(car)?.set_speed(wheel, lane.speed.abs() / WHEEL_RADIUS)?;
        }
        universe.set_control(universe.control(car, "drive")?, lane.speed.abs())?;
        Ok(Self { car, wheel: universe.control(car, "steer")?, lane })
    }

    /// Steers for the arc to where the lane is a second ahead.
    fn steer(&self, tick: &mut Tick) -> s2api::Result<()> {
        let (pose, Lane { radius, speed }) = (tick.get(self.car)?.pose(), self.lane);
        let abreast = pose.position.with_y(0.0).normalize() * radius;
        let ahead = DQuat::from_rotation_y(speed / radius) * abreast;
        let goal = pose.inverse().transform_point(ahead).with_y(0.0);
        tick.set_control(self.wheel, (WHEELBASE * 2.0 * goal.x / goal.length_squared()).atan())
    }
}

#[test]
fn cars_keep_driving_and_neither_jump_nor_flicker_at_a_switch() -> s2api::Result<()> {
    /// For how many steps after a switch a car is watched, as a wheel at the wrong speed takes a
    /// few to drag it.
    const WATCHED: usize = 30;
    let mut universe = build(Some(level_of_detail()))?;
    let cars = universe.objects().filter(|it| it.level_of_detail().is_some());
    let mut logs: Vec<_> = cars.map(|car| (car.handle(), Vec::new())).collect();
    assert_eq!(logs.len(), 1000);
    for step in 0..=STEPS {
        universe.step_n(step.min(1))?;
        for (car, log) in &mut logs {
            let car = universe.get(*car)?;
            log.push((car.model(), car.position(), car.velocity()));
        }
    }

    let (mut kinds, mut worst) = (Vec::new(), [0.0f64; 5]);
    let radius = |position: DVec3| position.with_y(0.0).length();
    for (car, log) in &logs {
        let (_, start, cruise) = log[0];
        for &(_, position, velocity) in log {
            worst[0] = worst[0].max((radius(position) - radius(start)).abs());
            worst[1] = worst[1].max((velocity.length() / cruise.length() - 1.0).abs());
        }
        let switches: Vec<_> = (0..STEPS).filter(|&it| log[it].0 != log[it + 1].0).collect();
        for &at in &switches {
            let ((from, position, velocity), (to, next, _)) = (log[at], log[at + 1]);
            kinds.push((from, to));
            worst[2] = worst[2].max(next.distance(position + velocity * universe.time_step()));
            for (_, later, pace) in log[at..].iter().take(WATCHED) {
                worst[3] = worst[3].max((later.y - position.y).abs());
                worst[4] = worst[4].max((pace.length() / velocity.length() - 1.0).abs());
            }
        }
        // The first step only gives each car the Model of its place.
        for pair in switches.windows(2).filter(|pair| pair[0] > 0) {
            let is_undone = log[pair[0]].0 == log[pair[1] + 1].0;
            assert!(!is_undone || pair[1] - pair[0] > 60, "{car:?} flickers in steps {pair:?}");
        }
    }
    let [astray, off_pace, jump, bob, jolt] = worst;
    println!("{worst:?} {}", kinds.len());
    // A lane leaves 0.8 m on each side of a car.
    assert!(astray < 0.8 && off_pace < 0.02, "{astray} m from its lane, {off_pace} from its speed");
    assert!(jump < 0.01 && bob < 0.01, "a chassis jumps by {jump} m, and bobs by {bob} m");
    assert!(jolt < 0.02, "a speed changes by a share of {jolt}");
    for (near, far) in [(Model::Maximal, Model::Rigid), (Model::Rigid, Model::Particle)] {
        for kind in [(near, far), (far, near)] {
            assert!(kinds.iter().filter(|&&it| it == kind).count() > 100, "few of {kind:?}");
        }
    }
    Ok(())
}
