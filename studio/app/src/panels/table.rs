//! What comes of the table of panels: their state, where their tabs open, and their items in the Window menu.

/// The part of the dock where a tab opens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Left,
    Middle,
    Right,
    Bottom,
}

/// A panel is a `Default` struct with `show(&mut self, ui, cx)`. A name in square brackets is a function of `Panels` that
/// gives `show` one more argument, from the open scripts.
/// A panel with no icon has no item in the Window menu.
macro_rules! panels {
    ($($field:ident: $module:ident::$state:ident $([$extra:ident])?, $tab:expr, $place:ident $(, $icon:ident)?;)*) => {
        #[derive(Default)]
        pub(crate) struct Panels {
            $(pub(crate) $field: $module::$state,)*
            pub(crate) scripts: scripts::ScriptTabs,
            pub(crate) graphs: graphs::GraphTabs,
            host: hosting::Host,
        }

        pub(crate) const MENU_ITEMS: &[&$crate::actions::Action] = &[$($(
            &$crate::actions::Action::new($tab.name(), loam_ui_assets::icons::$icon, |cx| {
                cx.request($crate::session::ViewRequest::ShowTab($tab));
            }),
        )?)*];

        /// `None` for a panel that is not in the table.
        pub(crate) fn place_of(tab: Tab) -> Option<Place> {
            match tab {
                $(_ if tab == $tab => Some(Place::$place),)*
                Tab::Script(_) | Tab::Graph(_) => Some(Place::Middle),
                Tab::Panel(_) => None,
            }
        }

        impl Panels {
            fn show_panel(&mut self, ui: &mut egui::Ui, cx: &$crate::session::Context<'_>, tab: Tab) {
                match tab {
                    $(_ if tab == $tab => self.$field.show(ui, cx $(, Self::$extra(&mut self.scripts, cx))?),)*
                    _ => {}
                }
            }

            fn reset_panel(&mut self, tab: Tab) {
                match tab {
                    $(_ if tab == $tab => self.$field = Default::default(),)*
                    _ => {}
                }
            }
        }
    };
}

pub(super) use panels;
