//! Links producers to listeners: by name, through wildcards, and through Rabbit's bindings.

use regex::{Regex, RegexBuilder};
use roadsign_model::{Confidence, Drift, DriftKind, NodeId, Severity, Strategy, Unlinked};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drift::word_likeness;
use super::nearby::Nearby;
use super::{MAX_CANDIDATES, MAX_TIES, fills, is_visible, service_of};
use crate::{
    BindingDraft, Broker, Drafts, Endpoint, HOLE, Link, Matches, RouteDraft, SenderDraft, Target,
    Topology, names,
};

/// Words that make a topic of its own out of another's name.
const COMPANION_WORDS: &[&str] = &[
    "ack", "dead", "dlq", "dlt", "error", "errors", "failed", "in", "out", "reply", "request",
    "response", "result", "results", "retry",
];

/// Up to this many topics, a miss is compared with each.
const FEW_TOPICS: usize = 128;

struct Listener<'a> {
    draft: &'a RouteDraft,
    broker: Broker,
    topic: &'a str,
    job: Option<&'a str>,
    pattern: Option<Regex>,
}

struct Message<'a> {
    sender: &'a SenderDraft,
    broker: Broker,
    topic: &'a str,
    exchange: Option<&'a str>,
    job: Option<&'a str>,
}

/// Listeners, each with its position and how sure the fit is.
type Fitting = Vec<(usize, Confidence)>;

pub(super) fn link(topology: &Topology, drafts: &Drafts, matches: &mut Matches) {
    let bus = Bus::new(topology, drafts);
    let (mut heard, mut sent, mut unheard) = (FxHashSet::default(), Vec::new(), Vec::new());
    for (sender, reach) in drafts.senders.iter().zip(&mut matches.senders) {
        let Target::Message { broker, topic, exchange, job } = &sender.target else { continue };
        let exchange = exchange.as_deref().filter(|it| !it.is_empty());
        let message = Message { sender, broker: *broker, topic, exchange, job: job.as_deref() };
        let fitting = bus.deliver(&message);
        heard.extend(fitting.iter().map(|(listener, _)| *listener));
        let drafts = fitting.iter().map(|(listener, _)| bus.listeners[*listener].draft);
        reach.target_service = service_of(topology, drafts.clone());
        let link = |(route, (_, confidence)): (&RouteDraft, &(usize, Confidence))| Link {
            route: route.id,
            strategy: Strategy::Topic,
            confidence: *confidence,
        };
        reach.links = drafts.zip(&fitting).map(link).collect();
        if fitting.is_empty() {
            let is_known = !topic.contains(HOLE) && exchange.is_none_or(|it| !it.contains(HOLE));
            reach.unlinked =
                Some(if is_known { Unlinked::NoListener } else { Unlinked::UnknownTarget });
            unheard.extend(is_known.then_some(sent.len()));
        }
        sent.push(message);
    }
    let silent: Vec<&Listener<'_>> = bus
        .listeners
        .iter()
        .enumerate()
        .filter(|(at, it)| !heard.contains(at) && !it.draft.test)
        .map(|(_, it)| it)
        .collect();
    let unheard: Vec<&Message<'_>> = unheard.into_iter().map(|at| &sent[at]).collect();
    let waiting = Nearby::new(silent.clone(), FEW_TOPICS, |listener| listener.topic);
    matches.drifts.extend(unheard.iter().map(|message| no_listener(message, &waiting)));
    let sent = Nearby::new(sent.iter().collect(), FEW_TOPICS, |message| message.topic);
    let named = silent
        .iter()
        .filter(|listener| !listener.topic.is_empty() && !listener.topic.contains(HOLE));
    matches.drifts.extend(named.map(|listener| no_producer(listener, &sent)));
}

fn is_same_family(one: Broker, other: Broker) -> bool {
    let is_task = |broker| matches!(broker, Broker::Celery | Broker::Bull);
    // NestJS only wraps another broker, whose other side need not be NestJS.
    let wraps = |one, other| one == Broker::Nest && !is_task(other);
    one == other
        || one == Broker::Any
        || other == Broker::Any
        || wraps(one, other)
        || wraps(other, one)
}

/// Whether enough of a topic is known to go by.
fn has_name(topic: &str) -> bool {
    !topic.contains(HOLE) || topic.chars().filter(|it| it.is_alphanumeric()).count() >= 3
}

struct Bus<'a> {
    topology: &'a Topology,
    listeners: Vec<Listener<'a>>,
    by_topic: FxHashMap<&'a str, Vec<usize>>,
    /// Those with a pattern or a hole.
    open: Vec<usize>,
    bindings: Vec<&'a BindingDraft>,
    dead_letters: Vec<&'a BindingDraft>,
}

