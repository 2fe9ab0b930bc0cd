//! Contacts of a vertex or a triangle with a rigid piece, of a vertex with a triangle, and of two edges.
//!
//! Each keeps a point of the first surface clear of a point of the second, along a normal. These are
//! found again whenever the two have slid apart, so a touch follows a curve, and lets go at an edge.

use super::at;
use super::meeting::{Meeting, Other};
use super::obstacle::Obstacle;
use cold::GeometryView;
use cold::probe::{self, Prober};
use glam::DVec3;
use s2utils::Codec;

/// A face over a gentle curve is not watched, and may sag into its skin by this share. If it is then
/// watched again, it comes out at this rate, in 1/s: any faster, and a draped cloth would seethe.
const SAG: f64 = 0.75;
const SAG_RATE: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Codec)]
pub(super) enum Form {
    #[default]
    VertexOnRigid,
    FaceOnRigid,
    VertexOnFace,
    FaceOnVertex,
    Edges,
}

/// Names a touch from step to step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Codec)]
pub(super) struct Name {
    pub collider: u32,
    pub form: Form,
    /// The triangle or the piece of each side that the features belong to.
    pub pieces: [u32; 2],
    /// Which of their vertices or edges, or which point of a face.
    pub features: [u32; 2],
}

/// What is kept of a touch that held.
#[derive(Clone, Copy, Debug, Codec)]
pub(super) struct Memory {
    pub name: Name,
    pub normal: DVec3,
    /// How far the two points had slipped since they stuck.
    pub slip: DVec3,
}

/// Where two features are nearest.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Nearest {
    /// Of the touch's vertices. Those of the second side are negative.
    pub weights: [f64; 4],
    /// From the second side to the first.
    pub normal: DVec3,
    pub distance: f64,
    /// Whether the normal may be turned round, if they are known to have crossed.
    pub is_two_sided: bool,
    /// On a rigid piece.
    pub point: DVec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    /// Among the island's. Those that a form doesn't use have no weight.
    pub vertices: [u32; 4],
    pub weights: [f64; 4],
    pub normal: DVec3,
    /// From a rigid body's centre to its point, and where that would be had the body not moved in this step.
    arm: DVec3,
    base: DVec3,
    /// The offset between the points at which friction pulls no way, while it holds.
    stuck: DVec3,
    pub holds: bool,
    pub is_one_of_several: bool,
    /// Whether its face is a solid's, whose outside is known.
    pub knows_side: bool,
    pub name: Name,
}

/// The vertices of an island in a substep.
pub(super) struct Vertices<'a> {
    pub starts: &'a [DVec3],
    pub ends: &'a mut [DVec3],
    pub inverse_masses: &'a [f64],
}

/// What all touches read.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub substep: f64,
    /// The most overlap that is undone in one, in metres.
    pub most_push: f64,
}

/// Of two soft features at these places.
#[inline]
pub(super) fn nearest_of_soft(form: Form, places: [DVec3; 4]) -> Nearest {
    let [a, b, c, d] = places;
    let (weights, across) = match form {
        Form::Edges => {
            let [s, t] = probe::along_segments([a, b], [c, d]);
            ([1.0 - s, s, t - 1.0, -t], (b - a).cross(d - c))
        }
        Form::FaceOnVertex => {
            (probe::on_triangle(d, &[a, b, c]).extend(-1.0).to_array(), (b - a).cross(c - a))
        }
        _ => {
            let weights = probe::on_triangle(a, &[b, c, d]);
            ([1.0, -weights.x, -weights.y, -weights.z], (c - b).cross(d - b))
        }
    };
    let offset = (b - a) * weights[1] + (c - a) * weights[2] + (d - a) * weights[3];
    let distance = offset.length();
    let normal = if distance * distance > 1e-18 * across.length() {
        offset / distance
    } else {
        across.normalize_or(DVec3::Y)
    };
    Nearest { weights, normal, distance, is_two_sided: !weights.contains(&0.0), point: DVec3::ZERO }
}

/// Of a vertex or a triangle, and a rigid piece whose collider is at a pose.
pub(super) fn nearest_of_rigid(
    prober: &mut Prober,
    (geometry, pose, piece): (&cold::Geometry, &s2math::Pose, u32),
    corners: &[DVec3],
    radius: f64,
) -> Nearest {
    let local = |index: usize| pose.inverse_transform_point(corners[index]);
    let gap = match corners.len() {
        1 => prober.point(geometry, piece, local(0), radius, f64::INFINITY),
        _ => prober.triangle(geometry, piece, [0, 1, 2].map(local), f64::INFINITY),
    };
    Nearest::of(&gap, pose)
}

impl Nearest {
    /// From a gap in the frame of a collider at a pose.
    pub fn of(gap: &probe::Gap, pose: &s2math::Pose) -> Self {
        Self {
            weights: gap.weights.extend(0.0).to_array(),
            normal: pose.rotation * gap.normal,
            distance: gap.distance,
            is_two_sided: gap.is_two_sided,
            point: pose.transform_point(gap.point),
        }
    }

