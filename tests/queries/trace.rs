use serde_json::json;

use super::{rows, shop};
use crate::support::Project;

#[test]
fn a_flow_crosses_dispatch_http_grpc_and_messages_in_source_order() {
    let answer = shop().call("trace", json!({"from": "placeOrder"}));
    assert_eq!(answer["services"], json!(["web", "orders", "catalog", "inventory", "payments"]));
    let mut steps = rows(&answer, "edge/type name").into_iter();
    for expected in [
        "HTTP_CALLS POST /orders",
        "EXPOSES create",
        "OVERRIDES place",
        "EXPOSES getProduct",
        "EXPOSES GetStock",
        "EXPOSES create_charge",
        "EXPOSES send_receipt",
        "ASYNC_CALLS order-placed",
        "EXPOSES reserveOrdered",
    ] {
        assert!(steps.any(|step| step == expected), "{expected} is missing or out of order");
    }
}

const LOOP: &str = "\
class Cart:
    def get_size(self):
        return 1
def log_error(text): ...
def leaf(): ...
def shared():
    leaf()
def again(n):
    shared()
    start(Cart())
def start(cart: Cart):
    log_error(cart.get_size())
    shared()
    again(1)
";

#[test]
fn noise_and_repeats_are_folded_and_cycles_are_marked() {
    let answer = Project::new([("a.py", LOOP)]).call("trace", json!({"from": "start"}));
    assert_eq!(
        rows(&answer, "depth name fold"),
        ["0 start", "1 shared", "2 leaf", "1 again", "2 shared repeat", "2 start cycle"]
    );
    assert_eq!(
        (&answer["folded"], &answer["helpers"], &answer["results"][3]["source"]),
        (&json!(2), &json!(1), &json!("again(1)"))
    );
}

#[test]
fn a_step_at_the_depth_says_how_much_is_below_it() {
    let answer = Project::new([("a.py", LOOP)]).call("trace", json!({"from": "start", "depth": 1}));
    assert_eq!(rows(&answer, "name fold more"), ["start", "shared more 1", "again more 3"]);
}

#[test]
fn a_small_budget_keeps_the_way_to_another_service() {
    let answer = shop().call("trace", json!({"from": "POST /orders", "budget": 600}));
    assert!(rows(&answer, "service").contains(&"inventory".to_owned()), "{answer}");
    assert!(rows(&answer, "fold").contains(&"more".to_owned()));
}

#[test]
fn only_the_shortest_paths_are_shown_and_all_of_them() {
    let code = "def end(): ...\ndef left(): end()\ndef right(): end()\ndef far(): left()\n\
        def start():\n    far()\n    right()\n    left()\n";
    let project = Project::new([("a.py", code)]);
    let paths = project.call("trace", json!({"from": "start", "to": "end"}));
    assert_eq!(rows(&paths, "depth name"), ["0 start", "1 right", "2 end", "1 left", "2 end"]);
    let none = project.call("trace", json!({"from": "end", "to": "start"}));
    assert_eq!((&none["total"], &none["reverse_path"]), (&json!(0), &json!(true)));
    assert_eq!(
        project.call("trace", json!({"from": "start", "to": "end", "depth": 1}))["total"],
        0
    );
}

#[test]
fn a_path_crosses_services_and_may_end_in_a_class() {
    let answer = shop().call("trace", json!({"from": "BuyButton", "to": "CardNetwork"}));
    let names = rows(&answer, "name");
    assert!(
        names.contains(&"POST /v1/charges".into()) && names.contains(&"capture".into()),
        "{names:?}"
    );
}

#[test]
fn a_write_through_generated_code_is_the_callers_effect() {
    let rows_code = "package a\ntype Draft struct{}\n\
        func (d *Draft) SetName() *Draft { return d }\nfunc (d *Draft) Save() {}\n";
    let caller = "package a\nfunc keep(d *Draft) {\n\td.SetName()\n\td.Save()\n}\n";
    let project = Project::new([("rows_gen.go", rows_code), ("a.go", caller)]);
    let answer = project.call("trace", json!({"from": "keep"}));
    assert_eq!(rows(&answer, "name effect/line"), ["keep 4"]);
}

#[test]
fn what_a_constructor_sets_up_is_folded_unless_it_is_all_that_happens() {
    let source = "function token() { fetch('/token'); }\nclass Api { constructor() { token(); } }\n\
        function drop() { new Api(); fetch('/pots'); }\nfunction open() { new Api(); }\n";
    let project = Project::new([("a.js", source)]);
    let sends_for_a_token = |from| {
        rows(&project.call("trace", json!({"from": from})), "name").contains(&"GET /token".into())
    };
    assert_eq!([sends_for_a_token("drop"), sends_for_a_token("open")], [false, true]);
}

