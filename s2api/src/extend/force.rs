//! The force fields that are built in. The core applies them, from a list that is kept in step.

use super::{Extension, Routine};
use crate::error::{label, mismatch};
use crate::limits::{MAX_FIELDS, MAX_LENGTH, MAX_MAGNITUDE, MAX_SPEED, MIN_TIME_STEP};
use crate::{ExtensionHandle, Fluid, IntoVec3, PointGravity, Result, Universe, check};
use glam::DVec3;
use s2core::field::{self, Attractor, Gusts};
use s2core::universe::Name;
use s2utils::Key;

/// One that has been checked, as it was described and as the core takes it.
#[derive(Clone, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a Universe has a few at most")]
pub(crate) enum Force {
    Fluid(Fluid, field::Fluid),
    Gravity(PointGravity, Attractor),
}

impl Force {
    pub(crate) fn fluid(fluid: &Fluid) -> Result<Self> {
        let lowered = fluid.lower().map_err(|it| it.within(label("fluid", Some(&fluid.name))))?;
        Ok(Self::Fluid(fluid.clone(), lowered))
    }

    /// Its source may be gone.
    pub(crate) fn any_gravity(gravity: &PointGravity) -> Result<Self> {
        Ok(Self::Gravity(gravity.clone(), gravity.lower().map_err(|it| gravity.blame(it))?))
    }

    pub(crate) fn gravity(gravity: &PointGravity, universe: &Universe) -> Result<Self> {
        gravity.source.map(|it| universe.get(it)).transpose().map_err(|it| gravity.blame(it))?;
        Self::any_gravity(gravity)
    }

    fn name(&self) -> &Name {
        match self {
            Self::Fluid(fluid, _) => &fluid.name,
            Self::Gravity(gravity, _) => &gravity.name,
        }
    }
}

impl Fluid {
    fn lower(&self) -> Result<field::Fluid> {
        if let Some(region) = self.region {
            check::position("the region's least corner", region.min)?;
            check::position("the region's greatest corner", region.max)?;
            if region.min.cmpgt(region.max).any() {
                return Err(check::bad_number("the region", region, "the right way out"));
            }
        }
        let flow = check::velocity("the flow", self.flow)?;
        let mut gusts = None;
        if let Some([speed, period]) = self.gusts {
            check::range("the speed of the gusts", speed, 0.0, MAX_SPEED)?;
            check::range("the period of the gusts", period, MIN_TIME_STEP, MAX_MAGNITUDE)?;
            gusts = (speed > 1e-9).then(|| Gusts::new(speed, period, flow.length(), self.seed));
        }
        let level =
            self.surface.map(|it| check::signed("the height of the surface", it, MAX_LENGTH));
        Ok(field::Fluid {
            density: check::amount("the density", self.density)?,
            level: level.transpose()?.unwrap_or(f64::INFINITY),
            region: self.region,
            flow,
            gusts,
            settling: check::range("the settling", self.settling, 0.0, 10.0)?,
        })
    }
}

impl PointGravity {
    fn blame(&self, error: crate::Error) -> crate::Error {
        error.within(label("point gravity", Some(&self.name)))
    }

    fn lower(&self) -> Result<Attractor> {
        Ok(Attractor {
            // The sun's is 1.3e20.
            strength: check::signed("the strength", self.strength, 1e24)?,
            radius: check::range("the radius", self.radius, 1e-9, MAX_LENGTH)?,
            source: self.source.map(|it| it.key),
            motion: Some([check::position("the centre", self.center)?, DVec3::ZERO]),
        })
    }
}

/// Fluids.
impl Universe {
    /// The density of the [`Fluid`] at a point in the world, in kg/m³; zero if there is none.
    pub fn fluid_density(&self, point: impl IntoVec3) -> Result<f64> {
        let point = check::position("the point", point.into_vec3())?;
        Ok(self.core.sim().fields().fluid_at(point).map_or(0.0, |it| it.density))
    }

    /// Its velocity there now, with its gusts, in m/s along world axes; zero if there is none.
    pub fn fluid_velocity(&self, point: impl IntoVec3) -> Result<DVec3> {
        let point = check::position("the point", point.into_vec3())?;
        let fluid = self.core.sim().fields().fluid_at(point);
        Ok(fluid.map_or(DVec3::ZERO, |it| it.velocity(point, self.time())))
    }

    /// Counts one more among those that are `coming`.
    pub(crate) fn check_room_for_force(&self, coming: &mut usize) -> Result<()> {
        *coming += 1;
        let forces =
            self.extensions.all.iter().filter(|(_, it)| matches!(it.code, Routine::Force(_)));
        check::count("fluids and point gravities", forces.count() + *coming, MAX_FIELDS)
    }

    pub(crate) fn add_force(&mut self, force: Force) -> Result<ExtensionHandle> {
        self.check_room_for_force(&mut 0)?;
        let handle = self.extend(&force.name().clone(), Routine::Force(Box::new(force)));
        self.fields_changed();
        Ok(handle)
    }

    pub(crate) fn replace_force(&mut self, key: Key, new: Force) -> Result<()> {
        let extension = &mut self.extensions.all[key];
        match &mut extension.code {
            Routine::Force(old) if **old == new => {}
            Routine::Force(old)
                if std::mem::discriminant(&**old) == std::mem::discriminant(&new) =>
            {
                **old = new;
                if extension.enabled {
                    self.fields_changed();
                }
            }
            _ => return Err(mismatch("it is of another kind").within(extension.label())),
        }
        Ok(())
    }

    pub(crate) fn fields_changed(&mut self) {
        self.list_forces();
        self.core.wake_all();
    }

    pub(crate) fn list_forces(&mut self) {
        let up = self.up();
        let fields = self.core.fields_mut();
        fields.up = up;
        fields.fluids.clear();
        fields.attractors.clear();
        for extension in self.extensions.order.iter().filter_map(|&it| self.extensions.all.get(it))
        {
            let Extension { enabled: true, code: Routine::Force(force), .. } = extension else {
                continue;
            };
            match &**force {
                Force::Fluid(_, fluid) => {
                    let place = fields.fluids.partition_point(|it| it.density > fluid.density);
                    fields.fluids.insert(place, fluid.clone());
                }
                Force::Gravity(_, attractor) => fields.attractors.push(*attractor),
            }
        }
    }
}
