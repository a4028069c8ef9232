//! The part that a type or function plays: by its annotations, else its bases, else its name.

use roadsign_facts::{DeclId, DeclKind};
use roadsign_model::Role;

use super::Linker;

const NAME_ENDINGS: &[(Role, &[&str])] = &[
    (Role::Controller, &["Controller", "ViewSet", "Endpoint"]),
    (Role::Service, &["Service", "ServiceImpl"]),
    (Role::Repository, &["Repository", "RepositoryImpl", "Repo", "Dao", "DAO"]),
    (Role::Client, &["Client"]),
    (Role::Entity, &["Entity"]),
    (Role::Config, &["Config", "Configuration", "Settings"]),
];

impl Linker<'_, '_> {
    pub(super) fn role_of(&mut self, id: DeclId) -> Option<Role> {
        let decl = self.facts.decl(id);
        let roles = &self.ev.resolver(self.file).library().roles;
        let name = match decl.kind {
            DeclKind::Class | DeclKind::Interface => decl.name,
            DeclKind::Impl => self.facts.last_name(decl.ty)?,
            _ => return None,
        };
        if let Some((&role, _)) =
            roles.iter().find(|(_, marks)| self.is_annotated(id, &marks.annotations))
        {
            return Some(role);
        }
        let ancestors =
            if roles.is_empty() { Vec::new() } else { self.ev.ancestors(self.here(id)) };
        let inherited = ancestors.into_iter().find_map(|base| {
            roles
                .iter()
                .find(|(_, marks)| self.is_one_of(base, &marks.bases))
                .map(|(&role, _)| role)
        });
        let name = self.facts.text(name);
        let named = NAME_ENDINGS
            .iter()
            .find(|(_, endings)| endings.iter().any(|ending| name.ends_with(ending)));
        inherited.or(named.map(|&(role, _)| role))
    }
}
