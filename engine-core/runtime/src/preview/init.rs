//! Running `OnInit` for one entity of the project: its classes, what they depend on, and the classes that they make.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use loam_scene::{Activity, AssetKind, Class, ClassId, Entity, Key, Library, World};
use mlua::Value as LuaValue;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::ledger::Run;
use super::stage::Stage;
use crate::Output;
use crate::api::{ComponentHandle, EntityHandle, ToScript};
use crate::vm::{Chunk, INIT_TIME, LOAD_TIME, Outcome, Stop, Topic, Vm};

pub(super) struct Initialiser {
    stage: Rc<RefCell<Stage>>,
    vm: Option<Vm>,
    /// Whether each script that was met has an `OnInit`.
    has_init: FxHashMap<Key, bool>,
    /// The components that have had their turn, and their scripts.
    initialised: FxHashMap<ComponentHandle, Key>,
    /// The scripts that ran out of budget, and what must change for them to run again.
    stopped: FxHashMap<Key, Vec<Topic>>,
    unreported_stops: Vec<Output>,
    activity: Activity,
}

impl Initialiser {
    pub(super) fn new(stage: Rc<RefCell<Stage>>) -> Self {
        Self {
            stage,
            vm: None,
            has_init: FxHashMap::default(),
            initialised: FxHashMap::default(),
            stopped: FxHashMap::default(),
            unreported_stops: Vec::new(),
            activity: Activity::default(),
        }
    }

    pub(super) fn has_work(&mut self, entity: &Entity) -> bool {
        entity.components.iter().any(|component| matches!(component.class, ClassId::Script(key) if self.has_init(key)))
    }

    /// Gives the topics that changed with these assets, and the scripts in use that gained an `OnInit`.
    pub(super) fn follow_assets(&mut self, assets: &[Key]) -> (Vec<Topic>, Vec<Key>) {
        let library = self.stage.borrow().library.clone();
        let mut topics: Vec<Topic> = assets.iter().copied().map(Topic::asset).collect();
        let scripts = assets.iter().filter_map(|key| library.info(*key)).filter(|info| info.kind == AssetKind::Script);
        topics.extend(scripts.map(|info| Topic::class_named(&info.name)));
        let forgiven = self.stopped.extract_if(|_, reads| reads.iter().any(|topic| topics.contains(topic)));
        let forgiven: Vec<Topic> = forgiven.map(|(script, _)| Topic::asset(script)).collect();
        topics.extend(forgiven);
        self.vm.iter().for_each(|vm| vm.forget_modules(&topics));
        let is_awakened = |key: &Key| self.has_init.remove(key).is_some_and(|had| self.has_init(*key) && !had);
        (topics, assets.iter().copied().filter(is_awakened).collect())
    }

    pub(super) fn forget(&mut self, components: &[ComponentHandle]) {
        for component in components {
            self.initialised.remove(component);
            self.vm.iter().for_each(|vm| vm.state.objects.forget_state(*component));
        }
    }

    pub(super) fn run_all(&mut self, project: &World, owners: Vec<Key>) -> Vec<(Key, Run)> {
        let (Some(world), Some(&first)) = (self.stage.borrow().key, owners.first()) else { return Vec::new() };
        let vm = match self.vm.clone().map_or_else(|| Vm::sandbox(self.stage.clone()), Ok) {
            Ok(vm) => self.vm.insert(vm).clone(),
            Err(error) => {
                let chunk = Chunk { name: "Lua".into(), ..Chunk::default() };
                self.stage.borrow_mut().console.push(Output::error(chunk.error(None, error.to_string()), Some(first)));
                return Vec::new();
            }
        };
        vm.take_observed();
        let runs = owners.into_iter().map(|key| (key, self.run(&vm, project, EntityHandle { world, key }))).collect();
        self.activity = Activity::default();
        runs
    }

    /// A stopped script does not fail a second time, so its error is kept apart from output that may be rewound.
    pub(super) fn report_stops(&mut self) {
        self.unreported_stops.drain(..).for_each(|stop| self.stage.borrow_mut().console.push(stop));
    }

    fn has_init(&mut self, script: Key) -> bool {
        let class = || self.stage.borrow().library.class(&ClassId::Script(script));
        let has_init = |class: &Class| class.methods.iter().any(|method| method == "OnInit");
        *self.has_init.entry(script).or_insert_with(|| class().is_some_and(|class| has_init(&class)))
    }

