//! Results as text: terminal, CSV, JSON and HTML.
