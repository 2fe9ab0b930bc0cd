//! A part that is rigid with the first of its Object, as the wheel of a lump is, takes no room in
//! the motion stream: it rides on that part's track.

use super::scene::{Ride, Scene};
use s2api::Pose;

/// In metres: how far the page may draw a part from where it was, and that as a share of its radius.
const TOLERANCE: f64 = 5e-4;
const RELATIVE_TOLERANCE: f64 = 1e-3;
/// The share of the tolerance by which a rider may stray from its seat.
const SLACK: f64 = 1.0 / 16.0;

#[derive(Default)]
pub(super) struct Rider {
    /// The track that it was last measured from, and its pose there: as it was when the ride began.
    seat: Option<(usize, Pose)>,
    is_riding: bool,
}

/// The first part of an Object, in this frame.
#[derive(Clone, Copy)]
pub(super) struct Mount {
    pub track: usize,
    pub pose: Pose,
    pub has_moved: bool,
}

impl Rider {
    /// Whether the part rides in this frame.
    pub fn rides(
        &mut self,
        track: usize,
        pose: Pose,
        mount: Option<Mount>,
        scene: &mut Scene,
    ) -> bool {
        let seat = mount.map(|mount| (mount.track, mount.pose.inverse_mul(&pose)));
        let radius = scene.tracks[track].radius;
        let tolerance = TOLERANCE.min(RELATIVE_TOLERANCE * radius);
        let strayed = match (self.seat, seat) {
            (Some((was_on, old)), Some((on, new))) if was_on == on => {
                let turn = 2.0 * (old.rotation - new.rotation).length();
                old.position.distance(new.position) + turn * radius
            }
            _ => f64::INFINITY,
        };
        if self.is_riding && strayed <= SLACK * tolerance {
            return true;
        }
        self.dismount(track, scene);
        self.seat = seat;
        // Only what is truly rigid mounts, so that rides are few.
        if let Some((on, pose)) = seat.filter(|_| strayed < 1e-4 * SLACK * tolerance) {
            let [length, turn] = scene.tracks[on].quanta;
            let error = 0.87 * length + 2.0 * turn * (pose.position.length() + radius);
            if mount.is_some_and(|it| it.has_moved) && error <= (1.0 - 2.0 * SLACK) * tolerance {
                let life = scene.life_from_now();
                let pose = super::scene::PagePose::rounded(pose);
                scene.tracks[track].rides.push(Ride { on, pose, life });
                scene.extras += 1;
                self.is_riding = true;
            }
        }
        self.is_riding
    }

    pub fn dismount(&mut self, track: usize, scene: &mut Scene) {
        let frame = scene.frame();
        if let Some(ride) = scene.tracks[track].rides.last_mut().filter(|_| self.is_riding) {
            ride.life.until = Some(frame);
        }
        *self = Self::default();
    }
}
