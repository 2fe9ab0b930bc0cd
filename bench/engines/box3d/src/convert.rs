//! Between the scenes' vectors and Box3D's.

use bench_scenes::Frame;
use boxddd_sys::ffi::{b3Quat, b3Transform, b3Vec3};
use glam::{DQuat, DVec3, Vec3};

pub fn vector(vector: DVec3) -> b3Vec3 {
    let [x, y, z] = vector.as_vec3().to_array();
    b3Vec3 { x, y, z }
}

pub fn quaternion(rotation: DQuat) -> b3Quat {
    b3Quat { v: vector(rotation.xyz()), s: rotation.w as f32 }
}

/// The scenes' joints turn about X, and Box3D's about Z.
pub fn joint_frame(frame: Frame) -> b3Transform {
    let rotation = frame.rotation * DQuat::from_rotation_arc(DVec3::Z, DVec3::X);
    b3Transform { p: vector(frame.position), q: quaternion(rotation) }
}

pub fn from_vector(b3Vec3 { x, y, z }: b3Vec3) -> DVec3 {
    Vec3::new(x, y, z).as_dvec3()
}

pub fn from_quaternion(rotation: b3Quat) -> DQuat {
    DQuat::from_vec4(from_vector(rotation.v).extend(rotation.s.into()))
}
