//! The drive law of a vehicle whose Model has frozen its wheels.
//!
//! The frozen wheels still carry it, but glide. In place of their friction it gets the
//! [`traction`] that they would have if they turned.

use super::traction::{Chassis, Ground, Tyre, traction};
use super::{Course, Holder, Universe};
use crate::model::ModelId;
use crate::sim::{Axis, BodyId, Drive, Law, Locks, Motion, Role, Twist};
use glam::DVec3;
use s2math::rotation;
use s2utils::{Codec, Key};

/// A contact carries a wheel if its normal is within 45° of the strut.
const LEAST_UPRIGHTNESS: f64 = std::f64::consts::FRAC_1_SQRT_2;
/// A turn in one step that is only rounding, in radians.
const LEAST_TURN: f64 = 1e-12;

/// An Object that has the law in some Models.
#[derive(Clone, Debug, Default, Codec)]
pub(super) struct Vehicle {
    pub(super) models: Vec<ModelId>,
    /// The joint of each tyre. There are none while the law isn't in force.
    pub(super) joints: Vec<Key>,
    pub(super) tyres: Vec<Tyre>,
    /// Whether those are of its present body.
    pub(super) is_surveyed: bool,
    /// Its angular velocity, while its Model has none.
    pub(super) spin: DVec3,
    /// From before a switch, after which its contacts start from no force.
    pub(super) last_footing: Option<Footing>,
}

#[derive(Clone, Copy, Debug, Codec)]
pub(super) struct Footing {
    pub(super) ground: Ground,
    /// The part that carries the most.
    pub(super) part: Key,
}

fn coordinate(law: &Law, name: &str) -> Option<usize> {
    law.coordinates().iter().position(|coordinate| coordinate.name == name)
}

impl Law {
    /// Whether the second end is a wheel, whose axle is X.
    pub fn is_wheel(&self) -> bool {
        coordinate(self, "spin").is_some()
    }
}

pub(super) fn never_turns(model: ModelId) -> bool {
    model.get().locks(Locks::default()).rotation == [true; 3]
}

impl Universe {
    /// Gives an Object the law in a Model that freezes its wheels, or takes it away.
    pub fn set_wheel_law(&mut self, object: Key, model: ModelId, has_law: bool) {
        let mut vehicle = self.vehicles.remove(&object).unwrap_or_default();
        if vehicle.models.contains(&model) != has_law {
            vehicle.models.retain(|&other| other != model);
            vehicle.models.extend(has_law.then_some(model));
            self.survey(object, &mut vehicle);
        }
        if !vehicle.models.is_empty() {
            self.vehicles.insert(object, vehicle);
        }
    }

    /// Notes that an Object's bodies, shapes or masses have changed.
    pub(super) fn resurvey(&mut self, object: Key) {
        self.vehicles.entry(object).and_modify(|vehicle| vehicle.is_surveyed = false);
    }

    /// Wakes a vehicle whose law acts on a joint that has changed.
    pub(super) fn wake_frozen_wheel(&mut self, joint: Key) {
        let Some(part) = self.joints[joint].sites[1].part else { return };
        let object = self.parts[part].object;
        if self.vehicles.get(&object).is_some_and(|vehicle| vehicle.joints.contains(&joint)) {
            self.wake(object);
        }
    }

    /// The joint, the radius and the inertia of each wheel that has a solid shape.
    pub(super) fn wheels(&self, object: Key) -> (Vec<Key>, Vec<Tyre>) {
        let measure = |joint: Key| {
            let (site, mut tyre) = (self.joints[joint].sites[1], Tyre::default());
            let (hub, skin) = (site.part?, self.skin(site.part?));
            for &shape in &self.parts[skin.unwrap_or(hub)].shapes {
                let collider = self.collider(shape);
                let bounds =
                    collider.geometry.aabb(&site.frame.inverse_mul(&self.shapes[shape].pose));
                if collider.role == Role::Solid {
                    tyre.radius = tyre.radius.max(bounds.max.y).max(-bounds.min.y);
                }
            }
            let inertia =
                |part| self.part_mass(part).transformed(&site.frame.inverse()).inertia.x_axis.x;
            tyre.inertia = inertia(hub) + skin.map_or(0.0, inertia);
            (tyre.radius > 0.0).then_some((joint, tyre))
        };
        let joints = self.objects[object].joints();
        joints.filter(|&joint| self.joints[joint].law.is_wheel()).filter_map(measure).unzip()
    }

