//! All that drives an Object from step to step: reels, animations, prescriptions, differentials,
//! wheels and gaits.

use super::{Holder, Universe};
use s2utils::Key;

impl Universe {
    /// Applies the prescriptions and drive laws of the parts that are about to take a step.
    pub(super) fn drive(&mut self, time_step: f64, is_stepped: impl Fn(&Self, Key) -> bool) {
        self.turn_reels(time_step, &is_stepped);
        self.animate(time_step, &is_stepped);
        self.advance_prescriptions(time_step, &is_stepped);
        self.balance_differentials(&is_stepped);
        self.drive_vehicles(time_step, &is_stepped);
    }

    /// Forgets what drives an Object that is going.
    pub(super) fn stop_driving(&mut self, object: Key) {
        self.stop_animation(object);
        self.drop_prescriptions(Holder::Base(object));
        self.vehicles.remove(&object);
        self.drop_character(object);
    }

    /// Calls `mix` with the state of all that drives.
    pub(super) fn hash_driving(&self, mut mix: impl FnMut(Key, &[f64])) {
        self.hash_prescriptions(&mut mix);
        self.hash_characters(&mut mix);
        self.ropes
            .reels
            .iter()
            .for_each(|(&first, it)| mix(first, &[it.goal, it.speed, it.acceleration, it.rate]));
        self.hash_animations(&mut mix);
        self.vehicles.iter().for_each(|(&object, vehicle)| mix(object, &vehicle.spin.to_array()));
    }
}
