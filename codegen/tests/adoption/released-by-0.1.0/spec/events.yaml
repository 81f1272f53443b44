types:
  money:
    description: An amount, under a name that became a built-in type.
    members:
      cents: { type: count, description: How many. }
      kinds?: { list: keyword, description: Of what. }
  light: { values: [lit, dark], description: Light., rule: core/light }
  door: { values: [open, shut], description: Door. }
  reading: { cases: { light: light, door: door }, description: Any. }
events:
  unit.sensed:
    description: Sensed.
    data:
      unit_id: { type: id, subject: unit, description: Where. }
      sensor: { values: [light, door], description: Which. }
      value: { type: reading, by: sensor }
      until: { type: timestamp, nullable: true, description: Until when. }
      costs?: { list: money, description: What it cost. }
      door?: door
      changed: { lists: [costs, door], description: What changed. }
    at_least_one: [door, costs]
    snapshot:
      description: All of it.
      data:
        light: light
