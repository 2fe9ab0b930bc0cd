//! Cloths and elastic solids.

use crate::limits::{MAX_CLOTH_TRIANGLES, MAX_LENGTH, MAX_MAGNITUDE, MAX_TETRAHEDRA};
use crate::{Error, ErrorKind, IntoVec3, Result, Shape, check};
use glam::DVec3;
use s2core::soft::{Cells, Fault, Recipe, Tissue, lattice};
use s2math::rotation;
use std::borrow::Borrow;
use std::f64::consts::TAU;

/// What both kinds have.
#[derive(Clone, Debug)]
struct Common {
    /// An error waits here until the description is added.
    vertices: Result<Vec<DVec3>>,
    pinned: Vec<u32>,
    damping: f64,
    tolerance: f64,
}

/// A sheet of fabric. It becomes a [`Shape`], which must be all that its Object has.
///
/// Its Object starts in [`Model::Deformable`](crate::Model::Deformable), and is a rigid lump of its
/// present form in any other. It weighs 0.25 kg/m², unless it is given a mass or a density.
///
/// ```
/// # use s2api::prelude::*;
/// let curtain = Cloth::grid([1.0, 2.0], [10, 20]).pin_where(|vertex| vertex.z == -1.0);
/// let curtain = Universe::new().add(Object::dynamic(curtain).mass(0.4))?;
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Cloth {
    common: Common,
    triangles: Vec<[u32; 3]>,
    bias: Vec<[u32; 2]>,
    thickness: f64,
    stretch: f64,
    shear: f64,
    bending: f64,
}

/// An elastic solid of tetrahedra. It becomes a [`Shape`], which must be all that its Object has.
///
/// Its Object starts in [`Model::Deformable`](crate::Model::Deformable), and is a rigid lump of its
/// present form in any other. Each tetrahedron has a vertex in the middle of each edge too, and so
/// can bend: one cell across a beam is enough. Lengths are in metres.
#[derive(Clone, Debug)]
#[must_use]
pub struct Solid {
    common: Common,
    elements: Vec<[u32; 10]>,
    young: f64,
    poisson: f64,
}

impl Common {
    fn of(vertices: Result<Vec<DVec3>>) -> Self {
        Self { vertices, pinned: Vec::new(), damping: 1.0, tolerance: 0.015 }
    }

    fn tissue(self, cells: Result<Cells>) -> Result<Tissue> {
        let recipe = Recipe {
            rest: self.vertices?,
            cells: cells?,
            pinned: self.pinned,
            damping: check::amount("the damping", self.damping)?,
            tolerance: check::range("the tolerance", self.tolerance, 1e-6, 1.0)?,
        };
        Tissue::new(recipe).map_err(|fault| match fault {
            Fault::Count(1.., _) => Error::new(ErrorKind::TooLarge, fault),
            _ => Error::new(ErrorKind::BadGeometry, fault),
        })
    }
}

macro_rules! common_builders {
    () => {
        /// Its vertices at rest, in its own frame. A [`Connector`](crate::Connector) on it is placed
        /// in that frame too, and goes with the cell that is nearest.
        pub fn vertices(&self) -> &[DVec3] {
            self.common.vertices.as_deref().unwrap_or_default()
        }

        /// Holds some [vertices](Self::vertices) where they start in the world, by index. They go with
        /// the Object when its pose is set. To tie it to what moves, use a Constraint.
        pub fn pin(mut self, vertices: impl IntoIterator<Item = u32>) -> Self {
            self.common.pinned.extend(vertices);
            self
        }

        /// [Pins](Self::pin) the vertices whose places at rest pass a test.
        pub fn pin_where(self, mut test: impl FnMut(DVec3) -> bool) -> Self {
            let chosen = (0..).zip(self.vertices()).filter(|it| test(*it.1)).map(|it| it.0);
            let chosen: Vec<_> = chosen.collect();
            self.pin(chosen)
        }

        /// Sets the rate at which its vibrations decay, in 1/s; 1 by default. It doesn't slow the
        /// motion of the whole, unless that is pinned.
        pub fn damping(mut self, rate: f64) -> Self {
            self.common.damping = rate;
            self
        }

        /// Sets the strain that the solver may add to the material's own; 0.015 by default. Its
        /// substeps shorten to keep within that, so a quarter of it costs up to twice the time.
        pub fn tolerance(mut self, strain: f64) -> Self {
            self.common.tolerance = strain;
            self
        }
    };
}

fn size(what: &str, value: f64) -> Result<f64> {
    check::range(what, value, 1e-9, MAX_LENGTH)
}

