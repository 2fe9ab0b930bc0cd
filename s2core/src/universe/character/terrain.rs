//! What the shapes near a character are to it: floors, steps and walls.

use super::{Foothold, Gait, Scratch};
use crate::sim::{ColliderDef, ContactHook, Neighbour, Role};
use crate::universe::Universe;
use cold::query;
use glam::DVec3;
use s2utils::Key;

/// A gap that counts as touching, in length scales.
const TOUCH: f64 = 0.005;
/// By how much a foot clears a step, and a step may be too high, in length scales.
const SKIN: f64 = 0.001;
/// The gap that it leaves to a peer, in length scales. It is past the margin of a contact, so that
/// a crowd is not one island.
const ELBOW_ROOM: f64 = 0.025;
/// A speed that counts as parting, in length scales/s.
const PARTING: f64 = 0.05;
/// A surface is sheer if its normal is less than this above or below the level, as a sine.
pub(super) const SHEER: f64 = 0.05;
/// How far behind an obstacle's crest its top is looked for, in the character's radii.
const DEPTHS: [f64; 4] = [0.01, 0.25, 0.5, 1.0];

/// A character at the start of a step.
pub(super) struct Walker {
    pub gait: Gait,
    pub object: Key,
    pub root: Key,
    pub up: DVec3,
    /// Under its middle, level with its lowest point.
    pub foot: DVec3,
    pub radius: f64,
    pub height: f64,
    pub mass: f64,
    pub velocity: DVec3,
    /// What the last step added to that.
    pub last_gain: DVec3,
    /// The level velocity that it is to have over its ground.
    pub wish: DVec3,
    /// Its downward acceleration if nothing held it.
    pub gravity: f64,
    /// The cosine of its slope limit.
    pub least_upness: f64,
    pub step: f64,
    pub substep: f64,
    pub scale: f64,
}

