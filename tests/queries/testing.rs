//! Which tests `impact` lists, and the commands that run them.

use serde_json::{Value, json};

use super::{committed, edit, rows};
use crate::support::Project;

fn impact(project: &Project, id: &str) -> Value {
    project.call("impact", json!({"ids": [id], "budget": 100_000}))
}

fn test_files(project: &Project, id: &str) -> Vec<String> {
    let answer = impact(project, id);
    let files = answer["test_files"].as_array().into_iter().flatten();
    let mut files: Vec<_> = files.map(|it| it["file"].as_str().unwrap().to_owned()).collect();
    files.sort();
    files
}

fn commands(answer: &Value) -> Vec<String> {
    let spell = |command: &Value| {
        let args = command["args"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        format!("{}$ {}", command["folder"].as_str().unwrap(), args.collect::<Vec<_>>().join(" "))
    };
    answer["test_commands"].as_array().into_iter().flatten().map(spell).collect()
}

fn client_test(body: &str) -> String {
    format!(
        "from django.test import TestCase\nclass T(TestCase):\n    def test_it(self):\n        {body}\n"
    )
}

fn studio() -> Project {
    let views = "from django.shortcuts import redirect, render
from shop.forms import Order
def pots(request):
    return render(request, 'pots.html', load())
def order(request):
    Order(request.POST).is_valid()
    return redirect('pots')
";
    let urls = "from django.urls import path
from shop import views
urlpatterns = [path('pots/', views.pots, name='pots'), path('order/', views.order)]
";
    let forms = "from django import forms
class Size(forms.Field):
    def to_python(self, value): ...
class Order(forms.Form):
    size = Size()
";
    let admin = "from django.contrib import admin
class PotAdmin(admin.ModelAdmin):
    def get_queryset(self, request): ...
";
    let audit = "def log(): ...\nclass Audit:\n    def __call__(self, request):\n        log()\n";
    let base = "from django.test import TestCase
from shop.clay import wedge
class Base(TestCase):
    def setUp(self):
        wedge()
";
    let tests = [
        ("list", client_test("self.client.get('/pots/')")),
        ("order", client_test("self.client.post('/order/')")),
        ("follow", client_test("self.client.post('/order/', follow=True)")),
        ("landing", client_test("self.assertRedirects(self.client.post('/order/'), '/pots/')")),
        ("admin", client_test("self.client.get('/admin/shop/pot/')")),
        (
            "unit",
            "from tests.base import Base\nclass T(Base):\n    def test_it(self): ...\n".into(),
        ),
    ];
    let tests = tests.map(|(name, text)| (format!("site/tests/test_{name}.py"), text));
    let files = [
        ("site/manage.py", ""),
        ("site/settings.py", "ROOT_URLCONF = 'shop.urls'\nMIDDLEWARE = ['shop.audit.Audit']\n"),
        ("site/shop/views.py", views),
        ("site/shop/urls.py", urls),
        ("site/shop/forms.py", forms),
        ("site/shop/admin.py", admin),
        ("site/shop/audit.py", audit),
        ("site/shop/clay.py", "def wedge(): ...\nclass Pot:\n    def short_name(self): ...\n"),
        ("site/shop/templates/pots.html", "{{ pot.short_name }}"),
        ("site/tests/base.py", base),
    ];
    Project::new(files.into_iter().chain(tests.iter().map(|(path, text)| (&**path, &**text))))
}

fn named(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| format!("site/tests/test_{name}.py")).collect()
}

#[test]
fn tests_are_followed_through_what_a_framework_calls() {
    let studio = studio();
    assert_eq!(test_files(&studio, "Size.to_python"), named(&["follow", "landing", "order"]));
    assert_eq!(test_files(&studio, "PotAdmin.get_queryset"), named(&["admin"]));
    assert_eq!(test_files(&studio, "wedge"), ["site/tests/base.py", "site/tests/test_unit.py"]);
    assert_eq!(
        commands(&impact(&studio, "wedge")),
        ["site$ python manage.py test tests.test_unit"]
    );
}

#[test]
fn a_redirect_counts_for_the_tests_that_follow_it() {
    let studio = studio();
    assert_eq!(test_files(&studio, "views.pots"), named(&["follow", "landing", "list"]));
    assert_eq!(test_files(&studio, "short_name"), named(&["follow", "landing", "list"]));
    let answer = impact(&studio, "views.pots");
    assert!(!rows(&answer, "relation name").contains(&"route ANY /order/".into()), "{answer}");
}

#[test]
fn a_changed_template_affects_the_tests_of_its_views() {
    let studio = committed(studio());
    edit(&studio, "site/shop/templates/pots.html", "pot.", "best.");
    let answer = studio.call("impact", json!({"diff": "worktree"}));
    let tests = "tests.test_follow tests.test_landing tests.test_list";
    assert_eq!(commands(&answer), [format!("site$ python manage.py test {tests}")]);
}

#[test]
fn middleware_may_affect_any_test_and_the_answer_says_so() {
    let studio = studio();
    assert_eq!(
        test_files(&studio, "audit.log"),
        named(&["admin", "follow", "landing", "list", "order"])
    );
    let answer = impact(&studio, "audit.log");
    assert_eq!(answer["doubts"], json!([{"doubt": "any-test", "through": "MIDDLEWARE"}]));
    assert_eq!(commands(&answer), ["site$ python manage.py test"]);
    assert!(impact(&studio, "wedge")["doubts"].is_null());
}

