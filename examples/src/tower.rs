//! A six-wheeled vehicle drives over rough ground, while its tower turns and tilts as it is told to
//! and sweeps boxes off the walls beside it.

use crate::Watch;
use s2api::prelude::*;

const STEPS: usize = 900;

pub fn play(watch: Watch) -> s2api::Result<()> {
    let (mut universe, _) = yard(with_curves(vehicle()?))?;
    watch(&universe);
    for _ in 0..STEPS {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

fn vehicle() -> s2api::Result<Object> {
    let tyre = Shape::cylinder(DVec3::X, 0.45, 0.3).color([45, 45, 50]);
    let wheel = Wheel::new(Part::new(tyre).mass(60.0).friction(0.9)).driven().preload(4.5e3);
    let hull = Part::new(Shape::cuboid([1.6, 0.7, 4.0]).color([230, 180, 70])).mass(2400.0);
    let vehicle = Vehicle::new(hull)
        .axle("front", [1.0, -0.45, 1.4], wheel.clone().steered())
        .axle("middle", [1.0, -0.45, 0.0], wheel.clone())
        .axle("rear", [1.0, -0.45, -1.4], wheel)
        .cruise(4e3);

    let tower = Part::new(Shape::cylinder(DVec3::Y, 0.55, 0.9).color([200, 60, 50])).mass(300.0);
    let boom = Part::new(Shape::cuboid([0.2, 0.2, 3.4]).at([0.0, 0.0, 1.7]).color([90, 90, 100]));
    Ok((vehicle.build()?.name("vehicle"))
        .part("turn", tower, Joint::hinge("chassis", [0.0, 0.8, 0.0], DVec3::Y))
        .part("tilt", boom.mass(80.0), Joint::hinge("turn", [0.0, 0.2, 0.3], DVec3::NEG_X)))
}

/// The tower's turn and its boom's tilt, in radians.
fn curves() -> [(&'static str, Keyframes); 2] {
    let turn = Keyframes::cubic([(0.0, 0.0), (1.5, 1.9), (4.5, -1.9), (6.0, 0.0)]);
    let tilt = Keyframes::cubic([(0.0, 0.0), (2.2, 0.0), (3.0, 0.6), (3.8, 0.0), (6.0, 0.0)]);
    [("turn", turn.looping()), ("tilt", tilt.looping())]
}

fn with_curves(vehicle: Object) -> Object {
    curves()
        .into_iter()
        .fold(vehicle, |it, (dof, keys)| it.prescribe(dof, Prescription::curve(keys)))
}

fn yard(vehicle: Object) -> s2api::Result<(Universe, ObjectHandle)> {
    let mut universe = Universe::new();
    let bump = |index: u32| {
        let (x, z) = (f64::from(index % 13), f64::from(index / 13));
        0.09 * (0.9 * z + 0.8 * x).sin() + 0.05 * (1.7 * z - 1.3 * x).sin()
    };
    let ground = Shape::height_field((0..13 * 37).map(bump), 13, 37, [12.0, 36.0]);
    universe.add(Object::fixed(ground.color([150, 135, 105])).name("ground").friction(0.9))?;
    for side in [-2.9, 2.9] {
        universe.add(
            Object::fixed(Shape::cuboid([0.8, 1.4, 20.0])).name("wall").at([side, 0.5, 2.0]),
        )?;
        let carton = Object::dynamic(Shape::cuboid([0.6, 1.1, 0.6])).name("box").mass(25.0);
        universe
            .add_all((0..7).map(|it| carton.clone().at([side, 1.75, 3.0 * f64::from(it) - 7.0])))?;
    }
    let vehicle = universe.add(vehicle.at([0.0, 1.05, -12.0]))?;
    universe.set_control(universe.control(vehicle, "drive")?, 1.6)?;
    Ok((universe, vehicle))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn boxes_off_the_walls(universe: &Universe) -> usize {
        universe.objects().filter(|it| it.name() == "box" && it.position().y < 1.0).count()
    }

    #[test]
    fn the_tower_follows_its_curves_over_rough_ground_and_sweeps_boxes_aside() -> s2api::Result<()>
    {
        let (mut universe, handle) = yard(with_curves(vehicle()?))?;
        let (mut miss, mut lean, curves) = (0.0_f64, 0.0_f64, curves());
        for _ in 0..STEPS {
            universe.step()?;
            let vehicle = universe.get(handle)?;
            for (dof, keys) in &curves {
                miss = miss.max((vehicle.coordinate(dof)? - keys.value(universe.time())?).abs());
            }
            lean = lean.max((vehicle.rotation() * DVec3::Y).angle_between(DVec3::Y));
        }
        let (swept, end) = (boxes_off_the_walls(&universe), universe.get(handle)?.position());
        println!(
            "{:.1e}° off, leaning {:.1}°; {swept} boxes; at {end}",
            miss.to_degrees(),
            lean.to_degrees()
        );
        // From there the boom reaches the last box. How much further it gets depends on those in its way.
        assert!(miss.to_degrees() < 0.01 && lean.to_degrees() > 3.0 && swept >= 4 && end.z > 7.5);

        let held = |it: Object, dof| it.prescribe(dof, Prescription::position(0.0));
        let (mut universe, _) = yard(["turn", "tilt"].into_iter().fold(vehicle()?, held))?;
        universe.step_n(STEPS)?;
        assert_eq!(boxes_off_the_walls(&universe), 0);
        Ok(())
    }

    #[test]
    fn afloat_the_chassis_turns_the_other_way() -> s2api::Result<()> {
        let mut universe = Universe::new();
        universe.set_gravity(DVec3::ZERO)?;
        let handle = universe.add(with_curves(vehicle()?))?;
        let (mut total, mut own) = (0.0_f64, 0.0_f64);
        for _ in 0..360 {
            universe.step()?;
            let (vehicle, hull) = (universe.get(handle)?, universe.get(handle)?.root());
            let spin = hull.rotation().inverse() * hull.angular_velocity();
            assert!(spin.y * vehicle.speed("turn")? < 1e-4);
            total = total.max(vehicle.angular_momentum().length());
            own = own.max((hull.mass_properties().inertia * spin).length());
        }
        println!("{total:.2e} kg·m²/s in all, of {own:.0} in the chassis");
        assert!(own > 100.0 && total < 0.01 * own);
        Ok(())
    }
}
