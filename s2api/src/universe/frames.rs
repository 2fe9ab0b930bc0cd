//! A game's loop: advancing by the time that a frame took, and poses to draw.

use super::Run;
use crate::hook::Adapter;
use crate::limits::MAX_CATCH_UP;
use crate::{ContactHook, ObjectRef, PartRef, Pose, Result, Universe, check};

/// What a Universe keeps from frame to frame.
#[derive(Clone, Debug)]
pub(crate) struct Frames {
    /// Time that has passed, and is too little for a step, in seconds.
    pub(super) owed: f64,
    pub(super) catch_up: f64,
    /// Simulated seconds for each that elapses.
    pub(super) time_scale: f64,
    /// The step count when the last frame ended.
    pub(super) steps: Option<u64>,
}

impl Default for Frames {
    fn default() -> Self {
        Self { owed: 0.0, catch_up: 0.1, time_scale: 1.0, steps: None }
    }
}

/// Frames.
impl Universe {
    /// Takes as many steps as fit in `elapsed` seconds and in what earlier calls left over: often
    /// one, sometimes none. Time past the [limit](Self::set_catch_up_limit) is dropped, so that one
    /// slow frame doesn't make the next slower.
    ///
    /// # Errors
    /// As [`step_n`](Self::step_n), or if `elapsed` is negative or not finite.
    pub fn advance(&mut self, elapsed: f64) -> Result<()> {
        self.take_frame(elapsed, None)
    }

    /// The same, with a hook as in [`step_with`](Self::step_with).
    pub fn advance_with(&mut self, elapsed: f64, hook: &dyn ContactHook) -> Result<()> {
        self.with_hook(hook, |universe, adapter| universe.take_frame(elapsed, Some(adapter)))
    }

    fn take_frame(&mut self, elapsed: f64, hook: Option<&Adapter<'_>>) -> Result<()> {
        /// Of a step, so that rounding doesn't put one off to the next frame.
        const SLACK: f64 = 1e-6;
        let elapsed = check::range("the elapsed time", elapsed, 0.0, f64::MAX)?;
        let time_step = self.time_step();
        // No more than a step is carried over, even if the step has since been shortened.
        let due = elapsed.min(self.frames.catch_up) * self.frames.time_scale;
        let owed = self.frames.owed.min(time_step) + due;
        let count = (owed / time_step + SLACK).floor();
        self.frames.owed = (owed - count * time_step).max(0.0);
        let outcome = self.run(count as usize, Run { hook, traces: true, ..Run::default() });
        if count > 0.0 {
            self.frames.steps = Some(self.steps());
        }
        outcome
    }

    /// The seconds that [`advance`](Self::advance) simulates for each that elapses.
    pub fn time_scale(&self) -> f64 {
        self.frames.time_scale
    }

    /// Slows [`advance`](Self::advance) down, speeds it up, or with 0 pauses it. It takes fewer or
    /// more steps of the same length, so no result changes. The catch-up limit applies first.
    pub fn set_time_scale(&mut self, scale: f64) -> Result<()> {
        self.frames.time_scale =
            check::range("the time scale", scale, 0.0, crate::limits::MAX_TIME_SCALE)?;
        Ok(())
    }

    /// The most elapsed time that one call of [`advance`](Self::advance) takes, in seconds.
    pub fn catch_up_limit(&self) -> f64 {
        self.frames.catch_up
    }

    /// Sets the most time that one call of [`advance`](Self::advance) takes: 0.1 s by default.
    pub fn set_catch_up_limit(&mut self, seconds: f64) -> Result<()> {
        let least = crate::limits::MIN_TIME_STEP;
        self.frames.catch_up = check::range("the catch-up limit", seconds, least, MAX_CATCH_UP)?;
        Ok(())
    }

    /// The time that [poses for drawing](PartRef::drawn_pose) are of, in seconds. It follows the
    /// time given to [`advance`](Self::advance) evenly, one step behind. Before the first step of
    /// that, or after a step of another call, it is [`time`](Self::time).
    pub fn drawn_time(&self) -> f64 {
        match self.is_in_frame() {
            true => self.time() - (self.time_step() - self.frames.owed).max(0.0),
            false => self.time(),
        }
    }

    fn is_in_frame(&self) -> bool {
        self.frames.steps == Some(self.steps())
    }
}

impl PartRef<'_> {
    /// Its pose at the [time to draw](Universe::drawn_time), between those of the last two steps,
    /// whatever its System's rate. One that has been put elsewhere since is drawn there.
    pub fn drawn_pose(&self) -> Pose {
        match self.universe.is_in_frame() {
            true => self.universe.core.part_pose_at(self.key, self.universe.drawn_time()),
            false => self.pose(),
        }
    }
}

impl ObjectRef<'_> {
    /// The [pose for drawing](PartRef::drawn_pose) of its root.
    pub fn drawn_pose(&self) -> Pose {
        self.root().drawn_pose()
    }
}
