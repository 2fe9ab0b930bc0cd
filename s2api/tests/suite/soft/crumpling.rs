//! Cloth that folds onto itself.

use super::*;

/// The triangles of a grid of so many cells, by either diagonal.
fn triangles([across, along]: [usize; 2]) -> Vec<[usize; 3]> {
    let corners = (0..along).flat_map(|z| (0..across).map(move |x| z * (across + 1) + x));
    corners
        .flat_map(|it| [[it, it + 1, it + across + 2], [it, it + across + 2, it + across + 1]])
        .collect()
}

fn pierces([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    let sides = [[a, b], [b, c], [c, a]].map(|[p, q]| (to - from).dot((p - from).cross(q - from)));
    normal.dot(from - a) * normal.dot(to - a) < 0.0
        && (sides.iter().all(|&it| it > 0.0) || sides.iter().all(|&it| it < 0.0))
}

/// How often a thread passes through a triangle that is two cells or more from it.
fn crossings(vertices: &[DVec3], cells: [usize; 2]) -> usize {
    let (triangles, row) = (triangles(cells), cells[0] + 1);
    let is_far =
        |a: usize, b: usize| (a % row).abs_diff(b % row).max((a / row).abs_diff(b / row)) > 2;
    let threads = triangles.iter().step_by(2).flat_map(|&[a, b, c]| [[a, b], [b, c]]);
    let pairs = threads.flat_map(|thread| triangles.iter().map(move |&it| (thread, it)));
    pairs
        .filter(|(thread, triangle)| is_far(thread[0], triangle[0]))
        .filter(|(thread, it)| pierces(thread.map(|id| vertices[id]), it.map(|id| vertices[id])))
        .count()
}

#[test]
fn a_strip_that_falls_edge_on_folds_without_cutting_through_itself() -> Result<()> {
    let mut expect = Expect::default();
    for self_collision in [true, false] {
        expect.case(self_collision);
        let mut universe = awake()?;
        universe.add(ground())?;
        let strip = Object::dynamic(Cloth::grid([0.3, 1.5], [6, 30])).at([0.0, 0.8, 0.0]);
        let upright = DQuat::from_rotation_z(0.05) * DQuat::from_rotation_x(1.55);
        let strip = universe.add(strip.rotation(upright).self_collision(self_collision))?;
        universe.run(3.0)?;
        let count = crossings(&vertices(&universe, strip)?, [6, 30]);
        expect.that(
            &format!("only collisions prevent the {count} crossings"),
            (count == 0) == self_collision,
        );
    }
    Ok(())
}

#[test]
fn a_cloth_on_a_sphere_comes_to_rest() -> Result<()> {
    let mut universe = awake()?;
    universe.add(ground())?;
    universe.add(Object::fixed(Shape::sphere(0.25)).at([0.0, 0.25, 0.0]))?;
    let cloth = universe.add(Object::dynamic(sheet(20)).at([0.0, 0.55, 0.0]))?;
    universe.run(5.0)?;
    let (mut expect, state) = (Expect::default(), universe.get(cloth)?);
    let squares: f64 = state.vertex_velocities().map(DVec3::length_squared).sum();
    expect.at_most("the RMS speed", (squares / 441.0).sqrt(), 0.05);
    expect.that("it has no crossing", crossings(&vertices(&universe, cloth)?, [20; 2]) == 0);
    Ok(())
}
