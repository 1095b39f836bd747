//! Files that stay with the page, and are read a range at a time. Each is known by its number there.

use greenroom_files::{Source, Span};
use greenroom_player::{Error, ErrorKind, Game};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Result, Title, message};

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[wasm_bindgen(js_name = sizeOf)]
    fn size_of_file(file: u32) -> f64;
    /// Gives the reason if it fails.
    #[wasm_bindgen(js_name = readInto)]
    fn read_into(file: u32, offset: f64, buffer: &mut [u8]) -> Option<String>;
    #[wasm_bindgen(js_name = fetchBeside)]
    fn fetch_beside(path: &str) -> Option<u32>;
}

struct PageFile(u32);

impl Source for PageFile {
    fn size(&self) -> u64 {
        size_of_file(self.0) as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> greenroom_player::Result<()> {
        read_into(self.0, offset as f64, buffer).map_or(Ok(()), |cause| Err(Error::new(ErrorKind::Io, cause)))
    }
}

fn span(file: u32) -> Span {
    Span::new(PageFile(file))
}

#[wasm_bindgen]
impl Title {
    /// The page's files, in the order of their numbers. `first` is the name of one that came before the rest.
    pub fn folder(paths: Vec<String>, first: Option<String>) -> Result<Self> {
        let mut game = Game::from_spans(paths.into_iter().zip((0..).map(span))).map_err(message)?;
        game.named_file = first.and_then(|name| game.tree.find(&name).map(|file| file.path.clone()));
        Ok(Self { game })
    }

    /// The page's first file. Unless it is a container, what it links to is asked for beside it.
    pub fn file(name: &str) -> Result<Self> {
        let mut game = Game::from_span(name, span(0)).map_err(message)?;
        if game.named_file.is_some() {
            game.tree = game.tree.linking(|path| fetch_beside(path).map(span));
        }
        Ok(Self { game })
    }
}
