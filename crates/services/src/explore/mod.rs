//! Reads one noted place, and reads it again for each caller or instance that its URL, verb, topic
//! or router depends on.
//!
//! A function that passes its parameter on as a URL is itself a sender, so the node moves to the
//! caller that supplies the path. A caller that supplies only a base URL or a verb does not take it.

mod answers;
pub(crate) mod bodies;
pub(crate) mod built;
mod configured;
pub(crate) mod defaults;
pub(crate) mod events;
pub(crate) mod guards;
pub(crate) mod handlers;
mod messages;
pub(crate) mod operations;
mod overrides;
mod proxies;
pub(crate) mod requests;
pub(crate) mod routes;
pub(crate) mod shapes;
pub(crate) mod tokens;
mod views;
mod wants;

use roadsign_link::DeclRef;
use roadsign_topology::Target;
use rustc_hash::FxHashSet;
pub(crate) use wants::Want;

use self::answers::{answers, has_many_subclasses};
use self::messages::{read_binding, read_listener, read_producer};
use self::proxies::read_proxy;
use self::requests::read_request;
use self::routes::{read_mount, read_route, read_service_prefix};
use self::shapes::read_unknown_call;
use crate::finding::{Basis, Finding, Patching, Place, Sender};
use crate::machine::{Applied, Assumption, Caller, Concrete, Machine, Need, Site};
use crate::recognisers::grpc::read_rpc_method;
use crate::rules::Action;

/// How many assumptions one reading may rest on: wrappers, subclasses and loops together.
const MOST_ASSUMPTIONS: usize = 10;
/// How many of them may move a node whose target nobody supplies.
const MOST_BLIND_MOVES: usize = 3;
/// How many times one place may be read.
const MOST_READINGS: usize = 4096;
/// How many steps may go by without a result before no further callers are asked for.
const PATIENCE: u64 = 3_000;
/// How many more each result earns.
const REWARD: u64 = 1_500;

/// What is read.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// A call, a literal, an assignment or a loop.
    Expression(Site),
    /// A decorator of this function.
    Decorator(DeclRef, Site),
}

/// What one reading of a place gave.
#[derive(Default)]
pub(crate) struct Reading {
    pub findings: Vec<Finding>,
    /// What would tell more.
    pub want: Option<Want>,
    /// How much of the path or topic is written out.
    pub known: usize,
    /// Whether a rule applies. Any other place only looks like a request, and gets no warning.
    has_rule: bool,
}

impl Reading {
    fn wanting(&mut self, want: Option<Want>) {
        self.want = self.want.or(want);
    }
}

/// One way of reaching the subject.
#[derive(Clone)]
struct Road {
    assumptions: Vec<Assumption>,
    /// Where the node belongs, as far as is known.
    anchor: Site,
    /// The outermost caller so far. The node moves there if more of its target becomes known.
    reached: Site,
    /// The subclass that supplies the whole path.
    subclass: Option<DeclRef>,
    known: usize,
}

/// The work that has gone into one place.
#[derive(Default)]
struct Effort {
    readings: usize,
    /// The machine's count of steps at which the search stops widening. Each result puts it off.
    deadline: u64,
    /// The callers that have made more of the target known, and how much.
    gains: FxHashSet<(Site, usize)>,
}

/// All that `subject` says, for every caller and instance that matters.
pub(crate) fn explore(machine: &mut Machine<'_>, subject: Subject) -> Vec<Finding> {
    let (Subject::Expression(site) | Subject::Decorator(_, site)) = subject;
    let road =
        Road { assumptions: Vec::new(), anchor: site, reached: site, subclass: None, known: 0 };
    let mut effort = Effort { deadline: machine.work() + PATIENCE, ..Effort::default() };
    follow(machine, subject, road, &mut effort)
}

