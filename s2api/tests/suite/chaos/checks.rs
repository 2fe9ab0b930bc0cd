//! What must hold of a Universe whatever has been done to it, mostly by brute force.

use super::dice::Dice;
use cold::query;
use s2api::prelude::*;
use s2api::{Result, ShapeRef};
use std::collections::HashSet;

/// The inner invariants hold, and all that can be read is finite.
pub fn check_state(universe: &Universe) -> Result<()> {
    assert_eq!(s2api::inspect::audit(universe), [""; 0], "broken invariants");
    for object in universe.objects() {
        let sum = object.center_of_mass()
            + object.momentum()
            + object.angular_momentum()
            + object.contact_force()
            + object.kinetic_energy()
            + object.vertices().chain(object.vertex_velocities()).sum::<DVec3>()
            + object.joints().map(|it| it.force() + it.torque()).sum::<DVec3>();
        assert!(sum.is_finite(), "{object:?} reads as {sum}");
        if let Ok(rope) = universe.rope(object.handle()) {
            assert!((rope.stretched_length() + rope.tension(0.0)?).is_finite(), "{object:?}");
        }
    }
    for it in universe.constraints() {
        let coordinates: f64 = it.coordinates().map(|it| it.position + it.velocity).sum();
        assert!((it.force() + it.torque() + coordinates).is_finite(), "{it:?}");
    }
    Ok(())
}

/// Each fault of a step is explained, and what has diverged is set aside.
pub fn check_faults(universe: &Universe) {
    for fault in universe.faults() {
        // A panic of the engine's, under a controller or a drive law, would end up here.
        assert!(fault.kind() != ErrorKind::Panicked && !fault.place().is_empty(), "{fault}");
        if fault.kind() == ErrorKind::Diverged {
            let mut culprits = fault.objects().iter().filter_map(|&it| universe.get(it).ok());
            assert!(culprits.all(|it| !it.is_enabled()), "{fault}");
        }
    }
}

fn live_shapes(universe: &Universe) -> Vec<ShapeRef<'_>> {
    let enabled = universe.objects().filter(|it| it.is_enabled());
    enabled.flat_map(|it| it.parts()).flat_map(|it| it.shapes()).collect()
}

fn gap(a: &ShapeRef, b: &ShapeRef) -> f64 {
    let nearest = query::nearest_points(a.geometry(), &a.pose(), b.geometry(), &b.pose(), 1.0);
    nearest.map_or(1.0, |it| it.distance)
}

/// Whether no filter, joint or common Object could keep two shapes from meeting.
fn surely_meet(universe: &Universe, a: &ShapeRef, b: &ShapeRef) -> bool {
    let objects = [a, b].map(|it| it.part().object().handle());
    let is_joined = universe.constraints().any(|joint| {
        joint
            .parts()
            .iter()
            .all(|end| end.is_some_and(|it| objects.contains(&it.object().handle())))
    });
    objects[0] != objects[1] && !is_joined && a.filter().accepts(b.filter())
}

/// Queries find just what a look at every shape does.
pub fn check_rays(universe: &Universe, dice: &mut Dice) -> Result<()> {
    let shapes = live_shapes(universe);
    for target in &shapes {
        let direction = dice.point(1.0).normalize();
        let origin = target.pose().position + dice.point(0.3) - direction * 2.0;
        let hit =
            |it: &&ShapeRef| query::cast_ray(it.geometry(), &it.pose(), origin, direction, 4.0);
        let expected = shapes.iter().filter(|it| hit(it).is_some()).count();
        let found = universe.query().sensors(true).cast_ray_all(origin, direction, 4.0)?;
        assert_eq!(found.len(), expected);
    }
    Ok(())
}

/// A sleeper is held up by something, and has a contact with just what it touches.
pub fn check_sleepers(universe: &Universe) {
    let shapes = live_shapes(universe);
    for shape in shapes.iter().filter(|it| it.part().is_asleep() && it.role() == Role::Solid) {
        let object = shape.part().object();
        let mut joined = universe.constraints().flat_map(|it| it.parts()).flatten();
        let is_held = object.parts().count() > 1
            || object.locked_translation()[1]
            || universe.plane() == Some(Plane::XZ)
            || joined.any(|part| part.object().handle() == object.handle());
        assert!(is_held || object.contact_force().y > 0.0, "{object:?} sleeps in the air");
        for other in
            shapes.iter().filter(|it| it.role() == Role::Solid && surely_meet(universe, shape, it))
        {
            let is_between =
                |it: s2api::Contact| it.shapes.iter().any(|it| it.shape == other.handle());
            let (touches, gap) = (shape.contacts().any(is_between), gap(shape, other));
            // What is awake may have arrived in the last step.
            let is_still = other.part().is_asleep() || other.part().motion() == Motion::Fixed;
            assert!(
                if touches { gap < 0.01 } else { gap > 0.0 || !is_still },
                "{shape:?} and {other:?}: {gap} m"
            );
        }
    }
}

/// The beginnings that have had no end: two shapes, and whether the first is a sensor.
#[derive(Clone, Default)]
pub struct Open(HashSet<([ShapeHandle; 2], bool)>);

impl Open {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn follow(&mut self, universe: &Universe) {
        for event in universe.events() {
            let mut shapes = event.shapes.map(|it| it.shape);
            let senses = matches!(event.kind, EventKind::SensorEntered | EventKind::SensorExited);
            if !senses {
                shapes.sort();
            }
            let alternates = match event.kind {
                EventKind::ContactBegan | EventKind::SensorEntered => {
                    self.0.insert((shapes, senses))
                }
                _ => self.0.remove(&(shapes, senses)),
            };
            assert!(alternates, "{event:?}");
        }
    }

    /// Sensors see the poses from which a step starts.
    pub fn check_sensors(&self, before: &Universe) {
        let shapes = live_shapes(before);
        let is_sensed =
            |it: &&ShapeRef| it.role() == Role::Solid && it.part().motion() != Motion::Fixed;
        for sensor in shapes.iter().filter(|it| it.role() == Role::Sensor) {
            for other in
                shapes.iter().filter(is_sensed).filter(|it| surely_meet(before, sensor, it))
            {
                let is_inside = self.0.contains(&([sensor.handle(), other.handle()], true));
                assert_eq!(is_inside, gap(sensor, other) <= 0.0, "{sensor:?} and {other:?}");
            }
        }
    }
}
