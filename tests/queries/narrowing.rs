//! No answer has a path that no request can take.

use serde_json::json;

use super::rows;
use crate::support::Project;

const SHELVES: &str = "\
package main
import \"net/http\"
type Item interface{ Drop() }
type Book struct{}
type Disc struct{}
func log() {}
func pulp() {}
func (*Book) Drop() { pulp(); log() }
func (*Disc) Drop() { log() }
func drop(item Item) { item.Drop() }
type Shelf struct{ Blank func() Item }
func (s *Shelf) Remove(http.ResponseWriter, *http.Request) { drop(s.Blank()) }
func main() {
	books := &Shelf{Blank: func() Item { return &Book{} }}
	discs := &Shelf{Blank: func() Item { return &Disc{} }}
	http.HandleFunc(\"DELETE /books\", books.Remove)
	http.HandleFunc(\"DELETE /discs\", discs.Remove)
}
";

fn shelves() -> Project {
    Project::new([("go.mod", "module shelves"), ("main.go", SHELVES)])
}

#[test]
fn a_flow_follows_the_type_that_its_route_is_built_with() {
    let steps = rows(&shelves().call("trace", json!({"from": "DELETE /discs"})), "name line");
    assert!(steps.contains(&"Drop 9".to_owned()), "{steps:?}");
    assert!(!steps.contains(&"Drop 8".to_owned()), "{steps:?}");
}

#[test]
fn no_path_leads_through_another_routes_type() {
    let project = shelves();
    let path = |from| rows(&project.call("trace", json!({"from": from, "to": "pulp"})), "name");
    assert_eq!(path("DELETE /books"), ["DELETE /books", "Remove", "drop", "Drop", "Drop", "pulp"]);
    assert_eq!(path("DELETE /discs"), [""; 0]);
}

#[test]
fn a_change_reaches_the_routes_of_each_type_that_runs_it() {
    let project = shelves();
    let routes = |changed| {
        let mut names = rows(&project.call("impact", json!({"ids": [changed]})), "name");
        names.retain(|name| name.starts_with("DELETE"));
        names
    };
    assert_eq!(routes("pulp"), ["DELETE /books"]);
    assert_eq!(routes("log"), ["DELETE /books", "DELETE /discs"]);
}

#[test]
fn to_use_a_type_is_not_to_run_what_it_is_derived_from() {
    let source = "\
function stamp() {}
const table = { lend: () => stamp() };
export type Table = typeof table;
export function unrelated(keys: keyof Table) {}
";
    let answer = Project::new([("a.ts", source)]).call("impact", json!({"ids": ["stamp"]}));
    assert!(!rows(&answer, "name").contains(&"unrelated".to_owned()), "{answer}");
}

const OVENS: &str = "\
class Oven:
    def bake(self): self.heat()
    def heat(self): ...
class Gas(Oven):
    def bake(self): ...
    def heat(self): ...
class Wood(Oven):
    def heat(self): ...
def on_wood(oven: Wood): oven.bake()
def on_any(oven: Oven): oven.bake()
";

#[test]
fn a_method_that_is_called_on_a_subclass_reaches_no_siblings_override() {
    let project = Project::new([("ovens.py", OVENS)]);
    let flow = |from| rows(&project.call("trace", json!({"from": from})), "name line");
    assert_eq!(flow("on_wood"), ["on_wood 9", "bake 2", "heat 3", "heat 8"]);
    assert!(flow("on_any").contains(&"bake 5".to_owned()));
    assert_eq!(rows(&project.call("impact", json!({"ids": ["Gas.bake"]})), "name"), ["on_any"]);
}

#[test]
fn a_base_class_with_many_subclasses_sends_for_each_caller() {
    let mut source = String::from(
        "export class Resource { path = ''; list() { return fetch(this.path); } }\n\
         export const show = () => new Kind7().list();\n",
    );
    for at in 0..60 {
        source += &format!("class Kind{at} extends Resource {{ path = '/kind{at}'; }}\n");
    }
    let answer = Project::new([("a.ts", source)]).call("trace", json!({"from": "show"}));
    assert!(rows(&answer, "name").contains(&"GET /kind7".to_owned()), "{answer}");
}
