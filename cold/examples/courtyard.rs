//! A courtyard with an arch, a crate and a guard: what a game asks of a world without dynamics.

use cold::glam::{Quat, Vec3, vec3};
use cold::{Collider, CollisionWorld, Decomposition, Error, Filter, Geometry, Motion, Query};
use std::f32::consts::TAU;

const SCENERY: u32 = 1 << 0;
const PROPS: u32 = 1 << 1;

fn main() -> Result<(), Error> {
    let mut world = CollisionWorld::<f32, &str>::new();
    let ground = Collider::at(Geometry::half_space(Vec3::Y)?, Vec3::ZERO)?;
    let arch = Collider::at(arch()?.decomposed(Decomposition::default())?, Vec3::Z * 5.0)?;
    for (collider, name) in [(ground, "ground"), (arch, "arch")] {
        world.insert(collider.fixed().filter(Filter::new(SCENERY, u32::MAX)), name)?;
    }
    let prop = Filter::new(PROPS, u32::MAX);
    let cube = Collider::at(Geometry::cuboid(Vec3::ONE)?, vec3(0.0, 0.5, 9.0))?;
    let cube = world.insert(cube.filter(prop), "crate")?;
    let guard = Collider::at(Geometry::capsule(0.3, 1.2)?, Vec3::Y * 0.9)?;
    let guard = world.insert(guard.filter(prop), "guard")?;

    // The guard looks along a fan of rays, which are cast on all cores.
    let eye = Vec3::Y * 0.8;
    let look = |step: i8| Query::ray(eye, vec3(f32::from(step) * 0.25, 0.0, 1.0), 50.0);
    let rays = (-2..=2).map(|step| Ok(look(step)?.exclude(guard)));
    for hit in world.closest_batch(&rays.collect::<Result<Vec<_>, Error>>()?) {
        match hit {
            Some(hit) => {
                println!("sees the {} at {:.2} m", world.get(hit.collider)?.data(), hit.distance)
            }
            None => println!("sees nothing"),
        }
    }

    // A staff that is thrown straight would pass through the arch, but not one that whirls.
    let (staff, start) =
        (Geometry::cuboid(vec3(0.05, 0.05, 2.4))?, (Vec3::Y * 1.4, Quat::IDENTITY));
    for turns in [0.0, 3.0] {
        let flight = Motion::new(Vec3::Z * 7.0, Vec3::Y * TAU * turns)?;
        let query = Query::sweep(&staff, start, flight)?.filter(Filter::new(PROPS, SCENERY));
        match world.closest(&query) {
            Some(hit) => println!("with {turns} turns, the staff strikes at {:.2}", hit.point),
            None => println!("with {turns} turns, the staff flies through"),
        }
    }

    println!("the crate is {:.2} m away", world.nearest_points(guard, cube)?.distance);
    world.set_pose(guard, (vec3(0.0, 0.9, 8.25), Quat::IDENTITY))?;
    for contact in world.contacts(0.01)? {
        let [a, b] = [world.get(contact.colliders[0])?, world.get(contact.colliders[1])?];
        let (count, gap) = (contact.points().len(), contact.points()[0].separation);
        println!("{} and {}: {count} points, with a gap of {gap:.2} m", a.data(), b.data());
    }
    Ok(())
}

/// A closed mesh, 3 m wide and high, with an opening of 2 m.
fn arch() -> Result<Geometry, Error> {
    let half = [[1.0, 0.0], [1.5, 0.0], [1.5, 3.0], [1.0, 2.0]];
    let outline = half.into_iter().chain(half.map(|[x, y]| [-x, y]));
    let vertices: Vec<Vec3> =
        outline.flat_map(|[x, y]| [vec3(x, y, 0.25), vec3(x, y, -0.25)]).collect();
    let mut triangles = Vec::new();
    let mut add_quad = |[a, b, c, d]: [u32; 4]| triangles.extend([[a, b, c], [a, c, d]]);
    for quad in [[0, 1, 2, 3], [3, 2, 6, 7], [7, 6, 5, 4]] {
        add_quad(quad.map(|corner| 2 * corner));
        add_quad([3, 2, 1, 0].map(|corner| 2 * quad[corner] + 1));
    }
    for edge in [0, 1, 2, 6, 5, 4, 7, 3, 0].windows(2) {
        add_quad([2 * edge[1], 2 * edge[0], 2 * edge[0] + 1, 2 * edge[1] + 1]);
    }
    Ok(Geometry::mesh(&vertices, &triangles)?)
}
