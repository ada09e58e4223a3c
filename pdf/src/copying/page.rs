//! Copies a page's content, size and rotation. Its annotations, thumbnail and metadata stay behind.

use std::iter::successors;

use lopdf::{Dictionary, Object, ObjectId, dictionary};

use super::{Copier, Purpose, Work, resources::Scope};
use crate::{Fault, fault::OrRefuse, limits};

const KEYS: [&str; 8] = ["MediaBox", "CropBox", "BleedBox", "TrimBox", "ArtBox", "Rotate", "UserUnit", "Group"];

impl<'a> Copier<'a> {
    pub(super) fn page(&mut self, id: ObjectId) -> Result<Dictionary, Fault> {
        let page = self.source.get_dictionary(id).or_refuse()?;
        if self.purpose == Purpose::HandingOut && self.has_form_fields(page) {
            return Err(Fault::HasFormFields);
        }
        self.page_work = Work::default();

        if page.get(b"Contents").is_ok_and(|contents| self.source.dereference(contents).is_err()) {
            return Err(Fault::CannotBeSeparated);
        }
        let mut content = Vec::new();
        for part in self.items(page, "Contents") {
            let (_, part) = self.source.dereference(part).or_refuse()?;
            content.extend(self.decode(part.as_stream().or_refuse()?, limits::PARSED_STREAM_BYTES)?);
            limits::check(content.len(), limits::PARSED_STREAM_BYTES)?;
            content.push(b'\n');
        }
        let mut scope = Scope::new(self.inherited(page, "Resources").and_then(|value| value.as_dict().ok()));
        let content = self.rewrite(content, &mut scope)?;
        let content = self.stream(Dictionary::new(), content)?;

        let resources = self.used_resources(scope)?;
        let mut copy = dictionary! { "Contents" => self.target.add_object(content), "Resources" => resources };
        for key in KEYS {
            if let Some(value) = self.inherited(page, key).filter(|_| self.purpose == Purpose::HandingOut) {
                copy.set(key, self.value(value)?);
            }
        }
        Ok(copy)
    }

    pub(super) fn pages_of_paints(&self) -> Result<Vec<Dictionary>, Fault> {
        let page = |&id: &ObjectId| {
            let paint = self.target.get_object(id).and_then(Object::as_stream).or_refuse()?;
            Ok(dictionary! { "Contents" => id, "Resources" => paint.dict.get(b"Resources").or_refuse()?.clone() })
        };
        self.paints.iter().map(page).collect()
    }

    fn inherited(&self, page: &'a Dictionary, key: &str) -> Option<&'a Object> {
        let ancestors = successors(Some(page), |node| self.dictionary(node, "Parent"));
        ancestors.take(limits::DEPTH).find_map(|node| self.entry(node, key))
    }

    /// A field's value is not in the page's content, so a copy would lack it. A signature holds no such value.
    fn has_form_fields(&self, page: &'a Dictionary) -> bool {
        let form = self.source.catalog().ok().and_then(|catalog| self.dictionary(catalog, "AcroForm"));
        let annotations = self.items(page, "Annots").iter();
        let mut annotations = annotations.filter_map(|item| self.source.dereference(item).ok()?.1.as_dict().ok());
        let is_field = |annotation| {
            self.name(annotation, "Subtype") == Some(b"Widget")
                && self.inherited(annotation, "FT").and_then(|kind| kind.as_name().ok()) != Some(b"Sig")
        };
        form.is_some_and(|form| form.has(b"XFA")) || annotations.any(is_field)
    }
}
