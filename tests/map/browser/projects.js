// The projects that the tests draw: copies of `testdata/`, and large ones that are generated.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
export const HOSTILE = '</script><img src=x onerror="window.hacked=1">';
export const SERVICES = 40;
export const ROUTES_EACH = 25;

const AREAS = ["cart", "billing", "search", "stock", "mail", "users", "prices", "reviews"];
const LAYERS = ["edge", "api", "core", "store", "audit"];
const FASTAPI = ["import requests", "from fastapi import FastAPI", "app = FastAPI()"];

/** @type {(root: string, path: string, text: string) => void} */
export function write(root, path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

/** @type {<T>(length: number, make: (at: number) => T) => T[]} */
export const times = (length, make) => Array.from({ length }, (_, at) => make(at));

/**
 * @param {string} root
 * @param {[name: string, lines: string[]][]} services each with its one file
 */
function writeServices(root, services) {
  for (const [name, lines] of services) write(root, `${name}/main.py`, `${lines.join("\n")}\n`);
  write(root, "compose.yaml", `services:\n${services.map(([name]) => `  ${name}: {build: ${name}}\n`).join("")}`);
}

/**
 * 40 services and 1,000 routes in layers, with drift and hostile names.
 * @param {string} root
 */
function layered(root) {
  /** @param {number} index */
  const name = (index) => `${AREAS[index % 8]}-${LAYERS[Math.floor(index / 8)]}`;
  /** @param {number} index */
  const source = (index) => {
    const below = [index + 8, 8 * Math.floor(index / 8) + 8 + ((index + 3) % 8)].filter((it) => it < SERVICES);
    const routes = times(ROUTES_EACH, (route) => {
      const callee = below[route % 2];
      const call = callee && route < 6 ? `requests.get(f"http://${name(callee)}/things${route}/{key}")` : "key";
      return `@app.get("/things${route}/{key}")\ndef thing${route}(key):\n    return ${call}  # ${HOSTILE}`;
    });
    return [
      ...FASTAPI,
      ...routes,
      index === 0 ? `def stale():\n    requests.delete("http://${name(8)}/things0/1")` : "",
    ];
  };
  writeServices(
    root,
    times(SERVICES, (index) => [name(index), source(index)]),
  );
  /** @type {(index: number, called: string) => string} */
  const stated = (index, called) => `[[service]]\nname = ${JSON.stringify(called)}\nroot = "${name(index)}"\n`;
  write(root, "roadsign.toml", stated(39, HOSTILE) + stated(38, "__proto__") + stated(37, "wide\u202e".repeat(60)));
}

/**
 * Services that each call three others, with no layers to them.
 * @param {number} size
 * @returns {(root: string) => void}
 */
const tangled = (size) => (root) => {
  /** @param {number} index */
  const calls = (index) => [1, 7, 20].map((step) => `    requests.get("http://service-${(index + step) % size}/ping")`);
  writeServices(
    root,
    times(size, (index) => [`service-${index}`, [...FASTAPI, '@app.get("/ping")', "def ping():", ...calls(index)]]),
  );
};

/**
 * 80 services that all send and hear one topic.
 * @param {string} root
 */
function chatty(root) {
  const lines = [
    "from kafka import KafkaConsumer, KafkaProducer",
    'def tell():\n    KafkaProducer().send("news", b"")',
    'def listen():\n    for message in KafkaConsumer("news"):\n        print(message)',
  ];
  writeServices(
    root,
    times(80, (index) => [`peer-${index}`, lines]),
  );
}

/**
 * A function of 200 lines, which calls another near its end.
 * @param {string} root
 */
function long(root) {
  const steps = times(200, (at) => (at === 150 ? "    finish()" : `    step_${at} = ${at}`));
  write(
    root,
    "a/rather/deeply/nested/folder/with_a_file_whose_name_goes_on_and_on.py",
    ["def finish():", "    pass", "def toil():", ...steps, ""].join("\n"),
  );
}

/**
 * @param {string} name
 * @returns {(root: string) => void}
 */
const copyOf = (name) => (root) => cpSync(join(REPOSITORY, "testdata", name), root, { recursive: true });

/** Each writes its project into a folder. */
export const PROJECTS = {
  shop: copyOf("shop"),
  depot: copyOf("map/depot"),
  kiln: copyOf("map/kiln"),
  empty: (/** @type {string} */ root) => void mkdirSync(root),
  layered,
  tangled: tangled(45),
  vast: tangled(300),
  chatty,
  long,
};
