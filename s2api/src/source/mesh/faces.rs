//! Cutting faces into triangles, by clipping ears where a fan would reach outside.

use crate::{Error, ErrorKind, Result};
use glam::DVec3;

/// The most corners that one file may have tried against ears: enough for a concave face of 8,192.
const MOST_TRIALS: usize = 1 << 26;

/// Each face is a list of three or more indices into `vertices`.
pub(super) fn triangulate<'a>(
    vertices: &[DVec3],
    faces: impl Iterator<Item = &'a [u32]>,
) -> Result<Vec<[u32; 3]>> {
    let (mut triangles, mut ring, mut trials) = (Vec::new(), Vec::new(), 0);
    let corners = |triangle: [u32; 3]| triangle.map(|index| vertices[index as usize]);
    for face in faces {
        let normal: DVec3 = fan(face).map(|it| doubled_area(corners(it))).sum();
        ring.clear();
        ring.extend(face);
        if fan(face).any(|it| doubled_area(corners(it)).dot(normal) < 0.0) {
            // A corner that is given twice running would be no ear's tip.
            let at = |index: &u32| vertices[*index as usize];
            ring.dedup_by_key(|it| at(it));
            ring.pop_if(|last| at(last) == at(&face[0]));
            // A face that crosses itself runs out of ears, and what is left becomes a fan.
            let (mut place, mut refusals) = (0, 0);
            while ring.len() > 3 && refusals < ring.len() {
                if trials > MOST_TRIALS {
                    let cause = "its concave faces have too many corners: save it as triangles";
                    return Err(Error::new(ErrorKind::TooLarge, cause));
                }
                let ear = [0, 1, 2].map(|ahead| ring[(place + ahead) % ring.len()]);
                (refusals, trials) = (refusals + 1, trials + 1);
                let others = ring.iter().map(at).inspect(|_| trials += 1);
                if is_ear(corners(ear), normal, others) {
                    triangles.push(ear);
                    ring.remove((place + 1) % ring.len());
                    refusals = 0;
                }
                place = (place + 1) % ring.len();
            }
        }
        triangles.extend(fan(&ring));
    }
    Ok(triangles)
}

fn fan(face: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    face.windows(2).skip(1).map(|edge| [face[0], edge[0], edge[1]])
}

fn doubled_area([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// Whether a triangle turns the face's way, and covers no other corner of it.
fn is_ear(
    ear @ [a, b, c]: [DVec3; 3],
    normal: DVec3,
    mut ring: impl Iterator<Item = DVec3>,
) -> bool {
    let turn = |triangle| doubled_area(triangle).dot(normal);
    let covers = |it| [[a, b, it], [b, c, it], [c, a, it]].into_iter().all(|it| turn(it) >= 0.0);
    turn(ear) > 0.0 && !ring.any(|corner| covers(corner) && !ear.contains(&corner))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Teeth 1 m wide and 2 m long, 1 m apart, on a spine 1 m deep.
    fn comb(teeth: u32) -> Vec<DVec3> {
        let tooth = |x: f64| [[x, 1.0], [x, 3.0], [x + 1.0, 3.0], [x + 1.0, 1.0]];
        let outline = (0..teeth).flat_map(|index| tooth(f64::from(2 * index)));
        let outline = outline.chain([[f64::from(2 * teeth - 1), 0.0], [0.0, 0.0]]);
        outline.map(|[x, y]| DVec3::new(x, 0.6 * y, 0.8 * y)).collect()
    }

    fn area(vertices: &[DVec3], face: &[u32]) -> Result<f64> {
        let triangles = triangulate(vertices, std::iter::once(face))?;
        let corners = triangles.iter().map(|it| it.map(|index| vertices[index as usize]));
        Ok(corners.map(|it| doubled_area(it).length() / 2.0).sum())
    }

    #[test]
    fn a_concave_face_keeps_its_area_from_any_corner_and_either_way_round() {
        let vertices = comb(5);
        let mut face: Vec<u32> = (0..vertices.len() as u32).collect();
        for _ in 0..2 {
            for _ in 0..face.len() {
                assert!((area(&vertices, &face).unwrap() - 19.0).abs() < 1e-9, "{face:?}");
                face.rotate_left(1);
            }
            face.reverse();
        }
    }

    #[test]
    fn repeated_corners_change_nothing() {
        let dart = [[2.0, 0.0], [0.0, 1.0], [-2.0, 0.0], [0.0, 3.0]];
        let vertices = dart.map(|[x, y]| DVec3::new(x, y, 0.0));
        assert_eq!(area(&vertices, &[0, 0, 1, 2, 2, 3, 0]).unwrap(), 4.0);
    }

    #[test]
    fn a_large_concave_face_is_cut_and_a_huge_one_is_refused() {
        let whole = |teeth| area(&comb(teeth), &Vec::from_iter(0..4 * teeth + 2));
        assert!((whole(2048).unwrap() - 8191.0).abs() < 1e-6);
        assert_eq!(whole(100_000).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
