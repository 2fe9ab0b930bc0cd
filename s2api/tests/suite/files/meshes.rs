//! Collision meshes.

use super::{part, saved_forms, warnings, write};
use s2api::prelude::*;
use s2api::scene::Scene;
use s2api::urdf::Urdf;

const WEDGE_OBJ: &str = include_str!("../../samples/meshes/wedge.obj");
const WEDGE_STL: &str = include_str!("../../samples/meshes/wedge-text.stl");
/// With a header that passes for text, as CAD programs write.
const BINARY_STL: &[u8] = include_bytes!("../../samples/meshes/wedge-binary.stl");
const CUBE_OBJ: &str = include_str!("../../samples/meshes/cube.obj");
const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const FACES: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

/// One nameless solid for each face.
fn text_stl() -> String {
    let vertex = |corner: usize| {
        format!("VERTEX {} {} {}\r\n", CORNERS[corner][0], CORNERS[corner][1], CORNERS[corner][2])
    };
    let solid = |face: [usize; 3]| {
        format!(
            "solid\r\nfacet normal 0 0 0\r\nouter loop\r\n{}endloop\r\nendfacet\r\nendsolid\r\n",
            face.map(vertex).concat()
        )
    };
    format!("\u{feff}{}", FACES.map(solid).concat())
}

/// One link, with the inertia of a 12 kg box of 0.1 × 0.2 × 0.3 m.
fn load(path: &str, meshes: &[&str]) -> Urdf {
    let collision = |mesh| {
        format!(
            "\n<collision><geometry><mesh filename=\"{mesh}\" scale=\"1 -2 3\"/></geometry></collision>"
        )
    };
    let inertial =
        r#"<inertial><mass value="12"/><inertia ixx="0.13" iyy="0.10" izz="0.05"/></inertial>"#;
    let collisions: String = meshes.iter().map(collision).collect();
    Urdf::load(write(
        path,
        format!("<robot><link name=\"body\">{inertial}{collisions}</link></robot>"),
    ))
    .unwrap()
}

fn volumes(urdf: &Urdf) -> Vec<f64> {
    let universe = urdf.clone().bones(false).build().unwrap();
    part(&universe, "robot", "body")
        .shapes()
        .map(|shape| shape.geometry().mass_properties(1.0).mass)
        .collect()
}

#[test]
fn each_format_and_each_kind_of_path_gives_the_scaled_hull() {
    write("found/my robot/meshes/binary.STL", BINARY_STL);
    write("found/my robot/meshes/text part.stl", text_stl());
    let absolute = format!("file://{}", write("found/parts/楔.obj", WEDGE_OBJ).display());
    let paths = [
        "package://my robot/meshes/binary.STL",
        "package://renamed/meshes/text%20part.stl",
        "package://parts/楔.obj",
        "..\\meshes\\binary.STL",
        "../meshes/binary.stl",
        &absolute,
    ];
    let urdf = load("found/my robot/urdf/robot.urdf", &paths);
    assert_eq!(warnings(&urdf), "");
    let volumes = volumes(&urdf);
    assert!(
        volumes.len() == 6 && volumes.iter().all(|volume| (volume - 1.0).abs() < 1e-9),
        "{volumes:?}"
    );
}