/// Checks counts of cells, each of which has so many pieces.
fn counts(cells: &[u32], pieces: usize, what: &str, most: usize) -> Result<()> {
    if cells.contains(&0) {
        return Err(check::bad_number("a count of cells", 0, "at least 1"));
    }
    check::count(what, cells.iter().fold(pieces, |all, &it| all.saturating_mul(it as usize)), most)
}

impl Cloth {
    /// A rectangle in the XZ plane, centred on the origin, of this size in metres and so many cells
    /// along X and Z. Its vertices go along X, row after row, and its threads along X and Z.
    pub fn grid([width, depth]: [f64; 2], cells @ [columns, rows]: [u32; 2]) -> Self {
        let checked = counts(&cells, 2, "triangles", MAX_CLOTH_TRIANGLES)
            .and(size("the width", width))
            .and(size("the depth", depth));
        let mut cloth = Self::of(Vec::new(), Vec::new());
        if let Err(error) = checked {
            return Self { common: Common::of(Err(error)), ..cloth };
        }
        let place = |index: u32, count: u32| f64::from(index) / f64::from(count) - 0.5;
        let row = |z| {
            (0..=columns)
                .map(move |x| DVec3::new(width * place(x, columns), 0.0, depth * place(z, rows)))
        };
        cloth.common.vertices = Ok((0..=rows).flat_map(row).collect());
        for (x, z) in (0..rows).flat_map(|z| (0..columns).map(move |x| (x, z))) {
            let first = z * (columns + 1) + x;
            let mut corners = [first, first + columns + 1, first + columns + 2, first + 1];
            // The diagonals alternate, so that it has no grain.
            corners.rotate_left(((x + z) % 2) as usize);
            let [a, b, c, d] = corners;
            cloth.triangles.extend([[a, b, c], [a, c, d]]);
            cloth.bias.push([a, c]);
        }
        cloth
    }

    /// Any mesh, which is at rest in the form that it has. Each edge is a thread. Triangles that are
    /// to be joined must share their vertices.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl IntoVec3>,
        triangles: impl IntoIterator<Item = impl Borrow<[u32; 3]>>,
    ) -> Self {
        Self::of(
            vertices.into_iter().map(IntoVec3::into_vec3).collect(),
            triangles.into_iter().map(|it| *it.borrow()).collect(),
        )
    }

    fn of(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        let (common, bias) = (Common::of(Ok(vertices)), Vec::new());
        Self {
            common,
            triangles,
            bias,
            thickness: 0.004,
            stretch: f64::INFINITY,
            shear: 10.0,
            bending: 1e-4,
        }
    }

    /// Sets the thickness that it collides with, in metres; 4 mm by default.
    pub fn thickness(self, thickness: f64) -> Self {
        Self { thickness, ..self }
    }

    /// Sets the pull on a metre of its width, in newtons, for each unit of strain along its threads.
    /// By default it is infinite, and the [tolerance](Self::tolerance) bounds the stretch.
    pub fn stretch_stiffness(self, stretch: f64) -> Self {
        Self { stretch, ..self }
    }

    /// Sets the same for a radian of shear between a grid's threads; 10 N/m by default. A thread that
    /// is pushed buckles, and has four times this.
    pub fn shear_stiffness(self, shear: f64) -> Self {
        Self { shear, ..self }
    }

    /// Sets the moment on a metre of its width for each unit of curvature, in N·m; 10⁻⁴ by default.
    pub fn bending_stiffness(self, bending: f64) -> Self {
        Self { bending, ..self }
    }

    common_builders!();
}

impl From<Cloth> for Shape {
    fn from(Cloth { common, triangles, bias, thickness, stretch, shear, bending }: Cloth) -> Self {
        /// In kg/m².
        const WEIGHT: f64 = 0.25;
        let stiffness = |what, value| {
            if value == f64::INFINITY {
                Ok(value)
            } else {
                check::range(what, value, 1e-12, MAX_MAGNITUDE)
            }
        };
        let cells = || {
            Ok(Cells::Sheet {
                triangles,
                bias,
                thickness: size("the thickness", thickness)?,
                stretch: stiffness("the stretch stiffness", stretch)?,
                shear: stiffness("the shear stiffness", shear)?,
                bending: check::amount("the bending stiffness", bending)?,
            })
        };
        Self::soft(common.tissue(cells()).map_err(|error| error.within("cloth")))
            .density(WEIGHT / thickness)
    }
}

