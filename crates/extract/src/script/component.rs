//! A Vue or Svelte component: its scripts, and then its markup.

use roadsign_facts::FileFacts;

use super::{Script, grammar_of};
use crate::html::{Tag, scripts};
use crate::lines::offset_in;
use crate::lowering::extract_parts;
use crate::lowering::repair::blank;
use crate::syntax::Reader;
use crate::{Dialect, Refusal};

/// A component's scripts.
pub(crate) struct Component {
    /// The source with all but its scripts made blank.
    pub scripts: Vec<u8>,
    /// What they are written in.
    pub dialect: Dialect,
    /// Whether the markup sees the names of the script, and not those of an instance.
    has_setup: bool,
}

impl Component {
    pub fn of(source: &str) -> Self {
        let mut component =
            Self { scripts: Vec::new(), dialect: Dialect::JavaScript, has_setup: false };
        for (tag, code) in scripts(source).filter(|(tag, _)| is_script(tag)) {
            component.add_script(source, &tag, code);
        }
        component
    }

    fn add_script(&mut self, source: &str, tag: &Tag<'_>, code: &str) {
        match tag.attribute("lang") {
            Some("tsx") => self.dialect = Dialect::Tsx,
            Some("ts" | "typescript") if self.dialect != Dialect::Tsx => {
                self.dialect = Dialect::TypeScript;
            }
            _ => {}
        }
        self.has_setup |= tag.attribute("setup").is_some();
        let from = self.scripts.len();
        self.scripts.extend_from_slice(&source.as_bytes()[from..offset_in(source, code)]);
        blank(&mut self.scripts[from..]);
        self.scripts.extend_from_slice(code.as_bytes());
        // In the place of the `<` that closes it.
        self.scripts.push(if code.ends_with('\n') { b' ' } else { b';' });
    }
}

fn is_script(tag: &Tag<'_>) -> bool {
    tag.attribute("type").is_none_or(|kind| kind == "module" || kind.ends_with("script"))
}

pub(crate) fn facts(
    reader: &mut Reader,
    kind: Dialect,
    source: &str,
) -> Result<FileFacts, Refusal> {
    let Component { scripts, dialect, has_setup } = Component::of(source);
    let (grammar, language) = (grammar_of(dialect), dialect.language());
    extract_parts::<Script>(reader, grammar, language, source, &scripts, |this| match kind {
        Dialect::Svelte => this.svelte_markup(),
        _ => this.vue_markup(has_setup),
    })
}
