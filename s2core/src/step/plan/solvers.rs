//! Giving each island and cluster the Solver that its survey asks for.

use super::{Island, Plan, Way, island_of};
use crate::sim::Solver;
use crate::sim::link::{Class, Link, NONE};
use crate::step::Joints;
use crate::step::choice::{World, is_crowd, judge};

impl Plan {
    fn survey_small_islands(&mut self, world: World<'_>) {
        let Self { seats, members, islands, surveyed, .. } = self;
        surveyed.clear();
        if islands.iter().any(|island| island.survey.is_small()) {
            let is_small = |link: &&Link| {
                islands[island_of(seats, link)].survey.is_small() && !link.class.is_soft()
            };
            surveyed.extend(self.first_links[self.heaps.kept.links..].iter().filter(is_small));
            judge(surveyed, members, world, |link, it| {
                islands[island_of(seats, link)].survey.judge(link, it)
            });
        }
    }

    /// The position-based Solver takes every island but those with a joint that it can't.
    fn choose_beside_positions(&mut self, joints: &Joints) {
        for link in self.first_links.iter().filter(|link| link.class == Class::Exact) {
            if joints[link.item].needs_direct_solver() {
                self.islands[island_of(&self.seats, link)].way = Way::Direct;
            }
        }
        for island in self.islands.iter_mut().filter(|island| island.survey.is_soft) {
            island.way = if island.survey.is_exacting { Way::Mixed } else { Way::Iterated };
        }
        for &body in &self.dynamic {
            let island = &self.islands[self.seats[body as usize].island as usize];
            self.members[body as usize].is_direct = island.way == Way::Direct;
        }
    }

    pub(super) fn choose_solvers(&mut self, world: World<'_>) {
        let settings = world.settings;
        if settings.is_position_based {
            return self.choose_beside_positions(world.joints);
        }
        let chooses = [settings.constraint_solver, settings.contact_solver].contains(&Solver::Auto);
        if chooses {
            self.survey_small_islands(world);
        }
        let is_crowd = is_crowd(self.islands.iter().map(|island| &island.survey), settings);
        for Island { survey, way, solvers, is_passing, halvings, .. } in &mut self.islands {
            *halvings = survey.halvings(settings, is_crowd);
            survey.is_demanding &= *halvings == 0;
            *solvers = survey.solvers(settings);
            *is_passing = solvers[1] == Solver::Auto && survey.has_held_bounce();
            if *is_passing {
                *solvers = solvers.map(|it| if it == Solver::Auto { Solver::Direct } else { it });
            }
            let direct =
                (0..2).filter(|&sort| survey.has[sort]).map(|sort| solvers[sort] == Solver::Direct);
            survey.was_direct &= chooses && !survey.is_small() && survey.links > 0;
            *way = if direct.clone().all(|it| it)
                && !survey.is_soft
                && (survey.links > 0 || settings.integrator.is_for_smooth_motion())
            {
                Way::Direct
            } else if direct.clone().any(|it| it) || survey.is_exacting || survey.was_direct {
                Way::Mixed
            } else {
                Way::Iterated
            };
        }

        for &body in &self.dynamic[self.heaps.kept.bodies..] {
            let Island { way, survey, is_passing, halvings, .. } =
                &self.islands[self.seats[body as usize].island as usize];
            let member = &mut self.members[body as usize];
            member.is_direct = *way == Way::Direct || (member.is_direct && survey.was_direct);
            (member.is_passing, member.halvings) = (*is_passing, *halvings);
        }
    }

    pub(super) fn find_clusters(&mut self, world: World<'_>) {
        let Self { clusters, islands, seats, .. } = self;
        clusters.bodies.clear();
        clusters.links.clear();
        let is_mixed = |body: u32| islands[seats[body as usize].island as usize].way == Way::Mixed;
        if islands.iter().any(|island| island.way == Way::Mixed) {
            let kept = self.heaps.kept;
            clusters
                .bodies
                .extend(self.dynamic[kept.bodies..].iter().filter(|&&body| is_mixed(body)));
            clusters.links.extend(
                self.first_links[kept.links..].iter().filter(|link| is_mixed(link.dynamic_body())),
            );
        }
        let count = clusters.find(&mut self.members, world, |link| {
            islands[island_of(seats, link)].solvers[link.class.sort()]
        });
        self.cluster_bundles.resize(count, NONE);

        // An island that is all one cluster, as a long chain is, needs no host.
        let island = |body: u32| seats[body as usize].island as usize;
        clusters.bodies.iter().for_each(|&body| islands[island(body)].way = Way::Direct);
        for &body in clusters.bodies.iter().filter(|&&body| clusters.is_iterated(body)) {
            islands[island(body)].way = Way::Mixed;
        }
    }
}
