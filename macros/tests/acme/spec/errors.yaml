- code: ACME-PAY-402
  status: 402
  title: Not enough credit
  area: PAY
  detail_hint: Top up the account.
  guidance: The balance is below the price.
  members:
    - { name: balance, type: integer, required: true, description: What the account holds. }
    - { name: accounts, type: "string[]", required: false, description: Other accounts that could pay. }
    - { name: rate, type: number, required: false, description: The interest on an overdraft. }
    - { name: currency, type: string, required: false, description: The currency of the balance. }

- code: ACME-CARD-402
  status: 402
  title: Card declined
  area: CARD
  detail_hint: Try another card.
  guidance: Cards are no longer taken.
  retired: 1.0.0
  replaced_by: ACME-PAY-402

- code: ACME-REQ-422
  status: 422
  title: Invalid request
  area: REQ
  detail_hint: Correct the request and send it again.
  guidance: The request breaks a rule.
  replaces: HEPH-VAL-422

- code: ACME-NET-499
  status: 499
  title: Closed early
  area: NET
  detail_hint: Wait longer for the answer.
  guidance: The caller hung up on the proxy.

- code: ACME-HOLD-409
  status: 409
  title: The room is held
  area: HOLD
  detail_hint: Choose another room.
  detail_template: Room {room} is held until {until}.
  guidance: Another guest has an option on the room.
  headers: [Retry-After]
  members:
    - { name: room, type: integer, required: true, description: The room's number. }
    - { name: until, type: date, required: true, description: The last day of the hold. }
    - { name: reason, values: [cleaning, option], description: Why it is held. }
    - { name: floor, values: [ground, upper], description: Where the room is. }
    - { name: fee, type: money, description: What lifting the hold costs. }
    - name: alternatives
      description: Rooms that are free.
      list:
        members:
          - { name: room, type: integer, required: true, description: The room's number. }
          - { name: view, type: string, description: What it looks out on. }
