//! Changes to the speed scenes, which show whether a lead holds beyond the scene as written.

use std::sync::Arc;

use glam::{DQuat, DVec3, dvec3};

use crate::{Body, Frame, Shape, World};

/// One way to change a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variation {
    /// Each moving body shrinks by a factor of its own.
    Sizes,
    /// Boxes become eight-sided prisms, and spheres and capsules become boxes.
    Shapes,
    /// About a quarter of the bodies, or of the worlds.
    Fewer,
    /// About one and a half times as many.
    More,
    /// Everything but gravity is turned by 5°.
    Tilt,
    /// The last body that stays awake is 100 times as dense.
    Heavy,
    /// Bodies and joints are added in a shuffled order.
    Order,
}

impl Variation {
    /// Every one.
    pub const ALL: [Self; 7] =
        [Self::Sizes, Self::Shapes, Self::Fewer, Self::More, Self::Tilt, Self::Heavy, Self::Order];

    /// Its name on the command line and in the output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sizes => "sizes",
            Self::Shapes => "shapes",
            Self::Fewer => "fewer",
            Self::More => "more",
            Self::Tilt => "tilt",
            Self::Heavy => "heavy",
            Self::Order => "order",
        }
    }

    /// The variation called `name`.
    ///
    /// # Errors
    /// If there is none; the message lists those that there are.
    pub fn named(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|variation| variation.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("there is no variation `{name}`; the variations are {names}")
        })
    }

    pub(crate) fn crowd(self) -> Crowd {
        match self {
            Self::Fewer => Crowd(0.25),
            Self::More => Crowd(1.5),
            _ => Crowd::USUAL,
        }
    }

    /// Changes a world that was laid out for its [`crowd`](Self::crowd).
    pub(crate) fn apply(self, world: &mut World) {
        let moving = world.bodies.iter_mut().filter(|body| body.dynamic);
        match self {
            Self::Sizes => moving.zip(0..).for_each(|(body, index)| shrink(body, scatter(index))),
            Self::Shapes => moving.for_each(|body| body.shape = other_shape(&body.shape)),
            Self::Fewer | Self::More => {}
            Self::Tilt => tilt(world),
            Self::Heavy => {
                let awake = moving.rev().find(|body| !body.can_sleep);
                awake.expect("a speed scene has a body that stays awake").density *= 100.0;
            }
            Self::Order => shuffle(world),
        }
    }
}

/// How many bodies a layout holds, as a multiple of the usual number.
#[derive(Clone, Copy, Debug)]
pub struct Crowd(f64);

impl Crowd {
    pub(crate) const USUAL: Self = Self(1.0);

    /// The count along one of the `dimensions` that grow with the crowd.
    pub(crate) fn side(self, usual: usize, dimensions: u32) -> usize {
        (usual as f64 * self.0.powf(1.0 / f64::from(dimensions))).round() as usize
    }
}