impl<'a> Bus<'a> {
    fn new(topology: &'a Topology, drafts: &'a Drafts) -> Self {
        let (mut listeners, mut open) = (Vec::new(), Vec::new());
        let mut by_topic: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for draft in &drafts.routes {
            let Endpoint::Listener { broker, topic, pattern, job } = &draft.endpoint else {
                continue;
            };
            let pattern = match (broker, pattern) {
                (Broker::Redis, true) => {
                    compile(&regex::escape(topic).replace("\\*", ".*").replace("\\?", "."))
                }
                (Broker::Nats | Broker::Nest | Broker::Jms, _) if topic.contains(['*', '>']) => {
                    dotted(topic)
                }
                (_, true) => compile(topic),
                _ => None,
            };
            if pattern.is_some() || topic.contains(HOLE) {
                open.push(listeners.len());
            } else {
                by_topic.entry(topic).or_default().push(listeners.len());
            }
            listeners.push(Listener {
                draft,
                broker: *broker,
                topic,
                job: job.as_deref(),
                pattern,
            });
        }
        let (dead_letters, bindings) = drafts.bindings.iter().partition(|it| it.is_dead_letter);
        Self { topology, listeners, by_topic, open, bindings, dead_letters }
    }

    fn deliver(&self, message: &Message<'_>) -> Fitting {
        let mut fitting = match message.exchange {
            Some(exchange) => self.through_exchange(exchange, message.topic),
            // Cloud Stream's Rabbit binder makes an exchange of a destination.
            None if message.broker == Broker::Any => {
                [self.named(message.topic), self.bound(message.topic, None)].concat()
            }
            None => self.named(message.topic),
        };
        if fitting.is_empty() && message.broker == Broker::Rabbit {
            fitting = self.after_expiry(message);
        }
        fitting.retain(|(position, _)| {
            let listener = &self.listeners[*position];
            let takes_job =
                listener.job.zip(message.job).is_none_or(|(own, sent)| fills(sent, own));
            is_same_family(listener.broker, message.broker)
                && takes_job
                && is_visible(listener.draft, message.sender)
        });
        // A task runs once, and two applications can have tasks of the same name.
        let part = |file: &str| self.topology.parts.of(file);
        let is_own = |(at, _): &(usize, Confidence)| {
            part(&self.listeners[*at].draft.file) == part(&message.sender.file)
        };
        if message.broker == Broker::Celery && fitting.iter().any(is_own) {
            fitting.retain(is_own);
        }
        if fitting.iter().filter(|(_, confidence)| *confidence == Confidence::Fuzzy).count()
            > MAX_TIES
        {
            fitting.retain(|(_, confidence)| *confidence != Confidence::Fuzzy);
        }
        fitting
    }

    fn named(&self, topic: &str) -> Fitting {
        if topic.is_empty() || !has_name(topic) {
            return Vec::new();
        }
        let exact = self.by_topic.get(topic).into_iter().flatten();
        let mut fitting: Fitting =
            exact.map(|&position| (position, Confidence::Inferred)).collect();
        for &position in &self.open {
            let listener = &self.listeners[position];
            match &listener.pattern {
                Some(pattern) if pattern.is_match(topic) => {
                    fitting.push((position, Confidence::Inferred))
                }
                None if has_name(listener.topic) && fills(listener.topic, topic) => {
                    fitting.push((position, Confidence::Fuzzy))
                }
                _ => {}
            }
        }
        if topic.contains(HOLE) {
            let filled = self.by_topic.iter().filter(|(name, _)| fills(topic, name));
            fitting.extend(
                filled.flat_map(|(_, it)| it).map(|&position| (position, Confidence::Fuzzy)),
            );
        }
        fitting
    }

    fn through_exchange(&self, exchange: &str, key: &str) -> Fitting {
        let mut fitting = self.bound(exchange, Some(key));
        let streams = self.named(exchange).into_iter();
        fitting.extend(
            streams.filter(|(position, _)| self.listeners[*position].broker == Broker::Any),
        );
        // Bindings are often made outside the code, and then a queue is mostly named after its key.
        if fitting.is_empty() && !self.bindings.iter().any(|binding| binding.exchange == exchange) {
            fitting = self
                .named(key)
                .into_iter()
                .map(|(position, _)| (position, Confidence::Fuzzy))
                .collect();
        }
        fitting
    }

    /// The listeners of the queues that `exchange` sends `key` to.
    fn bound(&self, exchange: &str, key: Option<&str>) -> Fitting {
        let listeners = |binding: &BindingDraft| -> Fitting {
            let is_unnamed = |queue: &str| queue.is_empty() || !has_name(queue);
            let is_open = key.into_iter().chain(binding.key.as_deref()).any(|it| it.contains(HOLE));
            let least = if is_open { Confidence::Fuzzy } else { Confidence::Inferred };
            if !is_unnamed(&binding.queue) {
                return self
                    .named(&binding.queue)
                    .into_iter()
                    .map(|(at, sure)| (at, sure.max(least)))
                    .collect();
            }
            let beside = self
                .listeners
                .iter()
                .enumerate()
                .filter(|(_, it)| it.draft.file == binding.file && is_unnamed(it.topic));
            beside.map(|(position, _)| (position, least)).collect()
        };
        self.bindings
            .iter()
            .copied()
            .filter(|it| takes(it, exchange, key))
            .flat_map(listeners)
            .collect()
    }

