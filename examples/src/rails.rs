//! A train of three coupled wagons coasts round a closed spline with hills and a loop.

use crate::Watch;
use s2api::prelude::*;
use std::f64::consts::TAU;

pub(crate) fn play(watch: Watch) -> s2api::Result<()> {
    let (mut universe, _) = build(&track()?)?;
    watch(&universe);
    while universe.time() < 30.0 {
        universe.step()?;
        watch(&universe);
    }
    Ok(())
}

/// From the top of the first hill down into the loop, round a bend, and back over a lower hill.
fn track() -> s2api::Result<Curve> {
    let drop = [[-30.0, 16.0, 10.0], [-21.0, 11.5, 12.0], [-13.0, 4.5, 12.0], [-6.0, 1.5, 12.0]];
    let looping = (0..=8).map(|eighth| {
        let share = f64::from(eighth) / 8.0;
        let (sine, cosine) = (TAU * share).sin_cos();
        [
            5.0 * sine + 3.0 * share,
            6.5 - 5.5 * cosine,
            12.0 + 2.5 * share * share * (3.0 - 2.0 * share),
        ]
    });
    let back = [
        [11.0, 1.5, 14.5],
        [22.0, 4.0, 12.5],
        [30.0, 7.0, 2.0],
        [23.0, 5.0, -9.0],
        [11.0, 3.0, -11.0],
        [-2.0, 9.0, -11.0],
        [-15.0, 4.0, -11.0],
        [-28.0, 9.0, -10.0],
        [-37.0, 14.5, 0.0],
    ];
    Curve::closed_spline(drop.into_iter().chain(looping).chain(back))
}

/// The Universe, and the Constraint that holds each wagon on the rail.
fn build(track: &Curve) -> s2api::Result<(Universe, Vec<ConstraintHandle>)> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground").at([0.0, -1.0, 0.0]))?;
    let rail = universe.add(Connector::curve(World, track))?;
    let (mut rides, mut ahead) = (Vec::new(), None);
    for (name, place) in [("front", 4.8), ("middle", 2.4), ("back", 0.0)] {
        let pose = track.pose_at(place)?;
        let wagon = Object::dynamic(Shape::cuboid([1.8, 0.9, 0.9])).name(name).mass(450.0);
        let wagon = universe.add(wagon.pose(pose).velocity(pose.rotation * DVec3::X * 6.0))?;
        rides.push(universe.add(Constraint::rail(rail, wagon).start(place))?);
        if let Some(ahead) = ahead.replace(wagon) {
            let hooks =
                [(ahead, -0.9), (wagon, 0.9)].map(|(on, x)| Connector::point(on, [x, 0.0, 0.0]));
            universe.add(Constraint::distance(&hooks[0], &hooks[1]))?;
        }
    }
    Ok((universe, rides))
}

#[test]
fn the_train_keeps_to_the_rail_and_keeps_its_energy_lap_after_lap() -> s2api::Result<()> {
    let track = track()?;
    let (mut universe, rides) = build(&track)?;
    // From the lowest point of the track.
    let energy = |universe: &Universe| -> f64 {
        let wagons = universe.objects().filter(|it| it.motion() == Motion::Dynamic);
        wagons.map(|it| it.kinetic_energy() + it.mass() * 9.81 * (it.position().y - 1.0)).sum()
    };
    universe.step()?;
    let (mut laps, mut start, mut drift, mut gap) = (0.0, energy(&universe), 0.0f64, 0.0f64);
    // Each lap is counted from beyond the seam.
    while laps < 3.0 {
        universe.step()?;
        assert!(universe.time() < 90.0, "it has stalled");
        for (ride, wagon) in rides.iter().zip(universe.objects().skip(1)) {
            let place = universe.get(*ride)?.position();
            gap = gap.max(wagon.position().distance(track.pose_at(place)?.position));
        }
        drift = drift.max((energy(&universe) / start - 1.0).abs());
        if universe.get(rides[2])?.position() > (laps + 1.0) * track.length() + 1.0 {
            (laps, start) = (laps + 1.0, energy(&universe));
        }
    }
    println!("It is {gap} m off the rail at most, and its energy strays by {drift} in a lap");
    assert!(gap < 0.005 && drift < 0.01);
    Ok(())
}
