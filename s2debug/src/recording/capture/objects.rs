//! Objects, their parts and their shapes.

use super::figures::{self, Owner};
use super::mirror::Digest;
use super::{Capture, part_slot, system_slot};
use crate::Detail;
use crate::recording::format::{self, Change, Motion, Object, Part, Shape, Standing, Table};
use s2api::inspect::{self, Slot, slot};
use s2api::{ObjectRef, PartRef, Pose, Role, Universe};
use std::hash::{Hash, Hasher};

impl Capture {
    pub(super) fn capture_objects(&mut self, universe: &Universe, frame: &mut Vec<u8>) {
        // An Object's standing follows from more than its make-up.
        let makeup = (!self.has(Detail::States)).then(|| inspect::makeup(universe));
        if std::mem::replace(&mut self.makeup, makeup) == makeup && makeup.is_some() {
            return self.capture_motions(universe);
        }
        for object in universe.objects() {
            let slot = slot(object.handle().to_bits());
            self.capture_object(&object, slot, frame);
            for part in object.parts() {
                self.capture_part(&part, slot, frame);
            }
        }
        self.objects.end_frame(|slot| format::append(frame, &Change::Object(slot, None)));
        self.deformables.end_frame(|slot| self.tables[Table::Vertices].set(slot, &[]));
        self.parts.end_frame(|slot| {
            use Table::*;
            format::append(frame, &Change::Part(slot, None));
            self.figures.release(Owner::Part(slot));
            for table in [Poses, Velocities, Masses, Activities, Contacts] {
                self.tables[table].set(slot, &[]);
            }
        });
    }

    #[inline]
    fn capture_object(&mut self, object: &ObjectRef, slot: Slot, frame: &mut Vec<u8>) {
        let motion = match object.motion() {
            s2api::Motion::Dynamic => Motion::Dynamic,
            s2api::Motion::Fixed => Motion::Fixed,
            _ => Motion::Kinematic,
        };
        let (name, enabled, generation) = (object.name(), object.is_enabled(), slot.generation);
        let flags = u64::from(generation) << 8 | (motion as u64) << 1 | u64::from(enabled);
        let mut digest = Digest::of(flags);
        digest.write(name.as_bytes());
        let standing = self.has(Detail::States).then(|| {
            let systems = [object.system(), object.host()].map(|it| it.map(system_slot));
            let standing = (object.model(), object.dof() as u64, systems);
            standing.hash(&mut digest);
            standing
        });
        if self.objects.is_news(slot.index, digest) {
            let standing = standing.map(|(model, dof, [system, host])| Standing {
                model: model.to_string(),
                dof,
                system,
                host,
            });
            let record = Object { generation, name: name.into(), enabled, motion, standing };
            self.marks.note_object(object, slot.index, &record);
            format::append(frame, &Change::Object(slot.index, Some(record)));
        }
    }

    #[inline]
    fn capture_part(&mut self, part: &PartRef, object: Slot, frame: &mut Vec<u8>) {
        let own = slot(part.handle().to_bits());
        let mut digest = Digest::of(u64::from(own.generation) << 32 | u64::from(object.index));
        digest.write(part.name().as_bytes());
        for shape in part.shapes() {
            let [red, green, blue] = shape.color().unwrap_or_default();
            let flags =
                u8::from(shape.color().is_some()) << 1 | u8::from(shape.role() == Role::Sensor);
            digest.write_u32(u32::from_le_bytes([red, green, blue, flags]));
            digest.pose(shape.local_pose());
            if let Some((vertices, triangles)) = figures::deformable(&shape) {
                let row = slot(shape.handle().to_bits()).index;
                (row, vertices.len(), triangles.as_flattened()).hash(&mut digest);
                self.deformables.is_news(row, Digest::default());
                self.words.clear();
                self.words.extend(vertices.iter().flat_map(|it| it.to_array().map(f64::to_bits)));
                self.tables[Table::Vertices].set(row, &self.words);
            } else {
                figures::digest(shape.geometry(), &mut digest);
            }
        }
        let is_news = self.parts.is_news(own.index, digest);
        if is_news {
            self.write_part(part, own, object, frame);
        }
        if is_news || self.has(Detail::States) {
            let mass = part.mass_properties();
            let [x, y, z] = mass.center.to_array();
            self.tables[Table::Masses].set_numbers(own.index, [mass.mass, x, y, z]);
        }
        self.tables[Table::Poses].set_numbers(own.index, format::placement(part.pose()));
        self.capture_velocity(part);
    }

    fn capture_motions(&mut self, universe: &Universe) {
        // The step has pushed the bodies out of the cache. A short loop fetches many at once.
        const RUN: usize = 64;
        let (mut poses, mut count) = ([(0, Pose::IDENTITY); RUN], 0);
        let table = &mut self.tables[Table::Poses];
        let mut write = |poses: &[(u32, Pose)]| {
            poses.iter().for_each(|&(slot, pose)| table.set_numbers(slot, format::placement(pose)));
        };
        for pose in inspect::poses(universe) {
            (poses[count], count) = (pose, (count + 1) % RUN);
            if count == 0 {
                write(&poses);
            }
        }
        write(&poses[..count]);
        if self.has(Detail::Velocities) {
            universe.objects().flat_map(|it| it.parts()).for_each(|it| self.capture_velocity(&it));
        }
    }

    #[inline]
    fn capture_velocity(&mut self, part: &PartRef) {
        if self.has(Detail::Velocities) {
            let [[x, y, z], [i, j, k]] =
                [part.velocity(), part.angular_velocity()].map(|it| it.to_array());
            self.tables[Table::Velocities].set_numbers(part_slot(part), [x, y, z, i, j, k]);
        }
    }

    #[cold]
    fn write_part(&mut self, part: &PartRef, own: Slot, object: Slot, frame: &mut Vec<u8>) {
        let (owner, mut shapes) = (Owner::Part(own.index), Vec::new());
        self.figures.release(owner);
        for shape in part.shapes() {
            let pieces = match figures::deformable(&shape) {
                Some(mesh) => {
                    let row = slot(shape.handle().to_bits()).index;
                    vec![(self.figures.add_deformable(owner, row, mesh, frame), Pose::IDENTITY)]
                }
                None => self.figures.add(owner, shape.geometry(), frame),
            };
            shapes.extend(pieces.into_iter().map(|(figure, pose)| Shape {
                figure,
                pose: format::placement(shape.local_pose() * pose),
                is_sensor: shape.role() == Role::Sensor,
                colour: shape.color(),
            }));
        }
        self.marks.note_part(part, own, object);
        let (generation, name) = (own.generation, part.name().to_owned());
        let record = Part { generation, name, object: object.index, shapes };
        format::append(frame, &Change::Part(own.index, Some(record)));
    }
}
