//! Dealing the islands and clusters into bundles.

use super::{Island, Plan, Way};

/// An island of more bodies and links than this is worth the barriers of several threads.
const LARGE_ISLAND: usize = 1024;
/// Bounds on the bodies and links at which a bundle of small islands is closed.
const BUNDLE_RANGE: [usize; 2] = [256, 1024];

impl Plan {
    /// Gives each cluster a bundle, in the order of their hosts, and returns how many there are.
    fn deal_clusters(&mut self) -> usize {
        self.guests.clear();
        for &body in &self.clusters.bodies {
            let island = &self.islands[self.seats[body as usize].island as usize];
            let cluster = self.clusters.of_body(body).filter(|_| island.way == Way::Mixed);
            self.guests.extend(cluster.map(|cluster| (island.bundle, cluster)));
        }
        self.guests.sort_unstable();
        self.guests.dedup();
        for (&(_, cluster), bundle) in self.guests.iter().zip(self.iterative..) {
            self.cluster_bundles[cluster as usize] = bundle as u32;
        }
        self.guests.len()
    }

    /// Returns the number of bundles.
    pub(super) fn deal_islands(&mut self, threads: usize) -> usize {
        let small = self.islands.iter().filter(|island| island.shares_a_bundle());
        let share = small.map(Island::size).sum::<usize>() / (4 * threads);
        let full = if threads == 1 {
            BUNDLE_RANGE[1]
        } else {
            share.clamp(BUNDLE_RANGE[0], BUNDLE_RANGE[1])
        };
        let mut count = usize::from(self.has_large_bundle());
        for (halvings, end) in (0..).zip(&mut self.halving_ends) {
            let (mut filled, alike) =
                (full, self.islands.iter_mut().filter(|it| it.halvings == halvings));
            for island in alike.filter(|island| island.shares_a_bundle()) {
                if filled >= full {
                    (count, filled) = (count + 1, 0);
                }
                island.bundle = count as u32 - 1;
                filled += island.size();
            }
            *end = count;
        }
        self.soft = 0;
        for island in self.islands.iter_mut().filter(|island| island.survey.is_soft) {
            (island.bundle, count, self.soft) = (count as u32, count + 1, self.soft + 1);
        }
        self.iterative = count;
        count += self.deal_clusters();
        for island in self.islands.iter_mut().filter(|island| island.way == Way::Direct) {
            (island.bundle, count) = (count as u32, count + 1);
        }
        count
    }

    pub(super) fn sort_by_bundle(&mut self, count: usize) {
        let Self { clusters, seats, islands, cluster_bundles, .. } = self;
        let island = |body: u32| &islands[seats[body as usize].island as usize];
        let kept = self.heaps.kept;
        let own = self.dynamic[kept.bodies..]
            .iter()
            .filter(|&&body| island(body).way != Way::Mixed || clusters.is_iterated(body));
        let own = own.map(|&body| (island(body).bundle as usize, body));
        let clustered = clusters.bodies.iter().filter(|&&body| island(body).way == Way::Mixed);
        let clustered = clustered.filter_map(|&body| {
            Some((cluster_bundles[clusters.of_body(body)? as usize] as usize, body))
        });
        self.body_buckets.sort_after(kept.bodies, count, own.chain(clustered), &mut self.bodies);
        self.dealt_links.clear();
        if count > 1 {
            let mut end = kept.links;
            for place in kept.links..self.first_links.len() {
                let link = &self.first_links[place];
                let &Island { way, mut bundle, solvers, .. } = island(link.dynamic_body());
                if way == Way::Mixed
                    && let Some(cluster) =
                        clusters.of_link(link, solvers[link.class.sort()], &self.members)
                {
                    bundle = cluster_bundles[cluster as usize];
                }
                if bundle == 0 {
                    (self.first_links[end], end) = (*link, end + 1);
                } else {
                    self.dealt_links.push((bundle, *link));
                }
            }
            self.first_links.truncate(end);
        }
        let dealt = self.dealt_links.iter().map(|&(bundle, link)| (bundle as usize, link));
        self.link_buckets.sort(count, dealt, &mut self.links);
        if !self.has_large_bundle() {
            self.dealt_links.clear();
        }
    }

    /// Gives each body its index in each bundle that it is in.
    pub(super) fn number_seats(&mut self, count: usize) {
        for index in 0..count {
            let kept = if index == 0 { self.heaps.kept.bodies } else { 0 };
            let bodies = &self.bodies[self.body_buckets.range(index)][kept..];
            for (&body, place) in bodies.iter().zip(kept as u32..) {
                let seat = &mut self.seats[body as usize];
                *if index < self.iterative { &mut seat.slot } else { &mut seat.node } = place;
            }
        }
    }
}

impl Island {
    fn size(&self) -> usize {
        self.survey.bodies + self.survey.links
    }

    pub(super) fn is_large(&self) -> bool {
        self.is_iterated_with_others() && !self.shares_a_bundle()
    }

    fn shares_a_bundle(&self) -> bool {
        self.is_iterated_with_others() && (self.size() <= LARGE_ISLAND || self.halvings > 0)
    }

    fn is_iterated_with_others(&self) -> bool {
        self.way != Way::Direct && !self.survey.is_soft
    }
}
