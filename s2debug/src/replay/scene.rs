//! What seldom changes in one Universe's run, as `page/src/scene.js` describes and reads it.

use crate::gauge::Gauge;
use crate::recording::format::{Graph, MarkKind, Motion};
use s2api::Pose;
use serde::Serialize;
use std::ops::Range;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Scene {
    pub up: Up,
    pub length_scale: f64,
    pub times: Vec<f64>,
    pub steps: Vec<u64>,
    pub systems: Vec<System>,
    pub objects: Vec<Object>,
    pub tracks: Vec<Track>,
    pub geometries: Vec<Figure>,
    pub shapes: Vec<Shape>,
    pub bones: Vec<Bone>,
    pub links: Vec<Link>,
    pub connectors: Vec<Connector>,
    pub marks: Vec<Mark>,
    /// Each with the frame from which it holds.
    pub graphs: Vec<(usize, Graph)>,
    /// The path of each block that was timed, and all its seconds.
    pub blocks: Vec<(String, f64)>,
    /// The leaves of the streams' values.
    pub series: Vec<Series>,
    /// What series of text have said.
    pub words: Vec<String>,
    /// The channels that have drawn.
    pub drawings: Vec<String>,
    /// Whether there were more series, words or drawing channels than the page takes.
    pub lacks_series: bool,
    /// The track that the camera starts by following.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub followed: Option<usize>,
    /// A count of the small things in nested lists, to tell the size.
    #[serde(skip)]
    pub extras: usize,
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
    pub from: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<usize>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct PagePose {
    position: [f64; 3],
    rotation: [f64; 4],
}

/// A System, for as long as its settings stay the same.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct System {
    pub slot: u32,
    pub name: String,
    pub enabled: bool,
    pub time_step: f64,
    pub substeps: u32,
    pub method: String,
    /// JSON has `null` for an infinite side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<[[f64; 3]; 2]>,
    #[serde(flatten)]
    pub life: Life,
}

#[derive(Debug, Serialize)]
pub(super) struct Object {
    pub name: String,
    pub slot: u32,
    pub states: Vec<State>,
}

#[derive(Debug, Serialize)]
pub(super) struct State {
    pub enabled: bool,
    pub motion: Motion,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dof: Option<u64>,
    /// Slots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<u32>,
    #[serde(flatten)]
    pub life: Life,
}

#[derive(Debug, Serialize)]
pub(super) struct Track {
    pub name: String,
    /// Empty for the world.
    pub owners: Vec<Owner>,
    pub fixed: bool,
    pub start: PagePose,
    pub quanta: [f64; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rides: Vec<Ride>,
    /// How far its first picture reaches from its origin.
    #[serde(skip)]
    pub radius: f64,
}

#[derive(Debug, Serialize)]
pub(super) struct Owner {
    pub object: usize,
    #[serde(flatten)]
    pub life: Life,
}

#[derive(Debug, Serialize)]
pub(super) struct Ride {
    pub on: usize,
    pub pose: PagePose,
    #[serde(flatten)]
    pub life: Life,
}

/// A geometry that the page can draw.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Figure {
    Sphere {
        radius: f64,
    },
    Box {
        size: [f64; 3],
    },
    Capsule {
        radius: f64,
        length: f64,
    },
    Cylinder {
        radius: f64,
        length: f64,
    },
    Plane,
    Triangles {
        vertices: Vec<f32>,
        indices: Vec<u32>,
    },
    /// Its vertices are in a stream of their own, of so many frames from the first.
    Skin {
        count: u32,
        indices: Vec<u32>,
        origin: [f64; 3],
        quantum: f64,
        from: usize,
        frames: usize,
    },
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

/// A frame on a track, or in the world.
#[derive(Debug, Serialize)]
pub(super) struct Site {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track: Option<usize>,
    pub pose: PagePose,
}

/// A joint or a Constraint, for as long as its frames and limits stay the same.
#[derive(Debug, Serialize)]
pub(super) struct Link {
    /// Its item in the layer of readings, which it keeps through changes.
    pub item: usize,
    pub name: String,
    pub kind: String,
    pub constraint: bool,
    pub standing: &'static str,
    pub ends: Vec<Site>,
    pub coordinates: Vec<Coordinate>,
    #[serde(flatten)]
    pub life: Life,
}

#[derive(Debug, Serialize)]
pub(super) struct Coordinate {
    pub name: String,
    pub angular: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<[f64; 2]>,
    #[serde(flatten)]
    pub gauge: Option<Gauge>,
}

#[derive(Debug, Serialize)]
pub(super) struct Connector {
    #[serde(flatten)]
    pub site: Site,
    #[serde(flatten)]
    pub life: Life,
}

#[derive(Debug, Serialize)]
pub(super) struct Mark {
    pub frame: usize,
    pub kind: MarkKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<usize>,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub(super) struct Series {
    pub name: String,
    /// If so, its values are places in `words`.
    pub text: bool,
}

impl Scene {
    /// The index of the frame that is being added.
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

/// To a nanometre, so that the noise of rounding doesn't keep equal numbers from compressing.
pub(super) fn tidy<const N: usize>(numbers: [f64; N]) -> [f64; N] {
    numbers.map(|number| (number * 1e9).round() / 1e9 + 0.0)
}

impl PagePose {
    pub fn rounded(pose: Pose) -> Self {
        Self { position: tidy(pose.position.to_array()), rotation: tidy(pose.rotation.to_array()) }
    }
}

impl From<Pose> for PagePose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position.to_array(), rotation: pose.rotation.to_array() }
    }
}
