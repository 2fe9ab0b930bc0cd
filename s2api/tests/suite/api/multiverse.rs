use super::*;
use proptest::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

fn tossed_arm(speed: f64) -> (Universe, ObjectHandle) {
    let (mut universe, _) = with_ground();
    let object = universe.add(arm().at(DVec3::Y).angular_velocity([0.0, 1.0, speed])).unwrap();
    (universe, object)
}

#[test]
fn each_universe_gives_the_bits_that_it_would_alone() -> Outcome {
    let jobs = Arc::new(AtomicUsize::new(0));
    let counter = jobs.clone();
    let lent = ThreadPool::lent(2, move |job| {
        counter.fetch_add(1, Ordering::Relaxed);
        std::thread::spawn(job);
    })?;
    let mut alone: Vec<_> = (0..9).map(|speed| tossed_arm(speed.into()).0).collect();
    let pools = [ThreadPool::new(1)?, ThreadPool::new(3)?, lent];
    let mut multiverses = pools.map(Multiverse::with_thread_pool);
    for multiverse in &mut multiverses {
        alone.iter().for_each(|universe| _ = multiverse.add(universe.clone()));
        multiverse.step()?;
        multiverse.step_n(39)?;
    }
    alone.iter_mut().try_for_each(|universe| universe.step_n(40))?;
    for multiverse in multiverses {
        assert!(
            multiverse
                .iter()
                .map(|(_, it)| it.state_hash())
                .eq(alone.iter().map(Universe::state_hash))
        );
    }
    assert!(jobs.load(Ordering::Relaxed) > 0);
    Ok(())
}

#[test]
fn inactive_and_removed_universes_are_left_alone() -> Outcome {
    let mut multiverse = Multiverse::new();
    let [active, paused, gone] = [0.0; 3].map(|speed| multiverse.add(tossed_arm(speed).0));
    multiverse.set_active(paused, false)?;
    assert_eq!(multiverse.remove(gone)?.object_count(), 2);
    multiverse.add(Universe::new());
    multiverse.step_n(3)?;
    assert_eq!((multiverse.get(active)?.steps(), multiverse.get(paused)?.steps()), (3, 0));
    assert_eq!(multiverse.get(gone).unwrap_err().kind(), ErrorKind::StaleHandle);
    assert_eq!(Multiverse::new().get(active).unwrap_err().kind(), ErrorKind::ForeignHandle);
    assert_eq!(multiverse.len(), 3);
    Ok(())
}

#[test]
fn a_universe_is_the_same_among_a_thousand_in_any_order() -> Outcome {
    let make = |index: usize| {
        let (mut universe, _) = tossed_arm(0.01 * index as f64);
        // A few are large enough to share out work of their own.
        let cubes = if index.is_multiple_of(400) { 1100 } else { index as u32 % 4 };
        let place = |at: u32| [1.5 * f64::from(at % 30), 0.6, 3.0 + 1.5 * f64::from(at / 30)];
        universe.add_all((0..cubes).map(|at| cube_at(place(at)))).map(|_| universe)
    };
    let starts = (0..1001).map(make).collect::<s2api::Result<Vec<_>>>()?;
    let mut alone = starts.clone();
    for universe in &mut alone {
        universe.set_thread_pool(ThreadPool::new(1)?);
        universe.step_n(30)?;
    }
    // Each stride is coprime to 1,001, and so shuffles them.
    for (threads, stride) in [(1, 1000), (2, 1), (5, 317)] {
        let mut multiverse = Multiverse::with_thread_pool(ThreadPool::new(threads)?);
        let order = (0..1001).map(|row| row * stride % 1001);
        order.clone().for_each(|index| _ = multiverse.add(starts[index].clone()));
        [1, 20, 9].into_iter().try_for_each(|count| multiverse.step_n(count))?;
        for ((_, universe), index) in multiverse.iter().zip(order) {
            assert_eq!(universe.state_hash(), alone[index].state_hash(), "{index}, {threads}");
        }
    }
    Ok(())
}

