//! A character on ground that moves.

use super::*;

fn deck() -> Shape {
    block([-2.0, -0.2, -2.0], [2.0, 0.0, 2.0])
}

fn riding(platform: Object, at: DVec3) -> Result<(Universe, ObjectHandle, ObjectHandle)> {
    let mut universe = awake()?;
    let (platform, person) = (universe.add(platform)?, universe.add(person().at(at))?);
    Ok((universe, platform, person))
}

/// A platform's velocity is steady within a step, so a cube takes the two motions in tests of its own.
#[test]
fn it_keeps_its_place_on_a_platform_that_heaves_and_sways() -> Result<()> {
    let mut expect = Expect::default();
    for (model, step) in
        [(Model::Particle, STEP), (Model::Rigid, STEP), (Model::Particle, 2.0 * STEP)]
    {
        expect.case(format_args!("{model}, {step:.3} s"));
        let mut universe = awake_with(System::new().time_step(step))?;
        let platform = universe.add(Object::kinematic(deck()))?;
        let person = universe.add(person().model(model))?;
        let path = |time: f64| dvec3(0.5, 1.0, 0.0) * (1.0 - (2.0 * time).cos());
        let trace = universe.drive(30.0, |universe| {
            let time = universe.time();
            universe.get_mut(platform)?.set_target(path(time + step))?;
            let person = universe.get(person)?;
            let ground = person.ground().map(|it| it.shape.object);
            Ok((person.position() - path(time), time == 0.0 || ground == Some(platform)))
        })?;
        expect.at_most("the lift", worst(trace.iter().map(|it| it.0.y)), GIVE);
        expect.at_most("the slip", worst(trace.iter().map(|it| it.0.x.hypot(it.0.z))), 0.01);
        expect.that("it is grounded on it", trace.iter().all(|it| it.1));
    }
    Ok(())
}

#[test]
fn a_turntable_carries_it_round_and_it_walks_over_that() -> Result<()> {
    let (mut universe, table, person) = riding(Object::kinematic(deck()), DVec3::X * 1.5)?;
    universe.step()?;
    universe.get_mut(table)?.set_angular_velocity(DVec3::Y * 1.5)?;
    universe.run(10.0)?;
    let on_table = |it: &Universe| {
        Ok::<_, Error>(it.get(table)?.pose().inverse_transform_point(it.get(person)?.position()))
    };
    let mut expect = Expect::default();
    expect.vector("its place", on_table(&universe)?, DVec3::X * 1.5, 0.01);
    universe.drive(2.0, |universe| {
        let inward = universe.get(table)?.rotation() * DVec3::NEG_X;
        universe.get_mut(person)?.walk(inward)
    })?;
    expect.vector("its place", on_table(&universe)?, DVec3::X * -0.5, 0.05);
    Ok(())
}

#[test]
fn it_jumps_with_its_platform_s_velocity_and_lands_where_it_left() -> Result<()> {
    let (mut universe, platform, person) = riding(Object::kinematic(deck()), DVec3::ZERO)?;
    universe.step()?;
    universe.get_mut(platform)?.set_velocity([6.0, -1.5, 0.0])?;
    universe.run(0.5)?;
    universe.get_mut(person)?.jump(4.0)?;
    let offsets =
        universe.record(1.5, |it| Ok(it.get(person)?.position() - it.get(platform)?.position()))?;
    let mut expect = Expect::default();
    expect.percent("the height", worst(offsets.iter().map(|it| it.y)), 8.0 / GRAVITY, 2.0);
    expect.vector("its place", offsets[89], DVec3::ZERO, 0.01);
    Ok(())
}

#[test]
fn a_platform_that_drops_faster_than_gravity_leaves_it_behind() -> Result<()> {
    let (mut universe, platform, person) = riding(Object::kinematic(deck()), DVec3::ZERO)?;
    universe.step()?;
    universe.get_mut(platform)?.set_velocity([0.0, -8.0, 0.0])?;
    let fall = universe.travel(person, 0.5)?;
    Expect::default().percent("the fall", -fall.y, GRAVITY / 8.0, 1.0);
    assert!(!universe.get(person)?.is_grounded());
    Ok(())
}

#[test]
fn a_raft_feels_its_weight_and_its_steps() -> Result<()> {
    let raft = Object::dynamic(deck()).mass(160.0).lock_rotation([true; 3]);
    let raft = raft.material(Material::new().friction(0.0).friction_combine(Combine::Min));
    let (mut universe, raft, person) = riding(raft, DVec3::X * -1.5)?;
    let ice = universe.add(ground().at([0.0, -0.2, 0.0]))?;
    universe.get_mut(person)?.walk(DVec3::X * 1.5)?;
    universe.run(1.0)?;
    let mut expect = Expect::default();
    expect.vector_percent("its velocity", universe.get(person)?.velocity(), DVec3::X, 1.0);
    expect.vector_percent("the raft's", universe.get(raft)?.velocity(), DVec3::X * -0.5, 1.0);
    expect.percent("the load", -universe.get(ice)?.contact_force().y, 240.0 * GRAVITY, 1.0);
    Ok(())
}

#[test]
fn it_falls_when_its_platform_is_removed() -> Result<()> {
    let (mut universe, platform, person) = riding(Object::kinematic(deck()), DVec3::ZERO)?;
    universe.allow_sleep(true);
    universe.run(1.0)?;
    assert!(universe.get(person)?.is_asleep() && universe.get(person)?.is_grounded());
    universe.remove(platform)?;
    assert!(!universe.get(person)?.is_grounded());
    Expect::default().percent("the fall", -universe.travel(person, 0.5)?.y, GRAVITY / 8.0, 1.0);
    Ok(())
}

/// A belt that lets through whatever comes from below.
struct Belt(ShapeHandle);

impl ContactHook for Belt {
    fn adjust(&self, contact: &mut ContactEdit) {
        let outward = if contact.shapes()[0].shape == self.0 { 1.0 } else { -1.0 };
        if contact.normal().y * outward < 0.7 || contact.separation() < -0.02 {
            contact.disable();
        }
        contact.set_surface_velocity(self.0, DVec3::X * 0.5).unwrap();
    }
}

#[test]
fn it_heeds_contact_hooks() -> Result<()> {
    let (mut universe, person) = on_ground(person())?;
    let belt = universe.add(Object::fixed(deck().hooks(true)).at([0.0, 2.2, 0.0]))?;
    let belt = Belt(universe.get(belt)?.root().shapes().next().unwrap().handle());
    universe.get_mut(person)?.jump(7.5)?;
    (0..120).try_for_each(|_| universe.step_with(&belt))?;
    let (person, mut expect) = (universe.get(person)?, Expect::default());
    expect.near("the height", person.position().y, 2.2, GIVE);
    expect.vector_percent("the velocity", person.velocity(), DVec3::X * 0.5, 1.0);
    Ok(())
}
