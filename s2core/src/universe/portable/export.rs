//! From a Universe to its image.

use super::format::{self, Allocator, Allocators, Image};
use super::tables::Gatherer;
use super::{Plain, Tables, plain};
use crate::sim::{ColliderDef, Interaction, Settings};
use crate::universe::bounds::Border;
use crate::universe::course::{Run, Stage};
use crate::universe::object::Child;
use crate::universe::prescription::Group;
use crate::universe::rope::Ropes;
use crate::universe::stand_in::StandIns;
use crate::universe::wheels::Vehicle;
use crate::universe::{
    ConnectorRecord, ControlRecord, Course, Figure, JointRecord, ObjectRecord, PartRecord,
    Prescribed, ShapeDef, Universe, system_id,
};
use s2utils::Key;

impl Universe {
    /// Its image, with the tables of that.
    pub fn image(&self) -> (Image, Tables) {
        let Self {
            sim,
            systems,
            objects,
            parts,
            shapes,
            connectors,
            joints,
            controls,
            prescriptions,
            animations,
            forces,
            targets,
            border,
            plane_normal,
            // With their Objects and joints.
            strengths: _,
            softnesses: _,
            ropes: Ropes { segments: _, reels: _ },
            couplings: _,
            vehicles: _,
            characters: _,
            differentials: _,
            stand_ins: StandIns { own_models: _, unchecked: _ },
            // Of the past.
            pending_switches: _,
            trails: _,
            character_scratch: _,
            report: _,
            scratch: _,
            animation_scratch: _,
        } = self;
        let &Settings {
            gravity,
            length_scale,
            sleeping,
            bounce_threshold,
            // Of the machine.
            width: _,
            // With the descriptions of the Systems.
            time_step: _,
            longest_substep: _,
            precision: _,
            constraint_solver: _,
            contact_solver: _,
            impacts: _,
            is_position_based: _,
            detection: _,
            integrator: _,
        } = sim.settings();
        let mut gatherer = Gatherer::default();
        let image = Image {
            gravity: plain(&gravity),
            length_scale,
            sleeping,
            bounce_threshold: plain(&bounce_threshold),
            plane_normal: *plane_normal,
            bounds: border.as_deref().map(|border| self.export_border(border)),
            steps: sim.steps(),
            epoch: sim.epoch(),
            allocators: Allocators {
                systems: Allocator::of(systems),
                objects: Allocator::of(objects),
                parts: Allocator::of(parts),
                shapes: Allocator::of(shapes),
                connectors: Allocator::of(connectors),
                joints: Allocator::of(joints),
                controls: Allocator::of(controls),
            },
            systems: systems.iter().map(|(key, _)| self.export_system(key)).collect(),
            interactions: self.export_interactions(),
            objects: objects.iter().map(|(it, _)| self.export_object(it, &mut gatherer)).collect(),
            connectors: (self.connectors_in_order())
                .map(|key| export_connector(key, &connectors[key], &mut gatherer))
                .collect(),
            joints: joints.iter().map(|(key, _)| self.export_joint(key, &mut gatherer)).collect(),
            prescriptions: (prescriptions.iter())
                .map(|(holder, Group { joint, runs })| format::Prescriptions {
                    holder: plain(holder),
                    joint: plain(joint),
                    runs: (runs.iter())
                        .map(|run| Some(export_run(run.as_ref()?, &mut gatherer)))
                        .collect(),
                })
                .collect(),
            animations: (animations.iter())
                .map(|(object, it)| super::animation::Animation::of(object, it, &mut gatherer))
                .collect(),
            forces: plain(forces),
            targets: targets.iter().map(|(root, pose, _)| (plain(root), plain(pose))).collect(),
            library: gatherer.library,
        };
        (image, gatherer.tables)
    }

    fn export_border(&self, border: &Border) -> (format::Bounds, Vec<format::Handle>) {
        let Border { bounds, reported, visits: _, strays: _, group: _ } = border;
        let reported = reported.iter().filter(|&&object| self.objects.contains(object));
        (plain(bounds), reported.map(plain).collect())
    }

    fn export_system(&self, key: Key) -> format::System {
        let (is_enabled, lead) = self.sim.progress(system_id(key));
        format::System { handle: plain(&key), is_enabled, lead: plain(&lead) }
    }

    fn export_interactions(&self) -> Vec<([format::SystemSlot; 2], format::Interaction)> {
        let ids = || self.systems.iter().map(|(key, _)| system_id(key));
        let pairs = ids().flat_map(|a| ids().filter(move |&b| a < b).map(move |b| [a, b]));
        let all = pairs.map(|pair @ [a, b]| (pair, self.sim.interaction(a, b)));
        all.filter(|&(_, it)| it != Interaction::Adopt).map(|it| plain(&it)).collect()
    }

