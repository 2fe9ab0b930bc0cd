//! The ties of an Object, as they are read back.

use crate::{ObjectRef, Result};

/// One generalised coordinate [follows](crate::Object::tie) another:
/// `follower = ratio · leader + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tie {
    /// An index among the Object's [`dofs`](ObjectRef::dofs).
    pub follower: usize,
    /// Another such.
    pub leader: usize,
    /// In the follower's unit for each of the leader's. It is never zero.
    pub ratio: f64,
    /// In the follower's unit.
    pub offset: f64,
}

impl ObjectRef<'_> {
    /// Its ties, which include a URDF's mimic joints. Each comes after the one that its leader
    /// follows, so one pass over them completes a list of coordinates.
    pub fn ties(&self) -> Result<Vec<Tie>> {
        self.universe.count_dofs(self.key)?;
        let lift = |s2core::universe::Tie { follower, leader, ratio, offset }| Tie {
            follower,
            leader,
            ratio,
            offset,
        };
        Ok(self.universe.core.ties(self.key).into_iter().map(lift).collect())
    }
}
