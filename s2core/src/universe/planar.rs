//! Planar mode: the same locks on every dynamic body, but those that absorbed joints hold in the plane.

use super::Universe;
use crate::sim::Locks;
use crate::tree::Element;
use s2utils::Key;

impl Locks {
    /// These, and those that keep a body in a plane, if the index of its normal is given.
    pub(super) fn in_plane(mut self, normal: Option<usize>) -> Self {
        if let Some(normal) = normal {
            self.translation[normal] = true;
            self.rotation = std::array::from_fn(|axis| self.rotation[axis] || axis != normal);
        }
        self
    }
}

impl Universe {
    /// In planar mode, the index of the world axis that dynamic bodies can only turn about.
    pub fn plane_normal(&self) -> Option<usize> {
        self.plane_normal
    }

    /// Changes that. Bodies stay where they are, and lose the velocity that leaves the plane.
    pub fn set_plane_normal(&mut self, normal: Option<usize>) {
        if std::mem::replace(&mut self.plane_normal, normal) != normal {
            let objects: Vec<_> = self.objects.iter().map(|(object, _)| object).collect();
            for object in objects {
                let record = &self.objects[object];
                if record.settings.enabled && !record.children().is_empty() {
                    self.build_anew(object, record.settings);
                } else {
                    self.retune(object);
                }
            }
        }
    }

    /// The normal of the plane to which the body that a part leads is locked.
    pub(super) fn plane_of(&self, leader: Key) -> Option<usize> {
        self.plane_normal.filter(|_| {
            let mut joints = self.parts[leader].joints().map(|joint| &self.joints[joint]);
            !joints.any(|joint| joint.absorbed && joint.sites[1].part == Some(leader))
        })
    }

    /// Whether a joint must not be absorbed, since it would let its child out of the plane. One on a
    /// part that has no mass must be all the same.
    pub(super) fn needs_plane_locks(&self, joint: Key) -> bool {
        /// In radians.
        const ALIGNED: f64 = 1e-6;
        let Some(normal) = self.plane_normal else { return false };
        let record = &self.joints[joint];
        let frame = self.site_state(&record.sites[0]).pose.rotation;
        let leaves = |element: &Element| match *element {
            Element::Screw { axis, turn, slide } => {
                let mut across = frame * axis;
                let along = std::mem::take(&mut across[normal]);
                (turn != 0.0 && across.length() > ALIGNED)
                    || (slide != 0.0 && along.abs() > ALIGNED)
            }
            Element::Ball => true,
        };
        let mut parts = record.sites.iter().filter_map(|site| site.part);
        let is_held = |part| {
            self.part_mass(part).mass > 0.0 || part == self.objects[self.parts[part].object].root
        };
        record.law.elements().unwrap_or_default().iter().any(leaves) && parts.all(is_held)
    }
}
