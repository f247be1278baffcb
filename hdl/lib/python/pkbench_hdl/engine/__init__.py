"""Programs for the engines: wide datapaths whose every cycle is planned. See docs/engine.md."""
