//! Times of impact against closed forms.

use cold::glam::{DQuat, DVec3, Quat, Vec3, dvec3};
use cold::{Collider, CollisionWorld, Error, Geometry, Impact, Motion, Pose, Query};
use std::f64::consts::{FRAC_PI_2, TAU};

fn impact(a: (&Geometry, Pose, Motion), b: (&Geometry, Pose, Motion)) -> Option<Impact> {
    let mut world = CollisionWorld::new();
    let [a, b] = [a, b].map(|(geometry, pose, motion)| {
        (world.insert(Collider::new(geometry.clone(), pose).unwrap(), ()).unwrap(), motion)
    });
    world.time_of_impact(a, b).unwrap()
}

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::from_position(dvec3(x, y, z))
}

/// Each has its top at y = 0.
fn floors() -> [(Geometry, Pose); 4] {
    [
        (Geometry::half_space(DVec3::Y).unwrap(), Pose::IDENTITY),
        (Geometry::cuboid(dvec3(2e4, 2.0, 2e4)).unwrap(), at(0.0, -1.0, 0.0)),
        (Geometry::cylinder(9.0, 2.0).unwrap(), at(0.0, -1.0, 0.0)),
        (Geometry::height_field(vec![0.0; 121], 11, 11, [10.0; 2]).unwrap(), Pose::IDENTITY),
    ]
}

#[test]
fn a_rod_that_turns_right_round_strikes_the_floor_on_the_way() -> Result<(), Error> {
    let rod = Geometry::capsule(0.1, 4.0)?;
    let level = Pose::new(dvec3(0.0, 1.1, 0.0), DQuat::from_rotation_z(FRAC_PI_2));
    for (floor, pose) in floors() {
        for turns in [1.0, 100.0] {
            let spin = Motion::new(DVec3::ZERO, DVec3::Z * TAU * turns)?;
            let found = impact((&floor, pose, Motion::STILL), (&rod, level, spin)).unwrap();
            // The end has 1 m to fall, on an arm of 2 m: a twelfth of a turn.
            let early = 1.0 / 12.0 - found.fraction * turns;
            assert!((0.0..1e-6).contains(&early), "{floor:?} {found:?}");
            assert!(found.nearest.normal.abs_diff_eq(DVec3::Y, 1e-6), "{floor:?} {found:?}");
            assert!(found.nearest.points[0].abs_diff_eq(DVec3::X * -3f64.sqrt(), 1e-4));
        }
    }
    Ok(())
}

#[test]
fn a_floor_that_tilts_meets_a_ball_above_it_even_far_from_the_origin() -> Result<(), Error> {
    let ball = Geometry::sphere(1.0)?;
    for ((floor, pose), place) in floors().iter().flat_map(|it| [(it, 0.0), (it, 1e7)]) {
        let far = at(place, place, place);
        let tilt = Motion::new(DVec3::ZERO, DVec3::Z)?.about(-pose.position)?;
        let found =
            impact((&ball, far * at(3.0, 4.0, 0.0), Motion::STILL), (floor, far * *pose, tilt));
        let early = 4f64.atan2(3.0) - 0.2f64.asin() - found.unwrap().fraction;
        assert!((0.0..1e-6).contains(&early), "{floor:?} {found:?}");
    }
    Ok(())
}

#[test]
fn a_wheel_that_spins_along_just_over_the_floor_meets_nothing() -> Result<(), Error> {
    let wheel = Geometry::cylinder(0.5, 0.2)?;
    let upright = Pose::new(dvec3(-2.0, 0.5001, 0.3), DQuat::from_rotation_x(FRAC_PI_2));
    let rolling = Motion::new(DVec3::X * 4.0, DVec3::Z * -8.0)?;
    for (floor, pose) in floors() {
        assert_eq!(impact((&floor, pose, Motion::STILL), (&wheel, upright, rolling)), None);
    }
    Ok(())
}

