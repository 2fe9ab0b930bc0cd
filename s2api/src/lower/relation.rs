//! Constraints that need more than two frames.

use super::constraint::{ConstraintDef, Side, placed_already};
use crate::describe::{Owner, Parameters};
use crate::error::mismatch;
use crate::extend::Adapter;
use crate::limits::{MAX_COUPLED, MAX_LENGTH, MAX_MAGNITUDE, MAX_RATIO};
use crate::{Constraint, Coordinate, JointCoordinate, JointKind, Result, Universe, check};
use glam::DVec3;
use s2core::constraint::{CouplingKind, Law, OnCurve, OnSurface, Pulley, Rolling, Rows, Surface};
use s2core::universe::Figure;
use s2math::Pose;
use s2utils::Key;

impl JointCoordinate {
    fn resolve(&self, universe: &Universe) -> Result<(Key, usize)> {
        let (key, kind) = match self.owner {
            Owner::Joint(joint) => (joint.key, universe.get(joint)?.kind()),
            Owner::Constraint(constraint) => (constraint.key, universe.get(constraint)?.kind()),
        };
        let index = match (&self.name, kind.coordinates().len()) {
            (Some(name), _) => kind.index_of(name),
            (None, 1) => Ok(0),
            (None, count) => Err(mismatch(format_args!("it has {count} coordinates, not one"))),
        };
        Ok((key, index.map_err(|error| universe.blame_joint(key, error))?))
    }
}

impl Constraint {
    fn refuse_placing(&self) -> Result<()> {
        match self.at.is_some() || self.is_aimed() || self.start.is_some() {
            true => Err(self.settings.kind.refuses("`at`, `axis` or `start`")),
            false => Ok(()),
        }
    }

    /// Places the origin of a bare second end, and gives that of any, in the world.
    fn place_follower(&self, universe: &Universe, side: &mut Side) -> Result<DVec3> {
        let host = universe.core.site_state(&side.site).pose;
        let Some(point) = self.at else { return Ok(host.position) };
        if !side.bare {
            return Err(placed_already());
        }
        let pose = Pose::new(check::position("the point", point)?, host.rotation);
        side.site.frame.position = universe.core.frame_at(side.site.part, &pose).position;
        Ok(point)
    }

    pub(super) fn on_curve(
        &self,
        universe: &Universe,
        sides: &mut [Side; 2],
    ) -> Result<ConstraintDef> {
        let (kind, [guide, follower]) = (self.settings.kind, &mut *sides);
        let Some(Figure::Curve(curve)) = guide.figure.clone() else {
            return Err(mismatch("its first end must be a Connector that is a curve"));
        };
        if self.is_aimed() {
            return Err(kind.refuses("axis"));
        }
        let is_rail = kind == JointKind::Rail;
        if is_rail && !curve.is_smooth() {
            return Err(mismatch(
                "a rail must be a spline, since nothing can turn a corner at once",
            ));
        }
        let start = self.start.map(|it| check::signed("the start", it, MAX_LENGTH)).transpose()?;
        let frame = universe.core.site_state(&guide.site).pose;
        let point = frame.inverse_transform_point(self.place_follower(universe, follower)?);
        let parameter = match start {
            Some(start) => curve.follow(point, curve.parameter_at(start)),
            None => curve.nearest(point),
        };
        let station = curve.station(parameter);
        if is_rail && follower.bare {
            let host = universe.core.site_state(&follower.site).pose;
            follower.site.frame.rotation = host.inverse_mul(&(frame * station.frame)).rotation;
        }
        let spec =
            self.settings.lower(OnCurve { curve, is_rail }.into(), Coordinate::new(), None)?;
        Ok(ConstraintDef::between(spec, sides))
    }

