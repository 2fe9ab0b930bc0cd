//! Which Solver takes an island.
//!
//! Iteration is far faster, but it passes a load along one link a sweep, and its rows give in
//! proportion to the load over the mass that they move. So an island goes to the direct Solver if
//! it has a light body under a heavy one, a long lever, a hub, a tall stack, a spring too stiff for its
//! link, a thin link that touches something, a taut chain or a loop of joints, and is small enough
//! to factor. The choice reads masses and links, never a pose or a clock.
//!
//! That give falls with the square of the substep. So a crowd of islands that are only a little past
//! a threshold is iterated in shorter substeps, which costs a fraction of factoring each.

use super::Joints;
use crate::sim::body::{Bodies, Body};
use crate::sim::joint::Joint;
use crate::sim::link::{Class, Link};
use crate::sim::{Impacts, JointEnd, Settings, Solver};
use crate::solver::STIFFEST_SPRING;
use glam::DVec3;
use s2utils::Codec;

/// The most bodies, links and loops of an island that is factored by choice.
const LARGEST: [f64; 3] = [256.0, 512.0, 24.0];
/// Iteration would let a body sink by 5 mm between this many times its mass and the ground.
const CONTACT_MASS_RATIO: f64 = 16.0;
/// It would open a joint by 1 mm on a body with two links, this much lighter than another.
const ISLAND_MASS_RATIO: f64 = 32.0;
/// The same, for a body that is this much lighter at a joint, on its lever, than at its centre.
const LEVERAGE: f64 = 64.0;
/// Sweeping round a hub of many more links than this sets it swaying.
const HUB_LINKS: f64 = 24.0;
/// Iteration lets a stack of this many sink by 1 cm; one of 17 buckles.
const STACK_HEIGHT: u8 = 8;
/// Iteration feeds a jointed rod's spin at its contacts, if its moments are this far apart.
const ROD_RATIO: f64 = 24.0;
/// A link buzzes once the pull on it would swing it through much of a radian in a substep. This is
/// the square of that phase under the weight of all that hangs with it, which a whip multiplies.
const TAUTNESS: f64 = 0.1;
/// A machine that only the direct Solver takes brings in the rest of its island only if that has no
/// more links than this. The rest of a heap that it pushes needs no more than it did before.
const FEW_LOOSE_LINKS: f64 = 4.0;
/// Iteration bounces a body as if nothing held it, and on one contact after another. An island of up
/// to this many links is cheap to solve directly for the step or two of a bounce.
const FEW_BOUNCING_LINKS: usize = 8;
/// An island that is solved directly stays so until it is this far past a threshold.
const HYSTERESIS: f64 = 1.5;
/// How often a substep is halved, at most, for an island in a crowd.
pub(super) const MOST_HALVINGS: u8 = 2;
/// Such islands are a crowd if they have more links than this, besides those of the largest.
const CROWD_LINKS: usize = 64;

/// What the choice needs of a body.
#[derive(Clone, Copy, Debug, Default, Codec)]
pub(super) struct Member {
    pub mass: f64,
    pub links: u32,
    /// The fewest contacts between it and something that can't move, if that is known yet.
    pub height: Option<u8>,
    /// Whether it is on a joint that only the direct Solver takes.
    pub is_exacting: bool,
    /// In the last plan, until this one has chosen.
    pub is_direct: bool,
    /// Whether that was only for a bounce, and so is no reason to stay.
    pub is_passing: bool,
    /// How often its substep was halved, likewise.
    pub halvings: u8,
    /// Of the bodies that joints hold together: one that is nearer to the first of them.
    pub joined_to: Option<u32>,
    /// Of all those: their mass, whether a joint ties them to something that can't move, and
    /// whether their joints make a loop.
    pub joined_mass: f64,
    pub is_hung: bool,
    pub has_loop: bool,
}

/// What the choice reads.
#[derive(Clone, Copy)]
pub(super) struct World<'a> {
    pub bodies: &'a Bodies,
    pub joints: &'a Joints,
    pub settings: &'a Settings,
}

/// What it knows of a link's dynamic bodies, and of all else.
pub(super) type Evidence<'a> = ([Option<&'a Member>; 2], World<'a>);