    /// On the side that a normal says.
    pub fn facing(self, normal: DVec3) -> Self {
        match self.is_two_sided && self.normal.dot(normal) < 0.0 {
            true => Self { normal: -self.normal, distance: -self.distance, ..self },
            false => self,
        }
    }
}

impl Touch {
    pub fn new(
        name: Name,
        vertices: [u32; 4],
        nearest: &Nearest,
        obstacle: Option<&Obstacle>,
    ) -> Self {
        let mut touch = Self { name, vertices, ..Self::default() };
        touch.aim(nearest, obstacle, false);
        touch
    }

    fn aim(&mut self, nearest: &Nearest, obstacle: Option<&Obstacle>, is_end: bool) {
        (self.weights, self.normal) = (nearest.weights, nearest.normal);
        if let Some(obstacle) = obstacle {
            let moved = if is_end { &obstacle.reached } else { &obstacle.moved };
            self.arm = nearest.point - obstacle.pose.position - moved.linear;
            self.base = nearest.point - moved.at(self.arm);
        }
    }

    /// From the second point to the first.
    #[inline(always)]
    fn offset(&self, places: &[DVec3], obstacle: Option<&Obstacle>, is_end: bool) -> DVec3 {
        let weighted = |index: usize| places[self.vertices[index] as usize] * self.weights[index];
        let Some(obstacle) = obstacle else {
            return weighted(0) + weighted(1) + weighted(2) + weighted(3);
        };
        let own = match self.name.form {
            Form::VertexOnRigid => places[self.vertices[0] as usize],
            _ => weighted(0) + weighted(1) + weighted(2),
        };
        own - self.base - if is_end { &obstacle.reached } else { &obstacle.moved }.at(self.arm)
    }

    pub fn memory(&self, places: &[DVec3], obstacle: Option<&Obstacle>) -> Memory {
        Memory {
            name: self.name,
            normal: self.normal,
            slip: self.offset(places, obstacle, true) - self.stuck,
        }
    }

    pub fn recall(&mut self, memory: &Memory, places: &[DVec3], obstacle: Option<&Obstacle>) {
        (self.holds, self.stuck) = (true, self.offset(places, obstacle, false) - memory.slip);
    }

