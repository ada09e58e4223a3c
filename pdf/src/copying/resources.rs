//! Copies the resources that instructions name. Forms, patterns, masks and Type 3 fonts have instructions and
//! resources of their own, which are pruned like a page's.

use std::{collections::BTreeMap, ptr};

use lopdf::{Dictionary, Object, ObjectId};

use super::{Copier, Purpose, Work};
use crate::{Fault, fault::OrRefuse, limits};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    ColorSpace,
    ExtGState,
    Font,
    Pattern,
    Shading,
    XObject,
}

impl Kind {
    fn key(self) -> &'static str {
        match self {
            Self::ColorSpace => "ColorSpace",
            Self::ExtGState => "ExtGState",
            Self::Font => "Font",
            Self::Pattern => "Pattern",
            Self::Shading => "Shading",
            Self::XObject => "XObject",
        }
    }
}

/// The resources that a drawing may name, and the copies of those that it has named.
pub struct Scope<'a> {
    available: Option<&'a Dictionary>,
    used: BTreeMap<Kind, Dictionary>,
}

impl<'a> Scope<'a> {
    pub fn new(available: Option<&'a Dictionary>) -> Self {
        Self { available, used: BTreeMap::new() }
    }
}

impl<'a> Copier<'a> {
    pub(super) fn look_up(&self, kind: &str, name: &[u8], scope: &Scope<'a>) -> Option<&'a Object> {
        self.dictionary(scope.available?, kind)?.get_deref(name, self.source).ok()
    }

    /// Copies the named resource and renames it, since a shared one may be named after the page that used it first.
    pub(super) fn adopt(&mut self, kind: Kind, name: &mut Vec<u8>, scope: &mut Scope<'a>) -> Result<(), Fault> {
        let original = self.look_up(kind.key(), name, scope).or_refuse()?;
        let id = self.resource(kind, original, scope.available)?;
        *name = format!("R{}", id.0).into_bytes();
        scope.used.entry(kind).or_default().set(name.clone(), id);
        Ok(())
    }

    pub(super) fn used_resources(&mut self, mut scope: Scope<'a>) -> Result<Dictionary, Fault> {
        // These apply without being named.
        for name in ["DefaultGray", "DefaultRGB", "DefaultCMYK"] {
            if let Some(space) = self.look_up(Kind::ColorSpace.key(), name.as_bytes(), &scope) {
                let id = self.resource(Kind::ColorSpace, space, None)?;
                scope.used.entry(Kind::ColorSpace).or_default().set(name, id);
            }
        }
        Ok(scope.used.into_iter().map(|(kind, copies)| (kind.key(), Object::from(copies))).collect())
    }

    fn resource(&mut self, kind: Kind, original: &'a Object, outer: Option<&'a Dictionary>) -> Result<ObjectId, Fault> {
        let borrowed = outer.filter(|_| self.borrows_resources(original));
        let key = (ptr::from_ref(original), borrowed.map(ptr::from_ref));
        if let Some(&(id, work)) = self.resources.get(&key) {
            // A few small forms that each draw the next several times are an enormous drawing.
            if kind == Kind::XObject {
                self.spend(work)?;
            }
            return Ok(id);
        }
        let before = self.page_work;
        let copy = self.nested(|copier| copier.first_copy(kind, original, outer))?;
        let is_tiling_pattern = kind == Kind::Pattern && copy.as_stream().is_ok();
        let id = self.target.add_object(copy);
        if is_tiling_pattern {
            self.paints.push(id);
        }
        let Work { steps, text_bytes } = self.page_work;
        let work = Work { steps: steps - before.steps, text_bytes: text_bytes - before.text_bytes };
        self.resources.insert(key, (id, work));
        Ok(id)
    }

    fn borrows_resources(&self, original: &'a Object) -> bool {
        let (Object::Dictionary(entries) | Object::Stream(lopdf::Stream { dict: entries, .. })) = original else {
            return false;
        };
        let has_instructions = matches!(self.name(entries, "Subtype"), Some(b"Form" | b"Type3"))
            || entries.has(b"PaintType")
            || self.dictionary(entries, "SMask").is_some();
        has_instructions && self.dictionary(entries, "Resources").is_none()
    }

    fn first_copy(&mut self, kind: Kind, original: &'a Object, outer: Option<&'a Dictionary>) -> Result<Object, Fault> {
        match (kind, original) {
            (Kind::XObject, Object::Stream(stream)) => {
                if let Some(layer) = self.entry(&stream.dict, "OC") {
                    self.refuse_hidden_layer(Some(layer))?;
                }
                match self.name(&stream.dict, "Subtype") {
                    Some(b"Form") => self.drawing(stream, outer),
                    Some(b"Image") if self.purpose == Purpose::Reading => Ok(Object::Null),
                    Some(b"Image") => self.value(original),
                    _ => Err(Fault::CannotBeSeparated),
                }
            }
            (Kind::Pattern, Object::Stream(tile)) => self.drawing(tile, outer),
            (Kind::Font, Object::Dictionary(font)) if self.name(font, "Subtype") == Some(b"Type3") => {
                self.type3_font(font, outer)
            }
            (Kind::Font, Object::Dictionary(_)) => self.value(original),
            (Kind::ExtGState, Object::Dictionary(state)) => self.graphics_state(state, outer),
            (Kind::XObject | Kind::Font | Kind::ExtGState, _) => Err(Fault::CannotBeSeparated),
            _ if self.purpose == Purpose::Reading => Ok(Object::Null),
            _ => self.value(original),
        }
    }

    fn drawing(&mut self, original: &'a lopdf::Stream, outer: Option<&'a Dictionary>) -> Result<Object, Fault> {
        // Without a box, some viewers draw a form and others, like the reader of text, skip it.
        let corners = self.items(&original.dict, "BBox");
        if corners.len() != 4 || corners.iter().any(|corner| corner.as_float().is_err()) {
            return Err(Fault::CannotBeSeparated);
        }
        let mut scope = Scope::new(self.dictionary(&original.dict, "Resources").or(outer));
        let content = self.decode(original, limits::PARSED_STREAM_BYTES)?;
        let content = self.rewrite(content, &mut scope)?;
        let mut entries = self.known_entries(&original.dict, &[])?;
        entries.set("Resources", self.used_resources(scope)?);
        Ok(self.stream(entries, content)?.into())
    }

    fn graphics_state(&mut self, state: &'a Dictionary, outer: Option<&'a Dictionary>) -> Result<Object, Fault> {
        // The reader of text would not see a font that is chosen this way, and would misread the letters.
        if state.has(b"Font") {
            return Err(Fault::CannotBeSeparated);
        }
        let Some(mask) = self.dictionary(state, "SMask") else {
            return Ok(self.known_entries(state, &[])?.into());
        };
        let form = self.entry(mask, "G").or_refuse()?;
        if self.name(&form.as_stream().or_refuse()?.dict, "Subtype") != Some(b"Form") {
            return Err(Fault::CannotBeSeparated);
        }
        let form = self.resource(Kind::XObject, form, outer)?;
        if !self.paints.contains(&form) {
            self.paints.push(form);
        }
        let mut mask = self.known_entries(mask, &[])?;
        mask.set("G", form);
        let mut state = self.known_entries(state, &["SMask"])?;
        state.set("SMask", mask);
        Ok(state.into())
    }

    fn type3_font(&mut self, font: &'a Dictionary, outer: Option<&'a Dictionary>) -> Result<Object, Fault> {
        let mut scope = Scope::new(self.dictionary(font, "Resources").or(outer));
        let text_before = self.page_work.text_bytes;
        let mut glyphs = Dictionary::new();
        for (name, glyph) in self.dictionary(font, "CharProcs").or_refuse()? {
            let glyph = self.source.dereference(glyph).and_then(|(_, glyph)| glyph.as_stream()).or_refuse()?;
            let content = self.decode(glyph, limits::PARSED_STREAM_BYTES)?;
            let content = self.rewrite(content, &mut scope)?;
            let glyph = self.stream(Dictionary::new(), content)?;
            glyphs.set(name.clone(), self.target.add_object(glyph));
        }
        // All glyphs are copied, so one that spells out words could bring them along from another page.
        if self.page_work.text_bytes > text_before {
            return Err(Fault::CannotBeSeparated);
        }
        let mut copy = self.known_entries(font, &[])?;
        copy.set("CharProcs", glyphs);
        copy.set("Resources", self.used_resources(scope)?);
        Ok(copy.into())
    }
}
