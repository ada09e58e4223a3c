//! Copies pages into an empty document, taking only what is known to be needed to draw them.
//!
//! Deleting the other pages would leak them, through shared resources, bookmarks, metadata and much else. Here the
//! drawing instructions are parsed and written anew, a resource is copied only if an instruction names it, and a
//! dictionary keeps only the keys on a list. What is not understood is refused.

mod content;
mod layers;
mod operators;
mod page;
mod resources;
mod streams;
mod values;

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary, xref::XrefType};

use crate::{Fault, limits};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The pages look as they did.
    HandingOut,
    /// Only text is kept, nothing is compressed, and each pattern or mask is also a page, so that its text is read.
    Reading,
}

/// What it takes to draw something.
#[derive(Clone, Copy, Default)]
struct Work {
    steps: usize,
    text_bytes: usize,
}

struct Copier<'a> {
    source: &'a Document,
    target: Document,
    purpose: Purpose,
    /// The copy of each indirect value.
    values: HashMap<ObjectId, ObjectId>,
    /// The copy of each resource, by its address and that of the resources that it borrows for lack of its own.
    resources: HashMap<(*const Object, Option<*const Dictionary>), (ObjectId, Work)>,
    /// The patterns and masks in the copy.
    paints: Vec<ObjectId>,
    page_work: Work,
    decoded_bytes: usize,
    depth: usize,
}

pub fn copy_pages(source: &Document, pages: &[ObjectId], purpose: Purpose) -> Result<Vec<u8>, Fault> {
    let mut copier = Copier {
        source,
        target: Document::with_version("1.7"),
        purpose,
        values: HashMap::new(),
        resources: HashMap::new(),
        paints: Vec::new(),
        page_work: Work::default(),
        decoded_bytes: 0,
        depth: 0,
    };
    let mut copies = pages.iter().map(|&page| copier.page(page)).collect::<Result<Vec<_>, _>>()?;
    if purpose == Purpose::Reading {
        copies.extend(copier.pages_of_paints()?);
    }
    save(copier.target, copies)
}

fn save(mut target: Document, pages: Vec<Dictionary>) -> Result<Vec<u8>, Fault> {
    let tree = target.new_object_id();
    let mut kids = Vec::new();
    for mut page in pages {
        page.set("Type", "Page");
        page.set("Parent", tree);
        kids.push(Object::from(target.add_object(page)));
    }
    target.set_object(tree, dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids });
    let catalog = target.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    target.trailer.set("Root", catalog);
    target.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
    let mut bytes = Vec::new();
    target.save_to(&mut bytes).map_err(|_| Fault::Damaged)?;
    Ok(bytes)
}

impl<'a> Copier<'a> {
    /// The format treats a null, or a reference to nothing, like a missing entry.
    fn entry(&self, dictionary: &'a Dictionary, key: &str) -> Option<&'a Object> {
        dictionary.get_deref(key.as_bytes(), self.source).ok().filter(|value| !value.is_null())
    }

    fn name(&self, dictionary: &'a Dictionary, key: &str) -> Option<&'a [u8]> {
        self.entry(dictionary, key)?.as_name().ok()
    }

    fn dictionary(&self, dictionary: &'a Dictionary, key: &str) -> Option<&'a Dictionary> {
        self.entry(dictionary, key)?.as_dict().ok()
    }

    /// The items of an entry that may be one value or an array.
    fn items(&self, dictionary: &'a Dictionary, key: &str) -> &'a [Object] {
        match (self.entry(dictionary, key), dictionary.get(key.as_bytes())) {
            (Some(Object::Array(items)), _) => items,
            (Some(_), Ok(only)) => std::slice::from_ref(only),
            _ => &[],
        }
    }

    fn spend(&mut self, work: Work) -> Result<(), Fault> {
        self.page_work.steps += work.steps;
        self.page_work.text_bytes += work.text_bytes;
        limits::check(self.page_work.steps, limits::STEPS)?;
        limits::check(self.page_work.text_bytes, limits::TEXT_BYTES)
    }

    fn nested<T>(&mut self, copy: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        self.depth += 1;
        limits::check(self.depth, limits::DEPTH)?;
        let copied = copy(self);
        self.depth -= 1;
        copied
    }
}
