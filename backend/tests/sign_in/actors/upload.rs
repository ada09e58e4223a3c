//! An import, as the admin page's script works it.

use serde_json::{Value, json};

use super::{Browser, Page};

pub struct Upload<'a> {
    browser: &'a Browser,
    pub round: Value,
    pub locale: &'a str,
}

impl Browser {
    pub async fn send_file(&self, file: impl Into<Vec<u8>>) -> Page {
        let request = self.http.post("/portal/admin/uploads?name=export.csv");
        self.send(request.header("x-csrf-token", self.csrf_token().await).body(file.into())).await
    }

    pub async fn upload(&self, file: impl Into<Vec<u8>>) -> Upload<'_> {
        let round = json!({ "upload": self.send_file(file).await.json()["upload"], "answers": {} });
        Upload { browser: self, round, locale: "en" }
    }

    /// The first file that the status page says is waiting.
    pub async fn open_waiting(&self) -> Upload<'_> {
        let page = self.get("/portal/admin").await.body;
        let id = page.split("/portal/admin?file=").nth(1).expect("no file waits").split('"').next().unwrap();
        Upload { browser: self, round: json!({ "upload": format!("waiting:{id}"), "answers": {} }), locale: "en" }
    }
}

impl Upload<'_> {
    pub fn of_kind(mut self, kind: &str) -> Self {
        self.round["kind"] = kind.into();
        self
    }

    pub fn answer(&mut self, topic: &str, answer: &str) {
        self.round["answers"][topic] = answer.into();
    }

    pub async fn post(&self, path: &str, round: &Value) -> Page {
        let request = self.browser.http.post(path).header("x-csrf-token", self.browser.csrf_token().await);
        self.browser.send(request.header("accept-language", self.locale).json(round)).await
    }

    pub async fn preview(&self) -> Page {
        self.post("/portal/admin/import", &self.round).await
    }

    pub async fn shown(&self) -> String {
        self.preview().await.json()["html"].as_str().unwrap().into()
    }

    /// Applies the plan that is in `shown`.
    pub async fn apply_as(&self, action: &str, shown: &str) -> Value {
        let mut round = self.round.clone();
        round["action"] = action.into();
        round["seen"] = shown.split("data-plan=\"").nth(1).unwrap().split('"').next().into();
        self.post("/portal/admin/import", &round).await.json()
    }

    pub async fn apply(&self, action: &str) -> Value {
        self.apply_as(action, &self.shown().await).await
    }
}
