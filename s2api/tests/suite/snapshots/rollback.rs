//! Going back, and getting the same bits again.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const LAST_STEP: u64 = 600;

/// A blade at 2 m/s, which reaches a block of 125 cubes at step 30. Among Systems, the top layer
/// has a finer one, a jointed Object lies on it, and they may sleep.
fn plough(has_systems: bool) -> s2api::Result<Universe> {
    let mut universe = Universe::new();
    universe.allow_sleep(has_systems);
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    let blade = Object::kinematic(Shape::cuboid([0.1, 1.0, 1.2])).at([-1.3, 0.6, 1.0]);
    universe.add(blade.velocity([2.0, 0.0, 0.0]))?;
    let mut top = universe.default_system();
    if has_systems {
        top = universe.add_system(System::new().time_step(0.01).precision(Precision::F64))?;
        universe.set_interaction(universe.default_system(), top, Interaction::Exchange)?;
        let link = Part::new(Shape::cube(0.3));
        let hinge = Joint::hinge("root", [0.2, 0.0, 0.0], DVec3::Z).on_child([-0.2, 0.0, 0.0]);
        let host = universe.add_system(System::new().time_step(1.0 / 90.0))?;
        let hinged = Object::dynamic(&link).part("flap", &link, hinge).name("hinged");
        universe.add(hinged.at([1.0, 2.7, 1.0]).system(host))?;
    }
    for index in 0..125 {
        let [x, y, z] = [index % 5, index / 25, index / 5 % 5].map(|it| 0.5 * f64::from(it));
        let cube = Object::dynamic(Shape::cube(0.5).contact_events(true)).at([x, y + 0.25, z]);
        let system = if index >= 100 { top } else { universe.default_system() };
        universe.add(cube.name(format!("cube {index}")).system(system))?;
    }
    Ok(universe)
}

/// Among Systems, there are switches, a spawn and a removal on both sides of the snapshots.
fn plough_step(universe: &mut Universe) -> s2api::Result<String> {
    let mut spawned = None;
    if let Ok(hinged) = universe.object("hinged") {
        match universe.steps() {
            30 | 120 => universe.switch(hinged, Model::Rigid)?,
            60 | 230 => universe.switch(hinged, Model::Reduced)?,
            step @ (50 | 100) => universe.remove(universe.object(&format!("cube {step}"))?)?,
            80 | 210 => {
                spawned =
                    Some(universe.add(Object::dynamic(Shape::sphere(0.3)).at([2.0, 4.0, 1.0]))?)
            }
            _ => {}
        }
    }
    universe.step()?;
    Ok(format!("{:?} {}", spawned.map(ObjectHandle::to_bits), moment(universe)))
}

fn rays(universe: &Universe) -> s2api::Result<String> {
    let down = |x| universe.query().cast_ray([0.3 * f64::from(x), 9.0, 1.1], -DVec3::Y, 20.0);
    Ok(format!("{:?}", (-5..30).map(down).collect::<s2api::Result<Vec<_>>>()?))
}

fn check_plough(has_systems: bool) -> Outcome {
    let mut universe = plough(has_systems)?;
    let (mut moments, mut snapshots) = (Vec::new(), Vec::new());
    for step in 0..LAST_STEP {
        if [0, 31, 90, 200].contains(&step) {
            snapshots.push((universe.save()?, through_bytes(&universe)?, rays(&universe)?));
        }
        moments.push(plough_step(&mut universe)?);
    }
    let first = universe.object("cube 10")?;
    assert!(universe.get(first)?.position().x > 0.5, "the blade has missed");

    for (in_memory, from_file, hits) in &snapshots {
        for (threads, snapshots) in [(1, [in_memory, from_file]), (8, [from_file, in_memory])] {
            for (target, snapshot) in
                [&mut universe, &mut Universe::new()].into_iter().zip(snapshots)
            {
                target.set_thread_pool(ThreadPool::new(threads)?);
                target.restore(snapshot)?;
                assert_eq!(target.thread_pool().threads(), threads);
                assert_eq!((&rays(target)?, target.get(first)?.name()), (hits, "cube 10"));
                for step in snapshot.steps()..LAST_STEP {
                    let is_same = plough_step(target)? == moments[step as usize];
                    assert!(is_same, "step {step}, from {}, {threads} threads", snapshot.steps());
                }
            }
        }
    }
    Ok(())
}

