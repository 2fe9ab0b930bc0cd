//! Contacts as elements: one for each point, then sliding, twisting and rolling.

use super::Env;
use super::element::{Bounds, Element, Elements, Recovery, Term, firmness, least_rate};
use super::node::Nodes;
use crate::sim::Settings;
use crate::sim::contact::{Contact, MAX_POINTS};
use crate::solver::join;
use glam::{DVec2, DVec3};
use s2math::sparse::{Vector6, dot};
use std::ops::Range;

/// A point that is about to bounce.
pub(super) struct Strike {
    /// Among the island's elements.
    element: usize,
    /// Until it is hit, in seconds.
    pub time: f64,
    /// The speed at which it is to leave.
    rebound: f64,
}

#[derive(Debug)]
pub(super) struct ContactGroup {
    pub id: u32,
    /// Among the island's elements. The three of friction follow.
    points: Range<usize>,
}

impl ContactGroup {
    pub fn load(
        id: u32,
        contact: &Contact,
        ends: [u32; 2],
        nodes: &Nodes,
        elements: &mut Elements,
        substep: f64,
    ) -> Self {
        let along = |direction: DVec3, offset: DVec3| {
            let [a, b] = [contact.arm_a, contact.arm_b].map(|arm| (arm + offset).cross(direction));
            [join(-direction, -a), join(direction, b)]
        };
        let about = |axis: DVec3| [join(DVec3::ZERO, -axis), join(DVec3::ZERO, axis)];
        let (first, unused) = (elements.list.len(), [[0.0; 6]; 2]);
        let mut add = |rows: [[Vector6; 2]; 2], bounds, forces: [f64; 2], firmness| {
            let terms = [0, 1].map(|end| Term { node: ends[end], rows: rows.map(|row| row[end]) });
            let (element, terms) = elements.add(terms, bounds, DVec2::from(forces) * substep);
            element.stiffen(firmness, terms, nodes);
        };
        for point in contact.points() {
            let rows = [along(contact.normal, contact.offset(point)), unused];
            add(rows, Bounds::Range(0.0, f64::INFINITY), [point.force, 0.0], firmness::STOP);
        }
        let (tangents, none) = (contact.tangents(), Bounds::Disc(0.0));
        add(
            tangents.map(|it| along(it, DVec3::ZERO)),
            none,
            contact.friction_forces,
            firmness::GRIP,
        );
        add(
            [about(contact.normal), unused],
            Bounds::Range(0.0, 0.0),
            [contact.twist_torque, 0.0],
            firmness::GRIP,
        );
        add(tangents.map(about), none, contact.extras.rolling_torques, firmness::GRIP);

        let elements = &mut elements.list;
        let group = Self { id, points: first..first + contact.points().len() };
        let normals =
            contact.points[..group.points.len()].iter().map(|it| DVec2::X * it.mean_force);
        let means = normals.chain([contact.mean_friction_forces.into()]);
        for (element, mean) in elements[first..].iter_mut().zip(means) {
            element.resume(mean * substep, nodes);
        }
        group.bound_friction(contact, elements);
        elements[group.points.end].target = -DVec2::from(contact.extras.surface_velocity);
        let (load, creep) = (group.load_in(elements), DVec2::from(contact.extras.give.creep()));
        if load > 0.0 && creep != DVec2::ZERO {
            // Softer than the tread, even if its load halves. Its centre makes up the rest.
            let slide = &mut elements[group.points.end];
            slide.stiffness = slide.stiffness.min(load / creep.max_element() / 2.0);
        }
        elements[group.points.end..].iter_mut().for_each(Element::guess_freedom);
        group
    }

    fn load_in(&self, elements: &[Element]) -> f64 {
        elements[self.points.clone()].iter().map(|element| element.impulse.x).sum()
    }

    fn friction(&self) -> Range<usize> {
        self.points.end..self.points.end + 3
    }

    /// To first order in the bodies' turns, as in the iterative Solver.
    fn separation(start: f64, element: &Element, terms: &[Term], nodes: &Nodes) -> f64 {
        let opened = |end: usize| {
            let term = &terms[element.terms.start + end];
            let moved = nodes.places[term.node as usize].moved;
            dot(&term.rows[0], &join(moved.linear, moved.angular))
        };
        start + opened(0) + opened(1)
    }

    /// Whether no point pushes or overlaps.
    pub fn is_open(&self, contact: &Contact, elements: &Elements, nodes: &Nodes) -> bool {
        elements.list[self.points.clone()].iter().zip(contact.points()).all(|(element, point)| {
            element.impulse.x == 0.0
                && Self::separation(point.separation, element, &elements.terms, nodes) >= 0.0
        })
    }

    /// Keeps an open contact out of the next solves.
    pub fn ignore(&self, contact: &Contact, elements: &mut [Element]) {
        elements[self.points.clone()].iter_mut().for_each(|element| element.slacken(1.0));
        self.bound_friction(contact, elements);
    }

    /// Returns the fastest that a point is to open.
    pub fn aim(
        &self,
        contact: &Contact,
        Elements { list: elements, terms }: &mut Elements,
        nodes: &Nodes,
        recovery: Recovery,
        substep: f64,
    ) -> f64 {
        for (element, point) in elements[self.points.clone()].iter_mut().zip(contact.points()) {
            element.target.x = least_rate(
                Self::separation(point.separation, element, terms, nodes),
                nodes.length_scale,
                recovery,
                substep,
            );
        }
        elements[self.friction()].iter_mut().for_each(|element| element.centre = element.impulse);
        let creep = DVec2::from(contact.extras.give.creep());
        if creep != DVec2::ZERO {
            // Leaning on only this much of the last impulse, it settles where rate = −creep·impulse/load.
            let (load, slide) = (self.load_in(elements), &mut elements[self.points.end]);
            if load > 0.0 {
                slide.centre *= (1.0 - creep * (slide.stiffness / load)).max(DVec2::ZERO);
            }
        }
        elements[self.points.clone()].iter().map(|element| element.target.x).fold(0.0, f64::max)
    }

