//! Contacts in the position-based Solver. As in the others, a contact's frame and arms hold through
//! the step, and its gaps follow the bodies' motion to first order.

use super::Env;
use super::nodes::{NEGLIGIBLE, Node, Nodes};
use super::patch::{NORMAL, Patch, PerRow, ROLL, SLIDE, TWIST};
use crate::sim::contact::{Contacts, MAX_POINTS, rebound};
use crate::sim::link::Link;
use crate::sim::{Settings, Twist};
use crate::solver::{PUSH_SPEED, join, split};
use glam::{DMat3, DVec2, DVec3};
use s2math::sparse::{Matrix6, Vector6, add_scaled};

/// A contact through a step.
#[derive(Debug)]
pub(super) struct Touch {
    id: u32,
    pub island: u32,
    ends: [usize; 2],
    arms: [DVec3; 2],
    /// From world axes to the contact's.
    frame: DMat3,
    patch: Patch,
    /// At the step's start, and at this substep's.
    first_gaps: [f64; MAX_POINTS],
    gaps: [f64; MAX_POINTS],
    /// The relative motion at which friction has nothing to undo. Holding to that, and not to the
    /// substep's start, keeps what one sweep leaves undone from adding up to a creep.
    anchor: Vector6,
    surface_velocity: DVec2,
    /// The speed at which each point is to leave, or minus infinity if it doesn't touch.
    aims: [f64; MAX_POINTS],
    /// Summed over the substeps.
    total: PerRow,
}

impl Touch {
    pub fn load(link: &Link, island: u32, env: &Env<'_>, nodes: &mut Nodes) -> Self {
        let contact = &env.problem.contacts[link.item];
        let ([first, second], extras) = (contact.tangents(), &contact.extras);
        let ([slide_x, slide_y], [roll_x, roll_y]) =
            (contact.friction_forces, extras.rolling_torques);
        let forces = PerRow {
            points: contact.points.map(|point| point.force),
            friction: [slide_x, slide_y, 0.0, roll_x, roll_y, contact.twist_torque],
        };
        let [slid_x, slid_y, twisted] = contact.slip.map(f64::from);
        let gaps = contact.points.map(|point| point.separation);
        let mut touch = Self {
            id: link.item,
            island,
            ends: link.bodies.map(|body| nodes.seat(body, env) as usize),
            arms: [contact.arm_a, contact.arm_b],
            frame: DMat3::from_cols(first, second, contact.normal).transpose(),
            patch: Patch {
                count: contact.count.into(),
                levers: contact.points.map(|point| point.levers.into()),
                friction: contact.friction,
                resistances: extras.resistances,
                give: extras.give,
                impulses: PerRow::default().add_scaled(&forces, env.substep),
                ..Patch::default()
            },
            first_gaps: gaps,
            gaps,
            anchor: [-slid_x, -slid_y, 0.0, 0.0, 0.0, -twisted],
            surface_velocity: extras.surface_velocity.into(),
            aims: [0.0; MAX_POINTS],
            total: PerRow::default(),
        };
        touch.weigh(nodes);
        touch
    }

    fn weigh(&mut self, nodes: &Nodes) {
        let (axes, mut response) = (self.frame.transpose(), Matrix6::default());
        for (end, arm) in self.ends.into_iter().zip(self.arms) {
            let node = &nodes.all[end];
            for axis in (0..3).filter(|_| node.ease[0] > 0.0) {
                let along = Twist { linear: axes.col(axis), angular: arm.cross(axes.col(axis)) };
                let about = Twist { linear: DVec3::ZERO, angular: axes.col(axis) };
                for (row, impulse) in [(axis, along), (3 + axis, about)] {
                    let change = node.response(impulse);
                    let seen = join(self.frame * change.at(arm), self.frame * change.angular);
                    add_scaled(&mut response[row], &seen, 1.0);
                }
            }
        }
        self.patch.response = response;
        self.patch.least_response =
            NEGLIGIBLE * self.ends.iter().map(|&end| nodes.all[end].ease[0]).sum::<f64>();
    }

    /// B's motion or velocity relative to A's, in the contact's frame.
    #[inline]
    fn relative(&self, nodes: &Nodes, of: impl Fn(&Node) -> &Twist) -> Vector6 {
        let (a, b) = (of(&nodes.all[self.ends[0]]), of(&nodes.all[self.ends[1]]));
        let linear = b.at(self.arms[1]) - a.at(self.arms[0]);
        join(self.frame * linear, self.frame * (b.angular - a.angular))
    }

    #[inline]
    fn gaps_after(&self, moved: &Vector6) -> [f64; MAX_POINTS] {
        std::array::from_fn(|point| self.first_gaps[point] + self.patch.opening(point, moved))
    }

    #[inline]
    fn apply(&self, impulses: &PerRow, nodes: &mut Nodes, time: f64) {
        let (local, axes) = (split(&self.patch.wrench(impulses)), self.frame.transpose());
        let (force, torque) = (axes * local.linear, axes * local.angular);
        for (end, sign) in [(0, -1.0), (1, 1.0)] {
            let (node, angular) =
                (&mut nodes.all[self.ends[end]], torque + self.arms[end].cross(force));
            if node.ease[0] > 0.0 {
                let impulse = Twist { linear: force * sign, angular: angular * sign };
                node.correct(node.response(impulse), time);
            }
        }
    }

