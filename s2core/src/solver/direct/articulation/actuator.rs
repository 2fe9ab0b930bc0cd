//! Springs, motors, friction and armatures, each on one coordinate.

use super::pack::Pack;
use super::tree::{Seat, Tree};
use crate::sim::body::Bodies;
use crate::sim::joint::Joint;
use crate::solver::direct::Env;
use crate::solver::direct::duty::Winding;
use crate::solver::direct::element::{firmness, is_within};
use crate::solver::direct::joints::has_rows;
use crate::solver::duty::{Duty, list_duties};
use glam::DVec3;
use s2math::lanes::Lanes;

/// Its impulse in a substep is `centre` − `stiffness` · speed, held within `range`.
#[derive(Clone, Copy, Debug)]
struct Actuator {
    link: usize,
    role: Option<usize>,
    duty: Duty,
    /// The coordinate's inverse mass were its bodies free.
    response: f64,
    range: [f64; 2],
    stiffness: f64,
    centre: f64,
    /// The last solve's, and whether that is inside the range.
    impulse: f64,
    is_free: bool,
    /// The part of that which the momenta hold already, and its sum over the substeps.
    held: f64,
    total: f64,
}

#[derive(Debug, Default)]
pub(super) struct Actuators {
    all: Vec<Actuator>,
    /// The link, place and side of each limit. None may be reached.
    stops: Vec<(usize, f64, f64)>,
    /// Those of the step before.
    earlier: Vec<Actuator>,
}

/// A link's position and speed.
#[inline]
fn coordinate<V: Lanes>(packs: &[Pack<V>], link: usize) -> (f64, f64) {
    let (pack, lane) = (&packs[link / V::COUNT], link % V::COUNT);
    (pack.position.lane(lane), pack.speed.lane(lane))
}

/// The inverse mass of a joint's coordinate, were its bodies free.
fn response(joint: &Joint, seat: &Seat, bodies: &Bodies) -> f64 {
    let [_, own] = joint.def.ends.map(|end| end.frame);
    let child = &bodies[seat.bodies[1]].pose;
    let (axis, pivot) =
        (child.rotation * (own.rotation * DVec3::X), child.transform_point(own.position));
    let ends = joint.def.ends.iter().filter_map(|end| Some(&bodies[end.body?.0]));
    let of_ends = ends.filter(|body| body.is_dynamic()).map(|body| {
        let lever = axis * seat.turn + (pivot - body.pose.position).cross(axis * seat.slide);
        let lever = body.pose.rotation.conjugate() * lever;
        seat.slide / body.properties.mass + lever.dot(lever / body.properties.moments)
    });
    of_ends.sum()
}

impl Actuators {
    /// Says whether the joints are rigid, and have only such as these.
    pub fn load(&mut self, tree: &Tree, env: &Env<'_>) -> bool {
        std::mem::swap(&mut self.all, &mut self.earlier);
        self.all.clear();
        self.stops.clear();
        tree.seats.iter().enumerate().all(|(link, seat)| {
            let joint = &env.problem.joints[seat.joint];
            joint.def.softness.is_none() && (!has_rows(joint) || self.add(joint, link, seat, env))
        })
    }

    /// As those of the step before.
    pub fn are_on_the_same_links(&self) -> bool {
        self.all.iter().map(|it| it.link).eq(self.earlier.iter().map(|it| it.link))
    }

    fn add(&mut self, joint: &Joint, link: usize, seat: &Seat, env: &Env<'_>) -> bool {
        let (substep, response) = (env.substep, response(joint, seat, env.problem.bodies));
        let mut is_plain = joint.def.axes.iter().all(|it| it.prescription.is_none());
        list_duties(
            joint,
            |_, _| None,
            |_, role, duty, effort| match duty {
                Duty::Stop { at, side } if effort == 0.0 => self.stops.push((link, at, side)),
                Duty::Spring { .. } | Duty::Grip { .. } | Duty::Armature(_) => {
                    let (range, impulse) = (duty.range(substep), effort * substep);
                    let is_free = is_within(impulse, range);
                    let impulse = impulse.clamp(range[0], range[1]);
                    let (stiffness, centre, held, total) = Default::default();
                    self.all.push(Actuator {
                        link,
                        role,
                        duty,
                        response,
                        range,
                        stiffness,
                        centre,
                        impulse,
                        is_free,
                        held,
                        total,
                    });
                }
                _ => is_plain = false,
            },
        );
        is_plain
    }

