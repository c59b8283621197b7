//! Importing and exporting XML.

mod editing_exports;
mod errors;
mod graphs;
mod identity;
mod round_trip;
mod writing_by_hand;

use std::path::{Path, PathBuf};

use loam_edit::{Export, FileReport, Outcome};
use loam_scene::{Key, Library, Value};

use crate::studio::Studio;

const SAIL: &str = r#"return {
    speed = Field.Number(1, { min = 0, max = 9, was = "pace" }),
    crew = Field.Integer(2),
    flag = "none",
    course = Math.Vector3(0, 0, 1),
    home = Field.Entity(),
    stops = Field.List(Field.Entity()),
    canvas = Field.Asset("Texture"),
    hull = Inject("Mesh"),
}"#;

const HARBOUR: &str = r##"<game name="Harbour" init="Quay">
  <include file="levels/quay.xml"/>
  <include file="boats.xml"/>
  <material name="Tar"><color value="#ff0000"/><texture value="art/planks.bmp"/></material>
</game>"##;

const BOATS: &str = r#"<types>
  <type name="Ferry" extends="Boat">
    <component class="Mesh"><shape value="Sphere"/></component>
    <behavior class="Sail.lua">return { speed = 3, course = Math.Vector3(0, 0, -1) }</behavior>
  </type>
  <type name="Boat">
    <component class="Transform"><position y="1"/></component>
    <component class="Mesh"><material value="Tar"/></component>
    <entity name="Mast">
      <component class="Light"><range value="5"/></component>
      <entity name="Flag"/>
    </entity>
    <entity name="Oar"/>
  </type>
</types>"#;

const QUAY: &str = r#"<gamestate name="Quay">
  <settings><gravity y="-3"/><sun><intensity value="2"/></sun></settings>
  <object name="Dawn" type="Ferry" tags="boat, early">
    <components>
      <component class="Transform"><position x="4"/><rotation y="90"/></component>
      <component class="../Sail.lua"><home value="Bollard"/><stops><item value="Flag"/><item>Bollard/Lid</item></stops></component>
    </components>
    <override child="Mast">
      <component class="Light"><range value="30"/></component>
      <override child="Flag" hidden="true"/>
      <entity name="Lantern"/>
    </override>
    <remove child="Oar"/>
    <entity name="Cargo"/>
  </object>
  <entity name="Bollard" type="../art/bollard.gltf"><override child="Lid"><remove class="Mesh"/></override></entity>
</gamestate>"#;

impl Studio {
    /// Writes a game of several files, and gives the one to import.
    fn write_harbour(&self) -> PathBuf {
        self.write("harbour/Sail.lua", SAIL);
        self.write("harbour/boats.xml", BOATS);
        self.write("harbour/levels/quay.xml", QUAY);
        self.write("harbour/art/planks.bmp", crate::files::grey(7));
        self.write_model("harbour/art/bollard.gltf", r#"{"name": "Lid", "mesh": 0}"#);
        self.write("harbour/game.xml", HARBOUR)
    }

    fn with_harbour() -> Self {
        let mut studio = Self::new();
        studio.take_in(&studio.write_harbour());
        studio
    }

    /// Imports a file that must go in. Its main asset becomes the one that tests look at.
    #[track_caller]
    fn take_in(&mut self, path: &Path) -> FileReport {
        let report = self.import(path);
        assert_eq!(report.error, None);
        self.main = report.asset.unwrap();
        report
    }

    #[track_caller]
    fn take_in_text(&mut self, name: &str, text: &str) -> FileReport {
        self.take_in(&self.write(name, text))
    }

    /// The error of a file that must be refused, and change nothing.
    #[track_caller]
    fn refusal(&mut self, path: &Path) -> String {
        let (before, steps) = (self.snapshot(), self.labels().len());
        let report = self.import(path);
        assert_eq!((report.outcome, self.labels().len()), (Outcome::Refused, steps));
        self.snapshot().assert_same(&before);
        report.error.unwrap()
    }

    #[track_caller]
    fn export(&self, asset: Key, name: &str) -> (PathBuf, String) {
        let path = self.file(name);
        assert_eq!(Export::of(asset).write(self.assets(), &path).unwrap(), [""; 0]);
        (path.clone(), std::fs::read_to_string(path).unwrap())
    }

    /// The value in force of a field of the named entity.
    #[track_caller]
    fn field(&self, entity: &str, class: &str, field: &str) -> Value {
        let (entity, class) = (self.entity(self.named(entity)), self.assets().find_class(class).unwrap());
        self.assets().class(&class).unwrap().value(&entity.component_of(&class).unwrap().values, field)
    }
}
