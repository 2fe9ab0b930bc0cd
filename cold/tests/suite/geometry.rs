//! Building, bounding, scaling and weighing geometries.

use cold::glam::{DMat3, DQuat, DVec3};
use cold::{Aabb, Geometry, GeometryError, GeometryView, MassProperties, Pose};
use std::f64::consts::{FRAC_PI_2, PI};

const SIZE: DVec3 = DVec3::new(1.0, 2.0, 3.0);

/// A lattice that fills a box, so that most points lie inside its faces or on its edges.
fn lattice(pose: &Pose) -> Vec<DVec3> {
    let point = |index: i32| DVec3::from([index % 3, index / 3 % 3, index / 9].map(f64::from));
    (0..27).map(|index| pose.transform_point((point(index) - 1.0) * 0.5 * SIZE)).collect()
}

fn surface(hull: &Geometry) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let GeometryView::Hull { vertices, triangles } = hull.view() else { panic!("{hull:?}") };
    (vertices.to_vec(), triangles.to_vec())
}

/// The hull of rings about Y, each a radius and a height.
fn lathe(rings: impl Iterator<Item = (f64, f64)>) -> Geometry {
    let ring = |(radius, y)| {
        let turn = |step| DQuat::from_rotation_y(f64::from(step) * PI / 64.0);
        (0..128).map(move |step| turn(step) * DVec3::new(radius, y, 0.0))
    };
    Geometry::hull(rings.flat_map(ring).collect::<Vec<_>>()).unwrap()
}

#[track_caller]
fn assert_close(found: MassProperties, expected: MassProperties, tolerance: f64) {
    let error = tolerance * expected.mass;
    let close = (found.mass - expected.mass).abs() <= error
        && found.center.abs_diff_eq(expected.center, tolerance)
        && found.inertia.abs_diff_eq(expected.inertia, error);
    assert!(close, "{found:?} is not {expected:?}");
}

#[test]
fn spheres_and_boxes_have_their_textbook_inertia() {
    let solid = |mass: f64, moments: DVec3| MassProperties {
        mass,
        center: DVec3::ZERO,
        inertia: DMat3::from_diagonal(mass * moments),
    };
    let ball = Geometry::sphere(2.0).unwrap().mass_properties(3.0);
    assert_close(ball, solid(32.0 * PI, DVec3::splat(1.6)), 1e-14);
    let brick = Geometry::cuboid(SIZE).unwrap().mass_properties(2.0);
    assert_close(brick, solid(12.0, DVec3::new(13.0, 10.0, 5.0) / 12.0), 1e-14);
}

#[test]
fn cylinders_and_capsules_weigh_what_fine_hulls_of_them_do() {
    let drum = lathe([(0.5, -1.0), (0.5, 1.0)].into_iter());
    assert_close(
        drum.mass_properties(1.0),
        Geometry::cylinder(0.5, 2.0).unwrap().mass_properties(1.0),
        1e-3,
    );
    let arc = (0..=32).map(|step| libm::sincos(f64::from(step) * PI / 64.0));
    let pill = lathe(
        arc.flat_map(|(sin, cos)| [-1.0, 1.0].map(|end| (0.5 * cos, end * (1.0 + 0.5 * sin)))),
    );
    assert_close(
        pill.mass_properties(1.0),
        Geometry::capsule(0.5, 2.0).unwrap().mass_properties(1.0),
        1e-3,
    );
}

#[test]
fn a_box_weighs_the_same_as_a_hull_a_closed_mesh_and_a_compound() {
    let pose =
        Pose::new(DVec3::new(5.0, -2.0, 1.0), DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, -0.9)));
    let expected = Geometry::cuboid(SIZE).unwrap().mass_properties(7.0).transformed(&pose);
    let hull = Geometry::hull(lattice(&pose)).unwrap();
    let (vertices, triangles) = surface(&hull);
    let inside_out: Vec<_> = triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    let half = |x| (Pose::from_position(DVec3::X * x), Geometry::cuboid(SIZE.with_x(0.5)).unwrap());
    let halves = Geometry::compound(vec![half(-0.25), half(0.25)]).unwrap();
    for geometry in [
        Geometry::mesh(vertices.clone(), triangles.clone()).unwrap(),
        Geometry::mesh(vertices.clone(), inside_out).unwrap(),
        Geometry::compound(vec![(pose, halves)]).unwrap(),
        hull,
    ] {
        assert_close(geometry.mass_properties(7.0), expected, 1e-12);
    }
    let open = Geometry::mesh(vertices, &triangles[1..]).unwrap();
    assert_eq!(open.mass_properties(7.0), MassProperties::ZERO);
}

#[test]
fn bounds_of_convex_solids_are_tight() {
    let pose = Pose::new(DVec3::ONE, DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, -0.9)));
    let drum = lathe([(0.5, -1.0), (0.5, 1.0)].into_iter());
    let brick = Geometry::hull(lattice(&Pose::IDENTITY)).unwrap();
    for (solid, hull) in [(Geometry::cylinder(0.5, 2.0), drum), (Geometry::cuboid(SIZE), brick)] {
        let expected =
            Aabb::from_points(surface(&hull).0.into_iter().map(|at| pose.transform_point(at)));
        for geometry in [solid.unwrap(), hull] {
            let bounds = geometry.aabb(&pose);
            assert!(
                bounds.grown(1e-12).contains(&expected) && expected.grown(1e-3).contains(&bounds)
            );
            assert!((geometry.thickness() - 0.5).abs() < 1e-3);
        }
    }
}

