//! Ropes against closed forms: hanging, stretching, bending, twisting and lying.

use super::fixture::*;
use std::f64::consts::{PI, TAU};

/// Adds a rope, whose start a ball joint holds in the world.
pub fn hang(universe: &mut Universe, rope: Object) -> Result<ObjectHandle> {
    let rope = universe.add(rope)?;
    universe.add(Constraint::ball(World, universe.connector(rope, "start")?))?;
    Ok(rope)
}

/// Ties a ball by its centre to a rope's end.
pub fn load(universe: &mut Universe, rope: ObjectHandle, mass: f64) -> Result<ObjectHandle> {
    let end = universe.connector(rope, "end")?;
    let load = ball(0.2).mass(mass).filter(Filter::NONE).at(universe.get(end)?.position());
    let load = universe.add(load)?;
    universe.add(Constraint::ball(end, load)).map(|_| load)
}

pub fn energy(universe: &Universe) -> f64 {
    let moving = universe.objects().filter(|it| it.motion() == Motion::Dynamic);
    moving
        .map(|it| it.kinetic_energy() - it.mass() * universe.gravity().dot(it.center_of_mass()))
        .sum()
}

fn fastest_spin(universe: &Universe, rope: ObjectHandle) -> Result<f64> {
    Ok(worst(universe.get(rope)?.parts().map(|it| it.angular_velocity().length())))
}

/// From a V, so that it must find the curve itself, and as it is laid between two points.
#[test]
fn it_hangs_as_a_catenary() -> Result<()> {
    let ([start, end], mut expect) = ([DVec3::NEG_X, DVec3::X], Expect::default());
    // With a span of 2 and a length of 3, a·sinh(1/a) = 1.5.
    let a = 0.616_472_939_472_08_f64;
    let vee = Curve::polyline([start, DVec3::NEG_Y * 1.25_f64.sqrt(), end])?;
    let ropes = [(Rope::along(&vee), 4.0), (Rope::between(start, end).length(3.0), 0.0)];
    for ((rope, damping), model) in
        [(&ropes[0], Model::Deformable), (&ropes[1], Model::Maximal), (&ropes[1], Model::Reduced)]
    {
        expect.case(model);
        let (mut universe, rope) = (awake()?, Object::rope(rope.clone().mass(0.6).segments(40)));
        let rope = hang(&mut universe, rope.model(model).damping(*damping, 0.0))?;
        universe.add(Constraint::ball(World, universe.connector(rope, "end")?))?;
        universe.run(*damping)?;
        // Damping takes a share of the weight.
        universe.get_mut(rope)?.set_damping(0.0, 0.0)?;
        universe.run(0.2)?;
        let rope = universe.rope(rope)?;
        let sag = worst(rope.points().map(|point| point.y));
        expect.percent("the sag", sag, a * ((1.0 / a).cosh() - 1.0), 1.0);
        for (distance, height) in
            [(0.0, a * (1.0 / a).cosh()), (1.5, a), (3.0, a * (1.0 / a).cosh())]
        {
            expect.percent("the tension", rope.tension(distance)?, 0.2 * GRAVITY * height, 2.0);
        }
    }
    Ok(())
}

#[test]
fn a_rope_of_1_kg_holds_100_calmly() -> Result<()> {
    for angle in [0.0_f64, 1.0] {
        let (mut universe, mut expect) = (awake()?, Expect::default());
        expect.case(angle);
        let rope = Rope::between(DVec3::ZERO, dvec3(angle.sin(), -angle.cos(), 0.0) * 10.0);
        let rope = hang(&mut universe, Object::rope(rope.mass(1.0).segments(40)))?;
        load(&mut universe, rope, 100.0)?;
        let start = energy(&universe);
        let lengths = universe.record(3.2, |it| Ok(it.rope(rope)?.stretched_length()))?;
        expect.at_most("the length", worst(lengths), 10.1);
        // Half a swing later it is nearly at rest again, and no segment buzzes.
        expect.at_most("the fastest spin", fastest_spin(&universe, rope)?, 0.01 + angle / 2.0);
        expect.near("the energy", energy(&universe), start - 15.0, 15.0);
    }
    Ok(())
}

#[test]
fn it_stretches_and_twists_alike_with_any_segments() -> Result<()> {
    let mut expect = Expect::default();
    for segments in [2, 5, 30] {
        expect.case(segments);
        let mut universe = awake()?;
        let rope = Rope::between(DVec3::ZERO, [0.0, -3.0, 0.0]).mass(2.0).segments(segments);
        let rope = universe.add(
            Object::rope(rope.stretch(5e3, 500.0).twist(2.0, 0.2).bending(5.0, 0.5))
                .fixed_base(true),
        )?;
        let (end, last) = (
            universe.connector(rope, "end")?,
            universe.get(rope)?.parts().last().unwrap().handle(),
        );
        load(&mut universe, rope, 10.0)?;
        // More than a whole turn, where the joints can hold that. A limper rope would buckle.
        let torque = if segments == 30 { 6.0 } else { 1.0 };

        universe.run(2.0)?;
        let weight = GRAVITY * (10.0 + 2.0 / 2.0);
        expect.percent(
            "the stretch",
            -universe.get(end)?.position().y - 3.0,
            weight * 3.0 / 5e3,
            0.1,
        );
        universe.drive(1.5, |it| it.get_mut(last)?.apply_torque(DVec3::NEG_Y * torque))?;
        let twist: f64 = universe.get(rope)?.joints().map(|it| it.position()).sum();
        expect.percent("the twist", twist, torque * 3.0 / 2.0, 0.1);
    }
    Ok(())
}

