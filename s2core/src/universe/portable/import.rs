//! From an image to a Universe, whose bodies, contacts and caches are made anew.

use super::format::{self, Handle, Image};
use super::tables::entry;
use super::{Plain, Tables};
use crate::constraint::{Law, MAX_FREEDOMS};
use crate::sim::{ColliderDef, Owner, Settings, Span, SystemId, Tread};
use crate::soft::Flesh;
use crate::universe::coupling::terms;
use crate::universe::course::{Run, Stage};
use crate::universe::joint::{Parked, State};
use crate::universe::object::{Assembly, Child};
use crate::universe::prescription::Group;
use crate::universe::rope::{Reel, Segment};
use crate::universe::{
    ConnectorRecord, ControlMode, ControlRecord, Course, Figure, Holder, JointSpec, ObjectRecord,
    ObjectSettings, PartDef, Prescribed, ShapeDef, Site, SystemRecord, Universe, system_id,
};
use cold::Filter;
use s2math::Pose;
use s2utils::Key;
use s2utils::codec::{Decoded, Flaw, require};

impl Image {
    /// The settings that all of its Systems share.
    pub fn settings(&self) -> Decoded<Settings> {
        Ok(Settings {
            gravity: self.gravity.build()?,
            length_scale: self.length_scale,
            sleeping: self.sleeping,
            bounce_threshold: self.bounce_threshold.build()?,
            ..Settings::default()
        })
    }

    /// The Universe, given what each of its Systems is, in order. All of it is awake.
    pub fn rebuild(
        &self,
        tables: &Tables,
        systems: Vec<(SystemRecord, Settings)>,
    ) -> Decoded<Universe> {
        let mut universe = self.with_systems(systems)?;
        self.reserve_handles(&mut universe)?;
        require(self.plane_normal.is_none_or(|axis| axis < 3), "it names an unknown axis")?;
        universe.plane_normal = self.plane_normal;
        self.objects.iter().try_for_each(|it| universe.import_parts(it, tables))?;
        self.connectors.iter().try_for_each(|it| universe.import_connector(it, tables))?;
        self.joints.iter().try_for_each(|it| universe.import_joint(it, tables))?;
        self.joints.iter().try_for_each(|it| universe.import_sources(it))?;
        self.objects.iter().try_for_each(|it| universe.import_assembly(it))?;
        self.prescriptions.iter().try_for_each(|it| universe.import_prescriptions(it, tables))?;
        self.animations.iter().try_for_each(|it| it.add_to(&mut universe, tables))?;
        self.objects.iter().try_for_each(|it| universe.start_object(it))?;
        if let Some((bounds, reported)) = &self.bounds {
            universe.set_bounds(Some(bounds.build()?));
            for object in reported {
                universe.note_outside(object.live_in(&universe.objects)?);
            }
        }
        universe.forces = self.forces.build()?;
        for (root, pose) in &self.targets {
            universe.targets.push((root.key(), pose.build()?, Span::STEP));
        }
        Ok(universe)
    }

    fn with_systems(&self, described: Vec<(SystemRecord, Settings)>) -> Decoded<Universe> {
        let allocator = &self.allocators.systems;
        let has_default = self.systems.first().is_some_and(|it| it.handle.key().index() == 0);
        let fits = described.len() == self.systems.len()
            && allocator.generations.len() <= SystemId::LIMIT
            && self.epoch.1 <= self.steps;
        require(has_default && fits, "its Systems are not valid")?;
        let mut universe = Universe::new(described[0].1);
        universe.systems = allocator.awaiting(self.systems.iter().map(|it| &it.handle))?;
        for ((record, settings), system) in described.into_iter().zip(&self.systems) {
            let id = system_id(universe.systems.insert(record));
            if id != SystemId::DEFAULT {
                universe.sim.add_system(id, settings);
            }
            universe.sim.set_progress(id, (system.is_enabled, system.lead.build()?));
        }
        universe.sim.set_steps(self.steps, self.epoch.build()?);
        for (pair, interaction) in &self.interactions {
            let [a, b]: [SystemId; 2] = pair.build()?;
            [a, b].into_iter().try_for_each(|system| universe.check_system(system))?;
            universe.sim.set_interaction(a, b, interaction.build()?);
        }
        Ok(universe)
    }

