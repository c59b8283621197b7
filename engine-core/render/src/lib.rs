//! A retained draw scene on wgpu, with picking and outlines.
