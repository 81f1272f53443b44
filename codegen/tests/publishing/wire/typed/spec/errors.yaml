types:
  line:
    description: A line of an order.
    members:
      - { name: sku, type: string, required: true, description: What was ordered. }
      - { name: price, type: money, description: What it costs. }
      - { name: tags, type: "string[]", required: true, description: Its tags. }
errors:
  - code: TYPED-PAY-402
    name: InsufficientFunds
    status: 402
    title: Insufficient funds
    area: PAY
    detail_hint: Top up.
    detail_template: "{account} is {shortfall} short on {day} ({reason}, final: {is_final}) {{100%}}"
    guidance: |
      See [the fix](#how-to-fix) and [the list](#members). This was TYPED-PAY-400.

      ## How to fix

      ## Members
    aliases: [TYPED-PAY-400]
    headers: [Retry-After]
    members:
      - { name: account, type: string, required: true, description: The account. }
      - { name: shortfall, type: integer, required: true, description: What is missing. }
      - { name: is_final, type: boolean, required: true, description: Whether to give up. }
      - { name: day, type: date, required: true, description: The day. }
      - { name: reason, values: [lost_card, "a|b: #c"], required: true, description: Why. }
      - { name: balance, type: money, required: true, description: What there is. }
      - { name: lines, list: line, required: true, description: The order. }
      - { name: grid, list: "integer[]", description: A list of lists. }
      - { name: at, type: timestamp, description: When. }
      - { name: link, type: uri, description: Where. }
      - { name: id, type: uuid, description: Which. }
      - name: limit
        description: The limit.
        members:
          - { name: rate, type: number, required: true, description: A rate. }
  - code: TYPED-NF-404
    status: 404
    title: Nothing here
    area: NF
    detail_hint: Check the address.
    guidance: No route matched.
    replaces: HEPH-NF-404
