//! Bodies at rest fall asleep, and wake when anything that they depend on changes.

use super::fixture::*;

/// Three cubes that sleep on a fixed shelf, 5 m up.
struct Shelf {
    universe: Universe,
    shelf: ObjectHandle,
    cubes: Vec<ObjectHandle>,
}

impl Shelf {
    fn asleep() -> Result<Self> {
        let mut universe = Universe::new();
        let shelf = Object::fixed(Shape::cuboid([6.0, 0.2, 2.0])).at([0.0, 4.9, 0.0]);
        let shelf = universe.add(shelf)?;
        let cubes = stack(&mut universe, 5.0 * DVec3::Y, 3)?;
        universe.run(3.0)?;
        let scene = Self { universe, shelf, cubes };
        assert_eq!(scene.sleepers()?, 3, "the stack has not fallen asleep");
        Ok(scene)
    }

    fn sleepers(&self) -> Result<usize> {
        self.cubes.iter().map(|&cube| Ok(usize::from(self.universe.get(cube)?.is_asleep()))).sum()
    }

    fn board(&mut self) -> Result<s2api::ShapeMut<'_>> {
        let board = self.universe.get(self.shelf)?.root().shapes().next().map(|it| it.handle());
        self.universe.get_mut(board.expect("it has one"))
    }

    fn heights(&self) -> Result<Vec<f64>> {
        self.cubes.iter().map(|&cube| Ok(self.universe.get(cube)?.position().y)).collect()
    }
}

type Change = fn(&mut Shelf) -> Result<()>;

#[test]
fn sleepers_stay_exactly_where_they_are() -> Result<()> {
    let mut scene = Shelf::asleep()?;
    let before = scene.heights()?;
    // A neighbour that lands on the same fixed shelf is no reason to wake.
    scene.universe.add(cube().at([2.0, 6.0, 0.0]))?;
    scene.universe.run(1.0)?;
    assert_eq!((scene.heights()?, scene.sleepers()?), (before, 3));
    Ok(())
}

/// They fall g·t²/2 in 0.5 s. Waking a step late would cost g·t·h.
#[test]
fn sleepers_fall_when_they_lose_their_support() -> Result<()> {
    let changes: [(&str, Change); 12] = [
        ("its shape removed", |scene| {
            let board = scene.board()?.read().handle();
            scene.universe.remove(board)
        }),
        ("its shape moved", |scene| scene.board()?.set_local_pose([20.0, 0.0, 0.0])),
        ("its shape replaced", |scene| {
            scene.board()?.replace(Shape::cube(0.1).at([2.0, 0.0, 0.0]))
        }),
        ("made a sensor", |scene| scene.board()?.set_role(Role::Sensor)),
        ("lowered", |scene| scene.universe.get_mut(scene.shelf)?.set_position([0.0, 3.0, 0.0])),
        ("let fall", |scene| scene.universe.get_mut(scene.shelf)?.set_motion(Motion::Dynamic)),
        ("sent down", |scene| {
            scene.universe.get_mut(scene.shelf)?.set_motion(Motion::Kinematic)?;
            scene.universe.get_mut(scene.shelf)?.set_velocity(DVec3::Y * -10.0)
        }),
        ("the cubes filtered out", |scene| {
            for &cube in &scene.cubes {
                scene.universe.get_mut(cube)?.set_filter(Filter::NONE);
            }
            Ok(())
        }),
        ("removed", |scene| scene.universe.remove(scene.shelf)),
        ("moved", |scene| scene.universe.get_mut(scene.shelf)?.set_position([20.0, 4.9, 0.0])),
        ("disabled", |scene| scene.universe.get_mut(scene.shelf)?.set_enabled(false)),
        ("filtered out", |scene| {
            scene.universe.get_mut(scene.shelf)?.set_filter(Filter::NONE);
            Ok(())
        }),
    ];
    let mut expect = Expect::default();
    for (name, change) in changes {
        expect.case(name);
        let mut scene = Shelf::asleep()?;
        let before = scene.heights()?;
        change(&mut scene)?;
        scene.universe.run(0.5)?;
        for (before, after) in before.into_iter().zip(scene.heights()?) {
            expect.near("the fall", before - after, GRAVITY / 8.0, GRAVITY * 0.5 * STEP);
        }
    }
    Ok(())
}

#[test]
fn a_disturbance_wakes_the_whole_stack_which_then_sleeps_again() -> Result<()> {
    let changes: [(&str, Change); 6] = [
        ("impulse", |scene| scene.universe.get_mut(scene.cubes[2])?.apply_impulse([0.3, 0.0, 0.0])),
        ("force", |scene| scene.universe.get_mut(scene.cubes[0])?.apply_force([1.0, 0.0, 0.0])),
        ("velocity", |scene| scene.universe.get_mut(scene.cubes[2])?.set_velocity(DVec3::Y)),
        ("gravity", |scene| scene.universe.set_gravity([0.0, -5.0, 0.0])),
        ("impact", |scene| scene.universe.add(cube().at([0.0, 6.85, 0.0])).map(drop)),
        ("joint", |scene| scene.universe.add(Constraint::ball(World, scene.cubes[2])).map(drop)),
    ];
    let mut expect = Expect::default();
    for (name, change) in changes {
        expect.case(name);
        let mut scene = Shelf::asleep()?;
        change(&mut scene)?;
        scene.universe.run(0.2)?;
        expect.that("all wake", scene.sleepers()? == 0);
        scene.universe.run(4.0)?;
        expect.that("all sleep again", scene.sleepers()? == 3);
    }
    Ok(())
}

