//! Each System keeps its own time, and what acts on it does so at its rate.

use super::*;
use s2api::limits::MAX_SYSTEMS;

#[test]
fn systems_that_dont_touch_give_the_bits_of_each_alone() -> Result<()> {
    let systems =
        [System::new(), fine(), System::new().time_step(1.0 / 75.0).solver(Solver::Direct)];
    let tumbler = |z: f64| cube().at([0.0, 2.0, z]).angular_velocity([1.0, 2.0, 3.0]);
    let mut together = Universe::new();
    together.add(ground())?;
    let homes = [
        together.default_system(),
        together.add_system(systems[1].clone())?,
        together.add_system(systems[2].clone())?,
    ];
    let places = [0.0, 10.0, 20.0];
    let objects = together.add_all((0..3).map(|it| tumbler(places[it]).system(homes[it])))?;
    together.step_n(60)?;
    for (index, steps) in [60, 1000, 75].into_iter().enumerate() {
        let mut alone = Universe::with_system(systems[index].clone())?;
        alone.add(ground())?;
        let object = alone.add(tumbler(places[index]))?;
        alone.step_n(steps)?;
        assert_eq!(
            together.get(objects[index])?.pose(),
            alone.get(object)?.pose(),
            "System {index}"
        );
    }
    Ok(())
}

#[test]
fn a_step_is_the_longest_and_no_clock_drifts() -> Result<()> {
    let (mut universe, [_, fine]) = two_systems(Interaction::Adopt)?;
    let slow = universe.add_system(System::new().time_step(0.02))?;
    assert_eq!(universe.time_step(), 0.02);
    for _ in 0..500 {
        universe.step()?;
        for system in universe.systems() {
            let lead = system.time() - universe.time();
            assert!((0.0..STEP + 0.001).contains(&lead), "{lead}");
        }
    }
    assert_eq!([universe.time(), universe.get(fine)?.time()], [10.0; 2]);
    universe.remove(slow)?;
    universe.step_n(60)?;
    assert_eq!(universe.time(), 11.0);
    Ok(())
}

#[derive(Clone, Default)]
struct Diary {
    times: Vec<f64>,
    events: usize,
}

impl Controller for Diary {
    fn control(&mut self, tick: &mut Tick) -> Result<()> {
        self.times.push(tick.time() + tick.time_step());
        self.events += tick.events().len();
        Ok(())
    }
}

#[test]
fn a_controller_runs_at_the_rate_of_its_system_and_sees_each_event_once() -> Result<()> {
    let (mut universe, [_, fine]) = two_systems(Interaction::Adopt)?;
    universe.add(ground())?;
    universe.add(Object::dynamic(Shape::sphere(0.1).contact_events(true)).at([0.0, 0.2, 0.0]))?;
    let diaries = [
        universe.add_controller("slow", Diary::default()),
        universe.add_system_controller(fine, "fast", Diary::default())?,
    ];
    universe.run(1.0)?;
    for (diary, rate) in diaries.into_iter().zip([60, 1000]) {
        let Diary { times, events } = universe.get(diary)?.state()?;
        assert_eq!((times.len(), *events), (rate, 1));
        assert!(
            times
                .iter()
                .zip(1..)
                .all(|(time, step)| (time - f64::from(step) / rate as f64).abs() < 1e-12)
        );
    }
    universe.remove(fine)?;
    assert_eq!(diaries.map(|it| universe.contains(it)), [true, false]);
    Ok(())
}

#[test]
fn a_force_gives_the_same_impulse_whoever_applies_it_to_whatever() -> Result<()> {
    let (mut universe, systems) = two_systems(Interaction::Adopt)?;
    universe.set_gravity(DVec3::ZERO)?;
    let balls = universe
        .add_all([0, 1].map(|it| ball(0.1).system(systems[it]).at([0.0, 0.0, 9.0 * it as f64])))?;
    let pushed = balls.clone();
    universe.add_system_controller(systems[1], "lift", move |tick: &mut Tick| {
        pushed.iter().try_for_each(|&it| tick.get_mut(it)?.apply_force(DVec3::Y))
    })?;
    universe.drive(1.0, |it| {
        balls.iter().try_for_each(|&ball| it.get_mut(ball)?.apply_force(DVec3::X))
    })?;
    let mut expect = Expect::default();
    for ball in balls {
        expect.vector("the velocity", universe.get(ball)?.velocity(), dvec3(1.0, 1.0, 0.0), 1e-5);
    }
    Ok(())
}

/// Sampled at 60 Hz, this drag would reverse the velocity and double it at each step.
#[test]
fn a_field_is_sampled_at_the_rate_of_each_system() -> Result<()> {
    let (mut universe, [_, fine]) = two_systems(Interaction::Adopt)?;
    universe.set_gravity(DVec3::ZERO)?;
    let ball = universe.add(ball(0.1).system(fine).velocity(DVec3::X))?;
    universe.add_field("drag", |probe: &Probe| -180.0 * probe.velocity);
    universe.step_n(3)?;
    Expect::default().percent(
        "its speed",
        universe.get(ball)?.velocity().x,
        0.82f64.powi(50),
        1e-6,
    );
    Ok(())
}

#[test]
fn bad_systems_and_policies_are_refused() -> Result<()> {
    let (mut universe, [coarse, fine]) = two_systems(Interaction::Adopt)?;
    let gone = universe.add_system(System::new())?;
    universe.remove(gone)?;
    let inside_out = s2api::Aabb { min: DVec3::ONE, max: DVec3::ZERO };
    let room = s2api::Aabb { min: DVec3::ZERO, max: DVec3::ONE };
    let refusals = [
        (universe.add_system(System::new().time_step(1e-7)).map(drop), ErrorKind::BadNumber),
        (
            universe.add_system(System::new().region(inside_out, 0.1)).map(drop),
            ErrorKind::BadNumber,
        ),
        (universe.add_system(System::new().region(room, f64::NAN)).map(drop), ErrorKind::BadNumber),
        (universe.add_system(System::new().models([])).map(drop), ErrorKind::Mismatch),
        (universe.add(cube().system(gone)).map(drop), ErrorKind::StaleHandle),
        (universe.remove_all([fine, coarse]), ErrorKind::Mismatch),
        (universe.set_interaction(fine, fine, Interaction::Ignore), ErrorKind::Mismatch),
        (universe.set_interaction(coarse, fine, Interaction::OneWay(gone)), ErrorKind::Mismatch),
        (universe.advance(-1.0), ErrorKind::BadNumber),
        (universe.set_catch_up_limit(f64::INFINITY), ErrorKind::BadNumber),
    ];
    for (index, (outcome, kind)) in refusals.into_iter().enumerate() {
        assert_eq!(outcome.map_err(|it| it.kind()), Err(kind), "call {index}");
    }
    assert_eq!((universe.systems().count(), universe.system("fine")?), (2, fine));
    (2..MAX_SYSTEMS).try_for_each(|_| universe.add_system(System::new()).map(drop))?;
    assert_eq!(universe.add_system(System::new()).unwrap_err().kind(), ErrorKind::TooLarge);
    universe.step()
}
