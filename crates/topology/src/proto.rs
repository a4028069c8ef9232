//! The gRPC services that `.proto` files declare.

use roadsign_facts::config::Setting;
use roadsign_model::{Bodies, ConfigSyntax, Fields, WireField};
use rustc_hash::FxHashMap;

use crate::Endpoint;
use crate::configs::{Configs, entries, texts};
use crate::{names, paths};

/// A gRPC service. Copies of one `.proto` file give one service.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProtoService {
    /// Its package; empty where it has none.
    pub package: String,
    /// Its own name.
    pub name: String,
    /// The names of its methods.
    pub methods: Vec<String>,
    /// The files that declare it.
    files: Vec<String>,
    /// Each method that is served over HTTP too, with the verb and the path's template.
    http: Vec<(String, String, String)>,
    /// What its generated code is called: packages for Go and Java, and the files' names.
    origins: Vec<String>,
}

impl ProtoService {
    /// `/pkg.Service/Method` for a method as any language spells it: `GetCart`, `getCart`, `get_cart`.
    pub fn method_path(&self, spelled: &str) -> Option<String> {
        let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
        let method = self.methods.iter().find(|method| letters(method) == letters(spelled))?;
        Some(self.path_of(method))
    }

    /// The path that a method of this name has or would have.
    pub fn path_of(&self, method: &str) -> String {
        let dot = if self.package.is_empty() { "" } else { "." };
        format!("/{}{dot}{}/{method}", self.package, self.name)
    }

    /// The HTTP routes that grpc-gateway and its like make for `method`.
    pub fn http_endpoints(&self, method: &str) -> impl Iterator<Item = Endpoint> {
        let own = self.http.iter().filter(move |(each, ..)| each == method);
        own.map(|(_, verb, path)| Endpoint::Http { method: verb.clone(), path: path.clone() })
    }
}

/// `/v1/{name=shelves/*}` as `/v1/shelves/{name}`.
fn http_template(written: &str) -> String {
    let piece = |(at, piece): (usize, &str)| match piece.split_once('=') {
        _ if at % 2 == 0 => piece.to_owned(),
        Some((name, pattern)) => {
            let parts = pattern.split("**").map(|it| it.replace('*', &format!("{{{name}}}")));
            parts.collect::<Vec<_>>().join(&format!("{{*{name}}}"))
        }
        None => format!("{{{piece}}}"),
    };
    written.split(['{', '}']).enumerate().map(piece).collect()
}

/// Every service of every `.proto` file.
#[derive(Debug, Default)]
pub(crate) struct Protos {
    services: Vec<ProtoService>,
    /// The request's and the response's type, by the rpc's path.
    rpcs: Copies<[String; 2]>,
    /// The names of the fields, by the message's qualified name.
    messages: Copies<Vec<String>>,
}

/// What each file that declares a name says of it.
type Copies<T> = FxHashMap<String, Vec<(String, T)>>;

fn nearest<'a, T>(copies: &'a Copies<T>, name: &str, file: &str) -> Option<&'a (String, T)> {
    copies.get(name)?.iter().max_by_key(|(own, _)| (own == file, paths::closeness(own, file)))
}

impl Protos {
    pub(crate) fn read(configs: &Configs<'_>) -> Self {
        let mut protos = Self::default();
        for (path, document) in configs.of(ConfigSyntax::Proto) {
            for (name, methods) in document.get("service").map_or(&[][..], Setting::entries) {
                protos.add(path, document, name, methods);
            }
            protos.add_messages(path, document);
        }
        protos
    }

    fn add_messages(&mut self, path: &str, document: &Setting) {
        let package = document.str_at(&["package"]).map_or(String::new(), |it| format!("{it}."));
        for (name, fields) in entries(document, &["message"]) {
            let fields = texts(fields, &[]).into_iter().map(str::to_owned).collect();
            self.messages
                .entry(format!("{package}{name}"))
                .or_default()
                .push((path.to_owned(), fields));
        }
        for (name, types) in entries(document, &["rpc"]) {
            if let [request, response] = texts(types, &[])[..] {
                let copies = self.rpcs.entry(format!("/{package}{name}")).or_default();
                copies.push((path.to_owned(), [request.to_owned(), response.to_owned()]));
            }
        }
    }