    /// A queue that nothing listens to delays its messages, and then passes them on.
    fn after_expiry(&self, message: &Message<'_>) -> Fitting {
        let waits_in = |queue: &str| match message.exchange {
            Some(exchange) => {
                let mut bound = self.bindings.iter().filter(|it| it.queue == queue);
                bound.any(|it| takes(it, exchange, Some(message.topic)))
            }
            None => queue == message.topic,
        };
        let onwards = |letter: &&BindingDraft| match letter.key.as_deref().unwrap_or(message.topic)
        {
            key if letter.exchange.is_empty() => self.named(key),
            key => self.bound(&letter.exchange, Some(key)),
        };
        self.dead_letters.iter().filter(|it| waits_in(&it.queue)).flat_map(onwards).collect()
    }
}

fn takes(binding: &BindingDraft, exchange: &str, key: Option<&str>) -> bool {
    match (binding.key.as_deref(), key) {
        _ if binding.exchange != exchange || !has_name(exchange) => false,
        (None | Some(""), _) | (_, None) => true,
        (Some(bound), Some(key)) if bound.contains(['*', '#']) => {
            fills(key, bound) || dotted(bound).is_some_and(|pattern| pattern.is_match(key))
        }
        (Some(bound), Some(key)) => fills(bound, key) || fills(key, bound),
    }
}

fn compile(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(&format!("^(?:{pattern})$")).size_limit(1 << 20).build().ok()
}

/// The wildcards of NATS and Rabbit: `*` is one word, `>` one or more, and `#` any number.
fn dotted(pattern: &str) -> Option<Regex> {
    let escaped =
        regex::escape(pattern).replace("\\.\\#", "(?:\\..*)?").replace("\\#\\.", "(?:.*\\.)?");
    compile(
        &escaped
            .replace("\\#", ".*")
            .replace("\\*", "[^.]+")
            .replace('>', ".+")
            .replace(HOLE, "[^.]+"),
    )
}

/// The ids whose names are most like `name`, nearest first.
fn nearest<'a>(name: &str, others: impl Iterator<Item = (&'a str, NodeId)>) -> Vec<NodeId> {
    let mut ranked: Vec<_> =
        others.map(|(other, id)| (std::cmp::Reverse(word_likeness(name, other)), id)).collect();
    ranked.sort_unstable();
    ranked
        .into_iter()
        .filter(|(likeness, _)| likeness.0 >= 40)
        .map(|(_, id)| id)
        .take(MAX_CANDIDATES)
        .collect()
}

/// Whether two names are evidently one topic that was renamed on one side only. `order.created`
/// and `order.updated` are two topics, and so are `orders` and `orders.dlq`.
fn is_renamed(one: &str, other: &str) -> bool {
    let (words, other_words) = (names::words(one), names::words(other));
    let (short, long) =
        if words.len() <= other_words.len() { (words, other_words) } else { (other_words, words) };
    let is_extended = !short.is_empty()
        && long.len() == short.len() + 1
        && (long.starts_with(&short) || long.ends_with(&short));
    let is_companion =
        long.iter().any(|word| !short.contains(word) && COMPANION_WORDS.contains(&word.as_str()));
    let is_slip = one.len().max(other.len()) < 200
        && one.len() > 4
        && strsim::damerau_levenshtein(&short.concat(), &long.concat()) <= 2;
    (is_extended || is_slip) && !is_companion
}

/// The listener may be outside the repository, so this is an error only if one here is left waiting
/// for what is evidently the same topic.
fn no_listener(message: &Message<'_>, silent: &Nearby<&Listener<'_>>) -> Drift {
    let silent = silent.around(message.topic);
    let waiting = || {
        silent.iter().filter(|it| is_same_family(it.broker, message.broker) && it.pattern.is_none())
    };
    let is_certain = !message.sender.test
        && message.exchange.is_none()
        && waiting().any(|it| {
            it.topic != message.topic
                && !it.topic.contains(HOLE)
                && is_renamed(it.topic, message.topic)
        });
    Drift {
        kind: DriftKind::NoListener,
        severity: if is_certain { Severity::Error } else { Severity::Note },
        subject: message.sender.id,
        candidates: nearest(message.topic, waiting().map(|it| (it.topic, it.draft.id))),
    }
}

/// Always a note: a scheduler, an operator or another repository may send it.
fn no_producer(listener: &Listener<'_>, sent: &Nearby<&Message<'_>>) -> Drift {
    let sent = sent.around(listener.topic);
    let family = sent.iter().filter(|message| is_same_family(listener.broker, message.broker));
    Drift {
        kind: DriftKind::NoProducer,
        severity: Severity::Note,
        subject: listener.draft.id,
        candidates: nearest(listener.topic, family.map(|it| (it.topic, it.sender.id))),
    }
}