impl Solid {
    /// A box with these full side lengths, and so many cells along each. A cell is five tetrahedra.
    pub fn cuboid(sides: impl IntoVec3, cells: [u32; 3]) -> Self {
        let sides = sides.into_vec3();
        let checked =
            sides.to_array().into_iter().try_for_each(|side| size("a side", side).map(drop));
        Self::block(checked, cells, false, |point| (point - 0.5) * sides)
    }

    /// A cylinder along Y, with so many cells across it (two at least) and along it.
    pub fn cylinder(radius: f64, length: f64, [across, along]: [u32; 2]) -> Self {
        let checked = size("the radius", radius).and(size("the length", length));
        let checked =
            checked.and(check::range("the count of cells across", across.into(), 2.0, 1e3));
        Self::block(checked.map(drop), [across, along, across], false, |point| {
            let DVec3 { x, y, z } = 2.0 * point - 1.0;
            let rounded = |own: f64, other: f64| radius * own * (1.0 - other * other / 2.0).sqrt();
            DVec3::new(rounded(x, z), y * length / 2.0, rounded(z, x))
        })
    }

    /// A ring about Y between two radii, as a tyre is. Its cells go round it (an even count, six at
    /// least), through it from the inside out, and along Y.
    pub fn ring(inner: f64, outer: f64, width: f64, [round, through, along]: [u32; 3]) -> Self {
        let checked = size("the inner radius", inner)
            .and(size("the width", width))
            .and(size("the outer radius less the inner", outer - inner));
        let is_even = round >= 6 && round % 2 == 0;
        let checked = checked.and(if is_even {
            Ok(())
        } else {
            Err(check::bad_number("the count of cells round it", round, "even, and at least 6"))
        });
        Self::block(checked, [round, through, along], true, |point| {
            let spoke = rotation::about(DVec3::Y, TAU * point.x) * DVec3::X;
            spoke * (inner + (outer - inner) * point.y) + DVec3::Y * (width * (point.z - 0.5))
        })
    }

    /// Any mesh of tetrahedra, of either handedness. Its [vertices](Self::vertices) are these, and
    /// then the middles of the edges.
    pub fn tetrahedra(
        vertices: impl IntoIterator<Item = impl IntoVec3>,
        tetrahedra: impl IntoIterator<Item = impl Borrow<[u32; 4]>>,
    ) -> Self {
        let vertices: Vec<_> = vertices.into_iter().map(IntoVec3::into_vec3).collect();
        let tetrahedra: Vec<_> = tetrahedra.into_iter().map(|it| *it.borrow()).collect();
        let checked =
            match tetrahedra.as_flattened().iter().find(|&&id| id as usize >= vertices.len()) {
                Some(&id) => Err(Error::new(ErrorKind::BadGeometry, Fault::Index(id))),
                None => check::count("tetrahedra", tetrahedra.len(), MAX_TETRAHEDRA),
            };
        Self::of(checked.map(|()| lattice::with_middles(vertices, &tetrahedra)))
    }

    fn block(
        checked: Result<()>,
        cells: [u32; 3],
        is_ring: bool,
        place: impl Fn(DVec3) -> DVec3,
    ) -> Self {
        let checked = checked.and(counts(&cells, 5, "tetrahedra", MAX_TETRAHEDRA));
        Self::of(checked.map(|()| lattice::block(cells, is_ring, place)))
    }

    fn of(mut mesh: Result<lattice::Mesh>) -> Self {
        let elements = mesh.as_mut().map(|mesh| std::mem::take(&mut mesh.1)).unwrap_or_default();
        Self { common: Common::of(mesh.map(|mesh| mesh.0)), elements, young: 1e5, poisson: 0.4 }
    }

    /// Sets Young's modulus, in pascals; 10⁵ by default, which is a firm jelly's. Rubber has 10⁶ to 10⁷.
    pub fn young_modulus(self, young: f64) -> Self {
        Self { young, ..self }
    }

    /// Sets Poisson's ratio, from 0 to 0.499; 0.4 by default. The higher, the better it keeps its volume.
    pub fn poisson_ratio(self, poisson: f64) -> Self {
        Self { poisson, ..self }
    }

    common_builders!();
}

impl From<Solid> for Shape {
    fn from(Solid { common, elements, young, poisson }: Solid) -> Self {
        let cells = || {
            let young = check::range("Young's modulus", young, 1e-6, 1e13)?;
            Ok(Cells::Bulk {
                elements,
                young,
                poisson: check::range("Poisson's ratio", poisson, 0.0, 0.499)?,
            })
        };
        Self::soft(common.tissue(cells()).map_err(|error| error.within("solid")))
    }
}
