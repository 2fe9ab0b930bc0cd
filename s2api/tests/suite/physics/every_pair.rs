//! Every Constraint, on every pair of things that can carry its ends.

use super::fixture::*;
use s2api::Anchor;

/// A Constraint, made from two bare ends or from a point on each, and how far a pose of its second
/// frame in its first is from keeping it, in metres and radians together.
struct Case {
    name: &'static str,
    join: fn([Anchor; 2], [Connector; 2]) -> Constraint,
    error: fn(DVec3, DQuat) -> f64,
}

const JOIN_AT: DVec3 = dvec3(0.0, 0.2, 0.1);
const CENTRES: [DVec3; 2] = [dvec3(-0.6, 0.0, 0.0), dvec3(0.6, 0.0, 0.0)];
/// From the first point, at `JOIN_AT`, to the second.
const SPAN: DVec3 = dvec3(0.3, -0.4, 0.0);
const ROPE: f64 = 0.6;

fn placed(constraint: Constraint) -> Constraint {
    constraint.at(JOIN_AT).axis([2.0, 1.0, -1.0])
}

fn turned(turn: DQuat) -> f64 {
    2.0 * turn.xyz().length()
}

fn tilted(turn: DQuat) -> f64 {
    (turn * DVec3::X).distance(DVec3::X)
}

