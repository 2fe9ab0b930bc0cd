//! The extensions that are built in, in version 1 of the portable section.

use super::format::flawed;
use crate::extend::{Force, Routine};
use crate::{Result, Universe};
use s2core::mirror_structs;
use s2core::universe::portable::format::{Aabb, Handle, Vector};
use s2core::universe::portable::{Plain, plain};
use s2utils::Codec;

/// What a routine is. Only the first two are the user's code.
#[derive(Codec)]
pub enum Kind {
    Controller,
    Field,
    Fluid(Fluid),
    /// With the Object that it rides on.
    Gravity(Gravity, Option<Handle>),
}

mirror_structs! {
    Fluid: crate::Fluid {
        name: String, density: f64, surface: Option<f64>, region: Option<Aabb>, flow: Vector,
        gusts: Option<[f64; 2]>, seed: u64, settling: f64,
    }
    Gravity: crate::PointGravity {
        name: String, strength: f64, radius: f64, center: Vector; source = None
    }
}

impl Kind {
    pub(super) fn of(routine: &Routine) -> Self {
        match routine {
            Routine::Controller(_) | Routine::Running => Self::Controller,
            Routine::Field(_) => Self::Field,
            Routine::Force(force) => match &**force {
                Force::Fluid(fluid, _) => Self::Fluid(plain(fluid)),
                Force::Gravity(it, core) => Self::Gravity(plain(it), plain(&core.source)),
            },
        }
    }

    /// The routine, unless it is the user's.
    pub(super) fn build(&self, universe: &Universe) -> Result<Option<Routine>> {
        let force = match self {
            Self::Controller | Self::Field => return Ok(None),
            Self::Fluid(fluid) => Force::fluid(&fluid.build().map_err(flawed)?)?,
            Self::Gravity(gravity, source) => {
                let source = source.as_ref().map(|it| universe.object_handle(it.key()));
                Force::any_gravity(&crate::PointGravity {
                    source,
                    ..gravity.build().map_err(flawed)?
                })?
            }
        };
        Ok(Some(Routine::Force(Box::new(force))))
    }
}
