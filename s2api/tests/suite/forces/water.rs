//! Buoyancy, and what floats.

use super::*;

fn tilt(universe: &Universe, object: ObjectHandle) -> Result<f64> {
    let up = universe.get(object)?.rotation() * DVec3::Y;
    Ok(up.x.atan2(up.y))
}

#[test]
fn each_shape_comes_to_its_draught_and_falls_asleep() -> Result<()> {
    let mut expect = Expect::default();
    // A trough whose section is a triangle, 2 m wide and 0.5 m deep, with its keel at the origin.
    let trough = [-1.5, 1.5].map(|z| [[0.0, 0.0, z], [1.0, 0.5, z], [-1.0, 0.5, z]]).concat();
    let faces =
        [[0, 2, 1], [3, 4, 5], [0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5]];
    let cap = PI * 0.09 * (0.5 - 0.1);
    let segment = 0.25 * f64::acos(0.4) - 0.2 * f64::sqrt(0.21);
    // Each with the volume at a draught of 0.3 m, and the height of its origin then.
    for (name, shape, volume, height) in [
        ("box", Shape::cuboid([2.0, 0.5, 3.0]), 1.8, -0.05),
        ("sphere", Shape::sphere(0.5), cap, 0.2),
        ("disc", Shape::cylinder(DVec3::Y, 1.0, 0.5), PI * 0.3, -0.05),
        ("log", Shape::cylinder(DVec3::X, 0.5, 3.0), 3.0 * segment, 0.2),
        ("capsule", Shape::capsule(DVec3::Z, 0.5, 3.0), 3.0 * segment + cap, 0.2),
        ("hull", Shape::hull(trough.clone()), 0.54, -0.3),
        ("mesh", Shape::mesh(trough, faces), 0.54, -0.3),
    ] {
        expect.case(name);
        let mut universe = Universe::new();
        universe.add(Fluid::water(7.0))?;
        let body = universe.add(Object::dynamic(shape).mass(WATER * volume).at([0.0, 8.0, 0.0]))?;
        universe.run(8.0)?;
        expect.that("it sleeps", universe.get(body)?.is_asleep());
        expect.near("the height", universe.get(body)?.position().y - 7.0, height, GIVE);
        universe.allow_sleep(false);
        universe.get_mut(body)?.wake();
        universe.run(8.0)?;
        expect.near("the height at last", universe.get(body)?.position().y - 7.0, height, 1e-5);
    }
    Ok(())
}

#[test]
fn a_barge_heaves_and_rolls_at_the_periods_of_hydrostatics_and_keeps_its_energy() -> Result<()> {
    let mut expect = Expect::default();
    let (beam, depth, draught) = (3.0, 1.0, 0.4);
    let metacentric = beam * beam / (12.0 * draught) + draught / 2.0 - depth / 2.0;
    let rolling =
        2.0 * PI * ((beam * beam + depth * depth) / 12.0 / (GRAVITY * metacentric)).sqrt();
    let barge = Object::dynamic(Shape::cuboid([beam, depth, 8.0]).density(400.0).drag(Drag::NONE));
    for (name, system) in systems() {
        expect.case(name);
        let mut universe = awake_with(system)?;
        universe.add(Fluid::water(0.0).settling(0.0))?;
        let heaver = universe.add(barge.clone().at([0.0, 0.15, 0.0]))?;
        let roller = universe
            .add(barge.clone().at([9.0, 0.1, 0.0]).rotation(DQuat::from_rotation_z(0.03)))?;
        let both = universe
            .record(10.0, |it| Ok((it.get(heaver)?.position().y - 0.1, tilt(it, roller)?)))?;
        let (heave, roll): (Vec<_>, Vec<_>) = both.into_iter().unzip();
        expect.percent(
            "the period of heave",
            period(&heave),
            2.0 * PI * (draught / GRAVITY).sqrt(),
            0.2,
        );
        expect.percent("the period of roll", period(&roll), rolling, 0.2);
        expect.percent("the heave at last", worst(heave[500..].iter().copied()), 0.05, 1.0);
        expect.percent("the roll at last", worst(roll[500..].iter().copied()), 0.03, 1.0);
    }
    Ok(())
}

