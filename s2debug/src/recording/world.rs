//! A Universe as the frames so far describe it.
//!
//! Each record is checked alone. One may name another that is missing, so readers use `get`.

use super::format::{
    self, Change, Connector, Graph, Head, Link, MOST_UNIVERSES, Mark, Mesh, Object, Part,
    READING_HEAD, Settings, System, Table,
};
use super::notes;
use super::rows::{self, Rows};
use crate::Entry;
use s2api::Pose;
use s2api::glam::DVec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What is wrong with a frame.
pub type Flaw = &'static str;

const UNREADABLE: Flaw = "a frame holds something unreadable";
const MOST_GRAPH_DEPTH: u32 = 32;

/// A record that hasn't changed keeps its address.
#[derive(Default)]
pub struct World {
    pub head: Head,
    pub settings: Settings,
    pub graph: Arc<Graph>,
    pub systems: BTreeMap<u32, Arc<System>>,
    pub objects: BTreeMap<u32, Arc<Object>>,
    pub parts: BTreeMap<u32, Arc<Part>>,
    pub links: BTreeMap<u32, Arc<Link>>,
    pub connectors: BTreeMap<u32, Arc<Connector>>,
    pub meshes: BTreeMap<u64, Arc<Mesh>>,
    tables: [Rows; Table::ALL.len()],
    pub marks: Vec<Mark>,
    pub entries: Vec<Entry>,
    pub block_times: Vec<(String, f64)>,
}

/// By name.
#[derive(Default)]
pub struct Worlds(BTreeMap<String, World>);

impl Worlds {
    pub fn apply(&mut self, frame: &[u8]) -> Result<&World, Flaw> {
        let (head, mut rest) = postcard::take_from_bytes::<Head>(frame).or(Err(UNREADABLE))?;
        if !head.time.is_finite() {
            return Err("a frame's time is not finite");
        } else if !self.0.contains_key(&head.universe) && self.0.len() == MOST_UNIVERSES {
            return Err("it has over 4,096 Universes");
        }
        let world = self.0.entry(head.universe.clone()).or_default();
        world.head = head;
        (world.marks, world.entries, world.block_times) = Default::default();
        while !rest.is_empty() {
            let change;
            (change, rest) = postcard::take_from_bytes(rest).or(Err(UNREADABLE))?;
            world.change(change, &mut rest)?;
        }
        Ok(world)
    }
}

fn store<K: Ord, T>(records: &mut BTreeMap<K, Arc<T>>, key: K, record: Option<T>) {
    match record {
        Some(record) => records.insert(key, Arc::new(record)),
        None => records.remove(&key),
    };
}

impl World {
    fn change(&mut self, change: Change, rest: &mut &[u8]) -> Result<(), Flaw> {
        match change {
            Change::Settings(settings) => self.settings = settings,
            Change::Graph(graph) if !is_sound_graph(&graph) => return Err("a graph is malformed"),
            Change::Graph(graph) => self.graph = Arc::new(graph),
            Change::System(slot, system) => store(&mut self.systems, slot, system),
            Change::Object(slot, object) => store(&mut self.objects, slot, object),
            Change::Part(slot, part) => store(&mut self.parts, slot, part),
            Change::Link(slot, link) => store(&mut self.links, slot, link),
            Change::Connector(slot, connector) => store(&mut self.connectors, slot, connector),
            Change::Mesh(_, Some(mesh)) if !is_sound_mesh(&mesh) => {
                return Err("a mesh names a vertex that it lacks");
            }
            Change::Mesh(digest, mesh) => store(&mut self.meshes, digest, mesh),
            Change::Rows(table, length) => {
                let bytes = length.try_into().ok().and_then(|length| rest.split_off(..length));
                let is_sound = |row: &[u64]| is_sound_row(table, row);
                rows::read(&mut self.tables[table as usize], bytes.ok_or(UNREADABLE)?, is_sound)
                    .ok_or("a row of numbers is malformed")?;
            }
            Change::Mark(mark) => self.marks.push(mark),
            Change::Note(note) => {
                let flaw = "a value is malformed, or nested more than 32 deep";
                self.entries.push(notes::entry(note).ok_or(flaw)?);
            }
            Change::BlockTime(name, seconds) => self.block_times.push((name, seconds)),
        }
        Ok(())
    }

