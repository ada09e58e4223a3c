//! What cannot be separated with certainty is refused.

use lopdf::{Object, dictionary};
use portal_pdf::{Fault, Pdf};

use crate::{
    batch::{Batch, PEOPLE, assert_refuses, assert_separates, everything_in, show},
    leaks::add_type3_font,
};

#[test]
fn content_that_is_not_wholly_understood() {
    let endings =
        ["(unclosed", "} (Bruno) Tj", "(Bruno)", "(Bruno) q", "(Bruno) (x) Tj", "Bruno", "/Missing Do", "BI ID"];
    for ending in endings {
        assert_refuses(Batch::new(|_, person| show(person) + ending), Fault::CannotBeSeparated);
        assert_refuses(Batch::new(|batch, person| batch.draw_form(&(show(person) + ending))), Fault::CannotBeSeparated);
    }
}

#[test]
fn compressed_content_that_is_cut_short() {
    let mut batch = Batch::new(|_, person| format!("{}{}", show(person), " ".repeat(100_000)));
    let id = batch.document.get_page_contents(batch.pages[0])[0];
    let stream = batch.document.get_object_mut(id).unwrap().as_stream_mut().unwrap();
    stream.set_content(stream.content[..stream.content.len() - 20].to_vec());
    assert_refuses(batch, Fault::CannotBeSeparated);
}

#[test]
fn a_glyph_that_spells_out_words() {
    let batch =
        Batch::new(|batch, person| format!("{} 9 Tf {}", add_type3_font(batch, &show(PEOPLE[2])), show(person)));
    assert_refuses(batch, Fault::CannotBeSeparated);
}

#[test]
fn a_drawing_in_the_place_of_data() {
    let batch = Batch::new(|batch, _| {
        let font =
            dictionary! { "Subtype" => "Type1", "BaseFont" => "Courier", "ToUnicode" => batch.form(&show(PEOPLE[2])) };
        format!("{} 9 Tf", batch.share("Font", font))
    });
    assert_refuses(batch, Fault::CannotBeSeparated);
}

#[test]
fn scans_that_share_pieces_of_their_pictures() {
    let batch = Batch::new(|batch, _| {
        let shared = dictionary! { "JBIG2Globals" => batch.stream(dictionary! {}, PEOPLE[2]) };
        let entries = dictionary! { "Subtype" => "Image", "Filter" => "JBIG2Decode", "DecodeParms" => shared };
        let scan = batch.stream(entries, "");
        format!("{} Do", batch.share("XObject", scan))
    });
    assert_eq!(batch.open().extract(&[0]).err(), Some(Fault::CannotBeSeparated));
}

#[test]
fn a_hidden_layer_is_read_but_not_handed_out() {
    let mut layers = Vec::new();
    let mut batch = Batch::new(|batch, person| {
        let layer = batch.document.add_object(dictionary! { "Type" => "OCG" });
        layers.push(Object::from(layer));
        format!("/OC {} BDC {} EMC", batch.share("Properties", layer), show(person))
    });
    let defaults = dictionary! { "OFF" => vec![layers[0].clone()] };
    batch.entries(batch.catalog).set("OCProperties", dictionary! { "OCGs" => layers, "D" => defaults });
    let pdf = batch.open();
    assert_eq!(pdf.text_of(0).unwrap(), PEOPLE[0]);
    assert_eq!([pdf.extract(&[0]).err(), pdf.extract(&[1]).err()], [Some(Fault::CannotBeSeparated), None]);
}

fn with_fields(kind: &str) -> Batch {
    let mut batch = Batch::plain();
    let parent =
        batch.document.add_object(dictionary! { "FT" => kind, "V" => Object::string_literal(PEOPLE.join(" ")) });
    batch.entries(batch.pages[0]).set("Annots", vec![dictionary! { "Subtype" => "Widget", "Parent" => parent }.into()]);
    batch.entries(batch.catalog).set("AcroForm", dictionary! { "Fields" => vec![parent.into()] });
    batch
}

#[test]
fn form_fields_but_not_signatures() {
    let pdf = with_fields("Tx").open();
    assert_eq!(pdf.extract(&[1, 0]).err(), Some(Fault::HasFormFields));
    assert!(!everything_in(&pdf.extract(&[1]).unwrap()).contains("Amara"));
    assert_separates(with_fields("Sig").bytes());
}

#[test]
fn damaged_files_and_pages_that_do_not_exist() {
    let mut lost_page = Batch::plain();
    lost_page.document.objects.remove(&lost_page.pages[1]);
    for bytes in [Vec::new(), b"%PDF-1.7 nothing".to_vec(), Batch::empty().bytes(), lost_page.bytes()] {
        assert_eq!(Pdf::open(bytes).err(), Some(Fault::Damaged));
    }
    let pdf = Batch::plain().open();
    assert_eq!(pdf.text_of(3), Err(Fault::Damaged));
    assert_eq!([pdf.extract(&[0, 3]), pdf.extract(&[])], [Err(Fault::Damaged), Err(Fault::Damaged)]);
}
