//! Each form against the meaning that its own library gives it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use s2math::convert::{ConversionError, MatrixForm, matrix, pose, rotation, vector};
use s2math::glam::*;
use s2math::nalgebra::{self as na, DMatrix, DVector};
use s2math::{Pose, mint};

/// Checks that each form, in `f32` and in `f64`, gives back what it was made from.
macro_rules! round_trips {
    (|$there:ident| $convert:expr, $check:expr; $($form:ty),+) => {
        $(round_trips!(@ f32, 1e-6, $there, $convert, $check, $form);)+
        $(round_trips!(@ f64, 1e-14, $there, $convert, $check, $form);)+
    };
    (@ $scalar:ty, $tolerance:expr, $there:ident, $convert:expr, $check:expr, $form:ty) => {{
        type S = $scalar;
        let $there: $form = $convert;
        let error: f64 = $check;
        assert!(error <= $tolerance, "{} is off by {error}", std::any::type_name::<$form>());
    }};
}

fn vectors() -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-2.0..2.0).prop_map(DVec3::from)
}

/// Half turns are where a matrix is hardest to turn into a quaternion.
fn rotations() -> impl Strategy<Value = DQuat> {
    let half_turn = |axis: DVec3| DQuat::from_vec4(axis.normalize().extend(0.0));
    prop_oneof![vectors().prop_map(DQuat::from_scaled_axis), vectors().prop_map(half_turn)]
}

fn apart(a: DQuat, b: DQuat) -> f64 {
    (a - b).length().min((a + b).length())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_survives_a_round_trip(position in vectors(), turn in rotations()) {
        round_trips!(|there| vector(position), position.distance(vector(there));
            [S; 3], na::Vector3<S>, na::Point3<S>, mint::Vector3<S>, mint::Point3<S>);
        round_trips!(|there| rotation(turn).unwrap(), apart(turn, rotation(there).unwrap());
            [S; 4], [[S; 3]; 3], na::Quaternion<S>, na::UnitQuaternion<S>, na::Rotation3<S>,
            na::Matrix3<S>, mint::Quaternion<S>, mint::ColumnMatrix3<S>, mint::RowMatrix3<S>);
        let start = Pose::new(position, turn);
        let error = |back: Pose| apart(turn, back.rotation) + position.distance(back.position);
        round_trips!(|there| pose(start).unwrap(), error(pose(there).unwrap());
            [S; 7], [[S; 4]; 4], na::Isometry3<S>, na::Matrix4<S>, mint::ColumnMatrix4<S>,
            mint::RowMatrix4<S>, (mint::Point3<S>, mint::Quaternion<S>));
        prop_assert_eq!(pose::<Pose>(pose::<[f64; 7]>(start).unwrap()), Ok(start));
    }

    #[test]
    fn each_library_moves_a_point_to_the_same_place(
        position in vectors(),
        turn in rotations(),
        point in vectors(),
    ) {
        let start = Pose::new(position, turn);
        let theirs: na::Point3<f64> = vector(point);
        let exact: [DVec3; 5] = [
            vector(pose::<na::Isometry3<f64>>(start)? * theirs),
            vector(pose::<na::Matrix4<f64>>(start)?.transform_point(&theirs)),
            position + vector::<DVec3>(rotation::<na::Rotation3<f64>>(turn)? * theirs),
            pose::<DAffine3>(start)?.transform_point3(point),
            pose::<DMat4>(start)?.transform_point3(point),
        ];
        let rounded: [DVec3; 5] = [
            vector(pose::<Affine3>(start)?.transform_point3(vector(point))),
            vector(pose::<Affine3A>(start)?.transform_point3a(vector(point))),
            vector(pose::<Mat4>(start)?.transform_point3(vector(point))),
            position + vector::<DVec3>(rotation::<Quat>(turn)? * vector::<Vec3>(point)),
            position + vector::<DVec3>(rotation::<Mat3A>(turn)? * vector::<Vec3A>(point)),
        ];
        let places = [exact.map(|it| (it, 1e-14)), rounded.map(|it| (it, 2e-6))];
        for (found, tolerance) in places.concat() {
            prop_assert!(found.abs_diff_eq(start.transform_point(point), tolerance));
        }
    }
}

#[test]
fn parts_come_in_the_documented_order() -> Result<(), ConversionError> {
    let start = Pose::new(dvec3(1.0, 2.0, 3.0), dquat(0.0, 0.6, 0.0, 0.8));
    assert_eq!(pose(start), Ok([1.0, 2.0, 3.0, 0.0, 0.6, 0.0, 0.8]));
    let (theirs, plain): (na::Quaternion<f64>, mint::Quaternion<f32>) =
        (rotation(start.rotation)?, rotation(start.rotation)?);
    assert_eq!((theirs.j, theirs.w, plain.v.y, plain.s), (0.6, 0.8, 0.6, 0.8));
    assert_eq!(pose::<[[f32; 4]; 4]>(start)?[3], [1.0, 2.0, 3.0, 1.0]);
    assert_eq!(pose::<mint::RowMatrix4<f64>>(start)?.y.w, 2.0);
    Ok(())
}

