//! The engine's types, in a stream.

use super::{Debuggable, Value};
use crate::render::{draw_connector, draw_contact, palette};
use crate::{Canvas, Drawing};
use s2api::{
    Aabb, Break, ConnectorRef, ConstraintRef, Contact, ContactPoint, CoordinateState, Event,
    Geometry, GeometryView, Hit, Identity, JointRef, MassProperties, ObjectRef, PartRef, Pose,
    ShapeRef, Switch, Universe, inspect,
};
use std::fmt::Debug;

/// In metres, for what is drawn with nothing to give it a size.
const GLYPH: f64 = 0.2;

fn word(variant: impl Debug) -> String {
    format!("{variant:?}")
}

/// An Object's number is that by which errors name one that has no name.
fn number(object: s2api::ObjectHandle) -> u32 {
    inspect::slot(object.to_bits()).index
}

impl Debuggable for Pose {
    fn value(&self) -> Value {
        Value::Pose(*self)
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.axes(*self, GLYPH);
    }
}

impl Debuggable for Aabb {
    fn value(&self) -> Value {
        Value::record("Aabb").field("min", &self.min).field("max", &self.max)
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.bounds(*self, palette::BOUNDS);
    }
}

impl Debuggable for MassProperties {
    fn value(&self) -> Value {
        let record = Value::record("MassProperties").field("mass", &self.mass);
        record.field("center", &self.center).field("inertia", &self.inertia)
    }
}

/// Meshes are counted, and not listed.
impl Debuggable for Geometry {
    fn value(&self) -> Value {
        let record = Value::record(self.kind_name());
        match self.view() {
            GeometryView::Sphere { radius } => record.field("radius", &radius),
            GeometryView::Cuboid { size } => record.field("size", &size),
            GeometryView::Capsule { radius, length }
            | GeometryView::Cylinder { radius, length } => {
                record.field("radius", &radius).field("length", &length)
            }
            GeometryView::HalfSpace { normal } => record.field("normal", &normal),
            GeometryView::Hull { vertices, triangles }
            | GeometryView::Mesh { vertices, triangles } => {
                record.field("vertices", &vertices.len()).field("triangles", &triangles.len())
            }
            GeometryView::Compound { children } => {
                let child =
                    |(pose, geometry): &(Pose, Geometry)| geometry.value().field("pose", pose);
                record.field("children", &Value::list(children.iter().map(child)))
            }
            _ => record.field("triangles", &self.triangle_count()),
        }
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.geometry(self, Pose::IDENTITY, palette::GHOST);
    }
}

impl Debuggable for ShapeRef<'_> {
    fn value(&self) -> Value {
        let record = Value::record("Shape").field("geometry", self.geometry());
        record.field("pose", &self.pose()).field("role", &word(self.role()))
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.geometry(self.geometry(), self.pose(), palette::GHOST);
    }
}

impl Debuggable for PartRef<'_> {
    fn value(&self) -> Value {
        Value::record("Part")
            .field("name", self.name())
            .field("pose", &self.pose())
            .field("velocity", &self.velocity())
            .field("angular_velocity", &self.angular_velocity())
            .field("mass", &self.mass())
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.axes(self.pose(), GLYPH);
    }
}

impl Debuggable for ObjectRef<'_> {
    fn value(&self) -> Value {
        Value::record("Object")
            .field("name", self.name())
            .field("model", self.model().name())
            .field("system", &self.system().map(|system| system.name()))
            .field("asleep", &self.is_asleep())
            .field("kinetic_energy", &self.kinetic_energy())
            .field("parts", &Value::list(self.parts()))
            .field("joints", &Value::list(self.joints()))
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        self.bounds().draw(canvas);
    }
}

