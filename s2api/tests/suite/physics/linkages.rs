//! Pendulums and closed loops against answers that were computed independently, to 2%.

use std::f64::consts::TAU;

use super::fixture::*;
use super::reference::{case, list, number, vector};

/// A square bar of 1 kg between two points, which touches nothing.
fn bar(from: DVec3, to: DVec3, side: f64) -> Object {
    let shape = Shape::cuboid([from.distance(to), side, side]).filter(Filter::NONE);
    let turn = DQuat::from_rotation_arc(DVec3::X, (to - from).normalize());
    Object::dynamic(shape).mass(1.0).pose((from.midpoint(to), turn))
}

#[test]
#[ignore = "reads ../shared"]
fn a_rod_with_a_particle_swings_with_its_period() -> Result<()> {
    let (case, mut expect) = (case("pendulum"), Expect::default());
    let setup = |name: &str| number(&case["setup"][name]);
    for run in list(&case["runs"]) {
        let turn = DQuat::from_rotation_z(number(&run["initial_angle"]));
        let tip = turn * DVec3::NEG_Y * setup("rod_length");
        let mut universe = awake()?;
        let rod =
            Object::dynamic(Shape::cylinder(DVec3::Y, setup("rod_radius"), setup("rod_length")));
        let rod = universe.add(rod.mass(setup("rod_mass")).pose((tip / 2.0, turn)))?;
        let bob =
            universe.add(ball(0.05).mass(setup("particle_mass")).model(Model::Particle).at(tip))?;
        universe.add(Constraint::hinge(World, rod).axis(DVec3::Z).at(DVec3::ZERO))?;
        universe.add(Constraint::ball(rod, bob).at(tip))?;
        let across = universe.record(8.0, |it| Ok(it.get(bob)?.position().x))?;
        expect.percent("the period", period(&across), number(&run["period"]), 2.0);
    }
    Ok(())
}

/// Twice a turn all five bars are in line, and the linkage could fold.
#[test]
#[ignore = "reads ../shared"]
fn a_double_four_bar_turns_through_its_singular_poses() -> Result<()> {
    let (case, mut universe) = (case("double_four_bar"), awake()?);
    let hinge = |joint: Constraint, at: DVec3| joint.axis(DVec3::Z).at(at);
    let (mut cranks, mut pivots) = (Vec::new(), Vec::new());
    for foot in list(&case["setup"]["ground_hinges"]).iter().map(vector) {
        let crank = bar(foot, foot + DVec3::Y, 0.02).velocity(DVec3::X / 2.0);
        let crank = universe.add(crank.angular_velocity(DVec3::NEG_Z))?;
        pivots.push(universe.add(hinge(Constraint::hinge(World, crank), foot))?);
        cranks.push((crank, foot + DVec3::Y));
    }
    for &[(left, from), (right, to)] in cranks.array_windows() {
        let coupler = universe.add(bar(from, to, 0.02).velocity(DVec3::X))?;
        universe.add(hinge(Constraint::hinge(left, coupler), from))?;
        universe.add(hinge(Constraint::hinge(right, coupler), to))?;
    }
    let angles = universe.record(10.0, |it| {
        pivots.iter().map(|&pivot| Ok(-it.get(pivot)?.position())).collect::<Result<Vec<_>>>()
    })?;
    let mut expect = Expect::default();
    let beyond_a_turn: Vec<_> = angles.iter().map(|now| now[0] - TAU).collect();
    let first_turn = crossings(&beyond_a_turn).first().copied().unwrap_or(f64::NAN);
    expect.percent("the period", first_turn, number(&case["period"]), 2.0);
    let spread = angles.iter().flat_map(|now| [now[1] - now[0], now[2] - now[0]]);
    expect.at_most("the angle between the cranks", worst(spread), 0.05);
    Ok(())
}

/// One of its thirty equations is redundant, and it moves only because of that.
#[test]
#[ignore = "reads ../shared"]
fn a_bricard_linkage_swings_with_its_period() -> Result<()> {
    let (case, mut universe) = (case("bricard"), awake()?);
    let [points, axes] = ["hinge_points", "hinge_axes"]
        .map(|name| list(&case["setup"][name]).iter().map(vector).collect::<Vec<_>>());
    let section = number(&case["setup"]["bar_section"]);
    let bars =
        universe.add_all(points.array_windows().map(|&[from, to]| bar(from, to, section)))?;
    let inner = bars.array_windows().map(|&[a, b]| Constraint::hinge(a, b));
    let all = [Constraint::hinge(World, bars[0])]
        .into_iter()
        .chain(inner)
        .chain([Constraint::hinge(World, bars[4])]);
    let hinges = universe.add_all(
        all.zip(points.iter().zip(&axes)).map(|(it, (&at, &axis))| it.axis(axis).at(at)),
    )?;
    let rates = universe.record(10.0, |it| Ok(it.get(hinges[0])?.velocity()))?;
    Expect::default().percent("the period", period(&rates), number(&case["period"]), 2.0);
    Ok(())
}

/// Two of the cubes are welded and the third is hinged, and the root's frame is far from them all.
#[test]
fn a_jointed_object_lands_flat_with_its_whole_weight() -> Result<()> {
    let mut universe = awake()?;
    let floor = universe.add(ground())?;
    let cube = |x: f64| Part::new(Shape::cube(0.4).at([x, 0.0, 0.0])).mass(2.0);
    let object = Object::new("first", cube(3.0))
        .part("second", cube(0.0), Joint::fixed("first", [4.0, 0.0, 0.0]))
        .part("third", cube(0.5), Joint::hinge("second", [0.5, 0.0, 0.0], DVec3::Z));
    let object = universe.add(object.at([0.0, 0.7, 0.0]))?;
    universe.run(3.0)?;
    let mut expect = Expect::default();
    for part in universe.get(object)?.parts() {
        expect.near("the height", part.center_of_mass().y, 0.2, GIVE);
        expect.at_most("the speed", part.velocity_at(part.center_of_mass()).length(), REST);
    }
    expect.percent("the load", -universe.get(floor)?.root().contact_force().y, 6.0 * GRAVITY, 1.0);
    Ok(())
}
