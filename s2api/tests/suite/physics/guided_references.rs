//! Pulleys, curves and surfaces against answers that were computed independently: to 1e-4 over the
//! whole series with RK4, and to 2% on periods, accelerations and steady forces by default.

use super::fixture::*;
use super::reference::{case, list, number, vector};
use serde_json::Value;
use std::f64::consts::{FRAC_PI_2, TAU};

const FINE_STEP: f64 = 1e-3;

fn fine() -> System {
    System::new().integrator(Integrator::Rk4).precision(Precision::F64).time_step(FINE_STEP)
}

fn particle(mass: &Value, position: DVec3) -> Object {
    ball(0.01).mass(number(mass)).at(position).model(Model::Particle).filter(Filter::NONE)
}

/// The worst of what `miss` gives at each of a series' times, by its index.
fn worst_miss(
    universe: &mut Universe,
    series: &Value,
    miss: impl Fn(&Universe, usize) -> Result<f64>,
) -> Result<f64> {
    let mut misses = Vec::new();
    for (index, time) in list(&series["t"]).iter().enumerate() {
        universe.run(number(time) - universe.time())?;
        misses.push(miss(universe, index)?);
    }
    Ok(worst(misses))
}

/// A pulley that has inertia is a wheel with a rack on each side.
fn atwood(
    system: System,
    setup: &Value,
    inertia: f64,
) -> Result<(Universe, ObjectHandle, Vec<ConstraintHandle>)> {
    let (mut universe, radius) = (awake_with(system)?, number(&setup["pulley_radius"]));
    let tops = [-radius, radius].map(|x| DVec3::X * x);
    let blocks = [0, 1].map(|side| particle(&setup["masses"][side], tops[side] - DVec3::Y * 9.0));
    let blocks = universe.add_all(blocks)?;
    let mut ropes = Vec::new();
    if inertia == 0.0 {
        let [left, right] = tops.map(|top| Connector::point(World, top));
        ropes.push(universe.add(Constraint::pulley(blocks[0], left, right, blocks[1], 1.0))?);
    } else {
        let wheel = universe.add(flywheel(inertia))?;
        let axle = universe.add(Constraint::hinge(World, wheel).axis(DVec3::Z))?;
        for (&block, top) in blocks.iter().zip(tops) {
            let drop = universe.add(Constraint::point_on_line(World, block).axis(DVec3::Y))?;
            ropes.push(universe.add(Constraint::rack_and_pinion(axle, drop, top.x))?);
        }
    }
    Ok((universe, blocks[0], ropes))
}

