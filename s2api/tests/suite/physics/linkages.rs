//! Pendulums and closed loops against answers that were computed independently: to 2% with the
//! default scheme, and to 10⁻⁴ over a whole series with RK4.

use std::f64::consts::TAU;

use s2api::Integrator;
use serde_json::Value;

use super::fixture::*;
use super::menagerie::mesh_floor;
use super::reference::{case, list, number, vector};

/// A square bar of 1 kg between two points, which touches nothing.
fn bar(from: DVec3, to: DVec3, side: f64) -> Object {
    let shape = Shape::cuboid([from.distance(to), side, side]).filter(Filter::NONE);
    let turn = DQuat::from_rotation_arc(DVec3::X, (to - from).normalize());
    Object::dynamic(shape).mass(1.0).pose((from.midpoint(to), turn))
}

/// A mechanism as one Object, and what its joints should read.
struct Linkage {
    universe: Universe,
    object: ObjectHandle,
    /// The first few are read.
    joints: Vec<JointHandle>,
    /// Times, each with an angle for those joints.
    series: Vec<(f64, Vec<f64>)>,
}

impl Linkage {
    /// The first Object is the post. `angles` is given an index into the case's times.
    fn new(
        mut universe: Universe,
        model: Model,
        objects: &[ObjectHandle],
        case: &Value,
        angles: impl Fn(usize) -> Vec<f64>,
    ) -> Result<Self> {
        let (_, joints) = assemble(&mut universe, model, objects)?;
        let series =
            list(&case["t"]).iter().enumerate().map(|(at, time)| (number(time), angles(at)));
        Ok(Self { universe, object: objects[0], joints, series: series.collect() })
    }

    /// Runs through its series, calling `each` before every step, and gives the worst error.
    fn error(mut self, each: impl Fn(&mut Universe, ObjectHandle) -> Result<()>) -> Result<f64> {
        let mut errors = Vec::new();
        for (time, angles) in self.series {
            self.universe.drive(time - self.universe.time(), |it| each(it, self.object))?;
            for (&joint, angle) in self.joints.iter().zip(angles) {
                errors.push(self.universe.get(joint)?.position() - angle);
            }
        }
        Ok(worst(errors))
    }
}

/// A rod that hangs from a point, at an angle from straight down. It comes with its other end.
fn rod(setup: &Value, from: DVec3, angle: f64) -> (Object, DVec3) {
    let [radius, length, mass] =
        ["rod_radius", "rod_length", "rod_mass"].map(|it| number(&setup[it]));
    let turn = DQuat::from_rotation_z(angle);
    let tip = from + turn * DVec3::NEG_Y * length;
    let shape = Shape::cylinder(DVec3::Y, radius, length).filter(Filter::NONE);
    (Object::dynamic(shape).mass(mass).pose((from.midpoint(tip), turn)), tip)
}

fn hinge(first: ObjectHandle, second: ObjectHandle, at: DVec3) -> Constraint {
    Constraint::hinge(first, second).axis(DVec3::Z).at(at)
}

/// The particle stays an Object of its own.
fn pendulum(system: System, model: Model, run: usize) -> Result<Linkage> {
    let (case, mut universe) = (case("pendulum"), awake_with(system)?);
    let (setup, run) = (&case["setup"], &case["runs"][run]);
    let start = number(&run["initial_angle"]);
    let (rod, tip) = rod(setup, DVec3::ZERO, start);
    let objects = universe.add_all([post(), rod])?;
    let bob = ball(0.05).mass(number(&setup["particle_mass"])).model(Model::Particle).at(tip);
    let bob = universe.add(bob)?;
    universe.add(hinge(objects[0], objects[1], DVec3::ZERO).start(start))?;
    universe.add(Constraint::ball(objects[1], bob).at(tip))?;
    Linkage::new(universe, model, &objects, run, |at| vec![number(&run["angle"][at])])
}

fn double_pendulum(system: System, model: Model) -> Result<Linkage> {
    let (case, mut universe) = (case("double_pendulum"), awake_with(system)?);
    let angles = |at: usize| [0, 1].map(|rod| number(&case["angles"][at][rod]));
    let [upper, lower] = angles(0);
    let (first, elbow) = rod(&case["setup"], DVec3::ZERO, upper);
    let objects = universe.add_all([post(), first, rod(&case["setup"], elbow, lower).0])?;
    universe.add(hinge(objects[0], objects[1], DVec3::ZERO).start(upper))?;
    universe.add(hinge(objects[1], objects[2], elbow).start(lower - upper))?;
    Linkage::new(universe, model, &objects, &case, |at| {
        vec![angles(at)[0], angles(at)[1] - angles(at)[0]]
    })
}

