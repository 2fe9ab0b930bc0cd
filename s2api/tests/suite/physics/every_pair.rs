//! Every Constraint, on every pair of things that can carry its ends.

use super::every_constraint::{CASES, Case, Stage};
use super::fixture::*;
use s2api::{Anchor, JointKind};

const CENTRES: [DVec3; 2] = [dvec3(-0.6, 0.0, 0.0), dvec3(0.6, 0.0, 0.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Host {
    /// The second part of an Object that has a hinge; in the deformable Model, that part's skin.
    Child(Model),
    /// The last segment of a thick one.
    Rope,
    /// The middle of each.
    Cloth,
    Solid,
    /// An Object of one part.
    Single,
    Kinematic,
    World,
}

const PARTICLE: Host = Host::Child(Model::Particle);

fn hosts() -> impl Iterator<Item = Host> {
    Model::ALL.iter().copied().map(Host::Child).chain([
        Host::Rope,
        Host::Cloth,
        Host::Solid,
        Host::Single,
        Host::Kinematic,
        Host::World,
    ])
}

impl Host {
    fn is_dynamic(self) -> bool {
        !matches!(self, Self::Kinematic | Self::World)
    }

    fn deforms(self) -> bool {
        matches!(self, Self::Child(Model::Deformable) | Self::Rope | Self::Cloth | Self::Solid)
    }

    /// The two sides start with velocities that no Constraint allows, and gravity draws them apart.
    fn object(self, side: usize, may_spin: bool) -> Option<Object> {
        let block = Part::new(Shape::cuboid([0.5, 0.4, 0.3])).mass([3.0, 2.0][side]);
        let elbow = Joint::hinge("root", [0.0, 0.0, 0.3], DVec3::Y).on_child([0.0, 0.0, -0.3]);
        let rubber = Softness::new().linear(2e3, 20.0).angular(500.0, 2.0);
        let end =
            if self.deforms() { block.clone().deformable(rubber, 0.5) } else { block.clone() };
        let jointed =
            Object::dynamic(&block).part("end", end, elbow).at(CENTRES[side] - 0.6 * DVec3::Z);
        let single = Object::dynamic(&block).at(CENTRES[side]);
        let object = match self {
            Self::Child(model) => jointed.model(model),
            Self::Rope => {
                let rope =
                    Rope::between([-0.8, 0.0, 0.0], [0.4, 0.0, 0.0]).radius(0.15).segments(3);
                let rope = rope.mass([6.0, 4.0][side]).stretch(2e3, 20.0).bending(20.0, 1.0);
                Object::rope(rope).at(CENTRES[side])
            }
            Self::Cloth => {
                let corners =
                    [[0.0, 0.0, 0.5], [0.4, 0.0, -0.2], [-0.4, 0.0, -0.2], [0.0, 0.1, -0.7]];
                let canvas = Cloth::mesh(corners, [[0, 1, 2], [2, 1, 3]]).bending_stiffness(10.0);
                Object::dynamic(canvas).mass([3.0, 2.0][side]).at(CENTRES[side])
            }
            Self::Solid => {
                let corners = [
                    DVec3::ONE,
                    dvec3(1.0, -1.0, -1.0),
                    dvec3(-1.0, 1.0, -1.0),
                    dvec3(-1.0, -1.0, 1.0),
                ];
                let corners = corners.map(|it| it * 0.2).into_iter().chain([DVec3::splat(-0.4)]);
                let rubber =
                    Solid::tetrahedra(corners, [[0, 1, 2, 3], [1, 2, 3, 4]]).young_modulus(1e4);
                Object::dynamic(rubber).mass([3.0, 2.0][side]).at(CENTRES[side])
            }
            Self::Single => single,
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
    /// The case's own is the last.
    constraints: Vec<ConstraintHandle>,
}

impl Rig {
    fn new(system: System, case: &Case, hosts: [Host; 2]) -> Result<Self> {
        let mut universe = awake_with(system)?;
        // A particle can't follow what is made to turn.
        let may_spin = !hosts.contains(&PARTICLE);
        let (mut objects, mut anchors, mut origins) =
            ([None; 2], [World; 2].map(Anchor::from), [DVec3::ZERO; 2]);
        for side in 0..2 {
            if let Some(object) = hosts[side].object(side, may_spin) {
                let object = *objects[side].insert(universe.add(object.filter(Filter::NONE))?);
                let part = universe.get(object)?.parts().last().expect("an Object has a part");
                (anchors[side], origins[side]) = (part.handle().into(), part.position());
            }
        }
        let mut stage = Stage { universe, anchors, origins, constraints: Vec::new() };
        let constraint = (case.join)(&mut stage)?;
        let Stage { mut universe, mut constraints, .. } = stage;
        constraints.push(universe.add(constraint)?);
        Ok(Self { universe, objects, constraints })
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
            let (before, old) = (self.sides()?, self.universe.get(self.constraints[0])?.frames());
            self.universe.step()?;
            let (after, constraint) = (self.sides()?, self.universe.get(self.constraints[0])?);
            let [first, second] = constraint.frames();
            let relative = first.inverse_mul(&second);
            ledger.errors.push((case.error)(relative.position, relative.rotation));
            let axes = old[0].rotation.slerp(first.rotation, 0.5);
            let (mut force, mut torque) = (DVec3::ZERO, DVec3::ZERO);
            for &constraint in &self.constraints {
                let constraint = self.universe.get(constraint)?;
                let effort = constraint.conditions().next().map_or(0.0, |it| it.effort);
                force += constraint.force();
                torque += constraint.torque() + axes * DVec3::X * case.first_factor * effort;
            }
            let load = wrench(force, old[1].position.midpoint(second.position), torque);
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
fn check_every_pair(system: System, step: f64, is_quick: bool) -> Result<()> {
    let pairs = hosts().flat_map(|first| hosts().map(move |second| [first, second]));
    let (substep, mut expect) = (step.min(SUBSTEP), Expect::default());
    // To be quick, what deforms is paired with one rigid host alone.
    let is_due =
        |[a, b]: &[Host; 2]| !is_quick || !a.deforms() && (!b.deforms() || *a == Host::Single);
    for hosts in pairs.filter(is_due).filter(|hosts| hosts.iter().any(|host| host.is_dynamic())) {
        for case in CASES {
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
                let is_free = hosts.map(|it| it.is_dynamic() && (half == 0 || it != PARTICLE));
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
    check_every_pair(System::new(), STEP, false)
}

#[test]
fn every_constraint_holds_by_positions_too() -> Result<()> {
    check_every_pair(System::new().scheme(Scheme::Positions), STEP, true)
}

#[test]
fn their_errors_shrink_with_the_step() -> Result<()> {
    check_every_pair(System::new().time_step(1e-3).precision(Precision::F64), 1e-3, true)
}

/// A switch between these two changes no velocity, so the run goes on as if there were none.
#[test]
fn every_constraint_carries_its_memory_and_load_over_a_switch() -> Result<()> {
    let mut expect = Expect::default();
    for case in CASES {
        expect.case(case.name);
        let system = System::new().precision(Precision::F64).solver(Solver::Direct);
        let Rig { mut universe, objects, constraints } =
            Rig::new(system, case, [Host::Child(Model::Maximal); 2])?;
        let mut unswitched = universe.clone();
        let loads = |universe: &Universe| -> Result<Vec<_>> {
            let read = |it: s2api::ConstraintRef| {
                (it.force(), it.torque(), it.conditions().map(|it| it.effort).sum::<f64>())
            };
            constraints.iter().map(|&it| universe.get(it).map(read)).collect()
        };
        for model in [Model::Reduced, Model::Maximal].repeat(3) {
            universe.step_n(10)?;
            let before = loads(&universe)?;
            objects.iter().flatten().try_for_each(|&object| universe.switch(object, model))?;
            expect.that("the loads read the same", loads(&universe)? == before);
        }
        unswitched.step_n(60)?;
        for &object in objects.iter().flatten() {
            let [found, expected] =
                [&universe, &unswitched].map(|it| it.get(object).map(|it| it.position()));
            expect.vector("the position", found?, expected?, GIVE);
        }
    }
    Ok(())
}

#[test]
fn every_constraint_lets_go_when_it_is_disabled_or_breaks() -> Result<()> {
    for case in CASES {
        let Rig { mut universe, constraints, .. } =
            Rig::new(System::new(), case, [Host::Single; 2])?;
        let own = constraints[constraints.len() - 1];
        let (mut disabled, mut without) = (universe.clone(), universe.clone());
        disabled.get_mut(own)?.set_enabled(false);
        without.remove(own)?;
        universe.get_mut(own)?.set_breaks_at(1e-3)?;
        universe.get_mut(own)?.set_breaks_at_torque(1e-3)?;
        [&mut universe, &mut disabled, &mut without]
            .into_iter()
            .try_for_each(|it| it.step_n(60))?;
        assert_eq!(
            universe.breaks().map(|it| it.constraint).collect::<Vec<_>>(),
            [own],
            "{}",
            case.name
        );
        assert!(!universe.get(own)?.is_active(), "{}", case.name);
        assert!(
            disabled.objects().map(|it| it.pose()).eq(without.objects().map(|it| it.pose())),
            "{}",
            case.name
        );
    }
    Ok(())
}

#[test]
fn every_constraint_gives_the_same_bits_at_every_simd_width() -> Result<()> {
    for case in CASES {
        let scene =
            Rig::new(System::new(), case, [Host::Single, Host::Child(Model::Maximal)])?.universe;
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

/// Hooke's law, at the furthest that the blow stretches it.
#[test]
fn every_constraint_can_be_soft() -> Result<()> {
    let (mut expect, stiffness) = (Expect::default(), 2e3);
    for case in CASES {
        expect.case(case.name);
        let hosts = [Model::Reduced, Model::Maximal].map(Host::Child);
        let Rig { mut universe, constraints, .. } =
            Rig::new(System::new().time_step(1e-3), case, hosts)?;
        let own = constraints[constraints.len() - 1];
        let kind = universe.get(own)?.kind();
        universe.get_mut(own)?.set_softness(match kind {
            JointKind::Gear => Softness::new().angular(stiffness, 0.0),
            _ => Softness::new().linear(stiffness, 0.0),
        })?;
        let series = universe.record(0.5, |it| {
            let ([first, second], own) = (it.get(constraints[0])?.frames(), it.get(own)?);
            let Pose { position, rotation } = first.inverse_mul(&second);
            // A rail's hold on the turn stays rigid, and pushes along it where it bends.
            let along = second.rotation * DVec3::X * f64::from(kind == JointKind::Rail);
            let force = (own.force() - along * along.dot(own.force())).length();
            let load = own.conditions().next().map_or(force, |it| it.effort);
            Ok([(case.error)(position, rotation), load])
        })?;
        let [error, load] = [0, 1].map(|index| worst(series.iter().map(|it| it[index])));
        let (factor, percent) = match kind {
            // Its ratio of 2 doubles the rope's stretch, and then its pull.
            JointKind::Pulley => (4.0, 3.0),
            // Their errors add two gives that are at right angles.
            JointKind::Screw | JointKind::SixAxis => (0.85, 20.0),
            _ => (1.0, 3.0),
        };
        expect.at_least("the give", error, 1e-3);
        expect.percent("the load", load, factor * stiffness * error, percent);
    }
    Ok(())
}

#[test]
fn every_constraint_holds_across_systems() -> Result<()> {
    let mut expect = Expect::default();
    for interaction in [Interaction::Adopt, Interaction::Exchange] {
        for (case, finer) in CASES.iter().flat_map(|case| [(case, 0), (case, 1)]) {
            expect.case(format_args!("{} by {interaction:?}, side {finer} finer", case.name));
            let mut rig =
                Rig::new(System::new(), case, [Host::Child(Model::Reduced), Host::Single])?;
            let fine = rig.universe.add_system(System::new().time_step(STEP / 8.0))?;
            rig.universe.set_interaction(rig.universe.default_system(), fine, interaction)?;
            rig.universe.transfer(rig.objects[finer].expect("both sides are Objects"), fine)?;
            let Ledger { errors, gained, .. } = rig.run(case, STEP)?;
            expect.at_most("the error", worst(errors[30..].iter().copied()), GIVE);
            expect.at_least("the impulse", gained[0][0].length(), 0.03);
            expect.vector(
                "the pair's gain in momentum",
                gained[0][0] + gained[1][0],
                DVec3::ZERO,
                1e-3,
            );
        }
    }
    Ok(())
}
