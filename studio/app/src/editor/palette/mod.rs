//! The command palette: one search over actions, tools, entities and assets.

mod fuzzy;
mod search;

use egui::{Align2, Color32, Frame, Id, Key as Button, Modal, Modifiers, RichText, Ui, vec2};
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{ListRow, Tokens, VirtualList, search_field};
use search::{Matches, Question, find_in_project, setting_within};

use super::menus::all_actions;
use crate::actions::{assets, tools};
use crate::looks::{asset_color, asset_icon, entity_icon};
use crate::names::Names;
use crate::preferences::Choice;
use crate::session::{Context, Derived, Edit, ViewRequest};
use crate::tab::Tab;

#[derive(Default)]
pub(super) struct Palette {
    /// Newest first.
    pub(super) recent: Vec<Choice>,
    search: Option<Search>,
}

#[derive(Default)]
struct Search {
    typed: String,
    highlighted: usize,
    /// Enter was pressed, and waits for the matches of all that was typed before it.
    is_entered: bool,
    found: Derived<Question, Matches>,
    names: Names,
    /// The world that `names` is for, and the project's revision then.
    named: (Option<Key>, u64),
}

struct Look {
    icon: (&'static str, Color32),
    name: String,
    place: String,
    shortcut: String,
}

const MOST_RECENT: usize = 12;
const VISIBLE_ROWS: usize = 14;

impl Palette {
    pub(super) fn open(&mut self) {
        self.search = Some(Search::default());
    }

    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>) {
        let Some(search) = &mut self.search else { return };
        let id = Id::new("palette");
        let modal = Modal::new(id)
            .area(Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 60.0)).fade_in(false))
            .backdrop_color(Color32::from_black_alpha(40))
            .frame(Frame::popup(ui.style()).inner_margin(Tokens::SPACE))
            .show(ui.ctx(), |ui| search.show(ui, cx, &self.recent));
        if modal.inner.is_some() || modal.should_close() {
            self.search = None;
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        if let Some(choice) = modal.inner {
            carry_out(cx, &choice);
            self.recent.retain(|recent| *recent != choice);
            self.recent.insert(0, choice);
            self.recent.truncate(MOST_RECENT);
        }
    }
}

impl Search {
    fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, recent: &[Choice]) -> Option<Choice> {
        let room = ui.ctx().content_rect().size() - vec2(60.0, 160.0);
        ui.set_width(room.x.min(620.0));
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let pages = presses(Button::PageDown) - presses(Button::PageUp);
        let moved = presses(Button::ArrowDown) - presses(Button::ArrowUp) + pages * VISIBLE_ROWS as isize;
        self.is_entered |= presses(Button::Enter) > 0;

        let field = search_field(ui, &mut self.typed, "Find an action, entity or asset");
        if !field.has_focus() {
            field.request_focus();
        }
        let (world, revision) = (cx.open.as_ref().map(|open| open.key), cx.session.asset_revision);
        if std::mem::replace(&mut self.named, (world, cx.session.edit_revision)) != self.named {
            self.names = Names::default();
        }
        let (typed, names) = (self.typed.clone(), self.names.clone());
        let question = Question { typed, world, names, recent: recent.to_vec(), revision };
        self.found.ask(cx, question.clone(), find_in_project);
        let is_current = self.found.get(|asked| *asked == question).is_some();
        let choices = question.choices(cx, self.found.get(|_| true).map_or(&[], Vec::as_slice));
        let from = if field.changed() { 0 } else { self.highlighted };
        self.highlighted = from.saturating_add_signed(moved).min(choices.len().saturating_sub(1));

        let mut picked = (is_current && std::mem::take(&mut self.is_entered)).then_some(self.highlighted);
        let height = (VISIBLE_ROWS as f32 * Tokens::ROW_HEIGHT).min(room.y);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_min_height(height);
            if choices.is_empty() {
                ui.centered_and_justified(|ui| ui.weak(if is_current { "Nothing matches" } else { "Searching…" }));
                return;
            }
            let list = VirtualList::new("choices", choices.len()).max_height(height);
            list.scroll_to_row((moved != 0 || field.changed()).then_some(self.highlighted)).show(ui, |ui, rows| {
                for index in rows {
                    let Look { icon, name, place, shortcut } =
                        look(ui, cx, &choices[index], &self.typed).unwrap_or_else(gone);
                    let columns = [(place.as_str(), ui.available_width() * 0.38), (shortcut.as_str(), 96.0)];
                    let row = ListRow::new(index, &name).icon(icon.0, icon.1).columns(&columns);
                    if row.selected(index == self.highlighted).show(ui).response.clicked() {
                        picked = Some(index);
                    }
                }
            });
        });
        ui.label(RichText::new("Start with  >  for actions only,  @  for entities or  #  for assets").small().weak());
        choices.get(picked?).cloned()
    }
}

