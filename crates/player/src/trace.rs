//! A trace's lines, each a JSON object.

use serde_json::json;

use crate::{Player, Redraw};

impl Player {
    /// The first line of a trace, without its line end.
    pub fn trace_header(&self) -> String {
        // A title may come from a file's name, whose case differs from copy to copy.
        let (engine, game) = (json!(self.engine().name()), json!(self.identity().title.to_uppercase()));
        let (fingerprint, seed) = (self.identity().fingerprint, self.recording().options().seed);
        format!(
            r#"{{"format":"greenroom-trace","version":1,"engine":{engine},"game":{game},"fingerprint":"{fingerprint:016x}","seed":{seed}}}"#
        )
    }

    /// Draws the last tick and gives its line of a trace, without the line end.
    pub fn trace_line(&mut self, redraw: Redraw) -> String {
        let picture = self.draw(redraw).hash();
        format!(r#"{{"tick":{},"picture":"{picture:016x}","state":{}}}"#, self.tick(), self.state())
    }
}