    fn run(&mut self, vm: &Vm, project: &World, owner: EntityHandle) -> Run {
        self.stage.borrow_mut().running = Some(owner.key);
        let mut draft = Draft::new(vm, project, owner);
        while let Some((component, generation)) = draft.waiting.pop_front() {
            self.initialise(&mut draft, component, generation);
        }
        draft.finish()
    }

    /// Gives a component its turn, after those that it depends on.
    fn initialise(&mut self, draft: &mut Draft<'_>, first: ComponentHandle, generation: usize) {
        let (mut unvisited, mut seen) = (vec![(first, false)], FxHashSet::default());
        while let Some((component, is_ready)) = unvisited.pop() {
            let Some((script, class)) = self.pending_class(draft.vm, component) else { continue };
            let found = class.injections.iter().map(|wanted| component.injected(draft.vm, wanted).ok().flatten());
            let found: Vec<_> = found.collect();
            if !is_ready && seen.insert(component) {
                unvisited.push((component, true));
                unvisited.extend(found.into_iter().flatten().rev().map(|dependency| (dependency, false)));
            } else if is_ready && self.has_init(script) {
                self.initialised.insert(component, script);
                draft.components.push(component);
                let is_complete = class.injections.iter().zip(found).all(|(it, found)| it.optional || found.is_some());
                if is_complete && !self.stopped.contains_key(&script) {
                    self.take_turn(draft, component, script, generation);
                }
            }
        }
    }

    /// The class of a component that is enabled, active, scripted and yet to have its turn.
    fn pending_class(&mut self, vm: &Vm, handle: ComponentHandle) -> Option<(Key, Arc<Class>)> {
        let component = handle.resolve(vm).ok()?;
        let ClassId::Script(script) = component.class else { return None };
        vm.note(Topic::asset(script));
        let stage = self.stage.borrow();
        let is_pending = component.is_enabled()
            && !self.initialised.contains_key(&handle)
            && self.activity.is_active(&stage.world, handle.entity.key);
        Some((script, stage.library.class(&component.class).filter(|_| is_pending)?))
    }

    fn take_turn(&mut self, draft: &mut Draft<'_>, component: ComponentHandle, script: Key, generation: usize) {
        let vm = draft.vm;
        let (result, reads) = vm.noting_apart(|| {
            vm.note(Topic::asset(script));
            draft.check_bounds(&*vm.library(), script, generation)?;
            call_on_init(vm, component, script, draft.seed(component))
        });
        let log = std::mem::take(&mut self.stage.borrow_mut().log);
        let mut stage = self.stage.borrow_mut();
        let Err(Stop { error, is_over_budget }) = result else {
            stage.touched.extend(&log.touched);
            return draft.record(&stage.world, log, generation, &mut self.activity);
        };

        log.rows.iter().rev().for_each(|change| stage.put(change.key, change.before.as_ref()));
        vm.state.objects.forget_state(component);
        let report = Output::Error { stack: vm.stack_of(&error), error, entity: Some(draft.owner.key) };
        if !is_over_budget {
            return stage.console.push(report);
        }
        // Whatever memory it took must not count against the next script.
        let instances = self.initialised.iter().filter(|(_, class)| **class == script);
        instances.for_each(|(instance, _)| vm.state.objects.forget_state(*instance));
        vm.forget_modules(&reads);
        vm.collect_garbage();
        self.stopped.insert(script, reads);
        self.unreported_stops.push(report);
    }
}

fn call_on_init(vm: &Vm, component: ComponentHandle, script: Key, seed: i32) -> Result<(), Stop> {
    let module = vm.budgeted(LOAD_TIME, || vm.module(script))?;
    vm.budgeted(INIT_TIME, || {
        let prepare = || {
            vm.helper("randomseed")?.call::<()>(seed)?;
            let on_init = module.value.as_table().map(|class| class.raw_get("OnInit")).transpose()?;
            Outcome::Ok((on_init, component.to_script(vm)?))
        };
        match prepare() {
            Ok((Some(LuaValue::Function(on_init)), this)) => vm.call(&module.chunk, &on_init, this).map(drop),
            Ok(_) => Ok(()),
            Err(fault) => Err(module.chunk.error(None, fault.to_string())),
        }
    })
}
