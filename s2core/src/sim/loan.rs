//! Exchange: the finer of two Systems solves against proxies, and hands back the impulse.
//!
//! Until the lender's next step, a body's record holds its proxy and the loan its real state. A few
//! bodies round the one that is touched are lent with it, with their contacts and joints, which
//! gives it its effective mass. At the *rim* of these, the contacts with what stays behind act with
//! the forces that they had in the lender's last step.
//!
//! The lender then steps the real bodies under the impulse that the borrower's bodies gave, which is
//! exactly what those lost. An impulse doesn't say when it came, or what overlap was undone, so the
//! bodies are also moved to where their proxies got.

use super::body::Kind;
use super::link::{Class, Link, NONE};
use super::migration::Tie;
use super::{BodyId, ContactHook, Simulation, SystemId, Twist};
use glam::DVec3;
use s2math::Pose;
use s2utils::{CloneInPlace, Codec, IdSet};

/// The most bodies that are lent with one that is touched, but for those jointed to them.
const PATCH: usize = 16;

#[derive(Clone, Debug, Codec)]
pub(super) struct Loan {
    lender: SystemId,
    /// The real body's.
    pub pose: Pose,
    pub twist: Twist,
    applied: Twist,
    /// From the borrower's bodies, with its moment about the centre of mass.
    impulse: (DVec3, DVec3),
}

/// A body that is back with its lender for a step.
#[derive(Clone, Debug, Codec)]
struct Return {
    body: u32,
    /// Where its proxy was at the end of that step.
    pose: Pose,

    still_time: f64,
}

#[derive(CloneInPlace, Debug, Default, Codec)]
pub(super) struct Loans {
    ids: IdSet,
    /// In step with `ids`.
    all: Vec<Loan>,
    returns: Vec<Return>,
}

impl Loans {
    #[inline]
    pub fn lender(&self, body: u32) -> Option<SystemId> {
        Some(self.all[self.ids.place(body)?].lender)
    }

    #[inline]
    pub fn get_mut(&mut self, body: u32) -> Option<&mut Loan> {
        Some(&mut self.all[self.ids.place(body)?])
    }

    pub fn remove(&mut self, body: u32) -> Option<Loan> {
        Some(self.all.swap_remove(self.ids.remove(body)?))
    }
}

impl Simulation {
    pub(super) fn borrow(&mut self, body: u32, borrower: SystemId, hook: Option<&dyn ContactHook>) {
        let mut group = std::mem::take(&mut self.scratch.group);
        self.gather(body, &mut group, |_, tie, size| match tie {
            Tie::Joint(_) => true,
            Tie::Pair(pair) => size < PATCH && self.is_near(pair, 1.0),
        });
        // No rigid proxy can stand for what deforms.
        let is_soft = group.ids().iter().any(|&id| self.state.bodies[id].kind != Kind::Rigid);
        if is_soft || self.is_driven(group.ids()) {
            self.resettle(&group, borrower, hook);
        } else {
            self.lend(group.ids());
            self.migrate(group.ids(), borrower, hook);
        }
        self.scratch.group = group;
    }

    fn lend(&mut self, group: &[u32]) {
        for &id in group {
            let body = &self.state.bodies[id];
            if self.loans.ids.insert(id) {
                let (lender, pose, twist, applied) =
                    (body.host, body.pose, body.twist, body.applied);
                self.loans.all.push(Loan {
                    lender,
                    pose,
                    twist,
                    applied,
                    impulse: Default::default(),
                });
            }
        }
    }

    /// Gives the proxies in a System the forces at their rims, for its coming step.
    pub(super) fn load_proxies(&mut self, system: SystemId) {
        for place in 0..self.loans.all.len() {
            let id = self.loans.ids.ids()[place];
            if self.state.bodies.awake.of(system).contains(id) {
                let (force, torque) = self.rim_wrench(id);
                self.apply_field_force(BodyId(id), force, torque);
            }
        }
    }

    pub(super) fn rim_wrench(&self, proxy: u32) -> (DVec3, DVec3) {
        let lender = self.loans.lender(proxy).unwrap_or_default();
        self.wrench(proxy, |_, other| self.is_dynamic_in(other, lender))
    }

