//! What a character prescribes for one step.
//!
//! Two level rows take it to the velocity that it wishes for, less what fixed walls forbid. The
//! upward row is left to gravity and the floor, but for a jump, a step or a change of slope.

use super::fences::{Fence, nearest_allowed};
use super::terrain::{Feature, Kind, SHEER, Walker, gutter};
use super::{Character, Foothold, Scratch, Stance};
use crate::sim::{ContactHook, Neighbour, Prescription};
use crate::universe::Universe;
use glam::DVec3;
use s2utils::Key;

/// How many times as fast as it walks it may go up or down a step.
const CLIMB: f64 = 3.0;
/// A speed that counts as none, in length scales/s.
const STILL: f64 = 1e-3;

pub(super) struct Stride {
    /// The part over which the rows are measured; with none, the world.
    pub carrier: Option<Key>,
    /// Along the stance's heading, upwards, and across those.
    pub rows: [Option<Prescription>; 3],
    /// A point and the normal of the face that it stands on.
    pub sole: Option<(DVec3, DVec3)>,
}

/// How it stands through a step.
#[derive(Clone, Copy)]
struct Footing {
    ground: Foothold,
    /// Its upward velocity, in the world.
    climb: f64,
    /// Whether its legs carry it, and no contact.
    is_stepping: bool,
    /// Whether it is on a face, and not on an edge.
    is_on_face: bool,
    /// Whether it rises over the edge that it is on within the step.
    clears_edge: bool,
}

impl Universe {
    pub(super) fn plan_stride(
        &self,
        walker: &Walker,
        character: &mut Character,
        hook: Option<&dyn ContactHook>,
        scratch: &mut Scratch,
    ) -> Stride {
        let (old, up) = (character.stance, walker.up);
        let (kept, lurch, lag) = self.keep_ground(walker, &old);
        let speed = walker.velocity.distance(old.carried).max(walker.wish.length());
        let margin = (2.0 * speed * walker.horizon()).min(walker.height) + walker.elbow_room();
        self.survey_terrain(walker, (margin, kept.as_ref()), hook, scratch);
        let Scratch { features, fences, .. } = scratch;

        let carried = old.carried + lurch;
        let goal = walker.level(carried) + walker.wish;
        fence_walls(walker, features, [DVec3::ZERO, carried], true, fences);
        let now = nearest_allowed(walker.level(walker.velocity + lurch), fences);
        let goal = nearest_allowed(goal, fences);
        let is_held_up =
            features.iter().any(|it| pushes(walker, it, goal) && it.near.gap < walker.touch());
        let gain = if is_held_up { 0.0 } else { walker.gait.acceleration * walker.step };
        let pace = now + (goal - now).clamp_length_max(gain);
        let footing = self.find_footing(walker, features, (kept, &old), carried, pace);

        let base = footing.map_or(DVec3::ZERO, |it| self.ground_velocity(&it.ground, walker.foot));
        let drift = footing.map_or(old.carried, |it| it.ground.belt);
        let landing = features.iter().filter(|_| footing.is_none());
        let landing = (landing.filter(|it| it.kind == Kind::Floor && walker.reaches(&it.near)))
            .min_by(|a, b| a.near.gap.total_cmp(&b.near.gap));
        fence_walls(walker, features, [base, drift], footing.is_some(), fences);
        fences.extend(features.iter().filter_map(|it| fence_step(walker, it, features, base)));

        let present = walker.level(walker.velocity - base);
        let mut shove = nearest_allowed(present, fences) - present - walker.level(lurch);
        if let Some(floor) = landing {
            // A floor has no friction, and so would turn a fall onto a slope into a slide.
            shove -= walker.level(floor.near.normal) * walker.opening(&floor.near)
                / floor.upness.powi(2);
        }
        let jump = character.jump.take();
        let lift = lift(walker, footing.as_ref(), base.dot(up), jump);
        let slope = footing.filter(|_| lift.is_none()).map(|it| it.ground.normal);
        let legs = Legs {
            present,
            target: nearest_allowed(walker.level(drift) + walker.wish, fences),
            base,
            shove,
            load: slope.map_or(DVec3::ZERO, |normal| {
                walker.level(normal) * (walker.mass * walker.gravity / normal.dot(up))
            }),
            is_grounded: footing.is_some(),
        };
        let (heading, [along, across]) = legs.rows(walker, features, fences, old.heading);

        let ground = footing.map(|it| it.ground).or(landing.map(|it| it.foothold(walker)));
        let carried =
            ground.map_or(old.carried, |it| self.ground_velocity(&it, walker.foot) + it.belt);
        let rise = footing.map_or(0.0, |it| it.climb - base.dot(up));
        let travel = (walker.level(pace - carried) + up * rise) * walker.step;
        let travel = if footing.is_some() { travel } else { DVec3::ZERO };
        character.stance = Stance {
            ground: ground
                .filter(|_| jump.is_none())
                .map(|it| Foothold { offset: it.offset - travel, ..it }),
            velocity: walker.velocity,
            carried,
            heading,
            rise,
            lag,
            is_stepping: footing.is_some_and(|it| it.is_stepping),
        };
        let carrier = footing.map(|it| self.shapes[it.ground.shape].part);
        let sole = footing.filter(|it| (it.is_on_face || it.clears_edge) && jump.is_none());
        let sole = sole.map(|it| (walker.foot + it.ground.offset, it.ground.normal));
        Stride { carrier, rows: [along, lift, across], sole }
    }

