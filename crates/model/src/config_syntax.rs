//! Which files are manifests or configuration, and in which syntax.
//!
//! Only files that can say something about modules, services or gateways count, so that bulk
//! JSON costs nothing.

/// What stands in place of a secret.
pub const MASK: &str = "(masked)";

/// The syntax of a manifest or configuration file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ConfigSyntax {
    /// JSON, with comments and trailing commas.
    Json,
    /// YAML, Helm templates included.
    Yaml,
    /// TOML.
    Toml,
    /// Java properties.
    Properties,
    /// A `.env` file.
    Env,
    /// A Maven `pom.xml`.
    Pom,
    /// A Gradle build or settings script.
    Gradle,
    /// `go.mod` or `go.work`.
    GoMod,
    /// A Dockerfile.
    Dockerfile,
    /// nginx configuration.
    Nginx,
    /// A Caddyfile.
    Caddy,
    /// Protocol buffers.
    Proto,
    /// A build manifest that matters only by being there.
    Marker,
}

impl ConfigSyntax {
    /// The syntax of the file at `path`, if it is configuration that roadsign reads.
    pub fn of(path: &str) -> Option<Self> {
        let (folder, full_name) = path.rsplit_once('/').unwrap_or(("", path));
        let name = without_template_suffix(full_name);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        Some(match (name, extension) {
            (_, "json" | "jsonc") => return is_json_manifest(folder, name).then_some(Self::Json),
            (_, "yaml" | "yml") => return (!path.starts_with(".github/")).then_some(Self::Yaml),
            ("pyproject.toml" | "Cargo.toml", _) => Self::Toml,
            ("pom.xml", _) => Self::Pom,
            ("go.mod" | "go.work", _) => Self::GoMod,
            ("settings.gradle" | "settings.gradle.kts", _) => Self::Gradle,
            ("build.gradle" | "build.gradle.kts", _) => Self::Gradle,
            ("requirements.txt" | "Pipfile" | "setup.cfg", _) => Self::Marker,
            ("Gemfile" | "mix.exs" | "build.sbt", _) | (_, "csproj" | "fsproj") => Self::Marker,
            (_, "properties") if !name.starts_with("messages") => Self::Properties,
            (_, "proto") => Self::Proto,
            (_, "md" | "txt" | "sh" | "dockerignore") => return None,
            (_, "env") => Self::Env,
            _ if name.starts_with(".env.") || name.starts_with(".env-") => Self::Env,
            (_, "Dockerfile" | "dockerfile") => Self::Dockerfile,
            _ if name.starts_with("Dockerfile") || name.starts_with("Containerfile") => {
                Self::Dockerfile
            }
            _ if name.starts_with("Caddyfile") => Self::Caddy,
            (_, "conf" | "nginx") => Self::Nginx,
            ("nginx", _) => Self::Nginx,
            (_, "") if folder.ends_with("sites-available") || folder.ends_with("sites-enabled") => {
                Self::Nginx
            }
            _ => return None,
        })
    }
}

/// `nginx.conf.template` is read as `nginx.conf`.
fn without_template_suffix(name: &str) -> &str {
    let suffixes = [".template", ".tmpl", ".tpl", ".example", ".sample", ".dist", ".j2"];
    let stripped = suffixes.iter().find_map(|suffix| name.strip_suffix(suffix));
    // A template of a build manifest builds nothing.
    let is_manifest =
        |name: &&str| [".json", ".toml", ".xml", ".mod"].iter().any(|end| name.ends_with(end));
    stripped.filter(|name| !is_manifest(name)).unwrap_or(name)
}

/// Whether a YAML file is where Symfony looks for routes.
pub fn is_symfony_routes(path: &str) -> bool {
    let mut upwards = path.rsplit('/');
    let is_there = matches!(upwards.next(), Some("routes.yaml" | "routes.yml"))
        || upwards.next() == Some("routes");
    // Before version 4 the file had another name.
    is_there && upwards.next() == Some("config") || path.ends_with("app/config/routing.yml")
}

/// Whether a YAML file is where Symfony looks for firewalls and access rules.
pub fn is_symfony_security(path: &str) -> bool {
    let stem = path.strip_suffix(".yaml").or(path.strip_suffix(".yml")).unwrap_or_default();
    ["config/packages/security", "app/config/security"].iter().any(|it| stem.ends_with(it))
}

/// Whether the file at `path` is one of .NET's `appsettings`, in whose keys colons part the sections.
pub fn is_dotnet_settings(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with("appsettings"))
}

fn is_json_manifest(folder: &str, name: &str) -> bool {
    let parent = folder.rsplit('/').next().unwrap_or(folder);
    // A shared package of compiler settings names its files freely, and others extend them.
    let holds_compiler_settings =
        parent.contains("tsconfig") || (parent.contains("typescript") && parent.contains("config"));
    matches!(name, "package.json" | "project.json" | "composer.json" | "vercel.json")
        || name.contains("tsconfig")
        || is_dotnet_settings(name)
        || name.starts_with("jsconfig")
        || name.starts_with("proxy.conf")
        || holds_compiler_settings
}

#[cfg(test)]
mod tests {
    use super::ConfigSyntax::{self, *};

    #[test]
    fn only_what_can_matter_is_configuration() {
        for (path, syntax) in [
            ("web/tsconfig.app.json", Some(Json)),
            ("packages/typescript-config/base.json", Some(Json)),
            ("components/hue/strings.json", None),
            ("proxy/envoy.tmpl.yaml", Some(Yaml)),
            (".github/workflows/ci.yml", None),
            (".env", Some(Env)),
            ("api/.env.example", Some(Env)),
            ("api/.env.production", Some(Env)),
            ("deploy/variables.env", Some(Env)),
            ("api/Dockerfile.dev", Some(Dockerfile)),
            ("api/Dockerfile.dockerignore", None),
            ("web/default.conf.template", Some(Nginx)),
            ("generator/package.json.tmpl", None),
            ("rustfmt.toml", None),
        ] {
            assert_eq!(ConfigSyntax::of(path), syntax, "{path}");
        }
    }
}
