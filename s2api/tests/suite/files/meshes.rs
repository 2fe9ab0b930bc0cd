//! Collision meshes.

use super::{part, warnings, write};
use s2api::prelude::*;
use s2api::urdf::Urdf;

const WEDGE_OBJ: &str = include_str!("../../samples/meshes/wedge.obj");
const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const FACES: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

/// With a header that passes for text, as CAD programs write.
fn binary_stl() -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid wedge\n").into_bytes();
    bytes.extend(4_u32.to_le_bytes());
    for face in FACES {
        bytes.extend([0; 12]);
        bytes.extend(face.iter().flat_map(|&corner| CORNERS[corner]).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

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
    write("found/my robot/meshes/binary.STL", binary_stl());
    write("found/my robot/meshes/text part.stl", text_stl());
    let absolute = format!("file://{}", write("found/parts/楔.obj", WEDGE_OBJ).display());
    let paths = [
        "package://my robot/meshes/binary.STL",
        "package://renamed/meshes/text%20part.stl",
        "package://parts/楔.obj",
        "..\\meshes\\binary.STL",
        &absolute,
    ];
    let urdf = load("found/my robot/urdf/robot.urdf", &paths);
    assert_eq!(warnings(&urdf), "");
    let volumes = volumes(&urdf);
    assert!(
        volumes.len() == 5 && volumes.iter().all(|volume| (volume - 1.0).abs() < 1e-9),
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
    let mut not_a_number = binary_stl();
    not_a_number[96..100].copy_from_slice(&f32::NAN.to_le_bytes());
    for (name, content, reason) in [
        ("model.dae", b"<COLLADA/>".to_vec(), "only STL and OBJ"),
        ("cut.stl", binary_stl()[..200].to_vec(), "not valid STL"),
        ("nan.stl", not_a_number, "not finite"),
        ("empty.stl", Vec::new(), "no triangles"),
        ("index.obj", b"v 0 0 0\nf 1 2 9".to_vec(), "not valid OBJ"),
    ] {
        write(&format!("broken/{name}"), content);
        let warnings = warnings(&load("broken/robot.urdf", &[name]));
        assert!(warnings.contains(reason) && warnings.contains(name), "{warnings}");
    }
}
