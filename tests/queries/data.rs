//! Tables, settings, guards and bodies, in each tool.

use serde_json::json;

use super::*;

const SERVER: &str = r#"import os, sqlite3
from fastapi import Depends, FastAPI
from pydantic import BaseModel, Field
app, db = FastAPI(), sqlite3.connect(os.environ["DB_FILE"])
def signed_in(): ...
class Order(BaseModel):
    sku: str
    count: int = Field(alias="quantity")
    note: str = ""
@app.post("/orders", dependencies=[Depends(signed_in)])
def place(order: Order) -> Order:
    db.execute("INSERT INTO orders (sku) VALUES (?)", [order.sku])
@app.get("/dump")
def dump(table: str):
    db.execute(f"SELECT * FROM {table}")
    return os.getenv("REGION")
"#;

const PAGE: &str = r#"import axios from "axios";
interface Order { sku: string; quantity: number; note: string }
export async function buy(sku: string) {
  const { data } = await axios.post<Order>("http://api/orders", { sku, quantity: 1 });
  return data.note;
}
"#;

fn compose(api: &str, reports: &str) -> String {
    format!(
        "services:\n  api:\n    build: api\n    environment:\n      REGION: north\n      DB_HOST: {api}\n  \
         reports:\n    build: reports\n    environment: [DB_HOST={reports}]\n"
    )
}

