//! Clips, stances and goals, and the names of what they act on.

use super::prescription::Subject;
use crate::describe::{Channel, Host, Place};
use crate::error::{label, mismatch, unknown_name};
use crate::limits::{MAX_MAGNITUDE, MAX_TIME_SCALE};
use crate::{Clip, Goal, Motion, ObjectRef, Result, Stance, check};
use s2core::universe::Holder;
use s2core::universe::animation::{self, Aim, Tracks};
use s2utils::Key;
use std::collections::BTreeMap;

impl ObjectRef<'_> {
    /// The joints above its parts, in order: none for the root.
    fn limbs(&self) -> impl Iterator<Item = Option<Key>> + Clone {
        std::iter::once(None).chain(self.universe.core.objects()[self.key].joints().map(Some))
    }

    /// The index of the part that hangs from the joint of a name, or else of a root of that name.
    pub(crate) fn limb(&self, name: &str) -> Result<usize> {
        let joints = self.universe.core.joints();
        let is_named =
            |joint: Option<Key>| joint.is_some_and(|it| joints[it].name.as_deref() == Some(name));
        let found = self.limbs().position(is_named).or((name == self.root().name()).then_some(0));
        found.ok_or_else(|| unknown_name("joint or root", name))
    }

    /// The indices of the parts that a name stands for, as `set_stance` reads it.
    pub(crate) fn limbs_named(&self, name: &str) -> Result<Vec<usize>> {
        let (core, own) = (&self.universe.core, self.limb(name));
        let top = match name.strip_suffix(".*") {
            _ if own.is_ok() => return own.map(|index| vec![index]),
            _ if name == "*" => return Ok((1..self.limbs().count()).collect()),
            Some(top) => self.limb(top)?,
            None => own?,
        };
        let mut below = BTreeMap::from([(core.objects()[self.key].part(top), top)]);
        for (index, joint) in self.limbs().enumerate().filter_map(|(index, it)| Some((index, it?)))
        {
            if let [Some(parent), Some(part)] = core.joints()[joint].pair().map(|site| site.part)
                && below.contains_key(&parent)
            {
                below.insert(part, index);
            }
        }
        Ok(below.into_values().collect())
    }

    pub(crate) fn part_named(&self, name: &str) -> Result<Key> {
        let found = self.parts().find(|part| part.name() == name);
        found.map(|part| part.key).ok_or_else(|| unknown_name("part", name))
    }

    /// The index of the part that a DOF moves, and the DOF's place in that one's posture.
    fn slot(&self, dof: &str) -> Result<(usize, usize)> {
        let core = &self.universe.core;
        let subject = Subject::find_in(*self, dof)?;
        let joint = match subject.holder(self.key, core) {
            Holder::Base(_) => None,
            Holder::Joint(joint) if subject.index >= core.posture_shape(Some(joint)).0 => {
                return Err(mismatch("a ball's DOF are `turn_x`, `turn_y` and `turn_z`"));
            }
            Holder::Joint(joint) | Holder::Turns(joint) => Some(joint),
        };
        Ok((self.limbs().take_while(|&it| it != joint).count(), subject.index))
    }
}

pub(crate) fn clip_speed(speed: f64) -> Result<f64> {
    check::signed("the speed of the clip", speed, MAX_TIME_SCALE)
}

impl Clip {
    /// The tracks of each part that it moves, by index.
    pub(crate) fn lower(&self, object: ObjectRef<'_>) -> Result<Vec<(usize, Tracks)>> {
        check::signed("the start of the clip", self.start, MAX_MAGNITUDE)?;
        check::amount("the time to fade", self.fade)?;
        clip_speed(self.speed)?;
        let origin = check::pose(self.origin).map_err(|it| it.within("the origin of the clip"))?;
        let mut all = BTreeMap::new();
        for (name, channel) in &self.channels {
            channel
                .add_to(&mut all, name, object)
                .map_err(|it| it.within(label("track", Some(name))))?;
        }
        if let Some(root) = all.get_mut(&0) {
            root.origin = origin;
        }
        Ok(all.into_iter().collect())
    }
}

