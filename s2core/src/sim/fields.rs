//! Gives the bodies of a step the forces of fluids and of point gravity.
//!
//! A force holds through a step, which alone would shake a light body apart. One that is free gets
//! the force of an implicit step. One that is held shares its load in a way that only a Solver
//! knows, so for that step it is lent the inertia that it takes to be stable, if it has less.
//! Neither changes a steady motion.

use super::body::{Body, Kind};
use super::link::NONE;
use super::{BodyId, BodyProperties, Locks, Role, Settings, Simulation, SystemId, Twist};
use crate::field::{Blocks, Fields, Load, Swimmer};
use glam::{DMat3, DVec3};

/// Gusts that could give a body this acceleration keep it awake, in m/s².
const STIRRING: f64 = 0.1;
/// Covers what the bounds on a body's two blocks of damping leave out: the coupling between them.
const MARGIN: f64 = 1.5;

impl Settings {
    /// How far into a step a body is to be when a force that holds through the step is sampled.
    /// The step is then a drift, a kick and a drift, under which orbits and bobbing keep their energy.
    pub fn sampling_lead(&self) -> f64 {
        let is_centred = self.integrator.is_for_smooth_motion() && !self.is_position_based;
        (self.time_step - if is_centred { 0.0 } else { self.substep() }) / 2.0
    }
}

impl Simulation {
    /// The fluids and the point gravity.
    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    /// The same, to change. That wakes nothing.
    pub fn fields_mut(&mut self) -> &mut Fields {
        &mut self.fields
    }

    pub(super) fn apply_fields(&mut self, system: SystemId) {
        if self.fields.is_empty() {
            return;
        }
        let settings = *self.system_settings(system);
        // So that a step in which a body first needs it allocates nothing.
        self.scratch.steadied.reserve(self.state.bodies.awake.of(system).ids().len());
        for place in 0..self.state.bodies.awake.of(system).ids().len() {
            let id = self.state.bodies.awake.of(system).ids()[place];
            let (body, time) = (&self.state.bodies[id], self.system_time(system));
            if let Some(soft) = self.state.softs.get_mut(&id).filter(|_| body.is_dynamic()) {
                soft.bathe(
                    body,
                    &self.state.colliders[body.colliders[0]],
                    &self.fields,
                    time,
                    &settings,
                );
            } else if body.is_dynamic() && body.kind == Kind::Rigid {
                self.apply_fields_to(id, &settings, time);
            }
        }
    }

    fn apply_fields_to(&mut self, id: u32, settings: &Settings, time: f64) {
        let (body, lead, step) =
            (&self.state.bodies[id], settings.sampling_lead(), settings.time_step);
        let BodyProperties { mass, moments, gravity_scale, owner, .. } = body.properties;
        let pose = body.twist.advance(body.pose, lead);
        let pull = self.fields.pull_at(pose.position, owner, lead);
        let weight = pull * (mass * gravity_scale);
        let shapes = body.colliders.iter().map(|&it| &self.state.colliders[it].def);
        let mut shapes = shapes.filter(|it| it.role == Role::Solid).peekable();
        if self.fields.fluids.is_empty() || shapes.peek().is_none() {
            return self.apply_field_force(BodyId(id), weight, DVec3::ZERO);
        }

        let inward = pose.rotation.conjugate();
        let twist =
            Twist { linear: inward * body.twist.linear, angular: inward * body.twist.angular };
        let gravity = inward * (settings.gravity + pull);
        let swimmer = Swimmer { pose, twist, gravity, mass, time: time + step / 2.0, step };
        let mut load = Load::NONE;
        shapes.for_each(|shape| load.add_shape(shape, &swimmer, &self.fields));

        let [force, torque] = other_loads(body, &swimmer);
        let unbalanced = [load.force + force, load.torque + torque];
        let added = load.inertia([DVec3::splat(mass), moments], unbalanced, step);
        let (mut force, mut torque) = (load.force, load.torque);
        if self.is_free(id) {
            let (less_force, less_torque) = added.times(acceleration(body, &added, unbalanced));
            (force, torque) = (force - less_force, tamed(torque - less_torque, &swimmer, moments));
        } else {
            self.lend_inertia(id, added.row_sums().map(|it| it * MARGIN));
        }
        if load.gust_force() > mass * STIRRING * settings.length_scale {
            self.state.bodies[id].still_time = 0.0;
        }
        self.apply_field_force(BodyId(id), pose.rotation * force + weight, pose.rotation * torque);
    }

