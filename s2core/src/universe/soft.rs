//! Parts that are cloths or solids, and the places on them.

use super::{Site, Universe};
use crate::model::PartState;
use crate::sim::{BodyProperties, ColliderDef, JointEnd, Locks, Motion};
use crate::soft::{Flesh, Patch};
use glam::DVec3;
use s2math::Pose;
use s2utils::Key;

impl Universe {
    /// The shape of a part that is a cloth or a solid, in any Model. It has no other.
    #[inline]
    pub fn flesh(&self, part: Key) -> Option<(Key, &ColliderDef, &Flesh)> {
        let &[shape] = &self.parts[part].shapes[..] else { return None };
        let collider = self.collider(shape);
        Some((shape, collider, collider.flesh.as_deref()?))
    }

    /// Whether an Object's settings let such a part deform.
    pub fn lets_deform(&self, object: Key) -> bool {
        let settings = &self.objects[object].settings;
        settings.model.get().deforms() && settings.motion_of(true) == Motion::Dynamic
    }

    /// Locks the body of such a part if it is frozen, and has pins to hold it still.
    pub(super) fn nail(&self, part: Key, properties: &mut BodyProperties) {
        if self.flesh(part).is_some_and(|it| it.2.tissue.has_pins())
            && !self.lets_deform(properties.owner)
        {
            properties.locks = Locks { translation: [true; 3], rotation: [true; 3] };
        }
    }

    /// The state of a site on such a part. Its frame is given on the form at rest, and goes with the
    /// cell that is nearest to it there.
    pub(super) fn soft_site_state(&self, site: &Site) -> Option<PartState> {
        let (shape, collider, Flesh { tissue, velocities, .. }) = self.flesh(site.part?)?;
        let (pose, part) = (self.shapes[shape].pose, self.part_state(site.part?));
        let frame = pose.inverse_mul(&site.frame);
        let patch = Patch::new(tissue, tissue.cell_at(&tissue.geometry, frame.position));
        let state =
            patch.state(&part.carrying(&pose), Flesh::places(&collider.geometry), velocities);
        Some(state.carrying(&patch.rest.inverse_mul(&frame)))
    }

    /// The frame on a part, or else on the world, that is at a pose in the world now.
    pub fn frame_at(&self, part: Option<Key>, pose: &Pose) -> Pose {
        let Some(part) = part else { return *pose };
        let rigid = self.part_pose(part).inverse_mul(pose);
        let Some((shape, collider, Flesh { tissue, .. })) = self.flesh(part) else { return rigid };
        let own = self.shapes[shape].pose;
        let cell = tissue.cell_at(&collider.geometry, own.inverse_transform_point(rigid.position));
        // The second round is for a frame that, at rest, is nearer to a cell next to that.
        (0..2).fold(own * Patch::new(tissue, cell).rest, |frame, _| {
            frame * self.site_state(&Site::on(part, frame)).pose.inverse_mul(pose)
        })
    }

    /// Where a joint ends on such a part, which must be live.
    pub(super) fn soft_end(&mut self, site: &Site) -> Option<JointEnd> {
        let (shape, body) = (self.flesh(site.part?)?.0, self.parts[site.part?].body()?);
        self.sim.anchor(body, self.shapes[shape].pose.inverse_mul(&site.frame)).or_else(|| {
            let frame = self.sim.pose(body).inverse_mul(&self.soft_site_state(site)?.pose);
            Some(JointEnd { body: Some(body), frame })
        })
    }

    /// The cell that a site goes with, if its part deforms.
    pub(super) fn cell_of(&self, site: &Site) -> Option<u32> {
        let (shape, _, Flesh { tissue, .. }) = self.flesh(site.part?).filter(|it| it.2.is_live)?;
        Some(tissue.cell_at(
            &tissue.geometry,
            self.shapes[shape].pose.inverse_transform_point(site.frame.position),
        ))
    }

    /// The place and the velocity in the world of each vertex of such a part.
    pub fn vertices(&self, part: Key) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.flesh(part).into_iter().flat_map(move |(shape, collider, flesh)| {
            let PartState { pose, twist } =
                self.part_state(part).carrying(&self.shapes[shape].pose);
            Flesh::places(&collider.geometry).iter().zip(&flesh.velocities).map(
                move |(&place, &velocity)| {
                    let arm = pose.rotation * place;
                    (pose.position + arm, twist.at(arm) + pose.rotation * velocity)
                },
            )
        })
    }
}
