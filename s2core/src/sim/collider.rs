//! Colliders: geometry on a body, and its box in the broad phase.

use super::body::{Body, Twist};
use super::material::{Material, PieceMaterials};
use super::settings::{
    MARGIN_PER_THICKNESS, MARGIN_RANGE, REUSE_PER_MARGIN, SLACK_PER_MARGIN, Settings,
};
use crate::stamped::Stamped;
use cold::{Aabb, BroadPhase, Filter, Geometry, GeometryView, Sweep};
use glam::DVec3;
use s2math::Pose;
use s2math::lanes::Lanes;
use s2utils::{Codec, Key, Slab};
use std::sync::Arc;

/// A collider of a [`Simulation`](super::Simulation), and its id in the broad phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Codec)]
pub struct ColliderId(pub u32);

/// What a collider is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub enum Role {
    /// It makes contacts.
    #[default]
    Solid,
    /// It reports the solid colliders of moving bodies that overlap it.
    Sensor,
    /// Only queries see it.
    QueryOnly,
}

/// Whose a collider is. Events hold a copy, which outlives the collider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
#[allow(missing_docs)]
pub struct Owner {
    pub object: Key,
    pub part: Key,
    pub shape: Key,
    pub user_data: u64,
}

/// A collider.
#[derive(Clone, Debug, Codec)]
pub struct ColliderDef {
    /// Its form.
    pub geometry: Geometry,
    /// If it is a cloth or a solid. Its body then has no other collider.
    pub flesh: Option<Box<crate::soft::Flesh>>,
    /// In its body's frame.
    pub pose: Pose,
    /// Its surface.
    pub material: Material,
    /// Surfaces that replace `material`, piece by piece.
    pub piece_materials: Option<Arc<PieceMaterials>>,
    /// How it resists a fluid, if not as is usual for its geometry.
    pub drag: Option<Box<crate::field::Drag>>,
    /// What it meets.
    pub filter: Filter,
    /// What it is for.
    pub role: Role,
    /// Whether its contacts send events.
    pub contact_events: bool,
    /// Whether its contacts go through the step's hook.
    pub hooks: bool,
    /// Whether its contacts have no friction or resistance, as a drive law or legs stand in for them.
    pub glides: bool,
    /// Whether it is a capsule whose caps lie inside its neighbours, where no fluid reaches.
    pub is_strand: bool,
    /// What makes its friction grow with slip.
    pub tread: Option<super::Tread>,
    /// Whose it is.
    pub owner: Owner,
}

impl ColliderDef {
    /// The surface of one triangle or child.
    #[inline]
    pub fn material_of(&self, piece: u32) -> &Material {
        let of_piece = self.piece_materials.as_deref().and_then(|materials| {
            materials.palette.get(usize::from(*materials.indices.get(piece as usize)?))
        });
        of_piece.unwrap_or(&self.material)
    }
}

#[derive(Clone, Debug, Codec)]
pub(crate) struct Collider {
    pub def: ColliderDef,
    pub body: u32,
    /// Whether its frame is its body's.
    is_centred: bool,
    /// The geometry's, in metres.
    pub thickness: f64,
    /// How far its surface can move per radian that the body turns, in metres.
    pub turn_radius: f64,
    /// If it deforms: how fast its surface moves on its body, and how thick its skin is.
    stir: Option<[f32; 2]>,
}

pub(crate) type Colliders = Stamped<Slab<Collider>>;

impl Collider {
    pub fn new(def: ColliderDef, body: u32) -> Self {
        let mut collider =
            Self { def, body, is_centred: false, thickness: 0.0, turn_radius: 0.0, stir: None };
        collider.measure();
        collider
    }

    /// Works out what follows from its definition.
    pub fn measure(&mut self) {
        let def = &self.def;
        /// Stands for the radius of a half-space, so that no turn at all still gives no motion.
        const HUGE: f64 = 1e15;
        // Turning about its own centre, a rounded shape moves no more than its core does.
        let core_radius = match def.geometry.view() {
            GeometryView::Sphere { .. } => 0.0,
            GeometryView::Capsule { length, .. } => length / 2.0,
            _ => def.geometry.outer_radius().min(HUGE),
        };
        self.turn_radius = def.pose.position.length() + core_radius;
        (self.thickness, self.is_centred) = (def.geometry.thickness(), def.pose == Pose::IDENTITY);
        let flesh = def.flesh.as_ref().filter(|flesh| flesh.is_live);
        self.stir = flesh.map(|it| [it.top_speed() as f32, it.tissue.radius as f32]);
    }

    /// Loosens a body's bounds of those names to take it in.
    #[inline]
    pub fn extend(&self, turn_radius: &mut f64, thickness: &mut f64) {
        *turn_radius = turn_radius.max(self.turn_radius);
        if self.def.role == Role::Solid {
            *thickness = thickness.min(self.thickness);
        }
    }

