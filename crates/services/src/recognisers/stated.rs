//! The routes and links that `roadsign.toml` states.

use roadsign_facts::Flags;
use roadsign_link::DeclRef;
use roadsign_model::Problem;
use roadsign_topology::{Address, Endpoint, ProjectConfig, Stated, Target, route_template};

use crate::code::Code;
use crate::finding::{Basis, EntryPoint, Finding, Sender};

const FRAMEWORK: &str = "stated";

/// What `project` states, and a problem for each route or link that names no symbol.
pub(crate) fn read(code: &mut Code<'_>, project: &ProjectConfig) -> (Vec<Finding>, Vec<Problem>) {
    let mut all: Vec<_> = project.routes.iter().map(|it| read_stated_route(code, it)).collect();
    all.extend(project.links.iter().map(|it| read_stated_link(code, it)));
    let problems = all.iter().filter_map(|it| it.as_ref().err().cloned()).collect();
    (all.into_iter().flatten().collect(), problems)
}

fn read_stated_route(code: &mut Code<'_>, stated: &Stated) -> Result<Finding, Problem> {
    let symbol = stated_symbol(code, stated)?;
    let endpoint = match stated.address.clone() {
        Address::Http { method, path } => Endpoint::Http { method, path: route_template(&path) },
        Address::Message { broker, topic } => {
            Endpoint::Listener { broker, topic, pattern: false, job: None }
        }
    };
    let (place, handler) = (code.place_of(symbol), code.handler(symbol));
    Ok(Finding::Entry(EntryPoint {
        place,
        framework: FRAMEWORK.to_owned(),
        endpoint,
        handler,
        bodies: Default::default(),
    }))
}

fn read_stated_link(code: &mut Code<'_>, stated: &Stated) -> Result<Finding, Problem> {
    let symbol = stated_symbol(code, stated)?;
    let target = match stated.address.clone() {
        Address::Http { method, path } => {
            Target::Http { method, url: path, base_names: Vec::new(), in_process: false }
        }
        Address::Message { broker, topic } => {
            Target::Message { broker, topic, exchange: None, job: None }
        }
    };
    let place = code.place_of(symbol);
    Ok(Finding::Sender(Sender {
        place,
        framework: FRAMEWORK.to_owned(),
        target,
        basis: Basis::Stated,
        bodies: Default::default(),
    }))
}

/// The first symbol of the file whose name, with those of its owners, ends as stated.
fn stated_symbol(code: &mut Code<'_>, stated: &Stated) -> Result<DeclRef, Problem> {
    let mistake = |message| Problem { line: Some(stated.line), message };
    let file = code.ev.file_at(&stated.file);
    let file =
        file.ok_or_else(|| mistake(format!("`{}` is not an indexed source file", stated.file)))?;
    let symbols =
        code.ev.facts(file).all_decls().filter(|(_, decl)| decl.flags.contains(Flags::SYMBOL));
    let found = symbols.map(|(decl, _)| DeclRef { file, decl }).find(|&symbol| {
        let owner = code.class_of(symbol).filter(|&class| class != symbol);
        let around = code.enclosing(symbol).skip(1);
        let mut names = [symbol].into_iter().chain(owner).chain(around.skip(owner.iter().count()));
        stated
            .symbol
            .rsplit('.')
            .all(|name| names.next().is_some_and(|each| code.name_of(each) == name))
    });
    found.ok_or_else(|| mistake(format!("`{}` has no symbol `{}`", stated.file, stated.symbol)))
}
