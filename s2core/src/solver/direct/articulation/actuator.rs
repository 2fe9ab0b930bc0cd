//! Springs, motors, friction and armatures, each on one coordinate.

use super::link::Link;
use crate::sim::joint::Joint;
use crate::solver::direct::Env;
use crate::solver::direct::duty::Winding;
use crate::solver::direct::element::firmness;
use crate::solver::duty::{Duty, list_duties};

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
}

impl Actuators {
    pub fn clear(&mut self) {
        self.all.clear();
        self.stops.clear();
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Adds those of a link's joint, and says whether it has only such as these.
    pub fn load(
        &mut self,
        joint: &Joint,
        link: usize,
        [parent, own]: [&Link; 2],
        substep: f64,
    ) -> bool {
        let response_of = |end: &Link| {
            let about = own.direction.linear + own.direction.angular.cross(own.pivot);
            let lever = end.rotation.conjugate()
                * (own.direction.angular + (own.pivot - end.centre).cross(about));
            let moves = end.build.mass > 0.0;
            if moves {
                own.build.slide / end.build.mass + lever.dot(lever / end.build.moments)
            } else {
                0.0
            }
        };
        let mut is_plain = joint.def.axes.iter().all(|it| it.prescription.is_none());
        list_duties(
            joint,
            |_, _| None,
            |_, role, duty, effort| match duty {
                Duty::Stop { at, side } if effort == 0.0 => self.stops.push((link, at, side)),
                Duty::Spring { .. } | Duty::Grip { .. } | Duty::Armature(_) => {
                    /// Rounding may have moved an impulse off its bound.
                    const INSIDE: f64 = 1.0 - 1e-6;
                    let (range, impulse) = (duty.range(substep), effort * substep);
                    let is_free = range[0] * INSIDE < impulse && impulse < range[1] * INSIDE;
                    let impulse = impulse.clamp(range[0], range[1]);
                    let response = response_of(parent) + response_of(own);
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
    pub fn prepare(&mut self, links: &[Link], env: &Env<'_>) {
        let mut bulk = None;
        for it in &mut self.all {
            let link = &links[it.link];
            (it.stiffness, it.centre) = match it.duty {
                Duty::Spring { drive, side } => {
                    let Winding { damper, centre, .. } =
                        Winding::new(drive, side, link.position, it.response, env);
                    (damper, centre)
                }
                Duty::Grip { velocity, .. } => {
                    let [mass, inertia] = *bulk.get_or_insert_with(|| bulk_of(links));
                    // Rounded, so that it seldom changes and the factors can be kept.
                    let heft = libm::scalbn(
                        2.0,
                        libm::ilogb(mass * link.build.slide + inertia * link.build.turn),
                    );
                    (firmness::GRIP * heft, it.impulse + firmness::GRIP * heft * velocity)
                }
                Duty::Armature(inertia) => (inertia, inertia * link.speed),
                _ => (0.0, 0.0),
            };
            it.held = 0.0;
        }
    }

    /// Gives the links what the actuators do if each stays as free as it was. Says whether that
    /// changes the matrix.
    pub fn act(&self, links: &mut [Link]) -> bool {
        let mut is_changed = false;
        for of_link in self.all.chunk_by(|a, b| a.link == b.link) {
            let (mut stiffness, mut push) = (0.0, 0.0);
            for it in of_link {
                stiffness += if it.is_free { it.stiffness } else { 0.0 };
                push += if it.is_free { it.centre } else { it.impulse } - it.held;
            }
            let link = &mut links[of_link[0].link];
            is_changed |= link.stiffness != stiffness;
            (link.stiffness, link.push) = (stiffness, push);
        }
        is_changed
    }

    /// Finds the impulses at the links' speeds, and says whether the solve foresaw them.
    pub fn react(&mut self, links: &[Link]) -> bool {
        let mut is_foreseen = true;
        for it in &mut self.all {
            let wanted = it.centre - it.stiffness * links[it.link].speed;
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
    pub fn are_clear(&self, links: &[Link], substep: f64) -> bool {
        self.stops.iter().all(|&(link, at, side)| {
            let gap = side * (links[link].position - at);
            gap > 0.0 && gap + side * links[link].speed * substep > 0.0
        })
    }

    /// Each link that has any, with the role, and the last and the summed impulse.
    pub fn results(&self) -> impl Iterator<Item = (usize, Option<usize>, [f64; 2])> {
        self.all.iter().map(|it| (it.link, it.role, [it.impulse, it.total]))
    }
}

/// The mass of all the links, and their inertia about the origin or more.
fn bulk_of(links: &[Link]) -> [f64; 2] {
    links.iter().fold([0.0; 2], |[mass, inertia], Link { build, centre, .. }| {
        [
            mass + build.mass,
            inertia + build.moments.max_element() + build.mass * centre.length_squared(),
        ]
    })
}