#[test]
#[ignore = "reads ../shared"]
fn an_atwood_machine_matches_with_and_without_inertia() -> Result<()> {
    let (case, mut expect) = (case("atwood"), Expect::default());
    for run in list(&case["runs"]) {
        for (system, percent) in [(fine(), 1e-3), (System::new(), 2.0)] {
            let (inertia, acceleration) =
                (number(&run["pulley_inertia"]), number(&run["acceleration"]));
            expect.case(format_args!("{inertia} kg·m², to {percent}%"));
            let (mut universe, heavy, ropes) = atwood(system, &case["setup"], inertia)?;
            expect.percent(
                "the fall",
                -universe.travel(heavy, 2.0)?.y,
                2.0 * acceleration,
                percent,
            );
            expect.percent(
                "the speed",
                -universe.get(heavy)?.velocity().y,
                2.0 * acceleration,
                percent,
            );
            for (&rope, tension) in ropes.iter().zip(list(&run["tensions"])) {
                expect.percent(
                    "a tension",
                    universe.get(rope)?.force().y,
                    number(tension),
                    percent,
                );
            }
        }
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn a_counterweight_swings_a_door() -> Result<()> {
    let (case, mut expect) = (case("counterweight_door"), Expect::default());
    let setup = &case["setup"];
    let build = |system| -> Result<_> {
        let (mut universe, centre) = (awake_with(system)?, vector(&setup["door_centre"]));
        let door = Object::dynamic(Shape::cuboid(vector(&setup["door_size"])));
        let door = universe.add(door.mass(number(&setup["door_mass"])).at(centre))?;
        let hinge = universe.add(Constraint::hinge(World, door).at(DVec3::ZERO).axis(DVec3::Y))?;
        let weight =
            particle(&setup["counterweight_mass"], vector(&setup["counterweight_position"]));
        let (weight, pulley) =
            (universe.add(weight)?, Connector::point(World, vector(&setup["pulley"])));
        let handle = Connector::point(door, vector(&setup["handle"]) - centre);
        let rope = Constraint::pulley(handle, &pulley, &pulley, weight, 1.0);
        let rope = universe.add(rope.limits(0.0, number(&setup["rope_length"])))?;
        Ok((universe, hinge, weight, rope))
    };
    let (mut universe, hinge, weight, _) = build(fine())?;
    let miss = worst_miss(&mut universe, &case, |universe, index| {
        let angle = universe.get(hinge)?.position() - number(&case["angle"][index]);
        Ok(worst([
            angle,
            universe.get(weight)?.position().y - number(&case["counterweight_y"][index]),
        ]))
    })?;
    expect.at_most("the miss with RK4", miss, 1e-4);

    let (mut universe, hinge, _, rope) = build(System::new())?;
    let (angles, tensions): (Vec<_>, Vec<_>) = universe
        .record(6.0, |it| Ok((it.get(hinge)?.position() - FRAC_PI_2, it.get(rope)?.force().y)))?
        .into_iter()
        .unzip();
    expect.percent("the period", period(&angles), number(&case["period"]), 2.0);
    expect.percent(
        "the time to open",
        crossings(&angles)[0],
        number(&case["time_to_90_degrees"]),
        2.0,
    );
    expect.percent("the early tension", tensions[5], number(&case["tension"][1]), 2.0);
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn a_bead_slides_down_a_helix() -> Result<()> {
    let (case, mut expect) = (case("helix_bead"), Expect::default());
    let (radius, pitch) = (number(&case["setup"]["radius"]), number(&case["setup"]["pitch"]));
    let point = |turns: f64| {
        dvec3(radius * (TAU * turns).cos(), -pitch * turns, radius * (TAU * turns).sin())
    };
    let helix = Curve::spline((0..=4 * 64).map(|index| point(f64::from(index) / 64.0)))?;
    let build = |system| -> Result<_> {
        let mut universe = awake_with(system)?;
        let bead = universe.add(particle(&case["setup"]["mass"], point(0.0)))?;
        let wire =
            universe.add(Constraint::point_on_curve(Connector::curve(World, &helix), bead))?;
        Ok((universe, bead, wire))
    };
    let (mut universe, bead, wire) = build(fine())?;
    let miss = worst_miss(&mut universe, &case, |universe, index| {
        let angle = universe.get(wire)?.position() / radius.hypot(pitch / TAU);
        let distance = universe.get(bead)?.position().distance(vector(&case["position"][index]));
        Ok(worst([distance, angle - number(&case["angle"][index])]))
    })?;
    expect.at_most("the miss with RK4", miss, 1e-4);

    let (mut universe, bead, wire) = build(System::new())?;
    universe.run(4.0)?;
    let (acceleration, force) =
        (number(&case["acceleration_along_rail"]), vector(&case["rail_force"][40]));
    expect.percent(
        "the acceleration",
        universe.get(bead)?.velocity().length() / 4.0,
        acceleration,
        2.0,
    );
    expect.percent("the rail's force", universe.get(wire)?.force().length(), force.length(), 2.0);
    expect.percent("its upward part", universe.get(wire)?.force().y, force.y, 2.0);
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn a_particle_slides_in_a_bowl_that_slides() -> Result<()> {
    let (case, mut expect) = (case("sliding_bowl"), Expect::default());
    let setup = &case["setup"];
    let build = |system, run: &Value| -> Result<_> {
        let mut universe = awake_with(system)?;
        let bowl =
            particle(&setup["bowl_mass"], DVec3::ZERO).lock_translation([false, true, false]);
        let bead = particle(&setup["particle_mass"], vector(&setup["particle_position"]));
        let (bowl, bead) =
            (universe.add(bowl)?, universe.add(bead.velocity(vector(&run["particle_velocity"])))?);
        let inside = Connector::surface(bowl, Shape::sphere(number(&setup["radius"])));
        let touch = universe.add(Constraint::point_on_surface(inside, bead))?;
        Ok((universe, bowl, bead, touch))
    };
    for run in list(&case["runs"]) {
        expect.case(&run["particle_velocity"]);
        let (mut universe, bowl, bead, _) = build(fine(), run)?;
        let miss = worst_miss(&mut universe, run, |universe, index| {
            let bowl = universe.get(bowl)?.position().distance(vector(&run["bowl"][index]));
            Ok(worst([
                bowl,
                universe.get(bead)?.position().distance(vector(&run["particle"][index])),
            ]))
        })?;
        expect.at_most("the miss with RK4", miss, 1e-4);
    }
    let run = &case["runs"][0];
    let (mut universe, bowl, bead, touch) = build(System::new(), run)?;
    universe.step()?;
    expect.percent(
        "the first force",
        universe.get(touch)?.force().length(),
        number(&run["normal_force"][0]),
        2.0,
    );
    let swing =
        universe.record(3.0, |it| Ok(it.get(bead)?.position().x - it.get(bowl)?.position().x))?;
    expect.percent("the period", period(&swing), number(&run["period"]), 2.0);
    Ok(())
}