/// A plastic bar, 1 m long and 5 cm square.
fn cantilever(
    segments: usize,
    damping: f64,
    step: f64,
) -> Result<(Universe, ConnectorHandle, PartHandle)> {
    let mut universe = awake_with(System::new().time_step(step))?;
    universe.set_gravity(DVec3::ZERO)?;
    let bar = Rope::between(DVec3::ZERO, DVec3::X).mass(2.5).segments(segments);
    let bar = bar.stretch(f64::INFINITY, 0.0).bending(BAR, BAR * damping);
    let bar = universe.add(Object::rope(bar).fixed_base(true))?;
    let (tip, last) =
        (universe.connector(bar, "end")?, universe.get(bar)?.parts().last().unwrap().handle());
    Ok((universe, tip, last))
}

/// Its EI, in N·m².
const BAR: f64 = 1e9 * 0.05 * 0.05 * 0.05 * 0.05 / 12.0;

/// The large deflections are those of the elastica, by elliptic integrals.
#[test]
fn it_bends_as_a_cantilever() -> Result<()> {
    let mut expect = Expect::default();
    let tips =
        [(0.0192, [1.0, -0.0064]), (1.0, [0.943_567, -0.301_721]), (10.0, [0.445_004, -0.810_609])];
    for (ratio, [x, y]) in tips {
        for (segments, step, percent) in [(10, STEP, 6.0), (30, STEP, 1.0), (30, STEP / 8.0, 1.0)] {
            if step < STEP && ratio != 1.0 {
                continue;
            }
            expect.case(format_args!("{ratio} on {segments} at {step}"));
            let (mut universe, tip, last) = cantilever(segments, 0.04, step)?;
            universe.drive(0.8, |it| {
                let (point, share) = (it.get(tip)?.position(), (it.time() / 0.3).min(1.0));
                it.get_mut(last)?.apply_force_at(DVec3::NEG_Y * ratio * BAR * share, point)
            })?;
            let moved = universe.get(tip)?.position() - DVec3::X;
            expect.vector_percent("the tip", moved, dvec3(x - 1.0, y, 0.0), percent);
        }
    }
    Ok(())
}

#[test]
fn a_cantilever_rings_at_its_first_frequency() -> Result<()> {
    let (mut universe, tip, _) = cantilever(20, 0.0, STEP)?;
    universe.set_gravity(DVec3::NEG_Y * GRAVITY)?;
    let sag = 2.5 * GRAVITY / (8.0 * BAR);
    let heights = universe.record(1.5, |it| Ok(it.get(tip)?.position().y + sag))?;
    let mut expect = Expect::default();
    expect.percent(
        "the frequency",
        period(&heights).recip(),
        3.516_015 / TAU * (BAR / 2.5).sqrt(),
        3.0,
    );
    expect.at_most("the error in the sag", heights[heights.len() - 1].abs(), 0.02 * sag);
    Ok(())
}

#[test]
fn dropped_on_its_end_it_comes_to_rest_in_a_heap_and_sleeps() -> Result<()> {
    let (mut universe, mut expect) = (Universe::new(), Expect::default());
    universe.add(ground())?;
    let point = |it: f64| dvec3(0.02 * (1.3 * it).sin(), 0.05 + 0.2 * it, 0.02 * (0.9 * it).cos());
    let curve = Curve::spline((0..=10).map(f64::from).map(point))?;
    let rope = universe.add(Object::rope(Rope::along(&curve)))?;
    let start = energy(&universe);
    let lows = universe.record(4.0, |it| {
        expect.at_most("the energy", energy(it), start);
        Ok(it.rope(rope)?.segments().skip(1).map(|it| it.position().y).fold(1.0, f64::min))
    })?;
    expect.at_least("the lowest joint", lows.into_iter().fold(1.0, f64::min), 0.01 - GIVE);
    let size = universe.get(rope)?.bounds().map(|it| it.max - it.min).unwrap();
    expect.that("it lies in a heap", size.y < 0.15 && size.length() < 1.5);
    expect.that("it sleeps", universe.get(rope)?.is_asleep());
    Ok(())
}

