use rustc_hash::FxHashMap;

use crate::DecodeError;
use crate::assembly::phong::Palette;
use crate::assembly::values::tidy_name;
use crate::importers::collada::Result;
use crate::importers::collada::xml::Element;
use crate::references::file_stem;

pub(crate) type ReadImage<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

pub(super) struct Images<'a> {
    read_file: ReadImage<'a>,
    known: FxHashMap<Element<'a>, usize>,
    /// Exporters often write an `<image>` for each use of a file.
    known_files: FxHashMap<&'a str, usize>,
}

impl<'a> Images<'a> {
    pub(super) fn new(read_file: ReadImage<'a>) -> Self {
        Self { read_file, known: FxHashMap::default(), known_files: FxHashMap::default() }
    }

    /// The index of the texture, which may be marked as missing.
    pub(super) fn read(&mut self, image: Element<'a>, palette: &mut Palette) -> Result<usize> {
        let holding = |tags: [&'static str; 2]| {
            tags.into_iter().flat_map(|tag| image.beneath(tag)).map(Element::text).find(|text| !text.is_empty())
        };
        let uri = holding(["ref", "init_from"]);
        if let Some(known) = self.known.get(&image).or_else(|| self.known_files.get(uri?)) {
            return Ok(*known);
        }
        let bytes = match (holding(["hex", "data"]), uri) {
            (Some(digits), _) => from_hex(digits),
            (None, Some(uri)) => (self.read_file)(uri),
            (None, None) => Err(DecodeError::new("it names no file")),
        };
        let name = tidy_name(uri.and_then(file_stem).as_deref()).or_else(|| image.label());
        let name = name.unwrap_or_else(|| "Texture".to_owned());
        let reference = uri.filter(|uri| file_stem(uri).is_some()).unwrap_or(&name);
        let index = palette.add_file(name.clone(), reference, bytes, |warning| image.warn(warning));
        let index = index.map_err(|error| image.place(error))?;
        self.known_files.extend(uri.map(|uri| (uri, index)));
        Ok(*self.known.entry(image).or_insert(index))
    }
}

fn from_hex(text: &str) -> Result<Vec<u8>> {
    let mut digits = text.chars().filter(|digit| !digit.is_whitespace()).map(|digit| digit.to_digit(16));
    let bytes = std::iter::from_fn(|| Some(digits.next()?.zip(digits.next().flatten())));
    let bytes: Option<_> = bytes.map(|pair| pair.map(|(high, low)| (high * 16 + low) as u8)).collect();
    bytes.ok_or_else(|| DecodeError::new("its data is not pairs of hexadecimal digits"))
}