    /// Aims a vertex at a triangle of a mesh, and says whether that is the one to stop it.
    fn look_at_facet(
        &mut self,
        (geometry, pose): (&cold::Geometry, &s2math::Pose),
        (vertices, clearance): (&Vertices<'_>, f64),
        obstacle: &Obstacle,
        prober: &mut Prober,
    ) -> bool {
        let (piece, vertex) = (self.name.pieces[1], self.vertices[0] as usize);
        let poses = [false, true].map(|is_end| obstacle.pose_at(is_end) * *pose);
        let path = [(0, vertices.starts), (1, &*vertices.ends)]
            .map(|(at, places)| poses[at].inverse_transform_point(places[vertex]));
        let mut look = |at: usize| {
            let gap = prober.point(geometry, piece, path[at], clearance, f64::INFINITY);
            let is_seam = !gap.is_two_sided && geometry.is_seam(piece, gap.normal);
            (Nearest::of(&gap, &poses[at]), is_seam)
        };
        let (ahead, is_seam) = look(1);
        if ahead.is_two_sided && self.holds {
            self.aim(&ahead.facing(self.normal), Some(obstacle), true);
            return true;
        }
        let is_through = !is_seam && geometry.is_pierced(path);
        if ahead.is_two_sided || !(is_seam || is_through) {
            let side = if is_through { -ahead.normal } else { ahead.normal };
            self.aim(&ahead.facing(side), Some(obstacle), true);
            return true;
        }
        // The plane at the start is one that it must cross to reach this triangle.
        let (behind, was_seam) = look(0);
        self.aim(
            &if self.holds { behind.facing(self.normal) } else { behind },
            Some(obstacle),
            false,
        );
        is_through && !was_seam
    }

    /// Finds the nearest points at the substep's end, on the side that they come from. If a solid is about
    /// to be entered, that side is told by its start. Says whether it may push.
    #[inline(never)]
    fn look_again(
        &mut self,
        meeting: &Meeting,
        vertices: &Vertices<'_>,
        obstacle: Option<&Obstacle>,
        prober: &mut Prober,
    ) -> bool {
        if let (Other::Rigid { geometry, pose, .. }, Some(obstacle)) = (&meeting.other, obstacle)
            && self.name.form == Form::VertexOnRigid
            && matches!(
                geometry.view(),
                GeometryView::Mesh { .. } | GeometryView::HeightField { .. }
            )
        {
            return self.look_at_facet(
                (geometry, pose),
                (vertices, meeting.clearance),
                obstacle,
                prober,
            );
        }
        let mut nearest = |is_end: bool| {
            let corners = at(if is_end { vertices.ends } else { vertices.starts }, self.vertices);
            match (&meeting.other, obstacle) {
                (Other::Rigid { geometry, pose, .. }, Some(obstacle)) => {
                    let count = if self.name.form == Form::VertexOnRigid { 1 } else { 3 };
                    let piece =
                        (geometry, &(obstacle.pose_at(is_end) * *pose), self.name.pieces[1]);
                    nearest_of_rigid(prober, piece, &corners[..count], meeting.clearance)
                }
                _ => nearest_of_soft(self.name.form, corners),
            }
        };
        let (ahead, old) = (nearest(true), self.normal);
        let alike = ahead.normal.dot(old);
        if self.is_one_of_several && alike > 0.999 && ahead.distance < meeting.clearance {
            // One of several points under a face keeps its place, or they would all crowd to the deepest.
            self.base += self.offset(vertices.ends, obstacle, true).reject_from_normalized(old);
        } else if obstacle.is_none() || ahead.is_two_sided || (ahead.distance > 0.0 && alike > -0.5)
        {
            self.aim(&ahead, obstacle, true);
            let side = if self.holds || self.knows_side {
                old
            } else {
                self.offset(vertices.starts, obstacle, false)
            };
            self.normal = ahead.facing(side).normal;
        } else {
            self.aim(&nearest(false).facing(old), obstacle, false);
        }
        true
    }

    /// Moves the ends of the substep so that its gap is kept, and friction holds or slips.
    #[inline(always)]
    pub fn solve(
        &mut self,
        meeting: &mut Meeting,
        vertices: &mut Vertices<'_>,
        obstacle: Option<&mut Obstacle>,
        pace: Pace,
        prober: &mut Prober,
    ) {
        let offset = self.offset(vertices.ends, obstacle.as_deref(), true);
        let height = self.normal.dot(offset);
        // A triangle may have tilted towards a point that has slid over it.
        let is_stale = || {
            let gap = height - meeting.clearance;
            self.name.form != Form::VertexOnRigid
                && offset.length_squared() - height * height
                    > 4.0 * gap * gap + meeting.clearance * meeting.clearance
        };
        if height < meeting.clearance || is_stale() {
            self.resist(offset, meeting, vertices, obstacle, pace, prober);
        } else {
            self.holds = false;
        }
    }

    #[inline]
    fn resist(
        &mut self,
        mut offset: DVec3,
        meeting: &mut Meeting,
        vertices: &mut Vertices<'_>,
        mut obstacle: Option<&mut Obstacle>,
        pace: Pace,
        prober: &mut Prober,
    ) {
        let mut start = self.offset(vertices.starts, obstacle.as_deref(), false);
        let slip = offset
            - if self.holds { self.stuck } else { start }
            - meeting.surface_velocity * pace.substep;
        if !self.holds
            || offset.reject_from_normalized(self.normal).length_squared()
                > meeting.clearance * meeting.clearance
        {
            if !self.look_again(meeting, vertices, obstacle.as_deref(), prober) {
                self.holds = false;
                return;
            }
            offset = self.offset(vertices.ends, obstacle.as_deref(), true);
            start = self.offset(vertices.starts, obstacle.as_deref(), false);
        }
        let (normal, opening) = (self.normal, self.normal.dot(offset - start));
        let mut recovery = pace.most_push;
        if self.name.form == Form::FaceOnRigid {
            let sunk = (meeting.clearance - normal.dot(start)).max(0.0);
            let too_deep = (sunk - SAG * meeting.clearance).max(0.0);
            recovery = recovery.min(too_deep + sunk * (SAG_RATE * pace.substep).min(1.0));
        }
        let depth = (meeting.clearance - normal.dot(offset)).min(recovery - opening);
        let count = if self.name.form == Form::VertexOnRigid { 1 } else { 4 };
        let mut moves = [0.0; 4];
        let mut own = 0.0;
        for ((moved, weight), &vertex) in
            moves[..count].iter_mut().zip(&self.weights).zip(&self.vertices)
        {
            *moved = weight * vertices.inverse_masses[vertex as usize];
            own += weight * *moved;
        }
        let movable = obstacle.as_deref().filter(|it| it.slot.is_some());
        let give = |direction| own + movable.map_or(0.0, |it| it.give(self.arm, direction));
        if depth <= 0.0 {
            self.holds = false;
            return;
        }
        let push = depth / give(normal);
        self.holds = push > 0.0 && push.is_finite();
        if !self.holds {
            return;
        }
        let (mut slip, mut impulse) = (slip.reject_from_normalized(normal), normal * push);
        let give = if movable.is_some() {
            give(slip.normalize_or(normal)).max(f64::MIN_POSITIVE)
        } else {
            own
        };
        slip = slip.clamp_length_max(meeting.friction * push * give);
        impulse -= slip * give.recip();
        self.stuck = offset - slip;
        for (moved, &vertex) in moves[..count].iter().zip(&self.vertices) {
            vertices.ends[vertex as usize] += impulse * moved;
        }
        if let Some(obstacle) = obstacle.take().filter(|it| it.slot.is_some()) {
            obstacle.push(self.arm, -impulse);
        }
        let point = if self.name.form < Form::VertexOnFace {
            self.base
        } else {
            vertices.ends[self.vertices[0] as usize]
        };
        meeting.tally.add(impulse, normal, point);
        meeting.tally.first.get_or_insert_with(|| (self.name.pieces, -opening / pace.substep));
    }
}