/// Each entry tells its row and its column.
fn numbered(rows: usize, columns: usize) -> DMatrix<f64> {
    DMatrix::from_fn(rows, columns, |row, column| (10 * row + column) as f64)
}

fn takes_only<Form: MatrixForm>(rows: usize, columns: usize) {
    for found in (0..49).map(|index| [index / 7, index % 7]) {
        let general = numbered(found[0], found[1]);
        let back = matrix::<Form>(&general).and_then(|fixed| {
            assert_eq!((fixed.entry(rows, 0), fixed.entry(0, columns)), (None, None));
            matrix::<DMatrix<f64>>(&fixed)
        });
        let expected = [rows, columns];
        let error = ConversionError::Size { found, expected };
        assert_eq!(back, if found == expected { Ok(general) } else { Err(error) });
    }
}

#[test]
fn a_fixed_size_takes_a_general_matrix_of_that_size_and_no_other() {
    macro_rules! sizes {
        ($($rows:literal x $columns:literal: $($form:ty),+;)+) => {
            $($(takes_only::<$form>($rows, $columns);)+)+
        };
    }
    sizes! {
        2 x 1: Vec2, DVec2, mint::Vector2<f32>;
        3 x 1: Vec3, Vec3A, DVec3, [f32; 3], mint::Vector3<f64>, na::Vector3<f32>;
        4 x 1: Vec4, DVec4, mint::Vector4<f64>;
        6 x 1: [f64; 6], na::Vector6<f64>;
        1 x 3: na::RowVector3<f64>;
        2 x 2: Mat2, DMat2, mint::ColumnMatrix2<f64>, mint::RowMatrix2<f32>;
        3 x 3: Mat3, Mat3A, DMat3, mint::ColumnMatrix3<f32>, mint::RowMatrix3<f64>;
        4 x 4: Mat4, DMat4, mint::ColumnMatrix4<f64>, mint::RowMatrix4<f32>;
        6 x 2: [[f32; 6]; 2], na::Matrix6x2<f64>;
    }
}

#[test]
fn rows_stay_rows_and_columns_stay_columns() -> Result<(), ConversionError> {
    let general = numbered(3, 3);
    assert_eq!(matrix::<Mat3>(&general)?.row(1), vec3(10.0, 11.0, 12.0));
    assert_eq!(matrix::<mint::RowMatrix3<f64>>(&general)?.y.z, 12.0);
    assert_eq!(matrix::<mint::ColumnMatrix3<f64>>(&general)?.y.z, 21.0);
    assert_eq!(matrix(&numbered(2, 3)), Ok([[0.0, 10.0], [1.0, 11.0], [2.0, 12.0]]));
    assert_eq!(matrix(&matrix::<DVector<f32>>(&vec![1.0, 2.0])?), Ok(vec![1.0, 2.0]));
    let error = matrix::<DVector<f64>>(&numbered(1, 3)).unwrap_err();
    assert_eq!(error.to_string(), "a 1 x 3 matrix is not 1 x 1");
    assert!(matrix::<Vec<f64>>(&general).is_err());
    Ok(())
}

#[test]
fn what_is_no_rotation_is_refused() {
    for parts in [[0.0; 4], [f64::NAN, 0.0, 0.0, 1.0], [0.0, f64::INFINITY, 0.0, 1.0]] {
        assert!(matches!(rotation::<Quat>(parts), Err(ConversionError::Quaternion(_))));
        assert!(pose::<Mat4>((Vec3::ZERO, parts)).is_err());
    }
    for length in [1e-300, 2.0, 1e300] {
        assert_eq!(rotation([0.0, 0.0, 0.0, length]), Ok(DQuat::IDENTITY));
    }
    let scales = [Vec3::splat(1.001), vec3(1.0, 1.0, -1.0), Vec3::ZERO, Vec3::NAN];
    let shear = Mat4::from_cols(Vec4::X, vec4(0.6, 0.8, 0.0, 0.0), Vec4::Z, Vec4::W);
    let projection = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z - Vec4::W, Vec4::W);
    for bad in scales.map(Mat4::from_scale).into_iter().chain([shear, projection]) {
        assert_eq!(pose::<Pose>(bad), Err(ConversionError::NotRigid));
    }
}