#[test]
fn one_body_that_may_not_sleep_keeps_its_island_awake() -> Result<()> {
    let mut scene = Shelf::asleep()?;
    scene.universe.add(cube().can_sleep(false).at([0.0, 6.76, 0.0]))?;
    scene.universe.run(3.0)?;
    assert_eq!(scene.sleepers()?, 0);
    Ok(())
}

/// A sleeper must answer an impact as it would awake: equal elastic spheres swap velocities.
#[test]
fn a_sleeper_that_is_struck_takes_its_share_of_the_momentum() -> Result<()> {
    let mut universe = Universe::new();
    universe.set_gravity(DVec3::ZERO)?;
    let target = universe.add(ball(0.25).restitution(1.0))?;
    universe.run(2.0)?;
    assert!(universe.get(target)?.is_asleep());
    let cue =
        universe.add(ball(0.25).restitution(1.0).at(-2.0 * DVec3::X).velocity(5.0 * DVec3::X))?;
    universe.run(0.5)?;
    let mut expect = Expect::default();
    expect.vector("the target's", universe.get(target)?.velocity(), 5.0 * DVec3::X, 0.05);
    expect.vector("the cue's", universe.get(cue)?.velocity(), DVec3::ZERO, 0.05);
    Ok(())
}

#[test]
fn sleepers_rise_with_a_platform_that_starts_to_move() -> Result<()> {
    let mut scene = Shelf::asleep()?;
    scene.universe.get_mut(scene.shelf)?.set_motion(Motion::Kinematic)?;
    scene.universe.run(3.0)?;
    assert_eq!(scene.sleepers()?, 3);
    // Slower than any speed at which a body would otherwise count as being at rest.
    scene.universe.get_mut(scene.shelf)?.set_velocity([0.0, 0.01, 0.0])?;
    let rise = scene.universe.travel(scene.cubes[2], 5.0)?.y;
    Expect::default().near("the rise", rise, 0.05, GIVE);
    Ok(())
}

in_both_models!(a_sleeping_tray_springs_up_when_its_load_is_removed);
/// The spring gives back the load's m·g/k.
fn a_sleeping_tray_springs_up_when_its_load_is_removed(model: Model) -> Result<()> {
    let mut universe = Universe::new();
    let tray = Object::dynamic(Shape::cuboid([1.0, 0.1, 1.0])).mass(1.0);
    let load = universe.add(cube().mass(10.0).at([0.0, 0.3, 0.0]))?;
    let (tray, _) = hang(&mut universe, model, tray, |post, tray| {
        Constraint::slider(post, tray).axis(DVec3::Y).spring(1000.0).damper(60.0)
    })?;
    universe.run(6.0)?;
    assert!(universe.get(tray)?.is_asleep() && universe.get(load)?.is_asleep());
    universe.remove(load)?;
    let low = universe.get(tray)?.position().y;
    universe.run(3.0)?;
    let rise = universe.get(tray)?.position().y - low;
    Expect::default().near("the rise", rise, 10.0 * GRAVITY / 1000.0, GIVE);
    Ok(())
}

#[test]
fn a_sensor_sends_one_entry_and_one_exit_however_its_visitor_sleeps() -> Result<()> {
    let mut universe = Universe::new();
    universe.add(ground())?;
    let sensor = universe.add(Object::fixed(Shape::cube(2.0).role(Role::Sensor)).at(DVec3::Y))?;
    let cube = universe.add(cube().at([0.0, 3.25, 0.0]))?;
    let mut events = Vec::new();
    let mut watch = |universe: &mut Universe, seconds| {
        universe.record(seconds, |universe| {
            events.extend(universe.events().map(|event| (universe.time(), event)));
            Ok(())
        })
    };
    watch(&mut universe, 5.0)?;
    assert!(universe.get(cube)?.is_asleep());
    universe.get_mut(cube)?.wake();
    assert!(!universe.get(cube)?.is_asleep());
    watch(&mut universe, 5.0)?;
    assert!(universe.get(cube)?.is_asleep());
    universe.remove(cube)?;
    watch(&mut universe, 1.0)?;

    let told = |(_, event): &(f64, Event)| (event.kind, event.shapes.map(|shape| shape.object));
    let expected =
        [EventKind::SensorEntered, EventKind::SensorExited].map(|it| (it, [sensor, cube]));
    assert_eq!(events.iter().map(told).collect::<Vec<_>>(), expected);
    let mut expect = Expect::default();
    // It falls 1 m to the sensor's top. A step may pass before the overlap, and one before its test.
    expect.near("the time of entry", events[0].0, (2.0 / GRAVITY).sqrt(), 2.0 * STEP);
    expect.near("the time of exit", events[1].0, 10.0 + STEP, STEP / 2.0);
    Ok(())
}

