//! Users' text in XML.

use std::fmt::{self, Display, Formatter};

/// Text that stays text, between tags or in an attribute's double quotes.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.write_str(" "),
            _ => letter.fmt(out),
        })
    }
}
