//! Calls that meet no rule but look like requests: `client.get("/orders")`.
//!
//! The callers may say what is called. Where they do not, the call counts only if a route fits it,
//! and its edge is fuzzy.

use roadsign_facts::Expr;
use roadsign_link::{DeclRef, Value as Resolved};

use super::answers::answers;
use super::requests::http_target;
use super::wants::known_path;
use super::{Reading, Want};
use crate::finding::{Basis, Finding, Place, Sender};
use crate::machine::{Entries, Machine, Need, Site, Value};
use crate::path::ExternalPath;
use crate::spelling::{VERBS, last_word, verb_named};

const FRAMEWORK: &str = "unknown";
/// How many callers or instances up a callee is looked for.
const MOST_STEPS_UP: usize = 6;
/// How many steps that search may take.
const MOST_STEPS_SOUGHT: u64 = 1_000;
/// The last words of the names that libraries give to what sends requests.
const CLIENT_WORDS: &[&str] =
    &["client", "api", "http", "request", "requests", "agent", "axios", "fetch"];
/// Methods that collections and routers have, and clients do not.
const FOREIGN_METHODS: &[&str] =
    &["has", "set", "clear", "keys", "setdefault", "containsKey", "listen"];
/// What a test calls on a request that it only pretends to answer.
const STUBBING_METHODS: &[&str] =
    &["reply", "replyOnce", "intercept", "respond", "mock", "thenReply"];
/// Where nothing else is known of a receiver, the last words of its name that rule a client out.
const FOREIGN_WORDS: &[&str] =
    &["cache", "map", "store", "router", "mock", "factory", "cookies", "headers", "params"];

pub(crate) fn read_unknown_call<'a>(
    machine: &mut Machine<'a>,
    site: Site,
    callee: &Value<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let Expr::Call(head, _) = machine.code.expr(site) else { return };
    let holders = &machine.code.rules(site.file).conventions.holders;
    if !callee.alternatives().iter().all(|each| may_send(each, holders)) {
        return;
    }
    let arguments = machine.arguments(site, &None);
    let first = machine.position(&arguments, 0);
    let urls = machine.texts(&first);
    reading.known = urls.iter().map(known_path).max().unwrap_or(0);
    reading.want = callee.need().map(|need| Want { need, takes_the_node: reading.known == 0 });
    let name = machine.code.last_name(site.at(head)).unwrap_or_default().trim_start_matches('$');
    // A framework may hand its own `fetch` to a function, as SvelteKit does.
    let is_fetch = name == "fetch"
        && matches!(machine.code.expr(site.at(head)), Expr::Name(..))
        && callee.functions().next().is_none();
    let verb = match is_fetch {
        true => verb_of_fetch(machine, &arguments),
        false => VERBS.iter().copied().find(|verb| verb.eq_ignore_ascii_case(name)),
    };
    let Some(verb) = verb else {
        // In `publish(exchange, key)` and `request(verb, url)` the target comes second.
        if let Some(want) = &mut reading.want {
            let second = machine.position(&arguments, 1);
            want.takes_the_node |= second.need() == Some(want.need);
        }
        return;
    };
    let has_handler = (1..arguments.len())
        .any(|at| matches!(machine.position(&arguments, at), Value::Function(_)));
    if has_handler || is_decorator(machine, site) {
        return;
    }
    if is_evidently_no_request(machine, site, site.at(head)) {
        return;
    }
    // A function of the project's own is followed from the request inside it.
    if !matches!(callee, Value::Function(_)) {
        reading.wanting(urls.iter().find_map(Want::of_url));
    }
    for url in urls.iter().filter(|url| known_path(url) > 0 && url.as_str().contains('/')) {
        let (framework, target) = (FRAMEWORK.to_owned(), http_target(verb, url, false));
        reading.findings.push(Finding::Sender(Sender {
            place,
            framework,
            target,
            basis: Basis::Shape,
            bodies: Default::default(),
        }));
    }
}

