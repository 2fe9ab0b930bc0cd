//! The benchmark's scenes on Rapier, with its default solver settings (four substeps).

use std::process::ExitCode;

use bench_runner::{Engine, Result, Separate};
use bench_scenes::{self as scenes, FRICTION, Frame, JointKind, RAY_RANGE, State};
use glam::DVec3;
use rapier3d::prelude::*;

fn main() -> ExitCode {
    bench_runner::main::<Rapier>()
}

struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Engine for Rapier {
    type Worlds = Separate<Self>;

    // A step called from outside the pool would pay for a hand-over to it and back.
    fn enter<R: Send>(threads: usize, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work)
    }

    fn build(scene: &scenes::World, _threads: usize) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        world.gravity = scene.gravity.as_vec3();
        world.integration_parameters.dt = scene.time_step as f32;
        let mut bodies = Vec::with_capacity(scene.bodies.len());
        for body in &scene.bodies {
            bodies.push(world.insert(rigid_body(body), collider(body)?).0);
        }
        // Rapier's joints need two bodies, so one stands for the world.
        let mut anchor = None;
        for joint in &scene.joints {
            let parent = match joint.parent {
                Some(parent) => bodies[parent],
                None => *anchor.get_or_insert_with(|| world.insert_body(RigidBodyBuilder::fixed())),
            };
            let (child, joint) = (bodies[joint.child], generic_joint(joint));
            if scene.is_reduced {
                let handle = world
                    .insert_multibody_joint(parent, child, joint)
                    .ok_or("the joints make a loop")?;
                world
                    .multibody_joints
                    .get_mut(handle)
                    .ok_or("the joint is gone")?
                    .0
                    .damping_mut()
                    .fill(0.0);
            } else {
                world.insert_impulse_joint(parent, child, joint);
            }
        }
        Ok(Self { world, bodies })
    }

    fn step(&mut self) -> Result<()> {
        self.world.step();
        Ok(())
    }

    fn states(&self) -> impl ExactSizeIterator<Item = Result<State>> {
        self.bodies.iter().map(|&handle| {
            let body = &self.world.bodies[handle];
            let (position, rotation) = (body.translation().as_dvec3(), body.rotation().as_dquat());
            let (velocity, spin) = (body.linvel().as_dvec3(), body.angvel().as_dvec3());
            Ok(State { frame: Frame { position, rotation }, velocity, spin })
        })
    }

    fn cast(&self, ray: scenes::Ray) -> Result<Option<(f64, DVec3)>> {
        let ray = Ray::new(ray.origin.as_vec3(), ray.direction.as_vec3());
        let hit = self.world.query_pipeline().cast_ray_and_get_normal(&ray, RAY_RANGE as f32, true);
        Ok(hit.map(|(_, hit)| (hit.time_of_impact.into(), hit.normal.as_dvec3())))
    }

    fn remove(&mut self, body: usize) -> Result<()> {
        self.world.remove_body(self.bodies[body]).ok_or("the body is gone")?;
        Ok(())
    }
}

fn pose(frame: Frame) -> Pose {
    Pose::from_parts(frame.position.as_vec3(), frame.rotation.as_quat())
}

fn rigid_body(body: &scenes::Body) -> RigidBodyBuilder {
    if !body.dynamic {
        return RigidBodyBuilder::fixed().pose(pose(body.frame));
    }
    let moving = RigidBodyBuilder::dynamic().pose(pose(body.frame));
    moving.angvel(body.spin.as_vec3()).can_sleep(body.can_sleep)
}

fn collider(body: &scenes::Body) -> Result<ColliderBuilder> {
    let collider = match &body.shape {
        scenes::Shape::Sphere(radius) => ColliderBuilder::ball(*radius as f32),
        scenes::Shape::Cuboid(half) => {
            ColliderBuilder::cuboid(half.x as f32, half.y as f32, half.z as f32)
        }
        scenes::Shape::Capsule { half_length, radius } => {
            ColliderBuilder::capsule_y(*half_length as f32, *radius as f32)
        }
        scenes::Shape::Hull(corners) => {
            let corners: Vec<_> = corners.iter().map(|corner| corner.as_vec3()).collect();
            ColliderBuilder::convex_hull(&corners).ok_or("a hull is flat")?
        }
        scenes::Shape::Mesh(mesh) => ColliderBuilder::trimesh_with_flags(
            mesh.vertices.iter().map(|vertex| vertex.as_vec3()).collect(),
            mesh.triangles.clone(),
            TriMeshFlags::FIX_INTERNAL_EDGES,
        )?,
    };
    let groups = if body.collides { InteractionGroups::all() } else { InteractionGroups::none() };
    Ok(collider.density(body.density as f32).friction(FRICTION as f32).collision_groups(groups))
}

fn generic_joint(joint: &scenes::Joint) -> GenericJointBuilder {
    let ball = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
    let hinge = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
    let builder = match joint.kind {
        JointKind::Ball => ball,
        // Coupled axes share one limit, on the angle between the two X axes.
        JointKind::Cone { swing, twist } => ball
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
            .limits(JointAxis::AngY, [-swing as f32, swing as f32])
            .limits(JointAxis::AngX, [-twist as f32, twist as f32]),
        JointKind::Hinge(None) => hinge,
        JointKind::Hinge(Some(limits)) => {
            hinge.limits(JointAxis::AngX, limits.map(|limit| limit as f32))
        }
    };
    let [on_parent, on_child] = joint.frames.map(pose);
    builder.local_frame1(on_parent).local_frame2(on_child).contacts_enabled(false)
}
