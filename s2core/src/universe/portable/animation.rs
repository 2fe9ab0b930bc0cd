//! Animations, in version 1 of the portable section. The rules of [`format`](super::format) hold.

#![allow(missing_docs)]

use super::format::{Amount, Frame, Handle, PartState, Vector};
use super::tables::{Gatherer, entry};
use super::{Plain, Tables, plain};
use crate::mirror_structs;
use crate::universe::{Universe, animation};
use s2utils::codec::{Decoded, require};
use s2utils::{Codec, Key};

#[derive(Codec)]
pub struct Animation {
    object: Handle,
    /// Each with its part and its tracks.
    limbs: Vec<(Handle, (Limb, Tracks))>,
    goals: Vec<(Goal, Aim)>,
    clip: Option<[f64; 2]>,
    guide: Option<Handle>,
}

#[derive(Codec)]
struct Tracks {
    numbers: [Option<usize>; 6],
    poses: [Option<usize>; 2],
    origin: Frame,
}

#[derive(Codec)]
enum Aim {
    Still(Frame),
    Path(usize),
}

mod mirrors {
    use super::*;

    mirror_structs! {
        Stance: animation::Stance { stiffness: Amount, damping: Amount, weakness: Amount, exactness: Amount }
        Fade: animation::Fade { from: PartState, times: [Amount; 2], turn: Vector }
        Past: animation::Past { state: PartState, rates: [[f64; 2]; 6] }
        Limb: animation::Limb {
            joint: Option<Handle>, clock: f64, speed: f64, held: Frame, driven: [bool; 4],
            solved: Option<Frame>, stances: [Stance; 2], blend: [Amount; 2], due: Option<Amount>,
            fade: Option<Fade>, past: Option<Past>; tracks = Default::default()
        }
        Goal: animation::Goal {
            part: Handle, top: Option<Handle>, point: Vector, frame: Option<Handle>, counts: [bool; 2],
            clock: f64, is_new: bool; aim = animation::Aim::Still(s2math::Pose::IDENTITY)
        }
    }
}
use mirrors::{Goal, Limb};

impl Animation {
    pub(super) fn of(object: &Key, own: &animation::Animation, gatherer: &mut Gatherer) -> Self {
        let animation::Animation { limbs, goals, clip, guide } = own;
        let limbs = limbs
            .iter()
            .map(|(part, limb)| (plain(part), (plain(limb), Tracks::of(&limb.tracks, gatherer))));
        let limbs = limbs.collect();
        let goals = goals.iter().map(|goal| match &goal.aim {
            animation::Aim::Still(pose) => (plain(goal), Aim::Still(plain(pose))),
            animation::Aim::Path(track) => (plain(goal), Aim::Path(gatherer.pose_track(track))),
        });
        Self {
            object: plain(object),
            limbs,
            goals: goals.collect(),
            clip: *clip,
            guide: plain(guide),
        }
    }

    pub(super) fn add_to(&self, universe: &mut Universe, tables: &Tables) -> Decoded<()> {
        let object = self.object.live_in(&universe.objects)?;
        let record = &universe.objects[object];
        let guide = self.guide.as_ref().map(|it| it.live_in(&universe.joints)).transpose()?;
        let is_of_root = |it: Key| {
            universe.joints[it].is_guide() && universe.joints[it].sites[1].part == Some(record.root)
        };
        let mut is_valid = guide.is_none_or(is_of_root);
        let mut own =
            animation::Animation { clip: self.clip.build()?, guide, ..Default::default() };
        for (part, (limb, tracks)) in &self.limbs {
            let limb = animation::Limb { tracks: tracks.build(tables)?, ..limb.build()? };
            let joints = std::iter::once(None).chain(record.joints().map(Some));
            is_valid &= record.parts().zip(joints).any(|it| it == (part.key(), limb.joint));
            is_valid &= limb.stances.iter().all(|it| it.exactness <= 1.0);
            own.limbs.insert(part.key(), limb);
        }
        for (goal, aim) in &self.goals {
            let aim = match aim {
                Aim::Still(pose) => animation::Aim::Still(pose.build()?),
                &Aim::Path(index) => animation::Aim::Path(entry(&tables.pose_tracks, index)?),
            };
            is_valid &= record.parts().any(|part| part == goal.part.key());
            own.goals.push(animation::Goal { aim, ..goal.build()? });
        }
        require(is_valid, "an animation is not valid")?;
        universe.animations.insert(object, own);
        Ok(())
    }
}

impl Tracks {
    fn of(
        animation::Tracks { numbers, poses, origin }: &animation::Tracks,
        gatherer: &mut Gatherer,
    ) -> Self {
        Self {
            numbers: numbers.each_ref().map(|it| Some(gatherer.track(it.as_ref()?))),
            poses: poses.each_ref().map(|it| Some(gatherer.pose_track(it.as_ref()?))),
            origin: plain(origin),
        }
    }

    fn build(&self, tables: &Tables) -> Decoded<animation::Tracks> {
        let mut tracks = animation::Tracks { origin: self.origin.build()?, ..Default::default() };
        for (track, index) in tracks.numbers.iter_mut().zip(self.numbers) {
            *track = index.map(|it| entry(&tables.tracks, it)).transpose()?;
        }
        for (track, index) in tracks.poses.iter_mut().zip(self.poses) {
            *track = index.map(|it| entry(&tables.pose_tracks, it)).transpose()?;
        }
        Ok(tracks)
    }
}
