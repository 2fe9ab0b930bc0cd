//! Objects merge and split.

use crate::error::mismatch;
use crate::limits::MAX_PARTS;
use crate::lower::object::obstacle;
use crate::{
    ConstraintHandle, Error, JointHandle, Model, ObjectHandle, ObjectRef, Result, Universe, check,
};
use s2core::universe::{Holder, Refusal};
use std::collections::BTreeSet;

/// Merging and splitting. Handles of parts, shapes, Connectors, controls and other joints outlive
/// both, and no part moves.
impl Universe {
    /// Makes one Object, in this Model, of several that Constraints join. The first takes in the
    /// others, whose handles go stale: it keeps its root, name, settings, level of detail and drive laws.
    ///
    /// The Constraints that join them into a tree become inner joints, with all their settings.
    /// The result pairs the old handle of each with its new one. Of each loop, the Constraint that
    /// [`constraints`](Self::constraints) lists last stays one. So do those that are disabled or
    /// can break, and the kinds that no [`Joint`](crate::Joint) has.
    ///
    /// A joint whose first end is on what becomes the child is turned round: its ends swap and its
    /// axis is reversed, so that a hinge or a slider reads as before. A part called `root` takes
    /// its Object's name, and a joint without a name that of its child. A name that is taken
    /// gets `#2`, `#3` and so on.
    ///
    /// Velocities change as in a [switch](Self::switch), and [one is reported](Self::switches).
    ///
    /// # Errors
    /// [`Mismatch`](crate::ErrorKind::Mismatch) if they aren't all joined, differ in motion or in
    /// being enabled, or any but the first has a fixed or prescribed base; or if a joint would
    /// have to be turned round that then acts otherwise, like a ball with limits on `swing_y`.
    pub fn merge(
        &mut self,
        objects: impl IntoIterator<Item = ObjectHandle>,
        model: Model,
    ) -> Result<Vec<(ConstraintHandle, JointHandle)>> {
        let objects = objects.into_iter().map(|it| self.get(it)).collect::<Result<Vec<_>>>()?;
        self.check_merge(&objects)?;
        let keys: Vec<_> = objects.iter().map(|object| object.key).collect();
        let joints = self.core.merge(&keys, model.lower()).map_err(|it| self.explain(it))?;
        keys[1..].iter().for_each(|&absorbed| self.detail.set_policy(absorbed, None));
        let lineage = self.lineage;
        let handles = |key| (ConstraintHandle { lineage, key }, JointHandle { lineage, key });
        Ok(joints.into_iter().map(handles).collect())
    }

    fn check_merge(&self, objects: &[ObjectRef<'_>]) -> Result<()> {
        let [first, _, ..] = objects else {
            return Err(mismatch("a merge takes two Objects or more"));
        };
        let mut seen = BTreeSet::from([first.key]);
        for other in &objects[1..] {
            let cause = if !seen.insert(other.key) {
                "it is listed twice"
            } else if other.motion() != first.motion() {
                "its motion is not that of the first Object"
            } else if other.is_enabled() != first.is_enabled() {
                "either all Objects of a merge are enabled, or none"
            } else if other.has_fixed_base() {
                "only the first Object of a merge may have a fixed base"
            } else if self.core.has_prescriptions(Holder::Base(other.key)) {
                "only the first Object of a merge may have a prescription on its root"
            } else {
                continue;
            };
            return Err(self.blame(other.key, mismatch(cause)));
        }
        check::count("parts", objects.iter().map(|it| it.parts().count()).sum(), MAX_PARTS)
    }

    /// Cuts an inner joint, and gives the new Object that its child and all below that have become.
    /// Every part keeps its velocity, and Constraints stay where they are.
    ///
    /// The new Object has the name and user data of its root part. Its Model, level of detail and
    /// other settings are the old one's, but for a fixed base, locked axes and drive laws.
    ///
    /// A control stays if it still drives a joint of the old Object, and lets go of the others.
    /// Else it goes with the new Object, or is removed if it drove the cut joint alone.
    ///
    /// # Errors
    /// [`NoMass`](crate::ErrorKind::NoMass) if either side must move and has no mass.
    pub fn split(&mut self, joint: JointHandle) -> Result<ObjectHandle> {
        let [_, child] = self.get(joint)?.parts();
        let policy = child.and_then(|part| part.object().level_of_detail().cloned());
        let piece = self.core.split(joint.key).map_err(|refusal| self.explain(refusal))?;
        self.detail.set_policy(piece, policy);
        Ok(self.object_handle(piece))
    }

    fn explain(&self, refusal: Refusal) -> Error {
        match refusal {
            Refusal::Apart(object) => {
                let cause = "no Constraints that can become joints tie it to the first Object";
                self.blame(object, mismatch(cause))
            }
            Refusal::Irreversible(joint) => {
                let cause = "its first end would be on the child, and it can't be turned round";
                self.blame_joint(joint, mismatch(cause))
            }
            Refusal::Unbuildable(part, cause) => self.blame_part(part, obstacle(cause)),
        }
    }
}
