//! Other people's decoders, some of which panic on damaged bytes.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::{Error, Result};

thread_local! {
    static FORMAT: Cell<Option<&'static str>> = const { Cell::new(None) };
}

/// Turns a panic of `decode` into an error, with nothing printed.
///
/// Whatever `decode` changes must be safe to use after it has stopped halfway.
pub fn contained<T>(format: &'static str, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIETENED: Once = Once::new();
    if cfg!(panic = "unwind") {
        QUIETENED.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if FORMAT.get().is_none() {
                    usual(panic);
                }
            }));
        });
    }
    let outer = FORMAT.replace(Some(format));
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    FORMAT.set(outer);
    result.unwrap_or_else(|_| Err(undecodable(format)))
}

/// For a panic hook in WebAssembly, which cannot catch one: the error that [`contained`] would have given.
pub fn contained_error() -> Option<Error> {
    FORMAT.get().map(undecodable)
}

fn undecodable(format: &str) -> Error {
    Error::damaged(format!("the {format} data cannot be decoded"))
}
