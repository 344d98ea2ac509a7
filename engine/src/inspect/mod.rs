//! Plain data for the page to draw.