    fn survey(&mut self, object: Key, vehicle: &mut Vehicle) {
        let settings = self.objects[object].settings;
        let is_in_force =
            settings.motion == Motion::Dynamic && vehicle.models.contains(&settings.model);
        let before = std::mem::take(&mut vehicle.joints);
        (vehicle.joints, vehicle.tyres) =
            if is_in_force { self.wheels(object) } else { Default::default() };
        vehicle.is_surveyed = true;
        for joint in before.iter().chain(&vehicle.joints) {
            let Some(part) = self.joints.get(*joint).and_then(|it| it.sites[1].part) else {
                continue;
            };
            if self.parts[part].object == object {
                self.set_gliding(self.surface_part(part), vehicle.joints.contains(joint));
            }
        }
    }

    /// What the wheels stood on in the last step.
    pub(super) fn footing(&self, joints: &[Key], tyres: &[Tyre]) -> Option<Footing> {
        let (mut push, mut grip, mut drag, mut most) = (DVec3::ZERO, 0.0, 0.0, (0.0, Key::NONE));
        for (&joint, tyre) in joints.iter().zip(tyres) {
            let [mount, hub] = self.joints[joint].pair();
            let strut = self.site_state(&mount).pose.rotation * DVec3::Y;
            for &shape in &self.parts[self.surface_part(hub.part?)].shapes {
                let contacts = self.shape_contacts(shape);
                for contact in contacts.filter(|it| it.normal.dot(strut).abs() > LEAST_UPRIGHTNESS)
                {
                    let [first, second] = [0, 1].map(|side| {
                        self.collider(contact.owners[side].shape).material_of(contact.pieces[side])
                    });
                    let load: f64 = contact.points.iter().map(|point| point.normal_force).sum();
                    let (material, other) =
                        (first.against(second), usize::from(contact.owners[0].shape == shape));
                    push += contact.normal * [load, -load][other];
                    grip += material.friction * load;
                    drag += material.rolling * load / tyre.radius;
                    most = if load > most.0 { (load, contact.owners[other].part) } else { most };
                }
            }
        }
        Some(Footing { ground: Ground { up: push.try_normalize()?, grip, drag }, part: most.1 })
    }

    /// The velocity of what a vehicle stands on, at a point in the world.
    pub(super) fn ground_twist(&self, footing: &Footing, point: DVec3) -> Twist {
        let state = self.parts.contains(footing.part).then(|| self.part_state(footing.part));
        let state = state.unwrap_or_default();
        Twist { linear: state.twist.at(point - state.pose.position), ..state.twist }
    }