#[test]
fn what_an_impact_has_stopped_can_move_away_but_not_on() -> Result<(), Error> {
    let (cube, start) = (Geometry::cuboid(DVec3::ONE)?, at(0.0, 2.0, 0.0));
    let [down, up] = [-4.0, 4.0].map(|by| Motion::new(dvec3(1.0, by, 0.0), DVec3::ZERO).unwrap());
    let along = Motion::new(dvec3(3.0, 0.0, 1.0), DVec3::ZERO)?;
    for (floor, pose) in floors() {
        let fraction = |start, motion| {
            impact((&floor, pose, Motion::STILL), (&cube, start, motion)).map(|it| it.fraction)
        };
        let mut stopped = start;
        for _ in 0..100 {
            stopped = down.pose_at(stopped, fraction(stopped, down).unwrap())?;
            assert!((0.5 + 1e-8..0.5 + 1e-5).contains(&stopped.position.y), "{floor:?}");
            assert_eq!([up, along].map(|motion| fraction(stopped, motion)), [None; 2], "{floor:?}");
            assert_eq!(fraction(stopped, down), Some(0.0));
        }
        assert_eq!(fraction(at(0.0, 0.4, 0.0), up), Some(0.0));
    }
    Ok(())
}

#[test]
fn a_cube_that_rocks_from_edge_to_edge_keeps_its_gap() -> Result<(), Error> {
    let cube = Geometry::cuboid(DVec3::ONE)?;
    for (floor, pose) in floors() {
        let stop = |start, motion: Motion| {
            let found = impact((&floor, pose, Motion::STILL), (&cube, start, motion)).unwrap();
            assert!(found.nearest.distance > 1e-8, "{floor:?} {found:?}");
            motion.pose_at(start, found.fraction)
        };
        let tilted = Pose::new(dvec3(0.2, 1.0, 0.3), DQuat::from_rotation_z(0.1));
        let mut place = stop(tilted, Motion::new(DVec3::NEG_Y, DVec3::ZERO)?)?;
        for side in [-1.0, 1.0].repeat(20) {
            // The edge that is down lifts, and the other lands.
            place = stop(place, Motion::new(DVec3::ZERO, DVec3::Z * side)?)?;
            assert!((place.rotation.to_scaled_axis().z - 0.1 * side).abs() < 1e-5, "{floor:?}");
        }
    }
    Ok(())
}