    /// The ground of the last step, unless the character has been lifted off it or it has fallen
    /// away. Then come the change in a kinematic one's velocity, and the stance's lag.
    fn keep_ground(&self, walker: &Walker, old: &Stance) -> (Option<Foothold>, DVec3, f64) {
        let lost = (None, DVec3::ZERO, 0.0);
        let is_valid =
            |it: &Foothold| self.shapes.contains(it.shape) && it.normal.dot(walker.up) > 0.0;
        let Some(ground) = old.ground.filter(is_valid) else { return lost };
        let velocity = self.ground_velocity(&ground, walker.foot) + ground.belt;
        let is_dynamic = self.dynamic_body(self.shapes[ground.shape].part).is_some();
        let lurch = if is_dynamic { DVec3::ZERO } else { velocity - old.carried };
        let rise = (walker.velocity - velocity + lurch).dot(walker.up);
        let gain = walker.last_gain.dot(walker.up);
        let kick = (walker.velocity - old.velocity).dot(walker.up) - gain;
        // An edge or a slope may turn some of its speed upwards, which is not to launch it.
        let is_hoisted = rise > old.rise + walker.parting()
            && gain > 0.0
            && self.contact_force(walker.root).dot(walker.up) <= 0.0;
        let is_thrown = kick > walker.parting() && rise > old.rise + walker.parting();
        let lag = (old.lag - lurch.dot(walker.up) - walker.gravity * walker.step).max(0.0);
        let keeps = walker.gravity > 0.0
            && !is_hoisted
            && !is_thrown
            && lag * lag <= 2.0 * walker.gravity * walker.gait.step_height.max(walker.touch());
        if keeps { (Some(ground), lurch, lag) } else { lost }
    }

    /// `pace` is the level velocity that it will have, in the world.
    fn find_footing(
        &self,
        walker: &Walker,
        features: &[Feature],
        (kept, old): (Option<Foothold>, &Stance),
        carried: DVec3,
        pace: DVec3,
    ) -> Option<Footing> {
        let (up, resting) = (walker.up, carried.dot(walker.up));
        let shift = walker.level(pace - carried) * walker.step;
        let below = kept.and_then(|ground| self.floor_below(walker, &ground, shift));
        // It hangs on the edge of a step only with a floor under it, and not over a drop.
        let bears = |it: &&Feature| match it.kind {
            Kind::Floor => true,
            Kind::Step => {
                walker.wish.dot(it.near.normal) < 0.0 || (below.is_some() && it.upness >= SHEER)
            }
            Kind::Wall => false,
        };
        let footings =
            features.iter().filter(bears).map(|it| footing_on(walker, it, features, pace));
        // Of two that are level, it takes a face before an edge, and else the one that it has.
        let rank = |it: &Footing| {
            let is_old = old.ground.is_some_and(|ground| ground.shape == it.ground.shape);
            let favour = f64::from(u8::from(is_old) + 2 * u8::from(it.is_on_face));
            it.climb + favour * walker.skin() / walker.step / 16.0
        };
        let highest = footings.max_by(|a, b| rank(a).total_cmp(&rank(b)));

        if let Some(floor) = below {
            let fastest =
                (CLIMB * walker.wish.length()).max(walker.gravity * walker.step - old.rise);
            let drop = -floor.offset.dot(up) / walker.step;
            let climb =
                self.ground_velocity(&floor, walker.foot).dot(up) - fastest.min(drop.max(0.0));
            let descent = Footing {
                ground: floor,
                climb,
                is_stepping: true,
                is_on_face: false,
                clears_edge: false,
            };
            return Some(
                highest.filter(|it| it.climb >= climb - walker.parting()).unwrap_or(descent),
            );
        }
        // There is no floor to go down to, so nothing draws it down.
        let was_stepping = kept.is_some() && old.is_stepping;
        let climb = if was_stepping { resting } else { walker.velocity.dot(up) };
        let floors =
            features.iter().filter(|it| it.kind == Kind::Floor && walker.touches(&it.near));
        let ground = (floors.min_by(|a, b| a.near.gap.total_cmp(&b.near.gap)))
            .map(|floor| floor.foothold(walker))
            .or(kept.filter(|_| was_stepping))
            .or_else(|| gutter(walker, features));
        match highest {
            Some(it) if it.is_stepping && it.climb >= resting => Some(it),
            Some(it) if ground.is_some() && !it.is_stepping && it.climb >= climb => Some(it),
            _ => ground.map(|ground| Footing {
                ground,
                climb,
                is_stepping: false,
                is_on_face: false,
                clears_edge: false,
            }),
        }
    }
}

