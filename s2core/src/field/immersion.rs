//! The part of a solid that lies under a plane, and its section in that plane.

use cold::{Geometry, GeometryView};
use glam::{DMat3, DVec3};
use s2math::Pose;
use s2math::spatial::outer;
use std::f64::consts::PI;

/// Half of the eight points of the Gauss-Legendre rule, with their weights.
const RULE: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];

/// Integrals over what is under the plane, and over the *waterplane*: the section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Immersion {
    pub volume: f64,
    /// The volume times its centre.
    pub moment: DVec3,
    pub area: f64,
    /// The integrals of x and of x·xᵀ over the waterplane.
    pub first: DVec3,
    pub second: DMat3,
}

impl Immersion {
    pub const NONE: Self = Self {
        volume: 0.0,
        moment: DVec3::ZERO,
        area: 0.0,
        first: DVec3::ZERO,
        second: DMat3::ZERO,
    };

    /// Adds a geometry at a pose, as far as its height along `up` is under `level`.
    pub fn add(&mut self, geometry: &Geometry, pose: &Pose, up: DVec3, level: f64) {
        let (depth, reach) = (level - up.dot(pose.position), geometry.outer_radius());
        if depth <= -reach {
            return;
        }
        let whole = geometry.mass_properties(1.0);
        if depth >= reach || whole.mass == 0.0 {
            return self.add_volume(whole.mass, pose.transform_point(whole.center));
        }
        let (center, axis) = (pose.position, pose.rotation * DVec3::Y);
        match geometry.view() {
            GeometryView::Sphere { radius } => self.add_sphere(center, radius, up, depth),
            GeometryView::Cylinder { radius, length } => {
                Lathe::new(center, axis, radius, up, depth).add_tube(length / 2.0, self);
            }
            GeometryView::Capsule { radius, length } => {
                Lathe::new(center, axis, radius, up, depth).add_tube(length / 2.0, self);
                for out in [axis, -axis] {
                    let end = center + out * (length / 2.0);
                    Lathe::new(end, out, radius, up, level - up.dot(end)).add_dome(self);
                }
            }
            GeometryView::Cuboid { size } => {
                const FACES: [[usize; 4]; 6] = [
                    [0, 4, 6, 2],
                    [1, 3, 7, 5],
                    [0, 1, 5, 4],
                    [2, 6, 7, 3],
                    [0, 2, 3, 1],
                    [4, 5, 7, 6],
                ];
                let corners: [DVec3; 8] = std::array::from_fn(|bits| {
                    let signs = [1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 });
                    pose.transform_point(size * DVec3::from_array(signs))
                });
                let halves = FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
                self.add_closed(halves.map(|it| it.map(|it| corners[it])), center + up * depth, up);
            }
            GeometryView::Hull { vertices, triangles }
            | GeometryView::Mesh { vertices, triangles } => {
                let place = |index: u32| pose.transform_point(vertices[index as usize]);
                let middle = pose.transform_point(whole.center);
                let apex = middle + up * (level - up.dot(middle));
                self.add_closed(triangles.iter().map(|it| it.map(place)), apex, up);
            }
            GeometryView::Compound { children } => {
                children.iter().for_each(|(own, it)| self.add(it, &(*pose * *own), up, level));
            }
            _ => {}
        }
    }

    fn add_volume(&mut self, volume: f64, center: DVec3) {
        self.volume += volume;
        self.moment += center * volume;
    }

    fn add_area(&mut self, area: f64, point: DVec3) {
        self.area += area;
        self.first += point * area;
        self.second += outer(point * area, point);
    }

    fn add_sphere(&mut self, center: DVec3, radius: f64, up: DVec3, depth: f64) {
        let (height, squared) = (radius + depth, radius * radius - depth * depth);
        let below = 0.75 * (radius - depth) * (radius - depth) / (3.0 * radius - height);
        self.add_volume(PI * height * height * (radius - height / 3.0), center - up * below);
        self.add_area(PI * squared, center + up * depth);
        self.second += (DMat3::IDENTITY - outer(up, up)) * (PI * squared * squared / 4.0);
    }

    /// A closed surface of either winding, as tetrahedra on an `apex` in the plane. Those of the
    /// waterplane are flat, so its outline is all that is needed of it.
    fn add_closed(&mut self, triangles: impl Iterator<Item = [DVec3; 3]>, apex: DVec3, up: DVec3) {
        let mut own = Self::NONE;
        for corners in triangles {
            let corners = corners.map(|it| it - apex);
            let heights = corners.map(|it| up.dot(it));
            let (mut wet, mut count, mut cut) = ([DVec3::ZERO; 4], 0, [None; 2]);
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                let is_wet = heights[from] < 0.0;
                if is_wet {
                    (wet[count], count) = (corners[from], count + 1);
                }
                if is_wet != (heights[to] < 0.0) {
                    let point = corners[from]
                        .lerp(corners[to], heights[from] / (heights[from] - heights[to]));
                    (wet[count], count, cut[usize::from(is_wet)]) = (point, count + 1, Some(point));
                }
            }
            for last in 2..count {
                let [a, b, c] = [wet[0], wet[last - 1], wet[last]];
                own.add_volume(a.dot(b.cross(c)) / 6.0, apex + (a + b + c) / 4.0);
            }
            if let [Some(from), Some(to)] = cut {
                let third = up.dot(from.cross(to)) / 6.0;
                [from, to, from + to]
                    .into_iter()
                    .for_each(|it| own.add_area(third, apex + it / 2.0));
            }
        }
        let sign = own.volume.signum();
        self.volume += own.volume * sign;
        self.moment += own.moment * sign;
        self.area += own.area * sign;
        self.first += own.first * sign;
        self.second += own.second * sign;
    }
}

