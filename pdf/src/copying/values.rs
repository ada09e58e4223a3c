//! Copies fonts, images, colours and other values that hold no drawing instructions.

use std::{collections::HashSet, sync::LazyLock};

use lopdf::{Dictionary, Object, Stream};

use super::{Copier, Purpose};
use crate::{Fault, limits};

/// The keys that affect how something is drawn. None of them leads to resources, pages, metadata or attachments.
const KEYS_BY_OWNER: [&str; 10] = [
    "Type Subtype",
    // Fonts and character maps
    "BaseFont FirstChar LastChar Widths FontDescriptor Encoding BaseEncoding Differences ToUnicode DescendantFonts \
     CIDSystemInfo Registry Ordering Supplement DW W DW2 W2 CIDToGIDMap CMapName WMode UseCMap FontMatrix",
    // Font descriptors and font files
    "FontName FontFamily FontStretch FontWeight Flags FontBBox ItalicAngle Ascent Descent Leading CapHeight XHeight \
     StemV StemH AvgWidth MaxWidth MissingWidth FontFile FontFile2 FontFile3 Length1 Length2 Length3",
    // Images
    "Width Height ColorSpace BitsPerComponent Intent ImageMask Mask Decode Interpolate SMask SMaskInData Matte",
    // The parameters of filters
    "Predictor Colors Columns EarlyChange K EndOfLine EncodedByteAlign Rows EndOfBlock BlackIs1 \
     DamagedRowsBeforeError ColorTransform",
    // Colour spaces
    "WhitePoint BlackPoint Gamma Matrix Range N Alternate",
    // Functions
    "FunctionType Domain Size BitsPerSample Order Encode C0 C1 Functions Bounds",
    // Patterns and shadings
    "PatternType PaintType TilingType BBox XStep YStep Shading ShadingType Background AntiAlias Coords Function \
     Extend BitsPerCoordinate BitsPerFlag VerticesPerRow",
    // Graphics states
    "LW LC LJ ML D RI OP op OPM FL SM SA BM CA ca AIS TK TR TR2",
    // Forms, transparency groups and soft masks
    "FormType Group S CS I BC",
];

static KEYS: LazyLock<HashSet<&[u8]>> =
    LazyLock::new(|| KEYS_BY_OWNER.iter().flat_map(|keys| keys.split(' ')).map(str::as_bytes).collect());

impl<'a> Copier<'a> {
    pub(super) fn value(&mut self, original: &'a Object) -> Result<Object, Fault> {
        self.nested(|copier| match original {
            Object::Reference(id) => {
                if let Some(&copy) = copier.values.get(id) {
                    return Ok(copy.into());
                }
                let Ok(value) = copier.source.get_object(*id) else { return Ok(Object::Null) };
                let copy = copier.value(value)?;
                if !matches!(copy, Object::Array(_) | Object::Dictionary(_) | Object::Stream(_) | Object::String(..)) {
                    return Ok(copy);
                }
                let copy = copier.target.add_object(copy);
                copier.values.insert(*id, copy);
                Ok(copy.into())
            }
            Object::Array(items) => {
                items.iter().map(|item| copier.value(item)).collect::<Result<_, _>>().map(Object::Array)
            }
            Object::Dictionary(entries) => Ok(copier.known_entries(entries, &[])?.into()),
            Object::Stream(stream) => Ok(copier.data(stream)?.into()),
            simple => Ok(simple.clone()),
        })
    }

    pub(super) fn known_entries(&mut self, original: &'a Dictionary, except: &[&str]) -> Result<Dictionary, Fault> {
        // Scans that are compressed this way share pieces of their pictures, which may be somebody's signature.
        if original.has(b"JBIG2Globals") {
            return Err(Fault::CannotBeSeparated);
        }
        let mut copy = Dictionary::new();
        for (key, value) in original {
            if KEYS.contains(key.as_slice()) && !except.iter().any(|excepted| excepted.as_bytes() == key) {
                copy.set(key.clone(), self.value(value)?);
            }
        }
        Ok(copy)
    }

    fn data(&mut self, original: &'a Stream) -> Result<Stream, Fault> {
        // A drawing in the place of data would be copied without its text ever being read.
        if self.name(&original.dict, "Subtype") == Some(b"Form") || original.dict.has(b"Resources") {
            return Err(Fault::CannotBeSeparated);
        }
        let mut entries = self.known_entries(&original.dict, &[])?;
        if self.purpose == Purpose::Reading {
            return Ok(Stream::new(entries, self.decode(original, limits::FONT_BYTES)?));
        }
        for key in ["Filter", "DecodeParms"] {
            if let Some(value) = self.entry(&original.dict, key) {
                entries.set(key, self.value(value)?);
            }
        }
        Ok(Stream::new(entries, original.content.clone()))
    }
}
