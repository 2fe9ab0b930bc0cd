//! What makes a ball joint a place in a rope.

use super::Drive;
use super::joint::Joint;
use s2utils::Codec;

/// Springs against a ball joint's twist and swing, besides any that its axes have. Each array has a
/// stiffness in N·m/rad and a damping in N·m·s/rad. Its stretch is the joint's softness.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Elasticity {
    /// Against the twist.
    pub twist: [f64; 2],
    /// Against both parts of the swing.
    pub bending: [f64; 2],
    /// The further damping of the swing for each newton that the joint carries, in m·s/rad.
    pub chafing: f64,
}

impl Elasticity {
    /// How many of the joint's coordinates it acts on.
    pub(crate) const COORDINATES: usize = 3;
}

impl Joint {
    /// The springs of its elasticity, by coordinate.
    pub(crate) fn elastic_springs(&self) -> impl Iterator<Item = Drive> {
        self.def.elasticity.iter().flat_map(|it| {
            let tension = self.load.0.length();
            let bending = [it.bending[0], it.bending[1] + it.chafing * tension];
            let spring =
                |[stiffness, damping]: [f64; 2]| Drive { stiffness, damping, ..Drive::default() };
            [it.twist, bending, bending].map(spring)
        })
    }

    /// How many of its coordinates a Solver needs rows for.
    pub(crate) fn solved_coordinates(&self) -> usize {
        let elastic = if self.def.elasticity.is_some() { Elasticity::COORDINATES } else { 0 };
        self.def.axes.len().max(elastic)
    }
}
