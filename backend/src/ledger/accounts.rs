//! Each employer's accounts, which finance sets. None is guessed: a posting to a wrong one would go unnoticed.

use std::collections::BTreeMap;

use mcp_app_kit::{Error, Result};
use portal_frontend::{Phrase, category, words as t};
use portal_model::Accounts;
use rust_decimal::Decimal;

use crate::{
    db::{Json, Reader},
    paging::clip,
    params,
    portal::Operation,
    typed_numbers,
};

const LONGEST_NAME: usize = 150;

pub async fn of(db: &Reader, employer: &str) -> anyhow::Result<Accounts> {
    let stored = db.optional("SELECT accounts, employer FROM ledgers WHERE employer = $1", &params![employer]).await?;
    Ok(stored.map(|(Json(accounts), _): (_, String)| accounts).unwrap_or_default())
}

/// Empty for people who have none.
pub async fn employers(db: &Reader) -> anyhow::Result<Vec<String>> {
    let sql = "SELECT COALESCE(employer, '') FROM employees WHERE standing = 'active'
        UNION SELECT employer FROM batches ORDER BY 1";
    db.all(sql, &[]).await
}

pub async fn save(op: &Operation<'_>, employer: &str, typed: Accounts) -> Result<()> {
    if !employers(op).await?.iter().any(|it| it == employer) {
        return Err(Error::invalid("employer", t::required()));
    }
    let tidy = |text: String| Some(clip(text.trim(), LONGEST_NAME)).filter(|it| !it.is_empty());
    let mut tax_codes = BTreeMap::new();
    for (rate, code) in typed.tax_codes {
        let rate = match rate.trim_end_matches(['%', ' ']) {
            zero if typed_numbers::is_zero(zero) => Decimal::ZERO,
            rate => typed_numbers::positive("rate", rate).map_err(|_| Error::invalid("rate", t::give_vat_rate()))?,
        };
        tax_codes.extend(tidy(code).map(|code| (rate.normalize().to_string(), code)));
    }
    let [payable, input_vat, no_tax, datev_adviser, datev_client] =
        [typed.payable, typed.input_vat, typed.no_tax, typed.datev_adviser, typed.datev_client]
            .map(|it| it.and_then(tidy));
    let by_category =
        typed.by_category.into_iter().filter_map(|(category, name)| Some((category, tidy(name)?))).collect();
    let first_month = typed.first_month.filter(|month| (1..=12).contains(month));
    let accounts =
        Accounts { by_category, payable, input_vat, tax_codes, no_tax, datev_adviser, datev_client, first_month };
    let sql =
        "INSERT INTO ledgers (employer, accounts) VALUES ($1, $2) ON CONFLICT (employer) DO UPDATE SET accounts = $2";
    op.execute(sql, &params![employer, Json(accounts)]).await?;
    Ok(op.audit("ledger.accounts", employer).await?)
}

/// Gives a file its accounts, and notes each that is not set, so that one refusal can name them all.
pub struct Lookup<'a> {
    accounts: &'a Accounts,
    unset: BTreeMap<String, Phrase>,
}

impl<'a> Lookup<'a> {
    pub fn new(accounts: &'a Accounts) -> Self {
        Self { accounts, unset: BTreeMap::new() }
    }

    pub fn required(&mut self, value: Option<&'a String>, name: impl FnOnce() -> Phrase) -> &'a str {
        if value.is_none() {
            let name = name();
            self.unset.insert(name.to_string(), name);
        }
        value.map_or("", String::as_str)
    }

    pub fn expense(&mut self, name: &str) -> &'a str {
        self.required(self.accounts.by_category.get(name), || category(name))
    }

    pub fn payable(&mut self) -> &'a str {
        self.required(self.accounts.payable.as_ref(), t::account_payable)
    }

    /// `None` for an amount without VAT, unless a rate of zero has a code of its own.
    pub fn tax_code(&mut self, rate: Option<Decimal>) -> Option<&'a str> {
        let (rate, codes) = (rate?, &self.accounts.tax_codes);
        let code = codes.get(&rate.normalize().to_string());
        (code.is_some() || !rate.is_zero()).then(|| self.required(code, || t::tax_code_for(rate.to_string())))
    }

    pub fn finish(self) -> Result<()> {
        if self.unset.is_empty() {
            return Ok(());
        }
        Err(Error::conflict(t::accounts_not_set(Phrase::joined(self.unset.into_values(), ", "))))
    }
}