/// What it needs of an island.
#[derive(Clone, Copy, Debug, Default, Codec)]
pub(super) struct Survey {
    pub bodies: usize,
    pub links: usize,
    /// Between two dynamic bodies.
    pub inner_links: usize,
    pub was_direct: bool,
    pub heaviest: f64,
    pub is_demanding: bool,
    /// How many times a threshold's give iteration would leave; infinite if shorter substeps don't help.
    give: f64,
    /// The most of its bodies' in the last plan.
    halvings: u8,
    /// Whether it has a joint that only the direct Solver takes.
    pub is_exacting: bool,
    /// Those that would be in no cluster round such joints, and whether any was solved directly.
    loose_links: usize,
    were_loose_direct: bool,
    /// Whether it has joints, and contacts: see [`Class::sort`].
    pub has: [bool; 2],
    pub bounces: bool,
    /// Whether it has a cloth or a solid that deforms.
    pub is_soft: bool,
}

impl Survey {
    pub fn add_body(&mut self, member: &Member) {
        self.bodies += 1;
        self.was_direct |= member.is_direct;
        self.halvings = self.halvings.max(member.halvings);
        self.heaviest = self.heaviest.max(member.mass);
    }

    #[inline]
    pub fn add_link(&mut self, link: &Link) {
        self.links += 1;
        self.inner_links += usize::from(link.dynamic == [true; 2]);
        self.is_exacting |= link.class == Class::Exact;
        self.has[link.class.sort()] = true;
        self.bounces |= matches!(link.class, Class::Contact(class) if class.bounces);
    }

    fn slack(&self) -> f64 {
        if self.was_direct || self.halvings > 0 { HYSTERESIS } else { 1.0 }
    }

    /// How many halvings of the substep would do in place of the direct Solver, if `Auto` wants
    /// that for nothing else.
    fn remedy(&self, settings: &Settings) -> Option<u8> {
        let is_plain = [settings.constraint_solver, settings.contact_solver] == [Solver::Auto; 2]
            && !(self.is_exacting || self.is_soft || self.needs_direct_method(settings));
        let give = self.give * if self.was_direct { HYSTERESIS } else { 1.0 };
        let enough = |&halvings: &u8| give < f64::from(1 << (2 * halvings));
        (self.halvings.max(1)..=MOST_HALVINGS)
            .find(enough)
            .filter(|_| self.is_demanding && is_plain)
    }

    /// How often its substep is halved. An island that has had that keeps it when the crowd thins.
    pub fn halvings(&self, settings: &Settings, is_crowd: bool) -> u8 {
        self.remedy(settings).filter(|_| is_crowd || self.halvings > 0).unwrap_or(0)
    }

    /// Whether the settings ask for a method that only the direct Solver has.
    fn needs_direct_method(&self, settings: &Settings) -> bool {
        (settings.integrator.is_for_smooth_motion() && (!self.has[1] || self.is_small()))
            || (self.bounces && settings.impacts == Impacts::Propagating)
    }

    /// The Solver for its joints, and that for its contacts. `Auto` leaves them to its clusters.
    pub fn solvers(&self, settings: &Settings) -> [Solver; 2] {
        let few = FEW_LOOSE_LINKS * if self.were_loose_direct { HYSTERESIS } else { 1.0 };
        let is_direct = self.is_demanding
            || (self.is_exacting && self.is_small() && self.loose_links as f64 <= few)
            || self.needs_direct_method(settings);
        [settings.constraint_solver, settings.contact_solver]
            .map(|it| if it == Solver::Auto && is_direct { Solver::Direct } else { it })
    }

    /// Whether it has a bounce that is worth a step of the direct Solver.
    pub fn has_held_bounce(&self) -> bool {
        self.bounces && !self.is_soft && (2..=FEW_BOUNCING_LINKS).contains(&self.links)
    }

    /// Whether it is iterated whole, for reasons that a few links more or fewer don't change.
    pub fn is_plain_heap(&self, settings: &Settings) -> bool {
        let is_direct = self.was_direct || self.solvers(settings).contains(&Solver::Direct);
        !(is_direct || self.is_small() || self.is_soft || self.is_exacting)
    }