/// The fastest that it may rise over a step: as its pace and any ceiling allow.
fn fastest_climb(walker: &Walker, features: &[Feature]) -> f64 {
    let ceilings = features.iter().filter(|it| it.upness < -0.5);
    let headroom = ceilings.map(|it| it.near.gap / -it.upness / walker.step);
    headroom.fold(CLIMB * walker.wish.length(), f64::min)
}

/// How fast it must rise to be clear of the top behind an edge by the step's end.
fn clearing_climb(walker: &Walker, feature: &Feature, top: &Foothold, speed: f64) -> f64 {
    let skin = if feature.upness < SHEER { walker.skin() } else { 0.0 };
    let slope = walker.level(top.normal).length() / top.normal.dot(walker.up);
    (top.offset.dot(walker.up) + skin) / walker.step + slope * speed
}

/// How it would end the step touching a floor or a step.
fn footing_on(walker: &Walker, feature: &Feature, features: &[Feature], pace: DVec3) -> Footing {
    let Neighbour { normal, gap, velocity, .. } = feature.near;
    let over = pace - walker.level(velocity);
    let mut rise = -(gap / walker.horizon() + normal.dot(over)) / feature.upness.max(1e-3);
    if feature.kind == Kind::Step {
        rise = rise.min(fastest_climb(walker, features));
    }
    // The contact of an edge is a plane, which goes on rising past the top.
    let clearing = feature.top.map(|top| clearing_climb(walker, feature, &top, over.length()));
    let clearing = clearing.filter(|&it| it < rise);
    Footing {
        ground: feature.foothold(walker),
        climb: velocity.dot(walker.up) + clearing.unwrap_or(rise),
        is_stepping: feature.kind == Kind::Step || clearing.is_some(),
        is_on_face: feature.top.is_none(),
        clears_edge: clearing.is_some(),
    }
}

/// What keeps it out of a neighbour while it rises over that at this speed. Velocities are measured
/// from `base`.
fn fence(walker: &Walker, near: &Neighbour, base: DVec3, rise: f64) -> Option<Fence> {
    let (outward, sine) = walker.level(near.normal).normalize_and_length();
    let room = near.gap / walker.horizon() + rise * near.normal.dot(walker.up).max(0.0);
    (sine > SHEER)
        .then(|| Fence { outward, least: outward.dot(near.velocity - base) - room / sine })
}

/// Walls that can't be pushed. On the ground, a steep slope is one too; in the air it is slid on.
/// `drift` is the velocity, over `base`, of one that stands still.
fn fence_walls(
    walker: &Walker,
    features: &[Feature],
    [base, drift]: [DVec3; 2],
    is_grounded: bool,
    fences: &mut Vec<Fence>,
) {
    let walls = features.iter().filter(|it| it.kind == Kind::Wall && !it.can_yield);
    let walls = walls.filter(|it| is_grounded || it.upness.abs() < SHEER);
    fences.clear();
    fences.extend(walls.filter_map(|wall| {
        // Each of two peers may close half of their gap, whatever the other does.
        let gap = (wall.near.gap - walker.elbow_room()).max(0.0) / 2.0;
        let near = if wall.is_peer {
            Neighbour { gap, velocity: base + drift, ..wall.near }
        } else {
            wall.near
        };
        fence(walker, &near, base, 0.0)
    }));
}

/// A step holds it back for as long as it can't climb fast enough.
fn fence_step(walker: &Walker, step: &Feature, features: &[Feature], base: DVec3) -> Option<Fence> {
    let (top, fastest) =
        (step.top.filter(|_| step.kind == Kind::Step)?, fastest_climb(walker, features));
    fence(walker, &step.near, base, fastest)
        .filter(|_| clearing_climb(walker, step, &top, 0.0) > fastest)
}

/// Whether it walks into something that can be pushed, at this level velocity in the world.
fn pushes(walker: &Walker, feature: &Feature, velocity: DVec3) -> bool {
    let is_in_way = |fence: Fence| {
        fence.outward.dot(walker.wish) < 0.0 && fence.slack(velocity) < walker.parting()
    };
    feature.kind == Kind::Wall
        && feature.can_yield
        && fence(walker, &feature.near, DVec3::ZERO, 0.0).is_some_and(is_in_way)
}

