#![allow(clippy::unwrap_used)]

mod describing;

mod git;

mod merging;

mod trees;
