//! Stores an import's files a few at a time, and then shows them all in one short transaction.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use anyhow::{anyhow, ensure};
use portal_model::{DocumentKind, EmployeeId, News};
use portal_pdf::Pdf;

use super::{Bundle, Found, content};
use crate::{documents::store, import::Import, notify, payroll::runs, spelling};

const BYTES_IN_ONE_COMMIT: usize = 4 << 20;
/// A server that waits for the write lock on SQLite tries again every 2 ms.
const PAUSE_FOR_OTHER_WRITERS: Duration = Duration::from_millis(5);

pub async fn store(
    import: &Import<'_>,
    bundle: &mut Bundle,
    documents: &[Found<'_>],
    confirmed: &BTreeMap<String, EmployeeId>,
) -> anyhow::Result<()> {
    let (mut stored, mut waiting) = (Vec::new(), Vec::new());
    for of_one_file in documents.chunk_by(|one, next| one.file == next.file) {
        let name = of_one_file[0].file;
        let bytes = bundle.read(name).map_err(|fault| anyhow!("{name}: {fault}"))?;
        let pdf = of_one_file.iter().any(|it| !it.pages.is_empty()).then(|| Pdf::open(bytes.clone()).ok()).flatten();
        for it in of_one_file {
            let content = content(&bytes, pdf.as_ref(), &it.pages).map_err(|fault| anyhow!("{name}: {fault}"))?;
            ensure!(spelling::digest(&content) == it.digest, "{name} changed while it was imported. Run it again");
            waiting.push(content);
            if waiting.iter().map(Vec::len).sum::<usize>() >= BYTES_IN_ONE_COMMIT
                || stored.len() + waiting.len() == documents.len()
            {
                stored.extend(
                    store::store_contents(&import.portal.db, std::mem::take(&mut waiting), import.actor.now).await?,
                );
                import.progress.set_message(format!("Stored {} of {}", stored.len(), documents.len()));
                tokio::time::sleep(PAUSE_FOR_OTHER_WRITERS).await;
            }
        }
    }
    let op = import.portal.begin(import.actor).await?;
    for (it, content) in documents.iter().zip(&stored) {
        store::save(&op, &it.document, content).await?;
    }
    runs::confirm_names(&op, confirmed).await?;
    // A payslip is announced when its run is released.
    let papers = documents.iter().map(|it| &it.document).filter(|it| it.kind != DocumentKind::Payslip);
    let owners: BTreeSet<_> = papers.map(|it| it.employee.clone()).collect();
    notify::tell(&op, News::Document, owners.into_iter().collect()).await?;
    op.audit("documents.import", &format!("{} documents", documents.len())).await?;
    op.commit().await
}
