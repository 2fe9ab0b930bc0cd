//! A Universe as it is in a snapshot file.
//!
//! An [`Image`] has the physical state and all descriptions, in the plain types of [`mod@format`]. Any
//! release can [rebuild](Image::rebuild) a Universe from it. The *caches* are the Universe as this
//! build lays it out, less what it shares, which they take from the image's [`Tables`].
//!
//! Each engine type is taken apart with no `..` on its way into an image. So a new field doesn't
//! compile until it is written, or is named with `_` as one that a rebuild makes again.

pub mod animation;
mod export;
mod flesh;
pub mod format;
mod import;
mod plain;
mod tables;

pub use format::Image;
pub use plain::{Plain, plain};
pub use tables::Tables;

use super::Universe;
use s2utils::codec::{self, Codec, Decoded};

impl Universe {
    /// Differs between builds whose caches are laid out differently.
    pub const CACHE_LAYOUT: u64 = <Self as Codec>::LAYOUT;

    /// All that the next step depends on, given the tables of its [image](Self::image).
    pub fn caches(&self, tables: &Tables) -> Option<Vec<u8>> {
        codec::encode(self, &tables.shelf())
    }

    /// Undoes [`caches`](Self::caches). It checks their form, and trusts their content.
    pub fn from_caches(bytes: &[u8], tables: &Tables) -> Decoded<Self> {
        let mut universe: Self = codec::decode(bytes, &tables.shelf())?;
        universe.sim.renew_solvers();
        Ok(universe)
    }
}
