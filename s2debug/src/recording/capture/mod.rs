//! Looks at a Universe, and writes what has changed since the last look.

mod figures;
mod links;
mod marks;
mod measures;
mod mirror;
mod objects;

use super::Detail;
use super::format::{self, Block, Change, Graph, Settings, System, Table};
use super::rows::RowWriter;
use figures::Figures;
use marks::Marks;
use mirror::{Digest, Mirror};
use s2api::{PartRef, SystemRef, Universe, inspect};
use std::ops::{Index, IndexMut};

#[derive(Default)]
pub struct Capture {
    settings: Option<Settings>,
    graph: Graph,
    /// At the last frame, if all that it had of the Objects follows from that.
    makeup: Option<inspect::Makeup>,
    systems: Mirror,
    objects: Mirror,
    parts: Mirror,
    deformables: Mirror,
    links: Mirror,
    connectors: Mirror,
    figures: Figures,
    marks: Marks,
    tables: Tables,
    /// The bits of the details of this frame.
    details: u32,
    /// Scratch: a row.
    words: Vec<u64>,
}

#[derive(Default)]
struct Tables([RowWriter; Table::ALL.len()]);

impl Index<Table> for Tables {
    type Output = RowWriter;

    fn index(&self, table: Table) -> &RowWriter {
        &self.0[table as usize]
    }
}

impl IndexMut<Table> for Tables {
    fn index_mut(&mut self, table: Table) -> &mut RowWriter {
        &mut self.0[table as usize]
    }
}

#[inline]
fn part_slot(part: &PartRef) -> u32 {
    inspect::slot(part.handle().to_bits()).index
}

fn system_slot(system: SystemRef) -> u32 {
    inspect::slot(system.handle().to_bits()).index
}

impl Capture {
    pub fn capture(&mut self, universe: &Universe, details: u32, frame: &mut Vec<u8>) {
        self.details = details;
        for (detail, table) in [
            (Detail::Velocities, Table::Velocities),
            (Detail::States, Table::Activities),
            (Detail::Joints, Table::Readings),
            (Detail::Contacts, Table::Contacts),
            (Detail::Energy, Table::Energies),
        ] {
            if !self.has(detail) {
                self.tables[table].clear();
            }
        }
        self.capture_settings(universe, frame);
        self.capture_systems(universe, frame);
        self.capture_objects(universe, frame);
        self.capture_links(universe, frame);
        self.capture_connectors(universe, frame);
        self.capture_measures(universe);
        self.marks.end_frame(universe, frame);
        self.figures.end_frame(frame);
        Table::ALL.into_iter().for_each(|table| self.tables[table].flush(table, frame));
    }

    #[inline]
    fn has(&self, detail: Detail) -> bool {
        detail.is_in(self.details)
    }

    fn capture_settings(&mut self, universe: &Universe, frame: &mut Vec<u8>) {
        let settings = Settings {
            up: universe.up().into(),
            gravity: universe.gravity().into(),
            length_scale: universe.length_scale(),
            observer: universe.observers().find_map(|it| it.part()).as_ref().map(part_slot),
        };
        if self.settings.as_ref() != Some(&settings) {
            format::append(frame, &Change::Settings(self.settings.insert(settings).clone()));
        }
    }

    fn capture_systems(&mut self, universe: &Universe, frame: &mut Vec<u8>) {
        let before = frame.len();
        for system in universe.systems() {
            let method = (system.precision(), system.scheme(), system.integrator());
            let (name, enabled, substeps) = (system.name(), system.is_enabled(), system.substeps());
            let region = system.region().map(|(it, _)| [it.min, it.max].map(<[f64; 3]>::from));
            let (mut digest, time_step) =
                (Digest::of((name, enabled, substeps, method)), system.time_step());
            digest.numbers([time_step]);
            region.into_iter().flatten().for_each(|corner| digest.numbers(corner));
            if self.systems.is_news(system_slot(system), digest) {
                let method =
                    format!("{:?}, {:?}, {:?}", method.0, method.1, method.2).to_lowercase();
                let record =
                    System { name: name.into(), enabled, time_step, substeps, method, region };
                format::append(frame, &Change::System(system_slot(system), Some(record)));
            }
        }
        self.systems.end_frame(|slot| format::append(frame, &Change::System(slot, None)));
        // The graph follows from the Systems' settings.
        if frame.len() > before {
            let graph = graph(universe);
            if graph != self.graph {
                self.graph = graph.clone();
                format::append(frame, &Change::Graph(graph));
            }
        }
    }
}

fn graph(universe: &Universe) -> Graph {
    let inspect::Graph { blocks, edges, .. } = inspect::graph(universe);
    let block = |inspect::Block { name, depth, reads, writes, .. }| Block {
        name,
        depth: depth as u32,
        reads,
        writes,
    };
    Graph {
        blocks: blocks.into_iter().map(block).collect(),
        edges: edges.into_iter().map(|(from, to)| (from as u32, to as u32)).collect(),
    }
}
