//! Refuses content in a hidden layer. A copy has no layers, so it would show what its author chose to hide.

use lopdf::{Dictionary, Object};

use super::{Copier, Purpose};
use crate::Fault;

impl<'a> Copier<'a> {
    pub(super) fn refuse_hidden_layer(&self, layer: Option<&'a Object>) -> Result<(), Fault> {
        let is_shown = || layer.and_then(|layer| layer.as_dict().ok()).is_some_and(|layer| self.is_shown(layer));
        if self.purpose == Purpose::Reading || is_shown() { Ok(()) } else { Err(Fault::CannotBeSeparated) }
    }

    fn is_shown(&self, layer: &'a Dictionary) -> bool {
        if self.name(layer, "Type") != Some(b"OCMD") {
            return self.is_on(layer);
        }
        let is_plain = !layer.has(b"VE") && matches!(self.name(layer, "P"), None | Some(b"AnyOn" | b"AllOn"));
        is_plain && self.groups(layer, "OCGs").all(|group| self.is_on(group))
    }

    fn is_on(&self, group: &'a Dictionary) -> bool {
        let layers = self.source.catalog().ok().and_then(|catalog| self.dictionary(catalog, "OCProperties"));
        let starts_off = layers.and_then(|layers| self.dictionary(layers, "D")).is_some_and(|defaults| {
            let is_in = |list| self.groups(defaults, list).any(|listed| std::ptr::eq(listed, group));
            is_in("OFF") || (self.name(defaults, "BaseState") == Some(b"OFF") && !is_in("ON"))
        });
        let on_screen = self.dictionary(group, "Usage").and_then(|usage| self.dictionary(usage, "View"));
        !starts_off && on_screen.and_then(|view| self.name(view, "ViewState")) != Some(b"OFF")
    }

    fn groups(&self, owner: &'a Dictionary, key: &str) -> impl Iterator<Item = &'a Dictionary> {
        self.items(owner, key).iter().filter_map(|item| self.source.dereference(item).ok()?.1.as_dict().ok())
    }
}
