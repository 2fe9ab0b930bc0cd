//! The benchmark's scenes on Saphyre2, through its public API and with its default settings.

use bench_runner::{Engine, Result, Worlds};
use bench_scenes::{self as scenes, FRICTION, Frame, RAY_RANGE, Ray, State};
use s2api::prelude::*;

/// One world.
pub struct Saphyre2 {
    /// All of it.
    pub universe: Universe,
    parts: Vec<PartHandle>,
}

impl Engine for Saphyre2 {
    type Worlds = Together;

    fn build(world: &scenes::World, threads: usize) -> Result<Self> {
        let mut universe = Universe::with_system(System::new().time_step(world.time_step))?;
        universe.set_thread_pool(ThreadPool::new(threads)?);
        universe.set_gravity(world.gravity)?;
        let mut objects = Vec::with_capacity(world.bodies.len());
        for body in &world.bodies {
            objects.push(universe.add(object(body))?);
        }
        let root = |&object: &ObjectHandle| Ok(universe.get(object)?.root().handle());
        let parts = objects.iter().map(root).collect::<s2api::Result<Vec<_>>>()?;
        // A tree hangs from a part, so one stands for the world.
        let base = world
            .is_reduced
            .then(|| universe.add(Object::dynamic(Part::empty()).fixed_base(true).can_sleep(false)))
            .transpose()?;
        for joint in &world.joints {
            universe.add(constraint(joint, base.map_or(World.into(), Into::into), &parts))?;
        }
        if let Some(base) = base {
            universe.merge([base].into_iter().chain(objects), Model::Reduced)?;
        }
        Ok(Self { universe, parts })
    }

    fn step(&mut self) -> Result<()> {
        Ok(self.universe.step()?)
    }

    fn states(&self) -> impl ExactSizeIterator<Item = Result<State>> {
        self.parts.iter().map(|&part| state(&self.universe, part))
    }

    #[inline]
    fn cast(&self, ray: Ray) -> Result<Option<(f64, DVec3)>> {
        let hit = self.universe.query().cast_ray(ray.origin, ray.direction, RAY_RANGE)?;
        Ok(hit.map(|hit| (hit.distance, hit.normal)))
    }

    fn remove(&mut self, body: usize) -> Result<()> {
        let object = self.universe.get(self.parts[body])?.object().handle();
        Ok(self.universe.remove(object)?)
    }
}

/// Worlds in a Multiverse, each with its parts.
pub struct Together {
    multiverse: Multiverse,
    parts: Vec<Vec<PartHandle>>,
}

impl Worlds for Together {
    fn build(worlds: impl ExactSizeIterator<Item = scenes::World>, threads: usize) -> Result<Self> {
        let mut multiverse = Multiverse::with_thread_pool(ThreadPool::new(threads)?);
        let add = |world| {
            let Saphyre2 { universe, parts } = Saphyre2::build(&world, 1)?;
            multiverse.add(universe);
            Ok(parts)
        };
        Ok(Self { parts: worlds.map(add).collect::<Result<_>>()?, multiverse })
    }

    fn advance(&mut self, steps: usize) -> Result<()> {
        Ok(self.multiverse.step_n(steps)?)
    }

    fn states(&self, world: usize) -> impl ExactSizeIterator<Item = Result<State>> {
        let handle = self.multiverse.handles()[world];
        self.parts[world].iter().map(move |&part| state(self.multiverse.get(handle)?, part))
    }
}

fn state(universe: &Universe, part: PartHandle) -> Result<State> {
    let part = universe.get(part)?;
    let frame = Frame { position: part.position(), rotation: part.rotation() };
    Ok(State { frame, velocity: part.velocity(), spin: part.angular_velocity() })
}

fn pose(frame: Frame) -> Pose {
    Pose::new(frame.position, frame.rotation)
}

fn object(body: &scenes::Body) -> Object {
    let shape = match &body.shape {
        scenes::Shape::Sphere(radius) => Shape::sphere(*radius),
        scenes::Shape::Cuboid(half) => Shape::cuboid(2.0 * half),
        scenes::Shape::Capsule { half_length, radius } => {
            Shape::capsule(DVec3::Y, *radius, 2.0 * half_length)
        }
        scenes::Shape::Hull(corners) => Shape::hull(corners.iter().copied()),
        scenes::Shape::Mesh(mesh) => {
            Shape::mesh(mesh.vertices.iter().copied(), mesh.triangles.iter().copied())
        }
    };
    let filter = if body.collides { Filter::ALL } else { Filter::NONE };
    let shape = shape.density(body.density).friction(FRICTION).filter(filter);
    if !body.dynamic {
        return Object::fixed(shape).pose(pose(body.frame));
    }
    let moving = Object::dynamic(shape).pose(pose(body.frame));
    moving.angular_velocity(body.spin).can_sleep(body.can_sleep)
}

fn constraint(joint: &scenes::Joint, world: s2api::Anchor, parts: &[PartHandle]) -> Constraint {
    let [on_parent, on_child] = joint.frames.map(pose);
    let first = match joint.parent {
        Some(parent) => Connector::frame(parts[parent], on_parent),
        None => Connector::frame(world, on_parent),
    };
    let second = Connector::frame(parts[joint.child], on_child);
    match joint.kind {
        scenes::JointKind::Ball => Constraint::ball(first, second),
        scenes::JointKind::Cone { swing, twist } => {
            Constraint::ball(first, second).swing_limit(swing).limits(-twist, twist)
        }
        scenes::JointKind::Hinge(None) => Constraint::hinge(first, second),
        scenes::JointKind::Hinge(Some([lower, upper])) => {
            Constraint::hinge(first, second).limits(lower, upper)
        }
    }
}