#[test]
fn bounds_of_a_half_space_end_at_a_plane_across_an_axis() {
    let plane = Geometry::half_space(DVec3::Z * 1e-200).unwrap();
    let level = plane.aabb(&Pose::new(DVec3::Y * 2.0, DQuat::from_rotation_x(-FRAC_PI_2)));
    assert_eq!(level, Aabb::new(DVec3::splat(-1e15), DVec3::new(1e15, 2.0, 1e15)));
    assert_eq!(
        plane.aabb(&Pose::from_rotation(DQuat::from_rotation_x(1e-6))).max,
        DVec3::splat(1e15)
    );
}

#[test]
fn a_height_field_runs_row_after_row_about_the_origin() {
    let field =
        Geometry::height_field(vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0], 3, 2, [4.0, 6.0]).unwrap();
    let last = [(0.0, 1.0, -3.0), (2.0, 5.0, 3.0), (2.0, 2.0, -3.0)].map(DVec3::from);
    assert_eq!((field.triangle(3), field.triangle(4)), (Some(last), None));
    assert!(!field.can_move() && field.mass_properties(1.0) == MassProperties::ZERO);
}

#[test]
fn scaling_keeps_the_kind_or_is_refused() {
    let brick = Geometry::cuboid(SIZE).unwrap();
    let within = |angle| {
        let pose = Pose::new(DVec3::X, DQuat::from_rotation_z(angle));
        Geometry::compound(vec![(pose, brick.clone())]).unwrap()
    };
    let scale = DVec3::new(-2.0, 3.0, 1.0);
    for geometry in
        [within(FRAC_PI_2), Geometry::hull(lattice(&Pose::from_position(SIZE))).unwrap()]
    {
        let (before, after) =
            (geometry.mass_properties(1.0), geometry.scaled(scale).unwrap().mass_properties(1.0));
        assert!(
            (after.mass - 36.0).abs() < 1e-12
                && after.center.abs_diff_eq(before.center * scale, 1e-12)
        );
    }
    for geometry in
        [within(0.5), Geometry::sphere(1.0).unwrap(), Geometry::cylinder(1.0, 1.0).unwrap()]
    {
        assert!(matches!(geometry.scaled(scale), Err(GeometryError::Scale { .. })));
        assert!(
            (geometry.scaled(DVec3::splat(2.0)).unwrap().outer_radius()
                - 2.0 * geometry.outer_radius())
            .abs()
                < 1e-12
        );
    }
}

#[test]
fn bad_descriptions_are_refused_with_the_culprit_named() {
    let ball = || Geometry::sphere(1.0).unwrap();
    let corners = || DVec3::AXES.to_vec();
    let sheet = Geometry::mesh(corners(), vec![[0, 1, 2]]).unwrap();
    let square = [DVec3::ZERO, DVec3::X, DVec3::Z, DVec3::X + DVec3::Z];
    let many = Geometry::compound(vec![(Pose::IDENTITY, ball()); 300]).unwrap();
    let no_turn = Pose::from_rotation(DQuat::from_array([0.0; 4]));
    for (result, words) in [
        (Geometry::sphere(f64::NAN), "radius of a sphere is NaN"),
        (Geometry::cuboid(SIZE.with_y(0.0)), "along Y is 0.0"),
        (Geometry::capsule(1.0, -1.0), "length of a capsule"),
        (Geometry::cylinder(1e10, 1.0), "radius of a cylinder"),
        (Geometry::half_space(DVec3::ZERO), "normal"),
        (Geometry::hull(square), "one plane"),
        (Geometry::hull([DVec3::ONE; 5]), "one plane"),
        (Geometry::hull([DVec3::X, DVec3::Y, DVec3::NAN, DVec3::Z]), "point 2"),
        (Geometry::mesh(corners(), vec![]), "triangles of a mesh is 0"),
        (Geometry::mesh(corners(), vec![[0, 1, 2], [0, 1, 3]]), "triangle 1 names vertex 3"),
        (Geometry::height_field(vec![0.0; 5], 2, 2, [1.0; 2]), "5 heights"),
        (Geometry::height_field(vec![], 1 << 20, usize::MAX, [1.0; 2]), "rows"),
        (Geometry::height_field(vec![0.0, f64::INFINITY, 0.0, 0.0], 2, 2, [1.0; 2]), "height 1"),
        (Geometry::compound(vec![(Pose::IDENTITY, ball()), (Pose::IDENTITY, sheet)]), "child 1"),
        (Geometry::compound(vec![(no_turn, ball())]), "rotation of child 0"),
        (Geometry::compound(vec![(Pose::IDENTITY, many); 300]), "is 90000"),
        (ball().scaled(DVec3::ZERO), "not zero"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn clones_are_small_and_share_their_data() {
    let build = || Geometry::hull(lattice(&Pose::IDENTITY)).unwrap();
    let hull = build();
    assert!(hull.shares_data_with(&hull.clone()) && !hull.shares_data_with(&build()));
    assert!(hull == build() && size_of::<Geometry>() <= 48);
}
