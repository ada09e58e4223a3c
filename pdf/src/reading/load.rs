//! Parses and decrypts a file within the limits.

use std::cell::Cell;

use lopdf::{Document, Error, LoadOptions, Object, ObjectId};

use crate::{Fault, limits};

thread_local! {
    // lopdf limits only single streams, and its filter is a plain function that cannot capture a total.
    static VALUES: Cell<usize> = const { Cell::new(0) };
    static OBJECT_STREAM_BYTES: Cell<usize> = const { Cell::new(0) };
}

pub fn load(bytes: &[u8]) -> Result<Document, Fault> {
    VALUES.set(0);
    OBJECT_STREAM_BYTES.set(0);
    let options = LoadOptions {
        filter: Some(admit),
        max_decompressed_size: Some(limits::PARSED_STREAM_BYTES),
        ..LoadOptions::default()
    };
    let loaded = Document::load_mem_with_options(bytes, options);
    check_totals()?;
    match loaded {
        Ok(document) if document.trailer.has(b"Encrypt") => Err(Fault::NeedsPassword),
        Ok(document) => Ok(document),
        Err(Error::InvalidPassword) => Err(Fault::NeedsPassword),
        Err(error) => Err(Fault::of(&error, Fault::Damaged)),
    }
}

fn check_totals() -> Result<(), Fault> {
    limits::check(VALUES.get(), limits::VALUES)?;
    limits::check(OBJECT_STREAM_BYTES.get(), limits::OBJECT_STREAM_BYTES)
}

fn admit(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    check_totals().ok()?;
    match object.type_name() {
        // The structure tree is never used, and is most of a tagged file.
        Ok(b"StructElem") => return None,
        Ok(b"ObjStm") => {
            let decoded = object.as_stream().ok()?.get_plain_content_with_limit(limits::PARSED_STREAM_BYTES);
            let size = match decoded {
                // Counting it as too many bytes ends the loading before lopdf parses it.
                Ok(bytes) if limits::possible_arrays(&bytes) > limits::ARRAYS => limits::OBJECT_STREAM_BYTES + 1,
                Ok(bytes) => bytes.len(),
                Err(_) => limits::PARSED_STREAM_BYTES,
            };
            OBJECT_STREAM_BYTES.set(OBJECT_STREAM_BYTES.get() + size);
        }
        _ => {}
    }
    VALUES.set(VALUES.get() + count_values(object));
    check_totals().ok()?;
    Some((id, object.clone()))
}

fn count_values(object: &Object) -> usize {
    1 + match object {
        Object::Array(items) => items.iter().map(count_values).sum(),
        Object::Dictionary(entries) => entries.iter().map(|(_, value)| count_values(value)).sum(),
        Object::Stream(stream) => stream.dict.iter().map(|(_, value)| count_values(value)).sum(),
        _ => 0,
    }
}