fn follow(
    machine: &mut Machine<'_>,
    subject: Subject,
    mut road: Road,
    effort: &mut Effort,
) -> Vec<Finding> {
    effort.readings += 1;
    let mut reading = read(machine, subject, road.reached, &road.assumptions);
    let is_loop = matches!(road.assumptions.last(), Some(Assumption::Item(..)));
    let is_gain = reading.known > road.known && effort.gains.insert((road.reached, reading.known));
    if is_gain || is_loop && !reading.findings.is_empty() {
        effort.deadline = effort.deadline.max(machine.work()) + REWARD;
    }
    let mut want = reading.want.filter(|_| road.assumptions.len() < MOST_ASSUMPTIONS);
    let is_spent = effort.readings >= MOST_READINGS || machine.work() > effort.deadline;
    if want.is_some() && is_spent {
        let (Subject::Expression(site) | Subject::Decorator(_, site)) = subject;
        if reading.has_rule {
            machine.note_cut(site);
        }
        want = None;
    }
    // A target that stays unknown is a wrapper's caller's, but no business of those far above.
    let is_near = road.assumptions.len() <= MOST_BLIND_MOVES;
    if reading.known > road.known || reading.known == 0 && want.is_none() && is_near {
        road.anchor = road.reached;
    }
    road.known = reading.known;
    let Some(want) = want else {
        if road.anchor != road.reached {
            reading = read(machine, subject, road.anchor, &road.assumptions);
        }
        if let Some(subclass) = road.subclass {
            declare_in(machine, subclass, &mut reading.findings);
        }
        return reading.findings;
    };
    let mut in_place = branch(machine, subject, &road, want, effort);
    let senders = in_place.iter().filter(|each| matches!(each, Finding::Sender(_))).count();
    match want.need {
        _ if !want.takes_the_node || senders == 0 => {}
        // A method that each subclass or instance aims elsewhere belongs to its callers.
        Need::Instance { class, via: Some(method) }
            if (senders > 1 || !machine.code.subclasses(class).is_empty())
                && may_reach_a_route(machine, class, &in_place)
                && has_new_callers(machine, method, &road) =>
        {
            let want = Want { need: Need::Caller(method), takes_the_node: true };
            in_place
                .retain(|each| matches!(each, Finding::Sender(it) if it.basis == Basis::Inherited));
            in_place.extend(branch(machine, subject, &road, want, effort));
        }
        // A caller that knows only the base class may mean any one of them.
        Need::Instance { via: None, .. } if senders > 1 => {
            for finding in &mut in_place {
                if let Finding::Sender(sender @ Sender { basis: Basis::Rule, .. }) = finding {
                    sender.basis = Basis::Shape;
                }
            }
        }
        _ => {}
    }
    in_place
}

/// Moves requests to the subclass that gives them their path: it declares them, as a Feign
/// interface does.
fn declare_in(machine: &mut Machine<'_>, subclass: DeclRef, findings: &mut [Finding]) {
    let place = machine.code.place_of(subclass);
    for finding in findings {
        if let Finding::Sender(sender @ Sender { target: Target::Http { .. }, .. }) = finding
            && sender.place.test == place.test
        {
            (sender.place, sender.basis) = (place, sender.basis.max(Basis::Inherited));
        }
    }
}

/// Whether what a method of `class` sends may reach a route once its node is put elsewhere. A URL
/// of which nothing is known may, if the subclasses were too many to ask.
fn may_reach_a_route(machine: &mut Machine<'_>, class: DeclRef, findings: &[Finding]) -> bool {
    let is_unasked = has_many_subclasses(machine, class);
    findings.iter().any(|finding| match finding {
        Finding::Sender(Sender { target: Target::Http { url, .. }, .. }) => {
            !machine.code.is_outside(url) && (is_unasked || url.contains(char::is_alphanumeric))
        }
        _ => true,
    })
}

fn has_new_callers(machine: &mut Machine<'_>, method: DeclRef, road: &Road) -> bool {
    let is_assumed = |it: &Assumption| matches!(it, Assumption::Called(each, _) if *each == method);
    !road.assumptions.iter().any(is_assumed) && !machine.code.callers(method).is_empty()
}

