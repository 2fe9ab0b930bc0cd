//! Keeps the parts of an Object in states that its joints allow.

use super::linkage::{BASE, Linkage};
use super::{Tie, Universe};
use crate::model::Member;
use crate::sim::{Locks, Motion, Twist};
use glam::DVec3;
use s2math::Pose;
use s2math::spatial::ForceVector;
use s2utils::Key;

/// How far a part may be from where it is asked to be and still count as there, in metres and in
/// radians; and the same per second.
pub const FIT_TOLERANCE: f64 = 1e-6;

/// A part can't have the pose or the velocity that is asked of it.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    /// The first such part.
    pub part: Key,
    /// How far its joint leaves it from that: linear, then angular.
    pub differences: [f64; 2],
}

impl Universe {
    pub(super) fn members(&self, object: Key) -> Vec<Member> {
        self.objects[object].parts().map(|part| self.member(part)).collect()
    }

    /// The trees that an Object's absorbed joints make.
    fn absorbed_linkages(&self, object: Key) -> Vec<Linkage> {
        match self.objects[object].joints().any(|joint| self.joints[joint].absorbed) {
            true => self.absorbed_linkages_of(object, &self.members(object)),
            false => Vec::new(),
        }
    }

    fn absorbed_linkages_of(&self, object: Key, members: &[Member]) -> Vec<Linkage> {
        let mut linkages = self.linkages(object, members, |joint| self.joints[joint].absorbed);
        linkages.retain(Linkage::has_joints);
        linkages
    }

    fn whole_linkage(&self, object: Key, members: &[Member]) -> Linkage {
        let mut linkage = self.linkages(object, members, |_| true).swap_remove(0);
        let moving: Vec<_> = self.moving_freedoms(object).collect();
        let dof = |index| Some(BASE + moving.binary_search(&index).ok()?);
        let ties = self.ties(object).into_iter();
        linkage.tie(ties.filter_map(|it| {
            Some(Tie { follower: dof(it.follower)?, leader: dof(it.leader)?, ..it })
        }));
        linkage
    }

    /// The indices of the generalised coordinates of the joints that aren't frozen.
    fn moving_freedoms(&self, object: Key) -> impl Iterator<Item = usize> {
        let all = self.freedoms(object).enumerate();
        all.filter(|(_, it)| it.joint.is_some() && it.motion != Motion::Static).map(|it| it.0)
    }

    /// Takes the poses nearest to the members' that the joints allow, and keeps the speeds.
    pub(super) fn approach_members(&mut self, object: Key, members: &[Member]) {
        for mut linkage in self.absorbed_linkages_of(object, members) {
            let mut present = self.absorbed_linkages(object).into_iter();
            if let Some(present) = present.find(|it| it.parts == linkage.parts) {
                linkage.start_from(present);
            }
            linkage.approach();
            self.put_linkage(&linkage, true);
        }
    }

    fn put_linkage(&mut self, linkage: &Linkage, placed: bool) {
        for (link, &part) in linkage.parts.iter().enumerate() {
            let mut state = linkage.state(link);
            if !placed {
                state.pose = self.part_pose(part);
            }
            self.put(part, state, placed);
        }
    }

    /// Closes an Object's absorbed joints, in pose and in velocity. Each tree keeps its centre of
    /// mass and its momenta, but for what a fixed base or a lock takes.
    pub(super) fn close_joints(&mut self, object: Key) {
        for mut linkage in self.absorbed_linkages(object) {
            linkage.keep_center();
            linkage.keep_momentum();
            self.put_linkage(&linkage, true);
        }
    }

    /// Passes on to the links whatever the locks have taken from the root's velocity.
    pub(super) fn heed_locks(&mut self, object: Key) {
        if self.objects[object].settings.locks.in_plane(self.plane_normal) != Locks::default() {
            self.close_joints(object);
        }
    }

    /// Applies an impulse at a point in the world, if the part is in a tree of absorbed joints, and
    /// says whether it is.
    pub(super) fn strike_tree(&mut self, part: Key, impulse: ForceVector, point: DVec3) -> bool {
        let mut linkages = self.absorbed_linkages(self.parts[part].object).into_iter();
        let found = linkages.find_map(|it| Some((it.parts.iter().position(|&it| it == part)?, it)));
        let Some((link, mut linkage)) = found else { return false };
        linkage.strike(&[(link, impulse.seen_at(point - self.part_pose(part).position))]);
        self.put_linkage(&linkage, false);
        true
    }

    fn check_fit(&self, linkage: &Linkage, in_pose: bool) -> Result<(), Misfit> {
        let bounds = [FIT_TOLERANCE * self.sim.settings().length_scale, FIT_TOLERANCE];
        let misfit = linkage.first_misfit(in_pose, bounds);
        misfit.map_or(Ok(()), |(part, differences)| Err(Misfit { part, differences }))
    }

    /// Gives each part a pose, with every joint closed and the frozen ones as they are. If that
    /// can't be, it takes the `nearest` poses, or else changes nothing. The speeds are kept.
    pub fn fit_poses(&mut self, object: Key, poses: &[Pose], nearest: bool) -> Result<(), Misfit> {
        let mut members = self.members(object);
        let speeds = self.whole_linkage(object, &members).speeds;
        members.iter_mut().zip(poses).for_each(|(member, &pose)| member.state.pose = pose);
        let mut linkage = self.whole_linkage(object, &members);
        linkage.speeds = speeds;
        linkage.place();
        if nearest {
            linkage.hold_base(self.objects[object].settings.fixed_base);
            linkage.approach();
        } else {
            self.check_fit(&linkage, true)?;
        }
        self.put_linkage(&linkage, true);
        // A follower may have gone round further than its pose shows.
        let moving: Vec<_> =
            self.objects[object].joints().filter(|&it| self.moves(object, it)).collect();
        self.take_turns(moving, &linkage.coordinates[BASE..]);
        Ok(())
    }

    /// The same for the velocities of the parts' origins, of which the nearest are so in kinetic
    /// energy. No part moves.
    pub fn fit_twists(
        &mut self,
        object: Key,
        twists: &[Twist],
        nearest: bool,
    ) -> Result<(), Misfit> {
        let mut members = self.members(object);
        members.iter_mut().zip(twists).for_each(|(member, &twist)| member.state.twist = twist);
        let mut linkage = self.whole_linkage(object, &members);
        if nearest {
            linkage.keep_momentum();
        } else {
            self.check_fit(&linkage, false)?;
        }
        self.put_linkage(&linkage, false);
        Ok(())
    }
}
