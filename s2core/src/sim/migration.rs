//! Moving bodies from one host to another, with their contacts and joints.

use super::link::NONE;
use super::pair::{Pair, Purpose};
use super::system::System;
use super::{BodyId, ContactHook, Interaction, Settings, Simulation, SystemId, Twist};
use crate::step;
use s2math::Pose;
use s2utils::{CloneInPlace, Codec, IdSet, Key};

/// A body that is not at home is looked at this often, and so stays at least this long, in seconds.
const STAY: f64 = 0.25;
/// It stays while it is within this many times the reach at which it was adopted.
const HYSTERESIS: f64 = 2.0;

/// The bodies that may not be at home.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub(super) struct Visitors {
    pub ids: IdSet,
    /// In step with `ids`: the time at which each is next looked at.
    reviews: Vec<f64>,
    /// The owners of bodies that have changed host since this was last emptied.
    arrivals: Vec<Key>,
}

impl Visitors {
    fn review_at(&mut self, body: u32, time: f64) {
        if self.ids.insert(body) {
            self.reviews.push(time);
        } else if let Some(place) = self.ids.place(body) {
            self.reviews[place] = time;
        }
    }

    /// Has the next step see whether a body can go home.
    pub fn recall(&mut self, body: u32) {
        self.review_at(body, 0.0);
    }

    pub fn recall_all(&mut self) {
        self.reviews.fill(0.0);
    }

    pub fn remove(&mut self, body: u32) {
        if let Some(place) = self.ids.remove(body) {
            self.reviews.swap_remove(place);
        }
    }

    fn is_due(&self, body: u32, time: f64) -> bool {
        self.ids.place(body).is_some_and(|place| self.reviews[place] <= time)
    }
}

impl Simulation {
    /// Takes one of the Objects that have changed host.
    pub fn take_arrival(&mut self) -> Option<Key> {
        self.visitors.arrivals.pop()
    }

    /// Fills `group` with a body and the dynamic ones of its host that can be reached from it, over
    /// the joints and pairs that `takes` accepts. That is given two bodies, a joint or a pair, and
    /// the size of the group so far.
    pub(super) fn gather(
        &self,
        seed: u32,
        group: &mut IdSet,
        mut takes: impl FnMut([u32; 2], Tie, usize) -> bool,
    ) {
        let (state, host) = (&self.state, self.state.bodies[seed].host);
        group.clear();
        group.insert(seed);
        let mut visited = usize::from(!state.bodies[seed].is_dynamic());
        while let Some(&body) = group.ids().get(visited) {
            visited += 1;
            let mut consider = |[a, b]: [u32; 2], tie| {
                let other = if a == body { b } else { a };
                if self.is_dynamic_in(other, host)
                    && !group.contains(other)
                    && takes([body, other], tie, group.ids().len())
                {
                    group.insert(other);
                }
            };
            for link in state.bodies[body].joints.iter().map(|&id| &state.links[id]) {
                consider(link.bodies, Tie::Joint(link.item));
            }
            for &collider in &state.bodies[body].colliders {
                let mut cursor = state.pairs.cursor(collider);
                while let Some(id) = cursor.next(&state.pairs) {
                    if let Pair { bodies, purpose: Purpose::Contact { .. }, .. } = state.pairs[id] {
                        consider(bodies, Tie::Pair(id));
                    }
                }
            }
        }
    }

    /// Whether two bodies must have one host: by their policy, and as they touch or nearly do.
    fn binds(&self, [a, b]: [u32; 2], tie: Tie, slack: f64) -> bool {
        let homes = [a, b].map(|body| self.state.bodies[body].properties.home);
        if homes[0] != homes[1] && !homes.iter().all(|&home| self.is_enabled(home)) {
            return false;
        }
        match tie {
            Tie::Joint(joint) => self.interaction_at(a, b, Some(joint)) == Interaction::Adopt,
            Tie::Pair(pair) => {
                self.interaction_at(a, b, None) == Interaction::Adopt && self.is_near(pair, slack)
            }
        }
    }

    pub(super) fn is_near(&self, pair: u32, slack: f64) -> bool {
        self.state.pairs[pair].first_link != NONE || {
            let reach = slack * self.reach(pair);
            self.gap(pair, 2.0 * reach) <= reach
        }
    }

