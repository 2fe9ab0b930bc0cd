//! What is special to joints whose coordinates place their links: reduced Models, and links
//! without mass.

use std::f64::consts::{PI, TAU};

use super::fixture::*;

/// Three links of 1 kg and 1 m along X, on hinges about Z, with the first at the origin.
fn chain(model: Model) -> Object {
    let link = Part::new(Shape::cuboid([0.9, 0.1, 0.1])).mass(1.0);
    let hinge = |parent| Joint::hinge(parent, DVec3::X / 2.0, DVec3::Z).on_child(-DVec3::X / 2.0);
    Object::new("a", &link).part("b", &link, hinge("a")).part("c", &link, hinge("b")).model(model)
}

/// With no inertia but m·L², T = 2π·√(L/g) × 1.0732 at 60°. The inertia that maximal coordinates
/// lend a point mass would add 18% to it at this length.
#[test]
fn a_point_mass_swings_as_one() -> Result<()> {
    let (length, mut universe) = (0.01, awake_with(System::new().substeps(40))?);
    universe.set_gravity(DVec3::NEG_Y * GRAVITY * length)?;
    let hinge = Joint::hinge("root", DVec3::ZERO, DVec3::Z).on_child(DVec3::Y * length);
    let bob = post().part("bob", Part::empty().mass(1.0), hinge.start(TAU / 6.0));
    let bob = universe.add(bob.model(Model::Reduced))?;
    let angles = universe.record(3.0, |it| it.get(bob)?.coordinate("bob"))?;
    Expect::default().percent("the period", period(&angles), TAU / GRAVITY.sqrt() * 1.0732, 0.1);
    Ok(())
}

in_both_models!(two_hinges_and_a_link_without_mass_are_a_universal_joint);
fn two_hinges_and_a_link_without_mass_are_a_universal_joint(model: Model) -> Result<()> {
    let (rod, at) = (Part::new(Shape::cuboid([0.1, 0.2, 1.0]).at(DVec3::Z)).mass(2.0), DVec3::X);
    let base = Object::dynamic(Shape::cube(0.5)).mass(3.0).angular_velocity([1.0, 2.0, 0.5]);
    let whole = base.clone().part("rod", &rod, Joint::universal("root", at, DVec3::X, DVec3::Y));
    let cross = base.part("cross", Part::empty(), Joint::hinge("root", at, DVec3::X));
    let compound = cross.part("rod", &rod, Joint::hinge("cross", DVec3::ZERO, DVec3::Y));
    let mut tips = Vec::new();
    for object in [whole, compound] {
        let mut universe = weightless()?;
        let object = universe.add(object.model(model).self_collision(false))?;
        let rod = universe.part(object, "rod")?;
        universe.drive(1.0, |it| it.get_mut(rod)?.apply_force(DVec3::Y))?;
        tips.push(universe.get(rod)?.center_of_mass());
        assert_eq!((universe.get(object)?.dof(), universe.mobility([object])?), (8, 8));
    }
    Expect::default().vector("the rod", tips[1], tips[0], GIVE);
    Ok(())
}

in_both_models!(a_force_on_a_link_without_mass_moves_what_it_carries);
/// a = F/m, also once the bridge has been given a mass of its own, and has lost it again.
fn a_force_on_a_link_without_mass_moves_what_it_carries(model: Model) -> Result<()> {
    let slider = |parent, axis| Joint::slider(parent, DVec3::ZERO, axis);
    let gantry = post().part("bridge", Part::empty(), slider("root", DVec3::X));
    let gantry = gantry.part("carriage", Part::empty().mass(5.0), slider("bridge", DVec3::Y));
    let (mut universe, mut expect) = (weightless()?, Expect::default());
    let gantry = universe.add(gantry.model(model))?;
    let bridge = universe.part(gantry, "bridge")?;
    for (mass, speed) in [(0.0, 2.0), (5.0, 3.0), (0.0, 5.0)] {
        universe.get_mut(bridge)?.set_mass(mass)?;
        universe.drive(1.0, |it| it.get_mut(bridge)?.apply_force([10.0, 10.0, 10.0]))?;
        let velocity = universe.get(universe.part(gantry, "carriage")?)?.velocity();
        expect.vector_percent("the velocity", velocity, DVec3::X * speed, 0.1);
    }
    Ok(())
}

