use crate::pages::{html, piece, scene_of};
use s2api::{Cloth, prelude::*};
use s2debug::{DebugRenderer, Drawing, Recorder, Recording, Replay};

/// Held along one edge, and about to swing down.
fn curtain(cells: u32) -> s2api::Result<Universe> {
    let mut universe = Universe::new();
    let cloth = Cloth::grid([1.0, 1.0], [cells; 2]).pin_where(|vertex| vertex.z == -0.5);
    universe.add(Object::dynamic(cloth).name("curtain"))?;
    Ok(universe)
}

#[test]
fn a_cloth_is_one_shape_of_under_two_bytes_a_vertex_in_a_frame() -> s2api::Result<()> {
    // At that rate, 10 s of 32 by 32 vertices come to 1.6 MB of base64.
    let (mut universe, mut replay) = (curtain(15)?, Replay::new(""));
    for _ in 0..30 {
        universe.step()?;
        replay.record(&universe).unwrap();
    }
    let (html, scene) = (html(&replay), scene_of(&html(&replay)));
    assert_eq!(["shapes", "geometries"].map(|it| scene[it].as_array().unwrap().len()), [1, 1]);
    let bytes = piece(&html, "skin-0-0").unwrap().len() as f64 / (30.0 * 256.0);
    assert!((0.3..2.0).contains(&bytes), "{bytes}");
    Ok(())
}

#[test]
fn the_renderer_draws_a_cloth_where_its_vertices_are() -> s2api::Result<()> {
    let (mut universe, mut drawing) = (curtain(3)?, Drawing::new());
    universe.step_n(15)?;
    DebugRenderer::new().draw(&universe, &mut drawing);
    assert_eq!(drawing.triangles().len(), 18);
    for vertex in universe.get(universe.object("curtain")?)?.vertices() {
        assert!(
            drawing.triangles().flat_map(|it| it.0).any(|corner| corner.distance(vertex) < 1e-9)
        );
    }
    Ok(())
}

#[test]
fn a_difference_in_a_cloth_is_found_at_the_step_that_makes_it() {
    let [first, second] = [-9.81, -9.8].map(|gravity| {
        let (mut universe, mut recorder) =
            (curtain(3).unwrap(), Recorder::new(Vec::new(), "").unwrap());
        recorder.set_details(&[]);
        for step in 0..5 {
            universe.set_gravity([0.0, if step < 3 { -9.81 } else { gravity }, 0.0]).unwrap();
            universe.step().unwrap();
            recorder.record(&universe).unwrap();
        }
        recorder.finish().unwrap()
    });
    let [mut first, mut second] =
        [&first, &second].map(|it| Recording::new(it.as_slice()).unwrap());
    let found = s2debug::diff(&mut first, &mut second, 0.0).unwrap().unwrap();
    assert_eq!((found.step, found.object.as_deref()), (4, Some("curtain")), "{found}");
}
