//! Writing the poses or the velocities of all of an Object's parts at once.

use crate::error::mismatch;
use crate::{Error, ObjectMut, Result, check};
use glam::DVec3;
use s2core::sim::Twist;
use s2core::universe::Misfit;
use s2math::Pose;

/// What is done with poses or velocities that an Object can't take in its Model: those that open a
/// joint, break a [tie](crate::Object::tie) or move a joint that is frozen, and velocities
/// against a lock or a fixed base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// They are refused with [`Mismatch`](crate::ErrorKind::Mismatch), which names the first part
    /// that is off by over [`FIT_TOLERANCE`](crate::limits::FIT_TOLERANCE).
    Exact,
    /// The Object takes the nearest that it can, weighted by mass. So a free one has the centre of
    /// mass, or the momenta, of what was asked.
    Nearest,
}

/// All parts at once, in the order of [`parts`](crate::ObjectRef::parts). Every joint is closed
/// afterwards, and every tie holds, in any Model. Limits and Constraints are left to the next step.
impl ObjectMut<'_> {
    /// Puts each part's frame at a pose in the world. A fixed base goes where it is asked to. The
    /// joints keep their speeds, and angles take the whole turns nearest to those that they had.
    ///
    /// [`Fit::Nearest`] is a local search of up to 100 steps, each linear in the parts.
    pub fn set_part_poses(&mut self, poses: &[Pose], fit: Fit) -> Result<()> {
        let poses = self.check_each("poses", poses, check::pose)?;
        let outcome = self.universe.core.fit_poses(self.key, &poses, fit == Fit::Nearest);
        outcome.map_err(|misfit| self.explain(misfit, "pose", ""))
    }

    /// Gives each part the velocity of its origin and its angular velocity, in m/s and rad/s in
    /// world axes, and moves none. [`Fit::Nearest`] is nearest in kinetic energy.
    pub fn set_part_velocities(&mut self, velocities: &[(DVec3, DVec3)], fit: Fit) -> Result<()> {
        let twists = self.check_each("velocities", velocities, |(linear, angular)| {
            let linear = check::velocity("the velocity", linear)?;
            Ok(Twist { linear, angular: check::velocity("the angular velocity", angular)? })
        })?;
        let outcome = self.universe.core.fit_twists(self.key, &twists, fit == Fit::Nearest);
        outcome.map_err(|misfit| self.explain(misfit, "velocity", "/s"))
    }

    fn check_each<T: Copy, U>(
        &self,
        what: &str,
        values: &[T],
        check: impl Fn(T) -> Result<U>,
    ) -> Result<Vec<U>> {
        let parts = self.universe.core.objects()[self.key].parts();
        let (given, count) = (values.len(), parts.clone().count());
        if given != count {
            let error = mismatch(format_args!("there are {given} {what} for its {count} parts"));
            return Err(self.universe.blame(self.key, error));
        }
        let each = |(part, &value)| check(value).map_err(|it| self.universe.blame_part(part, it));
        parts.zip(values).map(each).collect()
    }

    fn explain(&self, Misfit { part, differences }: Misfit, what: &str, per: &str) -> Error {
        let ([linear, angular], model) = (differences, self.read().model());
        let cause = format_args!(
            "its {what} is {linear:.1e} m{per} and {angular:.1e} rad{per} from what the {model} Model allows"
        );
        self.universe.blame_part(part, mismatch(cause))
    }
}
