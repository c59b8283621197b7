//! The images that materials use, each read once.

use std::collections::HashMap;

use super::buffers::Buffers;
use super::document::{Image, TextureUse, Whole};
use super::{Result, Warn, entry, within};
use crate::assembly::allowance::check_image_bytes;
use crate::assembly::values::tidy_name;
use crate::file::size_in_words;
use crate::references::{References, file_stem};
use crate::{DecodeError, MAX_IMAGE_BYTES, Texture, probe_image};

pub(super) struct Textures<'a> {
    buffers: &'a Buffers<'a>,
    references: &'a mut References,
    pub(super) list: Vec<Texture>,
    known_images: HashMap<Whole, Result<usize>>,
    total_bytes: u64,
}

impl<'a> Textures<'a> {
    pub(super) fn new(buffers: &'a Buffers, references: &'a mut References) -> Self {
        Self { buffers, references, list: Vec::new(), known_images: HashMap::new(), total_bytes: 0 }
    }

    /// The index of the map's texture in the model, which is a placeholder if its image cannot be had.
    pub(super) fn read(&mut self, map: &TextureUse, warn: Warn) -> Result<usize> {
        let index = map.index.ok_or_else(|| DecodeError::new("it has no index"));
        let texture = index.and_then(|index| entry(&self.buffers.document.textures, "textures", index));
        let sources = texture.iter().flat_map(|it| [it.source, it.extensions.webp.source, it.extensions.ktx.source]);
        let mut first_failure = None;
        for source in sources.flatten() {
            let image = self.image(source);
            self.buffers.allowance.check()?;
            check_image_bytes(self.total_bytes)?;
            match image {
                Ok(place) => return Ok(place),
                Err(error) => first_failure = first_failure.or(Some((source, error))),
            }
        }

        let (name, reference, error) = match first_failure {
            Some((image, error)) => (self.name(image), self.reference(image), error),
            None => {
                let Whole(index) = map.index.unwrap_or_default();
                let imageless = || DecodeError::new(format!("textures[{index}] has no PNG, JPEG or WebP image"));
                (format!("Texture {index}"), format!("textures[{index}]"), texture.err().unwrap_or_else(imageless))
            }
        };
        warn(&format!("is missing: {error}"));
        self.list.push(Texture { name, bytes: Vec::new(), missing: Some(reference) });
        Ok(self.list.len() - 1)
    }

    fn image(&mut self, index: Whole) -> Result<usize> {
        if let Some(known) = self.known_images.get(&index) {
            return known.clone();
        }
        let image = entry(&self.buffers.document.images, "images", index)?;
        let read = self.bytes_of(image).map_err(within("images", index.0)).map(|bytes| {
            self.list.push(Texture { name: self.name(index), bytes, missing: None });
            self.list.len() - 1
        });
        self.known_images.insert(index, read.clone());
        read
    }

    fn bytes_of(&mut self, image: &Image) -> Result<Vec<u8>> {
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.buffers.view(view)?.0.to_vec(),
            (None, Some(uri)) => self.references.read_image(uri)?,
            (None, None) => return Err(DecodeError::new("it has neither a uri nor a bufferView")),
        };
        self.total_bytes += bytes.len() as u64;
        if bytes.len() as u64 > MAX_IMAGE_BYTES {
            return Err(DecodeError::new(format!("it is larger than the limit of {}", size_in_words(MAX_IMAGE_BYTES))));
        }
        probe_image(&bytes).map(|_| bytes)
    }

    fn name(&self, Whole(index): Whole) -> String {
        let image = self.buffers.document.images.get(index);
        tidy_name(image.and_then(|image| image.name.as_deref()))
            .or_else(|| tidy_name(file_stem(self.file_uri(index)?).as_deref()))
            .unwrap_or_else(|| format!("Texture {index}"))
    }

    /// The image's file as the model writes it, or its place in the document if it is embedded.
    fn reference(&self, Whole(index): Whole) -> String {
        self.file_uri(index).map_or_else(|| format!("images[{index}]"), str::to_owned)
    }

    fn file_uri(&self, index: usize) -> Option<&str> {
        const LONGEST_PATH: usize = 4096;
        let uri = self.buffers.document.images.get(index)?.uri.as_deref();
        uri.filter(|uri| uri.len() <= LONGEST_PATH && file_stem(uri).is_some())
    }
}
