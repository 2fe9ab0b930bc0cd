//! Fills the layers that tell of parts, joints and the whole Universe. `page/src/details.js` says
//! what their numbers mean.

use super::layer::{Layer, Reading};
use super::links::Links;
use super::parts::Parts;
use super::scene::Scene;
use crate::Detail;
use crate::recording::format::{Activity, READING_HEAD, Table};
use crate::recording::world::{Patch, World};
use s2api::glam::DVec3;

fn exact(value: f64) -> Reading {
    (value, 0.0)
}

fn within(share: f64, floor: f64) -> impl Fn(f64) -> Reading {
    move |value| (value, (share * value.abs()).max(floor))
}

fn vector(vector: DVec3, share: f64, floor: f64) -> [Reading; 3] {
    let tolerance = (share * vector.length()).max(floor);
    vector.to_array().map(|component| (component, tolerance))
}

pub(super) fn masses(layer: &mut Layer, world: &World, parts: &Parts, scene: &Scene) {
    for &(slot, track) in &parts.shown {
        let (mass, centre) = world.mass(slot);
        let [x, y, z] = vector(centre, 0.0, scene.tracks[track].quanta[0]);
        layer.set(track, &[exact(mass), x, y, z]);
    }
}

pub(super) fn velocities(layer: &mut Layer, world: &World, parts: &Parts) {
    for &(slot, track) in &parts.shown {
        if let Some([linear, angular]) = world.velocities(slot) {
            let linear = vector(linear, 1e-3, 1e-4 * world.settings.length_scale);
            layer.set(track, [linear, vector(angular, 1e-3, 1e-4)].as_flattened());
        }
    }
}

pub(super) fn activities(layer: &mut Layer, world: &World, parts: &Parts) {
    for &(slot, track) in &parts.shown {
        if let &[activity, island] = world.row(Table::Activities, slot) {
            layer.set(track, &[activity, island].map(|word| exact(word as f64)));
        }
    }
}

pub(super) fn contacts(layer: &mut Layer, world: &World, parts: &Parts, scene: &Scene) {
    let mut readings = Vec::new();
    for (&slot, row) in world.rows(Table::Contacts) {
        let Some(track) = parts.track(slot) else { continue };
        readings.clear();
        let place = 32.0 * scene.tracks[track].quanta[0];
        for patch in Patch::all(row) {
            let Some(other) = parts.track(patch.other) else { continue };
            let force = (patch.force.length() / 128.0).max(1e-12);
            readings.extend([other, patch.points().len()].map(|count| exact(count as f64)));
            readings.extend(vector(patch.normal, 1.0 / 128.0, 0.0));
            readings.extend(vector(patch.force, 0.0, force));
            for (point, separation, normal_force) in patch.points() {
                readings.extend(vector(point, 0.0, place));
                readings.extend([
                    within(1.0 / 16.0, place / 256.0)(separation),
                    (normal_force, 4.0 * force),
                ]);
            }
        }
        layer.set(track, &readings);
    }
}

pub(super) fn joints(layer: &mut Layer, world: &World, links: &Links) {
    let mut readings = Vec::new();
    for &(slot, item) in &links.shown {
        let Some((head, rest)) =
            world.row(Table::Readings, slot).split_first_chunk::<READING_HEAD>()
        else {
            continue;
        };
        let head = head.map(f64::from_bits);
        readings.clear();
        for first in [0, 3] {
            readings.extend(vector(DVec3::from_slice(&head[first..]), 1.0 / 512.0, 1e-6));
        }
        readings.extend([head[6], head[7]].map(within(1.0 / 32.0, 1e-9)));
        for [position, velocity, effort] in
            rest.as_chunks().0.iter().map(|it| it.map(f64::from_bits))
        {
            readings.extend([
                (position, 1e-5),
                within(1e-3, 1e-5)(velocity),
                within(1e-3, 1e-6)(effort),
            ]);
        }
        layer.set(item, &readings);
    }
}

/// One item for each quantity that was recorded, in the order of `TOTALS` in the page.
pub(super) fn totals(layer: &mut Layer, world: &World) {
    let has = |detail: Detail| detail.is_in(world.head.details);
    let mut set = |item: usize, value: f64| layer.set(item, &[exact(value)]);
    if let Some([kinetic, gravity, springs]) = world.numbers(Table::Energies, 0) {
        let energies = [kinetic + gravity + springs, kinetic, gravity, springs];
        energies.into_iter().enumerate().for_each(|(item, energy)| set(item, energy));
    }
    if has(Detail::Joints) {
        for (item, word) in [(4, 6), (5, 7)] {
            let errors = world.rows(Table::Readings).values().map(|row| f64::from_bits(row[word]));
            set(item, errors.fold(0.0, f64::max));
        }
    }
    if has(Detail::Contacts) {
        let patches = world.rows(Table::Contacts).values().flat_map(|row| Patch::all(row));
        let (mut depth, mut count) = (0.0f64, 0.0);
        for (_, separation, _) in patches.flat_map(|patch| patch.points()) {
            (depth, count) = (depth.max(-separation), count + 1.0);
        }
        set(6, depth);
        set(7, count);
    }
    if has(Detail::States) {
        let rows = world.rows(Table::Activities).iter();
        let awake = rows.filter(|&(&slot, row)| {
            row[0] != Activity::Asleep as u64 && world.object_of(slot).is_some_and(|it| it.enabled)
        });
        set(8, awake.count() as f64);
    }
}
