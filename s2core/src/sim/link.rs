//! The graph whose nodes are bodies and whose edges are contacts and joints.

use super::per_system::{PerSystem, SystemId};
use crate::constraint::JointKind;
use s2utils::{CloneInPlace, Codec, IdSet, Slab, growth};
use std::ops::Index;

/// No id: the world as a body, or the end of a list.
pub(crate) const NONE: u32 = u32::MAX;

/// The colour of a link whose bodies have used up the 64 others. Such links are solved one by one.
pub(crate) const OVERFLOW: u8 = 64;

/// Links of one class have rows of one form, so they can share a SIMD pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub(crate) enum Class {
    Contact(ContactClass),
    Joint {
        kind: JointKind,
        /// For each coordinate in turn, a bit for each role in use.
        roles: u16,
    },
    /// A joint that only the direct Solver takes.
    Exact,
    /// It ties a further body to the island of such a joint, and has no rows.
    Bond,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub(crate) struct ContactClass {
    /// 1, 2 or 4.
    pub points: u8,
    /// Whether it has any [extras](super::contact::Extras).
    pub is_rich: bool,
    /// Whether it rests on several points from its first step, with no forces to start from.
    pub is_new: bool,
    /// Whether it closes fast enough to bounce.
    pub bounces: bool,
    /// Whether it only sums up the touches of a cloth or a solid, and has no rows.
    pub is_soft: bool,
}

impl ContactClass {
    pub const CODES: usize = 64;

    /// A number below [`Self::CODES`] that no other class has.
    #[inline]
    pub fn code(self) -> usize {
        let Self { points, is_rich, is_new, bounces, is_soft } = self;
        let flags = [is_rich, is_new, bounces, is_soft];
        flags.into_iter().fold(usize::from(points / 2), |code, flag| 2 * code + usize::from(flag))
    }
}

impl Class {
    /// 0 for a joint, and 1 for a contact.
    #[inline]
    pub fn sort(self) -> usize {
        usize::from(matches!(self, Self::Contact(_)))
    }

    #[inline]
    pub fn is_soft(self) -> bool {
        matches!(self, Self::Contact(ContactClass { is_soft: true, .. }))
    }

    /// Whether it is a joint with a spring or a motor.
    pub fn has_springs(self) -> bool {
        /// The first two roles of each coordinate.
        const SPRINGS_AND_MOTORS: u16 = 0x3333;
        matches!(self, Self::Joint { roles, .. } if roles & SPRINGS_AND_MOTORS != 0)
    }
}

impl Default for Class {
    fn default() -> Self {
        Self::Contact(ContactClass::default())
    }
}

#[derive(Clone, Copy, Debug, Default, Codec)]
pub(crate) struct Link {
    pub bodies: [u32; 2],
    /// The id of its contact or joint.
    pub item: u32,
    /// The next link of a contact's pair, or of a joint.
    pub next: u32,
    pub class: Class,
    pub dynamic: [bool; 2],
    /// Links of one colour share no dynamic body, so they can be solved at once. A link keeps its
    /// colour for life, so that the order of solving doesn't depend on what happens elsewhere.
    pub colour: u8,
    /// The System that solves it.
    pub system: SystemId,
}

impl Link {
    /// The first, of which an awake link has one at least.
    #[inline]
    pub fn dynamic_body(&self) -> u32 {
        self.bodies[usize::from(!self.dynamic[0])]
    }

    /// Its contact's id, if it is a contact's.
    #[inline]
    pub fn contact(&self) -> Option<u32> {
        matches!(self.class, Class::Contact(_)).then_some(self.item)
    }

    pub fn dynamic_bodies(&self) -> impl Iterator<Item = u32> + use<> {
        let Self { bodies, dynamic, .. } = *self;
        (0..2).filter(move |&end| dynamic[end]).map(move |end| bodies[end])
    }
}

#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Links {
    slab: Slab<Link>,
    /// Those whose dynamic bodies are awake.
    awake: PerSystem<Awake>,
    /// For each body, a bit for each colour that its links have.
    colours: Vec<u64>,
    /// Counts the changes that may concern any System.
    version: u64,
}

#[derive(CloneInPlace, Debug, Default, Codec)]
struct Awake {
    links: IdSet,
    /// Changes whenever the System's awake bodies or links do, unless `changes` has that.
    version: u64,
    /// Whether the plan can be amended by `changes`.
    lists_changes: bool,
    changes: Vec<ContactChange>,
}

/// An awake contact that has come, gone or changed its class.
#[derive(Clone, Copy, Debug, Codec)]
pub(crate) struct ContactChange {
    pub contact: u32,
    pub link: u32,
}

impl Awake {
    fn note(&mut self, id: u32, link: &Link) {
        /// With more changes than one in so many links, pieces of a heap are colliding. Each must then
        /// get its own Solver as soon as it has parted.
        const SHARE: usize = 16;
        match link.contact() {
            Some(contact)
                if self.lists_changes && SHARE * self.changes.len() < self.links.ids().len() =>
            {
                self.changes.push(ContactChange { contact, link: id });
            }
            _ => self.version += 1,
        }
    }
}

