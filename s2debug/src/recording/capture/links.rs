//! Joints, Constraints and Connectors.

use super::figures::{self, Owner};
use super::mirror::Digest;
use super::{Capture, part_slot};
use crate::Detail;
use crate::recording::format::{self, Change, Connector, Coordinate, Link, Shape, Site, Table};
use crate::render::curve_points;
use s2api::{ConnectorRef, Geometry, PartRef, Pose, Universe, inspect};
use std::hash::Hash;

fn site((part, pose): (Option<PartRef>, Pose)) -> Site {
    Site { part: part.as_ref().map(part_slot), pose: format::placement(pose) }
}

impl Capture {
    pub(super) fn capture_links(&mut self, universe: &Universe, frame: &mut Vec<u8>) {
        for link in inspect::links(universe) {
            let flags = (link.is_constraint(), link.is_enabled(), link.is_broken());
            let mut digest = Digest::of((link.slot(), link.name(), link.kind(), flags));
            for (part, pose) in link.ends() {
                part.map(|part| inspect::slot(part.handle().to_bits())).hash(&mut digest);
                digest.pose(pose);
            }
            link.limits().for_each(|limits| digest.numbers(limits.unwrap_or([f64::NAN; 2])));
            let slot = link.slot().index;
            if self.links.is_news(slot, digest) {
                self.marks.note_link(&link, universe);
                format::append(frame, &Change::Link(slot, Some(link_record(&link))));
            }
            if self.has(Detail::Joints) {
                let ((force, torque), (length, angle)) = (link.load(), link.error());
                let head = force.to_array().into_iter().chain(torque.to_array());
                let coordinates = link.coordinates().flat_map(|it| {
                    let effort =
                        it.limit_effort + it.spring_effort + it.motor_effort + it.friction_effort;
                    [it.position, it.velocity, effort]
                });
                self.words.clear();
                self.words.extend(head.chain([length, angle]).chain(coordinates).map(f64::to_bits));
                self.tables[Table::Readings].set(slot, &self.words);
            }
        }
        self.links.end_frame(|slot| {
            format::append(frame, &Change::Link(slot, None));
            self.tables[Table::Readings].set(slot, &[]);
        });
    }

    pub(super) fn capture_connectors(&mut self, universe: &Universe, frame: &mut Vec<u8>) {
        for connector in universe.connectors() {
            let (slot, surface) =
                (inspect::slot(connector.handle().to_bits()), connector.surface());
            let (curve, site) =
                (connector.curve(), site((connector.part(), connector.local_pose())));
            let mut digest = Digest::of((slot, connector.name(), site.part));
            digest.pose(connector.local_pose());
            curve.iter().for_each(|curve| digest.numbers([curve.length()]));
            surface.iter().for_each(|surface| figures::digest(surface, &mut digest));
            if self.connectors.is_news(slot.index, digest) {
                let owner = Owner::Connector(slot.index);
                self.figures.release(owner);
                let pieces = surface.iter().flat_map(|surface| {
                    let pieces = self.figures.add(owner, surface, frame);
                    pieces.into_iter().filter(|_| !is_a_shape_too(&connector, surface))
                });
                let surface = pieces.map(|(figure, pose)| Shape {
                    figure,
                    pose: format::placement(connector.local_pose() * pose),
                    is_sensor: false,
                    colour: None,
                });
                let record = Connector {
                    name: connector.name().to_owned(),
                    site,
                    curve: curve.iter().flat_map(curve_points).map(Into::into).collect(),
                    surface: surface.collect(),
                };
                format::append(frame, &Change::Connector(slot.index, Some(record)));
            }
        }
        self.connectors.end_frame(|slot| {
            self.figures.release(Owner::Connector(slot));
            format::append(frame, &Change::Connector(slot, None));
        });
    }
}

fn link_record(link: &inspect::Link) -> Link {
    let coordinates = link.coordinates().map(|it| Coordinate {
        name: it.name.to_owned(),
        angular: it.angular,
        limits: it.settings.limits,
    });
    Link {
        generation: link.slot().generation,
        name: link.name().to_owned(),
        kind: format!("{:?}", link.kind()),
        is_constraint: link.is_constraint(),
        enabled: link.is_enabled(),
        broken: link.is_broken(),
        ends: link.ends().map(site).collect(),
        coordinates: coordinates.collect(),
    }
}

fn is_a_shape_too(connector: &ConnectorRef, surface: &Geometry) -> bool {
    let mut shapes = connector.part().into_iter().flat_map(|part| part.shapes());
    shapes.any(|it| {
        it.local_pose() == connector.local_pose() && it.geometry().shares_data_with(surface)
    })
}