    pub fn is_small(&self) -> bool {
        let sizes = [self.bodies, self.links, self.inner_links + 1 - self.bodies];
        self.links > 0
            && sizes.iter().zip(LARGEST).all(|(&size, most)| size as f64 <= most * self.slack())
    }

    /// Takes a measure as a multiple of its threshold.
    fn weigh(&mut self, measure: f64) {
        self.is_demanding |= measure * self.slack() >= 1.0;
        self.give = self.give.max(measure);
    }

    fn insist_if(&mut self, is_needed: bool) {
        self.weigh(if is_needed { f64::INFINITY } else { 0.0 });
    }

    fn judge_body(&mut self, member: &Member) {
        self.insist_if(member.has_loop || f64::from(member.links) * self.slack() >= HUB_LINKS);
        if member.links > 1 {
            self.weigh(self.heaviest / (member.mass * ISLAND_MASS_RATIO));
        }
        let height = f64::from(member.height.unwrap_or(0)) / f64::from(STACK_HEIGHT);
        self.weigh(height);
        // Each level adds a contact, and a load to all the others.
        self.give = self.give.max(height * height);
    }

    pub fn judge(&mut self, link: &Link, (ends, World { bodies, joints, settings }): Evidence<'_>) {
        let others = || ends.iter().flatten().filter(|member| !member.is_exacting);
        others().for_each(|member| self.judge_body(member));
        if others().count() == 2 {
            self.loose_links += 1;
            self.were_loose_direct |= others().all(|member| member.is_direct);
        }
        self.insist_if(link.dynamic_bodies().any(|body| bodies[body].exact_steps > 0));
        match link.class {
            Class::Contact(_) => {
                self.insist_if(link.dynamic_bodies().any(|body| is_jointed_rod(&bodies[body])));
                let [Some(a), Some(b)] = ends else { return };
                let (light, heavy) = if a.mass < b.mass { (a, b) } else { (b, a) };
                if light.links > 1 {
                    self.weigh(heavy.mass / (light.mass * CONTACT_MASS_RATIO));
                }
            }
            Class::Exact | Class::Bond => {}
            Class::Joint { .. } => {
                let (joint, area) = (&joints[link.item], settings.substep().powi(2));
                for (end, member) in joint.def.ends.iter().zip(ends) {
                    let Some(member) = member.filter(|it| it.links > 1) else { continue };
                    let leverage = leverage(end, bodies);
                    self.weigh(leverage / LEVERAGE);
                    if member.is_hung && leverage > 0.0 {
                        let weight = member.joined_mass / member.mass * settings.gravity.length();
                        self.weigh(
                            weight * leverage * area / (TAUTNESS * end.frame.position.length()),
                        );
                    }
                }
                if link.class.has_springs() {
                    self.weigh(stiffest_spring(joint, bodies) * area / STIFFEST_SPRING);
                }
            }
        }
    }
}

/// Whether there are so many islands for which shorter substeps would do that they are to have those.
pub(super) fn is_crowd<'a>(surveys: impl Iterator<Item = &'a Survey>, settings: &Settings) -> bool {
    let sizes = surveys.filter(|it| it.remedy(settings).is_some()).map(|it| it.links);
    let (all, largest) = sizes.fold((0, 0), |(all, largest), size| (all + size, size.max(largest)));
    all - largest > CROWD_LINKS
}

