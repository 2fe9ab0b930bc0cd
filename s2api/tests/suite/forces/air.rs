//! Drag, lift and wind.

use super::*;

/// Of a mass whose drag coefficient times area is `drag`, and which displaces `volume`.
fn terminal_speed(mass: f64, volume: f64, drag: f64) -> f64 {
    (2.0 * (mass - AIR * volume) * GRAVITY / (AIR * drag)).sqrt()
}

fn bare(coefficient: f64) -> Drag {
    Drag::new(coefficient).skin(0.0)
}

#[test]
fn a_ball_nears_its_terminal_speed_as_the_hyperbolic_tangent() -> Result<()> {
    let mut expect = Expect::default();
    let (radius, mass) = (0.11, 0.43);
    let volume = 4.0 / 3.0 * PI * f64::powi(radius, 3);
    let most = terminal_speed(mass, volume, 0.47 * PI * radius * radius);
    for (name, system) in systems() {
        expect.case(name);
        let mut universe = awake_with(system)?;
        universe.add(Fluid::air())?;
        let ball =
            universe.add(Object::dynamic(Shape::sphere(radius).drag(bare(0.47))).mass(mass))?;
        for seconds in [1.0, 2.0, 3.0] {
            universe.run(1.0)?;
            let exact = most * (seconds * GRAVITY * (1.0 - AIR * volume / mass) / most).tanh();
            expect.percent("the speed", -universe.get(ball)?.velocity().y, exact, 0.05);
        }
    }
    Ok(())
}

#[test]
fn each_shape_has_the_drag_of_its_outline() -> Result<()> {
    let mut expect = Expect::default();
    let corners = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -0.2 } else { 0.2 }));
    let square = [[-0.3, 0.0, -0.3], [0.3, 0.0, -0.3], [0.3, 0.0, 0.3], [-0.3, 0.0, 0.3]];
    let pair = [-0.3, 0.3].map(|x| (DVec3::X * x, Geometry::sphere(0.2).unwrap()));
    for (name, shape, area) in [
        ("box", Shape::cuboid([0.5, 0.1, 0.3]), 0.15),
        ("disc", Shape::cylinder(DVec3::Y, 0.2, 0.1), PI * 0.04),
        ("log", Shape::cylinder(DVec3::X, 0.1, 0.8), 0.16),
        ("capsule, side on", Shape::capsule([1.0, 0.0, 1.0], 0.1, 0.8), 0.16 + PI * 0.01),
        ("capsule, end on", Shape::capsule(DVec3::Y, 0.2, 0.3), PI * 0.04),
        ("hull", Shape::hull(corners), 0.16),
        ("open mesh", Shape::mesh(square, [[0, 1, 2], [0, 2, 3]]), 0.36),
        ("compound", Shape::compound(pair), PI * 0.08),
    ] {
        expect.case(name);
        let mut universe = filled_with(Fluid::wind([0.0, 20.0, 0.0]))?;
        universe.set_gravity(DVec3::ZERO)?;
        let held = universe.add(Object::dynamic(shape.drag(bare(0.8))).mass(5.0))?;
        let balance = universe.add(Constraint::fixed(World, held))?;
        universe.run(0.5)?;
        let drag = DVec3::Y * (0.5 * AIR * 0.8 * area * 400.0);
        expect.vector_percent("the drag", -universe.get(balance)?.force(), drag, 0.1);
    }
    Ok(())
}

/// A gram for each square metre would be blown apart in one explicit step.
#[test]
fn the_lightest_sheet_sinks_steadily_at_its_terminal_speed() -> Result<()> {
    let mut expect = Expect::default();
    for mass in [0.08, 1e-3, 2e-5] {
        expect.case(mass);
        let mut universe = filled_with(Fluid::air())?;
        let sheet = Shape::cuboid([1.0, 1e-5, 1.0]).drag(Drag::plate());
        let sheet = universe.add(Object::dynamic(sheet).mass(mass).velocity([0.0, -30.0, 0.0]))?;
        let speeds = universe.record(1.0, |it| Ok(-it.get(sheet)?.velocity().y))?;
        expect.that("it only slows", speeds.windows(2).all(|it| it[1] <= it[0] + 1e-6));
        expect.percent("the speed", speeds[59], terminal_speed(mass, 1e-5, 1.2), 0.1);
    }
    Ok(())
}

