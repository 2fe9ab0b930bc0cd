//! Reading, cutting and reeling a rope.

use super::Cursor;
use crate::error::mismatch;
use crate::limits::{MAX_MAGNITUDE, MAX_REEL_SPEED, MAX_ROPE_SEGMENTS};
use crate::lower::rope::check_distance;
use crate::{Connector, JointHandle, ObjectHandle, PartRef, Result, Universe, check};
use glam::DVec3;
use s2utils::Key;

views! {
    ObjectHandle;
    /// Reads a [`Rope`](crate::Rope), from [`Universe::rope`]. Each distance is from its start, in
    /// metres of unstretched rope.
    RopeRef;
    /// Cuts or reels a [`Rope`](crate::Rope), from [`Universe::rope_mut`].
    RopeMut
}

/// Ropes.
impl Universe {
    /// A view that reads an Object as a rope, if it is one.
    pub fn rope(&self, object: ObjectHandle) -> Result<RopeRef<'_>> {
        let key = self.get(object)?.key;
        match self.core.rope_spacing(key) {
            Some(_) => Ok(Cursor::at(self, key)),
            None => Err(self.blame(key, mismatch("it is not a rope"))),
        }
    }

    /// A view that changes it.
    pub fn rope_mut(&mut self, object: ObjectHandle) -> Result<RopeMut<'_>> {
        let key = self.rope(object)?.key;
        Ok(Cursor::at(self, key))
    }
}

impl<'a> RopeRef<'a> {
    fn check(&self, distance: f64) -> Result<f64> {
        check_distance(distance, self.length()).map_err(|it| self.universe.blame(self.key, it))
    }

    fn part(&self, segment: Key) -> PartRef<'a> {
        Cursor::at(self.universe, segment)
    }

    /// Its length without stretch, in metres.
    pub fn length(&self) -> f64 {
        self.universe.core.rope_length(self.key)
    }

    /// The length of the line through its [`points`](Self::points), in metres.
    pub fn stretched_length(&self) -> f64 {
        self.points().zip(self.points().skip(1)).map(|(a, b)| a.distance(b)).sum()
    }

    /// Its segments, from its start.
    pub fn segments(&self) -> impl Iterator<Item = PartRef<'a>> + use<'a> {
        self.universe.views(self.universe.core.rope_segments(self.key).map(|(part, _)| part))
    }

    /// The start of each segment, and then the rope's end, in the world.
    pub fn points(&self) -> impl Iterator<Item = DVec3> + use<'a> {
        let (_, last, length) = self.universe.core.rope_place(self.key, f64::INFINITY);
        let end = self.part(last).pose().transform_point(DVec3::X * length);
        self.segments().map(|segment| segment.position()).chain([end])
    }

    /// The pull along it at a distance, in newtons, as a mean over the last step. It is negative
    /// where the rope is pushed, and zero in a Model that freezes it.
    pub fn tension(&self, distance: f64) -> Result<f64> {
        Ok(self.universe.core.rope_tension(self.key, self.check(distance)?))
    }

    /// A Connector at a distance, with X along the rope: to add, or as the end of a Constraint.
    pub fn connector(&self, distance: f64) -> Result<Connector> {
        let (_, part, along) = self.universe.core.rope_place(self.key, self.check(distance)?);
        Ok(Connector::frame(self.part(part).handle(), DVec3::X * along))
    }

    /// The rate at which it is being paid out, in m/s; negative while it is reeled in.
    pub fn reel_rate(&self) -> f64 {
        self.universe.core.reel_rate(self.key)
    }

    /// Whether a [reel](RopeMut::reel_to) has yet to stop.
    pub fn is_reeling(&self) -> bool {
        self.universe.core.is_reeling(self.key)
    }
}

impl RopeMut<'_> {
    fn check_joints(&self, what: &str) -> Result<()> {
        match self.read().segments().nth(1) {
            Some(_) => Ok(()),
            None => Err(mismatch(format_args!("a rope of one segment can't be {what}"))),
        }
    }

    /// Has a winch at its start bring it to a length in metres, at up to a `speed` in m/s and an
    /// `acceleration` in m/s². A speed of zero brakes it. The winch pulls as hard as that takes.
    ///
    /// Segments come and go behind the first, and the rope's mass with them. The winch stops short
    /// of the last segment, and of any that has a Connector or a Constraint on it. It waits while
    /// the rope is frozen. It must be free to swivel, so hold the start by a ball or a hinge.
    pub fn reel_to(&mut self, length: f64, speed: f64, acceleration: f64) -> Result<()> {
        let checked = self.check_reel(length, speed, acceleration);
        checked.map_err(|error| self.universe.blame(self.key, error))?;
        self.universe.core.reel(self.key, length, speed, acceleration);
        Ok(())
    }

    fn check_reel(&self, length: f64, speed: f64, acceleration: f64) -> Result<()> {
        let spacing = self.universe.core.rope_spacing(self.key).unwrap_or_default();
        check::range("the length", length, 0.0, spacing * MAX_ROPE_SEGMENTS as f64)?;
        check::range("the speed", speed, 0.0, MAX_REEL_SPEED)?;
        check::range("the acceleration", acceleration, MAX_MAGNITUDE.recip(), MAX_MAGNITUDE)?;
        if self.universe.core.objects()[self.key].settings.fixed_base {
            return Err(mismatch("a rope with a fixed base can't be reeled"));
        }
        self.check_joints("reeled")
    }

    /// Cuts it at the joint nearest to a distance, and gives the far piece. That is a
    /// [split](Universe::split), after which both have the rope's name, and a `start` and an `end`:
    /// the old `end` is the far piece's. It stops a reel.
    pub fn cut(&mut self, distance: f64) -> Result<ObjectHandle> {
        let distance = self.read().check(distance)?;
        self.check_joints("cut").map_err(|error| self.universe.blame(self.key, error))?;
        let (core, mut start) = (&self.universe.core, 0.0);
        let joints = core.rope_segments(self.key).map(|(part, length)| {
            let miss = (start - distance).abs();
            start += length;
            (miss, part)
        });
        let nearest = joints.skip(1).min_by(|a, b| a.0.total_cmp(&b.0));
        let key = nearest.and_then(|(_, part)| core.rope_joint(part)).unwrap_or(Key::NONE);
        let piece = self.universe.split(JointHandle { lineage: self.universe.lineage, key })?;
        self.universe.core.finish_cut([self.key, piece.key]);
        Ok(piece)
    }
}
