use roadsign_extract::{Dialect, Extractor};
use roadsign_facts::FileFacts;

const SAMPLES: &[(Dialect, &str)] = &[
    (
        Dialect::Vue,
        "<template>\n<A v-for=\"({ a }, é) in b\" #c=\"{ d }\" @e='f(); g = \"é\"' :h>{{ i(a) }}</A>
</template>\n<script>export default { methods: { f() {} } }</script>",
    ),
    (
        Dialect::Svelte,
        "<script>let a</script>\n{#each a as [b], c (b)}<D {b} use:e={`é${f}`} let:g/>{:else if h}
{@const i = /é\\//}{/each}{#await j then k}{#snippet l(m)}{/* é */ n()}",
    ),
    (
        Dialect::Html,
        "<a-b *ngFor=\"let a of b | c:é; trackBy: d\" #e let-f (g)=\"delete(a)\" h=\"{{ i }}\">
@if (j; as k) { @let l = m; } @else { {{ n | o }} }",
    ),
    (
        Dialect::Template,
        "{% from 'a' import b as é, c %}{% macro d(e=1) %}\n{% for f, g in h.0|i:'é' %}
{{ j(k=[l])|m(n) }}{% endfor %}{% endmacro %}{% with o as p %}{% include \"q\" with r=s %}",
    ),
    (
        Dialect::Notebook,
        "{\"cells\": [{\"cell_type\": \"code\", \"source\": [\n\"%time a()\\n\",\n\"def é(): b()\"]}]}",
    ),
];

fn facts(dialect: Dialect, text: &str) -> FileFacts {
    Extractor::new().source(dialect, text).unwrap()
}

#[test]
fn markup_that_is_cut_anywhere_stays_on_its_own_lines() {
    for &(dialect, sample) in SAMPLES {
        assert!(facts(dialect, sample).exprs.len() > 4, "{dialect:?}");
        for (at, _) in sample.char_indices() {
            for text in [&sample[..at], &sample[at..]] {
                let (facts, last) = (facts(dialect, text), text.matches('\n').count() as u32 + 1);
                let ends = facts.symbols.iter().map(|symbol| &symbol.end_line);
                assert!(facts.lines.iter().chain(ends).all(|&line| line <= last), "{text}");
            }
        }
    }
}

#[test]
fn markup_that_nests_without_end_is_still_read() {
    for (dialect, start, opening, last) in [
        (Dialect::Vue, "<template>", "<a v-for=\"b in b\">", "{{ last() }}"),
        (Dialect::Svelte, "", "{#each b as b}", "{last()}"),
        (Dialect::Html, "", "@for (b of b; track b) { ", "{{ last() }}"),
        (Dialect::Template, "", "{% for b in ((b %}{% macro c() %}", "{{ last() }}"),
    ] {
        let facts = facts(dialect, &[start, &opening.repeat(5000), last].concat());
        let (call, _) =
            facts.all_exprs().filter(|&(id, _)| facts.last_name(id).is_some()).last().unwrap();
        assert_eq!(facts.text(facts.last_name(call).unwrap()), "last", "{dialect:?}");
        assert!(facts.scopes.len() < 300, "{dialect:?}");
    }
}

#[test]
fn broken_markup_does_not_hide_the_script_after_it() {
    let facts =
        facts(Dialect::Vue, "<template><a b=\"{{</template>\n<script>function save() {}</script>");
    assert!(facts.all_decls().any(|(id, _)| facts.name(id) == "save"));
    assert_eq!(facts.problems, []);
}

#[test]
fn broken_graphql_keeps_the_operations_before_it_on_their_lines() {
    for rest in ["query B { é `${ \\", "mutation \"", &"query C { a ".repeat(5000)] {
        let facts = facts(Dialect::Graphql, &["\n\nquery Pots { pots }\n", rest].concat());
        let (id, _) = facts.all_decls().find(|&(id, _)| facts.name(id) == "PotsDocument").unwrap();
        assert_eq!(facts.symbol(id).unwrap().line, 3);
    }
}
