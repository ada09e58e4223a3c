//! Encrypts what the database holds for someone else, under a key that only they keep.

use anyhow::{Context, anyhow};
use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

const KEY_MARK: char = '.';

pub struct Key([u8; 32]);

impl Key {
    pub fn random() -> Self {
        Self(rand::random())
    }

    pub fn carried_by(credential: &str) -> Option<Self> {
        let (_, encoded) = credential.split_once(KEY_MARK)?;
        BASE64_URL_SAFE_NO_PAD.decode(encoded).ok()?.try_into().ok().map(Self)
    }

    /// What to append to a credential, which then carries the key.
    pub fn suffix(&self) -> String {
        format!("{KEY_MARK}{}", BASE64_URL_SAFE_NO_PAD.encode(self.0))
    }

    fn cipher(&self) -> anyhow::Result<RandomizedNonceKey> {
        RandomizedNonceKey::new(&AES_256_GCM, &self.0).map_err(|_| anyhow!("the key has the wrong length"))
    }

    /// The nonce, and then the encrypted bytes.
    pub fn seal_bytes(&self, mut bytes: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        let nonce =
            self.cipher()?.seal_in_place_append_tag(Aad::empty(), &mut bytes).map_err(|_| anyhow!("cannot encrypt"))?;
        bytes.splice(..0, *nonce.as_ref());
        Ok(bytes)
    }

    pub fn open_bytes(&self, mut sealed: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        let (nonce, rest) = sealed.split_first_chunk_mut::<NONCE_LEN>().context("the encrypted data is cut short")?;
        let length = self
            .cipher()?
            .open_in_place(Nonce::from(&*nonce), Aad::empty(), rest)
            .map_err(|_| anyhow!("cannot decrypt"))?
            .len();
        sealed.truncate(NONCE_LEN + length);
        sealed.drain(..NONCE_LEN);
        Ok(sealed)
    }

    pub fn seal(&self, text: &str) -> anyhow::Result<String> {
        Ok(BASE64_URL_SAFE_NO_PAD.encode(self.seal_bytes(text.into())?))
    }

    pub fn open(&self, sealed: &str) -> anyhow::Result<String> {
        Ok(String::from_utf8(self.open_bytes(BASE64_URL_SAFE_NO_PAD.decode(sealed)?)?)?)
    }
}
