//! Seeded properties: momentum is conserved, and energy is never gained.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixture::*;
use super::menagerie::{floors, movable_shapes};

fn vector(reach: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-reach..reach).prop_map(DVec3::from)
}

/// Any shape, mass, orientation, spin and material. It fits in a ball of 0.6 m.
fn body() -> impl Strategy<Value = Object> {
    let shape = 0..movable_shapes().len();
    // With friction, Newton's law of restitution can itself add energy as e nears 1.
    let material = (0.0..1.0, 0.0..0.5);
    (shape, 0.5..5.0, vector(3.0), vector(3.0), material).prop_map(
        |(shape, mass, turn, spin, (friction, restitution))| {
            let body = Object::dynamic(&movable_shapes()[shape].1).mass(mass);
            let body = body.rotation(DQuat::from_scaled_axis(turn)).angular_velocity(spin);
            body.friction(friction).restitution(restitution)
        },
    )
}

#[derive(Clone, Copy, Default)]
struct Totals {
    momentum: DVec3,
    /// About the origin.
    angular_momentum: DVec3,
    energy: f64,
}

fn totals(universe: &Universe) -> Result<Totals> {
    let mut totals = Totals::default();
    for body in universe.objects().filter(|body| body.motion() == Motion::Dynamic) {
        let centre = body.center_of_mass();
        totals.momentum += body.momentum();
        totals.angular_momentum += body.angular_momentum() + centre.cross(body.momentum());
        totals.energy += body.kinetic_energy() - body.mass() * universe.gravity().dot(centre);
    }
    Ok(totals)
}

/// Runs bodies that nothing outside acts on, and on which nothing inside does work.
fn expect_conservation(universe: &mut Universe) -> Result<()> {
    let start = totals(universe)?;
    let mass: f64 = universe.objects().map(|body| body.mass()).sum();
    let history = universe.record(1.5, totals)?;
    // The momentum that all the energy could give, and its moment at the bodies' distance of 1 m.
    let scale = (2.0 * mass * start.energy).sqrt();
    let mut expect = Expect::default();
    let drifts = history.iter().map(|now| now.momentum.distance(start.momentum) / scale);
    // Impulses are equal and opposite, which leaves the rounding of `f32`.
    expect.at_most("the drift in momentum", worst(drifts), 1e-5);
    let drifts = history.iter().map(|now| now.angular_momentum.distance(start.angular_momentum));
    expect.at_most("the drift in angular momentum", worst(drifts) / scale, 0.01);
    expect.at_most("the energy", worst(history.iter().map(|now| now.energy / start.energy)), 1.01);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_collision_conserves_momentum_and_adds_no_energy(
        first in body(), second in body(), aim in vector(0.15), speed in 1.0..4.0,
    ) {
        let mut universe = weightless()?;
        let target = universe.add(first)?;
        universe.add(second.at(aim - 1.4 * DVec3::X).velocity(DVec3::X * speed))?;
        expect_conservation(&mut universe)?;
        prop_assert!(universe.get(target)?.momentum().length() > 0.05, "they never met");
    }

    #[test]
    fn a_joint_conserves_momentum_and_adds_no_energy(
        first in body(), second in body(), kind in 0..5_usize, axis in vector(0.5), kick in vector(2.0),
    ) {
        let mut universe = weightless()?;
        let first = universe.add(first.at(-0.7 * DVec3::X))?;
        let second = universe.add(second.at(0.7 * DVec3::X).velocity(kick))?;
        let joint = match kind {
            0 => Constraint::ball(first, second).at(DVec3::ZERO).swing_limit(0.8),
            1 => Constraint::hinge(first, second).at(DVec3::ZERO).axis(axis + DVec3::Z),
            2 => Constraint::slider(first, second).axis(axis + DVec3::X).limits(-0.3, 0.3),
            3 => Constraint::fixed(first, second),
            _ => Constraint::distance(first, second),
        };
        universe.add(joint)?;
        if kind < 4 {
            let mut reduced = universe.clone();
            reduced.merge([first, second], Model::Reduced)?;
            expect_conservation(&mut reduced)?;
        }
        expect_conservation(&mut universe)?;
    }

    #[test]
    fn bodies_that_fall_in_a_heap_gain_no_energy_and_stay_above_the_ground(
        bodies in prop::collection::vec((body(), vector(0.1)), 4), floor in 0..floors().len(),
    ) {
        let mut universe = awake()?;
        universe.add(Object::fixed(&floors()[floor].1))?;
        let placed = (1..).zip(bodies).map(|(level, (body, offset))| {
            body.at(offset + DVec3::Y * (1.4 * f64::from(level) - 0.6))
        });
        let bodies = universe.add_all(placed)?;
        let start = totals(&universe)?.energy;
        let energies = universe.record(1.5, |universe| Ok(totals(universe)?.energy / start))?;
        let mut expect = Expect::default();
        expect.at_most("the energy", worst(energies), 1.01);
        for body in bodies {
            expect.at_least("the height", universe.get(body)?.center_of_mass().y, 0.1);
        }
    }
}