    pub(super) fn adopt(&mut self, body: u32, host: SystemId, hook: Option<&dyn ContactHook>) {
        let mut group = std::mem::take(&mut self.scratch.group);
        self.gather(body, &mut group, |bodies, tie, _| self.binds(bodies, tie, 1.0));
        self.resettle(&group, host, hook);
        self.scratch.group = group;
    }

    /// Sends each group that is due to the finest home of its bodies.
    pub(super) fn review_visitors(&mut self, hook: Option<&dyn ContactHook>) {
        let (now, mut due) = (self.time(), std::mem::take(&mut self.scratch.due));
        due.extend(self.visitors.ids.ids().iter().filter(|&&body| self.visitors.is_due(body, now)));
        let mut group = std::mem::take(&mut self.scratch.group);
        for body in due.drain(..) {
            if self.visitors.is_due(body, now) {
                self.pair_up(SystemId::DEFAULT);
                self.gather(body, &mut group, |bodies, tie, _| self.binds(bodies, tie, HYSTERESIS));
                let homes = group.ids().iter().map(|&id| self.state.bodies[id].properties.home);
                self.resettle(&group, self.finest(homes).unwrap_or_default(), hook);
            }
        }
        (self.scratch.due, self.scratch.group) = (due, group);
    }

    /// Gives bodies of one host another, or the same, for a stay.
    pub(super) fn resettle(&mut self, set: &IdSet, host: SystemId, hook: Option<&dyn ContactHook>) {
        let (group, old) = (set.ids(), self.state.bodies[set.ids()[0]].host);
        if old != host {
            self.keep_depths(set, [old, host]);
            self.migrate(group, host, hook);
            self.visitors
                .arrivals
                .extend(group.iter().map(|&id| self.state.bodies[id].properties.owner));
        }
        group.iter().for_each(|&body| self.note_stay(body));
    }

    fn note_stay(&mut self, id: u32) {
        let body = &self.state.bodies[id];
        if body.host == body.properties.home && self.loans.lender(id).is_none() {
            self.visitors.remove(id);
        } else {
            self.visitors.review_at(id, self.time() + STAY);
        }
    }

    /// Sends a body home at once.
    pub(super) fn evict(&mut self, id: u32) {
        let properties = self.state.bodies[id].properties;
        self.extrapolate(id, properties.home);
        self.rehost(&[id], properties.home);
        self.visitors.arrivals.push(properties.owner);
    }

    /// Puts new bodies, with their anchors, in the host of those that they replace, whose time
    /// their state is of.
    pub fn succeed(&mut self, bodies: &[u32], host: SystemId) {
        let anchors = bodies.iter().flat_map(|&body| self.anchors(body));
        let bodies: Vec<_> = bodies.iter().copied().chain(anchors).collect();
        self.rehost(&bodies, host);
        bodies.iter().for_each(|&body| self.note_stay(body));
    }

    /// Gives bodies of one host another, and brings them to its time.
    pub(super) fn migrate(
        &mut self,
        group: &[u32],
        host: SystemId,
        hook: Option<&dyn ContactHook>,
    ) {
        let old = self.state.bodies[group[0]].host;
        let (lead, settings) = (self.lead(host, old), *self.system_settings(old));
        // So long a way in a straight line could end in a wall.
        if lead >= settings.substep() / 2.0 && self.is_enabled(old) && !self.is_driven(group) {
            self.ferry(group, Settings { time_step: lead, ..settings }, hook);
        } else {
            group.iter().for_each(|&body| self.extrapolate(body, host));
        }
        self.rehost(group, host);
    }

    /// Whether a prescription or a drive law acts on any of them, which is given for one step.
    pub(super) fn is_driven(&self, group: &[u32]) -> bool {
        let state = &self.state;
        group.iter().map(|&id| &state.bodies[id]).any(|body| {
            let joints = body.joints.iter().map(|&link| &state.joints[state.links[link].item]);
            joints.flat_map(|joint| &joint.def.axes).any(|axis| axis.prescription.is_some())
                || body.colliders.iter().any(|&collider| state.colliders[collider].def.glides)
        })
    }

