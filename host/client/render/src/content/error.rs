//! Why something could not be loaded.

use std::error::Error;
use std::sync::Arc;

use super::MAX_NAMES;
use super::images::{MAX_BYTES, MAX_UNREADABLE};
use crate::pipeline::MAX_PIPELINES;

/// Each is a clause, which the caller puts after the name of the model, shader, font or map.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    #[error("there is no such file")]
    NoFile,
    /// From whatever reads or parses the file. It is shared because an image's failure is remembered.
    #[error(transparent)]
    Unreadable(Arc<dyn Error + Send + Sync>),
    #[error("it is too short")]
    TooShort,
    #[error("it has no pixels")]
    NoPixels,
    #[error("it names no surface")]
    NoSurface,
    #[error("there is no image {0}")]
    NoImage(String),
    #[error("{path} is unreadable: {why}")]
    BadImage { path: String, why: Box<LoadError> },
    #[error("{0} is past the limit of {MAX_NAMES} images or {mib} MiB", mib = MAX_BYTES >> 20)]
    TooManyImages(String),
    #[error("{0} is not tried, after {MAX_UNREADABLE} unreadable images")]
    TooManyBadImages(String),
    #[error("there are too many materials")]
    TooManyMaterials,
    #[error("it is past the limit of {MAX_PIPELINES} pipelines")]
    TooManyPipelines,
    #[error("it has over {limit} vertices to draw")]
    TooManyVertices { limit: usize },
}

impl LoadError {
    pub fn unreadable(cause: impl Error + Send + Sync + 'static) -> Self {
        Self::Unreadable(Arc::new(cause))
    }
}