    /// Sets friction's bounds from the points' impulses. Holding them fixed through a solve keeps
    /// it convex, without lifting what slides. Says whether that could change its result.
    pub fn bound_friction(&self, contact: &Contact, elements: &mut [Element]) -> bool {
        const NOTICEABLE: f64 = 0.005;
        let (mut load, mut leverage) = (0.0, 0.0);
        for (element, point) in elements[self.points.clone()].iter().zip(contact.points()) {
            load += element.impulse.x;
            leverage += element.impulse.x * DVec2::from(point.levers).length();
        }
        let [rolling, spinning] = contact.extras.resistances;
        let limits = [
            contact.friction * load,
            contact.friction * leverage * contact.extras.give.twist_share() + spinning * load,
            rolling * load,
        ];
        let mut matters = false;
        for (element, limit) in elements[self.friction()].iter_mut().zip(limits) {
            let used = element.impulse.length();
            matters |= used > limit * (1.0 + NOTICEABLE)
                || (!element.is_free && used < limit * (1.0 - NOTICEABLE));
            element.is_free |= used == 0.0;
            element.is_free &= limit > 0.0;
            element.bounds = match element.bounds {
                Bounds::Range(..) => Bounds::Range(-limit, limit),
                Bounds::Disc(_) => Bounds::Disc(limit),
            };
        }
        matters
    }

    /// The points that close within a substep, fast enough to bounce.
    pub fn strikes(
        &self,
        env: &Env<'_>,
        elements: &Elements,
        nodes: &Nodes,
    ) -> impl Iterator<Item = Strike> + use<> {
        let (contact, mut strikes) = (&env.problem.contacts[self.id], [const { None }; MAX_POINTS]);
        for ((index, point), strike) in self.points.clone().zip(contact.points()).zip(&mut strikes)
        {
            let element = &elements.list[index];
            let approach = -element.rate(&elements.terms, &nodes.velocities).x;
            let time = Self::separation(point.separation, element, &elements.terms, nodes).max(0.0)
                / approach;
            let bounces = contact.restitution > 0.0
                && approach > env.problem.settings.bounce_threshold
                && time < env.substep;
            *strike = bounces.then_some(Strike {
                element: index,
                time,
                rebound: contact.restitution * approach,
            });
        }
        strikes.into_iter().flatten()
    }

    /// Leaves those their speed, for the next substep to bounce them with.
    pub fn spare_strikes(&self, env: &Env<'_>, elements: &mut Elements, nodes: &Nodes) {
        self.strikes(env, elements, nodes).for_each(|it| elements.list[it.element].slacken(1.0));
    }

    /// The same for a contact that bounces at the end of the step, and has not touched yet. Slowed a
    /// substep early, it would count as hit, and leave from mid-air.
    pub fn spare_rebounds(&self, contact: &Contact, elements: &mut [Element]) {
        let points = &mut elements[self.points.clone()];
        if points.iter().all(|element| element.impulse.x + element.total.x == 0.0) {
            let each = points.iter_mut().zip(contact.extras.rebounds);
            each.filter(|(element, rebound)| *rebound > 0.0 && element.target.x < 0.0)
                .for_each(|(element, _)| element.slacken(1.0));
        }
    }

    /// Aims those at their rebounds. Other points that can bounce wait for a later wave.
    pub fn aim_wave(&self, env: &Env<'_>, elements: &mut Elements, nodes: &Nodes) {
        if env.problem.contacts[self.id].restitution > 0.0 {
            elements.list[self.points.clone()].iter_mut().for_each(|element| element.slacken(1.0));
        }
        for Strike { element, rebound, .. } in self.strikes(env, elements, nodes) {
            (elements.list[element].target.x, elements.list[element].is_free) = (rebound, true);
        }
    }

    /// Aims the points that were hit at their rebounds, and says whether there are any.
    pub fn aim_rebounds(&self, contact: &Contact, elements: &mut [Element]) -> bool {
        let mut any = false;
        for (element, rebound) in
            elements[self.points.clone()].iter_mut().zip(contact.extras.rebounds)
        {
            if rebound > 0.0 && element.total.x > 0.0 {
                (element.target.x, element.is_free, any) = (rebound, true, true);
            }
        }
        elements[self.friction()].iter_mut().for_each(Element::switch_off);
        any
    }

    pub fn store(
        &self,
        Elements { list: elements, terms }: &Elements,
        nodes: &Nodes,
        contact: &mut Contact,
        settings: &Settings,
    ) {
        let (per_substep, per_step) = (nodes.substep.recip(), settings.time_step.recip());
        for (index, element) in elements[self.points.clone()].iter().enumerate() {
            let point = &mut contact.points[index];
            point.separation = Self::separation(point.separation, element, terms, nodes);
            point.force = element.tempered().x * per_substep;
            contact.points[index].mean_force = element.total.x * per_step;
        }
        let [slide, twist, roll] = &elements[self.friction()] else { return };
        contact.friction_forces = (slide.tempered() * per_substep).into();
        contact.mean_friction_forces = (slide.total * per_step).into();
        contact.twist_torque = twist.tempered().x * per_substep;
        contact.extras.rolling_torques = (roll.tempered() * per_substep).into();
    }
}
