//! A bad number is refused, or at worst spoils the body that it was given to and no other.

use super::fixture::*;

/// A pile of 100 cubes that is still settling, a pendulum, a kinematic body, and a 1 g pebble
/// 100 m away.
struct Yard {
    universe: Universe,
    pile: Vec<ObjectHandle>,
    platform: ObjectHandle,
    pebble: ObjectHandle,
}

impl Yard {
    fn new() -> Result<Self> {
        let mut universe = awake()?;
        universe.add(ground())?;
        let place = |index: u32| {
            let [x, y, z] = [index % 5, index / 25, index / 5 % 5].map(f64::from);
            dvec3(0.55 * x + 0.1 * y, 0.3 + 0.55 * y, 0.55 * z + 0.07 * y)
        };
        let pile = universe.add_all((0..100).map(|index| cube().at(place(index))))?;
        let bob = universe.add(ball(0.1).at([-9.0, 5.0, 0.0]))?;
        universe.add(Constraint::ball(World, bob).at([-10.0, 5.0, 0.0]))?;
        let platform = universe.add(Object::kinematic(Shape::cube(1.0)).at([0.0, 5.0, 20.0]))?;
        let pebble = universe.add(ball(0.01).mass(0.001).name("pebble").at([100.0, 0.01, 0.0]))?;
        universe.step_n(10)?;
        Ok(Self { universe, pile, platform, pebble })
    }

    /// Offers `bad` as every kind of quantity.
    fn offer(&mut self, bad: f64) -> Result<Vec<(&'static str, Result<()>)>> {
        let (universe, victim, vector) = (&mut self.universe, self.pile[30], dvec3(0.0, bad, 0.0));
        let system = universe.default_system();
        Ok(vec![
            ("position", universe.get_mut(victim)?.set_position(vector)),
            ("rotation", universe.get_mut(victim)?.set_rotation([bad, 0.0, 0.0, 1.0])),
            ("velocity", universe.get_mut(victim)?.set_velocity(vector)),
            ("spin", universe.get_mut(victim)?.set_angular_velocity(vector)),
            ("force", universe.get_mut(victim)?.apply_force(vector)),
            ("a force's point", universe.get_mut(victim)?.apply_force_at(DVec3::X, vector)),
            ("torque", universe.get_mut(victim)?.apply_torque(vector)),
            ("impulse", universe.get_mut(victim)?.apply_impulse(vector)),
            ("mass", universe.get_mut(victim)?.set_mass(bad)),
            ("target", universe.get_mut(self.platform)?.set_target(vector)),
            ("gravity", universe.set_gravity(vector)),
            ("time step", universe.get_mut(system)?.set_time_step(bad)),
            ("new position", universe.add(cube().at(vector)).map(drop)),
            ("new velocity", universe.add(cube().velocity(vector)).map(drop)),
            ("new mass", universe.add(cube().mass(bad)).map(drop)),
            ("new size", universe.add(Object::dynamic(Shape::cube(bad))).map(drop)),
            ("new joint", universe.add(Constraint::ball(World, victim).at(vector)).map(drop)),
        ])
    }
}

#[test]
fn bad_numbers_are_refused_and_leave_the_run_bit_identical() -> Result<()> {
    let mut yard = Yard::new()?;
    let mut untouched = yard.universe.clone();
    let mut expect = Expect::default();
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for (name, outcome) in yard.offer(bad)? {
            expect.that(&format!("{bad} is refused as {name}"), outcome.is_err());
        }
    }
    let (universe, system) = (&mut yard.universe, untouched.default_system());
    for (name, outcome) in [
        ("a zero quaternion", universe.get_mut(yard.pile[0])?.set_rotation([0.0; 4])),
        ("a new zero quaternion", universe.add(cube().rotation([0.0; 4])).map(drop)),
        ("a negative step", universe.get_mut(system)?.set_time_step(-STEP)),
        ("a step of zero", universe.get_mut(system)?.set_time_step(0.0)),
    ] {
        expect.that(&format!("{name} is refused"), outcome.is_err());
    }
    universe.step_n(0)?;
    let hashes =
        |universe: &mut Universe| universe.record(0.5, |universe| Ok(universe.state_hash()));
    expect.that("the runs are identical", hashes(universe)? == hashes(&mut untouched)?);
    Ok(())
}

#[test]
fn the_largest_force_is_blamed_on_its_body_and_spares_the_rest() -> Result<()> {
    let mut expect = Expect::default();
    for direction in [DVec3::NEG_X, DVec3::NEG_Y] {
        expect.case(direction);
        let Yard { mut universe, pile, pebble, .. } = Yard::new()?;
        let mut untouched = universe.clone();
        universe.get_mut(pebble)?.apply_force(direction * f64::MAX)?;
        let errors: Vec<_> = (0..30).filter_map(|_| universe.step().err()).collect();
        untouched.step_n(30)?;
        let blames =
            |error: &Error| error.objects() == [pebble] && error.to_string().contains("pebble");
        expect.that("one error names the pebble", matches!(&errors[..], [error] if blames(error)));
        expect.that("its pose is finite", universe.get(pebble)?.pose().is_finite());
        let shift = |cube: ObjectHandle| {
            Ok(universe.get(cube)?.position().distance(untouched.get(cube)?.position()))
        };
        let shifts = pile.into_iter().map(shift).collect::<Result<Vec<_>>>()?;
        expect.at_most("the pile's shift", worst(shifts), 1e-6);
    }
    Ok(())
}

#[test]
fn bodies_created_in_the_same_place_move_apart_at_a_finite_speed() -> Result<()> {
    let mut expect = Expect::default();
    let shapes = [
        ("spheres", ball(0.25)),
        ("cubes", cube()),
        ("capsules", Object::dynamic(Shape::capsule(DVec3::Y, 0.25, 0.5))),
        ("cylinders", Object::dynamic(Shape::cylinder(DVec3::Y, 0.25, 0.5))),
    ];
    for ((name, body), (method, system)) in each(shapes, systems()) {
        expect.case(format!("{name}, {method}"));
        let mut universe = weightless_with(system)?;
        let (first, second) = (universe.add(&body)?, universe.add(&body)?);
        let speeds =
            universe.record(2.0, |universe| Ok(universe.get(first)?.velocity().length()))?;
        // No faster than clearing the whole overlap in one step.
        expect.at_most("the speed", worst(speeds), 0.5 / STEP);
        let apart = universe.get(first)?.position().distance(universe.get(second)?.position());
        expect.at_least("the distance", apart, 0.5 - GIVE);
    }
    Ok(())
}
