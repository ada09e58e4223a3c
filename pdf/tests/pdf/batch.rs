//! Builds a PDF with one payslip for each of three people, and searches a cut-out page for the other two.

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, content::Content, dictionary};
use portal_pdf::{Fault, Pdf};

pub const PEOPLE: [&str; 3] = ["Amara Quillon 3141.59", "Bruno Tessaly 2718.28", "Carys Wendover 1618.03"];

pub struct Batch {
    pub document: Document,
    pub pages: Vec<ObjectId>,
    pub tree: ObjectId,
    pub catalog: ObjectId,
    /// Shared by every page and form, so that each can reach everybody's resources.
    pub resources: ObjectId,
}

/// Instructions that draw one line of text.
pub fn show(text: &str) -> String {
    format!("BT /F 12 Tf 50 700 Td ({text}) Tj ET\n")
}

pub fn numbers(values: &[i64]) -> Vec<Object> {
    values.iter().map(|&value| value.into()).collect()
}

impl Batch {
    pub fn empty() -> Self {
        let mut document = Document::with_version("1.7");
        let font =
            document.add_object(dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" });
        let resources = document.add_object(dictionary! { "Font" => dictionary! { "F" => font } });
        let tree = document.add_object(dictionary! { "Type" => "Pages", "MediaBox" => numbers(&[0, 0, 595, 842]) });
        let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
        document.trailer.set("Root", catalog);
        Self { document, pages: Vec::new(), tree, catalog, resources }
    }

    /// `content` gives the instructions of each person's page.
    pub fn new(mut content: impl FnMut(&mut Self, &str) -> String) -> Self {
        let mut batch = Self::empty();
        for person in PEOPLE {
            let content = content(&mut batch, person);
            batch.add_page(&content);
        }
        batch
    }

    pub fn plain() -> Self {
        Self::new(|_, person| show(person))
    }

    pub fn add_page(&mut self, content: &str) {
        let content = self.stream(Dictionary::new(), content);
        let page = dictionary! {
            "Type" => "Page", "Parent" => self.tree, "Contents" => content, "Resources" => self.resources,
        };
        self.pages.push(self.document.add_object(page));
    }

    pub fn stream(&mut self, entries: Dictionary, content: &str) -> ObjectId {
        let mut stream = Stream::new(entries, content.into());
        stream.compress().unwrap();
        self.document.add_object(stream)
    }

    pub fn form(&mut self, content: &str) -> ObjectId {
        let entries =
            dictionary! { "Subtype" => "Form", "BBox" => numbers(&[0, 0, 595, 842]), "Resources" => self.resources };
        self.stream(entries, content)
    }

    /// Adds a shared resource, and returns its name as instructions spell it.
    pub fn share(&mut self, kind: &str, resource: impl Into<Object>) -> String {
        let resources = self.entries(self.resources);
        if !resources.has(kind.as_bytes()) {
            resources.set(kind, Dictionary::new());
        }
        let of_kind = resources.get_mut(kind.as_bytes()).unwrap().as_dict_mut().unwrap();
        let name = format!("{kind}{}", of_kind.len());
        of_kind.set(name.as_str(), resource);
        format!("/{name}")
    }

    /// Shares a new form, and returns the instruction that draws it.
    pub fn draw_form(&mut self, content: &str) -> String {
        let form = self.form(content);
        format!("{} Do\n", self.share("XObject", form))
    }

    pub fn entries(&mut self, id: ObjectId) -> &mut Dictionary {
        match self.document.get_object_mut(id).unwrap() {
            Object::Stream(stream) => &mut stream.dict,
            other => other.as_dict_mut().unwrap(),
        }
    }

    pub fn finish(mut self) -> Document {
        let kids: Vec<Object> = self.pages.iter().map(|&page| page.into()).collect();
        self.entries(self.tree).set("Count", kids.len() as i64);
        self.entries(self.tree).set("Kids", kids);
        self.document
    }

    pub fn bytes(self) -> Vec<u8> {
        saved(self.finish())
    }

    pub fn open(self) -> Pdf {
        Pdf::open(self.bytes()).unwrap()
    }
}

pub fn saved(mut document: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

/// The raw bytes, every object, every decompressed stream and every string in instructions.
pub fn everything_in(bytes: &[u8]) -> String {
    let mut found = String::from_utf8_lossy(bytes).into_owned();
    for object in Document::load_mem(bytes).unwrap().objects.values() {
        found += &format!("{object:?}");
        if let Object::Stream(stream) = object {
            let content = stream.get_plain_content().unwrap();
            found += &format!("{}{:?}", String::from_utf8_lossy(&content), Content::decode(&content));
        }
    }
    found
}

/// Cuts out each page in turn. Its text is the original's, and nothing in it tells of another person.
#[track_caller]
pub fn assert_separates(bytes: Vec<u8>) {
    let pdf = Pdf::open(bytes.clone()).unwrap();
    for (page, owner) in PEOPLE.into_iter().enumerate() {
        let cut = pdf.extract(&[page]).unwrap();
        let found = everything_in(&cut);
        assert!(found.contains(owner), "the search does not even find {owner}");
        for word in PEOPLE.iter().filter(|&&person| person != owner).flat_map(|person| person.split(' ')) {
            assert!(!found.contains(word), "the page of {owner} leaks {word}");
        }
        assert_eq!(Pdf::open(bytes.clone()).unwrap().extract(&[page]).unwrap(), cut);
        let cut = Pdf::open(cut).unwrap();
        assert_eq!(pdf.text_of(page).unwrap(), owner);
        assert_eq!((cut.page_count(), cut.text_of(0).unwrap().as_str()), (1, owner));
    }
}

#[track_caller]
pub fn assert_refuses(batch: Batch, fault: Fault) {
    let pdf = batch.open();
    assert_eq!(pdf.extract(&[0]).err(), Some(fault.clone()));
    assert_eq!(pdf.text_of(0), Err(fault));
}