#[test]
fn the_universe_with_most_to_do_starts_first_and_inactive_ones_are_not_visited() -> Outcome {
    let mut multiverse = Multiverse::with_thread_pool(ThreadPool::new(1)?);
    for (fixed, moving) in [(0, 1), (50, 0), (0, 9), (0, 4), (0, 20)] {
        let mut universe = empty_space();
        let cube = |at: i32| cube_at([2.0 * f64::from(at), 0.0, 0.0]);
        universe.add_all((0..fixed).map(|at| cube(at).motion(Motion::Fixed)))?;
        universe.add_all((0..moving).map(cube))?;
        multiverse.add(universe);
    }
    multiverse.step()?;
    multiverse.set_active(multiverse.handles()[4], false)?;
    let order = Mutex::new(Vec::new());
    multiverse.for_each(|row, _| {
        order.lock().unwrap().push(row);
        Ok(())
    })?;
    assert_eq!(order.into_inner().unwrap(), [2, 3, 0, 1]);
    Ok(())
}

#[test]
fn each_universe_follows_frames_at_its_own_time_scale() -> Outcome {
    let (start, _) = tossed_arm(1.0);
    let mut multiverse = Multiverse::new();
    multiverse.add_clones(&start, 4)?;
    multiverse.for_each(|row, universe| universe.set_time_scale([0.0, 0.25, 1.0, 3.0][row]))?;
    // One second, in frames that are not steps.
    (0..50).try_for_each(|_| multiverse.for_each(|_, universe| universe.advance(0.02)))?;
    for ((_, universe), steps) in multiverse.iter().zip([0, 15, 60, 180]) {
        let mut alone = start.clone();
        alone.step_n(steps)?;
        assert_eq!((universe.steps(), universe.state_hash()), (alone.steps(), alone.state_hash()));
    }
    Ok(())
}

/// Without the message that `panic!` prints.
fn panic_quietly() -> ! {
    std::panic::resume_unwind(Box::new("on purpose"))
}

#[test]
fn a_fault_stops_its_universe_alone_until_it_is_reset_or_resumed() -> Outcome {
    let (start, object) = tossed_arm(1.0);
    let mut multiverse = Multiverse::with_thread_pool(ThreadPool::new(2)?);
    let [calm, wild, rash] = multiverse.add_clones(&start, 3)?[..] else { unreachable!() };
    multiverse.get_mut(wild)?.get_mut(object)?.apply_force([1e300; 3])?;
    let pilot = |tick: &mut Tick| if tick.steps() == 3 { panic_quietly() } else { Ok(()) };
    multiverse.get_mut(rash)?.add_controller("pilot", pilot);

    assert_eq!(multiverse.step_n(10).unwrap_err().place(), "Universe #1: Object `arm`");
    multiverse.step()?;
    let kinds: Vec<_> = multiverse.faults().map(|it| it.map(s2api::Error::kind)).collect();
    assert_eq!(kinds, [None, Some(ErrorKind::Diverged), Some(ErrorKind::Panicked)]);
    assert_eq!(multiverse.fault(wild)?.unwrap().objects(), [object]);
    assert!(multiverse.iter().map(|(_, it)| it.steps()).eq([11, 1, 4]));

    multiverse.set_active(calm, false)?;
    multiverse.reset(&[wild], &start)?;
    multiverse.set_active(rash, true)?;
    multiverse.step_n(7)?;
    multiverse.set_active(rash, false)?;
    multiverse.step_n(4)?;
    let hash = multiverse.get(calm)?.state_hash();
    assert!(multiverse.iter().all(|(_, it)| it.state_hash() == hash));
    assert!(multiverse.faults().all(|it| it.is_none()));
    Ok(())
}

