//! One cloth or solid in a step: from its frame to vertices in world axes, and back.

use super::beads;
use super::fit::{Cloud, covariance, refine};
use super::store::{Scratch, Soft};
use super::touch::Vertices;
use super::tree::{Bounds, Fitted};
use super::{Flesh, Tissue, greatest_length};
use crate::sim::body::Body;
use crate::sim::collider::Collider;
use crate::sim::settings::{MARGIN_RANGE, STILL_SPEED};
use crate::sim::{Settings, Twist};
use crate::solver::decay;
use glam::{DMat3, DQuat, DVec3};
use s2math::Pose;
use std::ops::Range;

/// The vertices of an island, relative to its origin.
#[derive(Debug, Default)]
pub(super) struct Arrays {
    pub places: Vec<DVec3>,
    pub velocities: Vec<DVec3>,
    /// Where each is about to go.
    pub ends: Vec<DVec3>,
    /// Zero for those that are pinned.
    pub inverse_masses: Vec<f64>,
    /// What each was foreseen to do at the last search: its place, and its velocity.
    pub searched: Vec<[DVec3; 2]>,
    /// For a solid, how far contacts and Constraints have moved each in this step.
    pub dents: Vec<DVec3>,
    /// For a stiff one: where its own forces last put each, and room to work in.
    pub solved: Vec<DVec3>,
    pub spare: Vec<DVec3>,
}

impl Arrays {
    pub fn vertices(&mut self) -> Vertices<'_> {
        Vertices {
            starts: &self.places,
            ends: &mut self.ends,
            inverse_masses: &self.inverse_masses,
        }
    }
}

#[derive(Debug)]
pub(super) struct Member {
    pub body: u32,
    pub collider: u32,
    pub tissue: Tissue,
    /// Taken from the store for the step.
    pub soft: Soft,
    /// The index of its first vertex in the island.
    pub first: u32,
    pub mass: f64,
    /// How near things must come to get a touch, in metres.
    pub margin: f64,
    /// The same for a vertex and what is rigid, which is cheap to watch.
    pub leeway: f64,
    /// Its mean velocity at the last search.
    pub drift: DVec3,
    /// Its frame at the step's start.
    pub frame: Body,
    pub start: DVec3,
    /// Of all of it, by gravity and what was applied to its frame.
    pub acceleration: Twist,
    /// The moment of its own forces so far, which should have had none, in m² for each kilogram.
    pub stray_moment: DVec3,
    /// Over a cloth's threads, in this step.
    pub sweeps: usize,
    last_surprise: f64,
    /// Whether anything has touched or held it in this step.
    pub is_loaded: bool,
    /// Whether it is a solid whose substeps need its matrix.
    pub is_stiff: bool,
}

impl Member {
    pub fn load(
        (id, body): (u32, &Body),
        (collider, flesh): (&Collider, &Flesh),
        mut soft: Soft,
        origin: DVec3,
        arrays: &mut Arrays,
        settings: &Settings,
    ) -> Self {
        let (tissue, mass, first) =
            (flesh.tissue.clone(), body.properties.mass, arrays.places.len());
        let (pose, start) = (collider.pose(body), body.pose.position - origin);
        let (axes, offset) =
            (DMat3::from_quat(pose.rotation), body.pose.rotation * collider.def.pose.position);
        for (index, (&place, &velocity)) in
            Flesh::places(&collider.def.geometry).iter().zip(&flesh.velocities).enumerate()
        {
            let (arm, is_free) = (offset + axes * place, !tissue.is_pinned[index]);
            arrays.places.push(start + arm);
            arrays
                .solved
                .push(start + arm - flesh.dents.get(index).map_or(DVec3::ZERO, |it| axes * it));
            arrays.velocities.push(if is_free {
                body.twist.at(arm) + axes * velocity
            } else {
                DVec3::ZERO
            });
            arrays.inverse_masses.push(if is_free {
                (tissue.shares[index] * mass).recip()
            } else {
                0.0
            });
        }
        let mut acceleration =
            Twist { linear: body.free_acceleration(settings), angular: DVec3::ZERO };
        if body.applied.angular != DVec3::ZERO {
            let (rotation, moments) = (body.pose.rotation, body.properties.moments / mass);
            let cloud = Cloud::of(
                tissue.shares.iter().copied().zip(arrays.places[first..].iter().copied()),
            );
            acceleration.angular =
                cloud.spin(rotation * (rotation.conjugate() * body.applied.angular * moments));
        }
        if tissue.is_solid() {
            if soft.guide.is_empty() {
                soft.guide.extend(Flesh::places(&collider.def.geometry));
            }
            let search = &mut soft.scratch.search;
            search.rotation = (pose.rotation * soft.guide_rotation).normalize();
            soft.correction.resize(tissue.shares.len(), DVec3::ZERO);
            soft.denting.resize(tissue.shares.len(), DVec3::ZERO);
        }
        let last_surprise = std::mem::take(&mut soft.surprise);
        let (collider, first, frame) = (body.colliders[0], first as u32, body.bare_copy());
        let (margin, drift, stray_moment) = Default::default();
        Self {
            body: id,
            collider,
            tissue,
            soft,
            first,
            mass,
            margin,
            leeway: 0.0,
            is_loaded: false,
            is_stiff: false,
            sweeps: 0,
            drift,
            frame,
            start,
            acceleration,
            stray_moment,
            last_surprise,
        }
    }

