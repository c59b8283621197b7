//! The panels. Each keeps its own state, reads the session and emits requests.

mod assets;
mod build;
mod change_marks;
mod console;
mod debugger;
mod entities;
mod entity_search;
mod field_place;
mod game_tabs;
mod graphs;
mod history;
mod hosting;
mod imports;
mod layout;
mod list_selection;
mod missing_textures;
mod problems;
mod profiler;
mod properties;
mod scripts;
mod search;
mod stranded_values;
mod table;
mod team;
mod viewport;
mod world_tabs;

pub(crate) use assets::AssetLayout;
use layout::{row_with_button, toolbar};
pub(crate) use table::Place;
pub(crate) use viewport::Cameras;

use crate::tab::Tab;

// Each line has a panel's state, its tab, where that opens, and its icon in the Window menu, which lists them in this order.
table::panels! {
    entities: entities::EntitiesPanel, Tab::ENTITIES, Left, TREE_VIEW;
    viewport: viewport::ViewportPanel, Tab::VIEWPORT, Middle, PERSPECTIVE;
    properties: properties::PropertiesPanel, Tab::PROPERTIES, Right, SLIDERS_HORIZONTAL;
    assets: assets::AssetsPanel, Tab::ASSETS, Bottom, FOLDERS;
    console: console::ConsolePanel, Tab::CONSOLE, Bottom, TERMINAL_WINDOW;
    problems: problems::ProblemsPanel, Tab::PROBLEMS, Bottom, WARNING_CIRCLE;
    debugger: debugger::DebuggerPanel, Tab::DEBUGGER, Bottom, BUG;
    profiler: profiler::ProfilerPanel, Tab::Panel("Profiler"), Bottom, GAUGE;
    history: history::HistoryPanel, Tab::HISTORY, Bottom, CLOCK_COUNTER_CLOCKWISE;
    imports: imports::ImportsPanel, Tab::IMPORTS, Bottom, DOWNLOAD_SIMPLE;
    team: team::TeamPanel [draft_count], Tab::TEAM, Bottom, USERS_THREE;
    search: search::SearchPanel [drafts], Tab::SEARCH, Bottom, MAGNIFYING_GLASS;
    build: build::BuildPanel, Tab::BUILD, Bottom;
}
