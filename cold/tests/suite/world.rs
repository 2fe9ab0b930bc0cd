//! The world against a plain list of its colliders, and its contract with the caller.

use cold::convert::Scalar;
use cold::glam::{DQuat, DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use cold::query;
use cold::{
    Collider, ColliderId, CollisionWorld, Error, Filter, Geometry, Hit, Motion, Pose, Query,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn geometries() -> Vec<Geometry> {
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
    let pair =
        [-0.5, 0.5].map(|x| (Pose::from_position(DVec3::X * x), Geometry::sphere(0.3).unwrap()));
    let kinds = [
        Geometry::sphere(0.5),
        Geometry::cuboid([1.0, 1.0, 2.0]),
        Geometry::capsule(0.25, 1.0),
        Geometry::cylinder(0.5, 1.0),
        Geometry::hull(corners),
        Geometry::mesh(corners, [[0, 1, 2], [0, 2, 3]]),
        Geometry::height_field([0.0, 0.5, 0.0, 0.0], 2, 2, [3.0, 3.0]),
        Geometry::compound(pair),
        Geometry::half_space(DVec3::Y),
    ];
    kinds.map(Result::unwrap).into()
}

/// Half are on a grid and not turned, so that many just touch, and many hits tie.
fn poses() -> impl Strategy<Value = Pose> {
    let vectors = || prop::array::uniform3(-4.0..4.0).prop_map(DVec3::from);
    prop_oneof![
        (vectors(), vectors()).prop_map(|(at, turn)| Pose::new(at, DQuat::from_scaled_axis(turn))),
        vectors().prop_map(|at| Pose::from_position(at.round())),
    ]
}

struct Listed {
    id: ColliderId,
    geometry: Geometry,
    pose: Pose,
    filter: Filter,
    is_fixed: bool,
}

/// What to do, to which collider, with which geometry, pose and layers.
type Edit = (u8, usize, usize, Pose, [u32; 2]);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let kinds = prop_oneof![20 => 0..8_usize, 1 => Just(8)];
    let edit = (0..10_u8, 0..999_usize, kinds, poses(), prop::array::uniform2(0..8_u32));
    prop::collection::vec(edit, 0..400)
}

fn build<S: Scalar>(edits: &[Edit], threads: usize) -> (CollisionWorld<S, usize>, Vec<Listed>) {
    let (mut world, kinds) = (CollisionWorld::with_threads(threads).unwrap(), geometries());
    let mut list: Vec<Listed> = Vec::new();
    for (number, &(action, which, kind, pose, [layers, mask])) in edits.iter().enumerate() {
        let (geometry, filter) = (kinds[kind].clone(), Filter::new(layers, mask));
        let which = which % list.len().max(1);
        match (action, list.get_mut(which)) {
            (0, Some(_)) => _ = world.remove(list.remove(which).id).unwrap(),
            (1..=3, Some(it)) => world.set_pose(it.id, pose).map(|()| it.pose = pose).unwrap(),
            (4, Some(it)) => {
                world
                    .set_geometry(it.id, geometry.clone())
                    .and(world.set_filter(it.id, filter))
                    .unwrap();
                (it.geometry, it.filter) = (geometry, filter);
            }
            _ => {
                let (collider, is_fixed) =
                    (Collider::new(geometry.clone(), pose).unwrap(), action == 5);
                let collider = if is_fixed { collider.fixed() } else { collider };
                let id = world.insert(collider.filter(filter), number).unwrap();
                list.push(Listed { id, geometry, pose, filter, is_fixed });
            }
        }
    }
    list.sort_by_key(|it| it.id);
    (world, list)
}

/// One of each sort, from a pose and toward the origin.
fn queries(geometry: &Geometry, pose: Pose) -> [Query<'_, usize>; 6] {
    let way = dvec3(0.0, 0.0, 0.5) - pose.position;
    let queries = [
        Query::ray(pose.position, way, 9.0),
        Query::cast(geometry, pose, way, 5.0),
        Query::near_point(pose.position, 2.0),
        Query::near(geometry, pose, 1.0),
        Query::overlap(geometry, pose),
        Query::sweep(geometry, pose, Motion::new(way, way.cross(DVec3::ONE)).unwrap()),
    ];
    queries.map(Result::unwrap)
}

/// What is the same in two worlds that had the same edits.
fn without_id<S: Scalar>(hit: Hit<S>) -> (String, S, S::Vec3, S::Vec3) {
    (hit.collider.to_string(), hit.distance, hit.point, hit.normal)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn pairs_and_contacts_are_those_of_trying_all_pairs(edits in edits(), threads in 1..4_usize) {
        let (world, list) = build::<f64>(&edits, threads);
        prop_assert!(world.iter().map(|it| it.id()).eq(list.iter().map(|it| it.id)));
        prop_assert_eq!(world.len(), list.len());
        let (mut pairs, mut contacts) = (Vec::new(), Vec::new());
        for (index, a) in list.iter().enumerate() {
            let may_meet = |b: &&Listed| a.filter.accepts(b.filter) && !(a.is_fixed && b.is_fixed);
            for b in list[index + 1..].iter().filter(may_meet) {
                if query::intersects(&a.geometry, &a.pose, &b.geometry, &b.pose) {
                    pairs.push([a.id, b.id]);
                }
                contacts.extend(world.contacts_between(a.id, b.id, 0.07)?);
            }
        }
        prop_assert_eq!(world.overlapping_pairs(), pairs);
        prop_assert_eq!(world.contacts(0.07)?, contacts);
    }

    #[test]
    fn hits_are_those_of_asking_each_collider_alone(
        edits in edits(),
        pose in poses(),
        kind in 0..9_usize,
    ) {
        let ((world, list), kinds) = (build::<f64>(&edits, 1), geometries());
        let (filter, is_even) = (Filter::new(3, 5), |_, number: &usize| number.is_multiple_of(2));
        for query in queries(&kinds[kind], pose) {
            let mut expected = Vec::new();
            for it in &list {
                let mut alone = CollisionWorld::<f64, usize>::new();
                alone.insert(Collider::new(it.geometry.clone(), it.pose)?, 0)?;
                expected.extend(alone.closest(&query).map(|mut hit| {
                    hit.collider = it.id;
                    hit
                }));
            }
            expected.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            prop_assert_eq!(&world.all(&query), &expected);
            prop_assert_eq!(world.closest(&query), expected.first().copied());
            prop_assert!(
                world.any(&query).map_or(expected.is_empty(), |hit| expected.contains(&hit))
            );

            let skipped: Vec<ColliderId> =
                expected.iter().take(2).map(|hit| hit.collider).collect();
            expected.retain(|hit| {
                let it = world.get(hit.collider).unwrap();
                !skipped.contains(&it.id())
                    && filter.accepts(it.filter())
                    && is_even(it.id(), it.data())
            });
            let narrowed = skipped.into_iter().fold(query, Query::exclude);
            prop_assert_eq!(world.all(&narrowed.filter(filter).matching(&is_even)), expected);
        }
    }

    #[test]
    fn single_precision_gives_the_same_answers_rounded(edits in edits(), pose in poses()) {
        let ((single, _), (double, _)) = (build::<f32>(&edits, 1), build::<f64>(&edits, 1));
        for query in queries(&geometries()[1], pose) {
            let rounded = double.all(&query).into_iter().map(without_id).map(
                |(name, distance, point, normal)| {
                    (name, distance as f32, point.as_vec3(), normal.as_vec3())
                },
            );
            prop_assert!(single.all(&query).into_iter().map(without_id).eq(rounded));
        }
    }
}

#[test]
fn batches_from_several_threads_at_once_match_single_queries() -> Result<(), Error> {
    let place = |at: usize| DVec3::from([at % 7, at / 7 % 5, at / 35].map(|it| it as f64 * 1.5));
    let edits: Vec<Edit> =
        (0..210).map(|at| (9, 0, at % 8, Pose::from_position(place(at)), [1, 1])).collect();
    let ((world, _), ball) = (build::<f32>(&edits, 3), Geometry::sphere(0.2)?);
    let starts = (0..60).map(|at| Pose::from_position(place(3 * at) + 0.7));
    let queries: Vec<_> = starts.flat_map(|start| queries(&ball, start)).collect();
    let closest: Vec<_> = queries.iter().map(|query| world.closest(query)).collect();
    assert!(closest.iter().flatten().count() > 200);
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(world.closest_batch(&queries), closest));
        scope.spawn(|| {
            assert!(queries.iter().map(|it| world.any(it)).eq(world.any_batch(&queries)))
        });
        assert!(queries.iter().map(|it| world.all(it)).eq(world.all_batch(&queries)));
    });
    Ok(())
}

