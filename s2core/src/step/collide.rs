//! The narrow phase: looking again at the pairs whose bodies have moved enough to matter.
//!
//! `collide` runs in parallel, rewrites contacts where they lie, and then stores the new ones. What
//! would change the graph of links it only notes, for `update_contacts` to do in a fixed order.

use super::Env;
use super::pairing::NewPairs;
use super::shards::Shards;
use crate::sim::body::{Bodies, Body, Horizon};
use crate::sim::collider::{Collider, Colliders};
use crate::sim::contact::{Contact, Contacts};
use crate::sim::event::{Event, Events};
use crate::sim::link::{Class, Links, NONE};
use crate::sim::network::Network;
use crate::sim::pair::{Pair, Pairs, Purpose, Watch, Watched};
use crate::sim::settings::{DIVERGED_SPEED, REUSE_PER_MARGIN};
use crate::sim::{ContactEdit, ContactHook, Material};
use cold::{BroadPhase, ContactQuery, ContactScratch, Manifold, PairCache};
use glam::DVec3;
use s2math::lanes::Lanes;
use s2utils::{Disjoint, Slab};

#[derive(Clone, Copy, Debug)]
enum Change {
    /// The pair's boxes have parted.
    Part {
        pair: u32,
    },
    /// Something has entered or left a sensor.
    Sense {
        pair: u32,
    },
    Reclass {
        link: u32,
        class: Class,
    },
    Truncate {
        pair: u32,
        kept: u32,
    },
    /// `contact` is `NONE` until the one in the shard's `added` has been stored.
    Add {
        pair: u32,
        contact: u32,
    },
}

#[derive(Debug, Default)]
pub(super) struct Shard {
    changes: Vec<Change>,
    added: Vec<Contact>,
    fresh: Vec<Contact>,
    manifolds: Vec<Manifold>,
    scratch: ContactScratch,
    looks: usize,
}

impl Shard {
    /// Gives the new contacts their ids. Their room is kept, unless few steps will need as much.
    fn store_added(&mut self, contacts: &mut Contacts, is_burst: bool) {
        let ids = self.changes.iter_mut().filter_map(|change| match change {
            Change::Add { contact, .. } => Some(contact),
            _ => None,
        });
        ids.zip(self.added.drain(..)).for_each(|(id, contact)| *id = contacts.insert(contact));
        if is_burst {
            self.added = Vec::new();
        }
    }
}

#[allow(clippy::too_many_arguments, reason = "a block's arguments are its declaration")]
pub(super) fn collide(
    env: &Env<'_>,
    broad_phase: &BroadPhase,
    bodies: &Bodies,
    colliders: &Colliders,
    links: &Links,
    new_pairs: &NewPairs,
    pairs: &mut Pairs,
    contacts: &mut Contacts,
    shards: &mut Shards<Shard>,
) {
    /// After so many new pairs the shards go in waves, or all their contacts would be held twice.
    const BURST: usize = 4096;
    let (slab, Watched { pairs: watched, watches, .. }) = (&pairs.slab, &mut *pairs.watched);
    let shards = shards.split(watches.len(), 128, env.pool);
    let share = watches.len().div_ceil(shards.len().max(1));
    let is_burst = new_pairs.count() > BURST;
    let wave = if is_burst { env.pool.threads() } else { shards.len().max(1) };
    let mut left = (&mut watches[..], watched.ids());
    for shards in shards.chunks_mut(wave) {
        let count = (share * shards.len()).min(left.1.len());
        let ((watches, later), (ids, later_ids)) =
            (left.0.split_at_mut(count), left.1.split_at(count));
        left = (later, later_ids);
        let stored = Disjoint::new(contacts.slots_mut());
        let phase = NarrowPhase { env, broad_phase, bodies, colliders, links, contacts: stored };
        env.pool.for_each_shard_mut(watches, shards, |first, watches, shard| {
            phase.look_at_due(slab, watches, &ids[first..], shard);
        });
        shards.iter_mut().for_each(|shard| shard.store_added(contacts, is_burst));
    }
}

/// Pairs are sifted this many at a time, so that the records of those due are fetched together.
const RUN: usize = 512;