in_both_models!(a_folding_chain_meets_itself_unless_told_not_to);
/// The last link swings round towards the first, which lies across its way at 120° less a little.
fn a_folding_chain_meets_itself_unless_told_not_to(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    for collides in [true, false] {
        let mut universe = weightless()?;
        let chain = universe.add(chain(model).self_collision(collides))?;
        universe.get_mut(chain)?.set_coordinate("b", 0.75 * PI)?;
        let [held, driven] = ["b", "c"].map(|name| universe.joint(chain, name));
        universe.get_mut(held?)?.set_limits(0.75 * PI, 0.75 * PI)?;
        universe.get_mut(driven?)?.set_motor(Motor::velocity(1.0, 2.0))?;
        universe.run(4.0)?;
        let angle = universe.get(chain)?.coordinate("c")?;
        expect.case(format_args!("it ends at {angle} rad"));
        expect.that("only a collision stops it", (angle < 0.625 * PI) == collides);
        let push = universe.get(chain)?.root().contact_force().length();
        expect.that("only then is there a force", (push > 1.0) == collides);
    }
    Ok(())
}

in_both_models!(a_chain_lands_sleeps_and_wakes_as_a_whole);
fn a_chain_lands_sleeps_and_wakes_as_a_whole(model: Model) -> Result<()> {
    let mut universe = Universe::new();
    universe.add(ground())?;
    let chain = universe.add(chain(model).pose((DVec3::Y, DQuat::from_rotation_z(0.2))))?;
    universe.run(5.0)?;
    assert!(universe.get(chain)?.is_asleep());
    assert_eq!(universe.travel(chain, 1.0)?, DVec3::ZERO);
    universe.get_mut(universe.part(chain, "c")?)?.apply_impulse(DVec3::Y)?;
    assert!(universe.get(chain)?.parts().all(|part| !part.is_asleep()));
    universe.run(4.0)?;
    assert!(universe.get(chain)?.is_asleep());
    Ok(())
}

/// It is thrown at the wall, or is at rest as the step begins and is struck towards it.
#[test]
fn a_fast_reduced_chain_stays_before_a_thin_wall_in_one_piece() -> Result<()> {
    let mut expect = Expect::default();
    for is_struck in [false, true] {
        expect.case(format_args!("struck: {is_struck}"));
        let mut universe = weightless()?;
        universe.add(Object::fixed(Shape::cuboid([50.0, 0.002, 50.0])))?;
        let throw = DVec3::NEG_Y * if is_struck { 0.0 } else { 200.0 };
        let chain = universe.add(chain(Model::Reduced).at(DVec3::Y).velocity(throw))?;
        for x in [0.0, 1.0, 2.0].into_iter().filter(|_| is_struck) {
            universe.add(ball(0.3).at([x, 1.5, 0.0]).velocity(DVec3::NEG_Y * 300.0))?;
        }
        let history = universe.record(0.2, |universe| {
            let heights = universe.get(chain)?.parts().map(|part| part.position().y);
            Ok((heights.fold(f64::INFINITY, f64::min), worst(all_gaps(universe))))
        })?;
        expect.that("it stays on its side", history.iter().all(|at| at.0 > 0.0));
        expect.at_most("the gap", worst(history.iter().map(|at| at.1)), 1e-12);
    }
    Ok(())
}

/// On the iterative solver, a stack whose contacts started from no force would drop at once.
#[test]
fn a_stack_does_not_stir_when_its_cubes_are_switched() -> Result<()> {
    let (mut universe, mut expect) = (awake()?, Expect::default());
    universe.add(ground())?;
    let cubes = stack(&mut universe, DVec3::ZERO, 5)?;
    universe.run(3.0)?;
    for model in [Model::Reduced, Model::Maximal, Model::Rigid] {
        expect.case(model);
        cubes.iter().try_for_each(|&cube| universe.switch(cube, model))?;
        let speeds = universe.record(0.25, |it| Ok(it.get(cubes[4])?.velocity().length()))?;
        expect.at_most("the speed", worst(speeds), REST);
    }
    Ok(())
}