#[test]
fn panics_in_hooks_closures_and_clones_are_faults() -> Outcome {
    struct Hook(usize);
    impl ContactHook for Hook {
        fn adjust(&self, _: &mut ContactEdit) {
            if self.0 == 1 {
                panic_quietly()
            }
        }
    }
    struct Unique;
    impl Clone for Unique {
        fn clone(&self) -> Self {
            panic_quietly()
        }
    }
    impl Controller for Unique {
        fn control(&mut self, _: &mut Tick) -> Outcome {
            Ok(())
        }
    }
    let (mut start, _) = with_ground();
    start.add(Object::dynamic(Shape::cube(1.0).hooks(true)).at(DVec3::Y * 0.5))?;
    let mut multiverse = Multiverse::new();
    let handles = multiverse.add_clones(&start, 4)?;
    let work =
        |row, it: &mut Universe| if row == 2 { panic_quietly() } else { it.step_with(&Hook(row)) };
    assert_eq!(multiverse.for_each(work).unwrap_err().place(), "Universe #1: contact hook");

    start.add_controller("unique", Unique);
    assert_eq!(multiverse.reset(&handles, &start).unwrap_err().kind(), ErrorKind::Panicked);
    assert!(multiverse.faults().map(|it| it.is_some()).eq([false, true, true, false]));
    assert!(multiverse.iter().map(|(_, it)| it.steps()).eq([1, 1, 0, 1]));
    Ok(())
}

#[test]
fn clones_share_their_meshes() -> Outcome {
    let mut start = Universe::new();
    let floor =
        start.add(Object::fixed(Shape::mesh([DVec3::X, DVec3::Y, DVec3::Z], [[0, 1, 2]])))?;
    let vertices = |universe: &Universe| match universe
        .get(first_shape(universe, floor))
        .unwrap()
        .geometry()
        .view()
    {
        s2api::GeometryView::Mesh { vertices, .. } => vertices.as_ptr(),
        _ => unreachable!(),
    };
    let mut multiverse = Multiverse::new();
    multiverse.add_clones(&start, 3)?;
    assert!(multiverse.iter().all(|(_, clone)| vertices(clone) == vertices(&start)));
    Ok(())
}

proptest! {
    #![proptest_config(seeded(64))]

    /// Against a plain list of each row's handle, activity and steps.
    #[test]
    fn random_calls_keep_rows_and_activity_right(
        calls in prop::collection::vec((0..7, any::<usize>()), 1..80),
    ) {
        let mut multiverse = Multiverse::new();
        let mut rows: Vec<(UniverseHandle, bool, u64)> = Vec::new();
        for (action, number) in calls {
            let row = number % rows.len().max(1);
            match (action, rows.get_mut(row)) {
                (0, Some((handle, ..))) => {
                    multiverse.remove(*handle)?;
                    prop_assert!(multiverse.reset(&[*handle], &Universe::new()).is_err());
                    rows.swap_remove(row);
                }
                (1, Some((handle, active, _))) => {
                    *active ^= true;
                    multiverse.set_active(*handle, *active)?;
                }
                (2, Some((handle, active, steps))) => {
                    (*active, *steps) = (true, 0);
                    multiverse.reset(&[*handle], &empty_space())?;
                }
                (3, Some((_, active, _))) => {
                    let quit = |at| if at == row { Err(s2api::Error::custom("")) } else { Ok(()) };
                    let outcome = multiverse.for_each(|at, _| quit(at));
                    prop_assert_eq!(outcome.is_err(), std::mem::take(active));
                }
                (4, _) => {
                    multiverse.step()?;
                    rows.iter_mut().for_each(|(_, active, steps)| *steps += u64::from(*active));
                }
                _ => {
                    let universe = if number % 2 == 0 { empty_space() } else { tossed_arm(0.0).0 };
                    rows.push((multiverse.add(universe), true, 0));
                }
            }
            prop_assert!(multiverse.handles().iter().eq(rows.iter().map(|row| &row.0)));
            for (row, &(handle, active, steps)) in rows.iter().enumerate() {
                let found = (multiverse.is_active(handle)?, multiverse.get(handle)?.steps());
                prop_assert_eq!((multiverse.row(handle)?, found), (row, (active, steps)));
            }
        }
    }
}
