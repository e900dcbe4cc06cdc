//! Errors and notes for Python, which has keywords where the command has flags.

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};

use crate::error::{Error, ErrorKind, Explain};
use crate::sentence::Message;

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let text = error.message().with_keywords();
        if error.is_out_of_memory() {
            PyMemoryError::new_err(text)
        } else if error.kind() == ErrorKind::Input {
            PyValueError::new_err(text)
        } else {
            PyOSError::new_err(text)
        }
    }
}

pub fn all_with_keywords(messages: &[Message]) -> Vec<String> {
    messages.iter().map(Message::with_keywords).collect()
}
