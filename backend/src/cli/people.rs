//! The commands about one person: the first admin, and a person's own data.

use std::io::Write;

use anyhow::{Context, ensure};
use portal_model::{Actor, Role, Standing};

use super::arguments::{FirstAdmin, Person};
use crate::{
    Portal, jobs, lifecycle,
    people::{Employee, accounts, roles, store},
    privacy::{erasure, own_data},
    sign_in::{self, grants},
    spelling,
};

pub async fn first_admin(
    portal: &Portal,
    actor: &Actor,
    admin: FirstAdmin,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let FirstAdmin { id, name, email, payroll } = admin;
    ensure!(!id.trim().is_empty() && !name.trim().is_empty(), "--id and --name cannot be empty");
    ensure!(spelling::is_email(&email), "\"{email}\" is not an email address");
    let op = portal.begin(actor).await?;
    let is_first = roles::holders_of(&op, Role::Admin).await?.is_empty();
    ensure!(is_first, "there is an admin already. For another: employee-portal role grant ID admin");
    if let Some(known) = store::find(&op, &id).await? {
        let is_same = known.email.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&email));
        ensure!(is_same, "the ID {id} is {}'s, who has another email address", known.name);
    } else {
        let (id, email, standing, as_of) = (id.clone(), Some(email.clone()), Standing::Active, actor.today);
        let person = Employee { id, name: name.trim().into(), email, standing, as_of, ..Employee::default() };
        lifecycle::apply(&op, &[(None, &person)]).await?;
    }
    op.commit().await?;
    for role in [Role::Admin].into_iter().chain(payroll.then_some(Role::Payroll)) {
        lifecycle::set_role(portal, actor, &id, role, true).await?;
    }
    let page = portal.settings.url("/portal/admin");
    if sign_in::is_on(&portal.settings, portal.is_demo) {
        return Ok(writeln!(out, "{name} can sign in at {page} as {email}.")?);
    }
    let key = grants::create_key(&portal.db, actor, &id, grants::DEFAULT_KEY_LABEL).await?;
    Ok(writeln!(out, "{name} can sign in at {page} with this key, which is shown only now:\n{key}")?)
}

pub async fn execute(portal: &Portal, actor: &Actor, command: Person, out: &mut impl Write) -> anyhow::Result<()> {
    let db = &portal.db;
    match command {
        Person::Export { employee, out: path } => {
            accounts::find(db, &employee).await?.with_context(|| format!("no employee has the ID \"{employee}\""))?;
            portal.read_log.record(actor, "person.export", &employee).await?;
            own_data::write(db, &employee, super::export::create(&path)?).await?;
            writeln!(out, "Wrote {}. It holds their pay.", path.display())?;
        }
        Person::Erase { employee, yes } => {
            let plan = erasure::plan(db, &employee).await?;
            for (heading, lines) in plan.parts() {
                writeln!(out, "{heading}")?;
                lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
            }
            if !yes {
                return Ok(writeln!(out, "Nothing was erased. To erase {} for good, add --yes.", plan.name)?);
            }
            let op = portal.begin(actor).await?;
            erasure::erase(&op, &employee).await?;
            op.commit().await?;
            db.compact().await.context("they are erased, and the server will clear the database's free pages")?;
            let tx = db.begin().await?;
            jobs::schedule(&tx, jobs::Kind::Compaction, "all", None).await?;
            tx.commit().await?;
            writeln!(out, "Erased {}.", plan.name)?;
        }
    }
    Ok(())
}