    pub(crate) fn bodies(&self, path: &str, file: &str) -> Bodies {
        let Some((proto, types)) = nearest(&self.rpcs, path, file) else {
            return Bodies::default();
        };
        let service = paths::folder(path).trim_start_matches('/');
        let [request, response] = types.each_ref().map(|ty| {
            // A name is looked for in its package, and then in each package around that.
            let scopes = service.rmatch_indices('.').map(|(at, _)| &service[..=at]).chain([""]);
            let mut names = scopes.map(|scope| match ty.strip_prefix('.') {
                Some(absolute) => absolute.to_owned(),
                None => format!("{scope}{ty}"),
            });
            let (_, names) = names.find_map(|name| nearest(&self.messages, &name, proto))?;
            let field =
                |name: &String| WireField { name: name.clone(), is_required: false, symbol: None };
            Some(Fields { all: names.iter().map(field).collect(), is_whole: true })
        });
        Bodies { request, response }
    }

    /// Whether some service has the method at `path`.
    pub(crate) fn declares(&self, path: &str) -> bool {
        let method = crate::paths::name(path);
        self.services
            .iter()
            .any(|service| service.method_path(method).is_some_and(|own| own == path))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.services.is_empty()
    }

    fn add(&mut self, path: &str, document: &Setting, name: &str, methods: &Setting) {
        let package = document.str_at(&["package"]).unwrap_or_default();
        let known = self.services.iter().position(|it| it.package == package && it.name == name);
        let position = known.unwrap_or(self.services.len());
        if known.is_none() {
            let (package, name) = (package.to_owned(), name.to_owned());
            let origins = vec![package.clone()];
            self.services.push(ProtoService {
                package,
                name,
                methods: Vec::new(),
                files: Vec::new(),
                http: Vec::new(),
                origins,
            });
        }
        let service = &mut self.services[position];
        for method in methods.items().iter().filter_map(Setting::as_str) {
            if !service.methods.iter().any(|known| known == method) {
                service.methods.push(method.to_owned());
            }
        }
        for (method, rule) in entries(document, &["http"]) {
            if let Some((_, method)) = method.split_once('.').filter(|(own, _)| *own == name)
                && let [verb, path] = texts(rule, &[])[..]
            {
                service.http.push((method.to_owned(), verb.to_uppercase(), http_template(path)));
            }
        }
        let options = ["go_package", "java_package"].map(|key| document.str_at(&["option", key]));
        service.origins.extend(options.into_iter().flatten().map(str::to_owned));
        service.origins.push(path.trim_end_matches(".proto").to_owned());
        service.files.push(path.to_owned());
    }

    /// None where several packages fit equally: a guess would link to the wrong one.
    pub(crate) fn find(&self, file: &str, name: &str, origin: &str) -> Option<&ProtoService> {
        let (name, origin) = (names::squashed(name), names::words(origin));
        let fit = |service: &ProtoService| {
            let shared = |known: &String| {
                let words = names::words(known);
                let found = words.iter().filter(|word| origin.contains(word)).count();
                (found, found == words.len())
            };
            let nearest = service.files.iter().map(|proto| paths::closeness(proto, file)).max();
            (service.origins.iter().map(shared).max(), nearest)
        };
        let named = |service: &&ProtoService| {
            let own = names::squashed(&service.name);
            own == name || names::squashed(&service.package) + &own == name
        };
        let mut ranked: Vec<_> =
            self.services.iter().filter(named).map(|it| (fit(it), it)).collect();
        ranked.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
        match ranked.as_slice() {
            [(best, _), (next, _), ..] if best == next => None,
            ranked => ranked.first().map(|(_, service)| *service),
        }
    }
}