#[test]
fn leaves_that_are_flung_tumbling_lose_their_energy() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = filled_with(Fluid::air())?;
    universe.set_gravity(DVec3::ZERO)?;
    let mut leaves = Vec::new();
    for index in 0..24 {
        let wave =
            |phase: f64| dvec3(1.0, 2.3, 3.7).map(|it| (it * f64::from(index) + phase).sin());
        let drag = [Drag::plate(), Drag::wing(4.0), Drag::new(1.0)][index as usize % 3];
        let shape = Shape::cuboid([0.2, 1e-4, 0.05]).drag(drag).filter(Filter::NONE);
        let leaf = Object::dynamic(shape).mass(1e-2 / f64::powi(2.0, index / 2));
        let leaf =
            universe.add(leaf.velocity(wave(0.4) * 30.0).angular_velocity(wave(2.0) * 20.0))?;
        leaves.push((leaf, universe.get(leaf)?.kinetic_energy()));
    }
    for step in 0..600 {
        universe.step()?;
        for &(leaf, energy) in &leaves {
            let most = if step < 599 { 1.0 } else { 0.2 };
            expect.at_most(
                "its share of energy",
                universe.get(leaf)?.kinetic_energy() / energy,
                most,
            );
        }
    }
    Ok(())
}

/// The canopy alone is far too light for an explicit step, and the load is not its own.
#[test]
fn a_parachute_brings_its_load_down_at_the_same_speed_in_every_model() -> Result<()> {
    let mut expect = Expect::default();
    let canopy = Part::new(Shape::cuboid([5.0, 1e-4, 5.0]).drag(bare(1.3))).mass(0.05);
    let jumper = Object::dynamic(Shape::sphere(0.1).drag(Drag::NONE)).mass(80.0).part(
        "canopy",
        canopy,
        Joint::slider("root", [0.0, 5.0, 0.0], DVec3::Y).limits(-1.0, 0.0),
    );
    let exact = terminal_speed(80.05, 0.0067, 1.3 * 25.0);
    for model in [Model::Maximal, Model::Reduced, Model::Rigid, Model::Particle] {
        expect.case(model);
        let mut universe = filled_with(Fluid::air())?;
        let jumper = universe.add(jumper.clone().model(model).velocity([0.0, -50.0, 0.0]))?;
        universe.run(3.0)?;
        expect.vector_percent(
            "the velocity",
            universe.get(jumper)?.velocity(),
            -DVec3::Y * exact,
            0.1,
        );
        expect.near("the mass", universe.get(jumper)?.mass(), 80.05, 1e-9);
    }
    Ok(())
}

#[test]
fn a_wing_has_the_lift_and_the_induced_drag_of_lifting_line_theory_and_stalls() -> Result<()> {
    let mut expect = Expect::default();
    let coefficients = |angle: f64| -> Result<(DVec3, f64)> {
        let mut universe = filled_with(Fluid::wind([-20.0, 0.0, 0.0]))?;
        universe.set_gravity(DVec3::ZERO)?;
        let wing = Shape::cuboid([0.5, 0.01, 4.0]).drag(Drag::wing(8.0).skin(0.0));
        let wing = universe.add(Object::dynamic(wing).rotation(DQuat::from_rotation_z(angle)))?;
        let balance = universe.add(Constraint::fixed(World, wing))?;
        universe.run(0.5)?;
        let (balance, scale) = (universe.get(balance)?, 0.5 * AIR * 400.0 * 2.0);
        Ok((-balance.force() / scale, -balance.torque().z / scale / 0.5))
    };
    let (force, moment) = coefficients(0.08)?;
    // Prandtl's slope for an elliptic wing, which is 2.5% over Helmbold's at this aspect ratio.
    expect.percent("the lift", force.y, 2.0 * PI * 0.08 / (1.0 + 2.0 / 8.0), 3.5);
    expect.percent("the drag", -force.x, force.y * force.y / (PI * 8.0), 3.0);
    expect.percent("the centre of pressure", moment / force.y, 0.25, 2.0);
    expect.at_most(
        "the lift past the stall",
        coefficients(0.55)?.0.y,
        0.6 * coefficients(0.26)?.0.y,
    );
    expect.vector("face on", coefficients(PI / 2.0)?.0, dvec3(-1.2, 0.0, 0.0), 1e-3);
    Ok(())
}

