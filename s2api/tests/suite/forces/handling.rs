//! Changing, saving and reading built-in fields, and what they refuse.

use super::*;
use s2api::scene::Scene;

const HARBOUR: &str = r#"(
    version: 1,
    objects: [
        (name: "boat", shape: Cuboid(1, 0.5, 2), density: 300, drag: 0.6),
        (name: "kite", shape: Cuboid(1, 0.001, 0.3), mass: 0.1, at: (0, 5, 0), drag: Wing(3, 0.01, 0.3)),
    ],
    forces: [
        Air(flow: (3, 0, 0), gusts: (speed: 1, period: 2), seed: 7),
        Water(surface: 0.1, settling: 0.2, region: (min: (-9, -9, -9), max: (9, 1, 9))),
        PointGravity(strength: 5, radius: 1, on: "boat"),
    ],
)"#;

fn harbour() -> Result<Universe> {
    let mut universe = Universe::new();
    let hull = Shape::cuboid([1.0, 0.5, 2.0]).density(300.0).drag(0.6);
    let boat = universe.add(Object::dynamic(hull).name("boat"))?;
    let kite = Shape::cuboid([1.0, 0.001, 0.3]).drag(Drag::wing(3.0).skin(0.01).stall(0.3));
    universe.add(Object::dynamic(kite).name("kite").mass(0.1).at([0.0, 5.0, 0.0]))?;
    universe.add(Fluid::wind([3.0, 0.0, 0.0]).gusts(1.0, 2.0).seed(7))?;
    let basin = Aabb::new(DVec3::splat(-9.0), dvec3(9.0, 1.0, 9.0));
    universe.add(Fluid::water(0.1).settling(0.2).region(basin))?;
    universe.add(PointGravity::new(5.0, 1.0).on(boat))?;
    Ok(universe)
}

#[test]
fn a_scene_file_and_each_kind_of_copy_go_on_alike() -> Result<()> {
    let (mut universe, mut read) = (harbour()?, Scene::parse(HARBOUR, "harbour.ron")?.build()?);
    universe.step_n(20)?;
    read.step_n(20)?;
    let bytes = universe.save()?.to_bytes()?;
    let [mut exact, mut rebuilt] = [Universe::new(), Universe::new()];
    exact.restore(&Snapshot::from_bytes(&bytes, &UserCode::new())?)?;
    rebuilt.restore(&Snapshot::from_portable_bytes(&bytes, &UserCode::new())?)?;
    let mut clone = universe.clone();
    for it in [&mut universe, &mut read, &mut exact, &mut rebuilt, &mut clone] {
        it.step_n(20)?;
    }
    assert_eq!([&read, &exact, &clone].map(Universe::state_hash), [universe.state_hash(); 3]);
    for it in universe.objects() {
        assert!(it.position().distance(rebuilt.get(it.handle())?.position()) < 1e-4);
    }
    Ok(())
}

#[test]
fn a_change_to_the_water_wakes_what_floats() -> Result<()> {
    let mut universe = Universe::new();
    let water = universe.add(Fluid::water(0.0).name("lock"))?;
    let boat = universe.add(Object::dynamic(Shape::cuboid([2.0, 0.5, 2.0]).density(500.0)))?;
    universe.run(1.0)?;
    let same = universe.get(water)?.fluid().unwrap().clone();
    universe.get_mut(water)?.set_fluid(same.clone())?;
    assert!(universe.get(boat)?.is_asleep());
    universe.get_mut(water)?.set_fluid(same.surface(0.2))?;
    assert!((universe.travel(boat, 5.0)?.y - 0.2).abs() < GIVE);

    universe.get_mut(water)?.set_enabled(false);
    assert!(universe.travel(boat, 0.2)?.y < -0.19);
    universe.get_mut(water)?.set_enabled(true);
    assert_eq!(universe.fluid_density(-DVec3::Y)?, WATER);
    universe.remove(water)?;
    assert_eq!(universe.fluid_density(-DVec3::Y)?, 0.0);
    Ok(())
}

#[test]
fn bad_fields_are_refused_by_name_and_change_nothing() -> Result<()> {
    let mut universe = harbour()?;
    let gone = universe.add(cube())?;
    universe.remove(gone)?;
    let (mut twin, wind) = (universe.clone(), universe.extensions().next().unwrap().handle());
    let inside_out = Aabb::new(DVec3::ONE, DVec3::ZERO);
    let dragging = |drag| Object::dynamic(Shape::cube(1.0).drag(drag));
    for (error, words) in [
        (universe.add(Fluid::new(-1.0)).err(), "fluid `fluid`: the density"),
        (universe.add(Fluid::water(f64::NAN)).err(), "fluid `water`: the height"),
        (universe.add(Fluid::air().gusts(1.0, 0.0)).err(), "the period"),
        (universe.add(Fluid::air().region(inside_out)).err(), "the region"),
        (universe.add_all(vec![Fluid::air(); 1022]).err(), "the limit is 1024"),
        (universe.add(PointGravity::new(1.0, 0.0)).err(), "the radius"),
        (universe.add(PointGravity::new(1.0, 1.0).on(gone)).err(), "stale"),
        (universe.add(dragging(Drag::wing(0.0))).err(), "the aspect ratio"),
        (universe.add(dragging(Drag::new(1.0).stall(0.2))).err(), "can stall"),
        (
            universe.get_mut(wind)?.set_fluid(Fluid::wind(DVec3::NAN)).err(),
            "fluid `wind`: the flow",
        ),
        (universe.get_mut(wind)?.set_point_gravity(PointGravity::new(1.0, 1.0)).err(), "kind"),
        (Scene::parse(&HARBOUR.replace("on: \"boat\"", "on: \"ship\""), "a.ron").err(), "a.ron:10"),
    ] {
        assert!(
            error.as_ref().is_some_and(|it| it.to_string().contains(words)),
            "{words}: {error:?}"
        );
    }
    universe.step_n(5)?;
    twin.step_n(5)?;
    assert_eq!(universe.state_hash(), twin.state_hash());
    Ok(())
}