    /// So that adding each thing in the image's order gives it the handle that it had.
    fn reserve_handles(&self, universe: &mut Universe) -> Decoded<()> {
        let (all, objects) = (&self.allocators, || self.objects.iter());
        let parts = || objects().flat_map(|object| &object.parts);
        let shapes = parts().flat_map(|part| &part.shapes);
        let controls = objects().flat_map(|object| &object.controls);
        *universe.objects = all.objects.awaiting(objects().map(|it| &it.handle))?;
        *universe.parts = all.parts.awaiting(parts().map(|it| &it.handle))?;
        *universe.shapes = all.shapes.awaiting(shapes.map(|it| &it.handle))?;
        universe.controls = all.controls.awaiting(controls.map(|it| &it.handle))?;
        universe.joints = all.joints.awaiting(self.joints.iter().map(|it| &it.handle))?;
        universe.connectors =
            all.connectors.awaiting(self.connectors.iter().map(|it| &it.handle))?;
        Ok(())
    }
}

impl Universe {
    fn check_system(&self, system: SystemId) -> Decoded<()> {
        require(self.system_key(system) != Key::NONE, "it refers to a System that it doesn't have")
    }

    fn import_parts(&mut self, object: &format::Object, tables: &Tables) -> Decoded<()> {
        require(object.parts.len() == object.tree.len() + 1, "an Object's parts are no tree")?;
        let settings: ObjectSettings = object.settings.build()?;
        self.check_system(settings.system)?;
        let key = self.objects.insert(ObjectRecord {
            name: object.name.build()?,
            settings,
            root: object.parts[0].handle.key(),
            user_data: object.user_data,
            assembly: None,
        });
        for part in &object.parts {
            let shapes = part.shapes.iter().map(|shape| import_shape(shape, tables));
            let def = PartDef {
                name: part.name.build()?,
                mass: part.mass.build()?,
                shapes: shapes.collect::<Decoded<_>>()?,
                user_data: part.user_data,
            };
            let added = self.add_part(key, def, part.state.build()?);
            let (segment, reel): (Option<Segment>, Option<Reel>) =
                (part.segment.build()?, part.reel.build()?);
            let is_valid = segment.is_none_or(|it| it.is_valid())
                && reel.is_none_or(|it| segment.is_some() && it.is_valid());
            require(is_valid, "a rope is not valid")?;
            segment.into_iter().for_each(|it| self.add_segment(added, it));
            self.ropes.reels.extend(reel.map(|it| (added, it)));
        }
        Ok(())
    }

    fn import_site(&self, site: &format::Site) -> Decoded<Site> {
        site.part.iter().try_for_each(|part| part.live_in(&self.parts).map(drop))?;
        site.build()
    }

    fn import_connector(&mut self, connector: &format::Connector, tables: &Tables) -> Decoded<()> {
        let figure = connector.figure.as_ref().map(|figure| match figure {
            &format::Figure::Curve(index) => entry(&tables.curves, index).map(Figure::Curve),
            format::Figure::Surface(surface) => tables.surface(surface).map(Figure::Surface),
        });
        self.add_connector(ConnectorRecord {
            name: connector.name.build()?,
            site: self.import_site(&connector.site)?,
            has_axis: connector.has_axis,
            figure: figure.transpose()?,
            user_data: connector.user_data,
            users: Vec::new(),
        });
        Ok(())
    }

