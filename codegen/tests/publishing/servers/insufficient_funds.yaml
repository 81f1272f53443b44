
- code: SHOP-PAY-402
  name: InsufficientFunds
  status: 402
  title: Insufficient funds
  area: PAY
  detail_hint: Top up.
  detail_template: The balance is {balance}.
  guidance: The ledger refused the debit.
  headers: [Retry-After]
  members:
    - { name: balance, type: integer, required: true, description: What there is. }
