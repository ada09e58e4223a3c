//! The commands that look after a running portal's data. Data goes to standard output, and remarks to standard error.

use std::io::Write;

use anyhow::Context;
use chrono::DateTime;
use mcp_app_kit::http::Shutdown;
use portal_frontend::{Worded, pages::LineNote};
use portal_model::{Actor, RunStatus};

use super::arguments::{Batch, Client, Document, Holding, Key, Line, Manage, RoleChange, Run, Source};
use crate::{
    Portal, audit,
    db::{self, Database, Purpose},
    documents,
    import::sources,
    leavers, lifecycle,
    paging::Page,
    payroll::{
        line_notes::{self, LineNotes},
        runs,
    },
    people::roles,
    repayment::{self, batches},
    sign_in::{clients, grants, identity},
};

pub async fn execute(portal: &Portal, actor: &Actor, command: Manage, out: &mut impl Write) -> anyhow::Result<()> {
    let db = &portal.db;
    match command {
        Manage::Run(command) => run(portal, actor, command, out).await?,
        Manage::Source(command) => source(portal, actor, command, out).await?,
        Manage::Document(Document::List { employee }) => table(
            out,
            ["DOCUMENT", "YEAR", "TITLE"],
            documents::store::list(db, &employee).await?.into_iter().map(Into::into),
        )?,
        Manage::Document(Document::Remove { document }) => {
            let employee = documents::store::remove(db, actor, &document).await?;
            writeln!(out, "{employee} no longer has that document. The audit trail shows whether they downloaded it.")?;
        }
        Manage::Document(Document::Link { employee }) => {
            writeln!(out, "{}", leavers::link_by_hand(portal, actor, &employee).await?)?
        }
        Manage::Line(command) => line(portal, actor, command, out).await?,
        Manage::Person(command) => super::people::execute(portal, actor, command, out).await?,
        Manage::Key(command) => key(db, actor, command, out).await?,
        Manage::Role(RoleChange::List) => table(
            out,
            ["ID", "NAME", "ROLE"],
            roles::list(db).await?.into_iter().map(|(id, name, role)| [id.to_string(), name, role.to_string()]),
        )?,
        Manage::Role(RoleChange::Grant(Holding { employee, role })) => {
            let is_new = lifecycle::set_role(portal, actor, &employee, role, true).await?;
            writeln!(out, "{employee} {} has the role {role}.", if is_new { "now" } else { "already" })?;
        }
        Manage::Role(RoleChange::Revoke(Holding { employee, role })) => {
            let was_held = lifecycle::set_role(portal, actor, &employee, role, false).await?;
            writeln!(out, "{employee} {} the role {role}.", if was_held { "no longer has" } else { "did not have" })?;
        }
        Manage::Export(command) => super::export::execute(portal, actor, command).await?,
        Manage::Batch(command) => batch(portal, actor, command, out).await?,
        Manage::Client(command) => client(db, actor, command, out).await?,
        Manage::ResetSignIn { employee } => {
            identity::reset(db, actor, &employee).await?;
            writeln!(
                out,
                "{employee} is signed out everywhere, and is matched by email address at their next sign-in."
            )?;
        }
        Manage::Audit { filter, output } => audit::export(db, &filter, false, output.open_csv()?).await?,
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
            let rows = db::copy_into(
                db,
                &Database::open(&postgres_url, if is_demo { Purpose::Demo } else { Purpose::Real }).await?,
            )
            .await?;
            writeln!(out, "Copied {rows} rows. Set DATABASE_URL to the new database, and start the portal.")?;
        }
    }
    Ok(())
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
        Run::List => runs::latest(&portal.db, 0, i32::MAX as usize).await?,
        Run::Release { ids, .. } | Run::Withdraw { ids, .. } => {
            let op = portal.begin(actor).await?;
            let mut changed = Vec::new();
            let mut remarks = Vec::new();
            for &id in ids {
                let before = runs::get(&op, id).await?;
                let earlier = before.replaces.filter(|_| before.status == RunStatus::Released);
                let notes = match command {
                    Run::Release { on_pay_day: true, .. } => repayment::release_on_pay_day(&op, id).await?,
                    Run::Release { paid_twice, .. } => repayment::release_run(&op, id, paid_twice).await?,
                    Run::Withdraw { go_back: true, .. } => {
                        remarks.extend(earlier.map(|run| format!("Run {run} is shown again.")));
                        repayment::undo_correction(&op, id).await?
                    }
                    _ => {
                        remarks.extend(earlier.map(|run| format!("Nobody in run {id} sees a payslip now. To show the version before it: employee-portal run release {run}")));
                        repayment::withdraw_run(&op, id).await?
                    }
                };
                remarks.extend(notes.iter().map(|note| note.words().to_string()));
                changed.push(runs::get(&op, id).await?);
            }
            op.commit().await?;
            remarks.iter().try_for_each(|remark| writeln!(out, "{remark}"))?;
            changed
        }
    };
    let rows = shown.iter().map(|run| {
        let contents = format!(
            "{}{}",
            run.shown().words(),
            if run.is_scheduled { "; to be released on its pay date" } else { "" }
        );
        [run.id.to_string(), run.pay_date.to_string(), run.status.to_string(), contents]
    });
    table(out, ["RUN", "PAY DATE", "STATUS", "CONTENTS"], rows)
}