    /// Aims a frozen wheel where it is steered to, and notes what drives it.
    fn aim(&self, joint: Key, center: DVec3, tyre: &mut Tyre) {
        let record = &self.joints[joint];
        let [mount, hub] = record.pair().map(|site| self.site_state(&site).pose);
        (tyre.arm, tyre.axle, tyre.leads) = (hub.position - center, hub.rotation * DVec3::X, true);
        let course =
            |index| self.prescription(Holder::Joint(joint), index).map(|it| (&it.course, it.cap));
        if let Some(steer) = coordinate(&record.law, "steer") {
            let Axis { motor, limits, .. } = self.joint_axis(joint, steer);
            let angle = match course(steer) {
                Some((&Course::Position(angle), _)) => Some(angle),
                Some(_) => None,
                None => motor.filter(|it| it.stiffness > 0.0).map(|it| it.position),
            };
            tyre.leads = angle.is_some() || course(steer).is_some();
            if let Some(angle) = angle {
                let angle = limits.map_or(angle, |[least, most]| angle.max(least).min(most));
                tyre.axle = mount.rotation * rotation::about(DVec3::Y, angle) * DVec3::X;
            }
        }
        let Some(spin) = coordinate(&record.law, "spin") else { return };
        let mut axis = self.joint_axis(joint, spin);
        if let Some((course, cap)) = course(spin) {
            let velocity = if let &Course::Velocity(velocity) = course { velocity } else { 0.0 };
            axis.motor = Some(Drive { damping: f64::INFINITY, velocity, cap, ..Drive::default() });
        }
        tyre.armature = axis.armature;
        tyre.drives = std::array::from_fn(|role| Axis { prescription: None, ..axis }.drive(role));
    }

    /// Applies the law for the next step, to the vehicles that are about to take it.
    pub(super) fn drive_vehicles(&mut self, step: f64, is_stepped: impl Fn(&Self, Key) -> bool) {
        if self.vehicles.is_empty() {
            return;
        }
        let mut vehicles = std::mem::take(&mut self.vehicles);
        for (&object, vehicle) in &mut vehicles {
            let root = self.objects[object].root;
            let Some(body) = self.dynamic_body(root).filter(|_| is_stepped(self, root)) else {
                continue;
            };
            if !vehicle.is_surveyed {
                self.survey(object, vehicle);
            }
            let last_footing = vehicle.last_footing.take();
            if vehicle.joints.is_empty() || self.sim.is_asleep(body) {
                vehicle.spin = DVec3::ZERO;
                continue;
            }
            let settings = self.objects[object].settings;
            if let Some(footing) = self.footing(&vehicle.joints, &vehicle.tyres).or(last_footing) {
                self.pull(body, vehicle, never_turns(settings.model), &footing, step);
            }
            vehicle.spin = DVec3::select(settings.locks.rotation.into(), DVec3::ZERO, vehicle.spin);
            if vehicle.spin.length() * step > LEAST_TURN {
                let turn = Twist { linear: DVec3::ZERO, angular: vehicle.spin };
                self.sim.set_pose(body, turn.advance(self.sim.pose(body), step));
            }
        }
        self.vehicles = vehicles;
    }

    fn pull(
        &mut self,
        body: BodyId,
        vehicle: &mut Vehicle,
        is_turned: bool,
        footing: &Footing,
        step: f64,
    ) {
        let (pose, own, up) = (self.sim.pose(body), *self.sim.properties(body), footing.ground.up);
        for (&joint, tyre) in vehicle.joints.iter().zip(&mut vehicle.tyres) {
            self.aim(joint, pose.position, tyre);
        }
        let mut twist =
            self.sim.twist(body).add_scaled(self.ground_twist(footing, pose.position), -1.0);
        twist.angular += vehicle.spin;
        let inertia = own.moments.dot((pose.rotation.conjugate() * up).map(|it| it * it));
        let gravity = self.sim.settings().gravity * own.gravity_scale;
        let chassis = Chassis { mass: own.mass, inertia, twist, gravity };
        let (force, torque) = traction(&mut vehicle.tyres, chassis, footing.ground, step);
        if is_turned {
            vehicle.spin = up * (vehicle.spin.dot(up) + torque / inertia * step);
        }
        let mut drives = vehicle.tyres.iter().flat_map(|tyre| tyre.drives).flatten();
        if drives
            .any(|drive| drive.cap > 0.0 && (drive.velocity != 0.0 || drive.feed_forward != 0.0))
        {
            self.sim.wake(body);
        }
        self.sim.apply_field_force(body, force, up * torque);
        if self.parts.contains(footing.part) && !self.is_asleep(footing.part) {
            self.apply_field_force(footing.part, -force, up * -torque, pose.position);
        }
    }
}
