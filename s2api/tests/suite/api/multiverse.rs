use super::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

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
fn a_fault_is_reported_for_its_universe_alone() -> Outcome {
    let (universe, object) = tossed_arm(1.0);
    let mut multiverse = Multiverse::new();
    let [calm, wild] = [universe.clone(), universe].map(|universe| multiverse.add(universe));
    multiverse.get_mut(wild)?.get_mut(object)?.apply_force([1e300; 3])?;
    assert_eq!(multiverse.step_n(2).unwrap_err().place(), "Universe #1: Object `arm`");
    assert_eq!(multiverse.fault(wild)?.unwrap().objects(), [object]);
    assert_eq!((multiverse.fault(calm)?, multiverse.get(calm)?.steps()), (None, 2));
    multiverse.step()?;
    assert_eq!(multiverse.fault(wild)?, None);
    Ok(())
}
