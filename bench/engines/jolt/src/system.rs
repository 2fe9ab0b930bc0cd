//! One Jolt physics system, behind a safe interface.

use std::cell::OnceCell;
use std::ptr;
use std::sync::Mutex;

use bench_runner::{Engine, Result, Separate};
use bench_scenes::{Body, Frame, RAY_RANGE, Ray, State, World};
use glam::{DQuat, DVec3};
use oxijolt_sys::*;

use crate::bodies::{FIXED, GHOST, MOVING, Shapes};
use crate::constraints::join;
use crate::convert::{from_quaternion, from_vector, quaternion, vector};
use crate::workers::Workers;

/// The C wrapper starts Jolt, and lists its systems, without a lock of its own.
static WRAPPER: Mutex<()> = Mutex::new(());

thread_local! {
    /// Shared by the single-threaded systems that this thread steps.
    static LONE_WORKER: OnceCell<Workers> = const { OnceCell::new() };
}

/// `system`, and every body that is not null, is live until this is dropped.
pub struct Jolt {
    system: *mut JPH_PhysicsSystem,
    time_step: f32,
    /// Null once removed.
    bodies: Vec<*mut JPH_Body>,
    has_joints: bool,
    /// `None` for one thread.
    pool: Option<Workers>,
}

// SAFETY: a system, its bodies and its pool belong to this value alone, and are tied to no thread.
unsafe impl Send for Jolt {}
// SAFETY: `&self` gives only getters and ray casts, which Jolt allows from many threads at once.
unsafe impl Sync for Jolt {}

impl Engine for Jolt {
    type Worlds = Separate<Self>;

    fn build(world: &World, threads: usize) -> Result<Self> {
        if world.is_reduced {
            return Err("Jolt has no reduced coordinates".into());
        }
        let mut jolt = Self {
            system: new_system(world),
            time_step: world.time_step as f32,
            bodies: Vec::with_capacity(world.bodies.len()),
            has_joints: !world.joints.is_empty(),
            // SAFETY: `new_system` has initialised Jolt.
            pool: (threads > 1).then(|| unsafe { Workers::new(threads) }),
        };
        let mut shapes = Shapes::default();
        // SAFETY: the system is live and not yet shared, and the bodies are its own.
        unsafe {
            JPH_PhysicsSystem_SetGravity(jolt.system, &vector(world.gravity));
            let interface = JPH_PhysicsSystem_GetBodyInterfaceNoLock(jolt.system);
            for body in &world.bodies {
                jolt.bodies.push(shapes.add_body(interface, body)?);
            }
            join(jolt.system, world, &jolt.bodies);
            JPH_PhysicsSystem_OptimizeBroadPhase(jolt.system);
        }
        Ok(jolt)
    }

    fn step(&mut self) -> Result<()> {
        // SAFETY: the system is live and `&mut self` keeps other calls out. The workers are this
        // system's or this thread's, so no other step is using them.
        let update = |workers: &Workers| unsafe {
            JPH_PhysicsSystem_Update2(self.system, self.time_step, 1, workers.scratch, workers.jobs)
        };
        // SAFETY: there is a system, so Jolt is initialised.
        let alone = || unsafe { Workers::new(1) };
        let errors = match &self.pool {
            Some(pool) => update(pool),
            None => LONE_WORKER.with(|worker| update(worker.get_or_init(alone))),
        };
        if errors != JPH_PhysicsUpdateError_None {
            return Err(format!("Jolt ran out of room for contacts (flags {errors:#b})").into());
        }
        Ok(())
    }

    fn states(&self) -> impl ExactSizeIterator<Item = Result<State>> {
        (0..self.bodies.len()).map(|index| {
            let body = self.body(index)?;
            let [mut position, mut velocity, mut spin] = [vector(DVec3::ZERO); 3];
            let mut rotation = quaternion(DQuat::IDENTITY);
            // SAFETY: the body is live, no step is running, and these only read it.
            unsafe {
                JPH_Body_GetPosition(body, &mut position);
                JPH_Body_GetRotation(body, &mut rotation);
                JPH_Body_GetLinearVelocity(body, &mut velocity);
                JPH_Body_GetAngularVelocity(body, &mut spin);
            }
            let [position, velocity, spin] = [position, velocity, spin].map(from_vector);
            Ok(State {
                frame: Frame { position, rotation: from_quaternion(rotation) },
                velocity,
                spin,
            })
        })
    }

