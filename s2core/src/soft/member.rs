//! One cloth or solid in a step: from its frame to vertices in world axes, and back.

use super::beads;
use super::bulk::Nodes;
use super::fit::{Cloud, covariance, refine};
use super::store::{Scratch, Soft};
use super::tissue::Body as Material;
use super::touch::Vertices;
use super::tree::{Bounds, Fitted};
use super::{Flesh, Tissue};
use crate::sim::body::{Body, zero_where};
use crate::sim::collider::Collider;
use crate::sim::settings::{MARGIN_RANGE, STILL_SPEED};
use crate::sim::{Locks, Settings, Twist};
use crate::solver::decay;
use glam::{DMat3, DQuat, DVec3};
use s2math::Pose;
use s2math::lanes::Width;
use std::ops::Range;

/// The fewest and the most substeps in a second.
const RATE_RANGE: [f64; 2] = [480.0, 7680.0];
/// The rate falls once it has been higher than it need be for this long, in seconds.
const CALM_TIME: f64 = 0.25;
/// It then keeps this much more than it needs.
const SPARE: f64 = 1.2;

/// Rates keep to quarter octaves, so that they seldom change.
fn rung(least: f64) -> f64 {
    let mut rungs =
        (0..16).map(|rung| RATE_RANGE[0] * f64::from((4 + rung % 4) << (rung / 4)) / 4.0);
    rungs.find(|&rung| rung >= least).unwrap_or(RATE_RANGE[1])
}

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
    spare: Vec<DVec3>,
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
    frame: Body,
    start: DVec3,
    /// Of all of it, by gravity and what was applied to its frame.
    acceleration: Twist,
    /// The moment of its own forces so far, which should have had none, in m² for each kilogram.
    stray_moment: DVec3,
    /// Over a cloth's threads, in this step.
    sweeps: usize,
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

    /// The substeps in a second that it asks for.
    pub fn rate(&self) -> f64 {
        rung(self.soft.rate)
    }

    /// The same, if something may strike it at this speed, and may go so far in one at most.
    pub fn rate_when_struck(&self, speed: f64, longest: f64) -> f64 {
        // How far they may move in one. Friction can stretch a thread by as much.
        let (surface, tolerance) = (&self.tissue.surface, self.tissue.recipe.tolerance);
        let stride = match self.tissue.is_solid() {
            true => 0.1 * surface.spacing,
            false => (2.0 * tolerance).clamp(0.02, 0.1) * surface.spacing,
        };
        rung(self.soft.rate.max(speed / stride.min(longest)))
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

    /// Finds where its vertices go in a substep, by the forces on it and its bending.
    pub fn predict(&mut self, arrays: &mut Arrays, done: usize, substep: f64) {
        let (range, tissue) = (self.range(), &self.tissue);
        let (places, inverse_masses) =
            (&arrays.places[range.clone()], &arrays.inverse_masses[range.clone()]);
        let (velocities, ends) = (&mut arrays.velocities[range.clone()], &mut arrays.ends[range]);
        for push in
            self.soft.pushes.iter_mut().filter(|it| inverse_masses[it.vertex as usize] > 0.0)
        {
            velocities[push.vertex as usize] += push.acceleration * push.time.clamp(0.0, substep);
        }
        self.soft.pushes.iter_mut().for_each(|push| push.time -= substep);
        let scratch = &mut self.soft.scratch;
        if let Material::Sheet(sheet) = &tissue.body {
            sheet.tune(&mut scratch.gains, inverse_masses, self.mass, substep);
            if done.is_multiple_of(scratch.gains.bending_period) {
                sheet.bend(&scratch.gains, places, velocities, ends, &mut scratch.bends);
            }
        }
        if scratch.bath_time > substep / 2.0 {
            scratch.bath_time -= substep;
            if done == 0 {
                scratch.baths.iter_mut().for_each(|bath| bath.tune(substep));
            }
            velocities
                .iter_mut()
                .zip(&scratch.baths)
                .for_each(|(velocity, bath)| *velocity += bath.kick(*velocity, substep));
        }
        let kick = Twist::ZERO.add_scaled(self.acceleration, substep);
        if kick.angular != DVec3::ZERO {
            velocities
                .iter_mut()
                .zip(places)
                .for_each(|(velocity, place)| *velocity += kick.angular.cross(place - self.start));
        }
        scratch.bends.resize(places.len(), DVec3::ZERO);
        for ((end, velocity), (place, bend)) in
            ends.iter_mut().zip(&mut *velocities).zip(places.iter().zip(&scratch.bends))
        {
            *velocity += kick.linear + bend;
            *end = place + *velocity * substep;
        }
        for vertex in tissue.recipe.pinned.iter().map(|&it| it as usize) {
            (velocities[vertex], ends[vertex]) = (DVec3::ZERO, places[vertex]);
        }
    }

    /// Moves those ends by its own forces.
    pub fn deform(&mut self, arrays: &mut Arrays, done: usize, substep: f64, settings: &Settings) {
        let (range, tissue) = (self.range(), &self.tissue);
        let (places, inverse_masses) =
            (&arrays.places[range.clone()], &arrays.inverse_masses[range.clone()]);
        let (velocities, ends) =
            (&arrays.velocities[range.clone()], &mut arrays.ends[range.clone()]);
        let Soft { scratch, slack, guide, correction, denting, is_grounded, .. } = &mut self.soft;
        let width = settings.width.unwrap_or_else(Width::widest);
        match &tissue.body {
            Material::Sheet(sheet) => {
                let gains = (&scratch.gains.edges[..], &slack[..]);
                self.sweeps += sheet.edges.project(gains, ends, tissue.recipe.tolerance, width);
            }
            Material::Bulk(bulk) => {
                let (mass, shares) = (self.mass, &tissue.shares[..]);
                let (solved, echo) = (&mut arrays.solved[range], &mut arrays.spare);
                // Dents and their speed are in `ends`, but a stiff solid will smooth them out.
                echo.clear();
                if self.is_stiff {
                    let all = places.iter().zip(&*solved).zip(&*denting);
                    echo.extend(
                        all.map(|((place, solved), speed)| place - solved + speed * substep),
                    );
                    if !tissue.has_pins() {
                        let mean: DVec3 =
                            echo.iter().zip(shares).map(|(it, share)| it * share).sum();
                        echo.iter_mut().for_each(|it| *it -= mean);
                    }
                    denting
                        .iter_mut()
                        .zip(places.iter().zip(&*solved))
                        .for_each(|(it, (place, solved))| *it = solved - place);
                }
                correction.iter_mut().zip(&*echo).for_each(|(it, echo)| *it -= echo);
                let nodes = Nodes {
                    starts: if self.is_stiff { solved } else { places },
                    places: ends,
                    correction,
                    inverse_masses,
                    shares,
                    guide,
                    mass,
                    density: mass / tissue.volume,
                    substep,
                    // A hundredth of a fall in one substep, on Earth.
                    slight: 0.1 * settings.length_scale * substep * substep,
                    width,
                };
                bulk.project(&mut scratch.search, nodes);
                correction.iter_mut().zip(&*echo).for_each(|(it, echo)| *it += echo);
                solved.copy_from_slice(ends);
            }
        }
        if !(tissue.has_pins() || *is_grounded) {
            let all = places.iter().zip(&*ends).zip(velocities.iter().zip(&tissue.shares));
            let moment = |((place, end), (velocity, share)): ((&DVec3, &DVec3), (&DVec3, &f64))| {
                (place - self.start).cross((end - place - velocity * substep) * share)
            };
            self.stray_moment += all.map(moment).sum::<DVec3>();
            if done.is_multiple_of(scratch.gains.bending_period.max(1)) {
                let bends = places.iter().zip(&scratch.bends).zip(&tissue.shares);
                let count = scratch.gains.bending_period.min(settings.substeps() - done) as f64;
                self.stray_moment += bends
                    .map(|((place, bend), share)| (place - self.start).cross(bend * share))
                    .sum::<DVec3>()
                    * (count * substep);
            }
        }
    }

    /// Finds how fast its dents have grown in the substep that it has just moved through.
    pub fn follow_dents(&mut self, arrays: &Arrays, substep: f64) {
        if self.is_stiff {
            let now = arrays.places[self.range()].iter().zip(&arrays.solved[self.range()]);
            for (less_old, (place, solved)) in self.soft.denting.iter_mut().zip(now) {
                *less_old = (place - solved + *less_old) / substep;
            }
        }
    }

    /// Takes away the motion of the whole along the axes that its frame has locked.
    pub fn heed_locks(&self, arrays: &mut Arrays) {
        let Locks { translation, rotation } = self.frame.properties.locks;
        if translation != [false; 3] || rotation != [false; 3] {
            let (cloud, twist) = self.whole(arrays);
            let allowed = Twist {
                linear: zero_where(translation, twist.linear),
                angular: zero_where(rotation, twist.angular),
            };
            for index in self.range().filter(|&index| arrays.inverse_masses[index] > 0.0) {
                arrays.velocities[index] +=
                    allowed.add_scaled(twist, -1.0).at(arrays.places[index] - cloud.centre);
            }
        }
    }

    fn whole(&self, arrays: &Arrays) -> (Cloud, Twist) {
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

    /// Chooses the rate of the next step, by the strain that this one's substeps have let through.
    fn pace(&mut self, arrays: &Arrays, settings: &Settings) {
        let (rate, tolerance) = (settings.substep().recip(), self.tissue.recipe.tolerance);
        let strain = match &self.tissue.body {
            Material::Sheet(sheet) => {
                sheet.edges.excess_strain(
                    &self.soft.scratch.gains.edges,
                    &self.soft.slack,
                    &arrays.places[self.range()],
                ) * (self.sweeps as f64 / settings.substeps() as f64)
            }
            Material::Bulk(_) => {
                let deepest =
                    arrays.dents[self.range()].iter().map(|it| it.length()).fold(0.0, f64::max);
                deepest / (settings.substeps() as f64 * self.tissue.surface.spacing)
            }
        };
        // That strain goes with the square of the substep.
        let needed = rate * (strain / tolerance).sqrt();
        let (old, soft) = (self.rate(), &mut self.soft);
        // A solid's dents can't be let off, so it stiffens only for a load that lasts, and by degrees.
        let (higher, patience) = match self.tissue.is_solid() {
            true => (rung(needed.min(1.3 * old)), CALM_TIME / 2.0),
            false => (rung(needed), 0.0),
        };
        let (wanted, patience) = if higher > old {
            (higher, patience)
        } else {
            (rung(SPARE * needed).min(old), CALM_TIME)
        };
        let trend = (wanted - old).signum() * settings.time_step;
        soft.trend = if wanted == old {
            0.0
        } else if soft.trend * trend > 0.0 {
            soft.trend + trend
        } else {
            trend
        };
        if soft.trend.abs() > patience {
            (soft.rate, soft.trend) = (wanted, 0.0);
        }
    }

    /// Makes ready for the substeps that its island has chosen.
    pub fn adapt(&mut self, arrays: &Arrays, settings: &Settings) {
        let (range, soft) = (self.range(), &mut self.soft);
        let last = std::mem::replace(&mut soft.substep, settings.substep());
        if last > 0.0 && last != soft.substep {
            soft.correction.iter_mut().for_each(|it| *it *= (soft.substep / last).powi(2));
        }
        if let Material::Bulk(bulk) = &self.tissue.body {
            self.is_stiff = bulk.is_stiff(self.mass / self.tissue.volume, soft.substep);
            if !self.is_stiff {
                soft.denting.fill(DVec3::ZERO);
            }
        }
        if let Material::Sheet(sheet) = &self.tissue.body
            && last > 0.0
        {
            let (kept, fading) = (
                (soft.substep / last).min(1.0).powi(2),
                decay(CALM_TIME.recip(), settings.time_step),
            );
            sheet.tune(
                &mut soft.scratch.gains,
                &arrays.inverse_masses[range.clone()],
                self.mass,
                last,
            );
            sheet.edges.let_off(
                &soft.scratch.gains.edges,
                &mut soft.slack,
                &arrays.places[range],
                [1.0 - kept, fading],
            );
        }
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
        let top_speed = velocities.iter().map(|it| it.length_squared()).fold(0.0, f64::max).sqrt();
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
