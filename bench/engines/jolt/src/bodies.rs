//! Making Jolt's shapes and bodies.

use std::collections::HashMap;

use bench_runner::Result;
use bench_scenes::{Body, FRICTION, Shape};
use glam::DVec3;
use oxijolt_sys::*;

use crate::convert::{quaternion, vector};

/// Jolt's default rounding of boxes and hulls, which leaves their size as it is.
const CONVEX_RADIUS: f32 = 0.05;

/// Object layers. Each has a broad-phase layer of the same number.
pub const FIXED: u32 = 0;
pub const MOVING: u32 = 1;
pub const GHOST: u32 = 2;

/// Equal bodies share a shape, as Jolt's users are told to arrange. This holds a reference to each.
#[derive(Default)]
pub struct Shapes(HashMap<Key, *mut JPH_Shape>);

/// The kind of shape, and the bits of its density and sizes.
type Key = (std::mem::Discriminant<Shape>, Vec<u64>);

fn key(body: &Body) -> Key {
    let sizes = match &body.shape {
        Shape::Sphere(radius) => vec![*radius],
        Shape::Cuboid(half) => half.to_array().into(),
        Shape::Capsule { half_length, radius } => vec![*half_length, *radius],
        Shape::Hull(corners) => corners.iter().flat_map(DVec3::to_array).collect(),
        Shape::Mesh(mesh) => {
            let indices = mesh.triangles.as_flattened().iter().copied().map(f64::from);
            mesh.vertices.iter().flat_map(DVec3::to_array).chain(indices).collect()
        }
    };
    let bits = sizes.into_iter().chain([body.density]).map(f64::to_bits);
    (std::mem::discriminant(&body.shape), bits.collect())
}

impl Shapes {
    /// Adds a body to a system, which then owns it.
    ///
    /// # Safety
    /// `interface` is that of a live system, which nothing else is using.
    pub unsafe fn add_body(
        &mut self,
        interface: *mut JPH_BodyInterface,
        body: &Body,
    ) -> Result<*mut JPH_Body> {
        let key = key(body);
        let shape = match self.0.get(&key) {
            Some(&shape) => shape,
            // SAFETY: there is a system, so Jolt is initialised.
            None => *self.0.entry(key).or_insert(unsafe { new_shape(body) }?),
        };
        let (motion, layer) = match body.dynamic {
            true => (JPH_MotionType_Dynamic, MOVING),
            false => (JPH_MotionType_Static, FIXED),
        };
        let layer = if body.collides { layer } else { GHOST };
        let (position, rotation) = (vector(body.frame.position), quaternion(body.frame.rotation));
        // SAFETY: the shape and the interface are live, and the body copies its settings.
        unsafe {
            let settings =
                JPH_BodyCreationSettings_Create3(shape, &position, &rotation, motion, layer);
            JPH_BodyCreationSettings_SetFriction(settings, FRICTION as f32);
            JPH_BodyCreationSettings_SetLinearDamping(settings, 0.0);
            JPH_BodyCreationSettings_SetAngularDamping(settings, 0.0);
            JPH_BodyCreationSettings_SetAllowSleeping(settings, body.can_sleep);
            JPH_BodyCreationSettings_SetAngularVelocity(settings, &vector(body.spin));
            // It is off by default, and a user would turn it on for a body that is meant to spin.
            JPH_BodyCreationSettings_SetApplyGyroscopicForce(settings, body.spin != DVec3::ZERO);
            let created = JPH_BodyInterface_CreateBody(interface, settings);
            JPH_BodyCreationSettings_Destroy(settings);
            if created.is_null() {
                return Err("Jolt has no room for a body".into());
            }
            JPH_BodyInterface_AddBody(interface, JPH_Body_GetID(created), JPH_Activation_Activate);
            Ok(created)
        }
    }
}

impl Drop for Shapes {
    fn drop(&mut self) {
        // SAFETY: this gives up our one reference to each. Bodies hold their own.
        self.0.values().for_each(|&shape| unsafe { JPH_Shape_Destroy(shape) });
    }
}

/// # Safety
/// Jolt is initialised.
unsafe fn new_shape(body: &Body) -> Result<*mut JPH_Shape> {
    let vectors = |points: &[DVec3]| points.iter().copied().map(vector).collect::<Vec<_>>();
    // SAFETY: each count is that of its array, which is copied, and a mesh's indices are in range.
    // The casts go from a class to its first base, and every shape but the mesh is convex.
    unsafe {
        let shape: *mut JPH_Shape = match &body.shape {
            Shape::Sphere(radius) => JPH_SphereShape_Create(*radius as f32).cast(),
            Shape::Cuboid(half) => JPH_BoxShape_Create(&vector(*half), CONVEX_RADIUS).cast(),
            Shape::Capsule { half_length, radius } => {
                JPH_CapsuleShape_Create(*half_length as f32, *radius as f32).cast()
            }
            Shape::Hull(corners) => {
                let (corners, count) = (vectors(corners), corners.len() as u32);
                let settings =
                    JPH_ConvexHullShapeSettings_Create(corners.as_ptr(), count, CONVEX_RADIUS);
                let hull = JPH_ConvexHullShapeSettings_CreateShape(settings);
                JPH_ShapeSettings_Destroy(settings.cast());
                hull.cast()
            }
            Shape::Mesh(mesh) => {
                let vertices = vectors(&mesh.vertices);
                assert!(
                    mesh.triangles.as_flattened().iter().all(|&it| (it as usize) < vertices.len())
                );
                let triangles: Vec<_> = mesh.triangles.iter().copied().map(triangle).collect();
                let settings = JPH_MeshShapeSettings_Create2(
                    vertices.as_ptr(),
                    vertices.len() as u32,
                    triangles.as_ptr(),
                    triangles.len() as u32,
                );
                let mesh = JPH_MeshShapeSettings_CreateShape(settings);
                JPH_ShapeSettings_Destroy(settings.cast());
                mesh.cast()
            }
        };
        if shape.is_null() {
            return Err("Jolt refused a shape".into());
        }
        if !matches!(body.shape, Shape::Mesh(_)) {
            JPH_ConvexShape_SetDensity(shape.cast(), body.density as f32);
        }
        Ok(shape)
    }
}

fn triangle([i1, i2, i3]: [u32; 3]) -> JPH_IndexedTriangle {
    JPH_IndexedTriangle { i1, i2, i3, materialIndex: 0, userData: 0 }
}
