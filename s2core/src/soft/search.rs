//! Finding the touches that may close in the rest of a step.

use super::at;
use super::meeting::{Meeting, Other};
use super::member::Member;
use super::obstacle::Obstacle;
use super::touch::{Form, Name, Nearest, Touch, nearest_of_rigid, nearest_of_soft};
use super::tree::Bounds;
use cold::probe::Prober;
use cold::{Aabb, Geometry};
use glam::DVec3;
use s2math::Pose;
use smallvec::SmallVec;

/// Buffers.
#[derive(Debug, Default)]
pub(super) struct Finder {
    pub prober: Prober,
    /// By vertex: how it lies to a piece, and the count of pieces at which that was found.
    gaps: Vec<(u64, Nearest)>,
    pieces: u64,
}

/// One search, for one meeting.
pub(super) struct Search<'a> {
    pub places: &'a [DVec3],
    pub velocities: &'a [DVec3],
    pub member: &'a Member,
    pub meeting: &'a Meeting,
    /// That is left of the step, in seconds.
    pub time: f64,
    pub found: &'a mut Vec<Touch>,
}

impl Search<'_> {
    fn add(
        &mut self,
        name: Name,
        vertices: [u32; 4],
        mut nearest: Nearest,
        obstacle: Option<&Obstacle>,
    ) {
        let grips = &self.member.soft.grips;
        let is_near = nearest.distance < self.meeting.clearance + self.member.margin;
        let memory = is_near
            .then(|| grips.binary_search_by_key(&name, |it| it.name).ok())
            .flatten()
            .map(|it| &grips[it]);
        if let Some(memory) = memory {
            nearest = nearest.facing(memory.normal);
        }
        let mut touch = Touch::new(name, vertices, &nearest, obstacle);
        memory.into_iter().for_each(|memory| touch.recall(memory, self.places, obstacle));
        self.found.push(touch);
    }

    fn name(&self, form: Form, pieces: [u32; 2], features: [u32; 2]) -> Name {
        Name { collider: self.meeting.other_collider, form, pieces, features }
    }

    pub fn run(mut self, finder: &mut Finder, members: &[Member], obstacles: &[Obstacle]) {
        match &self.meeting.other {
            Other::Cloth(_) => {}
            Other::Soft(other) => self.against_soft(&members[*other]),
            Other::Rigid { obstacle, geometry, pose } => {
                let obstacle = &obstacles[*obstacle];
                self.against_rigid(finder, obstacle, geometry, obstacle.pose_at(false) * *pose)
            }
        }
    }

    fn against_rigid(
        &mut self,
        finder: &mut Finder,
        obstacle: &Obstacle,
        geometry: &Geometry,
        pose: Pose,
    ) {
        let (member, Bounds { min, max }) = (self.member, self.member.fitted().bounds());
        // The member's boxes hold the paths relative to its own mean motion.
        let path = (obstacle.velocity.linear - member.drift) * self.time;
        let turn = obstacle.velocity.angular.length() * obstacle.turn_radius * self.time;
        let own =
            Aabb::new(min.as_dvec3(), max.as_dvec3()).swept(-path).grown(turn + member.leeway);
        finder.gaps.resize(self.places.len().max(finder.gaps.len()), Default::default());
        geometry.pieces_near(&own.transformed(&pose.inverse()), |piece| {
            let bounds =
                geometry.piece_bounds(piece, &pose).swept(path).grown(turn + member.leeway);
            finder.pieces += 1;
            member.fitted().within(Bounds::new(bounds.min, bounds.max), &mut |triangle| {
                self.triangle_and_piece(finder, triangle, obstacle, (geometry, &pose, piece));
            });
        });
    }

    fn triangle_and_piece(
        &mut self,
        Finder { prober, gaps, pieces }: &mut Finder,
        triangle: u32,
        obstacle: &Obstacle,
        piece: (&Geometry, &Pose, u32),
    ) {
        let (member, clearance) = (self.member, self.meeting.clearance);
        let (ids, reach) = (member.triangle(triangle), clearance + member.margin);
        let (corners, centre) =
            (at(self.places, ids), obstacle.pose.position + obstacle.moved.linear);
        let velocities = at(self.velocities, ids);
        let paths = [0, 1, 2]
            .map(|at| (velocities[at] - obstacle.velocity.at(corners[at] - centre)) * self.time);
        for (&id, corner) in ids.iter().zip(corners) {
            if gaps[id as usize].0 != *pieces {
                gaps[id as usize] =
                    (*pieces, nearest_of_rigid(prober, piece, &[corner], clearance));
            }
        }
        for vertex in member.tissue.surface.vertices(triangle) {
            let id = member.first + vertex;
            let (nearest, path) =
                (gaps[id as usize].1, paths[ids.iter().take_while(|&&it| it != id).count()]);
            if nearest.distance + nearest.normal.dot(path).min(0.0) < clearance + member.leeway {
                self.add(
                    self.name(Form::VertexOnRigid, [triangle, piece.2], [vertex, 0]),
                    [id; 4],
                    nearest,
                    Some(obstacle),
                );
            }
        }

        // The piece lies behind the plane of each corner's gap. The corners are enough if the triangle
        // stays out of reach of one of those, or lies wholly over one face, or over a gentle curve.
        let gaps = ids.map(|id| &gaps[id as usize].1);
        let distances = DVec3::from(gaps.map(|gap| gap.distance));
        let is_even = distances.max_element() - distances.min_element() < 2.0 * clearance;
        let is_covered = |&&Nearest { normal, point, .. }: &&Nearest| {
            let heights = corners.map(|corner| normal.dot(corner - point));
            (is_even && heights.iter().all(|&height| height > distances.min_element() - clearance))
                || (0..3).all(|at| heights[at] + normal.dot(paths[at]).min(0.0) > reach)
        };
        let is_flat = gaps.iter().all(|gap| gap.normal.dot(gaps[0].normal) > 1.0 - 1e-9);
        if is_flat || gaps.iter().any(is_covered) {
            return;
        }
        if let Some([a, b, c]) =
            piece.0.triangle(piece.2 as usize).map(|it| it.map(|it| piece.1.transform_point(it)))
        {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let normal = normal * normal.dot(corners[0] - a).signum();
            let height = |at: usize| normal.dot(corners[at] - a) + normal.dot(paths[at]).min(0.0);
            // Only a ridge or a rim can come between the corners.
            if (0..3).all(|at| height(at) > 0.5 * clearance)
                || piece.0.is_flush(piece.2, piece.1.rotation.conjugate() * normal)
            {
                return;
            }
        }
        let farthest = paths.iter().map(|it| it.length_squared()).fold(0.0, f64::max).sqrt();
        let (local, mut points) =
            (corners.map(|it| piece.1.inverse_transform_point(it)), SmallVec::<[_; 4]>::new());
        prober.footing(piece.0, piece.2, local, reach + farthest, |feature, gap| {
            points.push((feature, Nearest::of(&gap, piece.1)))
        });
        for &(feature, nearest) in &points {
            let closing = paths.iter().map(|&path| -nearest.normal.dot(path)).fold(0.0, f64::max);
            let is_corner =
                points.len() > 1 && nearest.weights.iter().any(|&weight| weight > 0.999);
            if nearest.distance < reach + closing && !is_corner {
                let name = self.name(Form::FaceOnRigid, [triangle, piece.2], [feature, 0]);
                self.add(name, [ids[0], ids[1], ids[2], ids[2]], nearest, Some(obstacle));
                self.found
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.is_one_of_several = points.len() > 1);
            }
        }
    }

    fn against_soft(&mut self, other: &Member) {
        let member = self.member;
        let path = (other.drift - member.drift) * self.time;
        let shift = Bounds::new(path.min(DVec3::ZERO), path.max(DVec3::ZERO));
        member
            .fitted()
            .against(other.fitted(), shift, &mut |a, b| self.triangles([a, b], other, shift));
    }

    fn triangles(&mut self, pieces @ [a, b]: [u32; 2], other: &Member, shift: Bounds) {
        let (member, [i, j, k], [l, m, n]) =
            (self.member, self.member.triangle(a), other.triangle(b));
        let (first, second) = (&member.tissue.surface, &other.tissue.surface);
        let own_path = |id: u32| member.soft.scratch.paths[id as usize];
        let its_path = |id: u32| other.soft.scratch.paths[id as usize].plus(shift);
        let own = first.triangles[a as usize].map(own_path);
        let its = second.triangles[b as usize].map(its_path);
        let (own_face, its_face) =
            (own[0].union(own[1]).union(own[2]), its[0].union(its[1]).union(its[2]));
        for vertex in first.vertices(a).filter(|&it| own_path(it).meets(its_face)) {
            self.features(
                self.name(Form::VertexOnFace, pieces, [vertex, 0]),
                [member.first + vertex, l, m, n],
                other,
            );
        }
        for vertex in second.vertices(b).filter(|&it| its_path(it).meets(own_face)) {
            self.features(
                self.name(Form::FaceOnVertex, pieces, [0, vertex]),
                [i, j, k, other.first + vertex],
                other,
            );
        }
        for own in first.edges(a) {
            let path = own_path(own[0]).union(own_path(own[1]));
            for its in
                second.edges(b).filter(|it| path.meets(its_path(it[0]).union(its_path(it[1]))))
            {
                let ids = [own.map(|id| member.first + id), its.map(|id| other.first + id)];
                self.features(
                    self.name(Form::Edges, pieces, [own[0], its[0]]),
                    [ids[0][0], ids[0][1], ids[1][0], ids[1][1]],
                    other,
                );
            }
        }
    }

    #[inline]
    fn features(&mut self, name: Name, ids: [u32; 4], other: &Member) {
        let split = match name.form {
            Form::VertexOnFace => 1,
            Form::Edges => 2,
            _ => 3,
        };
        let (member, corners) = (self.member, at(self.places, ids));
        let (margin, clearance) = (member.margin.max(other.margin), self.meeting.clearance);
        let mut nearest = nearest_of_soft(name.form, corners);
        // The least gap across the plane between them, now or at the step's end.
        let (mut lowest, mut highest) = (f64::INFINITY, f64::NEG_INFINITY);
        for index in 0..4 {
            let height = nearest
                .normal
                .dot(corners[index] + self.velocities[ids[index] as usize] * self.time);
            if index < split { lowest = lowest.min(height) } else { highest = highest.max(height) }
        }
        let least = nearest.distance.min(lowest - highest);
        // Edges that are nearest at an end are kept apart by that vertex, unless they slide.
        let is_idle = name.form == Form::Edges && !nearest.is_two_sided;
        if least > clearance + if is_idle { 0.0 } else { margin } {
            return;
        }
        // Edges can't tell which is outside. Those that have crossed are left to the vertices.
        let outward = |it: &Member, triangle: u32| {
            let [a, b, c] = at(self.places, it.triangle(triangle));
            (b - a).cross(c - a).normalize_or_zero()
        };
        let are_solids = member.tissue.is_solid() && other.tissue.is_solid();
        let parting = || outward(other, name.pieces[1]) - outward(member, name.pieces[0]);
        if name.form == Form::Edges && are_solids && nearest.normal.dot(parting()) < 0.0 {
            return;
        }
        // A solid has an inside, so a vertex just behind its face has gone in, and is to come out.
        let [a, b, c, d] = corners;
        let outward = match name.form {
            Form::VertexOnFace if other.tissue.is_solid() => Some(((c - b).cross(d - b), other)),
            Form::FaceOnVertex if member.tissue.is_solid() => Some(((c - a).cross(b - a), member)),
            _ => None,
        };
        if let Some((outward, solid)) = outward.filter(|it| it.0.dot(nearest.normal) < 0.0) {
            if !nearest.is_two_sided || nearest.distance > 0.25 * solid.tissue.surface.spacing {
                return;
            }
            nearest = nearest.facing(outward);
        }
        self.add(name, ids, nearest, None);
        let knows_side = outward.is_some() && nearest.is_two_sided;
        self.found.last_mut().into_iter().for_each(|it| it.knows_side = knows_side);
    }
}