/// Wing and tail meet the air at the angles at which their moments cancel, which sets the glide.
#[test]
fn a_glider_trims_itself_and_glides_at_its_lift_over_its_drag() -> Result<()> {
    let mut expect = Expect::default();
    let slope = |ratio: f64| 2.0 * PI * ratio / (2.0 + (ratio * ratio + 4.0).sqrt());
    let (areas, slopes, trim) = ([0.4, 0.06], [slope(10.0), slope(6.0)], 0.12);
    // Each quarter chord, from the centre of mass.
    let arms = [-0.03, -0.8];
    let tail_angle = -trim * areas[0] * slopes[0] * arms[0] / (areas[1] * slopes[1] * arms[1]);
    let wing =
        Shape::cuboid([0.2, 0.002, 2.0]).at([arms[0] - 0.05, 0.0, 0.0]).drag(Drag::wing(10.0));
    let tail =
        Shape::cuboid([0.1, 0.002, 0.6]).at([arms[1] - 0.025, 0.0, 0.0]).drag(Drag::wing(6.0));
    let inertia = DMat3::from_diagonal(dvec3(0.2, 0.3, 0.1));
    let glider = Part::new(wing)
        .shape(tail.rotation(DQuat::from_rotation_z(tail_angle - trim)))
        .mass_properties(MassProperties { mass: 1.5, center: DVec3::ZERO, inertia });

    let lifts = [slopes[0] * trim, slopes[1] * tail_angle];
    let lift = lifts[0] * areas[0] + lifts[1] * areas[1];
    let drags = [(0, 10.0), (1, 6.0)]
        .map(|(at, ratio)| (0.01 + lifts[at].powi(2) / (PI * ratio)) * areas[at]);
    let mut universe = filled_with(Fluid::air())?;
    let glider = universe.add(Object::dynamic(glider).velocity([11.0, -1.0, 0.0]))?;
    universe.run(90.0)?;
    let way = universe.travel(glider, 30.0)?;
    expect.percent("the glide ratio", way.x / -way.y, lift / (drags[0] + drags[1]), 2.0);
    expect.percent("the speed", way.length() / 30.0, terminal_speed(1.5, 0.0, lift), 2.0);
    Ok(())
}

/// Its swing, of 4 rad in a step, is far too fast for an explicit one.
#[test]
fn a_fast_dart_turns_into_the_wind() -> Result<()> {
    let fin = |size| Shape::cuboid(size).at([-0.1, 0.0, 0.0]).drag(Drag::plate()).density(100.0);
    let dart = Part::new(Shape::sphere(0.005).density(8000.0))
        .shape(fin([0.05, 1e-4, 0.04]))
        .shape(fin([0.05, 0.04, 1e-4]));
    let mut universe = filled_with(Fluid::air())?;
    let dart = universe.add(Object::dynamic(dart).velocity([80.0, 15.0, 10.0]))?;
    universe.run(0.5)?;
    let angles = universe.record(0.5, |it| {
        let dart = it.get(dart)?;
        Ok(dart.velocity().angle_between(dart.rotation() * DVec3::X))
    })?;
    assert!(worst(angles.iter().copied()) < 0.02, "{angles:?}");
    Ok(())
}

