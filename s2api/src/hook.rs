//! The user's say in contacts, while a step runs.

use crate::error::{guarded, mismatch};
use crate::handle::Lineage;
use crate::{Error, Identity, IntoVec3, Result, ShapeHandle, check};
use glam::DVec3;
use s2core::sim::{self, Owner};

use std::sync::{Mutex, PoisonError};

/// Drops or changes the contacts of shapes that [ask for it](crate::Shape::hooks), in a step taken
/// with [`Universe::step_with`](crate::Universe::step_with).
///
/// It is called from any thread, in any order. The step stays deterministic if each answer depends
/// only on the arguments and on what doesn't change during the step.
///
/// It is not asked about Objects that sleep: [wake](crate::ObjectMut::wake) those for which its
/// answers change, or the belt that they lie on. If it panics, that call counts for nothing, the
/// step is completed, and the panic is a [fault](crate::Universe::faults) of it.
///
/// A closure that takes `&mut ContactEdit` is one too, which keeps every pair.
///
/// ```
/// # use s2api::prelude::*;
/// struct Conveyor(ShapeHandle);
///
/// impl ContactHook for Conveyor {
///     fn adjust(&self, contact: &mut ContactEdit) {
///         // Refused, harmlessly, for contacts that the belt has no part in.
///         contact.set_surface_velocity(self.0, [2.0, 0.0, 0.0]).ok();
///     }
/// }
/// ```
pub trait ContactHook: Sync {
    /// Whether two shapes that are near each other may collide in this step.
    fn keeps_pair(&self, _shapes: &[Identity; 2]) -> bool {
        true
    }

    /// Changes one contact, for this step.
    fn adjust(&self, _contact: &mut ContactEdit) {}
}

impl<F: Fn(&mut ContactEdit<'_>) + Sync> ContactHook for F {
    fn adjust(&self, contact: &mut ContactEdit<'_>) {
        self(contact);
    }
}

/// A contact that is about to be solved. Its shapes may still be apart.
pub struct ContactEdit<'a> {
    core: &'a mut sim::ContactEdit,
    shapes: [Identity; 2],
    surface_velocities: [DVec3; 2],
}

impl ContactEdit<'_> {
    /// The two shapes.
    pub fn shapes(&self) -> &[Identity; 2] {
        &self.shapes
    }

    /// The unit normal from the first shape to the second, in world axes.
    pub fn normal(&self) -> DVec3 {
        self.core.normal
    }

    /// A point of it, in the world.
    pub fn point(&self) -> DVec3 {
        self.core.point
    }

    /// The gap along the normal, in metres. Negative if they overlap.
    pub fn separation(&self) -> f64 {
        self.core.separation
    }

    /// The velocity of the second shape relative to the first at that point, in m/s along world axes.
    pub fn relative_velocity(&self) -> DVec3 {
        self.core.relative_velocity
    }

    /// The pair's coefficient of friction.
    pub fn friction(&self) -> f64 {
        self.core.friction
    }

    /// The pair's restitution.
    pub fn restitution(&self) -> f64 {
        self.core.restitution
    }

    /// Lets the shapes pass through each other here, as at a one-way platform.
    pub fn disable(&mut self) {
        self.core.enabled = false;
    }

    /// Sets the pair's coefficient of friction.
    pub fn set_friction(&mut self, friction: f64) -> Result<()> {
        self.core.friction = check::coefficient("friction", friction)?;
        Ok(())
    }

    /// Sets the pair's restitution, from 0 to 1.
    pub fn set_restitution(&mut self, restitution: f64) -> Result<()> {
        self.core.restitution = check::restitution(restitution)?;
        Ok(())
    }

    /// Has friction act as if the surface of one of the two shapes slid over it like a belt, at
    /// this velocity in m/s along world axes.
    pub fn set_surface_velocity(&mut self, of: ShapeHandle, velocity: impl IntoVec3) -> Result<()> {
        let side = self.shapes.iter().position(|it| it.shape == of);
        let side = side.ok_or_else(|| mismatch("the shape has no part in this contact"))?;
        self.surface_velocities[side] = check::velocity("the velocity", velocity.into_vec3())?;
        self.core.surface_velocity = self.surface_velocities[1] - self.surface_velocities[0];
        Ok(())
    }
}

/// Shows a user's hook to the core, and holds back its panics, which would leave a step half done.
pub(crate) struct Adapter<'a> {
    hook: &'a dyn ContactHook,
    lineage: Lineage,
    panic: Mutex<Option<Error>>,
}

impl<'a> Adapter<'a> {
    pub(crate) fn new(hook: &'a dyn ContactHook, lineage: Lineage) -> Self {
        Self { hook, lineage, panic: Mutex::new(None) }
    }

    fn guard<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        let keep = |panic: Error| {
            // The same one is kept whichever thread comes first.
            let mut kept = self.panic.lock().unwrap_or_else(PoisonError::into_inner);
            kept.take_if(|other| panic.cause() < other.cause());
            kept.get_or_insert(panic);
        };
        guarded(|| Ok(call())).map_err(keep).ok()
    }

    /// One of the panics, if there were any.
    pub(crate) fn finish(self) -> Result<()> {
        let panic = self.panic.into_inner().unwrap_or_else(PoisonError::into_inner);
        panic.map_or(Ok(()), |panic| Err(panic.within("contact hook")))
    }
}

impl sim::ContactHook for Adapter<'_> {
    fn keeps_pair(&self, owners: &[Owner; 2]) -> bool {
        let shapes = Identity::pair(self.lineage, owners, [0; 2]);
        self.guard(|| self.hook.keeps_pair(&shapes)).unwrap_or(true)
    }

    fn adjust(&self, owners: &[Owner; 2], core: &mut sim::ContactEdit) {
        let (shapes, original) = (Identity::pair(self.lineage, owners, core.pieces), *core);
        let mut edit = ContactEdit { core, shapes, surface_velocities: [DVec3::ZERO; 2] };
        if self.guard(|| self.hook.adjust(&mut edit)).is_none() {
            *core = original;
        }
    }
}