/// Lists the watches whose readings, up to a ceiling, have reached their deadlines, and counts them.
/// Inlined, its count would not stay in a register.
#[inline(never)]
fn sift(watches: &[Watch], horizons: &[Horizon], ceiling: f64, due: &mut [u16; RUN]) -> usize {
    let mut count = 0;
    for (index, watch) in watches.iter().enumerate() {
        let [a, b] = watch.bodies.map(|body| horizons[body as usize].get());
        due[count % RUN] = index as u16;
        count += usize::from(Lanes::min(a + b, ceiling) >= watch.deadline);
    }
    count
}

struct NarrowPhase<'a> {
    env: &'a Env<'a>,
    broad_phase: &'a BroadPhase,
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    links: &'a Links,
    contacts: Disjoint<'a, Option<Contact>>,
}

impl NarrowPhase<'_> {
    /// `ids` are those of the watches' pairs.
    fn look_at_due(
        &self,
        slab: &Slab<Pair>,
        watches: &mut [Watch],
        ids: &[u32],
        shard: &mut Shard,
    ) {
        /// Each record leads to the next, so they are fetched in stages, this many pairs apart.
        const STAGE: usize = 4;
        // Between detections, no reading gets past any deadline but `EXPIRED`.
        let ceiling = if self.env.detects { f64::INFINITY } else { f64::MIN };
        let mut due = [0; RUN];
        shard.changes.clear();
        shard.added.clear();
        shard.looks = 0;
        for (watches, ids) in watches.chunks_mut(RUN).zip(ids.chunks(RUN)) {
            let count = sift(watches, &self.bodies.horizons, ceiling, &mut due);
            shard.looks += count;
            let id_at = |turn: usize, stages: usize| {
                let index = usize::from(*due[..count].get(turn.wrapping_sub(stages * STAGE))?);
                Some((index, ids[index]))
            };
            for turn in 0..if count > 0 { count + 3 * STAGE } else { 0 } {
                if let Some((_, id)) = id_at(turn, 0) {
                    slab.prefetch(id, 0..size_of::<Pair>());
                }
                if let Some((_, id)) = id_at(turn, 1) {
                    self.prefetch_ends(&slab[id]);
                }
                if let Some((_, id)) = id_at(turn, 2) {
                    self.prefetch_contact(&slab[id]);
                }
                if let Some((index, id)) = id_at(turn, 3) {
                    self.look(id, &slab[id], &mut watches[index], shard);
                }
            }
        }
    }

    #[inline]
    fn prefetch_ends(&self, pair: &Pair) {
        self.links.prefetch(pair.first_link);
        for (&collider, &body) in pair.colliders.iter().zip(&pair.bodies) {
            self.broad_phase.prefetch(collider);
            self.colliders.prefetch(collider, 0..size_of::<Collider>());
            self.bodies.slab.prefetch(body, Body::BYTES_TO_COLLIDE);
        }
    }

    #[inline]
    fn prefetch_contact(&self, pair: &Pair) {
        if let Some(link) = self.links.chain(pair.first_link).next() {
            self.contacts.prefetch(self.links[link].item as usize, 0..size_of::<Contact>());
        }
    }

    fn look(&self, id: u32, pair: &Pair, watch: &mut Watch, shard: &mut Shard) {
        if !self.broad_phase.overlap(pair.colliders[0], pair.colliders[1]) {
            return shard.changes.push(Change::Part { pair: id });
        }
        let colliders @ [a, b] = pair.colliders.map(|id| &self.colliders[id]);
        let bodies = pair.bodies.map(|id| &self.bodies[id]);
        let leeway = match pair.purpose {
            Purpose::Sensor { .. } => {
                let poses = [a.pose(bodies[0]), b.pose(bodies[1])];
                let overlaps =
                    cold::query::intersects(&a.def.geometry, &poses[0], &b.def.geometry, &poses[1]);
                shard
                    .changes
                    .extend((overlaps != pair.is_announced).then_some(Change::Sense { pair: id }));
                Watch::EXPIRED
            }
            Purpose::Contact { hooks, .. } if bodies[0].deforms() || bodies[1].deforms() => {
                self.look_at_soft(id, pair, self.env.hook.filter(|_| hooks), shard);
                Watch::STALE
            }
            Purpose::Contact { hooks, .. } => {
                let hook = self.env.hook.filter(|_| hooks);
                let leeway = self.find_contacts(colliders, bodies, hook, &mut watch.cache, shard);
                self.replace_contacts(id, pair, shard);
                if shard.fresh.iter().any(Contact::is_fleeting) {
                    Watch::EXPIRED
                } else if hooks
                    || a.def.glides
                    || b.def.glides
                    || shard.fresh.iter().any(Contact::is_lively)
                {
                    Watch::STALE
                } else {
                    leeway
                }
            }
        };
        // Early by all that rounding could hide.
        let readings = (bodies[0].odometer + bodies[1].odometer) * (1.0 - 4.0 * f64::EPSILON);
        watch.deadline = readings + leeway;
    }

    /// A pair in which something deforms has one contact for as long as it lasts, which keeps the
    /// two in one island. Their touches are found as that is solved.
    #[cold]
    #[allow(unsafe_code)]
    fn look_at_soft(
        &self,
        id: u32,
        pair: &Pair,
        hook: Option<&dyn ContactHook>,
        shard: &mut Shard,
    ) {
        let colliders @ [a, b] = pair.colliders.map(|id| &self.colliders[id]);
        // SAFETY: as in `replace_contacts`.
        let old = self
            .links
            .chain(pair.first_link)
            .next()
            .map(|link| *unsafe { self.contacts.live(self.links[link].item) });
        let mut contact =
            old.filter(|it| it.is_soft).unwrap_or_else(|| Contact::soft(pair.colliders));
        let (mut material, bodies) =
            (a.def.material.against(&b.def.material), pair.bodies.map(|id| &self.bodies[id]));
        contact.extras = Default::default();
        let is_kept = hook.is_none_or(|hook| {
            hook.keeps_pair(&[a.def.owner, b.def.owner])
                && adjust(hook, colliders, bodies, &mut contact, &mut material)
        });
        contact.friction = if a.def.glides || b.def.glides { 0.0 } else { material.friction };
        shard.fresh.clear();
        shard.fresh.extend(is_kept.then_some(contact));
        self.replace_contacts(id, pair, shard);
    }

    /// Fills the shard's `fresh`, and returns how far the bodies may travel before it is stale.
    #[inline]
    fn find_contacts(
        &self,
        [a, b]: [&Collider; 2],
        bodies: [&Body; 2],
        hook: Option<&dyn ContactHook>,
        cache: &mut PairCache,
        Shard { fresh, manifolds, scratch, .. }: &mut Shard,
    ) -> f64 {
        fresh.clear();
        if hook.is_some_and(|hook| !hook.keeps_pair(&[a.def.owner, b.def.owner])) {
            return Watch::STALE;
        }
        let settings = self.env.settings;
        let margin = Lanes::min(a.margin(settings), b.margin(settings));
        let continuous = bodies.iter().any(|body| body.properties.continuous && !body.is_static());
        let query = ContactQuery { margin, continuous, length_scale: settings.length_scale };
        let sweeps = [a.sweep(bodies[0]), b.sweep(bodies[1])];
        let (geometry_a, geometry_b) = (&a.def.geometry, &b.def.geometry);
        let distance = cold::manifolds(
            geometry_a, &sweeps[0], geometry_b, &sweeps[1], query, cache, scratch, manifolds,
        );

        let mut leeway = margin * REUSE_PER_MARGIN;
        if manifolds.is_empty() {
            return leeway + (distance - margin).max(0.0);
        }
        for manifold in manifolds.iter() {
            let trips = |side: usize, sign| {
                [a, b][side].def.glides
                    && bodies[side].sole != [0.0; 4]
                    && bodies[side].is_over_seam(
                        manifold,
                        sign,
                        bodies[1 - side],
                        settings.length_scale,
                    )
            };
            if trips(0, -1.0) || trips(1, 1.0) {
                continue;
            }
            let contact = fresh.push_mut(Contact::default());
            contact.fill(manifold, bodies, settings.length_scale);
            let mut material = a
                .def
                .material_of(manifold.pieces[0])
                .against(b.def.material_of(manifold.pieces[1]));
            if hook.is_some_and(|hook| !adjust(hook, [a, b], bodies, contact, &mut material)) {
                fresh.pop();
                continue;
            }
            if a.def.glides || b.def.glides {
                (material.friction, material.rolling, material.spinning) = (0.0, 0.0, 0.0);
            }
            contact.set_surface(&material, bodies, settings);
            match (&a.def.tread, &b.def.tread) {
                (Some(tread), _) => contact.roll_on(tread, 0, bodies, settings.length_scale),
                (_, Some(tread)) => contact.roll_on(tread, 1, bodies, settings.length_scale),
                _ => {}
            }
            if manifold.time > 0.0 {
                leeway = Watch::STALE;
            } else if material.restitution > 0.0 {
                leeway = leeway.min(settings.bounce_threshold * settings.time_step);
            }
        }
        leeway
    }

    #[inline]
    #[allow(unsafe_code)]
    fn replace_contacts(&self, id: u32, pair: &Pair, shard: &mut Shard) {
        // SAFETY: a contact belongs to one link of one pair, and a pair is looked at by one thread.
        // No result outlives the statement that uses it.
        let stored = |link: u32| unsafe { self.contacts.live(self.links[link].item) };
        let old_links = self.links.chain(pair.first_link);

        // Each old contact's forces go to one heir. Past 64 contacts a pair, they start from none.
        let mut inherited = 0u64;
        for contact in &mut shard.fresh {
            let heirless = old_links.clone().zip(0..64).filter(|(_, at)| inherited >> at & 1 == 0);
            let alike =
                heirless.filter_map(|(link, at)| Some((contact.likeness(stored(link))?, link, at)));
            if let Some((_, link, at)) = alike.max_by(|a, b| a.0.total_cmp(&b.0)) {
                contact.inherit(stored(link), self.env.settings.length_scale);
                inherited |= 1 << at;
            }
        }

        let mut fresh = shard.fresh.iter();
        for (link, kept) in old_links.zip(0..) {
            let Some(contact) = fresh.next() else {
                return shard.changes.push(Change::Truncate { pair: id, kept });
            };
            *stored(link) = *contact;
            let class = contact.class();
            shard.changes.extend(
                (class != self.links[link].class).then_some(Change::Reclass { link, class }),
            );
        }
        for contact in fresh {
            shard.changes.push(Change::Add { pair: id, contact: NONE });
            shard.added.push(*contact);
        }
    }
}

