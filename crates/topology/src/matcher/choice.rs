//! Chooses among the routes that fit a request's path: the most specific credible one wins.

use roadsign_model::{Confidence, Strategy};

use super::http::Request;
use super::index::{Hit, HttpRoute, Prefix, in_lower_case};
use super::outcome::Outcome;
use super::segment::{Fit, Segment, is_hole, is_prefix_word, split};
use crate::HOLE;
use crate::parts::PartId;

impl Request<'_> {
    pub(super) fn at_routes(&self, part: PartId, path: &str) -> Outcome {
        let network = self.network;
        let hits = |asked: &[&str]| network.index.hits(asked);
        match self.best(path, hits, |route| network.serves(part, route)) {
            Some(found) => found.found_by(Strategy::Host),
            None if !network.has_routes(part) => {
                Outcome::Unindexed(network.topology.parts[part].name.clone())
            }
            None => Outcome::Missed { part, path: path.to_owned(), sure: true },
        }
    }

    /// With no host to go by, some word of the path must be the route's.
    pub(super) fn by_path(&self, path: &str, allowed: impl Fn(&HttpRoute<'_>) -> bool) -> Outcome {
        let hits = |asked: &[&str]| with_evidence(self.network.index.hits(asked), asked);
        self.best(path, hits, allowed).unwrap_or(Outcome::Unknown)
    }

    /// A base that is not known may hold the start of the route's path.
    pub(super) fn after_prefix(&self, part: Option<PartId>, path: &str, prefix: Prefix) -> Outcome {
        let network = self.network;
        let hits =
            |asked: &[&str]| with_evidence(network.index.hits_after_prefix(asked, prefix), asked);
        let allowed = |route: &HttpRoute<'_>| part.is_none_or(|part| network.serves(part, route));
        self.best(path, hits, allowed).unwrap_or(Outcome::Unknown).fuzzy()
    }

    /// The most specific of the allowed routes that take this verb and path.
    fn best(
        &self,
        path: &str,
        hits: impl Fn(&[&str]) -> Vec<Hit>,
        allowed: impl Fn(&HttpRoute<'_>) -> bool,
    ) -> Option<Outcome> {
        let in_any_case = || {
            let allowed = |it: &HttpRoute<'_>| it.draft.ignores_case && allowed(it);
            self.best_as_spelled(&in_lower_case(path)?, &hits, allowed)
        };
        let without_format = || {
            let (bare, _) = path.rsplit_once('.').filter(|(_, format)| !format.contains('/'))?;
            self.best_as_spelled(bare, &hits, |it| it.draft.takes_format && allowed(it))
        };
        self.best_as_spelled(path, &hits, &allowed).or_else(in_any_case).or_else(without_format)
    }

    fn best_as_spelled(
        &self,
        path: &str,
        hits: impl Fn(&[&str]) -> Vec<Hit>,
        allowed: impl Fn(&HttpRoute<'_>) -> bool,
    ) -> Option<Outcome> {
        // A hole that is glued to the end of a path is most often its query.
        let bare = Some(path.trim_end_matches(HOLE))
            .filter(|it| it.len() < path.len() && !it.ends_with('/'));
        bare.into_iter().chain([path]).find_map(|path| {
            let asked = split(path);
            let mut hits = hits(&asked);
            hits.retain(|hit| {
                let route = &self.network.index.routes[hit.route];
                allowed(route)
                    && route.accepts(self.method)
                    && super::is_visible(route.draft, self.sender)
                    && self.is_credible(hit, &asked)
            });
            let rank = |hit: &Hit| self.specificity(hit, path);
            let best = hits.iter().map(rank).max()?;
            hits.retain(|hit| rank(hit) == best);
            let is_guess = hits[0].fits.contains(&Fit::Guess);
            let confidence = if is_guess { Confidence::Fuzzy } else { Confidence::Inferred };
            let routes = hits.iter().map(|hit| hit.route).collect();
            Some(Outcome::Found { routes, strategy: Strategy::Path, confidence })
        })
    }

    fn is_credible(&self, hit: &Hit, asked: &[&str]) -> bool {
        let route = &self.network.index.routes[hit.route];
        let has_word =
            route.segments.iter().any(|it| it.literal().is_some_and(|it| !is_prefix_word(it)));
        // The fallback page or the "not found" handler answers what has no route.
        let is_fallback = !has_word
            && matches!(route.segments.as_slice(), [Segment::Rest] | [Segment::Unknown, ..]);
        // The hole of `/users/{}` is an id, and not the `me` of `/users/me`.
        let takes_id_for_word = match (hit.fits.as_slice(), asked) {
            ([.., Fit::Literal, Fit::Guess] | [Fit::Guess], [.., last]) => is_hole(last),
            _ => false,
        };
        let guesses = hit.fits.iter().filter(|fit| **fit == Fit::Guess).count();
        // A page such as `/{team}/projects` is not what `/api/projects` asks for.
        let takes_api_for_value = asked.first() == Some(&"api") && hit.fits[0] == Fit::Parameter;
        // Nor is `/signals/{}/instances` a request for `/signals/filters/{id}`.
        let is_word_for_value = |(fit, it): (&Fit, &&str)| {
            *fit == Fit::Parameter && it.chars().all(char::is_alphabetic)
        };
        let is_crossed = guesses > 0 && hit.fits.iter().zip(asked).any(is_word_for_value);
        !is_fallback && !is_crossed && !takes_id_for_word && !takes_api_for_value && guesses <= 1
    }

    /// Greater is more specific. A test's own stand-in comes before the real thing.
    fn specificity(&self, hit: &Hit, path: &str) -> impl Ord + use<> {
        let route = &self.network.index.routes[hit.route];
        let is_open = route
            .segments
            .iter()
            .any(|it| matches!(it, Segment::Rest | Segment::Unknown | Segment::Optional));
        (
            !hit.fits.contains(&Fit::Guess),
            route.draft.test && route.draft.file == self.sender.file,
            !route.segments.contains(&Segment::Unknown),
            hit.fits.clone(),
            !is_open,
            route.method == self.method,
            route.ends_in_slash == path.ends_with('/'),
        )
    }
}

fn with_evidence(mut hits: Vec<Hit>, asked: &[&str]) -> Vec<Hit> {
    let is_word = |(fit, segment): (&Fit, &&str)| *fit == Fit::Literal && !is_prefix_word(segment);
    hits.retain(|hit| hit.fits.iter().zip(asked).any(is_word));
    hits
}
