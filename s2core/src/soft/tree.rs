//! A tree over a surface's triangles or vertices. It is laid out once, at rest, and fitted to their paths.

use glam::{DVec3, Vec3A};

/// A stretch of surface whose normals fit in a box with a diagonal this long can't touch itself.
const SMOOTH: f32 = 1.3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    pub fn new(min: DVec3, max: DVec3) -> Self {
        Self { min: min.as_vec3a(), max: max.as_vec3a() }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// With every point of another box added.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    #[inline(always)]
    fn is_smooth(self) -> bool {
        let size = self.max - self.min;
        size.x * size.x + size.y * size.y + size.z * size.z < SMOOTH * SMOOTH
    }
}

/// Its first child follows it.
#[derive(Clone, Copy, Debug)]
struct Node {
    /// Zero for a leaf.
    second: u32,
    /// A leaf's triangle, or else how many there are below.
    item: u32,
    /// At rest, a little grown.
    rest: Bounds,
}

#[derive(Debug)]
pub(super) struct Tree(Vec<Node>);

/// For each node, the box round its triangles' paths, and that round their normals.
#[derive(Debug, Default)]
pub(super) struct Fitting(Vec<[Bounds; 2]>);

/// A tree as it has been fitted.
#[derive(Clone, Copy)]
pub(super) struct Fitted<'a>(pub &'a Tree, pub &'a Fitting);

impl Tree {
    /// Over items that each have three corners, and are neighbours if they are within a distance more of each other.
    pub fn new(items: impl Iterator<Item = ([DVec3; 3], f64)>) -> Self {
        let leaf = |(([a, b, c], spare), item): (([DVec3; 3], f64), u32)| Node {
            second: 0,
            item,
            rest: Bounds::new(a.min(b).min(c) - spare, a.max(b).max(c) + spare),
        };
        let mut leaves: Vec<_> = items.zip(0..).map(leaf).collect();
        let mut tree = Self(Vec::with_capacity(2 * leaves.len()));
        if !leaves.is_empty() {
            tree.add(&mut leaves);
        }
        tree
    }

    fn add(&mut self, leaves: &mut [Node]) {
        if let [leaf] = leaves {
            return self.0.push(*leaf);
        }
        let rest = leaves.iter().fold(leaves[0].rest, |all, leaf| all.union(leaf.rest));
        let (axis, index) = ((rest.max - rest.min).max_position(), self.0.len());
        self.0.push(Node { second: 0, item: leaves.len() as u32, rest });
        let middle = |leaf: &Node| leaf.rest.min[axis] + leaf.rest.max[axis];
        leaves.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        let (first, second) = leaves.split_at_mut(leaves.len() / 2);
        self.add(first);
        self.0[index].second = self.0.len() as u32;
        self.add(second);
    }

    /// Given the box round each item's path, and its normal.
    #[inline]
    pub fn fit(&self, Fitting(fitted): &mut Fitting, item: impl Fn(usize) -> (Bounds, Vec3A)) {
        fitted.resize(self.0.len(), Default::default());
        for (index, node) in self.0.iter().enumerate().rev() {
            fitted[index] = if node.second == 0 {
                let (path, normal) = item(node.item as usize);
                [path, Bounds { min: normal, max: normal }]
            } else {
                let (first, second) = (fitted[index + 1], fitted[node.second as usize]);
                [first[0].union(second[0]), first[1].union(second[1])]
            };
        }
    }
}

impl Fitted<'_> {
    pub fn bounds(self) -> Bounds {
        self.1.0[0][0]
    }

    /// Visits the triangles whose paths meet a box.
    pub fn within(self, bounds: Bounds, visit: &mut impl FnMut(u32)) {
        self.descend(0, bounds, visit);
    }

    fn descend(self, index: usize, bounds: Bounds, visit: &mut impl FnMut(u32)) {
        let node = &self.0.0[index];
        if !self.1.0[index][0].meets(bounds) {
        } else if node.second == 0 {
            visit(node.item);
        } else {
            self.descend(index + 1, bounds, visit);
            self.descend(node.second as usize, bounds, visit);
        }
    }

    /// Visits the pairs of triangles whose paths meet, when the other tree is moved by any point of a box.
    pub fn against(self, other: Self, shift: Bounds, visit: &mut impl FnMut(u32, u32)) {
        let meet = |[a, b]: [usize; 2]| self.1.0[a][0].meets(other.1.0[b][0].plus(shift));
        pairs([self.0, other.0], [0, 0], &meet, visit);
    }

    /// The same among its own, but for those that lie in one smooth stretch.
    pub fn against_itself(self, visit: &mut impl FnMut(u32, u32)) {
        let (nodes, fitted) = (&self.0.0, &self.1.0);
        let meet = |[a, b]: [usize; 2]| {
            fitted[a][0].meets(fitted[b][0])
                && !(nodes[a].rest.meets(nodes[b].rest)
                    && fitted[a][1].union(fitted[b][1]).is_smooth())
        };
        let mut index = 0;
        while let Some(node) = nodes.get(index) {
            if node.second == 0 {
                index += 1;
            } else if fitted[index][1].is_smooth() {
                index += 2 * node.item as usize - 1;
            } else {
                pairs([self.0; 2], [index + 1, node.second as usize], &meet, visit);
                index += 1;
            }
        }
    }
}

fn pairs(
    trees: [&Tree; 2],
    [a, b]: [usize; 2],
    meet: &impl Fn([usize; 2]) -> bool,
    visit: &mut impl FnMut(u32, u32),
) {
    let (of_a, of_b) = (&trees[0].0[a], &trees[1].0[b]);
    let next = match (of_a.second as usize, of_b.second as usize) {
        _ if !meet([a, b]) => return,
        (0, 0) => return visit(of_a.item, of_b.item),
        (second @ 1.., other) if other == 0 || of_a.item >= of_b.item => [[a + 1, b], [second, b]],
        (_, second) => [[a, b + 1], [a, second]],
    };
    pairs(trees, next[0], meet, visit);
    pairs(trees, next[1], meet, visit);
}
