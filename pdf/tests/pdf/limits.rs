//! Small files that ask for a lot of work.

use lopdf::{Dictionary, Object, dictionary};
use portal_pdf::{Fault, Pdf};

use crate::batch::{Batch, assert_refuses, numbers, show};

const MIB: usize = 1024 * 1024;

fn one_page(content: impl FnOnce(&mut Batch) -> String) -> Batch {
    let mut batch = Batch::empty();
    let content = content(&mut batch);
    batch.add_page(&content);
    batch
}

/// A stream of that many spaces, in a sixty-fourth of the bytes.
fn bomb(batch: &mut Batch, mut entries: Dictionary, size: usize) -> lopdf::ObjectId {
    entries.set("Filter", "RunLengthDecode");
    batch.document.add_object(lopdf::Stream::new(entries, [129, b' '].repeat(size / 128)))
}

#[test]
fn a_bomb_as_content() {
    let mut batch = Batch::plain();
    let content = bomb(&mut batch, Dictionary::new(), 100 * MIB);
    batch.entries(batch.pages[0]).set("Contents", content);
    assert_refuses(batch, Fault::TooLarge);
}

#[test]
fn a_bomb_as_a_font() {
    let batch = one_page(|batch| {
        let map = bomb(batch, Dictionary::new(), 100 * MIB);
        let font = dictionary! { "Subtype" => "Type1", "BaseFont" => "Courier", "ToUnicode" => map };
        format!("{} 9 Tf", batch.share("Font", font))
    });
    assert_eq!(batch.open().text_of(0), Err(Fault::TooLarge));
}

#[test]
fn bombs_as_object_streams() {
    for (count, size) in [(1, 100 * MIB), (30, 3 * MIB)] {
        let mut batch = Batch::plain();
        for _ in 0..count {
            bomb(&mut batch, dictionary! { "Type" => "ObjTmp", "N" => 0, "First" => 0 }, size);
        }
        // lopdf leaves out object streams that it did not make itself, so they get their type after saving.
        let mut bytes = batch.bytes();
        let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"ObjTmp")).collect();
        places.into_iter().for_each(|at| bytes[at..at + 6].copy_from_slice(b"ObjStm"));
        assert_eq!(Pdf::open(bytes).err(), Some(Fault::TooLarge));
    }
}

#[test]
fn a_form_that_draws_itself() {
    assert_refuses(one_page(|batch| batch.draw_form("/XObject0 Do")), Fault::TooLarge);
}

#[test]
fn deeply_nested_forms() {
    let nested = |depth| one_page(|batch| (0..depth).fold(show("Deep"), |inner, _| batch.draw_form(&inner)));
    assert_eq!(nested(20).open().text_of(0).unwrap(), "Deep");
    assert_refuses(nested(1000), Fault::TooLarge);
}

#[test]
fn forms_that_multiply_each_other() {
    for seed in [show("Many"), String::new()] {
        let batch = one_page(|batch| (0..12).fold(seed, |inner, _| batch.draw_form(&inner.repeat(10))));
        assert_refuses(batch, Fault::TooLarge);
    }
}

#[test]
fn endless_text_saved_states_or_arrays() {
    for content in [show(&"a".repeat(100_001)), "q ".repeat(1001), "[]".repeat(200_001)] {
        assert_refuses(one_page(|_| content), Fault::TooLarge);
    }
}

#[test]
fn a_colour_space_that_contains_itself() {
    let batch = one_page(|batch| {
        let id = batch.document.new_object_id();
        batch.document.set_object(id, vec![Object::from("Indexed"), id.into(), numbers(&[1]).into()]);
        format!("{} cs", batch.share("ColorSpace", id))
    });
    assert_eq!(batch.open().extract(&[0]), Err(Fault::TooLarge));
}

#[test]
fn too_many_pages() {
    let with_pages = |count| {
        let mut batch = Batch::plain();
        batch.pages = vec![batch.pages[0]; count];
        Pdf::open(batch.bytes()).map(|pdf| pdf.page_count())
    };
    assert_eq!([with_pages(20_000), with_pages(20_001)], [Ok(20_000), Err(Fault::TooManyPages(20_000))]);
}

#[test]
fn a_page_tree_that_contains_itself() {
    let mut batch = Batch::plain();
    batch.pages.push(batch.tree);
    assert_eq!(Pdf::open(batch.bytes()).err(), Some(Fault::Damaged));
}