/// Twice a turn all five bars are in line, and the linkage could fold.
fn double_four_bar(system: System, model: Model) -> Result<Linkage> {
    let (case, mut universe) = (case("double_four_bar"), awake_with(system)?);
    let across = number(&case["setup"]["bar_inertia_across"]);
    let inertia = DMat3::from_diagonal(dvec3(1e-4, across, across));
    let slender = MassProperties { mass: 1.0, center: DVec3::ZERO, inertia };
    let bar = |from, to| bar(from, to, 0.02).mass_properties(slender);
    let (mut objects, mut cranks) = (vec![universe.add(post())?], Vec::new());
    for foot in list(&case["setup"]["ground_hinges"]).iter().map(vector) {
        let crank = bar(foot, foot + DVec3::Y).velocity(DVec3::X / 2.0);
        let crank = universe.add(crank.angular_velocity(DVec3::NEG_Z))?;
        universe.add(hinge(objects[0], crank, foot))?;
        objects.push(crank);
        cranks.push((crank, foot + DVec3::Y));
    }
    for &[(left, from), (right, to)] in cranks.array_windows() {
        let coupler = universe.add(bar(from, to).velocity(DVec3::X))?;
        universe.add_all([hinge(left, coupler, from), hinge(right, coupler, to)])?;
        objects.push(coupler);
    }
    Linkage::new(universe, model, &objects, &case, |at| vec![-number(&case["angle"][at]); 3])
}

/// One of its thirty equations is redundant, and it moves only because of that.
fn bricard(system: System, model: Model) -> Result<Linkage> {
    let (case, mut universe) = (case("bricard"), awake_with(system)?);
    let [points, axes] = ["hinge_points", "hinge_axes"]
        .map(|name| list(&case["setup"][name]).iter().map(vector).collect::<Vec<_>>());
    let section = number(&case["setup"]["bar_section"]);
    let bars = points.array_windows().map(|&[from, to]| bar(from, to, section));
    let objects = universe.add_all([post()].into_iter().chain(bars))?;
    for (index, (&at, &axis)) in points.iter().zip(&axes).enumerate() {
        universe.add(hinge(objects[index], objects[(index + 1) % 6], at).axis(axis))?;
    }
    Linkage::new(universe, model, &objects, &case, |at| {
        list(&case["hinge_angles"][at]).iter().map(number).collect()
    })
}

type Build = fn(System, Model) -> Result<Linkage>;

const ALL: [(&str, Build); 5] = [
    ("pendulum from 90°", |system, model| pendulum(system, model, 0)),
    ("pendulum from 170°", |system, model| pendulum(system, model, 1)),
    ("double pendulum", double_pendulum),
    ("double four-bar", double_four_bar),
    ("Bricard", bricard),
];

in_both_models!(
    #[ignore = "reads ../shared"]
    rk4_follows_each_whole_series
);
fn rk4_follows_each_whole_series(model: Model) -> Result<()> {
    let system =
        System::new().integrator(Integrator::Rk4).precision(Precision::F64).time_step(0.001);
    let mut expect = Expect::default();
    for (name, build) in ALL {
        expect.case(name);
        let error = build(system.clone(), model)?.error(|_, _| Ok(()))?;
        println!("{name}: {error:.1e} rad");
        expect.at_most("the error", error, 1e-4);
    }
    Ok(())
}

/// A switch would erase any energy that a scheme keeps in its gaps, or in a staggered velocity.
#[test]
#[ignore = "reads ../shared"]
fn a_switch_at_every_step_strays_no_more_than_twice_the_worse_model() -> Result<()> {
    let mut expect = Expect::default();
    for (name, build) in ALL {
        expect.case(name);
        let alone = |model| build(System::new(), model)?.error(|_, _| Ok(()));
        let [maximal, reduced] = [alone(Model::Maximal)?, alone(Model::Reduced)?];
        let switched = build(System::new(), Model::Maximal)?.error(|universe, object| {
            let is_reduced = universe.get(object)?.model() == Model::Reduced;
            universe.switch(object, if is_reduced { Model::Maximal } else { Model::Reduced })
        })?;
        println!(
            "{name}: {switched:.1e} rad switched, {maximal:.1e} maximal, {reduced:.1e} reduced"
        );
        expect.at_most("the error", switched, 2.0 * worst([maximal, reduced]));
    }
    Ok(())
}

in_both_models!(
    #[ignore = "reads ../shared"]
    a_rod_with_a_particle_swings_with_its_period
);
fn a_rod_with_a_particle_swings_with_its_period(model: Model) -> Result<()> {
    let (case, mut expect) = (case("pendulum"), Expect::default());
    for (index, run) in list(&case["runs"]).iter().enumerate() {
        let Linkage { mut universe, joints, .. } = pendulum(System::new(), model, index)?;
        let angles = universe.record(8.0, |it| Ok(it.get(joints[0])?.position()))?;
        expect.percent("the period", period(&angles), number(&run["period"]), 2.0);
    }
    Ok(())
}

in_both_models!(
    #[ignore = "reads ../shared"]
    a_double_pendulum_follows_its_path
);
/// It has no period, so the bound is 2% of the 2 rad from which it starts.
fn a_double_pendulum_follows_its_path(model: Model) -> Result<()> {
    let error = double_pendulum(System::new(), model)?.error(|_, _| Ok(()))?;
    Expect::default().at_most("the error", error, 0.04);
    Ok(())
}

