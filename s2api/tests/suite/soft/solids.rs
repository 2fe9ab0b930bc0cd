//! Solids against the theory of elasticity.

use super::*;
use crate::physics::reference::{case, list, number, vector};
use std::f64::consts::PI;

struct Beam {
    universe: Universe,
    beam: ObjectHandle,
    /// The vertices of its free end.
    tip: Vec<usize>,
}

impl Beam {
    /// That of the reference, along X from the origin.
    fn new(cells: [u32; 3], step: f64, damping: f64, gravity: f64) -> Result<Self> {
        let setup = &case("cantilever")["setup"];
        let [length, side, young, poisson, density] =
            ["length", "side", "young_modulus", "poisson_ratio", "density"]
                .map(|it| number(&setup[it]));
        let solid =
            Solid::cuboid([length, side, side], cells).young_modulus(young).poisson_ratio(poisson);
        let tip = (0..)
            .zip(solid.vertices())
            .filter(|it| it.1.x == length / 2.0)
            .map(|it| it.0)
            .collect();
        let solid = solid.damping(damping).pin_where(|it| it.x == -length / 2.0);
        let mut universe = awake_with(System::new().time_step(step))?;
        let beam = Object::dynamic(solid).density(density).gravity_scale(gravity).at([
            length / 2.0,
            0.0,
            0.0,
        ]);
        Ok(Self { beam: universe.add(beam)?, universe, tip })
    }

    /// Where its end is before each step, under a load there.
    fn load(&mut self, force: f64, seconds: f64) -> Result<Vec<DVec3>> {
        let Self { universe, beam, tip } = self;
        universe.drive(seconds, |universe| {
            let all = vertices(universe, *beam)?;
            let end = tip.iter().map(|&it| all[it]).sum::<DVec3>() / tip.len() as f64;
            universe.get_mut(*beam)?.apply_force_at([0.0, -force, 0.0], end).map(|()| end)
        })
    }
}

#[test]
#[ignore = "reads ../shared"]
fn a_cantilever_bends_and_rings_as_beam_theory_says() -> Result<()> {
    let (reference, mut expect) = (case("cantilever"), Expect::default());
    let load = number(&reference["setup"]["tip_load"]);
    let errors = |cells, step| -> Result<[f64; 3]> {
        let sag = |load, gravity| {
            Ok::<_, Error>(
                -Beam::new(cells, step, 60.0, gravity)?.load(load, 0.5)?.pop().unwrap().y,
            )
        };
        let (loaded, mut beam) = (sag(load, 0.0)?, Beam::new(cells, step, 0.0, 0.0)?);
        let swing: Vec<_> = beam.load(load, 0.4)?.iter().map(|it| it.y + loaded).collect();
        let frequency = (period(&swing) * step / STEP).recip();
        let found = [
            (loaded, "tip_load_deflection"),
            (sag(0.0, 1.0)?, "self_weight_deflection"),
            (frequency, "first_frequency"),
        ];
        Ok(found.map(|(found, name)| found / number(&reference[name]) - 1.0))
    };
    let (coarse, fine, halved) =
        (errors([5, 1, 1], STEP)?, errors([20, 1, 1], STEP)?, errors([5, 1, 1], STEP / 2.0)?);
    println!("coarse {coarse:.4?}, fine {fine:.4?}, halved {halved:.4?}");
    for index in 0..3 {
        expect.case(["under the load", "under its weight", "the frequency"][index]);
        expect.near("the error", coarse[index], 0.0, 0.1);
        expect.at_most("that of the finer mesh", fine[index].abs(), coarse[index].abs());
        expect.near("that at half the step", halved[index], coarse[index], 0.02);
    }
    Ok(())
}

#[test]
#[ignore = "reads ../shared"]
fn a_cantilever_bends_far_as_the_elastica_does() -> Result<()> {
    let mut expect = Expect::default();
    let mut beam = Beam::new([10, 1, 1], STEP, 60.0, 0.0)?;
    for run in list(&case("cantilever")["large_deflection"]) {
        let tip = beam.load(number(&run["load"]), 0.4)?.pop().unwrap();
        expect.vector("the tip", tip, vector(&run["tip"]), 0.02);
    }
    Ok(())
}

/// Between smooth plates it shortens by σ/E, and widens by ν times that.
#[test]
fn a_block_is_squeezed_by_its_modulus_and_bulges_by_its_ratio() -> Result<()> {
    let mut expect = Expect::default();
    for (young, poisson) in [(2e4, 0.0), (2e4, 0.45), (1e6, 0.3)] {
        expect.case(format_args!("{young} Pa, {poisson}"));
        let mut universe = awake()?;
        universe.add(ground().friction(0.0))?;
        let solid = Solid::cuboid([0.5; 3], [1; 3])
            .young_modulus(young)
            .poisson_ratio(poisson)
            .damping(20.0)
            .tolerance(1e-4);
        let block = universe
            .add(Object::dynamic(solid).friction(0.0).gravity_scale(0.0).at([0.0, 0.2505, 0.0]))?;
        let weight = 0.02 * young * 0.25;
        let plate = Object::dynamic(Shape::cuboid([1.0, 0.1, 1.0]))
            .friction(0.0)
            .mass(50.0)
            .gravity_scale(weight / (50.0 * GRAVITY));
        universe.add(plate.lock_rotation([true; 3]).damping(10.0, 0.0).at([0.0, 0.551, 0.0]))?;
        universe.run(2.5)?;
        let all = vertices(&universe, block)?;
        let bounds = s2api::Aabb::from_points(all);
        let strain = (bounds.max - bounds.min) / 0.5 - 1.0;
        expect.percent("the shortening", -strain.y, 0.02, 4.0);
        expect.near("the widening", strain.x, 0.02 * poisson, 0.0005);
        let shape = universe.get(block)?.root().shapes().next().unwrap();
        expect.percent("the energy", shape.strain_energy(), 0.5 * weight * 0.01, 6.0);
        expect.near(
            "the volume",
            shape.volume() / 0.125 - 1.0,
            -0.02 * (1.0 - 2.0 * poisson),
            0.001,
        );
    }
    Ok(())
}