#[test]
fn a_fixture_that_every_test_uses_runs_the_whole_suite() {
    let conftest = "import pytest\nfrom app import reset\n@pytest.fixture(autouse=True)\ndef clean():\n    reset()\n";
    let project = Project::new([("app.py", "def reset(): ...\n"), ("conftest.py", conftest)]);
    let answer = impact(&project, "reset");
    assert_eq!(answer["doubts"], json!([{"doubt": "any-test", "through": "clean"}]));
    assert_eq!(commands(&answer), ["$ pytest"]);
}

#[test]
fn each_runner_gets_its_own_command() {
    let java = "class CartTest { @Test void adds() { Cart.total(); } }";
    let script = "import { total } from './cart';\nit('adds', () => total());";
    let project = Project::new([
        ("py/pytest.ini", ""),
        ("py/manage.py", ""),
        ("py/cart.py", "def total(): ...\n"),
        ("py/test_cart.py", "from cart import total\ndef test_it(): total()\n"),
        ("jest/package.json", r#"{"devDependencies": {"jest": "29"}}"#),
        ("jest/cart.js", "export function total() {}"),
        ("jest/cart.test.js", script),
        ("vite/package.json", r#"{"devDependencies": {"vitest": "3"}}"#),
        ("vite/src/cart.ts", "export function total() {}"),
        ("vite/src/cart.spec.ts", script),
        ("go/go.mod", "module shop"),
        ("go/cart/cart.go", "package cart\nfunc Total() {}"),
        ("go/cart/cart_test.go", "package cart\nfunc TestTotal() { Total() }"),
        ("rs/Cargo.toml", "[package]\nname = \"shop\""),
        ("rs/src/lib.rs", "fn total() {}\n#[test]\nfn adds() { total() }"),
        ("maven/mvnw", "#!/bin/sh"),
        ("maven/cart/pom.xml", "<project/>"),
        ("maven/cart/src/main/java/Cart.java", "class Cart { static void total() {} }"),
        ("maven/cart/src/test/java/CartTest.java", java),
        ("gradle/build.gradle", ""),
        ("gradle/src/main/java/Cart.java", "class Cart { static void total() {} }"),
        ("gradle/src/test/java/CartTest.java", java),
        ("kt/build.gradle.kts", ""),
        ("kt/src/main/kotlin/Till.kt", "package till\nfun total() {}"),
        (
            "kt/src/test/kotlin/TillTest.kt",
            "package till\nclass TillTest {\n@Test fun adds() { total() }\n}",
        ),
        ("cs/Till.cs", "class Till { public static void Total() {} }"),
        (
            "cs/UnitTests/TillTests.cs",
            "class TillTests { [Fact] public void Adds() { Till.Total(); } }",
        ),
        ("php/composer.json", "{}"),
        ("php/Till.php", "<?php function total() {}"),
        ("php/tests/TillTest.php", "<?php class TillTest { function testAdds() { total(); } }"),
        ("rb/Gemfile", "gem 'rspec'"),
        ("rb/lib/till.rb", "class Till\n  def self.total; end\nend"),
        ("rb/spec/till_spec.rb", "describe Till do\n  it('adds') { Till.total }\nend"),
    ]);
    for (id, command) in [
        ("py/cart.py:total", "py$ pytest test_cart.py"),
        ("jest/cart.js:total", "jest$ npx jest cart.test.js"),
        ("vite/src/cart.ts:total", "vite$ npx vitest run src/cart.spec.ts"),
        ("go/cart/cart.go:Total", "go$ go test ./cart"),
        ("rs/src/lib.rs:total", "rs$ cargo test -- adds"),
        (
            "maven/cart/src/main/java/Cart.java:total",
            "maven$ ./mvnw test -pl cart -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=CartTest",
        ),
        ("gradle/src/main/java/Cart.java:total", "gradle$ gradle test --tests CartTest"),
        ("kt/src/main/kotlin/Till.kt:total", "kt$ gradle test --tests TillTest"),
        ("cs/Till.cs:Total", "$ dotnet test --filter=TillTests"),
        ("php/Till.php:total", "php$ vendor/bin/phpunit tests/TillTest.php"),
        ("rb/lib/till.rb:total", "rb$ bundle exec rspec spec/till_spec.rb"),
    ] {
        assert_eq!(commands(&impact(&project, id)), [command]);
    }
}

#[test]
fn a_long_command_names_folders_and_a_strange_name_stays_a_name() {
    let test = "from cart import total\ndef test_it(): total()\n";
    let many: Vec<_> = (0..60).map(|n| format!("tests/unit/test_number_{n}.py")).collect();
    let files = many.iter().map(|path| (path.as_str(), test));
    let project = Project::new(files.chain([("cart.py", "def total(): ...\n")]));
    assert_eq!(
        commands(&project.call("impact", json!({"ids": ["total"]}))),
        ["$ pytest tests/unit"]
    );

    let project = Project::new([("cart.py", "def total(): ...\n"), ("-x $(id)/test_a.py", test)]);
    let text = project.stdout(&["impact", "total"]);
    assert!(text.contains("run: pytest './-x $(id)/test_a.py'\n"), "{text}");
}

#[test]
fn an_unresolved_call_in_another_language_is_no_test_of_its_namesake() {
    let project = Project::new([
        ("kiln.py", "class Kiln:\n    def fire(self): ...\n"),
        ("test_kiln.py", "def test_it(kiln): kiln.fire()\n"),
        ("kiln.test.js", "it('fires', (kiln) => kiln.fire());"),
    ]);
    assert_eq!(test_files(&project, "Kiln.fire"), ["test_kiln.py"]);
}
