//! Small shapes against far larger ones, where searches meet slivers. The expected values are
//! closed forms, or the oracle's.

use cold::glam::{DQuat, DVec3, dquat, dvec3};
use cold::{Collider, ColliderId, CollisionWorld, Contact, Error, Geometry, Pose, Query};
use std::f64::consts::FRAC_1_SQRT_2;

type Posed = (Geometry, Pose);

fn world_of(a: Posed, b: Posed) -> (CollisionWorld, [ColliderId; 2]) {
    let mut world = CollisionWorld::new();
    let ids = [a, b].map(|(it, pose)| world.insert(Collider::new(it, pose).unwrap(), ()).unwrap());
    (world, ids)
}

fn contacts(a: Posed, b: Posed) -> Vec<Contact> {
    world_of(a, b).0.contacts(0.01).unwrap()
}

fn deepest(contacts: &[Contact]) -> f64 {
    contacts.iter().flat_map(Contact::points).map(|it| it.separation).fold(f64::INFINITY, f64::min)
}

fn pyramid(half: f64) -> Vec<DVec3> {
    let corners = [[-1., -1., -1.], [1., -1., -1.], [1., -1., 1.], [-1., -1., 1.], [0.2, 1., 0.]];
    corners.map(|corner| DVec3::from(corner) * half).into()
}

#[test]
fn a_small_cylinder_that_is_cast_into_the_corner_of_a_large_box_stops() -> Result<(), Error> {
    let mut world: CollisionWorld = CollisionWorld::new();
    let turn = dquat(
        -1.5432155681913016e-11,
        -4.703454739758292e-10,
        0.7071067814539609,
        0.7071067809191341,
    );
    world
        .insert(Collider::new(Geometry::cuboid(DVec3::splat(200.0))?, (DVec3::ZERO, turn))?, ())?;
    let small = Geometry::cylinder(0.008819664010326201, 0.014873200036687531)?;
    let touching = dvec3(-100.0109392645397, 100.00031525508027, 100.00365042960965);
    let turn =
        dquat(-0.3693367417727706, -0.6708094679874016, 0.6352968559415921, 0.10001466725366237);
    let direction = dvec3(1.0, 3.7817959852663826e-10, 3.434966562013667e-10);
    let hit =
        world.closest(&Query::cast(&small, (touching - direction * 0.02, turn), direction, 0.04)?);
    assert!((hit.unwrap().distance - 0.02).abs() < 1e-7, "{hit:?}");
    Ok(())
}

#[test]
fn a_small_cylinder_on_the_rim_of_a_large_one_is_at_no_distance() -> Result<(), Error> {
    let large = Geometry::cylinder(63.792055567572945, 175.82092791491593)?;
    let small = Geometry::cylinder(0.009487272496676148, 0.0196949330362738)?;
    let place = dvec3(-0.00984746650864963, 87.91995122996448, -63.792055567572945);
    let pose = Pose::new(place, dquat(0.0, 0.0, -0.7071067815401009, 0.7071067808329942));
    let (world, [a, b]) = world_of((large, Pose::IDENTITY), (small, pose));
    assert!(world.nearest_points(a, b)?.distance < 1e-10);
    Ok(())
}

#[test]
fn a_needle_in_or_on_a_large_cylinder_is_no_deeper_than_its_way_out() -> Result<(), Error> {
    let (radius, needle) = (30.92574519211211, Geometry::cuboid(dvec3(2e-4, 0.02, 2e-4))?);
    let large = Geometry::cylinder(radius, 110.65153262034548)?;
    let turns = [DQuat::from_rotation_z(-std::f64::consts::PI), dquat(6e-17, -1.0, -6e-17, 0.0)];
    let [a, b] = turns.map(Pose::from_rotation);
    assert!((deepest(&contacts((large, a), (needle, b))) + radius + 1e-4).abs() < 1e-4);

    let turn =
        dquat(0.2488709677685118, 0.018001624744070625, 0.227694628507167, -0.9412196019301347);
    let large = (Geometry::cylinder(100.0, 200.0)?, Pose::from_rotation(turn));
    let turn =
        dquat(0.22769462885334127, 0.9412196018072866, -0.24887096787335838, 0.01800162533911588);
    let place = dvec3(51.698382211417155, 124.90412876875594, 41.523679909784796);
    let found = contacts(large, (Geometry::cylinder(1e-4, 0.02)?, Pose::new(place, turn)));
    assert!((deepest(&found) + 2e-4).abs() < 1e-6, "{found:?}");
    Ok(())
}

#[test]
fn a_small_mesh_by_the_rim_of_a_large_cylinder_has_its_true_gap() -> Result<(), Error> {
    let triangles = vec![[1, 0, 4], [2, 1, 4], [3, 2, 4], [0, 3, 4], [0, 1, 2], [0, 2, 3]];
    let turn = dquat(
        -0.7071066927982018,
        0.7071066927982017,
        -0.0003535533758617926,
        -0.0003535533758617371,
    );
    let pose = Pose::new(dvec3(73.28442023787933, -68.03887154681792, 100.01001923827829), turn);
    let lying = Pose::from_rotation(dquat(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2));
    let mesh = Geometry::mesh(pyramid(0.01), triangles)?;
    let found = contacts((Geometry::cylinder(100.0, 200.0)?, lying), (mesh, pose));
    assert!((deepest(&found) - 1e-5).abs() < 2e-5, "{found:?}");
    Ok(())
}

#[test]
fn the_points_between_a_small_solid_and_a_large_round_one_are_on_the_small() -> Result<(), Error> {
    let tilt = DQuat::from_rotation_z(9e-4);
    let hull = (Geometry::hull(pyramid(0.01))?, Pose::new(dvec3(-0.0999, 100.01, 0.0), tilt));
    let roller = (Geometry::cylinder(0.004, 0.012)?, Pose::new(DVec3::X * 100.004, tilt));
    let large = [Geometry::sphere(100.0)?, Geometry::capsule(100.0, 200.0)?];
    let corner =
        (hull.0.clone(), Pose::new(dvec3(-0.0101, 100.01, 0.0), DQuat::from_rotation_z(-1e-5)));
    for (large, small) in [(&large[0], hull), (&large[0], corner), (&large[1], roller)] {
        let found = contacts((large.clone(), Pose::IDENTITY), small.clone());
        for point in found[0].points() {
            let on_small = point.position + found[0].normal * point.separation / 2.0;
            let off = cold::query::nearest_point(&small.0, &small.1, on_small).distance;
            assert!(off < 1e-5, "{off} {found:?}");
        }
    }
    Ok(())
}

#[test]
fn half_spaces_that_are_nearly_parallel_meet_at_a_point_of_both() -> Result<(), Error> {
    let plane = Geometry::half_space(DVec3::Y)?;
    let above = Pose::new(DVec3::Y * 0.03, dquat(-1.0, -5e-10, 0.0, 0.0));
    let (world, [a, b]) = world_of((plane.clone(), Pose::IDENTITY), (plane, above));
    let point = world.nearest_points(a, b)?.points[0];
    assert!(point.y.abs() < 1e-7 && (point.x.abs() - 3e7).abs() < 10.0, "{point}");
    Ok(())
}
