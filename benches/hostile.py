"""Files that are made to exhaust an indexer. Each function puts one kind into a folder."""

import os
from collections.abc import Callable
from pathlib import Path

DEEP = 100_000

Maker = Callable[[Path], None]


def files(contents: Callable[[], dict[str, str]]) -> Maker:
    def write(root: Path) -> None:
        for name, text in contents().items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)

    return write


def nested(before: str, opening: str, inside: str, closing: str, after: str = "") -> str:
    """One level on each line, so that the file is not taken for minified."""
    return (
        f"{before}{f'{opening}{os.linesep}' * DEEP}{inside}{f'{closing}{os.linesep}' * DEEP}{after}"
    )


def links(root: Path) -> None:
    (root / "loop").symlink_to(".")
    (root / "a.py").symlink_to("b.py")
    (root / "b.py").symlink_to("a.py")
    (root.parent / "outside.py").write_text("def outside(): pass\n")
    (root / "out.py").symlink_to("../outside.py")
    (root / "up").symlink_to("..")


def fifos(root: Path) -> None:
    for name in ("pipe.py", ".gitignore", "package.json", "notes.md"):
        os.mkfifo(root / name)


def deep_folders(root: Path) -> None:
    folder = root
    for _ in range(600):
        folder /= "d"
        folder.mkdir()
    (folder / "deep.py").write_text("def deep(): pass\n")


def doubling(declare: str, send: str) -> str:
    steps = (declare.format(f"s{n + 1}", f"s{n} + s{n}") for n in range(200))
    return "\n".join([declare.format("s0", "'/ab'"), *steps, send])


