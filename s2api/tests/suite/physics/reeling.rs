//! Ropes that are reeled and cut while they run.

use super::fixture::*;
use super::ropes::{energy, hang, load};

/// 3 m of rope at 0.2 kg/m, with 50 kg on it.
fn hoist(
    system: System,
    model: Model,
    angle: f64,
) -> Result<(Universe, ObjectHandle, ObjectHandle)> {
    let mut universe = awake_with(system)?;
    let rope = Rope::between(DVec3::ZERO, dvec3(angle.sin(), -angle.cos(), 0.0) * 3.0);
    let rope = hang(&mut universe, Object::rope(rope.mass(0.6).segments(10)).model(model))?;
    let load = load(&mut universe, rope, 50.0)?;
    Ok((universe, rope, load))
}

#[test]
fn a_load_rises_and_sinks_steadily_at_the_speed_asked_for() -> Result<()> {
    let (mut expect, plain) = (Expect::default(), System::new());
    let systems = [
        plain.clone().detection(Detection::EachSubstep),
        plain.clone().integrator(Integrator::Verlet),
    ];
    let others = systems.map(|system| (system, Model::Deformable));
    let models =
        [Model::Deformable, Model::Maximal, Model::Reduced].map(|model| (plain.clone(), model));
    for (index, (system, model)) in models.into_iter().chain(others).enumerate() {
        let (mut universe, rope, load) = hoist(system, model, 0.0)?;
        for (length, rate) in [(1.0, -1.0), (3.5, 1.0)] {
            expect.case(format_args!("{index}, to {length}"));
            universe.rope_mut(rope)?.reel_to(length, 1.0, 4.0)?;
            universe.run(1.0)?;
            for _ in 0..50 {
                universe.step()?;
                let (speed, rope) = (universe.get(load)?.velocity().y, universe.rope(rope)?);
                expect.percent("the speed", speed, -rate, 1.0);
                expect.near("the rate", rope.reel_rate(), rate, 1e-9);
                expect.percent("the tension", rope.tension(rope.length())?, 50.0 * GRAVITY, 5.0);
            }
            universe.run(1.5)?;
            expect.that("it has stopped", !universe.rope(rope)?.is_reeling());
            expect.near("the length", universe.rope(rope)?.length(), length, 1e-6);
            expect.near("the mass", universe.get(rope)?.mass(), 0.2 * length, 1e-6);
            expect.near("the depth", -universe.get(load)?.position().y, length, GIVE);
        }
    }
    Ok(())
}

/// A pendulum whose length changes slowly keeps its energy over its frequency, so its amplitude goes
/// as the length to the power of −3/4.
#[test]
fn reeling_a_swinging_load_does_just_the_work_that_it_should() -> Result<()> {
    let (mut universe, rope, load) = hoist(System::new(), Model::Deformable, 0.1)?;
    let mut expect = Expect::default();
    for length in [1.5_f64, 3.0] {
        universe.rope_mut(rope)?.reel_to(length, 0.2, 0.1)?;
        universe.run(9.6)?;
        let sines = universe.record(2.0, |it| Ok(it.get(load)?.position().normalize().x))?;
        expect.percent("the amplitude", worst(sines), 0.1 * (3.0 / length).powf(0.75), 4.0);
    }
    Ok(())
}

#[test]
fn a_winch_stops_short_of_a_knot_brakes_and_waits_while_frozen() -> Result<()> {
    let (mut universe, rope, _) = hoist(System::new(), Model::Rigid, 0.0)?;
    let mut expect = Expect::default();
    let knot = universe.add(universe.rope(rope)?.connector(1.6)?)?;
    universe.rope_mut(rope)?.reel_to(0.0, 20.0, 8.0)?;
    universe.run(0.2)?;
    expect.near("the frozen length", universe.rope(rope)?.length(), 3.0, 1e-12);
    universe.switch(rope, Model::Deformable)?;
    universe.run(1.5)?;
    // Half a segment is left before the one that has the knot.
    expect.near("the knot's depth", -universe.get(knot)?.position().y, 0.25, GIVE);
    expect.that("it has stopped", !universe.rope(rope)?.is_reeling());

    universe.rope_mut(rope)?.reel_to(100.0, 1.0, 2.0)?;
    universe.run(1.0)?;
    universe.rope_mut(rope)?.reel_to(100.0, 0.0, 2.0)?;
    universe.run(0.6)?;
    expect.near("the length paid out", universe.rope(rope)?.length() - 1.65, 1.0, 0.02);
    expect.that("it has braked", !universe.rope(rope)?.is_reeling());
    Ok(())
}