#[test]
fn a_collision_goes_on_with_the_same_bits() -> Outcome {
    check_plough(false)
}

#[test]
fn so_it_does_among_systems_and_across_switches_spawns_and_removals() -> Outcome {
    check_plough(true)
}

#[test]
fn a_restore_voids_later_handles_and_a_replay_gives_them_again() -> Outcome {
    let (mut universe, mut stranger) = (Universe::new(), Universe::new());
    let cube = Object::dynamic(Shape::cube(1.0));
    let (early, strange) = (universe.add(&cube)?, stranger.add(&cube)?);
    for snapshot in [universe.save()?, through_bytes(&universe)?] {
        let late = universe.add(&cube)?;
        universe.remove(early)?;
        universe.restore(&snapshot)?;
        assert_eq!(universe.get(late).unwrap_err().kind(), ErrorKind::StaleHandle);
        assert!(universe.contains(early));
        assert_eq!(universe.add(&cube)?, late);
        universe.restore(&snapshot)?;

        stranger.restore(&snapshot)?;
        assert_eq!(stranger.get(strange).unwrap_err().kind(), ErrorKind::ForeignHandle);
        assert!(stranger.contains(early));
    }
    Ok(())
}

#[test]
fn a_snapshot_refers_to_geometry_and_a_file_has_it_once() -> Outcome {
    let terrain = Geometry::height_field(vec![0.0; 10_000], 100, 100, [9.0, 9.0]).unwrap();
    let mut universe = Universe::new();
    universe.add_all((0..10).map(|_| Object::fixed(Shape::from(terrain.clone()))))?;
    let heights = |geometry: &Geometry| match geometry.view() {
        s2api::GeometryView::HeightField { heights, .. } => heights.as_ptr(),
        _ => unreachable!(),
    };
    let all = |universe: &Universe| -> Vec<_> {
        let shapes = universe.objects().flat_map(|object| object.root().shapes());
        shapes.map(|shape| heights(shape.geometry())).collect()
    };
    assert_eq!(all(&restored(&universe.save()?)?), [heights(&terrain); 10]);
    let loaded = all(&restored(&through_bytes(&universe)?)?);
    assert_eq!(loaded, [loaded[0]; 10]);
    assert!(universe.save()?.to_bytes()?.len() < 2 * 8 * 10_000);
    Ok(())
}

proptest! {
    #![proptest_config(Config {
        cases: 10,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn a_busy_scene_goes_on_with_the_same_bits(before in 0..200, after in 20..60) {
        let (mut universe, mut buffer) = (busy::scene()?, plough(true)?.save()?);
        (0..before).try_for_each(|_| busy::step(&mut universe))?;
        universe.save_into(&mut buffer)?;
        let bytes = buffer.to_bytes()?;
        let loaded = Snapshot::from_bytes(&bytes, &busy::code())?;
        prop_assert!(loaded.is_exact() && loaded.to_bytes()? == bytes);

        let run = |universe: &mut Universe| {
            let mut moments = vec![moment(universe)];
            for _ in 0..after {
                busy::step(universe)?;
                let drawn: Vec<_> = universe.objects().map(|it| it.drawn_pose()).collect();
                moments.push(format!("{} {drawn:?}", moment(universe)));
            }
            s2api::Result::<_>::Ok(moments)
        };
        let expected = run(&mut universe)?;
        prop_assert!(run(&mut restored(&loaded)?)? == expected);
        universe.restore(&buffer)?;
        prop_assert!(run(&mut universe)? == expected);
    }
}
