//! Shapes on parts, and their contacts.

use super::Universe;
use super::mass::Revision;
use super::object::Seat;
use crate::model::{Obstacle, Unbuildable};
use crate::sim::{ColliderDef, ColliderId, ContactForces, ContactReport, Owner, Role, Tread};
use glam::DVec3;
use s2math::Pose;
use s2utils::{Codec, Key};

/// A shape to add.
#[derive(Clone)]
pub struct ShapeDef {
    /// Its pose is in the part's frame, and of its owner only the user data is read.
    pub collider: ColliderDef,
    /// In kg/m³.
    pub density: f64,
    /// For drawing.
    pub color: Option<[u8; 3]>,
}

/// A shape in a Universe.
#[derive(Clone, Codec)]
pub struct ShapeRecord {
    /// The part that it is on.
    pub part: Key,
    /// In that part's frame.
    pub pose: Pose,
    /// In kg/m³.
    pub density: f64,
    /// For drawing.
    pub color: Option<[u8; 3]>,
    collider: Collider,
}

#[derive(Clone, Codec)]
enum Collider {
    Live(ColliderId),
    Parked(Box<ColliderDef>),
}

/// A cloth or a solid comes and goes only with its Object.
fn refuse_flesh(collider: &ColliderDef) -> Result<(), Unbuildable> {
    collider
        .flesh
        .as_ref()
        .map_or(Ok(()), |_| Err(Unbuildable { part: 0, obstacle: Obstacle::SoftShape }))
}

impl Universe {
    /// A shape's geometry and settings. Its pose means nothing outside the simulation.
    #[inline]
    pub fn collider(&self, shape: Key) -> &ColliderDef {
        match &self.shapes[shape].collider {
            Collider::Live(id) => self.sim.collider(*id),
            Collider::Parked(def) => def,
        }
    }

    /// All that would add the shape again.
    pub fn shape_def(&self, shape: Key) -> ShapeDef {
        let ShapeRecord { pose, density, color, .. } = self.shapes[shape];
        ShapeDef { collider: ColliderDef { pose, ..self.collider(shape).clone() }, density, color }
    }

    /// A shape's pose in the world.
    pub fn shape_pose(&self, shape: Key) -> Pose {
        let record = &self.shapes[shape];
        self.part_pose(record.part) * record.pose
    }

    /// Records a shape, parked.
    pub(super) fn insert_shape(&mut self, part: Key, def: ShapeDef) -> Key {
        let ShapeDef { collider, density, color } = def;
        let (pose, collider) = (collider.pose, Collider::Parked(Box::new(collider)));
        let shape = self.shapes.insert(ShapeRecord { part, pose, density, color, collider });
        self.parts[part].shapes.push(shape);
        if let Collider::Parked(def) = &mut self.shapes[shape].collider {
            def.owner = Owner { object: self.parts[part].object, part, shape, ..def.owner };
        }
        shape
    }

    /// Puts a shape on its part's body, or where it now belongs on that body.
    pub(super) fn seat_shape(&mut self, shape: Key) {
        let def = self.collider(shape).clone();
        self.store_collider(shape, def);
    }

    fn store_collider(&mut self, shape: Key, mut def: ColliderDef) {
        let deforms =
            def.flesh.is_some() && self.lets_deform(self.parts[self.shapes[shape].part].object);
        let record = &mut self.shapes[shape];
        let Seat::Live { body, offset, .. } = self.parts[record.part].seat else {
            record.collider = Collider::Parked(Box::new(def));
            return;
        };
        def.pose = offset * record.pose;
        def.tread = def.tread.map(|it| Tread::new(it.tyre(), offset.rotation * DVec3::X));
        if let Some(flesh) = &mut def.flesh
            && std::mem::replace(&mut flesh.is_live, deforms)
            && !deforms
        {
            flesh.freeze(&mut def.geometry);
        }
        match record.collider {
            Collider::Live(id) => self.sim.set_collider(id, def),
            Collider::Parked(_) => {
                record.collider = Collider::Live(self.sim.add_collider(body, def))
            }
        }
    }

    /// Keeps a copy of the collider of a body that is about to be removed.
    pub(super) fn park_shape(&mut self, shape: Key) {
        let def = ColliderDef { glides: false, ..self.collider(shape).clone() };
        self.shapes[shape].collider = Collider::Parked(Box::new(def));
    }

    fn check_shapes(&self, part: Key, revision: Revision) -> Result<(), Unbuildable> {
        let object = self.parts[part].object;
        self.check_revision(object, &self.objects[object].settings, revision)
    }

