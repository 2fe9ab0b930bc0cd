//! What a cloth or a solid does by itself in a substep, apart from what it touches.

use super::bulk::Nodes;
use super::member::{Arrays, Member};
use super::store::Soft;
use super::tissue::Material;
use crate::sim::body::zero_where;
use crate::sim::{Locks, Settings, Twist};
use glam::DVec3;
use s2math::lanes::Width;

impl Member {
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
        if let Material::Sheet(sheet) = &tissue.material {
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
        match &tissue.material {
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
}