/// Its metacentric height is positive for densities under 211 kg/m³ and over 789.
#[test]
fn a_square_beam_floats_flat_only_if_it_is_light_or_heavy() -> Result<()> {
    let mut expect = Expect::default();
    // Just past the limit it lolls, to where the wall-sided formula has no righting arm.
    let (radius, height) = (1.0 / (12.0 * 0.23), 0.5 - 0.23 / 2.0);
    let loll = f64::sqrt(2.0 * (height - radius) / radius).atan();
    for (density, angle) in [(180.0, 0.0), (230.0, loll), (500.0, PI / 4.0), (830.0, 0.0)] {
        expect.case(density);
        let mut universe = filled_with(Fluid::water(0.0))?;
        let beam = Object::dynamic(Shape::cuboid([1.0, 1.0, 4.0]).density(density));
        let pose = (DVec3::Y * (0.5 - density / WATER), DQuat::from_rotation_z(0.05));
        let beam = universe.add(beam.pose(pose))?;
        universe.run(25.0)?;
        expect.near("the heel", tilt(&universe, beam)?.abs(), angle, 0.002);
    }
    Ok(())
}

#[test]
fn the_lightest_things_settle_on_the_water() -> Result<()> {
    let mut expect = Expect::default();
    for (name, shape, mass, start, height) in [
        ("foam", Shape::cuboid([1.0, 0.05, 1.0]), 0.5, 1.0, 0.0245),
        ("beach ball", Shape::sphere(0.25), 0.1, -2.0, 0.25 - 0.01137),
        ("bubble", Shape::cube(0.1), 0.002, -1.0, 0.0498),
    ] {
        expect.case(name);
        let mut universe = filled_with(Fluid::water(0.0))?;
        let body = universe.add(Object::dynamic(shape).mass(mass).at([0.0, start, 0.0]))?;
        let heights = universe.record(8.0, |it| Ok(it.get(body)?.position().y))?;
        expect.at_most("the highest leap", heights.iter().copied().fold(0.0, f64::max), 1.0);
        expect.at_most("the unrest", worst(heights[420..].iter().map(|it| it - height)), 1e-4);
    }
    Ok(())
}

#[test]
fn a_foam_raft_carries_fifty_times_its_mass_down_a_river() -> Result<()> {
    let mut expect = Expect::default();
    for (name, system) in systems() {
        expect.case(name);
        let mut universe = awake_with(system)?;
        universe.add(Fluid::water(0.0).flow([0.0, 0.0, 0.5]))?;
        let raft = Object::dynamic(Shape::cuboid([2.0, 0.3, 2.0])).mass(10.0);
        let raft = universe.add(raft.at([0.0, 0.15, 0.0]))?;
        let load = Object::dynamic(Shape::cuboid([1.0, 0.3, 1.0])).mass(500.0);
        universe.add(load.at([0.0, 0.45, 0.0]))?;
        // It takes 11 s to catch up on all but 1/e of the current.
        universe.run(50.0)?;
        let raft = universe.get(raft)?;
        expect.near("the height", raft.position().y, 0.15 - 510.0 / 4000.0, 1e-4);
        expect.vector("the velocity", raft.velocity(), dvec3(0.0, 0.0, 0.5), 0.01);
    }
    Ok(())
}

#[test]
fn a_moored_float_pulls_with_its_buoyancy_less_its_weight() -> Result<()> {
    let mut universe = filled_with(Fluid::water(0.0))?;
    let float = universe.add(Object::dynamic(Shape::cube(0.5)).mass(0.2).at([0.0, -3.5, 0.0]))?;
    let line =
        universe.add(Constraint::rope(Connector::point(World, [0.0, -5.0, 0.0]), float, 2.0))?;
    universe.run(2.0)?;
    Expect::default().percent(
        "the pull",
        universe.get(line)?.force().length(),
        124.8 * GRAVITY,
        0.1,
    );
    Ok(())
}

