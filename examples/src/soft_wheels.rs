//! A truck with no suspension drives over a kerb on soft tyres, beside one on rigid wheels.

use crate::Watch;
use s2api::prelude::*;

const RADIUS: f64 = 0.4;
/// Of a tyre, in N/m.
const STIFFNESS: f64 = 8e4;
const WHEELS: [(&str, f64, f64); 4] =
    [("fl", 0.8, 1.1), ("fr", -0.8, 1.1), ("rl", 0.8, -1.1), ("rr", -0.8, -1.1)];

pub fn play(watch: Watch) -> s2api::Result<()> {
    let (mut universe, trucks) = yard()?;
    watch(&universe);
    for step in 0..480 {
        if step == 60 {
            set_off(&mut universe, trucks)?;
        }
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

/// It faces Z.
fn truck(color: [u8; 3]) -> Object {
    let tyre = Shape::cylinder(DVec3::X, RADIUS, 0.25).color([45, 45, 50]).friction(0.9);
    // What isn't solid stays on the wheel's frame, and shows how far the tyre has given.
    let rim = Shape::cylinder(DVec3::X, 0.28, 0.28).color([200, 200, 205]).role(Role::QueryOnly);
    let carcass = Softness::new().linear(STIFFNESS, 1500.0).angular(2e4, 100.0);
    let wheel = Part::new(tyre).shape(rim).mass(25.0).deformable(carcass, 0.3);
    let body = Part::new(Shape::cuboid([1.3, 0.3, 3.0]).at([0.0, 0.15, 0.0]).color(color))
        .shape(Shape::cuboid([1.2, 0.7, 0.9]).at([0.0, 0.65, 0.3]).color(color).density(200.0));
    let chassis = Object::new("chassis", body.mass(900.0));
    let hang = |truck: Object, (name, x, z)| {
        truck.part(name, &wheel, Joint::hinge("chassis", [x, 0.0, z], DVec3::X))
    };
    let drive = Control::velocity(WHEELS.map(|wheel| wheel.0)).damping(200.0).cap(400.0);
    WHEELS.into_iter().fold(chassis, hang).control("drive", drive)
}

/// The second truck's Model freezes its tyres.
fn yard() -> s2api::Result<(Universe, [ObjectHandle; 2])> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).friction(0.9))?;
    let kerb = Shape::cuboid([8.0, 0.1, 3.0]).color([170, 170, 165]).friction(0.9);
    universe.add(Object::fixed(kerb).name("kerb").at([0.0, 0.05, 4.5]))?;
    let soft = truck([60, 130, 200]).name("soft").at([1.5, RADIUS, 0.0]);
    let rigid = truck([200, 80, 60]).name("rigid").at([-1.5, RADIUS, 0.0]).model(Model::Maximal);
    let trucks = [universe.add(soft)?, universe.add(rigid)?];
    Ok((universe, trucks))
}

fn set_off(universe: &mut Universe, trucks: [ObjectHandle; 2]) -> s2api::Result<()> {
    trucks
        .into_iter()
        .try_for_each(|it| universe.set_control(universe.control(it, "drive")?, 2.0 / RADIUS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_rest_a_tyre_flattens_by_its_load_over_its_stiffness() -> s2api::Result<()> {
        let (mut universe, [truck, _]) = yard()?;
        universe.step_n(240)?;
        let mut carried = 0.0;
        for (name, ..) in WHEELS {
            let wheel = universe.get(universe.part(truck, name)?)?;
            let load = wheel.skin().unwrap().contact_force().y;
            for flattening in [RADIUS - wheel.position().y, wheel.deformation().position.length()] {
                println!("{name} flattens by {flattening:.4} m under {load:.0} N");
                assert!((flattening * STIFFNESS / load - 1.0).abs() < 0.1);
            }
            carried += load;
        }
        assert!((carried / (1000.0 * 9.81) - 1.0).abs() < 0.01, "{carried} N");
        Ok(())
    }

    #[test]
    fn the_kerb_jolts_it_less_than_it_does_on_rigid_wheels() -> s2api::Result<()> {
        let (mut universe, trucks) = yard()?;
        universe.step_n(60)?;
        set_off(&mut universe, trucks)?;
        let (mut jolts, mut last) = ([0.0_f64; 2], [DVec3::ZERO; 2]);
        for _ in 0..420 {
            universe.step()?;
            for (index, truck) in trucks.into_iter().enumerate() {
                let velocity = universe.get(truck)?.velocity();
                jolts[index] = jolts[index].max(velocity.distance(last[index]) * 60.0);
                last[index] = velocity;
            }
        }
        println!("the peak jolts are {jolts:.1?} m/s²");
        assert!(jolts[0] < 0.5 * jolts[1]);
        for truck in trucks {
            assert!(universe.get(truck)?.position().z > 10.5, "it isn't over the kerb");
        }
        Ok(())
    }
}