    pub fn range(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.tissue.shares.len()
    }

    /// Its corners among the island's vertices.
    #[inline]
    pub fn triangle(&self, index: u32) -> [u32; 3] {
        let [a, b, c] = self.tissue.surface.triangles[index as usize];
        [self.first + a, self.first + b, self.first + c]
    }

    pub fn fitted(&self) -> Fitted<'_> {
        Fitted(&self.tissue.surface.tree, &self.soft.scratch.fittings[0])
    }

    pub fn beads(&self) -> Fitted<'_> {
        Fitted(&self.tissue.surface.bead_tree, &self.soft.scratch.fittings[1])
    }

    /// How far a vertex may leave its path before touches are looked for again.
    pub fn least_margin(&self, settings: &Settings) -> f64 {
        let own = (0.1 * self.tissue.surface.spacing).min(MARGIN_RANGE[1] * settings.length_scale);
        own.max(settings.gravity.length() * settings.time_step * settings.time_step)
    }

    /// Fits its tree to its vertices' paths in so much time.
    pub fn prepare_search(&mut self, arrays: &mut Arrays, time: f64, settings: &Settings) {
        let (range, surface) = (self.range(), &self.tissue.surface);
        let (places, velocities) =
            (&arrays.places[range.clone()], &arrays.velocities[range.clone()]);
        self.margin = self.least_margin(settings)
            + self.last_surprise.max(self.soft.surprise).min(0.5 * surface.spacing);
        self.leeway = self.margin + surface.spacing.min(MARGIN_RANGE[1] * settings.length_scale);
        self.drift = velocities.iter().zip(&self.tissue.shares).map(|(it, share)| it * share).sum();
        let spare = self.tissue.radius + self.margin / 2.0;
        let Scratch { paths, fittings, clusters, .. } = &mut self.soft.scratch;
        paths.clear();
        for ((&place, &velocity), searched) in
            places.iter().zip(velocities).zip(&mut arrays.searched[range])
        {
            let end = place + (velocity - self.drift) * time;
            paths.push(Bounds::new(place.min(end) - spare, place.max(end) + spare));
            *searched = [place, velocity];
        }
        surface.tree.fit(&mut fittings[0], |triangle| {
            let [a, b, c] = surface.triangles[triangle];
            paths[a as usize].union(paths[b as usize]).union(paths[c as usize])
        });
        let path = |vertex: usize| [places[vertex], (velocities[vertex] - self.drift) * time];
        beads::gather(surface, path, clusters);
        surface.bead_tree.fit(&mut fittings[1], |cluster| clusters[cluster].bounds());
    }

    /// Notes the farthest that a vertex has gone from the path that was searched so long ago, and returns it.
    pub fn note_stray(&mut self, arrays: &Arrays, time: f64) -> f64 {
        let all = arrays.places[self.range()].iter().zip(&arrays.searched[self.range()]);
        let most = all
            .map(|(place, [from, velocity])| place.distance_squared(from + velocity * time))
            .fold(0.0, f64::max);
        self.soft.surprise = self.soft.surprise.max(most.sqrt());
        most.sqrt()
    }

    pub fn whole(&self, arrays: &Arrays) -> (Cloud, Twist) {
        let all =
            self.tissue.shares.iter().copied().zip(arrays.places[self.range()].iter().copied());
        let cloud = Cloud::of(all.clone());
        (
            cloud,
            cloud.twist(
                all.zip(&arrays.velocities[self.range()])
                    .map(|((share, place), &it)| (share, place, it)),
            ),
        )
    }

    /// Leaves its vertices in the collider, and the motion of the whole in the frame.
    pub fn store(
        &mut self,
        arrays: &mut Arrays,
        body: &mut Body,
        collider: &mut Collider,
        settings: &Settings,
    ) {
        let time = settings.time_step;
        self.soft.pushes.retain(|push| push.time > 1e-6 * time);
        self.pace(arrays, settings);
        let (cloud, rough) = self.whole(arrays);
        let (places, velocities) =
            (&mut arrays.places[self.range()], &mut arrays.velocities[self.range()]);
        let (tissue, properties) = (&self.tissue, self.frame.properties);
        let fading = decay(tissue.recipe.damping, time);
        let kept = if tissue.has_pins() { fading } else { 1.0 };
        // Under a load, that is no small error of a spin, and to put it right could add energy.
        let is_free = !tissue.is_solid() || !self.is_loaded;
        let spin =
            rough.angular - cloud.spin(self.stray_moment / settings.substep()) * f64::from(is_free);
        let twist = Twist {
            linear: rough.linear * (kept * decay(properties.linear_damping, time)),
            angular: spin * (kept * decay(properties.angular_damping, time)),
        };
        body.restore(self.frame.bare_copy());
        let before = collider.pose(body).rotation;
        let all = tissue.shares.iter().zip(&*places).zip(&tissue.recipe.rest);
        let covariance =
            covariance(all.map(|((&share, place), &rest)| (share, place - cloud.centre, rest)));
        let guess = s2math::rotation::from_vector(twist.angular * time) * before;
        let turn: DQuat = refine(guess, &covariance).0 * before.conjugate();
        let moved =
            Twist { linear: cloud.centre - self.start, angular: s2math::rotation::to_vector(turn) };
        let twist = body.allowed(twist);
        body.finish_step(twist, moved, turn, settings);
        let Some(flesh) = collider.def.flesh.as_deref_mut() else { return };
        let top_speed = greatest_length(velocities);
        body.diverged |= !Twist { linear: DVec3::X * top_speed, ..Twist::ZERO }.is_sane();
        flesh.dents.clear();
        if body.diverged {
            flesh.velocities.fill(DVec3::ZERO);
            self.soft = Soft { anchors: std::mem::take(&mut self.soft.anchors), ..Soft::default() };
            return;
        }
        let back = (Pose::new(cloud.centre, body.pose.rotation) * collider.def.pose).inverse();
        let axes = DMat3::from_quat(back.rotation);
        for ((own, place), velocity) in flesh.velocities.iter_mut().zip(&*places).zip(&*velocities)
        {
            *own = axes * ((velocity - rough.at(place - cloud.centre)) * fading);
        }
        if self.is_stiff {
            let solved = &arrays.solved[self.range()];
            flesh.dents.extend(places.iter().zip(solved).map(|(place, it)| axes * (place - it)));
        }
        places.iter_mut().for_each(|place| *place = back.position + axes * *place);
        let olds = Flesh::places(&collider.def.geometry).iter().zip(&*places);
        body.odometer +=
            olds.map(|(old, new)| old.distance_squared(*new)).fold(0.0, f64::max).sqrt();
        collider.def.geometry.deform(places);
        collider.measure();
        self.soft.guide_rotation = (back.rotation * self.soft.scratch.search.rotation).normalize();
        body.bounded_until = f64::NEG_INFINITY;
        if top_speed >= STILL_SPEED * settings.length_scale {
            body.still_time = 0.0;
        }
    }
}
