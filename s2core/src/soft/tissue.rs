//! What never changes of a cloth or a solid.

use super::elements::Elements;
use super::sheet::Sheet;
use super::surface::Surface;
use cold::{Geometry, GeometryError};
use glam::DVec3;
use s2utils::Codec;
use s2utils::codec::{Decoded, Flaw, Reader, Writer};
use std::ops::Deref;
use std::sync::Arc;

/// The most triangles of a cloth.
pub const MAX_CELLS: usize = 1 << 19;
/// The most tetrahedra of a solid, whose matrix must be factored.
pub const MAX_ELEMENTS: usize = 1 << 13;

/// A cloth or a solid, as it is described. Units are SI.
#[derive(Clone, Debug, Codec)]
pub struct Recipe {
    /// Of each vertex, when nothing is strained.
    pub rest: Vec<DVec3>,
    /// What joins them.
    pub cells: Cells,
    /// The vertices that stay where they are in the world.
    pub pinned: Vec<u32>,
    /// The rate at which all motion but that of the whole decays.
    pub damping: f64,
    /// The strain by which the solver may miss, before it shortens its substeps.
    pub tolerance: f64,
}

/// The cells of a mesh, and their material.
#[derive(Clone, Debug, Codec)]
#[allow(missing_docs)]
pub enum Cells {
    Sheet {
        triangles: Vec<[u32; 3]>,
        /// The edges that run across the weave, and so resist shear.
        bias: Vec<[u32; 2]>,
        thickness: f64,
        /// These two are in N/m, and may be infinite.
        stretch: f64,
        shear: f64,
        /// In N·m.
        bending: f64,
    },
    Bulk {
        /// Four corners, and then the middles of the [edges](super::lattice::EDGES).
        elements: Vec<[u32; 10]>,
        young: f64,
        poisson: f64,
    },
}

/// Why a [`Recipe`] can't be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Fault {
    #[error("it has {0} cells, but must have from 1 to {1}")]
    Count(usize, usize),
    #[error("it names vertex {0}, which it doesn't have")]
    Index(u32),
    #[error("cell {0} is flat")]
    Flat(usize),
    #[error("vertex {0} is in no cell")]
    Loose(usize),
    #[error("its material is not valid")]
    Material,
    #[error(transparent)]
    Geometry(#[from] GeometryError),
}

#[derive(Debug)]
pub(super) enum Material {
    Sheet(Sheet),
    Bulk(Elements),
}

/// A [`Recipe`], with all that follows from it. Clones share it.
#[derive(Clone, Debug)]
pub struct Tissue(Arc<Made>);

/// What a [`Tissue`] holds.
#[derive(Debug)]
pub struct Made {
    /// What it was made from.
    pub recipe: Recipe,
    /// Its surface at rest, with every vertex.
    pub geometry: Geometry,
    /// In m³.
    pub volume: f64,
    /// Of each vertex in the mass.
    pub(crate) shares: Vec<f64>,
    pub(crate) is_pinned: Vec<bool>,
    /// How far the surface lies outside its triangles, in metres.
    pub(crate) radius: f64,
    pub(super) material: Material,
    pub(super) surface: Surface,
}

impl Recipe {
    fn check(&self) -> Result<(), Fault> {
        let (count, most, ids, is_valid) = match &self.cells {
            Cells::Sheet { triangles, thickness, stretch, shear, bending, .. } => {
                let is_valid = [thickness, stretch, shear].iter().all(|&&it| it > 0.0)
                    && thickness.is_finite()
                    && (0.0..f64::INFINITY).contains(bending);
                (triangles.len(), MAX_CELLS, triangles.as_flattened(), is_valid)
            }
            Cells::Bulk { elements, young, poisson } => {
                let is_valid = *young > 0.0 && young.is_finite() && (0.0..0.5).contains(poisson);
                (elements.len(), MAX_ELEMENTS, elements.as_flattened(), is_valid)
            }
        };
        if !(1..=most).contains(&count) {
            return Err(Fault::Count(count, most));
        }
        if let Some(&id) =
            ids.iter().chain(&self.pinned).find(|&&id| id as usize >= self.rest.len())
        {
            return Err(Fault::Index(id));
        }
        if !(is_valid && self.damping >= 0.0 && self.tolerance > 0.0) {
            return Err(Fault::Material);
        }
        // This refuses coordinates that are not finite.
        Ok(Geometry::mesh(&self.rest, [[0; 3]]).map(drop)?)
    }
}

