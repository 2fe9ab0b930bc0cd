//! A tree over a surface's triangles or vertices. It is laid out once, at rest, and fitted to their paths.

use glam::{DVec3, Vec3A};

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
}

/// Its first child follows it.
#[derive(Clone, Copy, Debug)]
struct Node {
    /// Zero for a leaf.
    second: u32,
    /// A leaf's item, or else how many there are below.
    item: u32,
}

#[derive(Debug)]
pub(super) struct Tree(Vec<Node>);

/// For each node, the box round its items' paths.
#[derive(Debug, Default)]
pub(super) struct Fitting(Vec<Bounds>);

/// A tree as it has been fitted.
#[derive(Clone, Copy)]
pub(super) struct Fitted<'a>(pub &'a Tree, pub &'a Fitting);

/// Sorts items, each with its place, along the axis on which they spread most.
pub(super) fn sort_lengthwise(items: &mut [(DVec3, u32)]) {
    let spread = cold::Aabb::from_points(items.iter().map(|it| it.0));
    let axis = (spread.max - spread.min).max_position();
    items.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
}

impl Tree {
    /// Over items at these places.
    pub fn new(places: impl Iterator<Item = DVec3>) -> Self {
        let mut items = Vec::from_iter(places.zip(0..));
        let mut tree = Self(Vec::with_capacity(2 * items.len()));
        if !items.is_empty() {
            tree.add(&mut items);
        }
        tree
    }

    fn add(&mut self, items: &mut [(DVec3, u32)]) {
        if let [(_, item)] = *items {
            return self.0.push(Node { second: 0, item });
        }
        let index = self.0.len();
        self.0.push(Node { second: 0, item: items.len() as u32 });
        sort_lengthwise(items);
        let (first, second) = items.split_at_mut(items.len() / 2);
        self.add(first);
        self.0[index].second = self.0.len() as u32;
        self.add(second);
    }

    /// Given the box round each item's path.
    #[inline]
    pub fn fit(&self, Fitting(fitted): &mut Fitting, item: impl Fn(usize) -> Bounds) {
        fitted.resize(self.0.len(), Default::default());
        for (index, node) in self.0.iter().enumerate().rev() {
            fitted[index] = match node.second {
                0 => item(node.item as usize),
                second => fitted[index + 1].union(fitted[second as usize]),
            };
        }
    }
}

impl Fitted<'_> {
    pub fn bounds(self) -> Bounds {
        self.1.0[0]
    }

    /// Visits the items whose paths meet a box.
    pub fn within(self, bounds: Bounds, visit: &mut impl FnMut(u32)) {
        self.descend(0, bounds, visit);
    }

    fn descend(self, index: usize, bounds: Bounds, visit: &mut impl FnMut(u32)) {
        let node = &self.0.0[index];
        if !self.1.0[index].meets(bounds) {
        } else if node.second == 0 {
            visit(node.item);
        } else {
            self.descend(index + 1, bounds, visit);
            self.descend(node.second as usize, bounds, visit);
        }
    }

    /// Visits the pairs of items whose paths meet, when the other tree is moved by any point of a box.
    pub fn against(self, other: Self, shift: Bounds, visit: &mut impl FnMut(u32, u32)) {
        let meet = |[a, b]: [usize; 2]| self.1.0[a].meets(other.1.0[b].plus(shift));
        pairs([self.0, other.0], [0, 0], &meet, visit);
    }

    /// The same among its own, and each item with itself.
    pub fn against_itself(self, visit: &mut impl FnMut(u32, u32)) {
        let meet = |[a, b]: [usize; 2]| self.1.0[a].meets(self.1.0[b]);
        for (index, node) in self.0.0.iter().enumerate() {
            match node.second {
                0 => visit(node.item, node.item),
                second => pairs([self.0; 2], [index + 1, second as usize], &meet, visit),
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
