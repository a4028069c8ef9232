use super::*;

/// Both services have the same routes, so only the gateway can choose.
const ROUTES: &str =
    "cart/a.py GET /items/:id\nusers/a.py GET /items/:id\nusers/a.py GET /v2/items/:id";

/// The gateway must take `/c/…` to the cart, and `/u/…` to version 2 of the users.
#[track_caller]
fn check_gateway(drafts: Drafts, files: &str) {
    let senders = "web/a.ts GET /c/items/{} => cart/a.py GET /items/:id
                   web/a.ts GET u/items/1 => users/a.py GET /v2/items/:id
                   web/a.ts PUT /c/items/1 => wrong-verb, wrong-verb error";
    check_with(drafts, &format!("{COMPOSE}{files}"), ROUTES, senders);
}

#[track_caller]
fn check_file(files: &str) {
    check_gateway(Drafts::default(), files);
}

#[test]
fn nginx() {
    check_file(
        "--- proxy/nginx.conf
http { upstream baskets { server cart:80; }
  server { location / { proxy_pass http://web; }
    location /c/ { proxy_pass http://baskets/; }
    location ~ ^/u/(.*)$ { set $to users; proxy_pass http://$to/v2/$1$is_args$args; } } }",
    );
    check_file(
        "--- web/Dockerfile\nENV CART=cart\n--- web/default.conf.template
location /c { rewrite ^/c(/.*)$ $1 break; proxy_pass http://${CART}:80; }
location ^~ /u/ { proxy_pass http://${USERS_HOST}/v2/; }",
    );
}

#[test]
fn yarp() {
    check_file(
        r#"--- edge/appsettings.json
{ "ReverseProxy": {
  "Routes": {
    "c": { "ClusterId": "baskets", "Match": { "Path": "/c/{**catch-all}" },
           "Transforms": [{ "PathRemovePrefix": "/c" }] },
    "u": { "ClusterId": "people", "Match": { "Path": "/u/{**the-rest}" },
           "Transforms": [{ "PathPattern": "/{**the-rest}" }] } },
  "Clusters": {
    "baskets": { "Destinations": { "one": { "Address": "http://cart" } } },
    "people": { "Destinations": { "one": { "Address": "http://users/v2/" } } } } } }"#,
    );
}

#[test]
fn spring_cloud_gateway() {
    check_file(
        "--- edge/src/main/resources/application.yml
spring.application.name: edge
spring.cloud.gateway.routes:
  - {uri: 'lb://CART', predicates: [Path=/c/**], filters: [StripPrefix=1]}
  - uri: ${USERS:http://users}
    predicates: [{name: Path, args: {pattern: /u/**}}]
    filters: ['RewritePath=/u/(?<rest>.*), /v2/$\\{rest}']
--- edge/A.java",
    );
    check_file(
        "--- edge/src/main/resources/application.properties
spring.application.name=edge
spring.cloud.gateway.mvc.routes[0].uri=http://cart
spring.cloud.gateway.mvc.routes[0].predicates[0]=Path=/c/items/{id}
spring.cloud.gateway.mvc.routes[0].filters[0]=SetPath=/items/{id}
spring.cloud.gateway.mvc.routes[1].uri=http://users
spring.cloud.gateway.mvc.routes[1].predicates[0]=Path=/other,/u/**
spring.cloud.gateway.mvc.routes[1].filters[0]=StripPrefix=1
spring.cloud.gateway.mvc.routes[1].filters[1]=PrefixPath=/v2
--- edge/A.java",
    );
}

#[test]
fn zuul() {
    check_file(
        "--- edge/src/main/resources/application.yml
spring.application.name: edge
zuul.routes: {cart: /c/**, people: {path: /u/**, url: 'http://users/v2'}}
--- edge/A.java",
    );
}

#[test]
fn envoy() {
    check_file(
        "--- envoy.yaml
static_resources:
  listeners:
    - virtual_hosts:
        - routes:
            - {match: {prefix: /c/}, route: {cluster: one, prefix_rewrite: /}}
            - match: {safe_regex: {regex: /u/.*}}
              route: {cluster: users, regex_rewrite: {pattern: {regex: ^/u/(.*)}, substitution: /v2/\\1}}
  clusters: [{name: one, endpoint: {socket_address: {address: cart, port_value: 80}}}]",
    );
}

#[test]
fn kubernetes_ingress_gateway_api_and_istio() {
    check_file(
        "--- k8s/all.yaml
kind: Ingress
metadata: {annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$2}}
spec: {rules: [{http: {paths: [{path: '/c(/|$)(.*)', backend: {service: {name: cart}}}]}}]}
---
kind: HTTPRoute
spec:
  rules:
    - matches: [{path: {value: /u}}]
      filters: [{urlRewrite: {path: {replacePrefixMatch: /v2}}}]
      backendRefs: [{name: users}]",
    );
    check_file(
        "--- k8s/istio.yaml
kind: VirtualService
spec:
  gateways: [main]
  http:
    - {match: [{uri: {prefix: /c/}}], rewrite: {uri: /}, route: [{destination: {host: cart}}]}
    - {match: [{uri: {prefix: /u/}}], rewrite: {uri: /v2/}, route: [{destination: {host: users}}]}",
    );
}

#[test]
fn a_gateways_domain_is_not_outside() {
    let files = format!(
        "{COMPOSE}--- compose.prod.yaml
services:
  cart:
    labels:
      - traefik.http.routers.c.rule=Host(`shop.example`) && PathPrefix(`/c`)
      - traefik.http.routers.c.middlewares=strip
      - traefik.http.middlewares.strip.stripprefix.prefixes=/c"
    );
    check(
        &files,
        ROUTES,
        "web/a.ts GET https://shop.example/c/items/1 => cart/a.py GET /items/:id",
    );
}

#[test]
fn caddy() {
    let files = format!(
        "{COMPOSE}--- Caddyfile\n:80 {{\nreverse_proxy users\nhandle_path /c/* {{\nreverse_proxy cart:80\n}}\n}}"
    );
    let senders = "web/a.ts GET /c/items/1 => cart/a.py GET /items/:id
                   web/a.ts GET /items/1 => users/a.py GET /items/:id";
    check(&files, ROUTES, senders);
}

#[test]
fn development_servers() {
    let proxy = |source, target: &str, rewrites| ProxyDraft {
        file: "web/vite.config.ts".to_owned(),
        source,
        target: target.to_owned(),
        rewrites,
    };
    let proxies = vec![
        proxy(
            ProxySource::Prefix("/c".to_owned()),
            "http://localhost:8001",
            vec![("^/c".to_owned(), String::new())],
        ),
        proxy(ProxySource::Template("/u/:path*".to_owned()), "http://users/v2/:path*", Vec::new()),
    ];
    check_gateway(Drafts { proxies, ..Drafts::default() }, "");
    check_file(
        r#"--- web/proxy.conf.json
{"/c/*": {"target": "http://cart", "pathRewrite": {"^/c": ""}}, "/u": {"target": "http://users/v2", "pathRewrite": {"^/u": ""}}}"#,
    );
}

#[test]
fn gateways_chain_and_a_loop_ends() {
    let files = format!(
        "{COMPOSE}--- web/nginx.conf\nlocation /a/ {{ proxy_pass http://users/; }} location /loop {{ proxy_pass http://web; }}
--- users/nginx.conf\nlocation /b/ {{ proxy_pass http://cart/; }}"
    );
    let senders = "web/a.ts GET /a/b/items/1 => cart/a.py GET /items/:id\nweb/b.ts GET /loop => unknown-target";
    check(&files, ROUTES, senders);
}

#[test]
fn nginx_takes_the_longest_prefix_before_it_asks_for_a_caret() {
    check_file(
        "--- proxy/nginx.conf
server { location ^~ / { proxy_pass http://web; }
  location /c/ { proxy_pass http://cart/; }
  location ^~ /u/ { proxy_pass http://web;
    location ~ ^/u/(items.*)$ { proxy_pass http://users/v2/$1; } }
  location ~ ^/u/ { proxy_pass http://cart; } }",
    );
}

#[test]
fn nginx_rewrites_stop_or_start_over_by_their_flags() {
    check_file(
        "--- proxy/nginx.conf
server { rewrite ^/u/(.*)$ /people/$1 last;
  location /people/ { rewrite ^/people/(.*)$ /v2/$1; proxy_pass http://cart; }
  location /v2/ { rewrite ^/v2/gone$ /other break; proxy_pass http://users; }
  location /c/ { rewrite ^/c(/.*)$ $1 break; rewrite ^/items /no break; proxy_pass http://cart/no/; } }",
    );
}

#[test]
fn nginx_files_include_each_other() {
    check_file(
        "--- proxy/nginx.conf
http { include pools.conf; server { include /etc/nginx/places/*.conf; include nginx.conf; } }
--- proxy/pools.conf
upstream baskets { server cart:80; }
--- proxy/places/all.conf
location /c/ { rewrite ^/c/old/(.*)$ /$1 break; proxy_pass http://baskets/; }
location /u/ { rewrite ^/u(/.*)$ $1 break; proxy_pass http://users/v2$uri; }",
    );
}

#[test]
fn caddy_runs_its_directives_in_its_own_order() {
    check_file(
        "--- Caddyfile
(baskets) {
  reverse_proxy {
    to cart:80
  }
  uri strip_prefix /c
}
:80 {
  handle {
    reverse_proxy web
  }
  @people {
    path_regexp one ^/u/(.*)$
    not method PUT
  }
  handle @people {
    rewrite @people /v2/{re.one.1}
    reverse_proxy users
  }
  handle /c/* {
    import baskets
  }
}",
    );
}

#[test]
fn traefik_files_chain_middlewares_and_negate_matchers() {
    check_file(
        "--- edge/dynamic.yml
http:
  routers:
    rest: {rule: '!PathPrefix(`/u`) && (PathPrefix(`/c`) || Method(`PATCH`))', service: baskets, middlewares: [strip]}
    people: {rule: 'PathPrefix(`/`)', service: users, middlewares: [both]}
  middlewares:
    both: {chain: {middlewares: [strip, version]}}
    strip: {stripPrefix: {prefixes: [/c, /u]}}
    version: {addPrefix: {prefix: /v2}}
  services:
    baskets: {loadBalancer: {servers: [{url: 'http://cart:80'}]}}",
    );
}
