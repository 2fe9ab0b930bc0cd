//! The vertices of one cell, taken as a rigid body.

use super::fit::{Cloud, axes_of, covariance, settle};
use super::tissue::Cells;
use super::{Flesh, Tissue, at};
use crate::model::PartState;
use crate::sim::Twist;
use glam::{DQuat, DVec3};
use s2math::{MassProperties, Pose};
use smallvec::SmallVec;

/// A pinned vertex counts as this many times its mass.
const PINNED_WEIGHT: f64 = 1e4;

/// Its frame is at its centre of mass, with the principal axes that it has at rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    /// Each with its share of the patch's mass, and its place in that frame at rest.
    pub(super) vertices: SmallVec<[(u32, f64, DVec3); 10]>,
    /// Of its frame at rest, in the collider's.
    pub rest: Pose,
    /// In the mass of the whole.
    pub share: f64,
    /// For each kilogram.
    pub moments: DVec3,
}

impl Tissue {
    fn cell(&self, cell: u32) -> &[u32] {
        match &self.recipe.cells {
            Cells::Sheet { triangles, .. } => &triangles[cell as usize],
            Cells::Bulk { elements, .. } => &elements[cell as usize],
        }
    }

    /// The cell that is nearest to a point, when the collider has this geometry.
    pub(crate) fn cell_at(&self, geometry: &cold::Geometry, point: DVec3) -> u32 {
        let Cells::Bulk { elements, .. } = &self.recipe.cells else {
            return cold::query::nearest_point(geometry, &Pose::IDENTITY, point).piece;
        };
        let places = Flesh::places(geometry);
        let distance = |element: &[u32; 10]| {
            let corners = at(places, [element[0], element[1], element[2], element[3]]);
            point.distance_squared(corners.iter().sum::<DVec3>() / 4.0)
        };
        elements
            .iter()
            .map(distance)
            .zip(0..)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |it| it.1)
    }
}

impl Patch {
    /// That of a cell alone.
    pub fn of_cell(tissue: &Tissue, cell: u32) -> Self {
        Self::of(tissue, tissue.cell(cell).iter().map(|&id| id as usize))
    }

    /// What a Constraint holds there. In a substep it moves only its patch, which in a stiff solid must
    /// be large, or it would be wrenched out of the rest.
    pub fn new(tissue: &Tissue, cell: u32) -> Self {
        /// It takes in as much as sound crosses in this time, at 1,000 kg/m³, but no more than this
        /// share of the way to the farthest vertex.
        const CROSSING: f64 = 2e-4;
        const MOST_SHARE: f64 = 0.2;
        let (own, rest) = (tissue.cell(cell), &tissue.recipe.rest);
        let Cells::Bulk { young, .. } = tissue.recipe.cells else {
            return Self::of_cell(tissue, cell);
        };
        let centre = own.iter().map(|&id| rest[id as usize]).sum::<DVec3>() / own.len() as f64;
        let farthest = rest.iter().map(|it| it.distance_squared(centre)).fold(0.0, f64::max).sqrt();
        let reach = (CROSSING * (young / 1000.0).sqrt()).min(MOST_SHARE * farthest);
        let is_near = move |&id: &usize| {
            rest[id].distance_squared(centre) < reach * reach && !own.contains(&(id as u32))
        };
        Self::of(tissue, own.iter().map(|&id| id as usize).chain((0..rest.len()).filter(is_near)))
    }

    fn of(tissue: &Tissue, ids: impl Iterator<Item = usize> + Clone) -> Self {
        let weight =
            |id: usize| tissue.shares[id] * if tissue.is_pinned[id] { PINNED_WEIGHT } else { 1.0 };
        let share: f64 = ids.clone().map(weight).sum();
        let cloud = Cloud::of(ids.clone().map(|id| (weight(id) / share, tissue.recipe.rest[id])));
        let axes = MassProperties { mass: 1.0, center: cloud.centre, inertia: cloud.inertia }
            .principal_axes();
        let rest = Pose::new(cloud.centre, axes.rotation);
        let vertex = |id| {
            (id as u32, weight(id) / share, rest.inverse_transform_point(tissue.recipe.rest[id]))
        };
        Self { vertices: ids.map(vertex).collect(), rest, share, moments: axes.moments }
    }

    pub fn ids(&self) -> impl Iterator<Item = usize> + Clone {
        self.vertices.iter().map(|it| it.0 as usize)
    }

    pub(super) fn cloud(&self, places: &[DVec3]) -> Cloud {
        Cloud::of(self.vertices.iter().map(|&(id, weight, _)| (weight, places[id as usize])))
    }

    /// Its pose among vertices at these places, found from a rotation that is near.
    pub(super) fn pose_near(&self, places: &[DVec3], guess: DQuat) -> Pose {
        let all =
            || self.vertices.iter().map(|&(id, weight, rest)| (weight, places[id as usize], rest));
        let centre: DVec3 = all().map(|(weight, place, _)| place * weight).sum();
        let covariance =
            covariance(all().map(|(weight, place, rest)| (weight, place - centre, rest)));
        Pose::new(centre, settle(guess, &covariance))
    }

    pub(super) fn twist(&self, places: &[DVec3], velocities: &[DVec3]) -> Twist {
        let all = self.vertices.iter().map(|&(id, weight, _)| (weight, id as usize));
        self.cloud(places).twist(all.map(|(weight, id)| (weight, places[id], velocities[id])))
    }

    /// Its pose and velocity in the world, given those of the collider.
    pub fn state(&self, collider: &PartState, places: &[DVec3], velocities: &[DVec3]) -> PartState {
        let corners = [0, 1, 2].map(|index| self.vertices[index]);
        let guess = axes_of(corners.map(|it| places[it.0 as usize]))
            * axes_of(corners.map(|it| it.2)).conjugate();
        let own = PartState {
            pose: self.pose_near(places, guess),
            twist: self.twist(places, velocities),
        };
        own.following(&PartState::default(), collider)
    }

    /// Calls `visit` with each vertex and the change in its velocity from an impulse at the centre
    /// and a moment, which are given for each kilogram of the patch.
    pub fn spread(&self, places: &[DVec3], impulse: Twist, mut visit: impl FnMut(usize, DVec3)) {
        let cloud = self.cloud(places);
        let change = Twist { linear: impulse.linear, angular: cloud.spin(impulse.angular) };
        self.ids().for_each(|id| visit(id, change.at(places[id] - cloud.centre)));
    }

    /// The same for an impulse at a point.
    pub fn spread_from(
        &self,
        places: &[DVec3],
        point: DVec3,
        impulse: DVec3,
        visit: impl FnMut(usize, DVec3),
    ) {
        let angular = (point - self.cloud(places).centre).cross(impulse);
        self.spread(places, Twist { linear: impulse, angular }, visit);
    }
}
