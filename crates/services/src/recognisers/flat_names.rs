//! The names of Remix's and React Router's route files, where a dot parts two segments.

/// The files that stand for the folder which they are in.
const FOLDER_FILES: &[&str] = &["route", "index", "page"];

/// The path of the file `name`, which is given below the routes' folder and with no extension.
/// None for a layout, and for a file that only lies beside a route.
pub(super) fn flat_path(name: &str) -> Option<String> {
    let parts: Vec<&str> = name.split('/').collect();
    // A folder whose name ends with a plus is a part of the names inside it.
    let nested = parts.iter().take_while(|part| part.ends_with('+')).count();
    let own = match parts[nested..] {
        [file] if !file.ends_with(".server") && !file.ends_with(".client") => file,
        [folder, file] if FOLDER_FILES.contains(&file) => folder,
        _ => return None,
    };
    let folders = parts[..nested].iter().map(|part| part.trim_end_matches('+'));
    let segments: Vec<_> = folders.chain([own]).flat_map(split_at_dots).collect();
    let last = segments.last()?;
    if last.starts_with('_') && *last != "_index" {
        return None;
    }
    let shown = segments.iter().enumerate().filter(|&(at, it)| {
        let is_index = *it == "index" && nested > 0 && at + 1 == segments.len();
        !it.starts_with('_') && !is_index
    });
    Some(format!("/{}", shown.map(|(_, it)| segment(it)).collect::<Vec<_>>().join("/")))
}

/// Brackets make a dot plain text.
fn split_at_dots(name: &str) -> Vec<&str> {
    let mut is_escaped = false;
    let is_separator = |letter: char| {
        is_escaped = letter == '[' || is_escaped && letter != ']';
        letter == '.' && !is_escaped
    };
    name.split(is_separator).collect()
}

fn segment(written: &str) -> String {
    let written = written.trim_end_matches('_');
    let optional = written.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    match (optional, written.strip_prefix('$')) {
        (Some(name), _) => format!("{{{}?}}", name.trim_start_matches('$')),
        (_, Some("")) => "{*}".to_owned(),
        (_, Some(name)) => match name.split_once('[') {
            Some((name, rest)) => format!("{{{name}}}{}", rest.replace(['[', ']'], "")),
            None => format!("{{{name}}}"),
        },
        _ => written.replace(['[', ']'], ""),
    }
}
