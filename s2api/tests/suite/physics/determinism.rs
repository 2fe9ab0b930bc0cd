//! The same scene gives the same bits, however it is run.

use super::fixture::*;
use super::menagerie::busy_scene;

/// Long enough for the dropped shapes to land and bounce, and for limits to be met.
const SECONDS: f64 = 0.6;

/// Each step's state hash and events, and the last poses in case the hash should miss something.
#[derive(PartialEq)]
struct History {
    steps: Vec<(u64, Vec<(EventKind, DVec3)>)>,
    poses: Vec<Pose>,
}

fn history(precision: Precision, threads: usize, width: Option<u32>) -> Result<History> {
    let mut universe = busy_scene(System::new().precision(precision))?;
    universe.set_thread_pool(ThreadPool::new(threads)?);
    universe.limit_simd_width(width)?;
    let steps = universe.record(SECONDS, |universe| {
        let events = universe.events().map(|event| (event.kind, event.point));
        Ok((universe.state_hash(), events.collect()))
    })?;
    Ok(History { steps, poses: universe.objects().map(|object| object.pose()).collect() })
}

fn expect_one_history(precision: Precision) -> Result<()> {
    let mut expect = Expect::default();
    let first = history(precision, 1, None)?;
    expect.that("the hash follows the state", first.steps.array_windows().all(|[a, b]| a.0 != b.0));
    expect.that("there are events", first.steps.iter().any(|step| !step.1.is_empty()));
    // The widest of these is the first run over again.
    let widths = s2api::simd_widths().into_iter().map(|bits| (1, Some(bits)));
    for (threads, width) in widths.chain([(2, None), (8, None)]) {
        let other = history(precision, threads, width)?;
        let step = first.steps.iter().zip(&other.steps).position(|(a, b)| a != b);
        expect.case(format!("{threads} threads, width {width:?}, first difference {step:?}"));
        expect.that("the histories are the same", first == other);
    }
    Ok(())
}

#[test]
fn f32_results_are_the_same_across_runs_threads_and_simd_widths() -> Result<()> {
    expect_one_history(Precision::F32)
}

#[test]
fn f64_results_are_the_same_across_runs_threads_and_simd_widths() -> Result<()> {
    expect_one_history(Precision::F64)
}

/// Large and small islands are solved in different ways, so the scene must have both.
#[test]
fn the_busy_scene_has_a_large_island_and_many_small_ones() -> Result<()> {
    let mut universe = busy_scene(System::new())?;
    universe.step_n(3)?;
    let islands = s2api::inspect::islands(&universe);
    let largest = islands.iter().max_by_key(|island| island.len()).expect("there are islands");
    let inside =
        |contact: &Contact| contact.shapes.iter().all(|shape| largest.contains(&shape.part));
    let contacts = universe.contacts().filter(inside).count();
    assert!(
        contacts > 1500 && islands.len() > 100,
        "{contacts} contacts, {} islands",
        islands.len()
    );
    Ok(())
}