#[test]
fn each_generator_has_the_volume_of_its_form_and_stands_on_the_ground() -> Result<()> {
    let mut expect = Expect::default();
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X];
    for (name, solid, volume, half_height) in [
        ("box", Solid::cuboid([0.6, 0.2, 0.4], [3, 1, 2]), 0.048, 0.1),
        ("cylinder", Solid::cylinder(0.3, 0.4, [2, 1]), PI * 0.09 * 0.4, 0.2),
        ("ring", Solid::ring(0.2, 0.3, 0.2, [8, 1, 1]), PI * 0.05 * 0.2, 0.1),
        ("mesh", Solid::tetrahedra(corners, [[0, 1, 2, 3], [0, 4, 2, 3]]), 1.0 / 3.0, 0.0),
    ] {
        expect.case(name);
        let mut universe = Universe::new();
        universe.add(ground())?;
        let body = universe.add(Object::dynamic(solid.young_modulus(1e6)).at([
            0.0,
            half_height + 0.1,
            0.0,
        ]))?;
        expect.percent("the mass", universe.get(body)?.mass(), 1000.0 * volume, 0.5);
        universe.run(3.0)?;
        expect.near("its underside", lowest(&universe, body)?, 0.0, 0.002);
        expect.vector_percent(
            "the ground's force",
            universe.get(body)?.contact_force(),
            DVec3::Y * 1000.0 * volume * GRAVITY,
            1.0,
        );
        expect.that("it sleeps", universe.get(body)?.is_asleep());
    }
    Ok(())
}

#[test]
fn a_spinning_solid_keeps_its_momenta_and_gains_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    for young in [1e4, 1e6, 1e10] {
        expect.case(young);
        let mut universe = weightless()?;
        let solid = Solid::cuboid([0.6, 0.2, 0.1], [3, 1, 1]).young_modulus(young);
        let body = universe.add(
            Object::dynamic(solid).velocity([1.0, 0.0, 0.0]).angular_velocity([0.1, 0.2, 8.0]),
        )?;
        let read = |it: &Universe| {
            it.get(body).map(|it| {
                (
                    it.momentum(),
                    it.angular_momentum(),
                    it.kinetic_energy()
                        + it.root().shapes().map(|it| it.strain_energy()).sum::<f64>(),
                )
            })
        };
        let (before, after) = (read(&universe)?, universe.record(2.0, read)?);
        expect.vector_percent("the momentum", after[119].0, before.0, 1e-4);
        expect.vector_percent("the angular momentum", after[119].1, before.1, 0.01);
        expect.at_most("the energy", worst(after.iter().map(|it| it.2)), before.2 * 1.001);
        expect.at_least("the energy at last", after[119].2, before.2 * 0.85);
    }
    Ok(())
}

#[test]
fn a_solid_that_was_pressed_flat_comes_back() -> Result<()> {
    let mut universe = awake()?;
    universe.add(ground())?;
    let block = universe.add(jelly().at([0.0, 0.25, 0.0]))?;
    let press = universe.add(
        Object::kinematic(Shape::cuboid([4.0, 0.5, 4.0]))
            .at([0.0, 0.76, 0.0])
            .velocity([0.0, -1.0, 0.0]),
    )?;
    universe.run(0.4)?;
    universe.get_mut(press)?.set_velocity([0.0, 1.0, 0.0])?;
    universe.run(2.5)?;
    let (shape, mut expect) =
        (universe.get(block)?.root().shapes().next().unwrap(), Expect::default());
    expect.percent("the volume", shape.volume(), 0.125, 1.0);
    expect.near("the height", universe.get(block)?.center_of_mass().y, 0.25, GIVE);
    Ok(())
}

#[test]
fn a_solid_floats_at_the_draught_of_its_density() -> Result<()> {
    let mut universe = Universe::new();
    universe.add(s2api::Fluid::water(0.0).density(1000.0))?;
    let raft = universe.add(
        Object::dynamic(Solid::cuboid([1.0, 0.4, 1.0], [3, 2, 3]))
            .density(400.0)
            .at([0.0, 0.3, 0.0]),
    )?;
    universe.run(5.0)?;
    Expect::default().near("the height", universe.get(raft)?.center_of_mass().y, 0.04, 0.01);
    Ok(())
}

#[test]
fn a_weld_holds_a_stiff_beam() -> Result<()> {
    let mut expect = Expect::default();
    let beam =
        |cells| Object::dynamic(Solid::cuboid([1.0, 0.05, 0.05], [cells, 1, 1]).young_modulus(1e9));
    for cells in [5, 12] {
        expect.case(cells);
        let mut universe = Universe::new();
        let welded = universe.add(beam(cells).at([0.5, 0.0, 0.0]))?;
        universe.add(Constraint::fixed(World, welded).at(DVec3::ZERO))?;
        let heights = universe.record(0.7, |it| Ok(it.get(welded)?.center_of_mass().y))?;
        expect.at_most("the sag", worst(heights), 0.05);
    }
    Ok(())
}
