//! The tools that attach a receipt to a claim, and take one off.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use mcp_app_kit::prelude::*;
use portal_frontend::{views::Request, words as t};
use portal_model::ReceiptId;

use super::{
    only_expense,
    store::{self, Receipt},
};
use crate::{
    documents::FileType,
    paging,
    portal::{ByEmployee, Call, Operation},
    public_fetch,
    requests::Draft,
    spelling,
    travel::claim::{self, Claims, work_out},
};

const MOST_BYTES: usize = 5 << 20;
const MOST_PER_CLAIM: usize = 30;
const FETCH_TIME: Duration = Duration::from_secs(20);

#[derive(Deserialize, JsonSchema)]
pub struct Attachment {
    /// The claim's.
    #[schemars(length(max = 32))]
    id: String,
    /// A file from the conversation, which the host fills in.
    file: Option<HostedFile>,
    /// For the widget. Never write this yourself.
    upload: Option<Upload>,
    /// In place of a file: an attached receipt, to move it to `line`.
    #[schemars(length(max = 32))]
    receipt_id: Option<ReceiptId>,
    /// The line that it is for, counted from 1. Always give it if there are several.
    #[schemars(range(min = 1, max = 50))]
    line: Option<usize>,
    revision: Option<i64>,
}

#[derive(Deserialize, JsonSchema)]
struct HostedFile {
    #[schemars(length(max = 4096))]
    download_url: String,
    #[expect(dead_code, reason = "ChatGPT requires the schema to declare it")]
    file_id: String,
    #[expect(dead_code, reason = "the content decides the type")]
    mime_type: Option<String>,
    file_name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Upload {
    name: String,
    base64: String,
}

/// A PDF or an image, within the limit.
struct CheckedFile {
    /// The argument that it came in.
    field: &'static str,
    name: String,
    content: Vec<u8>,
}

async fn checked(file: Option<HostedFile>, upload: Option<Upload>) -> Result<CheckedFile> {
    let (field, name, content) = match (file, upload) {
        (Some(file), None) => {
            let fetched = public_fetch::fetch(&file.download_url, MOST_BYTES, FETCH_TIME).await;
            let content = fetched.map_err(|cause| {
                Error::invalid("file", t::attach_it_here())
                    .for_programs(format!("The file was not fetched: {cause}. Attach it in the widget."))
            })?;
            ("file", file.file_name.unwrap_or_default(), content)
        }
        (None, Some(upload)) => {
            let damaged = |_| Error::invalid("upload", t::attach_it_here()).for_programs("This is not base64.");
            ("upload", upload.name, BASE64_STANDARD.decode(upload.base64).map_err(damaged)?)
        }
        _ => {
            return Err(Error::invalid("file", t::attach_it_here())
                .for_programs("Give one file. If this host cannot pass files, the user can attach it in the widget."));
        }
    };
    if content.len() > MOST_BYTES {
        return Err(Error::invalid(field, t::receipt_too_large()));
    }
    let file_type = FileType::of(&content).ok_or_else(|| Error::invalid(field, t::receipt_types()))?;
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem).trim();
    let stem = if stem.is_empty() { "receipt".into() } else { paging::clip(stem, 60) };
    Ok(CheckedFile { field, name: format!("{stem}.{}", file_type.extension), content })
}

pub async fn attach(
    call: Call,
    Attachment { id, file, upload, receipt_id, line, revision }: Attachment,
) -> Result<Request> {
    // Before anything is fetched, and again under the write lock.
    Draft::open(&call.state.db, &Claims, &call.employee(), Some(&id), revision).await?;
    let is_a_move = receipt_id.is_some() && file.is_none() && upload.is_none();
    let file = if is_a_move { None } else { Some(checked(file, upload).await?) };
    let digest = file.as_ref().map(|file| spelling::digest(&file.content));

    let op = call.begin().await?;
    let draft = Draft::open(&op, &Claims, &call.employee(), Some(&id), revision).await?;
    let claim = &draft.record.id;
    let lines = claim::store::lines(&op, claim).await?;
    if line.is_some_and(|line| line > lines.len()) {
        return Err(Error::invalid("line", t::no_such_line()));
    }
    let attached = store::of(&op, claim).await?;
    let is_meant =
        |it: &&Receipt| digest.as_ref().map_or(Some(&it.id) == receipt_id.as_ref(), |digest| it.digest == *digest);
    match (attached.iter().find(is_meant), file.zip(digest.clone())) {
        (Some(same), _) => store::set_line(&op, &same.id, line.or(same.line).or(only_expense(&lines))).await?,
        (None, None) => return Err(Error::not_found(t::no_such_receipt())),
        (None, Some((file, _))) if attached.len() >= MOST_PER_CLAIM => {
            return Err(Error::invalid(file.field, t::too_many_receipts(MOST_PER_CLAIM)));
        }
        (None, Some((CheckedFile { name, content, .. }, digest))) => {
            let receipt =
                Receipt { id: store::id_of(claim, &digest), name, digest, line: line.or(only_expense(&lines)) };
            store::add(&op, claim, &receipt, content).await?;
        }
    }
    check_again_and_finish(op, draft, "receipt.attach").await
}

#[derive(Deserialize, JsonSchema)]
pub struct Removal {
    #[schemars(length(max = 32))]
    id: String,
    #[schemars(length(max = 32))]
    receipt_id: ReceiptId,
    revision: Option<i64>,
}

pub async fn remove(call: Call, Removal { id, receipt_id, revision }: Removal) -> Result<Request> {
    let op = call.begin().await?;
    let draft = Draft::open(&op, &Claims, &call.employee(), Some(&id), revision).await?;
    if !store::remove(&op, &draft.record.id, &receipt_id).await? {
        return Err(Error::not_found(t::no_such_receipt()));
    }
    check_again_and_finish(op, draft, "receipt.remove").await
}

pub async fn check_again_and_finish(op: Operation<'_>, mut draft: Draft, action: &str) -> Result<Request> {
    let worked = work_out::again(&op, &mut draft.record).await?;
    draft.save(&op).await?;
    worked.save(&op, &draft.record).await?;
    draft.finish(op, action).await
}