#[test]
fn joints_ropes_cloth_and_wheels_move_the_same_far_from_the_origin() -> Result<()> {
    let link = Part::new(Shape::cuboid([0.5, 0.1, 0.1]));
    let hinge = Joint::hinge("root", DVec3::ZERO, DVec3::Z).on_child([-0.3, 0.0, 0.0]);
    let pendulum = post().part("link", link, hinge);
    let wheel = Wheel::new(Part::new(Shape::cylinder(DVec3::X, 0.3, 0.2)).mass(20.0));
    let car = Vehicle::new(Part::new(Shape::cuboid([1.0, 0.4, 3.0])).mass(800.0))
        .axle("front", [0.8, -0.7, 1.2], wheel.clone())
        .axle("rear", [0.8, -0.7, -1.2], wheel);
    let rope = Rope::between(DVec3::ZERO, DVec3::X).segments(6).radius(0.03);
    let things = [
        ("maximal", pendulum.clone()),
        ("reduced", pendulum.model(Model::Reduced)),
        ("rope", Object::rope(rope)),
        ("cloth", Object::dynamic(Cloth::grid([0.5; 2], [3; 2]).pin([0, 3]))),
        ("solid", Object::dynamic(Solid::cuboid([0.5; 3], [1; 3]))),
        ("car", car.build()?.velocity(DVec3::Z)),
    ];
    let schemes = [Scheme::Impulses, Scheme::Forces, Scheme::Positions];
    let mut expect = Expect::default();
    for ((name, thing), scheme) in each(things, schemes) {
        expect.case(format!("{name}, {scheme:?}"));
        let path = |shift: DVec3| {
            let mut universe = awake_with(System::new().scheme(scheme))?;
            universe
                .add(Object::fixed(Shape::height_field([0.0; 9], 3, 3, [20.0; 2])).at(shift))?;
            let thing = universe.add(thing.clone().at(shift + dvec3(1.0, 1.0, 2.0)))?;
            universe.record(1.5, |it| Ok(it.get(thing)?.center_of_mass() - shift))
        };
        let (near, far) = (path(DVec3::ZERO)?, path(dvec3(1e7, 0.0, 1e7))?);
        let errors = far.iter().zip(&near).map(|(far, near)| far.distance(*near));
        expect.at_most("the difference", worst(errors), 0.001);
    }
    Ok(())
}

/// At 5 km, `f32` values are 0.49 mm apart, and the puck's 0.17 mm a step would round to nothing.
#[test]
fn results_are_the_same_far_from_the_origin() -> Result<()> {
    let positions_after = |precision, distance: f64| -> Result<Vec<DVec3>> {
        let shift = dvec3(distance, 0.0, distance);
        let mut universe = awake_with(System::new().precision(precision))?;
        let floor = Object::fixed(Shape::cuboid([2000.0, 1.0, 2000.0]));
        universe.add(floor.at(shift - 0.5 * DVec3::Y))?;
        let ice = Material::new().friction(0.0).friction_combine(Combine::Min);
        let puck = Object::dynamic(Shape::cylinder(DVec3::Y, 0.1, 0.04)).material(ice);
        let puck = puck.at(shift + dvec3(3.0, 0.02, 0.0)).velocity([0.01, 0.0, 0.0]);
        let mut bodies = vec![universe.add(puck)?];
        bodies.extend(stack(&mut universe, shift, 5)?);
        universe.run(10.0)?;
        bodies.iter().map(|&body| Ok(universe.get(body)?.position() - shift)).collect()
    };
    let mut expect = Expect::default();
    for precision in [Precision::F32, Precision::F64] {
        let at_origin = positions_after(precision, 0.0)?;
        for distance in [5e3, 1e7] {
            expect.case(format!("{precision:?} at {distance} m"));
            let far = positions_after(precision, distance)?;
            expect.near("the puck's travel", far[0].x - 3.0, 0.1, 0.001);
            let errors = far.iter().zip(&at_origin).map(|(far, near)| far.distance(*near));
            expect.at_most("the difference", worst(errors), 0.001);
        }
    }
    Ok(())
}

/// So many new pairs are looked at in waves, of which more threads have fewer.
#[test]
fn a_burst_of_contacts_holds_every_body_with_the_same_bits_on_any_threads() -> Result<()> {
    let run = |threads| {
        let mut universe = awake()?;
        universe.set_thread_pool(ThreadPool::new(threads)?);
        universe.add(Object::fixed(Shape::cuboid([400.0, 2.0, 400.0])).at([0.0, -1.0, 0.0]))?;
        let balls = universe.add_all((0..9000).map(|index| {
            let (x, z) = (f64::from(index % 100), f64::from(index / 100));
            let radius = 0.2 + x / 400.0;
            Object::dynamic(Shape::sphere(radius)).at([1.5 * x, radius, 1.5 * z])
        }))?;
        universe.step_n(3)?;
        for ball in balls {
            // A free fall would have reached 0.49 m/s.
            assert!(universe.get(ball)?.velocity().length() < 0.01);
        }
        Ok::<_, Error>(universe.state_hash())
    };
    assert_eq!([run(2)?, run(3)?], [run(1)?; 2]);
    Ok(())
}
