//! The state of a cloth or a solid that lasts through any change of Model.

use super::fit::Cloud;
use super::{Tissue, greatest_length};
use crate::sim::Twist;
use cold::{Geometry, GeometryView};
use glam::DVec3;
use s2math::MassProperties;
use s2utils::{CloneInPlace, Codec};

/// What a collider has that can deform. Its geometry has the vertices' places.
#[derive(CloneInPlace, Debug, Codec)]
pub struct Flesh {
    /// What it is made of.
    pub tissue: Tissue,
    /// Of each vertex, relative to the body and in the collider's axes. They have no net momentum.
    pub velocities: Vec<DVec3>,
    /// Of a stiff solid: how far contacts and Constraints have moved each vertex from where its own
    /// forces put it, in the collider's axes. That is their give, and no strain. It may be empty.
    pub dents: Vec<DVec3>,
    /// Whether its body's Model lets it deform.
    pub is_live: bool,
}

impl Flesh {
    /// At rest.
    pub fn new(tissue: Tissue) -> Self {
        let velocities = vec![DVec3::ZERO; tissue.shares.len()];
        Self { velocities, dents: Vec::new(), tissue, is_live: false }
    }

    /// The places of the vertices in a collider's geometry.
    pub fn places(geometry: &Geometry) -> &[DVec3] {
        match geometry.view() {
            GeometryView::Mesh { vertices, .. } => vertices,
            _ => &[],
        }
    }

    /// In the frame of the geometry, which has its present form.
    pub fn mass_properties(&self, geometry: &Geometry, mass: f64) -> MassProperties {
        let cloud = Cloud::of(
            self.tissue.shares.iter().copied().zip(Self::places(geometry).iter().copied()),
        );
        MassProperties { mass, center: cloud.centre, inertia: cloud.inertia * mass }
    }

    /// In joules. What is infinitely stiff holds none.
    pub fn strain_energy(&self, geometry: &Geometry) -> f64 {
        let mut places = Self::places(geometry).to_vec();
        places.iter_mut().zip(&self.dents).for_each(|(place, dent)| *place -= dent);
        self.tissue.strain_energy(&places)
    }

    /// The kinetic energy of its motion relative to its body, for each kilogram.
    pub fn agitation(&self) -> f64 {
        let energies = self.tissue.shares.iter().zip(&self.velocities);
        energies.map(|(share, velocity)| 0.5 * share * velocity.length_squared()).sum()
    }

    /// The greatest speed of that motion.
    pub(crate) fn top_speed(&self) -> f64 {
        greatest_length(&self.velocities)
    }

    /// Takes the motion of the whole out of some velocities, and returns it with the spin that an
    /// angular momentum for each kilogram would give.
    pub(crate) fn take_rigid_motion(
        &self,
        geometry: &Geometry,
        velocities: &mut [DVec3],
        momentum: DVec3,
    ) -> [Twist; 2] {
        let all = self.tissue.shares.iter().copied().zip(Self::places(geometry).iter().copied());
        let cloud = Cloud::of(all.clone());
        let twist = cloud
            .twist(all.clone().zip(&*velocities).map(|((share, place), &it)| (share, place, it)));
        velocities
            .iter_mut()
            .zip(all)
            .for_each(|(it, (_, place))| *it -= twist.at(place - cloud.centre));
        [twist, Twist { linear: DVec3::ZERO, angular: cloud.spin(momentum) }]
    }

    /// Stops that motion, and gives the geometry a tree that fits its present form.
    pub fn freeze(&mut self, geometry: &mut Geometry) {
        self.velocities.fill(DVec3::ZERO);
        if let Ok(fresh) = self.tissue.geometry_at(Self::places(geometry).to_vec()) {
            *geometry = fresh;
        }
    }
}
