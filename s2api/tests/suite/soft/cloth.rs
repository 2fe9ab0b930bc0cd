//! Cloth by itself.

use super::*;

#[test]
fn it_falls_as_a_stone_does_and_keeps_its_momenta() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = awake()?;
    let cloth = universe.add(
        Object::dynamic(sheet(8)).velocity([1.0, 0.0, 0.0]).angular_velocity([2.0, 1.0, 0.5]),
    )?;
    universe.get_mut(cloth)?.apply_impulse_at([0.0, 0.02, 0.0], [0.5, 0.0, 0.5])?;
    let before = universe.get(cloth)?;
    expect.percent("the mass", before.mass(), 0.25, 1e-9);
    expect.vector("the momentum", before.momentum(), dvec3(0.25, 0.02, 0.0), 1e-12);
    let spin = before.angular_momentum();
    universe.run(1.0)?;
    let after = universe.get(cloth)?;
    expect.vector("the momentum", after.momentum(), dvec3(0.25, 0.02 - 0.25 * GRAVITY, 0.0), 1e-9);
    expect.vector(
        "the centre",
        after.center_of_mass(),
        dvec3(1.0, 0.08 - GRAVITY / 2.0, 0.0),
        GRAVITY / 480.0,
    );
    expect.vector_percent("the angular momentum", after.angular_momentum(), spin, 0.01);
    assert_eq!((after.model(), after.dof()), (Model::Deformable, 3 * 81));
    Ok(())
}

/// A strip of length L and weight w for each square metre grows by w·L²/2S.
#[test]
fn it_stretches_by_its_stiffness_at_any_mesh_and_step() -> Result<()> {
    let mut expect = Expect::default();
    for (cells, step) in [(4, STEP), (12, STEP), (12, STEP / 2.0)] {
        expect.case(format_args!("{cells} cells, {step} s"));
        let mut universe = awake_with(System::new().time_step(step))?;
        let strip = sheet(cells)
            .stretch_stiffness(100.0)
            .shear_stiffness(0.1)
            .damping(20.0)
            .tolerance(1e-4);
        let strip = Object::dynamic(strip.pin_where(|it| it.z == -0.5))
            .rotation(DQuat::from_rotation_x(90f64.to_radians()));
        let strip = universe.add(strip)?;
        universe.run(2.0)?;
        expect.percent("the growth", -0.5 - lowest(&universe, strip)?, 0.25 * GRAVITY / 200.0, 3.0);
    }
    Ok(())
}

/// Clamped at one end, a strip of length L droops by w·L⁴/8B.
#[test]
fn it_bends_by_its_stiffness() -> Result<()> {
    let mut universe = awake()?;
    let strip =
        Cloth::grid([0.21, 0.04], [21, 4]).bending_stiffness(0.002).damping(10.0).tolerance(1e-6);
    let strip =
        universe.add(Object::dynamic(strip.pin_where(|it| it.x < -0.09)).gravity_scale(0.05))?;
    universe.run(1.5)?;
    // The clamp acts halfway between its two rows.
    let expected = 0.05 * 0.25 * GRAVITY * 0.205f64.powi(4) / (8.0 * 0.002);
    Expect::default().percent("the droop", -lowest(&universe, strip)?, expected, 10.0);
    Ok(())
}

#[test]
fn its_substeps_shorten_until_its_threads_hold() -> Result<()> {
    let mut expect = Expect::default();
    for (load, tolerance) in [(0.0, 0.015), (0.0, 0.004), (1.0, 0.015)] {
        expect.case(format_args!("{load} kg, to {tolerance}"));
        let mut universe = awake()?;
        let hammock = sheet(10).tolerance(tolerance).damping(5.0).pin([0, 10]);
        let corner = hammock.vertices()[115];
        let cloth = universe.add(Object::dynamic(hammock))?;
        if load > 0.0 {
            let weight = universe.add(ball(0.05).mass(load).damping(5.0, 5.0).at(corner))?;
            universe.add(Constraint::ball(cloth, weight).at(corner))?;
        }
        universe.run(4.0)?;
        expect.at_most("the stretch", stretch(&vertices(&universe, cloth)?), tolerance * 1.05);
    }
    Ok(())
}