fn verb_of_fetch<'a>(machine: &mut Machine<'a>, arguments: &Entries<'a>) -> Option<&'static str> {
    let options = machine.position(arguments, 1);
    if options.is_nothing() {
        return Some("GET");
    }
    match machine.member(&options, "method") {
        Value::Nothing => Some("GET"),
        method => method.literal().and_then(verb_named),
    }
}

fn is_decorator(machine: &mut Machine<'_>, site: Site) -> bool {
    let (facts, owner) = (machine.code.facts(site.file), machine.code.owner(site));
    facts.list(facts.decl(owner.decl).decorators).contains(&site.expr)
}

/// Whether the receiver's type, or what else is done with it or with the result, shows that
/// the call at `site` sends nothing.
fn is_evidently_no_request(machine: &mut Machine<'_>, site: Site, mut callee: Site) -> bool {
    if let Expr::Generic(base, _) = machine.code.expr(callee) {
        callee = callee.at(base);
    }
    let Expr::Member(object, _) = machine.code.expr(callee) else { return false };
    let next = machine.code.parent(site).and_then(|member| machine.code.last_name(member));
    if next.is_some_and(|method| STUBBING_METHODS.contains(&method)) {
        return true;
    }
    let name = machine.code.last_name(callee.at(object)).unwrap_or_default();
    let ty = machine.code.ev.evaluate(site.file, object).value;
    let holders = &machine.code.rules(site.file).conventions.holders;
    if let Some(path) = machine.code.external_path(site.file, ty) {
        return !may_be_a_client(&path, holders);
    }

    let is_in_a_table =
        matches!(machine.code.ev.callee(site.file, site.expr).function, Resolved::Signature(_));
    is_in_a_table
        || FOREIGN_WORDS.contains(&last_word(name).as_str())
        || !name.is_empty() && machine.code.calls_any_on(site.file, name, FOREIGN_METHODS)
}

/// The functions that the call at `site` reaches as values, for some caller or instance.
pub(crate) fn functions_called(machine: &mut Machine<'_>, site: Site) -> Vec<DeclRef> {
    let (mut all, mut pending) = (Vec::new(), vec![Vec::new()]);
    let deadline = machine.work() + MOST_STEPS_SOUGHT;
    while let Some(assumptions) = pending.pop().filter(|_| machine.work() < deadline) {
        machine.assume(site.file, &assumptions);
        let callee = machine.callee(site, &None);
        let found = all.len();
        all.extend(callee.functions());
        if let Some(need) = callee.need()
            && all.len() == found
            && assumptions.len() < MOST_STEPS_UP
        {
            // Callers may each pass another function, but a class's instances mostly share one.
            let most = if matches!(need, Need::Instance { .. }) { 1 } else { usize::MAX };
            let answers = answers(machine, need, site, false).into_iter().take(most).rev();
            pending.extend(answers.map(|answer| [&assumptions[..], &[answer]].concat()));
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// Whether `callee` may be a client's method.
fn may_send(callee: &Value<'_>, holders: &[String]) -> bool {
    let Value::External(external) = callee else {
        return matches!(callee, Value::Unknown(_) | Value::Nothing | Value::Function(_));
    };
    external.object.is_none()
        && external.path.owner().is_some_and(|it| may_be_a_client(it, holders))
}

/// A library's client says so by its own names, unless the project put it into one of the `holders`.
fn may_be_a_client(receiver: &ExternalPath, holders: &[String]) -> bool {
    let is_a_client = |name: &str| CLIENT_WORDS.contains(&last_word(name).as_str());
    // What a package's own function makes is what the package is named after.
    let maker = receiver.callee().filter(|it| it.last_name().starts_with(char::is_lowercase));
    is_a_client(receiver.last_name())
        || maker.and_then(ExternalPath::owner).is_some_and(|it| is_a_client(it.last_name()))
        || receiver.names().any(|name| holders.iter().any(|it| it == name))
}