in_both_models!(a_tumbling_chain_of_thin_links_gains_no_energy);
fn a_tumbling_chain_of_thin_links_gains_no_energy(model: Model) -> Result<()> {
    let link = Part::new(Shape::cuboid([0.8, 0.1, 0.1])).mass(1.0);
    let hinge = |parent| Joint::hinge(parent, [0.5, 0.0, 0.0], DVec3::Z).on_child([-0.5, 0.0, 0.0]);
    let chain = Object::new("first", &link).part("second", &link, hinge("first").start(0.5)).part(
        "third",
        &link,
        hinge("second").start(-0.3),
    );
    let mut expect = Expect::default();
    for (spin, least) in
        [([0.8, 1.6, 2.4], 0.99), ([1.0, 10.0, 1.0], 0.95), ([28.0, 9.0, 2.0], 0.95)]
    {
        expect.case(format!("{spin:?} rad/s"));
        let mut universe = weightless()?;
        let chain = universe.add(chain.clone().model(model).angular_velocity(spin))?;
        let start = universe.get(chain)?.kinetic_energy();
        let shares = universe.record(10.0, |it| Ok(it.get(chain)?.kinetic_energy() / start))?;
        expect.at_least("the last share of the energy", shares[shares.len() - 1], least);
        expect.at_most("the greatest", worst(shares), 1.005);
    }
    Ok(())
}

/// Three rows of each hinge repeat the locks, up to the rounding of the links' orientations.
#[test]
fn a_chain_that_is_locked_to_its_plane_gains_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    for precision in [Precision::F32, Precision::F64] {
        expect.case(format!("{precision:?}"));
        let mut universe = awake_with(System::new().precision(precision))?;
        let link = Object::dynamic(Shape::cuboid([0.5, 0.1, 0.2])).mass(1.0);
        let link = link.lock_rotation([true, true, false]).lock_translation([false, false, true]);
        let mut last = universe.add(Object::fixed(Shape::sphere(0.05)))?;
        for x in [0.0, 0.5, 1.0] {
            let pose = (DVec3::X * (x + 0.25), DQuat::from_rotation_x(0.3));
            let next = universe.add(link.clone().pose(pose))?;
            universe.add(Constraint::hinge(last, next).at(DVec3::X * x).axis(DVec3::Z))?;
            last = next;
        }
        let energy = |it: s2api::ObjectRef| it.kinetic_energy() + GRAVITY * it.position().y;
        let energies = universe.record(10.0, |it| Ok(it.objects().map(energy).sum::<f64>()))?;
        // 1% of the 22 J that it swings with.
        expect.at_most("the gain", energies.into_iter().fold(0.0, f64::max), 0.22);
    }
    Ok(())
}

/// The greatest share of its first energy that an Object has, thrown spinning onto the ground.
fn greatest_energy_in_tosses(object: &Object) -> Result<f64> {
    let mut shares = Vec::new();
    for (toss, spin) in (0..6).flat_map(|toss| [5.0, 20.0].map(|spin| (f64::from(toss), spin))) {
        let mut universe = awake()?;
        universe.add(ground().restitution(0.5))?;
        let pose = (DVec3::Y * 2.0, DQuat::from_scaled_axis(dvec3(0.3, 0.2, 0.1 * toss)));
        let spin = dvec3(0.2 * toss, 0.5, 1.0).normalize() * spin;
        let body =
            universe.add(object.clone().restitution(0.5).pose(pose).angular_velocity(spin))?;
        let energies = universe.record(2.0, |universe| {
            let it = universe.get(body)?;
            Ok(it.kinetic_energy() + it.mass() * GRAVITY * it.center_of_mass().y)
        })?;
        shares.extend(energies.iter().map(|energy| energy / energies[0]));
    }
    Ok(worst(shares))
}

#[test]
fn thin_rods_that_are_tossed_gain_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    for rod in [Shape::cuboid([1.0, 0.02, 0.02]), Shape::capsule(DVec3::X, 0.005, 1.0)] {
        expect.at_most("the energy", greatest_energy_in_tosses(&Object::dynamic(rod))?, 1.01);
    }
    Ok(())
}

in_both_models!(jointed_rods_that_are_tossed_gain_no_energy);
fn jointed_rods_that_are_tossed_gain_no_energy(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    for width in [0.02, 0.06, 0.1] {
        expect.case(format!("{width} m wide"));
        let (rod, end) = (Shape::cuboid([1.0, width, width]), DVec3::X * 0.5);
        for joint in [Joint::ball("first", end), Joint::hinge("first", end, DVec3::Z)] {
            let flail = Object::new("first", &rod).part("second", &rod, joint.on_child(-end));
            expect.at_most("the energy", greatest_energy_in_tosses(&flail.model(model))?, 1.01);
        }
    }
    Ok(())
}
