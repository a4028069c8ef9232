//! The table of tools as MCP lists it. Schemas are flat, because hosts refuse `anyOf` and `$ref`.

use rmcp::model::{Tool, ToolAnnotations};
use roadsign::model::{self, FilterKey, Param, Shape, Step, TOOLS, ToolSpec};
use serde_json::{Map, Value, json};

pub fn tools() -> Vec<Tool> {
    let tool = |spec: &ToolSpec| {
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        Tool::new(spec.tool.as_str(), spec.summary, arguments(spec)).annotate(annotations)
    };
    TOOLS.iter().map(tool).collect()
}

fn arguments(spec: &ToolSpec) -> Map<String, Value> {
    let properties: Map<_, _> =
        spec.all_params().map(|it| (it.name.to_owned(), property(spec, it))).collect();
    let required: Vec<_> = spec.params.iter().filter(|it| it.required).map(|it| it.name).collect();
    let mut schema = Map::from_iter([
        ("type".into(), json!("object")),
        ("properties".into(), properties.into()),
    ]);
    schema.extend((!required.is_empty()).then(|| ("required".into(), json!(required))));
    schema
}

/// A model reads the whole list in every conversation, so what tools share is described once.
fn property(spec: &ToolSpec, param: &Param) -> Value {
    let mut schema = of_shape(param.shape);
    let says_it = |other: &&ToolSpec| {
        other.params.iter().any(|it| (it.name, it.help) == (param.name, param.help))
    };
    let is_first = TOOLS.iter().find(says_it).is_some_and(|first| first.tool == spec.tool);
    // The summary says what the main argument is.
    let is_own =
        is_first && param.name != "limit" && !(param.required && param.name == spec.params[0].name);
    let description = match param.shape {
        Shape::Filter if spec.tool == model::Tool::Find => {
            let keys = FilterKey::ALL.iter().map(|key| (key.to_string(), of_shape(key.shape())));
            schema["properties"] = keys.collect::<Map<_, _>>().into();
            "file is a glob, path a route path, and * a wildcard".to_owned()
        }
        Shape::Filter => "As in find".to_owned(),
        Shape::Edges => format!(
            "{}: {}",
            param.help,
            Step::all().map(Step::as_str).collect::<Vec<_>>().join(" ")
        ),
        _ if is_own || spec.tool == model::Tool::Find && !param.required => param.help.to_owned(),
        _ => return schema,
    };
    schema["description"] = description.into();
    schema
}

fn of_shape(shape: Shape) -> Value {
    match shape {
        Shape::Text => json!({"type": "string"}),
        Shape::Texts | Shape::Edges => json!({"type": "array", "items": {"type": "string"}}),
        Shape::Number(_) => json!({"type": "integer"}),
        Shape::Flag => json!({"type": "boolean"}),
        Shape::Word(words) => json!({"type": "string", "enum": words}),
        Shape::Filter => json!({"type": "object"}),
    }
}
