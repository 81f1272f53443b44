- name: guest.email
  type: string
  description: Where the guest is written to.
  pii: true

- name: room.number
  type: int
  description: The room that the guest has.
  pii: false