    /// Moves the bodies out of each other, and back to where they stuck if friction can.
    pub fn project(&mut self, env: &Env<'_>, nodes: &mut Nodes) {
        let (substep, frequency) = (env.substep, env.substep.recip());
        self.anchor[SLIDE] -= self.surface_velocity.x * substep;
        self.anchor[SLIDE + 1] -= self.surface_velocity.y * substep;
        let moved = self.relative(nodes, |node| &node.moved);
        // An overlap that was there before the substep is undone at a bounded speed.
        let recovery = PUSH_SPEED * env.problem.settings.length_scale * substep;
        let (mut rates, gaps) = (PerRow::default(), self.gaps_after(&moved));
        for (point, gap) in gaps.iter().enumerate().take(self.patch.count) {
            rates.points[point] = (gap - (self.gaps[point] + recovery).min(0.0)) * frequency;
        }
        if rates.points.iter().all(|&rate| rate >= 0.0) {
            (self.patch.impulses, self.anchor) = (PerRow::default(), moved);
            return;
        }
        rates.friction = std::array::from_fn(|axis| (moved[axis] - self.anchor[axis]) * frequency);
        if self.ends.iter().any(|&end| nodes.all[end].is_lopsided) {
            self.weigh(nodes);
        }
        let gained = self.patch.guess(&rates);
        self.patch.solve(&rates, gained);
        self.apply(&self.patch.impulses, nodes, substep);

        let moved = self.relative(nodes, |node| &node.moved);
        for axis in (0..6).filter(|&axis| self.patch.is_slipping[axis]) {
            self.anchor[axis] = moved[axis];
        }
    }

    /// Notes the gaps at the substep's end, and how fast each point is to leave. Says whether any bounces.
    pub fn aim_velocities(&mut self, env: &Env<'_>, nodes: &Nodes) -> bool {
        /// A point that is short by this share of its way in the substep lands with the others.
        const NEARLY: f64 = 0.01;
        let gaps = self.gaps_after(&self.relative(nodes, |node| &node.moved));
        let before = std::mem::replace(&mut self.gaps, gaps);
        if self.patch.impulses.load() == 0.0 {
            return false;
        }
        let touches = |point: usize| {
            self.patch.impulses.points[point] > 0.0
                || gaps[point] <= NEARLY * before[point].max(0.0)
        };
        self.aims =
            std::array::from_fn(|point| if touches(point) { 0.0 } else { f64::NEG_INFINITY });
        let (settings, restitution) =
            (env.problem.settings, env.problem.contacts[self.id].restitution);
        if restitution == 0.0 {
            return false;
        }
        let velocity = self.relative(nodes, |node| &node.first_twist);
        let [a, b] = self.ends.map(|end| nodes.pull(end, env));
        let pull = (self.frame * (b - a))[NORMAL];
        for (point, aim) in self.aims[..self.patch.count].iter_mut().enumerate() {
            let opening = self.patch.opening(point, &velocity);
            if *aim == 0.0 && opening < -settings.bounce_threshold {
                *aim = rebound(restitution, opening, before[point], pull, env.substep / 2.0);
            }
        }
        self.aims.iter().any(|&aim| aim > 0.0)
    }

    /// Brings the points that touch to their aims. It can take back what the projection gave, and no more.
    pub fn match_velocities(&mut self, nodes: &mut Nodes) {
        let before = self.patch.impulses;
        if before.load() == 0.0 && self.aims.iter().all(|&aim| aim <= 0.0) {
            return;
        }
        let velocity = self.relative(nodes, |node| &node.twist);
        let points = std::array::from_fn(|it| self.patch.opening(it, &velocity) - self.aims[it]);
        let mut rates = PerRow { points, friction: velocity };
        rates.friction[SLIDE] += self.surface_velocity.x;
        rates.friction[SLIDE + 1] += self.surface_velocity.y;
        self.patch.solve(&rates, Vector6::default());
        self.apply(&self.patch.impulses.add_scaled(&before, -1.0), nodes, 0.0);
    }

    pub fn end_substep(&mut self) {
        self.total = self.total.add_scaled(&self.patch.impulses, 1.0);
        self.aims = [0.0; MAX_POINTS];
    }

    pub fn store(&self, nodes: &Nodes, contacts: &mut Contacts, settings: &Settings) {
        let [last, mean] =
            [(&self.patch.impulses, settings.substep()), (&self.total, settings.time_step)]
                .map(|(impulses, time)| PerRow::default().add_scaled(impulses, time.recip()));
        let contact = &mut contacts[self.id];
        for (index, point) in contact.points[..self.patch.count].iter_mut().enumerate() {
            (point.separation, point.force) = (self.gaps[index], last.points[index]);
        }
        contact.points.iter_mut().zip(mean.points).for_each(|(it, mean)| it.mean_force = mean);
        contact.mean_friction_forces = [mean.friction[SLIDE], mean.friction[SLIDE + 1]];
        contact.friction_forces = [last.friction[SLIDE], last.friction[SLIDE + 1]];
        contact.extras.rolling_torques = [last.friction[ROLL], last.friction[ROLL + 1]];
        contact.twist_torque = last.friction[TWIST];
        let moved = self.relative(nodes, |node| &node.moved);
        contact.slip =
            [SLIDE, SLIDE + 1, TWIST].map(|axis| (moved[axis] - self.anchor[axis]) as f32);
    }
}