/// A solid of revolution, as discs of which the plane cuts off a segment each.
struct Lathe {
    origin: DVec3,
    axis: DVec3,
    /// Across the axis, the way that is most up.
    rising: DVec3,
    /// Of the angle from the axis to up.
    sine: f64,
    cosine: f64,
    radius: f64,
    /// Of the origin.
    depth: f64,
}

impl Lathe {
    fn new(origin: DVec3, axis: DVec3, radius: f64, up: DVec3, depth: f64) -> Self {
        /// An upright solid is tilted by this, so that some of its discs are cut.
        const LEAST_SINE: f64 = 1e-7;
        let (cosine, across) = (axis.dot(up), up.reject_from_normalized(axis));
        let (rising, sine) = match across.length() {
            sine if sine > LEAST_SINE => (across / sine, sine),
            _ => (axis.any_orthonormal_vector() * cosine, LEAST_SINE),
        };
        Self { origin, axis, rising, sine, cosine, radius, depth }
    }

    fn add_tube(&self, half_length: f64, sum: &mut Immersion) {
        let cut = match self.cosine == 0.0 {
            true => [-half_length, half_length],
            false => {
                [-1.0, 1.0].map(|it| (self.depth + it * self.radius * self.sine) / self.cosine)
            }
        };
        self.add_between([-half_length, half_length], cut, |_| self.radius, sum);
    }

    fn add_dome(&self, sum: &mut Immersion) {
        let section = |at: f64| (self.radius * self.radius - at * at).max(0.0).sqrt();
        let cut =
            [-1.0, 1.0].map(|it| self.depth * self.cosine + it * self.sine * section(self.depth));
        self.add_between([0.0, self.radius], cut, section, sum);
    }

    /// `cut` is where along the axis the plane starts and stops cutting discs. Between such places
    /// the integrands are smooth but for roots at the ends, which the change of variable takes out.
    fn add_between(
        &self,
        [start, end]: [f64; 2],
        [a, b]: [f64; 2],
        radius: impl Fn(f64) -> f64,
        sum: &mut Immersion,
    ) {
        let places = [start, a.min(b).clamp(start, end), a.max(b).clamp(start, end), end];
        for stretch in places.windows(2).filter(|it| it[1] > it[0]) {
            let (middle, half) = (stretch[0].midpoint(stretch[1]), (stretch[1] - stretch[0]) / 2.0);
            for (node, weight) in RULE {
                let (offset, slope) = (node * (3.0 - node * node) / 2.0, 1.5 * (1.0 - node * node));
                for at in [middle - half * offset, middle + half * offset] {
                    self.add_disc(at, radius(at), weight * slope * half, sum);
                }
            }
        }
    }

