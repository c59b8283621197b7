//! What the writer can be asked to do, and how each is written.

use std::sync::Arc;

use loam_mud::{Blob, Mud, StepInfo, StepSummary};
use loam_scene::codec::Codec;

use crate::change::Change;
use crate::{Selection, StepOrigin};

#[derive(Clone)]
pub(crate) enum Job {
    Step(Arc<NewStep>),
    /// Undoes or redoes until this step is the last applied.
    Travel(u64),
    ForgetStepsBefore(u64),
    Checkpoint(i64),
    StartStamping,
    /// Writes nothing, but fails as a write would.
    Confirm,
    Local(String, Option<Arc<[u8]>>),
}

#[derive(Debug)]
pub(crate) struct NewStep {
    pub(crate) label: String,
    pub(crate) time: i64,
    pub(crate) origin: StepOrigin,
    /// Before and after.
    pub(crate) selections: (Selection, Selection),
    pub(crate) changes: Vec<Change>,
    pub(crate) blobs: Vec<Arc<Blob>>,
    pub(crate) locals: Vec<(String, Arc<[u8]>)>,
}

impl Job {
    /// Gives the step that it added, if any.
    pub(crate) fn perform(&self, mud: &mut Mud) -> loam_mud::Result<Option<StepSummary>> {
        match self {
            Self::Step(step) => return step.write(mud.transaction()?).map(Some),
            Self::Travel(id) => mud.travel_to(*id)?,
            Self::Checkpoint(time) => mud.set_checkpoint(*time)?,
            Self::StartStamping => mud.start_stamping()?,
            Self::Confirm => drop(mud.transaction()?),
            Self::ForgetStepsBefore(id) => {
                let mut transaction = mud.transaction()?;
                transaction.forget_steps_before(*id)?;
                transaction.commit()?;
            }
            Self::Local(name, value) => {
                let mut transaction = mud.transaction()?;
                transaction.put_local(name, value.as_deref())?;
                transaction.commit()?;
            }
        }
        Ok(None)
    }
}

impl NewStep {
    fn write(&self, mut transaction: loam_mud::Transaction<'_>) -> loam_mud::Result<StepSummary> {
        self.blobs.iter().try_for_each(|blob| transaction.put_blob(blob))?;
        self.changes.iter().try_for_each(|change| change.write(&mut transaction))?;
        self.locals.iter().try_for_each(|(name, value)| transaction.put_local(name, Some(value)))?;
        let (label, note) = (self.label.clone(), self.selections.to_bytes());
        transaction.commit_step(StepInfo { label, time: self.time, origin: self.origin as u8, note })
    }
}
