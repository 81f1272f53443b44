// Goes after the examples of our own events. Each `@ts-expect-error` line must fail to compile.
export function housekeeping(event: HosEvent): string | undefined {
  if (event.type !== "unit.status_changed") return undefined;
  // @ts-expect-error
  void event.data.statuses;
  return event.hosdatamode === "snapshot" ? event.data.statuses.housekeeping : event.data.current;
}

export function mistakes(event: HosEvent & { type: "stay.checked_in" }): HosEvent[] {
  return [
    // @ts-expect-error
    { ...event, type: "reservation.created" },
    // @ts-expect-error
    { ...event, data: { stay_id: "stay_1" } },
  ];
}