#[test]
fn a_denser_fluid_displaces_a_lighter_one_in_a_tank_and_nowhere_else() -> Result<()> {
    let mut expect = Expect::default();
    let tank = Aabb::new(dvec3(-2.0, -5.0, -2.0), dvec3(2.0, 0.0, 2.0));
    let mut universe = filled_with(Fluid::water(-2.0).region(tank))?;
    universe.add(Fluid::new(800.0).surface(0.0).region(tank))?;
    let slab = |density| Object::dynamic(Shape::cuboid([1.0, 0.4, 1.0]).density(density));
    let between = universe.add(slab(850.0).at([0.0, -1.9, 0.0]))?;
    let on_top = universe.add(slab(200.0).at([0.0, 0.3, 0.0]))?;
    let beside = universe.add(slab(200.0).at([3.0, 0.3, 0.0]))?;
    universe.run(6.0)?;
    expect.near("between the layers", universe.get(between)?.position().y, -1.9, 1e-4);
    expect.near("on the oil", universe.get(on_top)?.position().y, 0.1, 1e-4);
    expect.percent("beside the tank", universe.get(beside)?.velocity().y, -6.0 * GRAVITY, 0.01);
    let densities = [-3.0, -1.0, 1.0].map(|y| universe.fluid_density([0.0, y, 0.0]).unwrap());
    expect.that("each is found", densities == [1000.0, 800.0, 0.0]);
    Ok(())
}

#[test]
fn the_surface_follows_up_and_each_system_feels_it() -> Result<()> {
    let mut universe = filled_with(Fluid::water(1.0))?;
    universe.set_up(DVec3::Z)?;
    universe.set_gravity(DVec3::Z * -GRAVITY)?;
    let fine = universe.add_system(System::new().time_step(1.0 / 600.0))?;
    let float = Object::dynamic(Shape::cuboid([1.0, 1.0, 0.4]).density(250.0));
    let floats = universe.add_all([float.clone(), float.at([5.0, 0.0, 0.0]).system(fine)])?;
    universe.run(6.0)?;
    for float in floats {
        Expect::default().near("the height", universe.get(float)?.position().z, 1.1, 1e-4);
    }
    Ok(())
}

#[test]
fn a_rope_of_half_the_density_floats_half_under() -> Result<()> {
    let mut universe = filled_with(Fluid::water(0.0))?;
    let rope = Rope::between([0.0, 0.1, 0.0], [2.0, 0.1, 0.0]).radius(0.02).segments(10);
    let rope = universe.add(Object::rope(rope.mass(0.5 * WATER * PI * 0.02 * 0.02 * 2.0)))?;
    universe.run(6.0)?;
    Expect::default().near("its height", universe.get(rope)?.center_of_mass().y, 0.0, 0.001);
    Ok(())
}

/// Level, it sinks at √(2·w / ρ·C·d), for a weight w in water of each metre.
#[test]
fn a_heavy_rope_sinks_at_a_speed_that_its_segments_dont_change() -> Result<()> {
    let mut expect = Expect::default();
    for segments in [5, 20] {
        expect.case(segments);
        let mut universe = filled_with(Fluid::water(9.0))?;
        let rope = Rope::between([0.0; 3], [2.0, 0.0, 0.0]).radius(0.005).segments(segments);
        let section = PI * 0.005 * 0.005;
        let rope = universe.add(Object::rope(rope.mass(2.0 * WATER * section * 2.0)))?;
        let saved = universe.save()?.to_portable_bytes()?;
        universe.restore(&Snapshot::from_bytes(&saved, &UserCode::new())?)?;
        universe.run(2.0)?;
        let rope = universe.get(rope)?;
        let expected = (2.0 * section * GRAVITY / (1.05 * 0.01)).sqrt();
        expect.percent("its speed", -rope.momentum().y / rope.mass(), expected, 3.0);
    }
    Ok(())
}
