//! What moves an Object in one Model.

use crate::{Model, Object, ObjectMut, Result};
use std::fmt;
use std::sync::Arc;

type Code = dyn Fn(&mut ObjectMut<'_>, f64) -> Result<()> + Send + Sync;
type Rule = dyn Fn(&mut ObjectMut<'_>) -> Result<()> + Send + Sync;

/// What drives an Object while it is in one [`Model`], in place of the joints that the Model has
/// frozen, and how it resumes when it leaves that Model.
///
/// ```
/// # use s2api::prelude::*;
/// # fn far_off(sedan: Object) -> Object {
/// sedan.drive_law(Model::Rigid, DriveLaw::wheels()).drive_law(Model::Particle, DriveLaw::wheels())
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct DriveLaw {
    /// None for the law of wheels.
    pub(crate) code: Option<Arc<Code>>,
    pub(crate) resume: Option<Arc<Rule>>,
}

impl fmt::Debug for DriveLaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.code.is_some() {
            "DriveLaw::custom"
        } else {
            "DriveLaw::wheels"
        })
    }
}

impl DriveLaw {
    /// Drives a vehicle whose [wheels](crate::Joint::wheel) are frozen as if they turned, by the
    /// controls, motors and brakes that they have.
    ///
    /// The wheels still carry it, and glide. It goes round the circle that their steering is set
    /// to, as far as their friction with the ground allows. A particle is turned to face its way.
    /// A switch into the Model stops the wheels, and one out of it sets them to rolling speed.
    pub fn wheels() -> Self {
        Self { code: None, resume: None }
    }

    /// Calls `law` before each step, after the controllers, with the Object and the time step in
    /// seconds. Clones of the Universe share it, so it should keep no state.
    pub fn custom(
        law: impl Fn(&mut ObjectMut<'_>, f64) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { code: Some(Arc::new(law)), resume: None }
    }

    /// Calls `rule` right after each switch out of the Model, to set speeds that the Model didn't
    /// have. The [`Switch`](crate::Switch) reports the momentum and energy that it adds.
    pub fn resume(
        self,
        rule: impl Fn(&mut ObjectMut<'_>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { resume: Some(Arc::new(rule)), ..self }
    }
}

impl Object {
    /// Sets what drives the Object while it is dynamic and in this Model.
    pub fn drive_law(mut self, model: Model, law: DriveLaw) -> Self {
        self.drive_laws.retain(|&(other, _)| other != model);
        self.drive_laws.push((model, law));
        self
    }
}
