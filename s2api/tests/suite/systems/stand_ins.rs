//! Systems that take only some Models.

use super::*;

fn dumbbell() -> Object {
    let bell = Part::new(Shape::sphere(0.2)).mass(1.0).restitution(1.0);
    Object::new("left", &bell).part("right", &bell, Joint::hinge("left", [0.5, 0.0, 0.0], DVec3::X))
}

#[test]
fn an_adopted_object_switches_for_as_long_as_they_interact() -> Result<()> {
    let (mut universe, [_, fine]) = two_systems(Interaction::Adopt)?;
    universe.set_gravity(DVec3::ZERO)?;
    universe.get_mut(fine)?.set_models([Model::Maximal, Model::Rigid])?;
    let guest = universe.add(dumbbell().model(Model::Reduced))?;
    universe.add(
        ball(0.2).restitution(1.0).system(fine).at([-1.0, 0.0, 0.0]).velocity(3.0 * DVec3::X),
    )?;
    universe.step_n(90)?;
    let switches: Vec<_> = universe.switches().map(|it| (it.object, it.to, it.reason)).collect();
    assert_eq!(
        switches,
        [Model::Maximal, Model::Reduced].map(|to| (guest, to, SwitchReason::System))
    );
    let mut expect = Expect::default();
    expect.vector("the momentum", momentum_and_energy(&universe).0, 3.0 * DVec3::X, 3e-5);
    expect.percent("its speed", universe.get(guest)?.velocity().x, 2.0, 1.0);
    Ok(())
}

#[test]
fn a_switch_to_a_model_that_the_system_doesnt_take_waits_for_a_transfer() -> Result<()> {
    let mut universe = weightless()?;
    let lumps = universe.add_system(System::new().models([Model::Rigid]))?;
    let object = universe.add(dumbbell().system(lumps))?;
    universe.step()?;
    universe.switch(object, Model::Reduced)?;
    universe.step()?;
    assert_eq!((universe.get(object)?.model(), universe.switches().len()), (Model::Rigid, 0));
    universe.transfer(object, universe.default_system())?;
    universe.step()?;
    assert_eq!(universe.get(object)?.model(), Model::Reduced);
    Ok(())
}

#[test]
fn an_object_with_no_stand_in_is_a_fault_once() -> Result<()> {
    let mut universe = Universe::with_system(System::new().models([Model::Maximal]))?;
    let hinge = Joint::hinge("root", DVec3::X, DVec3::X);
    let object = universe.add(cube().part("marker", Part::empty(), hinge).model(Model::Rigid))?;
    let fault = universe.step().unwrap_err();
    assert_eq!((fault.kind(), fault.objects()), (ErrorKind::Mismatch, &[object][..]));
    universe.step()
}
