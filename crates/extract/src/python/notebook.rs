//! A Jupyter notebook: its code cells as one module, placed on the lines of the JSON file.

use jsonc_parser::ast::{Object, StringLit, Value as Json};
use roadsign_facts::FileFacts;
use roadsign_model::{Language, Problem};

use super::{GRAMMAR, Python};
use crate::Refusal;
use crate::lines::LineIndex;
use crate::lowering::extract;
use crate::syntax::Reader;

/// Cell magics that run the rest of their cell as Python.
const PYTHON_MAGICS: &[&str] = &["%%time", "%%capture", "%%prun"];

/// The code of a notebook, and for each of its lines the one that holds it in the file.
#[derive(Default)]
struct Code {
    text: String,
    lines: Vec<u32>,
}

pub(crate) fn facts(reader: &mut Reader, source: &str) -> Result<FileFacts, Refusal> {
    let (index, mut code, mut problems) = (LineIndex::new(source), Code::default(), Vec::new());
    match jsonc_parser::parse_to_ast(source, &Default::default(), &Default::default()) {
        Ok(parsed) => {
            let notebook =
                parsed.value.as_ref().and_then(Json::as_object).filter(|it| is_python(it));
            let cells = notebook.and_then(|notebook| notebook.get_array("cells"));
            let cells = cells.iter().flat_map(|it| &it.elements).filter_map(Json::as_object);
            cells.for_each(|cell| code.add_cell(cell, &index));
        }
        Err(error) => problems.push(Problem {
            line: Some(error.line_display() as u32),
            message: format!("not a notebook: {}", error.kind()),
        }),
    }
    let mut facts = extract::<Python>(reader, &GRAMMAR, Language::Python, &code.text)?;
    code.place(&mut facts, index.line(source.trim_end().len()));
    facts.problems.append(&mut problems);
    Ok(facts)
}

fn is_python(notebook: &Object<'_>) -> bool {
    let kernel = notebook.get_object("metadata").and_then(|it| it.get_object("kernelspec"));
    let language = kernel.and_then(|kernel| kernel.get_string("language"));
    language.is_none_or(|language| language.value.eq_ignore_ascii_case("python"))
}

impl Code {
    fn add_cell(&mut self, cell: &Object<'_>, index: &LineIndex) {
        let pieces: Vec<&StringLit<'_>> = match cell.get("source").map(|entry| &entry.value) {
            Some(Json::Array(all)) => all.elements.iter().filter_map(Json::as_string_lit).collect(),
            Some(Json::StringLit(whole)) => vec![whole],
            _ => return,
        };
        let start = pieces.first().map_or("", |first| &first.value);
        let is_foreign =
            start.starts_with("%%") && !PYTHON_MAGICS.iter().any(|magic| start.starts_with(magic));
        if is_foreign || cell.get_string("cell_type").is_none_or(|kind| kind.value != "code") {
            return;
        }
        for piece in pieces {
            for line in piece.value.lines() {
                self.add_line(line);
                self.lines.push(index.line(piece.range.start));
            }
        }
    }

    fn add_line(&mut self, line: &str) {
        let is_command = |code: &str| {
            let command = code.trim_start().strip_prefix(['%', '!', '?']);
            command.is_some_and(|rest| !rest.starts_with([' ', '=', '(']) || code.starts_with('!'))
        };
        let code = line.trim_start();
        self.text.push_str(&line[..line.len() - code.len()]);
        match (code.split_once(' '), code.split_once("= ")) {
            (Some(("%time" | "%timeit", timed)), _) if !timed.starts_with('-') => {
                self.text.push_str(timed);
            }
            _ if is_command(code) && !code.starts_with("!=") => self.text.push_str("pass"),
            (_, Some((name, value))) if is_command(value) => self.text.extend([name, "= None"]),
            _ => self.text.push_str(code),
        }
        self.text.push('\n');
    }

    /// Moves every line of the facts to the file's.
    fn place(&self, facts: &mut FileFacts, last_line: u32) {
        let place = |line: &mut u32| {
            let placed = self.lines.get((*line as usize).saturating_sub(1)).or(self.lines.last());
            *line = placed.copied().unwrap_or(1);
        };
        // With no names on record, a search judges each line of the file by its text.
        facts.written = Default::default();
        facts.lines.iter_mut().for_each(place);
        facts.end_lines.iter_mut().map(|(_, line)| line).for_each(place);
        facts.imports.iter_mut().map(|import| &mut import.line).for_each(place);
        facts.problems.iter_mut().filter_map(|problem| problem.line.as_mut()).for_each(place);
        for it in facts.symbols.iter_mut().skip(1) {
            let doc = it.doc.iter_mut().flat_map(|doc| [&mut doc.first, &mut doc.last]);
            let own = [&mut it.first_line, &mut it.line, &mut it.signature_end, &mut it.end_line];
            doc.chain(own).for_each(place);
        }
        if let Some(module) = facts.symbols.first_mut() {
            (module.doc, module.end_line) = (None, last_line);
        }
    }
}