    /// Adds a shape to a part.
    pub fn add_shape(&mut self, part: Key, def: ShapeDef) -> Result<Key, Unbuildable> {
        refuse_flesh(&def.collider)?;
        self.check_shapes(part, Revision { with: Some((part, &def)), ..Revision::default() })?;
        let solid = def.collider.role == Role::Solid;
        let shape = self.insert_shape(part, def);
        self.seat_shape(shape);
        if solid {
            self.refit(part);
        }
        Ok(shape)
    }

    /// Changes anything about a shape.
    pub fn set_shape(&mut self, shape: Key, def: ShapeDef) -> Result<(), Unbuildable> {
        let part = self.shapes[shape].part;
        if !def.collider.geometry.shares_data_with(&self.collider(shape).geometry) {
            refuse_flesh(&def.collider).and(refuse_flesh(self.collider(shape)))?;
        }
        let revision = Revision { with: Some((part, &def)), without: &[shape], mass: None };
        self.check_shapes(part, revision)?;
        let ShapeDef { mut collider, density, color } = def;
        let old = self.collider(shape);
        let solid = old.role == Role::Solid || collider.role == Role::Solid;
        collider.owner = Owner { user_data: collider.owner.user_data, ..old.owner };
        let record = &mut self.shapes[shape];
        (record.pose, record.density, record.color) = (collider.pose, density, color);
        self.store_collider(shape, collider);
        if solid {
            self.refit(part);
        }
        Ok(())
    }

    /// Changes settings of a shape that have no bearing on mass.
    pub fn edit_collider(&mut self, shape: Key, edit: impl FnOnce(&mut ColliderDef)) {
        let mut def = self.collider(shape).clone();
        edit(&mut def);
        self.store_collider(shape, def);
    }

    /// Sets whether all of a part's shapes glide.
    pub(super) fn set_gliding(&mut self, part: Key, glides: bool) {
        for index in 0..self.parts[part].shapes.len() {
            let shape = self.parts[part].shapes[index];
            if self.collider(shape).glides != glides {
                self.edit_collider(shape, |collider| collider.glides = glides);
            }
        }
    }

    /// Changes a shape's colour.
    pub fn set_color(&mut self, shape: Key, color: Option<[u8; 3]>) {
        self.shapes[shape].color = color;
    }

    /// Removes some shapes, or none if that leaves an Object, which is returned, unable to move.
    pub fn remove_shapes(&mut self, mut shapes: Vec<Key>) -> Result<(), (Key, Unbuildable)> {
        shapes.sort_unstable();
        shapes.dedup();
        for collider in shapes.iter().map(|&shape| self.collider(shape)) {
            refuse_flesh(collider).map_err(|error| (collider.owner.object, error))?;
        }
        let mut parts: Vec<_> = shapes.iter().map(|&shape| self.shapes[shape].part).collect();
        parts.sort_unstable();
        parts.dedup();
        for &part in &parts {
            self.check_shapes(part, Revision { without: &shapes, ..Revision::default() })
                .map_err(|error| (self.parts[part].object, error))?;
        }
        for record in shapes.iter().filter_map(|&shape| self.shapes.remove(shape)) {
            if let Collider::Live(id) = record.collider {
                self.sim.remove_collider(id);
            }
        }
        for &part in &parts {
            self.parts[part].shapes.retain(|shape| shapes.binary_search(shape).is_err());
        }
        for part in parts {
            self.refit(part);
        }
        Ok(())
    }

    /// The contacts of a shape, with that shape on either side.
    pub fn shape_contacts(&self, shape: Key) -> impl Iterator<Item = ContactReport> {
        self.live_collider(shape).into_iter().flat_map(|id| self.sim.contacts_of(id))
    }

    pub(super) fn live_collider(&self, shape: Key) -> Option<ColliderId> {
        match self.shapes[shape].collider {
            Collider::Live(id) => Some(id),
            Collider::Parked(_) => None,
        }
    }

    /// The forces in an Object's contacts, to carry over a rebuild.
    pub(super) fn contact_forces(&self, object: Key) -> Vec<ContactForces> {
        let shapes = self.objects[object].parts().flat_map(|part| &self.parts[part].shapes);
        let colliders = shapes.filter_map(|&shape| self.live_collider(shape));
        colliders.flat_map(|id| self.sim.contact_forces(id)).collect()
    }

    /// Gives such forces back to the shapes that can still touch.
    pub(super) fn seed_contacts(&mut self, all: Vec<ContactForces>) {
        for forces in all {
            if let [Some(a), Some(b)] = forces.owners.map(|owner| self.live_collider(owner.shape)) {
                self.sim.seed_contacts([a, b], forces);
            }
        }
    }

    /// The sum of the contact forces on a part, as a mean over the last step.
    pub fn contact_force(&self, part: Key) -> DVec3 {
        let contacts = self.parts[part].shapes.iter().flat_map(|&it| self.shape_contacts(it));
        contacts.map(|it| if it.owners[1].part == part { it.force } else { -it.force }).sum()
    }
}