    fn import_joint(&mut self, joint: &format::Joint, tables: &Tables) -> Decoded<()> {
        let (mut sites, mut connectors) = (Vec::new(), Vec::new());
        for (site, connector) in &joint.ends {
            sites.push(self.import_site(site)?);
            connectors.push(connector.as_ref().map(|it| it.live_in(&self.connectors)).transpose()?);
        }
        let (law, parked): (_, Parked) = (entry(&tables.laws, joint.law)?, joint.state.build()?);
        let fits = (sites.len() == 2 || (sites.len() > 2 && law.kind().is_none()))
            && parked.axes.len() <= law.coordinates().len()
            && terms(&law).len() == joint.sources.len()
            && terms(&law).iter().flat_map(|term| &term.ends).all(|&end| end < sites.len())
            && has_room_for_terms(&law);
        require(fits, "a joint doesn't fit its kind")?;
        let (name, user_data) = (joint.name.build()?, joint.user_data);
        let spec = JointSpec { name, law, axes: Vec::new(), collide: false, near: 0.0, user_data };
        let key = self.insert_joint(spec, &sites, &connectors, joint.inner);
        let length = self.joint_memory(key).len();
        let remembers = parked.memory.as_ref().is_none_or(|memory| memory.len() == length);
        require(remembers, "a joint doesn't fit its kind")?;

        let record = &mut self.joints[key];
        (record.controlled, record.standing) = (joint.controlled, joint.standing.build()?);
        record.state = State::Parked(Box::new(parked));
        self.strengths.extend(joint.strength.build()?.map(|strength| (key, strength)));
        self.softnesses.extend(joint.softness.build()?.map(|softness| (key, softness)));
        Ok(())
    }

    fn import_sources(&mut self, joint: &format::Joint) -> Decoded<()> {
        let laws = terms(&self.joints[joint.handle.key()].law);
        for (source, term) in joint.sources.iter().zip(laws) {
            self.check_coordinate(source, term.coordinate)?;
        }
        if !laws.is_empty() {
            let sources: Vec<_> = joint.sources.iter().map(Handle::key).collect();
            self.couplings.note(joint.handle.key(), &sources);
        }
        Ok(())
    }

    fn check_coordinate(&self, joint: &Handle, coordinate: usize) -> Decoded<()> {
        let count = self.joints[joint.live_in(&self.joints)?].law.coordinates().len();
        require(coordinate < count, "it names an unknown coordinate")
    }

    fn import_assembly(&mut self, object: &format::Object) -> Decoded<()> {
        let (key, mut children, mut controls) = (object.handle.key(), Vec::new(), Vec::new());
        for (&(parent, ref joint), index) in object.tree.iter().zip(1..) {
            let joint = joint.live_in(&self.joints)?;
            let (record, part) = (&self.joints[joint], |at: usize| object.parts[at].handle.key());
            let joins = parent < index
                && record.inner
                && record.pair().map(|site| site.part) == [parent, index].map(|it| Some(part(it)));
            require(joins, "an Object's parts are no tree")?;
            children.push(Child { part: part(index), joint, parent, law: record.law.clone() });
        }
        for format::Control { law, targets, handle: _ } in &object.controls {
            targets.iter().try_for_each(|(joint, index)| self.check_coordinate(joint, *index))?;
            let (law, targets) = (law.build()?, targets.build()?);
            let control = self.controls.insert(ControlRecord { object: key, law, targets });
            let is_differential = self.controls[control].law.mode == ControlMode::MeanVelocity;
            self.differentials.extend(is_differential.then_some(control));
            controls.push(control);
        }
        self.objects[key].assembly = Assembly::boxed(children, controls);
        Ok(())
    }

    fn import_prescriptions(
        &mut self,
        all: &format::Prescriptions,
        tables: &Tables,
    ) -> Decoded<()> {
        let holder: Holder = all.holder.build()?;
        let is_live = self.has_holder(holder);
        require(is_live && all.runs.len() == MAX_FREEDOMS, "a prescription is not valid")?;
        let mut runs = vec![None; MAX_FREEDOMS];
        for (coordinate, run) in all.runs.iter().enumerate() {
            let Some(run) = run else { continue };
            self.check_coordinate(&all.joint, coordinate)?;
            runs[coordinate] = Some(import_run(run, tables)?);
        }
        self.prescriptions.insert(holder, Group { joint: all.joint.live_in(&self.joints)?, runs });
        Ok(())
    }

