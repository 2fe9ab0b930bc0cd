//! What an image stores once, however many things share it.

use super::format::{self, Library};
use super::{Plain, plain};
use crate::constraint::{
    Coupling, Flexure, Guide, Law, OnCurve, OnSurface, Pulley, Rolling, Screw, SixAxis, Surface,
    Term,
};
use crate::sim::PieceMaterials;
use cold::{Geometry, GeometryView};
use glam::DVec3;
use s2math::curve::Curve;
use s2math::keyframes::Track;
use s2math::pose_track::PoseTrack;
use s2utils::codec::{Codec, Decoded, Flaw, Reader, Shelf, Writer, layout, require};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The engine's value for each entry of a [`Library`].
#[derive(Default)]
pub struct Tables {
    pub(super) geometries: Vec<Geometry>,
    pub(super) palettes: Vec<Arc<PieceMaterials>>,
    pub(super) curves: Vec<Curve>,
    pub(super) tracks: Vec<Arc<Track>>,
    pub(super) pose_tracks: Vec<Arc<PoseTrack>>,
    pub(super) laws: Vec<Law>,
}

pub(super) fn entry<T: Clone>(table: &[T], index: usize) -> Decoded<T> {
    table.get(index).cloned().ok_or(Flaw("it refers to an entry that it doesn't have"))
}

fn address<T: ?Sized>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

impl Codec for Law {
    const LAYOUT: u64 = layout("Law", &[crate::sim::JointKind::LAYOUT]);

    fn encode(&self, out: &mut Writer<'_>) {
        self.kind().encode(out);
        if let Self::Relation(relation) = self {
            out.shared(address(relation));
        }
    }

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        Option::decode(input)?.map_or_else(|| input.shared(), |kind| Ok(Self::Joint(kind)))
    }
}

impl Tables {
    pub(super) fn shelf(&self) -> Shelf {
        let Self { geometries, palettes, curves, tracks, pose_tracks, laws } = self;
        let mut shelf = Shelf::default();
        geometries.iter().for_each(|it| it.shelve(&mut shelf));
        palettes.iter().for_each(|it| shelf.put(address(it), it.clone()));
        curves.iter().for_each(|it| shelf.put(it.address(), it.clone()));
        tracks.iter().for_each(|it| shelf.put(address(it), it.clone()));
        pose_tracks.iter().for_each(|it| shelf.put(address(it), it.clone()));
        for law in laws.iter().chain([&*crate::sim::TETHER]) {
            if let Law::Relation(relation) = law {
                shelf.put(address(relation), law.clone());
            }
        }
        shelf
    }

    /// Builds each entry, and takes the foreign laws in order.
    pub fn new(library: &Library, mut foreign: impl Iterator<Item = Law>) -> Decoded<Self> {
        let (mut tables, Library { geometries, palettes, curves, tracks, pose_tracks, laws }) =
            (Self::default(), library);
        for geometry in geometries {
            tables.geometries.push(tables.geometry(geometry)?);
        }
        for (palette, indices) in palettes {
            let fits = indices.iter().all(|&index| usize::from(index) < palette.len());
            require(fits, "a triangle has no material")?;
            let (palette, indices) = (palette.build()?, indices.clone());
            tables.palettes.push(Arc::new(PieceMaterials { palette, indices }));
        }
        for format::Curve { points, is_smooth, is_closed } in curves {
            let points: Vec<DVec3> = points.build()?;
            let curve = Curve::new(&points, *is_smooth, *is_closed);
            tables.curves.push(curve.map_err(|_| Flaw("a curve is not valid"))?);
        }
        for format::Track { keys, interpolation, loops } in tracks {
            let keys: Vec<(f64, f64)> = keys.build()?;
            let is_valid = !keys.is_empty() && keys.is_sorted_by(|a, b| a.0 < b.0);
            require(is_valid, "keyframes are out of order")?;
            tables.tracks.push(Arc::new(Track::new(keys.into(), interpolation.build()?, *loops)));
        }
        for format::PoseTrack { keys, interpolation, loops } in pose_tracks {
            let keys: Vec<(f64, s2math::Pose)> = keys.build()?;
            let is_valid = !keys.is_empty() && keys.is_sorted_by(|a, b| a.0 < b.0);
            require(is_valid, "keyframes are out of order")?;
            tables.pose_tracks.push(Arc::new(PoseTrack::new(
                keys.into(),
                interpolation.build()?,
                *loops,
            )));
        }
        for law in laws {
            tables.laws.push(tables.law(law, &mut foreign)?);
        }
        Ok(tables)
    }

