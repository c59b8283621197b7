//! Running a Lua edit script against the project.

mod host;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use loam_runtime::{
    EditorHost, Prompt, PromptVariables, Speaker, press_button, run_edit_script, run_edit_script_until, run_prompt,
    run_tool,
};
use loam_scene::{Key, ScriptError};

use self::host::{Printer, ScriptHost};
use crate::{Error, Project, Result, StepOrigin, ToolProgress, contain};

impl Project {
    /// Runs the edit script in a file, and hands the project back. Its steps are durable on return; an error rolls back
    /// the step that it is in.
    pub fn run_script_file(
        self,
        file: &Path,
        args: &[String],
        print: impl FnMut(&str) + 'static,
    ) -> (Self, Result<()>) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        match loam_formats::read_text(file) {
            Ok(text) => self.run_script(&name, &text, args, print),
            Err(error) => (self, Err(error.into())),
        }
    }

    /// As [`Project::run_script_file`], for a script's text.
    pub fn run_script(
        self,
        name: &str,
        text: &str,
        args: &[String],
        mut print: impl FnMut(&str) + 'static,
    ) -> (Self, Result<()>) {
        let run = |host| run_edit_script(host, name, text, args);
        self.host_script(format!("Run {name}"), Box::new(move |line, _| print(line)), Arc::default(), run)
    }

    /// As [`Project::run_script`], while a window watches and may cancel.
    pub fn run_watched_script(
        self,
        name: &str,
        text: &str,
        args: &[String],
        progress: Arc<ToolProgress>,
        mut print: impl FnMut(&str) + 'static,
    ) -> (Self, Result<()>) {
        let (printer, is_cancelled) = (progress.clone(), progress.is_cancelled.clone());
        let print = move |line: &str, speaker: Speaker| {
            printer.print(line, speaker);
            print(line);
        };
        let run = |host| run_edit_script_until(host, name, text, args, is_cancelled);
        self.host_script(format!("Run {name}"), Box::new(print), progress, run)
    }

    /// Runs an edit script that the project keeps, for a window. `label` is for the steps that it does not name.
    pub fn run_tool(self, script: Key, label: String, progress: Arc<ToolProgress>) -> (Self, Result<()>) {
        let is_cancelled = progress.is_cancelled.clone();
        let run = |host| run_tool(host, script, is_cancelled);
        self.host_script(label, printer_to(progress.clone()), progress, run)
    }

    /// As [`Project::run_tool`], for an entry at the console.
    pub fn run_prompt(
        self,
        prompt: &Prompt,
        variables: &mut PromptVariables,
        label: String,
        progress: Arc<ToolProgress>,
    ) -> (Self, Result<()>) {
        let is_cancelled = progress.is_cancelled.clone();
        let run = |host| run_prompt(host, prompt, variables, is_cancelled);
        self.host_script(label, printer_to(progress.clone()), progress, run)
    }

    /// Calls a method of each of these components as one step, or as none if a call fails or they overrun their budget.
    pub fn press_button(
        self,
        label: String,
        world: Key,
        components: &[(Key, Key)],
        method: &str,
        progress: Arc<ToolProgress>,
    ) -> (Self, Result<()>) {
        let run = |host: Rc<RefCell<dyn EditorHost>>| press_button(host, world, components, method);
        self.host_script(label, printer_to(progress.clone()), progress, run)
    }

    fn host_script(
        mut self,
        label: String,
        print: Printer,
        progress: Arc<ToolProgress>,
        run: impl FnOnce(Rc<RefCell<dyn EditorHost>>) -> Result<(), ScriptError>,
    ) -> (Self, Result<()>) {
        self.commit_gesture();
        let (made, previews) = Default::default();
        let host = Rc::new(RefCell::new(ScriptHost { project: self, label, print, progress, made, previews }));
        let result = contain(|| Ok(run(host.clone())?)).unwrap_or_else(|bug| Err(Error::Bug(bug)));
        let Some(host) = Rc::into_inner(host) else { unreachable!("the runtime lets go of its host on returning") };
        let ScriptHost { mut project, label, .. } = host.into_inner();
        match result {
            Ok(()) => project.end_step(label, StepOrigin::User),
            Err(_) => project.abandon_step(),
        }
        let result = result.and(project.flush());
        (project, result)
    }
}

fn printer_to(progress: Arc<ToolProgress>) -> Printer {
    Box::new(move |line, speaker| progress.print(line, speaker))
}
