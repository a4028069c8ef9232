//! After any sequence of edits, an updated index equals a fresh one.
//!
//! `ROADSIGN_SEEDS=1..100` tries other seeds than the usual few.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::suites::markdown::cases;
use crate::support::repository;

const STEPS: usize = 12;

/// The files of a project, as they were and as they are.
struct Editor<'a> {
    project: &'a Project,
    chance: Rng,
    originals: Vec<(String, String)>,
    files: BTreeMap<String, String>,
}

impl<'a> Editor<'a> {
    fn new(project: &'a Project, seed: u64) -> Self {
        let read = |path: String| {
            Some((path.clone(), fs::read_to_string(project.root().join(path)).ok()?))
        };
        let originals: Vec<_> = listing(project).into_iter().filter_map(read).collect();
        Self {
            project,
            chance: Rng::with_seed(seed),
            files: originals.iter().cloned().collect(),
            originals,
        }
    }

    fn write(&mut self, path: &str, text: String) {
        self.project.write(path, &text);
        self.files.insert(path.into(), text);
    }

    fn remove(&mut self, path: &str) {
        remove(self.project, path);
        self.files.remove(path);
    }

    /// Makes one change, and says what it was.
    fn change(&mut self) -> String {
        if self.files.is_empty() {
            self.restore_one();
        }
        let (path, text) = self.chance.choice(self.files.clone()).unwrap();
        let (other, original) = self.chance.choice(&self.originals).unwrap().clone();
        let action = self.chance.u8(..12);
        match action {
            0 => self.remove(&path),
            1 | 2 => {
                let folder = other.rsplit_once('/').map_or("new", |(folder, _)| folder);
                let moved = format!("{folder}/{}", path.rsplit('/').next().unwrap());
                if action == 1 {
                    self.remove(&path);
                }
                self.write(&moved, text);
            }
            3 => self.restore_one(),
            4 => self.write(
                ".gitignore",
                format!("/{}\n", other.rsplit_once('/').map_or("none", |it| it.0)),
            ),
            5..=7 => {
                let words = |text: &str| -> Vec<String> {
                    let words =
                        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                    words.filter(|word| word.len() > 3).chain(["word"]).map(String::from).collect()
                };
                let from = self.chance.choice(words(&text)).unwrap();
                let to =
                    self.chance.choice(words(if action == 5 { &original } else { &text })).unwrap();
                self.write(
                    &path,
                    text.replacen(&from, &to, if action == 6 { 1 } else { usize::MAX }),
                );
            }
            _ => {
                let mut lines: Vec<_> = text.split('\n').collect();
                let [at, from] = [(); 2].map(|()| self.chance.usize(..lines.len()));
                match action {
                    8 => lines.insert(at, ""),
                    9 => lines.insert(at, lines[from]),
                    10 => lines.swap(at, from),
                    _ => lines[at] = "",
                }
                self.write(&path, lines.join("\n"));
            }
        }
        format!("action {action} on {path} with {other}")
    }

    fn restore_one(&mut self) {
        let changed =
            self.originals.iter().filter(|(path, text)| self.files.get(path) != Some(text));
        if let Some((path, text)) = self.chance.choice(changed.cloned().collect::<Vec<_>>()) {
            self.write(&path, text);
        }
    }
}

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("ROADSIGN_SEEDS") else { return 0..3 };
    let (first, end) = range.split_once("..").expect("a range such as 1..100");
    first.parse().unwrap()..end.parse().unwrap()
}

fn edit_at_random(project: &Project, seed: u64, steps: usize) {
    let mut editor = Editor::new(project, seed);
    let server = open(project, Options { watch: true, ..Options::default() });
    let mut history = format!("seed {seed}");
    for _ in 0..steps {
        for _ in 0..editor.chance.usize(1..4) {
            history = format!("{history}\n{}", editor.change());
        }
        // Now the server updates from what it remembers, now a command from what is stored.
        if editor.chance.u8(..3) == 0 {
            open(project, Options::default()).prepare(&()).unwrap();
        }
        assert_equals_fresh(project, &server, &history);
    }
}

#[test]
fn an_updated_index_equals_a_fresh_one() {
    seeds().for_each(|seed| edit_at_random(&Project::copy_of("shop"), seed, STEPS));
}

/// The shop has none of these languages, so their suites' cases of several files stand in for it.
#[test]
fn so_it_does_in_csharp_kotlin_php_and_ruby() {
    let languages = ["csharp", "kotlin", "php", "ruby"].map(|it| format!("languages/{it}"));
    let frameworks = ["dotnet", "kotlin", "php", "ruby"].map(|it| format!("frameworks/{it}"));
    for suite in languages.iter().chain(&frameworks) {
        let text = fs::read_to_string(repository(&format!("testdata/suites/{suite}.md"))).unwrap();
        for (case, turn) in cases(&text).iter().filter(|it| it.files.len() > 1).zip(0..) {
            for seed in seeds().step_by(3) {
                println!("{suite}: {}", case.title);
                let project = Project::new(case.files.iter().map(|(path, text)| (path, text)));
                edit_at_random(&project, seed * 100 + turn, STEPS / 2);
            }
        }
    }
}