    pub(super) fn on_surface(
        &self,
        universe: &Universe,
        sides: &mut [Side; 2],
    ) -> Result<ConstraintDef> {
        let [guide, follower] = &mut *sides;
        let surface = match &guide.figure {
            Some(Figure::Surface(surface)) => surface.clone(),
            None if guide.has_axis && !guide.bare => Surface::Plane(DVec3::X),
            _ => {
                return Err(mismatch(
                    "its first end must be a Connector that is a surface or a plane",
                ));
            }
        };
        let has_axle = matches!(self.parameters, Parameters::Rolling { is_wheel: true, .. });
        if self.start.is_some() || self.is_aimed() && !has_axle {
            return Err(self.settings.kind.refuses("start, and no axis but a wheel's"));
        }
        if has_axle && !follower.has_axis {
            return Err(mismatch("a wheel needs a Connector that has an axis, not a point"));
        }
        self.place_follower(universe, follower)?;
        if self.is_aimed() {
            let host = universe.core.site_state(&follower.site).pose.rotation;
            let axes =
                follower.bare.then(|| self.orientation(true)).ok_or_else(placed_already)??;
            follower.site.frame.rotation = host.conjugate() * axes;
        }
        let law = match self.parameters {
            Parameters::Rolling { radius, is_wheel } => {
                let radius = check::range("the radius", radius, f64::MIN_POSITIVE, MAX_LENGTH)?;
                Rolling { surface, radius, is_wheel }.into()
            }
            _ => OnSurface(surface).into(),
        };
        Ok(ConstraintDef::between(self.settings.lower(law, Coordinate::new(), None)?, sides))
    }

    /// A pulley or a custom Constraint, whose ends are where they are.
    pub(super) fn among(&self, universe: &Universe, sides: &[Side]) -> Result<ConstraintDef> {
        self.refuse_placing()?;
        let poses: Vec<Pose> =
            sides.iter().map(|it| universe.core.site_state(&it.site).pose).collect();
        let (law, blank) = match self.parameters {
            Parameters::Custom(ref code) => {
                let adapter = Adapter::new(code.clone(), &poses, universe.settings().length_scale)?;
                (adapter.into(), Coordinate::new())
            }
            Parameters::Pulley { ratio } => {
                let ratio = check::range("the ratio", ratio, MAX_RATIO.recip(), MAX_RATIO)?;
                let (law, mut rows) = (Law::from(Pulley { ratio }), Rows::default());
                law.write(&poses, 1, &mut [], &mut rows);
                let length = rows.value(0);
                (law, Coordinate::new().limits(f64::NEG_INFINITY, length).rest(length))
            }
            _ => (self.settings.law()?, Coordinate::new()),
        };
        Ok(ConstraintDef::between(self.settings.lower(law, blank, None)?, sides))
    }

    pub(super) fn couple(
        &self,
        universe: &Universe,
        terms: &[(JointCoordinate, f64)],
        sum: Option<f64>,
    ) -> Result<ConstraintDef> {
        self.refuse_placing()?;
        check::count("coupled coordinates", terms.len(), MAX_COUPLED)?;
        if terms.len() < 2 {
            return Err(mismatch("it needs two coordinates or more"));
        }
        let (kind, factor_name, are_angular): (_, _, &[_]) = match self.settings.kind {
            JointKind::Gear => (CouplingKind::Gear, "the ratio", &[true, true]),
            JointKind::RackAndPinion => (CouplingKind::RackAndPinion, "the radius", &[true, false]),
            _ => (CouplingKind::General, "a factor", &[]),
        };
        let mut sources = Vec::new();
        for (term, (coordinate, factor)) in terms.iter().enumerate() {
            let (joint, index) = coordinate.resolve(universe)?;
            let own = universe.core.joints()[joint].law.coordinates()[index];
            let fault = match are_angular.get(term) {
                _ if sources.iter().any(|&(other, at, _)| (other, at) == (joint, index)) => {
                    "is given twice"
                }
                Some(true) if !own.angular => "is not an angle",
                Some(false) if own.angular => "is not a length",
                _ => "",
            };
            if !fault.is_empty() {
                let error = mismatch(format_args!("its coordinate `{}` {fault}", own.name));
                return Err(universe.blame_joint(joint, error));
            }
            // A gear's ratio and a pinion's radius are the opposite of their factors.
            check::ratio(factor_name, if are_angular.is_empty() { *factor } else { -factor })?;
            sources.push((joint, index, *factor));
        }
        let sum = sum.map(|sum| check::signed("the sum", sum, MAX_MAGNITUDE)).transpose()?;
        let law = universe.core.coupling(kind, &sources, sum).into();
        let def = ConstraintDef::between(self.settings.lower(law, Coordinate::new(), None)?, &[]);
        Ok(ConstraintDef { sources: sources.iter().map(|source| source.0).collect(), ..def })
    }
}
