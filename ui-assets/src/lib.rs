//! Theme tokens, icons, fonts and shared widgets.
