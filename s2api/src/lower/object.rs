//! Objects: their parts, joints, Connectors and controls, with names resolved to indices.

use crate::describe::Host;
use crate::error::{label, mismatch, unknown_name};
use crate::limits::{MAX_COEFFICIENT, MAX_LENGTH, MAX_MAGNITUDE, MAX_PARTS, MAX_SPEED, MIN_MASS};
use crate::{
    Connector, Control, Coordinate, Error, ErrorKind, Joint, JointKind, Model, Motion, Motor,
    Object, Part, Result, check,
};
use glam::DVec3;
use s2core::model::{Obstacle, PartState};
use s2core::sim::{Drive, Locks, Twist};
use s2core::universe::{
    ChildDef, ConnectorRecord, ControlLaw, ControlMode, Name, ObjectDef, ObjectSettings, PartDef,
};
use s2math::Pose;
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

pub(crate) use s2core::universe::ROOT_NAME;

/// The names of one kind of thing in an Object, numbered as they come.
struct Names<'a> {
    noun: &'static str,
    indices: BTreeMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    fn of(noun: &'static str) -> Self {
        Self { noun, indices: BTreeMap::new() }
    }

    fn add(&mut self, name: &'a str) -> Result<()> {
        match self.indices.insert(name, self.indices.len()) {
            None => Ok(()),
            Some(_) => {
                let cause = format_args!("two {}s are named `{name}`", self.noun);
                Err(Error::new(ErrorKind::DuplicateName, cause))
            }
        }
    }

    fn find(&self, name: &str) -> Result<usize> {
        self.indices.get(name).copied().ok_or_else(|| unknown_name(self.noun, name))
    }
}

fn inside<'a>(noun: &'a str, name: &'a str) -> impl FnOnce(Error) -> Error + 'a {
    move |error| error.within(label(noun, Some(name)))
}

pub(crate) fn obstacle(obstacle: Obstacle) -> Error {
    match obstacle {
        Obstacle::Mass(0.0) => Error::new(
            ErrorKind::NoMass,
            "it must move, but neither it nor any part fixed to it has mass",
        ),
        Obstacle::Mass(mass) => {
            let rule = format_args!("from {MIN_MASS:e} to {MAX_MAGNITUDE:e}");
            check::bad_number("the mass of its body", mass, rule)
        }
        Obstacle::IdleJoint => Error::new(
            ErrorKind::NoMass,
            "its joint can move without moving any mass, so its acceleration is undefined",
        ),
        Obstacle::SoftShape => mismatch(
            "a cloth or a solid must be the one shape of an Object of one part, for all its life",
        ),
        Obstacle::ImmovableShape => Error::new(
            ErrorKind::BadGeometry,
            "a half-space or a height field can't be on a dynamic body",
        ),
    }
}

pub(crate) fn check_settings(settings: ObjectSettings) -> Result<ObjectSettings> {
    check::amount("the linear damping", settings.linear_damping)?;
    check::amount("the angular damping", settings.angular_damping)?;
    check::signed("the gravity scale", settings.gravity_scale, MAX_COEFFICIENT)?;
    Ok(settings)
}

pub(crate) fn check_control_value(mode: ControlMode, value: f64) -> Result<f64> {
    match mode {
        ControlMode::Effort => check::signed("the effort", value, MAX_MAGNITUDE),
        ControlMode::Brake => check::amount("the effort", value),
        ControlMode::Position => check::signed("the position", value, MAX_LENGTH),
        ControlMode::Velocity | ControlMode::MeanVelocity => {
            check::signed("the velocity", value, MAX_SPEED)
        }
    }
}

pub(crate) fn control_drive(mode: ControlMode, motor: Motor) -> Result<Drive> {
    if mode == ControlMode::Brake && (motor.stiffness, motor.damping) != (0.0, 0.0) {
        return Err(mismatch("a brake has no gains"));
    }
    motor.lower()
}

impl Object {
    pub(crate) fn lower(&self) -> Result<ObjectDef> {
        self.definition().map_err(|error| error.within(label("Object", self.name.as_deref())))
    }

