//! What each front end makes of small pieces of code.

mod go;
mod java;
mod markup;
mod python;
mod render;
mod rust;
mod script;
mod shared;
