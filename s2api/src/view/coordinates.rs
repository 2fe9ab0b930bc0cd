//! Reading and changing an Object in generalised coordinates.

use crate::error::mismatch;
use crate::mechanism::dof;
use crate::{Dof, DofStatus, Mechanism, ObjectMut, ObjectRef, Result, check};
use s2core::model::PartState;

/// Generalised coordinates, in any Model. [`Dof`] gives their order, names and meaning. Each call
/// takes time linear in the parts, and allocates; a [`Mechanism`] that is kept does not allocate.
impl ObjectRef<'_> {
    /// What each generalised coordinate is. [`dof`](Self::dof) counts those that forces act on.
    pub fn dofs(&self) -> Result<Vec<Dof>> {
        self.universe.dofs(self.key)
    }

    /// All its generalised coordinates.
    pub fn coordinates(&self) -> Result<Vec<f64>> {
        self.generalised_state().map(|(coordinates, _)| coordinates)
    }

    /// All its generalised speeds.
    pub fn speeds(&self) -> Result<Vec<f64>> {
        self.generalised_state().map(|(_, speeds)| speeds)
    }

    /// The coordinate of this [name](Dof::name).
    pub fn coordinate(&self, name: &str) -> Result<f64> {
        Ok(self.coordinates()?[self.dof_index(name)?])
    }

    /// The speed of this [name](Dof::name).
    pub fn speed(&self, name: &str) -> Result<f64> {
        Ok(self.speeds()?[self.dof_index(name)?])
    }

    /// A copy of it in its present state, for kinematics and dynamics.
    pub fn mechanism(&self) -> Result<Mechanism> {
        Mechanism::new(self.universe, self.handle())
    }

    fn generalised_state(&self) -> Result<(Vec<f64>, Vec<f64>)> {
        let count = self.universe.count_dofs(self.key)?;
        let (mut coordinates, mut speeds) = (Vec::with_capacity(count), Vec::with_capacity(count));
        self.universe.core.read_coordinates(self.key, &mut coordinates, &mut speeds);
        Ok((coordinates, speeds))
    }

    fn dof_index(&self, name: &str) -> Result<usize> {
        dof::find(&self.dofs()?, name).map_err(|error| self.universe.blame(self.key, error))
    }

    /// Generalised coordinates, or speeds, with each follower's as its tie says.
    fn tied(&self, values: &[f64], are_speeds: bool) -> Vec<f64> {
        let mut values = values.to_vec();
        for tie in self.universe.core.ties(self.key) {
            // A slice of the wrong length is refused later.
            if tie.follower.max(tie.leader) < values.len() {
                let offset = if are_speeds { 0.0 } else { tie.offset };
                values[tie.follower] = tie.ratio * values[tie.leader] + offset;
            }
        }
        values
    }

    /// The index of a DOF that can be set by itself.
    fn untied_index(&self, name: &str) -> Result<usize> {
        let index = self.dof_index(name)?;
        let ties = self.universe.core.ties(self.key);
        let Some(tie) = ties.iter().find(|tie| tie.follower == index) else { return Ok(index) };
        let dofs = self.dofs()?;
        let error = mismatch(format_args!("it is tied to `{}`: set that", dofs[tie.leader].name()));
        Err(self.universe.blame(self.key, dofs[index].blame(error)))
    }
}

/// Generalised coordinates, in any Model. [`Dof`] gives their order, names and meaning.
impl ObjectMut<'_> {
    /// Puts its parts where these coordinates say, at once and with every joint closed. It keeps
    /// its generalised speeds, and angles that count whole turns take them as given.
    ///
    /// Locked coordinates can be set too, which reshapes a lump. Limits aren't checked, and like
    /// springs and position controls they pull from the next step on. A [tied](crate::Object::tie)
    /// coordinate goes where its leader says, whatever is given for it, and so does its speed.
    pub fn set_coordinates(&mut self, coordinates: &[f64]) -> Result<()> {
        let mut mechanism = self.read().mechanism()?;
        let coordinates = &self.read().tied(coordinates, false);
        mechanism.set_coordinates(coordinates)?;
        let states = self.checked_states(&mechanism)?;
        self.universe.core.write_coordinates(self.key, coordinates, &states);
        Ok(())
    }

    /// Gives its parts the velocities that these speeds say, and moves none. Refuses to set a
    /// [locked](DofStatus::Locked) one going.
    pub fn set_speeds(&mut self, speeds: &[f64]) -> Result<()> {
        let mut mechanism = self.read().mechanism()?;
        let old = mechanism.speeds().to_vec();
        let speeds = &self.read().tied(speeds, true);
        mechanism.set_speeds(speeds)?;
        for (dof, (&new, old)) in mechanism.dofs().iter().zip(speeds.iter().zip(old)) {
            // A lock holds the centre of mass, so the root's origin may have a speed all the same.
            if dof.status() == DofStatus::Locked && new != 0.0 && new != old {
                let error = mismatch(format_args!("it is locked, so its speed can't be {new:?}"));
                return Err(self.universe.blame(self.key, dof.blame(error)));
            }
        }
        let states = self.checked_states(&mechanism)?;
        self.universe.core.write_speeds(self.key, &states);
        Ok(())
    }

    /// Changes the coordinate of this [name](Dof::name), and keeps the others.
    pub fn set_coordinate(&mut self, name: &str, coordinate: f64) -> Result<()> {
        let mut coordinates = self.read().coordinates()?;
        coordinates[self.read().untied_index(name)?] = coordinate;
        self.set_coordinates(&coordinates)
    }

    /// Changes the speed of this [name](Dof::name), and keeps the others.
    pub fn set_speed(&mut self, name: &str, speed: f64) -> Result<()> {
        let mut speeds = self.read().speeds()?;
        speeds[self.read().untied_index(name)?] = speed;
        self.set_speeds(&speeds)
    }

    /// Numbers that are each in range can still add up to a part that isn't.
    fn checked_states(&self, mechanism: &Mechanism) -> Result<Vec<PartState>> {
        let states = mechanism.part_states();
        for (part, state) in self.universe.core.objects()[self.key].parts().zip(&states) {
            check::position("the position", state.pose.position)
                .and(check::velocity("the velocity", state.twist.linear))
                .and(check::velocity("the angular velocity", state.twist.angular))
                .map_err(|error| self.universe.blame_part(part, error))?;
        }
        Ok(states)
    }
}