impl Walker {
    pub fn level(&self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.up)
    }

    /// The time in which it may close a gap. A contact looks a substep ahead, and would otherwise turn
    /// it aside at the end of the step.
    pub fn horizon(&self) -> f64 {
        self.step + self.substep
    }

    pub fn touch(&self) -> f64 {
        TOUCH * self.scale
    }

    pub fn skin(&self) -> f64 {
        SKIN * self.scale
    }

    pub fn elbow_room(&self) -> f64 {
        ELBOW_ROOM * self.scale
    }

    pub fn parting(&self) -> f64 {
        PARTING * self.scale
    }

    pub fn can_walk_on(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= self.least_upness
    }

    /// How far a point is straight above the plane of a foothold.
    fn height_over(&self, ground: &Foothold, point: DVec3) -> f64 {
        (point - self.foot - ground.offset).dot(ground.normal) / ground.normal.dot(self.up)
    }

    /// How fast it leaves a neighbour.
    pub fn opening(&self, near: &Neighbour) -> f64 {
        near.normal.dot(self.velocity - near.velocity)
    }

    pub fn touches(&self, near: &Neighbour) -> bool {
        near.gap <= self.touch() && self.opening(near) <= self.parting()
    }

    /// Whether it would come to a neighbour within the step, in free flight.
    pub fn reaches(&self, near: &Neighbour) -> bool {
        let fall = self.gravity * self.horizon() / 2.0 * near.normal.dot(self.up);
        near.gap + (self.opening(near) - fall) * self.horizon() <= 0.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// It carries the character by contact.
    Floor,
    /// Too steep for that, but with a top that it can mount.
    Step,
    /// All else, and ceilings too.
    Wall,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Feature {
    pub near: Neighbour,
    pub kind: Kind,
    /// Whether it is dynamic, and no peer.
    pub can_yield: bool,
    /// Whether it is of another character, which is too strong to be pushed.
    pub is_peer: bool,
    /// The normal's upward part.
    pub upness: f64,
    /// Where it is an edge: the face behind that.
    pub top: Option<Foothold>,
}

impl Feature {
    /// Whether it is the side of a solid that is flush with the ground, as a flat foot meets it.
    fn is_seam(&self, walker: &Walker, ground: &Foothold) -> bool {
        self.kind == Kind::Step
            && self.upness < SHEER
            && walker.height_over(ground, self.near.crest) <= walker.skin()
            && walker.height_over(ground, walker.foot) >= -walker.skin()
    }

    pub fn foothold(&self, walker: &Walker) -> Foothold {
        let Neighbour { owner, piece, point, normal, belt, .. } = self.near;
        let offset = point - walker.foot;
        self.top.unwrap_or(Foothold { shape: owner.shape, piece, offset, normal, belt })
    }
}

impl Universe {
    /// Fills the scratch's features with all that is within `margin`. Steps are measured from
    /// `ground`, and there are none without it.
    pub(super) fn survey_terrain(
        &self,
        walker: &Walker,
        (margin, ground): (f64, Option<&Foothold>),
        hook: Option<&dyn ContactHook>,
        Scratch { feelers, features, .. }: &mut Scratch,
    ) {
        features.clear();
        for id in self.solid_shapes(walker.root).filter_map(|shape| self.live_collider(shape)) {
            self.sim.surroundings(id, (margin, walker.up), hook, feelers, |near| {
                let feature = self.classify(walker, near, ground);
                features.extend(
                    Some(feature)
                        .filter(|it| !ground.is_some_and(|ground| it.is_seam(walker, ground))),
                );
            });
        }
    }

    fn classify(&self, walker: &Walker, near: Neighbour, ground: Option<&Foothold>) -> Feature {
        let is_dynamic = self.dynamic_body(near.owner.part).is_some();
        let upness = near.normal.dot(walker.up);
        let strength = self.dynamic_body(near.owner.part).zip(self.gait(near.owner.object));
        let strength =
            strength.map(|(body, gait)| self.sim.properties(body).mass * gait.acceleration);
        let is_peer = strength.is_some_and(|strength| strength >= walker.gait.push_force);
        let can_yield = is_dynamic && !is_peer;
        let feature = |kind, top| Feature { near, kind, can_yield, is_peer, upness, top };
        let highest = walker.gait.step_height + walker.skin();
        if walker.can_walk_on(near.normal) {
            let top = self.top_behind_edge(walker, &near);
            // A round foot would roll over a low edge, whatever the step height.
            let is_barred = top.is_some()
                && ground.is_some_and(|ground| walker.height_over(ground, near.point) > highest);
            return feature(if is_barred { Kind::Wall } else { Kind::Floor }, top);
        }
        let top = ground
            .filter(|ground| upness > -SHEER && walker.height_over(ground, near.crest) <= highest)
            .filter(|ground| !is_dynamic || self.stands_firm(walker, &near, ground))
            .and_then(|ground| self.top_of_step(walker, &near, ground));
        feature(if top.is_some() { Kind::Step } else { Kind::Wall }, top)
    }

    /// A light thing is pushed along, and only stepped on if it stays put.
    fn stands_firm(&self, walker: &Walker, near: &Neighbour, ground: &Foothold) -> bool {
        let mass =
            self.dynamic_body(near.owner.part).map_or(0.0, |it| self.sim.properties(it).mass);
        let yielding = near.normal.dot(self.ground_velocity(ground, near.point) - near.velocity);
        self.collider(ground.shape).owner.object == near.owner.object
            || mass >= walker.mass
            || (near.gap <= walker.skin()
                && yielding < walker.parting()
                && walker.opening(near) > -walker.parting()
                && self.contact_force(walker.root).dot(walker.level(near.normal))
                    > walker.gait.push_force / 4.0 * walker.level(near.normal).length_squared())
    }

    /// What is on a neighbour's shape under a point, within a distance.
    fn under(&self, walker: &Walker, near: &Neighbour, from: DVec3, max: f64) -> Option<Foothold> {
        let shape = near.owner.shape;
        let (geometry, pose) = (&self.collider(shape).geometry, self.shape_pose(shape));
        let hit = query::cast_ray(geometry, &pose, from, -walker.up, max)?;
        let offset = from - walker.foot - walker.up * hit.distance;
        let (piece, normal) = (hit.piece, hit.normal);
        (hit.distance > 0.0).then_some(Foothold { shape, piece, offset, normal, belt: near.belt })
    }

    fn top_behind_edge(&self, walker: &Walker, near: &Neighbour) -> Option<Foothold> {
        /// The cosine past which two normals are those of one face.
        const SAME: f64 = 0.9999;
        let (outward, sine) = walker.level(near.normal).normalize_and_length();
        if sine < 1e-6 {
            return None;
        }
        let reach = DEPTHS[1] * walker.radius;
        let from = near.point - outward * (DEPTHS[0] * walker.radius) + walker.up * reach;
        self.under(walker, near, from, 2.0 * reach)
            .filter(|top| walker.can_walk_on(top.normal) && top.normal.dot(near.normal) < SAME)
    }

    /// Looks further and further behind the crest, for as long as the surface keeps rising.
    fn top_of_step(
        &self,
        walker: &Walker,
        near: &Neighbour,
        ground: &Foothold,
    ) -> Option<Foothold> {
        let inward = -walker.level(near.normal).try_normalize()?;
        let mut lowest = -walker.touch();
        for depth in DEPTHS {
            let behind = near.crest + inward * (depth * walker.radius);
            let room =
                walker.gait.step_height + walker.touch() - walker.height_over(ground, behind);
            let top = self.under(walker, near, behind + walker.up * room, room - lowest)?;
            if walker.can_walk_on(top.normal) {
                return Some(top);
            }
            lowest =
                (walker.foot + top.offset - near.crest).dot(walker.up).max(0.0) + walker.skin();
        }
        None
    }

    /// The floor that will be under its middle after a level `shift`, unless there is a drop of more
    /// than a step between `ground` and that.
    pub(super) fn floor_below(
        &self,
        walker: &Walker,
        ground: &Foothold,
        shift: DVec3,
    ) -> Option<Foothold> {
        /// The most places at which a flight of stairs under a wide foot is looked at.
        const PROBES: f64 = 12.0;
        let way = shift - walker.level(ground.offset);
        let probes = (2.0 * way.length() / walker.gait.step_height).ceil().min(PROBES);
        self.next_floor(walker, ground, way).or_else(|| {
            let next = |last: Foothold, _| self.next_floor(walker, &last, way / probes);
            (probes > 1.0).then(|| (0..probes as usize).try_fold(*ground, next))?
        })
    }

    /// The floor that is a level `way` from a foothold, unless it is more than a step lower.
    fn next_floor(&self, walker: &Walker, from: &Foothold, way: DVec3) -> Option<Foothold> {
        let deepest = walker.gait.step_height + walker.touch();
        let slant = way.length() * (1.0 / walker.least_upness.powi(2) - 1.0).max(0.0).sqrt();
        let above = walker.height / 2.0;
        let origin = walker.foot + from.offset + way + walker.up * above;
        let filter = self.collider(self.solid_shapes(walker.root).next()?).filter;
        let accepts = |it: &ColliderDef| {
            it.role == Role::Solid && it.owner.object != walker.object && it.filter.accepts(filter)
        };
        let mut first = None;
        self.cast_ray((origin, -walker.up), above + deepest + slant, accepts, |hit| {
            first = Some(hit);
            hit.distance
        });
        let hit = first.filter(|hit| hit.distance > 0.0 && walker.can_walk_on(hit.normal))?;
        let (shape, offset) = (hit.owner.shape, hit.point - walker.foot);
        let belt = if shape == from.shape { from.belt } else { DVec3::ZERO };
        let floor = Foothold { shape, piece: hit.piece, offset, normal: hit.normal, belt };
        (walker.height_over(&floor, walker.foot + from.offset) <= deepest).then_some(floor)
    }

    /// That of the body of a foothold, at a point in the world.
    pub(super) fn ground_velocity(&self, ground: &Foothold, point: DVec3) -> DVec3 {
        let state = self.part_state(self.shapes[ground.shape].part);
        state.twist.at(point - state.pose.position)
    }
}

/// A place where two steep walls carry a character between them.
pub(super) fn gutter(walker: &Walker, features: &[Feature]) -> Option<Foothold> {
    let walls = features.iter().filter(|it| it.upness > -SHEER && walker.touches(&it.near));
    let between = |first: &Feature, second: &Feature| {
        let (a, b) = (first.near.normal, second.near.normal);
        let crease = a.cross(b).try_normalize()?;
        let normal = walker.up.reject_from_normalized(crease).try_normalize()?;
        let is_held = a.cross(normal).dot(crease) > 0.0 && normal.cross(b).dot(crease) > 0.0;
        (is_held && walker.can_walk_on(normal))
            .then(|| Foothold { normal, ..first.foothold(walker) })
    };
    (walls.clone().enumerate())
        .find_map(|(index, first)| walls.clone().take(index).find_map(|it| between(first, it)))
}