    fn cast(&self, ray: Ray) -> Result<Option<(f64, DVec3)>> {
        let (origin, path) = (vector(ray.origin), vector(RAY_RANGE * ray.direction));
        let mut hit = JPH_RayCastResult { bodyID: 0, fraction: 0.0, subShapeID2: 0 };
        let mut normal = vector(DVec3::ZERO);
        // SAFETY: nothing changes the system under `&self`, so it needs no locks and the body that
        // was hit is live. Null filters accept everything.
        unsafe {
            let query = JPH_PhysicsSystem_GetNarrowPhaseQueryNoLock(self.system);
            let (layers, objects, bodies) = (ptr::null(), ptr::null(), ptr::null());
            if !JPH_NarrowPhaseQuery_CastRay(
                query, &origin, &path, &mut hit, layers, objects, bodies,
            ) {
                return Ok(None);
            }
            let distance = RAY_RANGE * f64::from(hit.fraction);
            let point = vector(ray.origin + distance * ray.direction);
            let body = JPH_PhysicsSystem_GetBodyPtr(self.system, hit.bodyID);
            JPH_Body_GetWorldSpaceSurfaceNormal(body, hit.subShapeID2, &point, &mut normal);
            Ok(Some((distance, from_vector(normal))))
        }
    }

    fn remove(&mut self, index: usize) -> Result<()> {
        if self.has_joints {
            return Err("Jolt's joints would outlive the body".into());
        }
        let body = self.body(index)?;
        self.bodies[index] = ptr::null_mut();
        // SAFETY: the body is live, and neither we nor a constraint still point to it.
        unsafe {
            let interface = JPH_PhysicsSystem_GetBodyInterfaceNoLock(self.system);
            JPH_BodyInterface_RemoveAndDestroyBody(interface, JPH_Body_GetID(body));
        }
        Ok(())
    }
}

impl Jolt {
    fn body(&self, index: usize) -> Result<*mut JPH_Body> {
        Ok(Some(self.bodies[index]).filter(|body| !body.is_null()).ok_or("the body is gone")?)
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        let _wrapper = WRAPPER.lock();
        // SAFETY: the wrapper is ours, and the system is freed once, with all that it owns.
        unsafe { JPH_PhysicsSystem_Destroy(self.system) };
    }
}

/// Jolt's tables can't grow, and their size counts as its memory, so they are fitted to the scene.
/// A step fails if they overflow.
fn pairs_to_expect(world: &World) -> u32 {
    let pairs = |body: &Body| match body {
        Body { collides: false, .. } => 0,
        Body { can_sleep: true, .. } => 2,
        _ => 10,
    };
    world.bodies.iter().map(pairs).sum::<u32>().max(64)
}

fn new_system(world: &World) -> *mut JPH_PhysicsSystem {
    let layers = [FIXED, MOVING, GHOST];
    let (count, pairs) = (layers.len() as u32, pairs_to_expect(world));
    let _wrapper = WRAPPER.lock();
    // SAFETY: the wrapper is ours, and Jolt is initialised first. The layers are under `count`.
    // The system takes over the three tables.
    unsafe {
        JPH_Init();
        let trees = JPH_BroadPhaseLayerInterfaceTable_Create(count, count);
        for layer in layers {
            JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(trees, layer, layer as u8);
        }
        let filter = JPH_ObjectLayerPairFilterTable_Create(count);
        JPH_ObjectLayerPairFilterTable_EnableCollision(filter, MOVING, FIXED);
        JPH_ObjectLayerPairFilterTable_EnableCollision(filter, MOVING, MOVING);
        let tree_filter =
            JPH_ObjectVsBroadPhaseLayerFilterTable_Create(trees, count, filter, count);
        JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
            maxBodies: world.bodies.len() as u32,
            numBodyMutexes: 0,
            maxBodyPairs: pairs,
            maxContactConstraints: pairs,
            _padding: 0,
            broadPhaseLayerInterface: trees,
            objectLayerPairFilter: filter,
            objectVsBroadPhaseLayerFilter: tree_filter,
        })
    }
}
