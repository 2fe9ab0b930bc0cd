//! All of a replay but its motion, as `page/src/scene.js` describes and reads it.

use s2api::Pose;
use serde::Serialize;
use std::ops::Range;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Scene {
    pub title: String,
    pub up: Up,
    pub times: Vec<f64>,
    pub objects: Vec<String>,
    pub tracks: Vec<Track>,
    pub geometries: Vec<Figure>,
    pub shapes: Vec<Shape>,
    pub bones: Vec<Bone>,
    /// The track that the camera starts by following.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub followed: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Up {
    #[default]
    Y,
    Z,
}

/// The frames in which something exists.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Life {
    from: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<usize>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct PagePose {
    position: [f64; 3],
    rotation: [f64; 4],
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Track {
    /// `None` for the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<usize>,
    pub fixed: bool,
    pub start: PagePose,
    pub quanta: [f64; 2],
}

/// A geometry that the page can draw.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Figure {
    Sphere { radius: f64 },
    Box { size: [f64; 3] },
    Capsule { radius: f64, length: f64 },
    Cylinder { radius: f64, length: f64 },
    Plane,
    Triangles { vertices: Vec<f32>, indices: Vec<u32> },
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Shape {
    pub track: usize,
    pub geometry: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pose: Option<PagePose>,
    pub style: Style,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<[u8; 3]>,
    #[serde(flatten)]
    pub life: Life,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Style {
    Solid,
    Sensor,
    Surface,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Bone {
    pub ends: [BoneEnd; 2],
    pub radius: f32,
    #[serde(flatten)]
    pub life: Life,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct BoneEnd {
    /// `None` for a point of the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track: Option<usize>,
    pub point: [f64; 3],
}

impl Scene {
    /// The index of the frame that is being recorded.
    pub fn frame(&self) -> usize {
        self.times.len()
    }

    pub fn life_from_now(&self) -> Life {
        Life { from: self.frame(), until: None }
    }

    pub fn end_shapes(&mut self, shapes: Range<usize>) {
        let until = Some(self.frame());
        self.shapes[shapes].iter_mut().for_each(|shape| shape.life.until = until);
    }

    pub fn end_bones(&mut self, bones: Range<usize>) {
        let until = Some(self.frame());
        self.bones[bones].iter_mut().for_each(|bone| bone.life.until = until);
    }
}

impl From<Pose> for PagePose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position.to_array(), rotation: pose.rotation.to_array() }
    }
}