    /// Adds what a System's own bodies did to its proxies in its last step.
    pub(super) fn tally_proxies(&mut self, system: SystemId) {
        let time_step = self.system_settings(system).time_step;
        for place in 0..self.loans.all.len() {
            let (id, lender) = (self.loans.ids.ids()[place], self.loans.all[place].lender);
            if self.state.bodies.awake.of(system).contains(id) {
                let (force, torque) = self.wrench(id, |link, other| {
                    link.system == system
                        && self.is_dynamic_in(other, system)
                        && self.loans.lender(other) != Some(lender)
                });
                let (linear, angular) = &mut self.loans.all[place].impulse;
                *linear += force * time_step;
                *angular += torque * time_step;
            }
        }
    }

    /// The mean force of some of a body's links in their last step, and its moment about the
    /// body's centre. `counts` is given a link and its other body.
    fn wrench(&self, id: u32, counts: impl Fn(&Link, u32) -> bool) -> (DVec3, DVec3) {
        let (state, body) = (&self.state, &self.state.bodies[id]);
        let pairs = body.colliders.iter().flat_map(|&collider| state.pairs.of(collider));
        let links = pairs.flat_map(|pair| state.links.chain(pair.first_link));
        let (mut force, mut torque) = (DVec3::ZERO, DVec3::ZERO);
        for link in links.chain(body.joints.iter().copied()).map(|link| &state.links[link]) {
            let end = usize::from(link.bodies[1] == id);
            if link.bodies[1 - end] == NONE || !counts(link, link.bodies[1 - end]) {
                continue;
            }
            let (is_b, arm, (on_b, moment)) = if let Class::Contact(_) = link.class {
                let contact = &state.contacts[link.item];
                (end == 1, [contact.arm_a, contact.arm_b][end], contact.mean_wrench())
            } else {
                let joint = &state.joints[link.item];
                let b = &joint.def.ends[1];
                let origin =
                    b.body.map_or(b.frame, |it| state.bodies[it.0].pose * b.frame).position;
                (b.body == Some(BodyId(id)), origin - body.pose.position, joint.load)
            };
            let sign = if is_b { 1.0 } else { -1.0 };
            force += on_b * sign;
            torque += (moment + arm.cross(on_b)) * sign;
        }
        (force, torque)
    }

    /// Gives a System its bodies back, with the impulses spread over its coming step. A proxy that
    /// has fallen asleep is taken for the body.
    pub(super) fn call_in_loans(&mut self, lender: SystemId) {
        let mut group = std::mem::take(&mut self.scratch.due);
        group.extend(
            self.loans.ids.ids().iter().filter(|&&id| self.loans.lender(id) == Some(lender)),
        );
        let time_step = self.system_settings(lender).time_step;
        let mut loads = std::mem::take(&mut self.scratch.loads);
        for &id in &group {
            let Some(loan) = self.loans.remove(id).filter(|_| self.state.bodies.is_awake(id))
            else {
                continue;
            };
            let pose =
                self.pose_after(id, time_step + self.lead(lender, self.state.bodies[id].host));
            let body = &mut self.state.bodies[id];

            let still_time = std::mem::take(&mut body.still_time);
            self.loans.returns.push(Return { body: id, pose, still_time });
            (body.pose, body.twist, body.applied) = (loan.pose, loan.twist, loan.applied);
            loads.push((id, loan.impulse));
        }
        self.rehost(&group, lender);
        for (id, (linear, angular)) in loads.drain(..) {
            self.apply_field_force(BodyId(id), linear / time_step, angular / time_step);
        }
        group.clear();
        (self.scratch.due, self.scratch.loads) = (group, loads);
    }

    /// Moves the bodies that a System has just stepped to where their proxies got.
    pub(super) fn settle_loans(&mut self) {
        while let Some(Return { body: id, pose, still_time }) = self.loans.returns.pop() {
            let body = &mut self.state.bodies[id];
            if pose.is_finite() {
                (body.pose, body.still_time) = (pose, still_time);
                self.reseat(id);
            }
        }
    }

    /// Calls in what a change to the Systems within a step has left out on loan.
    pub(super) fn cancel_loans(&mut self) {
        while let Some(loan) = self.loans.all.last() {
            self.call_in_loans(loan.lender);
        }
        self.loans.returns.clear();
    }
}