def alias_bomb() -> str:
    levels = (f"x{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(40))
    return "\n".join(["x0: &a0 [lol]", *levels, "services:\n  web:\n    environment: *a40\n"])


def cycles() -> dict[str, str]:
    count = 2000
    python = "from m{1} import *\nfrom m{1} import C{1}, x\nclass C{0}(C{1}):\n    def f(self): self.g(); x(); y()\n"
    script = "export * from './t{1}'\nimport {{T{1}, x}} from './t{1}'\nexport class T{0} extends T{1} {{ f() {{ this.g(); x() }} }}\n"
    ring = [(n, (n + 1) % count) for n in range(count)]
    return {
        **{f"m{n}.py": python.format(n, following) for n, following in ring},
        **{f"t{n}.ts": script.format(n, following) for n, following in ring},
        "A.java": "class A extends B { void f() { g(); } } class B extends A {}",
        "a.go": "package a\ntype A struct{ B }\ntype B struct{ A }\nfunc f(a A) { a.g() }\n",
        "lib.rs": "use a::*; mod a { pub use super::*; } type T = T; fn f(t: T) { t.g(); h() }",
        "A.cs": "partial class A : B { void F() { G(); } } class B : A { }",
        "K.kt": "class K : L() { fun f() = g() }\nclass L : K()\ntypealias T = T\n",
        "a.php": "<?php trait T { use T; } class A extends A { use T; function f() { $this->g(); } }",
        "a.rb": "module M\n include M\nend\nclass A < A\n include M\n def f = yield(f { |it| it.g })\nend\n",
        "tsconfig.json": '{"extends": "./tsconfig.json"}',
    }


def mounts() -> str:
    """Each router is mounted twice on the next, which gives 2 to the 60th paths."""
    head = (
        "from fastapi import APIRouter, FastAPI\nr0 = APIRouter()\n@r0.get('/x')\ndef x(): pass\n"
    )
    step = "r{1} = APIRouter()\nr{1}.include_router(r{0}, prefix='/a')\nr{1}.include_router(r{0}, prefix='/b')\n"
    return (
        head + "".join(step.format(n, n + 1) for n in range(60)) + "FastAPI().include_router(r60)\n"
    )


def concerns() -> str:
    """Each of Rails's concerns uses the last twice."""
    step = "concern :c{1} do\n resources :a, concerns: :c{0}\n resources :b, concerns: :c{0}\nend\n"
    steps = "".join(step.format(n, n + 1) for n in range(60))
    return f"Rails.application.routes.draw do\n{steps}concerns :c60\nend\n"


def wrappers() -> str:
    """Each wrapper calls the last twice."""
    step = "def w{1}(url):\n    w{0}(url + '/a')\n    w{0}(url + '/b')\n"
    steps = "".join(step.format(n, n + 1) for n in range(60))
    return f"import requests\ndef w0(url):\n    requests.get(url)\n{steps}w60('/start')\n"


HOSTILE: dict[str, Maker] = {
    "link loops, links out of the root": links,
    "FIFOs": fifos,
    "600 nested folders": deep_folders,
    "nesting, Python": files(lambda: {"a.py": nested("x = ", "f(", "1", ")")}),
    "nesting, TypeScript": files(lambda: {"a.ts": nested("x = ", "() => {", "f()", "}")}),
    "nesting, JSX": files(lambda: {"a.tsx": nested("x = ", "<A>", "", "</A>")}),
    "nesting, Java": files(lambda: {"A.java": nested("", "class A {", "", "}")}),
    "nesting, Go": files(lambda: {"a.go": nested("package a\nfunc f() {", "if x {", "", "}", "}")}),
    "nesting, Rust": files(lambda: {"a.rs": nested("fn f() {", "m!(", "1", ")", "}")}),
    "nesting, C#": files(lambda: {"A.cs": nested("", "class A {", "", "}")}),
    "nesting, Kotlin": files(lambda: {"A.kt": nested("val x = ", "run {", "f()", "}")}),
    "nesting, PHP": files(lambda: {"a.php": nested("<?php $x = ", "f([", "1", "])", ";")}),
    "nesting, Ruby": files(lambda: {"a.rb": nested("", "f do", "g", "end")}),
    "nesting, never closed": files(lambda: {"a.js": nested("", "([{", "", "")}),
    "nesting, configuration": files(
        lambda: {
            "package.json": nested("", '{"a":', "1", "}"),
            "compose.yaml": nested("services: ", " [", "1", " ]"),
            "Cargo.toml": nested("a = ", "[", "1", "]"),
            "pom.xml": nested("", "<a>", "", "</a>"),
            "nginx.conf": nested("", "location / {", "", "}"),
            "a.proto": nested("", "message A {", "", "}"),
        }
    ),
    "nesting, just within the limit": files(
        lambda: {"A.java": "class A { void f() { g(); }\n" * 4000 + "}\n" * 4000}
    ),
    "a chain of 100,000 calls": files(lambda: {"a.js": "x\n" + ".f()\n" * DEEP}),
    "a 50 MB line": files(
        lambda: dict.fromkeys(["a.js", "a.md", "package.json"], "x" * 50_000_000)
    ),
    "the densest file that is read": files(lambda: {"a.py": "f(a,b)\n" * 590_000}),
    "100,000 namesakes": files(lambda: {"a.py": "def f(): f()\n" * DEEP}),
    "100,000 stores": files(lambda: {"a.js": "let x = a;\n" + "if (x) x = x.f();\n" * DEEP}),
    "import and inheritance cycles": files(cycles),
    "strings that double": files(
        lambda: {
            "a.py": "import requests\n" + doubling("{} = {}", "requests.get(s200)"),
            "a.ts": doubling("const {} = {}", "fetch(s200)"),
            ".env": "A0=ab\n" + "".join(f"A{n + 1}=${{A{n}}}${{A{n}}}\n" for n in range(200)),
            "b.ts": "fetch(process.env.A200 + '/x')",
        }
    ),
    "mounts that double": files(lambda: {"a.py": mounts()}),
    "concerns that double": files(lambda: {"config/routes.rb": concerns()}),
    "wrappers that double": files(lambda: {"a.py": wrappers()}),
    "a YAML alias bomb": files(lambda: {"compose.yaml": alias_bomb()}),
    "30,000 ignore patterns": files(
        lambda: {".gitignore": "".join(f"**/a{n}*/*b*c*[de]*\n" for n in range(30_000))}
    ),
}
