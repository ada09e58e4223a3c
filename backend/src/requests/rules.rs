//! Who may see and decide a request, and what each action does to it. Nothing here touches the database.

use chrono::NaiveDate;
use mcp_app_kit::{Code, Error, Result};
use portal_frontend::{Worded, words as t};
use portal_model::{Decision, EmployeeId, Event, Happening, Holder, Mentioned, Role, Status, Step};

use super::{Kind, Overseers, Record};

/// Someone who looks at a request.
#[derive(Clone, Debug, Default)]
pub struct Viewer {
    pub id: EmployeeId,
    pub roles: Vec<Role>,
    /// The approvers whose delegate they are today.
    pub stands_in_for: Vec<EmployeeId>,
}

impl Viewer {
    /// An owner's roles and delegations make no difference to their own request.
    pub fn owner_of(record: &Record) -> Self {
        Self { id: record.employee_id.clone(), ..Self::default() }
    }

    /// The queues that they work.
    pub fn queues(&self) -> Vec<Holder> {
        let people = [&self.id].into_iter().chain(&self.stands_in_for).cloned().map(Holder::Person);
        let unassigned = self.roles.contains(&Role::Admin).then_some(Holder::Nobody);
        people.chain(self.roles.iter().copied().map(Holder::Role)).chain(unassigned).collect()
    }
}

impl Record {
    pub fn current_step(&self) -> Option<Step> {
        self.steps.get(self.approvers.len()).copied().filter(|_| self.status == Status::Submitted)
    }