#[test]
fn lost_meshes_are_summed_up_and_a_box_of_the_same_inertia_stands_in() {
    let names: Vec<String> = (0..50).map(|n| format!("{n}.stl")).collect();
    let urdf = load("lost/robot.urdf", &names.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(urdf.warnings().len(), 2);
    assert!(
        warnings(&urdf)
            .contains("urdf:2: collision meshes are left out (not found): `0.stl`, `1.stl`")
    );
    assert!(
        warnings(&urdf).contains("and 45 more") && warnings(&urdf).contains("in place of `body`")
    );
    let universe = urdf.build().unwrap();
    let bounds = part(&universe, "robot", "body").shapes().next().unwrap().bounds();
    assert!((bounds.max - bounds.min).abs_diff_eq(DVec3::new(0.1, 0.2, 0.3), 1e-6));
}

#[test]
fn a_mesh_that_cannot_be_used_is_named_with_the_reason() {
    let mut not_a_number = BINARY_STL.to_vec();
    not_a_number[96..100].copy_from_slice(&f32::NAN.to_le_bytes());
    for (name, content, reason) in [
        ("model.dae", b"<COLLADA/>".to_vec(), "only STL and OBJ"),
        ("cut.stl", BINARY_STL[..200].to_vec(), "not valid STL"),
        ("nan.stl", not_a_number, "not finite"),
        ("empty.stl", Vec::new(), "no triangles"),
        ("index.obj", b"v 0 0 0\nf 1 2 9".to_vec(), "not valid OBJ"),
    ] {
        write(&format!("broken/{name}"), content);
        let warnings = warnings(&load("broken/robot.urdf", &[name]));
        assert!(warnings.contains(reason) && warnings.contains(name), "{warnings}");
    }
}

fn mesh(name: &str, content: impl AsRef<[u8]>) -> s2api::Result<Geometry> {
    let path = write(name, content);
    let shape = format!("Mesh({:?})", path.file_name().unwrap());
    let text = format!(r#"(version: 1, objects: [(name: "a", motion: Fixed, shape: {shape})])"#);
    let universe = Scene::parse(&text, path.with_extension("ron"))?.build()?;
    Ok(part(&universe, "a", "root").shapes().next().unwrap().geometry().clone())
}

#[test]
fn a_mesh_is_the_same_however_it_was_saved() -> s2api::Result<()> {
    let wedge = mesh("saved/a.stl", BINARY_STL)?;
    let stl = [
        WEDGE_STL.replace("1.0", "+1E0").replace(' ', " \t").replace('\n', " \n\n"),
        format!("# Exported\n{WEDGE_STL}\u{1a}").replace("0.57735", "-1.#IND00"),
        text_stl(),
    ];
    for bytes in saved_forms(WEDGE_STL).into_iter().chain(stl.map(String::into_bytes)) {
        assert_eq!(mesh("saved/a.stl", bytes)?, wedge);
    }
    assert_eq!(mesh("saved/a.OBJ", WEDGE_OBJ)?, wedge);

    let cube = mesh("saved/b.obj", CUBE_OBJ)?;
    assert!(cube.triangle_count() == 12 && (cube.mass_properties(1.0).mass - 1.0).abs() < 1e-12);
    let obj = [
        CUBE_OBJ.replace('\n', " # Note, with a comma\n\n").replace("0.5", "5e-1"),
        CUBE_OBJ.replace("f 3 4", "f 3 \\\n 4").replace("1.0 0.0 0.0", "1 0 0 1"),
        CUBE_OBJ.replace("vt 0.0 0.0", "").replace("usemtl steel", "usemtl"),
    ];
    for bytes in saved_forms(CUBE_OBJ).into_iter().chain(obj.map(String::into_bytes)) {
        assert_eq!(mesh("saved/b.obj", bytes)?, cube);
    }
    Ok(())
}

#[test]
fn a_concave_face_leaves_its_notch_open() -> s2api::Result<()> {
    let corners = "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\n";
    let mut universe = Universe::new();
    let faces = mesh("concave/a.obj", format!("{corners}f\nf 1 2\nf 1 2 3 4 5 6"))?;
    assert_eq!(faces.triangle_count(), 4);
    universe.add(Object::fixed(Shape::from(faces)))?;
    for (x, y, is_solid) in [(1.2, 1.2, false), (1.5, 0.8, true), (0.8, 1.5, true)] {
        let hit = universe.query().cast_ray([x, y, 1.0], DVec3::NEG_Z, 2.0)?;
        assert_eq!(hit.is_some(), is_solid, "{x}, {y}");
    }
    Ok(())
}

#[test]
fn a_fault_in_a_text_mesh_has_its_line() {
    for (name, content, words) in [
        ("a.stl", WEDGE_STL.replace("1.0", "1,0"), "line 5: write decimals with a point"),
        ("a.stl", WEDGE_STL.replace("0.0 0.0 1.0", "0.0 0.0"), "line 9: in this facet"),
        ("a.stl", WEDGE_STL.replace("endsolid wedge\n", ""), "line 29: the file ends"),
        ("a.stl", WEDGE_OBJ.into(), "line 2: expected `solid`"),
        ("a.obj", WEDGE_OBJ.replace("v 0 1 0", "v 0 0,5 0"), "line 4: write decimals with a point"),
        ("a.obj", WEDGE_OBJ.replace("v 0 1 0", "v 0 1"), "line 4: position"),
        ("a.obj", WEDGE_OBJ.replace("f 1 2 4", "f /1 /2 /4"), "line 7: a corner names no vertex"),
        ("a.obj", WEDGE_OBJ.replace("f 1 2 4", "f 1 2 5"), "line 7: there is no vertex 5"),
        ("a.obj", WEDGE_OBJ.replace("f 1 2 4", "f 1 2 -5"), "line 7: there is no vertex -5"),
    ] {
        let message = mesh(&format!("faulty/{name}"), content).unwrap_err().to_string();
        assert!(message.contains(words) && message.contains(name), "{words}: {message}");
    }
}

#[test]
fn a_mesh_over_the_limit_is_refused_unread() {
    let path = write("large/a.stl", "");
    std::fs::File::create(&path).unwrap().set_len((64 << 20) + 1).unwrap();
    let text = r#"(version: 1, geometry: {"a": Hull("a.stl")})"#;
    let error = Scene::parse(text, path.with_extension("ron")).unwrap_err();
    assert!(error.kind() == ErrorKind::TooLarge && error.cause().contains("64 MiB"), "{error}");
}