    fn definition(&self) -> Result<ObjectDef> {
        if let Some(rope) = &self.rope {
            let (object, rope) = rope.unroll(self)?;
            return Ok(ObjectDef { rope: Some(rope), ..object.definition()? });
        }
        check::count("parts", self.children.len() + 1, MAX_PARTS)?;
        let mut def = ObjectDef {
            name: self.name.clone(),
            settings: self.settings()?,
            state: self.state()?,
            root: self.root.lower(self.root_name.as_ref())?,
            children: Vec::new(),
            connectors: Vec::new(),
            controls: Vec::new(),
            ties: Vec::new(),
            rope: None,
            skins: Vec::new(),
            user_data: self.user_data,
        };
        if !(self.children.is_empty()
            && self.connectors.is_empty()
            && self.controls.is_empty()
            && self.ties.is_empty())
        {
            self.assemble(&mut def)?;
        }
        self.add_skins(&mut def)?;
        let check_masses = |model| {
            def.check(model).map_err(|fault| {
                let name = def.part(fault.part).name.as_deref().unwrap_or(ROOT_NAME);
                inside("part", name)(obstacle(fault.obstacle))
            })
        };
        check_masses(def.settings.model)?;
        if let Some(policy) = &self.level_of_detail {
            policy.check(|model| check_masses(model.lower()))?;
        }
        Ok(def)
    }

    fn settings(&self) -> Result<ObjectSettings> {
        let default = if self.children.is_empty() { Model::Rigid } else { Model::Maximal };
        let default = if self.skins().next().is_some() { Model::Deformable } else { default };
        let is_soft = self.root.shapes.iter().any(|shape| shape.tissue.is_some());
        let default = if is_soft { Model::Deformable } else { default };
        check_settings(ObjectSettings {
            motion: self.motion.lower(),
            model: self.model.unwrap_or(default).lower(),
            system: Default::default(),
            enabled: self.enabled,
            fixed_base: self.fixed_base,
            self_collision: self.self_collision,
            can_sleep: self.can_sleep,
            continuous: self.continuous,
            locks: Locks { translation: self.locked_translation, rotation: self.locked_rotation },
            linear_damping: self.linear_damping,
            angular_damping: self.angular_damping,
            gravity_scale: self.gravity_scale,
        })
    }

    fn state(&self) -> Result<PartState> {
        let linear = check::velocity("the velocity", self.velocity)?;
        let angular = check::velocity("the angular velocity", self.angular_velocity)?;
        let held =
            self.motion == Motion::Fixed || self.motion == Motion::Dynamic && self.fixed_base;
        if held && (linear, angular) != (DVec3::ZERO, DVec3::ZERO) {
            return Err(mismatch("it is fixed to the world, and so can't have a velocity"));
        }
        Ok(PartState { pose: check::pose(self.pose)?, twist: Twist { linear, angular } })
    }

    fn assemble(&self, def: &mut ObjectDef) -> Result<()> {
        let (mut parts, mut joints) = (Names::of("part"), Names::of("joint"));
        parts.add(self.root_name.as_deref().unwrap_or(ROOT_NAME))?;
        for (name, part, joint) in &self.children {
            let joint_name = joint.settings.name.as_ref().unwrap_or(name);
            let child = joint.lower(joint_name, &parts, part.lower(Some(name))?);
            def.children.push(child.map_err(inside("joint", joint_name))?);
            parts.add(name)?;
            joints.add(joint_name)?;
        }
        let find = |path: &str, children: &[ChildDef]| find_coordinate(path, &joints, children);
        def.ties = super::tie::lower(&self.ties, &mut def.children, find)?;
        let mut connectors = Names::of("Connector");
        for (name, connector) in &self.connectors {
            connectors.add(name)?;
            let lowered = connector.lower_named(name, &parts);
            def.connectors.push(lowered.map_err(inside("Connector", name))?);
        }
        let (mut controls, mut driven) = (Names::of("control"), BTreeSet::new());
        for (name, control) in &self.controls {
            controls.add(name)?;
            let lowered = control.lower(name, &joints, &def.children, &mut driven);
            def.controls.push(lowered.map_err(inside("control", name))?);
        }
        Ok(())
    }
}

impl Part {
    fn lower(&self, name: Option<&Name>) -> Result<PartDef> {
        let place = |error| match name {
            Some(name) => inside("part", name)(error),
            None => error,
        };
        let shapes = self.shapes.iter().enumerate().map(|(index, shape)| {
            shape.lower().map_err(|error| error.within(format_args!("shape {index}")))
        });
        Ok(PartDef {
            name: name.cloned(),
            mass: super::shape::mass(&self.mass).map_err(place)?,
            shapes: shapes.collect::<Result<_>>().map_err(place)?,
            user_data: self.user_data,
        })
    }
}