#[test]
fn a_cut_makes_two_ropes_and_adds_no_energy() -> Result<()> {
    let (mut universe, rope, load) = hoist(System::new(), Model::Deformable, 0.5)?;
    let mut expect = Expect::default();
    let (start, end) = (energy(&universe), universe.connector(rope, "end")?);
    universe.run(0.5)?;
    let (before, velocity) = (energy(&universe), universe.get(load)?.velocity());
    let piece = universe.rope_mut(rope)?.cut(1.3)?;
    expect.near("the energy", energy(&universe), before, 1e-9);
    expect.near("the length left", universe.rope(rope)?.length(), 1.2, 1e-9);
    expect.near("the length cut off", universe.rope(piece)?.length(), 1.8, 1e-9);
    assert_eq!(universe.connector(piece, "end")?, end);
    let faces = [universe.connector(rope, "end")?, universe.connector(piece, "start")?];
    expect.vector(
        "the cut",
        universe.get(faces[0])?.position(),
        universe.get(faces[1])?.position(),
        1e-3,
    );
    for energy in universe.record(0.5, |it| Ok(energy(it)))? {
        expect.at_most("the energy", energy, start);
    }
    expect.vector(
        "the load's velocity",
        universe.get(load)?.velocity(),
        velocity + DVec3::NEG_Y * GRAVITY / 2.0,
        0.05,
    );
    // Both can be reeled and cut again.
    for rope in [rope, piece] {
        universe.rope_mut(rope)?.reel_to(2.5, 5.0, 20.0)?;
        universe.run(0.6)?;
        expect.near("the new length", universe.rope(rope)?.length(), 2.5, 1e-6);
        universe.rope_mut(rope)?.cut(0.0)?;
    }
    Ok(())
}

#[test]
fn a_reel_goes_on_from_any_snapshot() -> Result<()> {
    let (mut universe, rope, load) = hoist(System::new(), Model::Deformable, 0.3)?;
    universe.rope_mut(rope)?.reel_to(1.0, 1.0, 4.0)?;
    universe.run(0.7)?;
    let (bytes, code) = (universe.save()?.to_bytes()?, UserCode::new());
    let (mut exact, mut rebuilt, mut partial) =
        (Universe::new(), Universe::new(), universe.clone());
    exact.restore(&Snapshot::from_bytes(&bytes, &code)?)?;
    rebuilt.restore(&Snapshot::from_portable_bytes(&bytes, &code)?)?;
    let saved = partial.save_objects([rope, load])?;
    partial.step_n(2)?;
    partial.restore_objects(&saved)?;
    [&mut universe, &mut exact, &mut rebuilt, &mut partial]
        .into_iter()
        .try_for_each(|it| it.run(1.0))?;
    assert_eq!(exact.state_hash(), universe.state_hash());
    let (mut expect, place) = (Expect::default(), universe.get(load)?.position());
    for other in [&rebuilt, &partial] {
        expect.vector("the load", other.objects().last().unwrap().position(), place, 0.001);
    }
    assert_eq!(partial.restore_objects(&saved).unwrap_err().kind(), ErrorKind::Mismatch);
    Ok(())
}

#[test]
fn a_rope_that_is_animated_can_lose_and_gain_segments() -> Result<()> {
    let (mut universe, rope, _) = hoist(System::new(), Model::Maximal, 0.0)?;
    universe.get_mut(rope)?.set_stance("*", Stance::servo(1.0, 0.1), 0.0)?;
    for length in [2.0, 3.0] {
        universe.rope_mut(rope)?.reel_to(length, 4.0, 40.0)?;
        universe.run(0.6)?;
        Expect::default().near("the length", universe.rope(rope)?.length(), length, GIVE);
        assert_eq!(s2api::inspect::audit(&universe), [""; 0]);
    }
    Ok(())
}