impl Tissue {
    /// Checks a recipe, and works out the rest.
    pub fn new(recipe: Recipe) -> Result<Self, Fault> {
        recipe.check()?;
        let (rest, mut shares) = (&recipe.rest, vec![0.0; recipe.rest.len()]);
        let (material, triangles, thickness) = match &recipe.cells {
            Cells::Sheet { triangles, bias, thickness, stretch, shear, bending } => {
                let stiffnesses = [*stretch, *shear, *bending];
                let sheet = Sheet::new(rest, triangles, bias, stiffnesses, &mut shares)?;
                (Material::Sheet(sheet), triangles.clone(), Some(*thickness))
            }
            Cells::Bulk { elements, young, poisson } => {
                let bulk = Elements::new(rest, elements, *young, *poisson, &mut shares)?;
                (Material::Bulk(bulk), super::lattice::skin(rest, elements), None)
            }
        };
        if let Some(vertex) = shares.iter().position(|&share| share == 0.0) {
            return Err(Fault::Loose(vertex));
        }
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        let mut is_pinned = vec![false; rest.len()];
        recipe.pinned.iter().for_each(|&vertex| is_pinned[vertex as usize] = true);

        /// The skin of a solid, as a share of its edges: enough to tell which side a vertex is on.
        const SKIN: f64 = 0.002;
        let geometry = Geometry::mesh(rest, &triangles)?;
        let surface = Surface::new(
            rest,
            triangles,
            if let Material::Sheet(sheet) = &material { Some(sheet.threads()) } else { None },
        );
        let radius = thickness.map_or(SKIN * surface.spacing, |thickness| thickness / 2.0);
        let volume = total * thickness.unwrap_or(1.0);
        Ok(Self(Arc::new(Made {
            recipe,
            geometry,
            volume,
            shares,
            is_pinned,
            radius,
            material,
            surface,
        })))
    }
}

impl Made {
    /// Whether any vertex is held in the world.
    pub fn has_pins(&self) -> bool {
        !self.recipe.pinned.is_empty()
    }

    /// How many vertices aren't.
    pub fn free_vertices(&self) -> usize {
        self.is_pinned.iter().filter(|&&it| !it).count()
    }

    pub(super) fn is_solid(&self) -> bool {
        matches!(self.material, Material::Bulk(_))
    }

    /// Its surface with its vertices at other places.
    pub fn geometry_at(&self, places: Vec<DVec3>) -> Result<Geometry, GeometryError> {
        Geometry::mesh(places, &self.surface.triangles)
    }

    /// Its volume with its vertices at these places.
    pub fn volume_at(&self, places: &[DVec3]) -> f64 {
        match &self.material {
            Material::Sheet(_) => self.volume,
            Material::Bulk(bulk) => bulk.volume(places),
        }
    }

    pub(super) fn strain_energy(&self, places: &[DVec3]) -> f64 {
        match &self.material {
            Material::Sheet(sheet) => sheet.energy(places),
            Material::Bulk(bulk) => bulk.energy(places),
        }
    }
}

impl Deref for Tissue {
    type Target = Made;

    fn deref(&self) -> &Made {
        &self.0
    }
}

impl Codec for Tissue {
    const LAYOUT: u64 = Recipe::LAYOUT;

    fn encode(&self, out: &mut Writer<'_>) {
        self.recipe.encode(out);
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        Self::new(Recipe::decode(input)?).map_err(|_| Flaw("a soft body is not valid"))
    }
}
