//! Each test gives a page another way to reach the other people's payslips.

use std::{collections::BTreeMap, sync::Arc};

use lopdf::{
    Dictionary, EncryptionState, EncryptionVersion, Object, Permissions, dictionary,
    encryption::crypt_filters::{Aes256CryptFilter, CryptFilter},
};
use portal_pdf::{Fault, Pdf};

use crate::batch::{Batch, PEOPLE, assert_separates, everything_in, numbers, saved, show};

fn in_forms() -> Batch {
    Batch::new(|batch, person| batch.draw_form(&show(person)))
}

fn everybody() -> Object {
    Object::string_literal(PEOPLE.join(" "))
}

#[test]
fn shared_resources() {
    assert_separates(in_forms().bytes());
}

#[test]
fn resources_and_size_inherited_from_the_page_tree() {
    let mut batch = in_forms();
    for page in batch.pages.clone() {
        let resources = batch.entries(page).remove(b"Resources").unwrap();
        batch.entries(batch.tree).set("Resources", resources);
    }
    let bytes = batch.bytes();
    assert!(everything_in(&Pdf::open(bytes.clone()).unwrap().extract(&[1]).unwrap()).contains("[0 0 595 842]"));
    assert_separates(bytes);
}

#[test]
fn nested_forms_with_shared_or_borrowed_resources() {
    let batch = Batch::new(|batch, person| {
        let inner = batch.draw_form(&show(person));
        let borrowing = batch.form(&inner);
        batch.entries(borrowing).remove(b"Resources");
        let middle = batch.share("XObject", borrowing);
        batch.draw_form(&format!("{middle} Do"))
    });
    assert_separates(batch.bytes());
}

#[test]
fn one_form_that_means_something_else_on_each_page() {
    let mut batch = Batch::new(|_, _| "/Frame Do".into());
    let frame = batch.form("/Slip Do");
    batch.entries(frame).remove(b"Resources");
    for (page, person) in batch.pages.clone().into_iter().zip(PEOPLE) {
        let forms = dictionary! { "Frame" => frame, "Slip" => batch.form(&show(person)) };
        batch.entries(page).set("Resources", dictionary! { "XObject" => forms });
    }
    let bytes = batch.bytes();
    let two = Pdf::open(Pdf::open(bytes.clone()).unwrap().extract(&[2, 0]).unwrap()).unwrap();
    assert_eq!([two.text_of(0).unwrap(), two.text_of(1).unwrap()], [PEOPLE[2], PEOPLE[0]]);
    assert_separates(bytes);
}

#[test]
fn bookmarks_structure_and_links() {
    let mut batch = Batch::plain();
    let pages = batch.pages.clone();
    let mut items = Vec::new();
    for (at, person) in PEOPLE.map(Object::string_literal).into_iter().enumerate() {
        let next = vec![pages[(at + 1) % 3].into(), "Fit".into()];
        let link = dictionary! { "Subtype" => "Link", "Dest" => next, "Contents" => everybody() };
        batch.entries(pages[at]).set("Annots", vec![link.into()]);
        batch.entries(pages[at]).set("StructParents", 0);
        let bookmark = dictionary! { "Title" => person.clone(), "Dest" => vec![pages[at].into(), "Fit".into()] };
        let element = dictionary! { "S" => "P", "Pg" => pages[at], "Alt" => person };
        items.push([bookmark, element].map(|item| batch.document.add_object(item)));
    }
    batch.entries(items[0][0]).set("Next", items[1][0]);
    batch.entries(items[1][0]).set("Next", items[2][0]);
    let elements: Vec<Object> = items.iter().map(|item| item[1].into()).collect();
    batch.entries(batch.catalog).set("Outlines", dictionary! { "First" => items[0][0], "Last" => items[2][0] });
    batch.entries(batch.catalog).set("StructTreeRoot", dictionary! { "K" => elements });
    assert_separates(batch.bytes());
}

#[test]
fn metadata_on_every_object() {
    let mut batch = Batch::new(|batch, person| {
        let entries = dictionary! {
            "Subtype" => "Image", "Width" => 21, "Height" => 1, "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
        };
        let image = batch.stream(entries, person);
        format!("{} Do {}", batch.share("XObject", image), batch.draw_form(&show(person)))
    });
    let ids: Vec<_> = batch.document.objects.keys().copied().collect();
    let xmp = batch.stream(dictionary! { "Type" => "Metadata", "Subtype" => "XML" }, &PEOPLE.join(" "));
    for id in ids {
        batch.entries(id).set("Metadata", xmp);
        batch.entries(id).set("PieceInfo", dictionary! { "Payroll" => everybody() });
    }
    let info = batch.document.add_object(dictionary! { "Title" => everybody() });
    batch.document.trailer.set("Info", info);
    assert_separates(batch.bytes());
}