impl Channel {
    fn add_to(
        &self,
        all: &mut BTreeMap<usize, Tracks>,
        name: &str,
        object: ObjectRef<'_>,
    ) -> Result<()> {
        let (index, slot) = match self {
            Self::Dof(_) => object.slot(name)?,
            Self::Pose(_) | Self::Rotation(_) => (object.limb(name)?, 3),
        };
        if index == 0 && (object.has_fixed_base() || object.motion() == Motion::Fixed) {
            return Err(mismatch("its root is fixed to the world"));
        }
        let (screws, has_ball) =
            object.universe.core.posture_shape(object.limbs().nth(index).flatten());
        let tracks = all.entry(index).or_default();
        let covered = tracks.coverage();
        let is_taken = match self {
            Self::Dof(keys) => {
                tracks.numbers[slot].replace(keys.lower()?.clone()).is_some()
                    || tracks.poses[slot / 3].is_some()
            }
            Self::Pose(_) if screws < 3 || !has_ball => {
                return Err(mismatch(
                    "only a root or a six-axis joint takes poses; a ball takes rotations",
                ));
            }
            Self::Rotation(_) if !has_ball => {
                return Err(mismatch("only a root, a ball or a six-axis joint takes rotations"));
            }
            Self::Pose(keys) => {
                tracks.poses = [Some(keys.lower()?.clone()), Some(keys.lower()?.clone())];
                covered.contains(&true)
            }
            Self::Rotation(keys) => {
                tracks.poses[1] = Some(keys.lower()?.clone());
                covered[3]
            }
        };
        if is_taken {
            return Err(crate::Error::new(
                crate::ErrorKind::DuplicateName,
                "an earlier track moves the same",
            ));
        }
        Ok(())
    }
}

impl Stance {
    pub(crate) fn lower(&self) -> Result<animation::Stance> {
        let Some([stiffness, damping]) = self.gains else {
            let is_bare = self.cap == f64::INFINITY;
            return is_bare
                .then_some(animation::Stance::KINEMATIC)
                .ok_or_else(|| mismatch("a kinematic stance takes no cap"));
        };
        let (stiffness, damping) =
            (check::amount("the stiffness", stiffness)?, check::amount("the damping", damping)?);
        let weakness = check::bound("the cap", self.cap)?.recip();
        Ok(match weakness.is_finite() {
            true => animation::Stance { stiffness, damping, weakness, exactness: 0.0 },
            false => animation::Stance::LIMP,
        })
    }
}

impl Goal {
    pub(crate) fn lower(&self, object: ObjectRef<'_>, part: &str) -> Result<animation::Goal> {
        let (universe, record) = (object.universe, &object.universe.core.objects()[object.key]);
        check::amount("the time to fade", self.fade)?;
        let goal = animation::Goal {
            part: object.part_named(part)?,
            top: self
                .top
                .as_deref()
                .map(|name| object.limb(name))
                .transpose()?
                .map(|it| record.part(it)),
            point: check::position("the point", self.point)?,
            aim: match &self.place {
                Place::Still(pose) => Aim::Still(check::pose(*pose)?),
                Place::Path(keys) => Aim::Path(keys.lower()?.clone()),
            },
            frame: match &self.frame {
                Host::World => None,
                Host::Named(name) => Some(object.part_named(name)?),
                &Host::Object(it) => Some(universe.get(it)?.root().key),
                &Host::Part(it) => Some(universe.get(it)?.key),
            },
            counts: self.counts,
            clock: 0.0,
            is_new: true,
        };
        if self.counts == [false; 2] {
            return Err(mismatch("it asks for neither a position nor a rotation"));
        }
        if !universe.core.can_reach(object.key, &goal) {
            return Err(mismatch("no joint that it may move lies between the part and the root"));
        }
        Ok(goal)
    }
}