/// Lets the hook change a contact, and says whether it is kept.
#[cold]
fn adjust(
    hook: &dyn ContactHook,
    colliders: [&Collider; 2],
    bodies: [&Body; 2],
    contact: &mut Contact,
    material: &mut Material,
) -> bool {
    let mut edit = ContactEdit {
        normal: contact.normal,
        point: contact.centre(bodies),
        separation: contact.least_separation(),
        relative_velocity: contact.relative_velocity(bodies.map(|body| body.twist), DVec3::ZERO),
        pieces: contact.pieces,
        enabled: true,
        friction: material.friction,
        restitution: material.restitution,
        surface_velocity: DVec3::ZERO,
    };
    hook.adjust(&colliders.map(|collider| collider.def.owner), &mut edit);
    let is_valid = |value: f64| (0.0..DIVERGED_SPEED).contains(&value);
    if is_valid(edit.friction) {
        material.friction = edit.friction;
    }
    if is_valid(edit.restitution) {
        material.restitution = edit.restitution;
    }
    if is_valid(edit.surface_velocity.length()) {
        contact.add_surface_velocity(edit.surface_velocity);
    }
    edit.enabled
}

#[allow(clippy::too_many_arguments, reason = "a block's arguments are its declaration")]
pub(super) fn update_contacts(
    _: &Env<'_>,
    colliders: &Colliders,
    shards: &Shards<Shard>,
    bodies: &mut Bodies,
    pairs: &mut Pairs,
    links: &mut Links,
    contacts: &mut Contacts,
    events: &mut Events,
) {
    let mut network = Network { bodies, pairs, links };
    for shard in shards.iter() {
        network.pairs.watched.looks += shard.looks as u64;
        for &change in &shard.changes {
            match change {
                Change::Part { pair } => {
                    events.pending.extend(network.remove_pair(pair, colliders, contacts));
                }
                Change::Sense { pair } => {
                    events.pending.push(Event::toggling(&network.pairs[pair], colliders));
                    network.pairs[pair].is_announced ^= true;
                }
                Change::Reclass { link, class } => network.links.set_class(link, class),
                Change::Truncate { pair, kept } => {
                    network.truncate_contacts(pair, kept as usize, contacts)
                }
                Change::Add { pair, contact } => network.link_contact(pair, contact, contacts),
            }
        }
    }
}