    #[inline]
    pub fn meets_nothing(&self) -> bool {
        self.def.role == Role::QueryOnly || !self.def.filter.accepts(Filter::ALL)
    }

    /// How near another collider must be to get a contact, in metres. It is at least a fall from
    /// rest until the next detection, which is not foreseen.
    #[inline]
    pub fn margin(&self, settings: &Settings) -> f64 {
        Lanes::max(self.own_margin(settings), settings.fall())
    }

    #[inline]
    fn own_margin(&self, settings: &Settings) -> f64 {
        let [least, most] = MARGIN_RANGE.map(|margin| margin * settings.length_scale);
        let is_surface = self.thickness == 0.0;
        // These don't look for NaN, which takes longer than all the rest.
        let within = Lanes::min(Lanes::max(self.thickness * MARGIN_PER_THICKNESS, least), most);
        if is_surface { most } else { within }
    }

    #[inline(always)]
    pub fn pose(&self, body: &Body) -> Pose {
        // Most bodies are one shape about their centre.
        if self.is_centred { body.pose } else { body.pose * self.def.pose }
    }

    #[inline(always)]
    pub fn sweep(&self, body: &Body) -> Sweep {
        let (pose, Twist { linear, angular }) = (body.pose, body.foreseen);
        let mut sweep =
            Sweep { pose, pivot: pose.position, translation: linear, rotation: angular };
        if !self.is_centred {
            sweep.pose = self.pose(body);
        }
        sweep
    }

    /// How far its body may travel before its box is looked at again.
    #[inline]
    pub fn leeway(&self, settings: &Settings) -> f64 {
        (self.margin(settings) * REUSE_PER_MARGIN).max(self.free_room(settings))
    }

    /// A loose box makes no pairs for one that meets nothing, and costs queries little.
    #[inline]
    fn free_room(&self, settings: &Settings) -> f64 {
        const MOST: f64 = 0.25;
        if self.meets_nothing() {
            self.def.geometry.outer_radius().min(MOST * settings.length_scale)
        } else {
            0.0
        }
    }

    /// A box that holds it, with half its margin and its leeway, all through the next step, and
    /// until the next detection.
    #[inline]
    fn needed_bounds(&self, body: &Body, settings: &Settings) -> Aabb {
        let mut bounds = self.def.geometry.aabb(&self.pose(body));
        if body.properties.continuous && !body.is_static() {
            let reach = self.def.pose.position.length() + self.def.geometry.outer_radius();
            let ball = Aabb::from_center(body.pose.position, DVec3::splat(reach));
            let path = Twist::ZERO.add_scaled(body.foreseen, settings.detections());
            let turned = bounds.grown(path.angular.length() * self.turn_radius);
            bounds = Aabb::new(turned.min.max(ball.min), turned.max.min(ball.max));
            bounds = bounds.swept(path.linear);
        }
        if let Some([speed, skin]) = self.stir {
            bounds = bounds.grown(
                f64::from(speed) * settings.foresight() * settings.detections() + f64::from(skin),
            );
        }
        bounds.grown(self.margin(settings) / 2.0 + self.leeway(settings))
    }

    /// The box to keep in the broad phase: with room to move, so that it lasts some steps.
    pub fn loose_bounds(&self, body: &Body, settings: &Settings) -> Aabb {
        self.loosen(self.needed_bounds(body, settings), body, settings)
    }

    #[inline]
    fn loosen(&self, needed: Aabb, body: &Body, settings: &Settings) -> Aabb {
        if body.is_static() {
            return needed;
        }
        let slack = self.own_margin(settings) * SLACK_PER_MARGIN;
        let lead = self.free_lead(body, settings);
        needed
            .grown(slack)
            .swept(lead.unwrap_or_else(|| body.foreseen.linear.clamp_length_max(4.0 * slack)))
    }

    /// How far ahead the box reaches of one that meets nothing, and so can have a long one.
    #[inline]
    fn free_lead(&self, body: &Body, settings: &Settings) -> Option<DVec3> {
        const STEPS: f64 = 4.0;
        /// In length scales: a body that is stopped dead may keep its box.
        const MOST: f64 = 2.0;
        self.meets_nothing()
            .then(|| (body.foreseen.linear * STEPS).clamp_length_max(MOST * settings.length_scale))
    }

    /// A new box for the broad phase, if the one there is too small, or far too large.
    #[inline]
    pub fn outgrown_bounds(
        &self,
        id: u32,
        body: &Body,
        broad_phase: &BroadPhase,
        settings: &Settings,
    ) -> Option<Aabb> {
        let needed = self.needed_bounds(body, settings);
        let lead = self.free_lead(body, settings).map_or(0.0, |it| 2.0 * it.abs().max_element());
        let roomy = needed.grown(8.0 * SLACK_PER_MARGIN * self.own_margin(settings) + lead);
        let fits = |kept: Aabb| kept.contains(&needed) && roomy.contains(&kept);
        (!broad_phase.bounds(id).is_some_and(fits)).then(|| self.loosen(needed, body, settings))
    }
}