#[test]
fn a_write_in_an_inner_function_is_shown_once() {
    let source = "import db from 'db';\nexport function outer() {\n\
        const inner = () => {\n db.table().insert(1);\n};\ninner();\n}\n";
    let answer = Project::new([("a.js", source)]).call("trace", json!({"from": "outer"}));
    assert_eq!(rows(&answer, "name effect/line"), ["outer", "inner 4"]);
}

#[test]
fn a_call_of_a_repository_that_a_library_implements_is_an_effect() {
    let source = "interface PotMapper { int deletePot(); int countPots(); }\n\
        class Shelf { PotMapper pots; void clear() {\npots.deletePot();\npots.countPots();\n} }\n";
    let answer = Project::new([("Shelf.java", source)]).call("trace", json!({"from": "clear"}));
    assert_eq!(rows(&answer, "name effect/line")[0], "clear 3");
}

#[test]
fn a_write_on_an_untyped_client_is_an_effect_and_a_query_is_none() {
    let source = "import { PrismaClient } from './generated/prisma/client';\n\
        const prisma = new PrismaClient();\n\
        function keep() { return prisma.pot.update({}); }\n\
        async function drop(db) { await db.pots.delete(1); }\n\
        function forget(seen) { seen.delete(1); }\n\
        function look() { return prisma.selectFrom('pots').execute(); }\n\
        export function all() { keep(); drop(); forget(); look(); }\n";
    let answer = Project::new([("a.js", source)]).call("trace", json!({"from": "all"}));
    assert_eq!(rows(&answer, "name effect/line"), ["all", "keep 3", "drop 4", "forget", "look"]);
}

#[test]
fn a_save_that_is_left_to_a_library_is_an_effect_and_a_change_of_parameters_is_none() {
    let source = "from lib import Base, query_params\nclass Pot(Base):\n    def save(self):\n\
        \x20       super().save()\ndef keep():\n    query_params.delete('a')\n    Pot().save()\n";
    let answer = Project::new([("a.py", source)]).call("trace", json!({"from": "keep"}));
    let rows = rows(&answer, "name effect/line");
    assert!(rows[0] == "keep" && rows.contains(&"save 4".into()), "{rows:?}");
}

#[test]
fn the_trail_is_lost_at_a_route_with_no_handler() {
    let routes = "Rails.application.routes.draw do\n  get '/pots', to: 'gone#index'\nend\n";
    let project = Project::new([("config/routes.rb", routes)]);
    let text = project.stdout(&["trace", "GET /pots"]);
    assert!(text.contains("trail lost"), "{text}");
    let text = project.stdout(&["describe", "GET /pots"]);
    assert!(text.contains("handler: a library's, or not found"), "{text}");
}

#[test]
fn rubys_send_and_a_path_helper_are_no_effects() {
    let source = "class Pots < ActionController::Base\n  def show(name)\n    send(name)\n\
        destroy_pot_path\n  end\n  def drop\n    send_data(1)\n    show(1)\n  end\nend\n";
    let answer = Project::new([("pots.rb", source)]).call("trace", json!({"from": "drop"}));
    assert_eq!(rows(&answer, "name effect/line"), ["drop 7", "show"]);
}

#[test]
fn the_trail_is_not_lost_at_a_write_of_a_table() {
    let source = "export class Notes { upsert() {} }\n\
        export async function keep(prisma) { await prisma.pot.upsert({}); }\n";
    let schema = "model Pot {\n  id Int @id\n}\n";
    let text =
        Project::new([("a.ts", source), ("schema.prisma", schema)]).stdout(&["trace", "keep"]);
    assert!(text.contains("writes table Pot") && !text.contains("trail lost"), "{text}");
}

#[test]
fn a_function_that_many_tests_call_is_no_utility_and_a_long_setter_is_folded() {
    let source = "<?php\nclass Pot {\n  function setGlaze($glaze)\n  {\n    $this->glaze = $glaze;\n\n\
        return $this;\n  }\n}\nfunction bake() {}\n\
        function fire(Pot $pot, Doctrine\\ORM\\EntityManager $rows) {\n  $pot->setGlaze(1);\n\
        bake();\n  $rows->commit();\n  $rows->createQueryBuilder();\n}\n";
    let calls: String = (0..30).map(|it| format!("function use{it}() {{ bake(); }}\n")).collect();
    let steps = |users| {
        let project = Project::new([("a.php", source), (users, &format!("<?php\n{calls}"))]);
        rows(&project.call("trace", json!({"from": "fire"})), "name effect/line")
    };
    assert_eq!(steps("tests/BakeTest.php"), ["fire 14", "bake"]);
    assert_eq!(steps("src/users.php"), ["fire 14"]);
}
