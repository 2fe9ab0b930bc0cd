//! Turning the broad phase's new overlaps into pairs.

use super::shards::Shards;
use super::{Env, Joints};
use crate::sim::body::{Bodies, Kind};
use crate::sim::collider::Colliders;
use crate::sim::link::Links;
use crate::sim::network::Network;
use crate::sim::pair::{Pairs, Purpose};
use crate::sim::{Interaction, Role};
use cold::BroadPhase;
use s2utils::{Buckets, CloneInPlace};

/// What decides whether two colliders meet.
pub(crate) struct Pairing<'a> {
    pub bodies: &'a Bodies,
    pub colliders: &'a Colliders,
    pub joints: &'a Joints,
    pub links: &'a Links,
}

impl Pairing<'_> {
    /// What the pair would be for, if anything.
    pub fn purpose(&self, colliders: [u32; 2]) -> Option<Purpose> {
        let [a, b] = colliders.map(|id| &self.colliders[id]);
        if a.body == b.body || !a.def.filter.accepts(b.def.filter) {
            return None;
        }
        let (body_a, body_b) = (&self.bodies[a.body], &self.bodies[b.body]);
        let purpose = match (a.def.role, b.def.role) {
            (Role::Solid, Role::Solid) if body_a.is_dynamic() || body_b.is_dynamic() => {
                let events = a.def.contact_events || b.def.contact_events;
                Purpose::Contact { events, hooks: a.def.hooks || b.def.hooks }
            }
            (Role::Sensor, Role::Solid) if !body_b.is_static() => Purpose::Sensor { sensor: 0 },
            (Role::Solid, Role::Sensor) if !body_a.is_static() => Purpose::Sensor { sensor: 1 },
            _ => return None,
        };
        if body_a.properties.owner == body_b.properties.owner && !body_a.properties.self_collision {
            return None;
        }
        let homes = [body_a, body_b].map(|body| body.properties.home);
        if self.bodies.interactions.between(homes[0], homes[1]) == Interaction::Ignore
            && !(body_a.is_static() || body_b.is_static())
        {
            return None;
        }
        if body_a.kind == Kind::Frame || body_b.kind == Kind::Frame {
            return (!self.anchors_keep_apart([a.body, b.body])).then_some(purpose);
        }
        let frame =
            |body: u32| self.flexures(body).find(|it| it[1] == body).map_or(body, |it| it[0]);
        let (own, frames) = ([a.body, b.body], [a.body, b.body].map(frame));
        let is_kept_apart =
            self.is_kept_apart(own) || (frames != own && self.is_kept_apart(frames));
        (!is_kept_apart).then_some(purpose)
    }

    /// Whether a joint keeps two bodies from colliding.
    fn is_kept_apart(&self, [a, b]: [u32; 2]) -> bool {
        let [of_a, of_b] = [a, b].map(|body| &self.bodies[body].joints);
        (if of_a.len() < of_b.len() { of_a } else { of_b }).iter().any(|&link| {
            let def = &self.joints[self.links[link].item].def;
            let ends = def.ends.map(|end| end.body.map(|body| body.0));
            !def.collide && (ends == [a, b].map(Some) || ends == [b, a].map(Some))
        })
    }

    /// The frame and the skin of each flexure on a body. A skin is kept from what its frame is.
    pub fn flexures(&self, body: u32) -> impl Iterator<Item = [u32; 2]> {
        let body = &self.bodies[body];
        let links = if body.has_flexure { &body.joints[..] } else { &[] };
        links.iter().filter_map(|&link| {
            let def = &self.joints[self.links[link].item].def;
            def.law.is_flexure().then_some([def.ends[0].body?.0, def.ends[1].body?.0])
        })
    }

    /// The same for two bodies of which one deforms, and has its joints on its anchors.
    #[cold]
    fn anchors_keep_apart(&self, [a, b]: [u32; 2]) -> bool {
        let (frame, other) = if self.bodies[a].kind == Kind::Frame { (a, b) } else { (b, a) };
        let anchors = self.bodies[frame].joints.iter().map(|&link| self.links[link].bodies[1]);
        anchors.flat_map(|anchor| &self.bodies[anchor].joints).any(|&link| {
            let def = &self.joints[self.links[link].item].def;
            !def.collide
                && def
                    .ends
                    .iter()
                    .any(|end| end.body.is_some_and(|it| self.bodies.whole(it.0) == other))
        })
    }
}

type Found = Vec<([u32; 2], Purpose)>;

#[derive(CloneInPlace, Debug, Default)]
pub(super) struct NewPairs {
    shards: Shards<Found>,
    /// Sorted, so that the shape of the tree leaves no mark on the results.
    sorted: Found,
    /// For putting all that are watched in order.
    buckets: Buckets,
    order: Vec<u32>,
}

impl NewPairs {
    pub fn count(&self) -> usize {
        self.sorted.len()
    }
}

#[allow(clippy::too_many_arguments, reason = "a block's arguments are its declaration")]
pub(super) fn find_pairs(
    env: &Env<'_>,
    broad_phase: &BroadPhase,
    bodies: &Bodies,
    colliders: &Colliders,
    joints: &Joints,
    links: &Links,
    pairs: &Pairs,
    new_pairs: &mut NewPairs,
) {
    let (pairing, moved) =
        (Pairing { bodies, colliders, joints, links }, broad_phase.moved_count());
    env.pool.for_each_shard(moved, new_pairs.shards.split(moved, 32, env.pool), |range, found| {
        found.clear();
        broad_phase.new_pairs(range, |a, b| {
            let colliders = [a.min(b), a.max(b)];
            // A pair outlives its boxes' overlap until it is next looked at.
            let purpose = pairing.purpose(colliders).filter(|_| !pairs.contains(colliders));
            found.extend(purpose.map(|purpose| (colliders, purpose)));
        });
    });
    new_pairs.sorted.clear();
    new_pairs.sorted.extend(new_pairs.shards.iter().flatten());
    new_pairs.sorted.sort_unstable_by_key(|&([a, b], _)| u64::from(a) << 32 | u64::from(b));
}

pub(super) fn add_pairs(
    _: &Env<'_>,
    colliders: &Colliders,
    NewPairs { sorted, buckets, order, .. }: &mut NewPairs,
    broad_phase: &mut BroadPhase,
    bodies: &mut Bodies,
    pairs: &mut Pairs,
    links: &mut Links,
) {
    broad_phase.settle();
    let mut network = Network { bodies, pairs, links };
    for &(ids, purpose) in &*sorted {
        let pair = network.add_pair(ids, purpose, colliders);
        network.disturb_pair(pair);
    }
    pairs.watched.tidy(bodies.slab.id_limit(), buckets, order);
}
