//! Exact sections.