async fn source(portal: &Portal, actor: &Actor, command: Source, out: &mut impl Write) -> anyhow::Result<()> {
    match command {
        Source::List => {
            let rows = sources::all(&portal.db).await?.into_iter().map(|it| {
                let [employer, currency, pay_days] =
                    [it.mapping.employer, it.mapping.currency, it.mapping.pay_days].map(Option::unwrap_or_default);
                [it.name, it.kind.name().into(), employer, currency, pay_days]
            });
            table(out, ["SOURCE", "KIND", "EMPLOYER", "CURRENCY", "PAY DAYS"], rows)?;
        }
        Source::Show { name } => {
            let source = sources::named(&portal.db, &name).await?;
            write!(out, "# {} ({})\n{}", source.name, source.kind.name(), source.mapping.to_toml())?;
        }
        Source::Remove { name } => {
            let op = portal.begin(actor).await?;
            let source = sources::named(&op, &name).await?;
            sources::remove(&op, &source).await?;
            op.commit().await?;
            writeln!(
                out,
                "Removed the source {}. What it imported stays, and its next file is asked about afresh.",
                source.name
            )?;
        }
    }
    Ok(())
}

async fn line(portal: &Portal, actor: &Actor, command: Line, out: &mut impl Write) -> anyhow::Result<()> {
    let op = portal.begin(actor).await?;
    let notes = LineNotes::load(&op).await?;
    let of = |name: String| LineNote { name: name.clone(), ..notes.of(&name).cloned().unwrap_or_default() };
    match command {
        Line::List => {}
        Line::Rename { old, new } => line_notes::save(&op, LineNote { earlier_name: Some(old), ..of(new) }).await?,
        Line::Explain { name, text } => line_notes::save(&op, LineNote { explanation: Some(text), ..of(name) }).await?,
    }
    let LineNotes(notes) = LineNotes::load(&op).await?;
    op.commit().await?;
    let rows =
        notes.into_iter().map(|it| [it.name, it.earlier_name.unwrap_or_default(), it.explanation.unwrap_or_default()]);
    table(out, ["LINE", "EARLIER NAME", "EXPLANATION"], rows)
}

async fn key(db: &Database, actor: &Actor, command: Key, out: &mut impl Write) -> anyhow::Result<()> {
    match command {
        Key::Create { employee, label } => {
            writeln!(out, "{}", grants::create_key(db, actor, &employee, &label).await?)?
        }
        Key::List => {
            let day = |seconds| DateTime::from_timestamp(seconds, 0).unwrap_or_default().date_naive().to_string();
            let rows = grants::keys(db)
                .await?
                .into_iter()
                .map(|key| [key.id.to_string(), key.employee_id.to_string(), day(key.created_at), key.client]);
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

async fn batch(portal: &Portal, actor: &Actor, command: Batch, out: &mut impl Write) -> anyhow::Result<()> {
    let batches = match command {
        Batch::List => batches::overview(&portal.db, Page::default(), None).await?.batches,
        Batch::Paid { number } => {
            let op = portal.begin(actor).await?;
            batches::mark_paid(&op, number).await?;
            op.commit().await?;
            vec![batches::get(&portal.db, number).await?.into()]
        }
    };
    let rows = batches.iter().map(|it| {
        let left_out = it.paid_by_payslip.iter().map(|total| format!("less {} paid by payslip", total.words()));
        let totals: Vec<_> = it.totals.iter().map(|total| total.words().to_string()).chain(left_out).collect();
        [
            it.number.to_string(),
            it.created_on.to_string(),
            it.paid_on.map_or("not yet".into(), |day| day.to_string()),
            it.employer.iter().cloned().chain(totals).collect::<Vec<_>>().join(", "),
        ]
    });
    table(out, ["BATCH", "CREATED", "PAID", "CONTENTS"], rows)
}

async fn client(db: &Database, actor: &Actor, command: Client, out: &mut impl Write) -> anyhow::Result<()> {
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