    fn add_disc(&self, at: f64, radius: f64, thickness: f64, sum: &mut Immersion) {
        let (center, edge) =
            (self.origin + self.axis * at, (self.depth - at * self.cosine) / self.sine);
        if edge >= radius {
            sum.add_volume(PI * radius * radius * thickness, center);
        } else if edge > -radius {
            let half_chord = (radius * radius - edge * edge).sqrt();
            let area = radius * radius * libm::acos(-edge / radius) + edge * half_chord;
            sum.add_volume(area * thickness, center);
            sum.moment -=
                self.rising * (2.0 / 3.0 * half_chord * half_chord * half_chord * thickness);
            let aside = self.axis.cross(self.rising) * (half_chord / 3.0_f64.sqrt());
            for side in [aside, -aside] {
                sum.add_area(
                    half_chord * thickness / self.sine,
                    center + self.rising * edge + side,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use s2math::rotation::from_vector;

    fn of(geometry: &Geometry, pose: &Pose, level: f64) -> Immersion {
        let mut sum = Immersion::NONE;
        sum.add(geometry, pose, DVec3::Y, level);
        sum
    }

    fn solids() -> Vec<Geometry> {
        let points = vec![DVec3::ZERO, DVec3::X, DVec3::Y * 0.7, DVec3::Z * 1.2];
        let inside_out = vec![[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];
        let ball = Geometry::sphere(0.4).unwrap();
        let all = [
            Geometry::cuboid(DVec3::new(0.5, 1.0, 1.5)),
            Geometry::cylinder(0.4, 1.3),
            Geometry::capsule(0.4, 0.9),
            Geometry::hull(&points),
            Geometry::mesh(points, inside_out),
            Geometry::compound(
                [-0.5, 0.4].map(|x| (Pose::from_position(DVec3::X * x), ball.clone())),
            ),
        ];
        all.into_iter().map(Result::unwrap).chain([ball]).collect()
    }

    #[test]
    fn a_tilted_cylinder_that_is_cut_through_its_base_leaves_the_wedge_of_archimedes() {
        let (cylinder, tilt) = (Geometry::cylinder(1.0, 4.0).unwrap(), 0.7_f64);
        let pose = Pose::from_rotation(from_vector(DVec3::Z * tilt));
        let wedge = of(&cylinder, &pose, -2.0 * libm::cos(tilt));
        assert!((wedge.volume - 2.0 / 3.0 * libm::tan(tilt)).abs() < 1e-8, "{wedge:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48,
            failure_persistence: None,
            rng_seed: proptest::test_runner::RngSeed::Fixed(5),
            ..ProptestConfig::default()
        })]

        /// The waterplane is the derivative of what is under it, and both sides add up to the whole.
        #[test]
        fn immersion_is_consistent(
            turn in prop_oneof![Just([0.0; 3]), Just([PI / 2.0, 0.0, 0.0]), [-2.0..2.0, -2.0..2.0, -2.0..2.0]],
            level in -0.7..0.9,
        ) {
            let pose = Pose::new(DVec3::new(0.3, 0.1, -0.2), from_vector(turn.into()));
            for solid in solids() {
                let (under, mut over) = (of(&solid, &pose, level), Immersion::NONE);
                over.add(&solid, &pose, -DVec3::Y, -level);
                let whole = solid.mass_properties(1.0).transformed(&pose);
                prop_assert!((under.volume + over.volume - whole.mass).abs() < 1e-9);
                prop_assert!((under.moment + over.moment).distance(whole.center * whole.mass) < 1e-9);

                let [low, high] = [-1e-5, 1e-5].map(|it| of(&solid, &pose, level + it));
                prop_assert!(((high.volume - low.volume) / 2e-5 - under.area).abs() < 1e-3, "{solid:?}");
                prop_assert!(((high.moment - low.moment) / 2e-5).distance(under.first) < 1e-3);

                let mut tilted = Immersion::NONE;
                tilted.add(&solid, &pose, DVec3::new(-1e-5, 1.0, 0.0).normalize(), level);
                let change = (tilted.moment - under.moment) / 1e-5;
                prop_assert!(change.distance(under.second.x_axis) < 1e-3, "{solid:?}");
            }
        }
    }
}
