# yaml-language-server: $schema=../generated/schemas/events.schema.json
# The event types of HOS Events 0.1 and the value types that they share.
# docs/catalogue/event-registry.md describes the format.
# A member whose name ends in `?` is optional. Every event's data also takes `extensions`.

types:
  # Identifiers

  reservation_id: { type: id, subject: reservation, description: The reservation. }
  stay_id: { type: id, subject: stay, description: The stay. }
  unit_id: { type: id, subject: unit, description: "The unit: a room, an apartment, a pitch." }
  task_id: { type: id, subject: task, description: The task. }
  maintenance_id: { type: id, description: The maintenance window. }
  guest_id:
    type: pseudonym
    subject: guest
    description: The guest's pseudonym. Leave it out unless it is stable, and never derive it from a name or an address.

  external_ref:
    description: What another system calls the same thing.
    members:
      source_system: { type: uri, description: The system that issued the identifier. }
      id_type: { type: keyword, description: "The sort of identifier, such as `confirmation_number`." }
      source_id: { type: foreign_id, description: The identifier as that system writes it. }
      verification?:
        values: [verified, asserted]
        description: Whether the issuer confirmed it, or it was only reported.
  external_refs:
    list: external_ref
    rule: core/external-references
    description: The identifiers that other systems use for it.

  sensitivity:
    values: [public, internal, confidential, restricted]
    rule: core/sensitivity-classes
    description: How much care information needs, from none to enough that disclosure could hurt someone.

  # The four independent dimensions of a unit's status

  dimension:
    values: [occupancy, housekeeping, maintenance, commercial]
    rule: core/unit-status-model
    description: One of the independent aspects of a unit's status.
  occupancy_status: { values: [vacant, occupied, unknown], description: Whether somebody is staying in the unit. }
  housekeeping_status: { values: [dirty, clean, inspected, unknown], description: How far cleaning has got. }
  maintenance_status: { values: [operational, out_of_service, unknown], description: Whether the unit is fit for use. }
  commercial_status: { values: [sellable, not_sellable, unknown], description: Whether the unit is on sale. }
  unit_status:
    cases:
      occupancy: occupancy_status
      housekeeping: housekeeping_status
      maintenance: maintenance_status
      commercial: commercial_status
    rule: core/unit-status-model
    description: A value of any one dimension.
  unit_statuses:
    members:
      occupancy?: occupancy_status
      housekeeping?: housekeeping_status
      maintenance?: maintenance_status
      commercial?: commercial_status
    at_least_one: [occupancy, housekeeping, maintenance, commercial]
    rule: core/unit-status-model
    description: The present value of each dimension that the producer knows.
  authority_source:
    type: uri
    description: The system that the producer takes for the authority. It grants nothing; manifests alone do.
  window_statuses:
    members:
      maintenance?: { values: [out_of_service], description: The unit will be unfit for use. }
      commercial?: { values: [not_sellable], description: The unit will be off sale. }
    at_least_one: [maintenance, commercial]
    rule: events/plans-are-not-states
    description: What a maintenance window is going to impose on its unit.

  task_type: { values: [cleaning, inspection, turndown, maintenance, other], description: The sort of work. }
  task_priority: { values: [low, normal, high, urgent], description: How soon the work is wanted. }

  signal:
    description: A change of arrival time that was read out of a message.
    members:
      kind: { values: [early_arrival, late_arrival], description: Which way the arrival moves. }
      expected_arrival_at: { type: timestamp, description: When the guest now expects to arrive. }
      confidence?: { type: ratio, description: "How sure the reading is, if it was inferred from prose." }