    pub fn rows(&self, table: Table) -> &Rows {
        &self.tables[table as usize]
    }

    /// Empty if there is none.
    pub fn row(&self, table: Table, slot: u32) -> &[u64] {
        self.rows(table).get(&slot).map_or(&[], Vec::as_slice)
    }

    pub fn numbers<const N: usize>(&self, table: Table, slot: u32) -> Option<[f64; N]> {
        self.row(table, slot).first_chunk().map(|words| words.map(f64::from_bits))
    }

    pub fn pose(&self, part: u32) -> Option<Pose> {
        self.numbers(Table::Poses, part).map(format::pose)
    }

    /// Linear and angular.
    pub fn velocities(&self, part: u32) -> Option<[DVec3; 2]> {
        let [x, y, z, i, j, k] = self.numbers(Table::Velocities, part)?;
        Some([DVec3::new(x, y, z), DVec3::new(i, j, k)])
    }

    /// With its centre, in the part's frame.
    pub fn mass(&self, part: u32) -> (f64, DVec3) {
        let [mass, x, y, z] = self.numbers(Table::Masses, part).unwrap_or_default();
        (mass, DVec3::new(x, y, z))
    }

    pub fn object_of(&self, part: u32) -> Option<&Object> {
        self.objects.get(&self.parts.get(&part)?.object).map(Arc::as_ref)
    }
}

/// A contact in a row of [`Table::Contacts`].
pub struct Patch<'a> {
    pub other: u32,
    pub normal: DVec3,
    pub force: DVec3,
    points: &'a [[u64; 5]],
}

fn single(word: u64) -> f64 {
    f32::from_bits(word as u32).into()
}

impl<'a> Patch<'a> {
    fn take(row: &mut &'a [u64]) -> Option<Self> {
        let (&[other, count, ref vectors @ ..], rest) = row.split_first_chunk::<8>()?;
        let (points, rest) = rest.split_at_checked(usize::try_from(count).ok()?.checked_mul(5)?)?;
        *row = rest;
        let vectors = vectors.map(single);
        let [normal, force] = [0, 3].map(|first| DVec3::from_slice(&vectors[first..]));
        Some(Self { other: other as u32, normal, force, points: points.as_chunks().0 })
    }

    pub fn all(mut row: &'a [u64]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || Self::take(&mut row))
    }

    /// The place, separation and normal force of each.
    pub fn points(&self) -> impl ExactSizeIterator<Item = (DVec3, f64, f64)> + use<'a> {
        self.points.iter().map(|words| {
            let [x, y, z, separation, force] = words.map(single);
            (DVec3::new(x, y, z), separation, force)
        })
    }
}

fn is_sound_row(table: Table, mut row: &[u64]) -> bool {
    match table {
        Table::Poses => row.len() == 7,
        Table::Velocities => row.len() == 6,
        Table::Masses => row.len() == 4,
        Table::Activities => row.len() == 2,
        Table::Vertices => row.len().is_multiple_of(3),
        Table::Readings => row.len().checked_sub(READING_HEAD).is_some_and(|it| it % 3 == 0),
        Table::Contacts => {
            while Patch::take(&mut row).is_some() {}
            row.is_empty()
        }
        Table::Energies => row.len() == 3,
    }
}

fn is_sound_mesh(Mesh { vertex_count, vertices, triangles }: &Mesh) -> bool {
    (vertices.is_empty() || vertices.len() == *vertex_count as usize)
        && triangles.iter().flatten().all(|index| index < vertex_count)
}

fn is_sound_graph(Graph { blocks, edges }: &Graph) -> bool {
    blocks.iter().all(|block| block.depth <= MOST_GRAPH_DEPTH)
        && edges.iter().all(|&(from, to)| (from.max(to) as usize) < blocks.len())
}
