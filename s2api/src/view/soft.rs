//! Reading a cloth or a solid.

use crate::{ObjectRef, ShapeRef};
use glam::DVec3;
use s2core::soft::Flesh;

impl<'a> ObjectRef<'a> {
    fn root_key(&self) -> s2utils::Key {
        self.universe.core.objects()[self.key].root
    }

    /// Where each vertex of its [`Cloth`](crate::Cloth) or [`Solid`](crate::Solid) is in the world, in
    /// any Model. Other Objects have none. Its shape's geometry has the triangles.
    pub fn vertices(&self) -> impl Iterator<Item = DVec3> + use<'a> {
        self.universe.core.vertices(self.root_key()).map(|it| it.0)
    }

    /// The velocity of each of those, in m/s along world axes.
    pub fn vertex_velocities(&self) -> impl Iterator<Item = DVec3> + use<'a> {
        self.universe.core.vertices(self.root_key()).map(|it| it.1)
    }
}

impl ShapeRef<'_> {
    /// Whether it is a [`Cloth`](crate::Cloth) or a [`Solid`](crate::Solid). Its geometry is then a mesh
    /// that keeps its triangles, and whose vertices may move at each step.
    pub fn is_deformable(&self) -> bool {
        self.universe.core.collider(self.key).flesh.is_some()
    }

    /// The energy that its strain holds, in joules. What is rigid holds none.
    pub fn strain_energy(&self) -> f64 {
        let collider = self.universe.core.collider(self.key);
        collider.flesh.as_ref().map_or(0.0, |it| it.strain_energy(&collider.geometry))
    }

    /// The volume that it has now, in m³. A cloth has its area at rest times its thickness.
    pub fn volume(&self) -> f64 {
        let collider = self.universe.core.collider(self.key);
        match &collider.flesh {
            Some(flesh) => flesh.tissue.volume_at(Flesh::places(&collider.geometry)),
            None => collider.geometry.mass_properties(1.0).mass,
        }
    }
}
