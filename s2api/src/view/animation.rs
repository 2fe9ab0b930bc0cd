//! Playing clips, blending stances, and reaching for goals.

use crate::error::{label, mismatch};
use crate::limits::{MAX_REACHING_DOFS, MAX_TARGETS};
use crate::lower::animation::clip_speed;
use crate::{Clip, Goal, ObjectMut, ObjectRef, Result, Stance, check};

/// Animation.
impl ObjectRef<'_> {
    fn blamed<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| self.universe.blame(self.key, error))
    }

    /// How far the clip that was played last has come, in the seconds of its keys.
    pub fn clip_time(&self) -> Option<f64> {
        Some(self.universe.core.animation(self.key)?.clip?[0])
    }

    /// How far a part is from its [goal](ObjectMut::reach), in metres and in radians. What the
    /// goal leaves free is zero.
    pub fn goal_error(&self, part: &str) -> Result<(f64, f64)> {
        let errors = self.universe.core.goal_error(self.key, self.blamed(self.part_named(part))?);
        let none = || mismatch("it has no goal").within(label("part", Some(part)));
        self.blamed(errors.map(Into::into).ok_or_else(none))
    }
}

/// Animation. It stands in for the motors and controls of the coordinates that it moves, and gives
/// way to their [`Prescription`](crate::Prescription)s.
impl ObjectMut<'_> {
    /// Has the joints that a clip names follow it, from the next step on, within their limits. The
    /// others go on as they were. A joint that has been given no stance is kinematic.
    pub fn play(&mut self, clip: &Clip) -> Result<()> {
        self.universe.count_dofs(self.key)?;
        let tracks = self.read().blamed(clip.lower(self.read()))?;
        self.universe.core.play(self.key, tracks, [clip.start, clip.speed], clip.fade);
        Ok(())
    }

    /// Sets how fast all that it is playing goes on; zero pauses it.
    pub fn set_clip_speed(&mut self, speed: f64) -> Result<()> {
        let speed = self.read().blamed(clip_speed(speed))?;
        self.universe.core.set_clip_speed(self.key, speed);
        Ok(())
    }

    /// Blends some joints to a stance, over a time in seconds. One that was limp also goes back to
    /// its animation in that time, from where it is. One that has no track holds its posture.
    ///
    /// `joints` is the name of one, or of the root part; `NAME.*` for that and all below it; or `*`
    /// for every joint, but not the root. A root's stance acts only as far as a clip moves it.
    pub fn set_stance(&mut self, joints: &str, stance: Stance, seconds: f64) -> Result<()> {
        self.universe.count_dofs(self.key)?;
        let object = self.read();
        let (stance, limbs) =
            (object.blamed(stance.lower())?, object.blamed(object.limbs_named(joints))?);
        object.blamed(check::amount("the time to blend", seconds))?;
        limbs
            .into_iter()
            .for_each(|index| self.universe.core.set_stance(self.key, index, stance, seconds));
        Ok(())
    }

    /// Has the joints between a part and the root take it to a goal at each step, within their
    /// limits, or else as near as they can. It replaces the part's earlier goal. A goal with no
    /// fade may be given anew at each step.
    pub fn reach(&mut self, part: &str, goal: Goal) -> Result<()> {
        let (object, dofs) = (self.read(), self.universe.count_dofs(self.key)?);
        let checked = goal.lower(object, part).and_then(|lowered| {
            let goals = self.universe.core.animation(self.key).into_iter().flat_map(|it| &it.goals);
            check::count(
                "goals",
                goals.filter(|it| it.part != lowered.part).count() + 1,
                MAX_TARGETS,
            )?;
            check::count("DOF to search", dofs, MAX_REACHING_DOFS).map(|()| lowered)
        });
        let lowered =
            object.blamed(checked.map_err(|it| it.within(label("goal of", Some(part)))))?;
        self.universe.core.set_goal(self.key, lowered, goal.fade);
        Ok(())
    }

    /// Takes away any goal of a part. Its joints fade back to their clips, or to where the goal
    /// found them, over a time in seconds.
    pub fn stop_reaching(&mut self, part: &str, seconds: f64) -> Result<()> {
        let part = self.read().blamed(self.read().part_named(part))?;
        self.read().blamed(check::amount("the time to fade", seconds))?;
        self.universe.core.remove_goal(self.key, part, seconds);
        Ok(())
    }

    /// Forgets all its clips, stances and goals.
    pub fn stop_animation(&mut self) {
        self.universe.core.stop_animation(self.key);
    }
}
