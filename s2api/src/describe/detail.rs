//! Policies that choose an Object's Model.

use crate::error::mismatch;
use crate::limits::{MAX_LENGTH, MAX_LEVELS};
use crate::{Model, ObjectRef, Result, Universe, check};
use std::fmt;
use std::sync::Arc;

/// The share by which a distance must be passed on the way out, unless another is given.
const DEFAULT_HYSTERESIS: f64 = 0.1;
/// How long a rule's choice is held, in seconds, unless another time is given.
const DEFAULT_RULE_HOLD: f64 = 0.25;

type Rule = dyn Fn(ObjectRef<'_>, &Universe) -> Model + Send + Sync;

/// Chooses an Object's [`Model`] at the start of each step, while it is dynamic and enabled.
///
/// ```
/// # use s2api::prelude::*;
/// let policy = LevelOfDetail::by_distance(Model::Maximal)
///     .beyond(30.0, Model::Rigid)
///     .beyond(120.0, Model::Particle);
/// let car = Object::dynamic(Shape::cube(1.0)).level_of_detail(policy);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LevelOfDetail {
    pub(crate) basis: Basis,
    /// Each distance, and the Model beyond it. Shared, as many Objects have one policy.
    pub(crate) levels: Arc<Vec<(f64, Model)>>,
    pub(crate) hysteresis: Option<f64>,
    pub(crate) hold: f64,
}

#[derive(Clone)]
pub(crate) enum Basis {
    Distance { nearest: Model },
    Rule(Arc<Rule>),
}

impl fmt::Debug for Basis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Distance { nearest } => formatter.debug_tuple("Distance").field(nearest).finish(),
            Self::Rule(_) => formatter.write_str("Rule"),
        }
    }
}

impl LevelOfDetail {
    /// Chooses by the distance from the Object's origin to the nearest
    /// [observer](Universe::add_observer), starting with this Model close up. While there is no
    /// observer, it changes nothing.
    pub fn by_distance(nearest: Model) -> Self {
        let basis = Basis::Distance { nearest };
        Self { basis, levels: Arc::default(), hysteresis: None, hold: 0.0 }
    }

    /// Chooses what `rule` returns. All rules of a step see the Universe as it is before any of
    /// their switches. Clones of the Universe share the rule, so it should keep no state.
    pub fn rule(rule: impl Fn(ObjectRef<'_>, &Universe) -> Model + Send + Sync + 'static) -> Self {
        let basis = Basis::Rule(Arc::new(rule));
        Self { basis, levels: Arc::default(), hysteresis: None, hold: DEFAULT_RULE_HOLD }
    }

    /// Adds a Model for beyond a distance, in metres, which must be greater than the one before.
    pub fn beyond(mut self, distance: f64, model: Model) -> Self {
        Arc::make_mut(&mut self.levels).push((distance, model));
        self
    }

    /// Sets the share, from 0 to 1, by which a distance must be passed on the way out; 0.1 by
    /// default. On the way in, the Object switches at the distance itself.
    pub fn hysteresis(self, share: f64) -> Self {
        Self { hysteresis: Some(share), ..self }
    }

    /// Sets how long after a switch, of any cause, the policy leaves the Object alone, in seconds.
    /// By default that is 0.25 for a rule, and 0 for distances.
    pub fn hold(self, seconds: f64) -> Self {
        Self { hold: seconds, ..self }
    }

    /// Checks its numbers, and that each Model that it names is one that `can_build` accepts.
    pub(crate) fn check(&self, can_build: impl FnMut(Model) -> Result<()>) -> Result<()> {
        self.check_numbers().map_err(|error| error.within("level of detail"))?;
        let Basis::Distance { nearest } = self.basis else { return Ok(()) };
        let is_named = |&model: &Model| {
            model == nearest || self.levels.iter().any(|&(_, other)| other == model)
        };
        Model::ALL.iter().copied().filter(is_named).try_for_each(can_build)
    }

    fn check_numbers(&self) -> Result<()> {
        check::amount("the time to hold", self.hold)?;
        let has_distances = !self.levels.is_empty() || self.hysteresis.is_some();
        if has_distances && matches!(self.basis, Basis::Rule(_)) {
            return Err(mismatch("a rule takes no distances; `hold` is its hysteresis"));
        }
        check::range("the hysteresis", self.hysteresis.unwrap_or(DEFAULT_HYSTERESIS), 0.0, 1.0)?;
        check::count("distances", self.levels.len(), MAX_LEVELS)?;
        let mut previous = 0.0;
        for &(distance, _) in self.levels.iter() {
            if check::range("a distance", distance, 0.0, MAX_LENGTH)? <= previous {
                let rule = format_args!("more than {previous:?}");
                return Err(check::bad_number("a distance", distance, rule));
            }
            previous = distance;
        }
        Ok(())
    }

    /// The Model for an Object that is in `current`. `distance` gives that to the nearest observer.
    pub(crate) fn choose(
        &self,
        object: ObjectRef<'_>,
        current: Model,
        distance: impl FnOnce() -> Option<f64>,
    ) -> Model {
        match &self.basis {
            Basis::Rule(rule) => rule(object, object.universe),
            &Basis::Distance { nearest } => {
                distance().map_or(current, |distance| self.model_at(distance, nearest, current))
            }
        }
    }

    /// The Model in use is all the memory that the hysteresis needs.
    fn model_at(&self, distance: f64, nearest: Model, current: Model) -> Model {
        let stretch = 1.0 + self.hysteresis.unwrap_or(DEFAULT_HYSTERESIS);
        let mut model = nearest;
        for &(boundary, farther) in self.levels.iter() {
            if distance <= if model == current { boundary * stretch } else { boundary } {
                break;
            }
            model = farther;
        }
        model
    }
}