impl Joint {
    fn lower(&self, name: &Name, earlier: &Names, part: PartDef) -> Result<ChildDef> {
        let parent = earlier.find(&self.parent);
        let parent = parent.map_err(|_| unknown_name("earlier part", &self.parent))?;
        let to_axis = Pose::from_rotation(self.settings.orientation(self.axis)?);
        let frames =
            [check::pose(self.on_parent)? * to_axis, check::pose(self.on_child)? * to_axis];
        let mut joint = self.settings.lower(self.settings.law()?, Coordinate::new(), self.start)?;
        joint.name = Some(name.clone());
        Ok(ChildDef { part, parent, joint, frames, start: self.starting_state(&to_axis)? })
    }

    /// The child's end of the joint, as seen from the parent's.
    fn starting_state(&self, to_axis: &Pose) -> Result<PartState> {
        let kind = self.settings.kind;
        let mut state = PartState::default();
        if let Some(position) = self.start {
            state.pose = self.settings.displacement(position)?;
        }
        if let Some(rotation) = self.start_rotation {
            if !matches!(kind, JointKind::Ball | JointKind::SixAxis) {
                return Err(kind.refuses("starting rotation"));
            }
            let turn = Pose::from_rotation(check::rotation(rotation)?);
            state.pose.rotation = (to_axis.inverse() * turn * *to_axis * state.pose).rotation;
        }
        if let Some(rate) = self.start_velocity {
            check::signed("the starting velocity", rate, MAX_SPEED)?;
            let first = kind.coordinates().first();
            if first.ok_or_else(|| kind.refuses("starting velocity"))?.angular {
                state.twist.angular = state.pose.rotation * DVec3::X * rate;
                state.twist.linear = check::velocity(
                    "the starting velocity",
                    DVec3::X * (rate * self.settings.lead / TAU),
                )?;
            } else {
                state.twist.linear = self.settings.displacement(1.0)?.position * rate;
            }
        }
        Ok(state)
    }
}

impl Connector {
    fn lower_named(&self, name: &Name, parts: &Names) -> Result<(usize, ConnectorRecord)> {
        let Host::Named(part) = &self.host else {
            return Err(mismatch("in an Object, a Connector must give the name of its part"));
        };
        Ok((parts.find(part)?, self.record(Some(name.clone()), None)?))
    }
}

/// The index of a joint, and of one of its coordinates.
type Target = (usize, usize);

impl Control {
    fn lower(
        &self,
        name: &Name,
        joints: &Names,
        children: &[ChildDef],
        driven: &mut BTreeSet<Target>,
    ) -> Result<(ControlLaw, Vec<Target>)> {
        let mut targets = Vec::with_capacity(self.coordinates.len());
        for path in &self.coordinates {
            let target @ (joint, index) = find_coordinate(path, joints, children)?;
            let has_motor = children[joint].joint.axes[index].motor.is_some();
            if self.mode != ControlMode::Brake && (has_motor || !driven.insert(target)) {
                return Err(mismatch(format_args!("`{path}` has a motor or a control already")));
            }
            targets.push(target);
        }
        let start = match *targets.first().ok_or_else(|| mismatch("it drives no coordinate"))? {
            (joint, index) if self.mode == ControlMode::Position => {
                let ChildDef { joint, start, .. } = &children[joint];
                joint.position(&start.pose, index)
            }
            _ => 0.0,
        };
        let value = check_control_value(self.mode, self.value.unwrap_or(start))?;
        let (name, drive) = (name.clone(), control_drive(self.mode, self.motor)?);
        let (gearings, user_data) = (self.gearings.clone(), self.user_data);
        Ok((ControlLaw { name, mode: self.mode, drive, gearings, value, user_data }, targets))
    }
}

/// A joint's own name may have dots in it, so the whole path is tried as one first.
fn find_coordinate(path: &str, joints: &Names, children: &[ChildDef]) -> Result<Target> {
    let whole = joints.find(path);
    if let (Err(_), Some((joint, coordinate))) = (&whole, path.rsplit_once('.')) {
        let joint = joints.find(joint)?;
        return Ok((joint, JointKind::lift(&children[joint].joint.law).index_of(coordinate)?));
    }
    let joint = whole?;
    match children[joint].joint.axes.len() {
        1 => Ok((joint, 0)),
        count => Err(mismatch(format_args!("joint `{path}` has {count} coordinates, not one"))),
    }
}