fn look(ui: &Ui, cx: &Context<'_>, choice: &Choice, typed: &str) -> Option<Look> {
    let (tokens, shortcut) = (Tokens::of(ui.ctx()), String::new());
    Some(match choice {
        Choice::Action(name) => {
            let (menu, action) = all_actions().find(|(_, action)| action.name == name)?;
            let shortcut = action.shortcut_texts(ui, cx).into_iter().next().unwrap_or_default();
            let place = setting_within(name, typed).map_or_else(|| format!("{menu} menu"), |it| format!("Has “{it}”"));
            Look { icon: (action.icon, tokens.text_dim), name: name.clone(), place, shortcut }
        }
        Choice::Tool(bits) => {
            let key = Key::from_bits(*bits)?;
            let (name, shortcut) = (tools::title(cx, key)?, tools::shortcut_text(ui, cx, key));
            Look { icon: (tools::ICON, tokens.text_dim), name, place: format!("{} menu", tools::TITLE), shortcut }
        }
        Choice::Asset(bits) => {
            let key = Key::from_bits(*bits)?;
            let info = cx.assets().info(key)?;
            let icon = (asset_icon(info.kind), asset_color(info.kind, tokens));
            Look { icon, name: info.name.to_string(), place: cx.assets().path(key), shortcut }
        }
        Choice::Entity(bits) => {
            let (key, open) = (Key::from_bits(*bits)?, cx.open.as_ref()?);
            let entity = open.world.entity(key)?;
            let within = entity.parent.map(|parent| open.world.path(parent));
            let place = format!("in {}", within.unwrap_or_else(|| assets::subject(cx, &[open.key])));
            Look { icon: (entity_icon(entity), tokens.accent), name: entity.name().to_owned(), place, shortcut }
        }
    })
}

/// For an entity that a running game has destroyed.
fn gone() -> Look {
    Look {
        icon: ("", Color32::TRANSPARENT),
        name: "No longer there".to_owned(),
        place: String::new(),
        shortcut: String::new(),
    }
}

fn carry_out(cx: &Context<'_>, choice: &Choice) -> Option<()> {
    match choice {
        Choice::Action(name) => all_actions().find(|(_, action)| action.name == name)?.1.trigger(cx),
        Choice::Tool(bits) => cx.request(Edit::RunTool(Key::from_bits(*bits)?)),
        Choice::Asset(bits) => {
            let key = Key::from_bits(*bits)?;
            match cx.assets().kind(key)? {
                AssetKind::World | AssetKind::Script | AssetKind::Graph => assets::open(cx, key),
                _ => cx.request(ViewRequest::RevealAsset(key)),
            }
        }
        Choice::Entity(bits) => {
            let open = cx.open.as_ref()?;
            cx.select([Key::from_bits(*bits).filter(|key| open.world.entity(*key).is_some())?]);
            [Tab::ENTITIES, Tab::VIEWPORT].into_iter().for_each(|tab| cx.request(ViewRequest::ShowTab(tab)));
            cx.request(ViewRequest::FrameSelection);
        }
    }
    Some(())
}