    /// Sets what holds for both solves of a substep.
    pub fn prepare<V: Lanes>(&mut self, packs: &[Pack<V>], tree: &Tree, env: &Env<'_>) {
        let mut bulk = None;
        for it in &mut self.all {
            let ((position, speed), seat) = (coordinate(packs, it.link), &tree.seats[it.link]);
            (it.stiffness, it.centre) = match it.duty {
                Duty::Spring { drive, side } => {
                    let Winding { damper, centre, .. } =
                        Winding::new(drive, side, position, it.response, env);
                    (damper, centre)
                }
                Duty::Grip { velocity, .. } => {
                    let [mass, inertia] = *bulk.get_or_insert_with(|| bulk_of(packs, tree));
                    // Rounded, so that it seldom changes and the factors can be kept.
                    let heft =
                        libm::scalbn(2.0, libm::ilogb(mass * seat.slide + inertia * seat.turn));
                    (firmness::GRIP * heft, it.impulse + firmness::GRIP * heft * velocity)
                }
                Duty::Armature(inertia) => (inertia, inertia * speed),
                _ => (0.0, 0.0),
            };
            it.held = 0.0;
        }
    }

    /// Gives the links what the actuators do if each stays as free as it was. Says whether that
    /// changes the matrix.
    pub fn act<V: Lanes>(&self, packs: &mut [Pack<V>]) -> bool {
        let mut is_changed = false;
        for of_link in self.all.chunk_by(|a, b| a.link == b.link) {
            let (mut stiffness, mut push) = (0.0, 0.0);
            for it in of_link {
                stiffness += if it.is_free { it.stiffness } else { 0.0 };
                push += if it.is_free { it.centre } else { it.impulse } - it.held;
            }
            let (pack, lane) = (&mut packs[of_link[0].link / V::COUNT], of_link[0].link % V::COUNT);
            is_changed |= pack.stiffness.lane(lane) != stiffness;
            pack.stiffness.set_lane(lane, stiffness);
            pack.push.set_lane(lane, push);
        }
        is_changed
    }

    /// Finds the impulses at the links' speeds, and says whether the solve foresaw them.
    pub fn react<V: Lanes>(&mut self, packs: &[Pack<V>]) -> bool {
        let mut is_foreseen = true;
        for it in &mut self.all {
            let wanted = it.centre - it.stiffness * coordinate(packs, it.link).1;
            let impulse = wanted.max(it.range[0]).min(it.range[1]);
            let is_free = impulse == wanted;
            if is_free == it.is_free && (is_free || impulse == it.impulse) {
                it.impulse = impulse;
                continue;
            }
            // From one bound it goes by way of being free, or it would leap to and fro.
            (it.impulse, it.is_free, is_foreseen) = (impulse, !it.is_free, false);
        }
        is_foreseen
    }

    pub fn hold(&mut self) {
        self.all.iter_mut().for_each(|it| it.held = it.impulse);
    }

    pub fn tally(&mut self) {
        self.all.iter_mut().for_each(|it| it.total += it.impulse);
    }

    /// Whether every coordinate is within its limits, and will be after a substep at its speed.
    pub fn are_clear<V: Lanes>(&self, packs: &[Pack<V>], substep: f64) -> bool {
        self.stops.iter().all(|&(link, at, side)| {
            let (position, speed) = coordinate(packs, link);
            let gap = side * (position - at);
            gap > 0.0 && gap + side * speed * substep > 0.0
        })
    }

    /// Each one's link and role, and its last and its summed impulse.
    pub fn results(&self) -> impl Iterator<Item = (usize, Option<usize>, [f64; 2])> {
        self.all.iter().map(|it| (it.link, it.role, [it.impulse, it.total]))
    }
}

/// The mass of all the links, and their inertia about the origin or more.
fn bulk_of<V: Lanes>(packs: &[Pack<V>], tree: &Tree) -> [f64; 2] {
    (0..tree.seats.len()).fold([0.0; 2], |[mass, inertia], link| {
        let (pack, lane) = (&packs[link / V::COUNT], link % V::COUNT);
        let moments = DVec3::from(pack.inertia.1.diagonal.lane(lane));
        [mass + pack.build.mass.lane(lane), inertia + moments.element_sum() / 2.0]
    })
}
