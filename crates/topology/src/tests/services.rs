use super::*;

/// `expected` has `name@root[hosts]` for each service.
#[track_caller]
fn check(files: &str, expected: &str) {
    let topology = topology(files);
    let shown =
        |it: &roadsign_model::Service| format!("{}@{}[{}]", it.name, it.root, it.hosts.join(" "));
    assert_eq!(topology.services().iter().map(shown).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn a_repository_with_no_manifest_is_one_service() {
    check("--- a.py", "repo@[]");
}

#[test]
fn a_workspace_root_is_no_service_and_its_libraries_are() {
    let files = "--- package.json\n{}\n--- apps/web/package.json\n{}\n--- apps/web/a.ts
--- libs/ui/package.json\n{}\n--- libs/ui/a.ts\n--- docker/Dockerfile\nFROM a";
    check(files, "ui@libs/ui[] web@apps/web[]");
}

#[test]
fn the_modules_of_a_deployed_folder_belong_to_it() {
    let files =
        "--- orders/Dockerfile\nFROM a\n--- orders/pom.xml\n<a/>\n--- orders/core/pom.xml\n<a/>
--- orders/core/A.java\n--- orders/app/pom.xml\n<a/>\n--- orders/app/B.java
--- orders/app/src/main/resources/application.properties\nspring.application.name=order-service";
    check(files, "order-service@orders[order-service]");
}

#[test]
fn a_shared_build_context_is_narrowed() {
    let files = "--- compose.yml
services:
  a: {build: {context: ., dockerfile: svc/first/Dockerfile}}
  b: {build: {context: ., dockerfile: docker/b.Dockerfile}}
  third: {build: .}
--- docker/b.Dockerfile\nCOPY svc/second /app
--- svc/first/a.go\n--- svc/second/go.mod\n--- svc/second/a.go\n--- cmd/third/main.go";
    check(files, "first@svc/first[a] second@svc/second[b] third@cmd/third[third]");
}

#[test]
fn kubernetes_services_reach_folders_through_selectors_and_images() {
    let files = "--- k8s/all.yaml
kind: Deployment
metadata: {name: first}
spec: {template: {metadata: {labels: {app: x}}, spec: {containers: [{name: main, image: 'r.example/shop-cart:1'}]}}}
---
kind: Service
metadata: {name: basket}
spec: {selector: {app: x}}
---
kind: Deployment
metadata: {name: cart}
spec: {template: {spec: {containers: [{name: cart, image: redis}]}}}
--- cart/go.mod\n--- cart/a.go";
    check(files, "cart@cart[basket first]");
}

#[test]
fn a_helm_chart_is_read_with_its_values() {
    let topology = topology(
        "--- chart/Chart.yaml\nname: shop\n--- chart/values.yaml\ncart: {image: cart, users: users-api}
--- chart/templates/cart.yaml
kind: Deployment
metadata:
  name: {{ .Release.Name }}-cart
spec:
  containers:
    - image: \"{{ .Values.cart.image }}:{{ .Values.tag }}\"
      env:
        {{- if .Values.cart.users }}
        - name: USERS_URL
          value: http://{{ .Values.cart.users }}:{{ .Values.port | default 80 }}
        {{- end }}
--- cart/go.mod\n--- cart/a.go",
    );
    assert_eq!(topology.services()[0].hosts, ["shop-cart"]);
    assert_eq!(topology.env("cart/a.go", "USERS_URL").unwrap(), "http://users-api:80");
}

#[test]
fn repositories_under_one_folder_keep_their_own_names() {
    let files = "--- one/compose.yml\nservices: {api: {build: api}, web: {build: web}}
--- two/compose.yml\nservices: {api: {build: api}, web: {build: web}}";
    let senders = "one/web/a.py GET http://api/a => one/api/a.py GET /a
                   two/web/a.py GET http://api/a => two/api/a.py GET /a";
    super::check(files, "one/api/a.py GET /a\ntwo/api/a.py GET /a", senders);
}

#[test]
fn the_environment_comes_from_the_deployment_then_from_files() {
    let topology = topology(
        "--- compose.yml
services:
  api: {build: api, env_file: api.env, environment: ['A=http://${HOST}:${PORT:-80}', HOST, DB_PASSWORD=x]}
--- .env.example\nHOST=cart\nE=root\n--- api.env\nA=no\nB=file
--- api/Dockerfile\nENV B=no C=image\n--- api/.env\nC=no\nexport D=\"own\"\n--- api/a.py",
    );
    let env = |name| topology.env("api/a.py", name).unwrap_or_default();
    let found = ["A", "HOST", "B", "C", "D", "E", "DB_PASSWORD"].map(env);
    assert_eq!(found, ["http://cart:80", "cart", "file", "image", "own", "root", ""]);
}

#[test]
fn properties_come_in_springs_order() {
    let topology = topology(
        "--- cart/src/main/resources/application.yml
spring: {application: {name: cart}}
a: own
b: own
user-url: http://${users.host:users}/${a}
spring.cloud.stream.bindings.paid-in-0.destination: one, two
---
spring.config.activate.on-profile: docker
b: profile
d: profile
--- cart/src/test/resources/application.yml\nb: test
--- config/src/main/resources/shared/cart.yml\na: served\nserver.servlet.context-path: /cart/
--- config/src/main/resources/shared/application.yml\nb: shared\nc: shared
--- cart/src/main/java/A.java",
    );
    let file = "cart/src/main/java/A.java";
    let found = ["a", "b", "c", "d", "userUrl"].map(|key| topology.property(file, key).unwrap());
    assert_eq!(found, ["served", "own", "shared", "profile", "http://users/served"]);
    assert_eq!(topology.property("cart/src/test/java/T.java", "b").unwrap(), "test");
    assert_eq!(topology.context_path(file), "/cart");
    assert_eq!(topology.stream_destinations(file, "paid-in-0"), ["one", "two"]);
}

#[test]
fn a_library_serves_and_is_configured_through_its_user() {
    let files = "--- api/package.json\n{\"dependencies\": {\"@shop/routes\": \"*\"}}\n--- api/Dockerfile\nENV A=1
--- api/a.ts\n--- libs/routes/package.json\n{\"name\": \"@shop/routes\"}\n--- libs/routes/a.ts";
    assert_eq!(topology(files).env("libs/routes/a.ts", "A").unwrap(), "1");
    super::check(
        files,
        "libs/routes/a.ts GET /a",
        "b.py GET http://api/a => libs/routes/a.ts GET /a",
    );
}

#[test]
fn the_generated_codes_name_chooses_among_proto_packages() {
    let topology = topology(
        "--- p/a.proto\npackage inn.rooms; service Desk { rpc HoldRoom(A) returns (B); }
--- p/b.proto\npackage inn.spa; option java_package = \"org.baths\"; service Desk { rpc HoldRoom(A) returns (B); }",
    );
    let path = |origin| topology.grpc_service("x/a.py", "Desk", origin)?.method_path("hold_room");
    assert_eq!(path("org.baths.DeskGrpc").unwrap(), "/inn.spa.Desk/HoldRoom");
    assert_eq!(path("gen/rooms/v1").unwrap(), "/inn.rooms.Desk/HoldRoom");
    assert_eq!(path("stubs"), None);
}

/// `expected` has `name:role` for each service.
#[track_caller]
fn check_roles(files: &str, expected: &str) {
    let topology = topology(files);
    let roles = topology.services().iter().zip(topology.service_roles());
    let shown: Vec<_> = roles.map(|(service, role)| format!("{}:{role}", service.name)).collect();
    assert_eq!(shown.join(" "), expected);
}

#[test]
fn a_workspace_has_applications_libraries_tooling_and_tests() {
    let files = r#"--- package.json
{"workspaces": ["apps/*"], "scripts": {"start": "turbo start"}}
--- lint.config.js
--- apps/web/package.json
{"scripts": {"dev": "vite"}, "dependencies": {"kit": "*"}}
--- apps/web/a.ts
--- apps/api/package.json
{"main": "a.js", "scripts": {"start": "node a.js"}}
--- apps/api/a.js
--- kit/package.json
{"name": "kit", "scripts": {"dev": "tsc -w"}}
--- kit/a.ts
--- packages/mail/package.json
{}
--- packages/mail/a.ts
--- packages/lint-config/package.json
{}
--- packages/lint-config/a.js
--- packages/app-tests/package.json
{}
--- packages/app-tests/a.ts
--- .devcontainer/compose.yml
services: {box: {build: .}}
--- .devcontainer/Dockerfile
FROM a"#;
    let expected = ".devcontainer:tooling api:deployed app-tests:test kit:library \
                    lint-config:tooling mail:library repo:tooling web:deployed";
    check_roles(&files.replace("\\n", "\n"), expected);
}

#[test]
fn a_project_file_says_whether_it_is_a_program() {
    let files = "--- Web/Web.csproj\n<Project Sdk='Microsoft.NET.Sdk.Web'/>
--- Cli/Cli.csproj\n<Project><PropertyGroup><OutputType>Exe</OutputType></PropertyGroup></Project>
--- Core/Core.csproj\n<Project Sdk='Microsoft.NET.Sdk'/>
--- Core.UnitTests/T.csproj\n<Project Sdk='Microsoft.NET.Sdk.Web'/>
--- codec/Cargo.toml\n--- codec/src/lib.rs\n--- daemon/Cargo.toml\n--- daemon/src/lib.rs\n--- daemon/src/main.rs";
    let expected =
        "Cli:deployed Core:library Core.UnitTests:test Web:deployed codec:library daemon:deployed";
    check_roles(files, expected);
}

#[test]
fn what_the_main_deployment_runs_is_deployed_whatever_its_name() {
    let files = "--- compose.yml\nservices: {a: {build: ab-test}, b: {build: docs}}
--- compose.test.yml\nservices: {c: {build: e2e}}\n--- ab-test/a.py\n--- docs/a.py\n--- e2e/a.py";
    check_roles(files, "ab-test:deployed docs:deployed e2e:test");
}

#[test]
fn an_application_in_an_unread_language_is_a_service_and_a_published_package_is_not() {
    let files = "--- server/build.gradle.kts\n--- server/src/main/resources/application.properties\na=1
--- sdk/pyproject.toml\n[project]\nclassifiers = ['A']\n--- sdk/shop/a.py
--- compose.dev.yml\nservices: {a: {build: docker/testing-host}}\n--- docker/testing-host/Dockerfile\nFROM a";
    check_roles(files, "sdk:library server:deployed testing-host:test");
}
