//! One Box3D world, behind a safe interface.

use std::ptr;
use std::sync::Mutex;

use bench_runner::{Engine, Result, Separate};
use bench_scenes::{Body, FRICTION, Frame, Joint, JointKind, RAY_RANGE, Ray, Shape, State, World};
use boxddd_sys::ffi::*;
use glam::DVec3;

use crate::convert::{from_quaternion, from_vector, joint_frame, quaternion, vector};

const SUBSTEPS: i32 = 4;

/// Box3D keeps its worlds in one table, which it doesn't guard while one comes or goes.
static WORLD_TABLE: Mutex<()> = Mutex::new(());

/// `id`, and every id in `bodies`, is live until this is dropped.
pub struct Box3d {
    id: b3WorldId,
    time_step: f32,
    /// `None` once removed.
    bodies: Vec<Option<b3BodyId>>,
    /// Shapes borrow these, so they outlive the world.
    meshes: Vec<*mut b3MeshData>,
}

// SAFETY: a world and its meshes belong to this value alone, and are tied to no thread.
unsafe impl Send for Box3d {}
// SAFETY: `&self` gives only getters and ray casts, which write nothing to the world.
unsafe impl Sync for Box3d {}

impl Engine for Box3d {
    type Worlds = Separate<Self>;

    fn build(scene: &World, threads: usize) -> Result<Self> {
        if scene.is_reduced {
            return Err("Box3D has no reduced coordinates".into());
        }
        let mut world = Self::empty(scene, threads)?;
        for body in &scene.bodies {
            let id = world.add_body(body);
            world.bodies.push(Some(id));
            world.add_shape(id, body)?;
        }
        // Box3D's joints need two bodies, so one without a shape stands for the world.
        let mut anchor = None;
        for joint in &scene.joints {
            let at_origin = || Body::fixed(Shape::Sphere(0.0), Frame::default());
            let parent = match joint.parent {
                Some(parent) => world.body(parent)?,
                None => *anchor.get_or_insert_with(|| world.add_body(&at_origin())),
            };
            world.add_joint(joint, [parent, world.body(joint.child)?]);
        }
        Ok(world)
    }

    fn step(&mut self) -> Result<()> {
        // SAFETY: the world is live, and `&mut self` keeps all other calls out.
        unsafe { b3World_Step(self.id, self.time_step, SUBSTEPS) };
        Ok(())
    }

    fn states(&self) -> impl ExactSizeIterator<Item = Result<State>> {
        (0..self.bodies.len()).map(|index| {
            let body = self.body(index)?;
            // SAFETY: the body is live, and no step is running.
            unsafe {
                let position = from_vector(b3Body_GetPosition(body));
                Ok(State {
                    frame: Frame { position, rotation: from_quaternion(b3Body_GetRotation(body)) },
                    velocity: from_vector(b3Body_GetLinearVelocity(body)),
                    spin: from_vector(b3Body_GetAngularVelocity(body)),
                })
            }
        })
    }

    fn cast(&self, ray: Ray) -> Result<Option<(f64, DVec3)>> {
        let (origin, path) = (vector(ray.origin), vector(RAY_RANGE * ray.direction));
        // SAFETY: the world is live, and no step is running.
        let hit = unsafe { b3World_CastRayClosest(self.id, origin, path, b3DefaultQueryFilter()) };
        Ok(hit.hit.then(|| (RAY_RANGE * f64::from(hit.fraction), from_vector(hit.normal))))
    }

    fn remove(&mut self, body: usize) -> Result<()> {
        let body = self.bodies[body].take().ok_or("the body is gone")?;
        // SAFETY: the body is live, and its id has just been forgotten.
        unsafe { b3DestroyBody(body) };
        Ok(())
    }
}

impl Box3d {
    fn empty(scene: &World, threads: usize) -> Result<Self> {
        let dynamic = scene.bodies.iter().filter(|body| body.dynamic).count() as i32;
        let _table = WORLD_TABLE.lock();
        // SAFETY: the definition starts from the default, and the table is ours.
        let id = unsafe {
            let mut definition = b3DefaultWorldDef();
            definition.gravity = vector(scene.gravity);
            definition.workerCount = threads as u32;
            definition.enableSleep = scene.bodies.iter().any(|body| body.can_sleep);
            definition.capacity.dynamicBodyCount = dynamic;
            definition.capacity.dynamicShapeCount = dynamic;
            b3CreateWorld(&definition)
        };
        if id.index1 == 0 {
            return Err("Box3D was built for fewer worlds; see B3_MAX_WORLDS".into());
        }
        let bodies = Vec::with_capacity(scene.bodies.len());
        Ok(Self { id, time_step: scene.time_step as f32, bodies, meshes: Vec::new() })
    }

    fn body(&self, index: usize) -> Result<b3BodyId> {
        Ok(self.bodies[index].ok_or("the body is gone")?)
    }

    fn add_body(&mut self, body: &Body) -> b3BodyId {
        // SAFETY: the world is live, and the definition starts from the default.
        unsafe {
            let mut definition = b3DefaultBodyDef();
            if body.dynamic {
                definition.type_ = b3BodyType_b3_dynamicBody;
            }
            definition.position = vector(body.frame.position);
            definition.rotation = quaternion(body.frame.rotation);
            definition.angularVelocity = vector(body.spin);
            definition.enableSleep = body.can_sleep || !body.dynamic;
            b3CreateBody(self.id, &definition)
        }
    }

