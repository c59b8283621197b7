//! Looking at one entity at a time. A survey asks the library about each class once, and checks a record that many
//! components share once.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::injection::{find_on, holder_key, wanted_class};
use super::{Completeness, Mend, Node, Problem, ProblemKind, Remedy};
use crate::{Class, ClassId, Component, Entity, Field, Injection, Key, Library, Name, Record, Value, World, builtin};

pub(super) struct Survey<'a> {
    world: &'a World,
    library: &'a dyn Library,
    completeness: Completeness,
    /// So few that a search beats a hash.
    built_in: Vec<Rc<Known>>,
    scripts: FxHashMap<Key, Option<Rc<Known>>>,
    /// The addresses of a class and of a shared record that fits it. The world is borrowed, so neither is reused.
    fitting: FxHashSet<(usize, usize)>,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) problems: Vec<Problem>,
    /// Each of the entity's components with a scripted one that it receives. Built-in ones cannot close a cycle.
    pub(super) edges: Vec<(Key, Node)>,
    /// The other entities that its injections look on.
    pub(super) holders: Vec<Key>,
}

struct Known {
    class: Arc<Class>,
    name: Name,
    /// For each injection, its class, or the end of a message that says there is none.
    wanted: Vec<Result<ClassId, String>>,
    /// For each field, whether its default is a problem, as that of a required one is.
    must_be_set: Vec<bool>,
    defaults_fit: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(world: &'a World, library: &'a dyn Library, completeness: Completeness) -> Self {
        let (built_in, scripts, fitting) = Default::default();
        Self { world, library, completeness, built_in, scripts, fitting }
    }

    pub(super) fn entity(&mut self, key: Key, entity: &Entity) -> Findings {
        let mut findings = Findings::default();
        for component in &entity.components {
            let Some(known) = self.known(&component.class) else {
                findings.problems.push(self.not_loaded(key, component));
                continue;
            };
            for (injection, wanted) in known.class.injections.iter().zip(&known.wanted) {
                self.injection((key, entity), component, &known, injection, wanted, &mut findings);
            }
            self.values(key, component, &known, &mut findings.problems);
        }
        findings
    }

    fn known(&mut self, id: &ClassId) -> Option<Rc<Known>> {
        let (library, completeness) = (self.library, self.completeness);
        let learn = || Known::new(library, id, completeness).map(Rc::new);
        match id {
            ClassId::Script(key) => self.scripts.entry(*key).or_insert_with(learn).clone(),
            ClassId::BuiltIn(_) => {
                let known = self.built_in.iter().find(|known| known.class.id == *id).cloned();
                known.or_else(|| learn().inspect(|known| self.built_in.push(known.clone())))
            }
        }
    }

    fn not_loaded(&self, entity: Key, component: &Component) -> Problem {
        let name = self.library.class_name(&component.class);
        let script = if let ClassId::Script(key) = component.class { self.library.script(key) } else { None };
        let cause = script.and_then(|script| Some(format!(": {}", script.error.as_ref()?))).unwrap_or_default();
        let mend =
            Mend { label: format!("Remove {name}"), entity, remedy: Remedy::Remove { component: component.key } };
        let message = format!("its class '{name}' has not loaded{cause}");
        Problem { entity, component: component.key, kind: ProblemKind::NotLoaded, message, mend: Some(mend) }
    }

    fn values(&mut self, entity: Key, component: &Component, known: &Known, problems: &mut Vec<Problem>) {
        let values = &component.values;
        let shared = values.shared_address().map(|address| (Arc::as_ptr(&known.class).addr(), address));
        if (values.is_empty() && known.defaults_fit) || shared.is_some_and(|shared| self.fitting.contains(&shared)) {
            return;
        }
        let before = problems.len();
        for (field, must_be_set) in known.class.fields.iter().zip(&known.must_be_set) {
            let Some(value) = field.stored(values).or(must_be_set.then_some(&field.default)) else { continue };
            let is_left_open = self.completeness == Completeness::Partial && *value == Value::Nil && field.required;
            let damage = || crate::brush::damage(&known.class, &field.name, values);
            if let Some(why) = field.problem_with(value).or_else(damage).filter(|_| !is_left_open) {
                problems.push(Problem {
                    entity,
                    component: component.key,
                    kind: ProblemKind::Value(field.name.clone()),
                    message: format!("{} field '{}' {why}", known.name, field.name),
                    mend: Mend::of_value(entity, component.key, field, values),
                });
            } else if let Some(why) = self.reference_fault(&known.class, field, values) {
                let (kind, message) =
                    (ProblemKind::Value(field.name.clone()), format!("{} field '{}' {why}", known.name, field.name));
                problems.push(Problem { entity, component: component.key, kind, message, mend: None });
            }
        }
        self.fitting.extend(shared.filter(|_| problems.len() == before));
    }

