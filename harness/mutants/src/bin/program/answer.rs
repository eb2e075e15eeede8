//! Prints the agent's answer.

use fake_daemon::json;

use crate::flags::Flag::*;

#[derive(Default)]
pub(crate) struct Answer {
    chunks: Vec<String>,
    /// How many of the chunks are on stdout.
    printed: usize,
}

impl Answer {
    pub(crate) fn has_begun(&self) -> bool {
        !self.chunks.is_empty()
    }

    pub(crate) fn add(&mut self, chunk: &str) {
        if SkipsEqualChunks.is_on() && self.chunks.last().is_some_and(|last| last == chunk) {
            return;
        }
        self.chunks.push(if TrimsChunks.is_on() { chunk.trim() } else { chunk }.into());
        if !PrintsAtTheEnd.is_on() {
            self.print_the_rest();
        }
    }

    pub(crate) fn finish(&mut self) {
        if PrintsAnswerAgain.is_on() {
            self.printed = 0;
        }
        self.print_the_rest();
        if PrintsBanners.is_on() {
            println!("\nThat is all.");
        }
    }

    fn print_the_rest(&mut self) {
        // Going through JSON joins the halves of a surrogate pair, and fails while one is missing.
        let rest = json::write(&self.chunks[self.printed..].concat());
        match serde_json::from_str::<String>(&rest) {
            _ if PrintsNothing.is_on() => {}
            Ok(text) if ChunkPerLine.is_on() => println!("{text}"),
            Ok(text) => print!("{text}"),
            Err(_) if SplitsSurrogates.is_on() => print!("\u{fffd}"),
            Err(_) => return,
        }
        self.printed = self.chunks.len();
    }
}
