//! How surfaces rub and bounce.

/// The surface of a shape, or of some of its triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Coulomb's coefficient; 0.5 by default.
    pub friction: f64,
    /// The speed after an impact over the speed before it, from 0 (the default) to 1.
    pub restitution: f64,
    /// The most torque against rolling per unit of normal force, in metres; 0 by default. A pair
    /// uses the larger of its two.
    pub rolling_resistance: f64,
    /// The same, against turning about the contact normal.
    pub spinning_resistance: f64,
    /// How a pair's friction follows from its two materials.
    pub friction_combine: Combine,
    /// How a pair's restitution follows from its two materials.
    pub restitution_combine: Combine,
}

/// Makes one value of two materials' values. Where they ask for different rules, the later one in
/// this list wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// (a + b) / 2.
    #[default]
    Average,
    /// √(a·b).
    GeometricMean,
    /// The smaller.
    Min,
    /// a·b.
    Multiply,
    /// The larger.
    Max,
}

impl Default for Material {
    fn default() -> Self {
        Self::new()
    }
}

impl Material {
    /// Friction 0.5, and nothing else.
    pub const fn new() -> Self {
        Self {
            friction: 0.5,
            restitution: 0.0,
            rolling_resistance: 0.0,
            spinning_resistance: 0.0,
            friction_combine: Combine::Average,
            restitution_combine: Combine::Average,
        }
    }

    /// Sets the coefficient of friction.
    pub const fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets the restitution, from 0 to 1.
    pub const fn restitution(self, restitution: f64) -> Self {
        Self { restitution, ..self }
    }

    /// Sets the resistance to rolling, in metres.
    pub const fn rolling_resistance(self, rolling_resistance: f64) -> Self {
        Self { rolling_resistance, ..self }
    }

    /// Sets the resistance to turning about the contact normal, in metres.
    pub const fn spinning_resistance(self, spinning_resistance: f64) -> Self {
        Self { spinning_resistance, ..self }
    }

    /// Sets the rule for a pair's friction.
    pub const fn friction_combine(self, friction_combine: Combine) -> Self {
        Self { friction_combine, ..self }
    }

    /// Sets the rule for a pair's restitution.
    pub const fn restitution_combine(self, restitution_combine: Combine) -> Self {
        Self { restitution_combine, ..self }
    }
}