    /// A type may leave what a message requires to its instances.
    fn reference_fault(&self, class: &Class, field: &Field, values: &Record) -> Option<String> {
        let value = (field.has_message() || field.filter.is_some()).then(|| field.value_in(values))?;
        let of_ranges = || (class.id == builtin::COMPOSER.id).then(|| crate::ranges_fault(&value, self.library))?;
        let why = field.reference_fault(&value, self.library).or_else(of_ranges)?;
        (self.completeness == Completeness::Whole || !why.ends_with(Field::IS_REQUIRED)).then_some(why)
    }

    fn injection(
        &mut self,
        (key, entity): (Key, &Entity),
        component: &Component,
        known: &Known,
        injection: &Injection,
        wanted: &Result<ClassId, String>,
        findings: &mut Findings,
    ) {
        let holder = holder_key(&known.class, key, component, injection);
        findings.holders.extend(holder.filter(|holder| *holder != key));
        let world = self.world;
        let holder = holder.and_then(|at| Some((at, if at == key { entity } else { &**world.entity(at)? })));
        let found = holder.zip(wanted.as_ref().ok()).and_then(|(holder, wanted)| {
            find_on(holder, (key, component.key), injection, wanted, |class| self.is_a(class, wanted))
        });
        if let Some(found) = found {
            findings.edges.extend(matches!(wanted, Ok(ClassId::Script(_))).then_some((component.key, found)));
            return;
        }
        if injection.optional || self.completeness == Completeness::Partial {
            return;
        }

        let missing = wanted.as_ref().map_or_else(|_| injection.class.clone(), |id| self.library.class_name(id));
        let label = injection.label.as_ref().map(|label| format!(" with the label '{label}'")).unwrap_or_default();
        let (place, to) = match (&injection.from, holder) {
            (None, _) => Default::default(),
            (Some(field), None) => (format!(" on the entity in its field '{field}', which is empty"), String::new()),
            (Some(field), Some((_, holder))) => (
                format!(" on '{}', the entity in its field '{field}'", holder.name()),
                format!(" to {}", holder.name()),
            ),
        };
        let unknown = wanted.as_ref().err().map_or("", String::as_str);
        let (subject, needer) = (entity.name(), &known.name);
        let message = format!(
            "Incomplete composition of '{subject}': missing '{missing}', needed by '{needer}'{label}{place}{unknown}"
        );
        let addable = wanted.as_ref().ok().filter(|class| self.known(class).is_some());
        let mend = holder.zip(addable).map(|((holder, _), class)| Mend {
            label: format!("Add {missing}{to}"),
            entity: holder,
            remedy: Remedy::Add { class: class.clone(), label: injection.label.clone() },
        });
        let kind = ProblemKind::Unmet(injection.name.clone());
        findings.problems.push(Problem { entity: key, component: component.key, kind, message, mend });
    }

    /// [`Library::is_a`], from the classes at hand.
    fn is_a(&mut self, class: &ClassId, wanted: &ClassId) -> bool {
        let ClassId::Script(base) = wanted else { return class == wanted };
        class == wanted || self.known(class).is_some_and(|known| known.class.ancestors.contains(base))
    }
}

impl Known {
    fn new(library: &dyn Library, id: &ClassId, completeness: Completeness) -> Option<Self> {
        let class = library.class(id)?;
        let wanted =
            |injection| wanted_class(library, &class, injection).ok_or_else(|| no_such_class(library, injection));
        let wanted = class.injections.iter().map(wanted).collect();
        let is_whole = completeness == Completeness::Whole;
        let must_be_set =
            Vec::from_iter(class.fields.iter().map(|field| is_whole && field.problem_with(&field.default).is_some()));
        Some(Self {
            name: library.class_name(id),
            wanted,
            defaults_fit: !must_be_set.contains(&true),
            must_be_set,
            class,
        })
    }
}

fn no_such_class(library: &dyn Library, injection: &Injection) -> String {
    format!(". The project has no such class{}", library.class_hint(&injection.class))
}