#[test]
fn constraints_carry_its_weight_and_let_it_sleep() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = Universe::new();
    let cloth = Object::dynamic(sheet(8).damping(3.0)).damping(3.0, 3.0);
    let cloth = universe.add(cloth.self_collision(false))?;
    let pegs = [-0.5, 0.5].map(|x| dvec3(x, 0.0, -0.5));
    let ties = universe.add_all(pegs.map(|peg| Constraint::ball(World, cloth).at(peg)))?;
    universe.run(6.0)?;
    let force: DVec3 = ties.iter().map(|&tie| universe.get(tie).unwrap().force()).sum();
    expect.vector_percent("the force", force, DVec3::Y * 0.25 * GRAVITY, 1.0);
    expect.vector("a corner", vertices(&universe, cloth)?[0], pegs[0], 0.002);
    expect.that("it sleeps", universe.get(cloth)?.is_asleep());

    // One that is made now takes the cloth where it has got to.
    let hem = vertices(&universe, cloth)?[76];
    let clip = universe.add(Constraint::ball(World, cloth).at(hem))?;
    let [on_world, on_cloth] = universe.get(clip)?.frames();
    expect.vector("the clip", on_cloth.position, on_world.position, 0.002);
    ties.into_iter().try_for_each(|tie| universe.remove(tie))?;
    universe.run(3.0)?;
    expect.vector("the hem", vertices(&universe, cloth)?[76], hem, 0.01);
    expect.at_most("its centre", universe.get(cloth)?.center_of_mass().y, hem.y - 0.3);
    Ok(())
}

#[test]
fn two_of_its_corners_can_be_sewn_together() -> Result<()> {
    let mut universe = weightless()?;
    let cloth = universe.add(Object::dynamic(sheet(6)))?;
    let [first, second] = [-0.5, 0.5].map(|x| Connector::point(cloth, [x, 0.0, 0.5]));
    universe.get_mut(cloth)?.apply_impulse_at([0.0, 0.005, 0.0], [0.0, 0.0, 0.5])?;
    universe.add(Constraint::rope(first, second, 0.2))?;
    universe.run(2.0)?;
    let (corners, mut expect) = (vertices(&universe, cloth)?, Expect::default());
    expect.at_most("their distance", corners[42].distance(corners[48]), 0.2 + GIVE);
    expect.vector("the momentum", universe.get(cloth)?.momentum(), DVec3::Y * 0.005, 1e-5);
    Ok(())
}

/// Face on, it falls at √(2·w / ρ·C).
#[test]
fn air_slows_its_fall_and_wind_lifts_a_flag() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = awake()?;
    universe.add(s2api::Fluid::air().density(1.2))?;
    let cloth = universe.add(Object::dynamic(sheet(4).thickness(1e-4)).mass(0.25))?;
    universe.run(1.5)?;
    expect.percent(
        "the speed",
        -universe.get(cloth)?.momentum().y / 0.25,
        (0.5 * GRAVITY / 1.44).sqrt(),
        1.0,
    );

    let mut universe = Universe::new();
    universe.add(s2api::Fluid::wind([0.0, 0.0, 15.0]))?;
    let flag = universe.add(Object::dynamic(sheet(8).pin_where(|it| it.z == -0.5)))?;
    let hems = universe.record(4.0, |it| Ok(vertices(it, flag)?[76]))?;
    expect.at_least("its hem's reach", hems[120..].iter().map(|it| it.z).sum::<f64>() / 120.0, 0.3);
    expect.at_most("its speed", top_speed(&universe, flag)?, 2.0 * 15.0);
    Ok(())
}
