//! Inverse kinematics.

use super::Mechanism;
use crate::limits::{MAX_LENGTH, MAX_REACHING_DOFS, MAX_TARGETS, MIN_TOLERANCE};
use crate::{IntoPose, IntoQuat, IntoVec3, PartHandle, Result, check};
use glam::{DQuat, DVec3};
use s2core::tree::Goal;

/// How many other starts [`Mechanism::reach`] tries.
const RESTARTS: usize = 100;

/// Where in the world a part should be, for [`Mechanism::reach`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Target {
    part: PartHandle,
    point: DVec3,
    position: Option<DVec3>,
    rotation: Option<DQuat>,
    tolerances: [f64; 2],
}

impl Target {
    fn new(part: PartHandle, position: Option<DVec3>, rotation: Option<DQuat>) -> Self {
        Self { part, point: DVec3::ZERO, position, rotation, tolerances: [1e-6; 2] }
    }

    /// Puts the part's origin at a position, turned any way.
    pub fn position(part: PartHandle, position: impl IntoVec3) -> Self {
        Self::new(part, Some(position.into_vec3()), None)
    }

    /// Gives the part an orientation, anywhere.
    pub fn rotation(part: PartHandle, rotation: impl IntoQuat) -> Self {
        Self::new(part, None, Some(rotation.into_quat()))
    }

    /// Gives the part both.
    pub fn pose(part: PartHandle, pose: impl IntoPose) -> Self {
        let pose = pose.into_pose();
        Self::new(part, Some(pose.position), Some(pose.rotation))
    }

    /// Has this point of the part's frame go to the position, in place of its origin.
    pub fn point(self, point: impl IntoVec3) -> Self {
        Self { point: point.into_vec3(), ..self }
    }

    /// Sets how near is near enough, in metres and radians: 10⁻⁶ of each by default. Errors count
    /// as multiples of these, so where targets conflict, the looser gives way.
    pub fn tolerance(self, distance: f64, angle: f64) -> Self {
        Self { tolerances: [distance, angle], ..self }
    }
}

/// How a search for coordinates came out.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a target may be out of reach"]
pub struct Reach {
    misses: Vec<Miss>,
}

impl Reach {
    /// Whether every target is met within its tolerance.
    pub fn is_reached(&self) -> bool {
        self.misses.is_empty()
    }

    /// The targets that aren't, in order.
    pub fn misses(&self) -> &[Miss] {
        &self.misses
    }
}

/// A [`Target`] that is out of reach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Miss {
    /// Its index among those given.
    pub target: usize,
    /// How far off its position is, in metres; zero if it has none.
    pub distance: f64,
    /// How far off its orientation is, in radians; zero if it has none.
    pub angle: f64,
}

/// Inverse kinematics.
impl Mechanism {
    /// Changes its coordinates to meet all the targets, within the joints' limits. If it finds no
    /// way, it takes the nearest that it found, and says which are missed.
    ///
    /// It starts from the coordinates that it has, and if that leads nowhere from a hundred others,
    /// the same ones each time. So a miss is strong evidence, but no proof. It moves only what
    /// lies between a target and the world, which includes a free root unless that is
    /// [held](Self::hold). A [tied](crate::Object::tie) coordinate goes with its leader, and to
    /// hold either holds both. It knows nothing of collisions.
    pub fn reach(&mut self, targets: &[Target]) -> Result<Reach> {
        self.search(targets, RESTARTS)
    }

    /// Like [`reach`](Self::reach), but only from the coordinates that it has. That is quick also
    /// when it misses, and doesn't leap to another posture: use it to follow a moving target.
    pub fn reach_nearby(&mut self, targets: &[Target]) -> Result<Reach> {
        self.search(targets, 0)
    }

    fn search(&mut self, targets: &[Target], restarts: usize) -> Result<Reach> {
        self.set_goals(targets).map_err(|error| self.refuse(error))?;
        self.reacher.reach(&self.tree, &self.goals, &self.held, restarts, &mut self.coordinates);
        self.place();
        let missed = self.goals.iter().enumerate().filter(|(_, it)| !it.is_met(&self.workspace));
        let misses = missed.map(|(target, goal)| {
            let [distance, angle] = goal.errors(&self.workspace).map(DVec3::length);
            Miss { target, distance, angle }
        });
        Ok(Reach { misses: misses.collect() })
    }

    fn set_goals(&mut self, targets: &[Target]) -> Result<()> {
        check::count("targets", targets.len(), MAX_TARGETS)?;
        check::count("DOF to search", self.dofs.len(), MAX_REACHING_DOFS)?;
        self.goals.clear();
        for (index, target) in targets.iter().enumerate() {
            let goal = self.goal(target).map_err(|it| it.within(format_args!("target {index}")))?;
            self.goals.push(goal);
        }
        Ok(())
    }

    fn goal(&self, target: &Target) -> Result<Goal> {
        let Target { part, point, position, rotation, tolerances } = *target;
        for tolerance in tolerances {
            check::range("a tolerance", tolerance, MIN_TOLERANCE, MAX_LENGTH)?;
        }
        Ok(Goal {
            link: self.link(part)?,
            point: check::position("the point", point)?,
            position: position.map(|it| check::position("the position", it)).transpose()?,
            rotation: rotation.map(check::rotation).transpose()?,
            tolerances,
        })
    }
}
