//! Vue's templates: `{{ code }}`, directives, and components by either spelling of their tags.

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use roadsign_facts::{ExprId, Offer, ScopeId, Unary};

use crate::html::{Braces, Tag, Token, Tokens, split_code};
use crate::lowering::Lowering;
use crate::lowering::repair::words;
use crate::script::Script;

/// The elements of HTML and SVG that a script's name may well coincide with. Vue takes such a tag
/// for the element.
const ELEMENTS: &str = "a address article aside audio b body br button canvas caption circle code \
    col data dd details dialog div dl dt em embed fieldset figure filter footer form g h1 h2 h3 h4 \
    h5 h6 head header hr i iframe image img input label legend li line link main map mark marker \
    mask menu meter nav object ol option output p path pattern picture polygon pre progress rect \
    search section select slot small source span stop strong summary svg switch symbol table tbody \
    td template text textarea th thead time title tr track ul use video view";

impl<'s> Lowering<'s, Script> {
    pub(in crate::script) fn vue_markup(&mut self, has_setup: bool) {
        let mut tokens = Tokens::new(self.source, Braces::Double);
        let Some(root) = tokens.find_map(|token| match token {
            Token::Open(tag) if tag.name == "template" => Some(tag),
            _ => None,
        }) else {
            return;
        };
        if root.attribute("lang").is_some_and(|lang| lang != "html") {
            return;
        }
        self.in_markup(root.name, |this| {
            let span = this.span_of(root.name);
            let options = this.label_as("export default", &span);
            if !has_setup && this.first_bound(ScopeId::MODULE, options.text).is_some() {
                let options = this.mention(options);
                this.state.markup.receiver = this.apply(Unary::InstanceOf, options);
            }
            this.start_element(root.name);
            for token in tokens {
                match token {
                    _ if this.state.markup.open.is_empty() => break,
                    Token::Open(tag) => this.in_element(&tag, |this| this.vue_element(&tag)),
                    Token::Close(closed) => this.end_element(|name| name == closed),
                    Token::Code(code) => _ = this.code(code),
                    _ => {}
                }
            }
        });
    }

    fn vue_element(&mut self, tag: &Tag<'s>) {
        if let Some(head) = tag.attribute("v-for")
            && let Some((names, list)) = split_code(head, b" in ").or(split_code(head, b" of "))
        {
            let bracketed = names.trim().strip_prefix('(').and_then(|it| it.strip_suffix(')'));
            self.bind_elements(bracketed.unwrap_or(names), list);
        }
        let (mut component, mut properties, mut slot) = (self.vue_component(tag.name), vec![], "");
        for &(name, value) in &tag.attributes {
            let bound = name.strip_prefix("v-bind:").or(name.strip_prefix([':', '.']));
            let event = name.strip_prefix("v-on:").or(name.strip_prefix('@'));
            match (bound, event) {
                (Some("is"), _) => component = self.code(value),
                (Some(property), _) => {
                    let value = self.code(if value.is_empty() { property } else { value });
                    properties.extend(self.property(&property.to_lower_camel_case(), value));
                }
                (_, Some(event)) => {
                    let event = event.split('.').next().unwrap_or(event).to_upper_camel_case();
                    let handler = self.code(value);
                    properties.extend(self.property(&format!("on{event}"), handler));
                }
                _ if name.starts_with('#')
                    || name.starts_with("v-slot")
                    || name == "slot-scope" =>
                {
                    slot = value;
                }
                _ if name.starts_with("v-") && name != "v-for" => _ = self.code(value),
                _ => {}
            }
        }
        self.render(component, &properties, tag);
        self.bind_in_block(slot, ExprId::NONE);
    }

    fn vue_component(&mut self, tag: &'s str) -> ExprId {
        if tag.contains('.') {
            let span = self.span_of(tag);
            return self.dotted(&span);
        }
        if tag == "component" || words(ELEMENTS.as_bytes(), tag).next().is_some() {
            return ExprId::NONE;
        }
        let span = self.span_of(tag);
        for spelling in [tag.to_owned(), tag.to_upper_camel_case(), tag.to_lower_camel_case()] {
            let text = self.intern(&spelling);
            if self.first_bound(ScopeId::MODULE, text).is_some() {
                let name = self.label_as(&spelling, &span);
                return self.mention(name);
            }
        }
        self.offered_name(Offer::TAG_MARK, tag)
    }
}