#[test]
fn what_slides_along_a_floor_hits_the_wall() -> Result<(), Error> {
    let corners = [[-5, 0, -5], [2, 0, -5], [2, 0, 5], [-5, 0, 5], [2, 3, -5], [2, 3, 5]];
    let corners = corners.map(|corner| DVec3::from(corner.map(f64::from)));
    let mesh = Geometry::mesh(corners, vec![[0, 2, 1], [0, 3, 2], [1, 2, 5], [1, 5, 4]])?;
    let compound = Geometry::compound(vec![
        (at(0.0, -0.5, 0.0), Geometry::cuboid(dvec3(10.0, 1.0, 10.0))?),
        (at(2.5, 1.5, 0.0), Geometry::cuboid(dvec3(1.0, 3.0, 20.0))?),
    ])?;
    let solids =
        [Geometry::sphere(0.5)?, Geometry::cuboid(DVec3::ONE)?, Geometry::cylinder(0.5, 1.0)?];
    let [down, along] = [-4.0 * DVec3::Y, 6.0 * DVec3::X].map(|by| Motion::new(by, DVec3::ZERO));
    let (down, along) = (down?, along?);
    for (room, wall) in [(mesh, 2..4), (compound, 1..2)] {
        let mut world: CollisionWorld = CollisionWorld::new();
        world.insert(Collider::at(room, DVec3::ZERO)?, ())?;
        for (solid, lane) in solids.iter().flat_map(|it| (-10..10).map(move |lane| (it, lane))) {
            // Some lanes cross the seam of the floor.
            let start = at(-2.0, 2.0, 0.3 * f64::from(lane));
            let landing = world.closest(&Query::sweep(solid, start, down)?).unwrap();
            assert!(landing.normal.abs_diff_eq(DVec3::Y, 1e-6), "{solid:?} {landing:?}");
            let resting = down.pose_at(start, landing.fraction)?;
            let hit = world.closest(&Query::sweep(solid, resting, along)?).unwrap();
            let case = format!("{solid:?} {lane} {hit:?}");
            assert!(
                (hit.distance - 3.5).abs() < 1e-6 && (hit.point.x - 2.0).abs() < 1e-9,
                "{case}"
            );
            assert!(
                hit.normal.abs_diff_eq(DVec3::NEG_X, 1e-6) && wall.contains(&hit.piece),
                "{case}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_ball_that_lands_beside_a_seam_gets_the_normal_of_the_floor() -> Result<(), Error> {
    let (ball, [.., (field, pose)]) = (Geometry::sphere(0.5)?, floors());
    let down = Motion::new(DVec3::NEG_Y, DVec3::ZERO)?;
    for step in -40..40 {
        let start = at(1e-5 * f64::from(step), 1.0, 0.3);
        let found = impact((&field, pose, Motion::STILL), (&ball, start, down)).unwrap();
        assert!(found.nearest.normal.abs_diff_eq(DVec3::Y, 1e-6), "{step} {found:?}");
    }
    Ok(())
}

#[test]
fn a_round_shape_spins_beside_a_box_unless_it_is_off_centre() -> Result<(), Error> {
    let (block, lean) = (Geometry::cuboid(DVec3::splat(0.2))?, DQuat::from_rotation_x(0.7));
    let beside = (&block, at(1.1001, 0.0, 0.0), Motion::STILL);
    // The axis is only as good as single precision makes it.
    let spin = Motion::new(DVec3::ZERO, (lean * DVec3::Y * 1e3).as_vec3())?;
    for round in
        [Geometry::sphere(1.0)?, Geometry::cylinder(1.0, 0.5)?, Geometry::capsule(1.0, 0.5)?]
    {
        let spun = |pivot: DVec3| {
            impact(beside, (&round, Pose::from_rotation(lean), spin.about(pivot).unwrap()))
        };
        assert_eq!(spun(DVec3::Y * 0.2), None);
        // Its centre circles the pivot, and has come 0.1 mm nearer after a quarter of a turn.
        let found = spun(DVec3::X * 1e-4).unwrap();
        assert!((0.0..5e-3).contains(&(FRAC_PI_2 - 1e3 * found.fraction)), "{round:?} {found:?}");
    }
    Ok(())
}

#[test]
fn a_door_sweeps_the_posts_in_order_and_never_late_in_single_precision() -> Result<(), Error> {
    let mut world = CollisionWorld::<f32, f32>::new();
    for angle in [2.5_f32, 0.5, 1.5, 4.0] {
        let place = Quat::from_rotation_y(angle) * Vec3::X;
        world.insert(Collider::at(Geometry::cylinder(0.1, 3.0)?, place)?, angle)?;
    }
    let door = Geometry::cuboid([2.0, 2.0, 0.1])?;
    let swing = Motion::new(Vec3::ZERO, Vec3::Y * 3.0)?.about(Vec3::NEG_X)?;
    let hits = world.all(&Query::sweep(&door, (Vec3::X, Quat::IDENTITY), swing)?);
    assert_eq!(hits.len(), 3);
    for (hit, angle) in hits.iter().zip([0.5, 1.5, 2.5]) {
        assert_eq!(*world.get(hit.collider)?.data(), angle);
        let early = f64::from(angle) - 0.15f64.asin() - 3.0 * f64::from(hit.fraction);
        assert!((0.0..2e-6).contains(&early), "{hit:?}");
    }
    Ok(())
}
