//! Writes drawing instructions anew, without comments or labels, and copies the resources that they name.

use lopdf::{
    Dictionary, Object,
    content::{Content, Operation},
    decode_text_string, dictionary,
};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    Copier, Purpose, Work, operators,
    resources::{Kind, Scope},
};
use crate::{Fault, fault::OrRefuse, limits};

/// lopdf stops silently at what it cannot parse. Reaching this appended operator shows that it parsed everything.
const END: &str = "EndOfContent";
/// The longest common ligature is "ffi".
const LIGATURE_LETTERS: usize = 3;
const DEVICE_COLOUR_SPACES: [&[u8]; 4] = [b"DeviceGray", b"DeviceRGB", b"DeviceCMYK", b"Pattern"];
const SHORT_COLOUR_SPACES: [&[u8]; 3] = [b"G", b"RGB", b"CMYK"];
const INLINE_IMAGE_KEYS: &str =
    "BPC BitsPerComponent CS ColorSpace D Decode DP DecodeParms F Filter H Height I IM ImageMask Interpolate W Width";

impl<'a> Copier<'a> {
    pub(super) fn rewrite(&mut self, mut content: Vec<u8>, scope: &mut Scope<'a>) -> Result<Vec<u8>, Fault> {
        limits::check(limits::possible_arrays(&content), limits::ARRAYS)?;
        content.extend(format!("\n{END}").bytes());
        let mut rewritten = Vec::new();
        let mut saved_states = 0_usize;
        let mut operations = Content::decode_iter(&content);
        loop {
            let mut operation = operations.next().or_refuse()?.or_refuse()?;
            match operation.operator.as_str() {
                END if operation.operands.is_empty() && operations.next().is_none() => return Ok(rewritten),
                "q" => saved_states += 1,
                "Q" => saved_states = saved_states.saturating_sub(1),
                _ => {}
            }
            limits::check(saved_states, limits::SAVED_STATES)?;
            if !operators::is_well_formed(&operation) {
                return Err(Fault::CannotBeSeparated);
            }
            self.spend(work_of(&operation))?;
            self.adapt(&mut operation, scope)?;
            if self.purpose == Purpose::HandingOut || operators::places_text(&operation.operator) {
                rewritten.extend(Content { operations: [operation] }.encode().or_refuse()?);
                rewritten.push(b'\n');
            }
        }
    }

    fn adapt(&mut self, operation: &mut Operation, scope: &mut Scope<'a>) -> Result<(), Fault> {
        match (operation.operator.as_str(), operation.operands.as_mut_slice()) {
            ("Tf", [Object::Name(name), _]) => self.adopt(Kind::Font, name, scope)?,
            ("Do", [Object::Name(name)]) => self.adopt(Kind::XObject, name, scope)?,
            ("gs", [Object::Name(name)]) => self.adopt(Kind::ExtGState, name, scope)?,
            ("sh", [Object::Name(name)]) => self.adopt(Kind::Shading, name, scope)?,
            ("scn" | "SCN", [.., Object::Name(name)]) => self.adopt(Kind::Pattern, name, scope)?,
            ("cs" | "CS", [Object::Name(name)]) if !DEVICE_COLOUR_SPACES.contains(&name.as_slice()) => {
                self.adopt(Kind::ColorSpace, name, scope)?;
            }
            ("BI", [Object::Stream(image)]) => self.adapt_inline_image(&mut image.dict, scope)?,
            ("BMC", _) => *operation = span(None),
            ("BDC", [Object::Name(tag), properties]) => {
                if tag == b"OC" {
                    let layer = properties.as_name().ok().and_then(|name| self.look_up("Properties", name, scope));
                    self.refuse_hidden_layer(layer)?;
                }
                *operation = span(properties.as_dict().ok().and_then(ligature_letters));
            }
            ("MP" | "DP", _) => *operation = Operation::new("MP", vec!["Point".into()]),
            _ => {}
        }
        Ok(())
    }

    fn adapt_inline_image(&mut self, image: &mut Dictionary, scope: &mut Scope<'a>) -> Result<(), Fault> {
        image.as_hashmap_mut().retain(|key, _| INLINE_IMAGE_KEYS.split(' ').any(|known| known.as_bytes() == key));
        for (key, value) in image.iter_mut() {
            if let (b"CS" | b"ColorSpace", Object::Name(name)) = (key.as_slice(), value)
                && !DEVICE_COLOUR_SPACES.contains(&name.as_slice())
                && !SHORT_COLOUR_SPACES.contains(&name.as_slice())
            {
                self.adopt(Kind::ColorSpace, name, scope)?;
            }
        }
        Ok(())
    }
}

fn work_of(operation: &Operation) -> Work {
    let operands = match operation.operands.as_slice() {
        [Object::Array(items), ..] => items,
        operands => operands,
    };
    let text_bytes = operands.iter().filter_map(|operand| operand.as_str().ok()).map(<[u8]>::len).sum();
    Work { steps: 1 + operands.len(), text_bytes }
}

/// The tag and properties of marked content are free text that no page shows, so they are not kept.
fn span(letters: Option<Object>) -> Operation {
    match letters {
        Some(letters) => Operation::new("BDC", vec!["Span".into(), dictionary! { "ActualText" => letters }.into()]),
        None => Operation::new("BMC", vec!["Span".into()]),
    }
}

/// Browsers spell out a ligature or a syllable only in this property, and a name that has one is unreadable without.
fn ligature_letters(properties: &Dictionary) -> Option<Object> {
    let actual = properties.get(b"ActualText").ok()?;
    let letters = decode_text_string(actual).ok()?.graphemes(true).count();
    (1..=LIGATURE_LETTERS).contains(&letters).then(|| actual.clone())
}