#[rustfmt::skip]
const CASES: [Case; 13] = [
    Case { name: "ball", join: |[a, b], _| placed(Constraint::ball(a, b)),
        error: |gap, _| gap.length() },
    Case { name: "hinge", join: |[a, b], _| placed(Constraint::hinge(a, b)),
        error: |gap, turn| gap.length() + tilted(turn) },
    Case { name: "slider", join: |[a, b], _| placed(Constraint::slider(a, b)),
        error: |gap, turn| gap.y.hypot(gap.z) + turned(turn) },
    Case { name: "fixed", join: |[a, b], _| placed(Constraint::fixed(a, b)),
        error: |gap, turn| gap.length() + turned(turn) },
    Case { name: "universal", join: |[a, b], _| placed(Constraint::universal(a, b)),
        error: |gap, turn| gap.length() + (turn * DVec3::Y).x.abs() },
    Case { name: "planar", join: |[a, b], _| placed(Constraint::planar(a, b)),
        error: |gap, turn| gap.x.abs() + tilted(turn) },
    Case { name: "cylindrical", join: |[a, b], _| placed(Constraint::cylindrical(a, b)),
        error: |gap, turn| gap.y.hypot(gap.z) + tilted(turn) },
    Case { name: "wheel", join: |[a, b], _| placed(Constraint::wheel(a, b)),
        error: |gap, turn| gap.x.hypot(gap.z) + tilted(turn) },
    Case { name: "steered wheel", join: |[a, b], _| placed(Constraint::wheel(a, b).steered()),
        error: |gap, turn| gap.x.hypot(gap.z) + (turn * DVec3::X).y.abs() },
    Case { name: "point on line", join: |[a, b], _| placed(Constraint::point_on_line(a, b)),
        error: |gap, _| gap.y.hypot(gap.z) },
    Case { name: "point on plane", join: |[a, b], _| placed(Constraint::point_on_plane(a, b)),
        error: |gap, _| gap.x },
    Case { name: "rod", join: |_, [a, b]| Constraint::distance(a, b),
        error: |gap, _| gap.length() - SPAN.length() },
    Case { name: "rope", join: |_, [a, b]| Constraint::rope(a, b, ROPE),
        error: |gap, _| (gap.length() - ROPE).max(0.0) },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Host {
    Rigid,
    Particle,
    /// The second part of a maximal Object.
    Link,
    /// The same part, frozen into a lump.
    Lump,
    Kinematic,
    World,
}

const HOSTS: [Host; 6] =
    [Host::Rigid, Host::Particle, Host::Link, Host::Lump, Host::Kinematic, Host::World];

impl Host {
    fn is_dynamic(self) -> bool {
        !matches!(self, Self::Kinematic | Self::World)
    }

    /// The two sides start with velocities that no Constraint allows, and gravity draws them apart.
    fn object(self, side: usize, may_spin: bool) -> Option<Object> {
        let block = Part::new(Shape::cuboid([0.5, 0.4, 0.3])).mass([3.0, 2.0][side]);
        let elbow = Joint::hinge("root", [0.0, 0.0, 0.3], DVec3::Y).on_child([0.0, 0.0, -0.3]);
        let jointed =
            Object::dynamic(&block).part("end", &block, elbow).at(CENTRES[side] - 0.6 * DVec3::Z);
        let single = Object::dynamic(&block).at(CENTRES[side]);
        let object = match self {
            Self::Rigid => single,
            Self::Particle => single.model(Model::Particle),
            Self::Link => jointed,
            Self::Lump => jointed.model(Model::Rigid),
            Self::Kinematic => single.motion(Motion::Kinematic),
            Self::World => return None,
        };
        let velocity = [dvec3(-0.4, 0.2, 0.1), dvec3(0.5, -0.1, -0.3)][side];
        let spin = [dvec3(0.5, -0.3, 0.4), dvec3(-0.2, 0.6, 0.3)][side] * f64::from(may_spin);
        Some(object.velocity(velocity).angular_velocity(spin).gravity_scale([-0.2, 0.3][side]))
    }
}

/// Linear, and angular about the world's origin.
type Momentum = [DVec3; 2];

fn wrench(force: DVec3, point: DVec3, torque: DVec3) -> Momentum {
    [force, torque + point.cross(force)]
}

struct Rig {
    universe: Universe,
    objects: [Option<ObjectHandle>; 2],
    constraint: ConstraintHandle,
}

impl Rig {
    fn new(system: System, case: &Case, hosts: [Host; 2]) -> Result<Self> {
        let mut universe = awake_with(system)?;
        // A particle can't follow what is made to turn.
        let may_spin = !hosts.contains(&Host::Particle);
        let (mut objects, mut anchors, mut origins) =
            ([None; 2], [World; 2].map(Anchor::from), [DVec3::ZERO; 2]);
        for side in 0..2 {
            if let Some(object) = hosts[side].object(side, may_spin) {
                let object = *objects[side].insert(universe.add(object.filter(Filter::NONE))?);
                let part = universe.get(object)?.parts().last().expect("an Object has a part");
                (anchors[side], origins[side]) = (part.handle().into(), part.position());
            }
        }
        let points = [(0, JOIN_AT), (1, JOIN_AT + SPAN)]
            .map(|(side, point)| Connector::point(anchors[side].clone(), point - origins[side]));
        let constraint = universe.add((case.join)(anchors, points))?;
        Ok(Self { universe, objects, constraint })
    }

    /// For each side, its momentum and the wrench of its weight.
    fn sides(&self) -> Result<[[Momentum; 2]; 2]> {
        let mut sides = [[Momentum::default(); 2]; 2];
        for (side, object) in sides.iter_mut().zip(self.objects) {
            if let Some(object) = object {
                let object = self.universe.get(object)?;
                let weight = self.universe.gravity() * object.mass() * object.gravity_scale();
                let centre = object.center_of_mass();
                *side = [
                    wrench(object.momentum(), centre, object.angular_momentum()),
                    wrench(weight, centre, DVec3::ZERO),
                ];
            }
        }
        Ok(sides)
    }

    fn run(&mut self, case: &Case, step: f64) -> Result<Ledger> {
        let mut ledger = Ledger::default();
        for _ in 0..(1.0 / step).round() as usize {
            let (before, origin) =
                (self.sides()?, self.universe.get(self.constraint)?.frames()[1].position);
            self.universe.step()?;
            let (after, constraint) = (self.sides()?, self.universe.get(self.constraint)?);
            let [first, second] = constraint.frames();
            let relative = first.inverse_mul(&second);
            ledger.errors.push((case.error)(relative.position, relative.rotation));
            let load =
                wrench(constraint.force(), origin.midpoint(second.position), constraint.torque());
            for half in 0..2 {
                ledger.reported[half] += load[half] * step;
                for (side, gained) in ledger.gained.iter_mut().enumerate() {
                    let ([was, weighed], [is, weighs]) = (before[side], after[side]);
                    gained[half] +=
                        is[half] - was[half] - weighed[half].midpoint(weighs[half]) * step;
                }
            }
        }
        Ok(ledger)
    }
}

#[derive(Default)]
struct Ledger {
    errors: Vec<f64>,
    /// The impulse on the second end, as the Constraint reports it.
    reported: Momentum,
    /// By each side, apart from what gravity gave.
    gained: [Momentum; 2],
}

/// Linear momentum is held to rounding. Angular momentum and the error are of first order in the
/// substep; the first is a sum of moments, of some 20 N·m, whose arms move at 1 or 2 m/s.
fn check_every_pair(system: System, step: f64) -> Result<()> {
    let pairs = HOSTS.into_iter().flat_map(|first| HOSTS.map(|second| [first, second]));
    let (substep, mut expect) = (step.min(SUBSTEP), Expect::default());
    for hosts in pairs.filter(|hosts| hosts.iter().any(|host| host.is_dynamic())) {
        for case in &CASES {
            expect.case(format_args!("{} on {hosts:?}", case.name));
            let Ledger { errors, reported, gained } =
                Rig::new(system.clone(), case, hosts)?.run(case, step)?;
            // The blow of the starting velocities, of some 2 m/s, opens a joint for a while.
            let (blow, steady) = errors.split_at(errors.len() / 2);
            expect.at_most("the error at the blow", worst(blow.iter().copied()), 3.0 * substep);
            expect.at_most("the error", worst(steady.iter().copied()), GIVE * substep / SUBSTEP);
            expect.at_least("the impulse", reported[0].length(), 0.03);
            let turning = substep * (30.0 + 3.0 * reported[1].length());
            for (half, what, tolerance) in [(0, "momentum", 1e-3), (1, "angular momentum", turning)]
            {
                // What keeps a particle from turning is outside the pair.
                let is_free =
                    hosts.map(|it| it.is_dynamic() && (half == 0 || it != Host::Particle));
                for (side, sign) in [(0, -1.0), (1, 1.0)].into_iter().filter(|it| is_free[it.0]) {
                    let what = format!("the {what} that side {side} gained");
                    expect.vector(&what, gained[side][half], sign * reported[half], tolerance);
                }
                if is_free == [true; 2] {
                    let total = gained[0][half] + gained[1][half];
                    expect.vector(
                        &format!("the pair's gain in {what}"),
                        total,
                        DVec3::ZERO,
                        tolerance,
                    );
                }
            }
        }
    }
    Ok(())
}

#[test]
fn every_constraint_holds_on_every_pair_of_models() -> Result<()> {
    check_every_pair(System::new(), STEP)
}

#[test]
fn their_errors_shrink_with_the_step() -> Result<()> {
    check_every_pair(System::new().time_step(1e-3).precision(Precision::F64), 1e-3)
}

#[test]
fn every_constraint_gives_the_same_bits_at_every_simd_width() -> Result<()> {
    for case in &CASES {
        let scene = Rig::new(System::new(), case, [Host::Rigid, Host::Link])?.universe;
        let hash_at = |bits| {
            let mut universe = scene.clone();
            universe.limit_simd_width(Some(bits))?;
            universe.step_n(60).map(|()| universe.state_hash())
        };
        let hashes = s2api::simd_widths().into_iter().map(hash_at).collect::<Result<Vec<_>>>()?;
        assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{}: {hashes:?}", case.name);
    }
    Ok(())
}