#[test]
fn a_knot_that_is_jerked_tight_stays_a_knot() -> Result<()> {
    let trefoil = |t: f64| {
        let reach = 2.0 + (3.0 * t).cos();
        dvec3(reach * (2.0 * t).sin(), reach * (2.0 * t).cos(), (3.0 * t).sin()) * 0.0375
    };
    let mut points: Vec<_> =
        (0..=40).map(|it| trefoil(0.35 + (TAU - 0.7) * f64::from(it) / 40.0)).collect();
    points.insert(0, points[0] + dvec3(-0.02, 0.09, 0.0));
    points.push(points[41] + dvec3(0.02, 0.09, 0.0));
    let rope = Rope::along(&Curve::spline(points)?).radius(0.008).segments(50);
    let (mut universe, mut expect) = (awake()?, Expect::default());
    let rope = hang(&mut universe, Object::rope(rope))?;
    load(&mut universe, rope, 2.0)?;
    let spans = universe.record(1.2, |it| {
        let rope = it.rope(rope)?;
        Ok(rope.points().next().unwrap().distance(rope.points().last().unwrap()))
    })?;
    // A tight overhand knot takes up some ten diameters.
    let taken_up = universe.rope(rope)?.length() - worst(spans);
    expect.near("the length in the knot", taken_up, 0.2, 0.06);
    Ok(())
}

/// The capstan equation: over half a turn, friction holds a ratio of loads of e^(μπ), here 2.57.
#[test]
fn friction_over_a_post_holds_what_euler_says() -> Result<()> {
    let mut expect = Expect::default();
    for (ratio, slips) in [(2.2, false), (3.2, true)] {
        expect.case(ratio);
        let mut universe = awake()?;
        universe.add(Object::fixed(Shape::capsule(DVec3::Z, 0.286, 1.0)).friction(0.3))?;
        let over =
            (0..=32).map(|it| DQuat::from_rotation_z(PI * f64::from(it) / 32.0) * DVec3::X * 0.3);
        let path = [dvec3(0.3, -0.3, 0.0)].into_iter().chain(over).chain([dvec3(-0.3, -0.3, 0.0)]);
        let rope = Rope::along(&Curve::polyline(path)?).mass(0.1).segments(16);
        let rope = universe.add(Object::rope(rope).friction(0.3))?;
        let (heavy, start) =
            (load(&mut universe, rope, 5.0 * ratio)?, universe.connector(rope, "start")?);
        let light = universe.add(ball(0.1).mass(5.0).filter(Filter::NONE).at([0.3, -0.3, 0.0]))?;
        universe.add(Constraint::ball(start, light))?;
        universe.run(0.2)?;
        let fall = -universe.travel(heavy, 0.4)?.y;
        expect.that(
            &format!("a fall of {fall} m is right"),
            if slips { fall > 0.05 } else { fall.abs() < 0.002 },
        );
    }
    Ok(())
}

#[test]
fn every_switch_keeps_its_momenta_and_adds_no_energy() -> Result<()> {
    let mut expect = Expect::default();
    let mut flying = weightless()?;
    let rope =
        flying.add(Object::rope(Rope::between(DVec3::ZERO, DVec3::X).length(1.5).segments(8)))?;
    let middle = flying.part(rope, "segment[2]")?;
    flying.get_mut(middle)?.apply_impulse([0.1, 0.2, 0.3])?;
    flying.run(0.1)?;
    for &model in Model::ALL {
        let mut universe = flying.clone();
        for model in [model, Model::Deformable] {
            expect.case(model);
            let read =
                |it: s2api::ObjectRef| (it.momentum(), it.angular_momentum(), it.kinetic_energy());
            let before = read(universe.get(rope)?);
            universe.switch(rope, model)?;
            let after = read(universe.get(rope)?);
            expect.vector("the momentum", after.0, before.0, 1e-9);
            if model != Model::Particle {
                expect.vector("the angular momentum", after.1, before.1, 1e-9);
            }
            expect.at_most("the energy", after.2, before.2 + 1e-9);
            let dof = match model {
                Model::Deformable => 48,
                Model::Rigid => 6,
                Model::Particle => 3,
                _ => 6 + 3 * 7,
            };
            expect.that(
                "its DOF are right",
                [universe.get(rope)?.dof(), universe.mobility([rope])?] == [dof; 2],
            );
            universe.run(0.1)?;
        }
    }
    Ok(())
}

#[test]
fn only_the_deformable_model_is_elastic() -> Result<()> {
    let mut expect = Expect::default();
    let mut universe = awake()?;
    let rope = Rope::between(DVec3::ZERO, DVec3::NEG_Y).mass(0.1).segments(5).stretch(1e3, 100.0);
    let rope = hang(&mut universe, Object::rope(rope))?;
    load(&mut universe, rope, 2.0)?;
    for (model, length) in [
        (Model::Maximal, 1.0),
        (Model::Deformable, 1.0201),
        (Model::Rigid, 1.0201),
        (Model::Reduced, 1.0),
    ] {
        expect.case(model);
        universe.switch(rope, model)?;
        universe.run(1.5)?;
        expect.near("the length", universe.rope(rope)?.stretched_length(), length, 1e-4);
    }
    Ok(())
}
