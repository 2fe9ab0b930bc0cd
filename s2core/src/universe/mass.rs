//! Where a part's mass comes from, and the sums over an Object.

use super::{ObjectRecord, ObjectSettings, ShapeDef, Universe};
use crate::model::{self, Absorbed, Branch, Link, Member, Unbuildable};
use crate::sim::{Motion, Role};
use crate::soft::Flesh;
use cold::Geometry;
use glam::{DMat3, DVec3};
use s2math::{MassProperties, Pose};
use s2utils::{Codec, Key};

/// Where a part's mass comes from.
#[derive(Clone, Debug, Default, Codec)]
pub enum Mass {
    /// The density of its solid shapes.
    #[default]
    FromShapes,
    /// This many kilograms, spread as the mass of those shapes is.
    Total(f64),
    /// All given, in the part's frame.
    Given(Box<MassProperties>),
}

/// What counts of a shape for its part's mass.
#[derive(Clone, Copy)]
pub(super) struct Matter<'a> {
    geometry: &'a Geometry,
    pose: Pose,
    density: f64,
    solid: bool,
    flesh: Option<&'a Flesh>,
}

impl<'a> Matter<'a> {
    pub(super) fn of(def: &'a ShapeDef) -> Self {
        let collider = &def.collider;
        let solid = collider.role == Role::Solid;
        Self {
            geometry: &collider.geometry,
            pose: collider.pose,
            density: def.density,
            solid,
            flesh: collider.flesh.as_deref(),
        }
    }
}

impl Mass {
    fn properties<'a>(&self, shapes: impl Iterator<Item = Matter<'a>> + Clone) -> MassProperties {
        if let Some(Matter { geometry, pose, density, flesh: Some(flesh), .. }) =
            shapes.clone().next()
        {
            let mass = match self {
                Self::FromShapes => density * flesh.tissue.volume,
                Self::Total(mass) => *mass,
                Self::Given(properties) => properties.mass,
            };
            return flesh.mass_properties(geometry, mass).transformed(&pose);
        }
        let solids = shapes.filter(|shape| shape.solid);
        let of_shapes = || {
            let each = |it: Matter| it.geometry.mass_properties(it.density).transformed(&it.pose);
            solids.clone().map(each).reduce(|sum, next| sum + next).unwrap_or(MassProperties::ZERO)
        };
        match *self {
            Self::FromShapes => of_shapes(),
            Self::Total(mass) => match of_shapes() {
                own if own.mass > 0.0 => MassProperties { mass, ..own.scaled(mass / own.mass) },
                _ => filling_bounds(solids, mass),
            },
            Self::Given(ref properties) => **properties,
        }
    }

    pub(super) fn link<'a>(&self, mut shapes: impl Iterator<Item = Matter<'a>> + Clone) -> Link {
        let mass = self.properties(shapes.clone());
        let is_soft = shapes.clone().any(|shape| shape.flesh.is_some());
        let is_crowded = is_soft && shapes.clone().count() > 1;
        Link { mass, is_soft, is_crowded, can_move: shapes.all(|shape| shape.geometry.can_move()) }
    }
}

/// A solid box around shapes that have no volume, or a point if there are none.
fn filling_bounds<'a>(shapes: impl Iterator<Item = Matter<'a>>, mass: f64) -> MassProperties {
    let bounds = shapes.map(|shape| shape.geometry.aabb(&shape.pose)).reduce(|a, b| a.union(&b));
    let (min, max) = bounds.map_or((DVec3::ZERO, DVec3::ZERO), |bounds| (bounds.min, bounds.max));
    let squares = (max - min) * (max - min);
    let moments = (squares.element_sum() - squares) * (mass / 12.0);
    MassProperties { mass, center: min.midpoint(max), inertia: DMat3::from_diagonal(moments) }
}

/// A change to an Object's parts, to be checked before it is made.
#[derive(Clone, Copy, Default)]
pub(super) struct Revision<'a> {
    /// A part, and its new mass.
    pub(super) mass: Option<(Key, &'a Mass)>,
    /// A part, and a new shape on it.
    pub(super) with: Option<(Key, &'a ShapeDef)>,
    /// Shapes that go, sorted.
    pub(super) without: &'a [Key],
}

/// Sums over the parts of an Object, in world axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// In kilograms.
    pub mass: f64,
    /// The centre of mass, or without mass the root's origin.
    pub center: DVec3,
    /// Linear momentum.
    pub momentum: DVec3,
    /// About the centre of mass.
    pub angular_momentum: DVec3,
    /// In joules.
    pub kinetic_energy: f64,
}

