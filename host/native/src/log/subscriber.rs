//! Writing the log's events out.
//!
//! `tracing-subscriber` is not used, since the default format is the console's own bytes, and there are no spans.

use std::fmt::Debug;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

use super::{Format, TARGET};
use crate::terminal::{printable, write_out};

/// Something that shows the log in the place of standard output, such as a line editor that keeps its prompt below it.
pub trait Screen: Send {
    /// The text is [`printable`], and need not end a line.
    fn show(&mut self, text: &[u8]);
}

static SCREEN: Mutex<Option<Box<dyn Screen>>> = Mutex::new(None);

fn screen() -> MutexGuard<'static, Option<Box<dyn Screen>>> {
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Dropping it drops the [`Screen`], and the log goes to standard output again.
pub struct Diversion(());

pub fn divert(to: impl Screen + 'static) -> Diversion {
    *screen() = Some(Box::new(to));
    Diversion(())
}

impl Drop for Diversion {
    fn drop(&mut self) {
        *screen() = None;
    }
}

/// An event's fields.
struct Entry {
    format: Format,
    source: String,
    match_name: Option<String>,
    text: Vec<u8>,
}

impl Visit for Entry {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        if self.format == Format::Json && field.name() == "source" {
            self.source = format!("{value:?}");
        }
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "match_name" {
            self.match_name = Some(value.to_owned());
        }
    }

    fn record_bytes(&mut self, field: &Field, value: &[u8]) {
        if field.name() == "text" {
            self.text = printable(value);
        }
    }
}

#[derive(Serialize)]
struct JsonLine<'a> {
    time: &'a str,
    level: &'a str,
    source: &'a str,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    match_name: Option<&'a str>,
    message: &'a str,
}

impl Entry {
    /// Each of a match's lines starts with its name, so that it cannot speak for another or for the host.
    fn into_text(self) -> Vec<u8> {
        let Some(name) = self.match_name else { return self.text };
        let mut text = Vec::new();
        for line in self.text.split_inclusive(|&byte| byte == b'\n') {
            for part in [b"[", name.as_bytes(), b"] ", line] {
                text.extend_from_slice(part);
            }
        }
        text
    }

    fn into_json(self, level: Level) -> Vec<u8> {
        let time = format!("{:.3}", jiff::Timestamp::now());
        let level = match level {
            Level::ERROR => "error",
            Level::WARN => "warning",
            _ => "info",
        };
        let mut json = Vec::new();
        for message in String::from_utf8_lossy(&self.text).lines().filter(|line| !line.is_empty()) {
            let line =
                JsonLine { time: &time, level, source: &self.source, match_name: self.match_name.as_deref(), message };
            serde_json::to_writer(&mut json, &line).expect("text can be written to memory");
            json.push(b'\n');
        }
        json
    }
}

pub(super) struct Writer(pub Format);

impl Subscriber for Writer {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && metadata.target() == TARGET
    }

    fn event(&self, event: &Event) {
        let mut entry = Entry { format: self.0, source: String::new(), match_name: None, text: Vec::new() };
        event.record(&mut entry);
        let bytes = match self.0 {
            Format::Text => entry.into_text(),
            Format::Json => entry.into_json(*event.metadata().level()),
        };
        match &mut *screen() {
            Some(screen) => screen.show(&bytes),
            None => write_out(&bytes),
        }
    }

    // No span is enabled, so these are never called.

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
