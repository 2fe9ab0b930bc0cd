//! Feeds a stream the spans of the step's processing blocks.

use super::{BLOCKS, DebugStream};
use crate::{Error, Result};
use std::time::Instant;
use tracing::field::{Field, Visit};
use tracing::{Subscriber, span};
use tracing_subscriber::{Layer, layer::Context, prelude::*, registry::LookupSpan};

/// The extension that marks a span as a block. All streams in a subscriber share it.
struct Block {
    channel: String,
    start: Instant,
}

impl DebugStream {
    /// Has each run of a processing block, in any Universe, write its seconds to a channel such as
    /// `blocks/solve/warm_start`.
    ///
    /// This installs the process's `tracing` subscriber. If the application has its own, add a
    /// clone of the stream to that as a layer. Either way a block then takes about a microsecond
    /// longer.
    pub fn time_blocks(&self) -> Result<()> {
        tracing_subscriber::registry().with(self.clone()).try_init().or(Err(Error::SubscriberTaken))
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for DebugStream {
    fn on_new_span(&self, attributes: &span::Attributes, id: &span::Id, context: Context<S>) {
        let Some(span) = context.span(id).filter(|span| span.name() == "block") else { return };
        let mut names = Names::default();
        attributes.record(&mut names);
        let channel = format!("{BLOCKS}/{}{}", names.within, names.own);
        span.extensions_mut().replace(Block { channel, start: Instant::now() });
    }

    fn on_enter(&self, id: &span::Id, context: Context<S>) {
        if let Some(span) = context.span(id)
            && let Some(block) = span.extensions_mut().get_mut::<Block>()
        {
            block.start = Instant::now();
        }
    }

    fn on_exit(&self, id: &span::Id, context: Context<S>) {
        if let Some(span) = context.span(id)
            && let Some(block) = span.extensions().get::<Block>()
        {
            self.write(&block.channel, &block.start.elapsed().as_secs_f64());
        }
    }
}

/// The fields of a block's span. Its parent span would not do, as worker threads have none.
#[derive(Default)]
struct Names {
    /// Those of the blocks around it, each with a `/` after it.
    within: String,
    own: String,
}

impl Visit for Names {
    fn record_str(&mut self, field: &Field, value: &str) {
        match field.name() {
            "within" => value.clone_into(&mut self.within),
            "name" => value.clone_into(&mut self.own),
            _ => {}
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}