in_both_models!(
    #[ignore = "reads ../shared"]
    a_double_four_bar_turns_through_its_singular_poses
);
fn a_double_four_bar_turns_through_its_singular_poses(model: Model) -> Result<()> {
    let Linkage { mut universe, object, joints, .. } = double_four_bar(System::new(), model)?;
    assert_eq!(universe.mobility([object])?, 1);
    let angles = universe.record(10.0, |it| {
        joints[..3].iter().map(|&pivot| Ok(-it.get(pivot)?.position())).collect::<Result<Vec<_>>>()
    })?;
    let mut expect = Expect::default();
    let beyond_a_turn: Vec<_> = angles.iter().map(|now| now[0] - TAU).collect();
    let first_turn = crossings(&beyond_a_turn).first().copied().unwrap_or(f64::NAN);
    expect.percent("the period", first_turn, number(&case("double_four_bar")["period"]), 2.0);
    let expected = list(&case("double_four_bar")["angle"]).last().map_or(f64::NAN, number);
    // 0.1% of the five turns.
    expect.near("the last angle", angles[599][0], expected, 0.03);
    let spread = angles.iter().flat_map(|now| [now[1] - now[0], now[2] - now[0]]);
    expect.at_most("the angle between the cranks", worst(spread), 0.05);
    Ok(())
}

in_both_models!(
    #[ignore = "reads ../shared"]
    a_double_four_bar_keeps_its_energy_wherever_its_steps_fall
);
/// Of the 800 singular poses in these runs, some are hit almost exactly by a substep.
fn a_double_four_bar_keeps_its_energy_wherever_its_steps_fall(model: Model) -> Result<()> {
    let (energy, mut expect) = (number(&case("double_four_bar")["energy"]), Expect::default());
    for rate in (0..40).map(|index| 60.0 + 0.13 * f64::from(index)) {
        expect.case(format_args!("{rate} Hz"));
        let system = System::new().solver(Solver::Direct).time_step(1.0 / rate).substeps(4);
        let Linkage { mut universe, object, .. } = double_four_bar(system, model)?;
        universe.run(20.0)?;
        let it = universe.get(object)?;
        let left = it.kinetic_energy() + it.mass() * GRAVITY * it.center_of_mass().y;
        expect.percent("the energy", left, energy, 2.0);
    }
    Ok(())
}

in_both_models!(
    #[ignore = "reads ../shared"]
    a_bricard_linkage_swings_with_its_period
);
fn a_bricard_linkage_swings_with_its_period(model: Model) -> Result<()> {
    let Linkage { mut universe, object, joints, .. } = bricard(System::new(), model)?;
    let history =
        universe.record(10.0, |it| Ok((it.get(joints[0])?.velocity(), it.mobility([object])?)))?;
    let (rates, mobilities): (Vec<_>, Vec<_>) = history.into_iter().unzip();
    let mut expect = Expect::default();
    expect.percent("the period", period(&rates), number(&case("bricard")["period"]), 2.0);
    expect.that("it always has one way to move", mobilities.iter().all(|&it| it == 1));
    Ok(())
}

in_both_models!(a_jointed_object_lands_flat_with_its_whole_weight);
fn a_jointed_object_lands_flat_with_its_whole_weight(model: Model) -> Result<()> {
    let mut expect = Expect::default();
    // At 144 Hz, iteration lets it slip sideways by up to 16 mm as it lands.
    let methods = systems().into_iter().filter(|it| it.0 != "144 Hz");
    let plain = [("half-space", Shape::half_space(DVec3::Y)), ("mesh", mesh_floor())];
    for (((method, system), (name, floor)), drop) in each(each(methods, plain), [0.5, 4.0]) {
        expect.case(format!("{method}, {drop} m over a {name}"));
        expect_landing(&mut expect, (system, model), floor, drop)?;
    }
    Ok(())
}

/// Two of the cubes are welded and the third is hinged, and the root's frame is far from them all.
fn expect_landing(
    expect: &mut Expect,
    (system, model): (System, Model),
    floor: Shape,
    drop: f64,
) -> Result<()> {
    let mut universe = awake_with(system)?;
    let floor = universe.add(Object::fixed(floor))?;
    let cube = |x: f64| Part::new(Shape::cube(0.4).at([x, 0.0, 0.0])).mass(2.0);
    let object = Object::new("first", cube(3.0))
        .part("second", cube(0.0), Joint::fixed("first", [4.0, 0.0, 0.0]))
        .part("third", cube(0.5), Joint::hinge("second", [0.5, 0.0, 0.0], DVec3::Z));
    let object = universe.add(object.model(model).at([0.0, 0.2 + drop, 0.0]))?;
    universe.run(3.0)?;
    for (part, index) in universe.get(object)?.parts().zip(0..) {
        // Half the give each way, so that the two Models end within it of each other.
        let place = dvec3(3.0 + f64::from(index), 0.2, 0.0);
        expect.vector("the centre", part.center_of_mass(), place, GIVE / 2.0);
        expect.at_most("the speed", part.velocity_at(part.center_of_mass()).length(), REST);
    }
    expect.percent("the load", -universe.get(floor)?.root().contact_force().y, 6.0 * GRAVITY, 1.0);
    Ok(())
}
