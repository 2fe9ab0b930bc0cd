//! The pairs and joints whose bodies are in different Systems, and what is to be done about each.

use super::body::Kind;
use super::link::{Class, NONE};
use super::pair::{Purpose, Watch};
use super::{ContactHook, Interaction, Simulation, SystemId};
use crate::step;

/// What a System does about a foreign body that one of its own touches, or is joined to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meeting {
    /// It takes the body's island in.
    Adopt,
    /// It takes a proxy of the body.
    Borrow,
    /// It takes the body as kinematic.
    Follow,
}

impl Simulation {
    /// Makes a System ready for its step: it gets back what it has lent, and takes in what its
    /// bodies are about to meet.
    pub fn meet(&mut self, system: SystemId, hook: Option<&dyn ContactHook>) {
        if self.systems.is_single() {
            return;
        }
        self.call_in_loans(system);
        let mut met = std::mem::take(&mut self.scratch.met);
        loop {
            self.pair_up(system);
            self.drop_parted_pairs();
            self.list_met(system, &mut met);
            if met.is_empty() {
                break;
            }
            for (body, meeting) in met.drain(..) {
                match meeting {
                    _ if self.state.bodies[body].host == system => {}
                    Meeting::Borrow => self.borrow(body, system, hook),
                    _ => self.adopt(body, system, hook),
                }
            }
        }
        self.scratch.met = met;
    }

    /// Finds the new pairs ahead of the step.
    pub(super) fn pair_up(&mut self, system: SystemId) {
        if self.state.broad_phase.moved_count() > 0 {
            let settings = &self.systems.of(system).settings;
            self.state.pair_up(&step::Env {
                settings,
                pool: &self.pool,
                hook: None,
                detects: false,
            });
        }
    }

    /// No step looks at these. The broad phase must be settled, so that it reports a return.
    fn drop_parted_pairs(&mut self) {
        for place in (0..self.border_pairs().len()).rev() {
            let pair = self.border_pairs()[place];
            let [a, b] = self.state.pairs[pair].colliders;
            if !self.state.broad_phase.overlap(a, b) {
                let (mut network, colliders, contacts, events) = self.state.network_and_contacts();
                events.pending.extend(network.remove_pair(pair, colliders, contacts));
            }
        }
    }

    /// Those of which a body is awake.
    pub(super) fn border_pairs(&self) -> &[u32] {
        self.state.pairs.watched.of(SystemId::BORDER).pairs.ids()
    }

    /// The joint of each link at the border of which a body is awake.
    pub(super) fn border_joints(&self) -> impl Iterator<Item = u32> {
        let links =
            self.state.links.awake_in(SystemId::BORDER).iter().map(|&id| &self.state.links[id]);
        links.filter(|link| !matches!(link.class, Class::Contact(_))).map(|link| link.item)
    }

    /// Lists the bodies to adopt or borrow, those to adopt first.
    fn list_met(&mut self, system: SystemId, met: &mut Vec<(u32, Meeting)>) {
        for place in 0..self.border_pairs().len() {
            let meeting = self.meeting_at(self.border_pairs()[place], system);
            met.extend(
                meeting
                    .filter(|it| it.2 != Meeting::Follow && self.is_due(place))
                    .map(|it| (it.1, it.2)),
            );
        }
        for joint in self.border_joints() {
            for own in self.moving_ends(joint).filter(|&body| self.is_dynamic_in(body, system)) {
                for other in self.moving_ends(joint) {
                    let meeting = self.meeting(own, other, Some(joint));
                    met.extend(meeting.filter(|&it| it != Meeting::Follow).map(|it| (other, it)));
                }
            }
        }
        met.sort_unstable_by_key(|&(body, meeting)| (meeting != Meeting::Adopt, body));
    }

    /// The bodies of a joint that are not static.
    pub(super) fn moving_ends(&self, joint: u32) -> impl Iterator<Item = u32> {
        let bodies = self.state.joints[joint].def.all_ends().filter_map(|end| Some(end.body?.0));
        bodies.filter(|&body| !self.state.bodies[body].is_static())
    }

    pub(super) fn is_dynamic_in(&self, body: u32, system: SystemId) -> bool {
        body != NONE
            && self.state.bodies[body].host == system
            && self.state.bodies[body].is_dynamic()
    }

