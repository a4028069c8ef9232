//! The little that is needed of Go modules, Gradle scripts and .NET projects.

use roadsign_facts::config::Setting;

use super::{list, map, numbered, scalar};

/// `module` is a scalar, `replace` a map from module to path, and `use` a list of folders.
pub(super) fn go_mod(text: &str) -> Setting {
    let (mut entries, mut replace, mut used) = (Vec::new(), Vec::new(), Vec::new());
    let mut block = None;
    for (number, line) in numbered(text) {
        let code = line.split("//").next().unwrap_or(line);
        let words = code.split_whitespace().map(|word| word.trim_matches(['"', '`']));
        let words: Vec<&str> = block.into_iter().chain(words).collect();
        match words.as_slice() {
            [directive, "("] => block = Some(*directive),
            [_, ")"] => block = None,
            ["module", name] => entries.push(("module".to_owned(), scalar(number, *name))),
            ["use", folder] => used.push(scalar(number, *folder)),
            ["replace", module, rest @ ..] => {
                let target = rest.iter().skip_while(|word| **word != "=>").nth(1);
                replace.extend(target.map(|path| ((*module).to_owned(), scalar(number, *path))));
            }
            _ => {}
        }
    }
    entries.push(("replace".to_owned(), map(1, replace)));
    entries.push(("use".to_owned(), list(1, used)));
    map(1, entries)
}

/// `name` is the root project's name; `projects` lists the sibling projects that it depends on.
pub(super) fn gradle(text: &str) -> Setting {
    fn first_string(text: &str) -> Option<&str> {
        text.split(['"', '\'']).nth(1)
    }
    let (mut entries, mut projects) = (Vec::new(), Vec::new());
    for (number, line) in numbered(text) {
        let name = line.trim_start().strip_prefix("rootProject.name").and_then(first_string);
        entries.extend(name.map(|name| ("name".to_owned(), scalar(number, name))));
        let paths = line.split("project(").skip(1).filter_map(first_string);
        projects
            .extend(paths.filter_map(|path| path.rsplit(':').next()).map(|it| scalar(number, it)));
    }
    entries.push(("projects".to_owned(), list(1, projects)));
    map(1, entries)
}

/// `Sdk` and `OutputType` are scalars; `ProjectReference` and `Using` list what they include.
/// A project that is not well-formed still marks its folder.
pub(super) fn dotnet(text: &str) -> Setting {
    let Ok(document) = roxmltree::Document::parse(text) else { return map(1, Vec::new()) };
    let output = document.descendants().find(|it| it.has_tag_name("OutputType"));
    let values = [
        ("Sdk", document.root_element().attribute("Sdk")),
        ("OutputType", output.and_then(|it| it.text())),
    ];
    let entry =
        |(key, value): (&str, Option<&str>)| Some((key.to_owned(), scalar(1, value?.trim())));
    let included = ["ProjectReference", "Using"].map(|tag| {
        let all = document.descendants().filter(|it| it.has_tag_name(tag));
        let all = all.filter_map(|it| Some(scalar(1, it.attribute("Include")?.replace('\\', "/"))));
        (tag.to_owned(), list(1, all.collect()))
    });
    map(1, values.into_iter().filter_map(entry).chain(included).collect())
}