fn steady(velocity: f64, cap: f64) -> Prescription {
    Prescription { positions: None, velocities: [velocity; 2], cap }
}

/// The upward row, over a ground that rises at `base`.
fn lift(
    walker: &Walker,
    footing: Option<&Footing>,
    base: f64,
    jump: Option<f64>,
) -> Option<Prescription> {
    let (present, fall) = (walker.velocity.dot(walker.up) - base, walker.gravity * walker.step);
    // Enough to make the change in one substep, and to carry it.
    let cap = |rise: f64| {
        let holding = 2.0 * walker.gravity.abs() + walker.gait.acceleration;
        walker.mass * ((rise - present).abs() / walker.substep + holding)
    };
    if let Some(speed) = jump {
        let uphill = footing.filter(|it| !it.is_stepping).map_or(0.0, |it| it.climb - base);
        let rise = speed + uphill.max(0.0);
        return Some(Prescription { velocities: [rise, rise - fall], ..steady(0.0, cap(rise)) });
    }
    let rise = footing?.climb - base;
    // Rounding is not to keep it awake.
    let rise = if rise.abs() < STILL * walker.scale { 0.0 } else { rise };
    let is_needed = (rise - present).abs() > (fall / 2.0).max(2.0 * walker.parting());
    (is_needed || footing?.is_stepping).then(|| steady(rise, cap(rise)))
}

/// What the level rows have to do. Velocities are level, and measured from `base`.
struct Legs {
    present: DVec3,
    target: DVec3,
    base: DVec3,
    /// A change of velocity that they make at once, beyond their acceleration.
    shove: DVec3,
    /// The floor's level force, which they bear besides.
    load: DVec3,
    is_grounded: bool,
}

impl Legs {
    /// Each row has a cap of its own, so the first is aimed where the force will be: at what is
    /// pushed or slid on, or else along the change of velocity.
    fn rows(
        &self,
        walker: &Walker,
        features: &[Feature],
        fences: &[Fence],
        old_heading: DVec3,
    ) -> (DVec3, [Option<Prescription>; 2]) {
        let (gait, still) = (&walker.gait, STILL * walker.scale);
        let inward = |it: &Feature| -walker.level(it.near.normal).normalize_or_zero();
        let pushed =
            features.iter().filter(|it| pushes(walker, it, self.target + self.base)).map(inward);
        let slides = features.iter().filter(|it| !self.is_grounded && it.kind == Kind::Wall);
        let slides = slides.filter(|it| it.upness >= SHEER && walker.reaches(&it.near)).map(inward);
        let (slide, push) =
            (slides.sum::<DVec3>().try_normalize(), pushed.clone().sum::<DVec3>().try_normalize());
        let change = self.target - self.present;
        let heading = (slide.or(push))
            .or_else(|| (change.length() > still).then(|| walker.level(change).normalize()))
            .or_else(|| walker.level(old_heading).try_normalize())
            .unwrap_or_else(|| walker.up.any_orthonormal_vector());
        let side = heading.cross(walker.up);

        let strength =
            walker.mass * if self.is_grounded { gait.acceleration } else { gait.air_acceleration };
        let thrust = if self.is_grounded { gait.push_force } else { gait.push_force.min(strength) };
        let sudden = |axis: DVec3| walker.mass * self.shove.dot(axis).abs() / walker.substep;
        let free = |axis: DVec3, strength: f64| {
            steady(self.target.dot(axis), strength + self.load.dot(axis).abs() + sudden(axis))
        };
        let along = match (slide, push) {
            (Some(_), _) => (change.dot(heading) < 0.0).then(|| free(heading, strength)),
            // Driven back, it stands its ground with all its strength.
            (_, Some(_)) if self.present.dot(heading) < -still && strength > thrust => {
                Some(Prescription { velocities: [0.0; 2], ..free(heading, strength) })
            }
            (_, Some(_)) => {
                let cap = (thrust - self.load.dot(heading)).max(0.0) + sudden(heading);
                Some(steady(self.target.dot(heading), cap))
            }
            (None, None) => Some(free(heading, strength)),
        };
        // Between two things, a force across the heading would be a wedge.
        let fenced = fences.iter().filter(|it| it.slack(self.target) < still).map(|it| it.outward);
        let is_wedged = push.is_some() && pushed.chain(fenced).any(|it| it.dot(side).abs() > 0.1);
        let across = match (is_wedged, slide.or(push)) {
            (true, _) => free(side, strength.min(thrust)),
            (_, Some(_)) => free(side, strength),
            // What it spends on the change of velocity, it doesn't have for holding its line.
            (_, None) => free(side, strength * (10.0 * still / change.length()).min(1.0)),
        };
        (heading, [along, Some(across)].map(|row| row.filter(|it| it.cap > 0.0)))
    }
}
