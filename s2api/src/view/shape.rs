//! Reading and changing a shape.

use super::Cursor;
use crate::{
    Contact, Error, IntoPose, IntoVec3, Material, PartRef, Result, Role, Shape, Tyre, check,
};
use cold::{Aabb, Filter, Geometry};
use s2core::sim::ColliderDef;
use s2core::universe::{ShapeDef, ShapeRecord};
use s2math::Pose;

views! {
    ShapeHandle;
    /// Reads a [`Shape`]. Its frame is that of its geometry, in which a capsule or cylinder lies
    /// along Y.
    ShapeRef;
    /// Changes a [`Shape`], and wakes what the change disturbs. Its part's mass follows, unless
    /// that was given; a change that leaves a moving body with none is refused.
    ShapeMut
}

impl<'a> ShapeRef<'a> {
    #[inline]
    fn record(&self) -> &'a ShapeRecord {
        &self.universe.core.shapes()[self.key]
    }

    #[inline]
    fn collider(&self) -> &'a ColliderDef {
        self.universe.core.collider(self.key)
    }

    /// The part that it is on.
    pub fn part(&self) -> PartRef<'a> {
        Cursor::at(self.universe, self.record().part)
    }

    /// Its geometry, with its scale applied.
    #[inline]
    pub fn geometry(&self) -> &'a Geometry {
        &self.collider().geometry
    }

    /// Its pose in the part's frame.
    #[inline]
    pub fn local_pose(&self) -> Pose {
        self.record().pose
    }

    /// Its pose in the world.
    pub fn pose(&self) -> Pose {
        self.universe.core.shape_pose(self.key)
    }

    /// The box around it in the world.
    pub fn bounds(&self) -> Aabb {
        self.geometry().aabb(&self.pose())
    }

    /// Its density, in kg/m³.
    pub fn density(&self) -> f64 {
        self.record().density
    }

    /// How it grips, if it is a tyre.
    pub fn tyre(&self) -> Option<Tyre> {
        self.collider().tread.as_ref().map(Tyre::lift)
    }

    /// Its material.
    pub fn material(&self) -> Material {
        Material::lift(&self.collider().material)
    }

    /// The material of the [piece](crate::Identity::piece) that a hit or a contact names: that
    /// triangle's own if it has one, or else the shape's.
    pub fn material_of(&self, piece: u32) -> Material {
        let ColliderDef { material, piece_materials, .. } = self.collider();
        let own = piece_materials.as_deref().and_then(|materials| {
            materials.palette.get(usize::from(*materials.indices.get(piece as usize)?))
        });
        Material::lift(own.unwrap_or(material))
    }

    /// The layers that it is on, and those that it meets.
    pub fn filter(&self) -> Filter {
        self.collider().filter
    }

    /// What it takes part in.
    #[inline]
    pub fn role(&self) -> Role {
        Role::lift(self.collider().role)
    }

    /// Whether it [asks](Shape::contact_events) for events of its contacts.
    pub fn has_contact_events(&self) -> bool {
        self.collider().contact_events
    }

    /// Whether it [asks](Shape::hooks) that the step's contact hook see its contacts.
    pub fn has_hooks(&self) -> bool {
        self.collider().hooks
    }

    /// The sRGB colour in which to draw it, if it was given one.
    #[inline]
    pub fn color(&self) -> Option<[u8; 3]> {
        self.record().color
    }

    /// The number attached to it.
    pub fn user_data(&self) -> u64 {
        self.collider().owner.user_data
    }

    /// Its contacts. It may be on either side of each.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> + use<'a> {
        let lineage = self.universe.lineage;
        self.universe.core.shape_contacts(self.key).map(move |it| Contact::lift(lineage, &it))
    }
}

impl ShapeMut<'_> {
    fn refuse(&self, error: Error) -> Error {
        self.universe.blame_part(self.read().record().part, error.within("shape"))
    }

    /// Makes a change that may bear on the part's mass.
    fn reshape(&mut self, change: impl FnOnce(&mut ShapeDef) -> Result<()>) -> Result<()> {
        let mut def = self.universe.core.shape_def(self.key);
        change(&mut def).map_err(|error| self.refuse(error))?;
        let object = self.read().collider().owner.object;
        let outcome = self.universe.core.set_shape(self.key, def);
        outcome.map_err(|fault| self.universe.unbuildable(object, fault))
    }

    /// Replaces its geometry and all its settings, and keeps its handle.
    pub fn replace(&mut self, shape: impl Into<Shape>) -> Result<()> {
        self.reshape(|def| shape.into().lower().map(|new| *def = new))
    }

    /// Moves it on its part.
    pub fn set_local_pose(&mut self, pose: impl IntoPose) -> Result<()> {
        self.reshape(|def| check::pose(pose.into_pose()).map(|pose| def.collider.pose = pose))
    }

    /// Stretches its geometry further, as [`Shape::scale`] does.
    pub fn scale(&mut self, factors: impl IntoVec3) -> Result<()> {
        self.reshape(|def| {
            let scaled = Shape::new(def.collider.geometry.clone()).scale(factors);
            def.collider.geometry = scaled.placed()?.0.clone();
            Ok(())
        })
    }

    /// Sets its density, in kg/m³.
    pub fn set_density(&mut self, density: f64) -> Result<()> {
        self.reshape(|def| check::amount("the density", density).map(|it| def.density = it))
    }

    /// Sets what it takes part in.
    pub fn set_role(&mut self, role: Role) -> Result<()> {
        self.reshape(|def| {
            def.collider.role = role.lower();
            Ok(())
        })
    }

    /// Sets its material. Triangles that have their own keep them.
    pub fn set_material(&mut self, material: Material) -> Result<()> {
        let material = material.lower().map_err(|error| self.refuse(error))?;
        self.universe.core.edit_collider(self.key, |collider| collider.material = material);
        Ok(())
    }

    /// Sets how it resists a fluid, as when a parachute opens.
    pub fn set_drag(&mut self, drag: impl Into<crate::Drag>) -> Result<()> {
        let drag = Box::new(drag.into().lower().map_err(|error| self.refuse(error))?);
        self.universe.core.edit_collider(self.key, |collider| collider.drag = Some(drag));
        Ok(())
    }

    /// Has it grip as a tyre, or with `None` by plain friction.
    pub fn set_tyre(&mut self, tyre: impl Into<Option<Tyre>>) -> Result<()> {
        let tread = tyre.into().map(Tyre::lower).transpose().map_err(|error| self.refuse(error))?;
        self.universe.core.edit_collider(self.key, |collider| collider.tread = tread);
        Ok(())
    }

    /// Sets the layers that it is on, and those that it meets.
    pub fn set_filter(&mut self, filter: Filter) {
        self.universe.core.edit_collider(self.key, |collider| collider.filter = filter);
    }

    /// Sets whether its contacts send events.
    pub fn set_contact_events(&mut self, wanted: bool) {
        self.universe.core.edit_collider(self.key, |collider| collider.contact_events = wanted);
    }

    /// Sets whether the step's contact hook sees its contacts.
    pub fn set_hooks(&mut self, wanted: bool) {
        self.universe.core.edit_collider(self.key, |collider| collider.hooks = wanted);
    }

    /// Sets the sRGB colour in which to draw it, or takes that away with `None`.
    pub fn set_color(&mut self, color: impl Into<Option<[u8; 3]>>) {
        self.universe.core.set_color(self.key, color.into());
    }

    /// Replaces the number attached to it.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.universe.core.edit_collider(self.key, |collider| collider.owner.user_data = user_data);
    }
}