#[test]
fn layers_marked_content_and_comments() {
    let all = PEOPLE.join(" ");
    let batch = Batch::new(|batch, person| {
        let layer = batch.document.add_object(dictionary! { "Type" => "OCG", "Name" => everybody() });
        let layer = batch.share("Properties", layer);
        let label = batch.share("Properties", dictionary! { "Alt" => everybody() });
        let marks = format!("/OC {layer} BDC /P {label} BDC /Amara <</ActualText ({all})>> BDC /Bruno {label} DP");
        format!("% {all}\n{marks} {} EMC EMC EMC", show(person))
    });
    assert_separates(batch.bytes());
}

#[test]
fn a_shared_resource_named_after_somebody() {
    let mut batch = Batch::new(|_, person| format!("/Quillon gs {}", show(person)));
    batch.entries(batch.resources).set("ExtGState", dictionary! { "Quillon" => dictionary! { "LW" => 2 } });
    assert_separates(batch.bytes());
}

#[test]
fn patterns() {
    let batch = Batch::new(|batch, person| {
        let entries = dictionary! {
            "PatternType" => 1, "PaintType" => 1, "TilingType" => 1, "XStep" => 595, "YStep" => 842,
            "BBox" => numbers(&[0, 0, 595, 842]), "Resources" => batch.resources,
        };
        let tile = batch.stream(entries, &show(person));
        format!("/Pattern cs {} scn 0 0 595 842 re f", batch.share("Pattern", tile))
    });
    assert_separates(batch.bytes());
}

#[test]
fn soft_masks() {
    let batch = Batch::new(|batch, person| {
        let mask = dictionary! { "S" => "Alpha", "G" => batch.form(&show(person)) };
        format!("{} gs 0 0 595 842 re f", batch.share("ExtGState", dictionary! { "SMask" => mask }))
    });
    assert_separates(batch.bytes());
}

pub fn add_type3_font(batch: &mut Batch, glyph: &str) -> String {
    let glyph = batch.stream(Dictionary::new(), &format!("1000 0 d0 {glyph}"));
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type3", "FontBBox" => numbers(&[0, 0, 1000, 1000]),
        "FontMatrix" => [0.001, 0.0, 0.0, 0.001, 0.0, 0.0].map(Object::Real).to_vec(),
        "FirstChar" => 32, "LastChar" => 32, "Widths" => numbers(&[1000]), "Resources" => batch.resources,
        "Encoding" => dictionary! { "Differences" => vec![32.into(), "space".into()] },
        "CharProcs" => dictionary! { "space" => glyph },
    };
    batch.share("Font", font)
}

#[test]
fn type3_fonts_with_shared_resources() {
    let batch = Batch::new(|batch, person| {
        let square = batch.draw_form("0 0 500 500 re f");
        format!("BT {} 9 Tf ( ) Tj ET {}", add_type3_font(batch, &square), batch.draw_form(&show(person)))
    });
    assert_separates(batch.bytes());
}

#[test]
fn object_streams() {
    let mut bytes = Vec::new();
    in_forms().finish().save_modern(&mut bytes).unwrap();
    assert!(String::from_utf8_lossy(&bytes).contains("/ObjStm"));
    assert_separates(bytes);
}

/// The batch under RC4 and under AES-256.
fn encrypted(user_password: &str) -> [Vec<u8>; 2] {
    let mut document = in_forms().finish();
    document.trailer.set("ID", vec![Object::string_literal("batch"); 2]);
    let (owner_password, permissions) = ("owner", Permissions::all());
    let rc4 =
        EncryptionVersion::V2 { document: &document, owner_password, user_password, key_length: 128, permissions };
    let aes = EncryptionVersion::V5 {
        encrypt_metadata: true,
        crypt_filters: BTreeMap::from([(b"StdCF".to_vec(), Arc::new(Aes256CryptFilter) as Arc<dyn CryptFilter>)]),
        file_encryption_key: &[7; 32],
        stream_filter: b"StdCF".to_vec(),
        string_filter: b"StdCF".to_vec(),
        owner_password,
        user_password,
        permissions,
    };
    [rc4, aes].map(|version| {
        let mut document = document.clone();
        document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
        saved(document)
    })
}

#[test]
fn encryption_opens_only_with_an_empty_password() {
    encrypted("").into_iter().for_each(assert_separates);
    for bytes in encrypted("secret") {
        assert_eq!(Pdf::open(bytes).err(), Some(Fault::NeedsPassword));
    }
}