    fn geometry(&self, geometry: &format::Geometry) -> Decoded<Geometry> {
        use format::Geometry as Stored;
        let built = match geometry {
            &Stored::Sphere { radius } => Geometry::sphere(radius),
            Stored::Cuboid { size } => Geometry::cuboid(size.build()?),
            &Stored::Capsule { radius, length } => Geometry::capsule(radius, length),
            &Stored::Cylinder { radius, length } => Geometry::cylinder(radius, length),
            Stored::HalfSpace { normal } => Geometry::half_space(normal.build()?),
            Stored::Hull { vertices, triangles } => {
                Geometry::hull_from_view(vertices.build()?, triangles.clone())
            }
            Stored::Mesh { vertices, triangles } => Geometry::mesh(vertices.build()?, triangles),
            Stored::HeightField { heights, columns, rows, size } => {
                Geometry::height_field(heights, *columns, *rows, *size)
            }
            Stored::Compound { children } => {
                let child = |(pose, index): &(format::Frame, usize)| {
                    Ok((pose.build()?, entry(&self.geometries, *index)?))
                };
                Geometry::compound(children.iter().map(child).collect::<Decoded<Vec<_>>>()?)
            }
        };
        built.map_err(|_| Flaw("a geometry is not valid"))
    }

    pub(super) fn surface(&self, surface: &format::Surface) -> Decoded<Surface> {
        Ok(match surface {
            format::Surface::Plane(normal) => Surface::Plane(normal.build()?),
            format::Surface::Sphere(radius) => Surface::Sphere(radius.build()?),
            &format::Surface::Facets(index) => Surface::Facets(entry(&self.geometries, index)?),
        })
    }

    fn law(&self, law: &format::Law, foreign: &mut impl Iterator<Item = Law>) -> Decoded<Law> {
        use format::Law as Stored;
        Ok(match law {
            Stored::Joint(kind) => Law::Joint(kind.build()?),
            Stored::Foreign => foreign.next().ok_or(Flaw("a custom Constraint has no entry"))?,
            Stored::Screw { pitch } => Screw::of_pitch(pitch.build()?).into(),
            Stored::SixAxis => SixAxis.into(),
            Stored::Flexure => Flexure.into(),
            &Stored::Guide { twist, rate_only } => {
                require(twist < 3, "it names an unknown axis")?;
                Guide { twist, rate_only }.into()
            }
            &Stored::OnCurve { curve, is_rail } => {
                OnCurve { curve: entry(&self.curves, curve)?, is_rail }.into()
            }
            Stored::OnSurface(surface) => OnSurface(self.surface(surface)?).into(),
            Stored::Rolling { surface, radius, is_wheel } => {
                let (surface, radius) = (self.surface(surface)?, radius.build()?);
                Rolling { surface, radius, is_wheel: *is_wheel }.into()
            }
            Stored::Pulley { ratio } => Pulley { ratio: ratio.build()? }.into(),
            Stored::Coupling { kind, terms, sum } => {
                let terms = terms.iter().map(|term| self.term(term)).collect::<Decoded<_>>()?;
                Coupling { kind: kind.build()?, terms, sum: sum.build()? }.into()
            }
        })
    }

    fn term(&self, term: &format::Term) -> Decoded<Term> {
        let &format::Term { law, coordinate, factor, ref ends, memory: [start, end] } = term;
        let law = entry(&self.laws, law)?;
        require(coordinate < law.coordinates().len(), "it couples an unknown coordinate")?;
        let (factor, ends) = (factor.build()?, ends[..].into());
        Ok(Term { law, coordinate, factor, ends, memory: start..end })
    }
}

/// Fills a library and its tables. Each method gives the index of an entry.
#[derive(Default)]
pub(super) struct Gatherer {
    pub library: Library,
    pub tables: Tables,
    /// By the address of what is shared.
    indices: BTreeMap<usize, usize>,
}

macro_rules! gather {
    ($($name:ident($type:ty) in $table:ident: $address:expr, $store:ident;)+) => {$(
        pub fn $name(&mut self, value: &$type) -> usize {
            let address: fn(&$type) -> Option<usize> = $address;
            if let Some(&index) = address(value).and_then(|it| self.indices.get(&it)) {
                return index;
            }
            let stored = self.$store(value);
            let index = self.library.$table.len();
            self.library.$table.push(stored);
            self.tables.$table.push(value.clone());
            self.indices.extend(address(value).map(|address| (address, index)));
            index
        }
    )+};
}

impl Gatherer {
    gather! {
        geometry(Geometry) in geometries: Geometry::address, store_geometry;
        palette(Arc<PieceMaterials>) in palettes: |it| Some(address(it)), store_palette;
        curve(Curve) in curves: |it| Some(it.address()), store_curve;
        track(Arc<Track>) in tracks: |it| Some(address(it)), store_track;
        pose_track(Arc<PoseTrack>) in pose_tracks: |it| Some(address(it)), store_pose_track;
        law(Law) in laws: |it| match it {
            Law::Joint(_) => None,
            Law::Relation(relation) => Some(address(relation)),
        }, store_law;
    }