    /// `id` comes from `add_body`.
    fn add_shape(&mut self, id: b3BodyId, body: &Body) -> Result<()> {
        // SAFETY: it only returns a value.
        let mut definition = unsafe { b3DefaultShapeDef() };
        definition.density = body.density as f32;
        definition.baseMaterial.friction = FRICTION as f32;
        if !body.collides {
            (definition.filter.categoryBits, definition.filter.maskBits) = (0, 0);
        }
        let vectors = |points: &[DVec3]| points.iter().copied().map(vector).collect::<Vec<_>>();
        match &body.shape {
            Shape::Sphere(radius) => {
                let sphere = b3Sphere { center: vector(DVec3::ZERO), radius: *radius as f32 };
                // SAFETY: the body is live, and the sphere is copied.
                unsafe { b3CreateSphereShape(id, &definition, &sphere) };
            }
            Shape::Capsule { half_length, radius } => {
                let [center1, center2] =
                    [-1.0, 1.0].map(|end| vector(end * half_length * DVec3::Y));
                let capsule = b3Capsule { center1, center2, radius: *radius as f32 };
                // SAFETY: the body is live, and the capsule is copied.
                unsafe { b3CreateCapsuleShape(id, &definition, &capsule) };
            }
            // SAFETY: the body is live. The hull's arrays follow its header, so the pointer is to
            // the whole box, which is copied.
            Shape::Cuboid(half) => unsafe {
                let hull = b3MakeBoxHull(half.x as f32, half.y as f32, half.z as f32);
                b3CreateHullShape(id, &definition, ptr::from_ref(&hull).cast());
            },
            // SAFETY: the body is live, the count is that of the corners, and the world has a copy
            // of the hull by the time that it is freed.
            Shape::Hull(corners) => unsafe {
                let count = corners.len() as i32;
                let hull = b3CreateHull(vectors(corners).as_ptr(), count, count);
                if hull.is_null() {
                    return Err("a hull is flat".into());
                }
                b3CreateHullShape(id, &definition, hull);
                b3DestroyHull(hull);
            },
            Shape::Mesh(mesh) => {
                let mesh = self.add_mesh(vectors(&mesh.vertices), &mesh.triangles)?;
                // SAFETY: the body is live, and the mesh outlives the world.
                unsafe { b3CreateMeshShape(id, &definition, mesh, vector(DVec3::ONE)) };
            }
        }
        Ok(())
    }

    fn add_mesh(
        &mut self,
        mut vertices: Vec<b3Vec3>,
        triangles: &[[u32; 3]],
    ) -> Result<*mut b3MeshData> {
        let mut indices: Vec<_> = triangles.as_flattened().iter().map(|&it| it as i32).collect();
        assert!(indices.iter().all(|&index| (index as usize) < vertices.len()));
        let definition = b3MeshDef {
            vertices: vertices.as_mut_ptr(),
            vertexCount: vertices.len() as i32,
            indices: indices.as_mut_ptr(),
            triangleCount: triangles.len() as i32,
            materialIndices: ptr::null_mut(),
            weldTolerance: 0.0,
            weldVertices: false,
            useMedianSplit: false,
            identifyEdges: true,
        };
        // SAFETY: the counts are those of the arrays, which are copied, and the indices are in range.
        let mesh = unsafe { b3CreateMesh(&definition, ptr::null_mut(), 0) };
        if mesh.is_null() {
            return Err("Box3D refused a mesh".into());
        }
        self.meshes.push(mesh);
        Ok(mesh)
    }

    /// `bodies` come from `add_body`.
    fn add_joint(&mut self, joint: &Joint, bodies: [b3BodyId; 2]) {
        let attach = |base: &mut b3JointDef| {
            [base.bodyIdA, base.bodyIdB] = bodies;
            [base.localFrameA, base.localFrameB] = joint.frames.map(joint_frame);
        };
        match joint.kind {
            // SAFETY: the world and both bodies are live, and the definition starts from the default.
            JointKind::Ball | JointKind::Cone { .. } => unsafe {
                let mut ball = b3DefaultSphericalJointDef();
                attach(&mut ball.base);
                if let JointKind::Cone { swing, twist } = joint.kind {
                    (ball.enableConeLimit, ball.enableTwistLimit) = (true, true);
                    ball.coneAngle = swing as f32;
                    (ball.lowerTwistAngle, ball.upperTwistAngle) = (-twist as f32, twist as f32);
                }
                b3CreateSphericalJoint(self.id, &ball);
            },
            // SAFETY: as above.
            JointKind::Hinge(limits) => unsafe {
                let mut hinge = b3DefaultRevoluteJointDef();
                attach(&mut hinge.base);
                if let Some(limits) = limits {
                    hinge.enableLimit = true;
                    [hinge.lowerAngle, hinge.upperAngle] = limits.map(|limit| limit as f32);
                }
                b3CreateRevoluteJoint(self.id, &hinge);
            },
        }
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        let _table = WORLD_TABLE.lock();
        // SAFETY: the table is ours, and each is freed once, the meshes after their last user.
        unsafe {
            b3DestroyWorld(self.id);
            self.meshes.iter().for_each(|&mesh| b3DestroyMesh(mesh));
        }
    }
}
