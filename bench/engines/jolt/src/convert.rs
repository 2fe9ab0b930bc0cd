//! Between the scenes' vectors and Jolt's.

use glam::{DQuat, DVec3, Quat, Vec3};
use oxijolt_sys::{JPH_Quat, JPH_Vec3};

pub fn vector(vector: DVec3) -> JPH_Vec3 {
    let [x, y, z] = vector.as_vec3().to_array();
    JPH_Vec3 { x, y, z }
}

pub fn quaternion(rotation: DQuat) -> JPH_Quat {
    let [x, y, z, w] = rotation.as_quat().to_array();
    JPH_Quat { x, y, z, w }
}

pub fn from_vector(JPH_Vec3 { x, y, z }: JPH_Vec3) -> DVec3 {
    Vec3::new(x, y, z).as_dvec3()
}

pub fn from_quaternion(JPH_Quat { x, y, z, w }: JPH_Quat) -> DQuat {
    Quat::from_xyzw(x, y, z, w).as_dquat()
}
