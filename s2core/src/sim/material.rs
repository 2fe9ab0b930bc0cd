//! Surfaces, and what two of them make of a contact.

use s2utils::Codec;

/// How two surfaces' coefficients give the pair's. Of two rules, the later in this list wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Codec)]
pub enum Combine {
    /// (a + b) / 2.
    #[default]
    Average,
    /// √(a·b).
    GeometricMean,
    /// The lesser.
    Min,
    /// a·b.
    Multiply,
    /// The greater.
    Max,
}

impl Combine {
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Average => (a + b) / 2.0,
            Self::GeometricMean => (a * b).sqrt(),
            Self::Min => a.min(b),
            Self::Multiply => a * b,
            Self::Max => a.max(b),
        }
    }
}

/// How a surface behaves in a contact.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Material {
    /// Coulomb's coefficient, static and sliding.
    pub friction: f64,
    /// The speed after an impact over the speed before.
    pub restitution: f64,
    /// The most torque against rolling, per unit of normal force, in metres.
    pub rolling: f64,
    /// The most torque against spinning about the normal, per unit of normal force, in metres.
    pub spinning: f64,
    /// The rule for friction.
    pub friction_combine: Combine,
    /// The rule for restitution.
    pub restitution_combine: Combine,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            friction: 0.5,
            restitution: 0.0,
            rolling: 0.0,
            spinning: 0.0,
            friction_combine: Combine::Average,
            restitution_combine: Combine::Average,
        }
    }
}

impl Material {
    /// The coefficients of a contact between the two.
    pub(crate) fn against(&self, other: &Self) -> Self {
        let friction_combine = self.friction_combine.max(other.friction_combine);
        let restitution_combine = self.restitution_combine.max(other.restitution_combine);
        Self {
            friction: friction_combine.apply(self.friction, other.friction),
            restitution: restitution_combine.apply(self.restitution, other.restitution),
            rolling: self.rolling.max(other.rolling),
            spinning: self.spinning.max(other.spinning),
            friction_combine,
            restitution_combine,
        }
    }
}

/// A material for each triangle or child of a geometry.
#[derive(Clone, Debug, PartialEq)]
pub struct PieceMaterials {
    /// The materials.
    pub palette: Vec<Material>,
    /// For each piece, an index into the palette.
    pub indices: Vec<u16>,
}
