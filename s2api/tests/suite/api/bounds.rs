//! What becomes of Objects that leave a Universe's bounds.

use super::*;
use std::sync::{Arc, Mutex};

/// A box of ±10 m, with no gravity.
fn arena(fate: Fate) -> Universe {
    let mut universe = empty_space();
    universe.set_bounds(Bounds::new([-10.0; 3], [10.0; 3]).fate(fate)).unwrap();
    universe
}

/// It moves 0.1 m a step, and so leaves in the tenth.
fn leaver() -> Object {
    cube_at([9.05, 0.0, 0.0]).velocity([6.0, 0.0, 0.0]).user_data(7)
}

#[test]
fn each_leaving_is_reported_once_with_its_time_and_place() -> Outcome {
    let mut universe = arena(Fate::Report);
    let cube = universe.add(leaver())?;
    universe.add(Object::fixed(Shape::cube(1.0)).at([50.0, 0.0, 0.0]))?;
    universe.step_n(20)?;
    let [left] = universe.departures().collect::<Vec<_>>()[..] else { panic!("not just one") };
    assert_eq!((left.object, left.user_data, left.fate), (cube, 7, Fate::Report));
    assert_near(left.time, 10.0 / 60.0, 1e-12);
    assert_close(left.position, [10.05, 0.0, 0.0], 1e-9);
    for (speed, count) in [(-6.0, 0), (6.0, 1), (6.0, 0)] {
        universe.get_mut(cube)?.set_velocity([speed, 0.0, 0.0])?;
        universe.step_n(20)?;
        assert_eq!(universe.departures().len(), count);
    }
    Ok(())
}

#[test]
fn a_disabled_leaver_keeps_its_state_and_can_come_back() -> Outcome {
    let mut universe = arena(Fate::Disable);
    let cube = universe.add(leaver())?;
    universe.step_n(20)?;
    assert!(!universe.get(cube)?.is_enabled() && universe.departures().len() == 1);
    assert_close(universe.get(cube)?.position(), [10.05, 0.0, 0.0], 1e-9);
    universe.get_mut(cube)?.set_position(DVec3::ZERO)?;
    universe.get_mut(cube)?.set_enabled(true)?;
    universe.step_n(10)?;
    assert_close(universe.get(cube)?.position(), DVec3::X, 1e-9);
    Ok(())
}

#[test]
fn a_removed_leaver_takes_its_policy_and_constraints_with_it() -> Outcome {
    let mut universe = arena(Fate::Remove);
    let cube = universe.add(leaver().level_of_detail(LevelOfDetail::rule(|_, _| Model::Rigid)))?;
    let rope = universe.add(Constraint::rope(World, cube, 100.0))?;
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    universe.add_controller("log", move |tick: &mut Tick| {
        log.lock().unwrap().extend(tick.departures().map(|it| (it.object, it.fate)));
        Ok(())
    });
    universe.step_n(20)?;
    universe.step()?;
    assert!(!universe.contains(cube) && !universe.contains(rope));
    assert_eq!(*seen.lock().unwrap(), [(cube, Fate::Remove)]);
    Ok(())
}

#[test]
fn new_bounds_find_a_sleeper_that_is_outside() -> Outcome {
    let (mut universe, ground) = with_ground();
    let cube = universe.add(cube_at([20.0, 0.5, 0.0]))?;
    universe.step_n(90)?;
    assert!(universe.get(cube)?.is_asleep());
    universe.set_bounds(Bounds::new([1.0; 3], [10.0; 3]).fate(Fate::Remove))?;
    universe.step()?;
    assert!(!universe.contains(cube) && universe.contains(ground));
    Ok(())
}

#[test]
fn joined_objects_wrap_together_and_move_as_in_open_space() -> Outcome {
    let mut open = empty_space();
    let velocity = [31.0, -17.0, 0.0];
    let arm = open.add(arm().velocity(velocity).angular_velocity([0.0, 1.0, 2.0]))?;
    let cube = open.add(cube_at([-3.0, 0.0, 0.0]).velocity(velocity))?;
    open.add(Constraint::distance(arm, cube))?;
    let mut torus = open.clone();
    torus.set_bounds(arena(Fate::Wrap).bounds())?;
    open.step_n(120)?;
    torus.step_n(120)?;
    // 62 m and −34 m are three crossings and two.
    assert_eq!(torus.departures().filter(|it| it.fate == Fate::Wrap).count(), 2 * 5);
    for (free, wrapped) in open.objects().zip(torus.objects()) {
        for (free, wrapped) in free.parts().zip(wrapped.parts()) {
            // Only the rounding of the shifts sets them apart.
            assert_close(free.position() - wrapped.position(), [60.0, -40.0, 0.0], 1e-6);
            assert_close(free.velocity(), wrapped.velocity(), 1e-6);
        }
    }
    Ok(())
}

#[test]
fn what_is_tethered_does_not_wrap() -> Outcome {
    let mut universe = arena(Fate::Wrap);
    let cube = universe.add(leaver())?;
    universe.add(Constraint::rope(World, cube, 100.0))?;
    universe.step_n(20)?;
    assert!(universe.departures().map(|it| it.fate).eq([Fate::Report]));
    assert_near(universe.get(cube)?.position().x, 11.05, 1e-9);
    Ok(())
}

#[test]
fn bad_bounds_are_refused_and_the_old_ones_stay() {
    let mut universe = arena(Fate::Disable);
    let (old, far) = (universe.bounds(), f64::INFINITY);
    for (min, max, kind) in [
        (1.0, 1.0, ErrorKind::BadNumber),
        (2.0, 1.0, ErrorKind::BadNumber),
        (f64::NAN, 1.0, ErrorKind::BadNumber),
        (far, far, ErrorKind::BadNumber),
        (0.0, 1e300, ErrorKind::BadNumber),
        (0.0, far, ErrorKind::Mismatch),
    ] {
        let bounds = Bounds::new([-far, min, 0.0], [far, max, 1.0]).fate(Fate::Wrap);
        let error = universe.set_bounds(bounds).unwrap_err();
        assert!(error.kind() == kind && error.cause().contains("along Y"), "{error:?}");
        assert_eq!(universe.bounds(), old);
    }
}
