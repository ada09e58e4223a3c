//! Starts a new draft from a claim that came to nothing, with its lines and its receipts.

use mcp_app_kit::prelude::*;
use portal_frontend::{views::Request, words as t};
use portal_model::{RequestKind, Status};

use super::{Claim, Claims, receipts, store, work_out};
use crate::{
    portal::{ByEmployee, Call},
    requests::{self, Draft},
};

#[derive(Deserialize, JsonSchema)]
pub struct Original {
    #[schemars(length(max = 32))]
    id: String,
}

pub async fn copy(call: Call, Original { id }: Original) -> Result<Request> {
    let op = call.begin().await?;
    let original = requests::store::own(&op, &id, &call.employee()).await?;
    if original.kind != RequestKind::Claim || !matches!(original.status, Status::Withdrawn | Status::Rejected) {
        return Err(Error::conflict(t::cannot_copy()));
    }
    let mut draft = Draft::open(&op, &Claims, &call.employee(), None, None).await?;
    draft.record.title = original.title;
    let claim = Claim { trip_id: store::get(&op, &original.id).await?.trip_id, ..Claim::default() };
    let entries = store::lines(&op, &original.id).await?.into_iter().map(|line| line.entry).collect();
    let worked = work_out(&op, &mut draft.record, claim, entries).await?;
    draft.save(&op).await?;
    worked.save(&op, &draft.record).await?;
    receipts::store::copy_all(&op, &original.id, &draft.record.id).await?;
    receipts::tools::check_again_and_finish(op, draft, "request.save").await
}
