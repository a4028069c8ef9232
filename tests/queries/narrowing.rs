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
    let labels = rows(&shelves().call("trace", json!({"from": "DELETE /discs"})), "label");
    assert!(labels.contains(&"Disc.Drop".to_owned()), "{labels:?}");
    assert!(!labels.contains(&"Book.Drop".to_owned()), "{labels:?}");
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
