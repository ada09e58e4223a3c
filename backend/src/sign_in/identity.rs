//! Which employee has signed in: matched once by an address that the provider vouches for, then by its subject.

use portal_frontend::{Phrase, words as t};
use portal_model::{Actor, EmployeeId, Standing};
use serde_json::Value;

use super::grants;
use crate::{
    audit,
    db::{Database, Transaction},
    params,
    people::{self, store::email_key},
};

pub struct Claims {
    pub issuer: String,
    pub subject: String,
    pub all: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Entra,
    Google,
    Standard,
}

impl Vendor {
    pub fn of(issuer: &str) -> Self {
        match url::Url::parse(issuer).ok().as_ref().and_then(|url| url.host_str()) {
            Some(
                "login.microsoftonline.com"
                | "login.microsoftonline.us"
                | "login.partner.microsoftonline.cn"
                | "sts.windows.net",
            ) => Self::Entra,
            Some("accounts.google.com") => Self::Google,
            _ => Self::Standard,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    Unverified,
    NoMatch,
    SeveralMatches,
    OtherAccount(EmployeeId),
    OtherAddress(EmployeeId),
    Inactive(EmployeeId),
}

impl Refusal {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unverified => "unverified",
            Self::NoMatch => "no_match",
            Self::SeveralMatches => "several_matches",
            Self::OtherAccount(_) => "other_account",
            Self::OtherAddress(_) => "other_address",
            Self::Inactive(_) => "inactive",
        }
    }

    /// For the audit trail: the provider's name for the account, and the employee where one is known.
    pub fn subject(&self, claims: &Claims) -> String {
        match self {
            Self::OtherAccount(id) | Self::OtherAddress(id) | Self::Inactive(id) => format!("{} {id}", claims.subject),
            _ => claims.subject.clone(),
        }
    }

    pub fn message(&self) -> Phrase {
        match self {
            Self::Unverified => t::refused_unverified(),
            Self::NoMatch => t::refused_no_match(),
            Self::SeveralMatches => t::refused_several_matches(),
            Self::OtherAccount(_) => t::refused_other_account(),
            Self::OtherAddress(_) => t::refused_other_address(),
            Self::Inactive(_) => t::refused_inactive(),
        }
    }
}

/// By Microsoft's "Optional claims reference" and Google's "Verify the Google ID token".
fn vouched_address<'a>(claims: &'a Claims, trusted_domains: &[String]) -> Option<&'a str> {
    let all = &claims.all;
    let address = all["email"].as_str().filter(|address| !address.contains('\0'))?;
    let is_true = |claim: &str| all[claim] == true || all[claim] == "true" || all[claim] == "1" || all[claim] == 1;
    let (_, domain) = address.rsplit_once('@')?;
    let is_trusted = trusted_domains.iter().any(|trusted| trusted.eq_ignore_ascii_case(domain));
    let is_vouched = match Vendor::of(&claims.issuer) {
        // A guest's address is vouched for by their own tenant, and not by the company's.
        Vendor::Entra => {
            let is_guest = is_true("acct") || all.get("idp").is_some_and(|idp| *idp != all["iss"]);
            (is_true("xms_edov") || is_trusted) && !is_guest
        }
        // Without `hd`, anyone can have made a personal account under a company address. With it, the account is a
        // Workspace's, which has proved each of its domains. `hd` need not be the one in the address.
        Vendor::Google => is_true("email_verified") && all["hd"].as_str().is_some_and(|hd| !hd.is_empty()),
        Vendor::Standard => is_true("email_verified") || is_trusted,
    };
    is_vouched.then_some(address)
}