    fn store_geometry(&mut self, geometry: &Geometry) -> format::Geometry {
        use format::Geometry as Stored;
        let points = |points: &[DVec3]| points.iter().map(plain).collect();
        match geometry.view() {
            GeometryView::Sphere { radius } => Stored::Sphere { radius },
            GeometryView::Cuboid { size } => Stored::Cuboid { size: plain(&size) },
            GeometryView::Capsule { radius, length } => Stored::Capsule { radius, length },
            GeometryView::Cylinder { radius, length } => Stored::Cylinder { radius, length },
            GeometryView::HalfSpace { normal } => Stored::HalfSpace { normal: plain(&normal) },
            GeometryView::Hull { vertices, triangles } => {
                Stored::Hull { vertices: points(vertices), triangles: triangles.into() }
            }
            GeometryView::Mesh { vertices, triangles } => {
                Stored::Mesh { vertices: points(vertices), triangles: triangles.into() }
            }
            GeometryView::HeightField { heights, columns, rows, size } => {
                Stored::HeightField { heights: heights.into(), columns, rows, size }
            }
            GeometryView::Compound { children } => {
                let children = children.iter().map(|(pose, it)| (plain(pose), self.geometry(it)));
                Stored::Compound { children: children.collect() }
            }
            _ => unreachable!("each kind of geometry has its variant in the format"),
        }
    }

    fn store_palette(&self, materials: &PieceMaterials) -> (Vec<format::Material>, Vec<u16>) {
        let PieceMaterials { palette, indices } = materials;
        (plain(palette), indices.clone())
    }

    fn store_curve(&self, curve: &Curve) -> format::Curve {
        let points = curve.points().map(|point| plain(&point)).collect();
        format::Curve { points, is_smooth: curve.is_smooth(), is_closed: curve.is_closed() }
    }

    fn store_pose_track(&self, track: &PoseTrack) -> format::PoseTrack {
        let (keys, interpolation, loops) = track.parts();
        format::PoseTrack {
            keys: keys.iter().map(plain).collect(),
            interpolation: plain(&interpolation),
            loops,
        }
    }

    fn store_track(&self, track: &Track) -> format::Track {
        let (keys, interpolation, loops) = track.parts();
        format::Track { keys: keys.into(), interpolation: plain(&interpolation), loops }
    }

    pub fn surface(&mut self, surface: &Surface) -> format::Surface {
        match surface {
            Surface::Plane(normal) => format::Surface::Plane(plain(normal)),
            Surface::Sphere(radius) => format::Surface::Sphere(plain(radius)),
            Surface::Facets(geometry) => format::Surface::Facets(self.geometry(geometry)),
        }
    }

    fn store_law(&mut self, law: &Law) -> format::Law {
        use format::Law as Stored;
        if let Some(kind) = law.kind() {
            Stored::Joint(plain(&kind))
        } else if let Some(screw) = law.relation::<Screw>() {
            Stored::Screw { pitch: screw.pitch() }
        } else if let Some(SixAxis) = law.relation() {
            Stored::SixAxis
        } else if let Some(Flexure) = law.relation() {
            Stored::Flexure
        } else if let Some(&Guide { twist, rate_only }) = law.relation() {
            Stored::Guide { twist, rate_only }
        } else if let Some(OnCurve { curve, is_rail }) = law.relation() {
            Stored::OnCurve { curve: self.curve(curve), is_rail: *is_rail }
        } else if let Some(OnSurface(surface)) = law.relation() {
            Stored::OnSurface(self.surface(surface))
        } else if let Some(&Rolling { ref surface, radius, is_wheel }) = law.relation() {
            Stored::Rolling { surface: self.surface(surface), radius: plain(&radius), is_wheel }
        } else if let Some(Pulley { ratio }) = law.relation() {
            Stored::Pulley { ratio: plain(ratio) }
        } else if let Some(Coupling { kind, terms, sum }) = law.relation() {
            let terms = terms.iter().map(|term| self.store_term(term)).collect();
            Stored::Coupling { kind: plain(kind), terms, sum: *sum }
        } else {
            Stored::Foreign
        }
    }

    fn store_term(&mut self, term: &Term) -> format::Term {
        let &Term { ref law, coordinate, factor, ref ends, ref memory } = term;
        let (law, memory) = (self.law(law), [memory.start, memory.end]);
        format::Term { law, coordinate, factor, ends: ends.to_vec(), memory }
    }
}
