//! The commands that look after a running portal's data. Data goes to standard output, and remarks to standard error.

use std::io::{BufWriter, Write};

use anyhow::Context;
use chrono::DateTime;
use mcp_app_kit::http::Shutdown;

use super::arguments::{Batch, Client, Document, Export, Holding, Key, Manage, Output, RoleChange, Run};
use crate::{
    Actor, Portal, audit,
    db::{self, Db, Purpose},
    documents,
    paging::Page,
    payroll::{self, runs},
    people::{changes, roles},
    sign_in::{clients, grants, identity},
    travel::repayment,
};

pub async fn execute(portal: &Portal, actor: &Actor, command: Manage, out: &mut impl Write) -> anyhow::Result<()> {
    let db = &portal.db;
    match command {
        Manage::Run(command) => run(portal, actor, command, out).await?,
        Manage::Document(Document::List { employee }) => table(
            out,
            ["DOCUMENT", "YEAR", "TITLE"],
            documents::store::list(db, &employee).await?.into_iter().map(Into::into),
        )?,
        Manage::Document(Document::Remove { document }) => {
            let employee = documents::store::remove(db, actor, &document).await?;
            writeln!(out, "{employee} no longer has that document. The audit trail shows whether they downloaded it.")?;
        }
        Manage::Key(command) => key(db, actor, command, out).await?,
        Manage::Role(RoleChange::List) => {
            table(out, ["ID", "NAME", "ROLE"], roles::list(db).await?.into_iter().map(Into::into))?
        }
        Manage::Role(RoleChange::Grant(Holding { employee, role })) => {
            let is_new = roles::set(portal, actor, &employee, &role, true).await?;
            writeln!(out, "{employee} {} has the role {role}.", if is_new { "now" } else { "already" })?;
        }
        Manage::Role(RoleChange::Revoke(Holding { employee, role })) => {
            let was_held = roles::set(portal, actor, &employee, &role, false).await?;
            writeln!(out, "{employee} {} the role {role}.", if was_held { "no longer has" } else { "did not have" })?;
        }
        Manage::Export(Export::Reimbursements { batch, output }) => {
            export_reimbursements(portal, actor, batch, output).await?
        }
        Manage::Export(Export::ProfileChanges(output)) => changes::export(portal, actor, output.open()?).await?,
        Manage::Batch(command) => batch(portal, actor, command, out).await?,
        Manage::Client(command) => client(db, actor, command, out).await?,
        Manage::ResetSignIn { employee } => {
            identity::reset(db, actor, &employee).await?;
            writeln!(
                out,
                "{employee} is signed out everywhere, and is matched by email address at their next sign-in."
            )?;
        }
        Manage::Audit { filter, output } => audit::export(db, &filter, output.open()?).await?,
        Manage::Backup { file } => {
            portal.read_log.record(actor, "database.backup", "").await?;
            db::backup(db, &file, Shutdown::on_signal()?.begun()).await?;
            writeln!(
                out,
                "Wrote {0}. To go back to it, stop the portal and run: employee-portal restore {0}",
                file.display()
            )?;
        }
        Manage::CopyTo { postgres_url } => {
            portal.read_log.record(actor, "database.copy", "").await?;
            let is_demo = db.is_demo().await?;
            let rows =
                db::copy_into(db, &Db::open(&postgres_url, if is_demo { Purpose::Demo } else { Purpose::Real }).await?)
                    .await?;
            writeln!(out, "Copied {rows} rows. Set DATABASE_URL to the new database, and start the portal.")?;
        }
    }
    Ok(())
}

impl Output {
    /// An existing file is never overwritten: it may be a batch that has not been paid yet.
    fn open(&self) -> anyhow::Result<Box<dyn Write + Send>> {
        let Some(path) = &self.out else { return Ok(Box::new(std::io::stdout())) };
        let file = db::create_private(path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Box::new(BufWriter::new(file)))
    }
}