#[test]
fn a_game_in_single_precision_needs_no_casts() -> Result<(), Error> {
    let (radius, size): (f32, Vec3) = (0.5, vec3(4.0, 1.0, 4.0));
    let mut world = CollisionWorld::<f32, String>::new();
    let slab = world.insert(Collider::at(Geometry::cuboid(size)?, Vec3::ZERO)?, "slab".into())?;
    let transform = Mat4::from_translation(Vec3::Y * 3.0);
    let ball = world.insert(Collider::new(Geometry::sphere(radius)?, transform)?, "ball".into())?;
    let nearest = world.nearest_points(slab, ball)?;
    assert_eq!((nearest.distance, nearest.normal), (2.0_f32, Vec3::Y));
    assert_eq!(nearest.points, [Vec3::Y * 0.5, Vec3::Y * 2.5]);

    // What only touches is a pair, and has a contact with no margin.
    world.set_pose(ball, (Vec3::Y, Quat::IDENTITY))?;
    assert_eq!(
        (world.get(ball)?.position(), world.get(ball)?.rotation()),
        (Vec3::Y, Quat::IDENTITY)
    );
    assert_eq!(world.overlapping_pairs(), [[slab, ball]]);
    let touch = world.contacts(0.0)?[0].points()[0];
    assert_eq!((touch.position, touch.separation), (Vec3::Y * 0.5, 0.0_f32));
    world.data_mut(ball)?.push('s');
    assert_eq!(world.remove(ball)?, "balls");
    Ok(())
}

