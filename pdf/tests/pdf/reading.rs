//! The text of a page.

use lopdf::dictionary;
use portal_pdf::Pdf;

use crate::batch::{Batch, everything_in, numbers};

/// The text of a page with these instructions, which is also the text of its copy.
fn text_of(content: &str) -> String {
    let mut batch = Batch::empty();
    batch.add_page(&format!("/F 10 Tf {content}"));
    batch.entries(batch.pages[0]).set("CropBox", numbers(&[0, 0, 300, 300]));
    let pdf = batch.open();
    let text = pdf.text_of(0).unwrap();
    assert_eq!(Pdf::open(pdf.extract(&[0]).unwrap()).unwrap().text_of(0).unwrap(), text);
    text
}

#[test]
fn words_come_in_reading_order() {
    let content = "BT 200 80 Td (12.50) Tj -150 0 Td [(Ne) 20 (t) -300 (pay)] TJ 0 20 Td (Amara   Quillon) Tj ET";
    assert_eq!(text_of(content), "Amara Quillon\nNet pay 12.50");
}

#[test]
fn invisible_clipped_and_cropped_text_is_read() {
    let content =
        "BT 50 900 Td (Cropped) Tj 0 -700 Td 3 Tr (Invisible) Tj ET 0 0 1 1 re W n BT 2 Tr 9 9 Td (Clipped) Tj ET";
    assert_eq!(text_of(content), "Cropped\nInvisible\nClipped");
}

#[test]
fn overprinted_and_rotated_words_stay_whole() {
    let content = "BT 50 50 Td (Quillon) Tj 1 0 Td (Tessaly) Tj 0 1 -1 0 60 40 Tm (Carys Wendover) Tj ET";
    assert_eq!(text_of(content), "Quillon Tessaly\nCarys Wendover");
}

#[test]
fn ligatures_are_spelled_out() {
    assert_eq!(
        text_of(r"BT (Gar\256eld Gri) Tj /Span <</ActualText (ffi)>> BDC (?) Tj EMC (th) Tj ET"),
        "Garfield Griffith"
    );
}

#[test]
fn a_scan_has_no_text_and_keeps_its_image() {
    let mut batch = Batch::empty();
    batch.add_page("BI /W 6 /H 1 /BPC 8 /CS /G /Note (Bruno) ID pixels EI");
    let pdf = batch.open();
    let found = everything_in(&pdf.extract(&[0]).unwrap());
    assert_eq!(
        (pdf.text_of(0).unwrap().as_str(), found.contains("pixels"), found.contains("Bruno")),
        ("", true, false)
    );
}

#[test]
fn text_in_an_unreadable_font_is_marked() {
    let mut batch = Batch::empty();
    let font = batch.share("Font", dictionary! { "Subtype" => "Type0", "Encoding" => "Identity-H" });
    batch.add_page(&format!("BT {font} 10 Tf <80818283> Tj ET"));
    assert_eq!(batch.open().text_of(0).unwrap(), "\u{fffd}");
}

#[test]
fn another_thread_can_read() {
    let pdf = Batch::plain().open();
    assert_eq!(std::thread::spawn(move || pdf.page_count()).join().unwrap(), 3);
}
