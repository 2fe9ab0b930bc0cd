//! Hulls and compounds from meshes.

use cold::glam::{DQuat, DVec3, dvec3};
use cold::{Decomposition, Geometry, GeometryError, GeometryView, Pose, query};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::f64::consts::TAU;

/// The surface of those unit cubes of a 3 × 3 × 3 grid whose bits are set, moved by `place`.
fn blocks(bits: u32, place: impl Fn(DVec3) -> DVec3) -> Geometry {
    let is_set = |cell: DVec3| {
        let is_within = cell.min_element() >= 0.0 && cell.max_element() <= 2.0;
        is_within && bits >> cell.dot(dvec3(1.0, 3.0, 9.0)) as u32 & 1 == 1
    };
    let mut vertices = Vec::new();
    for cell in cells().filter(|&cell| is_set(cell)) {
        for (axis, sign) in (0..6).map(|side| (side % 3, if side < 3 { 0.5 } else { -0.5 })) {
            let [out, u, v] = [0, 1, 2].map(|step| DVec3::AXES[(axis + step) % 3] * sign);
            let v = v * 2.0 * sign;
            if !is_set(cell + 2.0 * out) {
                let corners = [u + v, v - u, -u - v, u + v, -u - v, u - v];
                vertices.extend(corners.map(|corner| place(cell + out + corner)));
            }
        }
    }
    let triangles = (0..vertices.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    Geometry::mesh(vertices, triangles.collect::<Vec<_>>()).unwrap()
}

fn cells() -> impl Iterator<Item = DVec3> {
    (0..27).map(|at| DVec3::from([at % 3, at / 3 % 3, at / 9].map(f64::from)))
}

fn ring(around: u32, across: u32) -> Geometry {
    let vertex = |at: u32| {
        let [big, small] = [(at / across, around), (at % across, across)]
            .map(|(step, steps)| TAU * f64::from(step) / f64::from(steps));
        DQuat::from_rotation_y(big) * dvec3(1.0 + 0.3 * small.cos(), 0.3 * small.sin(), 0.0)
    };
    let triangles = (0..around * across).flat_map(|at| {
        let corner = |on, up| (at / across + on) % around * across + (at + up) % across;
        [[at, corner(1, 0), corner(1, 1)], [at, corner(1, 1), corner(0, 1)]]
    });
    Geometry::mesh(
        (0..around * across).map(vertex).collect::<Vec<_>>(),
        triangles.collect::<Vec<_>>(),
    )
    .unwrap()
}

fn volume(geometry: &Geometry) -> f64 {
    geometry.mass_properties(1.0).mass
}

fn hull_count(geometry: &Geometry) -> usize {
    let GeometryView::Compound { children } = geometry.view() else { panic!("{geometry:?}") };
    children.len()
}

fn distance(geometry: &Geometry, point: DVec3) -> f64 {
    query::nearest_point(geometry, &Pose::IDENTITY, point).distance
}

fn covers_surface(hulls: &Geometry, mesh: &Geometry) -> bool {
    let triangles = (0..).map_while(|index| mesh.triangle(index));
    let mut points = triangles.flat_map(|[a, b, c]| [a, a.midpoint(b), (a + b + c) / 3.0]);
    points.all(|point| distance(hulls, point) < 1e-6)
}

#[test]
fn a_cube_an_ell_and_a_you_take_one_two_and_three_boxes() -> Result<(), GeometryError> {
    for (bits, count) in [(0b1, 1), (0b001_001_111, 2), (0b101_101_111, 3)] {
        // A mirror turns the mesh inside out.
        for stretch in [dvec3(1.0, 0.7, 2.0), dvec3(-1e-3, 1e-3, 1e-3)] {
            let mesh = blocks(bits, |point| point * stretch);
            let hulls = mesh.decomposed(Decomposition::default().tolerance(0.0))?;
            assert_eq!(hull_count(&hulls), count);
            assert!((volume(&hulls) / volume(&mesh) - 1.0).abs() < 1e-9);
        }
    }
    let ell = blocks(0b001_001_111, |point| point);
    assert!((volume(&ell.convex_hull()?) - 7.0).abs() < 1e-12);
    Ok(())
}

#[test]
fn a_ring_keeps_its_hole_within_the_limits_given() -> Result<(), GeometryError> {
    let mesh = ring(48, 16);
    let hulls = mesh.decomposed(Decomposition::default().tolerance(0.1))?;
    assert!((1.0..=1.1).contains(&(volume(&hulls) / volume(&mesh))), "{hulls:?}");
    assert!(hull_count(&hulls) <= 16 && distance(&hulls, DVec3::ZERO) > 0.6, "{hulls:?}");
    assert!(covers_surface(&hulls, &mesh));
    let few = mesh.decomposed(Decomposition::default().max_hulls(3))?;
    assert!(hull_count(&few) == 3 && covers_surface(&few, &mesh));
    Ok(())
}

fn joined(meshes: [&Geometry; 2]) -> Geometry {
    let corners = meshes.iter().flat_map(|mesh| (0..).map_while(|index| mesh.triangle(index)));
    let vertices: Vec<DVec3> = corners.flatten().collect();
    let triangles = (0..vertices.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    Geometry::mesh(vertices, triangles.collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_mirrored_box_beside_a_larger_one_gets_its_own_hull() -> Result<(), GeometryError> {
    let large = blocks(1, |point| 2.0 * point + 1.0);
    let mesh = joined([&large, &blocks(1, |point| (point + 0.5).with_x(-3.5 - point.x))]);
    let hulls = mesh.decomposed(Decomposition::default())?;
    assert!(hull_count(&hulls) == 2 && covers_surface(&hulls, &mesh), "{hulls:?}");
    assert!((volume(&hulls) - 9.0).abs() < 1e-9);
    Ok(())
}

#[test]
fn what_cannot_be_decomposed_is_refused_with_the_cause() {
    let (settings, cube) = (Decomposition::default(), blocks(1, |point| point));
    let sheet = Geometry::mesh(DVec3::AXES, vec![[0, 1, 2]]).unwrap();
    let ball = Geometry::sphere(1.0).unwrap();
    for (result, words) in [
        (sheet.decomposed(settings), "encloses no volume"),
        (ball.decomposed(settings), "this is a sphere"),
        (ball.convex_hull(), "this is a sphere"),
        (sheet.convex_hull(), "points of a convex hull is 3"),
        (cube.decomposed(settings.max_hulls(0)), "hulls to make is 0"),
        (cube.decomposed(settings.tolerance(f32::NAN)), "tolerance of a decomposition is NaN"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(12, |count| count.parse().unwrap()),
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    /// Blocks make cavities, loose pieces, and edges that four faces share.
    #[test]
    fn hulls_cover_any_heap_of_blocks_and_fit_it_exactly_if_it_is_square(
        bits in 1..1_u32 << 27,
        turn in prop::array::uniform3(-2.0..2.0),
        tilt in prop::sample::select(vec![1.0, 1e-3, 1e-7]),
    ) {
        let settings = Decomposition::default().tolerance(0.0);
        let hulls = blocks(bits, |point| point).decomposed(settings)?;
        prop_assert!((volume(&hulls) - f64::from(bits.count_ones())).abs() < 1e-6);
        for (index, cell) in cells().enumerate() {
            prop_assert_eq!(distance(&hulls, cell) < 1e-9, bits >> index & 1 == 1);
        }

        let turn = DQuat::from_scaled_axis(DVec3::from(turn) * tilt);
        let mesh = blocks(bits, |point| turn * point + 100.0);
        let hulls = mesh.decomposed(settings.max_hulls(10))?;
        prop_assert!(hull_count(&hulls) <= 10 && covers_surface(&hulls, &mesh));
        for (_, cell) in cells().enumerate().filter(|(index, _)| bits >> index & 1 == 1) {
            prop_assert!(distance(&hulls, turn * cell + 100.0) < 1e-6);
        }
    }

    #[test]
    fn hulls_cover_a_heap_that_is_wound_against_the_rest(
        bits in 1..1_u32 << 27,
        turn in prop::array::uniform3(-2.0..2.0),
        tilt in prop::sample::select(vec![0.0, 1.0]),
    ) {
        let turn = DQuat::from_scaled_axis(DVec3::from(turn) * tilt);
        let mirrored = |point: DVec3| turn * -point - 7.0;
        let mesh = joined([&blocks(1, |point| 4.0 * point), &blocks(bits, mirrored)]);
        let hulls = mesh.decomposed(Decomposition::default().max_hulls(10))?;
        prop_assert!(covers_surface(&hulls, &mesh));
        for (_, cell) in cells().enumerate().filter(|(index, _)| bits >> index & 1 == 1) {
            prop_assert!(distance(&hulls, mirrored(cell)) < 1e-6);
        }
    }
}