/// What each answer to `want` leads to.
fn branch(
    machine: &mut Machine<'_>,
    subject: Subject,
    road: &Road,
    want: Want,
    effort: &mut Effort,
) -> Vec<Finding> {
    let owner = machine.code.owner(road.reached);
    let takes_the_node = want.takes_the_node
        && matches!(want.need, Need::Caller(it) if machine.code.enclosing(owner).any(|each| each == it));
    let mut all = Vec::new();
    for answer in answers(machine, want.need, road.reached, takes_the_node) {
        if machine.is_exhausted() {
            break;
        }
        let mut next = road.clone();
        next.assumptions.push(answer);
        match answer {
            Assumption::Called(_, Caller::Direct(site)) if takes_the_node => next.reached = site,
            Assumption::Is(_, Concrete::Subclass(class))
                if want.takes_the_node || road.subclass.is_some() =>
            {
                next.subclass = Some(class)
            }
            _ => {}
        }
        for finding in follow(machine, subject, next, effort) {
            if takes_the_node || !all.contains(&finding) {
                all.push(finding);
            }
        }
    }
    all
}

/// Reads `subject` once, for a node at `anchor`.
pub(crate) fn read(
    machine: &mut Machine<'_>,
    subject: Subject,
    anchor: Site,
    assumptions: &[Assumption],
) -> Reading {
    machine.assume(anchor.file, assumptions);
    let (place, mut reading) = (machine.code.place(anchor), Reading::default());
    let (site, (all, callee)) = match subject {
        Subject::Expression(site) => (site, machine.applied_at(site, &None)),
        Subject::Decorator(function, site) => (site, machine.decoration(function, site)),
    };
    reading.has_rule = !all.is_empty();
    if !reading.has_rule {
        read_unknown_call(machine, site, &callee, place, &mut reading);
    }
    for applied in &all {
        read_applied(machine, applied, place, &mut reading);
    }
    for finding in &mut reading.findings {
        let Finding::Sender(Sender { target, framework, bodies, .. }) = finding else { continue };
        overrides::apply(&mut machine.code, anchor, target);
        if place.test {
            continue;
        }
        let client = Some(framework.as_str()).filter(|_| anchor == site && reading.has_rule);
        *bodies = match target {
            Target::Http { .. } => bodies::of_sender(&mut machine.code, anchor, client),
            Target::Message { .. } => {
                bodies::of_producer(&mut machine.code, anchor, client.is_some())
            }
            _ => continue,
        };
    }
    if reading.has_rule && machine.is_cut_short() {
        machine.note_cut(site);
    }
    if machine.is_impossible() { Reading::default() } else { reading }
}

/// Adds what one rule says of its place.
pub(crate) fn read_applied<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    match applied.rule.action {
        Some(Action::Route) => read_route(machine, applied, place, reading),
        Some(Action::Mount) => read_mount(machine, applied, place, reading),
        Some(Action::Guard) => guards::read_guard(machine, applied, place, reading),
        Some(Action::Default) => read_service_prefix(machine, applied, place, reading),
        Some(Action::Patching) => {
            let framework = applied.rule.framework.name.clone();
            reading.findings.push(Finding::Patching(Patching { place, framework }));
        }
        Some(Action::Client) => read_request(machine, applied, place, reading),
        Some(Action::Producer) => read_producer(machine, applied, place, reading),
        Some(Action::Listener) => read_listener(machine, applied, place, reading),
        Some(Action::Binding | Action::DeadLetter) => {
            read_binding(machine, applied, place, reading)
        }
        Some(Action::Emit) => events::read_emit(machine, applied, place, reading),
        Some(Action::Hear) => events::read_hear(machine, applied, place, reading),
        Some(Action::Procedures) => operations::read_procedures(machine, applied, place, reading),
        Some(Action::Field) => operations::read_field(machine, applied, place, reading),
        Some(Action::Contract) => operations::read_contract(machine, applied, place, reading),
        Some(Action::Proxy) => read_proxy(machine, applied, place, reading),
        Some(Action::Host) => reading.findings.extend(proxies::read_host(machine, applied)),
        Some(Action::Rpc) => reading.findings.extend(read_rpc_method(machine, applied)),
        Some(Action::Bean) | None => {}
    }
}
