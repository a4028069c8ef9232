use super::*;

fn show(setting: &Setting) -> String {
    match &setting.value {
        Value::Scalar(text) => text.clone(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(", "))
        }
        Value::Map(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, it)| format!("{key}: {}", show(it))).collect();
            format!("{{{}}}", entries.join(", "))
        }
    }
}

/// `expected` is each document, then each problem with its line.
#[track_caller]
fn check(path: &str, text: &str, expected: &str) {
    let file = parse(path, text);
    let problems =
        file.problems.iter().map(|it| format!("line {}: {}", it.line.unwrap(), it.message));
    let shown: Vec<String> = file.documents.iter().map(show).chain(problems).collect();
    assert_eq!(shown.join(" | "), expected);
}

#[test]
fn json_may_have_comments_and_trailing_commas() {
    check(
        "tsconfig.json",
        "{ // why\n\"a\": [1, true,], /* and */ \"b\": null, }",
        "{a: [1, true], b: }",
    );
}

#[test]
fn a_broken_manifest_names_its_line() {
    for (path, text) in [
        ("package.json", "{\n\n\"a\": ]"),
        ("Cargo.toml", "a = 1\n\nb = = 2\n"),
        ("pom.xml", "<a>\n\n</b>"),
        ("compose.yml", "services:\n  a: 1\n b: : 2\n"),
        ("nginx.conf", "proxy_pass a;\n\nserver {\n"),
    ] {
        let lines: Vec<_> = parse(path, text).problems.iter().map(|it| it.line).collect();
        assert_eq!(lines, [Some(3)], "{path}");
    }
}

#[test]
fn toml_and_xml_keep_their_order() {
    check(
        "Cargo.toml",
        "[package]\nname = 'b'\nedition = 2024\n",
        "{package: {name: b, edition: 2024}}",
    );
    check("pom.xml", "<project><m><a> x </a><a>y</a></m></project>", "{m: {a: x, a: y}}");
}

#[test]
fn yaml_documents_stand_alone() {
    let text = "kind: Service\n---\nkind: Role\n---\nkind: Pod\na: [\n---\nkind: Job\n";
    let file = parse("all.yaml", text);
    let kinds: Vec<_> =
        file.documents.iter().map(|it| (it.line, it.str_at(&["kind"]).unwrap())).collect();
    assert_eq!(kinds, [(1, "Service"), (8, "Job")]);
    assert_eq!(file.problems.len(), 1);
}

#[test]
fn yaml_that_cannot_matter_is_not_parsed() {
    check("light/services.yaml", "turn_on:\n  fields: [\n", "");
}

#[test]
fn yaml_merges_and_aliases() {
    let text = "x: &base {a: 1, b: 2}\nservices:\n  <<: *base\n  b: 3\n";
    check("compose.yml", text, "{x: {a: 1, b: 2}, services: {b: 3, a: 1}}");
}

#[test]
fn an_alias_bomb_is_refused_by_name() {
    let mut text = "services: &l0 [a, a]\n".to_owned();
    for level in 1..40 {
        text += &format!("k{level}: &l{level} [*l{0}, *l{0}]\n", level - 1);
    }
    let file = parse("compose.yml", &text);
    assert_eq!(file.problems[0].message, "YAML aliases expand to more than 16 MB");
    assert!(file.documents.is_empty());
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    for (path, text) in [
        ("package.json", nested("[", "]")),
        ("compose.yml", format!("services: {}", nested("[", "]"))),
        ("Cargo.toml", format!("a = {}", nested("[", "]"))),
        ("pom.xml", nested("<a>", "</a>")),
        ("nginx.conf", format!("proxy_pass a; {}", nested("a {", "}"))),
    ] {
        let file = parse(path, &text);
        assert_eq!((file.documents.len(), file.problems.len()), (0, 1), "{path}");
    }
}

#[test]
fn helm_actions_become_placeholders() {
    let text = "{{- if .Values.on }}\nkind: Service\nname: {{ include \"a.fullname\" . }}-api\n\
                port: {{ .Values.port | default 80 }}\n{{- end }}\n";
    check("t/a.yaml", text, "{kind: Service, name: $(Chart.Name)-api, port: $(Values.port:80)}");
    check("application.yml", "version: @project.version@\n", "{version: @project.version@}");
}

#[test]
fn properties_and_env_files() {
    check(
        "a.properties",
        "# no\na.b = http\\://x\nc: 1,\\\n  2\nd 3\n",
        "{a.b: http://x, c: 1,2, d: 3}",
    );
    let text = "# no\nexport A=\"x y\" # why\nB = 'z'\nC=w # why\nD=\"1\n2\"\nE=\n";
    check(".env", text, "{A: x y, B: z, C: w, D: 1\n2, E: }");
}

#[test]
fn go_and_gradle() {
    let text = "module a.io/x // it\nreplace (\n\tb.io/y v1 => ../y\n)\nuse ./z\n";
    check("go.mod", text, "{module: a.io/x, replace: {b.io/y: ../y}, use: [./z]}");
    let text = "rootProject.name = 'shop'\napi(project(\":libs:money\"))\n";
    check("build.gradle", text, "{name: shop, projects: [money]}");
}

#[test]
fn dockerfiles() {
    let text = "FROM a AS b\nenv A=1 \\\n# why\n  B=\"x y\"\nENV C 3\nCOPY --chown=a src /app\nCMD [\"a\", \"b\"]\n";
    let expected =
        "{FROM: [a, AS, b], ENV: {A: 1, B: x y}, ENV: {C: 3}, COPY: [src, /app], CMD: [a, b]}";
    check("Dockerfile", text, expected);
}

#[test]
fn nginx_and_caddy() {
    let text = "server { # it\n location /a/ { proxy_pass http://${HOST}:1/; } }";
    check("a.conf", text, "{server: [{location: [/a/, {proxy_pass: [http://${HOST}:1/]}]}]}");
    check("supervisor.conf", "[program:a]\n", "");
    let text = "{$SITE} {\n reverse_proxy /a/* api:{$PORT}\n}\n";
    check("Caddyfile", text, "{{$SITE}: [{reverse_proxy: [/a/*, api:{$PORT}]}]}");
}

#[test]
fn proto_services() {
    let text = "package a.v1; option go_package = \"x/y\";\n// service No {}\n\
                service Cart { rpc Get(A) returns (B) { option (x) = { get: \"/{id}\" }; }\n\
                rpc Put(stream A) returns (B); } \
                message M { string service = 1 [(a) = 2, deprecated = true]; option b = 3;\
                enum E { X = 0; } oneof it { map<string, M> c = 4; } message N { bool d = 1; } }";
    check(
        "a.proto",
        text,
        "{package: a.v1, option: {go_package: x/y}, service: {Cart: [Get, Put]}, \
         rpc: {Cart/Get: [A, B], Cart/Put: [A, B]}, message: {M: [service, c]}}",
    );
}
