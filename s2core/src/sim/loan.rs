//! Exchange: the finer of two Systems solves against proxies, and hands back the impulse.
//!
//! Until the lender's next step, a body's record holds its proxy and the loan its real state. A few
//! bodies round the one that is touched are lent with it, with their contacts and joints, which
//! gives it its effective mass. At the *rim* of these, the contacts with what stays behind act with
//! the forces that they had in the lender's last step.
//!
//! The lender then steps the real bodies under the impulse that the borrower's bodies gave, which is
//! exactly what those lost. An impulse doesn't say when it came, or what overlap was undone, so the
//! bodies are also moved to where their proxies got, and move among themselves as those did.

use super::body::{Bodies, Body, Kind};
use super::link::{Class, Link, NONE};
use super::migration::Tie;
use super::{BodyId, ContactHook, Simulation, SystemId, Twist};
use glam::{DMat3, DVec3};
use s2math::Pose;
use s2utils::{CloneInPlace, Codec, IdSet};

/// The most bodies that are lent with one that is touched, but for those jointed to them.
const PATCH: usize = 16;

#[derive(Clone, Debug, Codec)]
pub(super) struct Loan {
    lender: SystemId,
    /// The body that was touched, with which this one was lent.
    patch: u32,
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
    patch: u32,
    /// Its proxy's, at the end of that step.
    pose: Pose,
    twist: Twist,
    still_time: f64,
}

#[derive(CloneInPlace, Debug, Default, Codec)]
pub(super) struct Loans {
    pub ids: IdSet,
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
            let lender = self.state.bodies[body].host;
            self.lend(group.ids());
            self.lend_softness(group.ids(), [lender, borrower]);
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
                    patch: group[0],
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
            self.return_softness(id);
            let Some(loan) = self.loans.remove(id).filter(|_| self.state.bodies.is_awake(id))
            else {
                continue;
            };
            let pose =
                self.pose_after(id, time_step + self.lead(lender, self.state.bodies[id].host));
            let body = &mut self.state.bodies[id];

            let still_time = std::mem::take(&mut body.still_time);
            let (patch, twist) = (loan.patch, body.twist);
            self.loans.returns.push(Return { body: id, patch, pose, twist, still_time });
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
        let mut returns = std::mem::take(&mut self.loans.returns);
        returns.retain(|it| it.pose.is_finite() && it.twist.is_sane());
        returns.sort_unstable_by_key(|it| (it.patch, it.body));
        for it in &returns {
            let body = &mut self.state.bodies[it.body];
            (body.pose, body.still_time) = (it.pose, it.still_time);
        }
        for patch in returns.chunk_by(|a, b| a.patch == b.patch) {
            share_out(patch, &mut self.state.bodies);
        }
        returns.drain(..).for_each(|it| self.reseat(it.body));
        self.loans.returns = returns;
    }

    /// Calls in what a change to the Systems within a step has left out on loan.
    pub(super) fn cancel_loans(&mut self) {
        while let Some(loan) = self.loans.all.last() {
            self.call_in_loans(loan.lender);
        }
        self.loans.returns.clear();
    }
}

/// Gives the loose bodies of a patch their proxies' velocities, and one rigid motion more that keeps
/// the momenta which the lender found. Its one coarse step can't pass an impulse on as well as the
/// borrower's many have, and would leave some bodies too fast and others stuck.
fn share_out(patch: &[Return], bodies: &mut Bodies) {
    /// Of its greatest, the least moment that the patch counts as having: particles may be in line.
    const LEAST_MOMENT: f64 = 1e-6;
    let is_loose = |body: &Body| body.joints.is_empty();
    let loose = || patch.iter().map(|it| (it, &bodies[it.body])).filter(|it| is_loose(it.1));
    if loose().count() < 2 {
        return;
    }
    let mass: f64 = loose().map(|(_, body)| body.properties.mass).sum();
    let moments = loose().map(|(_, body)| body.pose.position * body.properties.mass);
    let centre = moments.sum::<DVec3>() / mass;
    let (mut inertia, mut linear, mut angular) = (DMat3::ZERO, DVec3::ZERO, DVec3::ZERO);
    for (proxy, body) in loose() {
        let (arm, axes) = (body.pose.position - centre, DMat3::from_quat(body.pose.rotation));
        let own = axes.mul_diagonal_scale(body.properties.moments) * axes.transpose();
        let (excess, mass) = (body.twist.add_scaled(proxy.twist, -1.0), body.properties.mass);
        linear += excess.linear * mass;
        angular += own * excess.angular + arm.cross(excess.linear) * mass;
        let orbital = DVec3::AXES.map(|axis| arm.cross(axis.cross(arm)) * mass);
        inertia += own + DMat3::from_cols(orbital[0], orbital[1], orbital[2]);
    }
    inertia += DMat3::IDENTITY * inertia.diagonal().max_element() * LEAST_MOMENT;
    let common = Twist { linear: linear / mass, angular: inertia.inverse() * angular };
    for proxy in patch.iter().filter(|_| common.is_sane()) {
        let body = &mut bodies[proxy.body];
        if is_loose(body) {
            let more = Twist { linear: common.at(body.pose.position - centre), ..common };
            body.twist = body.allowed(proxy.twist.add_scaled(more, 1.0));
        }
    }
}
