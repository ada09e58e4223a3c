//! Lists a file's pages. lopdf's own list skips a broken page, which would renumber all those after it.

use std::collections::HashSet;

use lopdf::{Document, Object, ObjectId};

use crate::{Fault, limits};

pub fn pages(document: &Document) -> Result<Vec<ObjectId>, Fault> {
    let damaged = |_| Fault::Damaged;
    let mut pending = vec![document.catalog().and_then(|catalog| catalog.get(b"Pages")).map_err(damaged)?];
    let mut branches = HashSet::new();
    let mut pages = Vec::new();
    while let Some(reference) = pending.pop() {
        let id = reference.as_reference().map_err(damaged)?;
        let node = document.get_dictionary(id).map_err(damaged)?;
        if node.has_type(b"Page") {
            pages.push(id);
        } else {
            let kids = node.get_deref(b"Kids", document).and_then(Object::as_array).map_err(damaged)?;
            // A list of kids that is met twice is part of a cycle, or multiplies the pages without end.
            if !branches.insert(std::ptr::from_ref(kids)) {
                return Err(Fault::Damaged);
            }
            pending.extend(kids.iter().rev());
        }
        if pages.len() > limits::PAGES {
            return Err(Fault::TooManyPages(limits::PAGES));
        }
    }
    if pages.is_empty() { Err(Fault::Damaged) } else { Ok(pages) }
}