fn studio() -> Project {
    Project::new([
        ("compose.yaml", compose("db", "db").as_str()),
        ("schema.sql", "CREATE TABLE orders (sku text);\n"),
        ("api/app.py", SERVER),
        ("reports/sum.py", "def total(db):\n    db.execute('SELECT count(*) FROM orders')\n"),
        ("web/package.json", r#"{"name": "web"}"#),
        ("web/page.ts", PAGE),
        ("web/app/about/route.ts", "import 'next/server';\nexport function GET() {}\n"),
    ])
}

#[test]
fn a_trace_goes_from_the_page_to_the_table_and_impact_goes_back() {
    let project = studio();
    let trace = project.stdout(&["trace", "buy"]);
    assert!(trace.contains("line 12 writes table orders: db.execute("), "{trace}");
    let impact = project.call("impact", json!({"ids": "orders"}));
    for name in ["place", "total", "POST /orders", "buy"] {
        assert!(rows(&impact, "name").contains(&name.to_owned()), "{name}: {impact}");
    }
    assert_eq!(impact["coverage"]["unread_queries"], 1);
    let unread = json!({"kind": "unresolved", "filter": {"reason": "unread-query"}});
    assert_eq!(rows(&project.call("find", unread), "file line"), ["api/app.py 15"]);
}

#[test]
fn services_share_a_table_until_the_deployment_gives_them_two_databases() {
    let project = studio();
    assert!(project.stdout(&["overview"]).contains("orders [written by api, read by reports]"));
    project.write("compose.yaml", compose("db", "warehouse"));
    let tables = rows(&project.call("find", json!({"kind": "table"})), "name database");
    assert_eq!(tables, ["orders db", "orders warehouse", "orders"]);
    assert!(!project.stdout(&["overview"]).contains("shared tables"));
}

#[test]
fn a_setting_has_its_assignments_and_its_readers_and_one_that_is_missing_is_a_note() {
    let project = studio();
    let uses = project.call("uses", json!({"name": "REGION"}));
    assert_eq!(
        rows(&uses, "file line kind"),
        ["api/app.py 16 reference", "compose.yaml 5 declaration"]
    );
    let findings = || rows(&project.call("check", json!({})), "severity kind subject/name");
    assert_eq!(findings(), ["note unset-setting DB_FILE"]);
    project.write("api/.env.example", "DB_FILE=\n");
    assert_eq!(findings(), [""; 0]);
}

#[test]
fn a_guard_is_found_by_its_name_whatever_it_is_given() {
    let routes = "<?php\nRoute::get('a', fn () => 1)->middleware('auth:api,web');\n\
        Route::get('b', fn () => 1)->middleware('author');\n";
    let project = Project::new([("routes/web.php", routes)]);
    for guard in ["auth", "auth:api", "web"] {
        let answer = project.call("find", json!({"kind": "route", "filter": {"guard": guard}}));
        assert_eq!(rows(&answer, "name"), ["GET /a"], "{guard}");
    }
}

#[test]
fn a_route_whose_guards_are_not_known_is_neither_open_nor_guarded() {
    let project = studio();
    let find = |filter| project.call("find", json!({"kind": "route", "filter": filter}));
    assert_eq!(rows(&find(json!({"guard": "signed_in"})), "name"), ["POST /orders"]);
    let open = find(json!({"not": {"guard": "signed_in"}}));
    assert_eq!(rows(&open, "name"), ["GET /dump"]);
    assert_eq!(open["coverage"]["routes_with_unknown_guards"], 1);
}

#[test]
fn a_required_field_must_be_sent_unless_the_body_is_not_wholly_known() {
    let project = studio();
    let errors =
        || rows(&project.call("check", json!({"filter": {"severity": "error"}})), "kind field");
    assert_eq!(errors(), [""; 0]);
    edit(&project, "web/page.ts", "{ sku, quantity: 1 }", "{ sku }");
    assert_eq!(errors(), ["field-not-sent quantity"]);
    edit(&project, "web/page.ts", "{ sku }", "{ sku, ...window.more }");
    assert_eq!(errors(), [""; 0]);
}

#[test]
fn a_renamed_field_breaks_the_lines_that_read_it() {
    let project = committed(studio());
    edit(&project, "api/app.py", "note: str", "remark: str");
    let gate = project.call("check", json!({"diff": "worktree"}));
    assert_eq!(rows(&gate, "severity kind field"), ["error field-not-returned note"]);
    assert!(project.stdout(&["impact", "--diff", "worktree"]).contains("page.ts:5"));
    assert_eq!(project.call("check", json!({}))["errors"], 1);
}

#[test]
fn a_field_that_is_optional_or_that_a_fetcher_may_add_need_not_be_returned() {
    let project = studio();
    let errors = || project.call("check", json!({}))["errors"].clone();
    edit(&project, "api/app.py", "note: str", "remark: str");
    assert_eq!(errors(), 1);
    edit(&project, "web/page.ts", "note: string", "note?: string");
    assert_eq!(errors(), 0);
    edit(&project, "web/page.ts", "note?: string", "note: string");
    edit(&project, "web/page.ts", "1 });", "1 }, { transformResponse: (it) => ({ note: it }) });");
    assert_eq!(errors(), 0);
}

#[test]
fn a_field_that_an_rpc_loses_is_listed_at_both_ends() {
    let project = committed(Project::copy_of("shop"));
    let rpc = project.call("describe", json!({"id": "/shop.inventory.Inventory/GetStock"}));
    assert_eq!(rpc["response"]["all"][0]["name"], "available");
    edit(&project, "proto/inventory.proto", "int32 available", "int32 on_hand");
    let gate = project.call("check", json!({"diff": "worktree"}));
    assert_eq!(
        rows(&gate, "severity kind field subject/service"),
        ["note field-gone available catalog", "note field-gone available inventory"]
    );
    assert!(project.stdout(&["impact", "--diff", "worktree"]).contains("catalog/src/stock.ts"));
}

#[test]
fn a_field_that_a_message_loses_breaks_the_listener_that_reads_it() {
    let project = Project::new([("shop/requirements.txt", "kafka-python\n")]);
    project.write(
        "shop/sell.py",
        "import json\nfrom kafka import KafkaProducer\ndef sell(sku):\n    \
         KafkaProducer().send('sold', json.dumps({'sku': sku, 'unit_price': 3}).encode())\n",
    );
    project.write("books/package.json", r#"{"name": "books"}"#);
    project.write(
        "books/books.ts",
        "import { EventPattern } from '@nestjs/microservices';\n\
         interface Sale { sku: string; unitPrice: number }\n\
         export class Books {\n  @EventPattern('sold')\n  enter(sale: Sale) {\n    return sale.unitPrice;\n  }\n}\n",
    );
    let project = committed(project);
    let gate = || project.call("check", json!({"diff": "worktree"}));
    edit(&project, "shop/sell.py", "'sku': sku", "'code': sku");
    assert_eq!(rows(&gate(), "field"), [""; 0], "nothing reads it");
    edit(&project, "shop/sell.py", "unit_price", "cents");
    assert_eq!(
        rows(&gate(), "severity kind field subject/line"),
        ["error field-gone unit_price 6"]
    );
    assert!(project.stdout(&["impact", "--diff", "worktree"]).contains("books.ts:6"));
}

#[test]
fn a_sender_that_shares_the_routes_type_is_told_of_a_renamed_field() {
    let project = committed(Project::new([
        ("package.json", r#"{"name": "site"}"#),
        ("film.ts", "export interface Film {\n  title: string;\n  status: string;\n}\n"),
        (
            "server.ts",
            "import express from 'express';\nimport type { Film } from './film';\n\
             declare const film: Film;\nexpress().get('/film', (_, res) => res.json(film));\n",
        ),
        (
            "page.ts",
            "import useSWR from 'swr';\nimport type { Film } from './film';\n\
             export function page() {\n  const film: any = useSWR<Film>('/film').data;\n  return film.status;\n}\n",
        ),
    ]));
    edit(&project, "film.ts", "status", "stage");
    let gate = project.call("check", json!({"diff": "worktree"}));
    assert_eq!(rows(&gate, "kind field subject/line"), ["field-not-returned status 5"]);
}

#[test]
fn a_table_is_a_candidate_among_the_associations_of_its_name() {
    let source = "class Pot < ActiveRecord::Base\nend\n\
        class Kiln < ActiveRecord::Base\n  has_many :pots\nend\n\
        class Shelf < ActiveRecord::Base\n  has_many :pots\nend\n";
    let project = Project::new([("app/models/all.rb", source)]);
    let kinds = |name| rows(&project.call("resolve", json!({"identifier": name})), "kind");
    assert_eq!(kinds("pots"), ["table", "symbol", "symbol"]);
    assert_eq!(kinds("table:pots"), ["table"]);
}

#[test]
fn a_write_of_a_row_of_any_type_is_counted_in_an_answer_about_a_table() {
    let source = "package store\nimport \"gorm.io/gorm\"\ntype Pot struct{ gorm.Model }\n\
        func Drop(db *gorm.DB) { db.Delete(&Pot{}) }\n\
        func Keep[T any](db *gorm.DB, row T) { db.Create(&row) }\n\
        func Look[T any](db *gorm.DB, row T) { db.First(&row) }\n";
    let project = Project::new([("store.go", source)]);
    let writers = json!({"ids": "pots", "direction": "in", "edge_types": ["WRITES"]});
    assert_eq!(project.call("neighbors", writers)["coverage"]["unread_queries"], 1);
    let unread = json!({"kind": "unresolved", "filter": {"reason": "unread-query"}});
    assert_eq!(rows(&project.call("find", unread), "file line"), ["store.go 5"]);
}