    fn export_object(&self, key: Key, gatherer: &mut Gatherer) -> format::Object {
        let record @ ObjectRecord { name, settings, user_data, root: _, assembly: _ } =
            &self.objects[key];
        let branch = |Child { parent, joint, part: _, law: _ }: &Child| (*parent, plain(joint));
        let control = |key: &Key| {
            let ControlRecord { law, targets, object: _ } = &self.controls[*key];
            format::Control { handle: plain(key), law: plain(law), targets: plain(targets) }
        };
        let wheels = self.vehicles.get(&key).map(|vehicle| {
            let Vehicle { models, spin, joints: _, tyres: _, is_surveyed: _, last_footing: _ } =
                vehicle;
            (plain(models), plain(spin))
        });
        format::Object {
            handle: plain(&key),
            name: plain(name),
            settings: plain(settings),
            own_model: self.stand_ins.own_models.get(&key).map(plain),
            user_data: *user_data,
            parts: record.parts().map(|part| self.export_part(part, gatherer)).collect(),
            tree: record.children().iter().map(branch).collect(),
            controls: record.controls().iter().map(control).collect(),
            wheels,
            character: self.characters.get(&key).map(plain),
        }
    }

    fn export_part(&self, key: Key, gatherer: &mut Gatherer) -> format::Part {
        let PartRecord { name, mass, shapes, user_data, object: _, seat: _, attachments: _ } =
            &self.parts[key];
        format::Part {
            handle: plain(&key),
            name: plain(name),
            mass: plain(mass),
            state: plain(&self.part_state(key)),
            user_data: *user_data,
            shapes: shapes.iter().map(|&shape| self.export_shape(shape, gatherer)).collect(),
            segment: self.ropes.segments.get(&key).map(plain),
            reel: self.ropes.reels.get(&key).map(plain),
        }
    }

    fn export_shape(&self, key: Key, gatherer: &mut Gatherer) -> format::Shape {
        let ShapeDef { collider, density, color } = self.shape_def(key);
        let ColliderDef {
            geometry,
            pose,
            material,
            piece_materials,
            drag,
            filter,
            role,
            contact_events,
            hooks,
            owner,
            tread,
            flesh,
            glides: _,
            is_strand: _,
        } = collider;
        format::Shape {
            handle: plain(&key),
            geometry: gatherer.geometry(&geometry),
            pose: plain(&pose),
            density: plain(&density),
            color,
            material: plain(&material),
            palette: piece_materials.map(|palette| gatherer.palette(&palette)),
            drag: plain(&drag),
            tyre: tread.map(|tread| plain(&tread.tyre())),
            filter: [filter.layers(), filter.mask()],
            role: plain(&role),
            contact_events,
            hooks,
            user_data: owner.user_data,
            flesh: flesh.map(|flesh| format::Flesh::of(&flesh)),
        }
    }

    /// Each part lists its own in the order of adding, which a rebuild is to keep.
    fn connectors_in_order(&self) -> impl Iterator<Item = Key> {
        let on_parts = self.parts.iter().flat_map(|(_, part)| part.connectors()).copied();
        let in_world = self.connectors.iter().filter(|(_, it)| it.site.part.is_none());
        on_parts.chain(in_world.map(|(key, _)| key))
    }

    fn export_joint(&self, key: Key, gatherer: &mut Gatherer) -> format::Joint {
        let JointRecord {
            name,
            law,
            sites,
            inner,
            controlled,
            user_data,
            standing,
            connectors,
            absorbed: _,
            slots: _,
            state: _,
        } = &self.joints[key];
        format::Joint {
            handle: plain(&key),
            name: plain(name),
            law: gatherer.law(law),
            ends: sites.iter().map(plain).zip(connectors.iter().map(plain)).collect(),
            inner: *inner,
            controlled: *controlled,
            standing: plain(standing),
            state: plain(&self.as_parked(key)),
            strength: self.strengths.get(&key).map(plain),
            softness: self.softnesses.get(&key).map(plain),
            sources: self.couplings.sources(key).iter().map(plain).collect(),
            user_data: *user_data,
        }
    }
}

fn export_connector(
    key: Key,
    record: &ConnectorRecord,
    gatherer: &mut Gatherer,
) -> format::Connector {
    let ConnectorRecord { name, site, has_axis, figure, user_data, users: _ } = record;
    format::Connector {
        handle: plain(&key),
        name: plain(name),
        site: plain(site),
        has_axis: *has_axis,
        figure: figure.as_ref().map(|figure| match figure {
            Figure::Curve(curve) => format::Figure::Curve(gatherer.curve(curve)),
            Figure::Surface(surface) => format::Figure::Surface(gatherer.surface(surface)),
        }),
        user_data: *user_data,
    }
}

fn export_run(run: &Run, gatherer: &mut Gatherer) -> format::Run {
    let Run { prescribed: Prescribed { course, cap, ease }, clock, stage } = run;
    format::Run {
        course: match course {
            &Course::Position(position) => format::Course::Position(position),
            &Course::Velocity(rate) => format::Course::Velocity(rate),
            Course::Curve(track) => format::Course::Track(gatherer.track(track)),
        },
        cap: plain(cap),
        ease: plain(ease),
        clock: plain(clock),
        stage: match stage {
            Stage::Due(span) => format::Stage::Due(plain(span)),
            Stage::Acting { lead, since, span } => {
                format::Stage::Acting { lead: plain(lead), since: *since, span: plain(span) }
            }
        },
    }
}