    /// Takes one step with these bodies alone. What it reports goes out with the next step's.
    fn ferry(&mut self, group: &[u32], settings: Settings, hook: Option<&dyn ContactHook>) {
        let clock = self.systems.of(self.state.bodies[group[0]].host).clock;
        let old = std::mem::replace(
            self.systems.of_mut(SystemId::FERRY),
            System { clock, ..System::new(settings) },
        );
        if !crate::solver::is_same_for(&old.settings, &settings) {
            *self.state.iterative.of_mut(SystemId::FERRY) = crate::solver::iterative(&settings);
        }
        self.rehost(group, SystemId::FERRY);
        self.run(SystemId::FERRY, step::shared_graph(), hook);
        let state = &mut self.state;
        std::mem::swap(&mut state.events.published, &mut state.events.pending);
        state.movers.faults.iter().for_each(|&BodyId(id)| state.bodies[id].diverged = true);
    }

    /// Brings a body to a System's time by its own motion alone.
    fn extrapolate(&mut self, id: u32, system: SystemId) {
        /// A greater acceleration than this many times a free fall's is an impact, and is over.
        const STEADIEST: f64 = 4.0;
        let (host, settings) = (self.state.bodies[id].host, *self.settings_of(id));
        let lead = self.lead(system, host);
        if lead == 0.0 || !self.state.bodies.is_awake(id) {
            return;
        }
        let (pose, body) = (self.pose_after(id, lead), &self.state.bodies[id]);
        let fall = body.free_acceleration(&settings);
        let trend = if self.loans.lender(id).is_some() {
            // What holds a proxy up has been paid for up to the borrower's time already.
            let (force, torque) = self.rim_wrench(id);
            body.response(force, torque).add_scaled(Twist { linear: fall, ..Twist::ZERO }, 1.0)
        } else if body.acceleration.linear.length() < STEADIEST * fall.length() {
            body.acceleration
        } else {
            Twist::ZERO
        };
        let body = &mut self.state.bodies[id];
        (body.pose, body.twist) = (pose, body.twist.add_scaled(trend, lead));
    }

    /// Where a body is a little later, or was earlier on the path of its last step.
    pub(super) fn pose_after(&self, id: u32, time: f64) -> Pose {
        let (body, time_step) = (&self.state.bodies[id], self.settings_of(id).time_step);
        let linear = if time < 0.0 && body.is_dynamic() {
            body.shift / time_step
        } else {
            body.twist.linear
        };
        Twist { linear, ..body.twist }.advance(body.pose, time)
    }

    /// Gives bodies another host as they are. Sleepers that are now linked to the awake wake.
    pub(super) fn rehost(&mut self, group: &[u32], host: SystemId) {
        for &id in group {
            let old = std::mem::replace(&mut self.state.bodies[id].host, host);
            if self.state.bodies.awake.of_mut(old).remove(id).is_some() {
                self.state.bodies.awake.of_mut(host).insert(id);
                self.state.links.note_change_in(old);
                self.state.links.note_change_in(host);
            }
        }
        for &id in group {
            self.reseat(id);
        }
        for &id in group {
            self.state.network().for_each_link(id, |network, link| {
                let is_awake = |body: u32| network.bodies.is_awake(body);
                let bodies = || network.links[link].dynamic_bodies();
                if network.links[link].system != SystemId::BORDER
                    && bodies().any(is_awake)
                    && !bodies().all(is_awake)
                {
                    network.wake_link(link);
                }
            });
        }
    }

    /// Puts a body's pairs and joints in the Systems that they now belong in, to be looked at again.
    pub(super) fn reseat(&mut self, id: u32) {
        self.state.network().for_each_pair(id, |network, pair| {
            network.seat_pair(pair, network.bodies.common_host(network.pairs[pair].bodies));
        });
        for index in 0..self.state.bodies[id].joints.len() {
            self.reseat_joint(self.state.links[self.state.bodies[id].joints[index]].item);
        }
        self.refit(id);
    }

    /// All of a joint's links are in one System.
    pub(super) fn reseat_joint(&mut self, joint: u32) {
        if !self.systems.is_single() {
            let system = self.state.bodies.common_host(self.moving_ends(joint));
            let first = self.state.joints[joint].link;
            self.state.network().seat_chain(first, system);
        }
    }
}

/// What may tie two bodies together.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tie {
    Joint(u32),
    Pair(u32),
}