/// A summary. A [`DebugRenderer`](crate::DebugRenderer) draws one.
impl Debuggable for Universe {
    fn value(&self) -> Value {
        let energy: f64 = self.objects().map(|object| object.kinetic_energy()).sum();
        Value::record("Universe")
            .field("steps", &self.steps())
            .field("objects", &self.object_count())
            .field("kinetic_energy", &energy)
            .field("state_hash", &format!("{:016x}", self.state_hash()))
    }
}

impl Debuggable for ConnectorRef<'_> {
    fn value(&self) -> Value {
        let record = Value::record("Connector").field("name", self.name());
        record.field("pose", &self.pose()).field("velocity", &self.velocity())
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        draw_connector(self, GLYPH, canvas);
    }
}

impl Debuggable for CoordinateState {
    fn value(&self) -> Value {
        Value::record("Coordinate")
            .field("position", &self.position)
            .field("velocity", &self.velocity)
            .field("limit_effort", &self.limit_effort)
            .field("spring_effort", &self.spring_effort)
            .field("motor_effort", &self.motor_effort)
            .field("friction_effort", &self.friction_effort)
    }
}

macro_rules! links {
    ($($view:ident: $kind:literal),+) => {$(
        impl Debuggable for $view<'_> {
            fn value(&self) -> Value {
                let record = Value::record($kind)
                    .field("name", self.name())
                    .field("kind", &word(self.kind()))
                    .field("force", &self.force())
                    .field("torque", &self.torque());
                self.coordinates().fold(record, |record, it| record.field(it.name, &it))
            }

            fn draw(&self, canvas: &mut dyn Canvas) {
                self.frames().draw(canvas);
            }
        }
    )+};
}

links!(JointRef: "Joint", ConstraintRef: "Constraint");

impl Debuggable for Identity {
    fn value(&self) -> Value {
        let record = Value::record("Identity").field("object", &number(self.object));
        record.field("piece", &self.piece).field("user_data", &self.user_data)
    }
}

impl Debuggable for ContactPoint {
    fn value(&self) -> Value {
        let record = Value::record("ContactPoint").field("position", &self.position);
        record.field("separation", &self.separation).field("normal_force", &self.normal_force)
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.point(self.position, GLYPH / 4.0, palette::CONTACT);
    }
}

impl Debuggable for Contact {
    fn value(&self) -> Value {
        let record = Value::record("Contact").field("shapes", &self.shapes);
        record
            .field("normal", &self.normal)
            .field("force", &self.force)
            .field("points", self.points())
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        draw_contact(self, GLYPH, canvas);
    }
}

impl Debuggable for Event {
    fn value(&self) -> Value {
        Value::record(word(self.kind))
            .field("shapes", &self.shapes)
            .field("point", &self.point)
            .field("normal", &self.normal)
            .field("approach_speed", &self.approach_speed)
    }
}

impl Debuggable for Hit {
    fn value(&self) -> Value {
        let record = Value::record("Hit").field("distance", &self.distance);
        record.field("point", &self.point).field("normal", &self.normal)
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.arrow(self.point, GLYPH * self.normal, palette::CONTACT);
    }
}

impl Debuggable for Switch {
    fn value(&self) -> Value {
        Value::record("Switch")
            .field("object", &number(self.object))
            .field("from", self.from.name())
            .field("to", self.to.name())
            .field("reason", &word(self.reason))
            .field("energy_change", &self.energy_change)
    }
}

impl Debuggable for Break {
    fn value(&self) -> Value {
        let record = Value::record("Break").field("user_data", &self.user_data);
        record.field("force", &self.force).field("torque", &self.torque)
    }
}

/// Writing one to a recorder's or a replay's stream shows it in the page.
impl Debuggable for Drawing {
    fn value(&self) -> Value {
        let record = Value::record("Drawing").field("lines", &self.lines().len());
        record.field("triangles", &self.triangles().len())
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        self.triangles().for_each(|(corners, color)| canvas.triangle(corners, color));
        self.lines().for_each(|([from, to], color)| canvas.line(from, to, color));
    }
}
