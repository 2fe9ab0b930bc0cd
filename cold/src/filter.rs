//! Layers and masks.

use s2utils::Codec;

/// Says which shapes may meet: each belongs to some of 32 layers, and has a mask of the layers
/// that it meets.
///
/// ```
/// use cold::Filter;
///
/// let (terrain, debris) = (0b01, 0b10);
/// let chip = Filter::new(debris, terrain);
/// assert!(chip.accepts(Filter::new(terrain, u32::MAX)));
/// assert!(!chip.accepts(chip));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Codec)]
pub struct Filter {
    layers: u32,
    mask: u32,
}

impl Filter {
    /// In every layer, and meets every layer. This is the default.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);

    /// Meets nothing.
    pub const NONE: Self = Self::new(0, 0);

    /// A member of `layers` that meets the members of `mask`. Each bit is a layer.
    #[inline]
    pub const fn new(layers: u32, mask: u32) -> Self {
        Self { layers, mask }
    }

    /// The layers that this belongs to.
    #[inline]
    pub const fn layers(self) -> u32 {
        self.layers
    }

    /// The layers that this meets.
    #[inline]
    pub const fn mask(self) -> u32 {
        self.mask
    }

    /// Whether each of the two has a layer in the other's mask.
    #[inline]
    pub const fn accepts(self, other: Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::ALL
    }
}