    /// Whether nothing holds a body, unless against all turning.
    fn is_free(&self, id: u32) -> bool {
        let body = &self.state.bodies[id];
        let Locks { translation, rotation } = body.properties.locks;
        let mut pairs = body.colliders.iter().flat_map(|&collider| self.state.pairs.of(collider));
        body.joints.is_empty()
            && translation == [false; 3]
            && (rotation == [false; 3] || rotation == [true; 3])
            && pairs.all(|pair| pair.first_link == NONE)
    }

    /// Raises a body's mass and moments to these for one step, and keeps the forces on it.
    fn lend_inertia(&mut self, id: u32, [least_mass, least_moments]: [DVec3; 2]) {
        let body = &mut self.state.bodies[id];
        let own = body.properties;
        let mass = own.mass.max(least_mass.max_element());
        let moments = match own.locks.rotation {
            [true, true, true] => own.moments,
            // The same about each axis, or a torque that holds as the body turns would spin it about its lightest.
            _ if least_moments.cmpgt(own.moments).any() => {
                own.moments.max(DVec3::splat(least_moments.max_element()))
            }
            _ => own.moments,
        };
        if (mass, moments) == (own.mass, own.moments) || !(mass + moments.element_sum()).is_finite()
        {
            return;
        }
        let [force, torque] = applied_loads(body);
        let share = if mass > 0.0 { own.mass / mass } else { 1.0 };
        body.properties = BodyProperties {
            mass,
            moments,
            gravity_scale: own.gravity_scale * share,
            linear_damping: own.linear_damping * share,
            ..own
        };
        body.applied = body.response(force, torque);
        self.scratch.steadied.push((id, own));
    }

    pub(super) fn take_back_inertia(&mut self) {
        for (id, own) in self.scratch.steadied.drain(..) {
            self.state.bodies[id].properties = own;
        }
    }
}

/// The force and torque that are waiting on a body, in world axes.
fn applied_loads(body: &Body) -> [DVec3; 2] {
    let counted = |inertia: f64| if inertia > 0.0 { inertia } else { 1.0 };
    let (BodyProperties { mass, moments, .. }, rotation) = (body.properties, body.pose.rotation);
    let torque = rotation * (moments.map(counted) * (rotation.conjugate() * body.applied.angular));
    [body.applied.linear * counted(mass), torque]
}

/// All that is known to act on a body but the fluids, in its own axes.
fn other_loads(body: &Body, swimmer: &Swimmer) -> [DVec3; 2] {
    let BodyProperties { mass, moments, gravity_scale, linear_damping, angular_damping, .. } =
        body.properties;
    let [force, torque] = applied_loads(body).map(|it| swimmer.pose.rotation.conjugate() * it);
    let Twist { linear, angular } = swimmer.twist;
    let spin = moments * angular;
    [
        force + (swimmer.gravity * gravity_scale - linear * linear_damping) * mass,
        torque - angular.cross(spin) - spin * angular_damping,
    ]
}

/// That of a free body with inertia added, in its own axes.
fn acceleration(body: &Body, added: &Blocks, [force, torque]: [DVec3; 2]) -> Twist {
    let BodyProperties { mass, moments, locks, .. } = body.properties;
    let yielding = (DMat3::from_diagonal(DVec3::splat(mass)) + added.linear).inverse();
    if locks.rotation == [true; 3] {
        return Twist { linear: yielding * force, angular: DVec3::ZERO };
    }
    let passed = added.mixed.transpose() * yielding;
    let inertia = DMat3::from_diagonal(moments) + added.angular - passed * added.mixed;
    let angular = inertia.inverse() * (torque - passed * force);
    Twist { linear: yielding * (force - added.mixed * angular), angular }
}

/// A torque holds in world axes through a step, and so may wind up a body that turns far in it. If
/// it is strong too, only what slows the body is kept, which does so however that has turned.
fn tamed(torque: DVec3, Swimmer { twist, step, .. }: &Swimmer, moments: DVec3) -> DVec3 {
    /// In radians a step, and as a share of the angular momentum.
    const FAR: f64 = 1.5;
    const STRONG: f64 = 0.05;
    let stopping = -moments * twist.angular / *step;
    if twist.angular.length() * step < FAR || torque.length() < STRONG * stopping.length() {
        return torque;
    }
    stopping * (torque.dot(stopping) / stopping.length_squared()).clamp(0.0, 1.0)
}
