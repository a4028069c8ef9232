//! A `.pyi` file beside its source gives the types, and the source stays what is called.

use roadsign_facts::{DeclId, ExprId};

use crate::layout::{keys, paths};
use crate::{DeclRef, Evaluator, Space, Value};

/// The declaration of the same name and place in the file with the other `extension`.
fn twin(ev: &mut Evaluator<'_>, declared: DeclRef, extension: &str) -> Option<DeclRef> {
    if declared.decl == DeclId::MODULE {
        let stem = paths::stem(ev.path(declared.file));
        let mut files = ev.listed(keys::at(stem)).iter().copied();
        return files.find(|&it| ev.path(it).ends_with(extension)).map(DeclRef::module);
    }
    let (around, name) = (ev.container(declared), ev.name_of(declared));
    let around = ev.deeper(|ev| twin(ev, around, extension))?;
    ev.bound_in(around, name, Space::Value).last().copied()
}

/// The type that the stub gives a function's result, a variable or a parameter.
pub(super) fn stated_type(ev: &mut Evaluator<'_>, declared: DeclRef) -> Option<Value> {
    if !ev.path(declared.file).ends_with(".py") {
        return None;
    }
    let stub = twin(ev, declared, ".pyi")?;
    let ty = Some(ev.decl(stub).ty).filter(|&ty| ty != ExprId::NONE)?;
    Some(ev.annotation(stub.file, ty)).filter(|&it| it != Value::Unknown)
}

/// The class of the source that a stub's class describes.
pub(super) fn described(ev: &mut Evaluator<'_>, class: DeclRef) -> Option<DeclRef> {
    let found = ev.path(class.file).ends_with(".pyi").then(|| twin(ev, class, ".py"))??;
    (ev.decl(found).kind == ev.decl(class).kind).then_some(found)
}