#[test]
fn ids_that_are_stale_or_from_another_world_are_refused() -> Result<(), Error> {
    let ball = Collider::at(Geometry::sphere(1.0)?, DVec3::ZERO)?;
    let mut world: CollisionWorld = CollisionWorld::new();
    let [kept, stale] = [world.insert(ball.clone(), ())?, world.insert(ball.clone(), ())?];
    world.remove(stale)?;
    let mut clone = world.clone();
    let (reused, of_clone) = (world.insert(ball.clone(), ())?, clone.insert(ball.clone(), ())?);
    let foreign = CollisionWorld::<f64>::new().insert(ball, ())?;
    assert!(clone.get(kept).is_ok() && clone.get(reused).is_err());
    assert_eq!(ColliderId::from_bits(reused.to_bits()), reused);

    let strangers = [of_clone, foreign, ColliderId::from_bits(0), ColliderId::from_bits(u128::MAX)];
    let refusals = strangers.map(|id| (id, Error::Foreign(id)));
    for (id, error) in refusals.into_iter().chain([(stale, Error::Stale(stale))]) {
        let found = [
            world.get(id).err(),
            world.data_mut(id).err(),
            world.set_pose(id, Pose::from_position(DVec3::X * 9.0)).err(),
            world.set_geometry(id, Geometry::sphere(2.0)?).err(),
            world.set_filter(id, Filter::NONE).err(),
            world.nearest_points(kept, id).err(),
            world.contacts_between(id, kept, 0.0).err(),
            world.time_of_impact((id, Motion::STILL), (kept, Motion::STILL)).err(),
            world.remove(id).err(),
        ];
        assert_eq!(found.to_vec(), vec![Some(error); 9]);
    }
    assert_eq!(world.nearest_points(kept, kept), Err(Error::SameCollider(kept)));
    assert_eq!(world.overlapping_pairs(), [[kept, reused]]);
    assert_eq!(Error::Stale(stale).to_string(), "collider 1 has been removed");
    Ok(())
}