fn table<const N: usize>(
    out: &mut impl Write,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> anyhow::Result<()> {
    let rows: Vec<_> = [header.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    for row in rows {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

async fn run(portal: &Portal, actor: &Actor, command: Run, out: &mut impl Write) -> anyhow::Result<()> {
    let shown = match &command {
        Run::List => runs::latest(&portal.db, i32::MAX as usize).await?,
        Run::Release { ids } | Run::Withdraw { ids } => {
            let (tx, mut changed, mut notes) = (portal.db.begin().await?, Vec::new(), Vec::new());
            for id in ids {
                match command {
                    Run::Release { .. } => notes.extend(payroll::release(&tx, portal, actor, *id).await?),
                    _ => notes.extend(payroll::withdraw(&tx, portal, actor, *id).await?),
                }
                changed.push(runs::get(&tx, *id).await?);
            }
            tx.commit().await?;
            notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
            changed
        }
    };
    let rows =
        shown.iter().map(|run| [run.id.to_string(), run.pay_date.to_string(), run.status_name(), run.describe()]);
    table(out, ["RUN", "PAY DATE", "STATUS", "CONTENTS"], rows)
}

async fn key(db: &Db, actor: &Actor, command: Key, out: &mut impl Write) -> anyhow::Result<()> {
    match command {
        Key::Create { employee, label } => {
            writeln!(out, "{}", grants::create_key(db, actor, &employee, &label).await?)?
        }
        Key::List => {
            let day = |seconds| DateTime::from_timestamp(seconds, 0).unwrap_or_default().date_naive().to_string();
            let rows = grants::keys(db)
                .await?
                .into_iter()
                .map(|key| [key.id, key.employee_id, day(key.created_at), key.client]);
            table(out, ["KEY ID", "EMPLOYEE", "CREATED", "LABEL"], rows)?;
        }
        Key::Revoke { key } => {
            let key = grants::find_key(db, &key)
                .await?
                .context("there is no such key. `employee-portal key list` shows their ids")?;
            grants::end(db.begin().await?, actor, &key.id, "key.revoke").await?;
            writeln!(out, "Revoked the key {} of {}.", key.id, key.employee_id)?;
        }
    }
    Ok(())
}

/// The batch is committed before it is written, so a failed write can be repeated and no claim goes out twice.
async fn export_reimbursements(
    portal: &Portal,
    actor: &Actor,
    earlier: Option<i64>,
    output: Output,
) -> anyhow::Result<()> {
    if let Some(number) = earlier {
        repayment::batch(&portal.db, number).await?;
    }
    let (out, tx) = (output.open()?, portal.db.begin().await?);
    let number = if earlier.is_some() { earlier } else { repayment::create_batch(&tx, actor).await? };
    if let Some(number) = number {
        audit::record(&tx, actor, "batch.export", &number.to_string()).await?;
    }
    tx.commit().await?;
    let again = || {
        format!(
            "the batch is saved, but was not written whole. Write it again with --batch {}",
            number.unwrap_or_default()
        )
    };
    repayment::write_batch(&portal.db, number, out).await.with_context(again)?;
    match number {
        Some(number) => eprintln!("Wrote batch {number}. Once it is paid: employee-portal batch paid {number}"),
        None => eprintln!("No approved claim is waiting, so no batch was made."),
    }
    Ok(())
}

async fn batch(portal: &Portal, actor: &Actor, command: Batch, out: &mut impl Write) -> anyhow::Result<()> {
    let batches = match command {
        Batch::List => repayment::overview(&portal.db, Page::default()).await?.batches,
        Batch::Paid { number } => {
            let tx = portal.db.begin().await?;
            repayment::mark_paid(&tx, &portal.settings, actor, number).await?;
            tx.commit().await?;
            vec![repayment::batch(&portal.db, number).await?]
        }
    };
    let rows = batches.iter().map(|it| {
        let left_out = it.paid_by_payslip.iter().map(|total| format!("less {} paid by payslip", total.text()));
        let totals: Vec<_> = it.totals.iter().map(|total| total.text()).chain(left_out).collect();
        [
            it.number.to_string(),
            it.created_on.to_string(),
            it.paid_on.map_or("not yet".into(), |day| day.to_string()),
            totals.join(", "),
        ]
    });
    table(out, ["BATCH", "CREATED", "PAID", "CONTENTS"], rows)
}

async fn client(db: &Db, actor: &Actor, command: Client, out: &mut impl Write) -> anyhow::Result<()> {
    match command {
        Client::Add { name, redirect_uris } => {
            let (id, secret) = clients::add(db, actor, &name, redirect_uris).await?;
            writeln!(out, "client_id      {id}\nclient_secret  {secret}")?;
        }
        Client::List => table(
            out,
            ["CLIENT ID", "NAME", "RETURNS TO"],
            clients::added(db).await?.into_iter().map(|it| [it.id, it.name, it.redirect_uris.join(" ")]),
        )?,
        Client::Remove { id } => {
            clients::remove(db, actor, &id).await?;
            writeln!(out, "Removed the client {id}.")?;
        }
    }
    Ok(())
}
