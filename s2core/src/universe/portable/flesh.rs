//! Cloths and solids in a file.

use super::{Plain, format, plain};
use crate::soft::{Cells, Flesh, Recipe, Tissue};
use s2utils::codec::{Decoded, Flaw, require};

impl Plain<Flesh> for format::Flesh {
    fn of(Flesh { tissue, velocities, dents: _, is_live: _ }: &Flesh) -> Self {
        let Recipe { rest, cells, pinned, damping, tolerance } = tissue.recipe.clone();
        let cells = match cells {
            Cells::Sheet { triangles, bias, thickness, stretch, shear, bending } => {
                format::Cells::Sheet {
                    triangles,
                    bias,
                    numbers: [thickness, stretch, shear, bending],
                }
            }
            Cells::Bulk { elements, young, poisson } => {
                format::Cells::Bulk { elements, young, poisson }
            }
        };
        Self {
            rest: plain(&rest),
            cells,
            pinned,
            damping,
            tolerance,
            velocities: plain(velocities),
        }
    }

    fn build(&self) -> Decoded<Flesh> {
        let cells = match self.cells {
            format::Cells::Sheet {
                ref triangles,
                ref bias,
                numbers: [thickness, stretch, shear, bending],
            } => Cells::Sheet {
                triangles: triangles.clone(),
                bias: bias.clone(),
                thickness,
                stretch,
                shear,
                bending,
            },
            format::Cells::Bulk { ref elements, young, poisson } => {
                Cells::Bulk { elements: elements.clone(), young, poisson }
            }
        };
        let &Self { damping, tolerance, .. } = self;
        let recipe = Recipe {
            rest: self.rest.build()?,
            cells,
            pinned: self.pinned.clone(),
            damping,
            tolerance,
        };
        require(self.velocities.len() == self.rest.len(), "a soft body doesn't fit its mesh")?;
        let tissue = Tissue::new(recipe).map_err(|_| Flaw("a soft body is not valid"))?;
        Ok(Flesh { velocities: self.velocities.build()?, ..Flesh::new(tissue) })
    }
}