/// Counts the bodies' links, finds their heights and what they are joined to, and then
/// shows each link to `visit`.
pub(super) fn judge(
    links: &[Link],
    members: &mut [Member],
    world: World<'_>,
    mut visit: impl FnMut(&Link, Evidence<'_>),
) {
    links.iter().flat_map(Link::dynamic_bodies).for_each(|body| members[body as usize].links += 1);
    let exact = links.iter().filter(|link| matches!(link.class, Class::Exact | Class::Bond));
    exact.flat_map(Link::dynamic_bodies).for_each(|body| members[body as usize].is_exacting = true);
    while links.iter().filter(|link| stack(link, members)).count() > 0 {}
    join_up(links, members);
    for link in links {
        visit(
            link,
            (
                [0, 1].map(|end| link.dynamic[end].then(|| &members[link.bodies[end] as usize])),
                world,
            ),
        );
    }
}

/// Tells each jointed body about the set that its joints put it in.
fn join_up(links: &[Link], members: &mut [Member]) {
    let first = |members: &[Member], mut body: u32| {
        while let Some(next) = members[body as usize].joined_to {
            body = next;
        }
        body as usize
    };
    let joints = links.iter().filter(|link| matches!(link.class, Class::Joint { .. }));
    for body in joints.clone().flat_map(Link::dynamic_bodies) {
        members[body as usize].joined_mass = members[body as usize].mass;
    }
    for link in joints.clone() {
        let ground = Member { is_hung: true, ..Member::default() };
        let sets = [0, 1].map(|end| link.dynamic[end].then(|| first(members, link.bodies[end])));
        let [a, b] = sets.map(|set| set.map_or(ground, |set| members[set]));
        let Some(kept) = sets.into_iter().flatten().min() else { continue };
        if sets[0] == sets[1] {
            members[kept].has_loop = true;
            continue;
        }
        members[kept].joined_mass = a.joined_mass + b.joined_mass;
        members[kept].is_hung = a.is_hung || b.is_hung;
        members[kept].has_loop = a.has_loop || b.has_loop || (a.is_hung && b.is_hung);
        if let [Some(a), Some(b)] = sets {
            members[a.max(b)].joined_to = Some(kept as u32);
        }
    }
    for body in joints.flat_map(Link::dynamic_bodies) {
        let (set, member) = (members[first(members, body)], &mut members[body as usize]);
        (member.joined_mass, member.is_hung, member.has_loop) =
            (set.joined_mass, set.is_hung, set.has_loop);
    }
}

fn is_jointed_rod(body: &Body) -> bool {
    let is_rod = |moments: DVec3| moments.max_element() > ROD_RATIO * moments.min_element();
    !body.joints.is_empty() && body.lopsided_moments().is_some_and(is_rod)
}

/// One pass of finding heights through a link, of which only a contact adds a level. Says whether it
/// found or lowered one.
fn stack(link: &Link, members: &mut [Member]) -> bool {
    let height = |members: &[Member], end: usize| {
        if link.dynamic[end] { members[link.bodies[end] as usize].height } else { Some(0) }
    };
    let (level, mut changed) = (u8::from(matches!(link.class, Class::Contact(_))), false);
    for (lower, upper) in [(0, 1), (1, 0)] {
        let Some(new) = height(members, lower).map(|it| it.saturating_add(level)) else { continue };
        if height(members, upper).is_none_or(|old| new < old) {
            members[link.bodies[upper] as usize].height = Some(new);
            changed = true;
        }
    }
    changed
}

/// m·r²/I for the end of a joint, summed over the body's principal axes.
fn leverage(end: &JointEnd, bodies: &Bodies) -> f64 {
    let turning =
        end.body.map(|body| &bodies[body.0].properties).filter(|it| it.locks.rotation != [true; 3]);
    let squares = end.frame.position * end.frame.position;
    turning.map_or(0.0, |it| it.mass * (squares.element_sum() - squares).dot(it.moments.recip()))
}

/// A bound on the square of the frequency of any of a joint's springs or servos, in 1/s².
fn stiffest_spring(joint: &Joint, bodies: &Bodies) -> f64 {
    let mut stiffest = 0.0f64;
    for (axis, coordinate) in joint.def.axes.iter().zip(joint.def.law.coordinates()) {
        let responses = joint.def.ends.iter().filter_map(|end| {
            let properties =
                end.body.map(|body| &bodies[body.0]).filter(|body| body.is_dynamic())?.properties;
            Some(match coordinate.angular {
                false => properties.mass.recip(),
                true if properties.locks.rotation == [true; 3] => 0.0,
                true if joint.def.law.coordinates().len() > 1 => {
                    properties.moments.min_element().recip()
                }
                true => (end.frame.rotation * DVec3::X)
                    .map(|it| it * it)
                    .dot(properties.moments.recip()),
            })
        });

        stiffest = stiffest.max(axis.stiffness() * responses.sum::<f64>());
    }
    stiffest
}
