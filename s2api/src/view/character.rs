//! Reading and steering a character.

use crate::error::mismatch;
use crate::limits::MAX_SPEED;
use crate::{Character, Identity, IntoVec3, ObjectMut, ObjectRef, Result, check};
use glam::DVec3;

/// What a [`Character`] stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The shape, with its triangle, part and Object.
    pub shape: Identity,
    /// Its unit normal, in world axes. On an edge, it is that of the face which can be walked on.
    pub normal: DVec3,
}

/// Characters.
impl ObjectRef<'_> {
    /// How it walks, if it is a character.
    pub fn character(&self) -> Option<Character> {
        self.universe.core.gait(self.key).map(Character::lift)
    }

    /// What a character stood or landed on in the last step. There is none before its first step.
    pub fn ground(&self) -> Option<Ground> {
        let core = &self.universe.core;
        let found = core.foothold(self.key)?;
        let owner = &core.collider(found.shape).owner;
        let shape = Identity::new(self.universe.lineage, owner, found.piece);
        Some(Ground { shape, normal: found.normal })
    }

    /// Whether it is a character that has a [`ground`](Self::ground).
    pub fn is_grounded(&self) -> bool {
        self.ground().is_some()
    }
}

/// Characters.
impl ObjectMut<'_> {
    fn own_character(&self) -> Result<Character> {
        let refusal = || self.universe.blame(self.key, mismatch("it is not a character"));
        self.read().character().ok_or_else(refusal)
    }

    /// Sets the velocity at which a character walks over its ground, in m/s along world axes. It
    /// holds until it is set again, and the same one wakes nothing.
    pub fn walk(&mut self, velocity: impl IntoVec3) -> Result<()> {
        self.set_character(self.own_character()?.velocity(velocity))
    }

    /// Has a character leave its ground at this upward speed in the next step, in m/s. It rises by
    /// speed² / 2g. This works in the air too, so ask [`is_grounded`](ObjectRef::is_grounded) first.
    pub fn jump(&mut self, speed: f64) -> Result<()> {
        let _ = self.own_character()?;
        let checked = check::range("the jump's speed", speed, 0.0, MAX_SPEED);
        checked.map_err(|error| self.universe.blame(self.key, error))?;
        self.universe.core.jump(self.key, speed);
        Ok(())
    }

    /// Has it walk, or with `None` makes it an ordinary Object. Its Model and its locks stay as
    /// they are.
    pub fn set_character(&mut self, character: impl Into<Option<Character>>) -> Result<()> {
        let gait = character.into().map(|it| it.lower()).transpose();
        match gait.map_err(|error| self.universe.blame(self.key, error))? {
            Some(gait) => self.universe.core.set_gait(self.key, gait),
            None => self.universe.core.drop_character(self.key),
        }
        Ok(())
    }
}