/// Each link is pushed along its normal by ½·ρ·c·A·v²·cos θ, against its weight times sin θ.
#[test]
fn a_light_chain_streams_straight_at_the_angle_at_which_wind_and_weight_balance() -> Result<()> {
    let mut expect = Expect::default();
    let link =
        Part::new(Shape::cylinder(DVec3::Y, 0.01, 0.25).at([0.0, -0.125, 0.0]).drag(bare(1.0)));
    let mut chain = Object::new("0", Part::empty()).fixed_base(true);
    for index in 1..=8 {
        let pin = Joint::hinge((index - 1).to_string(), [0.0, -0.25, 0.0], DVec3::Z).damper(1e-3);
        chain = chain.part(index.to_string(), link.clone().mass(0.005), pin);
    }
    for model in [Model::Maximal, Model::Reduced] {
        expect.case(model);
        let mut universe = filled_with(Fluid::wind([6.0, 0.0, 0.0]))?;
        let chain = universe.add(chain.clone().model(model))?;
        universe.run(8.0)?;
        let weight = (0.005 - AIR * PI * 1e-4 * 0.25) * GRAVITY;
        for part in universe.get(chain)?.parts().skip(1) {
            let along = part.rotation() * -DVec3::Y;
            expect.percent("the slant", along.x / -along.y, 0.5 * AIR * 0.005 * 36.0 / weight, 1.0);
        }
    }
    Ok(())
}

#[test]
fn gusts_have_their_mean_and_their_strength_and_depend_on_the_seed_alone() -> Result<()> {
    let mut expect = Expect::default();
    let series = |seed| {
        let mut universe = Universe::with_system(System::new().time_step(0.5))?;
        universe.add(Fluid::wind([5.0, 0.0, 0.0]).gusts(2.0, 4.0).seed(seed))?;
        universe.record(600.0, |it| it.fluid_velocity([1.0, 2.0, 3.0]))
    };
    let winds = series(1)?;
    let mean = winds.iter().sum::<DVec3>() / 1200.0;
    let spread = winds.iter().map(|it| it.distance_squared(mean)).sum::<f64>() / 1200.0;
    expect.vector("the mean", mean, dvec3(5.0, 0.0, 0.0), 0.02);
    expect.percent("the root mean square", spread.sqrt(), 2.0, 2.0);
    expect.that("a seed repeats, and another doesn't", winds == series(1)? && winds != series(2)?);
    Ok(())
}

#[test]
fn gusts_keep_awake_only_what_they_could_move() -> Result<()> {
    let mut universe = Universe::new();
    universe.add(ground())?;
    universe.add(Fluid::air().gusts(1.0, 20.0))?;
    let rock = universe.add(cube().mass(300.0).at([0.0, 0.25, 0.0]))?;
    let carton = universe.add(cube().mass(0.5).at([2.0, 0.25, 0.0]))?;
    universe.run(2.0)?;
    assert!(universe.get(rock)?.is_asleep() && !universe.get(carton)?.is_asleep());
    Ok(())
}

#[test]
fn a_draught_replaces_the_still_air_in_its_region_alone() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = filled_with(Fluid::air())?;
    let shaft = Aabb::from_center(DVec3::ZERO, dvec3(1.0, 1e3, 1.0));
    universe.add(Fluid::wind([0.0, 4.0, 0.0]).region(shaft))?;
    let ball = Object::dynamic(Shape::sphere(0.2).drag(bare(0.5))).mass(0.1);
    let balls = universe.add_all([0.0, 3.0].map(|x| ball.clone().at([x, 0.0, 0.0])))?;
    universe.run(6.0)?;
    let sinking = terminal_speed(0.1, 4.0 / 3.0 * PI * 0.008, 0.5 * PI * 0.04);
    expect.near("inside", universe.get(balls[0])?.velocity().y, 4.0 - sinking, 1e-3);
    expect.near("outside", universe.get(balls[1])?.velocity().y, -sinking, 1e-3);
    Ok(())
}