    fn start_object(&mut self, object: &format::Object) -> Decoded<()> {
        let key = object.handle.key();
        let settings = self.objects[key].settings;
        self.check_settings(key, &settings).map_err(|_| Flaw("an Object can't be built"))?;
        if settings.enabled {
            self.unpark(key);
        }
        if let Some(model) = object.own_model.build()? {
            self.stand_ins.own_models.insert(key, model);
            self.stand_ins.unchecked.push(key);
        }
        self.characters.extend(object.character.build()?.map(|character| (key, character)));
        if let Some((models, spin)) = &object.wheels {
            for model in models {
                self.set_wheel_law(key, model.build()?, true);
            }
            let spin = spin.build()?;
            self.vehicles.entry(key).and_modify(|vehicle| vehicle.spin = spin);
        }
        Ok(())
    }
}

/// Whether a coupling's memory has its own slots, and then those of each term in turn.
fn has_room_for_terms(law: &Law) -> bool {
    let mut next = 1 + terms(law).len();
    terms(law).iter().all(|term| {
        let start = next;
        next += term.law.first_memory(&vec![Pose::IDENTITY; term.ends.len().max(2)]).len();
        term.memory == (start..next)
    })
}

fn import_shape(shape: &format::Shape, tables: &Tables) -> Decoded<ShapeDef> {
    let (none, [layers, mask]) = (Key::NONE, shape.filter);
    let collider = ColliderDef {
        geometry: entry(&tables.geometries, shape.geometry)?,
        pose: shape.pose.build()?,
        material: shape.material.build()?,
        piece_materials: shape.palette.map(|it| entry(&tables.palettes, it)).transpose()?,
        filter: Filter::new(layers, mask),
        role: shape.role.build()?,
        contact_events: shape.contact_events,
        hooks: shape.hooks,
        drag: shape.drag.build()?,
        tread: shape.tyre.build()?.map(|tyre| Tread::new(tyre, glam::DVec3::X)),
        glides: false,
        is_strand: false,
        flesh: shape.flesh.build()?.map(Box::new),
        owner: Owner { object: none, part: none, shape: none, user_data: shape.user_data },
    };
    let count = collider.piece_materials.as_ref().map(|materials| materials.indices.len());
    let is_covered = count.is_none_or(|count| count == collider.geometry.triangle_count());
    require(is_covered, "a triangle has no material")?;
    if let Some(flesh) = &collider.flesh {
        let triangles = |it: &cold::Geometry| (Flesh::places(it).len(), it.triangle_count());
        require(
            triangles(&collider.geometry) == triangles(&flesh.tissue.geometry),
            "a soft body doesn't fit its mesh",
        )?;
    }
    Ok(ShapeDef { collider, density: shape.density.build()?, color: shape.color })
}

fn import_run(run: &format::Run, tables: &Tables) -> Decoded<Run> {
    let course = match run.course {
        format::Course::Position(position) => Course::Position(position.build()?),
        format::Course::Velocity(rate) => Course::Velocity(rate.build()?),
        format::Course::Track(index) => Course::Curve(entry(&tables.tracks, index)?),
    };
    let stage = match &run.stage {
        format::Stage::Due(span) => Stage::Due(span.build()?),
        format::Stage::Acting { lead, since, span } => {
            Stage::Acting { lead: lead.build()?, since: since.build()?, span: span.build()? }
        }
    };
    let prescribed = Prescribed { course, cap: run.cap.build()?, ease: run.ease.build()? };
    Ok(Run { prescribed, clock: run.clock.build()?, stage })
}
