//! What fluids and point gravity do to each vertex.
//!
//! Drag is made linear at the start of a step, and taken implicitly in each substep.

use super::{Flesh, Soft, at};
use crate::field::{Drag, Fields};
use crate::sim::Settings;
use crate::sim::body::Body;
use crate::sim::collider::Collider;
use glam::{DMat3, DVec3};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bath {
    /// Of buoyancy and point gravity.
    acceleration: DVec3,
    flow: DVec3,
    normal: DVec3,
    /// At which its velocity nears the flow's, along the normal and across it, in 1/s.
    rates: [f64; 2],
    /// The share of the difference that goes in a substep: more along the normal, and in any direction.
    shares: [f64; 2],
}

impl Bath {
    pub fn tune(&mut self, substep: f64) {
        let [along, across] = self.rates.map(|rate| rate * substep / (1.0 + rate * substep));
        self.shares = [along - across, across];
    }

    /// The change in a velocity in a substep.
    #[inline]
    pub fn kick(&self, velocity: DVec3, substep: f64) -> DVec3 {
        let lag = self.flow - velocity;
        self.acceleration * substep
            + self.normal * (self.normal.dot(lag) * self.shares[0])
            + lag * self.shares[1]
    }
}

impl Soft {
    /// Works that out for the coming step, which starts at `time`.
    pub fn bathe(
        &mut self,
        body: &Body,
        collider: &Collider,
        fields: &Fields,
        time: f64,
        settings: &Settings,
    ) {
        let Some(Flesh { tissue, velocities, .. }) = collider.def.flesh.as_deref() else { return };
        let (places, pose, baths) =
            (Flesh::places(&collider.def.geometry), collider.pose(body), &mut self.scratch.baths);
        baths.clear();
        baths.resize(places.len(), Bath::default());
        self.scratch.bath_time = settings.time_step;
        for &triangle in tissue.surface.triangles.iter().filter(|_| !fields.fluids.is_empty()) {
            let [a, b, c] = at(places, triangle);
            let area = (b - a).cross(c - a) / 6.0;
            triangle.into_iter().for_each(|vertex| baths[vertex as usize].normal += area);
        }
        let (usual, sides) = if tissue.is_solid() {
            (Drag { lift: None, ..Drag::PLATE }, 0.5)
        } else {
            (Drag::PLATE, 1.0)
        };
        let (drag, axes) =
            (collider.def.drag.as_deref().unwrap_or(&usual), DMat3::from_quat(pose.rotation));
        let (properties, spacing) = (&body.properties, tissue.surface.spacing);
        let mut sample = None;
        for (index, bath) in baths.iter_mut().enumerate() {
            let point = pose.position + axes * places[index];
            let pull = fields.pull_at(point, properties.owner, settings.time_step / 2.0);
            bath.acceleration = pull * properties.gravity_scale;
            let (normal, area) = (axes * bath.normal).normalize_and_length();
            bath.normal = normal;
            // A vertex stands for what is round it, and so enters a fluid by degrees.
            let (mut density, mut wet, mut densest) = (0.0, 0.0, None);
            for fluid in &fields.fluids {
                let depth = fluid.level - fields.up.dot(point);
                let share = (depth / spacing + 0.5).clamp(0.0, 1.0);
                if share > wet && fluid.spans(point + fields.up * (depth - 1e-5).min(0.0)) {
                    density += fluid.density * (share - std::mem::replace(&mut wet, share));
                    densest.get_or_insert((fluid, share));
                }
            }
            let Some((fluid, share)) = densest else { continue };
            // Gusts are far larger than a cell.
            let is_near = |&(from, at, _): &(_, DVec3, _)| {
                std::ptr::eq(from, fluid) && at.distance_squared(point) < 9.0 * spacing * spacing
            };
            sample = sample.filter(is_near);
            bath.flow = sample
                .get_or_insert_with(|| {
                    (fluid, point, fluid.velocity(point, time + settings.time_step / 2.0))
                })
                .2;
            let (gravity, buoyancy) =
                (settings.gravity + pull, density * tissue.volume / properties.mass);
            bath.acceleration -= gravity * buoyancy;
            let velocity =
                body.twist.at(point - body.pose.position) + axes * velocities[index] - bath.flow;
            let resistance = drag.on_sheet(density, area * sides, normal, velocity);
            let per_mass = velocity.length() / (tissue.shares[index] * properties.mass);
            // Waves carry away the motion of what floats.
            let waves = if share < 1.0 {
                2.0 * fluid.settling * (gravity.length() * buoyancy / (share * spacing)).sqrt()
            } else {
                0.0
            };
            bath.rates = [resistance.normal, resistance.tangential].map(|it| it * per_mass + waves);
        }
    }
}