events:
  reservation.created:
    description: A booking was made. It can lead to any number of stays, each announced by its own `stay.expected`.
    data:
      reservation_id: reservation_id
      status: { values: [tentative, confirmed], description: How firm the booking is. }
      planned_arrival_date: { type: date, description: The first day booked. }
      planned_departure_date: { type: date, after: planned_arrival_date, description: The day of leaving. }
      guest_id?: guest_id
      external_refs?: external_refs

  reservation.updated:
    description: A booking changed. The event holds the new value of each changed member, and nothing that stayed the same.
    data:
      reservation_id: reservation_id
      changed_fields:
        lists: [status, planned_arrival_date, planned_departure_date, guest_id, external_refs]
        description: The members that changed.
      status?:
        values: [tentative, confirmed, no_show]
        description: The new status. A cancellation is an event of its own.
      planned_arrival_date?: { type: date, description: The new first day. }
      planned_departure_date?: { type: date, after: planned_arrival_date, description: The new day of leaving. }
      guest_id?: guest_id
      external_refs?: external_refs

  reservation.cancelled:
    description: A booking was called off, and its stays with it.
    data:
      reservation_id: reservation_id
      reason?: { values: [guest_request, property_request, payment_issue, other], description: Why it was called off. }

  stay.expected:
    description: >-
      A visit to one unit is planned. Send it as soon as the stay is firm, and again whenever its times move: the latest
      plan counts. It does not choose the unit. A system that knows only days uses the property's usual check-in and
      check-out hours.
    data:
      stay_id: stay_id
      reservation_id: reservation_id
      guest_id?: guest_id
      planned_arrival_at: { type: timestamp, description: When the guest is due. }
      planned_departure_at: { type: timestamp, after: planned_arrival_at, description: When the guest is due to leave. }

  stay.checked_in:
    description: The guest arrived. The event's `time` is the moment of arrival.
    data:
      stay_id: stay_id
      unit_id: unit_id

  stay.check_in_reverted:
    description: A check-in was taken back, so the guest is awaited once more.
    data:
      stay_id: stay_id
      unit_id?: { type: unit_id, description: The unit that the check-in named. }

  stay.checked_out:
    description: The guest left. The event's `time` is the moment of leaving.
    data:
      stay_id: stay_id
      unit_id: unit_id

  stay.unit_assigned:
    description: A unit was chosen for a stay, in place of any that it had.
    data:
      stay_id: stay_id
      unit_id: unit_id
      previous_unit_id: { type: unit_id, nullable: true, description: "The unit that it had, or null if it had none." }
      reason?: { values: [initial_assignment, upgrade, room_move, readiness, other], description: Why this unit. }

  stay.unit_unassigned:
    description: A stay gave up its unit and has no other yet.
    data:
      stay_id: stay_id
      unit_id: { type: unit_id, description: The unit given up. }
      reason?: { values: [room_move, readiness, maintenance, other], description: Why it was given up. }

  unit.status_changed:
    description: One dimension of a unit's status took a new value. The other three are not affected.
    data:
      unit_id: unit_id
      dimension: dimension
      previous?: { type: unit_status, by: dimension, description: "The value before, for information only." }
      current: { type: unit_status, by: dimension, description: The value now. }
      authority_source: authority_source
      reason?:
        values: [departure, arrival, cleaning_completed, inspection, maintenance, commercial_decision, manual_override, other]
        description: What brought the change about.
    snapshot:
      description: A unit's whole known status, for when single changes can no longer rebuild it.
      data:
        unit_id: unit_id
        statuses: unit_statuses
        authority_source: authority_source
        reason: { values: [recovery, resynchronisation, initial_load], description: Why a snapshot is needed. }

  unit.maintenance_scheduled:
    description: >-
      Work on a unit is planned. Send it again after any change: the latest plan for a window counts. It is only a plan,
      and the unit's status moves by `unit.status_changed` alone.
    data:
      maintenance_id: maintenance_id
      unit_id: unit_id
      starts_at: { type: timestamp, description: The first moment of the window. }
      ends_at: { type: timestamp, after: starts_at, description: The first moment past the window. }
      statuses: window_statuses
      reason?: { values: [repair, renovation, internal_use, other], description: What the window is for. }

  unit.maintenance_cancelled:
    description: Planned work was dropped. A window that simply runs out needs no event.
    data:
      maintenance_id: maintenance_id
      unit_id: unit_id

  housekeeping.task.created:
    description: Work was ordered for a unit, for a stay, or for both.
    data:
      task_id: task_id
      unit_id?: unit_id
      stay_id?: stay_id
      task_type: task_type
      priority: task_priority
      due_at?: { type: timestamp, description: When it should be done. }
    at_least_one: [unit_id, stay_id]

  housekeeping.task.completed:
    description: A task was finished. That says nothing of the unit's status, which has its own event.
    data:
      task_id: task_id
      unit_id?: unit_id
      stay_id?: stay_id
      task_type: task_type
      completed_by_ref?: { type: staff_pseudonym, description: The pseudonym of whoever did the work. }
    at_least_one: [unit_id, stay_id]

  guest.message.received:
    description: A guest wrote or called. The event tells that it happened and what follows from it, never what was said.
    data:
      message_id: { type: id, subject: message, description: The message. }
      channel:
        values: [sms, email, chat, messaging_app, ota_messaging, phone, other]
        description: How it came.
      guest_id?: guest_id
      stay_id?: stay_id
      sensitivity: { type: sensitivity, description: "The class of the message itself, which stays with the producer." }
      signals?: { list: signal, description: What was read out of it. The last one counts. }