impl Universe {
    fn matter(&self, shape: Key) -> Matter<'_> {
        let (record, collider) = (&self.shapes[shape], self.collider(shape));
        let solid = collider.role == Role::Solid;
        Matter {
            geometry: &collider.geometry,
            pose: record.pose,
            density: record.density,
            solid,
            flesh: collider.flesh.as_deref(),
        }
    }

    /// A part's mass properties, in its own frame.
    pub fn part_mass(&self, part: Key) -> MassProperties {
        let record = &self.parts[part];
        record.mass.properties(record.shapes.iter().map(|&shape| self.matter(shape)))
    }

    /// A part's state and mass.
    pub fn member(&self, part: Key) -> Member {
        Member { state: self.part_state(part), mass: self.part_mass(part) }
    }

    /// Whether the Object could be built with these settings after this revision.
    pub(super) fn check_revision(
        &self,
        object: Key,
        settings: &ObjectSettings,
        revision: Revision,
    ) -> Result<(), Unbuildable> {
        self.lay_out(&self.objects[object], settings, revision).map(drop)
    }

    /// The same for any record, with the joints that it would absorb; none if it isn't dynamic.
    pub(super) fn lay_out(
        &self,
        record: &ObjectRecord,
        settings: &ObjectSettings,
        revision: Revision,
    ) -> Result<Absorbed, Unbuildable> {
        if settings.motion != Motion::Dynamic {
            return Ok(Absorbed::new());
        }
        let branches = record.children().iter().map(|child| {
            let [first, second] = self.joints[child.joint].pair();
            // A merge is checked before it turns its joints round.
            let ends =
                if first.part == Some(child.part) { [second, first] } else { [first, second] };
            Branch { parent: child.parent, law: &child.law, frames: ends.map(|site| site.frame) }
        });
        let branches: Vec<_> = branches.collect();
        model::lay_out(settings.model.get(), settings.fixed_base, &branches, |index| {
            let key = record.part(index);
            let part = &self.parts[key];
            let kept = part.shapes.iter().filter(|it| revision.without.binary_search(it).is_err());
            let added = revision.with.filter(|&(on, _)| on == key).map(|(_, def)| Matter::of(def));
            let mass = revision.mass.filter(|&(of, _)| of == key).map_or(&part.mass, |new| new.1);
            mass.link(kept.map(|&shape| self.matter(shape)).chain(added))
        })
    }

    /// Changes where a part's mass comes from. Every point of its body keeps its velocity.
    pub fn set_mass(&mut self, part: Key, mass: Mass) -> Result<(), Unbuildable> {
        let object = self.parts[part].object;
        let revision = Revision { mass: Some((part, &mass)), ..Revision::default() };
        self.check_revision(object, &self.objects[object].settings, revision)?;
        self.parts[part].mass = mass;
        self.refit(part);
        Ok(())
    }

    /// The kinetic energy of a joint's coordinates themselves.
    pub(super) fn armature_energy(&self, joint: Key) -> f64 {
        let count = self.joints[joint].law.coordinates().len();
        let armatures = (0..count).map(|index| (index, self.joint_axis(joint, index).armature));
        let energy = |(index, armature): (usize, f64)| {
            let record = &self.joints[joint];
            let velocity = match record.law.turn_axis(index) {
                Some(axis) => {
                    let [a, b] = record.pair().map(|site| self.site_state(&site));
                    (a.pose.rotation.conjugate() * (b.twist.angular - a.twist.angular))[axis]
                }
                None => self.joint_coordinate(joint, index).velocity,
            };
            0.5 * armature * velocity * velocity
        };
        armatures.filter(|&(_, armature)| armature > 0.0).map(energy).sum()
    }

    /// An Object's mass, momentum and energy.
    pub fn totals(&self, object: Key) -> Totals {
        let record = &self.objects[object];
        let origin = self.part_pose(record.root).position;
        let mut totals = Totals::default();
        let mut first_moment = DVec3::ZERO;
        for member in record.parts().map(|part| self.member(part)) {
            let (state, mass) = (member.state, member.mass);
            let to_center = state.pose.rotation * mass.center;
            let arm = state.pose.position - origin + to_center;
            let (linear, spin) = member.momentum();
            totals.mass += mass.mass;
            first_moment += arm * mass.mass;
            totals.momentum += linear;
            totals.angular_momentum += spin + arm.cross(linear);
            totals.kinetic_energy +=
                0.5 * (linear.dot(state.twist.at(to_center)) + spin.dot(state.twist.angular));
        }
        totals.kinetic_energy += record.joints().map(|it| self.armature_energy(it)).sum::<f64>();
        totals.kinetic_energy +=
            self.flesh(record.root).map_or(0.0, |it| it.2.agitation() * totals.mass);
        let arm = if totals.mass > 0.0 { first_moment / totals.mass } else { DVec3::ZERO };
        totals.center = origin + arm;
        totals.angular_momentum -= arm.cross(totals.momentum);
        totals
    }
}