/// Gives the employee's ID. The pin keeps an address that changes hands from opening its last owner's pay.
pub(super) async fn recognise(
    tx: &Transaction,
    claims: &Claims,
    trusted_domains: &[String],
) -> anyhow::Result<Result<EmployeeId, Refusal>> {
    let sql = "SELECT id, standing, employees.email_key, identities.email_key FROM identities
        JOIN employees ON id = employee_id WHERE issuer = $1 AND subject = $2";
    let pin = tx
        .optional::<(EmployeeId, Standing, Option<String>, String)>(sql, &params![claims.issuer, claims.subject])
        .await?;
    if let Some((id, standing, address, matched)) = pin {
        if !standing.has_access() {
            return Ok(Err(Refusal::Inactive(id)));
        }
        // The first address may have been a mistake, and somebody else's.
        if address.as_ref() != Some(&matched) {
            if address.is_none() || vouched_address(claims, trusted_domains).map(email_key) != address {
                return Ok(Err(Refusal::OtherAddress(id)));
            }
            tx.execute("UPDATE identities SET email_key = $2 WHERE employee_id = $1", &params![id, address]).await?;
        }
        return Ok(Ok(id));
    }
    let Some(address) = vouched_address(claims, trusted_domains) else { return Ok(Err(Refusal::Unverified)) };
    let id = match &people::store::with_email(tx, address).await?[..] {
        [only] => only.id.clone(),
        [] => return Ok(Err(Refusal::NoMatch)),
        _ => return Ok(Err(Refusal::SeveralMatches)),
    };
    // A pin at a provider that the company has since left gives way.
    let sql = "INSERT INTO identities AS pinned (employee_id, issuer, subject, email_key) VALUES ($1, $2, $3, $4)
        ON CONFLICT (employee_id) DO UPDATE SET issuer = $2, subject = $3, email_key = $4 WHERE pinned.issuer <> $2";
    Ok(if tx.execute(sql, &params![id, claims.issuer, claims.subject, email_key(address)]).await? == 1 {
        Ok(id)
    } else {
        Err(Refusal::OtherAccount(id))
    })
}

/// Forgets which account is this person's, and ends their sign-ins and keys.
pub async fn reset(db: &Database, actor: &Actor, employee: &EmployeeId) -> anyhow::Result<()> {
    let tx = db.begin().await?;
    anyhow::ensure!(people::store::find(&tx, employee).await?.is_some(), "no employee has the ID \"{employee}\"");
    tx.execute("DELETE FROM identities WHERE employee_id = $1", &params![employee]).await?;
    grants::end_all_of(&tx, employee).await?;
    audit::record(&tx, actor, "sign_in.reset", employee).await?;
    tx.commit().await
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_vendor_vouches_in_its_own_way() {
        let (entra, google, okta) = (
            "https://login.microsoftonline.com/tenant/v2.0",
            "https://accounts.google.com",
            "https://example.okta.com",
        );
        let cases = [
            (entra, json!({ "xms_edov": true }), true),
            (entra, json!({ "xms_edov": "1", "acct": 0 }), true),
            (entra, json!({ "email_verified": true, "preferred_username": "mina@example.com" }), false),
            (entra, json!({ "xms_edov": true, "acct": 1 }), false),
            (entra, json!({ "xms_edov": true, "idp": "live.com" }), false),
            (google, json!({ "email_verified": true, "hd": "Example.com" }), true),
            (google, json!({ "email_verified": true }), false),
            (google, json!({ "email_verified": true, "hd": "example.org" }), true),
            (okta, json!({ "email_verified": true }), true),
            (okta, json!({ "email_verified": false, "xms_edov": true }), false),
            (okta, json!({}), false),
        ];
        for (issuer, mut all, is_vouched) in cases {
            (all["email"], all["iss"]) = ("mina@example.com".into(), issuer.into());
            let claims = Claims { issuer: issuer.into(), subject: String::new(), all };
            assert_eq!(vouched_address(&claims, &["example.org".into()]).is_some(), is_vouched, "{}", claims.all);
        }
        let in_a_trusted_domain = [
            (okta, json!({ "email_verified": false }), true),
            (entra, json!({}), true),
            (entra, json!({ "acct": 1 }), false),
            (google, json!({ "email_verified": true }), false),
        ];
        for (issuer, mut all, is_vouched) in in_a_trusted_domain {
            all["email"] = "mina@Example.com".into();
            let claims = Claims { issuer: issuer.into(), subject: String::new(), all };
            assert_eq!(vouched_address(&claims, &["example.com".into()]).is_some(), is_vouched, "{}", claims.all);
        }
    }
}