/// A number from 0 to 1 that looks random, and is the same in every process.
fn scatter(index: usize) -> f64 {
    let stir = |bits: u64| (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    stir(stir(stir(index as u64 + 1))) as f64 / u64::MAX as f64
}

/// `amount` is from 0 to 1. Nothing grows, so nothing starts in an overlap.
fn shrink(body: &mut Body, amount: f64) {
    let factor = 1.0 - amount / 2.0;
    match &mut body.shape {
        // It may be in a stack, so it keeps its height, and width enough to stand on its supports.
        Shape::Cuboid(half) if body.frame.rotation == DQuat::IDENTITY => {
            *half *= dvec3(1.0 - amount / 4.0, 1.0, 1.0 - amount / 4.0);
        }
        Shape::Cuboid(half) => *half *= factor,
        Shape::Sphere(radius) => *radius *= factor,
        Shape::Capsule { half_length, radius } => {
            *half_length *= factor;
            *radius *= factor;
        }
        Shape::Hull(_) | Shape::Mesh(_) => {}
    }
}

fn other_shape(shape: &Shape) -> Shape {
    match *shape {
        Shape::Cuboid(half) => Shape::Hull(prism(half)),
        Shape::Sphere(radius) => Shape::Cuboid(DVec3::splat(0.7 * radius)),
        Shape::Capsule { half_length, radius } => {
            Shape::Cuboid(DVec3::splat(0.8 * radius) + DVec3::Y * half_length)
        }
        Shape::Hull(_) | Shape::Mesh(_) => shape.clone(),
    }
}

/// The corners of a box whose four upright edges are cut off.
fn prism(half: DVec3) -> Arc<[DVec3]> {
    let cut = std::f64::consts::SQRT_2 - 1.0;
    let corner = |index: u32| {
        let sign = |bit: u32| if index & bit == 0 { 1.0 } else { -1.0 };
        let in_octant = if index < 8 { dvec3(1.0, 1.0, cut) } else { dvec3(cut, 1.0, 1.0) };
        half * in_octant * dvec3(sign(1), sign(2), sign(4))
    };
    (0..16).map(corner).collect()
}

fn tilt(world: &mut World) {
    world.tilt = DQuat::from_axis_angle(dvec3(0.6, 0.0, 0.8), 5f64.to_radians());
    let turn = Frame { position: DVec3::ZERO, rotation: world.tilt };
    for body in &mut world.bodies {
        body.frame = turn.place(body.frame);
    }
    for joint in world.joints.iter_mut().filter(|joint| joint.parent.is_none()) {
        joint.frames[0] = turn.place(joint.frames[0]);
    }
}

fn shuffle(world: &mut World) {
    let bodies = permutation(world.bodies.len());
    let mut places = vec![0; bodies.len()];
    for (place, &body) in bodies.iter().enumerate() {
        places[body] = place;
    }
    world.followed = Some(places[world.followed_body()]);
    world.bodies = bodies.iter().map(|&body| world.bodies[body].clone()).collect();
    world.joints = permutation(world.joints.len()).iter().map(|&it| world.joints[it]).collect();
    for joint in &mut world.joints {
        joint.parent = joint.parent.map(|parent| places[parent]);
        joint.child = places[joint.child];
    }
}

fn permutation(count: usize) -> Vec<usize> {
    let mut indices: Vec<_> = (0..count).collect();
    indices.sort_by(|&a, &b| scatter(a).total_cmp(&scatter(b)));
    indices
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{SCENES, Scene};

    fn varied(name: &str, variation: Variation) -> World {
        Scene::named(name).unwrap().varied(variation).unwrap().world()
    }

    #[test]
    fn every_variation_changes_every_speed_scene() {
        let describe = |scene: &Scene| format!("{} {:?}", scene.world_count(), scene.world());
        let mut count = 0;
        for scene in SCENES.iter().filter(|scene| scene.varied(Variation::Tilt).is_some()) {
            let usual = describe(scene);
            for variation in Variation::ALL {
                let differs = describe(&scene.varied(variation).unwrap()) != usual;
                assert!(differs, "{} {variation:?}", scene.name);
            }
            count += 1;
        }
        assert_eq!(count, 10);
    }

    #[test]
    fn counts_follow_the_crowd() {
        for name in ["pyramid", "pile", "joint-grid", "ragdolls", "chain-32", "sleeping"] {
            let usual = Scene::named(name).unwrap().world().bodies.len() as f64;
            let share = |variation| varied(name, variation).bodies.len() as f64 / usual;
            assert!((0.19..0.37).contains(&share(Variation::Fewer)), "{name}");
            assert!((1.4..1.61).contains(&share(Variation::More)), "{name}");
        }
    }

    #[test]
    fn a_shuffle_keeps_track_of_the_top_body() {
        let world = varied("pyramid", Variation::Order);
        assert_ne!(world.followed_body(), world.bodies.len() - 1);
        assert_eq!(world.bodies[world.followed_body()].frame.position, dvec3(0.0, 21.5, 0.0));
    }

    #[test]
    fn the_heavy_body_is_one_that_stays_awake() {
        let world = varied("sleeping", Variation::Heavy);
        let heavy = world.bodies.iter().filter(|body| body.density == 100_000.0);
        assert_eq!(heavy.map(|body| body.can_sleep).collect::<Vec<_>>(), [false]);
    }
}