/// Nor does it matter what the visitor is, how it is rebuilt in there, or how it comes to leave.
#[test]
fn a_sensors_events_pair_up_however_the_visit_ends() -> Result<()> {
    type End = fn(&mut Universe, [ObjectHandle; 2]) -> Result<()>;
    let ends: [(&str, End); 6] = [
        ("removed", |it, [_, visitor]| it.remove(visitor)),
        ("disabled", |it, [_, visitor]| it.get_mut(visitor)?.set_enabled(false)),
        ("moved", |it, [_, visitor]| it.get_mut(visitor)?.set_position([9.0, 1.0, 0.0])),
        ("fixed", |it, [_, visitor]| it.get_mut(visitor)?.set_motion(Motion::Fixed)),
        ("the sensor removed", |it, [sensor, _]| it.remove(sensor)),
        ("the sensor moved", |it, [sensor, _]| it.get_mut(sensor)?.set_position([9.0, 1.0, 0.0])),
    ];
    let jelly = Object::dynamic(Solid::cuboid([0.5; 3], [1; 3]).damping(5.0));
    let walker = Object::character(Shape::sphere(0.25), Character::new());
    let visitors = [("cube", cube()), ("solid", jelly), ("character", walker)];
    for ((name, visitor), (how, end)) in each(visitors, ends) {
        let (mut universe, mut events) = (Universe::new(), Vec::new());
        universe.add(ground())?;
        let sensor =
            universe.add(Object::fixed(Shape::cube(2.0).role(Role::Sensor)).at(DVec3::Y))?;
        let visitor = universe.add(visitor.at([0.0, 2.5, 0.0]))?;
        for round in 0..4 {
            match round {
                0 => {}
                1 => universe.switch(visitor, Model::Maximal)?,
                2 => universe.get_mut(visitor)?.set_mass(3.0)?,
                _ => end(&mut universe, [sensor, visitor])?,
            }
            universe.step_n([100, 50, 50, 1][round])?;
            events.extend(universe.events().map(|it| (round, it.kind, it.shapes[1].object)));
        }
        let expected =
            [(0, EventKind::SensorEntered, visitor), (3, EventKind::SensorExited, visitor)];
        assert_eq!(events, expected, "{name}, {how}");
    }
    Ok(())
}

/// After the half second that it takes to fall asleep, each is still slower than 2 cm/s.
#[test]
fn what_starts_slowly_does_start() -> Result<()> {
    let mut universe = Universe::new();
    let feather = universe.add(cube().gravity_scale(0.002).at([5.0, 0.0, 0.0]))?;
    let wheel = universe.add(flywheel(100.0))?;
    let axle = Constraint::hinge(World, wheel).axis(DVec3::X).motor(Motor::effort(1.0));
    let axle = universe.add(axle)?;
    universe.run(10.0)?;
    let mut expect = Expect::default();
    expect.percent("the fall's speed", -universe.get(feather)?.velocity().y, 0.02 * GRAVITY, 1.0);
    expect.percent("the wheel's spin", universe.get(axle)?.velocity(), 0.1, 1.0);
    Ok(())
}

in_both_models!(a_slow_servo_arrives_before_it_sleeps);
/// Its error decays in 2 s, so it is slower than 2 cm/s while it is still 4.6° short.
fn a_slow_servo_arrives_before_it_sleeps(model: Model) -> Result<()> {
    let mut universe = Universe::new();
    let (wheel, axle) = hang(&mut universe, model, flywheel(1.0), |post, wheel| {
        Constraint::hinge(post, wheel).axis(DVec3::X).motor(Motor::servo(1.0, 100.0, 200.0))
    })?;
    universe.run(20.0)?;
    let mut expect = Expect::default();
    expect.near("the angle", universe.get(axle)?.position(), 1.0, 0.5f64.to_radians());
    expect.that("it sleeps", universe.get(wheel)?.is_asleep());
    Ok(())
}

/// A step of 1 ms gains only 1 cm/s, and the cube has long been still.
#[test]
fn a_body_whose_support_is_whipped_away_does_not_sleep_in_the_air() -> Result<()> {
    let mut universe = Universe::with_system(System::new().time_step(0.001))?;
    let tray = Object::dynamic(Shape::cuboid([1.0, 0.2, 1.0])).gravity_scale(0.0).can_sleep(false);
    let tray = universe.add(tray.lock_rotation([true; 3]).mass(1e6).at([0.0, -0.1, 0.0]))?;
    let cube = universe.add(cube().at([0.0, 0.25, 0.0]))?;
    universe.run(1.0)?;
    universe.get_mut(tray)?.set_velocity(DVec3::Y * -100.0)?;
    let fall = -universe.travel(cube, 0.5)?.y;
    Expect::default().percent("the fall", fall, GRAVITY / 8.0, 1.0);
    Ok(())
}
