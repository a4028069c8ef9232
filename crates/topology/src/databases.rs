//! Which database the deployment gives each service.

use roadsign_model::Database;

use crate::{HOLE, Topology};

const SCHEMES: [&str; 7] =
    ["postgres", "mysql", "mariadb", "mongodb", "sqlserver", "mssql", "cockroach"];
const PROPERTIES: [&str; 4] = [
    "spring.datasource.url",
    "spring.r2dbc.url",
    "spring.data.mongodb.uri",
    "quarkus.datasource.jdbc.url",
];
/// What the names of variables start with that give a host alone, and a database's name.
const PREFIXES: [&str; 7] = ["DB", "DATABASE", "POSTGRES", "PG", "MYSQL", "MONGO", "MONGODB"];

impl Topology {
    /// The folder of each service, and its database if the deployment names one.
    pub fn databases(&self) -> Vec<(String, Option<Database>)> {
        let of = |(id, part): (_, &crate::parts::Part)| {
            let file =
                if part.root.is_empty() { "-".to_owned() } else { format!("{}/-", part.root) };
            let variables = || self.settings.deployed(id);
            let value = |endings: [&str; 2]| {
                let is_it = |name: &str| {
                    let start = endings.iter().find_map(|it| name.strip_suffix(it));
                    start.is_some_and(|it| PREFIXES.contains(&it.trim_end_matches('_')))
                };
                variables().find(|(name, _)| is_it(name)).map(|(_, value)| value.as_str())
            };
            let properties = PROPERTIES.iter().filter_map(|key| self.property(&file, key));
            let mut addresses = variables().map(|(_, value)| value.clone()).chain(properties);
            let database = addresses.find_map(|it| at_address(&it));
            let database =
                database.or_else(|| named(value(["HOST", "SERVER"])?, value(["NAME", "_DB"])));
            (part.root.clone(), database)
        };
        self.parts.iter().map(of).collect()
    }
}

fn at_address(address: &str) -> Option<Database> {
    let (scheme, rest) = address.split_once("://")?;
    SCHEMES.iter().find(|it| scheme.contains(*it))?;
    let mut parts = rest.rsplit('@').next()?.split(['?', ';']).next()?.split('/');
    named(parts.next()?.split(':').next()?, parts.next())
}

/// `localhost` is a developer's machine, and says nothing of the deployment.
fn named(host: &str, name: Option<&str>) -> Option<Database> {
    let is_known = |text: &&str| !text.is_empty() && !text.contains(HOLE);
    let host = Some(host).filter(is_known).filter(|it| !["localhost", "127.0.0.1"].contains(it))?;
    Some(Database { host: host.to_owned(), name: name.filter(is_known).map(str::to_owned) })
}