#[test]
fn bad_numbers_are_refused_by_name_and_change_nothing() -> Result<(), Error> {
    let (ball, good, zero) = (Geometry::sphere(1.0)?, Pose::IDENTITY, DVec3::ZERO);
    let mut world: CollisionWorld = CollisionWorld::new();
    let id = world.insert(Collider::new(ball.clone(), good)?, ())?;
    type Ask<'a> = Query<'a, ()>;
    let mut refusals = vec![
        (Ask::ray(zero, zero, 1.0).err(), "direction of a ray is [0, 0, 0]"),
        (Ask::cast(&ball, good, DVec3::NAN, 1.0).err(), "direction of a cast is [NaN"),
        (
            world.set_pose(id, (DVec3::X, [0.0; 4])).err(),
            "collider is not a rigid transform: a quat",
        ),
        (Ask::overlap(&ball, Mat4::ZERO).err(), "pose of a query is not a rigid"),
        (Motion::new(zero, DVec3::X * 1001.0).err(), "rotation of a motion is [1001"),
        (Motion::STILL.pose_at(good, 1.5).err(), "fraction of a motion is 1.5"),
        (CollisionWorld::<f32>::with_threads(0).err(), "number of threads is 0"),
        (CollisionWorld::<f32>::with_threads(usize::MAX).err(), "number of threads"),
        (world.contacts(f64::INFINITY).err(), "margin of contacts is inf"),
    ];
    for bad in [f64::NAN, f64::INFINITY, -2e10].map(DVec3::splat) {
        refusals.extend([
            (Collider::at(ball.clone(), bad).err(), "position of a collider"),
            (world.set_pose(id, Pose::from_position(bad)).err(), "position of a collider"),
            (Ask::ray(bad, DVec3::X, 1.0).err(), "origin of a ray"),
            (Ask::near_point(bad, 1.0).err(), "point of a query"),
            (
                Ask::sweep(&ball, Pose::from_position(bad), Motion::STILL).err(),
                "position of a query",
            ),
            (Motion::new(bad, zero).err(), "translation of a motion"),
            (Motion::STILL.about(bad).err(), "pivot of a motion"),
        ]);
    }
    for bad in [f64::NAN, -1.0] {
        refusals.push((Ask::near(&ball, good, bad).err(), "greatest distance of a query"));
        refusals.push((world.contacts(bad).err(), "margin of contacts"));
    }
    for (error, words) in refusals {
        let message = error.expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
    let ray = Query::ray(DVec3::X * 3.0, DVec3::X * -1e-300, f64::INFINITY)?;
    assert_eq!(world.closest(&ray).map(|hit| hit.distance), Some(2.0));
    Ok(())
}

#[test]
fn the_largest_numbers_allowed_give_finite_answers() -> Result<(), Error> {
    let far = Pose::new(DVec3::splat(1e10), DQuat::from_rotation_x(1.0));
    let wild = Motion::new(DVec3::splat(-1e10), DVec3::splat(3.0))?.about(DVec3::X * 1e10)?;
    let sized =
        |size: f64| geometries().into_iter().map(move |it| it.scaled(DVec3::splat(size)).unwrap());
    for (a, b) in sized(1e-5).flat_map(|a| sized(1e8).map(move |b| (a.clone(), b))) {
        let mut world = CollisionWorld::<f32>::new();
        let a = world.insert(Collider::new(a, far)?, ())?;
        let b = world.insert(Collider::new(b, Pose::from_position(-far.position))?, ())?;
        assert!(world.nearest_points(a, b)?.distance.is_finite());
        let contacts = world.contacts(1e10)?;
        assert!(
            contacts.iter().all(|it| it.normal.is_finite() && it.points()[0].position.is_finite())
        );
        let impact = world.time_of_impact((a, wild), (b, Motion::STILL))?;
        assert!(impact.is_none_or(
            |it| (0.0..=1.0).contains(&it.fraction) && it.nearest.points[0].is_finite()
        ));
    }
    Ok(())
}
