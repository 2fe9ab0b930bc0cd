use super::*;

/// Along X: a sensor at 2, a ball on layer 1 at 4, and a cube on layer 2 at 8.
fn row() -> (Universe, [ObjectHandle; 3]) {
    let mut universe = Universe::new();
    let objects = [
        Object::fixed(Shape::sphere(0.5).role(Role::Sensor)).at([2.0, 0.0, 0.0]),
        Object::dynamic(Shape::sphere(0.5).filter(Filter::new(1, !0))).at([4.0, 0.0, 0.0]),
        Object::fixed(Shape::cube(2.0).filter(Filter::new(2, !0)).user_data(7)).at([8.0, 0.0, 0.0]),
    ];
    let handles = objects.map(|object| universe.add(object).unwrap());
    (universe, handles)
}

#[test]
fn a_ray_hits_the_first_shape_that_passes_its_filters() -> Outcome {
    let (universe, [sensor, ball, cube]) = row();
    let query = universe.query();
    let tagged = |shape: &Identity| shape.user_data == 7;
    let cases = [
        (universe.query(), ball, 3.5),
        (universe.query().sensors(true), sensor, 1.5),
        (universe.query().exclude(ball), cube, 7.0),
        (universe.query().filter(Filter::new(!0, 2)), cube, 7.0),
        (universe.query().matching(&tagged), cube, 7.0),
        (universe.query().sensors(true).exclude(sensor).exclude(ball), cube, 7.0),
    ];
    for (query, object, distance) in cases {
        let hit = query.cast_ray(DVec3::ZERO, [3.0, 0.0, 0.0], f64::INFINITY)?.unwrap();
        assert_eq!(hit.shape.object, object);
        assert_near(hit.distance, distance, 1e-12);
        assert_close(hit.point, DVec3::X * distance, 1e-12);
        assert_close(hit.normal, -DVec3::X, 1e-12);
    }
    assert_eq!(query.cast_ray(DVec3::ZERO, DVec3::X, 3.4)?, None);
    let all = query.sensors(true).cast_ray_all([20.0, 0.0, 0.0], -DVec3::X, 100.0)?;
    assert!(all.iter().map(|hit| hit.shape.object).eq([cube, ball, sensor]));
    Ok(())
}

#[test]
fn casts_overlaps_and_nearest_points_agree_with_the_geometry() -> Outcome {
    let (universe, [_, ball, cube]) = row();
    let query = universe.query();
    let hit = query.cast_shape(&Shape::cube(1.0).at([0.0, 1.2, 0.0]), DVec3::X, 50.0)?.unwrap();
    assert_eq!(hit.shape.object, cube);
    assert_near(hit.distance, 6.5, 1e-5);
    assert_close(hit.normal, -DVec3::X, 1e-5);

    let rod = Shape::capsule(DVec3::X, 0.1, 5.0).at([4.5, 0.0, 0.0]);
    assert!(query.overlapping(&rod)?.iter().map(|shape| shape.object).eq([ball, cube]));

    let nearest = query.nearest_point([6.0, 0.5, 0.0], f64::INFINITY)?.unwrap();
    assert_eq!((nearest.shape.object, nearest.inside), (cube, false));
    assert_close(nearest.point, [7.0, 0.5, 0.0], 1e-12);
    assert_eq!(query.nearest_point([6.0, 0.5, 0.0], 0.9)?, None);
    Ok(())
}

#[test]
fn queries_follow_every_write_without_a_step() -> Outcome {
    let (mut universe, [_, ball, cube]) = row();
    let reach = |universe: &Universe| {
        universe.query().cast_ray(DVec3::ZERO, DVec3::X, 100.0).unwrap().map(|hit| hit.distance)
    };
    universe.get_mut(ball)?.set_position([40.0, 0.0, 0.0])?;
    assert_eq!(reach(&universe), Some(7.0));
    universe.remove(cube)?;
    assert_eq!(reach(&universe), Some(39.5));
    universe.get_mut(ball)?.set_enabled(false)?;
    assert_eq!(reach(&universe), None);
    Ok(())
}

#[test]
fn a_hit_on_a_mesh_names_its_triangle_and_material() -> Outcome {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]];
    let mesh = Shape::mesh(corners, [[0, 1, 2], [2, 1, 3]]);
    let palette = [Material::new().friction(0.1), Material::new().friction(0.9)];
    let mut universe = Universe::new();
    for indices in [vec![0], vec![0, 2]] {
        assert!(
            universe.add(Object::fixed(mesh.clone().triangle_materials(palette, indices))).is_err()
        );
    }
    universe.add(Object::fixed(mesh.triangle_materials(palette, [1, 0])))?;
    for (along, piece, friction) in [(0.2, 0, 0.9), (0.8, 1, 0.1)] {
        let hit = universe.query().cast_ray([along, 1.0, along], -DVec3::Y, 2.0)?.unwrap().shape;
        assert_eq!(
            (hit.piece, universe.get(hit.shape)?.material_of(hit.piece).friction),
            (piece, friction)
        );
    }
    Ok(())
}

#[test]
fn bad_queries_are_refused() {
    let (universe, _) = row();
    let query = universe.query();
    assert!(query.cast_ray([f64::NAN; 3], DVec3::X, 1.0).is_err());
    assert!(query.cast_ray(DVec3::ZERO, DVec3::ZERO, 1.0).is_err());
    assert!(query.cast_ray_all(DVec3::ZERO, DVec3::X, -1.0).is_err());
    assert!(query.cast_shape(&Shape::sphere(1.0), DVec3::X, f64::NAN).is_err());
    assert!(query.overlapping(&Shape::sphere(0.0)).is_err());
    assert!(query.nearest_point([f64::INFINITY; 3], 1.0).is_err());
}

#[test]
fn a_mesh_is_built_alike_from_lent_lists_and_from_a_geometry() -> Outcome {
    let vertices = vec![[0.0_f32, 1.0, 0.0], [0.0, 1.0, 4.0], [4.0, 1.0, 0.0]];
    let triangles = vec![[0, 1, 2]];
    let geometry = Geometry::mesh(&vertices, &triangles)?;
    let mut universe = Universe::new();
    let floor = universe.add(Object::fixed(Shape::mesh(&vertices, &triangles)))?;
    assert_eq!(universe.get(first_shape(&universe, floor))?.geometry(), &geometry);

    let refusal = s2api::Error::from(Geometry::mesh(&vertices, [[0, 1, 3]]).unwrap_err());
    assert_eq!(refusal.kind(), ErrorKind::BadGeometry);
    assert_eq!(refusal.cause(), "triangle 0 names vertex 3, but there are 3 vertices");
    Ok(())
}