    pub fn was_ever_submitted(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Nobody decides their own request, or two steps of one.
    pub fn involves(&self, person: &EmployeeId) -> bool {
        self.employee_id == *person || self.approvers.contains(person)
    }

    /// `candidates` are the requester's active managers, nearest first, or the holders of the step's role.
    pub fn holder_among(&self, step: Step, candidates: &[EmployeeId]) -> Holder {
        match (candidates.iter().find(|candidate| !self.involves(candidate)), step.role()) {
            // What is for payroll waits for payroll, since admins must not see it.
            (None, Some(Role::Payroll)) => Holder::Role(Role::Payroll),
            (None, _) => Holder::Nobody,
            (Some(_), Some(role)) => Holder::Role(role),
            (Some(manager), None) => Holder::Person(manager.clone()),
        }
    }

    fn is_in_queue_of(&self, viewer: &Viewer) -> bool {
        self.waiting_on.as_ref().is_some_and(|holder| viewer.queues().contains(holder))
    }

    pub fn may_decide(&self, viewer: &Viewer) -> bool {
        self.status == Status::Submitted && self.is_in_queue_of(viewer) && !self.involves(&viewer.id)
    }

    /// For anyone but its owner. `manager` is the requester's manager today.
    pub fn may_see(&self, viewer: &Viewer, overseers: Overseers, manager: Option<&EmployeeId>) -> bool {
        // Only while it is as they saw it: what is typed after a return is for whoever oversees it by then.
        let has_approved =
            !self.status.is_editable() && self.status != Status::Withdrawn && self.approvers.contains(&viewer.id);
        let oversees = (overseers.manager && manager == Some(&viewer.id))
            || overseers.role.is_some_and(|role| viewer.roles.contains(&role));
        self.was_ever_submitted() && (oversees || has_approved || self.is_in_queue_of(viewer))
    }

    pub fn may_withdraw(&self, kind: &dyn Kind) -> bool {
        self.status.is_editable()
            || self.status == Status::Submitted
            || (self.status == Status::Approved && kind.can_be_withdrawn_once_approved())
    }

    pub fn check_editable(&self) -> Result<()> {
        match self.status {
            Status::Draft | Status::Returned => Ok(()),
            Status::Submitted => Err(Error::conflict(t::cannot_edit_submitted(self.id.as_str()))),
            status => Err(Error::conflict(t::cannot_edit(self.id.as_str(), status.words()))),
        }
    }

    /// `shown` is the revision that the caller saw, if they name one.
    pub fn check_revision(&self, shown: Option<i64>) -> Result<()> {
        if shown.is_none_or(|shown| shown == self.revision) { Ok(()) } else { Err(self.has_changed()) }
    }

    fn has_changed(&self) -> Error {
        let message = t::has_changed(self.id.as_str(), self.status.words());
        Error::conflict(message.clone()).for_programs(format!("{message} get_request shows its latest revision."))
    }

    /// Earlier approvals do not carry over: they were of other contents.
    pub fn submit(&mut self, steps: &[Step], today: NaiveDate) -> Result<()> {
        if !self.status.is_editable() {
            return Err(Error::conflict(t::cannot_submit(self.id.as_str(), self.status.words())));
        }
        self.steps = steps.into();
        self.approvers.clear();
        self.move_to(Status::Submitted, today);
        self.note(today, Happening::Submitted);
        Ok(())
    }

    pub fn take_effect(&mut self, today: NaiveDate) {
        self.move_to(Status::Approved, today);
        self.note(today, Happening::TookEffect);
    }

    pub fn withdraw(&mut self, kind: &dyn Kind, today: NaiveDate) -> Result<()> {
        if !self.may_withdraw(kind) {
            return Err(Error::conflict(t::cannot_withdraw(self.id.as_str(), self.status.words())));
        }
        self.move_to(Status::Withdrawn, today);
        self.note(today, Happening::Withdrawn);
        Ok(())
    }

    /// Whoever is to finish an approved request can still stop it.
    pub fn may_stop(&self, viewer: &Viewer, kind: &dyn Kind) -> bool {
        self.employee_id != viewer.id && kind.finisher(self.status).is_some_and(|role| viewer.roles.contains(&role))
    }

    /// `revision` is the one that they saw.
    pub fn check_decider(&self, viewer: &Viewer, revision: i64) -> Result<()> {
        if self.employee_id == viewer.id {
            return Err(Error::new(Code::Forbidden, t::cannot_decide_own()));
        }
        if revision != self.revision || self.status != Status::Submitted {
            return Err(self.has_changed());
        }
        if self.may_decide(viewer) { Ok(()) } else { Err(Error::new(Code::Forbidden, t::someone_elses_step())) }
    }

    pub fn decide(
        &mut self,
        kind: &dyn Kind,
        viewer: &Viewer,
        revision: i64,
        decision: Decision,
        comment: Option<String>,
        today: NaiveDate,
    ) -> Result<()> {
        match self.status {
            Status::Approved if decision != Decision::Approve && self.may_stop(viewer, kind) => {
                self.check_revision(Some(revision))?
            }
            Status::Exported if decision != Decision::Approve && self.may_stop(viewer, kind) => {
                return Err(Error::conflict(t::take_it_out_of_its_batch(self.id.as_str())));
            }
            _ => self.check_decider(viewer, revision)?,
        }
        let comment = comment.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        if decision != Decision::Approve && comment.is_none() {
            return Err(Error::invalid("comment", t::say_why()));
        }
        let status = match decision {
            Decision::Approve if self.approvers.len() + 1 == self.steps.len() => Status::Approved,
            Decision::Approve => Status::Submitted,
            Decision::Return => Status::Returned,
            Decision::Reject => Status::Rejected,
        };
        let holder = self.waiting_on.as_ref().and_then(Holder::person);
        let in_place_of = holder.filter(|holder| **holder != viewer.id).cloned().map(Mentioned::Known);
        self.approvers.extend((decision == Decision::Approve).then(|| viewer.id.clone()));
        self.move_to(status, today);
        let what = Happening::Decided { decision, by: viewer.id.clone(), in_place_of };
        self.new_events.push(Event { day: today, what, comment });
        Ok(())
    }

    /// Routing then finds the holder, if there is a step to decide.
    pub fn move_to(&mut self, status: Status, today: NaiveDate) {
        self.status = status;
        self.waiting_on = None;
        self.waiting_since = Some(today);
    }
}