    /// The System's own body of a pair of solids, the other, and what it does about that.
    pub(super) fn meeting_at(&self, pair: u32, system: SystemId) -> Option<(u32, u32, Meeting)> {
        let pair = &self.state.pairs[pair];
        let end = pair.bodies.iter().position(|&body| self.is_dynamic_in(body, system))?;
        let (own, other) = (pair.bodies[end], pair.bodies[1 - end]);
        let meeting = self.meeting(own, other, None)?;
        matches!(pair.purpose, Purpose::Contact { .. }).then_some((own, other, meeting))
    }

    /// What the host of a dynamic body does about another body. None if the other's host sees to it.
    pub(super) fn meeting(&self, own: u32, other: u32, joint: Option<u32>) -> Option<Meeting> {
        let [body, foreign] = [own, other].map(|id| &self.state.bodies[id]);
        // A proxy feels what it has left behind as forces.
        if body.host == foreign.host
            || self.loans.lender(own) == Some(foreign.host) && foreign.is_dynamic()
        {
            return None;
        }
        if !foreign.is_dynamic() || !self.is_enabled(foreign.host) {
            return Some(Meeting::Follow);
        }
        let is_finer = body.host != SystemId::FERRY && self.is_finer(body.host, foreign.host);
        match self.interaction_at(own, other, joint) {
            Interaction::OneWay(driver) => {
                (driver == foreign.properties.home).then_some(Meeting::Follow)
            }
            Interaction::Exchange => is_finer.then_some(Meeting::Borrow),
            Interaction::Adopt | Interaction::Ignore => is_finer.then_some(Meeting::Adopt),
        }
    }

    /// The policy for a contact or a joint between two bodies.
    pub(super) fn interaction_at(&self, a: u32, b: u32, joint: Option<u32>) -> Interaction {
        let is_soft = [a, b].iter().any(|&body| self.state.bodies[body].kind != Kind::Rigid);
        let [a, b] = [a, b].map(|body| self.state.bodies[body].properties.home);
        match (self.interaction(a, b), joint) {
            (Interaction::Exchange, _) if is_soft => Interaction::Adopt,
            (Interaction::Ignore, Some(_)) => Interaction::Adopt,
            // The ends of such a joint need not feel opposite loads, so no impulse can be handed back.
            (Interaction::Exchange, Some(joint))
                if self.state.joints[joint].def.law.kind().is_none() =>
            {
                Interaction::Adopt
            }
            (interaction, _) => interaction,
        }
    }

    /// Whether the border's pair at this place may touch before the coarser of its Systems has
    /// stepped. A gap that is found too wide is not measured again until it may have closed.
    pub(super) fn is_due(&mut self, place: usize) -> bool {
        let id = self.border_pairs()[place];
        let pair = &self.state.pairs[id];
        if pair.first_link != NONE {
            return true;
        }
        let readings: f64 = pair.bodies.iter().map(|&body| self.state.bodies[body].odometer).sum();
        let (reach, border) = (self.reach(id), self.state.pairs.watched.of(SystemId::BORDER));
        if readings + reach < border.watches[place].deadline {
            return false;
        }
        let gap = self.gap(id, 4.0 * reach);
        let deadline = if gap > reach { readings + gap } else { Watch::EXPIRED };
        self.state.pairs.watched.of_mut(SystemId::BORDER).watches[place].deadline = deadline;
        gap <= reach
    }

    /// The gap that a pair may close in a step of its coarsest host or home, with its margin.
    pub(super) fn reach(&self, pair: u32) -> f64 {
        let pair = &self.state.pairs[pair];
        let [a, b] = pair.bodies.map(|id| &self.state.bodies[id]);
        let systems = [a.host, b.host, a.properties.home, b.properties.home];
        let all = systems.iter().map(|&it| self.system_settings(it));
        let settings = all.fold(self.settings_of(pair.bodies[0]), |longest, it| {
            if it.time_step > longest.time_step { it } else { longest }
        });
        let [first, second] = pair.colliders.map(|id| self.state.colliders[id].margin(settings));
        first.min(second) + (a.travel(&a.twist) + b.travel(&b.twist)) * settings.time_step
    }

    /// The distance between a pair's colliders, up to `most`.
    pub(super) fn gap(&self, pair: u32, most: f64) -> f64 {
        let [(a, pose_a), (b, pose_b)] = self.state.pairs[pair].colliders.map(|id| {
            let collider = &self.state.colliders[id];
            (&collider.def.geometry, collider.pose(&self.state.bodies[collider.body]))
        });
        cold::query::nearest_points(a, &pose_a, b, &pose_b, most).map_or(most, |it| it.distance)
    }
}
