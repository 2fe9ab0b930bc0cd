//! What a switch does to the wheels of a vehicle that has their [drive law](super::wheels).

use super::traction::{Ground, Tyre};
use super::wheels::{Footing, never_turns};
use super::{Addition, ObjectSettings, Universe};
use crate::model::{ModelId, Unbuildable};
use crate::sim::{Motion, Twist};
use glam::DVec3;
use s2utils::Key;

impl Universe {
    /// The rule before a switch: wheels that the law takes over are stopped, or their spin would
    /// pitch the lump. Refuses a switch that can't be made.
    pub(super) fn stop_wheels(
        &mut self,
        object: Key,
        to: ModelId,
    ) -> Result<Addition, Unbuildable> {
        let settings = self.objects[object].settings;
        let Some(vehicle) =
            self.vehicles.get(&object).filter(|_| settings.motion == Motion::Dynamic)
        else {
            return Ok(Addition::default());
        };
        self.check_settings(object, &ObjectSettings { model: to, ..settings })?;
        let (before, (joints, mut tyres)) = (self.totals(object), self.wheels(object));
        let (takes_over, own_spin) = (vehicle.models.contains(&to), vehicle.spin);
        let footing = self.footing(&joints, &tyres).or(vehicle.last_footing);
        let spin = own_spin + self.part_state(self.objects[object].root).twist.angular;
        self.vehicles.entry(object).and_modify(|vehicle| {
            vehicle.last_footing = footing;
            if takes_over && never_turns(to) {
                vehicle.spin =
                    footing.map_or(spin, |it| spin.project_onto_normalized(it.ground.up));
            }
        });
        if takes_over {
            for (&joint, tyre) in joints.iter().zip(&mut tyres) {
                self.spin_wheel(joint, tyre, None);
            }
        }
        Ok(Addition::default().plus(&before, &self.totals(object)))
    }

    /// The rule after it: the vehicle turns as it did under the law, and its wheels roll.
    pub(super) fn resume_wheels(&mut self, object: Key, from: ModelId) {
        let settings = self.objects[object].settings;
        let Some(vehicle) = self.vehicles.get_mut(&object) else { return };
        let keeps_spin = never_turns(settings.model) && vehicle.models.contains(&settings.model);
        let spin = if keeps_spin { DVec3::ZERO } else { std::mem::take(&mut vehicle.spin) };
        if settings.motion_of(true) != Motion::Dynamic || !vehicle.models.contains(&from) {
            return;
        }
        let (footing, before) = (vehicle.last_footing, self.totals(object));
        if !never_turns(settings.model) && spin != DVec3::ZERO {
            let root = self.part_state(self.objects[object].root);
            let linear = spin.cross(root.pose.position - before.center);
            self.move_object(
                object,
                None,
                Some(root.twist.add_scaled(Twist { linear, angular: spin }, 1.0)),
            );
        }
        let (joints, mut tyres) = self.wheels(object);
        for (&joint, tyre) in joints.iter().zip(&mut tyres) {
            // In the air, it is to land on level ground that stands still.
            let level = Ground {
                up: -self.sim.settings().gravity.normalize_or_zero(),
                grip: 0.0,
                drag: 0.0,
            };
            self.spin_wheel(
                joint,
                tyre,
                Some(&footing.unwrap_or(Footing { ground: level, part: Key::NONE })),
            );
        }
        self.note_addition(object, &before);
    }

    /// Has a wheel that isn't frozen roll on a footing, or else stand still on its mount.
    fn spin_wheel(&mut self, joint: Key, tyre: &mut Tyre, footing: Option<&Footing>) {
        let record = &self.joints[joint];
        let [mount, hub] = record.pair().map(|site| self.site_state(&site));
        let Some(part) = record.sites[1].part else { return };
        if self.objects[self.parts[part].object].settings.model.get().freezes(&record.law) {
            return;
        }
        tyre.axle = hub.pose.rotation * DVec3::X;
        let rate = footing.map_or(mount.twist.angular.dot(tyre.axle), |footing| {
            let ground = self.ground_twist(footing, hub.pose.position);
            tyre.rolling_rate(hub.twist.linear - ground.linear, footing.ground.up)
        });
        let angular = tyre.axle * (rate - hub.twist.angular.dot(tyre.axle));
        for part in self.skin(part).into_iter().chain([part]) {
            let mut state = self.part_state(part);
            let linear = angular.cross(state.pose.position - hub.pose.position);
            state.twist = state.twist.add_scaled(Twist { linear, angular }, 1.0);
            self.put(part, state, false);
        }
    }
}