impl Links {
    /// Gives the link a colour, and adds it asleep.
    pub fn insert(&mut self, link: Link) -> u32 {
        let link = self.coloured(link);
        self.slab.insert(link)
    }

    /// Moves a link to a System, asleep.
    pub fn seat(&mut self, id: u32, system: SystemId, dynamic: [bool; 2]) {
        self.set_awake(id, false);
        let old = self.slab[id];
        if old.dynamic != dynamic {
            self.toggle_colour(&old);
            self.slab[id] = self.coloured(Link { dynamic, ..old });
        }
        self.slab[id].system = system;
    }

    fn coloured(&mut self, mut link: Link) -> Link {
        let mut taken = 0;
        for body in link.dynamic_bodies() {
            growth::extend_to(&mut self.colours, body as usize + 1, 0);
            taken |= self.colours[body as usize];
        }
        // Contacts with what can't move are solved last, so that nothing is pushed through it.
        let is_last = link.dynamic != [true; 2] && matches!(link.class, Class::Contact(_));
        link.colour = match (taken, is_last) {
            (u64::MAX, _) => OVERFLOW,
            (_, true) => 63 - taken.leading_ones() as u8,
            (_, false) => taken.trailing_ones() as u8,
        };
        self.toggle_colour(&link);
        link
    }

    pub fn remove(&mut self, id: u32) -> Link {
        let link = self.slab.remove(id);
        let awake = self.awake.of_mut(link.system);
        if awake.links.remove(id).is_some() {
            awake.note(id, &link);
        }
        self.toggle_colour(&link);
        link
    }

    fn toggle_colour(&mut self, link: &Link) {
        if link.colour != OVERFLOW {
            link.dynamic_bodies().for_each(|body| self.colours[body as usize] ^= 1 << link.colour);
        }
    }

    /// Wakes a link that has just been inserted.
    pub fn enlist(&mut self, id: u32) {
        let awake = self.awake.of_mut(self.slab[id].system);
        if awake.links.insert(id) {
            awake.note(id, &self.slab[id]);
        }
    }

    pub fn set_awake(&mut self, id: u32, awake: bool) {
        let Awake { links, version, .. } = self.awake.of_mut(self.slab[id].system);
        *version += u64::from(if awake { links.insert(id) } else { links.remove(id).is_some() });
    }

    pub fn set_class(&mut self, id: u32, class: Class) {
        if std::mem::replace(&mut self.slab[id].class, class) != class {
            self.awake.of_mut(self.slab[id].system).note(id, &self.slab[id]);
        }
    }

    pub fn set_next(&mut self, id: u32, next: u32) {
        self.slab[id].next = next;
    }

    /// Notes another change that a plan depends on: which bodies are awake, masses, or springs.
    pub fn note_change(&mut self) {
        self.version += 1;
    }

    pub fn note_change_in(&mut self, system: SystemId) {
        self.awake.of_mut(system).version += 1;
    }

    pub fn open(&mut self, system: SystemId) {
        self.awake.open(system, Awake::default);
    }

    pub fn focus(&mut self, system: SystemId) {
        self.awake.focus(system);
    }

    /// Of the System that is stepping.
    pub fn version(&self) -> u64 {
        self.version + self.awake.version
    }

    /// Of the System that is stepping.
    pub fn awake(&self) -> &[u32] {
        self.awake.links.ids()
    }

    /// Where a link is in [`Self::awake`].
    #[inline]
    pub fn awake_place(&self, id: u32) -> Option<usize> {
        self.awake.links.place(id)
    }

    /// Those of the System that is stepping, since its last plan.
    pub fn contact_changes(&self) -> &[ContactChange] {
        &self.awake.changes
    }

    /// Notes that a plan has been made, and whether changes of contacts can amend it.
    pub fn note_plan(&mut self, is_amendable: bool) {
        self.awake.changes.clear();
        self.awake.lists_changes = is_amendable;
    }

    pub fn awake_in(&self, system: SystemId) -> &[u32] {
        self.awake.of(system).links.ids()
    }

    /// Starts loading a link, if there is one.
    #[inline]
    pub fn prefetch(&self, id: u32) {
        self.slab.prefetch(if id == NONE { 0 } else { id }, 0..size_of::<Link>());
    }

    /// The ids of a pair's or a joint's links, from its first.
    #[inline]
    pub fn chain(&self, first: u32) -> impl Iterator<Item = u32> + Clone {
        let live = |id: u32| (id != NONE).then_some(id);
        std::iter::successors(live(first), move |&id| live(self.slab[id].next))
    }
}

impl Index<u32> for Links {
    type Output = Link;

    #[inline]
    fn index(&self, id: u32) -> &Link {
        &self.slab[id]
    }
}
