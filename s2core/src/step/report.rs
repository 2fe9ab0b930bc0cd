//! Contact events.

use super::Env;
use crate::sim::body::Bodies;
use crate::sim::collider::Colliders;
use crate::sim::contact::Contacts;
use crate::sim::event::{Event, Events};
use crate::sim::link::Links;
use crate::sim::pair::Pairs;
use crate::sim::settings::TOUCH_RANGE;

pub(super) fn report_contacts(
    env: &Env<'_>,
    bodies: &Bodies,
    colliders: &Colliders,
    links: &Links,
    contacts: &Contacts,
    pairs: &mut Pairs,
    events: &mut Events,
) {
    for &id in pairs.watched.reporting.ids() {
        let pair = &mut pairs.slab[id];
        let mut all = links.chain(pair.first_link).map(|link| &contacts[links[link].item]);
        let gap = TOUCH_RANGE[usize::from(pair.is_announced)] * env.settings.length_scale;
        let touching = all.find(|contact| contact.touches(gap));
        if touching.is_some() == pair.is_announced {
            continue;
        }
        let event = Event::toggling(pair, colliders);
        events.pending.push(touching.map_or(event, |contact| Event {
            pieces: contact.pieces,
            point: contact.centre(pair.bodies.map(|body| &bodies[body])),
            normal: contact.normal,
            approach_speed: contact.approach_speed.max(0.0),
            ..event
        }));
        pair.is_announced ^= true;
    }
}

pub(super) fn publish_events(_: &Env<'_>, events: &mut Events) {
    events.published.clear();
    events.published.append(&mut events.pending);
}
