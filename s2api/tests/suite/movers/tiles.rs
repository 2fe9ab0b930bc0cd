//! Terrain that comes in tiles is crossed as if it were one piece.

use super::*;

/// A square height field with cells of 1 m, from a corner.
fn patch([x, z]: [i32; 2], cells: i32, relief: f64) -> Object {
    let height = move |x: f64, z: f64| relief * (0.3 * x).sin() * (0.23 * z).cos();
    let row = move |down| (x..=x + cells).map(move |across| height(across.into(), f64::from(down)));
    let (samples, side) = (cells as usize + 1, f64::from(cells));
    let field = Shape::height_field((z..=z + cells).flat_map(row), samples, samples, [side; 2]);
    Object::fixed(field).at([f64::from(x) + side / 2.0, 0.0, f64::from(z) + side / 2.0])
}

/// Where it is after 2 s at 12 m/s, on 32 m of terrain in tiles of so many cells.
fn crossing(mover: &Object, heading: f64, cells: i32, relief: f64, grip: f64) -> Result<DVec3> {
    let mut universe = awake()?;
    let corners = || (-4..28).step_by(cells as usize);
    let tiles = corners().flat_map(|x| corners().map(move |z| patch([x, z], cells, relief)));
    universe.add_all(tiles.map(|tile| tile.friction(grip)))?;
    let turn = DQuat::from_rotation_y(heading);
    let mover = mover.clone().friction(grip).rotation(turn).velocity(turn * DVec3::Z * 12.0);
    let mover = universe.add(mover)?;
    universe.step_n(120)?;
    Ok(universe.get(mover)?.position())
}

#[test]
fn what_slides_rolls_or_drives_ends_where_it_does_on_one_piece() -> Result<()> {
    let lying = |shape: Shape| Object::dynamic(shape).at([0.0, 0.25, 0.0]);
    let movers = [
        ("a sliding ball", lying(Shape::sphere(0.25)), 0.0),
        ("a rolling ball", lying(Shape::sphere(0.25)), GRIP),
        ("a box", lying(Shape::cube(0.5)), 0.0),
        ("a car", sedan().build()?, GRIP),
    ];
    // Sharp seams cost each of them about a metre or more. On hills, the two terrains' contacts
    // differ in how they are merged.
    for (relief, tolerance) in [(0.0, 0.005), (0.1, 0.05)] {
        for ((name, mover, grip), heading) in movers.iter().flat_map(|it| [(it, 0.0), (it, 0.6)]) {
            let whole = crossing(mover, heading, 32, relief, *grip)?;
            let miss = crossing(mover, heading, 4, relief, *grip)?.distance(whole);
            assert!(miss < tolerance, "{name}, heading {heading}, relief {relief}: {miss} m");
        }
    }
    Ok(())
}

#[test]
fn the_rim_of_a_tile_that_lies_higher_still_stops_a_box() -> Result<()> {
    let mut universe = awake()?;
    universe.add(patch([0, -2], 4, 0.0).friction(0.0))?;
    universe.add(patch([4, -2], 4, 0.0).at([6.0, 0.2, 0.0]))?;
    let slider = Object::dynamic(Shape::cube(0.5)).friction(0.0).velocity([2.0, 0.0, 0.0]);
    let slider = universe.add(slider.at([2.0, 0.25, 0.0]))?;
    universe.step_n(120)?;
    assert!(universe.get(slider)?.position().x < 3.76);
    Ok(())
}
