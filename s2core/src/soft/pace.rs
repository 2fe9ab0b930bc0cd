//! How many substeps a cloth or a solid asks for, and what it does when they change.

use super::member::{Arrays, Member};
use super::tissue::Material;
use crate::sim::Settings;
use crate::solver::decay;
use glam::DVec3;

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

impl Member {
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

    /// Chooses the rate of the next step, by the strain that this one's substeps have let through.
    pub fn pace(&mut self, arrays: &Arrays, settings: &Settings) {
        let (rate, tolerance) = (settings.substep().recip(), self.tissue.recipe.tolerance);
        let strain = match &self.tissue.material {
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
        if let Material::Bulk(bulk) = &self.tissue.material {
            self.is_stiff = bulk.is_stiff(self.mass / self.tissue.volume, soft.substep);
            if !self.is_stiff {
                soft.denting.fill(DVec3::ZERO);
            }
        }
        if let Material::Sheet(sheet) = &self.tissue.material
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
}
