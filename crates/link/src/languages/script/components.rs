//! Components that are files: what their markup's names mean, and what importing one gives.

use roadsign_facts::{DeclId, Expr, Offer};

use super::{DEFAULT, nuxt, own_export};
use crate::layout::paths;
use crate::value::Name;
use crate::{DeclRef, Evaluator, FileId, Meaning, Space, Value};

fn is_component(path: &str) -> bool {
    path.ends_with(".vue") || path.ends_with(".svelte")
}

/// A module's default export. A component's is the file itself, which its markup belongs to.
pub(super) fn default_export(
    ev: &mut Evaluator<'_>,
    module: DeclRef,
    space: Space,
) -> Option<Meaning> {
    let stated = own_export(ev, module, DEFAULT, space);
    if module.decl != DeclId::MODULE || !is_component(ev.path(module.file)) {
        return stated;
    }
    let value = stated.map_or(Value::Module(module), |it| it.value);
    Some(Meaning { value, origin: Some(module) })
}

/// A name of a Vue component's setup script, which a parent reaches through a template ref.
pub(super) fn exposed(
    ev: &mut Evaluator<'_>,
    module: DeclRef,
    name: Name<'_>,
    space: Space,
) -> Option<Meaning> {
    let is_exposing = ev.path(module.file).ends_with(".vue")
        && ev.shape(module.file).texts.contains(Name::new("defineExpose").key);
    is_exposing.then(|| ev.declared_in(module, name, space))?
}

/// What `setup(props)` is given first: the options around it, which have the props as members.
pub(super) fn properties(ev: &mut Evaluator<'_>, function: DeclRef, place: usize) -> Option<Value> {
    (place == 0 && ev.name_of(function).text == "setup").then(|| ev.object_around(function))
}

/// What a tag, a pipe or a store's `$name` means, none of which a script binds.
pub(super) fn markup_name<'a>(
    ev: &mut Evaluator<'a>,
    module: DeclRef,
    name: Name<'a>,
) -> Option<Meaning> {
    let file = module.file;
    if let Some(tag) = name.text.strip_prefix(Offer::TAG_MARK) {
        let tag = Offer::tag(tag);
        return registered(ev, module, &tag).or_else(|| nuxt::component(ev, file, &tag)).or_else(
            || {
                let mut sites = ev.offers(Offer::Tag, &tag);
                // A test's stand-in is not what the application shows.
                sites.retain(|site| site.file == file || !crate::is_test_path(ev.path(site.file)));
                ev.nearest_offer(file, sites)
            },
        );
    }
    if let Some(pipe) = name.text.strip_prefix(Offer::FILTER_MARK) {
        let sites = ev.offers(Offer::Filter, pipe);
        let class = ev.nearest_offer(file, sites)?.value;
        let instance = ev.instance_of(class);
        return ev.member(file, instance, "transform", Space::Call);
    }
    let store = name.text.strip_prefix('$').filter(|_| ev.path(file).ends_with(".svelte"))?;
    let store = ev.declared_in(module, Name::new(store), Space::Value)?;
    Some(Meaning { value: ev.operated(file, store.value, &["$"]).unwrap_or_default(), ..store })
}

/// The options of the Vue application that a component is shown in.
pub(super) fn root(ev: &mut Evaluator<'_>, component: FileId, name: Name<'_>) -> Option<Meaning> {
    let mut sites = ev.offers(Offer::Root, name.text);
    sites.retain(|site| !crate::is_test_path(ev.path(site.file)));
    Some(ev.nearest_offer(component, sites)?.value.into())
}

/// The component that a Vue component's own `components` option has under a tag.
fn registered(ev: &mut Evaluator<'_>, module: DeclRef, tag: &str) -> Option<Meaning> {
    let options = own_export(ev, module, DEFAULT, Space::Value)?.value;
    let Value::Object(file, table) =
        ev.member(module.file, options, "components", Space::Value)?.value
    else {
        return None;
    };
    let facts = ev.shape(file);
    facts.list(facts.expr(table).operands().1).iter().find_map(|&entry| match facts.expr(entry) {
        Expr::Named(key, value) if Offer::tag(facts.text(key)) == tag => {
            Some(ev.evaluate(file, value))
        }
        _ => None,
    })
}

/// The instance of each Angular component whose `templateUrl` is this file.
pub(super) fn owner_of_template(ev: &mut Evaluator<'_>, template: FileId) -> Value {
    let (path, mut owners) = (ev.path(template), Vec::new());
    if !path.ends_with(".html") {
        return Value::Unknown;
    }
    for site in ev.offers(Offer::Template, path) {
        if paths::join(paths::folder(ev.path(site.file)), site.name) == path {
            let class = ev.owner_of(site);
            owners.push(ev.self_value(class));
        }
    }
    ev.arena.union(&owners)
}
